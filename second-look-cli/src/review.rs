//! `second-look review`.

use second_look_engine::{ContextRequest, Control, Engine, ExcerptsRequest, Result, Reviewed};

use crate::Exit;
use crate::arguments::{Format, Output, Review};
use crate::render::{self, Report, words};
use crate::terminal::Terminal;

pub fn run(arguments: &Review, engine: &Engine, terminal: &Terminal<'_>) -> Result<Exit> {
    let mut request = arguments.request()?;
    request.context = arguments.context.options().filter(|_| arguments.output.format != Format::Sarif);
    let reviewed = terminal.with_progress(|control| engine.review(&request, control))?;
    print(
        &Showing { reviewed: &reviewed, part: None, stale: None, logs: &arguments.context.logs },
        &arguments.output,
        engine,
        terminal,
    )?;

    let Some(least) = arguments.fail_on.map(|level| level.severity()) else { return Ok(Exit::Done) };
    let failing = reviewed.review.findings.iter().filter(|finding| finding.severity <= least).count();
    if failing == 0 {
        return Ok(Exit::Done);
    }
    let level = words::severity(least).replace(' ', "-");
    terminal.error(&format!("{} met --fail-on {level}", words::count(failing, "finding")));
    Ok(Exit::FailOn)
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
}

pub fn print(showing: &Showing<'_>, output: &Output, engine: &Engine, terminal: &Terminal<'_>) -> Result<()> {
    let Showing { reviewed, part, stale, logs } = *showing;
    let (diff, all) = (output.diff || part.is_some(), output.all);
    let mut report = Report::new(&reviewed.review, None, all).remembering(&reviewed.memory);
    (report.only_new, report.only_part, report.stale) = (output.new, part, stale);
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
        let outline = || context().map(|context| render::context(&report, &context, logs));
        let text = match output.format {
            Format::Human => outline().map(|outline| outline.human(terminal.page())),
            Format::Markdown => outline().map(|outline| outline.markdown()),
            Format::Json | Format::Sarif => None,
        };
        text.filter(|text| !text.is_empty()).map(|text| format!("\n{text}")).unwrap_or_default()
    };
    terminal.print_then(text.as_bytes(), &later, output.format == Format::Human && (diff || all) && !output.no_pager)
}
