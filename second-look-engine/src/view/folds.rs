//! What is said of each fold: in the whole review, at the top of a part, and under its exceptions.

use std::collections::{BTreeMap, HashMap};

use second_look_core::ClosedFolds;
use serde::{Deserialize, Serialize};

use super::words::{count, grouped, list, number, split};
use super::{Row, ViewOptions};
use crate::{
    ExceptionKind, Fold, FoldException, FoldKind, LineRange, Memory, Part, RepoPath, Reread, Review, Side, Start,
};

const FILES: usize = 4;
const LINES_OF_A_FILE: usize = 6;
const EXCEPTIONS: usize = 3;

/// How a [`Fold`] is shown.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FoldView {
    /// The fold's id.
    pub id: String,
    /// The number of the part that has its example, or else its first place.
    pub part: Option<usize>,
    /// Its places, if it has several, such as `at a.py:3, 40; b.py:7`.
    pub places: Option<String>,
    /// Its exceptions, such as `b.py:40 still has utcnow`.
    pub exceptions: Vec<String>,
}

pub(super) fn listed(review: &Review, options: &ViewOptions) -> Vec<FoldView> {
    let mut owners: BTreeMap<(&RepoPath, Side, u32), usize> = BTreeMap::new();
    for (number, part) in (1..).zip(&review.parts).filter(|_| !review.folds.is_empty()) {
        owners.extend(part.lines.iter().map(|range| ((&range.path, range.side, range.from), number)));
    }
    let view = |fold: &Fold| {
        let first = fold.example.last().or(fold.lines.iter().find(|range| range.side == Side::Head));
        let first = first.or(fold.lines.first());
        let part = first.and_then(|at| Some(*owners.range(..=(&at.path, at.side, at.from)).next_back()?.1));
        let exceptions = exceptions(&Vec::from_iter(&fold.exceptions), options, |odd| odd.note.clone());
        FoldView { id: fold.id.clone(), part, places: places(fold, options), exceptions }
    };
    review.folds.iter().map(view).collect()
}

fn places(fold: &Fold, options: &ViewOptions) -> Option<String> {
    let files = grouped(&fold.places, |place| &place.path);
    let (named, rest) = split(&files, options.limit(FILES));
    let of_file = |(path, places): &(&RepoPath, Vec<&Start>)| {
        let (named, rest) = split(places, options.limit(LINES_OF_A_FILE));
        let lines = named.iter().map(|place| place.line.to_string());
        let more = (!rest.is_empty()).then(|| format!("{} more", number(rest.len())));
        format!("{path}:{}", list(lines.chain(more).collect()))
    };
    let more = (!rest.is_empty()).then(|| format!("and in {}", count(rest.len(), "more file")));
    (fold.places.len() > 1)
        .then(|| format!("at {}", named.iter().map(of_file).chain(more).collect::<Vec<_>>().join("; ")))
}

fn exceptions(all: &[&FoldException], options: &ViewOptions, note: impl Fn(&FoldException) -> String) -> Vec<String> {
    let (named, rest) = split(all, options.limit(EXCEPTIONS));
    let mut said: Vec<String> = named.iter().map(|odd| format!("{}:{} {}", odd.path, odd.line, note(odd))).collect();
    if let Some(last) = said.last_mut().filter(|_| !rest.is_empty()) {
        *last += &format!("; and {}", count(rest.len(), "more exception"));
    }
    said
}

fn changes(part: &Part, odd: &FoldException) -> bool {
    let holds = |own: &LineRange| own.side == Side::Head && (own.from..=own.to).contains(&odd.line);
    part.lines.iter().any(|own| holds(own) && own.path == odd.path)
}

/// The folds of one review, for making rows.
pub(super) struct Folding<'a> {
    /// Every fold, whether it is open or not.
    all: ClosedFolds<'a>,
    pub closed: ClosedFolds<'a>,
    reread: Option<&'a BTreeMap<String, Reread>>,
    options: &'a ViewOptions,
    parts: &'a [Part],
    views: HashMap<&'a String, &'a FoldView>,
    /// The folds of each part's number that has their example or first place.
    homes: HashMap<usize, Vec<&'a Fold>>,
    notes: HashMap<(&'a RepoPath, u32), String>,
}

impl<'a> Folding<'a> {
    pub fn new(review: &'a Review, memory: &'a Memory, views: &'a [FoldView], options: &'a ViewOptions) -> Self {
        let mut homes: HashMap<usize, Vec<&Fold>> = HashMap::new();
        let mut notes = HashMap::new();
        for (fold, view) in review.folds.iter().zip(views) {
            view.part.into_iter().for_each(|part| homes.entry(part).or_default().push(fold));
            notes.extend(fold.exceptions.iter().map(|odd| {
                let lead = match (fold.kind, odd.kind) {
                    (FoldKind::Copied, _) => "not adapted",
                    (_, ExceptionKind::Missed) => "not edited",
                    _ => "unlike the repeated edit",
                };
                ((&odd.path, odd.line), format!("{lead}: {}", odd.note))
            }));
        }
        let mut closed = ClosedFolds::new(review.folds.iter().filter(|fold| !options.opens(fold)));
        let reread = Some(&memory.reread).filter(|_| !options.all);
        reread.into_iter().flatten().for_each(|(part, reread)| closed.only_news(part, &reread.same, &reread.gone));
        Self {
            reread,
            all: ClosedFolds::new(&review.folds),
            closed,
            parts: &review.parts,
            options,
            views: views.iter().map(|view| (&view.id, view)).collect(),
            homes,
            notes,
        }
    }

    /// A row for each fold that has lines or its example in the part with this number.
    pub fn rows(&self, number: usize, part: &Part) -> Vec<Row> {
        let is_reread = self.news(part).is_some();
        let mut own = if is_reread { self.all.in_part(&self.closed.unread(part)) } else { self.all.in_part(part) };
        for &fold in self.homes.get(&number).filter(|_| !is_reread).into_iter().flatten() {
            own.extend(own.iter().all(|(other, _)| other.id != fold.id).then_some((fold, 0)));
        }
        let row = |(fold, lines): (&Fold, u32)| {
            let (view, is_open, lines) = (self.views[&fold.id], self.options.opens(fold), lines as usize);
            let home = view.part.filter(|&home| home != number);
            let size = match (lines, is_open) {
                (0, _) => "the example of a fold".to_owned(),
                (_, true) => format!("{} unfolded", count(lines, "line")),
                (_, false) => format!("{} folded", count(lines, "line")),
            };
            let see = home.filter(|_| !fold.example.is_empty()).map(|home| format!(" (see part {home})"));
            // What is odd about a changed line is said under that line.
            let elsewhere = Vec::from_iter(fold.exceptions.iter().filter(|odd| home.is_none() && !changes(part, odd)));
            let note = |odd: &FoldException| match self.parts.iter().position(|other| changes(other, odd)) {
                Some(index) => format!("(see part {})", index + 1),
                None => odd.note.clone(),
            };
            let exceptions =
                exceptions(&elsewhere, self.options, note).into_iter().map(|text| format!("except: {text}"));
            Row::Fold {
                fold: fold.id.clone(),
                lines,
                is_open,
                text: format!("{size}: {}{}", fold.summary, see.unwrap_or_default()),
                notes: view.places.iter().cloned().chain(exceptions).filter(|_| home.is_none()).collect(),
            }
        };
        own.into_iter().map(row).collect()
    }

    /// The row for the lines of a part that are as they were read, if only its news is shown.
    pub fn news(&self, part: &Part) -> Option<Row> {
        let lines = self.reread?.get(&part.id)?.same.iter().map(|range| range.count() as usize).sum();
        Some(Row::Summary { lines, text: "only what differs from the version that you read".to_owned() })
    }

    /// What is odd about a head line.
    pub fn note(&self, path: &RepoPath, line: u32) -> Option<String> {
        self.notes.get(&(path, line)).cloned()
    }
}
