//! A run of `again`, for a terminal.

use std::path::Path;

use second_look_engine::{AgainRun, Confidence, MergedFinding, MergedState};

use super::human::severity_style;
use super::page::style::{ADDED, FAINT, PLACE, PLAIN, STRONG, WARNING};
use super::page::{Line, Page};
use super::{Way, fixes, words};

pub fn run(run: &AgainRun, root: Option<&Path>, mut page: Page, way: &Way) -> String {
    page.indented(0, Line::new().text(STRONG, "Compared: ").text(PLAIN, &run.compared));
    run.summary().iter().for_each(|sentence| page.indented(0, Line::new().text(PLAIN, sentence)));
    if run.findings.is_empty() && run.has_answer() {
        page.row(&[(PLAIN, "No findings.")]);
    }
    for group in run.findings.chunk_by(|a, b| a.finding.severity == b.finding.severity) {
        let severity = group[0].finding.severity;
        page.gap();
        page.row(&[(severity_style(severity), &words::capital(severity)), (FAINT, &format!(" ({})", group.len()))]);
        group.iter().for_each(|each| card(each, &mut page, way));
    }

    if !run.fixes.is_empty() {
        page.gap();
        page.row(&[(STRONG, "Fixes")]);
    }
    for fix in &run.fixes {
        let line = fixes::title(&fix.finding, fix.finding.line, way);
        page.wrap((PLAIN, "  "), (FAINT, &format!("after pass {}  ", fix.after_pass)), line);
        match &fix.refusal {
            Some(why) => page.indented(4, Line::new().text(WARNING, "Not applied: ").text(PLAIN, &why.message)),
            None => fix.preview.iter().for_each(|preview| fixes::diff(preview, &mut page)),
        }
        page.gap();
    }

    if let Some(folder) = &run.folder {
        let inside =
            root.and_then(|root| folder.strip_prefix(root).ok()).map(|inside| way.to(&inside.to_string_lossy()));
        page.gap();
        page.row(&[(PLAIN, "Saved in "), (PLACE, &inside.unwrap_or_else(|| folder.to_string_lossy().into_owned()))]);
    }
    if let Some(id) = &run.undo {
        fixes::applied(run.fixes.iter().filter(|fix| fix.refusal.is_none()).count(), id, &mut page);
    }
    page.finish()
}

fn card(merged: &MergedFinding, page: &mut Page, way: &Way) {
    let (finding, bar) = (&merged.finding, (severity_style(merged.finding.severity), "  │ "));
    let name = merged.number.map(|number| format!("F{number}")).unwrap_or_default();
    page.wrap(bar, (PLAIN, ""), fixes::title(finding, finding.line, way).apart().whole(FAINT, &name));
    let state = match merged.state {
        MergedState::Fixed => "Fixed. ",
        MergedState::Replaced => "Another fix replaced its line. ",
        _ => "",
    };
    let confidence = match merged.confidence {
        Confidence::High => "high",
        Confidence::Medium => "medium",
        _ => "low",
    };
    let seen =
        format!("{}, {confidence} confidence: seen by {} of {}", finding.rule, merged.seen_in.len(), merged.could_see);
    let seen = words::origin(finding).map_or(seen.clone(), |origin| format!("{seen}; {origin}"));
    page.wrap(bar, (PLAIN, ""), Line::new().text(ADDED, state).text(FAINT, &seen));
    for (label, text) in words::advice(finding, false).filter(|_| merged.state == MergedState::Open) {
        page.wrap(bar, (FAINT, &format!("{label:7}")), Line::new().text(PLAIN, &text));
    }
    page.gap();
}
