//! Runs a grammar over a text, within limits.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::Language;
use crate::{Cancel, limits};

/// The parser reports after each hundred steps. Ordinary code takes under two steps a byte; error
/// recovery on hostile input can take thousands.
const REPORTS_PER_KIB: usize = 100;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// The syntax tree of `source`, which may hold errors, or the reason why there is none.
pub(crate) fn parse(language: &Language, source: &str, cancel: &Cancel) -> Result<Tree, String> {
    if source.len() > limits::PARSED_BYTES {
        return Err(format!("it is larger than {} MiB", limits::PARSED_BYTES >> 20));
    }
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(&(language.grammar)()).map_err(|error| format!("its grammar did not load: {error}"))?;
        let mut reports_left = (source.len() / 1024 + 10) * REPORTS_PER_KIB;
        let mut on_report = |_: &ParseState| {
            reports_left = reports_left.saturating_sub(1);
            if reports_left == 0 || cancel.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut on_report);
        let tree = parser.parse_with_options(
            &mut |at, _| source.as_bytes().get(at..).unwrap_or_default(),
            None,
            Some(options),
        );
        parser.reset();
        tree.ok_or_else(|| "parsing it takes more steps than its size allows".to_owned())
    })
}

/// The row of the first syntax error, if there is one.
pub(crate) fn first_error_row(tree: &Tree) -> Option<u32> {
    let mut node = Some(tree.root_node()).filter(|root| root.has_error())?;
    let mut cursor = node.walk();
    while let Some(child) = node.children(&mut cursor).find(|child| child.has_error()) {
        node = child;
    }
    Some(node.start_position().row as u32)
}
