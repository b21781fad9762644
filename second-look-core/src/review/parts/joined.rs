//! Makes one part of several.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::bonds::{Bond, Bonded};
use super::{Sketch, subject_of};
use crate::base::digest::Digest;
use crate::base::text::{counted, sentence};
use crate::checks::folds::Found;
use crate::{FoldKind, Part, RepoPath, Side};

/// A repeated edit of more bytes than this does not name a part, unless nothing else can.
const NAME_BYTES: usize = 72;

/// The lines, files and notes of all the pieces. The rest is the first piece's, and its file leads.
pub(crate) fn join(pieces: &[&Part]) -> Part {
    let mut ids: Vec<&str> = pieces.iter().map(|piece| piece.id.as_str()).collect();
    ids.sort_unstable();
    let (mut paths, mut order) = (Vec::new(), HashMap::new());
    for path in pieces.iter().flat_map(|piece| &piece.paths) {
        order.entry(path).or_insert_with(|| {
            paths.push(path.clone());
            paths.len()
        });
    }
    let mut lines: Vec<_> = pieces.iter().flat_map(|piece| piece.lines.clone()).collect();
    lines.sort_by_key(|range| (order.get(&range.path).copied(), range.side, range.from));
    let mut focus: Vec<_> = pieces.iter().flat_map(|piece| piece.focus.clone()).collect();
    focus.sort_by_key(|range| (order.get(&range.path).copied(), range.side, range.from));
    let (mut left_out, mut named) = (HashSet::new(), HashSet::new());
    let not_done = pieces.iter().flat_map(|piece| &piece.not_done);
    let entities = pieces.iter().flat_map(|piece| &piece.entities);
    let in_sight = pieces.iter().flat_map(|piece| piece.in_sight.as_ref().unwrap_or(&piece.lines));
    Part {
        id: ids.iter().fold(&mut Digest::new("joined part"), |digest, id| digest.add(id)).short(),
        noise: pieces[0].noise.clone().filter(|_| pieces.iter().all(|piece| piece.noise == pieces[0].noise)),
        lines,
        focus,
        uses: crate::review::uses::in_order(pieces.iter().flat_map(|piece| piece.uses.clone()).collect()),
        in_sight: pieces.iter().any(|piece| piece.in_sight.is_some()).then(|| in_sight.cloned().collect()),
        entities: entities.filter(|it| named.insert((&it.path, &it.name, it.change))).cloned().collect(),
        notes: notes(pieces, paths.len()),
        not_done: not_done.filter(|it| left_out.insert((&it.what, &it.why, &it.path))).cloned().collect(),
        paths,
        ..pieces[0].clone()
    }
}

/// Each note once. Among several files, it says which it is about, or how many.
fn notes(pieces: &[&Part], files: usize) -> Vec<String> {
    let (mut notes, mut about): (Vec<&String>, HashMap<&String, BTreeSet<&RepoPath>>) = Default::default();
    for (piece, note) in pieces.iter().flat_map(|piece| piece.notes.iter().map(move |note| (piece, note))) {
        notes.extend((!about.contains_key(note)).then_some(note));
        about.entry(note).or_default().extend(&piece.paths);
    }
    let said = |note: &String| match Vec::from_iter(&about[note])[..] {
        _ if about[note].len() == files => note.clone(),
        [only] => format!("{only}: {note}"),
        [first, second] => format!("{first} and {second}: {note}"),
        ref paths => format!("{} files: {note}", paths.len()),
    };
    notes.into_iter().map(said).collect()
}

impl Part {
    /// Names it by what it is about, and by its files.
    pub(crate) fn about(mut self, subject: String) -> Self {
        self.name = match &self.paths[..] {
            [only] if subject.is_empty() => only.to_string(),
            [only] => format!("{subject} in {only}"),
            paths => format!("{subject} in {} files", paths.len()),
        };
        Self { subject: Some(subject), ..self }
    }
}

/// What sketches that are one part are called. `members` are in the order of the part's pieces.
pub(crate) fn subject(group: &Bonded, members: &[&Sketch<'_>], folds: &[Found<'_>], part: &Part) -> String {
    let arrives = |sketch: &&&Sketch<'_>| group.bond == Bond::Neighbours || sketch.count(Side::Head) > 0;
    let mut seen = HashSet::new();
    let titles = members.iter().filter(arrives).flat_map(|sketch| sketch.titles.iter().copied());
    let titles: Vec<&str> = titles.filter(|title| seen.insert(*title)).collect();
    let named = subject_of(&titles);
    match group.bond {
        Bond::Fold(fold) if !folds[fold].is_quotable => "one repeated edit".to_owned(),
        Bond::Fold(fold) if folds[fold].blocks.is_empty() => match named {
            Some(named) if folds[fold].kind == FoldKind::Repeated && folds[fold].summary.len() > NAME_BYTES => {
                format!("one edit of {named}")
            }
            _ => sentence(&folds[fold].summary, NAME_BYTES),
        },
        Bond::Fold(fold) if folds[fold].kind == FoldKind::Copied => {
            format!("{}, copied", named.as_deref().unwrap_or("lines"))
        }
        Bond::Fold(_) | Bond::Move if part.paths.len() > 1 || group.bond == Bond::Move => {
            format!("{}, moved", named.as_deref().unwrap_or("lines"))
        }
        Bond::Imports => "imports".to_owned(),
        _ if part.paths.len() == 1 => named.or_else(|| members[0].subject.clone()).unwrap_or_default(),
        _ => match part.paths[0].parent().filter(|folder| !folder.name().is_empty()) {
            Some(folder) => format!("{}/", String::from_utf8_lossy(folder.name())),
            None => counted(members.len(), "small edit"),
        },
    }
}
