//! Lays a diff out for a model, and divides it to fit.

use std::collections::HashMap;
use std::fmt::Write;

use super::untrusted::without_invisible;
use super::{Gate, tokens};
use crate::{ExcerptLine, FileChange, FileStatus, Part, Passage, RepoPath, Result, Review, Side, excerpt};

/// A longer line is cut, since one minified line could fill a prompt.
const LINE_BYTES: usize = 2_000;

/// As much of a diff as one prompt holds.
#[derive(Default)]
pub(crate) struct Batch {
    text: String,
    tokens: usize,
    /// The parts that it shows lines of, by their places in the review.
    pub parts: Vec<usize>,
    /// The files that it shows.
    pub paths: Vec<RepoPath>,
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

/// One passage of one part.
struct Hunk {
    part: usize,
    /// Each with its ending, and whether it is cut.
    lines: Vec<(String, bool)>,
    tokens: usize,
}

impl Gate {
    /// The diff of those of `parts` that the gate shows, in as few batches as keep files whole, else hunks.
    /// Files come in the order of their first part.
    pub(crate) fn batches(&self, review: &Review, parts: &[&Part], context: u32) -> Result<Vec<Batch>> {
        let parts: Vec<&Part> = parts.iter().copied().filter(|part| self.shows(part)).collect();
        let read = |file: &FileChange, side| self.changed_text(file, side);
        let excerpts = excerpt::passages(review, &parts, context, &self.cancel, &read)?;
        let places: HashMap<&str, usize> = review.parts.iter().map(|part| part.id.as_str()).zip(0..).collect();
        let mut order: Vec<&RepoPath> = Vec::new();
        let mut by_file: HashMap<&RepoPath, Vec<(usize, Option<&Passage>)>> = HashMap::new();
        for (part, excerpt) in parts.iter().zip(&excerpts) {
            let Some(&place) = places.get(part.id.as_str()) else { continue };
            let unseen = part.paths.iter().filter(|&path| part.lines.iter().all(|range| range.path != *path));
            let passages = excerpt.passages.iter().map(|passage| (&passage.path, Some(passage)));
            for (path, passage) in passages.chain(unseen.map(|path| (path, None))) {
                order.extend((!by_file.contains_key(path)).then_some(path));
                by_file.entry(path).or_default().push((place, passage));
            }
        }
        let files: HashMap<&RepoPath, &FileChange> = review.files.iter().map(|file| (&file.path, file)).collect();
        let mut packer = Packer { room: self.sizes.diff, batches: Vec::new() };
        for (file, mut passages) in order.into_iter().filter_map(|path| files.get(path).zip(by_file.remove(path))) {
            passages.sort_by_key(|(_, passage)| {
                passage.and_then(|passage| passage.lines.iter().find_map(|line| line.head.or(line.base)))
            });
            let longest = LINE_BYTES.min(self.sizes.diff / 2);
            let hunks: Vec<Hunk> = passages.into_iter().map(|(part, passage)| hunk(part, passage, longest)).collect();
            packer.file(file, &hunks);
        }
        Ok(packer.batches)
    }
}

fn hunk(part: usize, passage: Option<&Passage>, longest: usize) -> Hunk {
    let lines: Vec<(String, bool)> = match passage {
        Some(passage) => passage.lines.iter().map(|line| shown(line, longest)).collect(),
        None => vec![("(no lines differ)\n".to_owned(), false)],
    };
    Hunk { part, tokens: lines.iter().map(|(line, _)| tokens(line)).sum::<usize>() + HUNK_HEAD_TOKENS, lines }
}

fn shown(line: &ExcerptLine, longest: usize) -> (String, bool) {
    let sign = match line.changed() {
        Some(Side::Base) => '-',
        Some(Side::Head) => '+',
        None => ' ',
    };
    let (text, is_cut) = super::task::one_line(&line.text, longest);
    (format!("{} {sign} {text}\n", line.head.or(line.base).unwrap_or_default()), is_cut)
}

const HUNK_HEAD_TOKENS: usize = 10;

struct Packer {
    room: usize,
    batches: Vec<Batch>,
}

impl Packer {
    fn file(&mut self, file: &FileChange, hunks: &[Hunk]) {
        let head = heading(file);
        let whole = tokens(&head) + hunks.iter().map(|hunk| hunk.tokens).sum::<usize>();
        self.make_room(if whole <= self.room { whole } else { tokens(&head) + hunks[0].tokens.min(self.room / 2) });
        for hunk in hunks {
            if tokens(&head) + hunk.tokens <= self.room {
                self.make_room(hunk.tokens);
            }
            for (index, (line, is_cut)) in hunk.lines.iter().enumerate() {
                self.make_room(tokens(line) + if index == 0 { HUNK_HEAD_TOKENS } else { 0 });
                let Some(batch) = self.batches.last_mut() else { return };
                let is_new = batch.paths.last() != Some(&file.path);
                if is_new {
                    batch.text.push_str(&head);
                    batch.tokens += tokens(&head);
                    batch.paths.push(file.path.clone());
                }
                if is_new || index == 0 {
                    let more = if index > 0 { " (continued)" } else { "" };
                    let _ = writeln!(batch.text, "@@ {}{more}", Batch::label(hunk.part));
                    batch.tokens += HUNK_HEAD_TOKENS;
                    batch.parts.extend((!batch.parts.contains(&hunk.part)).then_some(hunk.part));
                }
                batch.text.push_str(line);
                batch.tokens += tokens(line);
                let note = || format!("long lines of {} were cut for the model", file.path);
                if *is_cut && batch.notes.last() != Some(&note()) {
                    batch.notes.push(note());
                }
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
