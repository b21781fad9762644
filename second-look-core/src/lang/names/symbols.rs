//! All that one file says of names, without its tree or its text.
//!
//! Everything is flat and refers to the rest by number, so that it is quick to store and to read back.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::lang::mentions::Word;
use crate::lang::syntax::Language;

/// Languages whose files can name each other's entities.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Family {
    Python,
    JavaScript,
    Go,
    Rust,
    Java,
    CSharp,
    /// One whose names are followed within a file, and only guessed at between files. It goes by this word.
    Other(Word),
}

impl Family {
    pub fn of(language: &Language) -> Self {
        match language.name {
            "python" => Self::Python,
            "javascript" | "typescript" | "tsx" | "vue" | "svelte" => Self::JavaScript,
            "go" => Self::Go,
            "rust" => Self::Rust,
            "java" => Self::Java,
            "csharp" => Self::CSharp,
            "cpp" => Self::Other(Word::of("c")),
            name => Self::Other(Word::of(name)),
        }
    }

    /// Whether a bare name in a method can mean a member, and functions of one name differ by their parameters.
    pub fn has_overloads(self) -> bool {
        matches!(self, Self::Java | Self::CSharp | Self::Other(_))
    }

    /// Whether its names are followed from file to file.
    pub fn crosses_files(self) -> bool {
        !matches!(self, Self::Other(_))
    }

    /// The name under which a class keeps its constructors.
    pub fn constructor(self) -> Word {
        Word::of(if self == Self::Python { "__init__" } else { "constructor" })
    }
}

/// The scope of the whole file, and the definition that stands for the file as a module.
pub(crate) const FILE: u32 = 0;

/// The scope of what a JavaScript module exports.
pub(crate) const EXPORTS: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Symbols {
    pub family: Family,
    /// The size of the text.
    pub bytes: u32,
    /// The words of the code that has a syntax error or lies too deep, in order.
    pub unread: Vec<Word>,
    /// A Go file's package.
    pub package: Word,
    pub scopes: Vec<Scope>,
    pub defs: Vec<Def>,
    pub refs: Vec<Ref>,
    pub terms: Vec<Term>,
    pub args: Vec<Arg>,
    pub params: Vec<Param>,
    pub bases: Vec<Expr>,
    /// Each scope that takes in all the names of something, with that thing.
    pub globs: Vec<(u32, Expr)>,
    /// The definitions of the kind [`Kind::Impl`].
    pub blocks: Vec<u32>,
    /// Each import or export that gives a name another, with the name that it had.
    pub aliases: Vec<(Word, u32)>,
    /// The paths by which it imports modules.
    pub specifiers: Vec<String>,
    /// The numbers of the definitions, by name and then by scope.
    pub by_name: Vec<u32>,
    /// The numbers of the references, by name and then by place.
    pub refs_by_name: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Scope {
    pub parent: u32,
    /// The definition whose members or locals it holds. A block has none.
    pub owner: Option<u32>,
    /// Whether it may hold names that are not written in it, as when a macro adds some.
    pub is_open: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Kind {
    Module,
    /// A package of Java or a namespace of C#. Its name stands for its whole path.
    Namespace,
    /// A class or any other type. With no scope of its own, it is another name for its `value`.
    Type,
    /// A block that gives methods to the type in its `value`.
    Impl,
    /// Its `value` is what it returns.
    Function,
    Variable,
    Macro,
    /// Another name for its `value`.
    Import,
}

/// What a declaration says beside its name.
pub(crate) mod flag {
    /// Its type is written, not inferred.
    pub const STATED: u16 = 1;
    /// A field that is only assigned to, so a real declaration of it counts for more.
    pub const ASSIGNED: u16 = 1 << 1;
    /// A function that is read like a field.
    pub const PROPERTY: u16 = 1 << 2;
    /// A decorator may have changed what it takes.
    pub const WRAPPED: u16 = 1 << 3;
    pub const OVERRIDE: u16 = 1 << 4;
    pub const PRIVATE: u16 = 1 << 5;
    pub const PARTIAL: u16 = 1 << 6;
    /// A test, or code that exists only for tests.
    pub const TEST: u16 = 1 << 7;
    /// A pytest fixture, or a parameter that one may fill.
    pub const FIXTURE: u16 = 1 << 8;
    /// A function of JavaScript, which may be called with any number of arguments.
    pub const LENIENT: u16 = 1 << 9;
    /// A Python method that is given its class, however it is called.
    pub const CLASS_METHOD: u16 = 1 << 10;
}

/// A name that is declared.
#[derive(Serialize, Deserialize)]
pub(crate) struct Def {
    /// [`Word::NONE`] for a class or function that has none.
    pub name: Word,
    pub kind: Kind,
    pub flags: u16,
    /// The scope that it is declared in.
    pub scope: u32,
    /// The scope of its members or locals.
    pub inner: Option<u32>,
    /// The byte and row of its name.
    pub at: u32,
    pub row: u32,
    /// The byte from which a local is in scope.
    pub from: u32,
    pub value: Expr,
    /// A type's bases, or a function's parameters.
    pub list: Range<u32>,
    /// How many type parameters it has.
    pub arity: u8,
}

impl Def {
    pub fn is(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }
}

/// What may stand where a name does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Value,
    /// A type, or a module that a path goes through.
    Type,
    /// A function that is called or handed on.
    Function,
    Macro,
    /// A step of an import's path.
    Import,
    /// A C# attribute. Its name here ends in `Attribute`, whether or not that is written.
    Attribute,
}

/// A name that is used.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ref {
    pub name: Word,
    pub role: Role,
    pub at: u32,
    pub row: u32,
    pub scope: u32,
    /// What it is a member of. [`Expr::BARE`] if it stands alone.
    pub of: Expr,
    /// Its arguments, if it is called.
    pub args: Option<Range<u32>>,
    /// How many type arguments it has.
    pub arity: u8,
    /// Whether it follows `::`, and so is no method of a value.
    pub is_path: bool,
}

/// The number of a [`Term`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Expr(pub u32);

impl Expr {
    pub const UNKNOWN: Self = Self(0);
    /// No receiver; as a value, null.
    pub const BARE: Self = Self(1);
}

/// An expression or a type, as far as it tells what its members are. A type and its values are not told apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Term {
    Unknown,
    Bare,
    Ref(u32),
    Def(u32),
    /// What calling this reference gives.
    Call(u32),
    /// The bases of this type.
    Super(u32),
    /// A type of the language itself.
    BuiltIn(Word),
    /// A type with its first and its last argument. Lists, maps and tuples are such types.
    Generic([Expr; 3]),
    /// The first argument of a generic type, such as what a Rust `Option` holds.
    First(Expr),
    /// Its last, such as a map's value.
    Last(Expr),
    /// Where absolute paths start.
    Root,
    /// The Python package this many levels above the file's own.
    Up(u8),
    /// The module with this path, by its place in [`Symbols::specifiers`].
    Specifier(u32),
    /// The files of a Rust module's children.
    Children,
    Crate,
    /// The module around a Rust module.
    Parent(Expr),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Arg {
    pub value: Expr,
    /// [`Word::NONE`] if it is given by position.
    pub keyword: Word,
    /// Whether it stands for any number of arguments.
    pub is_spread: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Passing {
    /// `self`, or what a C# extension method extends.
    Receiver,
    Positional,
    Keyword,
    Either,
    /// Any number of further arguments.
    Rest,
    /// Any keyword.
    Keywords,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Param {
    pub name: Word,
    pub at: u32,
    pub passing: Passing,
    pub is_optional: bool,
    pub ty: Expr,
}

fn slice<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

impl Symbols {
    /// Whether it may define a name where the resolver does not look, because some of it could not be read.
    pub fn may_hide(&self, name: Word) -> bool {
        !self.unread.is_empty() && (self.unread.binary_search(&name).is_ok() || !self.named(name).is_empty())
    }

    pub fn def(&self, def: u32) -> &Def {
        &self.defs[def as usize]
    }

    pub fn reference(&self, reference: u32) -> &Ref {
        &self.refs[reference as usize]
    }

    pub fn term(&self, expr: Expr) -> Term {
        self.terms[expr.0 as usize]
    }

    pub fn scope(&self, scope: u32) -> &Scope {
        &self.scopes[scope as usize]
    }

    /// The definitions of a name, in any scope.
    pub fn named(&self, name: Word) -> &[u32] {
        let rest = &self.by_name[self.by_name.partition_point(|&def| self.def(def).name < name)..];
        &rest[..rest.partition_point(|&def| self.def(def).name == name)]
    }

    /// The definitions of a name in one scope, in order.
    pub fn named_in(&self, name: Word, scope: u32) -> &[u32] {
        let all = self.named(name);
        let rest = &all[all.partition_point(|&def| self.def(def).scope < scope)..];
        &rest[..rest.partition_point(|&def| self.def(def).scope == scope)]
    }

    /// The numbers of the references to a name.
    pub fn refs_to(&self, name: Word) -> &[u32] {
        let rest = &self.refs_by_name[self.refs_by_name.partition_point(|&it| self.reference(it).name < name)..];
        &rest[..rest.partition_point(|&it| self.reference(it).name == name)]
    }

    /// The imports and exports that give a name another.
    pub fn aliases_of(&self, name: Word) -> impl Iterator<Item = &Def> {
        let rest = &self.aliases[self.aliases.partition_point(|&(old, _)| old < name)..];
        rest.iter().take_while(move |(old, _)| *old == name).map(|&(_, alias)| self.def(alias))
    }

    pub fn bases_of(&self, def: &Def) -> &[Expr] {
        if def.kind == Kind::Function { &[] } else { slice(&self.bases, &def.list) }
    }

    pub fn params_of(&self, def: &Def) -> &[Param] {
        if def.kind == Kind::Function { slice(&self.params, &def.list) } else { &[] }
    }

    pub fn args_of(&self, reference: &Ref) -> Option<&[Arg]> {
        reference.args.as_ref().map(|args| slice(&self.args, args))
    }

    /// A scope and those around it.
    pub fn outwards(&self, scope: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(scope), |&scope| (scope != FILE).then(|| self.scope(scope).parent))
    }

    /// The definitions around a scope, innermost first.
    pub fn owners(&self, scope: u32) -> impl Iterator<Item = u32> + '_ {
        self.outwards(scope).filter_map(|scope| self.scope(scope).owner)
    }

    /// The type or block that a definition is a member of.
    pub fn holder(&self, def: &Def) -> Option<u32> {
        self.scope(def.scope).owner.filter(|&owner| matches!(self.def(owner).kind, Kind::Type | Kind::Impl))
    }

    /// Whether a definition is in a function or a block, where no other file can name it.
    pub fn is_local(&self, def: &Def) -> bool {
        let owner = |scope: u32| self.scope(scope).owner.map(|owner| self.def(owner).kind);
        self.outwards(def.scope).any(|scope| matches!(owner(scope), None | Some(Kind::Function)))
    }

    /// The reference that an expression is, or is the call of.
    pub fn head_of(&self, expr: Expr) -> Option<u32> {
        match self.term(expr) {
            Term::Ref(reference) | Term::Call(reference) => Some(reference),
            Term::Generic([base, ..]) => self.head_of(base),
            _ => None,
        }
    }

    /// The references of a dotted name, from its last step to its first.
    pub fn steps(&self, expr: Expr) -> impl Iterator<Item = u32> + '_ {
        let step = |expr: Expr| if let Term::Ref(reference) = self.term(expr) { Some(reference) } else { None };
        std::iter::successors(step(expr), move |&reference| step(self.reference(reference).of))
    }

    /// The name that a definition's members know their type by: its own, or that of the type that it extends.
    pub fn type_name(&self, holder: u32) -> Word {
        let def = self.def(holder);
        match self.head_of(def.value).filter(|_| def.kind == Kind::Impl) {
            Some(target) => self.reference(target).name,
            None => def.name,
        }
    }
}
