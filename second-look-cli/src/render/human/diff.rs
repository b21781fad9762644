//! The change in reading order, with each finding, thread and pending comment under its line.

use second_look_engine::{Anchor, Importance, LineKind, LineRow, Part, PartView, Row, SectionKind};

use super::{Human, importance_style};
use crate::render::page::Line;
use crate::render::page::style::{FAINT, NOTE, PLAIN, STRONG, WARNING};
use crate::render::remarks::Remark;
use crate::render::report::{FOCUS, cut_end, sign};
use crate::render::summary;
use crate::render::words::{self, count};

const REPLIES: usize = 3;
/// So many of a part's places to read first are named above its lines.
const PLACES: usize = 3;

/// A part lists this many of its uses.
const USES: usize = 8;

impl Human<'_> {
    pub(super) fn diff(&mut self) {
        let report = self.report;
        let (summed_up, in_full): (Vec<_>, Vec<_>) =
            report.parts().partition(|(view, part)| view.is_summed_up && (view.is_marked || part.in_sight.is_none()));
        self.page.gap();
        let mut kinds = Vec::new();
        for (view, part) in in_full {
            let rows = view.rows.as_deref().unwrap_or_default();
            self.part_heading(view, part);
            self.focus(rows);
            view.anchors.iter().for_each(|anchor| self.remark(anchor, "- "));
            self.rows(rows, part);
            kinds
                .extend(rows.iter().filter_map(|row| if let Row::Line(line) = row { Some(line.change) } else { None }));
        }
        let signs = [
            (
                &[LineKind::Elsewhere, LineKind::Folded][..],
                "~ marks a changed line that is folded, read before or in another part",
            ),
            (&[LineKind::Original], "< marks a line of the original that a copy differs from"),
        ];
        let signs = signs.into_iter().filter(|(of, _)| kinds.iter().any(|kind| of.contains(kind)));
        let signs: Vec<&str> = signs.map(|(_, meaning)| meaning).collect();
        if !signs.is_empty() {
            self.page.gap();
            self.page.indented(0, Line::new().text(FAINT, &signs.join("; ")));
        }
        let (confirmed, marked): (Vec<_>, Vec<_>) = summed_up.into_iter().partition(|(view, _)| view.is_confirmed);
        for (what, parts) in [("What you marked", marked), ("Confirmed noise", confirmed)] {
            if !parts.is_empty() {
                self.page.gap();
                let text = format!("{}. --all shows them.", summary::tail(&parts, |path| self.way.to(path)));
                self.page.indented(0, Line::new().text(STRONG, &format!("{what} is not shown: ")).text(PLAIN, &text));
            }
        }
    }

    fn part_heading(&mut self, view: &PartView, part: &Part) {
        let title = self.title(view).apart().whole(FAINT, &format!("{:.7}", part.id));
        self.page.ruled(&format!("{}. ", view.number), title);
        let why = match view.section {
            SectionKind::Ranked { importance } => {
                let standing = Line::new().text(importance_style(importance), &view.standing);
                standing.text(PLAIN, ": ").text(PLAIN, &part.reason)
            }
            _ => Line::new().text(STRONG, &view.standing),
        };
        self.page.indented(3, why);
        self.tests(3, view);
        self.notes(3, part);
        self.uses(view, part);
        let is_ranked = matches!(view.section, SectionKind::Ranked { .. });
        if let Some(noise) = part.noise.as_ref().filter(|_| is_ranked || self.report.is_narrowed()) {
            self.page.indented(3, Line::new().text(FAINT, &format!("Blind spot: {}", noise.blind_spot)));
        }
    }

    /// A part that was asked for lists its uses. In a whole diff, only those that the diff cannot show are counted.
    fn uses(&mut self, view: &PartView, part: &Part) {
        let is_asked = self.report.is_narrowed() || self.report.options.all;
        let is_hidden = part.uses.iter().any(|used| !used.changed && !used.test);
        if let Some(said) =
            view.uses.as_ref().filter(|_| is_asked || is_hidden && part.importance == Importance::MustReview)
        {
            self.page.indented(3, Line::new().text(FAINT, said));
        }
        let (shown, rest) = words::split(&part.uses, self.report.limit(USES));
        for used in shown.iter().filter(|_| is_asked) {
            let at = format!("{}:{}", self.way.to(&used.path.to_string()), used.line);
            let kind = if used.test { "test, " } else { "" };
            let state = if used.changed { "in this change" } else { "not in this change" };
            self.page
                .indented(5, Line::new().whole(PLAIN, &at).text(FAINT, &format!("  {} ({kind}{state})", used.entity)));
            if let Some(code) = self.report.uses.iter().find(|own| own.line == used.line && own.path == used.path) {
                self.page.row(&[(PLAIN, "       "), (PLAIN, &code.text)]);
            }
        }
        if is_asked && !rest.is_empty() {
            self.more(5, &format!("and {}", words::count(rest.len(), "more use")));
        }
    }

    /// Such as `» Read first: 12 changes a condition; 30-31 calls save`.
    fn focus(&mut self, rows: &[Row]) {
        fn why(row: &Row) -> Option<(u32, &str)> {
            let Row::Line(line) = row else { return None };
            // What is odd about a line is said under it.
            line.head.or(line.base).zip(line.focus.as_deref()).filter(|_| line.odd.is_none())
        }
        let runs = rows.chunk_by(|a, b| why(a).zip(why(b)).is_some_and(|(a, b)| (a.0 + 1, a.1) == b));
        let place = |run: &[Row]| match (why(&run[0])?, run.len() as u32) {
            ((line, why), 1) => Some(format!("{line} {why}")),
            ((line, why), lines) => Some(format!("{line}-{} {why}", line + lines - 1)),
        };
        let places: Vec<String> = runs.filter_map(place).collect();
        let (named, rest) = words::split(&places, self.report.limit(PLACES));
        if !named.is_empty() {
            let more = if rest.is_empty() { String::new() } else { format!("; and {} more", rest.len()) };
            let (lead, text) = (format!("{FOCUS} Read first: "), named.join("; ") + &more);
            self.page.wrap((PLAIN, "   "), (NOTE, &lead), Line::new().text(PLAIN, &text));
        }
    }

    fn rows(&mut self, rows: &[Row], part: &Part) {
        let is_other = |row: &Row| matches!(row, Row::File { at, .. } if part.paths != std::slice::from_ref(&at.path));
        let names_files = rows.iter().any(is_other);
        for (index, row) in rows.iter().enumerate() {
            match row {
                Row::File { at, .. } if names_files => {
                    let place = self.with_place(Line::new(), at);
                    self.page.indented(3, place);
                }
                Row::Passage { .. } if !matches!(rows[..index].last(), Some(Row::File { .. })) => {
                    self.page.row(&[(FAINT, "    ⋮")]);
                }
                Row::Line(line) => self.line(line),
                Row::Fold { text, notes, is_open, .. } => {
                    self.page.wrap(
                        (PLAIN, "   "),
                        (NOTE, if *is_open { "▾ " } else { "▸ " }),
                        Line::new().text(NOTE, text),
                    );
                    notes.iter().for_each(|note| self.page.indented(5, Line::new().text(FAINT, note)));
                }
                Row::Summary { text, .. } => self.page.indented(6, Line::new().text(FAINT, text)),
                _ => {}
            }
        }
    }

    fn line(&mut self, line: &LineRow) {
        let (theme, kind) = (self.page.theme(), line.change);
        let origin = line.origin.as_ref().map(|origin| origin.line);
        // The number and the sign fill one tab stop, so that code keeps its alignment.
        let number =
            format!("{:>5}", line.head.or(line.base).or(origin).map(|line| line.to_string()).unwrap_or_default());
        let (sign, end) = (format!("{} ", sign(kind)), cut_end(line));
        let sign = if line.spans.is_empty() { sign.trim_end() } else { &sign };
        let spans = line.spans.iter().map(|span| (theme.span(kind, span), span.text.as_str()));
        let mark = match line.focus {
            Some(_) => (NOTE.bg_color(theme.line(kind).get_bg_color()), FOCUS),
            None => (theme.sign(kind), if sign.is_empty() { "" } else { " " }),
        };
        let gutter = [(FAINT, number.as_str()), mark, (theme.sign(kind), sign)];
        let runs = gutter.into_iter().chain(spans).chain([(FAINT, &*end)]);
        self.page.code(runs, theme.line(kind));
        if line.lacks_break {
            self.page.row(&[(FAINT, "      \\ no line break at the end of the file")]);
        }
        if let Some(odd) = &line.odd {
            self.page.wrap((PLAIN, "      "), (WARNING, "^ "), Line::new().text(WARNING, odd));
        }
        line.anchors.iter().for_each(|anchor| self.remark(anchor, "^ "));
    }

    /// Each is shown once, though its line may be in the context of several parts.
    fn remark(&mut self, anchor: &Anchor, pointer: &str) {
        let Some(remark) = self.report.remarks().get(anchor).filter(|_| self.shown.insert(anchor.clone())) else {
            return;
        };
        let ((style, label), texts) = (remark.label(), remark.texts());
        let label = format!("{pointer}{label}: ");
        if let Remark::Finding(finding) = remark {
            return self.page.wrap((PLAIN, "      "), (style, &label), Line::new().text(STRONG, &finding.message));
        }
        let is_resolved = matches!(remark, Remark::Thread(thread) if thread.resolved);
        let (shown, rest) = words::split(&texts, self.report.limit(if is_resolved { 1 } else { REPLIES }));
        self.page.row(&[(PLAIN, "      "), (style, label.trim_end())]);
        for ((lead_style, lead), text) in shown.iter().chain(remark.since().first()) {
            let line = Line::new().text(*lead_style, lead).text(PLAIN, &self.report.brief(text));
            self.page.wrap((style, "      │ "), (PLAIN, ""), line);
        }
        if !rest.is_empty() {
            self.page.row(&[(style, "      │ "), (FAINT, &format!("and {}", count(rest.len(), "more comment")))]);
        }
    }
}
