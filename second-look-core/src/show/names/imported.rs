//! Spells out the names that a file takes from libraries.

use std::sync::Arc;

use crate::base::text::word_at;
use crate::lang::names::symbols::{Expr, Family, Kind, Role, Term};
use crate::lang::names::{File, Resolver};

/// The rest of a longer name is members of members, which no inventory lists.
const STEPS: usize = 8;

/// One file, with its text.
pub(super) struct Imported<'a> {
    pub names: Resolver<'a>,
    pub file: &'a Arc<File>,
    pub source: &'a str,
}

impl Imported<'_> {
    /// Each dotted name in full, with its line.
    pub fn names(&self) -> Vec<(String, u32)> {
        let file = self.file;
        // A name that another goes on from is part of that one. Go's inventories list only a package's own members.
        let mut is_inner = vec![false; file.refs.len()];
        for reference in &file.refs {
            let goes_on = file.family != Family::Rust || reference.is_path || reference.role == Role::Import;
            if let Some(before) = self.before(reference.of).filter(|_| goes_on && file.family != Family::Go) {
                is_inner[before as usize] = true;
            }
        }
        let mut ends: Vec<u32> = (0..file.refs.len() as u32).filter(|&number| !is_inner[number as usize]).collect();
        ends.sort_by_key(|&number| file.reference(self.steps(number)[0]).at.max(self.import_at(number)));
        ends.into_iter().filter_map(|number| Some((self.full(number)?, file.reference(number).row + 1))).collect()
    }

    /// The namespaces of a C# file's usings.
    pub fn namespaces(&self) -> Vec<String> {
        let globs = self.file.globs.iter().filter(|_| self.file.family == Family::CSharp);
        globs.filter_map(|&(_, path)| Some(self.spelled(&self.steps(self.before(path)?)).join("."))).collect()
    }

    fn import_at(&self, number: u32) -> u32 {
        Some(self.file.reference(number)).filter(|it| it.role == Role::Import).map_or(0, |it| it.at)
    }

    fn before(&self, of: Expr) -> Option<u32> {
        self.file.head_of(of).filter(|&before| self.file.reference(before).args.is_none())
    }

    /// The references of the dotted name that ends in this one, in order.
    fn steps(&self, last: u32) -> Vec<u32> {
        let steps = std::iter::successors(Some(last), |&step| self.before(self.file.reference(step).of));
        let mut steps: Vec<u32> = steps.take(STEPS + 1).collect();
        steps.reverse();
        steps
    }

    fn spelled(&self, steps: &[u32]) -> Vec<String> {
        let spelled = |&step: &u32| {
            let step = self.file.reference(step);
            let word = word_at(self.source, step.at as usize);
            match self.file.term(step.of) {
                Term::Specifier(path) => self.file.specifiers[path as usize].clone(),
                _ if step.role == Role::Attribute && !word.ends_with("Attribute") => format!("{word}Attribute"),
                _ if step.arity > 0 && self.file.family == Family::CSharp => format!("{word}`{}", step.arity),
                _ => word.to_owned(),
            }
        };
        steps.iter().map(spelled).collect()
    }

    /// The name from its library's root, unless it is the file's own or the project's by how it is written.
    fn full(&self, last: u32) -> Option<String> {
        let (file, family) = (self.file, self.file.family);
        let (own, end) = (self.steps(last), file.reference(last));
        let binding = (file.reference(own[0]).of == Expr::BARE).then(|| self.names.binding(file, own[0])).flatten();
        let steps = match binding.map(|def| file.def(def)) {
            Some(import) if import.kind == Kind::Import => {
                [self.steps(self.before(import.value)?), own[1..].to_vec()].concat()
            }
            Some(_) => return None,
            None => own.clone(),
        };
        let (first, words) = (file.reference(steps[0]), self.spelled(&steps));
        let (start, is_import) = (file.term(first.of), end.role == Role::Import);
        let is_long = steps.len() > 1 && steps.len() <= STEPS;
        let is_theirs = match family {
            Family::Python => start == Term::Root && is_long && (end.role != Role::Type || binding.is_some()),
            Family::Go => {
                matches!(start, Term::Specifier(_)) && steps.len() == 2 && words[1].starts_with(char::is_uppercase)
            }
            Family::Rust => {
                let is_crate =
                    words[0].starts_with(char::is_lowercase) && !["std", "core", "alloc"].contains(&&*words[0]);
                let is_path = own.len() == 1 || end.is_path || is_import;
                let is_glob = file.globs.iter().any(|&(_, all)| self.before(all) == Some(last));
                matches!(start, Term::Bare | Term::Root) && is_long && is_crate && is_path && !is_glob
            }
            _ => {
                let is_type = matches!(end.role, Role::Type | Role::Attribute);
                !is_import
                    && words[0].starts_with(char::is_uppercase)
                    && (is_type || is_long)
                    && matches!(start, Term::Bare | Term::Root)
            }
        };
        is_theirs.then(|| words.join(if family == Family::Rust { "::" } else { "." }))
    }
}
