//! What a verdict or a criterion may rest on, and what its reason may name.

use std::ops::Range;

use super::names::{Names, is_languages_own, is_source_file};
use crate::agent::gate::{Files, Shown, Task};
use crate::agent::session::Work;
use crate::base::text::{squeezed, words};
use crate::lang::role::Role;
use crate::lang::syntax::Outline;
use crate::{Citation, Side, ToolCall, Within};

const PROSE_EXTENSIONS: [&str; 4] = [".md", ".markdown", ".rst", ".adoc"];

/// A statement with one of these words may be about prose, and then prose can bear it out.
const PROSE_WORDS: &str = "changelog comment comments doc docs docstring docstrings document documentation \
                           documented documents guide manual md readme rst";

/// A line that starts with one of these words says only where code is, or what it brings in.
const HEADER_WORDS: &str = "package namespace module mod import from include using use require";

/// A statement with one of these in it may be about such a line.
const HEADER_STEMS: [&str; 7] = ["packag", "namespac", "modul", "import", "includ", "depend", "export"];

/// Stands in a reason for a name that the model was not shown.
const LEFT_OUT: &str = "[…]";

/// Whether a citation is of a comment, a docstring or a page of documentation, which is only someone's word.
fn is_prose(work: &Work<'_>, citation: &Citation) -> bool {
    if citation.within != Within::Head {
        return false;
    }
    let Ok((path, text)) = work.gate.files(Side::Head).read(&citation.path) else { return false };
    if PROSE_EXTENSIONS.into_iter().any(|extension| path.lower_name().ends_with(extension)) {
        return true;
    }
    let (first, end) = (citation.line - 1, citation.to);
    let Some(outline) = work.gate.outline(&path, &text, |rows: Range<u32>| rows.start < end && first < rows.end) else {
        return citation.quote.starts_with("# ") || citation.quote.starts_with("// ");
    };
    let (source, bytes) = (text.as_str(), text.start_of(first)..text.start_of(end));
    let code = squeezed(&outline.code_in(source, bytes.clone()).collect::<String>());
    let beside = outline.comments.iter().filter(|comment| comment.start < bytes.end && bytes.start < comment.end);
    let mut beside = beside.filter_map(|comment| source.get(comment.clone()));
    code.is_empty() || !code.contains(&citation.quote) && beside.any(|it| squeezed(it).contains(&citation.quote))
}

/// Whether a citation of the head is in a test file, a test, or an example that documentation runs.
pub(crate) fn is_in_test(work: &Work<'_>, citation: &Citation) -> bool {
    let Ok((path, text)) = work.gate.files(Side::Head).read(&citation.path) else { return false };
    let (row, is_code) = (citation.line - 1, !is_prose(work, citation));
    let is_inline = |outline: Outline| {
        let is_test = outline.item_at(row).is_some_and(|item| outline.lineage(item).any(|at| outline.items[at].test));
        let comments = outline.comments.iter().filter(|comment| comment.start < text.start_of(row + 1));
        let rows = comments.map(|comment| text.row_of(comment.start)..text.row_of(comment.end.saturating_sub(1)) + 1);
        let block = rows.reduce(|block, rows| if rows.start <= block.end { block.start..rows.end } else { rows });
        let above = block.filter(|block| block.contains(&row)).map_or("", |block| text.rows(block.start..row + 1));
        is_test && is_code || above.contains(">>>") || above.matches("```").count() % 2 == 1
    };
    is_code && Role::of(&path) == Role::Test
        || work.gate.outline(&path, &text, |rows| rows.contains(&row)).is_some_and(is_inline)
}

/// Whether a citation is of a line such as `package shop` or an import, and `statement` is about something else.
pub(crate) fn is_idle(work: &Work<'_>, statement: &str, citation: &Citation) -> bool {
    let statement = statement.to_lowercase();
    if citation.within != Within::Head || HEADER_STEMS.iter().any(|stem| statement.contains(stem)) {
        return false;
    }
    let Ok((path, text)) = work.gate.files(Side::Head).read(&citation.path) else { return false };
    let Some(outline) = work.gate.outline(&path, &text, |_| false) else { return false };
    let is_header = |row: u32| {
        let line = text.line(row);
        let first = line.trim_start_matches('#').split(' ').next().unwrap_or_default();
        outline.is_import(row) || line.trim().is_empty() || HEADER_WORDS.split(' ').any(|word| word == first)
    };
    (citation.line - 1..citation.to).all(is_header)
}

/// Whether these citations are all prose, for a `statement` that is about something else.
pub(crate) fn is_hearsay(work: &Work<'_>, statement: &str, citations: &[Citation]) -> bool {
    let is_about_prose = words(statement).any(|word| PROSE_WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word)));
    !is_about_prose && !citations.is_empty() && citations.iter().all(|citation| is_prose(work, citation))
}

/// The names in a task, and in the lines of `sides` that its model was shown.
pub(crate) fn seen(task: &Task<'_>, sides: &[(Side, &Files)], shown: &Shown) -> Names {
    let mut names = Names::new();
    names.add(task.text());
    for &(side, files) in sides {
        for (path, lines) in shown.files(side) {
            let Ok((_, text)) = files.read(path) else { continue };
            let lines = lines.iter().filter(|&&line| line <= text.line_count());
            lines.fold(names.add(path), |names, &line| names.add(text.line(line - 1)));
        }
    }
    names
}

/// The same for a task about the change, with what its model searched for.
pub(crate) fn seen_in_change(work: &Work<'_>, task: &Task<'_>, shown: &Shown, calls: &[ToolCall]) -> Names {
    let mut names = seen(task, &Side::BOTH.map(|side| (side, &**work.gate.files(side))), shown);
    calls.iter().filter(|call| call.refused.is_none()).for_each(|call| _ = names.add(&call.target));
    names
}

/// Takes out of `reason` each word with a name or a place that is neither in `seen` nor cited.
pub(crate) fn keep_to<'c>(
    seen: &Names,
    cited: impl Iterator<Item = &'c Citation>,
    reason: &mut String,
    notes: &mut Vec<String>,
) {
    take_out(seen, cited, reason, notes, |_, _| true);
}

/// As [`keep_to`], for a reason from memory or about a library, which rightly names what no file here has. It loses
/// only such files and places, and a note lists its other such names.
pub(crate) fn tell_remembered<'c>(
    seen: &Names,
    cited: impl Iterator<Item = &'c Citation>,
    reason: &mut String,
    notes: &mut Vec<String>,
) {
    let mut remembered: Vec<String> = Vec::new();
    take_out(seen, cited, reason, notes, |word, unseen| {
        let has_file = seen.strangers(word).iter().any(|name| is_source_file(name));
        for name in unseen.into_iter().filter(|_| !has_file) {
            remembered.extend((!remembered.contains(&name)).then_some(name));
        }
        has_file
    });
    if !remembered.is_empty() {
        notes.push(format!("named from memory, and in nothing that the model read: {}", remembered.join(", ")));
    }
}

/// `must_go` is given each word that has unseen names, and those names. A word with an unseen place always goes.
fn take_out<'c>(
    seen: &Names,
    cited: impl Iterator<Item = &'c Citation>,
    reason: &mut String,
    notes: &mut Vec<String>,
    mut must_go: impl FnMut(&str, Vec<String>) -> bool,
) {
    let mut names = seen.clone();
    cited.for_each(|citation| _ = names.add(&format!("{}:{} {}", citation.path, citation.line, citation.quote)));
    let mut in_example = false;
    let mut is_unseen = |word: &str| {
        let is_example = in_example || word.contains('"');
        in_example ^= word.matches('"').count() % 2 == 1;
        // A method may be named with its type, as no line spells it.
        let is_new =
            |name: &String| name.split('.').any(|it| !it.is_empty() && !is_languages_own(it) && !names.holds(it));
        let mut unseen = if is_example { Vec::new() } else { names.lacking(&word.replace('`', " ")) };
        unseen.retain(is_new);
        !names.lacking_places(word).is_empty() || !unseen.is_empty() && must_go(word, unseen)
    };
    let kept = reason.split(' ').map(|word| if is_unseen(word) { LEFT_OUT } else { word });
    let kept = kept.collect::<Vec<_>>().join(" ");
    if kept != *reason {
        *reason = kept;
        notes.push(format!("{LEFT_OUT} stands for a name or a line that is in nothing that the model read or cited"));
    }
}
