//! The arguments of a macro, which the grammar leaves as tokens. Most are expressions, and are read as such.

use tree_sitter::Node;

use super::step;
use crate::lang::names::read::{Reader, positional};
use crate::lang::names::symbols::{Arg, Expr, Kind, Role, Term};

/// Reads the paths, fields and calls in brackets, and gives the brackets as a call's arguments.
pub(super) fn read(r: &mut Reader<'_>, tree: Node<'_>) -> Vec<Arg> {
    r.deeper(Vec::new(), |r| {
        let tokens: Vec<Node<'_>> = tree.children(&mut tree.walk()).filter(|token| !token.is_extra()).collect();
        let inner = tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default();
        r.within(None, |r| expressions(r, inner));
        // A comma may belong to a closure or to a type's arguments.
        let is_unsure = inner.iter().any(|token| matches!(r.text(*token), "|" | "<" | "$"));
        let given = inner.split(|token| r.text(*token) == ",").filter(|arg| !arg.is_empty());
        given.map(|_| positional(Expr::UNKNOWN, is_unsure)).collect()
    })
}

fn expressions(r: &mut Reader<'_>, tokens: &[Node<'_>]) {
    let (mut value, mut is_in_bars) = (Expr::UNKNOWN, false);
    // The variable whose type is being written.
    let mut typed = None;
    for (index, &token) in tokens.iter().enumerate() {
        let text = |index: Option<usize>| index.and_then(|index| tokens.get(index)).map_or("", |&token| r.text(token));
        let (before, after) = (text(index.checked_sub(1)), text(Some(index + 1)));
        let is_word = matches!(token.kind(), "identifier" | "self" | "crate" | "super") || r.text(token) == "default";
        let is_after_keyword =
            matches!(before, "let" | "mut" | "for" | "fn" | "ref") && text(index.checked_sub(2)) != "&";
        let declares = (is_in_bars || is_after_keyword) && typed.is_none() && !matches!(after, "." | "::");
        value = match (token.kind(), r.text(token)) {
            ("token_tree", text) => {
                let args = read(r, token);
                if text.starts_with('(') { r.call(value, args) } else { Expr::UNKNOWN }
            }
            (_, "." | "::") => value,
            (_, "?") => r.term(Term::First(value)),
            (_, sign @ ("|" | "," | "=" | ";")) => {
                is_in_bars ^= sign == "|" && (is_in_bars || matches!(before, "" | "," | "move" | "="));
                typed = None;
                Expr::UNKNOWN
            }
            (_, name) if is_word && declares && name.starts_with(char::is_lowercase) && name != "self" => {
                let def = r.define(token, Kind::Variable);
                r.def(def).from = token.end_byte() as u32;
                typed = (after == ":").then_some(def);
                Expr::UNKNOWN
            }
            _ if is_word && !matches!(after, ":" | "=") && !matches!(before, "'" | "$") => {
                let role = match after {
                    "!" => Role::Macro,
                    _ if after == "::" || typed.is_some() => Role::Type,
                    _ => Role::Value,
                };
                let name = step(r, token, if matches!(before, "." | "::") { value } else { Expr::BARE }, role);
                typed.filter(|_| !matches!(before, "<" | ",")).inspect(|&def| r.def(def).value = name);
                name
            }
            _ => Expr::UNKNOWN,
        };
    }
}

/// The traits in `#[derive(…)]`.
pub(super) fn derived(r: &mut Reader<'_>, attribute: Node<'_>, arguments: Node<'_>) {
    if r.text(attribute).starts_with("derive") {
        let first = r.out.refs.len();
        read(r, arguments);
        r.out.refs[first..]
            .iter_mut()
            .for_each(|derived| derived.role = if derived.role == Role::Value { Role::Macro } else { derived.role });
    }
}
