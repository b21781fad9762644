//! Finds secrets in text, and hides their values.
//!
//! One scan serves both. It hides more than it reports: a value that may be a secret is masked, and
//! only one that is likely to be becomes a finding.

mod assignment;
mod chance;
mod change;
mod cookie;
mod cues;
mod environment;
#[cfg(test)]
mod forms;
mod literal;
mod mask;
mod name;
mod password;
mod private_key;
mod report;
mod shape;
mod sign_in;
mod structure;
mod table;
#[cfg(test)]
mod tests;
mod token;
mod url;
mod value;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

pub(crate) use environment::is_environment_file;
#[cfg(test)]
use mask::mask_strictly;
pub(crate) use mask::{MASK, Masker, Reader, has_mark, mask};
pub use mask::{mask_secrets, reads_as, with_plain_marks};
pub(crate) use report::{drop_moved, examine};

use self::cues::Cues;
use crate::checks::outcome::Rule;
use crate::lang::role::Role;
use crate::{RepoPath, Severity};

pub(crate) fn rules() -> impl Iterator<Item = &'static Rule> {
    token::rules().chain([&private_key::RULE, &url::RULE, &assignment::RULE])
}

/// The bytes of each value that a scan of a file finds, and whether it is a public id. A lock file gives `None`.
pub fn hidden_values(path: &RepoPath, text: &str) -> Option<Vec<(Range<usize>, bool)>> {
    let source = Some(Source::new(Some(path), text)).filter(|source| !source.is_lockfile)?;
    let pieces = |secret: Secret| secret.pieces.into_iter().map(move |piece| (piece, secret.is_public_id));
    Some(source.scan().into_iter().flat_map(pieces).collect())
}

const fn rule(name: &'static str, severity: Severity) -> Rule {
    Rule {
        name,
        severity,
        why: "Anyone who can read the repository or its history can use it, even after a later commit removes it.",
        check: "Is it real, and has this commit been pushed anywhere?",
        action: "Revoke it, and read it from the environment or a secret store. If it is harmless, say so in a comment \
                 on its line: `second-look: allow-secret`.",
    }
}

/// A text to scan.
struct Source<'a> {
    text: &'a str,
    /// Its file's name in lower case, or nothing.
    name: String,
    /// Whether a value without quotes is text here, and not an expression.
    has_bare_values: bool,
    /// Whether it is no code, so that any word of it may be a value.
    is_all_literal: bool,
    is_lockfile: bool,
    literals: OnceCell<Vec<Range<usize>>>,
}

impl<'a> Source<'a> {
    fn new(path: Option<&RepoPath>, text: &'a str) -> Self {
        let is_environment = path.is_some_and(|path| is_environment_file(path, text));
        let name = if is_environment { ".env".to_owned() } else { path.map(RepoPath::lower_name).unwrap_or_default() };
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let bare = ["", "sh", "bash", "zsh", "yml", "yaml", "ini", "cfg", "conf", "cnf", "properties", "env", "mk"];
        let has_bare_values = path.is_some()
            && (name.starts_with(".env") && !matches!(extension, "js" | "ts")
                || name.starts_with("dockerfile")
                || bare.contains(&extension)
                    && !text.starts_with("#!/usr/bin/env node")
                    && !text.starts_with("#!/usr/bin/env python")
                || name.rfind('.') == Some(0) && path.is_some_and(|path| Role::of(path) != Role::Code));
        // Of the texts that are no file, one line is a title or a message, and more may quote code.
        let is_all_literal = if path.is_some() { !literal::is_code(extension) } else { !text.contains('\n') };
        let is_lockfile = path.is_some_and(crate::checks::lockfile::is_lockfile);
        Self { text, name, has_bare_values, is_all_literal, is_lockfile, literals: OnceCell::new() }
    }

    fn is_env_file(&self) -> bool {
        self.name.starts_with(".env") || self.name.ends_with(".env")
    }

    fn is_prose(&self) -> bool {
        [".md", ".mdx", ".txt", ".rst", ".adoc"].iter().any(|ending| self.name.ends_with(ending))
    }

    /// Its strings and comments if it is code, and else all of it.
    fn literals(&self) -> &[Range<usize>] {
        let all = || std::iter::once(0..self.text.len()).collect();
        self.literals.get_or_init(|| if self.is_all_literal { all() } else { literal::in_code(self.text) })
    }

    fn is_literal(&self, at: usize) -> bool {
        let literals = self.literals();
        literals.get(literals.partition_point(|bytes| bytes.end <= at)).is_some_and(|bytes| bytes.start <= at)
    }

    /// Every value to hide, the most telling first: of two that overlap, the earlier one is reported.
    fn scan(&self) -> Vec<Secret> {
        let mut found = Vec::new();
        private_key::scan(self, &mut found);
        token::scan(self, &mut found);
        url::scan(self, &mut found);
        let cues = Cues::of(self.text);
        let names: Vec<_> = name::all(self.text, &cues).collect();
        assignment::scan(self, &names, &mut found);
        // The names in a lock file are those of packages.
        if !self.is_lockfile {
            structure::scan(self, &mut found);
            table::scan(self, &names, &mut found);
            cookie::scan(self, &cues, &mut found);
            sign_in::scan(self, &cues, &names, &mut found);
        }
        shape::scan(self, &mut found);
        without_repeats(found)
    }
}

/// Drops each value that is only hidden, and lies within an earlier one.
fn without_repeats(mut found: Vec<Secret>) -> Vec<Secret> {
    let mut taken: BTreeMap<usize, usize> = BTreeMap::new();
    found.retain(|secret| {
        let is_taken =
            |piece: &Range<usize>| taken.range(..=piece.start).next_back().is_some_and(|(_, &end)| end >= piece.end);
        let is_new = secret.severity.is_some() || !secret.pieces.iter().all(is_taken);
        for piece in secret.pieces.iter().filter(|_| is_new) {
            taken.entry(piece.start).and_modify(|end| *end = piece.end.max(*end)).or_insert(piece.end);
        }
        is_new
    });
    found
}

/// A value to hide.
struct Secret {
    rule: &'static Rule,
    /// What it is, as in "a GitHub token".
    what: Cow<'static, str>,
    /// Its bytes, in order. There is at least one piece.
    pieces: Vec<Range<usize>>,
    /// `None` if it is only hidden, and not reported.
    severity: Option<Severity>,
    /// A word or two for its placeholder, such as "token" or "private key".
    kind: &'static str,
    /// Whether it is a digest, a commit id or a UUID in its usual place. A person sees it, and a model need not.
    is_public_id: bool,
}

impl Secret {
    /// A value that is too unsure to report.
    fn hidden(kind: &'static str, bytes: Range<usize>) -> Self {
        Self { kind, ..Self::new(&assignment::RULE, "a credential", bytes, None) }
    }

    fn new(
        rule: &'static Rule,
        what: impl Into<Cow<'static, str>>,
        bytes: Range<usize>,
        severity: Option<Severity>,
    ) -> Self {
        let kind = match rule.name {
            private_key::NAME => "private key",
            name if name == url::RULE.name || name == assignment::RULE.name => "password",
            _ => "token",
        };
        Self { rule, what: what.into(), pieces: Vec::from([bytes]), severity, kind, is_public_id: false }
    }

    fn value(&self, text: &str) -> String {
        self.pieces.iter().map(|piece| &text[piece.clone()]).collect()
    }
}

/// How many bytes at the start of `text` are characters that `is_inside` accepts.
fn run(text: &str, is_inside: impl Fn(char) -> bool) -> usize {
    text.find(|c| !is_inside(c)).unwrap_or(text.len())
}

/// At most `limit` bytes of `text`, from `start`. Looking no further keeps a scan linear.
fn ahead(text: &str, start: usize, limit: usize) -> &str {
    &text[start..text.floor_char_boundary(start + limit)]
}

/// At most `limit` bytes of `text`, up to `end`.
fn behind(text: &str, end: usize, limit: usize) -> &str {
    &text[text.ceil_char_boundary(end.saturating_sub(limit))..end]
}

/// What stands before `end` on its line, and at most `limit` bytes of it.
fn line_before(text: &str, end: usize, limit: usize) -> &str {
    let before = behind(text, end, limit);
    before.rfind('\n').map_or(before, |at| &before[at + 1..])
}

/// Each line with its ending, after the offset at which it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    text.split_inclusive('\n').map(move |line| {
        next += line.len();
        (next - line.len(), line)
    })
}

/// Each longest run of the characters that `is_inside` accepts, after its offset.
fn words(text: &str, is_inside: impl Fn(char) -> bool + Copy) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next + text[next..].find(is_inside)?;
        next = start + run(&text[start..], is_inside);
        Some((start, &text[start..next]))
    })
}
