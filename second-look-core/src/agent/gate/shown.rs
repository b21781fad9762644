//! The lines that a model has had in front of it, by the gate's own record.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Files, quote};
use crate::{Citation, RepoPath, Side};

/// The numbers of the lines that were shown, for each side by path.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Shown([BTreeMap<String, BTreeSet<u32>>; 2]);

impl Shown {
    pub(super) fn add(&mut self, side: Side, path: &RepoPath, lines: impl IntoIterator<Item = u32>) {
        self.0[side as usize].entry(path.to_string()).or_default().extend(lines);
    }

    pub fn extend(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            other.iter().for_each(|(path, lines)| own.entry(path.clone()).or_default().extend(lines));
        }
    }

    pub fn has(&self, side: Side, path: &RepoPath, line: u32) -> bool {
        self.0[side as usize].get(&path.to_string()).is_some_and(|lines| lines.contains(&line))
    }

    /// Each file of one side, with its lines.
    pub fn files(&self, side: Side) -> impl Iterator<Item = (&str, &BTreeSet<u32>)> {
        self.0[side as usize].iter().map(|(path, lines)| (path.as_str(), lines))
    }

    /// The citation, if the model was shown its line. A path that lacks its folders is mended if one file has it.
    pub fn cite(&self, files: &Files, side: Side, path: &str, line: u32, quote: &str) -> Result<Citation, String> {
        let (path, shown) = (path.trim().trim_start_matches("./"), &self.0[side as usize]);
        let longer: Vec<&String> = shown.keys().filter(|known| known.ends_with(&format!("/{path}"))).collect();
        let path = match longer[..] {
            [only] if !shown.contains_key(path) => only,
            _ => path,
        };
        let (path, text) = files.read(path).map_err(|why| format!("a cited file cannot be read: {why}"))?;
        let path = path.to_string();
        let is_shown = |line: u32| shown.get(&path).is_some_and(|lines| lines.contains(&line));
        quote::cite_near(&text, side.into(), &path, line, quote, is_shown)
    }
}
