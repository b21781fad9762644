//! What can be said of one added line of code. The rank's weights are fitted to these.

use super::Surroundings;
use super::edit::{Edit, Line, Reading};
use super::tokens::is_word;
use crate::Side;
use crate::text::indent;

const CONDITIONS: &[&str] = &[
    "if", "elif", "elsif", "unless", "guard", "while", "<=", ">=", "==", "!=", "===", "!==", "&&", "||", "and", "or",
    "not",
];
const EXITS: &[&str] = &["return", "continue", "break", "yield"];
const DECLARATIONS: &[&str] = &[
    "fn",
    "def",
    "func",
    "fun",
    "function",
    "class",
    "struct",
    "interface",
    "type",
    "pub",
    "public",
    "private",
    "protected",
    "internal",
];

/// A line of this many tokens is called long.
const LONG: f32 = 16.0;

/// How many traits a line has.
pub(crate) const COUNT: usize = 11;

/// One line's value for each of [`TRAITS`].
pub(crate) type Values = [f32; COUNT];

/// One added line, with what its traits are read from.
struct Sample<'r> {
    line: &'r Line<'r>,
    edit: &'r Edit<'r>,
    depth: usize,
    around: &'r Surroundings<'r>,
}

/// A number that can be read off any added line.
pub(crate) struct Trait {
    /// Its signal's key.
    pub key: &'static str,
    read: fn(&Sample<'_>) -> f32,
    /// The number that its signal gives for a part, from the part's lines.
    pub(super) sum: fn(&mut dyn Iterator<Item = f32>) -> u32,
    /// Its signal in words, given that number and the ending of a plural.
    pub(super) text: fn(u32, &str) -> String,
}

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// Each further one counts for less.
fn damped(count: usize) -> f32 {
    (count as f32).ln_1p()
}

fn lines(values: &mut dyn Iterator<Item = f32>) -> u32 {
    values.filter(|&value| value > 0.0).count() as u32
}

fn most(values: &mut dyn Iterator<Item = f32>) -> u32 {
    values.fold(0.0, f32::max).exp_m1().round() as u32
}

pub(crate) const TRAITS: [Trait; COUNT] = [
    Trait {
        key: "conditions",
        read: |sample| {
            flag(
                sample.line.has(CONDITIONS)
                    || sample.line.tokens.windows(2).any(|pair| pair[1] == "!" && !is_word(pair[0])),
            )
        },
        sum: lines,
        text: |count, s| format!("{count} condition{s}"),
    },
    Trait {
        key: "exits",
        read: |sample| flag(sample.line.has(EXITS)),
        sum: lines,
        text: |count, s| format!("{count} return{s} or jump{s}"),
    },
    Trait {
        key: "calls",
        read: |sample| {
            flag(
                !sample.line.has(DECLARATIONS)
                    && sample
                        .line
                        .tokens
                        .windows(2)
                        .any(|pair| pair[1] == "(" && is_word(pair[0]) && !CONDITIONS.contains(&pair[0])),
            )
        },
        sum: lines,
        text: |count, s| format!("calls on {count} line{s}"),
    },
    Trait {
        key: "long-lines",
        read: |sample| damped(sample.line.tokens.len()),
        sum: |values| values.filter(|&value| value >= LONG.ln_1p()).count() as u32,
        text: |count, s| format!("{count} long line{s}"),
    },
    Trait {
        key: "nesting",
        read: |sample| damped(sample.depth),
        sum: |values| Some(most(values)).filter(|&depth| depth > 2).unwrap_or(0),
        text: |depth, _| format!("nested {depth} deep"),
    },
    Trait {
        key: "own-names",
        read: |sample| damped(sample.line.tokens.iter().filter(|token| sample.around.is_in_one_part(token)).count()),
        sum: lines,
        text: |count, s| format!("new names on {count} line{s}"),
    },
    Trait {
        key: "rewrites",
        read: |sample| flag(!sample.edit.removed.is_empty()),
        sum: lines,
        text: |count, s| format!("{count} line{s} in place of old code"),
    },
    Trait {
        key: "block",
        read: |sample| damped(sample.edit.added.len()),
        sum: |values| Some(most(values)).filter(|&size| size >= 10).unwrap_or(0),
        text: |size, _| format!("one block of {size} lines of code"),
    },
    Trait {
        key: "repeats",
        read: |sample| damped(sample.around.times(Side::Head, sample.line).saturating_sub(1) as usize),
        sum: lines,
        text: |count, s| format!("{count} line{s} repeated in this change"),
    },
    Trait {
        key: "declarations",
        read: |sample| flag(sample.line.has(DECLARATIONS)),
        sum: lines,
        text: |count, s| format!("{count} line{s} of declaration"),
    },
    Trait {
        key: "list-entries",
        read: |sample| flag(sample.line.tokens.ends_with(&[","])),
        sum: lines,
        text: |count, s| format!("{count} line{s} of a list"),
    },
];

/// The traits of each added line that says something, by row. Imports and lone brackets do not.
pub(super) fn of(reading: &Reading<'_>, around: &Surroundings<'_>) -> Vec<(u32, Values)> {
    let indents = (0..200)
        .map(|row| reading.line(Side::Head, row))
        .filter(|line| !line.trim_start().starts_with('*') && !line.trim().is_empty());
    let step = indents.map(indent).filter(|&width| width > 0).min().unwrap_or(4).min(8);
    let outline = reading.examined.outline(Side::Head);
    let mut found = Vec::new();
    for edit in &reading.edits {
        for line in edit.added.iter().filter(|line| line.says_something() && !outline.is_import(line.row)) {
            let sample = Sample { line, edit, depth: indent(line.text) / step, around };
            found.push((line.row, TRAITS.each_ref().map(|one| (one.read)(&sample))));
        }
    }
    found
}
