//! Rust's tree of modules, and the crates of a workspace.

use std::sync::Arc;

use foldhash::HashMap;

use super::module_word;
use crate::lang::mentions::Word;
use crate::lang::names::symbols::{FILE, Family, Kind, Ref, Term};
use crate::lang::names::{ABSENT, Answer, Ask, File, Id, Resolver};
use crate::{Entry, RepoPath};

/// No module lies deeper than this in its crate.
const NESTING: usize = 24;

/// Whether Cargo compiles a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Built {
    Yes,
    /// No `mod` leads to it from the root of a crate.
    No,
    Unknown,
}

/// Whether Cargo takes a file for the root of a crate by its place alone.
fn is_root(path: &RepoPath) -> bool {
    let is_target = |folder: RepoPath| matches!(folder.name(), b"tests" | b"benches" | b"examples" | b"bin");
    matches!(path.name(), b"lib.rs" | b"main.rs" | b"build.rs") || path.parent().is_some_and(is_target)
}

/// The folder in which a file stands as a module.
fn folder_of(module: &RepoPath) -> Option<RepoPath> {
    module.folders().nth(usize::from(module.name() == b"mod.rs"))
}

/// The files that as a rule declare the modules of a folder.
fn usual_parents(folder: &RepoPath) -> [RepoPath; 4] {
    let beside = RepoPath::from_bytes([folder.as_bytes(), b".rs"].concat());
    [folder.join("mod.rs"), beside, folder.join("lib.rs"), folder.join("main.rs")]
}

impl Resolver<'_> {
    /// The file of `mod name;`.
    pub(in crate::lang::names) fn child_module(self, file: &Arc<File>, declared: &Ref) -> Answer {
        let Some(beside) = file.path.parent() else { return ABSENT };
        let own = self.entry_named(&beside, module_word(&file.path), &[""]).filter(|_| file.path.name() != b"mod.rs");
        let mut inline: Vec<Word> = file.owners(declared.scope).map(|owner| file.def(owner).name).collect();
        inline.pop();
        let within = |folder: RepoPath| {
            let folder =
                inline.iter().rev().try_fold(folder, |it, &name| Some(self.entry_named(&it, name, &[""])?.path))?;
            let by_folder = || self.entry(&self.entry_named(&folder, declared.name, &[""])?.path.join("mod.rs"));
            self.entry_named(&folder, declared.name, &[".rs"]).or_else(by_folder).filter(|it| it.path != file.path)
        };
        // A file that a manifest names is a root too, and then its children lie beside it.
        own.map(|own| own.path).into_iter().chain([beside]).find_map(within).map_or(ABSENT, |entry| self.module(&entry))
    }

    pub(in crate::lang::names) fn parent_module(self, module: &Id) -> Option<Id> {
        let file = &module.file;
        if module.number != FILE {
            let outer = file.owners(module.def().scope).find(|&owner| file.def(owner).kind == Kind::Module);
            return outer.map(|outer| Id::new(file, outer));
        }
        let known = self.known().parents.borrow().get(&file.number).cloned();
        known.unwrap_or_else(|| {
            let parent = self.declaring(file);
            self.known().parents.borrow_mut().insert(file.number, parent.clone());
            parent
        })
    }

    /// The module whose `mod` leads to a file.
    fn declaring(self, child: &Arc<File>) -> Option<Id> {
        if matches!(child.path.name(), b"lib.rs" | b"main.rs") {
            return None;
        }
        let name = module_word(&child.path);
        let folder = folder_of(&child.path)?;
        let leads_here = |file: Arc<File>| {
            let is_it = |&&number: &&u32| {
                matches!(file.term(file.reference(number).of), Term::Children | Term::Specifier(_))
                    && self.answer(&file, number).sure().iter().any(|module| module.file.path == child.path)
            };
            let scope = file.reference(*file.refs_to(name).iter().find(is_it)?).scope;
            file.owners(scope).find(|&owner| file.def(owner).kind == Kind::Module).map(|owner| Id::new(&file, owner))
        };
        usual_parents(&folder).iter().filter_map(|path| self.file(path)).find_map(leads_here).or_else(|| {
            let entries = self.holding(Family::Rust, [name.declared(); 2], &folder.parent().unwrap_or_default());
            self.nearest(&entries, &child.path, super::DECLARING_FILES).0.into_iter().find_map(leads_here)
        })
    }

    /// The highest file that a chain of `mod` leads up to.
    fn top(self, file: &Arc<File>) -> Arc<File> {
        let upwards = std::iter::successors(Some(Id::new(file, FILE)), |module| self.parent_module(module));
        upwards.take(NESTING).last().map_or_else(|| file.clone(), |module| module.file)
    }

    pub(in crate::lang::names) fn crate_root(self, file: &Arc<File>) -> Option<Arc<File>> {
        let top = self.top(file);
        // A macro may declare the file, which then belongs to the nearest root.
        let usual = top.path.folders().flat_map(|folder| ["lib.rs", "main.rs"].map(|name| folder.join(name)));
        let nearest = || usual.into_iter().find_map(|path| self.file(&path));
        if is_root(&top.path) { Some(top.clone()) } else { nearest().or(Some(top.clone())) }
    }

    pub fn built(self, file: &Arc<File>) -> Built {
        let top = self.top(file);
        if is_root(&top.path) {
            return Built::Yes;
        }
        // A manifest, a macro, `include!` or `#[path]` may name it.
        let (name, root) = (module_word(&top.path), RepoPath::default());
        let by_file_name = self.names.mentions().holding(&[name, Word::of("rs")], &root);
        let written = String::from_utf8_lossy(top.path.name()) + "\"";
        let names_it = |entry: &Entry| self.text(&entry.path).is_some_and(|text| text.contains(&*written));
        let could = |entry: &&Entry| entry.path.name().ends_with(b".rs") || entry.path.name() == b"Cargo.toml";
        let parents = usual_parents(&folder_of(&top.path).unwrap_or_default());
        let hides_it = |parent: Arc<File>| parent.may_hide(name) || parent.scope(FILE).is_open;
        let is_unsure = parents.iter().filter_map(|path| self.file(path)).any(hides_it)
            || by_file_name.iter().filter(could).take(crate::base::limits::FILES_PER_NAME).any(names_it);
        if is_unsure { Built::Unknown } else { Built::No }
    }

    /// The library of the workspace that has the name.
    pub(in crate::lang::names) fn rust_crate(self, ask: Ask<'_>) -> Answer {
        if ["std", "core", "alloc"].map(Word::of).contains(&ask.name) {
            return Answer::Outside;
        }
        let root = self.known().crates.get_or_init(|| self.crates()).get(&ask.name);
        root.and_then(|root| self.entry(root)).map_or(ABSENT, |entry| self.module(&entry))
    }

    fn crates(self) -> HashMap<Word, RepoPath> {
        let holders = self.names.mentions().holding(&["package", "name"].map(Word::of), &RepoPath::default());
        let library = |entry: &Entry| {
            let manifest: toml::Table = self.text(&entry.path)?.parse().ok()?;
            let said = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
            let name = said("lib", "name").or(said("package", "name"))?.replace('-', "_");
            Some((Word::of(&name), entry.path.parent()?.follow(said("lib", "path").unwrap_or("src/lib.rs"))?))
        };
        let manifests = holders.iter().filter(|entry| entry.path.name() == b"Cargo.toml");
        manifests.take(crate::base::limits::CRATE_ENTRIES).filter_map(library).collect()
    }
}
