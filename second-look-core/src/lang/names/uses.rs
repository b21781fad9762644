//! Finds the references that mean a definition.

use std::sync::Arc;

use super::modules::WHOLE_EXPORT;
use super::symbols::{EXPORTS, Expr, Family, Kind, Ref, Role, flag};
use super::{Answer, File, Id, Resolver, module_word};
use crate::base::limits;
use crate::lang::mentions::Word;
use crate::lang::role;
use crate::{RepoPath, Side};

/// A definition is searched for under no more names than this.
const ALIASES: usize = 4;

/// A reference in a file.
#[derive(Clone)]
pub(crate) struct Use {
    pub file: Arc<File>,
    pub number: u32,
}

impl Use {
    pub fn reference(&self) -> &Ref {
        self.file.reference(self.number)
    }

    pub fn is_in_test(&self) -> bool {
        role::Role::of(&self.file.path) == role::Role::Test
            || self.file.owners(self.reference().scope).any(|owner| self.file.def(owner).is(flag::TEST))
    }

    /// Whether it is the last step of an import, which names the definition and does nothing with it.
    pub fn is_import(&self) -> bool {
        self.reference().role == Role::Import
    }
}

#[derive(Default)]
pub(crate) struct Uses {
    pub sure: Vec<Use>,
    /// Calls of what it overrides, of one of its overloads, or of a method of its name on an unknown value.
    pub likely: Vec<Use>,
    /// Whether the search stopped before it had read every file that mentions the name.
    pub is_cut: bool,
}

impl Resolver<'_> {
    /// The files that may name a definition by `word`, the likeliest first, and whether those are all.
    pub fn mentioning(self, id: &Id, word: Word) -> (Vec<Arc<File>>, bool) {
        let (home, def, root) = (&id.file, id.def(), RepoPath::default());
        let holder = home.holder(def);
        let is_partial = holder.is_some_and(|holder| home.def(holder).is(flag::PARTIAL));
        let is_exported = || {
            let is_handed_on = |&own: &u32| home.def(own).scope == EXPORTS || home.def(own).kind == Kind::Import;
            home.named(def.name).iter().any(is_handed_on) || home.aliases_of(def.name).next().is_some()
        };
        if home.is_local(def)
            || def.is(flag::PRIVATE) && !is_partial
            || home.family == Family::JavaScript && holder.is_none() && !is_exported()
        {
            return (self.file(&home.path).into_iter().collect(), true);
        }
        let all = self.holding(home.family, [word; 2], &root);
        if all.len() <= limits::FILES_PER_NAME {
            return self.nearest(&all, &home.path, limits::FILES_PER_NAME);
        }
        let with_owner = holder.map(|holder| self.holding(home.family, [word, home.type_name(holder)], &root));
        let mut files = self.nearest(&with_owner.unwrap_or(all), &home.path, limits::FILES_PER_NAME).0;
        let changed = self.changed_mentioning(id, word).0;
        let further: Vec<_> =
            changed.into_iter().filter(|it| files.iter().all(|near| near.number != it.number)).collect();
        files.extend(further);
        (files, false)
    }

    /// The same, among the changed files alone.
    fn changed_mentioning(self, id: &Id, word: Word) -> (Vec<Arc<File>>, bool) {
        let (mut files, is_all) =
            self.nearest(self.names.files.changed_with(Side::Head, word), &id.file.path, limits::FILES_PER_NAME);
        files.retain(|file| file.family == id.file.family);
        (files, is_all)
    }

    /// Whether a file has to do with a member's type: it names that type, or lies beside it.
    pub fn knows_owner(self, file: &Arc<File>, member: &Id) -> bool {
        let names_it = |holder: u32| !file.refs_to(member.file.type_name(holder)).is_empty();
        file.path.parent() == member.file.path.parent() || member.file.holder(member.def()).is_some_and(names_it)
    }

    /// The references of some name in a file, unless too many have been looked at.
    pub fn references(self, file: &Arc<File>, name: Word) -> Option<impl Iterator<Item = Use>> {
        let numbers = file.refs_to(name);
        self.names.steps_left.set(self.names.steps_left.get().checked_sub(numbers.len() + 1)?);
        Some(numbers.iter().map(|&number| Use { file: file.clone(), number }))
    }

    /// Every reference that may mean a definition by its name or by an alias, and whether those are all.
    /// Only changed files can use one that `is_new`.
    pub fn candidates(self, id: &Id, is_new: bool) -> (Vec<Use>, bool) {
        let (home, def) = (&id.file, id.def());
        let constructed = home.holder(def).filter(|_| def.name == home.family.constructor());
        let name = constructed.map_or(def.name, |class| home.def(class).name);
        // Each word that picks files, with the name that those files use.
        let mut searches = vec![(name, name)];
        let (mut found, mut is_all, mut next) = (Vec::new(), true, 0);
        let mut seen: Vec<(u32, Word)> = Vec::new();
        while let Some(&(word, name)) = searches.get(next).filter(|_| next < ALIASES) {
            next += 1;
            let (mut files, is_complete) =
                if is_new { self.changed_mentioning(id, word) } else { self.mentioning(id, word) };
            is_all &= is_complete;
            files.extend((next == 1).then(|| self.file(&home.path)).flatten());
            for file in files {
                let mut names = vec![name];
                names.extend(constructed.map(|_| def.name));
                while let Some(name) = names.pop() {
                    if seen.contains(&(file.number, name)) {
                        continue;
                    }
                    seen.push((file.number, name));
                    match self.references(&file, name) {
                        Some(references) => found.extend(references),
                        None => return (found, false),
                    }
                    for alias in file.aliases_of(name) {
                        names.push(alias.name);
                        let is_offered = if file.family == Family::JavaScript {
                            alias.scope == EXPORTS
                        } else {
                            !file.is_local(alias)
                        };
                        // A module's default or whole export is found by the module's name.
                        let search = match alias.name {
                            name if name == Word::of("default") => (module_word(&file.path), name),
                            name if name == Word::of(WHOLE_EXPORT) => {
                                (module_word(&file.path), module_word(&file.path))
                            }
                            name => (name, name),
                        };
                        searches.extend((is_offered && !searches.contains(&search)).then_some(search));
                    }
                }
            }
        }
        (found, is_all && next == searches.len())
    }

    /// `is_plain` says that its name is one that many types have, so that the name alone suggests nothing.
    pub fn uses(self, id: &Id, is_new: bool, is_plain: bool) -> Uses {
        let is_member = id.file.holder(id.def()).is_some();
        let is_constructor = is_member && id.def().name == id.file.family.constructor();
        let overridden = if is_member && !is_constructor { self.above(id, id.def().name) } else { Answer::Unknown };
        // Unchanged code can reach a new member that takes the place of an inherited one.
        let (candidates, is_all) = self.candidates(id, is_new && overridden.ids().is_empty());
        let mut uses = Uses { is_cut: !is_all, ..Uses::default() };
        for candidate in candidates {
            let (file, number) = (&candidate.file, candidate.number);
            let answer = if is_constructor { self.callee(file, number) } else { self.answer(file, number) };
            let is_guess = || is_member && !is_plain && !is_constructor && candidate.reference().of != Expr::BARE;
            match answer {
                Answer::Sure(ids) if ids.contains(id) => uses.sure.push(candidate),
                Answer::Unknown | Answer::Missing { is_open: true } if is_guess() => uses.likely.push(candidate),
                answer if answer.ids().iter().any(|it| it == id || overridden.ids().contains(it)) => {
                    uses.likely.push(candidate)
                }
                _ => {}
            }
        }
        uses
    }
}
