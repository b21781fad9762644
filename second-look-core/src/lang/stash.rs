//! Keeps what was learned from files under their content, so that a later review need not parse them.
//!
//! An entry appears whole, and may vanish at any time. No failure here fails a review.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::digest::Digest;
use crate::lang::syntax::Language;
use crate::{Change, Options};

/// Stands for an entry's format too: only the build that wrote an entry ever opens it.
const BUILD: &str = env!("SECOND_LOOK_SOURCE_HASH");

/// One folder of the cache. Without a cache it keeps nothing.
pub(crate) struct Stash(Option<PathBuf>);

/// Starts the key of what depends on these grammars, which a build may have in any version or not at all.
pub(crate) fn key<'a>(languages: impl IntoIterator<Item = &'a Language>) -> Digest {
    let mut key = Digest::new(BUILD);
    for language in languages {
        let grammar = (language.grammar)();
        let counts = [grammar.parse_state_count(), grammar.node_kind_count(), grammar.field_count()];
        key.add(language.name).add(language.component.unwrap_or_default());
        key.add(counts.map(usize::to_le_bytes).as_flattened());
    }
    key
}

impl Stash {
    pub fn new(change: &Change, options: &Options, name: &str) -> Self {
        Self(options.cache_dir.as_ref().map(|folder| change.cache_folder(folder).join(name)))
    }

    fn path(&self, key: &Digest) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(format!("{}.{BUILD}", key.finish())))
    }

    pub fn get<T: DeserializeOwned>(&self, key: &Digest) -> Option<T> {
        let bytes = std::fs::read(self.path(key)?).ok()?;
        let (body, checksum) = bytes.split_last_chunk()?;
        (xxh3_64(body) == u64::from_le_bytes(*checksum)).then(|| postcard::from_bytes(body).ok())?
    }

    pub fn put(&self, key: &Digest, value: &impl Serialize) {
        let Some((folder, path)) = self.0.as_ref().zip(self.path(key)) else { return };
        let Ok(mut bytes) = postcard::to_allocvec(value) else { return };
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        let _ = std::fs::create_dir_all(folder).and_then(|()| {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&bytes)?;
            file.persist(path).map_err(|failure| failure.error)
        });
    }
}
