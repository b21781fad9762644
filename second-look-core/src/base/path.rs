//! Paths inside a snapshot.

use std::borrow::Cow;
use std::fmt::{self, Write};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A path from the root of a snapshot, with `/` between its folders. Like git's, it is bytes.
///
/// As text, and so in JSON, a byte that is not UTF-8 is written `\xE9`. A backslash that would read
/// as such an escape is written `\x5C`, so two paths never share a text.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, schemars::JsonSchema)]
#[schemars(with = "String")]
pub struct RepoPath(Vec<u8>);

impl RepoPath {
    /// The path with exactly these bytes. The empty path is the root folder.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self(bytes.into())
    }

    /// The path whose text, as [`fmt::Display`] writes it, is `text`.
    pub fn from_text(text: &str) -> Self {
        let mut rest = text.as_bytes();
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some(&first) = rest.first() {
            let escaped = escaped_byte(rest);
            bytes.push(escaped.unwrap_or(first));
            rest = &rest[if escaped.is_some() { 4 } else { 1 }..];
        }
        Self(bytes)
    }

    /// The bytes that git stores.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The path of `name` inside this folder.
    pub fn join(&self, name: impl AsRef<[u8]>) -> Self {
        match self.0.as_slice() {
            [] => Self(name.as_ref().to_vec()),
            folder => Self([folder, b"/", name.as_ref()].concat()),
        }
    }

    /// The folder that holds this path, or `None` for the root.
    pub fn parent(&self) -> Option<Self> {
        let end = memchr::memrchr(b'/', &self.0).unwrap_or(0);
        (!self.0.is_empty()).then(|| Self(self.0[..end].to_vec()))
    }

    /// The last component.
    pub fn name(&self) -> &[u8] {
        &self.0[memchr::memrchr(b'/', &self.0).map_or(0, |slash| slash + 1)..]
    }

    /// The path for matching against names and patterns. Unlike its text, it can be ambiguous.
    pub(crate) fn lossy(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.0)
    }

    /// The last component in lower case, for matching against known file names.
    pub(crate) fn lower_name(&self) -> String {
        String::from_utf8_lossy(self.name()).to_ascii_lowercase()
    }

    /// Whether it lies in `folder`, at any depth.
    pub(crate) fn is_under(&self, folder: &Self) -> bool {
        folder.0.is_empty() || self.0.strip_prefix(&folder.0[..]).is_some_and(|rest| rest.starts_with(b"/"))
    }

    /// The folders around it, from its own to the root.
    pub(crate) fn folders(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(self.parent(), Self::parent)
    }

    /// Where a path with `.` and `..` leads from this folder, unless that is outside the repository.
    pub(crate) fn follow(&self, relative: &str) -> Option<Self> {
        relative.split('/').try_fold(self.clone(), |path, name| match name {
            "" | "." => Some(path),
            ".." => path.parent(),
            name => Some(path.join(name)),
        })
    }
}

/// The byte that a leading `\xHH` stands for, if it is an escape that we write.
fn escaped_byte(text: &[u8]) -> Option<u8> {
    let digit = |c: u8| (!c.is_ascii_lowercase()).then(|| char::from(c).to_digit(16)).flatten();
    let [b'\\', b'x', high, low, ..] = *text else { return None };
    let byte = (digit(high)? * 16 + digit(low)?) as u8;
    (byte >= 0x80 || byte == b'\\').then_some(byte)
}

impl fmt::Display for RepoPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.0.utf8_chunks() {
            let valid = chunk.valid();
            for (at, c) in valid.char_indices() {
                match escaped_byte(&valid.as_bytes()[at..]) {
                    Some(_) => out.write_str("\\x5C")?,
                    None => out.write_char(c)?,
                }
            }
            for byte in chunk.invalid() {
                write!(out, "\\x{byte:02X}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for RepoPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}", self.to_string())
    }
}

impl From<&str> for RepoPath {
    fn from(path: &str) -> Self {
        Self::from_bytes(path)
    }
}

impl From<String> for RepoPath {
    fn from(path: String) -> Self {
        Self::from_bytes(path)
    }
}

impl Serialize for RepoPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for RepoPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::from_text(&String::deserialize(deserializer)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_survives_its_text() {
        let alphabet = proptest::sample::select(b"\\x5CE9a/\xe9\xc3\xa9".to_vec());
        testkit::property::check(20_000, proptest::collection::vec(alphabet, 0..9), |bytes| {
            let path = RepoPath::from_bytes(bytes);
            assert_eq!(RepoPath::from_text(&path.to_string()).as_bytes(), path.as_bytes());
        });
    }

    #[test]
    fn only_bytes_that_are_not_utf8_are_escaped() {
        assert_eq!(RepoPath::from("é \"a\"\\b").to_string(), "é \"a\"\\b");
        assert_eq!(RepoPath::from_bytes(*b"caf\xe9").to_string(), "caf\\xE9");
    }
}
