//! The declarations and references of JavaScript and TypeScript.

mod modules;
mod types;

use tree_sitter::Node;

use super::{Reader, Taken, all_in, child, children, children_in, positional};
use crate::lang::mentions::Word;
use crate::lang::names::symbols::{Arg, Expr, Kind, Passing, Role, Term, flag};

pub(super) fn visit(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    match node.kind() {
        "identifier" | "shorthand_property_identifier" => return r.refer(node, Expr::BARE, Role::Value),
        "member_expression" | "nested_identifier" => return r.member(node, "object", "property", Role::Value),
        "this" => return r.this,
        "super" => return r.above(),
        "null" | "undefined" => return Expr::BARE,
        "string" => return r.built_in("string"),
        "call_expression" => return call(r, node),
        "new_expression" => {
            let (class, args) = (r.field(node, "constructor"), arguments(r, node));
            let of = r.each(children_in(node, "type_arguments"));
            r.call(class, args);
            return r.generic(class, &of);
        }
        "await_expression" | "non_null_expression" | "parenthesized_expression" => return r.last(node),
        "as_expression" | "satisfies_expression" => {
            let sides = r.each(children(node));
            return if node.kind() == "as_expression" { sides.last() } else { sides.first() }
                .map_or(Expr::UNKNOWN, |&it| it);
        }
        "subscript_expression" => {
            let whole = r.field(node, "object");
            r.field(node, "index");
            return r.term(Term::Last(whole));
        }
        "array" => {
            r.inside(node);
            return r.built_in("[]");
        }
        "object" => return object(r, node),
        "assignment_expression" => return assignment(r, node),
        "lexical_declaration" | "variable_declaration" => {
            let hoisted = r.out.outwards(r.scope).find(|&scope| r.out.scope(scope).owner.is_some());
            let scope = hoisted.filter(|_| node.kind() == "variable_declaration").unwrap_or(r.scope);
            children(node).into_iter().for_each(|declarator| variable(r, declarator, scope));
        }
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            let def = r.define_named(node, Kind::Function);
            function(r, node, def);
        }
        "arrow_function"
        | "function_expression"
        | "generator_function"
        | "function_type"
        | "constructor_type"
        | "call_signature"
        | "construct_signature" => {
            let def = r.define_as(Word::NONE, node, Kind::Function);
            function(r, node, def);
            return r.term(Term::Def(def));
        }
        "method_definition" | "method_signature" | "abstract_method_signature" => method(r, node),
        "public_field_definition" | "field_definition" | "property_signature" | "pair" | "enum_assignment" => {
            field(r, node);
        }
        "class_declaration" | "abstract_class_declaration" | "class" | "interface_declaration" => {
            return class(r, node);
        }
        "statement_block" | "for_statement" | "switch_body" => _ = r.block(node),
        "for_in_statement" | "catch_clause" => r.within(None, |r| {
            let whole = r.field(node, "right");
            let item = if r.field_text(node, "operator") == "of" { r.term(Term::Last(whole)) } else { Expr::UNKNOWN };
            match node.child_by_field_name("left").or(node.child_by_field_name("parameter")) {
                Some(left) if node.kind() == "for_in_statement" && r.field_text(node, "kind").is_empty() => {
                    _ = r.read(left)
                }
                Some(left) => bind(r, left, item, Kind::Variable),
                None => {}
            }
            r.field(node, "body");
        }),
        "return_statement" => {
            let value = if node.named_child_count() == 0 { Expr::BARE } else { r.last(node) };
            r.returns(value);
        }
        "jsx_opening_element" | "jsx_self_closing_element" => {
            let name = r.field_text(node, "name");
            if name.starts_with(char::is_uppercase) || name.contains('.') {
                r.field(node, "name");
            }
            r.each(all_in(node, "attribute"));
        }
        "jsx_closing_element" => {}
        // Svelte's `$: total = …` declares the variable if nothing else does.
        "labeled_statement" if r.field_text(node, "label") == "$" => {
            let target = children_in(node, "body").first().and_then(|it| it.child_by_field_name("left"));
            if let Some(def) = target.filter(|it| it.kind() == "identifier").map(|it| r.define(it, Kind::Variable)) {
                r.def(def).flags = flag::ASSIGNED;
            }
            r.field(node, "body");
        }
        "import_statement" => modules::import(r, node),
        "export_statement" => modules::export(r, node),
        _ => return types::visit(r, node),
    }
    Expr::UNKNOWN
}

fn arguments(r: &mut Reader<'_>, call: Node<'_>) -> Vec<Arg> {
    match call.child_by_field_name("arguments") {
        Some(list) if list.kind() == "arguments" => {
            children(list).into_iter().map(|arg| positional(r.read(arg), arg.kind() == "spread_element")).collect()
        }
        Some(template) => vec![positional(r.read(template), true)],
        None => Vec::new(),
    }
}

fn call(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    let written = r.field_text(node, "function");
    if matches!(written, "require" | "import")
        && let Some(&path) = children_in(node, "arguments").first().filter(|path| path.kind() == "string")
    {
        return r.module(path);
    }
    let (callee, args) = (r.field(node, "function"), arguments(r, node));
    r.field(node, "type_arguments");
    if written == "super" { r.construct(node, callee, args) } else { r.call(callee, args) }
}

fn is_function(node: Node<'_>) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

fn variable(r: &mut Reader<'_>, node: Node<'_>, scope: u32) {
    let Some(name) = node.child_by_field_name("name") else { return };
    let stated = node.child_by_field_name("type").map(|stated| r.read(stated));
    let value = node.child_by_field_name("value");
    if let Some(value) = value.filter(|&value| is_function(value) && name.kind() == "identifier") {
        let def = r.in_scope(scope, |r| r.define(name, Kind::Function));
        r.def(def).flags |= if stated.is_some() { flag::WRAPPED } else { 0 };
        return function(r, value, def);
    }
    let value = value.map_or(Expr::UNKNOWN, |value| r.read(value));
    let is_module = r.out.steps(value).any(|step| r.out.reference(step).role == Role::Import);
    r.in_scope(scope, |r| {
        bind(r, name, stated.unwrap_or(value), if is_module { Kind::Import } else { Kind::Variable })
    });
}

fn bind(r: &mut Reader<'_>, pattern: Node<'_>, value: Expr, kind: Kind) {
    let inner = |r: &mut Reader<'_>, node: Option<Node<'_>>, value| {
        node.inspect(|&node| r.deeper((), |r| bind(r, node, value, kind)));
    };
    let role = if kind == Kind::Import { Role::Import } else { Role::Value };
    match pattern.kind() {
        "identifier" => _ = r.define_with(pattern, kind, value),
        "shorthand_property_identifier_pattern" => {
            let member = r.refer(pattern, if value == Expr::BARE { Expr::UNKNOWN } else { value }, role);
            r.define_with(pattern, kind, member);
        }
        "pair_pattern" => {
            let key = pattern.child_by_field_name("key").filter(|_| value != Expr::BARE);
            let member = key.map_or(Expr::UNKNOWN, |key| r.refer(key, value, role));
            inner(r, pattern.child_by_field_name("value"), member);
        }
        "assignment_pattern" | "object_assignment_pattern" => {
            r.field(pattern, "right");
            inner(r, pattern.child_by_field_name("left"), value);
        }
        "object_pattern" => children(pattern).into_iter().for_each(|part| inner(r, Some(part), value)),
        _ => children(pattern).into_iter().for_each(|part| inner(r, Some(part), Expr::UNKNOWN)),
    }
}

fn function(r: &mut Reader<'_>, node: Node<'_>, def: u32) {
    let (class, is_constructor) = (r.scope, r.def(def).name == Word::of("constructor"));
    r.def(def).flags |= if r.is_typed { 0 } else { flag::LENIENT };
    r.within(Some(def), |r| {
        if !matches!(node.kind(), "arrow_function" | "method_definition") && node.child_by_field_name("body").is_some()
        {
            r.this = Expr::UNKNOWN;
        }
        if let Some(name) = node.child_by_field_name("name").filter(|_| is_function(node)) {
            let itself = r.term(Term::Def(def));
            r.define_with(name, Kind::Import, itself);
        }
        r.field(node, "type_parameters");
        let mut taken = Vec::new();
        for param in node.child_by_field_name("parameter").into_iter().chain(children_in(node, "parameters")) {
            let pattern = param.child_by_field_name("pattern").unwrap_or(param);
            let (ty, default) = (r.field(param, "type"), param.child_by_field_name("value"));
            default.inspect(|&default| _ = r.read(default));
            r.each(all_in(param, "decorator"));
            if pattern.kind() == "this" {
                r.this = ty;
                continue;
            }
            bind(r, pattern, ty, Kind::Variable);
            if is_constructor
                && (child(param, "accessibility_modifier").is_some() || child(param, "readonly").is_some())
            {
                r.in_scope(class, |r| r.declare(pattern, ty));
            }
            let has_default = default.is_some() || pattern.kind() == "assignment_pattern";
            taken.push(Taken {
                node: pattern.child_by_field_name("left").unwrap_or(pattern),
                passing: if pattern.kind() == "rest_pattern" { Passing::Rest } else { Passing::Positional },
                is_optional: has_default || param.kind() == "optional_parameter",
                ty,
            });
        }
        r.set_params(def, &taken);
        let returns = node.child_by_field_name("return_type").map(|stated| r.read(stated));
        r.set_returns(def, returns);
        match node.child_by_field_name("body") {
            Some(body) if body.kind() == "statement_block" => r.inside(body),
            Some(body) => {
                let value = r.read(body);
                r.returns(value)
            }
            None => Expr::UNKNOWN,
        };
    });
}

/// Defines a member by its key, which is nameless if it is computed.
fn define_member(r: &mut Reader<'_>, node: Node<'_>, kind: Kind) -> u32 {
    let key = ["name", "property", "key"].into_iter().find_map(|field| node.child_by_field_name(field));
    let def = match key {
        Some(key) if key.kind().ends_with("identifier") => r.define(key, kind),
        _ => {
            key.inspect(|&key| _ = r.read(key));
            r.define_as(Word::NONE, node, kind)
        }
    };
    let is_private = child(node, "accessibility_modifier").is_some_and(|access| r.text(access) == "private")
        || key.is_some_and(|key| key.kind() == "private_property_identifier");
    r.def(def).flags |= if is_private { flag::PRIVATE } else { 0 };
    r.def(def).flags |= if child(node, "override_modifier").is_some() { flag::OVERRIDE } else { 0 };
    r.each(all_in(node, "decorator"));
    def
}

fn method(r: &mut Reader<'_>, node: Node<'_>) {
    let def = define_member(r, node, Kind::Function);
    r.def(def).flags |= if child(node, "get").or(child(node, "set")).is_some() { flag::PROPERTY } else { 0 };
    function(r, node, def);
}

fn field(r: &mut Reader<'_>, node: Node<'_>) {
    let (stated, value) = (node.child_by_field_name("type"), node.child_by_field_name("value"));
    let callable = stated.and_then(|stated| stated.named_child(0)).filter(|stated| stated.kind() == "function_type");
    if let Some(written) = value.filter(|&value| is_function(value)).or(callable.filter(|_| value.is_none())) {
        let def = define_member(r, node, Kind::Function);
        if let Some(stated) = stated.filter(|_| value.is_some()) {
            r.read(stated);
            r.def(def).flags |= flag::WRAPPED;
        }
        return function(r, written, def);
    }
    let def = define_member(r, node, Kind::Variable);
    let (stated, value) = (stated.map(|stated| r.read(stated)), value.map(|value| r.read(value)));
    r.def(def).value = stated.or(value).unwrap_or(Expr::UNKNOWN);
    r.def(def).flags |= if stated.is_some() { flag::STATED } else { 0 };
}

fn class(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    let def = r.define_named(node, Kind::Type);
    r.each(all_in(node, "decorator"));
    r.members(def, |r| {
        // Other code may add to its prototype.
        if r.adds_members {
            r.leave_open(r.scope);
        }
        r.field(node, "type_parameters");
        let heritage = child(node, "class_heritage").map(children).unwrap_or_default();
        let listed = |clause: Node<'_>| match clause.kind() {
            "extends_clause" => {
                r.field(clause, "type_arguments");
                r.each(all_in(clause, "value"))
            }
            "implements_clause" | "extends_type_clause" => r.each(children(clause)),
            _ => vec![r.read(clause)],
        };
        let bases = heritage.into_iter().chain(child(node, "extends_type_clause")).flat_map(listed).collect();
        r.set_bases(def, bases);
        node.child_by_field_name("body").inspect(|&body| _ = r.inside(body));
    })
}

/// An object literal is a nameless type, which can gain members at any time.
fn object(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    if node.named_child_count() == 0 {
        return Expr::UNKNOWN;
    }
    let (def, outer) = (r.define_as(Word::NONE, node, Kind::Type), r.this);
    r.members(def, |r| {
        r.leave_open(r.scope);
        let own = r.this;
        for member in children(node) {
            r.this = if member.kind() == "method_definition" { own } else { outer };
            let value = r.read(member);
            if member.kind() == "shorthand_property_identifier" {
                r.define_with(member, Kind::Import, value);
            }
        }
    })
}

fn assignment(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    let (Some(left), Some(right)) = (node.child_by_field_name("left"), node.child_by_field_name("right")) else {
        return r.inside(node);
    };
    if let Some(value) = modules::assign_export(r, left, right) {
        return value;
    }
    let (_, value) = (r.read(left), r.read(right));
    if let Term::Def(class) = r.out.term(r.this)
        && let Some((scope, name)) = r.def(class).inner.zip(left.child_by_field_name("property"))
        && r.field_text(left, "object") == "this"
    {
        let def = r.in_scope(scope, |r| r.define_with(name, Kind::Variable, value));
        r.def(def).flags = flag::ASSIGNED;
    }
    value
}
