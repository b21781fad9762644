//! Divides a moved entity's rows into those that it kept and those of its edit.

use std::fmt::Write;
use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use crate::diff;
use crate::proof::code::{Code, Family, Usage};

pub(super) struct Compared {
    /// For each side, in order.
    pub kept: [Vec<u32>; 2],
    pub edited: [Vec<u32>; 2],
}

/// Whether a row only closes something or is blank. A line diff pairs such rows at random.
pub(super) fn is_filler(line: &str) -> bool {
    line.trim() == "end" || line.chars().all(|c| c.is_whitespace() || "{}()[];,".contains(c))
}

/// `None` if less than half is kept: that is new code under an old name.
pub(super) fn compare(codes: [&Code<'_>; 2], rows: [Range<u32>; 2]) -> Option<Compared> {
    let [base, head] = [0, 1].map(|side| shaped_lines(codes[side], rows[side].clone()));
    let hunks = if base == head || has_same_tree(codes, &rows) {
        Vec::new()
    } else {
        diff::hunks(base.as_bytes(), head.as_bytes())
    };
    let mut compared = Compared { kept: Default::default(), edited: Default::default() };
    for side in crate::Side::BOTH {
        let (index, start) = (side as usize, rows[side as usize].start);
        let edited: Vec<u32> = hunks.iter().flat_map(|hunk| hunk.rows(side)).map(|row| start + row).collect();
        let kept: Vec<u32> = rows[index].clone().filter(|row| edited.binary_search(row).is_err()).collect();
        let count = |rows: &[u32]| rows.iter().filter(|&&row| !is_filler(codes[index].text.line(row))).count();
        if count(&kept) < count(&edited) {
            return None;
        }
        (compared.kept[index], compared.edited[index]) = (kept, edited);
    }
    Some(compared)
}

/// Each row with its place in the tree, so that a line that an edit puts under a condition, or into
/// a string, differs.
fn shaped_lines(code: &Code<'_>, rows: Range<u32>) -> String {
    let mut lines = String::new();
    for row in rows {
        let mut shape = foldhash::quality::FixedState::default().build_hasher();
        for token in code.tokens_on(row..row + 1).filter(|&token| !code.word(token).trim().is_empty()) {
            shape.write_u64(code.tokens[token].shape);
        }
        let _ = writeln!(lines, "{:x} {}", shape.finish(), code.text.rows(row..row + 1).trim_end_matches('\n'));
    }
    lines
}

/// Whether the two differ only in the white space between their tokens.
fn has_same_tree(codes: [&Code<'_>; 2], rows: &[Range<u32>; 2]) -> bool {
    // These grammars do not show all that a line break or a space decides.
    let trusts_grammar =
        !matches!(codes[0].family, Family::Bash | Family::C | Family::Kotlin | Family::Ruby | Family::Swift);
    let [base, head] = [0, 1].map(|side| {
        let code = codes[side];
        code.tokens_on(rows[side].clone()).map(move |token| {
            let (own, row) = (&code.tokens[token], code.row_of(token));
            // A comment may be a directive for its own line or the next.
            let lines = (own.usage == Usage::Comment).then(|| code.text.rows(row..(row + 2).min(rows[side].end)));
            (code.word(token), own.shape, own.opens, lines)
        })
    });
    trusts_grammar && base.eq(head)
}
