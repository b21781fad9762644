//! The targets that are not commits yet: the index, the working tree and named files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::flat::{Files, Flat};
use super::history::{Commit, History, short};
use super::index::Index;
use super::{Repository, worktree};
use crate::change::diff::{Known, Pair};
use crate::change::snapshot::{Edits, Overlay, files_under, governs_review};
use crate::{Cancel, Change, Error, RepoPath, Result};

impl Repository {
    pub(super) fn staged(&self, history: &History<'_>) -> Result<Change> {
        if self.options.index_file.is_none() {
            self.needs_work_dir("index")?;
        }
        let index = Index::read(self)?;
        let mut files = Files { folder_ids: index.folder_ids, ..Files::default() };
        for mut tracked in index.tracked {
            let path = &tracked.entry.path;
            if tracked.is_conflicted() {
                let why = "it has an unresolved merge conflict; review the working tree to see it";
                files.withheld.insert(path.clone(), why.to_owned());
                // The index has no one content for it, so it gets an id that is no blob's.
                tracked.entry.id = self.objects.id_of(gix::objs::Kind::Tag, tracked.entry.id.as_bytes())?;
            }
            if tracked.is_conflicted() || tracked.is_only_announced() {
                files.touch(&tracked.entry.path);
            }
            if !tracked.is_only_announced() {
                files.entries.push(tracked.entry);
            }
        }
        let head = history.head()?;
        let mut change = self.uncommitted(head.as_ref(), files)?.compared(since_head(head.as_ref(), "staged changes"));
        // Git names the index to a hook. Whoever reviews a merge by hand wants the other branch's findings too.
        if self.options.index_file.is_some() {
            change.merged = history.merging()?.iter().map(|parent| self.tree(parent.tree)).collect::<Result<_>>()?;
        }
        Ok(change)
    }

    pub(super) fn worktree(&self, history: &History<'_>) -> Result<Change> {
        let head = history.head()?;
        Ok(self.worktree_since(head.as_ref())?.compared(since_head(head.as_ref(), "the working tree")))
    }

    pub(super) fn worktree_since(&self, base: Option<&Commit>) -> Result<Change> {
        let mut not_done = Vec::new();
        let files = worktree::scan(self, self.needs_work_dir("working tree")?, None, &mut not_done)?;
        Ok(Change { not_done, ..self.uncommitted(base, files)? })
    }

    fn uncommitted(&self, base: Option<&Commit>, files: Files) -> Result<Change> {
        let withheld = files.withheld.clone();
        let mut change = self.until(base, files)?;
        let pairs = change.changed_pairs(&Cancel::new())?;
        change.pairs = Some(withhold(pairs, &withheld));
        Ok(change)
    }

    /// The change from a commit, or from nothing, to these files.
    fn until(&self, base: Option<&Commit>, mut files: Files) -> Result<Change> {
        let unheld = std::mem::take(&mut files.unheld);
        Ok(Change { unheld, is_uncommitted: true, ..self.since(base, Arc::new(Flat::new(&self.objects, files)?))? })
    }

    pub(super) fn paths(&self, history: &History<'_>, named: &[PathBuf]) -> Result<Change> {
        let root = self.needs_work_dir("working tree")?;
        let paths: Vec<RepoPath> = named.iter().map(|path| self.locate(root, path)).collect::<Result<_>>()?;
        let mut not_done = Vec::new();
        let files = worktree::scan(self, root, Some(&paths), &mut not_done)?;
        let withheld = files.withheld.clone();
        let mut change = self.until(history.head()?.as_ref(), files)?;

        let mut added = Vec::new();
        for (path, named) in paths.iter().zip(named) {
            let start = change.head.find(path)?.ok_or_else(|| {
                Error::NotFound(format!("{} has no file that git could track; name another path", named.display()))
            })?;
            added.extend(files_under(&*change.head, start)?);
        }
        added.sort_by(|a, b| a.path.cmp(&b.path));
        added.dedup();
        // The rest of the last commit stays in the base, since its settings and attributes still apply.
        let mut edits = Edits::default();
        added.iter().filter(|file| !governs_review(&file.path)).for_each(|file| edits.remove(&file.path));
        change.base = Arc::new(Overlay::new(change.base, edits)?);

        let names: Vec<String> = named.iter().map(|path| path.display().to_string()).collect();
        let pairs = added.into_iter().map(|file| Pair { base: None, head: Some(file), known: Known::Whole });
        let pairs = Some(withhold(pairs.collect(), &withheld));
        Ok(Change { base_commit: None, pairs, not_done, ..change }.compared(format!("all of {}", names.join(", "))))
    }

    /// Where a path that the reviewer named is in the working tree. A link at its end is not followed.
    fn locate(&self, root: &Path, named: &Path) -> Result<RepoPath> {
        let path = self.opened_at.join(named);
        let real = path.symlink_metadata().and_then(|metadata| match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if metadata.is_symlink() => Ok(folder.canonicalize()?.join(name)),
            _ => path.canonicalize(),
        });
        let real = real.map_err(|cause| {
            Error::NotFound(format!("cannot find {}: {cause}. Name a file or folder that exists", path.display()))
        })?;
        let inside = real.strip_prefix(root.canonicalize().as_deref().unwrap_or(root)).ok();
        let inside = inside.filter(|inside| !inside.iter().any(|name| name.eq_ignore_ascii_case(".git")));
        let inside = inside.ok_or_else(|| {
            let (named, root) = (named.display(), root.display());
            Error::NotFound(format!("{named} is outside the working tree of {root}; name a path inside it"))
        })?;
        Ok(inside.iter().fold(RepoPath::default(), |path, name| path.join(name.as_encoded_bytes())))
    }

    fn needs_work_dir(&self, what: &str) -> Result<&Path> {
        let bare = || format!("the repository is bare, so it has no {what}; name a commit or a range");
        self.work_dir().ok_or_else(|| Error::NotFound(bare()))
    }
}

fn withhold(mut pairs: Vec<Pair>, withheld: &HashMap<RepoPath, String>) -> Vec<Pair> {
    for pair in &mut pairs {
        if let Some(why) = pair.head.as_ref().and_then(|head| withheld.get(&head.path)) {
            pair.known = Known::Nothing(why.clone());
        }
    }
    pairs
}

fn since_head(head: Option<&Commit>, what: &str) -> String {
    match head {
        Some(head) => format!("{what} since HEAD ({})", short(head.id)),
        None => format!("{what}, before the first commit"),
    }
}
