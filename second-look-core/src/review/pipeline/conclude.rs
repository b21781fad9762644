//! Puts findings, notes and folds on the parts, and the parts in reading order.

use std::collections::HashMap;

use super::findings::{self, Placer};
use super::{Analysis, Exact, folding};
use crate::change::settings::Settings;
use crate::checks::folds::Found;
use crate::checks::outcome::{Hit, Outcome};
use crate::checks::rules;
use crate::checks::secrets::Masker;
use crate::lang::examined::Examined;
use crate::review::parts::{self, Bond, Ids, Sketch};
use crate::review::rank::{self, Measure};
use crate::review::row_map::{At, RowMap};
use crate::review::signals;
use crate::review::uses::Used;
use crate::{Part, Review, Side};

/// All that the steps before have learned.
pub(super) struct Learned<'a> {
    pub files: &'a [Examined<'a>],
    pub sketches: Vec<Sketch<'a>>,
    /// The sketches at the two ends of each move.
    pub ends: Vec<(usize, usize)>,
    pub folds: Vec<Found<'a>>,
    pub outcome: Outcome,
    /// For each sketch.
    pub uses: Vec<Used>,
}

/// Gives the review its parts, folds and findings.
pub(super) fn conclude(
    learned: Learned<'_>,
    settings: &Settings,
    masker: &Masker,
    exact: &mut Exact,
    review: &mut Review,
) -> Analysis {
    let Learned { files, mut sketches, ends, mut folds, mut outcome, uses } = learned;
    folding::show_findings(&mut folds, &mut outcome.hits);
    rules::cap(&mut outcome.hits);
    outcome.hits.sort_by_key(|hit| (hit.severity, hit.place.file, hit.place.row, hit.rule.name));
    let placer = Placer::new(files.len(), &sketches);
    let homes: Vec<Option<usize>> = outcome.hits.iter().map(|hit| placer.part_at(hit.place, &sketches)).collect();
    let mut notes: Vec<Vec<String>> = vec![Vec::new(); sketches.len()];
    for note in outcome.notes {
        if let Some(home) = placer.part_at(note.place, &sketches) {
            notes[home].push(note.text);
        }
    }
    let mut hits: Vec<Vec<&Hit>> = vec![Vec::new(); sketches.len()];
    for (hit, home) in outcome.hits.iter().zip(&homes).filter_map(|(hit, home)| Some((hit, (*home)?))) {
        hits[home].push(hit);
        sketches[home].noise = None;
    }

    let facts =
        signals::facts(&sketches, &ends, files, &uses, settings, masker, &RowMap::of(folds.iter().map(Found::rows)));
    folding::show_grave_edits(&mut folds, &sketches, &facts);
    folds.retain(|fold| fold.example.is_some() || !fold.sites.is_empty());
    let folded = RowMap::of(folds.iter().map(Found::rows));
    let measures = rank::measures(&sketches, files, facts, &hits, &odd_ones(&folds, &sketches), &folded);
    let groups = parts::bond(&sketches, files, &folds, &ends, |index| measures[index].stays_apart());

    let (mut ids, owners) = (Ids::default(), RowMap::of(sketches.iter().map(|sketch| &sketch.rows)));
    let piece = |(sketch, notes): (&Sketch<'_>, Vec<String>)| {
        let id = ids.next(parts::published(&parts::content(sketch, files), sketch, files, masker));
        parts::finish(id, sketch, notes, files, &folded)
    };
    let pieces = sketches.iter().zip(notes).map(piece).zip(&uses);
    let pieces: Vec<Part> = pieces.map(|(part, used)| Part { uses: used.listed(), ..part }).collect();
    let mut part_of = vec![0; sketches.len()];
    let (mut joined, mut joined_measures): (Vec<Part>, Vec<Measure>) = Default::default();
    for group in &groups {
        // A part opens at its example, or else at what matters most, and at a move's new end.
        let example = if let Bond::Fold(fold) = group.bond { folds[fold].example.as_ref() } else { None };
        let example = example.and_then(|site| owners.at(site.place()?));
        let mut members = group.members.clone();
        members
            .sort_by_key(|&at| (Some(at) != example, sketches[at].count(Side::Head) == 0, measures[at].opens_late()));
        members.iter().for_each(|&at| part_of[at] = joined.len());
        joined_measures.push(Measure::join(&members.iter().map(|&at| &measures[at]).collect::<Vec<_>>()));
        joined.push(match (&members[..], group.bond) {
            (&[only], bond) if !matches!(bond, Bond::Fold(_)) => pieces[only].clone(),
            _ => {
                let part = parts::join(&members.iter().map(|&at| &pieces[at]).collect::<Vec<_>>());
                let subject =
                    parts::subject(group, &members.iter().map(|&at| &sketches[at]).collect::<Vec<_>>(), &folds, &part);
                part.about(subject)
            }
        });
    }

    for (hit, home) in outcome.hits.iter().zip(homes) {
        // Code scanning matches findings by their ids across machines, so these leave a value out and take no salt.
        let id = ids.next(findings::content(hit, &masker.label(&hit.key), files));
        exact.findings.insert(id.clone(), hit.message.clone());
        review.findings.push(findings::finding(id, hit, home.map(|home| joined[part_of[home]].id.clone()), files));
    }
    review.folds = folds.iter().map(|fold| folding::publish(fold, files, &mut ids)).collect();
    review.folds.sort_by_key(|fold| std::cmp::Reverse(fold.folded_lines()));

    rank::focus(&mut joined, &joined_measures, files);
    let ids: Vec<String> = joined.iter().map(|part| part.id.clone()).collect();
    let mut ranked: Vec<_> = rank::rank(&joined_measures).into_iter().zip(joined).collect();
    ranked.sort_by_key(|(ranked, _)| ranked.place);
    review.parts = ranked.into_iter().map(|(ranked, part)| ranked.of(part)).collect();
    Analysis { parts: ids.into_iter().zip(joined_measures).collect() }
}

/// What is odd in each sketch that holds one of a fold's few exceptions.
fn odd_ones(folds: &[Found<'_>], sketches: &[Sketch<'_>]) -> HashMap<usize, (At, String)> {
    let owners = RowMap::of(sketches.iter().map(|sketch| &sketch.rows));
    let rare = folds.iter().flat_map(Found::slips);
    let placed = |odd: &crate::checks::folds::Exception| {
        Some((
            owners.get(odd.file?, Side::Head, odd.row)?,
            ((odd.file?, Side::Head, odd.row), format!("line {} is the odd one out", odd.row + 1)),
        ))
    };
    rare.filter_map(placed).collect()
}
