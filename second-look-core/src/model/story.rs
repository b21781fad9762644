//! The change, told in a few sentences.

use serde::{Deserialize, Serialize};

/// A piece of a story or an explanation. The pieces' texts, joined, are the whole.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Span {
    /// Prose.
    #[non_exhaustive]
    Text {
        /// The words.
        text: String,
    },
    /// A path or a name that the change shows.
    #[non_exhaustive]
    Code {
        /// The name.
        text: String,
    },
    /// Words that link to a part.
    #[non_exhaustive]
    Part {
        /// The words.
        text: String,
        /// The part's id.
        part: String,
    },
}

impl Span {
    /// Its words.
    pub fn text(&self) -> &str {
        let (Self::Text { text } | Self::Code { text } | Self::Part { text, .. }) = self;
        text
    }
}
