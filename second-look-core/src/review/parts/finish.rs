//! Turns a sketch into the part that a review shows.

use std::collections::HashMap;
use std::ops::Range;

use super::Sketch;
use crate::base::digest::Digest;
use crate::change::diff::ChangedFile;
use crate::checks::outcome::Rows;
use crate::checks::secrets::Masker;
use crate::lang::examined::{Broken, Examined};
use crate::review::row_map::RowMap;
use crate::{Entity, EntryKind, Finding, Importance, LineRange, NotDone, Part, Side};

/// Hands out ids that differ even for equal content.
#[derive(Default)]
pub(crate) struct Ids(HashMap<String, u32>);

impl Ids {
    pub fn next(&mut self, mut content: Digest) -> String {
        let first = content.add(1_u32.to_le_bytes()).short();
        match *self.0.entry(first.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => first,
            number => copy(&first, number),
        }
    }
}

fn copy(first: &str, number: u32) -> String {
    Digest::new("copy").add(first).add(number.to_le_bytes()).short()
}

/// For each of a review's findings, the id of the first that is about the same thing. Such findings trade ids when
/// one is added or removed, and this id stays.
pub fn first_copies(findings: &[Finding]) -> Vec<&str> {
    let mut firsts: HashMap<&str, &str> = findings.iter().map(|finding| (&*finding.id, &*finding.id)).collect();
    for Finding { id, .. } in findings {
        for number in 2.. {
            let Some(first) = firsts.get_mut(copy(id, number).as_str()) else { break };
            *first = id;
        }
    }
    findings.iter().map(|finding| firsts[finding.id.as_str()]).collect()
}

/// The part, not yet ranked.
pub(crate) fn finish(
    id: String,
    sketch: &Sketch<'_>,
    notes: Vec<String>,
    files: &[Examined<'_>],
    folded: &RowMap,
) -> Part {
    let own = || sketch.files.iter().map(|&index| &files[index]);
    let entities = sketch.entities.iter().map(|entity| Entity {
        name: entity.item.qualified.clone(),
        kind: entity.item.kind,
        public: entity.item.public,
        change: entity.change,
        path: files[sketch.files[0]].file.path.clone(),
    });
    let lines = sketch.rows.iter().map(|rows| LineRange {
        path: files[rows.file].file.path.clone(),
        side: rows.side,
        from: rows.rows.start + 1,
        to: rows.rows.end,
    });
    let in_sight = match sketch.files[..] {
        [only] if sketch.rows.iter().map(|rows| rows.rows.len()).sum::<usize>() == changed(files[only].file) => {
            let range = |(side, rows): &(Side, Range<u32>)| LineRange {
                path: files[only].file.path.clone(),
                side: *side,
                from: rows.start + 1,
                to: rows.end,
            };
            files[only].in_sight.as_ref().map(|all| all.iter().map(range).collect())
        }
        _ => None,
    };
    Part {
        id,
        in_sight,
        name: sketch.name.clone(),
        subject: sketch.subject.clone(),
        importance: Importance::Context,
        reason: String::new(),
        noise: sketch.noise.clone(),
        paths: own().map(|examined| examined.file.path.clone()).collect(),
        lines: lines.collect(),
        start: super::start::of(sketch, files, folded),
        focus: Vec::new(),
        uses: Vec::new(),
        entities: entities.collect(),
        signals: Vec::new(),
        notes: own().flat_map(|examined| file_notes(examined.file)).chain(notes).collect(),
        not_done: own()
            .flat_map(|examined| examined.not_done.iter().chain(unparsed(sketch, examined)))
            .cloned()
            .collect(),
        pieces: Vec::new(),
        grouping: None,
    }
}

/// What is not done for a function of the sketch that has a syntax error. The head's error speaks for both sides.
fn unparsed<'a>(sketch: &Sketch<'_>, examined: &'a Examined<'_>) -> Option<&'a NotDone> {
    let is_changed = |broken: &&Broken| {
        sketch.rows.iter().filter(|own| own.file == examined.index).any(|own| {
            let rows = examined.rows_of(broken, own.side);
            own.rows.start < rows.end && rows.start < own.rows.end
        })
    };
    examined.broken.iter().rfind(is_changed).map(|broken| &broken.not_done)
}

fn changed(file: &ChangedFile) -> usize {
    Side::BOTH.iter().map(|&side| file.changed_count(side) as usize).sum()
}

/// All that a reviewer would have read in the part, and nothing of where its lines stand or of how we word it.
pub(crate) fn content(sketch: &Sketch<'_>, files: &[Examined<'_>]) -> Digest {
    let mut digest = Digest::new("part");
    digest.add(entity_names(sketch));
    for file in sketch.files.iter().map(|&index| files[index].file) {
        for version in [&file.base, &file.head].into_iter().flatten() {
            digest.add(version.entry.path.as_bytes()).add([version.entry.kind as u8]);
            if file.hunks.is_empty() {
                digest.add(version.digest.as_bytes());
            }
        }
    }
    for rows in &sketch.rows {
        digest
            .add([rows.side as u8])
            .add(files[rows.file].file.text(rows.side).map_or("", |text| text.rows(rows.rows.clone())));
    }
    digest
}

/// As the code spells them.
fn entity_names(sketch: &Sketch<'_>) -> String {
    sketch.entities.iter().map(|entity| entity.item.qualified.as_str()).collect::<Vec<_>>().join("\n")
}

/// What a part's id is made from: its [`content`], unless that holds a hidden value.
pub(crate) fn published(content: &Digest, sketch: &Sketch<'_>, files: &[Examined<'_>], masker: &Masker) -> Digest {
    let own = || sketch.files.iter().map(|&index| files[index].file);
    let whole = || own().filter(|file| file.hunks.is_empty()).flat_map(|file| [&file.base, &file.head]).flatten();
    let bytes = |rows: &Rows| {
        let version = files[rows.file].file.version(rows.side)?;
        Some((version, version.text.start_of(rows.rows.start)..version.text.start_of(rows.rows.end)))
    };
    let names = entity_names(sketch);
    let name = masker.label(&names);
    if name == names
        && !whole().any(|version| masker.hides_any(version))
        && !sketch.rows.iter().filter_map(bytes).any(|(version, bytes)| masker.hides(version, bytes))
    {
        return content.clone();
    }
    masker.sealed(content.finish().as_bytes(), || {
        let mut digest = Digest::new("blind part");
        digest.add(&*name);
        own().for_each(|file| _ = digest.add(file.path.as_bytes()));
        whole().for_each(|version| _ = digest.add(masker.blind(version).finish().as_bytes()));
        for (rows, (version, bytes)) in sketch.rows.iter().filter_map(|rows| Some((rows, bytes(rows)?))) {
            masker.add_blindly(digest.add([rows.side as u8]), version, bytes);
        }
        digest
    })
}

/// What changed about a file that its lines do not show.
fn file_notes(file: &ChangedFile) -> Vec<String> {
    let mut notes = Vec::new();
    notes.extend(file.old_path().map(|old| format!("renamed from {old}")));
    let Some((base, head)) = file.base.as_ref().zip(file.head.as_ref()) else { return notes };
    let kind = |kind: EntryKind| match kind {
        EntryKind::File => "a regular file",
        EntryKind::Executable => "an executable file",
        EntryKind::Link => "a symbolic link",
        EntryKind::Submodule => "a submodule",
        EntryKind::Folder => "a folder",
    };
    if base.entry.kind != head.entry.kind {
        notes.push(format!("was {}, is now {}", kind(base.entry.kind), kind(head.entry.kind)));
    }
    if base.text.encoding != head.text.encoding {
        notes.push(format!("was saved as {}, is now {}", base.text.encoding.name(), head.text.encoding.name()));
    }
    let crlf = Side::BOTH.map(|side| {
        file.text(side)
            .map(|text| text.rows(0..1))
            .filter(|line| line.ends_with('\n'))
            .map(|line| line.ends_with("\r\n"))
    });
    match crlf {
        [Some(false), Some(true)] => notes.push("lines ended in LF, and now end in CRLF".to_owned()),
        [Some(true), Some(false)] => notes.push("lines ended in CRLF, and now end in LF".to_owned()),
        _ => {}
    }
    notes
}
