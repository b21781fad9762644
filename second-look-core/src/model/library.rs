//! The library that a claim turns on.

use serde::{Deserialize, Serialize};

use super::Evidence;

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

impl Library {
    /// The library with this package name or import path.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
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
    /// The setting, variable or file that gives the address. `None` for a default.
    pub address_from: Option<String>,
    /// Whether the address is the pinning file's, on a host that the base's version does not use.
    pub new_host: bool,
    /// What a fetch would give: pinned source, a named repository or decompiled code. `None` if
    /// nothing can be fetched.
    pub evidence: Option<Evidence>,
    /// Why it is offered, or why nothing can be.
    pub why: String,
    /// What else the reviewer should know first.
    pub notes: Vec<String>,
}

/// A library that was downloaded, checked and unpacked.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct FetchedLibrary {
    /// Names it in the cache.
    pub id: String,
    /// The library's name.
    pub library: String,
    /// The version, or the tag.
    pub version: String,
    /// The file that pins it.
    pub pinned_by: Option<String>,
    /// What it is: pinned source, a named repository or decompiled code.
    pub evidence: Option<Evidence>,
    /// The name of the file that was downloaded.
    pub file: String,
    /// Where that came from.
    pub address: String,
    /// Its hash, with the algorithm.
    pub hash: String,
    /// The file or the server that stated that hash. `None` if nothing vouches for it.
    pub checked_against: Option<String>,
    /// The folder in which its files lie.
    pub folder: String,
    /// How many files there are.
    pub files: u64,
    /// The files that could not be proved to be those that the library was built from.
    pub unproven: Vec<String>,
    /// What else the reviewer should know.
    pub notes: Vec<String>,
}
