//! Checks fixes, places them in a file as it is now, and follows findings across them. It writes nothing.

mod bounds;
mod like;
mod lines;
mod merge;
mod splice;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use self::bounds::{is_bounded, is_in_reach, parses_no_worse};
pub(crate) use self::like::NEAR;
pub use self::lines::{LineMap, MappedLine};
pub use self::merge::{Confidence, MergedFinding, MergedState, Merger};
pub use self::splice::Splice;
use self::splice::Stored;
use crate::base::escape::without_invisible;
use crate::base::text::Text;
use crate::checks::secrets::{Masker, Reader, has_mark};
use crate::{Cancel, Change, FileContent, Fix, RepoPath, Result, Review, Side};

/// A preview shows this many unchanged lines on each side.
const CONTEXT: u32 = 3;

/// Turns the fixes of one review into edits of a file's bytes.
///
/// ```
/// use second_look_core::fix::{Fixer, Splice};
/// use second_look_core::*;
///
/// let change = Change::new(MemorySnapshot::new(), MemorySnapshot::new().file("a.py", "a = 1\n"));
/// let review = review(&change, &Options::new())?;
/// let now = b"import os\r\na = 1\r\n";
/// let placed = Fixer::new(&change, &review)?.place(&"a.py".into(), &[&Fix::new(1, 1, ["a = 2"])], now);
/// assert_eq!(Splice::applied(now, placed.iter().flatten()), b"import os\r\na = 2\r\n");
/// # Ok::<(), Error>(())
/// ```
pub struct Fixer<'a> {
    change: &'a Change,
    masker: &'a Masker,
    review: &'a Review,
}

/// A fix against the reviewed content, without line endings, and with secrets' values hidden. A renderer must escape it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct FixPreview {
    /// The number of the first of `old`, from 1.
    pub from: u32,
    /// Up to three lines above.
    pub before: Vec<String>,
    /// The lines that it replaces.
    pub old: Vec<String>,
    /// What replaces them.
    pub new: Vec<String>,
    /// Up to three lines below.
    pub after: Vec<String>,
}

/// Why a fix is not applied.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Refusal {
    /// The reason, for programs.
    pub kind: RefusalKind,
    /// The reason and the next step. A renderer must escape it.
    pub message: String,
}

/// The kinds of [`Refusal`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RefusalKind {
    /// The finding has no fix.
    NoFix,
    /// It replaces lines outside the changed entities, is too large, or leaves the file parsing worse.
    FailedCheck,
    /// It would write a redaction mark.
    RedactionMark,
    /// Its lines, or its file, are not as they were reviewed.
    LinesChanged,
    /// The file has it already, or an earlier fix of the same request makes the same edit.
    AlreadyApplied,
    /// Its path leaves the working tree, or goes through a link.
    Outside,
    /// Another fix replaces some of the same lines.
    Overlap,
    /// The file's encoding cannot hold it.
    Encoding,
    /// Undoing it would need a secret to be stored.
    Secret,
    /// It takes back an earlier fix of the same run.
    Undoes,
    /// Its pending comment cannot be added.
    Comment,
}

impl Refusal {
    /// A refusal of this kind.
    pub fn new(kind: RefusalKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}

impl Fix {
    /// Replaces the lines `from` to `to` with `lines`.
    pub fn new(from: u32, to: u32, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { from, to, lines: lines.into_iter().map(Into::into).collect() }
    }
}

impl<'a> Fixer<'a> {
    /// `review` must be a review of `change`.
    pub fn new(change: &'a Change, review: &'a Review) -> Result<Self> {
        let cancel = Cancel::new();
        Ok(Self { masker: change.masker(&cancel)?, change, review })
    }

    /// The bytes of a changed text file, as it was reviewed.
    pub fn reviewed(&self, path: &RepoPath) -> Result<Vec<u8>, Refusal> {
        let head = self.change.snapshot(Side::Head);
        let is_text = self.review.files.iter().any(|file| file.path == *path && file.content == FileContent::Text);
        let entry = is_text.then(|| head.find(path).ok()?).flatten().filter(|entry| entry.kind.is_file());
        entry.and_then(|entry| head.read(&entry).ok()).ok_or_else(|| failed("the review does not hold its whole file"))
    }

    /// What a fix does to the reviewed content, unless its lines are not there.
    pub fn preview(&self, path: &RepoPath, fix: &Fix) -> Option<FixPreview> {
        let text = Text::decode(&self.reviewed(path).ok()?)?;
        let text = Text::from(self.masker.file(Reader::Person, path, text.as_str()).into_owned());
        let start = fix.from.checked_sub(1).filter(|&start| start < fix.to && fix.to <= text.line_count())?;
        let lines = |rows: std::ops::Range<u32>| rows.map(|row| text.line(row).to_owned()).collect();
        Some(FixPreview {
            from: fix.from,
            before: lines(start.saturating_sub(CONTEXT)..start),
            old: lines(start..fix.to),
            new: fix.lines.iter().map(|line| self.masker.quoting(Reader::Person, line).into_owned()).collect(),
            after: lines(fix.to..text.line_count().min(fix.to + CONTEXT)),
        })
    }

    /// Checks each fix against the reviewed file, and finds its lines in `content`, which is that file now.
    /// The splices that come back can all be applied together.
    pub fn place(&self, path: &RepoPath, fixes: &[&Fix], content: &[u8]) -> Vec<Result<Splice, Refusal>> {
        self.place_all(path, fixes, content).unwrap_or_else(|refusal| vec![Err(refusal); fixes.len()])
    }

    fn place_all(
        &self,
        path: &RepoPath,
        fixes: &[&Fix],
        content: &[u8],
    ) -> Result<Vec<Result<Splice, Refusal>>, Refusal> {
        let changed = || {
            let message = "its lines have changed since the review. Review the change again";
            Refusal::new(RefusalKind::LinesChanged, message)
        };
        let bytes = self.reviewed(path)?;
        let (reviewed, now) = Stored::new(&bytes).zip(Stored::new(content)).ok_or_else(changed)?;
        let map = LineMap::of(&reviewed.text, &now.text);
        let masked = Text::from(self.masker.file(Reader::Person, path, now.text.as_str()).into_owned());
        let is_secret = |row: u32| masked.line(row) != now.text.line(row) || self.hides(now.text.line(row));
        let place = |fix: &&Fix| {
            let fixed = self.check(path, &reviewed, fix)?;
            if stands(fix, &LineMap::of(&fixed, &now.text), &map, fixed.line_count()) {
                return Err(Refusal::new(RefusalKind::AlreadyApplied, "the file has it already"));
            }
            let from = map.range(fix.from, fix.to).ok_or_else(changed)?;
            let rows = from - 1..from + (fix.to - fix.from);
            Ok(Splice { holds_secret: rows.clone().any(is_secret), ..now.splice(rows, &fix.lines)? })
        };
        let mut alone: Vec<Result<Splice, Refusal>> = Vec::new();
        for (at, fix) in fixes.iter().enumerate() {
            let is_repeat = fixes[..at].iter().zip(&alone).any(|(earlier, placed)| earlier == fix && placed.is_ok());
            let repeat = || Refusal::new(RefusalKind::AlreadyApplied, "another fix makes the same edit");
            alone.push(if is_repeat { Err(repeat()) } else { place(fix) });
        }

        let apart = |own: &Splice| {
            let meets = |other: &&Splice| own.bytes.start < other.bytes.end && other.bytes.start < own.bytes.end;
            let message = "another fix replaces some of the same lines. Name just one of them";
            let is_apart = alone.iter().flatten().filter(meets).count() <= 1;
            is_apart.then(|| own.clone()).ok_or_else(|| Refusal::new(RefusalKind::Overlap, message))
        };
        let placed: Vec<_> = alone.iter().map(|each| each.as_ref().map_err(Refusal::clone).and_then(apart)).collect();
        if placed.iter().any(Result::is_ok) && now.parsing_after(path, placed.iter().flatten()).is_none() {
            let refusal = failed("with the file's other edits, it would parse worse");
            return Ok(placed.into_iter().map(|each| each.and(Err(refusal.clone()))).collect());
        }
        Ok(placed)
    }

    /// A saved review is only a file, so what its pass checked is checked again. It gives the fixed text.
    fn check(&self, path: &RepoPath, reviewed: &Stored<'_>, fix: &Fix) -> Result<Text, Refusal> {
        if fix.lines.iter().any(|line| has_mark(line)) {
            let message = "it would write a redaction mark over a real value. Make the edit by hand";
            return Err(Refusal::new(RefusalKind::RedactionMark, message));
        }
        if fix.lines.iter().any(|line| line.contains(['\n', '\r']) || self.hides(line)) {
            return Err(failed("it holds a secret, or a control or invisible character"));
        }
        if !is_bounded(fix.from, fix.to, &fix.lines) {
            return Err(failed("it is too large"));
        }
        if !is_in_reach(self.review, path, &reviewed.text, fix.from, fix.to) {
            return Err(failed("it replaces lines that are neither added nor in a changed entity"));
        }
        let splice = reviewed.splice(fix.from - 1..fix.to, &fix.lines)?;
        reviewed.parsing_after(path, [&splice]).ok_or_else(|| failed("the file would parse worse"))
    }

    fn hides(&self, line: &str) -> bool {
        without_invisible(&self.masker.quoting(Reader::Person, line)) != line
    }
}

/// Whether a file has a fix already, given the ways to it from the fixed text and from the reviewed one. A fix
/// that only adds lines leaves the reviewed ones in place, so finding those says nothing.
fn stands(fix: &Fix, from_fixed: &LineMap, from_reviewed: &LineMap, fixed_lines: u32) -> bool {
    let (from, to) = match fix.lines.len() as u32 {
        0 => ((fix.from - 1).max(1), fix.from.min(fixed_lines)),
        count => (fix.from, fix.from + count - 1),
    };
    from_fixed.distance() < from_reviewed.distance() && (to < from || from_fixed.range(from, to).is_some())
}

fn failed(why: &str) -> Refusal {
    Refusal::new(RefusalKind::FailedCheck, format!("{why}. Make the edit by hand"))
}
