//! The entities, imports and comments of one version of a file.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::EntityKind;
use crate::base::text::Text;

/// What is kept of a syntax tree. The bodies of functions that the change does not touch are not
/// looked into, so what is inside them is absent here.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// In the order of their starts, so each follows its parent.
    pub items: Vec<Item>,
    /// The rows of each import.
    pub imports: Vec<Range<u32>>,
    /// The bytes of each comment and Python docstring, in order.
    pub comments: Vec<Range<usize>>,
    /// The rows that lie wholly inside a string of several lines, in order. A string of two lines has none.
    pub strings: Vec<Range<u32>>,
    /// The rows of a notebook that running it wrote, in order.
    pub outputs: Vec<Range<u32>>,
    /// The row of the first node that lies too deep to be looked into.
    pub too_deep: Option<u32>,
}

/// An entity in one version of a file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Item {
    /// Its own name, such as `total`.
    pub name: String,
    /// With its owners' names, such as `Cart.total`.
    pub qualified: String,
    pub kind: EntityKind,
    pub public: bool,
    /// Whether it is a test, or lies in code that exists only for tests.
    pub test: bool,
    /// The index of the innermost entity around it.
    pub parent: Option<usize>,
    /// Its rows, with the comments, decorators and attributes that lead it.
    pub rows: Range<u32>,
    /// Its bytes, with those too.
    pub bytes: Range<usize>,
    /// From its first decorator or attribute to where its body starts.
    pub declaration: Range<usize>,
}

impl Item {
    /// A stretch of a file that has a name, and neither an owner nor a declaration.
    pub fn named(name: String, kind: EntityKind, text: &Text, bytes: Range<usize>) -> Self {
        Self {
            qualified: name.clone(),
            name,
            kind,
            public: false,
            test: false,
            parent: None,
            rows: text.row_of(bytes.start)..text.row_of(bytes.end.saturating_sub(1).max(bytes.start)) + 1,
            declaration: bytes.start..bytes.start,
            bytes,
        }
    }

    /// Whether the entities directly inside it are members, and not locals.
    pub fn is_container(&self) -> bool {
        matches!(
            self.kind,
            EntityKind::Class | EntityKind::Type | EntityKind::Module | EntityKind::Key | EntityKind::Section
        )
    }

    /// The row of its declaration that has its name.
    pub fn name_row(&self, text: &Text) -> u32 {
        let written = text.as_str().get(self.declaration.clone()).and_then(|declared| declared.find(&self.name));
        text.row_of(self.declaration.start + written.unwrap_or(0))
    }

    pub fn is_called(&self) -> bool {
        matches!(self.kind, EntityKind::Function | EntityKind::Method | EntityKind::Route)
    }

    /// The identifier by which other code would refer to it, if it has one.
    pub fn identifier(&self) -> Option<&str> {
        if matches!(self.kind, EntityKind::Test | EntityKind::Route | EntityKind::Key | EntityKind::Section)
            || self.name.contains(' ')
        {
            return None;
        }
        let last = self.name.rsplit(['.', ':']).next()?;
        (!last.is_empty() && last.chars().all(|c| c.is_alphanumeric() || c == '_')).then_some(last)
    }
}

impl Outline {
    /// The index of the innermost entity that holds `row`. Of two on one row, the later wins.
    pub fn item_at(&self, row: u32) -> Option<usize> {
        let last_started = self.items.partition_point(|item| item.rows.start <= row).checked_sub(1);
        std::iter::successors(last_started, |&index| self.items[index].parent)
            .find(|&index| self.items[index].rows.contains(&row))
    }

    /// An entity and those around it, innermost first.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(index), |&index| self.items[index].parent)
    }

    /// Among the entities that count, the qualified names that only private ones have.
    #[cfg_attr(not(feature = "all-languages"), allow(dead_code, reason = "only some languages ask for these"))]
    pub(super) fn private_names(&self, counts: impl Fn(&Item) -> bool) -> foldhash::HashSet<&str> {
        let names = |public: bool| -> foldhash::HashSet<&str> {
            let items = self.items.iter().filter(|item| item.public == public && counts(item));
            items.map(|item| item.qualified.as_str()).collect()
        };
        &names(false) - &names(true)
    }

    pub fn is_import(&self, row: u32) -> bool {
        holds(&self.imports, row)
    }

    pub fn is_output(&self, row: u32) -> bool {
        holds(&self.outputs, row)
    }

    pub fn is_in_string(&self, row: u32) -> bool {
        holds(&self.strings, row)
    }

    /// Whether a string of several lines is open where the row starts.
    pub fn starts_in_string(&self, row: u32) -> bool {
        self.strings.get(self.strings.partition_point(|rows| rows.end < row)).is_some_and(|rows| rows.start <= row)
    }

    /// The stretches of `bytes` that are not comments.
    pub fn code_in<'a>(&'a self, source: &'a str, bytes: Range<usize>) -> impl Iterator<Item = &'a str> {
        let first = self.comments.partition_point(|comment| comment.end <= bytes.start);
        let inside = self.comments[first..].iter().take_while(move |comment| comment.start < bytes.end).cloned();
        let mut at = bytes.start;
        inside
            .chain(std::iter::once(bytes.end..bytes.end))
            .filter_map(move |comment| source.get(std::mem::replace(&mut at, comment.end)..comment.start))
    }

    /// Whether a row holds anything but comments and white space.
    pub fn has_code(&self, text: &Text, row: u32) -> bool {
        self.code_in(text.as_str(), text.start_of(row)..text.start_of(row + 1)).any(|code| !code.trim().is_empty())
    }
}

/// An entity's name on one line, cut after this many characters.
pub(crate) fn shortened(name: &str, chars: usize) -> String {
    let name = crate::base::text::squeezed(name);
    match name.char_indices().nth(chars) {
        Some((at, _)) => format!("{}…", &name[..at]),
        None => name,
    }
}

fn holds(ranges: &[Range<u32>], row: u32) -> bool {
    ranges.get(ranges.partition_point(|rows| rows.end <= row)).is_some_and(|rows| rows.contains(&row))
}
