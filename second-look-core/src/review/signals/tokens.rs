//! Splits a line into tokens, well enough in every language to count and compare them.

use crate::base::text::is_word_char;

const OPERATORS: &[&str] = &[
    "===", "!==", "..=", "..<", "<=", ">=", "==", "!=", "&&", "||", "->", "=>", "::", "..", "+=", "-=", "++", "--",
    "<<", ":=", "?.", "??", "<-",
];

/// A longer line is data, and only its start is looked at.
const LINE_BYTES: usize = 400;

/// The words, numbers, operators and string literals of `code`.
pub(super) fn tokens(code: &str) -> impl Iterator<Item = &str> {
    let mut rest = &code[..code.floor_char_boundary(LINE_BYTES)];
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let length = match first {
            '"' | '\'' | '`' => string_length(rest.as_bytes()).unwrap_or(1),
            _ if is_word_char(first) => rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()),
            _ => OPERATORS
                .iter()
                .find(|operator| rest.starts_with(**operator))
                .map_or(first.len_utf8(), |operator| operator.len()),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(token)
    })
}

/// `None` if the quote is not closed on this line, as that of a Rust lifetime is not.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

pub(super) fn is_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit())
}

/// The words of an identifier in lower case: `skip`, `tls` and `verify` for `SkipTLSVerify`.
pub(super) fn pieces(identifier: &str) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    let letters = identifier.as_bytes();
    for (at, letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_ascii_alphabetic()) {
        let before = at.checked_sub(1).map_or(b'_', |before| letters[before]);
        let starts_word = letter.is_ascii_uppercase()
            && (before.is_ascii_lowercase() || letters.get(at + 1).is_some_and(u8::is_ascii_lowercase));
        if starts_word || !before.is_ascii_alphabetic() {
            pieces.push(String::new());
        }
        pieces.last_mut().into_iter().for_each(|piece| piece.push(char::from(letter.to_ascii_lowercase())));
    }
    pieces
}

/// Whether one of the identifier's words is in `wanted`.
pub(super) fn has_piece(identifier: &str, wanted: &[&str]) -> bool {
    pieces(identifier).iter().any(|piece| wanted.contains(&piece.as_str()))
}

/// Words of the common languages that name nothing of the program's own.
const KEYWORDS: &[&str] = &[
    "and",
    "as",
    "async",
    "await",
    "break",
    "case",
    "const",
    "continue",
    "def",
    "do",
    "elif",
    "else",
    "end",
    "false",
    "False",
    "final",
    "fn",
    "for",
    "from",
    "func",
    "function",
    "guard",
    "if",
    "import",
    "in",
    "instanceof",
    "is",
    "let",
    "mut",
    "new",
    "nil",
    "None",
    "not",
    "null",
    "or",
    "pass",
    "private",
    "pub",
    "public",
    "raise",
    "return",
    "self",
    "Some",
    "static",
    "then",
    "this",
    "throw",
    "true",
    "True",
    "try",
    "type",
    "typeof",
    "undefined",
    "unless",
    "var",
    "while",
    "_",
];

/// Whether it is a name, and no keyword.
pub(super) fn is_operand(token: &str) -> bool {
    is_word(token) && !KEYWORDS.contains(&token) && token.chars().all(is_word_char)
}
