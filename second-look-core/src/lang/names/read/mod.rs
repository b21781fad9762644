//! Reads a syntax tree into [`Symbols`]. Each language says what its nodes declare and what they refer to.

mod csharp;
mod go;
mod java;
mod javascript;
mod other;
mod python;
mod rust;

use std::collections::BTreeSet;

use tree_sitter::{Node, Tree};

use super::store::Store;
use super::symbols::flag::STATED;
use super::symbols::{Arg, Def, EXPORTS, Expr, FILE, Family, Kind, Param, Passing, Ref, Role, Scope, Symbols, Term};
use crate::base::text::{Text, words};
use crate::lang::examined::{Examined, Trees};
use crate::lang::mentions::Word;
use crate::lang::syntax::{self, Language};
use crate::{Cancel, Side};

/// The readers call themselves, so they go no deeper than this.
const DEPTH: u32 = 120;

/// Reads both sides of a changed file while its trees are at hand.
pub(crate) fn examine(examined: &Examined<'_>, trees: &Trees, store: &Store, cancel: &Cancel) -> [Option<Symbols>; 2] {
    Side::BOTH.map(|side| {
        let version = examined.file.version(side)?;
        let language = syntax::language_of(&version.entry.path, version.text.as_str())?;
        // A Go file that only moves was not parsed, but it takes its names to another package.
        let has_moved = || examined.file.old_path().is_some_and(|old| old.parent() != examined.file.path.parent());
        let is_needed =
            || language.name == "go" && examined.not_done.is_empty() && examined.noise.is_none() && has_moved();
        let tree = trees.get(side).cloned();
        let tree =
            tree.or_else(|| is_needed().then(|| syntax::parse(language, version.text.as_str(), cancel).ok())?)?;
        let read = || Some(read(language, &tree, &version.text));
        // No later change is likely to start from the base's version.
        match side {
            Side::Base => store.get(&version.entry).or_else(read),
            Side::Head => store.get_or_put(&version.entry, read),
        }
    })
}

/// What a file declares and refers to.
pub(super) fn read(language: &Language, tree: &Tree, text: &Text) -> Symbols {
    let family = Family::of(language);
    let (root, source) = (tree.root_node(), text.as_str());
    let mut reader = Reader {
        source,
        out: Symbols {
            family,
            bytes: source.len() as u32,
            unread: misparsed(root, text),
            package: Word::NONE,
            scopes: [FILE, EXPORTS].map(|_| Scope { parent: FILE, owner: Some(FILE), is_open: false }).into(),
            defs: Vec::new(),
            refs: Vec::new(),
            terms: vec![Term::Unknown, Term::Bare],
            args: Vec::new(),
            params: Vec::new(),
            bases: Vec::new(),
            globs: Vec::new(),
            blocks: Vec::new(),
            aliases: Vec::new(),
            specifiers: Vec::new(),
            by_name: Vec::new(),
            refs_by_name: Vec::new(),
        },
        scope: FILE,
        depth: 0,
        this: Expr::UNKNOWN,
        tested: Expr::UNKNOWN,
        is_typed: matches!(language.name, "typescript" | "tsx") || source.contains(" lang=\"ts\""),
        adds_members: source.contains(if family == Family::Java { "lombok." } else { ".prototype" }),
        outer_names: Vec::new(),
        visit: match family {
            Family::Python => python::visit,
            Family::JavaScript => javascript::visit,
            Family::Go => go::visit,
            Family::Rust => rust::visit,
            Family::Java => java::visit,
            Family::CSharp => csharp::visit,
            Family::Other(_) => |_, _| Expr::UNKNOWN,
        },
    };
    let file = reader.define_as(Word::NONE, root, Kind::Module);
    reader.def(file).inner = Some(if family == Family::JavaScript { EXPORTS } else { FILE });
    match family {
        Family::Other(_) => other::read(&mut reader, language, tree, text),
        _ => _ = reader.read(root),
    }
    indexed(reader.out)
}

/// The words of each line that has a syntax error.
fn misparsed(root: Node<'_>, text: &Text) -> Vec<Word> {
    let (mut rows, mut pending) = (BTreeSet::new(), Vec::from_iter(root.has_error().then_some(root)));
    while let Some(node) = pending.pop() {
        let inner: Vec<Node<'_>> = node.children(&mut node.walk()).filter(Node::has_error).collect();
        match node.is_error() || inner.is_empty() {
            true => rows.extend(node.start_position().row as u32..=node.end_position().row as u32),
            false => pending.extend(inner),
        }
    }
    let lines = rows.into_iter().filter(|&row| row < text.line_count()).map(|row| text.line(row));
    lines.flat_map(words).map(Word::of).chain(root.has_error().then_some(Word::NONE)).collect()
}

fn indexed(mut out: Symbols) -> Symbols {
    out.unread.sort_unstable();
    out.unread.dedup();
    let defs = || (0..).zip(&out.defs);
    let old_name = |alias: &Def| match out.term(alias.value) {
        Term::Ref(reference) => Some(out.reference(reference).name),
        Term::Def(def) => Some(out.def(def).name),
        _ => None,
    };
    let imports = defs().filter(|(_, def)| def.kind == Kind::Import);
    let renamed = |(number, def): (u32, &Def)| Some((old_name(def).filter(|&old| old != def.name)?, number));
    let mut aliases: Vec<(Word, u32)> = imports.filter_map(renamed).collect();
    aliases.sort_unstable();
    out.aliases = aliases;
    out.blocks = defs().filter(|(_, def)| def.kind == Kind::Impl).map(|(number, _)| number).collect();
    out.by_name = defs().filter(|(_, def)| def.name != Word::NONE).map(|(number, _)| number).collect();
    out.by_name.sort_by_key(|&it| (out.defs[it as usize].name, out.defs[it as usize].scope));
    out.refs_by_name = (0..out.refs.len() as u32).collect();
    out.refs_by_name.sort_unstable_by_key(|&it| (out.refs[it as usize].name, out.refs[it as usize].at));
    out
}

struct Reader<'s> {
    source: &'s str,
    out: Symbols,
    scope: u32,
    depth: u32,
    /// What `this` or `self` is.
    this: Expr,
    /// What stands before the latest `?.` of C#.
    tested: Expr,
    /// Whether a compiler checks the number of arguments.
    is_typed: bool,
    /// Whether the file's classes may gain members that they do not declare.
    adds_members: bool,
    /// The names that a Python function declares `global` or `nonlocal`, each with its scope.
    outer_names: Vec<(u32, Word)>,
    visit: fn(&mut Reader<'_>, Node<'_>) -> Expr,
}

/// A parameter as it is written.
struct Taken<'t> {
    /// Its name or pattern.
    node: Node<'t>,
    passing: Passing,
    is_optional: bool,
    ty: Expr,
}

/// The named children of a node, without comments.
fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// The children of the node in one field.
fn children_in<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.child_by_field_name(field).map(children).unwrap_or_default()
}

/// All the nodes in one field.
fn all_in<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(field, &mut node.walk()).filter(Node::is_named).collect()
}

/// The first child of a kind, which may be a keyword or a sign.
fn child<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.children(&mut node.walk()).find(|child| child.kind() == kind)
}

fn positional(value: Expr, is_spread: bool) -> Arg {
    Arg { value, keyword: Word::NONE, is_spread }
}

impl<'s> Reader<'s> {
    fn text(&self, node: Node<'_>) -> &'s str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn field_text(&self, node: Node<'_>, field: &str) -> &'s str {
        node.child_by_field_name(field).map_or("", |node| self.text(node))
    }

    fn word(&self, node: Node<'_>) -> Word {
        Word::of(self.text(node).trim_start_matches("r#").trim_start_matches(['#', '@', '$']))
    }

    /// Runs `read` one level further down, unless that is too deep.
    fn deeper<T>(&mut self, otherwise: T, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= DEPTH {
            return otherwise;
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn read(&mut self, node: Node<'_>) -> Expr {
        if self.depth >= DEPTH {
            self.out.unread.extend(words(self.text(node)).map(Word::of));
        }
        self.deeper(Expr::UNKNOWN, |reader| (reader.visit)(reader, node))
    }

    fn field(&mut self, node: Node<'_>, field: &str) -> Expr {
        node.child_by_field_name(field).map_or(Expr::UNKNOWN, |node| self.read(node))
    }

    /// Reads all that is in a node, and gives the value of the last.
    fn last(&mut self, node: Node<'_>) -> Expr {
        // Most nodes need no cursor, which is costly to make.
        match node.named_child_count() {
            0 => Expr::UNKNOWN,
            1 => node.named_child(0).filter(|only| !only.is_extra()).map_or(Expr::UNKNOWN, |only| self.read(only)),
            _ => children(node).into_iter().fold(Expr::UNKNOWN, |_, child| self.read(child)),
        }
    }

    /// Reads all that is in a node whose own value is not known.
    fn inside(&mut self, node: Node<'_>) -> Expr {
        self.last(node);
        Expr::UNKNOWN
    }

    fn each(&mut self, nodes: Vec<Node<'_>>) -> Vec<Expr> {
        nodes.into_iter().map(|node| self.read(node)).collect()
    }

    fn term(&mut self, term: Term) -> Expr {
        self.out.terms.push(term);
        Expr(self.out.terms.len() as u32 - 1)
    }

    fn built_in(&mut self, name: &str) -> Expr {
        self.term(Term::BuiltIn(Word::of(name)))
    }

    fn generic(&mut self, base: Expr, arguments: &[Expr]) -> Expr {
        let (Some(&first), Some(&last)) = (arguments.first(), arguments.last()) else { return base };
        if let Term::Ref(reference) = self.out.term(base) {
            self.out.refs[reference as usize].arity = arguments.len() as u8;
        }
        self.term(Term::Generic([base, first, last]))
    }

    /// A list, a map or a tuple.
    fn collection(&mut self, of: &[Expr]) -> Expr {
        let base = self.built_in("[]");
        self.generic(base, of)
    }

    /// The one type among these that is not null.
    fn one_of(&self, types: &[Expr]) -> Expr {
        let mut others = types.iter().filter(|&&ty| ty != Expr::BARE);
        match (others.next(), others.next()) {
            (Some(&only), None) => only,
            _ => Expr::UNKNOWN,
        }
    }

    /// The item at `index` of a tuple of `count`. Only its ends are known.
    fn nth(&mut self, tuple: Expr, index: usize, count: usize) -> Expr {
        match index {
            _ if tuple == Expr::UNKNOWN => tuple,
            0 => self.term(Term::First(tuple)),
            _ if index + 1 == count => self.term(Term::Last(tuple)),
            _ => Expr::UNKNOWN,
        }
    }

    fn refer(&mut self, node: Node<'_>, of: Expr, role: Role) -> Expr {
        self.refer_as(self.word(node), node, of, role)
    }

    fn refer_as(&mut self, name: Word, node: Node<'_>, of: Expr, role: Role) -> Expr {
        let (at, row) = (node.start_byte() as u32, node.start_position().row as u32);
        let is_path = self.source.get(..at as usize).is_some_and(|before| before.ends_with("::"));
        self.out.refs.push(Ref { name, role, at, row, scope: self.scope, of, args: None, arity: 0, is_path });
        self.term(Term::Ref(self.out.refs.len() as u32 - 1))
    }

    /// The name in one field of a node, as a member of what is in another.
    fn member(&mut self, node: Node<'_>, of: &str, name: &str, role: Role) -> Expr {
        let of = self.field(node, of);
        let of = if of == Expr::BARE { Expr::UNKNOWN } else { of };
        node.child_by_field_name(name).map_or(Expr::UNKNOWN, |name| self.refer(name, of, role))
    }

    /// Gives a reference another role than it was read with.
    fn cast(&mut self, expr: Expr, role: Role) -> Expr {
        let named = if let Term::Generic([base, ..]) = self.out.term(expr) { base } else { expr };
        if let Term::Ref(reference) = self.out.term(named) {
            self.out.refs[reference as usize].role = role;
        }
        expr
    }

    /// A reference to the module that a string names. It goes by the last word of the file's name.
    fn module(&mut self, literal: Node<'_>) -> Expr {
        let path = self.text(literal).trim_matches(['"', '\'', '`']);
        // An address leads out of the repository, and may hold a password.
        self.out.specifiers.push(if path.contains(':') { ":" } else { path }.to_owned());
        let of = self.term(Term::Specifier(self.out.specifiers.len() as u32 - 1));
        self.refer_as(super::modules::word_of(path), literal, of, Role::Import)
    }

    /// Notes that `callee` is called, and gives the result.
    fn call(&mut self, callee: Expr, args: Vec<Arg>) -> Expr {
        let named = if let Term::Generic([base, ..]) = self.out.term(callee) { base } else { callee };
        let Term::Ref(number) = self.out.term(named) else { return Expr::UNKNOWN };
        let start = self.out.args.len() as u32;
        self.out.args.extend(args);
        let reference = &mut self.out.refs[number as usize];
        reference.args = Some(start..self.out.args.len() as u32);
        if reference.role == Role::Value {
            reference.role = Role::Function;
        }
        self.term(Term::Call(number))
    }

    fn def(&mut self, def: u32) -> &mut Def {
        &mut self.out.defs[def as usize]
    }

    fn define(&mut self, node: Node<'_>, kind: Kind) -> u32 {
        self.define_as(self.word(node), node, kind)
    }

    /// Defines what the node's `name` field names, or else something nameless.
    fn define_named(&mut self, node: Node<'_>, kind: Kind) -> u32 {
        match node.child_by_field_name("name") {
            Some(name) => self.define(name, kind),
            None => self.define_as(Word::NONE, node, kind),
        }
    }

    fn define_as(&mut self, name: Word, node: Node<'_>, kind: Kind) -> u32 {
        self.out.defs.push(Def {
            name,
            kind,
            flags: 0,
            scope: self.scope,
            inner: None,
            at: node.start_byte() as u32,
            row: node.start_position().row as u32,
            from: 0,
            value: Expr::UNKNOWN,
            list: 0..0,
            arity: 0,
        });
        self.out.defs.len() as u32 - 1
    }

    fn define_with(&mut self, node: Node<'_>, kind: Kind, value: Expr) -> u32 {
        let def = self.define(node, kind);
        self.def(def).value = value;
        def
    }

    /// A variable whose type is written.
    fn declare(&mut self, node: Node<'_>, ty: Expr) -> u32 {
        let def = self.define_with(node, Kind::Variable, ty);
        self.def(def).flags |= STATED;
        def
    }

    /// The variables that `bind` defines are in scope only from this byte on.
    fn after(&mut self, from: usize, bind: impl FnOnce(&mut Self)) {
        let (first, scope) = (self.out.defs.len(), self.scope);
        bind(self);
        self.out.defs[first..].iter_mut().filter(|def| def.scope == scope).for_each(|def| def.from = from as u32);
    }

    /// Opens a scope, and stays in it.
    fn enter(&mut self, owner: Option<u32>) {
        self.out.scopes.push(Scope { parent: self.scope, owner, is_open: false });
        self.scope = self.out.scopes.len() as u32 - 1;
        if let Some(owner) = owner {
            self.def(owner).inner = Some(self.scope);
        }
    }

    fn within<T>(&mut self, owner: Option<u32>, read: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, this) = (self.scope, self.this);
        self.enter(owner);
        let value = read(self);
        (self.scope, self.this) = (scope, this);
        value
    }

    /// Reads a node in a scope of its own.
    fn block(&mut self, node: Node<'_>) -> Expr {
        self.within(None, |reader| reader.inside(node))
    }

    /// Reads the members of a type.
    fn members(&mut self, def: u32, read: impl FnOnce(&mut Self)) -> Expr {
        let this = self.term(Term::Def(def));
        self.within(Some(def), |reader| {
            reader.this = this;
            read(reader);
        });
        this
    }

    fn in_scope<T>(&mut self, scope: u32, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let value = read(self);
        self.scope = outer;
        value
    }

    fn leave_open(&mut self, scope: u32) {
        self.out.scopes[scope as usize].is_open = true;
    }

    /// The innermost definition of a kind around the place being read.
    fn around(&self, kind: Kind) -> Option<u32> {
        self.out.owners(self.scope).find(|&owner| self.out.def(owner).kind == kind)
    }

    /// The kind of definition that the place being read is directly in.
    fn directly_in(&self) -> Option<Kind> {
        self.out.scope(self.scope).owner.map(|owner| self.out.def(owner).kind)
    }

    fn above(&mut self) -> Expr {
        self.around(Kind::Type).map_or(Expr::UNKNOWN, |class| self.term(Term::Super(class)))
    }

    /// A call of a constructor that does not name its class, such as `super(…)`.
    fn construct(&mut self, node: Node<'_>, class: Expr, args: Vec<Arg>) -> Expr {
        let constructor = self.refer_as(self.out.family.constructor(), node, class, Role::Function);
        self.call(constructor, args);
        class
    }

    fn set_bases(&mut self, def: u32, bases: Vec<Expr>) {
        let start = self.out.bases.len() as u32;
        self.out.bases.extend(bases);
        self.def(def).list = start..self.out.bases.len() as u32;
    }

    fn set_params(&mut self, def: u32, taken: &[Taken<'_>]) {
        let start = self.out.params.len() as u32;
        for &Taken { node, passing, is_optional, ty } in taken {
            let name = if node.named_child_count() == 0 { self.word(node) } else { Word::NONE };
            self.out.params.push(Param { name, at: node.start_byte() as u32, passing, is_optional, ty });
        }
        self.def(def).list = start..self.out.params.len() as u32;
    }

    fn set_returns(&mut self, def: u32, ty: Option<Expr>) {
        let def = self.def(def);
        def.value = ty.unwrap_or(Expr::BARE);
        def.flags |= if ty.is_some() { STATED } else { 0 };
    }

    /// A function that states no type returns what its one `return` does.
    fn returns(&mut self, value: Expr) -> Expr {
        let Some(def) = self.around(Kind::Function).filter(|_| value != Expr::BARE) else { return Expr::UNKNOWN };
        let def = self.def(def);
        if !def.is(STATED) {
            def.value = if def.value == Expr::BARE || def.value == value { value } else { Expr::UNKNOWN };
        }
        Expr::UNKNOWN
    }

    /// Enters a namespace, which lasts until the scope around it ends.
    fn enter_namespace(&mut self, step: Node<'_>, outer: Word) -> Word {
        let name = outer.then(self.word(step));
        let def = self.define_as(name, step, Kind::Namespace);
        self.enter(Some(def));
        name
    }

    /// The words of a dotted name, in order.
    fn steps<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        let (mut steps, mut pending) = (Vec::new(), vec![node]);
        while let Some(node) = pending.pop() {
            match node.kind() {
                "identifier" => steps.push(node),
                _ => pending.extend(children(node).into_iter().rev()),
            }
        }
        steps
    }

    /// A reference for each step of an import's path.
    fn path(&mut self, node: Node<'_>, start: Expr, role: Role) -> Expr {
        self.steps(node).into_iter().fold(start, |of, step| self.refer(step, of, role))
    }
}
