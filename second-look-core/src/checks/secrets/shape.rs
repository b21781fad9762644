//! Values that look random, whatever their name and wherever they stand. They are hidden, and never reported.

use std::ops::Range;

use super::chance::{surprise, total_surprise};
use super::{Secret, Source, ahead, line_before, lines, literal, password, run, words};
use crate::base::text::indent;

/// A shorter run is random too often by accident.
const SHORTEST: usize = 16;
/// The [`surprise`] from which a run is random. One with no long piece needs twice as much.
const ENOUGH: i32 = 10;
/// No line of a block of Base64 is shorter, but the last.
const FULL_LINE: usize = 56;
const UUID_BYTES: usize = 36;

/// Words that say, earlier on its line, that a hexadecimal number names some content.
const DIGEST_WORDS: &[&str] =
    &["sha", "md5", "hash", "digest", "sum", "integrity", "commit", "rev", "ref", "etag", "print", "blob", "tree"];
/// What a digest in Base64 starts with.
const DIGEST_PREFIXES: &[&str] = &["sha1", "sha256", "sha384", "sha512", "h1"];

/// Whether a byte can be part of a random run. A look-up is several times faster than comparing.
const IN_RUNS: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'_' | b'-' | b'.' | b'~' | b'%');
        byte += 1;
    }
    table
};

pub(super) fn scan(source: &Source<'_>, found: &mut Vec<Secret>) {
    let (text, bytes) = (source.text, source.text.as_bytes());
    // An escape such as `\n` ends a run, and `\/` does not.
    let is_inside = |at: usize| match bytes[at] {
        b'\\' => bytes.get(at + 1) == Some(&b'/'),
        byte => IN_RUNS[usize::from(byte)] && !(at > 0 && bytes[at - 1] == b'\\' && b"nrt".contains(&byte)),
    };
    let (mut start, mut pieces) = (0, Vec::new());
    while start + SHORTEST <= bytes.len() {
        // Most runs are short, and a look from the far end skips several at once.
        if let Some(outside) = (start..start + SHORTEST).rfind(|&at| !is_inside(at)) {
            start = outside + 1;
            continue;
        }
        let end = (start + SHORTEST..bytes.len()).find(|&at| !is_inside(at)).unwrap_or(bytes.len());
        split(text, start..end, &mut pieces);
        random_spans(text, &pieces, |span| {
            found.extend(hidden(source, span.clone()).into_iter().chain(last_line(text, span)))
        });
        start = end + 1;
    }
    if !source.is_lockfile {
        passwords(source, found);
    }
}

/// Letters and digits between two signs, or a whole UUID.
struct Piece {
    bytes: Range<usize>,
    surprise: i32,
}

fn split(text: &str, bytes: Range<usize>, pieces: &mut Vec<Piece>) {
    pieces.clear();
    for (at, written) in words(&text[bytes.clone()], |c| c.is_ascii_alphanumeric()) {
        let start = bytes.start + at;
        if pieces.last().is_some_and(|last| start < last.bytes.end) {
            continue;
        }
        let written = Some(ahead(text, start, UUID_BYTES)).filter(|ahead| is_uuid(ahead)).unwrap_or(written);
        let surprise = match written.strip_prefix("0x") {
            // A number that fits a machine's word.
            Some(digits) if run(digits, |c| c.is_ascii_hexdigit()) <= 16 && digits.len() <= 20 => -ENOUGH,
            _ if written.len() >= 20 && (is_hex(written) || is_uuid(written)) => {
                if is_varied(written) {
                    4 * ENOUGH
                } else {
                    0
                }
            }
            // The start of a commit's id, as in a path or in the version of a Go module.
            _ if (7..=12).contains(&written.len()) && is_hex(written) && !written.contains(char::is_uppercase) => 0,
            // The `2F` of `%2F`.
            _ if text[..start].ends_with('%') => surprise(written.get(2..).unwrap_or_default()),
            _ => surprise(written),
        };
        pieces.push(Piece { bytes: start..start + written.len(), surprise });
    }
}

/// Gives each stretch of pieces that is random as a whole. The words around it, as in a URL, are left out.
fn random_spans(text: &str, pieces: &[Piece], mut give: impl FnMut(Range<usize>)) {
    let sign = |after: usize| &text[pieces[after].bytes.end..pieces[after + 1].bytes.start];
    // The parts of a name or of a path are words, and those of a token are seldom.
    let belongs = |piece: &Piece, sign: &str, beside: &Piece| match sign {
        "-" if piece.bytes.len() == beside.bytes.len() => true,
        "+" => true,
        "." => piece.surprise > 0 && piece.bytes.len() >= 4,
        _ => piece.surprise > 0 || piece.bytes.len() <= 2 && text[piece.bytes.clone()].contains(char::is_uppercase),
    };
    let (mut next, mut given_to) = (0, 0);
    while next < pieces.len() {
        let mut first = next;
        let (mut sum, mut group, mut longest, mut best, mut last) = (0_i32, 0, 0, 0, None);
        while let Some(piece) = pieces.get(next) {
            let length = piece.bytes.len();
            // Groups of one length, as in a licence key, count as one piece.
            let is_grouped =
                next > first && length >= 4 && pieces[next - 1].bytes.len() == length && sign(next - 1) == "-";
            group = if is_grouped { group + length } else { length };
            longest = if piece.surprise > 0 { longest.max(group) } else { longest };
            sum = sum.saturating_add(piece.surprise);
            next += 1;
            let is_enough = longest >= 10 && sum >= ENOUGH || longest >= 8 && sum >= 2 * ENOUGH;
            if is_enough && sum > best && piece.bytes.end - pieces[first].bytes.start >= SHORTEST {
                (best, last) = (sum, Some(next - 1));
            }
            if sum <= 0 || sum < best - ENOUGH {
                break;
            }
        }
        let Some(mut last) = last else { continue };
        while first > given_to && belongs(&pieces[first - 1], sign(first - 1), &pieces[first]) {
            first -= 1;
        }
        while last + 1 < pieces.len() && belongs(&pieces[last + 1], sign(last), &pieces[last]) {
            last += 1;
        }
        (next, given_to) = (next.max(last + 1), last + 1);
        // A digest keeps the name of its method in sight.
        first += usize::from(first < last && DIGEST_PREFIXES.contains(&&text[pieces[first].bytes.clone()]));
        give(pieces[first].bytes.start..pieces[last].bytes.end);
    }
}

fn hidden(source: &Source<'_>, span: Range<usize>) -> Option<Secret> {
    let (written, after) = (&source.text[span.clone()], ahead(source.text, span.end, 4));
    if after.starts_with('(') && !source.is_literal(span.start) {
        return None;
    }
    let padding = run(after, |c| c == '=');
    let is_padded = padding <= 2 && !after[padding..].starts_with(|c: char| c.is_ascii_alphanumeric());
    let is_base64 = written.len() >= 40 && !written.contains(['_', '-', '.']) || is_padded && padding > 0;
    let kind = match written {
        _ if is_uuid(written) => "uuid",
        _ if is_hex(written) => "hex",
        _ if is_base64 => "base64",
        _ => "token",
    };
    let is_public_id = is_public_id(source, span.clone());
    Some(Secret { is_public_id, ..Secret::hidden(kind, span.start..span.end + if is_padded { padding } else { 0 }) })
}

/// The short line that ends a block of Base64, if `span` is the full line above it.
fn last_line(text: &str, span: Range<usize>) -> Option<Secret> {
    let after = ahead(text, span.end, if span.len() >= FULL_LINE { 2 * FULL_LINE } else { 0 });
    let (start, line) = lines(after).nth(1).filter(|(start, _)| after[..*start].trim().is_empty())?;
    let (start, written) = (span.end + start + indent(line), line.trim());
    let is_base64 = written.chars().all(|c| c.is_ascii_alphanumeric() || "+/=".contains(c));
    (is_base64 && written.len().is_multiple_of(4) && (4..FULL_LINE).contains(&written.len()) && !is_hex(&text[span]))
        .then(|| Secret::hidden("base64", start..start + written.len()))
}

/// Whether it is a digest, a commit id or a UUID, in a place where those are usual.
fn is_public_id(source: &Source<'_>, span: Range<usize>) -> bool {
    let (written, before) = (&source.text[span.clone()], line_before(source.text, span.start, 120));
    let before = before.to_ascii_lowercase();
    // What stands in a URL's query, or in the address of a hook, may be all that it takes to use it.
    let address = before.rsplit([' ', '"', '\'']).next().filter(|word| word.contains("://")).unwrap_or_default();
    if address.contains("hook") || address.contains('?') && !address.contains('#') && !address.contains("rev=") {
        return false;
    }
    let method = before.trim_end_matches(['/', '+']).strip_suffix(['-', ':', '=']).unwrap_or_default();
    if source.is_lockfile || DIGEST_PREFIXES.iter().any(|prefix| method.ends_with(prefix)) {
        return true;
    }
    let is_labelled = before.ends_with(['@', '#']) || DIGEST_WORDS.iter().any(|word| before.contains(word));
    // As `sha256sum` writes them, and as people name a commit.
    let is_listed = before.is_empty() && source.text[span.end..].starts_with("  ");
    let is_cited = written.len() == 40 && (!before.trim_end().ends_with(['"', '\'', '=', ':']) || !address.is_empty());
    let is_digest = |part: &str| is_hex(part) && [32, 40, 56, 64, 96, 128].contains(&part.len());
    is_uuid(written) && address.is_empty()
        || written.split(['/', '.']).any(is_digest) && (is_labelled || is_listed || is_cited)
}

/// Whether a word is a pinned action or image, or a digest that names its method.
pub(super) fn is_pinned(before: &str) -> bool {
    before.ends_with('@') || before.strip_suffix([':', '-']).is_some_and(|method| method.ends_with("sha256"))
}

pub(super) fn is_uuid(written: &str) -> bool {
    let fits =
        |(at, byte): (usize, u8)| if [8, 13, 18, 23].contains(&at) { byte == b'-' } else { byte.is_ascii_hexdigit() };
    written.len() == UUID_BYTES && written.bytes().enumerate().all(fits)
}

pub(super) fn is_hex(written: &str) -> bool {
    written.strip_prefix("0x").unwrap_or(written).bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether it is more than a decimal number, or a filler such as `00ff00ff`.
fn is_varied(hex: &str) -> bool {
    let seen = hex.chars().filter_map(|c| c.to_digit(16)).fold(0_u16, |seen, digit| seen | (1 << digit));
    seen.count_ones() >= 7 && seen >> 10 != 0
}

/// Words that are written as only a password or a generated key is.
fn passwords(source: &Source<'_>, found: &mut Vec<Secret>) {
    let is_sign = |c: char| "!@#$%^&*".contains(c);
    let has_digit = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit());
    let all = source.literals().iter().flat_map(|bytes| {
        lines(&source.text[bytes.clone()]).map(|(at, line)| bytes.start + at..bytes.start + at + line.len())
    });
    for bytes in all.filter(|bytes| has_digit(&source.text[bytes.clone()])) {
        for (at, word) in words(&source.text[bytes.clone()], |c| !c.is_whitespace() && !literal::is_quote(c)) {
            if word.len() < 8 || !has_digit(word) {
                continue;
            }
            let start = bytes.start + at;
            let is_whole = source.text[..start].ends_with(literal::is_quote);
            if is_whole
                && source.text[start + word.len()..].starts_with(literal::is_quote)
                && password::is_typical(word)
            {
                found.push(Secret::hidden("password", start..start + word.len()));
            }
            if !word.contains(is_sign) {
                continue;
            }
            if is_whole && is_generated(word) {
                found.push(Secret::hidden("token", start..start + word.len()));
                continue;
            }
            let strong = password::candidates(word).filter(|(_, word)| password::is_strong(word));
            found.extend(strong.map(|(at, word)| Secret::hidden("password", start + at..start + at + word.len())));
        }
    }
}

/// Whether it is drawn from all that a keyboard has, and is no expression, pattern, format or address.
fn is_generated(word: &str) -> bool {
    let letters = word.bytes().filter(u8::is_ascii_alphabetic).count();
    let signs = "!@#$%^&*".chars().filter(|&sign| word.contains(sign)).count();
    let is_syntax = ["\\", "://", "${", "a-z", "A-Z", "0-9", "%0", "%2"].iter().any(|syntax| word.contains(syntax));
    (SHORTEST..=256).contains(&word.len())
        && letters * 3 >= word.len()
        && signs >= 2
        && !is_syntax
        && total_surprise(word) >= 2 * ENOUGH
}
