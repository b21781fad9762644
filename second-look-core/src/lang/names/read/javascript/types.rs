//! TypeScript's types, enums and namespaces.

use tree_sitter::Node;

use crate::lang::mentions::Word;
use crate::lang::names::read::{Reader, children, children_in};
use crate::lang::names::symbols::{Expr, Kind, Role};

pub(super) fn visit(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    match node.kind() {
        "type_identifier" => r.refer(node, Expr::BARE, Role::Type),
        "nested_type_identifier" => r.member(node, "module", "name", Role::Type),
        "this_type" => r.this,
        "predefined_type" => match r.text(node) {
            "any" | "unknown" | "object" => Expr::UNKNOWN,
            "void" | "never" => Expr::BARE,
            name => r.built_in(name),
        },
        "type_annotation" | "parenthesized_type" | "readonly_type" | "constraint" | "type_query" | "literal_type" => {
            r.last(node)
        }
        "generic_type" => {
            let (base, arguments) = (r.field(node, "name"), r.each(children_in(node, "type_arguments")));
            r.generic(base, &arguments)
        }
        "array_type" => {
            let item = r.last(node);
            r.collection(&[item])
        }
        "union_type" => {
            let sides = r.each(children(node));
            r.one_of(&sides)
        }
        "intersection_type" => {
            let (def, sides) = (r.define_as(Word::NONE, node, Kind::Type), r.each(children(node)));
            r.set_bases(def, sides);
            r.members(def, |_| {})
        }
        "object_type" => {
            let def = r.define_as(Word::NONE, node, Kind::Type);
            r.members(def, |r| _ = r.inside(node))
        }
        "index_signature" => {
            r.leave_open(r.scope);
            r.within(None, |r| {
                node.child_by_field_name("name").inspect(|&name| _ = r.define(name, Kind::Variable));
                r.inside(node)
            })
        }
        "type_parameter" | "mapped_type_clause" => {
            let (def, bound) = (r.define_named(node, Kind::Type), r.field(node, "constraint"));
            r.def(def).value = bound;
            r.field(node, "type");
            r.field(node, "value")
        }
        "infer_type" => {
            node.named_child(0).inspect(|&name| _ = r.define(name, Kind::Type));
            Expr::UNKNOWN
        }
        "type_alias_declaration" => {
            let def = r.define_named(node, Kind::Type);
            let value = r.within(None, |r| {
                r.field(node, "type_parameters");
                r.field(node, "value")
            });
            r.def(def).value = value;
            Expr::UNKNOWN
        }
        "enum_declaration" => {
            let def = r.define_named(node, Kind::Type);
            r.members(def, |r| {
                for member in children_in(node, "body") {
                    match member.kind() {
                        "property_identifier" => _ = r.define(member, Kind::Variable),
                        _ => _ = r.read(member),
                    }
                }
            })
        }
        "internal_module" | "module" => {
            let def = r.define_named(node, Kind::Module);
            r.within(Some(def), |r| {
                // Other files can add to it.
                r.leave_open(r.scope);
                r.each(children_in(node, "body"));
            });
            Expr::UNKNOWN
        }
        _ => r.inside(node),
    }
}
