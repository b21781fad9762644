//! Unpacking: capped, read-only, and whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use second_look_core::{Cancel, FetchedLibrary};
use tempfile::TempDir;
use zip::ZipArchive;

use crate::client::{Capped, too_large};
use crate::source::{FILES, RECORD, Record, VERSION, digest};
use crate::{Error, Result, limits};

const UNPACKED: &str = "the unpacked library";

/// A library on its way into the cache. Dropping it removes all that was written.
pub(crate) struct Staging {
    cache: PathBuf,
    /// Made when the first file is added.
    folder: Option<TempDir>,
    cancel: Cancel,
    folders: HashSet<String>,
    bytes: u64,
    files: usize,
    left_out: usize,
}

impl Staging {
    pub fn new(cache: &Path, cancel: Cancel) -> Self {
        Self { cache: cache.into(), folder: None, cancel, folders: HashSet::new(), bytes: 0, files: 0, left_out: 0 }
    }

    /// Writes one file, and gives the path that it has in the library. `None` if it is left out:
    /// its path leaves the folder, is taken, or cannot be a file's on every system.
    pub fn add(&mut self, path: &str, mut content: impl Read) -> Result<Option<String>> {
        let Some((path, mut file, target)) = self.create(path)? else {
            return self.leave_out().map(|()| None);
        };
        let mut buffer = [0; 32 << 10];
        loop {
            self.check(0)?;
            let count = content.read(&mut buffer).map_err(|error| Error::reading("the archive", error))?;
            if count == 0 {
                break;
            }
            self.bytes += count as u64;
            file.write_all(&buffer[..count]).map_err(|error| Error::disk(&target, error))?;
        }
        let mut permissions = file.metadata().map_err(|error| Error::disk(&target, error))?.permissions();
        permissions.set_readonly(true);
        file.set_permissions(permissions).map_err(|error| Error::disk(&target, error))?;
        self.files += 1;
        Ok(Some(path))
    }

    /// Unpacks a zip archive, taking `prefix` off the paths that have it.
    pub fn zip(&mut self, bytes: &[u8], prefix: &str) -> Result<()> {
        let mut archive = open_zip(bytes)?;
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(|why| Error::damaged("the archive", why))?;
            let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
            match entry.unix_mode().unwrap_or(0) & 0o170_000 {
                _ if entry.is_dir() => {}
                0 | 0o100_000 => drop(self.add(path.strip_prefix(prefix).unwrap_or(&path), entry)?),
                _ => self.leave_out()?,
            }
        }
        Ok(())
    }

    /// Unpacks a gzipped tar archive, without the one folder that holds all of it.
    pub fn tar_gz(&mut self, bytes: &[u8]) -> Result<()> {
        let damaged = |error| Error::reading("the archive", error);
        let inflated = Capped::new(flate2::read::MultiGzDecoder::new(bytes), limits::UNPACKED_BYTES, UNPACKED);
        let mut archive = tar::Archive::new(inflated);
        for entry in archive.entries().map_err(damaged)? {
            let entry = entry.map_err(damaged)?;
            self.check(entry.size())?;
            let kind = entry.header().entry_type();
            if kind.is_dir() || kind.is_pax_global_extensions() {
                continue;
            }
            match inside(&String::from_utf8_lossy(&entry.path_bytes())).filter(|_| kind.is_file()) {
                Some(path) => drop(self.add(path.split_once('/').map_or(&path, |(_, rest)| rest), entry)?),
                None => self.leave_out()?,
            }
        }
        Ok(())
    }

    /// Puts the library in its place with one rename.
    pub fn commit(mut self, mut library: FetchedLibrary) -> Result<()> {
        let Some(folder) = self.folder.take().filter(|_| self.files > 0) else {
            return Err(Error::Invalid(format!("{} holds no file that can be unpacked", library.file)));
        };
        library.files = self.files as u64;
        if self.left_out > 0 {
            let count = self.left_out;
            library.notes.push(format!("left out as links, special files or unsafe paths: {count} of its entries"));
        }
        let target = self.cache.join(&library.id);
        let digest = digest(&folder.path().join(FILES)).map_err(|error| Error::disk(folder.path(), error))?;
        let record = serde_json::to_vec(&Record { version: VERSION, library, digest })
            .map_err(|why| Error::damaged("the library's record", why))?;
        fs::write(folder.path().join(RECORD), record).map_err(|error| Error::disk(folder.path(), error))?;
        match fs::rename(folder.path(), &target) {
            // Another process has fetched the same meanwhile.
            Err(_) if target.join(RECORD).is_file() => Ok(()),
            renamed => renamed.map_err(|error| Error::disk(&target, error)),
        }
    }

    fn create(&mut self, path: &str) -> Result<Option<(String, File, PathBuf)>> {
        use std::io::ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};
        let Some(path) = inside(path) else { return Ok(None) };
        self.folders.extend(path.match_indices('/').map(|(at, _)| path[..at].to_owned()));
        self.check(0)?;
        let root = match &self.folder {
            Some(folder) => folder,
            None => {
                let made = fs::create_dir_all(&self.cache).and_then(|()| TempDir::with_prefix_in(".part", &self.cache));
                self.folder.insert(made.map_err(|error| Error::disk(&self.cache, error))?)
            }
        };
        let target = root.path().join(FILES).join(&path);
        match fs::create_dir_all(target.parent().unwrap_or(&target)).and_then(|()| File::create_new(&target)) {
            Ok(file) => Ok(Some((path, file, target))),
            Err(error) if [AlreadyExists, InvalidFilename, IsADirectory, NotADirectory].contains(&error.kind()) => {
                Ok(None)
            }
            Err(error) => Err(Error::disk(&target, error)),
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    fn leave_out(&mut self) -> Result<()> {
        self.left_out += 1;
        self.check(0)
    }

    fn check(&self, coming: u64) -> Result<()> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        within(self.bytes.saturating_add(coming).into(), self.files + self.folders.len() + self.left_out)
    }
}

fn within(bytes: u128, entries: usize) -> Result<()> {
    let most = limits::UNPACKED_ENTRIES;
    if bytes > limits::UNPACKED_BYTES.into() {
        Err(too_large(UNPACKED, limits::UNPACKED_BYTES))
    } else if entries > most {
        Err(Error::TooLarge(format!("the library has more than {most} files and folders, so nothing of it is kept")))
    } else {
        Ok(())
    }
}

/// Opens a zip archive whose stated sizes are within the limits. They may lie, so cap what is read.
pub(crate) fn open_zip(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|why| Error::damaged("the archive", why))?;
    let sizes = (0..archive.len()).filter_map(|index| Some(u128::from(archive.by_index_data(index).ok()?.size())));
    within(sizes.sum(), archive.len())?;
    Ok(archive)
}

/// `path` with `/` between plain names, or `None` if it could name anything outside a folder.
pub(crate) fn inside(path: &str) -> Option<String> {
    let is_plain = |name: &&str| {
        let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
        let is_device = matches!(
            stem.trim_end().as_bytes(),
            b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
        );
        // Windows drops dots and spaces from a name's end. A `.git` would configure tools that open the folder.
        let kept = name.trim_end_matches(['.', ' ']);
        !(kept.is_empty()
            || kept.eq_ignore_ascii_case(".git")
            || name.contains(|c: char| c.is_control() || c == ':')
            || cfg!(windows) && is_device)
    };
    if path.len() > limits::PATH_BYTES || path.starts_with(['/', '\\']) {
        return None;
    }
    let names: Vec<&str> = path.split(['/', '\\']).filter(|name| !["", "."].contains(name)).collect();
    (!names.is_empty() && names.iter().all(is_plain)).then(|| names.join("/"))
}
