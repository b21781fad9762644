//! The keys of changed lines.
//!
//! A line's *exact* key holds its file, side and text, the lines that enclose it, and its neighbours up to the
//! nearest with a word. It knows nothing of parts, so no other cut of the same change can lose a mark.
//!
//! A line may have a *lenient* key too, which leaves out the neighbours that say nothing of what it means, such as
//! the function that follows its own. By that key a mark outlasts an edit next to its part.

use std::collections::{HashMap, HashSet};

use second_look_core::EntryKind;
use second_look_core::text::decode_text;

use super::outline::{Conditions, Row, lineage, rows};
use super::{FileKeys, Hashed, Versions, among_equals, digest, hash, side_name};
use crate::{EntityChange, FileChange, LineRange, Part, Side};

/// How many lines are searched on each side for one with a word.
const REACH: usize = 50;

const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];

/// A line in its context, and which of how many such lines it is.
type Placed = (Hashed, (u32, u32));

/// Changed lines that follow each other in one part.
#[derive(Clone, Copy)]
pub(in crate::store) struct Run<'a> {
    pub range: &'a LineRange,
    /// The part's index.
    pub part: usize,
    stands: Stands,
}

/// How a part's meaning depends on its place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stands {
    /// A statement means something else after another one.
    InPlace,
    /// Confirmed noise is noise wherever it is.
    Anywhere,
    /// So is a whole entity what it is, and the lines around it mean the same without it.
    Apart,
}

/// The runs that these parts have in each of the files, by side and line.
pub(in crate::store) fn runs_by_file<'a>(files: &[FileChange], parts: &'a [Part]) -> Vec<Vec<Run<'a>>> {
    let stands = |part: &Part| {
        let is_whole = |change| matches!(change, EntityChange::Added | EntityChange::Removed);
        match !part.entities.is_empty() && part.entities.iter().all(|entity| is_whole(entity.change)) {
            true => Stands::Apart,
            false if part.is_confirmed() => Stands::Anywhere,
            false => Stands::InPlace,
        }
    };
    let mut by_path: HashMap<_, Vec<Run<'_>>> = HashMap::new();
    for (index, part) in parts.iter().enumerate() {
        let stands = stands(part);
        for range in &part.lines {
            by_path.entry(&range.path).or_default().push(Run { range, part: index, stands });
        }
    }
    by_path.values_mut().for_each(|runs| runs.sort_by_key(|run| (run.range.side, run.range.from)));
    files.iter().map(|file| by_path.get(&file.path).cloned().unwrap_or_default()).collect()
}

/// Keys for lines that cannot be read. They hold only for the same lines of exactly these two contents.
pub(in crate::store) fn pinned(file: &FileChange, ids: [&Option<String>; 2], runs: &[Run<'_>]) -> FileKeys {
    let [base, head] = ids.map(|id| id.as_deref().unwrap_or_default().as_bytes());
    let whole = digest([&b"pinned"[..], file.path.as_bytes(), base, head]);
    let mut keys = FileKeys { whole: vec![whole.clone()], ..FileKeys::default() };
    for &LineRange { side, from, to, .. } in runs.iter().map(|run| run.range) {
        let key = |line: u32| (line, vec![digest([whole.as_str(), side_name(side), &line.to_string()])]);
        keys.lines[side as usize].extend((from..=to).map(key));
    }
    keys
}

/// Keys for more lines than can each have one. They too hold only for exactly these two contents.
pub(super) fn by_range(file: &FileChange, runs: &[Run<'_>]) -> FileKeys {
    let mut keys = FileKeys { by_range: true, ..pinned(file, [&file.base_id, &file.head_id], &[]) };
    for &LineRange { side, from, to, .. } in runs.iter().map(|run| run.range) {
        let key = digest([keys.whole[0].as_str(), side_name(side), &from.to_string(), &to.to_string()]);
        keys.lines[side as usize].push((from, vec![key]));
    }
    keys
}

pub(super) fn keys(file: &FileChange, versions: &Versions<'_>, runs: &[Run<'_>]) -> Option<FileKeys> {
    let identity = identity(file, versions);
    let [base, head] = versions.each_ref().map(|side| side.as_ref().map_or(&[][..], |side| side.entry.id.as_bytes()));
    let mut keys = FileKeys { whole: vec![digest([&b"file"[..], &identity[..], base, head])], ..FileKeys::default() };
    if runs.is_empty() {
        return Some(keys);
    }
    let [base, head] = versions.each_ref().map(|side| side.as_ref().map_or(Some(Vec::new()), |side| side.bytes()));
    let bytes = [base?, head?];
    let texts = [decode_text(&bytes[0])?, decode_text(&bytes[1])?];
    let sheets = [Sheet::new(Side::Base, &texts[0], runs)?, Sheet::new(Side::Head, &texts[1], runs)?];
    for side in [Side::Base, Side::Head] {
        let (sheet, at) = (&sheets[side as usize], side as usize);
        let mark = BYTE_ORDER_MARKS.into_iter().find(|mark| bytes[at].starts_with(mark)).unwrap_or_default();
        let start = hash([&b"line"[..], &identity[..], side_name(side).as_bytes(), mark]);
        let conditions = Conditions::of(file.language.as_deref(), texts[at].as_bytes());
        let changed: Vec<(usize, &Run<'_>)> = sheet.changed().collect();
        let [exact, lenient] = [false, true].map(|is_lenient| {
            let filled = if side == Side::Base { sheets[1].filled_gaps(is_lenient) } else { HashSet::new() };
            let context = |&(row, run): &(usize, &Run<'_>)| {
                // To remove a line is not the same as to replace it.
                let is_replaced = filled.contains(&sheet.gaps[row]) && (!is_lenient || run.stands == Stands::InPlace);
                let (text, lineage) = (sheet.rows[row].text, lineage(&sheet.rows, row));
                let above = sheet.neighbours(row, run, (0..row).rev(), is_lenient);
                let below = sheet.neighbours(row, run, row + 1..sheet.rows.len(), is_lenient);
                let condition = conditions.at(row as u32 + 1).unwrap_or_default();
                let (lineage, replaced) = (lineage.unwrap_or_default(), [u8::from(is_replaced)]);
                hash([&start[..], text.as_bytes(), &lineage, condition.as_bytes(), &replaced, &above, &below])
            };
            let contexts: Vec<Hashed> = changed.iter().map(context).collect();
            let places = among_equals(&contexts);
            contexts.into_iter().zip(places).collect::<Vec<_>>()
        });
        let key = |(context, (place, of)): Placed| digest([&context[..], &place.to_le_bytes(), &of.to_le_bytes()]);
        let line = |(&(row, _), (exact, lenient)): (&(usize, _), (Placed, Placed))| {
            (row as u32 + 1, [exact].into_iter().chain((lenient != exact).then_some(lenient)).map(key).collect())
        };
        keys.lines[at] = changed.iter().zip(exact.into_iter().zip(lenient)).map(line).collect();
    }
    Some(keys)
}

/// The file's path and kind, and what they were if they changed. It is the same whether the file is new or edited,
/// so that a mark on staged lines holds on their branch.
fn identity(file: &FileChange, versions: &Versions<'_>) -> Hashed {
    let kinds = versions.iter().flatten().map(|version| match version.entry.kind {
        EntryKind::Executable => "executable",
        EntryKind::Link => "link",
        EntryKind::Submodule => "submodule",
        _ => "file",
    });
    let mut kinds: Vec<&str> = kinds.collect();
    kinds.dedup();
    let paths = [&file.path, file.old_path.as_ref().unwrap_or(&file.path)].map(|path| path.as_bytes());
    hash(paths.into_iter().chain(kinds.into_iter().map(str::as_bytes)))
}

/// One side of a file.
struct Sheet<'a> {
    rows: Vec<Row<'a>>,
    /// For each changed row, its run.
    runs: Vec<Option<&'a Run<'a>>>,
    /// For each row, how many unchanged ones are above it. Changed rows that face each other have the same.
    gaps: Vec<usize>,
}

impl<'a> Sheet<'a> {
    fn new(side: Side, text: &'a str, all: &'a [Run<'a>]) -> Option<Self> {
        let mut rows = rows(text);
        if rows.is_empty() {
            // To git, a byte order mark alone is a line.
            rows.push(Row::blank(text));
        }
        let mut runs = vec![None; rows.len()];
        for run in all.iter().filter(|run| run.range.side == side) {
            runs.get_mut(run.range.from.checked_sub(1)? as usize..run.range.to as usize)?.fill(Some(run));
        }
        let gap =
            |above: &mut usize, run: &Option<_>| Some(std::mem::replace(above, *above + usize::from(run.is_none())));
        let gaps = runs.iter().scan(0, gap).collect();
        Some(Self { rows, runs, gaps })
    }

    fn changed(&self) -> impl Iterator<Item = (usize, &'a Run<'a>)> {
        self.runs.iter().enumerate().filter_map(|(row, run)| Some((row, (*run)?)))
    }

    /// The gaps in which this side has a changed line with a word.
    fn filled_gaps(&self, is_lenient: bool) -> HashSet<usize> {
        let counts =
            |&(row, run): &(usize, &Run<'_>)| self.rows[row].has_word && !(is_lenient && run.stands == Stands::Apart);
        self.changed().filter(counts).map(|(row, _)| self.gaps[row]).collect()
    }

    /// The lineages of the rows on one side of `row`, up to the nearest with a word. The brackets on the way count,
    /// since a line may move across just one.
    fn neighbours(&self, row: usize, run: &Run<'_>, away: impl Iterator<Item = usize>, is_lenient: bool) -> Vec<u8> {
        let is_loose = is_lenient && run.stands != Stands::InPlace;
        let is_foreign = |at: usize| is_lenient && self.runs[at].is_none_or(|other| other.part != run.part);
        let is_apart = |at: usize| is_foreign(at) && self.runs[at].is_some_and(|other| other.stands == Stands::Apart);
        let (mut found, indent) = (Vec::new(), self.rows[row].indent);
        for mut at in away.filter(|&at| is_loose || !is_apart(at)).take(REACH) {
            let has_word = self.rows[at].has_word;
            if is_foreign(at) {
                match has_word {
                    true if is_loose => break,
                    false if is_loose => continue,
                    // What follows the end of a block says nothing of a place in it.
                    true if at > row && self.rows[at].indent < indent => break,
                    // A block above is known by its first line, whatever is done inside it.
                    true if at < row => {
                        while let Some(parent) = self.rows[at].parent.filter(|_| self.rows[at].indent > indent) {
                            at = parent;
                        }
                    }
                    _ => {}
                }
            }
            found.extend(lineage(&self.rows, at).into_iter().flatten());
            if has_word {
                return found;
            }
        }
        // A line that was not at its part's edge when it was read must not pass for one: its neighbour is gone.
        found.extend(is_loose.then_some(0));
        found
    }
}
