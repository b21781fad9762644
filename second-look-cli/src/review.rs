//! `second-look review`.

use second_look_engine::{
    ContextRequest, Control, DocLinksRequest, Engine, ExcerptsRequest, Finding, Result, Reviewed,
};

use crate::Exit;
use crate::arguments::{FailOn, Format, Output, Review};
use crate::render::{self, Report, words};
use crate::terminal::Terminal;

pub fn run(arguments: &Review, engine: &Engine, terminal: &Terminal<'_>) -> Result<Exit> {
    let has_agent = arguments.agent.is_chosen(engine);
    if !has_agent && !arguments.show_egress && (arguments.agent.needs_one() || !arguments.only.is_empty()) {
        terminal.error("--model, --effort and --only need an agent. Choose one with --agent");
        return Ok(Exit::BadUsage);
    }
    if has_agent && let Err(error) = engine.check_agent(&arguments.agent.options()) {
        terminal.error(&error.message);
        return Ok(Exit::BadUsage);
    }
    let (mut request, output) = (arguments.request()?, &arguments.output);
    request.context = arguments.context.options().filter(|_| output.format != Format::Sarif || has_agent);
    let mut plain = terminal.with_progress(|control| engine.review(&request, control))?;
    if arguments.doc_links && !has_agent && !arguments.show_egress {
        plain = terminal.with_progress(|control| engine.doc_links(&DocLinksRequest::new(&plain.id), control))?;
    }
    let showing = Showing { reviewed: &plain, part: None, stale: None, logs: &arguments.context.logs, shown: None };
    if arguments.show_egress {
        let egress = terminal.with_progress(|control| engine.egress(&arguments.passes(&plain.id), control))?;
        let text =
            if output.format == Format::Json { render::json_text(&egress)? } else { render::agent::egress(&egress) };
        return terminal.print(text.as_bytes()).map(|()| Exit::Done);
    }
    if !has_agent {
        print(&showing, output, engine, terminal)?;
        return Ok(judge(arguments, &plain, terminal));
    }

    // A person reads the plain review while the agent works. A program gets one document.
    let is_live = output.format == Format::Human;
    if is_live {
        print(
            &showing,
            &Output { diff: false, no_pager: true, awaits_passes: true, ..output.clone() },
            engine,
            terminal,
        )?;
    }
    let mut reviewed = match terminal.with_agent(|control| engine.passes(&arguments.passes(&plain.id), control)) {
        Ok(reviewed) => reviewed,
        Err(error) if is_live => return Err(error),
        Err(error) => return print(&showing, output, engine, terminal).and(Err(error)),
    };
    if !is_live {
        // The plain review is not printed, so what could not be saved of it is said here.
        reviewed.memory.problems.retain(|problem| !plain.memory.problems.contains(problem));
        reviewed.memory.problems.extend(plain.memory.problems.iter().cloned());
    }
    print(&Showing { reviewed: &reviewed, shown: is_live.then_some(&plain), ..showing }, output, engine, terminal)?;
    for pass in reviewed.review.passes.iter().filter(|pass| !is_live && !pass.outcome.is_complete()) {
        terminal.note(&format!("{} fell back: {}", pass.name, pass.reason.as_deref().unwrap_or_default()));
    }
    let exit = judge(arguments, &reviewed, terminal);
    terminal.used(&reviewed.review.usage);
    Ok(exit)
}

/// Applies `--require-complete` and `--fail-on`.
fn judge(arguments: &Review, reviewed: &Reviewed, terminal: &Terminal<'_>) -> Exit {
    let unfinished = reviewed.review.passes.iter().filter(|pass| !pass.outcome.is_complete());
    let unfinished: Vec<&str> = unfinished.map(|pass| pass.name.as_str()).collect();
    if arguments.require_complete && !unfinished.is_empty() {
        terminal.error(&format!("--require-complete is not met, since {} fell back", unfinished.join(", ")));
        return Exit::Failed;
    }
    fail_on(arguments.fail_on, reviewed.review.findings.iter(), terminal)
}

pub fn fail_on<'a>(
    level: Option<FailOn>,
    findings: impl Iterator<Item = &'a Finding>,
    terminal: &Terminal<'_>,
) -> Exit {
    let Some(least) = level.map(FailOn::severity) else { return Exit::Done };
    let failing = findings.filter(|finding| finding.severity <= least).count();
    if failing == 0 {
        return Exit::Done;
    }
    let level = words::severity(least).replace(' ', "-");
    terminal.error(&format!("{} met --fail-on {level}", words::count(failing, "finding")));
    Exit::FailOn
}

/// A fresh or a saved review, to print.
pub struct Showing<'a> {
    pub reviewed: &'a Reviewed,
    /// The id of the one part to show.
    pub part: Option<&'a str>,
    /// Why a saved review is out of date.
    pub stale: Option<&'a str>,
    /// The jobs whose logs were asked for.
    pub logs: &'a [String],
    /// The plain review, if that is printed already with its context, so that only what is new follows.
    pub shown: Option<&'a Reviewed>,
}

pub fn print(showing: &Showing<'_>, output: &Output, engine: &Engine, terminal: &Terminal<'_>) -> Result<()> {
    let Showing { reviewed, part, stale, logs, shown } = *showing;
    let (diff, all) = (output.diff || part.is_some(), output.all);
    let mut report = Report::new(&reviewed.review, None, all).remembering(&reviewed.memory);
    (report.only_new, report.only_part, report.stale) = (output.new, part, stale);
    report.awaits_passes = output.awaits_passes;
    report.shown = shown.map(|shown| &*shown.review);
    let lines = |control: &Control| {
        let listed = report.parts().into_iter().map(|(_, part)| part);
        let unfolded = listed.filter(|listed| all || part.is_some() || !render::is_confirmed(listed));
        engine.excerpts(&ExcerptsRequest::new(&reviewed.id, unfolded.map(|part| &part.id)), control)
    };
    let excerpts = diff.then(|| terminal.with_progress(lines)).transpose()?;
    let context = || {
        let read =
            terminal.with_notes(|control| engine.pull_request_context(&ContextRequest::new(&reviewed.id), control));
        // A saved review whose lines are gone is not open, and has said so.
        if let (Err(error), None) = (&read, stale) {
            terminal.note(&error.message);
        }
        read.ok().flatten()
    };
    let for_json = (output.format == Format::Json).then(context).flatten();
    let mut report = report.with_excerpts(excerpts.as_deref());
    report.context = for_json.as_ref();
    let text = match output.format {
        Format::Human => render::human(&report, terminal.page(), &terminal.way_to(reviewed.root.as_deref())),
        Format::Json => render::json(&report)?,
        Format::Markdown => render::markdown(&report),
        Format::Sarif => render::sarif(&report)?,
    };
    reviewed.memory.problems.iter().map(String::as_str).chain(stale).for_each(|problem| terminal.note(problem));
    // The parts are printed before this waits for GitHub.
    let later = || {
        let outline =
            || shown.is_none().then(context).flatten().map(|context| render::context(&report, &context, logs));
        let text = match output.format {
            Format::Human => outline().map(|outline| outline.human(terminal.page())),
            Format::Markdown => outline().map(|outline| outline.markdown()),
            Format::Json | Format::Sarif => None,
        };
        text.filter(|text| !text.is_empty()).map(|text| format!("\n{text}")).unwrap_or_default()
    };
    terminal.print_then(text.as_bytes(), &later, output.format == Format::Human && (diff || all) && !output.no_pager)
}
