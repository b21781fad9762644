//! Checks a proposed fix.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::secrets::MASK;
use crate::{Cancel, FileChange, FileContent, Fix, Gate, LineRange, RepoPath, Side, syntax};

const REPLACED_LINES: u32 = 30;
const NEW_LINES: usize = 60;
const NEW_BYTES: usize = 6_000;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Proposed {
    from: u32,
    to: u32,
    original: String,
    replacement: String,
}

/// The fix, if it replaces whole added lines exactly and the file parses no worse; or else why not.
pub(super) fn checked(
    proposed: Proposed,
    gate: &Gate,
    file: &FileChange,
    added: &[&LineRange],
) -> Result<Fix, &'static str> {
    let Proposed { from, to, original, replacement } = proposed;
    let lines: Vec<String> = replacement.lines().map(str::to_owned).collect();
    if to < from || to - from >= REPLACED_LINES || lines.len() > NEW_LINES || replacement.len() > NEW_BYTES {
        return Err("it is too large");
    }
    let is_added = |line: u32| added.iter().any(|range| (range.from..=range.to).contains(&line));
    let text = gate.unredacted(file, Side::Head).ok().filter(|_| file.content == FileContent::Text);
    let text = text.ok_or("its file is not known whole")?;
    if !(from..=to).all(is_added) {
        return Err("it replaces lines that the change did not add");
    }
    let old = || (from..=to).map(|line| text.line(line - 1));
    if replacement.contains(MASK) || original.contains(MASK) {
        return Err("it would write over a hidden value");
    } else if !original.lines().map(str::trim_end).eq(old().map(str::trim_end)) {
        return Err("the lines that it means to replace are not the file's");
    } else if lines.iter().eq(old()) || lines.iter().any(|line| line.contains('\r')) {
        return Err("it changes nothing but line endings, if anything");
    }
    let new: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
    let fixed = [text.rows(0..from - 1), &new, text.rows(to..text.line_count())].concat();
    match (syntax_errors(&file.path, text.as_str()), syntax_errors(&file.path, &fixed)) {
        (Some(before), Some(after)) if after <= before => Ok(Fix { from, to, lines }),
        _ => Err("the file would not parse as well as it does"),
    }
}

/// `None` if parsing is past its limits. A file that we have no parser for has no errors.
fn syntax_errors(path: &RepoPath, text: &str) -> Option<usize> {
    let Some(language) = syntax::language_of(path, text) else {
        return Some(usize::from(match path.lower_name().rsplit('.').next() {
            Some("json") => serde_json::from_str::<IgnoredAny>(text).is_err(),
            Some("toml") => text.parse::<toml::Table>().is_err(),
            Some("yml" | "yaml") => serde_saphyr::from_multiple::<IgnoredAny>(text).is_err(),
            _ => false,
        }));
    };
    let tree = syntax::parse(language, text, &Cancel::new()).ok()?;
    let (mut errors, mut pending, mut cursor) = (0, vec![tree.root_node()], tree.walk());
    while let Some(node) = pending.pop() {
        let before = pending.len();
        pending.extend(node.children(&mut cursor).filter(|child| child.has_error()));
        errors += usize::from(node.is_error() || node.has_error() && pending.len() == before);
    }
    Some(errors)
}
