//! The table of languages. Each has one file that says which nodes are entities.

#[cfg(feature = "bash")]
mod bash;
#[cfg(any(feature = "c", feature = "cpp"))]
mod c;
#[cfg(feature = "csharp")]
mod csharp;
#[cfg(feature = "go")]
mod go;
#[cfg(feature = "java")]
mod java;
#[cfg(any(feature = "javascript", feature = "typescript"))]
mod javascript;
#[cfg(feature = "kotlin")]
mod kotlin;
#[cfg(feature = "php")]
mod php;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "ruby")]
mod ruby;
#[cfg(feature = "rust")]
mod rust;
#[cfg(feature = "swift")]
mod swift;
#[cfg(test)]
mod tests;

use tree_sitter::Node;

use super::Outline;
use super::site::{Found, Site};
use crate::RepoPath;
use crate::base::text::Text;

static LANGUAGES: &[&Language] = &[
    #[cfg(feature = "python")]
    &python::PYTHON,
    #[cfg(feature = "csharp")]
    &csharp::CSHARP,
    #[cfg(feature = "typescript")]
    &javascript::TYPESCRIPT,
    #[cfg(feature = "typescript")]
    &javascript::TSX,
    #[cfg(feature = "typescript")]
    &javascript::VUE,
    #[cfg(feature = "typescript")]
    &javascript::SVELTE,
    #[cfg(feature = "javascript")]
    &javascript::JAVASCRIPT,
    #[cfg(feature = "go")]
    &go::GO,
    #[cfg(feature = "rust")]
    &rust::RUST,
    #[cfg(feature = "java")]
    &java::JAVA,
    #[cfg(feature = "c")]
    &c::C,
    #[cfg(feature = "cpp")]
    &c::CPP,
    #[cfg(feature = "ruby")]
    &ruby::RUBY,
    #[cfg(feature = "php")]
    &php::PHP,
    #[cfg(feature = "kotlin")]
    &kotlin::KOTLIN,
    #[cfg(feature = "swift")]
    &swift::SWIFT,
    #[cfg(feature = "bash")]
    &bash::BASH,
];

type Follows = fn(&str) -> bool;

/// All that the pipeline knows of one language.
pub(crate) struct Language {
    /// In lower case, as the JSON gives it.
    pub name: &'static str,
    /// Set if only the file's `<script>` blocks are in this language: what such a file is called, as `vue`.
    pub component: Option<&'static str>,
    pub grammar: fn() -> tree_sitter::Language,
    /// In lower case, without the dot.
    pub(super) extensions: &'static [&'static str],
    /// Whole file names, in lower case.
    pub(super) file_names: &'static [&'static str],
    /// The programs that a shebang may name, without their versions.
    pub(super) interpreters: &'static [&'static str],
    /// What joins an owner's name to its member's.
    pub(super) separator: &'static str,
    /// Kinds of node that stand before an entity as its siblings, and belong to it.
    pub(super) attributes: &'static [&'static str],
    /// Kinds of node that wrap one entity, and belong to it.
    pub(super) wrappers: &'static [&'static str],
    pub(super) entity: for<'t> fn(&Site<'_, 't>) -> Option<Found<'t>>,
    pub(super) is_import: fn(&Site<'_, '_>) -> bool,
    pub(super) is_docstring: fn(&Site<'_, '_>) -> bool,
    /// The names that a file makes public apart from their declarations, given its root and text.
    pub(super) exported_names: for<'t> fn(Node<'t>, &'t str) -> Vec<&'t str>,
    /// A word that the grammar wrongly takes for a keyword, and whether the text after it shows it to
    /// be a name.
    pub(super) misread: Option<(&'static str, Follows)>,
    /// If the node starts a section of a class, such as `private:`, whether that section is public.
    pub(super) section: fn(Node<'_>, &str) -> Option<bool>,
    /// The indexes of the entities that another place in the file makes private.
    pub(super) private_elsewhere: fn(&Outline, &Text) -> Vec<usize>,
}

impl Language {
    const fn new(
        name: &'static str,
        extensions: &'static [&'static str],
        grammar: fn() -> tree_sitter::Language,
        entity: for<'t> fn(&Site<'_, 't>) -> Option<Found<'t>>,
    ) -> Self {
        Self {
            name,
            component: None,
            grammar,
            extensions,
            file_names: &[],
            interpreters: &[],
            separator: ".",
            attributes: &[],
            wrappers: &[],
            entity,
            is_import: |_| false,
            is_docstring: |_| false,
            exported_names: |_, _| Vec::new(),
            misread: None,
            section: |_, _| None,
            private_elsewhere: |_, _| Vec::new(),
        }
    }
}

/// The language of a file, by its name, or else by the shebang of its `text`.
pub(crate) fn language_of(path: &RepoPath, text: &str) -> Option<&'static Language> {
    let find = |fits: &dyn Fn(&Language) -> bool| LANGUAGES.iter().copied().find(|language| fits(language));
    let name = path.lower_name();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    #[cfg(feature = "typescript")]
    if extension == "vue" && super::component::has_jsx(text) {
        return Some(&javascript::VUE_WITH_JSX);
    }
    let extension = if extension == "h" && reads_as_cpp(text) { "hpp" } else { extension };
    find(&|language| language.extensions.contains(&extension) || language.file_names.contains(&name.as_str())).or_else(
        || {
            let interpreter = interpreter(text)?;
            find(&|language| language.interpreters.contains(&interpreter))
        },
    )
}

/// C and C++ share `.h`.
fn reads_as_cpp(header: &str) -> bool {
    let only_cpp =
        ["class ", "namespace ", "template <", "template<", "using ", "public:", "constexpr ", "enum class "];
    header.lines().any(|line| only_cpp.iter().any(|start| line.trim_start().starts_with(start)))
}

/// The program that a shebang runs: `python` for `#!/usr/bin/env -S python3.12 -u`.
fn interpreter(text: &str) -> Option<&str> {
    let mut programs =
        text.strip_prefix("#!")?.lines().next()?.split_whitespace().filter_map(|word| word.rsplit('/').next());
    let program = programs.find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))?;
    Some(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}
