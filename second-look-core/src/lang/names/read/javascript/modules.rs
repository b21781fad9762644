//! Imports and exports, as ES modules and as CommonJS write them.

use tree_sitter::Node;

use super::{function, is_function};
use crate::lang::mentions::Word;
use crate::lang::names::modules::WHOLE_EXPORT;
use crate::lang::names::read::{Reader, child, children};
use crate::lang::names::symbols::{EXPORTS, Expr, FILE, Kind, Role, Term};

pub(super) fn import(r: &mut Reader<'_>, node: Node<'_>) {
    let required = child(node, "import_require_clause");
    let Some(source) = required.unwrap_or(node).child_by_field_name("source") else { return };
    let module = r.module(source);
    for item in child(node, "import_clause").map(children).unwrap_or_default().into_iter().chain(required) {
        match (item.kind(), item.named_child(0)) {
            ("identifier", _) => {
                let default = r.refer_as(Word::of("default"), item, module, Role::Import);
                r.define_with(item, Kind::Import, default);
            }
            ("named_imports", _) => specifiers(r, item, module, r.scope),
            (_, Some(name)) => _ = r.define_with(name, Kind::Import, module),
            _ => {}
        }
    }
}

/// Defines each of `{ a, b as c }` in `scope`.
fn specifiers(r: &mut Reader<'_>, list: Node<'_>, of: Expr, scope: u32) {
    for specifier in children(list) {
        let Some(name) = specifier.child_by_field_name("name") else { continue };
        let value = r.refer(name, of, Role::Import);
        r.in_scope(scope, |r| {
            r.define_with(specifier.child_by_field_name("alias").unwrap_or(name), Kind::Import, value)
        });
    }
}

pub(super) fn export(r: &mut Reader<'_>, node: Node<'_>) {
    if r.scope != FILE {
        r.inside(node);
        return;
    }
    let module = node.child_by_field_name("source").map(|source| r.module(source));
    if let Some(list) = child(node, "export_clause") {
        return specifiers(r, list, module.unwrap_or(Expr::BARE), EXPORTS);
    }
    if let Some(module) = module {
        return match child(node, "namespace_export").and_then(|all| all.named_child(0)) {
            Some(name) => _ = r.in_scope(EXPORTS, |r| r.define_with(name, Kind::Import, module)),
            None => r.out.globs.push((EXPORTS, module)),
        };
    }
    let (first, default) = (r.out.defs.len() as u32, child(node, "default"));
    let value = r.last(node);
    if node.child_by_field_name("declaration").is_none() {
        let name = if default.is_some() { "default" } else { WHOLE_EXPORT };
        return offer(r, Word::of(name), default.unwrap_or(node), value);
    }
    for def in first..r.out.defs.len() as u32 {
        let declared = r.def(def);
        if declared.scope == FILE && declared.name != Word::NONE {
            let (name, place) = (declared.name, (declared.at, declared.row));
            let value = r.term(Term::Def(def));
            offer(r, default.map_or(name, |_| Word::of("default")), node, value);
            let export = r.def(r.out.defs.len() as u32 - 1);
            (export.at, export.row) = place;
        }
    }
}

fn offer(r: &mut Reader<'_>, name: Word, node: Node<'_>, value: Expr) {
    let is_named = matches!(r.out.term(value), Term::Ref(_) | Term::Def(_));
    let def = r.in_scope(EXPORTS, |r| r.define_as(name, node, if is_named { Kind::Import } else { Kind::Variable }));
    r.def(def).value = value;
}

/// Reads `left = right` if it sets `module.exports` or one of its members.
pub(super) fn assign_export(r: &mut Reader<'_>, left: Node<'_>, right: Node<'_>) -> Option<Expr> {
    let member = left.child_by_field_name("property")?;
    let is_member = matches!(r.field_text(left, "object"), "exports" | "module.exports");
    if is_member && is_function(right) {
        let def = r.in_scope(EXPORTS, |r| r.define(member, Kind::Function));
        function(r, right, def);
        return Some(r.term(Term::Def(def)));
    }
    if !is_member && r.text(left) != "module.exports" {
        return None;
    }
    if !is_member && right.kind() == "object" {
        for item in children(right) {
            match (item.kind(), item.child_by_field_name("key").zip(item.child_by_field_name("value"))) {
                ("shorthand_property_identifier", _) => _ = export_as(r, item, item),
                (_, Some((key, value))) if !is_function(value) => _ = export_as(r, key, value),
                ("spread_element", _) => {
                    let all = r.last(item);
                    r.out.globs.push((EXPORTS, all));
                }
                _ => _ = r.in_scope(EXPORTS, |r| r.read(item)),
            }
        }
        return Some(Expr::UNKNOWN);
    }
    if is_member {
        return Some(export_as(r, member, right));
    }
    let value = r.read(right);
    r.leave_open(EXPORTS);
    offer(r, Word::of(WHOLE_EXPORT), member, value);
    Some(value)
}

fn export_as(r: &mut Reader<'_>, name: Node<'_>, value: Node<'_>) -> Expr {
    let value = r.read(value);
    offer(r, r.word(name), name, value);
    value
}
