//! Compares the name resolver with what a compiler says of the same sources.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use second_look_core::unstable::{Resolved, resolve_all};
use second_look_core::{Change, MemorySnapshot};
use serde::Deserialize;

use crate::Outcome;

/// Scores the resolver against the answers of one of the programs in `evaluation/judges`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The sources that were judged.
    folder: PathBuf,
    /// The judge's output.
    answers: PathBuf,
    /// List each wrong answer, and each call that was not found.
    #[arg(long)]
    list: bool,
}

#[derive(Deserialize)]
struct Judged {
    path: String,
    line: u32,
    name: String,
    call: bool,
    to: Vec<Place>,
}

#[derive(Deserialize)]
struct Place {
    path: String,
    line: u32,
}

fn add(mut snapshot: MemorySnapshot, root: &Path, folder: &Path) -> Outcome<MemorySnapshot> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            snapshot = add(snapshot, root, &path)?;
        } else if entry.file_type()?.is_file() {
            snapshot = snapshot.file(&*path.strip_prefix(root)?.to_string_lossy(), std::fs::read(&path)?);
        }
    }
    Ok(snapshot)
}

pub fn run(Arguments { folder, answers, list }: Arguments) -> Outcome {
    let ours = resolve_all(&Change::new(MemorySnapshot::new(), add(MemorySnapshot::new(), &folder, &folder)?))?;
    let text = std::fs::read_to_string(answers)?;
    let theirs = text.lines().map(serde_json::from_str).collect::<Result<Vec<Judged>, _>>()?;
    // References are matched by their file, line and name.
    let mut lines: HashMap<_, (Vec<&Resolved>, Vec<&Judged>)> = HashMap::new();
    ours.iter().for_each(|it| lines.entry((it.path.to_string(), it.line, &it.name)).or_default().0.push(it));
    theirs.iter().for_each(|it| lines.entry((it.path.clone(), it.line, &it.name)).or_default().1.push(it));
    let agree = |own: &Resolved, judged: &Judged| {
        own.sure.iter().any(|(path, line)| judged.to.iter().any(|to| to.line == *line && path.to_string() == to.path))
    };
    let (mut sure, mut right, mut calls, mut found) = (0, 0, 0, 0);
    for ((path, line, name), (ours, theirs)) in lines.iter().filter(|(_, (_, theirs))| !theirs.is_empty()) {
        for own in ours.iter().filter(|own| !own.sure.is_empty() && !own.is_local) {
            let is_right = theirs.iter().any(|judged| agree(own, judged));
            (sure, right) = (sure + 1, right + u32::from(is_right));
            if list && !is_right {
                let judged = theirs[0].to.first().map_or("outside".to_owned(), |to| format!("{}:{}", to.path, to.line));
                println!("wrong {path}:{line} {name} is {judged}, not {}:{}", own.sure[0].0, own.sure[0].1);
            }
        }
        for call in theirs.iter().filter(|judged| judged.call && !judged.to.is_empty()) {
            let is_found = ours.iter().any(|own| agree(own, call));
            (calls, found) = (calls + 1, found + u32::from(is_found));
            if list && !is_found {
                println!("missed {path}:{line} {name} is {}:{}", call.to[0].path, call.to[0].line);
            }
        }
    }
    let share = |part: u32, all: u32| 100.0 * f64::from(part) / f64::from(all.max(1));
    println!("{right} of {sure} sure answers are right: {:.1}%", share(right, sure));
    println!("{found} of {calls} calls of the folder's own code are found: {:.1}%", share(found, calls));
    Ok(())
}
