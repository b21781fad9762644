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
pub(crate) const COUNT: usize = 17;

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
    /// Whether it is written anew: neither folded, nor removed somewhere else.
    pub is_new: bool,
}

/// One added line, with what its traits are read from.
struct Sample<'r> {
    line: &'r Line<'r>,
    edit: &'r Edit<'r>,
    depth: usize,
    /// Whether it is in a prototype, where a name before a bracket is no call.
    is_prototype: bool,
    is_folded: bool,
    /// Whether a comment stands right above it.
    is_commented: bool,
    /// Whether a test of the change names one of its part's entities.
    is_tested: bool,
    /// How many lines of code its part adds.
    size: usize,
    around: &'r Surroundings<'r>,
}

type Sum = fn(&mut dyn Iterator<Item = f32>) -> u32;
type Words = fn(u32, &str) -> String;

/// A number that can be read off any added line.
pub(crate) struct Trait {
    /// Its signal's key.
    pub key: &'static str,
    read: fn(&Sample<'_>) -> f32,
    /// If it has a signal: its number for a part, from the part's lines, and its words, given that number and the
    /// ending of a plural.
    pub(super) signal: Option<(Sum, Words)>,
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

const fn unsaid(key: &'static str, read: fn(&Sample<'_>) -> f32) -> Trait {
    Trait { key, read, signal: None }
}

pub(crate) const TRAITS: [Trait; COUNT] = [
    Trait {
        key: "conditions",
        read: |sample| flag(has_condition(sample.line)),
        signal: Some((lines, |count, s| format!("{count} condition{s}"))),
    },
    Trait {
        key: "exits",
        read: |sample| flag(sample.line.has(EXITS)),
        signal: Some((lines, |count, s| format!("{count} return{s} or jump{s}"))),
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
        signal: Some((lines, |count, s| format!("{count} line{s} with calls"))),
    },
    Trait {
        key: "long-lines",
        read: |sample| damped(sample.line.tokens.len()),
        signal: Some((
            |values| values.filter(|&value| value >= LONG.ln_1p()).count() as u32,
            |count, s| format!("{count} long line{s}"),
        )),
    },
    Trait {
        key: "nesting",
        read: |sample| damped(sample.depth),
        signal: Some((
            |values| Some(most(values)).filter(|&depth| depth > 2).unwrap_or(0),
            |depth, _| format!("nested {depth} deep"),
        )),
    },
    Trait {
        key: "own-names",
        read: |sample| damped(sample.line.tokens.iter().filter(|token| sample.around.is_in_one_part(token)).count()),
        signal: Some((lines, |count, s| format!("{count} line{s} with new names"))),
    },
    Trait {
        key: "rewrites",
        read: |sample| flag(!sample.edit.removed.is_empty()),
        signal: Some((lines, |count, s| format!("{count} rewritten line{s}"))),
    },
    Trait {
        key: "block",
        read: |sample| damped(sample.edit.added.len()),
        signal: Some((
            |values| Some(most(values)).filter(|&size| size >= 10).unwrap_or(0),
            |size, _| format!("one block of {size} lines of code"),
        )),
    },
    Trait {
        key: "repeats",
        read: |sample| damped(sample.around.times(Side::Head, sample.line).saturating_sub(1) as usize),
        signal: Some((lines, |count, s| format!("{count} line{s} repeated in this change"))),
    },
    unsaid("lookalikes", |sample| {
        damped(sample.around.shapes.get(&sample.line.shape()).map_or(0, |&count| count as usize - 1))
    }),
    unsaid("folded", |sample| flag(sample.is_folded)),
    unsaid("strings", |sample| {
        flag(sample.line.tokens.iter().any(|it| it.len() > 2 && it.starts_with(['"', '\'', '`'])))
    }),
    unsaid("arithmetic", |sample| flag(sample.line.has(&["+", "-", "/", "%"]))),
    unsaid("commented", |sample| flag(sample.is_commented)),
    unsaid("declares", |sample| flag(sample.line.has(DECLARATIONS))),
    unsaid("tested", |sample| flag(sample.is_tested)),
    unsaid("size", |sample| damped(sample.size)),
];

/// The traits of each added line that says something, by row. Imports and lone brackets do not.
pub(super) fn of(reading: &Reading<'_>, around: &Surroundings<'_>) -> Vec<Scored> {
    let outline = reading.examined.outline(Side::Head);
    let (mut found, mut nesting) = (Vec::new(), Nesting::default());
    let counts = |line: &&Line<'_>| line.says_something() && !outline.is_import(line.row);
    let size = reading.added().filter(counts).count();
    let mut names = reading.sketch.entities.iter().filter_map(|entity| entity.item.identifier());
    let (file, is_tested) = (reading.examined.index, names.any(|name| around.tested.contains(name)));
    for edit in &reading.edits {
        for line in edit.added.iter().filter(counts) {
            let item = outline.item_at(line.row).map(|index| &outline.items[index]);
            let above = line.row.checked_sub(1).filter(|&row| !reading.line(Side::Head, row).trim().is_empty());
            let sample = Sample {
                line,
                edit,
                depth: nesting.at(reading, line.row),
                is_prototype: item.is_some_and(|item| is_bodiless(reading.examined, item)),
                is_folded: around.folded.get(file, Side::Head, line.row).is_some(),
                is_commented: above.is_some_and(|row| Line::at(reading.examined, Side::Head, row).is_none()),
                is_tested,
                size,
                around,
            };
            let is_new = !sample.is_folded && around.times(Side::Base, line) == 0;
            found.push(Scored {
                file,
                row: line.row,
                values: TRAITS.each_ref().map(|one| (one.read)(&sample)),
                is_new,
            });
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
