//! Changed files as a person is to see them, kept between requests, with their syntax read when it is first needed.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::{Excerpt, HOLE, Reach, Values, path_on, shown, within};
use crate::base::text::Text;
use crate::checks::secrets::with_plain_marks;
use crate::show::colour::{Parsed, Syntax};
use crate::{Cancel, Change, Entry, FileChange, Part, RepoPath, Result, Review, Side};

/// Files are kept until there are more than this, beside those of the request in hand.
const KEPT: usize = 64;

/// The files of one change that were shown lately.
#[derive(Default)]
pub struct Sources {
    /// The change's files, which take a walk over both snapshots to list.
    entries: OnceLock<HashMap<(Side, RepoPath), Entry>>,
    kept: Mutex<HashMap<(RepoPath, bool), Arc<Source>>>,
    /// The texts of the last excerpts with hidden values.
    excerpted: Mutex<HashMap<(RepoPath, Side), Arc<Text>>>,
}

/// Both versions of a changed file.
pub struct Source {
    pub(super) file: FileChange,
    pub(super) texts: [Arc<Text>; 2],
    parsed: [OnceLock<Parsed>; 2],
}

impl Sources {
    /// As [`excerpts_with`](crate::excerpts_with), but quicker from the second call on.
    pub fn excerpts(
        &self,
        values: Values,
        change: &Change,
        review: &Review,
        parts: &[&Part],
        context: u32,
        cancel: &Cancel,
    ) -> Result<Vec<Excerpt>> {
        let entries = self.entries(change, cancel)?;
        // Made here, so that the files' threads do not each make one.
        change.masker(cancel)?;
        let reach = Reach { context: context as usize, hole: if context == 0 { 0 } else { HOLE } };
        within(reach, review, parts, cancel, &|file: &FileChange, side| {
            let text = shown(values, change, entries, file, side, cancel)?;
            let mut excerpted = self.excerpted.lock().unwrap_or_else(PoisonError::into_inner);
            if excerpted.len() > 2 * KEPT {
                excerpted.clear();
            }
            excerpted.extend((values == Values::Hidden).then(|| ((file.path.clone(), side), text.clone())));
            Ok(text)
        })
    }

    /// As [`shown_lines`](crate::versions::shown_lines), of a changed file that had an excerpt lately. They are the
    /// lines that were reviewed, whatever has become of the file.
    pub fn excerpted_lines(&self, path: &RepoPath, side: Side) -> Option<Vec<String>> {
        let text = self.excerpted.lock().unwrap_or_else(PoisonError::into_inner).get(&(path.clone(), side))?.clone();
        Some(text.as_str().lines().map(|line| with_plain_marks(line).into_owned()).collect())
    }

    fn entries(&self, change: &Change, cancel: &Cancel) -> Result<&HashMap<(Side, RepoPath), Entry>> {
        match self.entries.get() {
            Some(entries) => Ok(entries),
            None => change.changed_entries(cancel).map(|entries| self.entries.get_or_init(|| entries)),
        }
    }

    /// These changed files, each with the syntax of these sides read.
    pub fn get(
        &self,
        values: Values,
        change: &Change,
        review: &Review,
        wanted: &BTreeSet<(&RepoPath, Side)>,
        cancel: &Cancel,
    ) -> Result<HashMap<RepoPath, Arc<Source>>> {
        let found = self.unparsed(values, change, review, &wanted.iter().map(|&(path, _)| path).collect(), cancel)?;
        let sides = wanted.par_iter().filter_map(|&(path, side)| Some((found.get(path)?, side)));
        sides.try_for_each(|(source, side)| source.parse(side, cancel))?;
        Ok(found)
    }

    /// These changed files, with only such syntax as was read before.
    pub fn unparsed(
        &self,
        values: Values,
        change: &Change,
        review: &Review,
        wanted: &BTreeSet<&RepoPath>,
        cancel: &Cancel,
    ) -> Result<HashMap<RepoPath, Arc<Source>>> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let key = |path: &RepoPath| (path.clone(), values == Values::Revealed);
        let files = review.files.iter().filter(|file| wanted.contains(&file.path));
        let files: Vec<_> = files.map(|file| (file, kept().get(&key(&file.path)).cloned())).collect();
        let is_at_hand = files.iter().all(|(_, source)| source.is_some());
        let entries = self.entries(change, cancel)?;
        let read = |(file, source): (&FileChange, Option<Arc<Source>>)| -> Result<(RepoPath, Arc<Source>)> {
            let text = |side| shown(values, change, entries, file, side, cancel);
            let source = match source {
                Some(source) => source,
                None => {
                    let texts = [text(Side::Base)?, text(Side::Head)?];
                    Arc::new(Source { file: file.clone(), texts, parsed: Default::default() })
                }
            };
            Ok((file.path.clone(), source))
        };
        let found: HashMap<RepoPath, Arc<Source>> = files.into_par_iter().map(read).collect::<Result<_>>()?;
        let mut kept = kept();
        if kept.len() > KEPT && !is_at_hand {
            kept.clear();
        }
        kept.extend(found.iter().take(KEPT).map(|(path, source)| (key(path), source.clone())));
        Ok(found)
    }
}

impl Source {
    fn parse(&self, side: Side, cancel: &Cancel) -> Result<()> {
        if self.parsed[side as usize].get().is_none() {
            let parsed = Parsed::of(path_on(&self.file, side), &self.texts[side as usize], cancel);
            // What was broken off is not kept.
            cancel.check()?;
            let _ = self.parsed[side as usize].set(parsed);
        }
        Ok(())
    }

    /// One line of a side, from 1, with its ending.
    pub fn line(&self, side: Side, line: u32) -> &str {
        self.texts[side as usize].rows(line.saturating_sub(1)..line)
    }

    /// The roles in `start`, if a line of one side starts so.
    pub fn syntax(&self, side: Side, line: u32, start: &str) -> Vec<(Range<usize>, Syntax)> {
        let (text, row) = (&self.texts[side as usize], line.saturating_sub(1));
        let parsed = self.parsed[side as usize].get().filter(|_| text.rows(row..row + 1).starts_with(start));
        let from = text.start_of(row);
        parsed.map(|parsed| parsed.pieces_in(from..from + start.len())).unwrap_or_default()
    }

    /// The rows of the innermost function that holds a row.
    pub(super) fn function_at(&self, side: Side, row: u32) -> Option<Range<u32>> {
        self.parsed[side as usize].get()?.function_at(row)
    }
}
