//! Proves that changed lines differ only in layout.
//!
//! Each side's tree is written out as [`statements`], in a form that leaves out what the language
//! ignores. The two lists are aligned, and the changed rows of equal statements are confirmed.

mod align;
mod comments;
mod indentation;
mod languages;
mod literals;
mod parentheses;
mod site;
mod statements;
#[cfg(test)]
mod tests;
mod unchanged;
mod walk;

use super::runs;
use crate::base::text::{Encoding, Text};
use crate::change::diff::ChangedFile;
use crate::checks::outcome::{Proven, Rows};
use crate::lang::examined::{Examined, Trees};
use crate::{Noise, NoiseLabel, Side};

const BLIND_SPOT: &str = "only layout changed; not checked: code and tools that read the source itself, its comments, docstrings or line numbers";

/// The changed rows of a source file that differ only in layout. `standard` are the Rust macros that are
/// taken to be the standard library's.
pub(super) fn prove(examined: &Examined<'_>, trees: &Trees, standard: &[&'static str]) -> Option<Proven> {
    let file = examined.file;
    let rules = languages::rules_for(examined.language?.name)?;
    let texts = [file.text(Side::Base)?, file.text(Side::Head)?];
    let roots = [trees.get(Side::Base)?.root_node(), trees.get(Side::Head)?.root_node()];
    if roots.iter().any(|root| root.has_error()) || !may_hold_layout(file) || !reads_as_stored(file, texts) {
        return None;
    }
    if texts.iter().any(|text| {
        has_odd_line_break(text.as_str()) || reads_its_layout(text.as_str()) || (rules.misread)(text.as_str())
    }) {
        return None;
    }
    let read = |side: Side| {
        let unchanged = unchanged::Stretches::of(file, texts, side);
        walk::statements(rules, roots[side as usize], texts[side as usize], &unchanged, standard)
    };
    let mut real = align::real_rows(file, texts, [&read(Side::Base)?, &read(Side::Head)?], rules.indents)?;
    keep_scraps_with_their_edit(file, texts, &mut real);

    let equal = |side: Side| file.changed_rows(side).filter(|&row| !real[side as usize][row as usize]).collect();
    let rows: Vec<Rows> = Side::BOTH.into_iter().flat_map(|side| runs(examined.index, side, equal(side))).collect();
    (!rows.is_empty()).then(|| Proven {
        name: format!("formatting in {}", file.path),
        subject: Some("formatting".to_owned()),
        noise: Noise::confirmed(NoiseLabel::Formatting, BLIND_SPOT),
        rows,
    })
}

fn has_word(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

/// False if the change only adds code or only removes it, which needs no walk to tell.
fn may_hold_layout(file: &ChangedFile) -> bool {
    Side::BOTH.into_iter().all(|side| file.changed_count(side) > 0)
        || Side::BOTH.into_iter().any(|side| {
            let is_scrap = |row| file.text(side).is_some_and(|text| !has_word(text.line(row)));
            file.hunks.iter().any(|hunk| !hunk.rows(side).is_empty() && hunk.rows(side).all(is_scrap))
        })
}

/// Whether equal text on the changed rows means equal bytes.
fn reads_as_stored(file: &ChangedFile, [base, head]: [&Text; 2]) -> bool {
    let is_ascii = |side| file.changed_lines(side).all(|(_, line)| line.is_ascii());
    base.encoding == head.encoding && (base.encoding != Encoding::Latin1 || Side::BOTH.into_iter().all(is_ascii))
}

/// Whether the text asks its compiler for a place in the source, or for an argument as it is written.
fn reads_its_layout(text: &str) -> bool {
    const WORDS: &str = "__LINE__ __builtin_LINE source_location LINENO line!( column!( #line #column CallerLineNumber \
                         CallerArgumentExpression";
    WORDS.split(' ').any(|word| text.contains(word))
}

/// Whether the text has a character that ends a line for some compilers but not for the grammars.
fn has_odd_line_break(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr3_iter(b'\r', 0xC2, 0xE2, bytes).any(|at| match bytes[at..] {
        [b'\r', b'\n', ..] => false,
        [b'\r', ..] | [0xC2, 0x85, ..] | [0xE2, 0x80, 0xA8 | 0xA9, ..] => true,
        _ => false,
    })
}

/// Blank lines and brackets that come with a real edit stay with it: apart, they would only be one
/// more part to read.
fn keep_scraps_with_their_edit(file: &ChangedFile, texts: [&Text; 2], real: &mut [Vec<bool>; 2]) {
    for hunk in &file.hunks {
        let rows = || Side::BOTH.into_iter().flat_map(|side| hunk.rows(side).map(move |row| (side as usize, row)));
        let is_real = |&(side, row): &(usize, u32)| real[side][row as usize];
        let beside_real = Side::BOTH.into_iter().any(|side| {
            let (rows, real) = (hunk.rows(side), &real[side as usize]);
            let beside = [rows.start.checked_sub(1), Some(rows.end)];
            !rows.is_empty() && beside.into_iter().flatten().any(|row| real.get(row as usize) == Some(&true))
        });
        let only_scraps = rows().filter(|row| !is_real(row)).all(|(side, row)| !has_word(texts[side].line(row)));
        if only_scraps && (beside_real || rows().any(|row| is_real(&row))) {
            rows().for_each(|(side, row)| real[side][row as usize] = true);
        }
    }
}
