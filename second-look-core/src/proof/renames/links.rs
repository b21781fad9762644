//! Whether a name in one place means a declaration in another, as far as the text proves it.

use std::ops::Range;

use super::edits::is_declared;
use crate::EntityKind;
use crate::proof::code::{Code, EVERYWHERE, Family, Usage};
use crate::text::words;

/// Whether a bare `name` in `code` is the top-level one of `home`.
pub(super) fn sees(code: &Code<'_>, name: &str, home: &Code<'_>) -> bool {
    let module = &home.imports.module;
    let has_packages = matches!(code.family, Family::CSharp | Family::Go | Family::Java | Family::Kotlin);
    match code.imports.of(name) {
        _ if std::ptr::addr_eq(code, home) => true,
        _ if code.family != home.family => false,
        [binding] => binding.is_import && binding.origin.is(&module.join(name)),
        [] if has_packages => code.imports.module == *module || code.imports.wildcards.contains(module),
        [] if code.family == Family::Swift => code.folder() == home.folder(),
        [] if code.family == Family::C => {
            let included = |rows: &Range<u32>| code.text.rows(rows.clone()).split('"').nth(1);
            code.outline
                .imports
                .iter()
                .filter_map(included)
                .any(|path| format!("/{}", home.path).ends_with(&format!("/{path}")))
        }
        [] => code.family.has_modules() && code.imports.wildcards.iter().any(|wildcard| wildcard.is(module)),
        _ => false,
    }
}

/// The token before the dot that precedes a member.
fn receiver(token: usize) -> usize {
    token.wrapping_sub(2)
}

/// Whether a member follows the name under which `home` was imported, as in `cart.total`.
pub(super) fn is_qualified_by(code: &Code<'_>, token: usize, home: &Code<'_>) -> bool {
    let qualifier = code.word(receiver(token));
    let is_hidden = code.named(qualifier, EVERYWHERE).iter().any(|&other| code.tokens[other].usage == Usage::Declared);
    let [binding] = code.imports.of(qualifier) else { return false };
    !is_hidden
        && code.family == home.family
        && code.tokens[receiver(token)].usage == Usage::Free
        && if code.family == Family::Go {
            binding.origin.ends_in(home.folder())
        } else {
            binding.origin.is(&home.imports.module)
        }
}

/// The name of the innermost class or type around a token, or of a Go method's receiver.
fn owner<'c>(code: &'c Code<'_>, token: usize) -> Option<&'c str> {
    let mut around =
        code.outline.lineage(code.outline.item_at(code.row_of(token))?).map(|index| &code.outline.items[index]);
    around.find_map(|item| match item.kind {
        EntityKind::Class | EntityKind::Type => words(&item.name).last(),
        EntityKind::Method => words(&item.name).collect::<Vec<_>>().into_iter().rev().nth(1),
        _ => None,
    })
}

/// Whether a name is a member of the class in `homes[0]` that holds the token `declared`.
pub(super) fn is_member_of(code: &Code<'_>, token: usize, homes: &[&Code<'_>], declared: usize) -> bool {
    let Some(class) = owner(homes[0], declared).filter(|class| homes.iter().any(|home| sees(code, class, home))) else {
        return false;
    };
    let is_inside = owner(code, token) == Some(class);
    if code.tokens[token].usage == Usage::Free {
        return is_inside && code.family.has_implicit_this();
    }
    let variable = code.word(receiver(token));
    let is_bare = code.tokens.get(receiver(token)).is_some_and(|receiver| receiver.usage == Usage::Free);
    match variable {
        "self" | "this" | "cls" | "Self" | "$this" if code.word(receiver(receiver(token)).wrapping_add(1)) != "." => {
            is_inside && !code.tokens[token].has_unknown_owner
        }
        _ => is_bare && (variable == class || is_of_class(code, receiver(token), class)),
    }
}

/// Whether every declaration of a variable, and every assignment to it, names the class.
fn is_of_class(code: &Code<'_>, token: usize, class: &str) -> bool {
    let items = &code.outline.items;
    let around = code.outline.item_at(code.row_of(token)).into_iter().flat_map(|index| code.outline.lineage(index));
    let functions = around.filter(|&index| !items[index].is_container()).map(|index| items[index].bytes.clone());
    let names_class = |&variable: &usize| {
        let is_link = |token: &usize| matches!(code.word(*token), ":" | "=" | ":=" | "new" | "&" | "*" | "mut");
        let named = (variable + 1..).find(|token| !is_link(token)).unwrap_or(variable);
        let goes_on = matches!(code.word(named + 1), "." | "::" | "|" | "[") && code.word(named + 2) != "new";
        let before = (0..variable).rev().find(|&token| !matches!(code.word(token), "&" | "*" | "?"));
        code.word(named) == class && !goes_on && !is_chained(code, named)
            || before.is_some_and(|token| code.word(token) == class)
    };
    for scope in functions {
        let mut settings = code.named(code.word(token), scope).to_vec();
        settings.retain(|&other| {
            code.tokens[other].usage.is_bare() && (is_declared(code, other) || code.word(other + 1) == "=")
        });
        if !settings.is_empty() {
            return settings[0] < token && settings.iter().all(names_class);
        }
    }
    false
}

/// Whether a constructor's call goes on, as in `Cart().items`, or past its row.
fn is_chained(code: &Code<'_>, class: usize) -> bool {
    let rest = code.source(code.tokens[class].bytes().end..code.text.start_of(code.row_of(class) + 1)).trim_end();
    let next = code.text.line(code.row_of(class) + 1).trim_start();
    rest.starts_with(['(', ':', '{'])
        && (!rest.trim_end_matches(';').ends_with([')', '}'])
            || rest.contains(").")
            || rest.contains("}.")
            || next.starts_with('.'))
}
