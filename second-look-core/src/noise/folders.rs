//! The folders of a snapshot, each listed once.

use std::collections::HashMap;

use crate::{Entry, EntryKind, RepoPath, Snapshot};

pub(super) struct Folders<'a> {
    pub snapshot: &'a dyn Snapshot,
    /// Each folder's entries, by path.
    listed: HashMap<RepoPath, Vec<Entry>>,
}

impl<'a> Folders<'a> {
    pub fn new(snapshot: &'a dyn Snapshot) -> Self {
        Self { snapshot, listed: HashMap::new() }
    }

    /// The entry at `path`, if there is one.
    pub fn find(&mut self, path: &RepoPath) -> Option<Entry> {
        let mut entry = self.snapshot.root();
        for name in path.as_bytes().split(|&byte| byte == b'/') {
            if entry.kind != EntryKind::Folder {
                return None;
            }
            let children = self.listed.entry(entry.path.clone()).or_insert_with(|| {
                // The diff has listed the folders of changed files, and has failed if it could not.
                let mut children = self.snapshot.list(&entry).unwrap_or_default();
                children.sort_by(|a, b| a.path.cmp(&b.path));
                children
            });
            entry = children[children.binary_search_by(|child| child.path.name().cmp(name)).ok()?].clone();
        }
        Some(entry)
    }
}
