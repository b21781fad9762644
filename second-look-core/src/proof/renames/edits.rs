//! The identifiers that one file's change replaces.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::Side;
use crate::diff::ChangedFile;
use crate::proof::code::{Code, Declaration, Usage};

/// Two rows that differ in nothing but identifiers.
pub(super) struct RowEdit {
    pub rows: [u32; 2],
    /// The base tokens that are replaced.
    pub tokens: Vec<usize>,
}

pub(super) struct Edits<'c> {
    pub codes: [&'c Code<'c>; 2],
    pub rows: Vec<RowEdit>,
    /// Declarations that stand in each other's place under different names.
    pub declarations: Vec<[&'c Declaration; 2]>,
    /// For each side, the token that stands in the place of each replaced one.
    counterparts: [HashMap<usize, usize>; 2],
}

impl<'c> Edits<'c> {
    pub fn of(file: &ChangedFile, codes: [&'c Code<'c>; 2], pairs: &[[u32; 2]]) -> Self {
        let mut edits = Self { codes, rows: Vec::new(), declarations: Vec::new(), counterparts: Default::default() };
        for hunk in &file.hunks {
            edits.pair_declarations([hunk.base.clone(), hunk.head.clone()]);
        }
        for &rows in pairs {
            let Some(replaced) = replaced(codes, rows) else { continue };
            edits.rows.push(RowEdit { rows, tokens: replaced.iter().map(|&[old, _]| old).collect() });
            replaced.into_iter().filter(|&[old, _]| !is_declared(codes[0], old)).for_each(|pair| edits.pair(pair));
        }
        edits
    }

    pub fn counterpart(&self, side: Side, token: usize) -> Option<usize> {
        self.counterparts[side as usize].get(&token).copied()
    }

    fn pair(&mut self, [old, new]: [usize; 2]) {
        self.counterparts[0].insert(old, new);
        self.counterparts[1].insert(new, old);
    }

    /// A reader takes the first parameter for the first, so declarations pair by their order, and
    /// only where a hunk has as many of a kind on both sides.
    fn pair_declarations(&mut self, rows: [Range<u32>; 2]) {
        let mut by_shape: BTreeMap<u64, [Vec<&Declaration>; 2]> = BTreeMap::new();
        for (side, code) in self.codes.into_iter().enumerate() {
            let tokens = code.tokens_on(rows[side].clone());
            let first = code.declarations.partition_point(|declaration| declaration.token < tokens.start);
            for declaration in code.declarations[first..].iter().take_while(|d| d.token < tokens.end) {
                by_shape.entry(code.tokens[declaration.token].shape).or_default()[side].push(declaration);
            }
        }
        let alike = by_shape.into_values().filter(|[base, head]| base.len() == head.len());
        for (old, new) in alike.flat_map(|[base, head]| base.into_iter().zip(head)) {
            if self.codes[0].word(old.token) != self.codes[1].word(new.token) {
                self.declarations.push([old, new]);
                self.pair([old.token, new.token]);
            }
        }
    }
}

pub(super) fn is_declared(code: &Code<'_>, token: usize) -> bool {
    matches!(code.tokens[token].usage, Usage::Declared | Usage::DeclaredMember)
}

/// The tokens in which two rows differ, if they are all identifiers, in trees of one shape.
fn replaced(codes: [&Code<'_>; 2], rows: [u32; 2]) -> Option<Vec<[usize; 2]>> {
    let [base, head] = [0, 1].map(|side| codes[side].tokens_on(rows[side]..rows[side] + 1));
    if base.len() != head.len() {
        return None;
    }
    let mut replaced = Vec::new();
    for pair in base.zip(head).map(<[usize; 2]>::from) {
        let [old, new] = [0, 1].map(|side| &codes[side].tokens[pair[side]]);
        let [old_text, new_text] = [0, 1].map(|side| {
            let (bytes, text) = (codes[side].tokens[pair[side]].bytes(), codes[side].text);
            codes[side].source(bytes.start.max(text.start_of(rows[side]))..bytes.end.min(text.start_of(rows[side] + 1)))
        });
        let is_name = !matches!(old.usage, Usage::Comment | Usage::Other | Usage::Quoted | Usage::Template);
        if (old.shape, old.opens) != (new.shape, new.opens)
            || old_text != new_text && !(is_name && old.usage == new.usage)
        {
            return None;
        }
        replaced.extend((old_text != new_text).then_some(pair));
    }
    Some(replaced).filter(|replaced| !replaced.is_empty())
}
