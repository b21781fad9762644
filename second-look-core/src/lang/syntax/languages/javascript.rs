//! JavaScript, TypeScript and TSX. A name is public if it is exported, where it is declared or
//! elsewhere in the file; a member unless it is `private` or starts with `#` or `_`.

use tree_sitter::Node;

use super::Language;
use crate::EntityKind;
use crate::lang::syntax::site::{Found, Site, operands, route_name, unquoted};

const WRAPPERS: &[&str] =
    &["export_statement", "lexical_declaration", "variable_declaration", "expression_statement", "ambient_declaration"];

const fn family(
    name: &'static str,
    extensions: &'static [&'static str],
    interpreters: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
) -> Language {
    Language {
        interpreters,
        attributes: &["decorator"],
        wrappers: WRAPPERS,
        is_import,
        exported_names,
        // The attribute of Preact's and Solid's JSX.
        misread: Some(("class", |after| {
            after.starts_with("=\"") || after.starts_with("='") || after.starts_with("={")
        })),
        ..Language::new(name, extensions, grammar, entity)
    }
}

#[cfg(feature = "javascript")]
pub(super) static JAVASCRIPT: Language =
    family("javascript", &["js", "jsx", "mjs", "cjs"], &["node", "nodejs"], || tree_sitter_javascript::LANGUAGE.into());

#[cfg(feature = "typescript")]
pub(super) static TYPESCRIPT: Language =
    family("typescript", &["ts", "mts", "cts"], &["deno", "bun", "tsx", "ts-node"], || {
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()
    });

#[cfg(feature = "typescript")]
pub(super) static TSX: Language = family("tsx", &["tsx"], &[], || tree_sitter_typescript::LANGUAGE_TSX.into());

// TypeScript's grammar reads a component's JavaScript too, so a file's name alone tells its language.
#[cfg(feature = "typescript")]
pub(super) static VUE: Language =
    Language { component: Some("vue"), ..family("typescript", &["vue"], &[], TYPESCRIPT.grammar) };

#[cfg(feature = "typescript")]
pub(super) static VUE_WITH_JSX: Language = Language { component: Some("vue"), ..family("tsx", &[], &[], TSX.grammar) };

#[cfg(feature = "typescript")]
pub(super) static SVELTE: Language =
    Language { component: Some("svelte"), ..family("typescript", &["svelte"], &[], TYPESCRIPT.grammar) };

const TEST_BLOCKS: &[&str] = &[
    "describe",
    "it",
    "test",
    "suite",
    "context",
    "specify",
    "bench",
    "xit",
    "fit",
    "xtest",
    "xdescribe",
    "fdescribe",
];

fn is_import(site: &Site<'_, '_>) -> bool {
    match site.node.kind() {
        "import_statement" => true,
        "lexical_declaration" | "variable_declaration" => operands(site.node).iter().all(|declarator| {
            declarator.child_by_field_name("value").is_some_and(|value| site.text(value).starts_with("require("))
        }),
        _ => false,
    }
}

fn is_function(node: Node<'_>) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// Whether the declaration is exported where it stands, or by a later statement of the file.
fn is_exported(site: &Site<'_, '_>, name: &str) -> bool {
    let in_place = site.ancestors.iter().rev().take_while(|node| WRAPPERS.contains(&node.kind()));
    if in_place.into_iter().any(|node| matches!(node.kind(), "export_statement" | "ambient_declaration")) {
        return true;
    }
    site.owner.is_none() && site.exported.contains(name)
}

/// The names that `export { … }`, `export default` and `module.exports` hand out.
fn exported_names<'t>(root: Node<'t>, source: &'t str) -> Vec<&'t str> {
    let text = |node: Node<'_>| source.get(node.byte_range()).unwrap_or_default();
    let mut names = Vec::new();
    for statement in operands(root) {
        let value = match statement.kind() {
            "export_statement" if statement.child_by_field_name("source").is_none() => statement.named_child(0),
            "expression_statement"
                if text(statement).starts_with("module.exports") || text(statement).starts_with("exports") =>
            {
                std::iter::successors(statement.named_child(0), |node| node.child_by_field_name("right")).last()
            }
            _ => None,
        };
        match value {
            Some(list) if matches!(list.kind(), "export_clause" | "object") => {
                let local = |member: Node<'t>| {
                    member.child_by_field_name("name").or(member.child_by_field_name("value")).unwrap_or(member)
                };
                names.extend(operands(list).into_iter().map(local).map(text));
            }
            Some(name) if name.kind() == "identifier" => names.push(text(name)),
            _ => {}
        }
    }
    names
}

fn entity<'t>(site: &Site<'_, 't>) -> Option<Found<'t>> {
    let (kind, body) = match site.node.kind() {
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            (EntityKind::Function, site.field("body"))
        }
        "class_declaration" | "abstract_class_declaration" => (EntityKind::Class, site.field("body")),
        "interface_declaration" | "enum_declaration" | "type_alias_declaration" => (EntityKind::Type, None),
        "internal_module" | "module" => (EntityKind::Module, site.field("body")),
        "method_definition" | "abstract_method_signature" => {
            return member(site, site.field("name")?, site.field("body"));
        }
        "public_field_definition" | "field_definition" | "pair" => {
            let function = site.field("value").filter(|&value| is_function(value) && is_own_code(site, value))?;
            return member(
                site,
                site.field("name").or(site.field("property")).or(site.field("key"))?,
                function.child_by_field_name("body"),
            );
        }
        "variable_declarator" => return variable(site),
        "assignment_expression" => return assigned(site),
        "call_expression" => return registered(site),
        "export_statement" => {
            let value = site.field("value").filter(|value| value.kind() != "identifier")?;
            let (kind, body) = defined(value).unwrap_or((EntityKind::Constant, Some(value)));
            return Some(Found::new("default", kind, true, body));
        }
        _ => return None,
    };
    let name = unquoted(site.field_text("name")?);
    Some(Found::new(name, kind, is_exported(site, name), body))
}

/// The kind and body of a function or class expression.
fn defined(value: Node<'_>) -> Option<(EntityKind, Option<Node<'_>>)> {
    let kind = if is_function(value) {
        EntityKind::Function
    } else {
        (value.kind() == "class").then_some(EntityKind::Class)?
    };
    Some((kind, value.child_by_field_name("body")))
}

/// A one-line callback inside a function or an object is part of that, not something to name.
fn is_own_code(site: &Site<'_, '_>, function: Node<'_>) -> bool {
    !site.is_local() && site.node.kind() != "pair" || function.start_position().row != function.end_position().row
}

fn member<'t>(site: &Site<'_, 't>, name: Node<'t>, body: Option<Node<'t>>) -> Option<Found<'t>> {
    let name = unquoted(site.text(name));
    let private = name.starts_with(['#', '_'])
        || site.children("accessibility_modifier").iter().any(|&modifier| site.text(modifier) == "private");
    // A function of an exported object, as in `module.exports = { parse() {} }`.
    let exported =
        site.owner.is_none() && site.above(2).is_some_and(|around| site.text(around).starts_with("module.exports"));
    Some(Found::new(
        name,
        EntityKind::Method,
        !private && (site.is_member() && site.kind_above(1) != "object" || exported),
        body,
    ))
}

fn variable<'t>(site: &Site<'_, 't>) -> Option<Found<'t>> {
    let name = site.text(site.field("name").filter(|name| name.kind() == "identifier")?);
    let value = site.field("value");
    let at_top = site.kind_above(2) == "program"
        || site.kind_above(2) == "export_statement"
        || site.kind_above(2) == "ambient_declaration";
    // `memo(() => …)` and the like make a function of a function.
    let is_wrapper = |call: &Node<'_>| {
        call.child_by_field_name("function")
            .is_some_and(|name| ["memo", "forwardRef"].iter().any(|wrapper| site.text(name).ends_with(wrapper)))
    };
    let value =
        value.filter(is_wrapper).and_then(|call| call.child_by_field_name("arguments")?.named_child(0)).or(value);
    let (kind, body) = match value.filter(|&value| is_own_code(site, value)).and_then(defined) {
        Some(defined) => defined,
        None if at_top => (EntityKind::Constant, value),
        None => return None,
    };
    Some(Found::new(name, kind, is_exported(site, name), body))
}

/// `exports.parse = function`, `Cart.prototype.total = function` and the like.
fn assigned<'t>(site: &Site<'_, 't>) -> Option<Found<'t>> {
    let value = site.field("right").filter(|&value| is_own_code(site, value))?;
    let (kind, body) = defined(value)?;
    let target = site.field_text("left")?;
    if !target.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$' | '.')) {
        return None;
    }
    if let Some(name) = target.strip_prefix("module.exports.").or(target.strip_prefix("exports.")) {
        return Some(Found::new(name, kind, true, body));
    }
    if target == "module.exports" {
        return Some(Found::new(
            value.child_by_field_name("name").map_or(target, |name| site.text(name)),
            kind,
            true,
            body,
        ));
    }
    let name = target.strip_prefix("this.").unwrap_or(target).replace(".prototype.", ".");
    let public = site.exported.contains(name.split('.').next()?) && !name.contains("._");
    Some(Found::new(name, if target.contains(".prototype.") { EntityKind::Method } else { kind }, public, body))
}

/// A function given to `describe`, `it` or a router.
fn registered<'t>(site: &Site<'_, 't>) -> Option<Found<'t>> {
    let arguments = operands(site.field("arguments")?);
    let (&title, rest) = arguments.split_first()?;
    if !matches!(title.kind(), "string" | "template_string") {
        return None;
    }
    // A handler may be wrapped in one call, as in `asyncHandler(async () => …)`.
    let unwrapped =
        |&node: &Node<'t>| node.child_by_field_name("arguments").and_then(|list| list.named_child(0)).unwrap_or(node);
    let body = rest.iter().rev().map(unwrapped).find(|&node| is_function(node))?.child_by_field_name("body");
    let callee = site.field_text("function")?.split(['(', '`']).next()?;
    if TEST_BLOCKS.contains(&callee.split('.').next()?.trim()) || callee == "Deno.test" {
        return Some(Found::new(format!("\"{}\"", unquoted(site.text(title))), EntityKind::Test, false, body));
    }
    let name = route_name(callee.rsplit_once('.')?.1, site.text(title))
        .filter(|_| !site.owner.is_some_and(|owner| owner.test))?;
    Some(Found::new(name, EntityKind::Route, true, body))
}
