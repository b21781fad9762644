//! The gravest findings as cards, and the rest as lines.

use anstyle::Style;
use second_look_engine::{Finding, Severity};

use super::Human;
use crate::render::page::Line;
use crate::render::page::style::{FAINT, GRAVE, NOTE, PLAIN, STRONG, WARNING};
use crate::render::{summary, words};

const LINES: usize = 10;

pub fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::MustFix => GRAVE,
        Severity::ShouldFix => WARNING,
        _ => NOTE,
    }
}

impl<'a> Human<'a> {
    pub(super) fn findings(&mut self, heading: &str, findings: &'a [Finding]) {
        if findings.is_empty() {
            return;
        }
        self.heading(STRONG, heading, &summary::severities(findings));
        let (cards, others) = summary::cards(findings);
        let mut above = cards.last().copied();
        for card in cards {
            self.card(card);
            self.page.gap();
        }
        let (shown, rest) = words::split(&others, self.report.limit(LINES));
        for finding in shown {
            let label = format!("{}  ", finding.severity);
            let is_said = above.replace(finding).is_some_and(|above| above.message == finding.message);
            let line = match is_said && finding.severity != Severity::MustFix && !self.report.options.all {
                true => self.located(finding).text(FAINT, "the same"),
                false => self.located(finding).text(PLAIN, &self.clipped(&finding.message)),
            };
            let line = self.named(line, finding);
            self.page.wrap((PLAIN, "  "), (severity_style(finding.severity), &format!("{label:12}")), line);
        }
        if !rest.is_empty() {
            self.more(2, &format!("and {}: {}", words::count(rest.len(), "more finding"), summary::rules(rest)));
        }
    }

    pub(super) fn card(&mut self, finding: &'a Finding) {
        let style = severity_style(finding.severity);
        let bar = (style, "  │ ");
        let label = format!("{}  ", finding.severity);
        self.page.wrap(bar, (style, &label), self.named(self.located(finding).whole(FAINT, &finding.rule), finding));
        let message = self.clipped(&finding.message);
        self.page.wrap(bar, (PLAIN, ""), Line::new().text(STRONG, &message));
        for (label, text) in words::advice(finding, self.report.options.all || self.report.is_narrowed()) {
            self.page.wrap(bar, (FAINT, &format!("{label:7}")), Line::new().text(PLAIN, &text));
        }
    }

    fn located(&self, finding: &'a Finding) -> Line {
        self.report.place_of(finding).map_or_else(Line::new, |place| self.with_place(Line::new(), place).apart())
    }

    /// Ends `line` with the finding's number, and with whose it is if it is a model's.
    fn named(&self, line: Line, finding: &Finding) -> Line {
        let name = self.report.finding(&finding.id).and_then(|(shown, _)| shown.name.as_deref());
        let line = line.apart().whole(FAINT, name.unwrap_or_default());
        words::origin(finding).into_iter().fold(line, |line, origin| line.apart().whole(NOTE, origin))
    }
}
