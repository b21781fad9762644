//! The plain review, from a change to its ranked parts.

mod conclude;
mod examine;
mod findings;
mod folding;
mod hide;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use self::conclude::{Learned, conclude};
use self::examine::examine;
use crate::base::digest::Digest;
use crate::change::diff::{self, ChangedFile};
use crate::change::settings::Settings;
use crate::checks::folds::Found;
use crate::checks::outcome::{Outcome, Proven, Rows};
use crate::checks::secrets::Masker;
use crate::checks::{folds, lockfile, merged, noise, proof, rules};
use crate::lang::examined::Examined;
use crate::lang::names::Names;
use crate::model::Kept;
use crate::review::parts::{self, Sketch};
use crate::review::rank::Measure;
use crate::review::row_map::RowMap;
use crate::review::uses;
use crate::{Change, Error, FileChange, Options, Result, Review, Side, Stage, Timings};

/// The version of the JSON form of a [`Review`].
const FORMAT_VERSION: u32 = 1;

/// Reviews a change with no model: divides it into parts, labels noise, applies the plain rules,
/// and ranks the parts.
///
/// The same change and options give the same result, but for its [`Timings`].
pub fn review(change: &Change, options: &Options) -> Result<Review> {
    review_exactly(change, options).map(|(review, _)| review)
}

/// What a review's ids and messages would be if it hid nothing. These can confirm a guess at a hidden value, or
/// hold one, so they must never be shown or stored.
#[derive(Default)]
#[non_exhaustive]
pub struct Exact {
    /// The change's plain id.
    pub snapshot: String,
    /// Each finding's message, by its id.
    pub findings: HashMap<String, String>,
    /// The parts as each file alone is cut, with no id or rank. The rest of the change decides which are then split
    /// or joined, so keys that must outlast an edit are made from these.
    pub pieces: Vec<crate::Part>,
}

/// As [`review`], with what the keys of stored work are made from.
pub fn review_exactly(change: &Change, options: &Options) -> Result<(Review, Exact)> {
    let started = Instant::now();
    let cancel = &options.cancel;
    let mut not_done = change.not_done.clone();
    let mut outcome = Outcome::default();

    options.report(Stage::Comparing, 0, 0);
    let settings = Settings::read(change, options, &mut not_done)?;
    let changed = diff::changed_files(change, cancel, &mut not_done)?;
    let labels = noise::label(change, &changed, &settings, &mut outcome)?;

    let (mut each, masker) = examine(change, &changed, labels, &settings, options)?;
    for found in each.secrets {
        outcome.hits.extend(found.hits);
        outcome.notes.extend(found.notes);
    }
    lockfile::check(change, &mut each.files, cancel, &mut outcome)?;
    let files = &each.files[..];
    let mut proven = proof::settle(each.proofs, &mut outcome);
    proven.extend(files.iter().filter_map(noise::outputs));
    let mut folds = folds::find(files, &proven, masker, cancel)?;
    let mut sketches = divide(files, &proven, masker);
    let unfolded = RowMap::default();
    let pieces = sketches.iter().map(|it| parts::finish(String::new(), it, Vec::new(), files, &unfolded)).collect();
    let ends = parts::split_moves(&mut sketches, &folds, files);
    folding::choose_examples(&mut folds, &sketches, files);
    parts::check_coverage(&changed, &sketches)?;

    options.report(Stage::Counting, 0, 0);
    let names = Names::new(change, changed.iter().zip(each.symbols).collect(), options);
    rules::settle(files, each.rules, &proven, &names, cancel, &mut outcome)?;
    outcome.hits.extend(folds::find_missed(change, files, &mut folds, names.mentions()));
    names.renew();
    let (uses, stopped) = uses::find(&sketches, files, &names, &RowMap::of(folds.iter().map(Found::rows)));
    not_done.extend(names.mentions().not_done(change).into_iter().chain(stopped));
    outcome.hits.retain(|hit| {
        !files[hit.place.file].excluded && !settings.turns_off(hit.rule.name, &changed[hit.place.file].path)
    });
    merged::drop_merged(change, &changed, &mut outcome.hits, &mut not_done)?;

    options.report(Stage::Ranking, 0, 0);
    let mut exact = Exact { snapshot: id_of(&changed), pieces, ..Exact::default() };
    let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
    let mut review = Review {
        version: FORMAT_VERSION,
        base: change.base_commit.clone(),
        head: change.head_commit.clone(),
        compared: change.compared.clone(),
        passed_over: change.passed_over.clone(),
        passed_over_commits: change.passed_over_commits,
        title: change.title.clone(),
        author: (!change.authors.is_empty()).then(|| change.authors.join(", ")),
        authors: change.authors.clone(),
        description: change.description.clone(),
        commits: change.commits.clone(),
        url: change.url.clone(),
        snapshot: masker.snapshot_id(&changed, &exact.snapshot),
        files: files.iter().map(|file| file_change(file, masker)).collect(),
        not_done,
        ..Review::default()
    };
    let learned = Learned { files, sketches, ends, folds, outcome, uses };
    review.analysis = Kept::new(conclude(learned, &settings, masker, &mut exact, &mut review));
    cancel.check()?;
    hide::hide(&mut review, masker);
    review.timings = Timings {
        parse_ms: milliseconds(files.iter().map(|file| file.parse_time).sum()),
        total_ms: milliseconds(started.elapsed()),
    };
    Ok((review, exact))
}

/// What the pipeline learned and a [`Review`] does not show.
pub(crate) struct Analysis {
    /// Each plain part's id with what its rank was drawn from, in the order of the files.
    pub parts: Vec<(String, Measure)>,
}

/// The analysis behind a plain review. One that was read back from JSON has lost it, so its change is reviewed again.
pub(crate) fn analysis(plain: &Review, change: &Change, options: &Options) -> Result<Arc<Analysis>> {
    match plain.analysis.get() {
        Some(analysis) => Ok(analysis),
        None => {
            review(change, options)?.analysis.get().ok_or_else(|| Error::Internal("a review has no analysis".into()))
        }
    }
}

/// The `sha256:` id that a review of this change has as its [`Review::snapshot`], without the review.
///
/// It depends only on the changed files' paths, modes and contents, so a change has the same id in
/// the working tree, in the index and as a commit. If a file holds a hidden value, see [`Change::salt`].
pub fn snapshot_id(change: &Change, options: &Options) -> Result<String> {
    let changed = diff::changed_files(change, &options.cancel, &mut Vec::new())?;
    Ok(change.masker_of(&changed, &options.cancel)?.snapshot_id(&changed, &id_of(&changed)))
}

/// Whether `id` is this change's. It may be the plain one, as in an older saved review.
pub fn has_snapshot_id(change: &Change, id: &str, options: &Options) -> Result<bool> {
    let changed = diff::changed_files(change, &options.cancel, &mut Vec::new())?;
    let exact = id_of(&changed);
    Ok(id == exact || id == change.masker_of(&changed, &options.cancel)?.snapshot_id(&changed, &exact))
}

fn id_of(files: &[ChangedFile]) -> String {
    let mut digest = Digest::new("change");
    for version in files.iter().flat_map(|file| [&file.base, &file.head]) {
        match version {
            Some(version) => {
                digest.add(version.entry.path.as_bytes()).add([version.entry.kind as u8]).add(version.digest.as_bytes())
            }
            None => digest.add(""),
        };
    }
    format!("sha256:{}", digest.finish())
}

fn divide<'a>(files: &'a [Examined<'a>], proven: &[Proven], masker: &Masker) -> Vec<Sketch<'a>> {
    let mut proved: Vec<Vec<Rows>> = vec![Vec::new(); files.len()];
    proven.iter().flat_map(|proven| &proven.rows).for_each(|rows| proved[rows.file].push(rows.clone()));
    let mut sketches: Vec<Sketch<'a>> =
        files.par_iter().zip(&proved).flat_map_iter(|(file, proved)| parts::of_file(file, proved, masker)).collect();
    sketches.extend(
        proven.iter().filter(|proven| !proven.rows.is_empty()).map(|proven| parts::of_proof(proven.clone(), files)),
    );
    sketches
}

fn file_change(examined: &Examined<'_>, masker: &Masker) -> FileChange {
    let file = examined.file;
    let id = |side: Side| file.version(side).map(|version| masker.file_id(version));
    FileChange {
        path: file.path.clone(),
        old_path: file.old_path().cloned(),
        added: file.changed_count(Side::Head),
        removed: file.changed_count(Side::Base),
        status: file.status(),
        content: file.content,
        language: examined.language.map(|language| language.component.unwrap_or(language.name).to_owned()),
        base_id: id(Side::Base),
        head_id: id(Side::Head),
    }
}
