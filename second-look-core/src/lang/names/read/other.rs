//! The other languages: their entities are the definitions, and every other identifier is a reference or a local.

use tree_sitter::{Node, Tree};

use super::Reader;
use crate::EntityKind;
use crate::base::text::Text;
use crate::lang::mentions::Word;
use crate::lang::names::symbols::{Expr, FILE, Kind, Role, Term, flag};
use crate::lang::syntax::{Language, Outline};

pub(super) fn read(r: &mut Reader<'_>, language: &Language, tree: &Tree, text: &Text) {
    let outline = Outline::of(language, tree, text, |_| false);
    let mut defs: Vec<u32> = Vec::new();
    for item in &outline.items {
        r.scope = item.parent.and_then(|parent| r.out.def(defs[parent]).inner).unwrap_or(FILE);
        let kind = match item.kind {
            EntityKind::Constant => Kind::Variable,
            _ if item.is_container() => Kind::Type,
            _ => Kind::Function,
        };
        let name = item.identifier();
        let def = r.define_as(name.map_or(Word::NONE, Word::of), tree.root_node(), kind);
        let written = name.and_then(|name| r.source.get(item.declaration.clone())?.find(name));
        let at = item.declaration.start + written.unwrap_or(0);
        let flags = if item.test { flag::TEST } else { 0 } | flag::WRAPPED;
        (r.def(def).at, r.def(def).row, r.def(def).flags) = (at as u32, text.row_of(at), flags);
        r.enter(Some(def));
        // Its bases, and what they give it, are not known.
        r.leave_open(r.scope);
        defs.push(def);
    }
    let (mut cursor, mut parents) = (tree.walk(), Vec::new());
    loop {
        let node = cursor.node();
        if node.kind() == "preproc_include" {
            r.scope = FILE;
            node.child_by_field_name("path").filter(|path| path.kind() == "string_literal").map(|path| r.module(path));
        } else if cursor.goto_first_child() {
            parents.push(node);
            continue;
        } else if let Some(&parent) = parents.last().filter(|_| is_name(node)) {
            let item = outline.item_at(node.start_position().row as u32).map(|item| defs[item]);
            r.scope = item.and_then(|def| r.out.def(def).inner).unwrap_or(FILE);
            if item.is_none_or(|def| {
                r.out.def(def).name != r.word(node) || r.out.def(def).row != node.start_position().row as u32
            }) {
                name(r, node, parent, cursor.field_name().unwrap_or_default());
            }
        }
        while !cursor.goto_next_sibling() {
            if parents.pop().is_none() || !cursor.goto_parent() {
                return;
            }
        }
    }
}

fn is_name(node: Node<'_>) -> bool {
    node.is_named() && (node.kind().contains("identifier") || matches!(node.kind(), "name" | "constant" | "word"))
}

fn name(r: &mut Reader<'_>, node: Node<'_>, parent: Node<'_>, field: &str) {
    let (before, after) =
        (r.source[..node.start_byte()].trim_end(), r.source[node.end_byte()..].trim_start_matches(' '));
    let owner =
        ["?.", "::", "->", "."].iter().find_map(|sign| before.strip_suffix(sign)).filter(|it| !it.ends_with('.'));
    let kind = parent.kind();
    let declares = ["decla", "defin", "param", "enumerator", "preproc_def"].iter().any(|word| kind.contains(word))
        && !node.kind().starts_with("type_")
        && !matches!(field, "type" | "value" | "default_value");
    if owner.is_none() && (declares || after.starts_with("= ")) {
        let def = r.define(node, Kind::Variable);
        return r.def(def).flags = flag::ASSIGNED;
    }
    if node.kind() == "word" && kind != "command_name"
        || before.ends_with('$')
        || after.starts_with(": ") && field == "key"
    {
        return;
    }
    let of = match owner.map(|owner| &owner[owner.trim_end_matches(crate::base::text::is_word_char).len()..]) {
        None => Expr::BARE,
        Some("this" | "self") => r.around(Kind::Type).map_or(Expr::UNKNOWN, |class| r.term(Term::Def(class))),
        Some(owner) if r.out.refs.last().is_some_and(|last| last.name == Word::of(owner)) => {
            r.term(Term::Ref(r.out.refs.len() as u32 - 1))
        }
        Some(_) => Expr::UNKNOWN,
    };
    let name = r.refer(node, of, Role::Value);
    if after.starts_with('(') || kind == "command_name" {
        r.call(name, vec![super::positional(Expr::UNKNOWN, true)]);
    }
}
