//! What the command that fits the rank needs of it.

use std::collections::HashMap;

use super::order::{Standing, order};
use super::weights::FITTED;
use crate::review::pipeline;
use crate::review::signals::traits::COUNT;
use crate::{Change, Options, Part, Result};

/// A number for each trait of a line.
pub type Values = [f32; COUNT];

/// Each trait's key, with the weight that it has now.
pub fn weights() -> [(&'static str, f32); COUNT] {
    FITTED.each_ref().map(|row| (row.key, row.weight))
}

/// A reviewed change that can be ordered again with other weights.
pub struct Reorderable {
    /// In the order in which ranking took them.
    parts: Vec<Part>,
    standings: Vec<Standing>,
}

impl Reorderable {
    /// Reviews the change.
    pub fn of(change: &Change, options: &Options) -> Result<Self> {
        let review = pipeline::review(change, options)?;
        let analysis = pipeline::analysis(&review, change, options)?;
        let mut by_id: HashMap<String, Part> = review.parts.into_iter().map(|part| (part.id.clone(), part)).collect();
        let each = analysis.parts.iter().filter_map(|(id, measure)| Some((by_id.remove(id)?, measure.standing())));
        let (parts, standings) = each.unzip();
        Ok(Self { parts, standings })
    }

    /// Each added line of code: its part, its number in the head, and its traits.
    pub fn lines(&self) -> impl Iterator<Item = (&Part, u32, &Values)> {
        let each = self.parts.iter().zip(&self.standings);
        each.flat_map(|(part, standing)| standing.lines.iter().map(move |line| (part, line.row + 1, &line.values)))
    }

    /// The parts in the reading order that these weights give.
    pub fn ordered(&self, weights: &Values) -> Vec<&Part> {
        order(&self.standings, weights).into_iter().map(|(index, _)| &self.parts[index]).collect()
    }
}
