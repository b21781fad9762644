//! Rust's expressions, patterns and types.

mod items;
mod tokens;

use tree_sitter::Node;

use super::{Reader, child, children, children_in, positional};
use crate::lang::names::symbols::{Expr, FILE, Kind, Role, Term};

pub(super) fn visit(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    match node.kind() {
        "identifier" | "self" | "crate" | "super" => return step(r, node, Expr::BARE, Role::Value),
        "type_identifier" => return step(r, node, Expr::BARE, Role::Type),
        "scoped_identifier" => return path(r, node, Expr::BARE, Role::Value),
        "scoped_type_identifier" => return path(r, node, Expr::BARE, Role::Type),
        "field_expression" if r.field_text(node, "field") == "0" => {
            let tuple = r.field(node, "value");
            return r.term(Term::First(tuple));
        }
        "field_expression" => return r.member(node, "value", "field", Role::Value),
        "primitive_type" => return r.built_in(r.text(node)),
        "string_literal" => return r.built_in("str"),
        "generic_type" | "generic_type_with_turbofish" => {
            let base = r.field(node, "type");
            let given = children_in(node, "type_arguments").into_iter().filter(|it| it.kind() != "lifetime");
            let (base, arguments) = (r.cast(base, Role::Type), r.each(given.collect()));
            return r.generic(base, &arguments);
        }
        "generic_function" => {
            r.field(node, "type_arguments");
            return r.field(node, "function");
        }
        "reference_type"
        | "reference_expression"
        | "parenthesized_expression"
        | "await_expression"
        | "dynamic_type"
        | "abstract_type"
        | "type_cast_expression"
        | "bracketed_type"
        | "unsafe_block" => return r.last(node),
        "type_binding" => return r.field(node, "type"),
        "unary_expression" if r.text(node).starts_with('*') => return r.last(node),
        "bounded_type" | "qualified_type" => return r.each(children(node)).first().map_or(Expr::UNKNOWN, |&it| it),
        "array_type" => {
            let item = r.field(node, "element");
            r.field(node, "length");
            return r.collection(&[item]);
        }
        "tuple_type" | "tuple_expression" => {
            let items = r.each(children(node));
            return r.collection(&items);
        }
        "try_expression" => {
            let result = r.last(node);
            return r.term(Term::First(result));
        }
        "index_expression" => {
            let is_slice = node.named_child(1).is_some_and(|index| index.kind() == "range_expression");
            let whole = r.each(children(node)).first().map_or(Expr::UNKNOWN, |&whole| whole);
            return if is_slice { whole } else { r.term(Term::Last(whole)) };
        }
        "call_expression" => {
            let callee = r.field(node, "function");
            let given = children_in(node, "arguments").into_iter().filter(|arg| arg.kind() != "attribute_item");
            let args: Vec<_> = given.map(|arg| positional(r.read(arg), false)).collect();
            return match (r.field_text(node, "function"), &args[..]) {
                ("Box::new" | "Arc::new" | "Rc::new", [held]) => held.value,
                _ => r.call(callee, args),
            };
        }
        "struct_expression" => {
            let ty = r.field(node, "name");
            for field in children_in(node, "body") {
                let short = child(field, "identifier").filter(|_| field.kind() == "shorthand_field_initializer");
                field.child_by_field_name("field").or(short).map(|name| r.refer(name, ty, Role::Value));
                r.inside(field);
            }
            return ty;
        }
        "block" => return r.within(None, |r| r.last(node)),
        "if_expression" | "while_expression" => _ = r.block(node),
        "let_declaration" | "let_condition" => {
            let (value, stated) = (r.field(node, "value"), node.child_by_field_name("type").map(|ty| r.read(ty)));
            r.field(node, "alternative");
            r.after(node.end_byte(), |r| bind_in(r, node, stated.unwrap_or(value)));
        }
        "for_expression" => {
            let whole = r.field(node, "value");
            r.within(None, |r| {
                let item = r.term(Term::First(whole));
                bind_in(r, node, item);
                r.field(node, "body");
            });
        }
        "match_expression" => return arms(r, node),
        "closure_expression" => r.within(None, |r| {
            for param in children_in(node, "parameters") {
                let ty = if param.kind() == "parameter" { r.field(param, "type") } else { Expr::UNKNOWN };
                bind(r, param.child_by_field_name("pattern").unwrap_or(param), ty);
            }
            r.field(node, "return_type");
            r.field(node, "body");
        }),
        "macro_invocation" => {
            let name = r.field(node, "macro");
            r.cast(name, Role::Macro);
            if r.directly_in().is_some_and(|kind| kind != Kind::Function) {
                r.leave_open(r.scope);
            }
            child(node, "token_tree").inspect(|&arguments| _ = tokens::read(r, arguments));
        }
        "attribute" => _ = node.child_by_field_name("arguments").map(|arguments| tokens::derived(r, node, arguments)),
        "lifetime" | "label" | "visibility_modifier" => {}
        _ => return items::visit(r, node),
    }
    Expr::UNKNOWN
}

/// One step of a path.
fn step(r: &mut Reader<'_>, node: Node<'_>, of: Expr, role: Role) -> Expr {
    let own = |r: &mut Reader<'_>| r.term(Term::Def(r.around(Kind::Module).unwrap_or(FILE)));
    match r.text(node) {
        "Self" => r.this,
        "self" if of != Expr::BARE => of,
        "self" if role == Role::Value => r.this,
        "self" => own(r),
        "crate" => r.term(Term::Crate),
        "super" => {
            let inner = if of == Expr::BARE { own(r) } else { of };
            r.term(Term::Parent(inner))
        }
        _ => r.refer(node, of, role),
    }
}

/// A path that goes on from `start`.
fn path(r: &mut Reader<'_>, node: Node<'_>, start: Expr, role: Role) -> Expr {
    match (node.kind(), node.child_by_field_name("name")) {
        ("scoped_identifier" | "scoped_type_identifier", Some(name)) => {
            let of = match node.child_by_field_name("path") {
                Some(before) => r.deeper(Expr::UNKNOWN, |r| path(r, before, start, Role::Type)),
                None => r.term(Term::Root),
            };
            step(r, name, of, role)
        }
        ("identifier" | "self" | "crate" | "super", _) => step(r, node, start, role),
        _ => r.read(node),
    }
}

/// A `match` has the type of its first arm that is more than a jump.
fn arms(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    let matched = r.field(node, "value");
    let arm = |arm: Node<'_>| {
        r.within(None, |r| {
            if let Some(pattern) = arm.child_by_field_name("pattern") {
                let condition = pattern.child_by_field_name("condition");
                pattern.named_child(0).filter(|&first| Some(first) != condition).inspect(|&it| bind(r, it, matched));
                r.field(pattern, "condition");
            }
            r.field(arm, "value")
        })
    };
    let values: Vec<Expr> = children_in(node, "body").into_iter().map(arm).collect();
    values.into_iter().find(|&value| value != Expr::UNKNOWN).unwrap_or(Expr::UNKNOWN)
}

fn bind_in(r: &mut Reader<'_>, node: Node<'_>, value: Expr) {
    node.child_by_field_name("pattern").inspect(|&pattern| bind(r, pattern, value));
}

fn bind(r: &mut Reader<'_>, pattern: Node<'_>, value: Expr) {
    r.deeper((), |r| match pattern.kind() {
        "identifier" if !r.text(pattern).starts_with(char::is_uppercase) => {
            r.define_with(pattern, Kind::Variable, value);
        }
        "identifier" | "scoped_identifier" => _ = r.read(pattern),
        "tuple_struct_pattern" => {
            r.field(pattern, "type");
            let holds = matches!(r.field_text(pattern, "type"), "Some" | "Ok");
            let held = if holds { r.term(Term::First(value)) } else { Expr::UNKNOWN };
            children(pattern).into_iter().skip(1).for_each(|part| bind(r, part, held));
        }
        "struct_pattern" => {
            let ty = r.field(pattern, "type");
            for field in children(pattern).into_iter().skip(1) {
                let Some(name) = field.child_by_field_name("name") else { continue };
                let member = r.refer(name, ty, Role::Value);
                match field.child_by_field_name("pattern") {
                    Some(inner) => bind(r, inner, member),
                    None => _ = r.define_with(name, Kind::Variable, member),
                }
            }
        }
        "tuple_pattern" => {
            let (parts, count) = (children(pattern), r.text(pattern).matches(',').count() + 1);
            for (index, part) in parts.iter().enumerate() {
                let item = if parts.len() == count { r.nth(value, index, count) } else { Expr::UNKNOWN };
                bind(r, *part, item);
            }
        }
        "slice_pattern" => children(pattern).into_iter().for_each(|part| bind(r, part, Expr::UNKNOWN)),
        _ => children(pattern).into_iter().for_each(|part| bind(r, part, value)),
    });
}
