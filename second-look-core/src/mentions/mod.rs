//! Finds the files of the head snapshot that mention a name.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use crate::snapshot::files_under;
use crate::{Change, Entry, NotDone, Options, RepoPath, Result};

/// For each name that was asked for, the head's text files that hold it as a whole word. It is a
/// count by name: it cannot tell a call from a like-named word.
#[derive(Default)]
pub(crate) struct Mentions {
    files: Vec<Entry>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Mentions {
    pub fn find(
        change: &Change,
        names: &BTreeSet<&str>,
        options: &Options,
        _not_done: &mut Vec<NotDone>,
    ) -> Result<Self> {
        if names.is_empty() {
            return Ok(Self::default());
        }
        let mut files = files_under(&*change.head, change.head.root())?;
        files.retain(|file| file.kind.is_file());
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let wanted: foldhash::HashSet<&str> = names.iter().copied().collect();
        let scan = |file: &Entry| -> BTreeSet<&str> {
            let bytes = change.head.read(file).unwrap_or_default();
            let text = crate::text::decode(&bytes).map(|(text, _)| text).unwrap_or_default();
            text.split(|c: char| !c.is_alphanumeric() && c != '_')
                .filter_map(|word| wanted.get(word).copied())
                .collect()
        };
        let found: Vec<BTreeSet<&str>> = files.par_iter().map(scan).collect();
        options.cancel.check()?;
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, names) in found.into_iter().enumerate() {
            names.into_iter().for_each(|name| by_name.entry(name.to_owned()).or_default().push(index));
        }
        Ok(Self { files, by_name })
    }

    /// How many files other than `own` mention `name`.
    pub fn count(&self, name: &str, own: &RepoPath) -> u32 {
        self.files(name).iter().filter(|file| file.path != *own).count() as u32
    }

    /// The files that mention `name`, by path.
    pub fn files(&self, name: &str) -> Vec<Entry> {
        self.by_name.get(name).into_iter().flatten().map(|&index| self.files[index].clone()).collect()
    }
}
