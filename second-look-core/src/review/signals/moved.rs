//! Tells code that moved from code that is new or removed.

use std::collections::{HashMap, HashSet};

use crate::lang::examined::Examined;
use crate::review::parts::Sketch;
use crate::{EntityChange, RepoPath};

/// What is known of a sketch that is an end of a move.
pub(super) struct Moved<'a> {
    /// The entities that the other end has too.
    pub names: HashSet<&'a str>,
    /// Such as `from old.py to new.py`. Both ends have the same.
    pub way: String,
}

/// Each sketch that is an end of a move.
pub(super) fn ends<'a>(
    sketches: &[Sketch<'a>],
    files: &[Examined<'_>],
    ends: &[(usize, usize)],
) -> HashMap<usize, Moved<'a>> {
    let with = |sketch: usize, change: EntityChange| -> HashSet<&'a str> {
        let entities = sketches[sketch].entities.iter().filter(|entity| entity.change == change);
        entities.map(|entity| entity.item.name.as_str()).collect()
    };
    let mut moved: HashMap<usize, Moved<'a>> = HashMap::new();
    for &(from, to) in ends {
        let both = &with(from, EntityChange::Removed) & &with(to, EntityChange::Added);
        let [old, new] = [from, to].map(|end| &files[sketches[end].files[0]].file.path);
        for end in [from, to] {
            moved.entry(end).or_insert_with(|| Moved { names: HashSet::new(), way: way(old, new) }).names.extend(&both);
        }
    }
    moved
}

/// The files go by their names, or if those are the same, by their paths from where they part.
fn way(old: &RepoPath, new: &RepoPath) -> String {
    if old == new {
        return "within its file".to_owned();
    }
    let paths = [old, new].map(RepoPath::to_string);
    let [from, to] = paths.each_ref().map(|path| Vec::from_iter(path.split('/')));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let kept = |path: &[&str]| {
        path[if from.last() == to.last() { shared } else { usize::MAX }.min(path.len() - 1)..].join("/")
    };
    format!("from {} to {}", kept(&from), kept(&to))
}
