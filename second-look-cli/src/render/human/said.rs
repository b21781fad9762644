//! What the author said of the change: its description, or its commits.

use super::Human;
use crate::render::page::Line;
use crate::render::page::style::{FAINT, PLACE, PLAIN};
use crate::render::words::{self, count};

const LINES: usize = 8;
const COMMITS: usize = 8;

impl Human<'_> {
    pub(super) fn said(&mut self) {
        let review = self.report.review;
        if review.commits.len() > 1 {
            self.page.gap();
            let (shown, rest) = words::split(&review.commits, self.report.limit(COMMITS));
            for commit in shown {
                let title = Line::new().text(PLAIN, &self.clipped(&commit.title));
                self.page.wrap((PLAIN, "  "), (PLACE, &format!("{:.7} ", commit.id)), title);
            }
            if !rest.is_empty() {
                self.more(2, &format!("and {}", count(rest.len(), "more commit")));
            }
        }
        // The description of a range is its commits' messages, which is news only where one has a body.
        let mut lines: Vec<&str> = review.description.iter().flat_map(|text| text.trim().lines()).collect();
        if !self.report.options.all {
            let count = lines.len();
            while lines.pop_if(|line| is_trailer(line)).is_some() {}
            self.has_more |= lines.len() < count;
        }
        let bodies = lines.iter().filter(|line| !line.trim().is_empty()).count() > review.commits.len();
        if lines.is_empty() || review.commits.len() > 1 && review.url.is_none() && !(bodies && self.report.options.all)
        {
            return;
        }
        self.page.gap();
        let (shown, rest) = words::split(&lines, self.report.limit(LINES));
        let shown = shown.strip_suffix(&[""]).unwrap_or(shown);
        // It stands behind a bar, so that it cannot pass for a part of the review.
        for line in shown {
            let text = self.clipped(&line.trim_end().replace('\t', "    "));
            let indent = " ".repeat((text.len() - text.trim_start_matches(' ').len()).min(self.page.width() / 4));
            let bar = if text.is_empty() { "  │" } else { "  │ " };
            self.page.wrap((FAINT, bar), (PLAIN, &indent), Line::new().text(PLAIN, &text));
        }
        if !rest.is_empty() {
            self.more(2, &format!("and {} of the description", count(rest.len(), "more line")));
        }
    }
}

/// Such as `Signed-off-by: Ada`, or a blank line or a rule before one.
fn is_trailer(line: &str) -> bool {
    let is_credit = |(key, _): (&str, &str)| !key.contains(' ') && key.to_lowercase().ends_with("-by");
    line.trim().trim_matches('-').is_empty() || line.split_once(": ").is_some_and(is_credit)
}
