//! The review for a terminal: what was compared, findings, parts, noise, and what was not done.

mod diff;
mod findings;
mod parts;
mod said;

use std::collections::HashSet;

use anstyle::Style;
use second_look_engine::{Anchor, Finding, Gap, Importance, Location, Side, View};

pub(super) use self::findings::severity_style;
use super::page::style::{FAINT, GRAVE, PLACE, PLAIN, STRONG, WARNING};
use super::page::{Line, Page};
use super::report::{LONGEST_TEXT, Report, place};
use super::words::{self, count, shortened};
use super::{folds, passes};
use crate::render::Way;

const GAPS: usize = 4;

struct Human<'a> {
    report: &'a Report<'a>,
    page: Page,
    way: &'a Way,
    /// Whether anything has been left for `--all`.
    has_more: bool,
    /// What the diff has put under a line so far.
    shown: HashSet<Anchor>,
}

/// The diff, which follows [`human`] unless that is of named parts.
pub fn diff<'a>(report: &'a Report<'a>, page: Page, way: &'a Way) -> String {
    let mut human = Human::new(report, page, way);
    human.diff();
    human.page.finish()
}

/// All that is said of a review but its parts.
pub fn overview<'a>(report: &'a Report<'a>, page: Page, way: &'a Way) -> String {
    let mut human = Human::new(report, page, way);
    human.opening();
    passes::opening(report).write(&mut human.page);
    human.findings("Findings", &report.review.findings);
    folds::outline(report).write(&mut human.page);
    passes::closing(report).write(&mut human.page);
    human.gaps();
    human.closing(false);
    human.page.finish()
}

pub fn human<'a>(report: &'a Report<'a>, page: Page, way: &'a Way) -> String {
    let added: Vec<Finding>;
    let mut human = Human::new(report, page, way);
    if report.is_narrowed() {
        human.named_parts();
        return human.page.finish();
    }
    let (review, shown) = (report.review, report.shown.map(|shown| &*shown.review));
    match shown {
        None => human.opening(),
        Some(_) if review.passes.is_empty() => {}
        Some(_) => human.page.row(&[(FAINT, "-------- with the agent's passes --------")]),
    }
    // What an agent said earlier comes with its new results, and not before them too.
    if !report.awaits_passes {
        passes::opening(report).write(&mut human.page);
    }
    match shown.filter(|shown| !shown.findings.is_empty()) {
        Some(shown) => {
            let is_added = |finding: &&Finding| shown.findings.iter().all(|known| known.id != finding.id);
            added = review.findings.iter().filter(is_added).cloned().collect();
            human.findings("More findings", &added)
        }
        None => human.findings("Findings", &review.findings),
    }
    if report.lists_parts() {
        human.parts();
        if !report.awaits_diff {
            folds::outline(report).write(&mut human.page);
        }
    } else if report.awaits_passes {
        human.page.gap();
        let text = "The parts follow once the agent has ranked them. `second-look show` lists them meanwhile.";
        human.page.indented(0, Line::new().text(PLAIN, text));
    }
    if !report.awaits_passes {
        passes::closing(report).write(&mut human.page);
    }
    human.gaps();
    human.closing(human.has_more && !report.awaits_diff && !report.awaits_passes);
    let text = human.page.finish();
    if shown.is_some() { format!("\n{text}") } else { text }
}

pub fn importance_style(importance: Importance) -> Style {
    match importance {
        Importance::MustReview => GRAVE,
        Importance::WorthReviewing => WARNING,
        _ => STRONG,
    }
}

impl<'a> Human<'a> {
    fn new(report: &'a Report<'a>, page: Page, way: &'a Way) -> Self {
        Self { report, page, way, has_more: false, shown: HashSet::new() }
    }

    fn opening(&mut self) {
        let (review, opening) = (self.report.review, &self.report.view.opening);
        if let Some(title) = &review.title {
            let title = self.clipped(title);
            self.page.indented(0, Line::new().text(STRONG, &title));
        }
        let by = opening.authors.as_ref().map(|names| format!(", by {}", self.clipped(names))).unwrap_or_default();
        let style = if review.title.is_some() { PLAIN } else { STRONG };
        self.page.indented(0, Line::new().text(style, &format!("Compared: {}", review.compared)).text(PLAIN, &by));
        if let Some(url) = &review.url {
            self.page.indented(0, Line::new().whole(PLACE, url));
        }
        if !review.passed_over.is_empty() {
            self.page.wrap(
                (PLAIN, ""),
                (FAINT, "Passed over: "),
                Line::new().text(FAINT, &review.passed_over.join(", ")),
            );
        }
        self.said();
        self.page.gap();
        if review.files.is_empty() {
            self.page.row(&[(STRONG, "No changes to review.")]);
            return self.standing();
        }
        // Never wrapped: it is the line that people search for and quote.
        let mut runs = vec![(STRONG, opening.size.as_str())];
        for (index, share) in opening.shares.iter().enumerate() {
            let is_lit = share.lines > 0 && share.importance != Importance::Context;
            runs.push((PLAIN, if index == 0 { ": " } else { ", " }));
            runs.push((if is_lit { importance_style(share.importance) } else { PLAIN }, &share.text));
        }
        self.page.row(&runs);
        self.page.indented(0, Line::new().text(FAINT, &opening.extent));
        self.standing();
    }

    fn standing(&mut self) {
        self.report.standing().iter().for_each(|sentence| self.page.indented(0, Line::new().text(PLAIN, sentence)));
    }

    fn named_parts(&mut self) {
        let report = self.report;
        self.page.indented(0, Line::new().text(FAINT, &format!("Compared: {}", report.review.compared)));
        self.diff();
        for finding in report.review.findings.iter().filter(|finding| report.is_about(&finding.part)) {
            self.page.gap();
            self.card(finding);
        }
        passes::judged(report).write(&mut self.page);
    }

    fn gaps(&mut self) {
        let before = self.report.shown.map(|shown| View::of(shown, &self.report.options).gaps).unwrap_or_default();
        let told: HashSet<&String> = before.iter().map(|gap| &gap.first.what).collect();
        // Whether a model looked for defects is said once the passes have run.
        let defects = self.report.review.defects_not_sought();
        let is_due = |gap: &&Gap| match defects.as_ref() == Some(&gap.first) {
            true => !self.report.awaits_passes,
            false => !told.contains(&gap.first.what),
        };
        let gaps: Vec<_> = self.report.view.gaps.iter().filter(is_due).collect();
        if gaps.is_empty() {
            return;
        }
        self.heading(STRONG, "Not done", "");
        let (shown, rest) = words::split(&gaps, self.report.limit(GAPS));
        for gap in shown {
            let mut line = Line::new();
            if let Some(path) = &gap.first.path {
                let others = (gap.other_files > 0).then(|| format!(" and {}", count(gap.other_files, "other file")));
                self.has_more |= others.is_some();
                line = line
                    .whole(PLAIN, &self.way.to(&path.to_string()))
                    .text(PLAIN, &(others.unwrap_or_default() + ": "));
            }
            let line = line.text(PLAIN, &gap.first.why).text(FAINT, &format!(" (skipped: {})", gap.first.what));
            self.page.wrap((PLAIN, "  "), (FAINT, "- "), line);
        }
        if !rest.is_empty() {
            self.more(2, &format!("and {}", count(rest.len(), "other reason")));
        }
    }

    fn closing(&mut self, has_more: bool) {
        let Report { review, awaits_passes, .. } = self.report;
        let is_plain = review.passes.is_empty() && !awaits_passes && !review.files.is_empty();
        let sentences = [
            is_plain.then_some("No model looked for defects; --agent chooses one."),
            has_more.then_some("--all lists everything; --diff shows the lines in this order."),
        ];
        for (index, sentence) in sentences.into_iter().flatten().enumerate() {
            if index == 0 {
                self.page.gap();
            }
            self.page.indented(0, Line::new().text(FAINT, sentence));
        }
    }

    fn heading(&mut self, style: Style, name: &str, detail: &str) {
        self.page.gap();
        let detail = if detail.is_empty() { String::new() } else { format!(" ({detail})") };
        self.page.indented(0, Line::new().text(style, name).text(FAINT, &detail));
    }

    /// Stands for what is left for `--all`.
    fn more(&mut self, indent: usize, text: &str) {
        self.has_more = true;
        self.page.wrap((PLAIN, &" ".repeat(indent)), (FAINT, "… "), Line::new().text(FAINT, text));
    }

    fn clipped(&mut self, text: &str) -> String {
        let shown = shortened(text, self.report.limit(LONGEST_TEXT));
        self.has_more |= shown != text;
        shown
    }

    fn with_place(&self, line: Line, at: &Location) -> Line {
        let line = line.whole(PLACE, &place(at, |path| self.way.to(&path)));
        if at.side == Side::Base { line.text(FAINT, " (deleted)") } else { line }
    }
}
