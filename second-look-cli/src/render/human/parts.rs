//! The parts by importance, then the noise.

use std::collections::HashSet;

use second_look_engine::{Importance, NoiseState, Part, PartView, Section, SectionKind};

use super::{Human, importance_style};
use crate::render::page::Line;
use crate::render::page::style::{ADDED, FAINT, NOTE, PLAIN, REMOVED, STRONG};
use crate::render::passes::grouping;
use crate::render::report::{Listed, tag};
use crate::render::summary;
use crate::render::words::{self, count, number};

/// About this many parts are listed, so that any review fits a screen or two.
const PARTS: usize = 15;
/// This many parts that are worth reviewing are listed beyond those, unless one that must be reviewed is left out.
const WORTH_REVIEWING: usize = 3;
const NOISE_PARTS: usize = 2;
const NOTES: usize = 3;

impl Human<'_> {
    pub(super) fn parts(&mut self) {
        let digits = if self.report.options.all { self.report.review.parts.len().to_string().len() } else { 2 };
        let (mut room, mut is_cut) = (PARTS, false);
        let mut told = HashSet::new();
        let report = self.report;
        for section in &report.view.sections {
            let (marked, parts): (Vec<_>, Vec<_>) =
                report.parts_in(section).into_iter().partition(|(shown, _)| shown.is_marked && !report.options.all);
            self.has_more |= !marked.is_empty();
            if parts.is_empty() {
                continue;
            }
            let size = match marked.len() {
                0 => section.size.clone(),
                marked => format!("{}; {} reviewed", section.size, count(marked, "part")),
            };
            let SectionKind::Ranked { importance } = section.kind else {
                self.noise(section, &size, &parts);
                continue;
            };
            // The diff has the same headings and reasons.
            if report.awaits_diff {
                continue;
            }
            let most = match importance {
                _ if is_cut => 0,
                Importance::WorthReviewing => room.max(WORTH_REVIEWING),
                _ => room,
            };
            let (shown, rest) = words::split(&parts, self.report.limit(most));
            (room, is_cut) = (room.saturating_sub(shown.len()), is_cut || !rest.is_empty());
            let (style, name) = (importance_style(importance), &section.title);
            if shown.is_empty() {
                self.has_more = true;
                self.page.gap();
                let tail = summary::tail(rest, |path| self.way.to(path));
                self.page.wrap((PLAIN, ""), (style, &format!("{name}: ")), Line::new().text(FAINT, &tail));
                continue;
            }
            self.heading(style, name, &size);
            let mut indent = 0;
            for &(view, part) in shown {
                let label = format!("{:>digits$}. ", view.number);
                indent = label.len() + 1;
                let title = self.title(view);
                self.page.wrap((PLAIN, " "), (FAINT, &label), title);
                self.page.indented(indent, Line::new().text(PLAIN, &part.reason));
                self.tests(indent, view);
                self.notes(indent, part);
                if let Some(noise) = part.noise.as_ref().filter(|noise| told.insert(&noise.blind_spot)) {
                    self.page.indented(indent, Line::new().text(FAINT, &format!("Blind spot: {}", noise.blind_spot)));
                }
            }
            self.tail(indent, rest);
        }
    }

    fn noise(&mut self, section: &Section, size: &str, parts: &[Listed<'_>]) {
        let is_confirmed = matches!(section.kind, SectionKind::Noise { state: NoiseState::Confirmed, .. });
        self.heading(if is_confirmed { ADDED.bold() } else { STRONG }, &section.title, size);
        let (shown, rest) = words::split(parts, self.report.limit(NOISE_PARTS));
        for (view, part) in shown {
            let (label, title) = (format!("{:>2}. ", view.number), self.title(view));
            self.page.wrap((PLAIN, " "), (FAINT, &label), title);
            self.notes(label.len() + 1, part);
        }
        self.tail(2, rest);
        let (shown, rest) = words::split(&section.blind_spots, self.report.limit(NOISE_PARTS));
        for spot in shown {
            self.page.wrap((PLAIN, "  "), (FAINT, "Blind spot: "), Line::new().text(FAINT, spot));
        }
        if !rest.is_empty() {
            self.more(2, &format!("and {}", count(rest.len(), "other blind spot")));
        }
    }

    /// `Cart.total in web/cart.ts:12  +5 -1`.
    pub(super) fn title(&mut self, part: &PartView) -> Line {
        let mut line = Line::new().text(STRONG, &self.clipped(&part.title.subject));
        if let Some(at) = &part.opens {
            line = self.with_place(line.text(PLAIN, &part.title.joint), at);
        }
        let size = |sign: char, lines: usize| (lines > 0).then(|| format!("{sign}{}", number(lines)));
        let line = match (size('+', part.added), size('-', part.removed)) {
            (Some(added), Some(removed)) => line.apart().whole(ADDED, &added).whole(REMOVED, &format!(" {removed}")),
            (Some(added), None) => line.apart().whole(ADDED, &added),
            (None, Some(removed)) => line.apart().whole(REMOVED, &removed),
            (None, None) => line.apart().whole(FAINT, part.without_lines.as_deref().unwrap_or_default()),
        };
        let line = part.to_read().iter().fold(line, |line, text| line.apart().whole(FAINT, text));
        match tag(part) {
            Some(tag) => line.apart().whole(if part.is_marked { ADDED } else { NOTE }, &format!("[{tag}]")),
            None => line,
        }
    }

    pub(super) fn tests(&mut self, indent: usize, part: &PartView) {
        if let Some(tests) = &part.tested_in {
            let tests = self.clipped(tests);
            self.page.indented(indent, Line::new().text(FAINT, &tests));
        }
    }

    pub(super) fn notes(&mut self, indent: usize, part: &Part) {
        if let Some(origin) = grouping::origin(self.report, part, str::to_owned, |path| self.way.to(path)) {
            self.page.indented(indent, Line::new().text(FAINT, &origin));
        }
        let (shown, rest) = words::split(&part.notes, self.report.limit(NOTES));
        for note in shown {
            let note = self.clipped(note);
            self.page.indented(indent, Line::new().text(FAINT, &note));
        }
        if !rest.is_empty() {
            self.more(indent, &format!("and {}", count(rest.len(), "more note")));
        }
    }

    fn tail(&mut self, indent: usize, rest: &[Listed<'_>]) {
        if !rest.is_empty() {
            self.more(indent, &format!("and {}", summary::tail(rest, |path| self.way.to(path))));
        }
    }
}
