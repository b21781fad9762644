//! Looks a name up in the scopes around it.

use std::sync::Arc;

use super::symbols::{Def, Expr, FILE, Family, Kind, Role, Term, flag};
use super::values::Value;
use super::{ABSENT, Answer, Ask, File, Id, Package, Resolver};
use crate::RepoPath;
use crate::lang::mentions::Word;

/// The scopes that one search through globs has been to, by their file's number and their own.
type Seen = Vec<(u32, u32)>;

/// A search through globs looks in no more scopes than this.
const GLOBS: usize = 200;

/// Some file may define its own macro of such a name, but seldom for the others.
const STANDARD_MACROS: &str = "assert assert_eq assert_ne format matches panic print println eprintln vec write writeln \
    Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd";

impl Ask<'_> {
    /// Whether the asking reference is a step of this path, and so cannot mean what the path brings in.
    fn is_step_of(&self, file: &Arc<File>, path: Expr) -> bool {
        self.by.is_some_and(|(number, _)| Arc::ptr_eq(file, self.file) && file.steps(path).any(|step| step == number))
    }

    /// Whether such a definition can stand where the name does.
    fn admits(&self, def: &Def) -> bool {
        let is_member = self.by.is_some_and(|(_, by)| by.of != Expr::BARE && !by.is_path);
        let family = self.file.family;
        if family == Family::CSharp && def.kind == Kind::Type && self.by.is_some_and(|(_, by)| by.arity != def.arity) {
            return false;
        }
        match (family, self.role, def.kind) {
            (_, Role::Import, _) | (Family::Python | Family::Go | Family::Other(_), ..) => true,
            (_, role, kind) if role == Role::Macro || kind == Kind::Macro => role == Role::Macro && kind == Kind::Macro,
            (_, Role::Type | Role::Attribute, kind) => matches!(kind, Kind::Type | Kind::Module),
            (Family::Java, role, kind) => (role == Role::Function) == (kind == Kind::Function),
            (Family::Rust, role, kind) if is_member => (role == Role::Function) == (kind == Kind::Function),
            (Family::Rust, _, Kind::Module) | (Family::CSharp, Role::Function, Kind::Type) => false,
            _ => true,
        }
    }
}

impl Resolver<'_> {
    /// What a bare name means in a scope of the asking file.
    pub(super) fn in_scope(self, ask: Ask<'_>, from: u32) -> Answer {
        let (file, family) = (ask.file, ask.file.family);
        let mut answer = ABSENT;
        for scope in file.outwards(from) {
            let owner = file.scope(scope).owner.map(|owner| Id::new(file, owner));
            let kind = owner.as_ref().map(|owner| owner.def().kind);
            answer = answer.or(|| match (kind, &owner) {
                (Some(Kind::Type), Some(class)) if family.has_overloads() => self.in_type(class, ask),
                (Some(Kind::Type | Kind::Impl), _) => {
                    let is_own_body = family == Family::Python && scope == from;
                    let is_seen = |def: &Def| match is_own_body {
                        true => !def.is(flag::ASSIGNED),
                        // Of a type's own scope, only its type parameters are in sight.
                        false => def.kind == Kind::Type && def.inner.is_none() && !def.is(flag::STATED),
                    };
                    let seen = file.named_in(ask.name, scope).iter().filter(|&&def| is_seen(file.def(def)));
                    self.among(seen.map(|&def| Id::new(file, def)).collect(), ask)
                }
                _ => self
                    .declared_in(file, scope, ask)
                    .or(|| self.around(scope, owner.as_ref(), ask))
                    .or(|| self.through_globs(file, scope, ask, &mut Seen::new())),
            });
            // A Rust module sees only the macros of the one around it.
            let is_last = family == Family::Rust && kind == Some(Kind::Module) && ask.role != Role::Macro;
            if is_last || !matches!(answer, Answer::Missing { .. }) {
                break;
            }
        }
        answer.or(|| self.beyond_the_file(ask)).or(|| if file.may_hide(ask.name) { Answer::Unknown } else { ABSENT })
    }

    /// What other files add to a scope.
    fn around(self, scope: u32, owner: Option<&Id>, ask: Ask<'_>) -> Answer {
        match (ask.file.family, owner.map(Id::def)) {
            (Family::Go, _) if scope == FILE => {
                self.in_go_package(&ask.file.path.parent().unwrap_or_default(), Some(ask.file.package), ask)
            }
            (Family::Java | Family::CSharp, Some(def)) if def.kind == Kind::Namespace || scope == FILE => {
                self.in_namespace(def.name, ask)
            }
            _ => ABSENT,
        }
    }

    fn beyond_the_file(self, ask: Ask<'_>) -> Answer {
        match (ask.file.family, ask.role) {
            (Family::Rust, Role::Type | Role::Import) => self.rust_crate(ask),
            (Family::Rust, Role::Macro) if STANDARD_MACROS.split(' ').any(|name| Word::of(name) == ask.name) => {
                Answer::Outside
            }
            (Family::Rust, Role::Macro) => self.anywhere(ask, ask.name.declared(), Answer::Sure),
            // A project can take in namespaces for all its files.
            (Family::CSharp, Role::Type | Role::Value) => self.anywhere(ask, ask.name.declared(), Answer::Likely),
            (Family::Other(_), _) => self.anywhere(ask, ask.name, Answer::Likely),
            _ => ABSENT,
        }
    }

    /// What the nearest files that hold `word` define at their top under the name.
    fn anywhere(self, ask: Ask<'_>, word: Word, as_one: fn(Vec<Id>) -> Answer) -> Answer {
        let entries = self.holding(ask.file.family, [word; 2], &RepoPath::default());
        let (files, is_all) = self.nearest(&entries, &ask.file.path, super::modules::DECLARING_FILES);
        let at_top = |file: &Arc<File>| {
            let is_top = |def: &Def| !file.is_local(def) && file.holder(def).is_none() && def.kind != Kind::Import;
            let defs = file.named(ask.name).iter().filter(|&&def| is_top(file.def(def)) && ask.admits(file.def(def)));
            defs.map(|&def| Id::new(file, def)).collect::<Vec<_>>()
        };
        match files.iter().flat_map(at_top).collect::<Vec<_>>() {
            ids if ids.is_empty() && !is_all => Answer::Unknown,
            ids if ids.is_empty() => Answer::Missing { is_open: true },
            ids if ids.len() == 1 && is_all => as_one(ids),
            ids => Answer::Likely(ids),
        }
    }

    /// What one scope itself declares.
    pub(super) fn declared_in(self, file: &Arc<File>, scope: u32, ask: Ask<'_>) -> Answer {
        let all = file.named_in(ask.name, scope);
        let at = ask.by.filter(|_| Arc::ptr_eq(file, ask.file)).map_or(u32::MAX, |(_, by)| by.at);
        // Of locals that come into scope one after the other, the last hides the rest.
        let is_latest = |&&def: &&u32| (1..=at).contains(&file.def(def).from) && ask.admits(file.def(def));
        let started = &all[..all.partition_point(|&def| file.def(def).at <= at).min(all.len())];
        let defs: Vec<Id> = match started.iter().rev().find(is_latest) {
            Some(&latest) => vec![Id::new(file, latest)],
            None => {
                all.iter().take(GLOBS).filter(|&&def| file.def(def).from == 0).map(|&def| Id::new(file, def)).collect()
            }
        };
        self.among(defs, ask).or(|| Answer::Missing { is_open: file.scope(scope).is_open })
    }

    /// Which of some definitions of the name is meant, with imports followed to their end.
    pub(super) fn among(self, defs: Vec<Id>, ask: Ask<'_>) -> Answer {
        let (mut ids, mut is_sure, mut foreign) = (Vec::<Id>::new(), true, None);
        for id in defs {
            let found = match id.def() {
                def if def.kind != Kind::Import => Answer::Sure(vec![id]),
                def if ask.is_step_of(&id.file, def.value) => continue,
                _ => self.imported(&id),
            };
            is_sure &= !matches!(found, Answer::Likely(_));
            for id in found.ids().iter().filter(|id| ask.admits(id.def())) {
                ids.extend((!ids.contains(id)).then(|| id.clone()));
            }
            if found.ids().is_empty() {
                // The name is bound, whatever became of the import.
                foreign = Some(if matches!(found, Answer::Missing { .. }) { Answer::Unknown } else { found });
            }
        }
        let mut prefer = |wanted: fn(&Def) -> bool| {
            if ids.iter().any(|id| wanted(id.def())) {
                ids.retain(|id| wanted(id.def()));
            }
        };
        prefer(|def| !def.is(flag::ASSIGNED));
        if matches!(ask.role, Role::Value | Role::Function) && ask.file.family != Family::Python {
            prefer(|def| def.kind != Kind::Type);
        }
        match foreign {
            foreign if ids.is_empty() => foreign.unwrap_or(ABSENT),
            Some(_) if ask.file.family == Family::Python => Answer::Likely(ids),
            _ if is_sure => Answer::Sure(ids),
            _ => Answer::Likely(ids),
        }
    }

    /// What an import or an export stands for.
    pub fn imported(self, import: &Id) -> Answer {
        let (file, value) = (&import.file, import.def().value);
        match (file.term(value), file.head_of(value)) {
            (Term::Def(def), _) if file.def(def).kind == Kind::Import => {
                self.deeper(Answer::Unknown, || self.imported(&Id::new(file, def)))
            }
            (Term::Def(def), _) => Answer::Sure(vec![Id::new(file, def)]),
            (_, Some(reference)) => self.answer(file, reference),
            _ => match self.value(file, value) {
                Value::Type(module) => Answer::Sure(vec![module]),
                _ => Answer::Unknown,
            },
        }
    }

    /// What a module offers under the name, itself or through its globs.
    pub(super) fn in_module(self, module: &Id, ask: Ask<'_>, seen: &mut Seen) -> Answer {
        let (file, scope) = (&module.file, module.def().inner.unwrap_or(FILE));
        let submodule = || match file.path.parent().filter(|_| file.path.name().starts_with(b"__init__.")) {
            Some(folder) => self.in_python_folder(&folder, ask.name),
            None => ABSENT,
        };
        let first = if file.family == Family::Python && ask.role == Role::Type { submodule() } else { ABSENT };
        first
            .or(|| self.declared_in(file, scope, ask))
            .or(submodule)
            .or(|| self.through_globs(file, scope, ask, seen))
            .or(|| if file.may_hide(ask.name) { Answer::Unknown } else { ABSENT })
    }

    fn through_globs(self, file: &Arc<File>, scope: u32, ask: Ask<'_>, seen: &mut Seen) -> Answer {
        if file.globs.is_empty() || seen.contains(&(file.number, scope)) {
            return ABSENT;
        }
        if seen.len() >= GLOBS {
            return Answer::Unknown;
        }
        seen.push((file.number, scope));
        let globs = file.globs.iter().filter(|&&(own, all)| own == scope && !ask.is_step_of(file, all));
        let mut next = |all: Expr| match self.value(file, all) {
            Value::Type(module) if module.def().kind == Kind::Module => {
                self.deeper(Answer::Unknown, || self.in_module(&module, ask, seen))
            }
            Value::Package(Package::Namespace(path, _)) => {
                self.in_namespace(path, ask).or(|| Answer::Missing { is_open: true })
            }
            all @ (Value::Type(_) | Value::Package(_)) => self.member(&all, ask),
            _ => Answer::Missing { is_open: true },
        };
        globs.fold(ABSENT, |answer, &(_, all)| answer.or(|| next(all)))
    }

    /// The definition or import in its own file that a bare name is bound by.
    pub fn binding(self, file: &Arc<File>, number: u32) -> Option<u32> {
        let reference = file.reference(number);
        let ask = Ask { name: reference.name, role: reference.role, file, by: Some((number, reference)) };
        let is_seen = |&&def: &&u32| match file.def(def) {
            import if import.kind == Kind::Import => !ask.is_step_of(file, import.value),
            def => {
                def.from <= reference.at
                    && ask.admits(def)
                    && (file.family.has_overloads() || file.holder(def).is_none() || def.kind == Kind::Type)
            }
        };
        file.outwards(reference.scope).find_map(|scope| file.named_in(ask.name, scope).iter().find(is_seen).copied())
    }
}
