//! One parse of each file, with none of Second Look's code, as its share of the floor.

use std::path::Path;

use tree_sitter::{Language, Parser};

use crate::Result;

fn grammar(path: &Path) -> Option<Language> {
    let grammar = match path.extension()?.to_str()? {
        "py" | "pyi" => tree_sitter_python::LANGUAGE,
        "rs" => tree_sitter_rust::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "js" | "mjs" | "cjs" => tree_sitter_javascript::LANGUAGE,
        "ts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        _ => return None,
    };
    Some(grammar.into())
}

/// Parses the files under `folder`. Other languages than the cases' main ones are left out, which
/// can only lower the floor.
pub fn parse_all(folder: &Path) -> Result<()> {
    let mut parser = Parser::new();
    let mut pending = vec![folder.to_owned()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for child in path.read_dir()? {
                pending.push(child?.path());
            }
        } else if let Some(grammar) = grammar(&path) {
            parser.set_language(&grammar)?;
            parser.parse(std::fs::read(&path)?, None).ok_or("the parser gave up")?;
        }
    }
    Ok(())
}
