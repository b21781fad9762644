//! What encloses each line of a text. It goes by layout alone, so that no grammar's release can change a key.

use std::cell::Cell;

use super::{Hashed, digest, hash};

pub(super) struct Row<'a> {
    /// With its line ending.
    pub text: &'a str,
    pub indent: usize,
    pub has_word: bool,
    /// The row that opens its block.
    pub parent: Option<usize>,
    lineage: Cell<Option<Hashed>>,
}

impl<'a> Row<'a> {
    pub fn blank(text: &'a str) -> Self {
        Self { text, indent: 0, has_word: false, parent: None, lineage: Cell::default() }
    }
}

/// Stands for a row's words and those of all the rows that enclose it. A blank row has none. Few rows are asked for.
pub(super) fn lineage(rows: &[Row<'_>], at: usize) -> Option<Hashed> {
    let outwards = std::iter::successors(Some(&rows[at]), |row| Some(&rows[row.parent?]));
    let unknown: Vec<&Row<'_>> =
        outwards.take_while(|row| row.lineage.get().is_none() && !row.text.trim_ascii().is_empty()).collect();
    for row in unknown.into_iter().rev() {
        let outer = row.parent.and_then(|parent| rows[parent].lineage.get()).unwrap_or_default();
        row.lineage.set(Some(hash([&outer[..], row.text.trim_ascii().as_bytes()])));
    }
    rows[at].lineage.get()
}

/// A row is enclosed by the nearest less indented row above it that has a word. A bracket, and a row that starts by
/// closing one, such as `} else {`, belongs to the row that it continues.
pub(super) fn rows(text: &str) -> Vec<Row<'_>> {
    let mut rows: Vec<Row<'_>> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for text in text.split_inclusive('\n') {
        let (words, indent) = (text.trim_ascii(), text.len() - text.trim_ascii_start().len());
        if words.is_empty() {
            rows.push(Row::blank(text));
            continue;
        }
        let has_word = has_word(words.as_bytes());
        let continues = !has_word || words.starts_with([')', ']', '}']);
        while open.pop_if(|&mut at| rows[at].indent >= indent + usize::from(continues)).is_some() {}
        let parent = open.last().copied();
        open.extend(has_word.then_some(rows.len()));
        rows.push(Row { text, indent, has_word, parent, lineage: Cell::default() });
    }
    rows
}

pub(in crate::store) fn has_word(line: &[u8]) -> bool {
    line.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
}

/// The line of each `#if`, `#else` and the like, with a digest of the conditions that hold after it.
pub(in crate::store) struct Conditions(Vec<(usize, Option<String>)>);

impl Conditions {
    pub fn of(language: Option<&str>, text: &[u8]) -> Self {
        let text = if matches!(language, Some("c" | "cpp" | "csharp" | "swift")) { text } else { &[] };
        let mut open: Vec<String> = Vec::new();
        let mut after = Vec::new();
        for (line, number) in text.split(|&byte| byte == b'\n').zip(1..) {
            let Some(directive) = line.trim_ascii().strip_prefix(b"#").map(<[u8]>::trim_ascii) else { continue };
            let within = |outer: Option<&String>| digest([outer.map_or(&[][..], String::as_bytes), directive]);
            if directive.starts_with(b"if") {
                open.push(within(open.last()));
            } else if directive.starts_with(b"el") {
                let before = open.pop();
                open.push(within(before.as_ref()));
            } else if directive.starts_with(b"endif") {
                open.pop();
            } else {
                continue;
            }
            after.push((number, open.last().cloned()));
        }
        Self(after)
    }

    /// The digest of the conditions that enclose a line, if any do.
    pub fn at(&self, line: u32) -> Option<String> {
        self.0[..self.0.partition_point(|(number, _)| *number < line as usize)].last()?.1.clone()
    }
}
