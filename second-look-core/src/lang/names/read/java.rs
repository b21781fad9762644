//! Java's declarations and references.

use tree_sitter::Node;

use super::{Reader, Taken, all_in, child, children, children_in, positional};
use crate::base::text::words;
use crate::lang::mentions::Word;
use crate::lang::names::symbols::{Arg, Expr, Kind, Passing, Role, Term, flag};

pub(super) fn visit(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    match node.kind() {
        "identifier" => return r.refer(node, Expr::BARE, Role::Value),
        "type_identifier" if r.text(node) == "var" => {}
        "type_identifier" => return r.refer(node, Expr::BARE, Role::Type),
        "this" => return r.this,
        "super" => return r.above(),
        "null_literal" => return Expr::BARE,
        "string_literal" => return r.built_in("String"),
        "class_literal" => {
            r.inside(node);
            return r.built_in("Class");
        }
        "true" | "false" => return r.built_in("boolean"),
        "character_literal" => return r.built_in("char"),
        "decimal_integer_literal" | "hex_integer_literal" => {
            return r.built_in(if r.text(node).ends_with(['L', 'l']) { "long" } else { "int" });
        }
        "integral_type" | "floating_point_type" | "boolean_type" => return r.built_in(r.text(node)),
        "field_access" if r.field_text(node, "field") == "this" => return r.field(node, "object"),
        "field_access" => return r.member(node, "object", "field", Role::Value),
        "scoped_type_identifier" | "scoped_identifier" | "method_reference" => {
            let parts = children(node);
            let of = parts.first().map_or(Expr::UNKNOWN, |&of| r.read(of));
            let role = if node.kind() == "method_reference" { Role::Function } else { Role::Type };
            return parts.last().filter(|_| parts.len() > 1).map_or(Expr::UNKNOWN, |&name| r.refer(name, of, role));
        }
        "generic_type" => {
            let base = node.named_child(0).map_or(Expr::UNKNOWN, |base| r.read(base));
            let arguments = r.each(child(node, "type_arguments").map(children).unwrap_or_default());
            return r.generic(base, &arguments);
        }
        "array_type" => {
            let item = r.field(node, "element");
            return r.collection(&[item]);
        }
        "array_access" => {
            let whole = r.field(node, "array");
            r.field(node, "index");
            return r.term(Term::Last(whole));
        }
        "parenthesized_expression" | "annotated_type" | "wildcard" | "assignment_expression" => return r.last(node),
        "cast_expression" => {
            r.field(node, "value");
            return r.field(node, "type");
        }
        "method_invocation" => {
            let callee = match (node.child_by_field_name("object"), node.child_by_field_name("name")) {
                (None, Some(name)) => r.refer(name, Expr::BARE, Role::Value),
                _ => r.member(node, "object", "name", Role::Value),
            };
            let args = arguments(r, node);
            return r.call(callee, args);
        }
        "object_creation_expression" => {
            let (class, args) = (r.field(node, "type"), arguments(r, node));
            r.call(class, args);
            child(node, "class_body").inspect(|&body| anonymous(r, body, class));
            return class;
        }
        "explicit_constructor_invocation" => {
            let (class, args) = (r.field(node, "constructor"), arguments(r, node));
            r.construct(node, class, args);
        }
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration" => class(r, node),
        "enum_constant" => {
            let (this, args) = (r.this, arguments(r, node));
            node.child_by_field_name("name").map(|name| r.declare(name, this));
            r.construct(node, this, args);
            node.child_by_field_name("body").inspect(|&body| anonymous(r, body, this));
        }
        "method_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration"
        | "annotation_type_element_declaration" => method(r, node),
        "field_declaration" | "constant_declaration" | "local_variable_declaration" => variables(r, node),
        "type_parameter" => {
            let bound = r.each(child(node, "type_bound").map(children).unwrap_or_default()).first().copied();
            child(node, "type_identifier").map(|name| r.define_with(name, Kind::Type, bound.unwrap_or(Expr::UNKNOWN)));
        }
        "enhanced_for_statement" => r.within(None, |r| {
            let (stated, whole) = (r.field(node, "type"), r.field(node, "value"));
            let ty = if stated == Expr::UNKNOWN { r.term(Term::Last(whole)) } else { stated };
            node.child_by_field_name("name").map(|name| r.declare(name, ty));
            r.field(node, "body");
        }),
        "resource"
        | "catch_formal_parameter"
        | "instanceof_expression"
        | "type_pattern"
        | "record_pattern_component" => {
            let is_pattern = node.kind().contains("pattern");
            let name = node.child_by_field_name("name").or(child(node, "identifier").filter(|_| is_pattern));
            let others = r.each(children(node).into_iter().filter(|&part| Some(part) != name).collect());
            let ty =
                if node.kind() == "resource" { others.iter().find(|&&it| it != Expr::UNKNOWN) } else { others.last() };
            let ty = ty.copied().unwrap_or(Expr::UNKNOWN);
            name.inspect(|&name| r.after(name.end_byte(), |r| _ = r.declare(name, ty)));
        }
        "catch_type" => {
            let types = r.each(children(node));
            return r.one_of(&types);
        }
        "lambda_expression" => r.within(None, |r| {
            match node.child_by_field_name("parameters") {
                Some(list) if list.kind() == "formal_parameters" => _ = parameters(r, node),
                Some(names) => r.steps(names).into_iter().for_each(|name| _ = r.define(name, Kind::Variable)),
                None => {}
            }
            r.field(node, "body");
        }),
        "block"
        | "for_statement"
        | "catch_clause"
        | "try_with_resources_statement"
        | "switch_block"
        | "switch_rule" => {
            r.block(node);
        }
        "marker_annotation" | "annotation" => {
            let name = r.field(node, "name");
            r.cast(name, Role::Type);
            r.field(node, "arguments");
        }
        "element_value_pair" => _ = r.field(node, "value"),
        "labeled_statement" => _ = r.each(children(node).into_iter().skip(1).collect()),
        // A bare name in a label may be a member of the enum that is switched on.
        "switch_label" if node.named_child(0).is_some_and(|name| name.kind() == "identifier") => {
            children(node).into_iter().for_each(|name| _ = r.refer(name, Expr::UNKNOWN, Role::Value));
        }
        "break_statement" | "continue_statement" | "module_declaration" => {}
        "package_declaration" => {
            let steps = children(node).last().map(|&name| r.steps(name)).unwrap_or_default();
            let name = steps.iter().fold(Word::NONE, |outer, &step| outer.then(r.word(step)));
            let def = r.define_as(name, node, Kind::Namespace);
            r.enter(Some(def));
        }
        "import_declaration" => {
            let Some(path) = node.named_child(0) else { return Expr::UNKNOWN };
            let root = r.term(Term::Root);
            let value = r.path(path, root, Role::Import);
            match path.child_by_field_name("name").filter(|_| child(node, "asterisk").is_none()) {
                Some(name) => _ = r.define_with(name, Kind::Import, value),
                None => r.out.globs.push((r.scope, value)),
            }
        }
        _ => _ = r.inside(node),
    }
    Expr::UNKNOWN
}

fn arguments(r: &mut Reader<'_>, call: Node<'_>) -> Vec<Arg> {
    children_in(call, "arguments").into_iter().map(|arg| positional(r.read(arg), false)).collect()
}

/// Reads a declaration's annotations, and gives its flags.
fn modifiers(r: &mut Reader<'_>, node: Node<'_>) -> u16 {
    let Some(list) = child(node, "modifiers") else { return 0 };
    r.inside(list);
    words(r.text(list)).fold(0, |flags, word| match word {
        "private" => flags | flag::PRIVATE,
        "Override" => flags | flag::OVERRIDE,
        "Test" | "ParameterizedTest" => flags | flag::TEST,
        _ => flags,
    })
}

fn class(r: &mut Reader<'_>, node: Node<'_>) {
    let def = r.define_named(node, Kind::Type);
    r.def(def).flags = modifiers(r, node);
    r.field(node, "permits");
    r.members(def, |r| {
        r.field(node, "type_parameters");
        let lists = node.child_by_field_name("interfaces").or(child(node, "extends_interfaces"));
        let listed = lists.and_then(|list| list.named_child(0)).map(children).unwrap_or_default();
        let bases = r.each([children_in(node, "superclass"), listed].concat());
        r.set_bases(def, bases);
        // An annotation processor can add members, as Lombok does.
        if r.adds_members {
            r.leave_open(r.scope);
        }
        if node.kind() == "record_declaration" {
            let components = parameters(r, node);
            let constructor = r.define_as(r.out.family.constructor(), node, Kind::Function);
            r.set_params(constructor, &components);
            components.iter().for_each(|it| _ = r.define_with(it.node, Kind::Function, it.ty));
        }
        r.field(node, "body");
    });
}

fn anonymous(r: &mut Reader<'_>, body: Node<'_>, base: Expr) {
    let def = r.define_as(Word::NONE, body, Kind::Type);
    r.set_bases(def, vec![base]);
    r.members(def, |r| _ = r.inside(body));
}

fn parameters<'t>(r: &mut Reader<'_>, node: Node<'t>) -> Vec<Taken<'t>> {
    let taken = |param: Node<'t>| {
        modifiers(r, param);
        let spread = child(param, "variable_declarator");
        let name = spread.unwrap_or(param).child_by_field_name("name")?;
        let written = children(param).into_iter().find(|part| part.kind() != "modifiers")?;
        let ty = r.read(written);
        let whole = if spread.is_some() { r.collection(&[ty]) } else { ty };
        r.declare(name, whole);
        Some(Taken {
            node: name,
            passing: spread.map_or(Passing::Positional, |_| Passing::Rest),
            is_optional: false,
            ty,
        })
    };
    children_in(node, "parameters").into_iter().filter_map(taken).collect()
}

fn method(r: &mut Reader<'_>, node: Node<'_>) {
    let def = r.define_named(node, Kind::Function);
    r.def(def).flags = modifiers(r, node);
    match node.kind() {
        "constructor_declaration" => r.def(def).name = r.out.family.constructor(),
        "compact_constructor_declaration" => r.def(def).name = Word::NONE,
        _ => {}
    }
    r.within(Some(def), |r| {
        r.field(node, "type_parameters");
        let (returns, taken) = (r.field(node, "type"), parameters(r, node));
        r.set_params(def, &taken);
        r.set_returns(def, Some(returns));
        child(node, "throws").map(|thrown| r.inside(thrown));
        r.field(node, "body");
    });
}

fn variables(r: &mut Reader<'_>, node: Node<'_>) {
    let (flags, stated) = (modifiers(r, node), r.field(node, "type"));
    for declarator in all_in(node, "declarator") {
        let Some(name) = declarator.child_by_field_name("name") else { continue };
        let value = r.field(declarator, "value");
        let def = r.declare(name, if stated == Expr::UNKNOWN { value } else { stated });
        r.def(def).flags |= flags;
        if node.kind() == "local_variable_declaration" {
            r.def(def).from = name.end_byte() as u32;
        }
    }
}
