//! Finds how the working tree differs from the index.
//!
//! gix's own status is not used, because it runs the filters that the change's attributes select.

mod content;
mod untracked;

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use gix::index::entry::{Flags, Stat, stat};
use gix::index::fs::Metadata;
use gix::worktree::stack::state::{attributes, ignore};
use rayon::prelude::*;

use self::content::{Content, Reader};
use super::flat::Files;
use super::index::{Index, Tracked};
use super::{Repository, tree, unreadable};
use crate::base::limits;
use crate::{Entry, EntryKind, NotDone, RepoPath, Result};

/// The working tree's files. With `only`, just those paths are looked at, even if they are ignored,
/// and the index stands for the rest.
pub(super) fn scan(
    repository: &Repository,
    root: &Path,
    only: Option<&[RepoPath]>,
    not_done: &mut Vec<NotDone>,
) -> Result<Files> {
    let Index { file: index, tracked, folder_ids } = Index::read(repository)?;
    let repo = repository.gix.to_thread_local();
    let setting = |key: &str, default: bool| repo.config_snapshot().boolean(key).unwrap_or(default);
    let sources = (attributes::Source::WorktreeThenIdMapping, ignore::Source::WorktreeThenIdMappingIfNotSkipped);
    let rules = repo.attributes(&index, sources.0, sources.1, None).map_err(unreadable("git's ignore files"))?;
    let disk = Disk {
        repository,
        root,
        index: &index,
        rules: rules.detach(),
        stat: stat::Options { use_nsec: true, ..repo.stat_options().unwrap_or_default() },
        has_modes: setting("core.fileMode", true) && cfg!(unix),
        has_links: setting("core.symlinks", true),
        is_sparse: setting("core.sparseCheckout", false),
        ignores_case: setting("core.ignoreCase", false),
        composes_names: setting("core.precomposeUnicode", false),
        large: Mutex::default(),
    };
    let mut files = Files { folder_ids, ..Files::default() };
    let tracked = disk.open_out(tracked, &mut files)?;
    let untracked = untracked::find(&disk, &tracked, only, not_done)?;

    let links = disk.linked_folders(&tracked);
    let is_wanted = |path: &RepoPath| only.is_none_or(|only| only.iter().any(|start| is_within(path, start)));
    let paths = tracked.par_iter().map(|tracked| (&tracked.entry.path, Some(tracked)));
    let found: Vec<Result<Found>> = paths
        .chain(untracked.par_iter().map(|path| (path, None)))
        .map_init(
            || Reader::new(&disk),
            |reader, (path, tracked)| match is_wanted(path) {
                true => {
                    disk.look(reader, path, tracked, links.iter().any(|link| link != path && is_within(path, link)))
                }
                false => Ok(Found::Same),
            },
        )
        .collect();

    let submodules = tracked.iter().map(|tracked| &tracked.entry).filter(|entry| entry.kind == EntryKind::Submodule);
    let edited = submodules.filter(|entry| is_wanted(&entry.path) && disk.has_edits(&entry.path));
    not_done.extend(edited.map(|entry| {
        NotDone::new("the edits inside this submodule", "only its commit is compared; review it from its own folder")
            .at(&entry.path)
    }));

    let indexed = tracked.into_iter().map(Some).chain(std::iter::repeat_with(|| None));
    for (found, tracked) in found.into_iter().zip(indexed) {
        match (found?, tracked) {
            (Found::Other(entry, content), _) => {
                files.touch(&entry.path);
                match content {
                    Content::Read(bytes) => drop(files.contents.insert(entry.id, bytes)),
                    Content::Left(body, size) => {
                        files.unheld.insert(entry.id, body);
                        files.places.insert(entry.id, disk.place(&entry.path));
                        files.sizes.insert(entry.id, size);
                    }
                    Content::Withheld(why) => drop(files.withheld.insert(entry.path.clone(), why)),
                    Content::TooLarge(size) => {
                        let why = format!("it is larger than {} MiB", limits::COMPARED_BYTES >> 20);
                        files.withheld.insert(entry.path.clone(), why);
                        files.sizes.insert(entry.id, size);
                    }
                    Content::None => {}
                }
                files.entries.push(entry);
            }
            (Found::Same, Some(tracked)) if !tracked.is_only_announced() => files.entries.push(tracked.entry),
            (_, Some(tracked)) => files.touch(&tracked.entry.path),
            (_, None) => {}
        }
    }
    Ok(files)
}

/// Whether `path` is `start`, or in it.
fn is_within(path: &RepoPath, start: &RepoPath) -> bool {
    let rest = path.as_bytes().strip_prefix(start.as_bytes());
    rest.is_some_and(|rest| start.as_bytes().is_empty() || rest.first().is_none_or(|&byte| byte == b'/'))
}

/// What the working tree has at a path.
enum Found {
    /// What the index has.
    Same,
    Gone,
    Other(Entry, Content),
}

/// A working tree, and git's settings for reading it.
struct Disk<'a> {
    repository: &'a Repository,
    root: &'a Path,
    index: &'a gix::index::File,
    /// The attributes and the ignore patterns.
    rules: gix::worktree::Stack,
    stat: stat::Options,
    has_modes: bool,
    has_links: bool,
    is_sparse: bool,
    ignores_case: bool,
    composes_names: bool,
    /// Held while a large file is in memory, so that more threads do not take more of it.
    large: Mutex<()>,
}

impl Disk<'_> {
    fn place(&self, path: &RepoPath) -> PathBuf {
        match gix::path::from_byte_slice(path.as_bytes()) {
            Ok(path) => self.root.join(path),
            Err(_) => self.root.join(&*path.lossy()),
        }
    }

    /// Replaces each folder of a sparse index that is on disk after all with the files in it.
    fn open_out(&self, mut tracked: Vec<Tracked>, files: &mut Files) -> Result<Vec<Tracked>> {
        let is_there = |tracked: &mut Tracked| {
            tracked.entry.kind == EntryKind::Folder
                && tracked.entry.path.parent().is_some_and(|path| self.place(&path).symlink_metadata().is_ok())
        };
        let mut pending: Vec<Entry> = tracked.extract_if(.., is_there).map(|tracked| tracked.entry).collect();
        pending.iter_mut().for_each(|folder| folder.path = folder.path.parent().unwrap_or_default());
        while let Some(entry) = pending.pop() {
            if entry.kind == EntryKind::Folder {
                pending.extend(tree::list(&self.repository.objects, &entry)?);
                files.folder_ids.insert(entry.path, entry.id);
            } else {
                tracked.push(Tracked { entry, stat: Stat::default(), flags: Flags::SKIP_WORKTREE });
            }
        }
        Ok(tracked)
    }

    /// The index's folders that are now symbolic links. What they lead to is not part of the tree.
    fn linked_folders(&self, tracked: &[Tracked]) -> Vec<RepoPath> {
        let folders: Vec<&[u8]> = folders_of(tracked).into_iter().filter(|folder| !folder.is_empty()).collect();
        let folders = folders.into_par_iter().map(RepoPath::from_bytes);
        folders.filter(|folder| self.place(folder).is_symlink()).collect()
    }

    fn look(&self, reader: &mut Reader<'_>, path: &RepoPath, tracked: Option<&Tracked>, cut: bool) -> Result<Found> {
        let has = |flag: Flags| tracked.is_some_and(|tracked| tracked.flags.contains(flag));
        let kind = tracked.map(|tracked| tracked.entry.kind);
        // In a sparse checkout, git does look at a skipped file that is there.
        if has(Flags::ASSUME_VALID) || has(Flags::SKIP_WORKTREE) && !self.is_sparse || kind == Some(EntryKind::Folder) {
            return Ok(Found::Same);
        }
        let absent = || Ok(if has(Flags::SKIP_WORKTREE) { Found::Same } else { Found::Gone });
        if cut {
            return absent();
        }
        let place = self.place(path);
        let metadata = match Metadata::from_path_no_follow(&place) {
            Ok(metadata) => metadata,
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return absent(),
            Err(cause) => {
                let why = format!("it cannot be read: {cause}");
                return reader.withhold(path, kind.unwrap_or(EntryKind::File), Stat::default(), why);
            }
        };
        if metadata.is_dir() {
            return Ok(match (kind, self.checked_out_commit(&place)) {
                (None | Some(EntryKind::Submodule), Some(id)) => {
                    Found::Other(Entry::new(path.clone(), EntryKind::Submodule, id), Content::None)
                }
                (Some(EntryKind::Submodule), None) => Found::Same,
                _ => Found::Gone,
            });
        }
        let stat = Stat::from_fs(&metadata).unwrap_or_default();
        let kind = match kind {
            _ if metadata.is_symlink() => EntryKind::Link,
            _ if !metadata.is_file() => {
                return reader.withhold(path, EntryKind::File, stat, "it is not a regular file".to_owned());
            }
            Some(EntryKind::Link) if !self.has_links => EntryKind::Link,
            Some(EntryKind::Executable) if !self.has_modes => EntryKind::Executable,
            _ if self.has_modes && metadata.is_executable() => EntryKind::Executable,
            _ => EntryKind::File,
        };
        match tracked {
            Some(tracked) if tracked.entry.kind == kind && self.is_untouched(tracked, &stat) => Ok(Found::Same),
            _ => reader.read(path, kind, &metadata, tracked.map(|tracked| &tracked.entry)),
        }
    }

    /// Whether the file's times and size prove that it is as the index has it.
    fn is_untouched(&self, tracked: &Tracked, stat: &Stat) -> bool {
        // A file written in the second that the index was may have been written again since. Git
        // records such a file with no size, so that it is always read.
        let is_racy = tracked.stat.is_racy(self.index.timestamp(), stat::Options { use_nsec: false, ..self.stat });
        !is_racy
            && stat.size != 0
            && !tracked.is_conflicted()
            && !tracked.is_only_announced()
            && tracked.stat.matches(stat, self.stat)
    }

    /// The repository of its own that this folder holds.
    fn inner(&self, folder: &Path) -> Option<Repository> {
        folder.join(".git").symlink_metadata().ok().filter(|_| !folder.is_symlink())?;
        let mut options = self.repository.options.clone();
        options.index_file = None;
        options.open(folder).ok().filter(|inner| inner.git_dir() != self.repository.git_dir())
    }

    fn checked_out_commit(&self, folder: &Path) -> Option<crate::ContentId> {
        let head = super::history::History::new(&self.inner(folder)?).head().ok()??;
        Some(crate::ContentId::new(head.id.as_bytes()))
    }

    /// Whether a submodule's working tree differs from its commit.
    fn has_edits(&self, path: &RepoPath) -> bool {
        let folder = self.place(path);
        let is_own =
            |inner: &Repository| inner.work_dir().and_then(|it| it.canonicalize().ok()) == folder.canonicalize().ok();
        let change =
            self.inner(&folder).filter(is_own).and_then(|it| it.worktree(&super::history::History::new(&it)).ok());
        change.is_some_and(|it| it.pairs.is_some_and(|pairs| !pairs.is_empty()) || !it.not_done.is_empty())
    }
}

/// Every folder that holds something tracked, the root included.
fn folders_of(tracked: &[Tracked]) -> HashSet<&[u8]> {
    let mut folders = HashSet::from([&b""[..]]);
    for path in tracked.iter().map(|tracked| tracked.entry.path.as_bytes()) {
        for slash in memchr::memrchr_iter(b'/', path) {
            if !folders.insert(&path[..slash]) {
                break;
            }
        }
    }
    folders
}
