//! The lists of definitions in a file: its top level, and each class, namespace or module.
//!
//! What is under a condition or in a function is in no such list, and so never moves.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use crate::syntax::Outline;

pub(in crate::proof) struct Scope {
    /// The declarations of all that is around it, without white space.
    pub context: String,
    pub owner: Option<usize>,
    pub slots: Vec<Slot>,
}

/// A definition with what leads it, or any other statement or comment.
pub(in crate::proof) struct Slot {
    pub bytes: Range<usize>,
    /// The kind of its node, inside any `export` or decorators.
    pub kind: String,
    pub item: Option<usize>,
}

const NAMESPACES: &[&str] = &["namespace_declaration", "namespace_definition", "linkage_specification"];

fn unwrapped(node: Node<'_>) -> Node<'_> {
    let inner = match node.kind() {
        "export_statement" => node.child_by_field_name("declaration"),
        "decorated_definition" => node.child_by_field_name("definition"),
        _ => None,
    };
    inner.unwrap_or(node)
}

pub(super) fn read(root: Node<'_>, source: &str, outline: &Outline) -> Vec<Scope> {
    let by_end: HashMap<_, _> =
        outline.items.iter().enumerate().map(|(index, item)| ((item.parent, item.bytes.end), index)).collect();
    let mut scopes = Vec::new();
    let mut waiting = vec![(root, String::new(), None)];
    while let Some((list, context, owner)) = waiting.pop() {
        let mut slots: Vec<Slot> = Vec::new();
        for child in list.named_children(&mut list.walk()) {
            let node = unwrapped(child);
            let item = by_end.get(&(owner, child.end_byte())).copied();
            let item = item.filter(|&item| outline.items[item].bytes.start <= child.start_byte());
            let bytes = item.map_or(child.byte_range(), |item| outline.items[item].bytes.clone());
            while slots.pop_if(|lead| lead.bytes.start >= bytes.start).is_some() {}

            let is_container = item.is_some_and(|item| outline.items[item].is_container());
            let body = node
                .child_by_field_name("body")
                .or_else(|| node.named_children(&mut node.walk()).find(|child| child.kind() == "class_body"));
            if let Some(body) = body.filter(|_| is_container || NAMESPACES.contains(&node.kind())) {
                let header = outline.code_in(source, bytes.start..body.start_byte()).flat_map(str::split_whitespace);
                waiting.push((body, format!("{context}{}\n", header.collect::<String>()), item.or(owner)));
            }
            if let Some(name) =
                node.child_by_field_name("name").filter(|_| node.kind() == "file_scoped_namespace_declaration")
            {
                waiting.push((node, format!("{context}namespace{}\n", &source[name.byte_range()]), owner));
            }
            slots.push(Slot { bytes, kind: node.kind().to_owned(), item });
        }
        scopes.push(Scope { context, owner, slots });
    }
    scopes
}
