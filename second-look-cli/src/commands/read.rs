//! `second-look read`.

use std::io::IsTerminal;

use second_look_engine::{CommentAction, CommentRequest, Which};
use second_look_engine::{DocLinksRequest, Engine, Error, ErrorKind, Result, Reviewed, Target, View, ViewOptions};

use super::review::{self, Arguments};
use crate::Exit;
use crate::reader::{self, Screen, Setup, Worker};
use crate::render::Theme;
use crate::render::words::count;
use crate::terminal::Terminal;

pub fn run(arguments: &Arguments, engine: &Engine, terminal: &Terminal<'_>) -> Result<Exit> {
    if arguments.show_egress {
        return review::run(arguments, engine, terminal);
    }
    let Some(screen) = terminal.can_draw().then(Screen::find).flatten() else {
        let message =
            "the reader needs a terminal, and there is none. Use `second-look review --diff` to print the change";
        return Err(Error::new(ErrorKind::Invalid, message));
    };
    let Some(has_agent) = arguments.agent_is_usable(engine, terminal) else { return Ok(Exit::BadUsage) };
    let (mut request, output) = (arguments.request()?, &arguments.output);
    request.context = arguments.context.options();
    let theme = terminal.own_theme();
    let mut first = match terminal.with_progress(|control| engine.review(&request, control)) {
        // Outside a repository there are still the pull requests to offer.
        Err(error)
            if error.kind == ErrorKind::NoRepository
                && request.source.target == Target::Auto
                && request.source.repo.is_none() =>
        {
            Reviewed::default()
        }
        reviewed => reviewed?,
    };
    if arguments.doc_links && !has_agent && !first.id.is_empty() {
        first = terminal.with_progress(|control| engine.doc_links(&DocLinksRequest::new(&first.id), control))?;
    }
    let worker = Worker {
        engine,
        passes: arguments.passes(""),
        source: request.source.clone(),
        reveal: output.reveal,
        syntax: theme != Theme::None,
    };
    // What the agent finds from here on stays when the files change.
    request.fresh = false;
    let setup = Setup {
        request,
        theme,
        asks: has_agent.then(|| engine.asks()),
        context: output.context_lines.unwrap_or(ViewOptions::default().context),
        all: output.all,
        logs: arguments.context.logs.clone(),
        run: format!("{}-{}", jiff::Timestamp::now().as_second(), std::process::id()),
    };
    let last = reader::run(screen, setup, first, &worker, terminal)?;
    if has_agent {
        terminal.used(&last.review.usage);
    }
    let opening = View::of(&last, &ViewOptions::default()).opening;
    opening.progress.as_ref().and(opening.standing()).into_iter().for_each(|standing| terminal.note(standing));
    let comments = |kind| count(last.memory.pending, kind);
    if last.memory.pending > 0 && last.pull_request.is_some() {
        terminal.note(&format!("{}; `second-look send` sends the review", comments("pending comment")));
    } else if last.memory.pending > 0 && std::io::stdout().is_terminal() {
        let command = "second-look comment list --format markdown";
        terminal.note(&format!("{}; `{command}` prints what to hand over", comments("open comment")));
    }
    // A program that started the reader gets the comments as its answer.
    if last.memory.pending > 0 && !std::io::stdout().is_terminal() {
        let list = CommentRequest::new(Which::open(&last.id), CommentAction::List);
        terminal.print(terminal.with_progress(|control| engine.comment(&list, control))?.markdown().as_bytes())?;
    }
    Ok(review::judge(arguments, &last, terminal))
}
