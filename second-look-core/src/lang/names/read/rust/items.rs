//! Rust's items and `use` declarations.

use tree_sitter::Node;

use super::{bind, path};
use crate::base::text::words;
use crate::lang::mentions::Word;
use crate::lang::names::read::{Reader, Taken, all_in, child, children, children_in};
use crate::lang::names::symbols::{Expr, Kind, Passing, Role, Term, flag};

/// The words of a `derive` that gives a type no methods of unknown names.
const PLAIN_DERIVES: &str =
    "derive Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd serde Serialize Deserialize thiserror Error";

pub(super) fn visit(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    match node.kind() {
        "function_item" | "function_signature_item" => function(r, node),
        "struct_item" | "union_item" | "enum_item" | "trait_item" => {
            let def = r.define_named(node, Kind::Type);
            let derives = attributes(r, node).into_iter().filter(|attribute| attribute.starts_with("#[derive"));
            let has_generated =
                derives.flat_map(words).any(|name| !PLAIN_DERIVES.split(' ').any(|plain| plain == name));
            r.members(def, |r| {
                if has_generated {
                    r.leave_open(r.scope);
                }
                generics(r, node);
                let bases = r.each(children_in(node, "bounds"));
                r.set_bases(def, bases);
                match node.child_by_field_name("body") {
                    Some(tuple) if tuple.kind() == "ordered_field_declaration_list" => {
                        let fields = r.each(all_in(tuple, "type"));
                        r.def(def).value = r.collection(&fields);
                    }
                    _ => _ = r.field(node, "body"),
                }
            });
        }
        "enum_variant" => variant(r, node),
        "impl_item" => {
            let def = r.define_as(Word::NONE, node, Kind::Impl);
            r.within(Some(def), |r| {
                generics(r, node);
                r.this = r.field(node, "type");
                r.def(def).value = r.this;
                let implemented = r.each(all_in(node, "trait"));
                r.set_bases(def, implemented);
                r.field(node, "body");
            });
        }
        "field_declaration" | "const_item" | "static_item" | "const_parameter" => {
            let ty = r.field(node, "type");
            node.child_by_field_name("name").map(|name| r.declare(name, ty));
            r.field(node, "value");
        }
        "type_item" | "associated_type" => {
            let def = r.define_named(node, Kind::Type);
            r.def(def).flags = flag::STATED;
            r.def(def).value = r.within(None, |r| {
                generics(r, node);
                r.field(node, "type")
            });
        }
        "mod_item" => module(r, node),
        "macro_definition" => _ = r.define_named(node, Kind::Macro),
        "use_declaration" => _ = node.child_by_field_name("argument").map(|tree| import(r, tree, Expr::BARE)),
        "extern_crate_declaration" => {
            if let Some(name) = node.child_by_field_name("name") {
                let root = r.term(Term::Root);
                let value = r.refer(name, root, Role::Import);
                r.define_with(node.child_by_field_name("alias").unwrap_or(name), Kind::Import, value);
            }
        }
        _ => _ = r.inside(node),
    }
    Expr::UNKNOWN
}

/// The text of each attribute before an item.
fn attributes<'s>(r: &Reader<'s>, node: Node<'_>) -> Vec<&'s str> {
    // Finding a sibling is slow, and most items have no attribute.
    let before = r.source[..node.start_byte()].trim_end();
    if !before.ends_with(']') {
        return Vec::new();
    }
    let leads = |it: &Node<'_>| it.kind() == "attribute_item";
    std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling)
        .take_while(leads)
        .map(|it| r.text(it))
        .collect()
}

fn mark_tests(r: &mut Reader<'_>, node: Node<'_>, def: u32) {
    let is_test = |attribute: &&str| {
        attribute.split(['(', ']']).next().is_some_and(|name| name.ends_with("test"))
            || attribute.starts_with("#[cfg(test")
            || attribute.starts_with("#[cfg(all(test")
    };
    r.def(def).flags |= if attributes(r, node).iter().any(is_test) { flag::TEST } else { 0 };
}

/// A type parameter stands for its first bound.
fn generics(r: &mut Reader<'_>, item: Node<'_>) {
    let first_bound = |r: &mut Reader<'_>, node: Node<'_>| {
        r.each(children_in(node, "bounds")).into_iter().find(|&bound| bound != Expr::UNKNOWN).unwrap_or(Expr::UNKNOWN)
    };
    let mut defs = Vec::new();
    for param in children_in(item, "type_parameters") {
        if param.kind() == "type_parameter" {
            let def = r.define_named(param, Kind::Type);
            r.def(def).value = first_bound(r, param);
            defs.push(def);
        } else {
            r.read(param);
        }
    }
    for predicate in child(item, "where_clause").map(children).unwrap_or_default() {
        let (name, bound) = (Word::of(r.field_text(predicate, "left")), first_bound(r, predicate));
        if let Some(&def) =
            defs.iter().find(|&&def| r.out.def(def).name == name && r.out.def(def).value == Expr::UNKNOWN)
        {
            r.def(def).value = bound;
        }
    }
}

fn function(r: &mut Reader<'_>, node: Node<'_>) {
    let def = r.define_named(node, Kind::Function);
    mark_tests(r, node, def);
    let holder = r.out.holder(r.out.def(def)).map(|holder| r.out.def(holder));
    if holder.is_some_and(|holder| holder.kind == Kind::Impl && !holder.list.is_empty()) {
        r.def(def).flags |= flag::OVERRIDE;
    }
    r.within(Some(def), |r| {
        generics(r, node);
        let mut taken = Vec::new();
        for param in children_in(node, "parameters").into_iter().filter(|param| param.kind() != "attribute_item") {
            let (ty, pattern) = (r.field(param, "type"), param.child_by_field_name("pattern"));
            let passing = match pattern.filter(|pattern| pattern.kind() != "self") {
                Some(pattern) => {
                    bind(r, pattern, ty);
                    Passing::Positional
                }
                None if param.kind() == "variadic_parameter" => Passing::Rest,
                None => Passing::Receiver,
            };
            let is_conditional = attributes(r, param).iter().any(|attribute| attribute.starts_with("#[cfg("));
            taken.push(Taken { node: pattern.unwrap_or(param), passing, is_optional: is_conditional, ty });
        }
        r.set_params(def, &taken);
        let returns = r.field(node, "return_type");
        r.set_returns(def, Some(returns));
        r.field(node, "body");
    });
}

/// A variant is a function, a constant or a struct, whose type is its enum.
fn variant(r: &mut Reader<'_>, node: Node<'_>) {
    let (this, body) = (r.this, node.child_by_field_name("body"));
    r.field(node, "value");
    match body {
        Some(fields) if fields.kind() == "field_declaration_list" => {
            let def = r.define_named(node, Kind::Type);
            r.set_bases(def, vec![this]);
            r.within(Some(def), |r| r.inside(fields));
        }
        Some(fields) => {
            let def = r.define_named(node, Kind::Function);
            let field = |ty| Taken { node: fields, passing: Passing::Positional, is_optional: false, ty };
            let taken: Vec<_> = r.each(all_in(fields, "type")).into_iter().map(field).collect();
            r.set_params(def, &taken);
            r.set_returns(def, Some(this));
        }
        None => _ = node.child_by_field_name("name").map(|name| r.declare(name, this)),
    }
}

fn module(r: &mut Reader<'_>, node: Node<'_>) {
    let Some(name) = node.child_by_field_name("name") else { return };
    if node.child_by_field_name("body").is_some() {
        let def = r.define(name, Kind::Module);
        mark_tests(r, node, def);
        r.within(Some(def), |r| r.field(node, "body"));
        return;
    }
    let placed = attributes(r, node).into_iter().find(|attribute| attribute.contains("path"));
    let of = match placed.and_then(|attribute| attribute.split('"').rfind(|path| path.ends_with(".rs"))) {
        Some(path) => {
            r.out.specifiers.push(path.to_owned());
            Term::Specifier(r.out.specifiers.len() as u32 - 1)
        }
        None => Term::Children,
    };
    let of = r.term(of);
    let file = r.refer(name, of, Role::Import);
    r.define_with(name, Kind::Import, file);
}

/// A branch of a `use`, whose path so far is `start`.
fn import(r: &mut Reader<'_>, tree: Node<'_>, start: Expr) {
    let before =
        |r: &mut Reader<'_>, node: Option<Node<'_>>| node.map_or(start, |node| path(r, node, start, Role::Type));
    r.deeper((), |r| match tree.kind() {
        "use_list" => children(tree).into_iter().for_each(|branch| import(r, branch, start)),
        "scoped_use_list" => {
            let start = before(r, tree.child_by_field_name("path"));
            children_in(tree, "list").into_iter().for_each(|branch| import(r, branch, start));
        }
        "use_wildcard" => {
            let all = before(r, tree.named_child(0));
            r.out.globs.push((r.scope, all));
        }
        _ => {
            let written = tree.child_by_field_name("path").filter(|_| tree.kind() == "use_as_clause").unwrap_or(tree);
            let value = path(r, written, start, Role::Import);
            let own = r.out.head_of(value).map_or(Word::NONE, |last| r.out.reference(last).name);
            let alias = tree.child_by_field_name("alias");
            let place = alias.or(tree.child_by_field_name("name")).unwrap_or(tree);
            let def = r.define_as(alias.map_or(own, |alias| r.word(alias)), place, Kind::Import);
            r.def(def).value = value;
        }
    });
}
