//! The version of each file that the reviewer read, and how a review differs from it.
//!
//! Only the added lines that were marked are stored as text, with their values hidden. A few lines around those are
//! stored as digests, to find the place again.

use std::collections::{BTreeSet, HashMap, HashSet};

use second_look_core::versions::{differences, reviewed_lines, shown_lines};
use second_look_core::{Cancel, Change, ClosedFolds};
use serde::{Deserialize, Serialize};

use crate::store::{Gone, Saved, Store, VERSIONS, digest};
use crate::{FileChange, GoneLines, LineRange, Part, RepoPath, Result, Side};

/// The lines that are kept on each side of a read one.
const AROUND: usize = 5;
/// The versions of this many files are kept for a subject.
const FILES: usize = 2_000;
/// A longer line is data, and only its start is kept.
const LINE_BYTES: usize = 1_000;

/// The last marked comes last.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct File {
    files: Vec<Version>,
}

#[derive(Default, Serialize, Deserialize)]
struct Version {
    path: RepoPath,
    /// The base commit that it was read against.
    base: Option<String>,
    /// What the review was of, such as the working tree.
    #[serde(default)]
    scope: String,
    /// How often it has been stored.
    round: u32,
    lines: Vec<Line>,
    /// The digests of the removed lines that were read.
    removed: Vec<String>,
}

/// A line's digest. If it was read, its text too, and the round in which it was first read.
#[derive(Clone, Serialize, Deserialize)]
struct Line(String, Option<(String, u32)>);

/// A changed file today, against a [`Version`].
struct Compared {
    /// Each head line, with what was stored of it if it was read.
    head: Vec<(Line, String)>,
    /// The number and digest of each removed line.
    removed: Vec<(u32, String)>,
    /// Each run of read lines that the head no longer has, with its key.
    gone: Vec<(Gone, Vec<Line>)>,
}

fn compare(
    old: &Version,
    file: &FileChange,
    ranges: &[&LineRange],
    change: &Change,
    cancel: &Cancel,
) -> Option<Compared> {
    let lines = |side| reviewed_lines(change, side, file, cancel).ok().flatten();
    let base = if file.removed > 0 { lines(Side::Base)? } else { Vec::new() };
    let removed = numbers(ranges, Side::Base).filter_map(|line| Some((line, digest([base.get(line as usize - 1)?]))));
    Some(against(old, lines(Side::Head)?, removed.collect()))
}

fn against(old: &Version, head: Vec<String>, removed: Vec<(u32, String)>) -> Compared {
    let mut head: Vec<(Line, String)> = head.into_iter().map(|text| (Line(digest([&text]), None), text)).collect();
    let digests =
        [old.lines.iter().map(|line| &line.0).collect::<Vec<_>>(), head.iter().map(|line| &line.0.0).collect()];
    let mut hunks = differences(&digests[0], &digests[1]);
    hunks.push((old.lines.len()..old.lines.len(), head.len()..head.len()));
    // What was committed meanwhile is in the base, and then the diff itself shows that it is gone.
    let mut shown = counts(removed.iter().map(|line| &line.1));
    let (mut gone, mut done) = (Vec::new(), 0);
    for (was, now) in hunks {
        let kept = old.lines[done..was.start].iter().rev().zip(head[..now.start].iter_mut().rev());
        kept.for_each(|(old, (line, _))| line.1.clone_from(&old.1));
        done = was.end;
        let mut lost: Vec<Line> = old.lines[was.clone()].iter().filter(|line| line.1.is_some()).cloned().collect();
        lost.retain(|line| shown.get_mut(&line.0).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
        let read = || lost.iter().flat_map(|line| &line.1);
        if read().any(|(text, _)| !text.trim().is_empty()) {
            let rounds = read().map(|(text, round)| format!("{round} {text}"));
            let key = digest(["gone".to_owned(), old.path.to_string()].into_iter().chain(rounds));
            // Lines that were not stored lie between two runs, so a run's first lines stand by what follows them.
            let row = if was.start == 0 { now.end.saturating_sub(was.len()).max(now.start) } else { now.start };
            let lines =
                GoneLines::new(old.path.clone(), row as u32 + 1, read().map(|(text, _)| text.clone()).collect());
            gone.push((Gone { lines, keys: vec![key] }, lost));
        }
    }
    Compared { head, removed, gone }
}

fn numbers<'a>(ranges: &'a [&LineRange], side: Side) -> impl Iterator<Item = u32> + 'a {
    ranges.iter().filter(move |range| range.side == side).flat_map(|range| range.from..=range.to)
}

fn counts<'a>(digests: impl Iterator<Item = &'a String>) -> HashMap<&'a String, usize> {
    digests.fold(HashMap::new(), |mut counts, digest| {
        *counts.entry(digest).or_default() += 1;
        counts
    })
}

fn by_file<'a>(parts: impl Iterator<Item = &'a Part>) -> HashMap<&'a RepoPath, Vec<&'a LineRange>> {
    let mut files: HashMap<_, Vec<_>> = HashMap::new();
    parts.flat_map(|part| &part.lines).for_each(|range| files.entry(&range.path).or_default().push(range));
    files
}

/// Notes in a fresh review's keys which lines are as they were read, and which of those that were read have gone.
pub(super) fn find_news(store: &Store, saved: &mut Saved, change: &Change, cancel: &Cancel) -> Result<()> {
    let File { files } = store.read(&saved.subject, VERSIONS)?;
    let versions: HashMap<&RepoPath, &Version> = files.iter().map(|version| (&version.path, version)).collect();
    let changed = by_file(saved.review.parts.iter());
    for file in &saved.review.files {
        let Some((old, ranges)) = versions.get(&file.path).zip(changed.get(&file.path)) else { continue };
        let Some(Compared { head, removed, gone }) = compare(old, file, ranges, change, cancel) else { continue };
        let is_read = |line: &u32| head.get(*line as usize - 1).is_some_and(|(line, _)| line.1.is_some());
        let (then, now) = (counts(old.removed.iter()), counts(removed.iter().map(|line| &line.1)));
        let removed = removed.iter().filter(|(_, digest)| then.get(digest) >= now.get(digest)).map(|line| line.0);
        let same = [
            (Side::Base, removed.collect::<BTreeSet<u32>>()),
            (Side::Head, numbers(ranges, Side::Head).filter(is_read).collect()),
        ];
        // Else it is other work on the same file.
        if old.base == saved.review.base || same.iter().any(|(_, lines)| !lines.is_empty()) {
            for (side, lines) in same {
                saved.keys.same.extend(LineRange::runs(&file.path, side, lines));
            }
            saved.keys.gone.extend(gone.into_iter().map(|(gone, _)| gone));
        }
    }
    // A file that has lost its only edit is no longer in the change.
    for old in files.iter().filter(|old| (&old.base, &old.scope) == (&saved.review.base, &saved.scope)) {
        if saved.file_at(&old.path).is_none()
            && let Ok(Some(head)) = shown_lines(change, Side::Head, &old.path, cancel)
        {
            saved.keys.gone.extend(against(old, head, Vec::new()).gone.into_iter().map(|(gone, _)| gone));
        }
    }
    Ok(())
}

/// Stores the files of the parts that were just marked, or with `undo` takes their lines out. `marks` has every key.
pub(super) fn record(
    store: &Store,
    saved: &Saved,
    (parts, undo): (&BTreeSet<usize>, bool),
    marks: &HashSet<&str>,
    change: &Change,
    cancel: &Cancel,
) -> Result<()> {
    let review = &saved.review;
    let named = || parts.iter().map(|&part| &review.parts[part]).filter(|part| part.noise.is_none());
    // A file with nothing but folded lines was not read.
    let folds = ClosedFolds::new(&review.folds);
    let in_sight: HashSet<RepoPath> = named().flat_map(|part| folds.in_sight(part)).map(|range| range.path).collect();
    let (own, changed) = (by_file(named()), by_file(review.parts.iter()));
    store.update(&saved.subject, VERSIONS, |File { files }| {
        let keyed = review.files.iter().zip(&saved.keys.files).filter(|(_, keys)| !keys.by_range);
        for file in keyed.map(|(file, _)| file).filter(|file| in_sight.contains(&file.path)) {
            let at = files.iter().position(|version| version.path == file.path);
            let blank = Version::default();
            let old = at.map_or(&blank, |at| &files[at]);
            let Some(mut now) = compare(old, file, &changed[&file.path], change, cancel) else { continue };
            let (own, round) = (&own[&file.path], old.round + 1);
            for line in numbers(own, Side::Head) {
                let Some((Line(_, read), text)) = now.head.get_mut(line as usize - 1) else { continue };
                let first = (text[..text.floor_char_boundary(LINE_BYTES)].to_owned(), round);
                *read = (!undo).then(|| read.take().unwrap_or(first));
            }
            let (named, then): (HashSet<u32>, HashSet<&String>) =
                (numbers(own, Side::Base).collect(), old.removed.iter().collect());
            let is_read =
                |(line, digest): &(u32, String)| if named.contains(line) { !undo } else { then.contains(digest) };
            let removed = now.removed.into_iter().filter(is_read).map(|line| line.1).collect();

            let mut lines: Vec<Line> = now.head.into_iter().map(|line| line.0).collect();
            let is_news = |gone: &Gone| saved.keys.gone.contains(gone) && !marks.contains(gone.keys[0].as_str());
            for (gone, lost) in now.gone.into_iter().rev().filter(|(gone, _)| is_news(gone)) {
                let at = gone.lines.line as usize - 1;
                lines.splice(at..at, lost);
            }
            let is_near = |at: &usize| {
                lines[at.saturating_sub(AROUND)..lines.len().min(at + AROUND + 1)].iter().any(|it| it.1.is_some())
            };
            let lines = (0..lines.len()).filter(is_near).map(|at| lines[at].clone()).collect();
            at.into_iter().for_each(|at| _ = files.remove(at));
            let (path, base, scope) = (file.path.clone(), review.base.clone(), saved.scope.clone());
            files.push(Version { path, base, scope, round, lines, removed });
        }
        files.drain(..files.len().saturating_sub(FILES));
        Ok(())
    })
}
