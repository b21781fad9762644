//! The packages of Java and the namespaces of C#, which any file can add to.

use std::sync::Arc;

use crate::lang::mentions::Word;
use crate::lang::names::symbols::{Family, Kind, Role};
use crate::lang::names::{ABSENT, Answer, Ask, File, Id, Resolver};
use crate::{Entry, RepoPath};

impl Resolver<'_> {
    /// The types of the name in a namespace. The root's path is [`Word::NONE`].
    pub(in crate::lang::names) fn in_namespace(self, path: Word, ask: Ask<'_>) -> Answer {
        if ask.role == Role::Function {
            return ABSENT;
        }
        let (home, family) = (ask.file, ask.file.family);
        let mut entries = self.holding(family, [ask.name.declared(); 2], &RepoPath::default()).to_vec();
        if family == Family::Java {
            // Only a type that its own package alone can see may be in a file of another name.
            let is_named_so = |entry: &Entry| super::module_word(&entry.path) == ask.name;
            let is_public = entries.iter().any(is_named_so);
            entries
                .retain(|entry| if is_public { is_named_so(entry) } else { entry.path.parent() == home.path.parent() });
        }
        let (files, is_all) = self.nearest(&entries, &home.path, super::DECLARING_FILES);
        let declared = |file: &Arc<File>| {
            let is_in_it = |id: &Id| {
                let owner = file.scope(id.def().scope).owner.map(|owner| file.def(owner));
                id.def().kind == Kind::Type && owner.is_some_and(|it| it.name == path && it.kind != Kind::Type)
            };
            file.named(ask.name).iter().map(|&def| Id::new(file, def)).filter(is_in_it).collect::<Vec<_>>()
        };
        match self.among(files.iter().flat_map(declared).collect(), ask) {
            Answer::Missing { .. } if !is_all => Answer::Unknown,
            answer => answer,
        }
    }
}
