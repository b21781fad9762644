//! Reads and replaces files of a working tree, and never through a link.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use second_look_core::Repository;

use crate::sources::context::Context;
use crate::sources::local;
use crate::store::{Home, Lock, Salt, Subject};
use crate::{Error, ErrorKind, Refusal, RefusalKind, RepoPath, Result};

/// It has a fixed name, so that killed processes leave at most one behind.
const DRAFT: &str = ".second-look-fix.draft";

/// The limit that core sets on a file that it compares.
const FILE_BYTES: u64 = 128 << 20;

pub(crate) struct Tree {
    pub root: PathBuf,
    pub repository: Repository,
    /// For the hashes of its files that are stored, since a file may hold a secret.
    pub(super) salt: Arc<Salt>,
}

impl Tree {
    /// The working tree around `folder`, or around the current folder.
    pub fn open(folder: Option<&Path>, context: &Context<'_>) -> Result<Self> {
        let repository = local::open(folder, context)?;
        let message = "the repository is bare, so it has no working tree to fix. Review the change in a clone";
        let root = repository.work_dir().ok_or_else(|| Error::new(ErrorKind::Invalid, message))?;
        Ok(Self { root: root.to_owned(), repository, salt: context.store.salt.clone() })
    }

    /// What its fixes are stored under, on whatever branch.
    pub(super) fn subject(&self) -> Subject {
        Subject::local(Home::at(&self.root), None)
    }

    /// Hold it from reading a file to replacing it.
    pub fn lock(&self, context: &Context<'_>) -> Result<Lock> {
        context.store.lock(&self.subject(), "fixing")
    }

    /// The place of a regular file that is inside the working tree.
    pub fn place(&self, path: &RepoPath) -> Result<PathBuf, Refusal> {
        let outside = |why: &str| Refusal::new(RefusalKind::Outside, format!("{path} {why}. Make the edit by hand"));
        let names: Option<Vec<&Path>> = path.as_bytes().split(|&byte| byte == b'/').map(plain_name).collect();
        let (mut place, mut is_file) = (self.root.clone(), false);
        for name in names.ok_or_else(|| outside("is not a path inside the working tree"))? {
            place.push(name);
            let kind = place.symlink_metadata().map_err(|error| unreadable(path, &error))?.file_type();
            if kind.is_symlink() {
                return Err(outside("is reached through a link, which could leave the repository"));
            }
            is_file = kind.is_file();
        }
        if is_file { Ok(place) } else { Err(outside("is not a regular file")) }
    }

    pub fn read(&self, path: &RepoPath) -> Result<Vec<u8>, Refusal> {
        let place = self.place(path)?;
        let read = place.metadata().and_then(|metadata| match metadata.len() {
            0..=FILE_BYTES => fs::read(&place),
            _ => Err(io::ErrorKind::FileTooLarge.into()),
        });
        read.map_err(|error| unreadable(path, &error))
    }

    /// Replaces a file that still holds `old`, whole or not at all.
    pub(super) fn replace(&self, path: &RepoPath, old: &[u8], new: &[u8]) -> Result<()> {
        let place = self.place(path).map_err(|refusal| Error::new(ErrorKind::Stale, refusal.message))?;
        let by_way_of = |draft: PathBuf| {
            let written = write_like(&draft, new, &place).and_then(|()| match fs::read(&place)? == old {
                true => fs::rename(&draft, &place).map(|()| true),
                false => Ok(false),
            });
            let _ = fs::remove_file(&draft);
            written
        };
        // A draft that a kill leaves in the git folder is no untracked file. That may be on another disk.
        let replaced = by_way_of(self.repository.git_dir().join(DRAFT)).or_else(|error| match error.kind() {
            io::ErrorKind::StorageFull => Err(error),
            _ => by_way_of(place.with_file_name(DRAFT)),
        });
        match replaced {
            Ok(true) => Ok(()),
            Ok(false) => Err(Error::new(ErrorKind::Stale, format!("{path} was edited just now. Try again"))),
            Err(error) => Err(Error::new(
                ErrorKind::Io,
                format!("cannot write {path}: {error}. Make room, or allow writing there"),
            )),
        }
    }
}

/// One component of a path, unless it leads up, elsewhere or into the git folder.
fn plain_name(bytes: &[u8]) -> Option<&Path> {
    #[cfg(unix)]
    let name = Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes));
    #[cfg(not(unix))]
    let name = Path::new(std::str::from_utf8(bytes).ok().filter(|name| !name.contains(':'))?);
    let is_plain = matches!(name.components().collect::<Vec<_>>()[..], [Component::Normal(_)]);
    let folded = String::from_utf8_lossy(bytes).to_lowercase();
    (is_plain && !matches!(folded.trim_end_matches(['.', ' ']), ".git" | "git~1")).then_some(name)
}

fn unreadable(path: &RepoPath, error: &io::Error) -> Refusal {
    Refusal::new(RefusalKind::LinesChanged, format!("cannot read {path}: {error}. Review the change again"))
}

/// Writes a new file with the mode, and if it may the owner, of another.
pub(crate) fn write_like(draft: &Path, bytes: &[u8], like: &Path) -> io::Result<()> {
    let (like, mut options) = (like.metadata()?, File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let _ = fs::remove_file(draft);
    let mut file = options.write(true).create_new(true).open(draft)?;
    file.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(&file, Some(like.uid()), Some(like.gid())).or_else(|_| fchown(&file, None, Some(like.gid())));
    }
    file.set_permissions(like.permissions())?;
    file.sync_all()
}
