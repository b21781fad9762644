//! Asks the resolver about the head. Its answers are only places, so their text still comes through [`Files`](super::Files).

use std::sync::{Mutex, PoisonError};

use crate::lang::mentions::Word;
use crate::lang::names::symbols::{FILE, Kind};
use crate::lang::names::{Answer, Id, Names, Resolver};
use crate::{Change, Options, RepoPath, Side};

/// A file, and a row of it from 0.
pub(crate) type Place = (RepoPath, u32);

/// The resolver of one change. It is made when it is first asked.
pub(crate) struct Lookup {
    change: Change,
    options: Options,
    names: Mutex<Option<Names>>,
}

#[derive(Default)]
pub(super) struct Uses {
    pub definitions: Vec<Place>,
    pub sure: Vec<Place>,
    pub likely: Vec<Place>,
    /// Whether some files that mention the name were not read.
    pub is_cut: bool,
}

impl Lookup {
    pub(super) fn new(change: &Change, options: Options) -> Self {
        Self { change: change.clone(), options, names: Mutex::default() }
    }

    /// Where the names on these rows of a file are surely defined, outside any function, in the order of the rows.
    pub fn definitions(&self, path: &RepoPath, is_wanted: impl Fn(u32) -> bool) -> Vec<Place> {
        self.ask(|resolver| {
            let file = resolver.file(path)?;
            let mut numbers: Vec<u32> =
                (0..file.refs.len() as u32).filter(|&it| is_wanted(file.reference(it).row)).collect();
            numbers.sort_by_key(|&number| file.reference(number).at);
            let mut places = Vec::new();
            for number in numbers {
                let answers = [resolver.callee(&file, number), resolver.answer(&file, number)];
                let id = answers.iter().find_map(|answer| answer.sure().first()).filter(|id| is_entity(id));
                places.extend(id.map(Id::place).filter(|place| !places.contains(place)));
            }
            Some(places)
        })
    }

    /// The uses of what a file defines under a name, or means by it.
    pub(super) fn uses(&self, path: &RepoPath, name: &str) -> Uses {
        self.ask(|resolver| {
            let (file, word) = (resolver.file(path)?, Word::of(name));
            let mut ids: Vec<Id> = file.named(word).iter().map(|&def| Id::new(&file, def)).filter(is_entity).collect();
            if ids.is_empty() {
                let meant = |&number: &u32| resolver.answer(&file, number).ids().first().cloned().filter(is_entity);
                ids.extend(file.refs_to(word).iter().find_map(meant));
            }
            let mut all = Uses { definitions: ids.iter().map(Id::place).collect(), ..Uses::default() };
            for uses in ids.iter().map(|id| resolver.uses(id, false, false)) {
                for (places, found) in [(&mut all.sure, uses.sure), (&mut all.likely, uses.likely)] {
                    places.extend(found.iter().map(|it| (it.file.path.clone(), it.reference().row)));
                }
                all.is_cut |= uses.is_cut;
            }
            Some(all)
        })
    }

    /// The row that imports or defines a name for the whole of a file, if its uses there all mean that, and it leads
    /// somewhere.
    pub fn binding(&self, path: &RepoPath, name: &str) -> Option<u32> {
        self.ask(|resolver| {
            let file = resolver.file(path)?;
            let row = |&number: &u32| {
                let def = file.def(resolver.binding(&file, number)?);
                let is_lost = matches!(resolver.answer(&file, number), Answer::Missing { .. });
                (!file.is_local(def) && def.kind != Kind::Variable && !is_lost).then_some(def.row)
            };
            let is_import = |number: u32| file.reference(number).role == crate::lang::names::symbols::Role::Import;
            let uses = file.refs_to(Word::of(name)).iter().filter(|&&number| !is_import(number));
            Some(uses.map(row).collect::<Option<Vec<u32>>>()?.first().copied())
        })
    }

    /// In doubt, or if the resolver cannot be made, nothing is known.
    fn ask<T: Default>(&self, question: impl FnOnce(Resolver<'_>) -> Option<T>) -> T {
        let mut names = self.names.lock().unwrap_or_else(PoisonError::into_inner);
        if names.is_none() {
            *names = Names::of(&self.change, &self.options).ok();
        }
        names
            .as_ref()
            .inspect(|names| names.renew())
            .and_then(|names| question(names.on(Side::Head)))
            .unwrap_or_default()
    }
}

fn is_entity(id: &Id) -> bool {
    id.number != FILE
        && !id.file.is_local(id.def())
        && !matches!(id.def().kind, Kind::Import | Kind::Module | Kind::Namespace)
}
