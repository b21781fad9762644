//! Finds the files that imports and packages lead to, by each language's own rules.

mod go;
mod javascript;
mod namespaces;
mod python;
mod rust;

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use foldhash::HashMap;

pub(crate) use self::rust::Built;
use super::symbols::{FILE, Family};
use super::{ABSENT, Answer, Ask, File, Id, Package, Resolver};
use crate::base::text::words;
use crate::lang::mentions::Word;
use crate::{Entry, RepoPath};

/// The name under which a CommonJS module keeps what it sets `module.exports` to.
pub(super) const WHOLE_EXPORT: &str = "=";

/// No more files than this are read to find one declaration.
pub(super) const DECLARING_FILES: usize = 12;

/// What the manifests of one side say.
#[derive(Default)]
pub(super) struct Known {
    /// The root file of each Rust library, by its crate's name.
    crates: OnceCell<HashMap<Word, RepoPath>>,
    /// The module that each Rust file is declared in, by the file's number.
    parents: RefCell<HashMap<u32, Option<Id>>>,
    /// The module path in each folder's `go.mod`.
    go_modules: RefCell<HashMap<RepoPath, Option<String>>>,
    /// The value of each `package.json` or `tsconfig.json`.
    settings: RefCell<HashMap<RepoPath, Option<Arc<serde_json::Value>>>>,
}

/// A word that every import of this path holds.
pub(super) fn word_of(path: &str) -> Word {
    let mut stems = path.rsplit('/').map(|name| name.split('.').find(|part| !part.is_empty()).unwrap_or_default());
    let stem = stems.find(|stem| !matches!(*stem, "" | "index" | "__init__" | "mod")).unwrap_or_default();
    Word::of(words(stem).max_by_key(|word| word.len()).unwrap_or_default())
}

/// A word that the imports of a file hold.
pub(crate) fn module_word(path: &RepoPath) -> Word {
    word_of(&path.lossy())
}

impl<'a> Resolver<'a> {
    fn known(self) -> &'a Known {
        &self.names.modules[self.side as usize]
    }

    fn module(self, entry: &Entry) -> Answer {
        self.load(entry).map_or(Answer::Unknown, |file| Answer::Sure(vec![Id::new(&file, FILE)]))
    }

    /// The first step of an absolute path.
    pub(super) fn in_root(self, ask: Ask<'_>) -> Answer {
        match ask.file.family {
            Family::Python => self.python_root(ask),
            Family::Rust => self.rust_crate(ask).or(|| Answer::Outside),
            _ => {
                let namespace = Package::Namespace(Word::NONE.then(ask.name), ask.name);
                self.in_namespace(Word::NONE, ask).or(|| Answer::Package(namespace))
            }
        }
    }

    /// The module that a file names by a string.
    pub(super) fn by_path(self, file: &Arc<File>, path: &str) -> Answer {
        match file.family {
            Family::JavaScript => self.javascript_module(&file.path, path),
            Family::Go => self.go_package(&file.path, path),
            // A compiler also searches folders that only the build names.
            family => match file.path.parent().and_then(|folder| self.entry(&folder.follow(path)?)) {
                Some(entry) => self.module(&entry),
                None if family == Family::Rust => ABSENT,
                None => Answer::Missing { is_open: true },
            },
        }
    }
}
