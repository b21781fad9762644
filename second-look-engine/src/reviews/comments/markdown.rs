//! The Markdown around a comment's own words. Text from the change only ever stands as code.

use second_look_core::escape::{code, fence, prose};
use second_look_core::text::squeezed;

use super::{Comment, Pending, Place};
use crate::{Finding, Side};

const QUOTED_LINES: usize = 20;
const QUOTED_CHARACTERS: usize = 160;

/// A comment in its own place.
pub(crate) fn in_place(comment: &Comment) -> String {
    joined([
        comment.body.clone(),
        comment.suggestion.as_ref().map(|text| block("suggestion", text)).unwrap_or_default(),
    ])
}

/// The words around a suggestion, and its lines, if a text has one.
pub(super) fn without_suggestion(text: &str) -> Option<(String, String)> {
    let lines: Vec<&str> = text.lines().collect();
    let fence = |line: &str| {
        let fence = line.trim_end().strip_suffix("suggestion")?;
        (fence.len() >= 3 && fence.bytes().all(|byte| byte == b'`')).then(|| fence.to_owned())
    };
    let (start, fence) = lines.iter().enumerate().find_map(|(at, line)| Some((at, fence(line)?)))?;
    let end = start + lines[start..].iter().position(|line| line.trim_end() == fence)?;
    let suggestion = lines[start + 1..end].iter().map(|line| format!("{line}\n")).collect();
    Some(([&lines[..start], &lines[end + 1..]].concat().join("\n"), suggestion))
}

/// A comment away from its place, which it names and quotes. Its suggestion can no longer be applied.
pub(crate) fn quoted(Pending { comment, anchor, .. }: &Pending) -> String {
    let place = match &comment.place {
        Place::Lines { path, side, from, to } => {
            let lines = if from == to { format!("line {from}") } else { format!("lines {from}-{to}") };
            let side = if *side == Side::Base { " of the base" } else { "" };
            let is_commit = comment.commit.bytes().all(|byte| byte.is_ascii_hexdigit());
            let when =
                if is_commit { format!("at {:.7}", comment.commit) } else { "before it was committed".to_owned() };
            format!("On {}, {lines}{side}, {when}:", code(&path.to_string()))
        }
        Place::File { path } => format!("On {}:", code(&path.to_string())),
        Place::Reply { thread, .. } => format!("In reply to the thread {}:", code(thread)),
        Place::Review => String::new(),
    };
    let clipped = |line: &String| match line.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}…\n", &line[..end]),
        None => format!("{line}\n"),
    };
    let mut lines: String = anchor.lines.iter().take(QUOTED_LINES).map(clipped).collect();
    if anchor.lines.len() > QUOTED_LINES {
        lines.push('…');
    }
    let quote = if lines.is_empty() { lines } else { block("", &lines) };
    let suggestion = comment.suggestion.as_ref().map(|text| format!("Suggested change:\n\n{}", block("", text)));
    joined([place, quote, comment.body.clone(), suggestion.unwrap_or_default()])
}

/// What a finding says. It may quote the change, which must not become a mention, a link or HTML.
pub(crate) fn of_finding(finding: &Finding) -> String {
    joined([&sentence(&finding.message), &finding.why, &finding.action].map(|text| one_line(text)))
}

/// A plain rule's message has no capital and no stop. A first word that may be a name keeps its case.
fn sentence(text: &str) -> String {
    let is_word = matches!(text.split(' ').next(), Some("a" | "an" | "the" | "this" | "it" | "no"));
    let (first, rest) = text.split_at(usize::from(is_word));
    format!("{}{rest}{}", first.to_uppercase(), if text.ends_with(['.', '?', '!', '…']) { "" } else { "." })
}

/// Others' text as prose on one line, in which nothing takes effect.
pub(crate) fn one_line(text: &str) -> String {
    prose(&squeezed(text))
}

/// The paragraphs that are not empty.
pub(crate) fn joined(paragraphs: impl IntoIterator<Item = String>) -> String {
    paragraphs.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// What a comment's key looks like on GitHub, which does not show it.
pub(crate) fn marker(key: &str) -> String {
    format!("<!-- second-look:{key} -->")
}

/// `text` with its marker: last, unless a code fence that is left open would show it.
pub(crate) fn marked(text: &str, key: &str) -> String {
    let fences = text.lines().filter(|line| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence)));
    match fences.count() % 2 {
        0 => format!("{text}\n\n{}", marker(key)),
        _ => format!("{}\n\n{text}", marker(key)),
    }
}

pub(crate) fn block(language: &str, text: &str) -> String {
    let (fence, end) = (fence(text, 3), if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
    format!("{fence}{language}\n{text}{end}{fence}")
}
