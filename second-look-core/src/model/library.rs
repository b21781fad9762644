//! The library that a claim turns on.

use serde::{Deserialize, Serialize};

/// A library, as the agent named it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Library {
    /// Its package name or import path.
    pub name: String,
    /// Its repository's address, in case the project pins no version of it.
    pub repository: Option<String>,
    /// A tag of that repository.
    pub tag: Option<String>,
}

/// How a library's source can be had.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct LibraryOffer {
    /// The library's name.
    pub library: String,
    /// The version, or the tag.
    pub version: Option<String>,
    /// The file that pins it.
    pub pinned_by: Option<String>,
    /// Where it would be downloaded from.
    pub address: Option<String>,
    /// Why it is offered, or why nothing can be.
    pub why: String,
}
