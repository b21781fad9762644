//! What the command that fits the rank needs of it.

use std::collections::HashMap;

use super::focus::pick;
use super::measure::{Measure, standings};
use super::order::{Standing, order};
use super::weights::FITTED;
use crate::review::pipeline;
use crate::review::signals::traits::COUNT;
use crate::{Change, LineRange, Options, Part, RepoPath, Result};

/// A number for each trait of a line.
pub type Values = [f32; COUNT];

/// Each trait's key, with the weight that it has now.
pub fn weights() -> [(&'static str, f32); COUNT] {
    FITTED.each_ref().map(|row| (row.key, row.weight))
}

/// A reviewed change that can be ordered again with other weights.
pub struct Reorderable {
    paths: Vec<RepoPath>,
    /// In the order in which ranking took them.
    parts: Vec<Part>,
    measures: Vec<Measure>,
    standings: Vec<Standing>,
}

impl Reorderable {
    /// Reviews the change.
    pub fn of(change: &Change, options: &Options) -> Result<Self> {
        let review = pipeline::review(change, options)?;
        let analysis = pipeline::analysis(&review, change, options)?;
        let mut by_id: HashMap<String, Part> = review.parts.into_iter().map(|part| (part.id.clone(), part)).collect();
        let each = analysis.parts.iter().filter_map(|(id, measure)| Some((by_id.remove(id)?, measure.clone())));
        let (parts, measures): (_, Vec<_>) = each.unzip();
        let paths = review.files.into_iter().map(|file| file.path).collect();
        Ok(Self { paths, parts, standings: standings(&measures), measures })
    }

    /// Each added line of code: its file, its number in the head, and its traits.
    pub fn lines(&self) -> impl Iterator<Item = (&RepoPath, u32, &Values)> {
        let lines = self.standings.iter().flat_map(|standing| &standing.lines);
        lines.map(|line| (&self.paths[line.file], line.row + 1, &line.values))
    }

    /// The parts in the reading order that these weights give, each with the lines that they put in focus.
    pub fn ordered(&self, weights: &Values) -> Vec<(&Part, Vec<LineRange>)> {
        let picked = pick(&self.measures, weights);
        let focus = |index: usize| {
            let lines = picked[index].iter().map(|&((file, side, row), _)| (&self.paths[file], side, row + 1));
            lines.map(|(path, side, line)| LineRange { path: path.clone(), side, from: line, to: line }).collect()
        };
        order(&self.standings, weights).into_iter().map(|(index, _)| (&self.parts[index], focus(index))).collect()
    }
}
