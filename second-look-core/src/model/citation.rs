//! Lines that an answer points to.

use serde::{Deserialize, Serialize};

use super::Side;

/// A quote that plain code has found where it is said to be.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Citation {
    /// What it is in.
    pub within: Within,
    /// The file's path, or the check's name.
    pub path: String,
    /// Its first line, from 1.
    pub line: u32,
    /// Its last line.
    pub to: u32,
    /// The words, with secrets' values hidden.
    pub quote: String,
}

/// What a [`Citation`] is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Within {
    /// The base snapshot.
    Base,
    /// The head snapshot.
    Head,
    /// A failed check's trimmed log.
    Log,
    /// A passing check's trimmed log.
    PassingLog,
    /// A fetched library.
    Library,
    /// A decompiled library.
    Decompiled,
}

impl From<Side> for Within {
    fn from(side: Side) -> Self {
        match side {
            Side::Base => Self::Base,
            Side::Head => Self::Head,
        }
    }
}
