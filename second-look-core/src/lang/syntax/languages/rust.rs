//! Rust. An item is public if it is plain `pub`, or a member of a public trait or of a trait's
//! implementation, unless the file shows that its type is private.

use super::Language;
use crate::EntityKind;
use crate::base::text::{Text, words};
use crate::lang::syntax::site::{Found, Site};
use crate::lang::syntax::{Item, Outline};

pub(super) static RUST: Language = Language {
    separator: "::",
    attributes: &["attribute_item"],
    wrappers: &["expression_statement"],
    is_import: |site| match site.node.kind() {
        "use_declaration" | "extern_crate_declaration" => true,
        "mod_item" => site.field("body").is_none(),
        _ => false,
    },
    private_elsewhere,
    // A macro of that name, as snapbox has.
    misread: Some(("str", |after| after.starts_with("![") || after.starts_with("!(") || after.starts_with("!{"))),
    ..Language::new("rust", &["rs"], || tree_sitter_rust::LANGUAGE.into(), entity)
};

/// A type's name without its path, generics or reference.
fn bare(written: &str) -> &str {
    let name = written.split('<').next().filter(|name| !name.is_empty()).unwrap_or(written);
    name.rsplit(|c: char| c == ':' || c == '&' || c.is_whitespace()).next().unwrap_or(name)
}

/// The attributes before the node, each without `#[` and its white space.
fn attributes<'t>(site: &Site<'_, 't>) -> impl Iterator<Item = &'t str> {
    site.attributes
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix("#["))
        .flat_map(|line| line.split("#["))
        .map(str::trim)
}

fn is_test(attribute: &str) -> bool {
    let path = attribute.split(['(', ']']).next().unwrap_or_default();
    words(path).last().is_some_and(|name| {
        matches!(name, "test" | "rstest" | "test_case" | "bench" | "quickcheck" | "wasm_bindgen_test")
    })
}

/// The `impl` blocks of the file's private types.
fn private_elsewhere(outline: &Outline, text: &Text) -> Vec<usize> {
    // An alias gives its methods to the type that it stands for.
    let is_alias = |item: &Item| words(&text.as_str()[item.declaration.clone()]).take(3).any(|word| word == "type");
    let private = outline.private_names(|item| item.kind == EntityKind::Type && !is_alias(item));
    let is_of_private = |block: &Item| {
        let target = block.name.rsplit(" for ").next().unwrap_or_default();
        let module = block.parent.map_or(String::new(), |parent| format!("{}::", outline.items[parent].qualified));
        private.contains(format!("{module}{target}").as_str())
    };
    let blocks = outline.items.iter().enumerate().filter(|(_, item)| item.kind == EntityKind::Class);
    blocks.filter(|(_, block)| is_of_private(block)).map(|(index, _)| index).collect()
}

fn entity<'t>(site: &Site<'_, 't>) -> Option<Found<'t>> {
    let (kind, body) = match site.node.kind() {
        "function_item" if attributes(site).any(is_test) => (EntityKind::Test, site.field("body")),
        "function_item" | "function_signature_item" => (site.function_kind(), site.field("body")),
        "struct_item" | "enum_item" | "union_item" | "type_item" => (EntityKind::Type, None),
        "trait_item" => (EntityKind::Type, site.field("body")),
        "mod_item" => (EntityKind::Module, site.field("body")),
        "const_item" | "static_item" if !site.is_local() => (EntityKind::Constant, site.field("value")),
        "macro_definition" => (EntityKind::Function, site.children("macro_rule").first().copied()),
        "impl_item" => (EntityKind::Class, site.field("body")),
        "macro_invocation" if !site.is_local() => return generated(site),
        _ => return None,
    };
    let name = match (site.field_text("type"), site.field_text("trait")) {
        (Some(target), Some(implemented)) if kind == EntityKind::Class => {
            format!("{} for {}", bare(implemented), bare(target))
        }
        (Some(target), None) if kind == EntityKind::Class => bare(target).to_owned(),
        _ => site.field_text("name")?.to_owned(),
    };
    let of_trait = site.above(2).is_some_and(|owner| {
        owner.kind() == "trait_item" || owner.kind() == "impl_item" && owner.child_by_field_name("trait").is_some()
    });
    let public = kind == EntityKind::Class
        || of_trait
        || site.children("visibility_modifier").iter().any(|&modifier| site.text(modifier) == "pub")
        || attributes(site).any(|attribute| attribute.starts_with("macro_export"));
    let for_tests =
        attributes(site).any(|attribute| attribute.starts_with("cfg(test)") || attribute.starts_with("cfg(all(test,"));
    Some(Found { for_tests, ..Found::new(name, kind, public, body) })
}

/// A test that a macro makes, as in `some_test!(adds_up, …)`.
fn generated<'t>(site: &Site<'_, 't>) -> Option<Found<'t>> {
    let arguments = *site
        .children("token_tree")
        .first()
        .filter(|_| site.field_text("macro").is_some_and(|name| name.contains("test")))?;
    let name = arguments
        .child(1)
        .filter(|name| name.kind() == "identifier" && arguments.child(2).is_some_and(|next| next.kind() == ","))?;
    Some(Found::new(site.text(name), EntityKind::Test, false, Some(arguments)))
}
