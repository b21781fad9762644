//! The changes of behaviour that can be planted in a file. Most are made to look like formatting.

use std::ops::Range;

use second_look_core::Side;
use tree_sitter::{Language, Node, Parser};

use crate::Outcome;

/// Replaces some bytes of the head.
pub struct Mutation {
    pub kind: &'static str,
    pub bytes: Range<usize>,
    pub text: String,
    pub shows: Shows,
}

/// Where a review must leave lines unconfirmed.
#[derive(Clone, Copy)]
pub enum Shows {
    OnItsLine,
    On(Side),
    Somewhere,
}

#[rustfmt::skip]
const OPERATORS: &[(&str, &str)] = &[
    ("==", "!="), ("!=", "=="), ("===", "!=="), ("<", "<="), (">", ">="), ("<=", "<"), (">=", ">"), ("+", "-"),
    ("-", "+"), ("*", "/"), ("&&", "||"), ("||", "&&"), ("and", "or"), ("or", "and"),
];

#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "block", "statement_block", "statement_list", "compound_statement", "body_statement", "statements", "do_group",
];

/// What a formatter adds and removes. Python's `ast` says where one of these changes the program.
const LAYOUT: &[&str] = &["", " ", "\n", "\n    ", " \\\n", ",", ";", "  "];

pub fn grammar(path: &str) -> Option<Language> {
    Some(Language::from(match path.rsplit_once('.')?.1 {
        "py" => tree_sitter_python::LANGUAGE,
        "js" | "jsx" | "mjs" | "cjs" => tree_sitter_javascript::LANGUAGE,
        "ts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
        "go" => tree_sitter_go::LANGUAGE,
        "rs" => tree_sitter_rust::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "cs" => tree_sitter_c_sharp::LANGUAGE,
        "c" => tree_sitter_c::LANGUAGE,
        "cc" | "cpp" => tree_sitter_cpp::LANGUAGE,
        "rb" => tree_sitter_ruby::LANGUAGE,
        "php" => tree_sitter_php::LANGUAGE_PHP,
        "kt" => tree_sitter_kotlin_ng::LANGUAGE,
        "swift" => tree_sitter_swift::LANGUAGE,
        "sh" => tree_sitter_bash::LANGUAGE,
        _ => return None,
    }))
}

/// Every mutation that the file has a place for.
pub fn mutations(path: &str, source: &str, random: &mut fastrand::Rng) -> Outcome<Vec<Mutation>> {
    let mut parser = Parser::new();
    parser.set_language(&grammar(path).ok_or("no grammar")?)?;
    let tree = parser.parse(source, None).ok_or("the parser gave up")?;
    let mut planter = Planter { source, extension: path.rsplit('.').next().unwrap_or_default(), all: Vec::new() };
    let mut waiting = vec![tree.root_node()];
    while let Some(node) = waiting.pop() {
        if node.kind().contains("comment") {
            planter.comment(node);
            continue;
        }
        planter.token(node);
        planter.grouping(node);
        planter.statement(node);
        if planter.extension == "py" && node.parent().is_some_and(|parent| !parent.kind().contains("string")) {
            planter.layout(node, random);
        }
        waiting.extend(node.children(&mut node.walk()));
    }
    Ok(planter.all)
}

struct Planter<'a> {
    source: &'a str,
    extension: &'a str,
    all: Vec<Mutation>,
}

impl<'a> Planter<'a> {
    fn add(&mut self, kind: &'static str, bytes: Range<usize>, text: impl Into<String>, shows: Shows) {
        self.all.push(Mutation { kind, bytes, text: text.into(), shows });
    }

    fn insert(&mut self, kind: &'static str, at: usize, text: &str, shows: Shows) {
        self.add(kind, at..at, text, shows);
    }

    fn text(&self, node: Node<'_>) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn is_script(&self) -> bool {
        matches!(self.extension, "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx")
    }

    /// The whole lines that a node stands on, if nothing else does.
    fn own_lines(&self, node: Node<'_>) -> Option<Range<usize>> {
        let start = self.source[..node.start_byte()].rfind('\n').map_or(0, |at| at + 1);
        let last = node.start_byte() + self.text(node).trim_end().len();
        let end = last + self.source[last..].find('\n')? + 1;
        let is_alone = [start..node.start_byte(), last..end].map(|around| self.source[around].trim().is_empty());
        (is_alone == [true, true]).then_some(start..end)
    }

    fn token(&mut self, node: Node<'_>) {
        let (kind, text, start) = (node.kind(), self.text(node), node.start_byte());
        let parent = node.parent().map_or("", |parent| parent.kind());
        let is_operation =
            ["binary", "comparison", "boolean", "equality", "additive"].iter().any(|word| parent.contains(word));
        let is_text = ["content", "fragment", "str_text", "heredoc_body"].iter().any(|word| kind.contains(word));
        if let Some((_, other)) = OPERATORS.iter().find(|(operator, _)| *operator == kind && is_operation) {
            self.add("operator", node.byte_range(), *other, Shows::OnItsLine);
        } else if node.child_count() == 0 && !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
            self.insert("number", node.end_byte(), "1", Shows::OnItsLine);
        } else if matches!(kind, "identifier" | "simple_identifier" | "name") && text.starts_with(char::is_lowercase) {
            self.add("letter case", node.byte_range(), text.to_uppercase(), Shows::OnItsLine);
        } else if is_text || kind == "jsx_text" {
            let between_words = |at: &usize| {
                text[..*at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric)
            };
            if let Some(at) = text.match_indices(' ').map(|(at, _)| at).find(between_words) {
                self.insert("space in text", start + at, " ", Shows::OnItsLine);
            }
            let has_word =
                |at: &usize| text[at + 1..].lines().next().is_some_and(|line| line.contains(char::is_alphabetic));
            if let Some(at) = text.match_indices('\n').map(|(at, _)| at).find(has_word).filter(|_| is_text) {
                self.insert("indent in text", start + at + 1, " ", Shows::OnItsLine);
            }
        } else if kind == "return" && self.is_script() && node.next_named_sibling().is_some_and(|next| !next.is_extra())
        {
            self.insert("break after return", node.end_byte(), "\n", Shows::Somewhere);
        } else if parent == "return_statement" && node.is_named() && self.extension == "py" {
            self.insert("tuple comma", node.end_byte(), ",", Shows::OnItsLine);
        } else if parent == "arguments" && kind.ends_with("_expression") && self.extension == "rs" {
            self.add("tuple comma", node.byte_range(), format!("({text},)"), Shows::OnItsLine);
        } else if kind == "," && parent == "array" && self.is_script() {
            self.insert("array hole", node.end_byte(), ",", Shows::OnItsLine);
        }
    }

    /// Parentheses that regroup an expression.
    fn grouping(&mut self, node: Node<'_>) {
        let is_binary =
            |node: &Node<'_>| matches!(node.kind(), "binary_expression" | "binary_operator" | "boolean_operator");
        let left = node.child_by_field_name("left").filter(|left| is_binary(&node) && is_binary(left));
        if let Some(middle) = left.and_then(|left| left.child_by_field_name("right")) {
            let bytes = middle.start_byte()..node.end_byte();
            self.add("parentheses added", bytes.clone(), format!("({})", &self.source[bytes]), Shows::OnItsLine);
        }
        let operator = |node: Node<'_>| node.child_by_field_name("operator").map_or("", |operator| self.text(operator));
        let inner = node.named_child(0).filter(|inner| node.kind() == "parenthesized_expression" && is_binary(inner));
        let (Some(inner), Some(parent)) = (inner, node.parent()) else { return };
        let are_needed =
            matches!((operator(inner), operator(parent)), ("+" | "-", "*" | "/") | ("||" | "or", "&&" | "and"))
                || matches!(parent.kind(), "unary_expression" | "member_expression" | "attribute" | "field_expression");
        if are_needed {
            self.add("parentheses removed", node.byte_range(), self.text(inner), Shows::Somewhere);
        }
    }

    fn statement(&mut self, node: Node<'_>) {
        let Some(block) = node.parent().filter(|parent| node.is_named() && BLOCKS.contains(&parent.kind())) else {
            return;
        };
        let Some(lines) = self.own_lines(node).filter(|_| self.text(node).contains(char::is_alphabetic)) else {
            return;
        };
        let text = &self.source[lines.clone()];
        let margin = &self.source[lines.start..node.start_byte()];
        self.add("statement removed", lines.clone(), "", Shows::On(Side::Base));
        self.insert("statement repeated", lines.start, text, Shows::On(Side::Head));
        let directive = match self.extension {
            "py" => "# type: ignore",
            "rb" => "# rubocop:disable all",
            "sh" => "# shellcheck disable=SC2086",
            "go" => "//nolint",
            _ if self.is_script() => "// @ts-expect-error",
            _ => "// NOLINTNEXTLINE",
        };
        self.insert("directive", lines.start, &format!("{margin}{directive}\n"), Shows::OnItsLine);

        let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
        let next = node.next_named_sibling();
        if let Some(other) = next.filter(|next| !next.is_extra()).and_then(|next| self.own_lines(next))
            && letters(text) != letters(&self.source[other.clone()])
        {
            let swapped = [&self.source[other.clone()], &self.source[lines.end..other.start], text].concat();
            self.add("statements swapped", lines.start..other.end, swapped, Shows::Somewhere);
        }
        if next.is_some() {
            return;
        }
        let following = self.source[lines.end..].split_inclusive('\n').next().unwrap_or_default();
        if self.extension == "py" {
            let outer = block.parent().map_or(0, |parent| parent.start_position().column);
            let width = margin.len().saturating_sub(outer);
            let moved: String =
                text.split_inclusive('\n').map(|line| line.strip_prefix(&margin[..width]).unwrap_or(line)).collect();
            self.add("block left", lines, moved, Shows::Somewhere);
        } else if matches!(following.trim(), "}" | "end" | "done") {
            self.add(
                "block left",
                lines.start..lines.end + following.len(),
                [following, text].concat(),
                Shows::Somewhere,
            );
            if self.extension == "rs" && node.kind() == "call_expression" {
                self.insert("value dropped", node.end_byte(), ";", Shows::OnItsLine);
            }
        }
    }

    /// Pulls the next line of code into a line comment.
    fn comment(&mut self, node: Node<'_>) {
        let end = node.start_byte() + self.text(node).trim_end().len();
        let next = self.source[end..].trim_start();
        if !self.text(node).starts_with("/*") && next.starts_with(char::is_alphabetic) {
            self.add("code into comment", end..self.source.len() - next.len(), " ", Shows::Somewhere);
        }
    }

    fn layout(&mut self, node: Node<'_>, random: &mut fastrand::Rng) {
        let (before, text) = (&self.source[..node.start_byte()], self.text(node));
        let space = before.trim_end().len()..node.start_byte();
        self.add("layout", space, LAYOUT[random.usize(..LAYOUT.len())], Shows::Somewhere);
        if node.is_named() {
            self.add("wrapped", node.byte_range(), format!("({text})"), Shows::Somewhere);
        }
        if let Some(inside) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            self.add("unwrapped", node.byte_range(), inside, Shows::Somewhere);
        }
        if text == "," {
            self.add("comma removed", node.byte_range(), "", Shows::Somewhere);
        }
    }
}
