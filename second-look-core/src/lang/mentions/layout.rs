//! The head's entries by number: some visited, the rest inside folders that an index stands for.

use super::format::{Damaged, Row};
use super::index::Index;
use crate::{Entry, RepoPath};

/// An entry of the head that the walk visited.
pub(super) struct Node {
    pub entry: Entry,
    pub number: u32,
    pub depth: u32,
    pub state: State,
}

pub(super) enum State {
    /// The index has it, and all that it holds, as this row.
    Kept(Box<Row>),
    /// A folder whose entries follow. One that the index has is opened only for what was missing.
    Opened { is_new: bool },
    /// A file that is still to be read.
    Unread,
    /// A file that was read, or an entry with no words to read.
    Known,
    /// It could not be read.
    Missing,
}

impl Node {
    /// How many numbers it takes, apart from those of other nodes.
    pub fn span(&self) -> u32 {
        self.row().map_or(1, |row| row.span)
    }

    pub fn row(&self) -> Option<&Row> {
        match &self.state {
            State::Kept(row) => Some(row),
            _ => None,
        }
    }
}

/// The head, numbered as an index of it would be.
#[derive(Default)]
pub(super) struct Layout {
    pub index: Option<Index>,
    /// In order of number, which is also the order of their paths' components.
    pub nodes: Vec<Node>,
    /// How many entries the head has.
    pub span: u32,
}

impl Layout {
    /// How many of the head's entries the index stands for.
    pub fn kept(&self) -> u32 {
        self.nodes.iter().filter_map(Node::row).map(|row| row.span).sum()
    }

    pub fn discard_index(&self) {
        self.index.iter().for_each(Index::discard);
    }

    pub fn renumbering(&self) -> Renumbering {
        let mut ranges: Vec<Moved> = Vec::new();
        for (node, row) in self.nodes.iter().filter_map(|node| Some((node, node.row()?))) {
            match ranges.last_mut() {
                Some(last) if (last.from + last.span, last.to + last.span) == (row.number, node.number) => {
                    last.span += row.span;
                }
                _ => ranges.push(Moved { from: row.number, to: node.number, span: row.span }),
            }
        }
        Renumbering(ranges)
    }

    /// The number of the entry at `path`, if the head has one.
    pub fn number_of(&self, path: &RepoPath) -> Result<Option<u32>, Damaged> {
        let after = self.nodes.partition_point(|node| components(&node.entry.path).le(components(path)));
        let Some(node) = self.nodes[..after].last() else { return Ok(None) };
        let Some((index, top)) = self.index.as_ref().zip(node.row()) else {
            return Ok((node.entry.path == *path).then_some(node.number));
        };
        let mut row = top.clone();
        for name in components(path).skip(node.depth as usize) {
            let rows = index.rows(&row)?;
            let Ok(at) = rows.binary_search_by(|row| row.entry.path.name().cmp(name)) else { return Ok(None) };
            row = rows[at].clone();
        }
        Ok((row.entry.path == *path).then_some(node.number + (row.number - top.number)))
    }

    /// The entry that has this number.
    pub fn entry(&self, number: u32) -> Result<Entry, Damaged> {
        let node = self.nodes[..self.nodes.partition_point(|node| node.number <= number)].last().ok_or(Damaged)?;
        let Some((index, top)) = self.index.as_ref().zip(node.row()).filter(|_| node.number != number) else {
            return Ok(node.entry.clone());
        };
        let stored = top.number + (number - node.number);
        let mut row = top.clone();
        while row.number != stored {
            let rows = index.rows(&row)?;
            row = rows[..rows.partition_point(|row| row.number <= stored)].last().ok_or(Damaged)?.clone();
        }
        Ok(row.entry)
    }
}

fn components(path: &RepoPath) -> impl Iterator<Item = &[u8]> {
    path.as_bytes().split(|&byte| byte == b'/').filter(|name| !name.is_empty())
}

/// Consecutive entries that an index and the head share.
struct Moved {
    from: u32,
    to: u32,
    span: u32,
}

/// Turns an index's numbers into the head's. It keeps their order.
#[derive(Default)]
pub(super) struct Renumbering(Vec<Moved>);

impl Renumbering {
    /// `None` if the head no longer has that entry.
    pub fn get(&self, stored: u32) -> Option<u32> {
        let moved = self.0[..self.0.partition_point(|moved| moved.from <= stored)].last()?;
        let within = stored - moved.from;
        (within < moved.span).then_some(moved.to + within)
    }
}
