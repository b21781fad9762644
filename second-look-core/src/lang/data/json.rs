//! JSON, with comments. A library's value would lose the positions, the duplicate keys and the
//! digits of long numbers.

use super::document::{Builder, Document, Unread};
use crate::base::limits;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    Value,
    Key,
    Colon,
    Comma,
    Nothing,
}

pub(super) fn read(source: &str, allows_trailing_comma: bool) -> Result<Document, Unread> {
    let mut builder = Builder::default();
    let mut closers: Vec<u8> = Vec::new();
    let mut expected = Expected::Value;
    // The last token that is no comment: its first byte, and where that is.
    let mut previous = (0, 0);
    let mut at = 0;
    while let Some(&byte) = source.as_bytes().get(at) {
        if matches!(byte, b' ' | b'\t' | b'\r' | b'\n') {
            at += 1;
            continue;
        }
        let bytes = at..at + length(&source[at..]).ok_or(at)?;
        let written = &source[bytes.clone()];
        at = bytes.end;
        if byte == b'/' {
            builder.comment(source, bytes);
            continue;
        }
        let (before, before_at) = std::mem::replace(&mut previous, (byte, bytes.start));
        let first_in = |closer: u8| if closer == b'}' { Expected::Key } else { Expected::Value };
        let mut ends_value = false;
        match (byte, expected) {
            (b'"', Expected::Key) => {
                let name = string(written).ok_or(bytes.start)?;
                builder.enter_key(name.as_str().into(), name.clone(), bytes);
                expected = Expected::Colon;
            }
            (b':', Expected::Colon) => expected = Expected::Value,
            (b',', Expected::Comma) => expected = first_in(*closers.last().ok_or(bytes.start)?),
            (b'{' | b'[', Expected::Value) => {
                if closers.len() == limits::SYNTAX_DEPTH {
                    return Err(Unread::TooDeep(limits::SYNTAX_DEPTH));
                }
                let closer = if byte == b'{' { b'}' } else { b']' };
                match byte {
                    b'{' => builder.value("map".to_owned(), bytes),
                    _ => builder.enter_list("", bytes),
                }
                closers.push(closer);
                expected = first_in(closer);
            }
            (b'}' | b']', _)
                if closers.last() == Some(&byte) && [Expected::Comma, first_in(byte)].contains(&expected) =>
            {
                if before == b',' && !allows_trailing_comma {
                    builder.value("trailing comma".to_owned(), before_at..before_at + 1);
                }
                closers.pop();
                builder.reach(bytes.end);
                if byte == b']' {
                    builder.leave();
                }
                ends_value = true;
            }
            (_, Expected::Value) => {
                builder.value(scalar(written).ok_or(bytes.start)?, bytes);
                ends_value = true;
            }
            _ => return Err(Unread::Broken(bytes.start)),
        }
        if ends_value {
            if closers.last() == Some(&b'}') {
                builder.leave();
            }
            expected = if closers.is_empty() { Expected::Nothing } else { Expected::Comma };
        }
    }
    if closers.is_empty() { Ok(builder.finish()) } else { Err(Unread::Broken(source.len())) }
}

/// The length of the token that `rest` starts with.
pub(super) fn length(rest: &str) -> Option<usize> {
    match rest.as_bytes() {
        [b'/', b'/', ..] => Some(rest.find(['\r', '\n']).unwrap_or(rest.len())),
        [b'/', b'*', ..] => Some(rest[2..].find("*/")? + 4),
        [b'"', bytes @ ..] => {
            let mut at = 0;
            loop {
                at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
                if bytes[at] == b'"' {
                    return Some(at + 2);
                }
                at += 2;
            }
        }
        [b'{' | b'}' | b'[' | b']' | b':' | b',', ..] => Some(1),
        _ => {
            let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
            Some(end.unwrap_or(rest.len())).filter(|&length| length > 0)
        }
    }
}

fn string(written: &str) -> Option<String> {
    serde_json::from_str(written).ok()
}

/// A number keeps its digits: `1.0` is not `1` to every reader, and no float holds twenty of them.
fn scalar(written: &str) -> Option<String> {
    if written.starts_with('"') {
        return Some(format!("string {}", string(written)?));
    }
    serde_json::from_str::<serde::de::IgnoredAny>(written).ok()?;
    Some(format!("plain {}", written.to_ascii_lowercase()))
}
