//! A file's bytes as lines of text, and the words in them.

use std::borrow::Cow;
use std::ops::Range;

/// How a file's text was stored.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
    /// Anything that is not valid UTF-8: each byte that is not is read as Latin-1.
    Latin1,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf8WithBom => "UTF-8 with a BOM",
            Self::Utf16Le => "UTF-16 LE",
            Self::Utf16Be => "UTF-16 BE",
            Self::Latin1 => "Latin-1",
        }
    }

    pub fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Le | Self::Utf16Be)
    }
}

/// Decoded text, without its BOM, split at `\n` as git does. Rows count from 0.
#[derive(Debug, Clone, Default)]
pub(crate) struct Text {
    string: String,
    /// Where each line starts.
    starts: Vec<u32>,
    pub encoding: Encoding,
}

/// As in git, a NUL this near the start makes a file binary.
const BINARY_PROBE: usize = 8000;

impl Text {
    /// The text in `bytes`, or `None` if they are binary.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (string, encoding) = decode(bytes)?;
        let mut text = Self::from(string.into_owned());
        text.encoding = encoding;
        if text.starts.is_empty() && encoding == Encoding::Utf8WithBom {
            // To git, a BOM alone is a line.
            text.starts.push(0);
        }
        Some(text)
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// Where a row starts; past the last row, the end of the text.
    pub fn start_of(&self, row: u32) -> usize {
        self.starts.get(row as usize).map_or(self.string.len(), |&start| start as usize)
    }

    /// These rows, with their line endings.
    pub fn rows(&self, rows: Range<u32>) -> &str {
        &self.string[self.start_of(rows.start)..self.start_of(rows.end)]
    }

    /// One row, without its `\n` or `\r\n`.
    pub fn line(&self, row: u32) -> &str {
        let line = self.rows(row..row + 1);
        line.strip_suffix('\n').map_or(line, |line| line.strip_suffix('\r').unwrap_or(line))
    }

    /// The row that holds a byte offset.
    pub fn row_of(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start as usize <= offset).saturating_sub(1) as u32
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', string.as_bytes()).map(|at| at + 1);
        let starts = [0].into_iter().chain(after_breaks).filter(|&at| at < string.len()).map(|at| at as u32).collect();
        Self { string, starts, encoding: Encoding::Utf8 }
    }
}

/// The text of a file as a review reads it: UTF-8, UTF-16 or Latin-1, without its BOM. `None` if it is binary.
pub fn decode_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    decode(bytes).map(|(text, _)| text)
}

/// As [`decode_text`], for what must be shown even if it holds a NUL.
pub(crate) fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    decode_text(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes))
}

/// Whether [`decode`] finds no text in `bytes`.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    has_early_nul(bytes) && decode(bytes).is_none()
}

fn has_early_nul(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(BINARY_PROBE)]).is_some()
}

/// The text in `bytes` without its BOM, however it was saved, or `None` if they are binary.
pub(crate) fn decode(bytes: &[u8]) -> Option<(Cow<'_, str>, Encoding)> {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => {
            if let Some(text) = utf16(rest, u16::from_le_bytes) {
                return Some((text.into(), Encoding::Utf16Le));
            }
        }
        [0xFE, 0xFF, rest @ ..] => {
            if let Some(text) = utf16(rest, u16::from_be_bytes) {
                return Some((text.into(), Encoding::Utf16Be));
            }
        }
        _ => {}
    }
    if has_early_nul(bytes) {
        return None;
    }
    Some(match std::str::from_utf8(bytes) {
        Ok(text) => match text.strip_prefix('\u{feff}') {
            Some(text) => (text.into(), Encoding::Utf8WithBom),
            None => (text.into(), Encoding::Utf8),
        },
        Err(_) => {
            let mut text = String::with_capacity(bytes.len());
            for chunk in bytes.utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
            }
            (text.into(), Encoding::Latin1)
        }
    })
}

/// How many bytes of white space a line starts with.
pub(crate) fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The runs of letters, digits and underscores in `text`.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

/// The words of a name such as `userKey` or `LOAD_USER` in lower case, with spaces between them.
pub(crate) fn spaced(name: &str) -> String {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    spaced
}

/// The name that starts at a byte, without a sign before it such as `#` or `r#`.
pub(crate) fn word_at(text: &str, at: usize) -> &str {
    let rest = text.get(at..).unwrap_or_default().trim_start_matches("r#").trim_start_matches(['#', '@', '$']);
    &rest[..rest.len() - rest.trim_start_matches(is_word_char).len()]
}

/// `text` with one space for each run of white space, and none at its ends.
pub fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `text` as one line, cut with an ellipsis if it is longer than `bytes`.
pub(crate) fn sentence(text: &str, bytes: usize) -> String {
    let line = squeezed(text);
    if line.len() <= bytes { line } else { format!("{}…", &line[..line.floor_char_boundary(bytes)]) }
}

/// Such as `1 line` or `3 lines`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The known name that a mistyped or cut `name` most likely stands for.
pub fn nearest<'a>(name: &str, known: &[&'a str]) -> &'a str {
    // No known name is longer, so no more is compared.
    let name = &name[..name.floor_char_boundary(40)];
    let likeness = |known: &str| strsim::jaro_winkler(name, known);
    known.iter().copied().min_by(|a, b| likeness(b).total_cmp(&likeness(a))).unwrap_or_default()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (units, []) = bytes.as_chunks::<2>() else { return None };
    let text: String = char::decode_utf16(units.iter().copied().map(unit)).collect::<Result<_, _>>().ok()?;
    (!text.contains('\0')).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        let utf16 = |unit: fn(u16) -> [u8; 2]| "\u{feff}é\nb".encode_utf16().flat_map(unit).collect::<Vec<_>>();
        let saved = [
            "é\nb".into(),
            "\u{feff}é\r\nb".into(),
            b"\xe9\nb\n".to_vec(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for bytes in saved {
            let text = Text::decode(&bytes).unwrap();
            assert_eq!((text.line_count(), text.line(0), text.line(1)), (2, "é", "b"), "{bytes:?}");
        }
    }

    #[test]
    fn the_nearest_name_is_found_for_a_slip_and_for_a_start() {
        let known = ["agent", "cache-size", "criteria-heading", "exclude"];
        assert_eq!(["agnet", "cache", "criteria", "excludes"].map(|name| nearest(name, &known)), known);
    }

    #[test]
    fn a_nul_near_the_start_is_binary() {
        assert!(Text::decode(b"PNG\0\n").is_none());
        assert!(Text::decode(b"\xff\xfe\0\0a\0\0\0").is_none());
    }
}
