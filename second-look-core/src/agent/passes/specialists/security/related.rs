//! The unchanged files that define what the added lines use.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use crate::agent::gate::{Batch, Share, Task, tokens};
use crate::base::text::{Text, words};
use crate::lang::mentions::Mentions;
use crate::lang::role::Role;
use crate::{Cancel, Entry, Gate, Options, RepoPath, Result, Review, Side};

const FILES: usize = 3;
/// No more files than this are parsed in the search.
const CANDIDATES: usize = 60;
/// A name that more files hold points to none of them.
const MENTIONS: usize = 200;
const SHORTEST_NAME: usize = 3;

pub(super) struct Related {
    files: Vec<Defining>,
    /// The names on each batch's added lines.
    used: Vec<BTreeSet<String>>,
}

struct Defining {
    path: RepoPath,
    text: Arc<Text>,
    /// The used names that it defines, with their rows.
    names: Vec<(String, Range<u32>)>,
    /// Whether a changed file has this file's name as a word, as an import would.
    is_named: bool,
}

impl Related {
    pub fn find(gate: &Gate, review: &Review, batches: &[Batch], cancel: &Cancel) -> Result<Self> {
        let used: Vec<BTreeSet<String>> = batches.iter().map(added_names).collect();
        let own: HashSet<&str> = review
            .parts
            .iter()
            .flat_map(|part| &part.entities)
            .filter_map(|entity| words(&entity.name).last())
            .collect();
        let names: BTreeSet<&str> =
            used.iter().flatten().map(String::as_str).filter(|name| !own.contains(name)).collect();
        let seen: HashSet<&str> = batches.iter().flat_map(|batch| words(batch.text())).collect();
        let is_named = |path: &RepoPath| {
            path.lossy()
                .rsplit('/')
                .next()
                .and_then(|name| name.split('.').next())
                .is_some_and(|stem| seen.contains(stem))
        };

        let mentions = Mentions::new(gate.change(), &Options::new().cancel(cancel.clone()));
        let changed: HashSet<&RepoPath> = review.files.iter().map(|file| &file.path).collect();
        let mut candidates: BTreeMap<RepoPath, (Entry, f32)> = BTreeMap::new();
        for files in names.iter().map(|name| mentions.files(name)).filter(|files| files.len() <= MENTIONS) {
            let rarity = 1.0 / files.len() as f32;
            for entry in
                files.into_iter().filter(|entry| !changed.contains(&entry.path) && Role::of(&entry.path) == Role::Code)
            {
                let start = if is_named(&entry.path) { 10.0 } else { 0.0 };
                candidates.entry(entry.path.clone()).or_insert((entry, start)).1 += rarity;
            }
        }
        let mut candidates: Vec<(Entry, f32)> = candidates.into_values().collect();
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));

        let defining = |(entry, _): &(Entry, f32)| {
            let text = gate.files(Side::Head).text(entry).ok()?;
            let outline = gate.outline(&entry.path, &text, |_| false)?;
            let defined = outline.items.iter().filter_map(|item| {
                Some((item.identifier().filter(|name| names.contains(name))?.to_owned(), item.rows.clone()))
            });
            Some(Defining { names: defined.collect(), is_named: is_named(&entry.path), path: entry.path.clone(), text })
        };
        let mut files: Vec<Defining> = candidates.iter().take(CANDIDATES).filter_map(defining).collect();
        let mut definers: HashMap<String, HashSet<RepoPath>> = HashMap::new();
        files.iter().for_each(|file| {
            file.names
                .iter()
                .for_each(|(name, _)| _ = definers.entry(name.clone()).or_default().insert(file.path.clone()))
        });
        files
            .iter_mut()
            .filter(|file| !file.is_named)
            .for_each(|file| file.names.retain(|(name, _)| definers[name].len() == 1));
        files.retain(|file| !file.names.is_empty());
        files.sort_by_key(|file| (!file.is_named, std::cmp::Reverse(file.names.len())));
        files.truncate(FILES);
        Ok(Self { files, used })
    }

    /// Adds the files that this batch refers to: whole where they fit, and else the definitions that it uses.
    pub fn attach(&self, task: &mut Task<'_>, batch: usize) {
        let is_used = |(name, _): &&(String, Range<u32>)| self.used[batch].contains(name);
        let files: Vec<&Defining> =
            self.files.iter().filter(|file| file.names.iter().any(|name| is_used(&name))).collect();
        if !files.is_empty() {
            task.say("Unchanged files that define what the added lines use:");
        }
        for (index, file) in files.iter().enumerate() {
            let fits = tokens(file.text.as_str()) + 3 * file.text.line_count() as usize
                <= task.room(Share::Related) / (files.len() - index);
            let rows: BTreeSet<u32> = match fits {
                true => (0..file.text.line_count()).collect(),
                false => file.names.iter().filter(is_used).flat_map(|(_, rows)| rows.clone()).collect(),
            };
            task.lines(Share::Related, &file.path, &file.text, rows);
        }
    }
}

fn added_names(batch: &Batch) -> BTreeSet<String> {
    let added = batch
        .text()
        .lines()
        .filter_map(|line| line.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(" + "));
    added
        .flat_map(words)
        .filter(|word| word.len() >= SHORTEST_NAME && !word.starts_with(char::is_numeric))
        .map(str::to_owned)
        .collect()
}
