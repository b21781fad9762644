//! A secret that can be sent but not printed.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::{Error, Result};

/// A GitHub token, and where it came from. Its `Debug` form shows only the source.
#[derive(Clone)]
pub struct Token {
    value: String,
    source: String,
}

impl Token {
    /// A token, without the white space around it. Messages name it by `source`, such as `GH_TOKEN`.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it is empty, or holds a character that no token has.
    pub fn new(value: &str, source: impl Into<String>) -> Result<Self> {
        let source = source.into();
        let value = value.trim_start_matches('\u{feff}').trim();
        if value.is_empty() || !value.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::Invalid(format!(
                "{source} does not hold a token: it is empty, or has a space, a line break or a non-ASCII \
                 character inside. Copy the token again"
            )));
        }
        Ok(Self { value: value.to_owned(), source })
    }

    /// Where the token came from.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The `Authorization` value for the API.
    pub(crate) fn bearer(&self) -> String {
        format!("Bearer {}", self.value)
    }

    /// The `Authorization` value for git, which refuses the API's form.
    pub(crate) fn basic(&self) -> String {
        format!("Basic {}", self.encoded())
    }

    fn encoded(&self) -> String {
        STANDARD.encode(format!("x-access-token:{}", self.value))
    }
}

/// `text` without the token, for quoting a server or a program that might have echoed it.
pub(crate) fn redact(token: Option<&Token>, text: &str) -> String {
    match token {
        Some(token) => text.replace(&token.encoded(), "[token]").replace(&token.value, "[token]"),
        None => text.to_owned(),
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Token").field("source", &self.source).finish_non_exhaustive()
    }
}
