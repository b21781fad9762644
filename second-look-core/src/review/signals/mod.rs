//! Plain facts about each part, for ranking to cite.

mod does;
mod edit;
mod grave;
mod input;
mod joined;
mod moved;
mod restated;
mod said;
mod summary;
mod tokens;
pub(crate) mod traits;

use std::ops::Range;

use rayon::prelude::*;

pub(crate) use does::does;
use edit::{Line, Reading};
pub(crate) use grave::Grave;
pub(crate) use joined::joined;

use crate::change::settings::Settings;
use crate::checks::outcome::Rows;
use crate::checks::secrets::{Masker, Reader};
use crate::lang::examined::Examined;
use crate::lang::role::Role;
use crate::review::parts::Sketch;
use crate::review::row_map::{RowMap, each_row};
use crate::review::uses::Used;
use crate::{FileContent, Side, Signal};

/// All that is known of one part.
#[derive(Default, Clone)]
pub(crate) struct Facts {
    /// The rest of these facts, in words.
    pub signals: Vec<Signal>,
    /// What it changes, for its reason.
    pub said: said::Said,
    /// Set if it takes outside input, to the words that say how.
    pub input: Option<String>,
    /// How many lines of comments it adds inside functions.
    pub comments: u32,
    pub novelty: Novelty,
    pub grave: Vec<Grave>,
    /// The keys of those grave edits that only its folded lines show.
    pub folded_grave: Vec<&'static str>,
    /// How many of its lines are folded.
    pub folded: u32,
    pub surface: Surface,
    pub used: Used,
    /// The traits of each added line of code that is not folded, by row.
    pub lines: Vec<traits::Scored>,
    /// The same of the folded ones, which count for its rank and are no reason for it.
    pub folded_lines: Vec<traits::Scored>,
    /// How many of the former hold a condition.
    pub conditions: usize,
    /// How many lines of code it removes, apart from imports.
    pub removed: u32,
    /// Whether it adds anything but imports, comments and blank lines.
    pub adds_code: bool,
    pub only_imports: bool,
    /// Whether it only reorders imports, or only declares functions that other parts define.
    pub restates: bool,
    /// Whether a hidden value is on one of its lines. Nothing is then quoted from them, since a piece of a
    /// value is not known for one.
    pub hides: bool,
    /// How many functions it touches.
    pub functions: usize,
}

/// Whether all of a part is new, all of it is removed, or neither.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Novelty {
    New,
    #[default]
    Changed,
    Removed,
}

impl Novelty {
    /// Its signal's key.
    fn key(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Changed => "changed",
            Self::Removed => "removed",
        }
    }
}

/// How many public entities a part adds, removes and redeclares.
#[derive(Default, Clone, Copy)]
pub(crate) struct Surface {
    pub added: u32,
    pub removed: u32,
    pub redeclared: u32,
    /// Those that it has from another place, which count as neither added nor removed.
    pub moved: u32,
    /// Whether it removes one, or redeclares one that is called.
    pub breaks_callers: bool,
    /// How many other files use its entities, public or not.
    pub mentions: Option<u32>,
}

/// What a part's signals need to know of the rest of the change.
struct Surroundings<'a> {
    settings: &'a Settings,
    /// For each file and side, the rows that hold a hidden value, in order.
    hidden: Vec<[Vec<Range<u32>>; 2]>,
    folded: &'a RowMap,
    /// How often each line of code is removed, and added, anywhere in the change.
    lines: foldhash::HashMap<&'a [&'a str], [u32; 2]>,
    /// For each word, the one part of product code that adds it, unless others add or remove it too.
    words: foldhash::HashMap<&'a str, Option<usize>>,
    /// How many added lines of product code have each shape.
    shapes: foldhash::HashMap<u64, u32>,
    /// The words that the change adds to tests.
    tested: foldhash::HashSet<&'a str>,
    /// The functions whose definitions are added, removed or redeclared.
    definitions: foldhash::HashSet<&'a str>,
}

impl<'a> Surroundings<'a> {
    fn note(&mut self, part: usize, reading: &'a Reading<'a>) {
        self.definitions.extend(restated::definitions(reading));
        match reading.sketch.role {
            Role::Code => reading.added().for_each(|line| *self.shapes.entry(line.shape()).or_default() += 1),
            Role::Test => self.tested.extend(reading.added().flat_map(|line| &line.tokens)),
            _ => {}
        }
        let lines =
            reading.removed().map(|line| (Side::Base, line)).chain(reading.added().map(|line| (Side::Head, line)));
        for (side, line) in lines {
            self.lines.entry(&line.tokens).or_default()[side as usize] += 1;
            let adder = Some(part).filter(|_| side == Side::Head);
            for &word in line.tokens.iter().filter(|token| reading.sketch.role == Role::Code && tokens::is_word(token))
            {
                let known = self.words.entry(word).or_insert(adder);
                *known = known.filter(|&known| Some(known) == adder);
            }
        }
    }

    fn times(&self, side: Side, line: &Line<'_>) -> u32 {
        self.lines.get(&line.tokens[..]).map_or(0, |times| times[side as usize])
    }

    fn is_added_anywhere(&self, line: &Line<'_>) -> bool {
        self.times(Side::Head, line) > 0
    }

    fn hides(&self, rows: &Rows) -> bool {
        let hidden = &self.hidden[rows.file][rows.side as usize];
        let next = hidden.get(hidden.partition_point(|hidden| hidden.end <= rows.rows.start));
        next.is_some_and(|hidden| hidden.start < rows.rows.end)
    }

    fn is_in_one_part(&self, word: &str) -> bool {
        self.words.get(word).is_some_and(Option::is_some)
    }
}

/// The facts of each part. `ends` are the two ends of each move.
pub(crate) fn facts(
    sketches: &[Sketch<'_>],
    ends: &[(usize, usize)],
    files: &[Examined<'_>],
    uses: &[Used],
    settings: &Settings,
    masker: &Masker,
    folded: &RowMap,
) -> Vec<Facts> {
    let readings: Vec<Reading<'_>> =
        sketches.par_iter().map(|sketch| Reading::of(sketch, &files[sketch.files[0]], |_, _| true)).collect();
    let (lines, words, shapes, tested, definitions) = Default::default();
    let hidden = |examined: &Examined<'_>| {
        let rows = |version| masker.hidden_rows(version, Reader::Model);
        Side::BOTH.map(|side| examined.file.version(side).into_iter().flat_map(rows).collect())
    };
    let hidden = files.par_iter().map(hidden).collect();
    let mut around = Surroundings { settings, hidden, folded, lines, words, shapes, tested, definitions };
    readings.iter().enumerate().for_each(|(part, reading)| around.note(part, reading));
    let moved = moved::ends(sketches, files, ends);
    readings.par_iter().enumerate().map(|(part, reading)| of(reading, moved.get(&part), &uses[part], &around)).collect()
}

fn of(reading: &Reading<'_>, moved: Option<&moved::Moved<'_>>, used: &Used, around: &Surroundings<'_>) -> Facts {
    let is_import = |side: Side, line: &Line<'_>| reading.examined.outline(side).is_import(line.row);
    let mut facts = Facts { hides: reading.sketch.rows.iter().any(|rows| around.hides(rows)), ..Facts::default() };
    let is_shown = |side: Side, row: u32| around.folded.get(reading.examined.index, side, row).is_none();
    let mut unfolded = None;
    if !reading.sketch.sinks() {
        facts.grave = grave::detect(reading, around);
        facts.folded = each_row(&reading.sketch.rows).filter(|&(_, side, row)| !is_shown(side, row)).count() as u32;
        unfolded = (facts.folded > 0).then(|| Reading::of(reading.sketch, reading.examined, is_shown));
        facts.input = input::taken(unfolded.as_ref().unwrap_or(reading)).filter(|_| reading.sketch.role == Role::Code);
        facts.comments = summary::comments(reading, is_shown);
        if let Some(unfolded) = unfolded.as_ref().filter(|_| !facts.grave.is_empty()) {
            let shown = grave::detect(unfolded, around);
            let keys = facts.grave.iter().map(|grave| grave.key);
            facts.folded_grave = keys.filter(|&key| shown.iter().all(|grave| grave.key != key)).collect();
        }
        facts.surface = summary::surface(reading, moved, used);
        facts.used = used.clone();
        if matches!(reading.examined.file.content, FileContent::Text | FileContent::Excerpt) {
            let lines = traits::of(reading, around).into_iter();
            (facts.lines, facts.folded_lines) = lines.partition(|line| is_shown(Side::Head, line.row));
            facts.conditions = facts.lines.iter().filter(|line| line.values[traits::CONDITIONS] > 0.0).count();
        }
        facts.functions = reading.sketch.entities.iter().filter(|entity| entity.item.is_called()).count();
        facts.removed = reading.removed().filter(|line| !is_import(Side::Base, line)).count() as u32;
        facts.adds_code = reading.added().any(|line| !is_import(Side::Head, line));
        facts.only_imports = !reading.edits.is_empty() && facts.removed == 0 && !facts.adds_code;
        facts.restates = match facts.only_imports {
            true => restated::has_same_imports(reading.examined),
            false => restated::only_prototypes(reading, around),
        };
    }
    let (novelty, what) = summary::novelty(reading, moved, &facts);
    facts.novelty = novelty;
    facts.said = said::of(unfolded.as_ref().unwrap_or(reading), &facts, moved.is_some());
    facts.signals = summary::signals(reading, &facts, what);
    facts
}
