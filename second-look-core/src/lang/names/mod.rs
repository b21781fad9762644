//! The one resolver: says what a name means, with no build and no language server.
//!
//! [`read`] turns a file's tree into [`Symbols`]. A [`Resolver`] follows a reference through scopes, imports,
//! packages, inheritance and stated types, and reads other files only as it needs them. The word index picks those.
//! In doubt it declines: see [`Answer`].

mod calls;
mod files;
pub(crate) mod judged;
mod members;
mod modules;
mod read;
mod scopes;
mod store;
pub(crate) mod symbols;
#[cfg(test)]
mod tests;
mod uses;
mod values;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use foldhash::HashMap;

pub(crate) use self::calls::{Misfit, fit};
use self::files::Files;
pub(crate) use self::files::{File, family_of};
pub(crate) use self::modules::{Built, module_word};
pub(crate) use self::read::examine;
use self::read::read;
pub(crate) use self::store::Store;
pub(crate) use self::symbols::Symbols;
use self::symbols::{Def, Kind, Ref, Role, Term};
pub(crate) use self::uses::Use;
use crate::change::diff::ChangedFile;
use crate::lang::mentions::{Mentions, Word};
use crate::lang::syntax::Item;
use crate::{Change, Options, RepoPath, Result, Side};

/// One answer waits for no more others than this.
const DEPTH: u32 = 40;

/// A definition in a file.
#[derive(Clone)]
pub(crate) struct Id {
    pub file: Arc<File>,
    pub number: u32,
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && self.number == other.number
    }
}

impl Id {
    pub fn new(file: &Arc<File>, number: u32) -> Self {
        Self { file: file.clone(), number }
    }

    pub fn def(&self) -> &Def {
        self.file.def(self.number)
    }

    /// Its file, and the row of its name.
    pub fn place(&self) -> (RepoPath, u32) {
        (self.file.path.clone(), self.def().row)
    }

    /// The definition of an entity of the file's outline.
    pub fn of_item(file: &Arc<File>, item: &Item) -> Option<Self> {
        let names = [Word::of(item.identifier()?), file.family.constructor()];
        let names = &names[..if item.is_called() { 2 } else { 1 }];
        let place = |def: &u32| file.def(*def).at as usize;
        let own = names.iter().flat_map(|&name| file.named(name)).filter(|def| item.bytes.contains(&place(def)));
        own.min_by_key(|def| (file.def(**def).kind == Kind::Import, place(def))).map(|&def| Self::new(file, def))
    }
}

/// A folder or a namespace, whose members lie in many files.
#[derive(Clone, PartialEq)]
pub(crate) enum Package {
    Folder(RepoPath),
    /// Its whole path and its last word. It may as well be a type from outside.
    Namespace(Word, Word),
}

/// What a reference means.
#[derive(Clone)]
pub(crate) enum Answer {
    /// This, by the language's rules. Several are forms of one thing, such as a getter and its setter.
    Sure(Vec<Id>),
    /// One of these, such as overloads that the arguments do not tell apart.
    Likely(Vec<Id>),
    Package(Package),
    /// Something that is not in the repository.
    Outside,
    /// Nothing, where it was looked for. If `is_open`, something unseen may provide it, such as a library's class.
    Missing {
        is_open: bool,
    },
    Unknown,
}

impl Answer {
    /// All that it may mean.
    pub fn ids(&self) -> &[Id] {
        match self {
            Self::Sure(ids) | Self::Likely(ids) => ids,
            _ => &[],
        }
    }

    pub fn sure(&self) -> &[Id] {
        if let Self::Sure(ids) = self { ids } else { &[] }
    }

    /// This answer, or if nothing was found, the next place's.
    fn or(self, next: impl FnOnce() -> Self) -> Self {
        let Self::Missing { is_open } = self else { return self };
        match next() {
            Self::Missing { is_open: also } => Self::Missing { is_open: is_open || also },
            found => found,
        }
    }
}

const ABSENT: Answer = Answer::Missing { is_open: false };

/// The names of both sides of a change. It learns as it is asked, so it is for one thread at a time.
pub(crate) struct Names {
    files: Files,
    /// For each side, by a file's number and a reference's.
    answers: [RefCell<HashMap<(u32, u32), Answer>>; 2],
    /// For each side, by a file's number and an expression's, or the complement of a definition's.
    values: [RefCell<HashMap<(u32, u32), values::Value>>; 2],
    modules: [modules::Known; 2],
    depth: Cell<u32>,
    /// How many more references the searches for uses may look at.
    steps_left: Cell<usize>,
}

impl Names {
    /// `changed` has each changed file, with the sides that were read already. Any other is read when it is needed.
    pub fn new(change: &Change, changed: Vec<(&ChangedFile, [Option<Symbols>; 2])>, options: &Options) -> Self {
        let (answers, values, modules, depth) = Default::default();
        let steps_left = Cell::new(crate::base::limits::NAME_STEPS);
        Self { files: Files::new(change, changed, options), answers, values, modules, depth, steps_left }
    }

    /// For questions after the review.
    pub fn of(change: &Change, options: &Options) -> Result<Self> {
        let changed = crate::change::diff::changed_files(change, &options.cancel, &mut Vec::new())?;
        Ok(Self::new(change, changed.iter().map(|file| (file, [None, None])).collect(), options))
    }

    pub fn mentions(&self) -> &Mentions {
        &self.files.mentions
    }

    pub fn on(&self, side: Side) -> Resolver<'_> {
        Resolver { names: self, side }
    }

    /// Lets the questions that follow read as much as the first could.
    pub fn renew(&self) {
        self.files.renew();
        self.steps_left.set(crate::base::limits::NAME_STEPS);
    }
}

/// Answers by the files of one side.
#[derive(Clone, Copy)]
pub(crate) struct Resolver<'a> {
    names: &'a Names,
    side: Side,
}

/// A question for a name.
#[derive(Clone, Copy)]
struct Ask<'a> {
    name: Word,
    role: Role,
    file: &'a Arc<File>,
    /// The reference in that file, with its number, if one asks.
    by: Option<(u32, &'a Ref)>,
}

impl<'a> Ask<'a> {
    fn new(name: Word, role: Role, file: &'a Arc<File>) -> Self {
        Self { name, role, file, by: None }
    }
}

impl Resolver<'_> {
    /// What a reference means. The file may be the other side's, to ask what its text would mean on this one.
    pub fn answer(self, file: &Arc<File>, number: u32) -> Answer {
        let (answers, key) = (&self.names.answers[self.side as usize], (file.number, number));
        if let Some(known) = answers.borrow().get(&key) {
            return known.clone();
        }
        self.deeper(Answer::Unknown, || {
            // A question that leads back to itself finds this.
            answers.borrow_mut().insert(key, Answer::Unknown);
            let answer = self.find(file, number);
            answers.borrow_mut().insert(key, answer.clone());
            answer
        })
    }

    fn find(self, file: &Arc<File>, number: u32) -> Answer {
        let reference = file.reference(number);
        let ask = Ask { name: reference.name, role: reference.role, file, by: Some((number, reference)) };
        let found = match file.term(reference.of) {
            Term::Bare => self.in_scope(ask, reference.scope),
            Term::Root => self.in_root(ask),
            Term::Specifier(path) => self.by_path(file, &file.specifiers[path as usize]),
            Term::Children => self.child_module(file, reference),
            _ => self.member(&self.value(file, reference.of), ask),
        };
        self.overload(found, ask)
    }

    fn deeper<T>(self, otherwise: T, work: impl FnOnce() -> T) -> T {
        let depth = self.names.depth.get();
        if depth >= DEPTH {
            return otherwise;
        }
        self.names.depth.set(depth + 1);
        let value = work();
        self.names.depth.set(depth);
        value
    }
}
