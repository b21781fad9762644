//! `code/missed-edit`: the places that still have the old form of an edit that is made nearly everywhere.

use std::collections::BTreeSet;

use super::repeated::{Piece, Rule as Edit};
use super::tokens::{self, END, START, is_number, is_space, is_word};
use super::{Exception, Found};
use crate::base::limits;
use crate::base::text::{Text, counted, words};
use crate::checks::outcome::{Hit, Place, Rule};
use crate::lang::examined::Examined;
use crate::lang::mentions::Mentions;
use crate::lang::role::Role;
use crate::{Change, Entry, ExceptionKind, RepoPath, Severity, Side};

pub(crate) static RULE: Rule = Rule {
    name: "code/missed-edit",
    severity: Severity::Suggestion,
    why: "The same edit is made nearly everywhere else, so this place may have been overlooked.",
    check: "Open the place, and see whether it is meant to keep the old form.",
    action: "Make the edit there too, or say why it stays.",
};

/// An edit in fewer places sets no pattern.
const PLACES: usize = 5;
/// It is nearly complete with at most this many places left, and one for every `DONE_PER_LEFT` that are done.
const LEFT: usize = 3;
const DONE_PER_LEFT: usize = 5;
/// An old form whose word is in more files than this, beyond the edited ones, is common.
const OTHER_FILES: usize = 30;

const DEFINES: [&str; 11] =
    ["def", "fn", "func", "function", "class", "struct", "type", "interface", "enum", "const", "trait"];

/// The one edit of a fold that has an old form to look for, and the word to look by.
fn sought<'f, 'a>(fold: &'f Found<'a>) -> Option<(&'f Edit<'a>, &'a str)> {
    let [edit] = &fold.rules[..] else { return None };
    let word = edit.from.iter().filter_map(Piece::text).flat_map(words).max_by_key(|word| word.len())?;
    // Whether a place needs one more argument depends on the place.
    let only_adds = edit.to.starts_with(&edit.from) || edit.to.ends_with(&edit.from);
    let is_telling = fold.is_quotable && word.len() >= 3 && !is_number(word) && !edit.is_one_sided();
    (is_telling && fold.places.len() >= if only_adds { 3 * PLACES } else { PLACES }).then_some((edit, word))
}

/// Adds the missed places to each fold's exceptions, and gives a finding for each such fold.
pub(crate) fn find(change: &Change, files: &[Examined<'_>], folds: &mut [Found<'_>], mentions: &Mentions) -> Vec<Hit> {
    let mut search = Search { change, files, mentions, bytes_left: limits::MISSED_EDIT_BYTES };
    let mut hits = Vec::new();
    for fold in folds {
        let Some(left) = search.left(fold).filter(|left| !left.is_empty()) else { continue };
        let own = left.iter().find_map(|left| Some(Place::row(left.file?, Side::Head, left.row)));
        let example = fold.example.iter().find_map(|site| site.place());
        let Some(place) = own.or(example.map(|rows| Place::row(rows.file, rows.side, rows.rows.start))) else {
            continue;
        };
        let places: Vec<String> = left.iter().map(|left| format!("{}:{}", left.path, left.row + 1)).collect();
        let done = counted(fold.places.len(), "place");
        let message = format!("{} in {done}, but not at {}", fold.summary, places.join(", "));
        let old = fold.rules.iter().flat_map(|edit| &edit.from).filter_map(Piece::text).collect::<String>();
        hits.push(RULE.hit(place, left.iter().fold(old, |key, left| format!("{key}\n{}", left.path)), message));
        fold.exceptions.retain(|known| left.iter().all(|left| (&left.path, left.row) != (&known.path, known.row)));
        fold.exceptions.extend(left);
    }
    hits
}

struct Search<'s> {
    change: &'s Change,
    files: &'s [Examined<'s>],
    mentions: &'s Mentions,
    bytes_left: usize,
}

impl Search<'_> {
    /// The places with the old form, in files like those that were edited. `None` unless they are few.
    fn left(&mut self, fold: &Found<'_>) -> Option<Vec<Exception>> {
        let (edit, word) = sought(fold)?;
        let sites = || fold.sites.iter().chain(&fold.example);
        let edited: BTreeSet<usize> = sites().filter_map(|site| Some(site.place()?.file)).collect();
        let kind =
            |path: &RepoPath| (path.lower_name().rsplit('.').next().map(str::to_owned), Role::of(path) == Role::Docs);
        let kinds: BTreeSet<_> = edited.iter().map(|&file| kind(&self.files[file].file.path)).collect();
        let mut entries = self.mentions.files(word);
        entries.retain(|entry| kinds.contains(&kind(&entry.path)) && !is_history(&entry.path));
        (entries.len() <= edited.len() + OTHER_FILES).then_some(())?;

        let done: BTreeSet<(usize, u32)> = sites()
            .flat_map(|site| &site.head)
            .flat_map(|rows| rows.rows.clone().map(|row| (rows.file, row)))
            .collect();
        let new_form = Edit { from: edit.to.clone(), to: Vec::new() };
        let most = LEFT.min(sites().count() / DONE_PER_LEFT);
        let mut left = Vec::new();
        for entry in &entries {
            let file = self.files.binary_search_by(|examined| examined.file.path.cmp(&entry.path)).ok();
            if file.is_some_and(|file| self.files[file].noise.is_some() || self.files[file].excluded) {
                continue;
            }
            let text = self.read(entry)?;
            let rows: BTreeSet<u32> = text.as_str().match_indices(word).map(|(at, _)| text.row_of(at)).collect();
            for row in rows.into_iter().filter(|&row| file.is_none_or(|file| !done.contains(&(file, row)))) {
                // What the new form names may well be made of the old one.
                let outline = file.map(|file| self.files[file].outline(Side::Head));
                let within = outline.and_then(|outline| Some(&outline.items[outline.item_at(row)?].name));
                let is_new_form = within.is_some_and(|name| edit.to.contains(&Piece::Text(name)));
                if !is_new_form && has_old_form(edit, &new_form, text.line(row)) {
                    let note = format!("still has {}", Edit::side(&edit.from));
                    left.push(Exception {
                        kind: ExceptionKind::Missed,
                        file,
                        path: entry.path.clone(),
                        row,
                        note,
                        is_of_value: false,
                    });
                }
                (left.len() <= most).then_some(())?;
            }
        }
        Some(left)
    }

    fn read(&mut self, entry: &Entry) -> Option<Text> {
        let bytes = self.change.head.read(entry).ok()?;
        self.bytes_left = self.bytes_left.checked_sub(bytes.len())?;
        Text::decode(&bytes)
    }
}

/// A changelog tells of the old form.
fn is_history(path: &RepoPath) -> bool {
    let name = path.lower_name();
    Role::of(path) == Role::Docs && ["change", "history", "news", "release"].iter().any(|start| name.starts_with(start))
}

/// Whether a line uses the old form. A comment, an import or the definition of what stays is no use.
fn has_old_form(edit: &Edit<'_>, new_form: &Edit<'_>, line: &str) -> bool {
    let line = line.trim();
    let is_aside =
        ["#", "//", "*", "/*", "import ", "from ", "use ", "using "].iter().any(|lead| line.starts_with(lead));
    if is_aside || line.len() > 1_000 {
        return false;
    }
    let tokens = [&[START][..], &tokens::of(line), &[END]].concat();
    let has_text = new_form.from.iter().any(|piece| piece.text().is_some());
    let new: Vec<_> = if has_text { new_form.matches(&tokens).map(|found| found.tokens).collect() } else { Vec::new() };
    edit.matches(&tokens).any(|found| {
        let before = tokens[..found.tokens.start].iter().rfind(|token| !is_space(token));
        let is_new = new.iter().any(|new| {
            new.start <= found.tokens.start && found.tokens.start < new.end && new.len() >= found.tokens.len()
        });
        !is_new && !before.is_some_and(|word| is_word(word) && DEFINES.contains(word))
    })
}
