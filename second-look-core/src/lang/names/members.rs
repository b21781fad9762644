//! Looks a name up among the members of a type, and of what it inherits from.

use std::sync::Arc;

use super::modules::DECLARING_FILES;
use super::symbols::{Family, Kind, Passing, Role, flag};
use super::values::Value;
use super::{ABSENT, Answer, Ask, File, Id, Package, Resolver};
use crate::RepoPath;
use crate::lang::mentions::Word;

/// No more types than this are searched for one member.
const ANCESTORS: usize = 40;

/// A C# class has no more parts than this.
const PARTS: usize = 48;

impl Resolver<'_> {
    pub(super) fn member(self, of: &Value, ask: Ask<'_>) -> Answer {
        let found = match (of.base(), ask.file.family) {
            (Value::Type(module), _) if module.def().kind == Kind::Module => {
                return self.in_module(module, ask, &mut Vec::new());
            }
            (Value::Type(class), _) => self.in_type(class, ask),
            (Value::Above(class), _) => self.inherited(self.bases(class), ask),
            (Value::Package(Package::Folder(folder)), Family::Go) => self.in_go_package(folder, None, ask),
            (Value::Package(Package::Folder(folder)), _) => self.in_python_folder(folder, ask.name),
            (Value::Package(Package::Namespace(path, _)), _) if ask.role != Role::Function => {
                let inner = Package::Namespace(path.then(ask.name), ask.name);
                self.in_namespace(*path, ask).or(|| Answer::Package(inner))
            }
            (Value::Package(_) | Value::Outside(_), _) => Answer::Outside,
            _ => Answer::Unknown,
        };
        match (ask.file.family, ask.role, found.ids()) {
            (Family::CSharp, Role::Function, ids)
                if ids.iter().all(|id| id.def().kind == Kind::Function && !self.may_take(id, ask)) =>
            {
                self.extension(of, ask).unwrap_or(found)
            }
            _ => found,
        }
    }

    pub(super) fn in_type(self, class: &Id, ask: Ask<'_>) -> Answer {
        self.inherited(vec![Value::Type(class.clone())], ask)
    }

    /// Searches these types and their bases, the nearest first.
    fn inherited(self, types: Vec<Value>, ask: Ask<'_>) -> Answer {
        let family = ask.file.family;
        let is_constructor = ask.name == family.constructor() && family.has_overloads();
        let takes_arguments = ask.by.is_some_and(|(_, by)| by.args.as_ref().is_none_or(|args| !args.is_empty()));
        let (mut pending, mut seen) = (std::collections::VecDeque::from(types), Vec::new());
        let (mut found, mut is_open) = (Vec::<Id>::new(), false);
        while let Some(next) = pending.pop_front() {
            let Value::Type(class) = next.base() else {
                is_open = true;
                continue;
            };
            if seen.contains(class) || seen.len() >= ANCESTORS {
                is_open |= seen.len() >= ANCESTORS;
                continue;
            }
            seen.push(class.clone());
            match self.own_member(class, ask) {
                Answer::Missing { is_open: also } => is_open |= also,
                // A field that is only assigned to may be declared further up.
                Answer::Sure(ids) if ids.iter().all(|id| id.def().is(flag::ASSIGNED)) => found.extend(ids),
                // Other overloads may be inherited.
                Answer::Sure(ids)
                    if family.has_overloads() && ids[0].def().kind == Kind::Function && !is_constructor =>
                {
                    let has_none = ids.iter().any(|id| id.def().list.is_empty());
                    let new: Vec<Id> =
                        ids.into_iter().filter(|id| !found.iter().any(|it| self.hides(it, id))).collect();
                    found.extend(new);
                    if has_none && !takes_arguments && ask.by.is_some() {
                        break;
                    }
                }
                _ if found.iter().any(|id| id.def().kind == Kind::Function) => {}
                answer => return answer,
            }
            if is_constructor {
                break;
            }
            // Go takes the shallowest member. The others follow each base to its end, the superclass first.
            match family {
                Family::Go => pending.extend(self.bases(class)),
                _ => self.bases(class).into_iter().rev().for_each(|base| pending.push_front(base)),
            }
        }
        match found.first() {
            None => Answer::Missing { is_open },
            // The overload that is called may be one that we cannot see.
            Some(first)
                if is_open && first.def().kind == Kind::Function && !found.iter().any(|id| self.may_take(id, ask)) =>
            {
                Answer::Likely(found)
            }
            Some(_) => Answer::Sure(found),
        }
    }

    /// Whether a method overrides one of its name in a base.
    pub fn hides(self, nearer: &Id, further: &Id) -> bool {
        let (own, other) = (nearer.file.params_of(nearer.def()), further.file.params_of(further.def()));
        own.len() == other.len()
            && own.iter().zip(other).all(|(own, other)| {
                let other = self.type_of(further, other);
                other == Value::Unknown || other.name() == self.type_of(nearer, own).name()
            })
    }

    fn own_member(self, class: &Id, ask: Ask<'_>) -> Answer {
        let parts = self.parts(class);
        let declared = |part: &Id| {
            let defs = part.def().inner.map_or(&[][..], |scope| part.file.named_in(ask.name, scope));
            defs.iter().map(|&def| Id::new(&part.file, def)).collect::<Vec<_>>()
        };
        let is_open =
            |part: &Id| part.file.may_hide(ask.name) || part.def().inner.is_none_or(|it| part.file.scope(it).is_open);
        self.among(parts.iter().flat_map(declared).collect(), ask)
            .or(|| self.in_blocks(class, ask))
            .or(|| Answer::Missing { is_open: parts.iter().any(is_open) })
    }

    /// All the declarations of a type: those of a partial class, or of a TypeScript interface in its file.
    pub(super) fn parts(self, class: &Id) -> Vec<Id> {
        let (home, def) = (&class.file, class.def());
        let is_part = |id: &Id| id.def().kind == Kind::Type && id.def().arity == def.arity && id.def().inner.is_some();
        if def.is(flag::PARTIAL) {
            let path = |id: &Id| id.file.owners(id.def().scope).map(|it| id.file.def(it).name).collect::<Vec<_>>();
            let entries = self.holding(home.family, [def.name.declared(), Word::of("partial")], &RepoPath::default());
            let mut files = self.nearest(&entries, &home.path, PARTS).0;
            files.retain(|file| file.path != home.path);
            let named = [home]
                .into_iter()
                .chain(&files)
                .flat_map(|file| file.named(def.name).iter().map(|&it| Id::new(file, it)));
            return named.filter(|id| is_part(id) && path(id) == path(class)).collect();
        }
        match home.family {
            Family::JavaScript if def.name != Word::NONE => {
                home.named_in(def.name, def.scope).iter().map(|&it| Id::new(home, it)).filter(is_part).collect()
            }
            _ => vec![class.clone()],
        }
    }

    /// The methods of Go and Rust, which stand apart from their type.
    fn in_blocks(self, class: &Id, ask: Ask<'_>) -> Answer {
        let (home, name) = (&class.file, class.def().name);
        if !matches!(home.family, Family::Go | Family::Rust) || name == Word::NONE {
            return ABSENT;
        }
        let within = |file: &Arc<File>| {
            let is_own =
                |&&def: &&u32| file.holder(file.def(def)).is_some_and(|block| self.extends(file, block, class));
            file.named(ask.name).iter().filter(is_own).map(|&def| Id::new(file, def)).collect::<Vec<_>>()
        };
        let mut ids = within(home);
        if ids.is_empty() {
            let folder = home.path.parent().filter(|_| home.family == Family::Go).unwrap_or_default();
            let entries = self.holding(home.family, [ask.name.declared(), name], &folder);
            let (files, is_all) = self.nearest(&entries, &home.path, DECLARING_FILES);
            ids = files.iter().flat_map(within).collect();
            if ids.is_empty() && !is_all {
                return Answer::Unknown;
            }
        }
        // A type's own method comes before a trait's, and the trait is chosen by types that we do not know.
        if ids.iter().any(|id| !id.def().is(flag::OVERRIDE)) {
            ids.retain(|id| !id.def().is(flag::OVERRIDE));
        }
        match self.among(ids, ask) {
            Answer::Sure(ids) if ids.len() > 1 && ids[0].def().is(flag::OVERRIDE) => Answer::Likely(ids),
            answer => answer,
        }
    }

    /// Whether a block gives its methods to a type.
    fn extends(self, file: &Arc<File>, block: u32, class: &Id) -> bool {
        file.def(block).kind == Kind::Impl
            && file.type_name(block) == class.def().name
            && matches!(self.value(file, file.def(block).value).base(), Value::Type(target) if target == class)
    }

    /// What a type inherits from. In Rust, that is the traits that its file implements for it, and what it
    /// dereferences to.
    pub(super) fn bases(self, class: &Id) -> Vec<Value> {
        let listed =
            |id: &Id| id.file.bases_of(id.def()).iter().map(|&base| self.value(&id.file, base)).collect::<Vec<_>>();
        let mut bases: Vec<Value> = self.parts(class).iter().flat_map(listed).collect();
        let file = &class.file;
        if file.family == Family::Rust {
            for &block in file.blocks.iter().filter(|&&block| self.extends(file, block, class)) {
                let target = file.def(block).inner.map_or(&[][..], |scope| file.named_in(Word::of("Target"), scope));
                bases.extend(target.iter().map(|&target| self.value(file, file.def(target).value)));
                bases.extend(listed(&Id::new(file, block)));
            }
        }
        bases
    }

    /// A type and all that it inherits from, and whether those are all known.
    pub fn lineage(self, class: &Id) -> (Vec<Id>, bool) {
        let (mut types, mut is_known, mut next) = (vec![class.clone()], true, 0);
        while let Some(class) = types.get(next).cloned().filter(|_| next < ANCESTORS) {
            for base in self.bases(&class) {
                match base.base() {
                    Value::Type(base) => types.extend((!types.contains(base)).then(|| base.clone())),
                    _ => is_known = false,
                }
            }
            next += 1;
        }
        (types, is_known)
    }

    /// The type that a member belongs to.
    pub fn owner(self, member: &Id) -> Option<Id> {
        let holder = Id::new(&member.file, member.file.holder(member.def())?);
        if holder.def().kind == Kind::Type {
            return Some(holder);
        }
        if let Value::Type(class) = self.value(&holder.file, holder.def().value).base() {
            Some(class.clone())
        } else {
            None
        }
    }

    /// What a member's type inherits under a name. For its own name, that is what it overrides.
    pub fn above(self, member: &Id, name: Word) -> Answer {
        let Some(holder) = member.file.holder(member.def()).map(|holder| Id::new(&member.file, holder)) else {
            return ABSENT;
        };
        let bases = match holder.def().kind {
            Kind::Type if member.file.family != Family::Rust => self.bases(&holder),
            _ => holder.file.bases_of(holder.def()).iter().map(|&base| self.value(&holder.file, base)).collect(),
        };
        self.inherited(bases, Ask::new(name, Role::Import, &member.file))
    }

    /// The C# extension methods of the name that a value can take.
    fn extension(self, of: &Value, ask: Ask<'_>) -> Option<Answer> {
        let entries = self.holding(Family::CSharp, [ask.name.declared(); 2], &RepoPath::default());
        let (files, _) = self.nearest(&entries, &ask.file.path, DECLARING_FILES);
        let (mut ids, mut misfits, mut is_sure) = (Vec::new(), Vec::new(), true);
        for id in files.iter().flat_map(|file| file.named(ask.name).iter().map(|&def| Id::new(file, def))) {
            let Some(extended) = id.file.params_of(id.def()).first().filter(|it| it.passing == Passing::Receiver)
            else {
                continue;
            };
            let fits = self.converts(of, &self.type_of(&id, extended));
            if fits == Some(true) && !self.may_take(&id, ask) {
                misfits.push(id);
            } else if fits != Some(false) && self.may_take(&id, ask) {
                is_sure &= fits.is_some();
                ids.push(id);
            }
        }
        match (&ids[..], &misfits[..]) {
            ([], []) => None,
            ([], _) => Some(Answer::Likely(misfits)),
            _ => Some(if is_sure { Answer::Sure(ids) } else { Answer::Likely(ids) }),
        }
    }
}
