//! The story, with each link as its part's number.

use second_look_engine::{Part, Review, Span};

use crate::render::outline::Outline;
use crate::render::page::Line;
use crate::render::page::style::{NOTE, PLACE, PLAIN};
use crate::render::report::Report;
use second_look_engine::escape::{code, prose};

/// A piece of a paragraph that a model wrote.
pub enum Run {
    Text(String),
    Code(String),
    /// A part's number.
    Number(usize),
}

pub(super) fn write(outline: &mut Outline, report: &Report<'_>) {
    let review = report.review;
    if !review.story.is_empty() {
        let parts = if report.lists_parts() { "below" } else { "above" };
        outline.heading("Story", &format!("by the model; numbers are of the parts {parts}"));
        outline.paragraph(runs(&review.story, review));
    }
}

/// Neighbouring words are one run, so that they are escaped as they will stand.
pub fn runs(spans: &[Span], review: &Review) -> Vec<Run> {
    let mut runs = Vec::new();
    for span in spans {
        match (span, runs.last_mut()) {
            (Span::Code { text, .. }, _) => runs.push(Run::Code(text.clone())),
            (_, Some(Run::Text(text))) => text.push_str(span.text()),
            _ => runs.push(Run::Text(span.text().to_owned())),
        }
        if let Span::Part { part, .. } = span {
            runs.extend(review.parts.iter().position(|each| each.id == *part).map(|at| Run::Number(at + 1)));
        }
    }
    runs
}

pub fn is_linked(review: &Review, part: &Part) -> bool {
    review.story.iter().any(|span| matches!(span, Span::Part { part: id, .. } if *id == part.id))
}

/// What a link to the part with this number leads to, in Markdown.
pub fn anchor(number: usize) -> String {
    format!("<a id=\"part-{number}\"></a>")
}

pub fn human(runs: &[Run]) -> Line {
    runs.iter().fold(Line::new(), |line, run| match run {
        Run::Text(text) => line.text(PLAIN, text),
        Run::Code(text) => line.text(PLACE, text),
        Run::Number(number) => line.whole(NOTE, &format!(" [{number}]")),
    })
}

pub fn markdown(runs: &[Run]) -> String {
    let mut out = String::new();
    for run in runs {
        let next = match run {
            Run::Number(number) => format!(" ([{number}](#part-{number}))"),
            Run::Code(text) => code(text),
            // At the start of a line, a dash or a number would make a list.
            Run::Text(text) if out.is_empty() && !text.starts_with(char::is_alphabetic) => {
                let (first, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
                code(first) + &spaced(rest)
            }
            Run::Text(text) => spaced(text),
        };
        // Two code spans that touch would be read as neither.
        out.extend((out.ends_with('`') && next.starts_with('`')).then_some(' '));
        out += &next;
    }
    out
}

/// Prose that keeps the spaces at its ends.
fn spaced(text: &str) -> String {
    let space = |is_there: bool| if is_there { " " } else { "" };
    let inner = text.trim_matches(' ');
    format!("{}{}{}", space(text.starts_with(' ')), prose(inner), space(!inner.is_empty() && text.ends_with(' ')))
}
