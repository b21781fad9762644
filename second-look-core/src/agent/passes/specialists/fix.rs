//! Checks a proposed fix.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::agent::passes::names::{holds, is_languages_own, looks_like_code};
use crate::base::text::{Text, is_word_char, words};
use crate::checks::secrets::has_mark;
use crate::fix::{is_bounded, is_in_reach, parses_no_worse};
use crate::{FileChange, FileContent, Fix, Gate, Review, Side};

/// A fix's line numbers may be off by this much.
const SLIP_LINES: u32 = 3;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Proposed {
    from: u32,
    to: u32,
    original: String,
    pub replacement: String,
}

/// The fix, if it replaces whole lines of the change exactly, calls nothing unknown, and leaves the file parsing no
/// worse; or else why not.
pub(super) fn checked(
    proposed: Proposed,
    gate: &Gate,
    review: &Review,
    file: &FileChange,
) -> Result<Fix, &'static str> {
    let Proposed { from, to, original, replacement } = proposed;
    let lines: Vec<String> = replacement.lines().map(str::to_owned).collect();
    if !is_bounded(from, to, &lines) {
        return Err("it is too large");
    }
    let text = gate.unredacted(file, Side::Head).ok().filter(|_| file.content == FileContent::Text);
    let text = text.ok_or("its file is not known whole")?;
    let (from, to) = meant(&text, from, &original).unwrap_or((from, to));
    if !is_bounded(from, to, &lines) || !is_in_reach(review, &file.path, &text, from, to) {
        return Err("it replaces lines that are neither added nor in a changed entity");
    }
    let old = || (from..=to).map(|line| text.line(line - 1));
    if has_mark(&replacement) || has_mark(&original) {
        return Err("it would write over a hidden value");
    } else if !original.lines().map(str::trim_end).eq(old().map(str::trim_end)) {
        return Err("the lines that it means to replace are not the file's");
    } else if lines.iter().eq(old()) || lines.iter().any(|line| line.contains('\r')) {
        return Err("it changes nothing but line endings, if anything");
    }
    let new: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
    let fixed = [text.rows(0..from - 1), &new, text.rows(to..text.line_count())].concat();
    if !parses_no_worse(&file.path, text.as_str(), &fixed) {
        return Err("the file would not parse as well as it does");
    }
    let end = from - 1 + lines.len() as u32;
    match calls_a_stranger(gate, file, &Text::from(fixed), from - 1..end) {
        true => Err("it uses a name that its file neither has nor imports"),
        false => Ok(Fix { from, to, lines }),
    }
}

/// The lines that `original` is, if they start at `from` or at just one place near it.
fn meant(text: &Text, from: u32, original: &str) -> Option<(u32, u32)> {
    let count = original.lines().count() as u32;
    let is_there = |&start: &u32| {
        let lines = (start..=text.line_count()).take(count as usize).map(|line| text.line(line - 1).trim_end());
        count > 0 && start > 0 && lines.eq(original.lines().map(str::trim_end))
    };
    let near: Vec<u32> = (from.saturating_sub(SLIP_LINES)..=from.saturating_add(SLIP_LINES)).filter(is_there).collect();
    let start = if near.contains(&from) { from } else { *near.first().filter(|_| near.len() == 1)? };
    Some((start, start + count - 1))
}

/// Whether these rows of a fixed file call a function or reach into a module that nothing gives them.
fn calls_a_stranger(gate: &Gate, file: &FileChange, fixed: &Text, rows: std::ops::Range<u32>) -> bool {
    let Some(outline) = gate.outline(&file.path, fixed, |own| own.start < rows.end && rows.start < own.end) else {
        return false;
    };
    let (source, bytes) = (fixed.as_str(), fixed.start_of(rows.start)..fixed.start_of(rows.end));
    let rest: String =
        [0..bytes.start, bytes.end..source.len()].into_iter().flat_map(|it| outline.code_in(source, it)).collect();
    let old = gate.unredacted(file, Side::Head).ok();
    let code: String = outline.code_in(source, bytes).collect();
    let code: String = code.lines().flat_map(|line| line.split(['"', '\'']).step_by(2).chain(["\n"])).collect();
    // In these languages, a name from another file must be imported.
    let needs_import =
        matches!(file.language.as_deref(), Some("python" | "javascript" | "typescript" | "tsx" | "rust"));
    let uses = |name: &str| -> Vec<(bool, bool)> {
        let is_whole = |&(at, _): &(usize, &str)| {
            !code[..at].ends_with(is_word_char) && !code[at + name.len()..].starts_with(is_word_char)
        };
        let how = |(at, _): (usize, &str)| {
            (code[..at].ends_with(['.', ':', '>']), code[at + name.len()..].starts_with(['(', '.']))
        };
        code.match_indices(name).filter(is_whole).map(how).collect()
    };
    let mut elsewhere = Vec::new();
    for name in words(&code).filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_')) {
        let uses = uses(name);
        let is_known = is_languages_own(name)
            || holds(&rest, name)
            || old.as_ref().is_some_and(|old| holds(old.rows(rows.start..old.line_count()), name))
            || outline.items.iter().any(|item| item.name == name);
        // A name that also stands bare is declared there, or is a value.
        if is_known || uses.iter().any(|&(_, is_used)| !is_used) {
            continue;
        }
        let (is_member, is_lower) =
            (uses.iter().all(|&(is_member, _)| is_member), !name.starts_with(char::is_uppercase));
        match is_member {
            false if needs_import && is_lower => return true,
            false if is_lower => elsewhere.push(name.to_owned()),
            _ => elsewhere.extend((is_lower && looks_like_code(name)).then(|| name.to_owned())),
        }
    }
    !gate.files(Side::Head).lacking(elsewhere, holds).is_empty()
}
