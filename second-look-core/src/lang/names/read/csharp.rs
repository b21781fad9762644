//! The declarations and references of C#.

use tree_sitter::Node;

use super::{Reader, Taken, child, children, children_in};
use crate::lang::mentions::Word;
use crate::lang::names::symbols::{Arg, Expr, Kind, Passing, Role, Term, flag};

pub(super) fn visit(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    match node.kind() {
        "identifier" | "generic_name" => return name(r, node, Expr::BARE, Role::Value),
        "this" => return r.this,
        "base" => return r.above(),
        "null_literal" => return Expr::BARE,
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" => return r.built_in("string"),
        "interpolated_string_expression" => {
            r.inside(node);
            return r.built_in("string");
        }
        "boolean_literal" => return r.built_in("bool"),
        "integer_literal" if r.text(node).ends_with(|c: char| c.is_ascii_digit()) => return r.built_in("int"),
        "predefined_type" => return r.built_in(r.text(node)),
        "member_access_expression" | "qualified_name" | "alias_qualified_name" => {
            let of = match node.child(0) {
                Some(_) if node.kind() == "alias_qualified_name" => r.term(Term::Root),
                Some(of) => r.read(of),
                None => Expr::UNKNOWN,
            };
            let of = if node.kind() == "qualified_name" { r.cast(of, Role::Type) } else { of };
            return member(r, node, of);
        }
        "conditional_access_expression" => {
            r.tested = r.field(node, "condition");
            return children(node).last().map_or(Expr::UNKNOWN, |&chain| r.read(chain));
        }
        "member_binding_expression" => return member(r, node, r.tested),
        "nullable_type" | "ref_type" | "scoped_type" | "default_expression" => return ty(r, node, "type"),
        "array_type" => {
            let item = ty(r, node, "type");
            r.field(node, "rank");
            return r.collection(&[item]);
        }
        "element_access_expression" => {
            let whole = r.field(node, "expression");
            r.field(node, "subscript");
            return r.term(Term::Last(whole));
        }
        "parenthesized_expression" | "await_expression" | "postfix_unary_expression" | "ref_expression" => {
            return r.last(node);
        }
        "cast_expression" => {
            r.field(node, "value");
            return ty(r, node, "type");
        }
        "as_expression" | "is_expression" => {
            r.field(node, "left");
            let target = ty(r, node, "right");
            return if node.kind() == "as_expression" { target } else { Expr::UNKNOWN };
        }
        "typeof_expression" | "tuple_element" | "type_pattern" => _ = ty(r, node, "type"),
        "invocation_expression" => {
            let (callee, args) = (r.field(node, "function"), arguments(r, node));
            return r.call(callee, args);
        }
        "object_creation_expression" | "primary_constructor_base_type" => {
            let (class, args) = (ty(r, node, "type"), arguments(r, node));
            r.call(class, args);
            initializer(r, node, class);
            return class;
        }
        "implicit_object_creation_expression" => return created(r, node, Expr::UNKNOWN),
        "constructor_initializer" => {
            let (class, args) = (if child(node, "base").is_some() { r.above() } else { r.this }, arguments(r, node));
            r.construct(node, class, args);
        }
        "argument" | "attribute_argument" | "subpattern" => {
            return node.child(node.child_count().saturating_sub(1) as _).map_or(Expr::UNKNOWN, |value| r.read(value));
        }
        "attribute" => {
            let class = r.field(node, "name");
            r.cast(class, Role::Attribute);
            let written = r.field_text(node, "name").split('<').next().and_then(|name| name.rsplit('.').next());
            if let Some((number, written)) = r.out.head_of(class).zip(written.filter(|it| !it.ends_with("Attribute"))) {
                r.out.refs[number as usize].name = Word::of(&format!("{written}Attribute"));
            }
            child(node, "attribute_argument_list").map(|list| r.inside(list));
        }
        "variable_declaration" => variables(r, node),
        "declaration_expression"
        | "declaration_pattern"
        | "catch_declaration"
        | "recursive_pattern"
        | "var_pattern"
        | "from_clause"
        | "let_clause"
        | "join_clause"
        | "tuple_pattern"
        | "parenthesized_variable_designation" => {
            let (stated, names) = (ty(r, node, "type"), super::all_in(node, "name"));
            names.iter().for_each(|&name| _ = r.declare(name, stated));
            let is_read = |part: &Node<'_>| names.contains(part) || node.child_by_field_name("type") == Some(*part);
            r.each(children(node).into_iter().filter(|part| !is_read(part)).collect());
            return stated;
        }
        "foreach_statement" => r.within(None, |r| {
            let (stated, whole) = (ty(r, node, "type"), r.field(node, "right"));
            let item = if stated == Expr::UNKNOWN { r.term(Term::Last(whole)) } else { stated };
            match node.child_by_field_name("left") {
                Some(left) if left.kind() == "identifier" => _ = r.declare(left, item),
                _ => _ = r.field(node, "left"),
            }
            r.field(node, "body");
        }),
        "implicit_parameter" => _ = r.define(node, Kind::Variable),
        "parameter_list" | "bracketed_parameter_list" => _ = parameters(r, node),
        "block"
        | "for_statement"
        | "catch_clause"
        | "using_statement"
        | "switch_section"
        | "switch_expression_arm"
        | "lambda_expression"
        | "anonymous_method_expression"
        | "query_expression" => _ = r.block(node),
        "class_declaration"
        | "struct_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "delegate_declaration" => class(r, node),
        "method_declaration"
        | "constructor_declaration"
        | "local_function_statement"
        | "operator_declaration"
        | "conversion_operator_declaration"
        | "indexer_declaration"
        | "destructor_declaration" => method(r, node),
        "property_declaration" | "event_declaration" | "enum_member_declaration" => {
            let def = r.define_named(node, Kind::Variable);
            let stated = if node.kind() == "enum_member_declaration" { r.this } else { ty(r, node, "type") };
            (r.def(def).flags, r.def(def).value) = (modifiers(r, node, def) | flag::STATED, stated);
            r.within(None, |r| {
                let value = r.define_as(Word::of("value"), node, Kind::Variable);
                r.def(value).value = stated;
                r.field(node, "accessors");
                node.child_by_field_name("value").map(|value| created(r, value, stated));
            });
        }
        "accessor_declaration" => _ = r.field(node, "body"),
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            let (scope, steps) = (r.scope, node.child_by_field_name("name").map(|name| r.steps(name)));
            let outer = r.around(Kind::Namespace).map_or(Word::NONE, |outer| r.out.def(outer).name);
            steps.into_iter().flatten().fold(outer, |outer, step| r.enter_namespace(step, outer));
            if node.kind() == "namespace_declaration" {
                r.field(node, "body");
                r.scope = scope;
            } else {
                r.each(children(node).into_iter().skip(1).collect());
            }
        }
        "using_directive" => {
            let Some(&path) = children(node).last() else { return Expr::UNKNOWN };
            let root = r.term(Term::Root);
            let value = if r.text(path).contains(['<', ':']) { r.read(path) } else { r.path(path, root, Role::Import) };
            match node.child_by_field_name("name") {
                Some(alias) if alias != path => _ = r.define_with(alias, Kind::Import, value),
                _ => r.out.globs.push((r.scope, value)),
            }
        }
        "goto_statement" | "extern_alias_directive" => {}
        "labeled_statement" => _ = r.each(children(node).into_iter().skip(1).collect()),
        _ => _ = r.inside(node),
    }
    Expr::UNKNOWN
}

/// A name, with its type arguments if it has any.
fn name(r: &mut Reader<'_>, node: Node<'_>, of: Expr, role: Role) -> Expr {
    let Some((word, list)) = node.named_child(0).zip(child(node, "type_argument_list")) else {
        return r.refer(node, of, role);
    };
    let base = r.refer(word, of, role);
    let arguments: Vec<Expr> = r.each(children(list)).into_iter().map(|it| r.cast(it, Role::Type)).collect();
    r.generic(base, if arguments.is_empty() { &[Expr::UNKNOWN] } else { &arguments })
}

fn member(r: &mut Reader<'_>, node: Node<'_>, of: Expr) -> Expr {
    let of = if of == Expr::BARE { Expr::UNKNOWN } else { of };
    node.child_by_field_name("name").map_or(Expr::UNKNOWN, |word| name(r, word, of, Role::Value))
}

fn ty(r: &mut Reader<'_>, node: Node<'_>, field: &str) -> Expr {
    let ty = r.field(node, field);
    r.cast(ty, Role::Type)
}

fn arguments(r: &mut Reader<'_>, call: Node<'_>) -> Vec<Arg> {
    let arg = |arg: Node<'_>| {
        let keyword = arg.child_by_field_name("name").map_or(Word::NONE, |name| r.word(name));
        Arg { value: r.read(arg), keyword, is_spread: false }
    };
    child(call, "argument_list").map(children).unwrap_or_default().into_iter().map(arg).collect()
}

/// A value whose place asks for the type `class`, which is what `new(…)` then makes.
fn created(r: &mut Reader<'_>, node: Node<'_>, class: Expr) -> Expr {
    if node.kind() != "implicit_object_creation_expression" {
        return r.read(node);
    }
    let args = arguments(r, node);
    initializer(r, node, class);
    r.construct(node, class, args)
}

fn initializer(r: &mut Reader<'_>, node: Node<'_>, class: Expr) {
    for item in child(node, "initializer_expression").map(children).unwrap_or_default() {
        match item.child_by_field_name("left").filter(|left| left.kind() == "identifier") {
            Some(left) if item.kind() == "assignment_expression" => {
                r.refer(left, class, Role::Value);
                r.field(item, "right");
            }
            _ => _ = r.read(item),
        }
    }
}

/// Reads a declaration's attributes, and gives its flags.
fn modifiers(r: &mut Reader<'_>, node: Node<'_>, def: u32) -> u16 {
    let mut flags = 0;
    for part in children(node) {
        match (part.kind(), r.text(part)) {
            ("modifier", "private") => flags |= flag::PRIVATE,
            ("modifier", "override") => flags |= flag::OVERRIDE,
            ("modifier", "partial") => flags |= flag::PARTIAL,
            ("attribute_list", _) => _ = r.inside(part),
            // Only its interface can name it.
            ("explicit_interface_specifier", _) => {
                r.inside(part);
                r.def(def).name = Word::NONE;
            }
            _ => {}
        }
    }
    flags
}

/// A type parameter stands for its first constraint.
fn generics(r: &mut Reader<'_>, node: Node<'_>, owner: u32) {
    let declared = child(node, "type_parameter_list").map(children).unwrap_or_default();
    let defs: Vec<u32> = declared.into_iter().map(|param| r.define_named(param, Kind::Type)).collect();
    r.def(owner).arity = defs.len() as u8;
    for clause in children(node).into_iter().filter(|part| part.kind() == "type_parameter_constraints_clause") {
        let parts = children(clause);
        let Some((&name, constraints)) = parts.split_first() else { continue };
        let bounds: Vec<Expr> = constraints.iter().map(|&constraint| ty(r, constraint, "type")).collect();
        if let Some(&def) = defs.iter().find(|&&def| r.out.def(def).name == r.word(name)) {
            r.def(def).value = bounds.into_iter().find(|&bound| bound != Expr::UNKNOWN).unwrap_or(Expr::UNKNOWN);
        }
    }
}

fn class(r: &mut Reader<'_>, node: Node<'_>) {
    let def = r.define_named(node, Kind::Type);
    r.def(def).flags = modifiers(r, node, def);
    r.members(def, |r| {
        generics(r, node, def);
        ty(r, node, "type");
        if let Some(list) = child(node, "parameter_list") {
            let taken = parameters(r, list);
            let name =
                if node.kind() == "delegate_declaration" { Word::of("Invoke") } else { r.out.family.constructor() };
            let constructor = r.define_as(name, node.child_by_field_name("name").unwrap_or(list), Kind::Function);
            r.set_params(constructor, &taken);
        }
        let listed = child(node, "base_list");
        let bases = listed.map(children).unwrap_or_default().into_iter().filter(|base| base.kind() != "argument_list");
        let bases = r.each(bases.collect()).into_iter().map(|base| r.cast(base, Role::Type)).collect::<Vec<_>>();
        if let Some((list, &base)) = listed.filter(|&list| child(list, "argument_list").is_some()).zip(bases.first()) {
            let args = arguments(r, list);
            r.call(base, args);
        }
        r.set_bases(def, bases);
        r.each(children_in(node, "body"));
    });
}

fn parameters<'t>(r: &mut Reader<'_>, list: Node<'t>) -> Vec<Taken<'t>> {
    let mut taken = Vec::new();
    // The list itself holds the fields of a `params` array.
    for param in children(list).into_iter().filter(|param| param.kind() == "parameter").chain([list]) {
        let Some(name) = param.child_by_field_name("name") else { continue };
        let mut stated = ty(r, param, "type");
        r.declare(name, stated);
        let before = &r.source[param.start_byte()..name.start_byte()];
        let passing = match before.split_whitespace().find(|word| matches!(*word, "this" | "params")) {
            Some("this") if param != list => Passing::Receiver,
            None if param != list => Passing::Either,
            _ => Passing::Rest,
        };
        if passing == Passing::Rest {
            stated = r.term(Term::Last(stated));
        }
        let default = child(param, "=").and_then(|sign| sign.next_named_sibling());
        default.map(|value| r.read(value));
        taken.push(Taken { node: name, passing, is_optional: default.is_some(), ty: stated });
    }
    taken
}

fn method(r: &mut Reader<'_>, node: Node<'_>) {
    let def = r.define_named(node, Kind::Function);
    r.def(def).flags = modifiers(r, node, def);
    let is_static = children(node).iter().any(|part| part.kind() == "modifier" && r.text(*part) == "static");
    match node.kind() {
        "constructor_declaration" if !is_static => r.def(def).name = r.out.family.constructor(),
        "constructor_declaration" | "destructor_declaration" => r.def(def).name = Word::NONE,
        _ => {}
    }
    r.within(Some(def), |r| {
        generics(r, node, def);
        let returns = ty(r, node, if node.kind() == "method_declaration" { "returns" } else { "type" });
        let taken = node.child_by_field_name("parameters").map(|list| parameters(r, list)).unwrap_or_default();
        r.set_params(def, &taken);
        r.set_returns(def, Some(returns));
        child(node, "constructor_initializer").map(|first| r.read(first));
        ["body", "accessors", "value"].into_iter().for_each(|field| _ = r.field(node, field));
    });
}

fn variables(r: &mut Reader<'_>, node: Node<'_>) {
    let stated = ty(r, node, "type");
    for declarator in children(node).into_iter().filter(|part| part.kind() == "variable_declarator") {
        let name = declarator.child_by_field_name("name");
        let parts = children(declarator).into_iter().filter(|&part| Some(part) != name);
        let value = parts.fold(Expr::UNKNOWN, |_, part| created(r, part, stated));
        name.map(|name| r.declare(name, if stated == Expr::UNKNOWN { value } else { stated }));
    }
}
