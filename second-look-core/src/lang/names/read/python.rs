//! Python's declarations and references.

use tree_sitter::Node;

use super::{Reader, Taken, all_in, child, children, children_in, positional};
use crate::base::text::is_word_char;
use crate::lang::mentions::Word;
use crate::lang::names::symbols::{Arg, Expr, FILE, Kind, Passing, Role, Term, flag};

pub(super) fn visit(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    match node.kind() {
        "identifier" => return r.refer(node, Expr::BARE, Role::Value),
        "attribute" => return r.member(node, "object", "attribute", Role::Value),
        "none" => return Expr::BARE,
        "call" => return call(r, node),
        "await" | "parenthesized_expression" => return r.last(node),
        "type" => return ty(r, node),
        "string" => {
            r.inside(node);
            return r.built_in("str");
        }
        "list" | "dictionary" | "set" => {
            r.inside(node);
            return r.built_in("[]");
        }
        "subscript" => {
            let whole = r.field(node, "value");
            r.each(all_in(node, "subscript"));
            return r.term(Term::Last(whole));
        }
        "assignment" => return assignment(r, node),
        "named_expression" => {
            let value = r.field(node, "value");
            node.child_by_field_name("name").inspect(|&name| bind(r, name, value, false));
            return value;
        }
        "for_statement" | "for_in_clause" => {
            let whole = r.field(node, "right");
            let item = r.term(Term::First(whole));
            node.child_by_field_name("left").inspect(|&left| bind(r, left, item, false));
            r.field(node, "body");
            r.field(node, "alternative");
        }
        "as_pattern" => {
            let value = node.named_child(0).map_or(Expr::UNKNOWN, |value| r.read(value));
            children_in(node, "alias").into_iter().for_each(|target| bind(r, target, value, false));
        }
        "keyword_argument" => _ = r.field(node, "value"),
        "case_pattern" => pattern(r, node),
        "return_statement" | "yield" => {
            let value = if node.named_child_count() == 0 { Expr::BARE } else { r.last(node) };
            let is_fixture = r.around(Kind::Function).is_some_and(|def| r.out.def(def).is(flag::FIXTURE));
            r.returns(if node.kind() == "yield" && !is_fixture { Expr::UNKNOWN } else { value });
        }
        "global_statement" | "nonlocal_statement" => {
            let names: Vec<_> = children(node).into_iter().map(|name| (r.scope, r.word(name))).collect();
            r.outer_names.extend(names);
            r.inside(node);
        }
        "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression" => {
            r.block(node);
        }
        "function_definition" | "lambda" => function(r, node, &[]),
        "class_definition" => class(r, node, &[]),
        "decorated_definition" => {
            let decorators: Vec<_> = children(node).into_iter().filter(|it| it.kind() == "decorator").collect();
            r.each(decorators.clone());
            match node.child_by_field_name("definition") {
                Some(inner) if inner.kind() == "function_definition" => function(r, inner, &decorators),
                Some(inner) => class(r, inner, &decorators),
                None => {}
            }
        }
        "type_alias_statement" => {
            let value = r.field(node, "right");
            if let Some(&name) = node.child_by_field_name("left").map(|left| r.steps(left)).unwrap_or_default().first()
            {
                r.define_with(name, Kind::Type, value);
            }
        }
        "import_statement" | "import_from_statement" => import(r, node),
        "future_import_statement" => {}
        _ => _ = r.inside(node),
    }
    Expr::UNKNOWN
}

fn call(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    let written = r.field_text(node, "function");
    if written == "super" {
        r.field(node, "arguments");
        return r.above();
    }
    let callee = r.field(node, "function");
    let list = node.child_by_field_name("arguments");
    let given = list.map(|list| if list.kind() == "argument_list" { children(list) } else { vec![list] });
    let given = given.unwrap_or_default();
    if written.rsplit('.').next() == Some("cast")
        && let [target, value] = given[..]
    {
        r.read(value);
        return ty(r, target);
    }
    let arg = |arg: Node<'_>| match arg.child_by_field_name("name").filter(|_| arg.kind() == "keyword_argument") {
        Some(name) => Arg { value: r.field(arg, "value"), keyword: r.word(name), is_spread: false },
        None => positional(r.read(arg), arg.kind().ends_with("_splat")),
    };
    let args: Vec<Arg> = given.into_iter().map(arg).collect();
    if written == "cls" { r.construct(node, r.this, args) } else { r.call(callee, args) }
}

/// An annotation, in which brackets give arguments and a string is a name.
fn ty(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    r.deeper(Expr::UNKNOWN, |r| {
        let all = |r: &mut Reader<'_>, nodes: Vec<Node<'_>>| nodes.into_iter().map(|it| ty(r, it)).collect::<Vec<_>>();
        match (node.kind(), &children(node)[..]) {
            ("type", &[inner]) => ty(r, inner),
            ("union_type" | "binary_operator", sides) => {
                let sides = all(r, sides.to_vec());
                r.one_of(&sides)
            }
            ("member_type", &[of, name]) => {
                let of = ty(r, of);
                r.refer(name, of, Role::Value)
            }
            ("generic_type" | "subscript", [base, rest @ ..]) => {
                let rest =
                    if node.kind() == "subscript" { Some(rest.to_vec()) } else { rest.first().copied().map(children) };
                let (name, base, arguments) = (r.text(*base), r.read(*base), all(r, rest.unwrap_or_default()));
                if name.ends_with("Union") { r.one_of(&arguments) } else { r.generic(base, &arguments) }
            }
            ("string", &[_, name, _]) if r.text(name).trim_end_matches(" | None").chars().all(is_word_char) => {
                r.refer_as(Word::of(r.text(name).trim_end_matches(" | None")), name, Expr::BARE, Role::Value)
            }
            ("string" | "type", _) => Expr::UNKNOWN,
            _ => r.read(node),
        }
    })
}

fn assignment(r: &mut Reader<'_>, node: Node<'_>) -> Expr {
    let (left, right) = (node.child_by_field_name("left"), node.child_by_field_name("right"));
    let value = right.map_or(Expr::BARE, |right| r.read(right));
    let stated = node.child_by_field_name("type").map(|stated| ty(r, stated));
    left.inspect(|&left| bind(r, left, stated.unwrap_or(value), stated.is_some()));
    value
}

fn bind(r: &mut Reader<'_>, target: Node<'_>, value: Expr, is_stated: bool) {
    let flags = if is_stated { flag::STATED } else { 0 };
    match target.kind() {
        "identifier" if !r.outer_names.contains(&(r.scope, r.word(target))) => {
            let def = r.define_with(target, Kind::Variable, value);
            r.def(def).flags = flags;
        }
        // A function may be the only place that gives a global its value.
        "identifier" => {
            r.read(target);
            let def = r.in_scope(FILE, |r| r.define(target, Kind::Variable));
            r.def(def).flags = flag::ASSIGNED;
        }
        "attribute" => {
            r.read(target);
            let class = r.around(Kind::Type).filter(|_| r.field_text(target, "object") == "self");
            if let Some((scope, name)) =
                class.and_then(|class| r.def(class).inner).zip(target.child_by_field_name("attribute"))
            {
                let def = r.in_scope(scope, |r| r.define_with(name, Kind::Variable, value));
                r.def(def).flags = flags | flag::ASSIGNED;
            }
        }
        "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list_splat_pattern" => {
            r.deeper((), |r| children(target).into_iter().for_each(|part| bind(r, part, Expr::UNKNOWN, false)));
        }
        _ => _ = r.read(target),
    }
}

/// In a `case`, a lone name captures, and a dotted one is a constant.
fn pattern(r: &mut Reader<'_>, node: Node<'_>) {
    for (index, part) in children(node).into_iter().enumerate() {
        let is_first = index == 0;
        match (node.kind(), part.kind()) {
            ("keyword_pattern", _) if is_first => {}
            (_, "dotted_name") if node.kind() == "class_pattern" || part.named_child_count() > 1 => {
                children(part).into_iter().fold(Expr::BARE, |of, step| r.refer(step, of, Role::Value));
            }
            (_, "identifier") => bind(r, part, Expr::UNKNOWN, false),
            _ => r.deeper((), |r| pattern(r, part)),
        }
    }
}

fn function(r: &mut Reader<'_>, node: Node<'_>, decorators: &[Node<'_>]) {
    let is_member = r.directly_in() == Some(Kind::Type) && node.kind() != "lambda";
    let (def, name) = (r.define_named(node, Kind::Function), r.field_text(node, "name"));
    let mut has_receiver = is_member;
    for &decorator in decorators {
        let called = r.text(decorator).split('(').next().unwrap_or_default();
        r.def(def).flags |= match called.trim().rsplit(['@', '.']).next().unwrap_or_default() {
            "property" | "cached_property" | "setter" | "deleter" => flag::PROPERTY,
            "classmethod" => flag::CLASS_METHOD,
            "override" => flag::OVERRIDE,
            "fixture" => flag::FIXTURE | flag::WRAPPED,
            "abstractmethod" | "overload" | "final" => 0,
            "staticmethod" => {
                has_receiver = false;
                0
            }
            _ => flag::WRAPPED,
        };
    }
    if name == "__getattr__" {
        r.leave_open(r.scope);
    }
    let taken = parameters(r, node, has_receiver);
    r.set_params(def, &taken);
    let returns = node.child_by_field_name("return_type").map(|stated| ty(r, stated));
    let returns = if r.field_text(node, "return_type").ends_with("Self") { Some(r.this) } else { returns };
    r.set_returns(def, returns);
    let takes_fixtures = name.starts_with("test") || r.def(def).is(flag::FIXTURE);
    r.within(Some(def), |r| {
        for param in taken {
            let is_one = !matches!(param.passing, Passing::Rest | Passing::Keywords);
            let variable = r.declare(param.node, if is_one { param.ty } else { Expr::UNKNOWN });
            r.def(variable).flags |= if takes_fixtures && param.ty == Expr::UNKNOWN { flag::FIXTURE } else { 0 };
        }
        r.field(node, "body");
    });
}

fn parameters<'t>(r: &mut Reader<'_>, function: Node<'t>, has_receiver: bool) -> Vec<Taken<'t>> {
    let (mut taken, mut next): (Vec<Taken<'t>>, _) = (Vec::new(), Passing::Either);
    for param in children_in(function, "parameters") {
        let typed = param.named_child(0).filter(|_| param.kind() == "typed_parameter");
        let node = param.child_by_field_name("name").or(typed).unwrap_or(param);
        let (node, passing) = match node.kind() {
            "positional_separator" => {
                let before = taken.iter_mut().filter(|param| param.passing == Passing::Either);
                before.for_each(|param| param.passing = Passing::Positional);
                continue;
            }
            "keyword_separator" => {
                next = Passing::Keyword;
                continue;
            }
            "list_splat_pattern" => {
                next = Passing::Keyword;
                (node.named_child(0).unwrap_or(node), Passing::Rest)
            }
            "dictionary_splat_pattern" => (node.named_child(0).unwrap_or(node), Passing::Keywords),
            _ if has_receiver && taken.is_empty() => (node, Passing::Receiver),
            _ => (node, next),
        };
        r.field(param, "value");
        let stated = r.field(param, "type");
        let ty = if passing == Passing::Receiver { r.this } else { stated };
        taken.push(Taken { node, passing, is_optional: param.child_by_field_name("value").is_some(), ty });
    }
    taken
}

fn class(r: &mut Reader<'_>, node: Node<'_>, decorators: &[Node<'_>]) {
    let def = r.define_named(node, Kind::Type);
    let mut bases = Vec::new();
    for base in children_in(node, "superclasses") {
        let name = r.text(base).split('[').next().and_then(|name| name.rsplit('.').next()).unwrap_or_default();
        let adds_members = base.kind() != "keyword_argument"
            && !["object", "ABC", "Generic", "Protocol", "Enum", "IntEnum", "Flag"].contains(&name);
        bases.extend(Some(ty(r, base)).filter(|_| adds_members));
    }
    let inherits = !bases.is_empty();
    r.set_bases(def, bases);
    let dataclass = decorators
        .iter()
        .map(|&it| r.text(it))
        .find(|it| it.split('(').next().is_some_and(|it| it.ends_with("dataclass")));
    r.members(def, |r| {
        r.field(node, "body");
        if let Some(options) = dataclass.filter(|_| !r.text(node).contains("def __init__")) {
            generated_constructor(
                r,
                node,
                inherits || options.contains("init=False"),
                options.contains("kw_only=True"),
            );
        }
    });
}

/// The `__init__` of a dataclass, which takes its fields. If those are not all known, it takes anything.
fn generated_constructor(r: &mut Reader<'_>, class: Node<'_>, is_unknown: bool, by_keyword: bool) {
    let place = class.child_by_field_name("name").unwrap_or(class);
    let field = |statement: Node<'_>| {
        let field =
            statement.named_child(0).filter(|_| statement.kind() == "expression_statement").unwrap_or(statement);
        let (stated, default) = (r.field_text(field, "type"), r.field_text(field, "right"));
        let is_taken = field.kind() == "assignment"
            && !stated.is_empty()
            && !stated.contains("ClassVar")
            && !default.contains("init=False");
        let has_default = !default.is_empty() && (!default.contains("field(") || default.contains("default"));
        let passing = if by_keyword || default.contains("kw_only=True") { Passing::Keyword } else { Passing::Either };
        (is_taken, passing, has_default)
    };
    let mut taken = Vec::new();
    if is_unknown || r.text(class).contains("KW_ONLY") {
        taken.extend([Passing::Rest, Passing::Keywords].map(|passing| Taken {
            node: place,
            passing,
            is_optional: true,
            ty: Expr::UNKNOWN,
        }));
    } else {
        for statement in children_in(class, "body") {
            if let ((true, passing, is_optional), Some(&node)) =
                (field(statement), r.steps(statement.named_child(0).unwrap_or(statement)).first())
            {
                taken.push(Taken { node, passing, is_optional, ty: Expr::UNKNOWN });
            }
        }
    }
    let def = r.define_as(r.out.family.constructor(), place, Kind::Function);
    r.set_params(def, &taken);
}

fn import(r: &mut Reader<'_>, node: Node<'_>) {
    let from = node.child_by_field_name("module_name");
    let dots = from.and_then(|from| child(from, "import_prefix")).map_or(0, |dots| r.text(dots).matches('.').count());
    let start = r.term(dots.checked_sub(1).map_or(Term::Root, |up| Term::Up(up as u8)));
    let start = from.map_or(start, |from| r.path(from, start, Role::Type));
    if child(node, "wildcard_import").is_some() {
        r.out.globs.push((FILE, start));
    }
    for item in all_in(node, "name") {
        let path = item.child_by_field_name("name").unwrap_or(item);
        let steps = r.steps(path);
        let Some((&first, rest)) = steps.split_first() else { continue };
        let head = r.refer(first, start, Role::Import);
        let whole = rest.iter().fold(head, |of, &step| r.refer(step, of, Role::Type));
        // `import a.b` binds `a`.
        let (name, value) = item.child_by_field_name("alias").map_or((first, head), |alias| (alias, whole));
        r.define_with(name, Kind::Import, value);
    }
}
