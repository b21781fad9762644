//! Go's packages, each of which is a folder.

use std::sync::{Arc, LazyLock};

use foldhash::HashSet;

use crate::lang::mentions::Word;
use crate::lang::names::symbols::{FILE, Family, Kind};
use crate::lang::names::{ABSENT, Answer, Ask, File, Id, Package, Resolver};
use crate::{Entry, RepoPath};

static BUILT_IN: LazyLock<HashSet<Word>> = LazyLock::new(|| {
    let names = "any append bool byte cap clear close comparable copy delete error float32 float64 int int8 int16 \
        int32 int64 len make max min new panic print println recover rune string uint uint8 uint16 uint32 uint64 uintptr _";
    names.split(' ').map(Word::of).collect()
});

/// What a `go.mod` calls its module, on the line of `module` or in brackets after it.
fn module_path(manifest: &str) -> Option<String> {
    let lines = manifest.lines().map(|line| line.split("//").next().unwrap_or(line).trim());
    let from_module = lines.skip_while(|line| line.split([' ', '\t', '(', '"']).next() != Some("module"));
    let words = from_module.flat_map(|line| line.split([' ', '\t', '(', ')', '"', '`']));
    words.filter(|word| !word.is_empty()).nth(1).map(str::to_owned)
}

impl Resolver<'_> {
    /// The folder that an import path leads to, by the `go.mod` files around the importing one.
    pub(super) fn go_package(self, from: &RepoPath, path: &str) -> Answer {
        let within = |folder: RepoPath| {
            let mut known = self.known().go_modules.borrow_mut();
            let module =
                known.entry(folder.clone()).or_insert_with(|| module_path(&self.text(&folder.join("go.mod"))?));
            let rest = path.strip_prefix(module.as_deref()?).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            folder.follow(rest)
        };
        match from.folders().find_map(within) {
            Some(folder) if self.list(&folder).iter().any(|entry| entry.path.name().ends_with(b".go")) => {
                Answer::Package(Package::Folder(folder))
            }
            Some(_) => ABSENT,
            None => Answer::Outside,
        }
    }

    /// What a folder's files declare. `own` is the asking file's package, if it is in the folder too.
    pub(in crate::lang::names) fn in_go_package(self, folder: &RepoPath, own: Option<Word>, ask: Ask<'_>) -> Answer {
        let sees_tests = ask.file.path.name().ends_with(b"_test.go") && ask.file.path.parent().as_ref() == Some(folder);
        let is_seen = |entry: &&Entry| {
            entry.path.parent().as_ref() == Some(folder) && (sees_tests || !entry.path.name().ends_with(b"_test.go"))
        };
        let declared = |file: &Arc<File>| {
            let defs = file.named_in(ask.name, FILE).iter().filter(|_| own.is_none_or(|own| own == file.package));
            defs.filter(|&&def| file.def(def).kind != Kind::Import).map(|&def| Id::new(file, def)).collect::<Vec<_>>()
        };
        let search = |word: Word, count: usize| {
            let entries: Vec<Entry> =
                self.holding(Family::Go, [word; 2], folder).iter().filter(is_seen).cloned().collect();
            let (files, is_all) = self.nearest(&entries, &ask.file.path, count);
            let is_known = is_all && files.iter().all(|file| !file.may_hide(ask.name));
            self.among(files.iter().flat_map(declared).collect(), ask)
                .or(|| if is_known { ABSENT } else { Answer::Unknown })
        };
        // A constant, a variable or a type in a group has no keyword before it.
        search(ask.name.declared(), super::DECLARING_FILES).or(|| match BUILT_IN.contains(&ask.name) {
            true => Answer::Outside,
            false => search(ask.name, crate::base::limits::FILES_PER_NAME),
        })
    }
}
