//! Go's declarations and references.

use tree_sitter::Node;

use super::{Reader, Taken, all_in, children, children_in, positional};
use crate::lang::mentions::Word;
use crate::lang::names::symbols::{Expr, FILE, Kind, Passing, Role, Term};

pub(super) fn visit(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    match node.kind() {
        "identifier" | "package_identifier" => return r.refer(node, Expr::BARE, Role::Value),
        "type_identifier" => return r.refer(node, Expr::BARE, Role::Type),
        "selector_expression" => return r.member(node, "operand", "field", Role::Value),
        "qualified_type" => return r.member(node, "package", "name", Role::Type),
        "pointer_type" | "parenthesized_type" | "parenthesized_expression" | "type_elem" | "type_constraint" => {
            return r.last(node);
        }
        "unary_expression" => {
            let operand = r.last(node);
            return if r.text(node).starts_with("<-") { r.term(Term::Last(operand)) } else { operand };
        }
        "slice_type" | "array_type" | "implicit_length_array_type" | "map_type" | "channel_type" => {
            r.field(node, "length");
            let (key, item) = (r.field(node, "key"), node.child_by_field_name("element"));
            let item = if item.is_some() { r.field(node, "element") } else { r.field(node, "value") };
            return r.collection(&[key, item]);
        }
        "generic_type" | "slice_expression" => return r.each(children(node)).first().map_or(Expr::UNKNOWN, |&it| it),
        "index_expression" => {
            let whole = r.field(node, "operand");
            r.field(node, "index");
            return r.term(Term::Last(whole));
        }
        "type_assertion_expression" | "type_conversion_expression" => {
            r.field(node, "operand");
            return r.field(node, "type");
        }
        "call_expression" => return call(r, node),
        "composite_literal" => {
            let ty = r.field(node, "type");
            node.child_by_field_name("body").inspect(|&body| literal(r, body, ty));
            return ty;
        }
        "struct_type" | "interface_type" => {
            let def = r.define_as(Word::NONE, node, Kind::Type);
            return r.members(def, |r| members(r, node, def));
        }
        "type_spec" => named_type(r, node),
        "type_alias" | "type_parameter_declaration" => {
            let value = r.field(node, "type");
            all_in(node, "name").into_iter().for_each(|name| _ = r.define_with(name, Kind::Type, value));
        }
        "function_declaration" | "func_literal" | "function_type" | "method_elem" => return function(r, node, None),
        "method_declaration" => {
            let receiver = children_in(node, "receiver").first().copied();
            let target = receiver.map_or(Expr::UNKNOWN, |receiver| r.field(receiver, "type"));
            let block = r.define_as(Word::NONE, node, Kind::Impl);
            r.def(block).value = target;
            let name = receiver.and_then(|receiver| receiver.child_by_field_name("name"));
            r.within(Some(block), |r| function(r, node, name.map(|name| (name, target))));
        }
        "var_spec" | "const_spec" => variables(r, node, all_in(node, "name"), children_in(node, "value")),
        "short_var_declaration" => variables(r, node, children_in(node, "left"), children_in(node, "right")),
        "range_clause" | "receive_statement" if super::child(node, ":=").is_some() => {
            let whole = r.field(node, "right");
            for (index, name) in children_in(node, "left").into_iter().enumerate() {
                let value = if node.kind() == "range_clause" { r.nth(whole, index, 2) } else { whole };
                r.after(node.end_byte(), |r| _ = r.define_with(name, Kind::Variable, value));
            }
        }
        "type_switch_statement" => r.within(None, |r| type_switch(r, node)),
        "block"
        | "if_statement"
        | "for_statement"
        | "expression_switch_statement"
        | "expression_case"
        | "default_case"
        | "communication_case" => _ = r.block(node),
        "package_clause" => r.out.package = node.named_child(0).map_or(Word::NONE, |name| r.word(name)),
        "import_spec" => import(r, node),
        _ => _ = r.inside(node),
    }
    Expr::UNKNOWN
}

fn call(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    let (callee, given) = (r.field(node, "function"), children_in(node, "arguments"));
    r.field(node, "type_arguments");
    // One call can fill several parameters.
    let is_spread =
        |arg: Node<'_>| arg.kind() == "variadic_argument" || given.len() == 1 && arg.kind() == "call_expression";
    let args: Vec<_> = given.iter().map(|&arg| positional(r.read(arg), is_spread(arg))).collect();
    match (r.field_text(node, "function"), args.first()) {
        ("new" | "make" | "append", Some(first)) => first.value,
        _ => r.call(callee, args),
    }
}

/// The braces of a literal of type `ty`.
fn literal(r: &mut Reader<'_>, body: Node<'_>, ty: Expr) {
    let is_struct = !matches!(r.out.term(ty), Term::Generic(_));
    let item = match r.out.term(ty) {
        Term::Generic([.., item]) => item,
        _ => r.term(Term::Last(ty)),
    };
    for element in children(body) {
        let (key, value) = match children(element)[..] {
            [key, value] if element.kind() == "keyed_element" => (key.named_child(0), value.named_child(0)),
            _ => (None, element.named_child(0)),
        };
        match key {
            Some(key) if is_struct && key.kind() == "identifier" => _ = r.refer(key, ty, Role::Value),
            key => _ = key.map(|key| r.read(key)),
        }
        match value {
            Some(value) if value.kind() == "literal_value" => r.deeper((), |r| literal(r, value, item)),
            value => _ = value.map(|value| r.read(value)),
        }
    }
}

fn named_type(r: &mut Reader<'_>, node: Node<'_>) {
    let def = r.define_named(node, Kind::Type);
    r.members(def, |r| match node.child_by_field_name("type") {
        Some(ty) if matches!(ty.kind(), "struct_type" | "interface_type") => {
            r.field(node, "type_parameters");
            members(r, ty, def);
        }
        _ => {
            let underlying = r.field(node, "type");
            r.def(def).value = underlying;
            r.set_bases(def, vec![underlying]);
        }
    });
}

fn members(r: &mut Reader<'_>, node: Node<'_>, def: u32) {
    let fields = super::child(node, "field_declaration_list");
    let mut embedded = Vec::new();
    for member in children(fields.unwrap_or(node)) {
        let ty = if fields.is_some() { r.field(member, "type") } else { r.read(member) };
        match &all_in(member, "name")[..] {
            _ if member.kind() == "method_elem" => {}
            [] => {
                embedded.push(ty);
                let name = r.out.head_of(ty).map_or(Word::NONE, |named| r.out.reference(named).name);
                let field = r.define_as(name, member, Kind::Variable);
                r.def(field).value = ty;
            }
            names => names.iter().for_each(|&name| _ = r.declare(name, ty)),
        }
    }
    r.set_bases(def, embedded);
}

fn parameters<'t>(r: &mut Reader<'_>, list: Vec<Node<'t>>) -> Vec<Taken<'t>> {
    let mut taken = Vec::new();
    for param in list {
        let (ty, names) = (r.field(param, "type"), all_in(param, "name"));
        let is_rest = param.kind() == "variadic_parameter_declaration";
        let (passing, whole) =
            if is_rest { (Passing::Rest, r.collection(&[Expr::UNKNOWN, ty])) } else { (Passing::Positional, ty) };
        names.iter().for_each(|&name| r.after(param.end_byte(), |r| _ = r.declare(name, whole)));
        let nodes = if names.is_empty() { vec![param] } else { names };
        taken.extend(nodes.into_iter().map(|node| Taken { node, passing, is_optional: false, ty }));
    }
    taken
}

fn function(r: &mut Reader<'_>, node: Node<'_>, receiver: Option<(Node<'_>, Expr)>) -> Expr {
    let def = r.define_named(node, Kind::Function);
    r.within(Some(def), |r| {
        let (first, body) = (r.out.defs.len(), node.child_by_field_name("body"));
        receiver.inspect(|&(name, ty)| _ = r.declare(name, ty));
        r.field(node, "type_parameters");
        let taken = parameters(r, children_in(node, "parameters"));
        r.set_params(def, &taken);
        let returns = match node.child_by_field_name("result") {
            Some(list) if list.kind() == "parameter_list" => {
                let types: Vec<Expr> = parameters(r, children(list)).iter().map(|result| result.ty).collect();
                if let [only] = types[..] { only } else { r.collection(&types) }
            }
            _ => r.field(node, "result"),
        };
        r.set_returns(def, Some(returns));
        // A parameter may have the name of a package that the types beside it use.
        let from = body.map_or(node.end_byte(), |body| body.start_byte()) as u32;
        let own = r.out.defs[first..].iter_mut().filter(|def| def.kind == Kind::Variable && def.scope == r.scope);
        own.for_each(|def| def.from = from);
        body.map(|body| r.inside(body));
    });
    r.term(Term::Def(def))
}

fn variables(r: &mut Reader<'_>, node: Node<'_>, names: Vec<Node<'_>>, values: Vec<Node<'_>>) {
    let is_tuple = matches!(values[..], [only] if only.kind() == "call_expression") && names.len() > 1;
    let (stated, values) = (node.child_by_field_name("type").map(|stated| r.read(stated)), r.each(values));
    let from = if r.scope == FILE { 0 } else { node.end_byte() };
    for (index, &name) in names.iter().enumerate() {
        let value = match stated {
            Some(stated) => stated,
            None if is_tuple => r.nth(values[0], index, names.len()),
            None => values.get(index).copied().unwrap_or(Expr::UNKNOWN),
        };
        r.after(from, |r| _ = r.define_with(name, Kind::Variable, value));
    }
}

/// In a case of one type, the switch's variable has that type.
fn type_switch(r: &mut Reader<'_>, node: Node<'_>) {
    r.field(node, "initializer");
    r.field(node, "value");
    let alias = children_in(node, "alias").first().copied();
    for case in children(node).into_iter().filter(|case| case.kind().ends_with("_case")) {
        let types = r.each(all_in(case, "type"));
        r.within(None, |r| {
            alias.inspect(|&alias| _ = r.declare(alias, r.one_of(&types)));
            super::child(case, "statement_list").map(|body| r.inside(body));
        });
    }
}

fn import(r: &mut Reader<'_>, node: Node<'_>) {
    let Some(path) = node.child_by_field_name("path") else { return };
    let module = r.module(path);
    match node.child_by_field_name("name") {
        Some(dot) if dot.kind() == "dot" => r.out.globs.push((FILE, module)),
        Some(name) => _ = r.define_with(name, Kind::Import, module),
        None => {
            let def = r.define_as(Word::of(package_name(r.text(path).trim_matches(['"', '`']))), path, Kind::Import);
            r.def(def).value = module;
        }
    }
}

/// The name that a package has by custom: `yaml` for `yaml.v3`, `redis` for `go-redis/v9`.
fn package_name(path: &str) -> &str {
    let is_version =
        |step: &&str| step.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok_and(|major| major > 1));
    let last = path.rsplit('/').find(|step| !is_version(step)).unwrap_or(path);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}
