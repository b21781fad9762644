//! Which calls surely take their arguments as plain code. A macro may count its commas, or turn its
//! tokens into text.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use foldhash::HashSet;
use tree_sitter::Node;

use crate::base::limits;
use crate::base::text::{decode_lossy, words};
use crate::{EntryKind, RepoPath, Snapshot};

/// The macros of Rust's standard library that take expressions, with or without a last comma.
#[rustfmt::skip]
pub(super) const STANDARD: &[&str] = &[
    "vec", "format", "format_args", "print", "println", "eprint", "eprintln", "write", "writeln", "panic", "todo",
    "unreachable", "unimplemented", "assert", "assert_eq", "assert_ne", "debug_assert", "debug_assert_eq",
    "debug_assert_ne", "matches", "concat", "cfg",
];

/// The Rust crates of the head, each read at most once.
pub(crate) struct Crates<'a> {
    head: &'a dyn Snapshot,
    by_root: Mutex<HashMap<RepoPath, Vec<&'static str>>>,
}

impl<'a> Crates<'a> {
    pub fn new(head: &'a dyn Snapshot) -> Self {
        Self { head, by_root: Mutex::default() }
    }

    /// Those of [`STANDARD`] that the crate around a file does not replace.
    pub(super) fn standard_macros(&self, file: &RepoPath) -> Vec<&'static str> {
        let has_manifest = |folder: &RepoPath| matches!(self.head.find(&folder.join("Cargo.toml")), Ok(Some(_)));
        let root = std::iter::successors(file.parent(), RepoPath::parent).find(has_manifest).unwrap_or_default();
        let mut by_root = self.by_root.lock().unwrap_or_else(PoisonError::into_inner);
        by_root.entry(root).or_insert_with_key(|root| self.read(root).unwrap_or_default()).clone()
    }

    /// `None` if the crate may have macros that cannot be seen.
    fn read(&self, root: &RepoPath) -> Option<Vec<&'static str>> {
        let mut standard = STANDARD.to_vec();
        let mut waiting = vec![self.head.find(root).ok()??];
        for _ in 0..limits::CRATE_ENTRIES {
            let Some(entry) = waiting.pop() else { return Some(standard) };
            if entry.kind == EntryKind::Folder {
                let inside = self.head.list(&entry).ok()?.into_iter();
                waiting.extend(inside.filter(|one| one.kind == EntryKind::Folder || one.path.name().ends_with(b".rs")));
                continue;
            }
            let bytes = self.head.read(&entry).ok()?;
            let source = decode_lossy(&bytes);
            // `#[macro_use] extern crate` brings in macros without naming them.
            let imports_all =
                |rest: &str| words(rest).take_while(|&word| word != "mod").take(20).any(|w| w == "extern");
            if source.split("macro_use").skip(1).any(imports_all) {
                return None;
            }
            for defined in named_after("macro_rules", &source) {
                standard.retain(|&name| name != defined);
            }
        }
        None
    }
}

fn named_after<'t>(keyword: &'static str, source: &'t str) -> impl Iterator<Item = &'t str> {
    source.split(keyword).skip(1).filter_map(|rest| words(rest).next())
}

/// Those of `standard` whose names a Rust file does not import.
pub(super) fn plain_in_rust<'t>(_: Node<'t>, source: &'t str, standard: &[&'static str]) -> HashSet<&'t str> {
    let mut plain: HashSet<&str> = standard.iter().copied().collect();
    for statement in source.split(';').filter(|statement| statement.contains("use")) {
        let code = statement.lines().filter(|line| !line.trim_start().starts_with("//"));
        let mut imported = code.flat_map(words).skip_while(|&word| word != "use").skip(1).peekable();
        if !matches!(imported.peek(), Some(&("std" | "core" | "alloc"))) || statement.contains(" as ") {
            for name in imported {
                plain.remove(name);
            }
        }
    }
    plain
}

/// The functions that a C or C++ file declares under no condition and after its headers, and does not define as
/// macros too. A header may have a macro of any other name.
pub(super) fn plain_in_c<'t>(root: Node<'t>, source: &'t str, _: &[&'static str]) -> HashSet<&'t str> {
    let mut plain = HashSet::default();
    let mut waiting = vec![root];
    let is_directive = |at: usize| source[..at].trim_end_matches([' ', '\t']).ends_with('#');
    let last_header = source.rmatch_indices("include").map(|(at, _)| at).find(|&at| is_directive(at)).unwrap_or(0);
    while let Some(node) = waiting.pop() {
        if node.kind().starts_with("preproc_") || node.end_byte() <= last_header {
            continue;
        }
        // Without a type, it may be the call of a macro.
        if matches!(node.kind(), "function_definition" | "declaration" | "field_declaration") {
            let inner = |node: &Node<'t>| node.child_by_field_name("declarator");
            let function = std::iter::successors(inner(&node), inner).find(|one| one.kind() == "function_declarator");
            let name = function.as_ref().and_then(inner).filter(|_| node.child_by_field_name("type").is_some());
            plain.extend(name.and_then(|name| source[name.byte_range()].rsplit("::").next()));
        }
        if node.kind() != "function_definition" {
            waiting.extend(node.named_children(&mut node.walk()));
        }
    }
    for defined in named_after("define", source) {
        plain.remove(defined);
    }
    plain.retain(|name| name.contains(char::is_lowercase));
    plain
}
