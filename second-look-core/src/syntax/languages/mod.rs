//! The table of languages. Each has one file that says which nodes are entities.

#[cfg(feature = "csharp")]
mod csharp;
#[cfg(feature = "go")]
mod go;
#[cfg(feature = "java")]
mod java;
#[cfg(any(feature = "javascript", feature = "typescript"))]
mod javascript;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "rust")]
mod rust;

use super::site::{Found, Site};
use crate::RepoPath;

static LANGUAGES: &[&Language] = &[
    #[cfg(feature = "python")]
    &python::PYTHON,
    #[cfg(feature = "csharp")]
    &csharp::CSHARP,
    #[cfg(feature = "typescript")]
    &javascript::TYPESCRIPT,
    #[cfg(feature = "typescript")]
    &javascript::TSX,
    #[cfg(feature = "javascript")]
    &javascript::JAVASCRIPT,
    #[cfg(feature = "go")]
    &go::GO,
    #[cfg(feature = "rust")]
    &rust::RUST,
    #[cfg(feature = "java")]
    &java::JAVA,
];

/// All that the pipeline knows of one language.
pub(crate) struct Language {
    /// In lower case, as the JSON gives it.
    pub name: &'static str,
    pub grammar: fn() -> tree_sitter::Language,
    /// In lower case, without the dot.
    pub(super) extensions: &'static [&'static str],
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
    pub(super) exported_names: for<'t> fn(tree_sitter::Node<'t>, &'t str) -> Vec<&'t str>,
}

/// The language of a file, by its name. `text` is its content.
pub(crate) fn language_of(path: &RepoPath, _text: &str) -> Option<&'static Language> {
    let name = path.lower_name();
    let (_, extension) = name.rsplit_once('.')?;
    LANGUAGES.iter().copied().find(|language| language.extensions.contains(&extension))
}
