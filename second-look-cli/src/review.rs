//! `second-look review`.

use second_look_engine::{Engine, ExcerptsRequest, Result};

use crate::Exit;
use crate::arguments::{Format, Review};
use crate::render::{self, Report, words};
use crate::terminal::Terminal;

pub fn run(arguments: &Review, engine: &Engine, terminal: &Terminal<'_>) -> Result<Exit> {
    let request = arguments.request()?;
    let (reviewed, excerpts) = terminal.with_progress(|control| {
        let reviewed = engine.review(&request, control)?;
        let unfolded = reviewed.review.parts.iter().filter(|part| arguments.all || !render::is_confirmed(part));
        let lines = || engine.excerpts(&ExcerptsRequest::new(&reviewed.id, unfolded.map(|part| &part.id)), control);
        let excerpts = arguments.diff.then(lines).transpose()?;
        Ok((reviewed, excerpts))
    })?;
    let report = Report::new(&reviewed.review, excerpts.as_deref(), arguments.all);
    let text = match arguments.format {
        Format::Human => render::human(&report, terminal.page(), &terminal.way_to(reviewed.root.as_deref())),
        Format::Json => render::json(&report)?,
        Format::Markdown => render::markdown(&report),
        Format::Sarif => render::sarif(&report)?,
    };
    if arguments.format == Format::Human && (arguments.diff || arguments.all) && !arguments.no_pager {
        terminal.print_paged(text.as_bytes())?;
    } else {
        terminal.print(text.as_bytes())?;
    }

    let Some(least) = arguments.fail_on.map(|level| level.severity()) else { return Ok(Exit::Done) };
    let failing = reviewed.review.findings.iter().filter(|finding| finding.severity <= least).count();
    if failing == 0 {
        return Ok(Exit::Done);
    }
    let level = words::severity(least).replace(' ', "-");
    terminal.error(&format!("{} met --fail-on {level}", words::count(failing, "finding")));
    Ok(Exit::FailOn)
}
