//! pip's requirements files.

use second_look_core::{Entry, RepoPath};

use super::normal_name;
use crate::ecosystems::{Found, Pin, is_plain};
use crate::hash::Hash;
use crate::project::{Folder, Search};

pub(super) fn find(search: &mut Search<'_>, folder: &Folder, name: &str) -> Found {
    let inner = folder.has_folder("requirements").then(|| search.folder(&folder.path.join("requirements"))).flatten();
    let beside = folder.files().filter(|(file, _)| file.contains("requirements") || file.contains("constraints"));
    let all = beside.chain(inner.iter().flat_map(Folder::files));
    let mut files: Vec<(String, &Entry)> =
        all.filter(|(file, _)| file.ends_with(".txt") || file.ends_with(".lock")).collect();
    files.sort_by_key(|(file, _)| file != "requirements.txt");
    Found::first(files.into_iter().map(|(_, file)| read(&search.text(file).unwrap_or_default(), &file.path, name)))
}

fn read(text: &str, path: &RepoPath, name: &str) -> Found {
    let lines = logical_lines(text);
    let index = lines.iter().rev().find_map(|line| {
        let rest = line.strip_prefix("--index-url").or_else(|| line.strip_prefix("-i"))?;
        rest.trim_start_matches('=').split_whitespace().next()
    });
    Found::first(lines.iter().map(|line| {
        let end = line.find(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c)).unwrap_or(line.len());
        if line.starts_with('-') || normal_name(&line[..end]) != name {
            return Found::Nothing;
        }
        let (requirement, options) = line[end..].split_once(" --").unwrap_or((&line[end..], ""));
        let requirement = requirement.split(';').next().unwrap_or_default();
        let requirement = requirement.rsplit(']').next().unwrap_or_default().trim().trim_matches(['(', ')']);
        let version = requirement.strip_prefix("==").map(|version| version.trim_start_matches('=').trim());
        let Some(version) = version.filter(|version| is_plain(version, "._-+!")) else {
            return Found::Loose(format!("{path} names no exact version of it"));
        };
        let hashes = options.split([' ', '=']).filter_map(|word| Hash::parse("sha256", word.strip_prefix("sha256:")?));
        let mut pin = hashes.fold(Pin::new(name, version, path), Pin::with_hash);
        if pin.files.is_empty() {
            return Found::Loose(format!("{path} has no SHA-256 for it"));
        }
        pin.address = index.map(str::to_owned);
        pin.registry = index.unwrap_or_default().to_owned();
        Found::Pin(pin)
    }))
}

/// The lines without comments, each joined to those that continue it, with single spaces.
fn logical_lines(text: &str) -> Vec<String> {
    let (mut lines, mut is_continued) = (Vec::<String>::new(), false);
    for line in text.split(['\n', '\r']).filter(|line| !line.is_empty()) {
        let words: Vec<&str> = line.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        let words = words.join(" ");
        let own = words.trim_end_matches('\\').trim_end();
        match lines.last_mut().filter(|_| is_continued) {
            Some(last) => last.extend([" ", own]),
            None => lines.push(own.to_owned()),
        }
        is_continued = words.ends_with('\\');
    }
    lines
}
