//! Keeps the symbols of files. An entry holds the hashes of names and the paths of imports, and none of the code.

use super::symbols::Symbols;
use crate::base::digest::Digest;
use crate::lang::stash::{self, Stash};
use crate::lang::syntax;
use crate::{Change, Entry, Options};

pub(crate) struct Store(Stash);

fn key(entry: &Entry) -> Option<Digest> {
    let mut key = stash::key([syntax::language_of(&entry.path, "")?]);
    key.add(entry.id.as_bytes());
    Some(key)
}

impl Store {
    pub fn new(change: &Change, options: &Options) -> Self {
        Self(Stash::new(change, options, "symbols"))
    }

    pub fn get(&self, entry: &Entry) -> Option<Symbols> {
        self.0.get(&key(entry)?)
    }

    pub fn get_or_put(&self, entry: &Entry, read: impl FnOnce() -> Option<Symbols>) -> Option<Symbols> {
        let Some(key) = key(entry) else { return read() };
        self.0.get(&key).or_else(|| read().inspect(|symbols| self.0.put(&key, symbols)))
    }
}
