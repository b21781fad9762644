//! Hides the values that a scan found, in the same way for all that is shown of one change.

mod ids;
mod known;
mod mark;
mod spans;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use self::known::Known;
pub(crate) use self::mark::{MASK, has_mark};
pub use self::mark::{reads_as, with_plain_marks};
use self::spans::{Scanned, Span, merged};
use super::is_environment_file;
use crate::base::digest::Digest;
use crate::change::Salt;
use crate::change::diff::{ChangedFile, Version};
use crate::{Cancel, Change, ContentId, Entry, EntryKind, Error, RepoPath, Result, Side};

/// The name under which text that is no file is scanned. A value may stand in it without quotes.
const NO_FILE: &str = "log";

/// Who a text is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    /// Sees digests, commit ids and UUIDs in their usual places.
    Person,
    Model,
}

/// The hidden values of one change. [`Change::masker`] makes it once, and all that shows the change shares it.
///
/// Every method keeps each line in its place. The default knows no change, and hides what a text itself gives away.
#[derive(Default)]
pub(crate) struct Masker {
    /// The values that are hidden wherever they stand.
    known: Known,
    /// Each value's number and kind. A value that is not in the change has no number.
    numbers: HashMap<String, (usize, &'static str)>,
    /// What is hidden in each side of each changed file, by its path and the digest of its content.
    files: HashMap<(RepoPath, ContentId), Vec<Span>>,
    /// The sides that may hold a secret that is sure enough for a finding.
    reportable: HashSet<(RepoPath, ContentId)>,
    /// The changed files that are environment files, on either side.
    environment_files: HashSet<RepoPath>,
    /// The hidden values that need no salt.
    unguessable: HashSet<String>,
    /// Each side that holds any other, with its blind hash if there is no salt.
    hiding: HashMap<(Side, RepoPath), (Entry, Option<Digest>)>,
    salt: Option<Salt>,
}

impl Masker {
    /// Learns the values on both sides of every changed file, withheld ones too, and in what the author said.
    pub fn of(change: &Change, files: &[ChangedFile], clean: &[bool], cancel: &Cancel) -> Result<Self> {
        let sides = files.iter().enumerate().flat_map(|(index, file)| {
            [&file.base, &file.head].into_iter().flatten().map(move |side| (side, clean.get(index) == Some(&true)))
        });
        let (versions, clean): (Vec<&Version>, Vec<bool>) = sides.unzip();
        let no_file = RepoPath::from(NO_FILE);
        let said = [&change.title, &change.description].into_iter().flatten().map(|text| (&no_file, text.as_str()));
        let of_files = versions.iter().map(|version| {
            (&version.entry.path, if version.entry.kind == EntryKind::Submodule { "" } else { version.text.as_str() })
        });
        let texts: Vec<(&RepoPath, &str)> = of_files.chain(said).collect();

        let scanned = texts.par_iter().enumerate().map(|(index, &(path, text))| {
            cancel.check()?;
            Ok(if clean.get(index) == Some(&true) { Scanned::unscanned(text) } else { Scanned::new(Some(path), text) })
        });
        let scanned: Vec<Scanned<'_>> = scanned.collect::<Result<_>>()?;
        let known = Known::new(scanned.iter().flat_map(Scanned::values))
            .ok_or_else(|| Error::TooLarge("the change holds too many secrets to hide. Review less at once".into()))?;
        let spans: Vec<Vec<Span>> = scanned.par_iter().map(|scanned| scanned.spans(&[&known])).collect();
        cancel.check()?;

        let mut numbers = HashMap::new();
        // A person's numbers come first, so that they have no gaps.
        for reader in [Reader::Person, Reader::Model] {
            for ((_, text), spans) in texts.iter().zip(&spans) {
                for span in merged(spans, reader) {
                    let next = (numbers.len() + 1, span.kind);
                    numbers.entry(text[span.bytes].to_owned()).or_insert(next);
                }
            }
        }
        let environment = texts[..versions.len()].iter().filter(|(path, text)| is_environment_file(path, text));
        let masker = Self {
            known,
            numbers,
            files: versions.iter().map(|version| key(version)).zip(spans).collect(),
            reportable: versions
                .iter()
                .zip(&scanned)
                .filter(|(_, it)| it.may_report())
                .map(|(it, _)| key(it))
                .collect(),
            environment_files: environment.map(|&(path, _)| path.clone()).collect(),
            unguessable: scanned.iter().flat_map(Scanned::unguessable).map(str::to_owned).collect(),
            hiding: HashMap::new(),
            salt: change.salt.clone(),
        };
        let sides = files.iter().flat_map(|file| Side::BOTH.map(|side| Some((side, file.version(side)?)))).flatten();
        let hiding = sides.filter(|(_, version)| masker.hides_any(version)).map(|(side, version)| {
            let blind = masker.salt.is_none().then(|| masker.blind(version));
            ((side, version.entry.path.clone()), (version.entry.clone(), blind))
        });
        Ok(Self { hiding: hiding.collect(), ..masker })
    }

    /// A whole file, since a secret may start on a line that is not shown.
    pub fn file<'a>(&self, reader: Reader, path: &RepoPath, text: &'a str) -> Cow<'a, str> {
        match self.files.get(&(path.clone(), Version::digest_of(text.as_bytes()))) {
            Some(spans) => self.numbered(text, spans, reader),
            None => self.numbered(text, &self.spans(Some(path), text), reader),
        }
    }

    /// Text that is no file, such as a description or a log.
    pub fn text<'a>(&self, reader: Reader, text: &'a str) -> Cow<'a, str> {
        self.numbered(text, &self.spans(Some(&NO_FILE.into()), text), reader)
    }

    /// Text that may quote code, so that a value without quotes is taken for an expression.
    pub fn quoting<'a>(&self, reader: Reader, text: &'a str) -> Cow<'a, str> {
        self.numbered(text, &self.spans(None, text), reader)
    }

    /// Only the values that the change gave away, in a text that has been scanned for its own.
    pub fn repeats<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.numbered(text, &Scanned::unscanned(text).spans(&[&self.known]), Reader::Person)
    }

    /// A name or a message. Stored work is found by these, so their marks have no number, which could shift.
    pub fn label<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.plainly(Reader::Person, None, text)
    }

    /// With `[redacted]` for each value.
    pub fn plainly<'a>(&self, reader: Reader, path: Option<&RepoPath>, text: &'a str) -> Cow<'a, str> {
        replaced(text, &self.spans(path, text), reader, |_, _| MASK.to_owned())
    }

    pub fn is_environment_file(&self, changed: &RepoPath) -> bool {
        self.environment_files.contains(changed)
    }

    fn spans(&self, path: Option<&RepoPath>, text: &str) -> Vec<Span> {
        let scanned = Scanned::new(path, text);
        scanned.spans(&[&self.known, &Known::new(scanned.values()).unwrap_or_default()])
    }

    fn numbered<'a>(&self, text: &'a str, spans: &[Span], reader: Reader) -> Cow<'a, str> {
        replaced(text, spans, reader, |value, kind| match self.numbers.get(value) {
            Some(&(number, kind)) => mark::of(Some(number), kind, value),
            None => mark::of(None, kind, value),
        })
    }
}

fn key(version: &Version) -> (RepoPath, ContentId) {
    (version.entry.path.clone(), version.digest)
}

fn replaced<'a>(text: &'a str, spans: &[Span], reader: Reader, mark: impl Fn(&str, &str) -> String) -> Cow<'a, str> {
    let (mut masked, mut at) = (String::new(), 0);
    for Span { bytes, kind, .. } in merged(spans, reader) {
        masked.extend([&text[at..bytes.start], &mark(&text[bytes.clone()], kind)]);
        at = bytes.end;
    }
    if at == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[at..]) }
}

/// `text` with each secret's value replaced by `[redacted]`, and the same lines. It is for text from
/// outside the change, such as a log, in which a value may stand without quotes.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    mask(Some(&NO_FILE.into()), text)
}

/// `text` as a person sees it where there is no change to learn from. `path` is the file that it is all of, if any.
pub(crate) fn mask<'a>(path: Option<&RepoPath>, text: &'a str) -> Cow<'a, str> {
    Masker::default().plainly(Reader::Person, path, text)
}

/// As [`mask`], for a model.
#[cfg(test)]
pub(crate) fn mask_strictly<'a>(path: &RepoPath, text: &'a str) -> Cow<'a, str> {
    Masker::default().plainly(Reader::Model, Some(path), text)
}
