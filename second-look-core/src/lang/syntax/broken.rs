//! Parses a file without the functions that hold its syntax errors, so that those cost no more than themselves.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::parse::parse_within;
use super::{Item, Language, Outline};
use crate::base::text::{Text, indent};
use crate::{Cancel, EntityKind};

/// A file with more errors than this is in some other language.
const ERRORS: usize = 64;

/// A tree with no error, and the functions that it leaves out, each with the row of its first error.
///
/// `None` unless every error is in a function that surely ends where the grammar says.
pub(crate) fn without_broken(
    language: &Language,
    tree: &Tree,
    text: &Text,
    outline: &Outline,
    cancel: &Cancel,
) -> Option<(Tree, Vec<(usize, u32)>)> {
    // These have strings that open with no quote, and blocks that end with no bracket.
    if matches!(language.name, "bash" | "php" | "ruby") {
        return None;
    }
    let mut broken: Vec<(usize, u32)> = Vec::new();
    for error in errors(tree.root_node())? {
        let rows = error.start_position().row as u32..error.end_position().row as u32 + 1;
        let around = outline.lineage(outline.item_at(rows.start)?);
        let index = around.filter(|&index| !outline.items[index].is_container()).last()?;
        let item = &outline.items[index];
        // Any of these may open a string, a pattern or a comment that the grammar does not know.
        let may_open = ["\"\"\"", "#", "/", "\\", "<<"].iter().any(|sign| text.rows(rows.clone()).contains(sign));
        if may_open || error.start_byte() < item.bytes.start || error.end_byte() > item.bytes.end {
            return None;
        }
        if broken.last().is_none_or(|&(last, _)| last != index) {
            keeps_to_itself(tree.root_node(), item, text, outline).then(|| broken.push((index, rows.start)))?;
        }
    }
    let mut kept = read_bytes(tree, text.as_str().len());
    for gap in broken.iter().map(|&(index, _)| &outline.items[index].bytes) {
        let at = kept.iter().position(|bytes| bytes.start <= gap.start && gap.end <= bytes.end)?;
        let whole = kept[at].clone();
        kept.splice(at..=at, [whole.start..gap.start, gap.end..whole.end]);
    }
    let sound = parse_within(None, language, text.as_str(), Some(&kept), cancel).ok()?;
    (!sound.root_node().has_error()).then_some((sound, broken))
}

/// The stretches of a text of this `length` that the grammar was shown.
pub(crate) fn read_bytes(tree: &Tree, length: usize) -> Vec<Range<usize>> {
    tree.included_ranges().iter().map(|range| range.start_byte.min(length)..range.end_byte.min(length)).collect()
}

/// In order. `None` if there are too many.
fn errors(root: Node<'_>) -> Option<Vec<Node<'_>>> {
    let (mut errors, mut pending, mut cursor) = (Vec::new(), vec![root], root.walk());
    while let Some(node) = pending.pop() {
        let before = pending.len();
        pending.extend(node.children(&mut cursor).filter(|child| child.has_error() && !node.is_error()));
        pending[before..].reverse();
        errors.extend((pending.len() == before).then_some(node));
    }
    (errors.len() <= ERRORS).then_some(errors)
}

/// Whether it is a function whose brackets and quotes all close, and on which the rest of the file does not rest.
fn keeps_to_itself(root: Node<'_>, item: &Item, text: &Text, outline: &Outline) -> bool {
    let source = text.as_str();
    let next = (item.rows.end..text.line_count()).find(|&row| outline.has_code(text, row));
    if !item.is_called() && item.kind != EntityKind::Test
        || next.is_some_and(|row| indent(text.line(row)) > indent(text.line(item.rows.start)))
        || ["macro_rules", "define"].iter().any(|word| source[item.bytes.clone()].contains(word))
    {
        return false;
    }
    let (mut open, mut pending, mut cursor) = (Vec::new(), vec![root], root.walk());
    while let Some(node) = pending.pop() {
        let is = |words: &[&str]| node.is_named() && words.iter().any(|word| node.kind().contains(word));
        // It could use the variables of a function around it, whose renames are proved.
        if node.start_byte() < item.bytes.start && is(&["func", "lambda", "closure", "method"]) {
            return false;
        }
        if is(&["string", "char", "rune", "comment", "regex", "lifetime", "jsx_text"]) && !node.has_error() {
            continue;
        }
        let before = pending.len();
        let overlaps = |child: &Node<'_>| child.end_byte() >= item.bytes.start && child.start_byte() <= item.bytes.end;
        pending.extend(node.children(&mut cursor).filter(overlaps));
        pending[before..].reverse();
        if node.child_count() > 0 || !item.bytes.contains(&node.start_byte()) {
            continue;
        }
        for byte in source[node.byte_range()].bytes() {
            match byte {
                b'"' | b'\'' | b'`' => return false,
                b'(' => open.push(b')'),
                b'[' => open.push(b']'),
                b'{' => open.push(b'}'),
                b')' | b']' | b'}' if open.pop() != Some(byte) => return false,
                _ => {}
            }
        }
    }
    open.is_empty()
}
