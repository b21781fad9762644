//! Which bytes of a text are hidden.

use std::borrow::Cow;
use std::ops::Range;

use super::known::{Known, Value};
use super::{Reader, mark};
use crate::base::escape::is_invisible;
use crate::checks::secrets::{Secret, Source, private_key, token};
use crate::{RepoPath, Severity};

/// A line that is all Base64, and at least this long, may be the middle of a private key.
const KEY_LINE_BYTES: usize = 56;

/// Bytes to hide, within one line.
#[derive(Clone)]
pub(super) struct Span {
    pub bytes: Range<usize>,
    pub kind: &'static str,
    pub is_public_id: bool,
}

/// A text, and what the scanners found in it.
pub(super) struct Scanned<'a> {
    /// The text without invisible characters, which could split a secret, and with our own marks blanked.
    plain: Cow<'a, str>,
    /// For each invisible character, where in `plain` it stood, and how many bytes are gone from there on.
    gone: Vec<(usize, usize)>,
    /// Where our own marks are in `plain`.
    ours: Vec<Range<usize>>,
    secrets: Vec<Secret>,
    key_lines: Vec<Range<usize>>,
}

impl<'a> Scanned<'a> {
    pub fn new(path: Option<&RepoPath>, text: &'a str) -> Self {
        let unscanned = Self::unscanned(text);
        let (secrets, key_lines) = (Source::new(path, &unscanned.plain).scan(), key_lines(&unscanned.plain));
        Self { secrets, key_lines, ..unscanned }
    }

    pub fn unscanned(text: &'a str) -> Self {
        let (mut gone, mut count) = (Vec::new(), 0);
        let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
        let all_plain = text.bytes().fold(true, |all, byte| all & is_plain(byte));
        for (at, invisible) in (if all_plain { "" } else { text }).match_indices(is_invisible) {
            gone.push((at - count, count + invisible.len()));
            count += invisible.len();
        }
        let mut plain: Cow<'a, str> = if gone.is_empty() { text.into() } else { text.replace(is_invisible, "").into() };
        let ours = mark::ours(&plain);
        for bytes in &ours {
            plain.to_mut().replace_range(bytes.clone(), &format!("[{}]", "_".repeat(bytes.len() - 2)));
        }
        Self { plain, gone, ours, secrets: Vec::new(), key_lines: Vec::new() }
    }

    /// Whether a scan of the text as it was given may find a secret that is sure enough for a finding.
    pub fn may_report(&self) -> bool {
        matches!(self.plain, Cow::Owned(_)) || self.secrets.iter().any(|secret| secret.severity.is_some())
    }

    /// The values to hide elsewhere too. One that is written in pieces is known whole, and by each piece.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.secrets.iter().filter(|secret| !secret.is_public_id).flat_map(|secret| {
            let whole = Value::new(&secret.value(&self.plain), secret.kind, secret.severity.is_some());
            let pieces = secret.pieces.iter().filter(|_| secret.pieces.len() > 1);
            pieces.filter_map(|piece| Value::new(&self.plain[piece.clone()], secret.kind, false)).chain(whole)
        })
    }

    /// The providers' tokens and the lines of private keys. A machine drew them at random, so nobody can guess one.
    pub fn unguessable(&self) -> impl Iterator<Item = &str> {
        let is_drawn = |name: &str| name == private_key::NAME || token::rules().any(|rule| rule.name == name);
        let sure = self.secrets.iter().filter(|secret| secret.severity == Some(Severity::MustFix));
        let drawn = sure.filter(move |secret| is_drawn(secret.rule.name));
        drawn.flat_map(|secret| &secret.pieces).map(|piece| &self.plain[piece.clone()])
    }

    /// What was found, and the repeats of `known` values, in the bytes of the text as it was given. They are in
    /// order, and may overlap.
    pub fn spans(&self, known: &[&Known]) -> Vec<Span> {
        let mut found = Vec::new();
        for Secret { pieces, kind, is_public_id, .. } in &self.secrets {
            found.extend(pieces.iter().map(|piece| Span { bytes: piece.clone(), kind, is_public_id: *is_public_id }));
        }
        found.extend(self.key_lines.iter().map(|line| Span {
            bytes: line.clone(),
            kind: "base64",
            is_public_id: false,
        }));
        known.iter().for_each(|known| known.find(&self.plain, &mut found));
        let mut spans = Vec::with_capacity(found.len());
        for span in found {
            let pieces = self.divided(span.bytes.clone()).into_iter();
            spans.extend(pieces.map(|bytes| Span { bytes: self.as_given(bytes), ..span }));
        }
        spans.sort_by_key(|span| span.bytes.start);
        spans
    }

    /// The pieces of a value between line breaks and our own marks.
    fn divided(&self, bytes: Range<usize>) -> Vec<Range<usize>> {
        let ours = self.ours[self.ours.partition_point(|ours| ours.end <= bytes.start)..].iter().cloned();
        let breaks = self.plain[bytes.clone()].match_indices(['\r', '\n']).map(|(at, _)| bytes.start + at);
        let mut cuts: Vec<Range<usize>> =
            ours.take_while(|ours| ours.start < bytes.end).chain(breaks.map(|at| at..at + 1)).collect();
        cuts.sort_by_key(|cut| cut.start);
        let (is_whole, mut at) = (cuts.is_empty(), bytes.start);
        cuts.push(bytes.end..bytes.end);
        let pieces = cuts.into_iter().map(|cut| std::mem::replace(&mut at, cut.end)..cut.start);
        let says_something = |piece: &Range<usize>| self.plain[piece.clone()].contains(char::is_alphanumeric);
        pieces.filter(|piece| !piece.is_empty() && (is_whole || says_something(piece))).collect()
    }

    fn as_given(&self, bytes: Range<usize>) -> Range<usize> {
        let gone_up_to = |at: usize| {
            self.gone[..self.gone.partition_point(|&(place, _)| place <= at)].last().map_or(0, |&(_, count)| count)
        };
        bytes.start + gone_up_to(bytes.start)..bytes.end + gone_up_to(bytes.end - 1)
    }
}

/// The spans that a reader does not see, with those that overlap or touch as one.
pub(super) fn merged(spans: &[Span], reader: Reader) -> Vec<Span> {
    let mut merged: Vec<Span> = Vec::new();
    for span in spans.iter().filter(|span| reader == Reader::Model || !span.is_public_id) {
        match merged.last_mut().filter(|last| span.bytes.start <= last.bytes.end) {
            Some(last) => last.bytes.end = last.bytes.end.max(span.bytes.end),
            None => merged.push(span.clone()),
        }
    }
    merged
}

/// A patch or a trimmed log can show the middle of a key, with neither its header nor its footer.
fn key_lines(text: &str) -> Vec<Range<usize>> {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let (mut found, mut start, mut follows_one) = (Vec::new(), 0, false);
    for end in memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]) {
        let line = &text[std::mem::replace(&mut start, end)..end];
        if line.len() < KEY_LINE_BYTES && !follows_one {
            continue;
        }
        let from = line.trim_start().trim_start_matches(['"', '\'', '`']);
        let body = from.trim_end().trim_end_matches([' ', ',', '+', '\\']).trim_end_matches(['"', '\'', '`']);
        let body = body.trim_end_matches("\\n").trim_end_matches("\\r");
        let has = |kind: fn(&u8) -> bool| body.bytes().filter(kind).count() >= body.len() / 5;
        let is_long = || body.len() >= KEY_LINE_BYTES && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
        let is_key = body.chars().all(is_base64)
            && (is_long() || follows_one && body.len().is_multiple_of(4) && body.len() >= 8);
        follows_one = is_key && is_long();
        let at = end - from.len();
        found.extend(is_key.then_some(at..at + body.len()));
    }
    found
}
