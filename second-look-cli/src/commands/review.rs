//! `second-look review`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use second_look_engine::{DocLinksRequest, Engine, ErrorKind, Finding, PassesRequest, Result, ReviewRequest, Reviewed};

use super::showing::{Showing, print};
use crate::Exit;
use crate::arguments::{AgentArguments, ContextArguments, FailOn, Format, Output, SourceArguments};
use crate::render::{self, words};
use crate::terminal::Terminal;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    source: SourceArguments,

    /// Review only the changed files at or under these paths
    #[arg(last = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    within: Vec<PathBuf>,

    #[command(flatten)]
    pub output: Output,

    /// List matching files, but do not check them (gitignore syntax; repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Exit with 3 if a finding is at least this severe
    #[arg(long, value_enum, value_name = "SEVERITY", ignore_case = true)]
    fail_on: Option<FailOn>,

    /// Link the library APIs that the change uses to their docs; this needs the network [default: on with an agent]
    #[arg(long, overrides_with = "no_doc_links")]
    pub doc_links: bool,

    /// Find no documentation links
    #[arg(long, overrides_with = "doc_links")]
    no_doc_links: bool,

    /// Do not save the review; show, mark and --new will ignore it
    #[arg(long)]
    no_save: bool,

    #[command(flatten)]
    pub context: ContextArguments,

    #[command(flatten)]
    agent: AgentArguments,

    /// Run just these passes, or all
    /// [default: correctness and security; for a commit, a branch or a pull request, the others too]
    #[arg(long, value_name = "PASS,…", value_delimiter = ',', help_heading = "Agent")]
    only: Vec<String>,

    /// Exit with 1 if the agent could not finish a pass. Use this in CI
    #[arg(long, help_heading = "Agent")]
    require_complete: bool,

    /// Print what would be sent to the model, and send nothing
    #[arg(long, help_heading = "Agent")]
    pub show_egress: bool,
}

impl Arguments {
    pub fn passes(&self, review: &str) -> PassesRequest {
        let mut request = PassesRequest::new(review, self.agent.options());
        request.only.clone_from(&self.only);
        request.doc_links = (self.doc_links || self.no_doc_links).then_some(self.doc_links);
        request
    }

    /// Whether there is an agent, or `None` after saying why the flags cannot be followed.
    pub fn agent_is_usable(&self, engine: &Engine, terminal: &Terminal<'_>) -> Option<bool> {
        let has_agent = self.agent.is_chosen(engine);
        if !has_agent && !self.show_egress && self.needs_agent() {
            terminal.error("--model, --effort, --only and --require-complete need an agent. Choose one with --agent");
            return None;
        }
        if has_agent && let Err(error) = engine.check_agent(&self.agent.options()) {
            terminal.failure(&error);
            return None;
        }
        Some(has_agent)
    }

    fn needs_agent(&self) -> bool {
        self.agent.needs_one() || !self.only.is_empty() || self.require_complete
    }

    pub fn request(&self) -> Result<ReviewRequest> {
        let mut request = self.exclude.iter().fold(ReviewRequest::new(self.source.source()?), ReviewRequest::exclude);
        (request.new, request.no_save) = (self.output.new, self.no_save || self.show_egress);
        request.fresh = self.agent.options().fresh;
        request.source.within.clone_from(&self.within);
        Ok(request)
    }
}

pub fn run(arguments: &Arguments, engine: &Engine, terminal: &Terminal<'_>) -> Result<Exit> {
    let Some(has_agent) = arguments.agent_is_usable(engine, terminal) else { return Ok(Exit::BadUsage) };
    let (mut request, output) = (arguments.request()?, &arguments.output);
    request.context = arguments.context.options().filter(|_| output.format != Format::Sarif || has_agent);
    let mut plain = terminal.with_progress(|control| engine.review(&request, control))?;
    if plain.pull_request.is_none() && !arguments.context.logs.is_empty() {
        terminal.note("--log reads a pull request's CI, and this is a local change");
    }
    if arguments.doc_links && !has_agent && !arguments.show_egress {
        plain = terminal.with_progress(|control| engine.doc_links(&DocLinksRequest::new(&plain.id), control))?;
    }
    let showing = Showing { logs: &arguments.context.logs, ..Showing::of(&plain) };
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
    let (is_live, passes) = (output.format == Format::Human, arguments.passes(&plain.id));
    let is_renumbered = is_live && plain.review.parts.len() > 1 && engine.renumbers(&passes)?;
    let showing = Showing { is_renumbered, ..showing };
    if is_live {
        print(&Showing { awaits_passes: true, ..showing }, output, engine, terminal)?;
    }
    let mut reviewed = match terminal.with_agent(|control| engine.passes(&passes, control)) {
        Ok(reviewed) => reviewed,
        Err(error) if is_live && (!is_renumbered || error.kind == ErrorKind::Cancelled) => return Err(error),
        Err(error) => {
            return print(&Showing { shown: is_live.then_some(&plain), ..showing }, output, engine, terminal)
                .and(Err(error));
        }
    };
    terminal.used(&reviewed.review.usage);
    // What was said with the plain review is not said twice.
    reviewed.memory.problems.retain(|problem| !is_live || !plain.memory.problems.contains(problem));
    print(&Showing { reviewed: &reviewed, shown: is_live.then_some(&plain), ..showing }, output, engine, terminal)?;
    for pass in reviewed.review.passes.iter().filter(|pass| !is_live && !pass.outcome.is_complete()) {
        terminal.note(&format!("{} fell back: {}", pass.name, pass.reason.as_deref().unwrap_or_default()));
    }
    Ok(judge(arguments, &reviewed, terminal))
}

/// Applies `--require-complete` and `--fail-on`.
pub fn judge(arguments: &Arguments, reviewed: &Reviewed, terminal: &Terminal<'_>) -> Exit {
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
    terminal.error(&format!("{} met --fail-on {}", words::count(failing, "finding"), least.name()));
    Exit::FailOn
}
