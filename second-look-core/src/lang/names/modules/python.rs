//! Python's modules and packages.

use std::sync::Arc;

use crate::lang::mentions::Word;
use crate::lang::names::values::Value;
use crate::lang::names::{ABSENT, Answer, Ask, File, Package, Resolver};
use crate::{Entry, RepoPath};

/// The folders in which projects keep their packages.
const SOURCES: [&str; 3] = ["src", "lib", "python"];

impl Resolver<'_> {
    fn initializer(self, folder: &RepoPath) -> Option<Entry> {
        self.entry(&folder.join("__init__.py")).or_else(|| self.entry(&folder.join("__init__.pyi")))
    }

    /// A package comes before a module, and that before a folder with no `__init__.py`.
    pub(in crate::lang::names) fn in_python_folder(self, folder: &RepoPath, name: Word) -> Answer {
        let inner = self.entry_named(folder, name, &[""]).map(|entry| entry.path);
        let file = inner.as_ref().and_then(|inner| self.initializer(inner));
        match (file.or_else(|| self.entry_named(folder, name, &[".py", ".pyi"])), inner) {
            (Some(file), _) => self.module(&file),
            _ if self.entry_named(folder, name, &[".pyx", ".c"]).is_some() => Answer::Unknown,
            (None, Some(inner)) => Answer::Package(Package::Folder(inner)),
            (None, None) => ABSENT,
        }
    }

    /// An absolute import starts in a folder around the file that is not itself a package.
    pub(super) fn python_root(self, ask: Ask<'_>) -> Answer {
        let around = ask.file.path.folders().filter(|folder| self.initializer(folder).is_none());
        let roots = around.flat_map(|folder| [folder.clone()].into_iter().chain(SOURCES.map(|name| folder.join(name))));
        let mut plain_folder = None;
        for root in roots.filter(|root| self.initializer(root).is_none()) {
            match self.in_python_folder(&root, ask.name) {
                Answer::Missing { .. } => {}
                folder @ Answer::Package(_) => _ = plain_folder.get_or_insert(folder),
                found => return found,
            }
        }
        plain_folder.unwrap_or(Answer::Outside)
    }

    pub(in crate::lang::names) fn python_package(self, file: &Arc<File>, levels: u8) -> Value {
        let Some(folder) = file.path.folders().nth(levels.into()) else { return Value::Unknown };
        match self.initializer(&folder).map(|entry| self.module(&entry)) {
            Some(module) => module.sure().first().map_or(Value::Unknown, |module| Value::Type(module.clone())),
            None => Value::Package(Package::Folder(folder)),
        }
    }
}
