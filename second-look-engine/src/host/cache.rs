//! The cache folder, and its size cap.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::time::{Duration, SystemTime};

use crate::{Error, ErrorKind, Hint, Result};

/// Marks an area as ours, and tells backup programs to skip it. Nothing outside a marked folder is
/// ever deleted, whatever the cache folder was set to. Its date is that of the last trim.
const TAG: &str = "CACHEDIR.TAG";
const TAG_TEXT: &str = "Signature: 8a477f597d28d172789f06886806bc55\n# Second Look's cache. It is safe to delete.\n";

/// Without a download, the cache is measured this often.
const TRIM_EVERY: Duration = Duration::from_secs(60 * 60);

/// What was used this lately may still be in use, and stays.
const IN_USE: Duration = Duration::from_secs(10 * 60);

/// A folder of the cache. A git repository or a library in one is deleted whole, any other file alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Area {
    /// What core has learned of unchanged files.
    Index,
    /// The fetched commits of pull requests.
    Repositories,
    /// Fetched libraries, each in a folder.
    Libraries,
    /// The cut and masked logs of CI jobs.
    Logs,
    /// A model's checked answers.
    Answers,
}

impl Area {
    const ALL: &[Self] = &[Self::Index, Self::Repositories, Self::Libraries, Self::Logs, Self::Answers];

    fn name(self) -> &'static str {
        match self {
            Self::Index => "index",
            Self::Repositories => "repositories",
            Self::Libraries => "libraries",
            Self::Logs => "logs",
            Self::Answers => "answers",
        }
    }
}

pub(crate) struct Cache {
    root: Option<PathBuf>,
    size: u64,
    may_have_downloaded: AtomicBool,
    /// A bit for each area that this engine has found marked.
    ours: AtomicU8,
}

/// What is deleted as one.
struct Item {
    path: PathBuf,
    bytes: u64,
    used: SystemTime,
}

impl Cache {
    pub fn new(root: Option<PathBuf>, size: u64) -> Self {
        Self { root, size, may_have_downloaded: AtomicBool::new(false), ours: AtomicU8::new(0) }
    }

    /// An area's folder, made private to the user if it is not there.
    pub fn area(&self, area: Area) -> Result<PathBuf> {
        let failed = |cause: String| {
            Error::new(ErrorKind::Io, format!("{cause}. Choose a folder with SECOND_LOOK_CACHE_DIR"))
                .with_hint(Hint::ChooseCache)
        };
        let root =
            self.root.as_ref().ok_or_else(|| failed("there is no home folder to keep the cache in".to_owned()))?;
        let folder = root.join(area.name());
        let tag = folder.join(TAG);
        if !tag.exists() {
            create(&folder).map_err(|error| failed(format!("cannot make the cache in {}: {error}", root.display())))?;
        }
        self.ours.fetch_or(u8::from(tag.exists()) << area as u8, Ordering::Relaxed);
        // Not every request ends with a trim, which does this for a folder that was deleted meanwhile.
        self.mend_tags(root);
        self.may_have_downloaded.fetch_or(matches!(area, Area::Repositories | Area::Libraries), Ordering::Relaxed);
        Ok(folder)
    }

    /// Keeps the cache within its size. Most calls cost one look at a file's date. A failure is
    /// left for the next call, since it changes no result.
    pub fn trim_if_due(&self) {
        let Some(root) = &self.root else { return };
        self.mend_tags(root);
        let now = SystemTime::now();
        let stamp = root.join(Area::Index.name()).join(TAG);
        let last = fs::metadata(&stamp).and_then(|file| file.modified());
        let is_late = last.is_ok_and(|last| now.duration_since(last).map_or(true, |age| age > TRIM_EVERY));
        if self.may_have_downloaded.swap(false, Ordering::Relaxed) || is_late {
            let _ = fs::File::options().write(true).open(&stamp).and_then(|file| file.set_modified(now));
            trim(root, self.size, now);
        }
    }

    /// A folder that is deleted while we write there comes back with no mark, and would never be trimmed.
    fn mend_tags(&self, root: &Path) {
        let ours = self.ours.load(Ordering::Relaxed);
        for area in Area::ALL.iter().filter(|&&area| ours & (1 << area as u8) != 0) {
            let tag = root.join(area.name()).join(TAG);
            if !fs::metadata(&tag).is_ok_and(|tag| tag.len() > 0) {
                let _ = fs::write(tag, TAG_TEXT);
            }
        }
    }
}

fn create(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    if fs::read_dir(folder)?.next().is_none() {
        fs::write(folder.join(TAG), TAG_TEXT)?;
    }
    Ok(())
}

/// A full disk or a kill leaves the mark empty.
fn is_our_tag(text: Vec<u8>) -> bool {
    text.is_empty() || text == TAG_TEXT.as_bytes()
}

/// Deletes what was used longest ago, until the rest fits.
fn trim(root: &Path, size: u64, now: SystemTime) {
    let areas = Area::ALL.iter().map(|area| root.join(area.name()));
    let ours = areas.filter(|folder| fs::read(folder.join(TAG)).is_ok_and(is_our_tag));
    let mut items: Vec<Item> = ours.flat_map(|folder| items(&folder, true)).collect();
    // An empty file frees nothing, and may be a lock.
    items.retain(|item| item.bytes > 0 && !item.path.ends_with(TAG));
    items.sort_by_key(|item| item.used);
    let mut total: u64 = items.iter().map(|item| item.bytes).sum();
    for item in items {
        if total <= size || item.used + IN_USE > now {
            break;
        }
        if remove(&item.path).is_ok() {
            total -= item.bytes;
        }
    }
}

/// The files under `folder`, or with `by_repository`, one item for all of each git repository's or library's.
/// Links are not followed.
fn items(folder: &Path, by_repository: bool) -> Vec<Item> {
    let mut found = Vec::new();
    let holds_libraries = folder.ends_with(Area::Libraries.name());
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let (path, Ok(file)) = (entry.path(), entry.metadata()) else { continue };
            if !file.is_dir() {
                let used = [file.modified(), file.accessed()].into_iter().flatten().max();
                found.push(Item { path, bytes: file.len(), used: used.unwrap_or(SystemTime::UNIX_EPOCH) });
            } else if by_repository && (holds_libraries || path.join("HEAD").is_file()) {
                let files = items(&path, false);
                let used = files.iter().map(|file| file.used).max().unwrap_or(SystemTime::UNIX_EPOCH);
                found.push(Item { path, bytes: files.iter().map(|file| file.bytes).sum(), used });
            } else {
                pending.push(path);
            }
        }
    }
    found
}

/// A folder is renamed first, so that half of one is never found under its name.
fn remove(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path)?.is_dir() {
        return fs::remove_file(path);
    }
    let aside = path.with_added_extension(format!("deleted-{}", std::process::id()));
    fs::rename(path, &aside)?;
    fs::remove_dir_all(aside)
}
