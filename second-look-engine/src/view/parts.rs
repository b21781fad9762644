//! The parts that are listed, and their sections.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use second_look_core::ClosedFolds;
use serde::{Deserialize, Serialize};

use super::words::{self, count, grouped};
use super::{Anchor, Location, Places, Row, ViewOptions};
use crate::{FileContent, Importance, NoiseLabel, NoiseState, Part, RepoPath, Review, Reviewed, Side};

/// So many of the tests of a part are named.
const TESTS: usize = 2;
/// A test with a longer name goes by its part's number.
const TEST_NAME: usize = 40;

/// How a [`Part`] is shown.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PartView {
    /// The part's id.
    pub id: String,
    /// Its place in the whole review's reading order, from 1.
    pub number: usize,
    /// What it is called.
    pub title: Title,
    /// Where it opens.
    pub opens: Option<Location>,
    /// The kind of its section.
    pub section: SectionKind,
    /// Its importance or, if it has sunk, its noise: `Must review`, or `Noise: formatting, confirmed`.
    pub standing: String,
    /// Its noise in words, such as `formatting, confirmed`, whether or not it has sunk.
    pub noise: Option<String>,
    /// How many lines it adds.
    pub added: usize,
    /// How many lines it removes.
    pub removed: usize,
    /// How many of those lines are in a fold, or summed up by its notes.
    pub folded: usize,
    /// How many of its other lines are as they were when it was last marked.
    pub read_before: usize,
    /// What its reason does not say already of its uses and its tests, such as `Called in 3 places, all in this
    /// change; no test that we found uses it`.
    #[serde(default)]
    pub uses: Option<String>,
    /// The parts of this change whose tests use it, such as `Tested in part 7 (test_free)`.
    #[serde(default)]
    pub tested_in: Option<String>,
    /// What it holds if it has no lines, such as `binary`.
    pub without_lines: Option<String>,
    /// Whether the reviewer has marked it.
    pub is_marked: bool,
    /// Whether it is new since the last look, where [`Opening::news`](crate::Opening::news) tells of that.
    pub is_new: bool,
    /// Whether it is noise that a check has proved, and so needs no reading.
    pub is_confirmed: bool,
    /// Whether it is still to be read.
    pub is_left: bool,
    /// Whether one row stands for its lines: all of them if it is marked, else those that [`Part::abridged`] leaves out.
    pub is_summed_up: bool,
    /// Its diff, if rows were asked for.
    pub rows: Option<Vec<Row>>,
    /// If rows were asked for, what is said on it and stands under none of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub anchors: Vec<Anchor>,
}

/// A part's name in pieces, so that its place can be styled or shortened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Title {
    /// What the part is, such as `Cart.total`. It is empty if its file says all.
    pub subject: String,
    /// What stands between the subject and the place where it opens: ` in `, `, at ` or nothing.
    pub joint: String,
    /// The subject, or else the name of its file, for where no place follows.
    pub short: String,
    /// Its path, or how many files it is in.
    pub files: String,
}

/// Parts under one heading.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Section {
    /// What its parts have in common.
    pub kind: SectionKind,
    /// Such as `Must review`.
    pub title: String,
    /// Such as `3 parts, 212 lines`.
    pub size: String,
    /// Its parts, by their index in [`View::parts`](crate::View::parts).
    pub parts: Vec<usize>,
    /// The different blind spots of its parts' noise.
    pub blind_spots: Vec<String>,
}

/// What the parts of a [`Section`] have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SectionKind {
    /// They are listed by importance. These sections come first.
    Ranked {
        /// Theirs.
        importance: Importance,
    },
    /// They are noise that has sunk to the end.
    Noise {
        /// Its kind.
        label: NoiseLabel,
        /// How far it can be trusted.
        state: NoiseState,
    },
}

impl PartView {
    /// The part itself. It panics unless `review` is the one that the view was made of.
    pub fn of<'a>(&self, review: &'a Review) -> &'a Part {
        &review.parts[self.number - 1]
    }

    /// How many of its lines are neither folded nor read before.
    pub fn lines_in_sight(&self) -> usize {
        (self.added + self.removed).saturating_sub(self.folded + self.read_before)
    }

    /// Such as `8 to read` or `all folded`, if it is unread and its size overstates the reading.
    pub fn to_read(&self) -> Option<String> {
        match (self.lines_in_sight(), self.folded, self.read_before) {
            (0, 1.., 0) => Some("all folded".to_owned()),
            (_, 0, 0) => None,
            _ if self.is_marked => None,
            (0, ..) => Some("only lines that have gone".to_owned()),
            (lines, ..) => Some(format!("{} to read", words::number(lines))),
        }
    }
}

pub(super) fn listed(
    reviewed: &Reviewed,
    options: &ViewOptions,
    places: &Places<'_>,
    spared: &[usize],
    tells_new: bool,
) -> Vec<PartView> {
    let marked: HashSet<&String> = reviewed.memory.marked.iter().collect();
    let named: HashSet<&String> = options.parts.iter().collect();
    let new: Option<HashSet<&String>> = reviewed.memory.since.as_ref().map(|since| since.new.iter().collect());
    let is_listed = |part: &Part| match &new {
        _ if !named.is_empty() => named.contains(&part.id),
        Some(new) if options.new => new.contains(&part.id),
        // With no earlier look, what is not read is new.
        _ => !(options.new && marked.contains(&part.id)),
    };
    let folds = ClosedFolds::new(reviewed.review.folds.iter().filter(|_| !reviewed.memory.reread.is_empty()));
    let numbered = (1..).zip(&reviewed.review.parts);
    let added = numbered.flat_map(|(number, part)| part.lines.iter().map(move |range| (number, range)));
    let owners =
        added.filter(|(_, it)| it.side == Side::Head).map(|(number, it)| ((&it.path, it.from), number)).collect();
    let shown = |(number, part): (usize, &Part)| {
        let (section, is_marked, is_confirmed) = (section_of(part), marked.contains(&part.id), part.is_confirmed());
        let on = |side| part.lines.iter().filter(|range| range.side == side).map(|range| range.count() as usize).sum();
        PartView {
            id: part.id.clone(),
            number,
            title: title(part),
            opens: places.of_part(part),
            section,
            standing: heading(section),
            noise: part.noise.as_ref().map(|noise| noise_in_words(noise.label, noise.state)),
            added: on(Side::Head),
            removed: on(Side::Base),
            folded: spared[number - 1],
            read_before: read_before(reviewed, part, &folds),
            uses: uses(part),
            tested_in: tested_in(number, &reviewed.review, &owners),
            without_lines: part.lines.is_empty().then(|| without_lines(part, places).to_owned()),
            is_marked,
            is_new: tells_new && new.as_ref().is_some_and(|new| new.contains(&part.id)),
            is_confirmed,
            is_left: !is_marked && !is_confirmed,
            is_summed_up: (is_confirmed || is_marked || part.in_sight.is_some())
                && !options.all
                && (named.is_empty() || options.brief),
            rows: None,
            anchors: Vec::new(),
        }
    };
    (1..).zip(&reviewed.review.parts).filter(|(_, part)| is_listed(part)).map(shown).collect()
}

fn uses(part: &Part) -> Option<String> {
    let signals = part.signals.iter().filter(|signal| ["mentions", "tests"].contains(&signal.key.as_str()));
    let said: Vec<&str> =
        signals.map(|signal| signal.text.as_str()).filter(|text| !part.reason.contains(text)).collect();
    (!said.is_empty()).then(|| words::capital(said.join("; ")))
}

/// `owners` has the number of the part of each run of added lines, by its first line.
fn tested_in(number: usize, review: &Review, owners: &BTreeMap<(&RepoPath, u32), usize>) -> Option<String> {
    let part = &review.parts[number - 1];
    let has = |key: &str| part.signals.iter().any(|signal| signal.key == key);
    // A test's helper is used by other tests, not tested by them.
    let is_tested = has("code") || !has("test");
    let uses = part.uses.iter().filter(|used| is_tested && used.test && used.changed);
    let tests = uses.filter_map(|used| Some(*owners.range(..=(&used.path, used.line)).next_back()?.1));
    let tests = Vec::from_iter(tests.filter(|&test| test != number).collect::<BTreeSet<_>>());
    let (named, rest) = words::split(&tests, TESTS);
    let named = named.iter().map(|&test| match title(&review.parts[test - 1]).short {
        name if name.len() <= TEST_NAME => format!("{test} ({name})"),
        _ => test.to_string(),
    });
    let all = words::list(named.chain((!rest.is_empty()).then(|| format!("{} more", rest.len()))).collect());
    (!tests.is_empty()).then(|| format!("Tested in part{} {all}", if tests.len() > 1 { "s" } else { "" }))
}

/// A part's [`PartView::read_before`].
pub(super) fn read_before(reviewed: &Reviewed, part: &Part, folds: &ClosedFolds<'_>) -> usize {
    let Some(reread) = reviewed.memory.reread.get(&part.id).filter(|_| part.in_sight.is_none() && !part.is_confirmed())
    else {
        return 0;
    };
    let mut same = part.clone();
    same.lines.clone_from(&reread.same);
    (same.changed_lines() - folds.count(&same)) as usize
}

/// For each part, its [`PartView::folded`].
pub(super) fn spared(review: &Review) -> Vec<usize> {
    let folds = ClosedFolds::new(&review.folds);
    let of = |part: &Part| match part.abridged(&review.findings) {
        _ if part.is_confirmed() => 0,
        Some(short) => part.changed_lines().saturating_sub(short.changed_lines()) + folds.count(&short),
        None => folds.count(part),
    };
    review.parts.iter().map(|part| of(part) as usize).collect()
}

pub(super) fn sections(review: &Review, parts: &[PartView]) -> Vec<Section> {
    let mut groups = grouped(0..parts.len(), |&index| parts[index].section);
    groups.sort_by_key(|&(kind, _)| match kind {
        SectionKind::Ranked { importance } => (false, Some(importance)),
        SectionKind::Noise { .. } => (true, None),
    });
    let section = |(kind, members): (SectionKind, Vec<usize>)| {
        let own = || members.iter().map(|&index| parts[index].of(review));
        let spots = grouped(own().filter_map(|part| part.noise.as_ref()), |&noise| &noise.blind_spot);
        let shown = || members.iter().map(|&index| &parts[index]);
        let left: usize = shown().filter(|part| part.is_left).map(PartView::lines_in_sight).sum();
        let is_less = left > 0 && shown().any(|part| part.is_left && part.folded + part.read_before > 0);
        let left = if is_less { format!(", {} to read", words::number(left)) } else { String::new() };
        Section {
            kind,
            title: heading(kind),
            size: format!("{}, {}{left}", count(members.len(), "part"), count(lines_of(own()), "line")),
            blind_spots: spots.into_iter().map(|(spot, _)| spot.clone()).collect(),
            parts: members,
        }
    };
    groups.into_iter().map(section).collect()
}

pub(super) fn lines_of<'a>(parts: impl IntoIterator<Item = &'a Part>) -> usize {
    parts.into_iter().map(|part| part.changed_lines() as usize).sum()
}

fn section_of(part: &Part) -> SectionKind {
    match &part.noise {
        Some(noise) if part.importance == Importance::Context && noise.sinks() => {
            SectionKind::Noise { label: noise.label, state: noise.state }
        }
        _ => SectionKind::Ranked { importance: part.importance },
    }
}

fn heading(kind: SectionKind) -> String {
    match kind {
        SectionKind::Ranked { importance } => words::capital(importance),
        SectionKind::Noise { label, state } => format!("Noise: {}", noise_in_words(label, state)),
    }
}

fn noise_in_words(label: NoiseLabel, state: NoiseState) -> String {
    format!("{label}, {}", if state == NoiseState::Confirmed { "confirmed" } else { "claimed" })
}

fn title(part: &Part) -> Title {
    let only = if let [only] = &part.paths[..] { Some(only) } else { None };
    let (subject, joint) = match (part.subject.as_deref(), only) {
        (Some(""), Some(_)) => ("", ""),
        (Some(subject), Some(_)) => (subject, " in "),
        (subject, _) => (subject.unwrap_or(&part.name), ", at "),
    };
    let file = only.filter(|_| subject.is_empty()).map(|path| String::from_utf8_lossy(path.name()).into_owned());
    Title {
        subject: subject.to_owned(),
        joint: joint.to_owned(),
        short: file.unwrap_or_else(|| subject.to_owned()),
        files: only.map_or_else(|| count(part.paths.len(), "file"), ToString::to_string),
    }
}

fn without_lines(part: &Part, places: &Places<'_>) -> &'static str {
    match part.paths.first().and_then(|path| places.file(path)).map(|file| file.content) {
        Some(FileContent::Binary) => "binary",
        Some(FileContent::NotCompared) => "not compared",
        _ => "no changed lines",
    }
}
