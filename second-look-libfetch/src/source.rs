//! A library in the cache.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use second_look_core::{ContentId, Entry, EntryKind, FetchedLibrary, RepoPath, Snapshot};
use sha2::Digest;

use crate::hash::{Algorithm, hex};
use crate::staging::inside;
use crate::{Error, Result};

/// In a library's folder: what is known of it, and the folder of its files.
pub(crate) const RECORD: &str = "library.json";
pub(crate) const FILES: &str = "files";

/// The format of [`RECORD`].
pub(crate) const VERSION: u32 = 1;

#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Record {
    pub version: u32,
    pub library: FetchedLibrary,
    /// The [`digest`] of its files as they were unpacked.
    #[serde(default)]
    pub digest: String,
}

/// A hash of the paths and contents of the files under `folder`.
pub(crate) fn digest(folder: &Path) -> io::Result<String> {
    let (mut all, mut pending, mut buffer) = (Vec::new(), vec![PathBuf::new()], [0; 32 << 10]);
    while let Some(parent) = pending.pop() {
        for entry in fs::read_dir(folder.join(&parent))? {
            let entry = entry?;
            let (path, kind) = (parent.join(entry.file_name()), entry.file_type()?);
            if kind.is_dir() {
                pending.push(path);
            } else if kind.is_file() {
                let (mut file, mut hash) = (fs::File::open(entry.path())?, sha2::Sha256::new());
                hash.update(path.as_os_str().as_encoded_bytes());
                hash.update(b"\0");
                while let count @ 1.. = file.read(&mut buffer)? {
                    hash.update(&buffer[..count]);
                }
                all.push(hash.finalize().to_vec());
            }
        }
    }
    all.sort();
    Ok(hex(&Algorithm::Sha256.digest(&all.concat())))
}

/// The files of a fetched library. As a [`Snapshot`] it follows no link and never leaves its folder.
#[derive(Debug, Clone)]
pub struct Source {
    library: FetchedLibrary,
    folder: PathBuf,
    /// Tells this unpacking from any other.
    record: Vec<u8>,
    digest: String,
}

impl Source {
    /// The library in `cache` whose [`FetchedLibrary::id`] is `id`. It uses no network.
    pub fn open(cache: &Path, id: &str) -> Result<Self> {
        let gone = || Error::NotFound(format!("the library `{id}` is not in the cache. Fetch it again"));
        let home = inside(id).filter(|name| !name.contains('/')).map(|name| cache.join(name)).ok_or_else(gone)?;
        let record = fs::read(home.join(RECORD)).map_err(|_| gone())?;
        let read = serde_json::from_slice::<Record>(&record).ok().filter(|read| read.version == VERSION);
        let Record { mut library, digest, .. } = read.ok_or_else(gone)?;
        let folder = home.join(FILES);
        if !folder.symlink_metadata().is_ok_and(|folder| folder.is_dir()) {
            return Err(gone());
        }
        // The cache drops first what was used longest ago.
        let used = fs::File::options().append(true).open(home.join(RECORD));
        let _ = used.and_then(|file| file.set_modified(std::time::SystemTime::now()));
        library.folder = folder.display().to_string();
        Ok(Self { library, folder, record: Algorithm::Sha256.digest(&record), digest })
    }

    /// Whether its files are still those that were unpacked. It reads them all.
    pub(crate) fn is_intact(&self) -> bool {
        digest(&self.folder).is_ok_and(|found| found == self.digest)
    }

    /// What was fetched, how it was checked, and where it lies.
    pub fn library(&self) -> &FetchedLibrary {
        &self.library
    }

    fn entry(&self, path: RepoPath, kind: EntryKind) -> Entry {
        let id = ContentId::new(&Algorithm::Sha256.digest(&[&self.record, path.as_bytes()].concat()));
        Entry::new(path, kind, id)
    }

    /// Where `path` lies, if no link is on the way to it.
    fn place(&self, path: &RepoPath) -> second_look_core::Result<PathBuf> {
        let missing = || second_look_core::Error::NotFound(format!("the library has no file `{path}`"));
        let mut place = self.folder.clone();
        if !path.as_bytes().is_empty() {
            for name in str::from_utf8(path.as_bytes()).ok().and_then(inside).ok_or_else(missing)?.split('/') {
                place.push(name);
                place.symlink_metadata().ok().filter(|found| found.is_file() || found.is_dir()).ok_or_else(missing)?;
            }
        }
        Ok(place)
    }
}

impl Snapshot for Source {
    fn root(&self) -> Entry {
        self.entry(RepoPath::default(), EntryKind::Folder)
    }

    fn list(&self, folder: &Entry) -> second_look_core::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for found in fs::read_dir(self.place(&folder.path)?).map_err(|error| unreadable(folder, error))? {
            let found = found.map_err(|error| unreadable(folder, error))?;
            let kind = match found.file_type() {
                Ok(kind) if kind.is_dir() => EntryKind::Folder,
                Ok(kind) if kind.is_file() => EntryKind::File,
                _ => continue,
            };
            entries.push(self.entry(folder.path.join(found.file_name().as_encoded_bytes()), kind));
        }
        Ok(entries)
    }

    fn read(&self, file: &Entry) -> second_look_core::Result<Vec<u8>> {
        fs::read(self.place(&file.path)?).map_err(|error| unreadable(file, error))
    }

    fn size(&self, file: &Entry) -> Option<u64> {
        Some(self.place(&file.path).ok()?.metadata().ok()?.len())
    }
}

fn unreadable(entry: &Entry, error: std::io::Error) -> second_look_core::Error {
    second_look_core::Error::Unreadable(format!("cannot read `{}` of the library: {error}", entry.path))
}
