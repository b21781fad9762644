//! Lays a diff out for a model, and divides it to fit.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use super::around::Around;
use super::order::Order;
use super::task::{LINE_BYTES, one_line};
use super::{Gate, Shown, tokens};
use crate::base::escape::without_invisible;
use crate::base::text::counted;
use crate::checks::secrets::has_mark;
use crate::show::excerpt;
use crate::{
    ClosedFolds, ExcerptLine, FileChange, FileStatus, Fold, LineRange, Part, Passage, RepoPath, Result, Review, Side,
};

/// As much of a diff as one prompt holds.
#[derive(Default)]
pub(crate) struct Batch {
    text: String,
    tokens: usize,
    /// The parts that it shows lines of, by their places in the review.
    pub parts: Vec<usize>,
    /// The files that it shows.
    pub paths: Vec<RepoPath>,
    /// The lines that it shows.
    pub shown: Shown,
    /// Says which lines were cut.
    pub(super) notes: Vec<String>,
}

impl Batch {
    /// What the model is shown.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What prompts call the part at this place in the review.
    pub fn label(index: usize) -> String {
        format!("P{}", index + 1)
    }

    /// The place in the review that a label stands for, if there is such a part.
    pub fn labelled(label: &str, review: &Review) -> Option<usize> {
        let number: usize = label.trim().strip_prefix('P')?.parse().ok()?;
        number.checked_sub(1).filter(|&index| index < review.parts.len())
    }
}

/// Lines that follow each other, of which the changed ones are one part's.
struct Hunk {
    part: usize,
    lines: Vec<Line>,
    tokens: usize,
}

struct Line {
    /// With its number, its sign and its ending.
    text: String,
    /// Where it is, with its path if that is not its hunk's.
    at: Option<(Side, u32, Option<RepoPath>)>,
    is_cut: bool,
}

impl Gate {
    /// The diff of those of `parts` that the gate shows, in as few batches as keep files whole, else hunks.
    /// Files come in the order of their first part, and each file's lines in their own order.
    pub(crate) fn batches(&self, review: &Review, parts: &[&Part], context: u32) -> Result<Vec<Batch>> {
        self.pack(review, parts, context, false)
    }

    /// As [`Self::batches`], with each changed entity whole, and its file's imports.
    pub(crate) fn batches_of_entities(&self, review: &Review, parts: &[&Part], context: u32) -> Result<Vec<Batch>> {
        self.pack(review, parts, context, true)
    }

    fn pack(&self, review: &Review, parts: &[&Part], context: u32, widens: bool) -> Result<Vec<Batch>> {
        let parts: Vec<&Part> = parts.iter().copied().filter(|part| self.shows(part)).collect();
        let abridged: Vec<Option<Part>> = parts.iter().map(|part| part.abridged(&review.findings)).collect();
        let mut summaries: HashMap<&RepoPath, String> = HashMap::new();
        for (whole, short) in parts.iter().zip(&abridged).filter_map(|(whole, short)| Some((whole, short.as_ref()?))) {
            let left_out = |path: &&RepoPath| {
                let of =
                    |part: &Part| part.lines.iter().filter(|on| on.path == **path).map(|on| on.count()).sum::<u32>();
                of(whole) > of(short)
            };
            summaries.extend(whole.paths.iter().filter(left_out).map(|path| (path, self.summary(whole))));
        }
        let files: HashMap<&RepoPath, &FileChange> = review.files.iter().map(|file| (&file.path, file)).collect();
        let closed = ClosedFolds::new(review.folds.iter().filter(|fold| self.shows_summary(fold, &files)));
        let whole: Vec<&Part> =
            parts.iter().zip(&abridged).map(|(part, short)| short.as_ref().unwrap_or(part)).collect();
        let parts: Vec<Part> = whole.iter().map(|part| closed.needed(part)).collect();
        let read = |file: &FileChange, side| self.changed_text(file, side);
        let mut excerpts = excerpt::passages(review, &Vec::from_iter(&parts), context, &self.cancel, &read)?;
        let quoted: BTreeSet<&RepoPath> = parts.iter().flat_map(|part| closed.quoted(part)).collect();
        let heads = quoted.into_iter().filter_map(|path| Some((path, read(files.get(path)?, Side::Head).ok()?)));
        let heads: HashMap<&RepoPath, _> = heads.collect();
        let head_line = |path: &RepoPath, line: u32| Some(heads.get(path)?.rows(line - 1..line).to_owned());
        excerpts.iter_mut().for_each(|excerpt| closed.close(excerpt, context, head_line));
        let places: HashMap<&str, usize> = review.parts.iter().map(|part| part.id.as_str()).zip(0..).collect();
        let mut order: Vec<&RepoPath> = Vec::new();
        let mut by_file: HashMap<&RepoPath, Vec<(usize, Option<&Passage>)>> = HashMap::new();
        let mut folded: HashMap<&RepoPath, Vec<Hunk>> = HashMap::new();
        for ((part, whole), excerpt) in parts.iter().zip(whole).zip(&excerpts) {
            let Some(&place) = places.get(part.id.as_str()) else { continue };
            let first = excerpt.passages.first().map(|passage| &passage.path).or(whole.paths.first());
            if let Some((path, hunk)) = first.zip(self.folds(place, &closed.in_part(whole))) {
                order.extend((!by_file.contains_key(path)).then_some(path));
                by_file.entry(path).or_default();
                folded.entry(path).or_default().push(hunk);
            }
            let unseen = part.paths.iter().filter(|&path| part.lines.iter().all(|range| range.path != *path));
            let passages = excerpt.passages.iter().map(|passage| (&passage.path, Some(passage)));
            for (path, passage) in passages.chain(unseen.map(|path| (path, None))) {
                order.extend((!by_file.contains_key(path)).then_some(path));
                by_file.entry(path).or_default().push((place, passage));
            }
        }
        let mut changed: HashMap<&RepoPath, [Vec<u32>; 2]> = HashMap::new();
        for range in review.parts.iter().flat_map(|part| &part.lines).filter(|it| by_file.contains_key(&it.path)) {
            changed.entry(&range.path).or_default()[range.side as usize].extend(range.from..=range.to);
        }
        let mut hidden: HashMap<RepoPath, BTreeSet<u32>> = HashMap::new();
        let in_folds = review.parts.iter().filter(|_| widens).flat_map(|part| closed.lines_in(part));
        for range in in_folds.filter(|range| range.side == Side::Head) {
            hidden.entry(range.path).or_default().extend(range.from - 1..range.to);
        }
        let mut packer = Packer { room: self.sizes.diff, batches: Vec::new() };
        for (file, passages) in order.into_iter().filter_map(|path| files.get(path).zip(by_file.remove(path))) {
            self.cancel.check()?;
            let around = widens.then(|| Around::new(self, file, hidden.remove(&file.path).unwrap_or_default()));
            let mut changed = changed.remove(&file.path).unwrap_or_default();
            changed.iter_mut().for_each(|lines| lines.sort_unstable());
            let folds = folded.remove(&file.path).unwrap_or_default();
            packer.file(file, &passages, Order::new(&changed), around.flatten(), summaries.get(&file.path), folds);
        }
        Ok(packer.batches)
    }

    /// Whether a fold may go as its summary, which names its files and quotes its example.
    fn shows_summary(&self, fold: &Fold, files: &HashMap<&RepoPath, &FileChange>) -> bool {
        let ends = fold.blocks.iter().flat_map(|block| [&block.from, &block.to]);
        let is_plain = |range: &LineRange| {
            let text = files.get(&range.path).and_then(|file| self.changed_text(file, range.side).ok());
            text.is_some_and(|text| !has_mark(text.rows(range.from - 1..range.to)))
        };
        fold.lines.iter().chain(&fold.example).chain(ends).all(|range| self.shows_quotes(&range.path))
            && fold.example.iter().all(is_plain)
    }

    /// The lines that stand for a part's folded ones.
    fn folds(&self, part: usize, folds: &[(&Fold, u32)]) -> Option<Hunk> {
        let line = |&(fold, lines): &(&Fold, u32)| {
            let summary = one_line(&self.redactor.text(&fold.summary).replace(['\n', '\r'], " "), LINE_BYTES).0;
            Line { text: format!("[{} folded: {summary}]\n", counted(lines as usize, "line")), at: None, is_cut: false }
        };
        (!folds.is_empty()).then(|| Hunk::new(part, folds.iter().map(line).collect()))
    }

    /// The lines that stand for those left out of an abridged part.
    fn summary(&self, part: &Part) -> String {
        let notes = part.notes.iter().filter(|_| part.paths.iter().all(|path| self.shows_quotes(path)));
        let lines =
            ["a lock file: most of its changed lines are not shown"].into_iter().chain(notes.map(String::as_str));
        lines.map(|line| format!("[{}]\n", one_line(&line.replace(['\n', '\r'], " "), LINE_BYTES).0)).collect()
    }
}

fn hunk(part: usize, lines: &[ExcerptLine], longest: usize) -> Hunk {
    let mut next = None;
    let mut shown: Vec<Line> = Vec::new();
    for line in lines {
        let sign = match line.changed() {
            Some(Side::Base) => '-',
            Some(Side::Head) => '+',
            None if line.origin.is_some() => '<',
            None if line.folded => '~',
            None => ' ',
        };
        let head = line.head.filter(|_| line.origin.is_none());
        let gap = if head.zip(next).is_some_and(|(head, next)| head != next) { "…\n" } else { "" };
        next = head.map(|head| head + 1).or(next);
        let (text, is_cut) = one_line(&line.text, longest);
        let number = match &line.origin {
            Some(origin) => without_invisible(&format!("{}:{}", origin.path, origin.line)).replace(['\n', '\r'], " "),
            None => line.head.or(line.base).unwrap_or_default().to_string(),
        };
        let text = format!("{gap}{number} {sign} {text}\n");
        let at = match (&line.origin, head) {
            (Some(origin), _) => Some((origin.side, origin.line, Some(origin.path.clone()))),
            (None, Some(head)) => Some((Side::Head, head, None)),
            (None, None) => line.base.map(|base| (Side::Base, base, None)),
        };
        shown.push(Line { text, at, is_cut });
    }
    Hunk::new(part, shown)
}

impl Hunk {
    fn new(part: usize, lines: Vec<Line>) -> Self {
        Self { part, tokens: lines.iter().map(|line| tokens(&line.text)).sum::<usize>() + HUNK_HEAD_TOKENS, lines }
    }
}

const HUNK_HEAD_TOKENS: usize = 10;

struct Packer {
    room: usize,
    batches: Vec<Batch>,
}

impl Packer {
    fn file(
        &mut self,
        file: &FileChange,
        passages: &[(usize, Option<&Passage>)],
        mut order: Order<'_>,
        mut around: Option<Around>,
        summary: Option<&String>,
        mut hunks: Vec<Hunk>,
    ) {
        let longest = LINE_BYTES.min(self.room / 2);
        let with_lines = || passages.iter().filter_map(|&(part, passage)| Some((part, passage?)));
        with_lines().for_each(|(part, passage)| order.add(part, &passage.lines));
        if let Some(around) = &mut around {
            with_lines().for_each(|(part, passage)| order.add(part, &around.entities(passage)));
        }
        let laid_out = |order: Order<'_>| -> Vec<Hunk> {
            order.runs().iter().map(|(part, lines)| hunk(*part, lines, longest)).collect()
        };
        let size = |hunks: &[Hunk]| hunks.iter().map(|hunk| hunk.tokens).sum::<usize>();
        let (mut head, mut notes) = (heading(file) + summary.map_or("", String::as_str), Vec::new());
        if let Some((around, (first, _))) = around.zip(with_lines().next()) {
            let mut left = self.room / 5;
            let mut imports: Vec<ExcerptLine> = around.imports().collect();
            let lines = hunk(0, &imports, longest).lines;
            let fits = |line: &&Line| left.checked_sub(tokens(&line.text)).map(|rest| left = rest).is_some();
            imports.truncate(lines.iter().take_while(fits).count());
            if imports.len() < lines.len() {
                head.push_str("[only the first imports are shown]\n");
                notes.push(format!("the model saw only the first imports of {}", file.path));
            }
            // Each batch that has some of a long file repeats its heading, and so its imports.
            match size(&hunks) + size(&laid_out(order.clone())) > self.room * 3 / 4 {
                true => head.extend(lines[..imports.len()].iter().map(|line| line.text.as_str())),
                false => order.add(first, &imports),
            }
            notes.extend(
                around.is_cut.then(|| format!("the model saw a long entity of {} only near its edits", file.path)),
            );
        }
        let text = if summary.is_some() { "(summed up above)\n" } else { "(no lines differ)\n" };
        for &(part, _) in passages.iter().filter(|(_, passage)| passage.is_none()) {
            hunks.push(Hunk::new(part, vec![Line { text: text.to_owned(), at: None, is_cut: false }]));
        }
        hunks.extend(laid_out(order));
        let body = size(&hunks);
        let whole = tokens(&head) + body;
        self.make_room(if whole <= self.room { whole } else { tokens(&head) + hunks[0].tokens.min(self.room / 2) });
        hunks.iter().for_each(|hunk| self.hunk(file, &head, hunk));
        if let Some(batch) = self.batches.last_mut() {
            batch.notes.extend(notes);
        }
    }

    fn hunk(&mut self, file: &FileChange, head: &str, hunk: &Hunk) {
        let path = &file.path;
        if tokens(head) + hunk.tokens <= self.room {
            self.make_room(hunk.tokens);
        }
        for (index, line) in hunk.lines.iter().enumerate() {
            self.make_room(tokens(&line.text) + if index == 0 { HUNK_HEAD_TOKENS } else { 0 });
            let Some(batch) = self.batches.last_mut() else { return };
            let is_new = batch.paths.last() != Some(path);
            if is_new {
                batch.text.push_str(head);
                batch.tokens += tokens(head);
                batch.paths.push(path.clone());
            }
            if is_new || index == 0 {
                let more = if index > 0 { " (continued)" } else { "" };
                let _ = writeln!(batch.text, "@@ {}{more}", Batch::label(hunk.part));
                batch.tokens += HUNK_HEAD_TOKENS;
                batch.parts.extend((!batch.parts.contains(&hunk.part)).then_some(hunk.part));
            }
            batch.text.push_str(&line.text);
            batch.tokens += tokens(&line.text);
            if let Some((side, number, elsewhere)) = &line.at {
                batch.shown.add(*side, elsewhere.as_ref().unwrap_or(excerpt::path_on(file, *side)), [*number]);
            }
            let note = || format!("long lines of {path} were cut for the model");
            if line.is_cut && batch.notes.last() != Some(&note()) {
                batch.notes.push(note());
            }
        }
    }

    fn make_room(&mut self, wanted: usize) {
        if self.batches.last().is_none_or(|batch| batch.tokens > 0 && batch.tokens + wanted > self.room) {
            self.batches.push(Batch::default());
        }
    }
}

fn heading(file: &FileChange) -> String {
    let status = match (&file.old_path, file.status) {
        (Some(old), _) => format!("renamed from {old}"),
        (_, FileStatus::Added) => "added".to_owned(),
        (_, FileStatus::Deleted) => "deleted".to_owned(),
        _ => "modified".to_owned(),
    };
    format!("=== {}\n", without_invisible(&format!("{} ({status})", file.path)).replace(['\n', '\r'], " "))
}
