//! Keeps the symbols of files by their content, so that a later review need not parse them.
//!
//! A file appears whole, is never changed, and may vanish at any time. No failure here fails a review. It holds the
//! hashes of names and the paths of imports, and none of the code.

use std::io::Write;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::symbols::Symbols;
use crate::lang::syntax;
use crate::{Change, Entry, Options};

/// Raise this when [`Symbols`] or a reader changes.
const VERSION: u64 = 3;

/// Without a cache folder it keeps nothing.
pub(crate) struct Store(Option<PathBuf>);

impl Store {
    pub fn new(change: &Change, options: &Options) -> Self {
        Self(options.cache_dir.as_ref().map(|folder| change.cache_folder(folder).join("symbols")))
    }

    pub fn get_or_put(&self, entry: &Entry, read: impl FnOnce() -> Option<Symbols>) -> Option<Symbols> {
        let Some((folder, language)) = self.0.as_ref().zip(syntax::language_of(&entry.path, "")) else { return read() };
        let path = folder.join(format!("{}.{}.v{VERSION}", entry.id, language.name));
        // Another build may have other grammars, so its files fail the checksum.
        let seed = xxh3_64_with_seed(env!("CARGO_PKG_VERSION").as_bytes(), VERSION);
        let stored = std::fs::read(&path).ok().and_then(|bytes| {
            let (body, checksum) = bytes.split_last_chunk()?;
            (xxh3_64_with_seed(body, seed) == u64::from_le_bytes(*checksum)).then(|| postcard::from_bytes(body).ok())?
        });
        stored.or_else(|| {
            let symbols = read()?;
            if let Ok(mut bytes) = postcard::to_allocvec(&symbols) {
                bytes.extend(xxh3_64_with_seed(&bytes, seed).to_le_bytes());
                let _ = std::fs::create_dir_all(folder).and_then(|()| {
                    let mut file = tempfile::NamedTempFile::new_in(folder)?;
                    file.write_all(&bytes)?;
                    file.persist(path).map_err(|failure| failure.error)
                });
            }
            Some(symbols)
        })
    }
}
