//! A syntax tree as its leaves, each with its place in the tree.

use std::hash::BuildHasher;
use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::Family;
use super::declarations::{self, Declaration, Home, is_function};
use super::usage::{self, Usage};
use crate::limits;
use crate::text::words;

#[derive(Debug, Clone)]
pub(in crate::proof) struct Token {
    start: u32,
    end: u32,
    /// A hash of the kinds of the nodes around it.
    pub shape: u64,
    /// How many nodes start with it. With the shapes, this fixes the tree.
    pub opens: u16,
    pub usage: Usage,
    /// Whether its spelling shows at run time, as that of a shorthand property does.
    pub is_spelled_out: bool,
    /// Whether it follows a `this` that may not be the named class around it.
    pub has_unknown_owner: bool,
    /// Whether it stands where no language declares a name.
    pub is_operand: bool,
    /// Whether it is in a function's body, and so waits for a call.
    pub is_deferred: bool,
    /// Whether a call, or a decorator that may do anything, starts with it.
    pub calls: bool,
}

impl Token {
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The names that it may refer to.
    pub fn names<'a>(&self, family: Family, source: &'a str) -> Vec<&'a str> {
        let text = &source[self.bytes()];
        match self.usage {
            Usage::Comment | Usage::Other => Vec::new(),
            Usage::Quoted => vec![text.trim_matches(['"', '\'', ':'])],
            Usage::Template if family == Family::Rust => {
                text.split('{').skip(1).flat_map(|rest| words(rest.split('}').next().unwrap_or(rest))).collect()
            }
            Usage::Template => words(text).collect(),
            _ => vec![text],
        }
    }
}

/// A node on the way from the root to a leaf.
#[derive(Clone, Copy)]
pub(super) struct Frame<'t> {
    pub node: Node<'t>,
    pub kind: &'t str,
    /// What it is to its parent, or nothing.
    pub field: &'t str,
    pub is_import: bool,
    pub spells_out: bool,
    shape: u64,
    is_deferred: bool,
    /// Whether white space counts in it.
    is_verbatim: bool,
}

/// Nodes that an edit can put around an entity without changing the rest of it.
const WRAPPERS: &[&str] = &["export_statement", "decorated_definition"];
/// Nodes that start with whatever happens to be first in them.
const BODIES: &[&str] = &["block", "body_statement"];
const VERBATIM: &[&str] = &["string", "template_literal", "heredoc", "regex", "jsx", "token_tree", "preproc", "char"];
const CALLS: &[&str] =
    &["call", "call_expression", "new_expression", "await", "await_expression", "command_substitution", "subshell"];
/// Decorators that only wrap or mark what they are given.
const INERT_DECORATORS: &[&str] = &[
    "staticmethod",
    "classmethod",
    "property",
    "cached_property",
    "abstractmethod",
    "contextmanager",
    "asynccontextmanager",
    "dataclass",
    "cache",
    "lru_cache",
    "override",
    "final",
];

/// `None` if the tree is too deep.
pub(super) fn read(family: Family, tree: &Tree, source: &str) -> Option<(Vec<Token>, Vec<Declaration>)> {
    let mut reader = Reader { family, source, tokens: Vec::new(), declarations: Vec::new(), opens: 0, calls: false };
    let mut frames: Vec<Frame<'_>> = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let frame = reader.frame(cursor.node(), cursor.field_name().unwrap_or_default(), &frames);
        reader.gap(frames.last(), frame.node.start_byte());
        frames.push(frame);
        let is_atom = frame.kind.ends_with("comment") || frame.kind == "variable_name";
        if !is_atom && cursor.goto_first_child() {
            if frames.len() > limits::SYNTAX_DEPTH {
                return None;
            }
            let is_counted = frames.len() > 1 && !WRAPPERS.contains(&frame.kind) && !BODIES.contains(&frame.kind);
            reader.opens += u16::from(is_counted);
            continue;
        }
        reader.leaf(&frames);
        frames.pop();
        while !cursor.goto_next_sibling() {
            let Some(parent) = frames.pop().filter(|_| cursor.goto_parent()) else {
                return Some((reader.tokens, reader.declarations));
            };
            reader.gap(Some(&parent), parent.node.end_byte());
        }
    }
}

struct Reader<'a> {
    family: Family,
    source: &'a str,
    tokens: Vec<Token>,
    declarations: Vec<Declaration>,
    /// What the next token starts.
    opens: u16,
    calls: bool,
}

impl Reader<'_> {
    fn frame<'t>(&mut self, node: Node<'t>, field: &'t str, above: &[Frame<'t>]) -> Frame<'t> {
        let (kind, parent) = (node.kind(), above.last());
        let text = self.source.get(node.byte_range()).unwrap_or_default();
        let before = || self.source.get(..node.start_byte()).unwrap_or_default();
        let inherited = |flag: fn(&Frame<'t>) -> bool| parent.is_some_and(flag);
        let around = parent.map_or(0, |parent| parent.shape);
        let shape = foldhash::quality::FixedState::default().hash_one((around, kind));
        let is_inner = node.child_count() > 0;
        let is_inert = |decorator: &str| {
            let name = decorator.split('(').next().unwrap_or(decorator);
            self.family == Family::Python
                && (name.starts_with("@pytest.mark.")
                    || words(name).last().is_some_and(|n| INERT_DECORATORS.contains(&n)))
        };
        let is_called = CALLS.contains(&kind) && parent.is_none_or(|parent| parent.kind != "decorator");
        self.calls |= is_inner && (is_called || kind == "decorator" && !is_inert(text));
        Frame {
            node,
            kind,
            field,
            shape: if WRAPPERS.contains(&kind) { around } else { shape },
            is_import: inherited(|frame| frame.is_import) || is_inner && usage::is_import(node, self.source),
            spells_out: inherited(|frame| frame.spells_out)
                || is_inner && usage::spells_out(kind, before(), text, parent),
            is_deferred: inherited(|frame| frame.is_deferred) || field == "body" && inherited(|f| is_function(f.kind)),
            is_verbatim: inherited(|frame| frame.is_verbatim) || is_inner && VERBATIM.iter().any(|k| kind.contains(k)),
        }
    }

    fn end(&self) -> usize {
        self.tokens.last().map_or(0, |token| token.bytes().end)
    }

    /// Grammars leave some text out of their leaves, such as a string's between its escapes.
    fn gap(&mut self, frame: Option<&Frame<'_>>, until: usize) {
        let (Some(frame), Some(text)) = (frame, self.source.get(self.end()..until)) else { return };
        if !text.is_empty() && frame.is_verbatim || !text.trim_ascii().is_empty() {
            let usage = usage::of_text(self.family, frame.kind, text);
            self.tokens.push(Token { opens: 0, calls: false, ..self.token(self.end()..until, frame, usage) });
        }
    }

    fn token(&self, bytes: Range<usize>, frame: &Frame<'_>, usage: Usage) -> Token {
        Token {
            start: bytes.start as u32,
            end: bytes.end as u32,
            // Grammars hang a comment on whichever node is near.
            shape: if usage == Usage::Comment { 0 } else { frame.shape },
            opens: if usage == Usage::Comment { 0 } else { self.opens },
            usage,
            is_spelled_out: frame.spells_out,
            has_unknown_owner: false,
            is_operand: usage == Usage::Template,
            is_deferred: frame.is_deferred,
            calls: self.calls,
        }
    }

    fn leaf(&mut self, frames: &[Frame<'_>]) {
        let Some(frame) = frames.last() else { return };
        let mut bytes = frame.node.start_byte().max(self.end())..frame.node.end_byte();
        let Some(text) = self.source.get(bytes.clone()).filter(|text| !text.is_empty()) else { return };
        if frame.kind.ends_with("comment") {
            bytes.end = bytes.start + text.trim_ascii_end().len();
            return self.tokens.push(self.token(bytes, frame, Usage::Comment));
        }
        let mut token = self.token(bytes.clone(), frame, usage::of_text(self.family, frame.kind, text));
        (self.opens, self.calls) = (0, false);
        if usage::is_identifier(self.family, frames) {
            let before = self.tokens.iter().rfind(|token| token.usage != Usage::Comment);
            let before = before.map_or("", |token| &self.source[token.bytes()]);
            let after = self.source[bytes.end..].trim_ascii_start();
            let declared = declarations::at(self.family, frames, self.source, self.tokens.len());
            token.usage = match &declared {
                Some(declaration) if declaration.home == Home::Member => Usage::DeclaredMember,
                Some(_) => Usage::Declared,
                None => usage::of_identifier(self.family, frames, before, after),
            };
            token.is_spelled_out |= usage::is_spelled_out(frames, text, before, after);
            let receiver = self.tokens.iter().rev().nth(1).map_or("", |token| &self.source[token.bytes()]);
            token.has_unknown_owner = matches!(receiver, "this" | "$this") && usage::rebinds_this(self.family, frames);
            token.is_operand = usage::is_operand(frames, after);
            self.declarations.extend(declared);
        }
        self.tokens.push(token);
    }
}
