//! What can be said of one added line of code. The rank's weights are fitted to these.

use super::Surroundings;
use super::edit::{Edit, Line, Reading};
use super::restated::is_bodiless;
use super::tokens::is_word;
use crate::Side;
use crate::base::text::indent;

const BRANCHES: &[&str] = &["if", "elif", "elsif", "unless", "guard", "while"];
const COMPARISONS: &[&str] = &["<=", ">=", "==", "!=", "===", "!=="];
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

/// Outside any entity, nesting is looked for this far up.
const ROWS_ABOVE: u32 = 50;

/// A line of this many tokens is called long.
const LONG: f32 = 16.0;

/// How many traits a line has.
pub(crate) const COUNT: usize = 9;

/// The place of `conditions` among them.
pub(crate) const CONDITIONS: usize = 0;

/// One line's value for each of [`TRAITS`].
pub(crate) type Values = [f32; COUNT];

/// An added line of code, as the rank sees it.
#[derive(Clone, Copy)]
pub(crate) struct Scored {
    pub file: usize,
    pub row: u32,
    pub values: Values,
}

/// One added line, with what its traits are read from.
struct Sample<'r> {
    line: &'r Line<'r>,
    edit: &'r Edit<'r>,
    depth: usize,
    /// Whether it is in a prototype, where a name before a bracket is no call.
    is_prototype: bool,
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

pub(super) fn has_condition(line: &Line<'_>) -> bool {
    // In Rust, `||` can open a closure, `!` can call a macro, and `or` can be a method.
    let connects =
        |(at, token): (usize, &&str)| match (at.checked_sub(1).map_or("", |before| line.tokens[before]), *token) {
            (before, "&&" | "||") => !matches!(before, "(" | "," | "=" | ":" | "move"),
            (before, "and" | "or" | "not") => !matches!(before, "." | "::"),
            (before, "!") => !is_word(before) && !matches!(before, ")" | "]" | "#") || before == "return",
            _ => false,
        };
    line.has(BRANCHES) || line.has(COMPARISONS) || line.tokens.iter().enumerate().any(connects)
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
        read: |sample| flag(has_condition(sample.line)),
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
                    && !sample.is_prototype
                    && sample
                        .line
                        .tokens
                        .windows(2)
                        .any(|pair| pair[1] == "(" && is_word(pair[0]) && !BRANCHES.contains(&pair[0])),
            )
        },
        sum: lines,
        text: |count, s| format!("{count} line{s} with calls"),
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
        text: |count, s| format!("{count} line{s} with new names"),
    },
    Trait {
        key: "rewrites",
        read: |sample| flag(!sample.edit.removed.is_empty()),
        sum: lines,
        text: |count, s| format!("{count} rewritten line{s}"),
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
];

/// The traits of each added line that says something, by row. Imports and lone brackets do not.
pub(super) fn of(reading: &Reading<'_>, around: &Surroundings<'_>) -> Vec<Scored> {
    let outline = reading.examined.outline(Side::Head);
    let (mut found, mut nesting) = (Vec::new(), Nesting::default());
    for edit in &reading.edits {
        for line in edit.added.iter().filter(|line| line.says_something() && !outline.is_import(line.row)) {
            let item = outline.item_at(line.row).map(|index| &outline.items[index]);
            let is_prototype = item.is_some_and(|item| is_bodiless(reading.examined, item));
            let sample = Sample { line, edit, depth: nesting.at(reading, line.row), is_prototype, around };
            let values = TRAITS.each_ref().map(|one| (one.read)(&sample));
            found.push(Scored { file: reading.examined.index, row: line.row, values });
        }
    }
    found
}

/// Counts the less indented lines that stand above a line, within its entity.
#[derive(Default)]
struct Nesting {
    /// The rows that have been read, and the indents of those that are still open.
    read: std::ops::Range<u32>,
    open: Vec<usize>,
}

impl Nesting {
    /// Rows must be asked for in order.
    fn at(&mut self, reading: &Reading<'_>, row: u32) -> usize {
        let outline = reading.examined.outline(Side::Head);
        let start =
            outline.item_at(row).map_or(row.saturating_sub(ROWS_ABOVE), |index| outline.items[index].rows.start);
        if start > self.read.end || start < self.read.start || self.open.is_empty() {
            *self = Self { read: start..start, open: Vec::new() };
        }
        for line in
            (self.read.end..=row).map(|row| reading.line(Side::Head, row)).filter(|line| !line.trim().is_empty())
        {
            self.open.truncate(self.open.partition_point(|&open| open < indent(line)));
            self.open.push(indent(line));
        }
        self.read.end = row + 1;
        self.open.len().saturating_sub(1)
    }
}
