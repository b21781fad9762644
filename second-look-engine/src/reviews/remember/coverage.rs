//! How much of each part a set of stored keys covers.

use std::collections::{BTreeMap, HashSet};

use crate::store::{Saved, Unit};
use crate::{LineRange, Part, Reread};

/// The parts of a review against the keys of its marks, or of a look.
pub(super) struct Coverage<'a> {
    parts: &'a [Part],
    /// For each part, what the keys cover and what they leave.
    units: Vec<(Vec<Unit<'a>>, Vec<Unit<'a>>)>,
}

impl<'a> Coverage<'a> {
    pub fn of(saved: &'a Saved, keys: &HashSet<&str>) -> Self {
        let is_covered = |unit: &Unit<'_>| unit.keys.iter().any(|key| keys.contains(key.as_str()));
        let units = saved.keys.units(&saved.review).into_iter().map(|units| units.into_iter().partition(is_covered));
        Self { parts: &saved.review.parts, units: units.collect() }
    }

    pub fn is_whole(&self, part: usize) -> bool {
        self.units[part].1.is_empty()
    }

    pub fn has_any(&self) -> bool {
        self.units.iter().any(|(covered, _)| !covered.is_empty())
    }

    /// For each part that is not covered, and of which something was read. `same` has the lines whose text was.
    pub fn against_read_version(&self, same: &[LineRange]) -> BTreeMap<String, Reread> {
        let same: HashSet<_> =
            same.iter().flat_map(|it| (it.from..=it.to).map(|line| (&it.path, it.side, line))).collect();
        let is_same = |unit: &&Unit<'_>| {
            unit.line.is_some() && unit.lines().all(|(range, line)| same.contains(&(&range.path, range.side, line)))
        };
        let reread = |(part, (covered, left)): (&Part, &(Vec<Unit<'_>>, Vec<Unit<'_>>))| {
            // If no text differs, the news is that some lines have other neighbours.
            let has_news = !left.iter().all(|unit| is_same(&unit));
            let mut lines: Vec<_> = covered
                .iter()
                .chain(left.iter().filter(|unit| has_news && is_same(unit)))
                .flat_map(Unit::lines)
                .collect();
            lines.sort_by_key(|&(range, line)| (&range.path, range.side, line));
            let of_range = lines.chunk_by(|a, b| a.0 == b.0);
            let same =
                of_range.flat_map(|own| LineRange::runs(&own[0].0.path, own[0].0.side, own.iter().map(|it| it.1)));
            let reread =
                Reread { same: same.collect(), gone: left.iter().filter_map(|unit| unit.gone.cloned()).collect() };
            (reread != Reread::default()).then(|| (part.id.clone(), reread))
        };
        self.parts.iter().zip(&self.units).filter(|(_, (_, left))| !left.is_empty()).filter_map(reread).collect()
    }

    pub fn covered(&self, part: usize) -> &[Unit<'a>] {
        &self.units[part].0
    }

    /// The ids of the parts that pass, and how many lines they hold.
    pub fn parts_where(&self, passes: impl Fn(usize) -> bool) -> (Vec<String>, u64) {
        let parts = || (0..self.parts.len()).filter(|&at| passes(at)).map(|at| &self.parts[at]);
        (parts().map(|part| part.id.clone()).collect(), parts().map(|part| u64::from(part.changed_lines())).sum())
    }

    /// For each part that is covered only in part, by its id, the lines that are left.
    pub fn remainders(&self) -> BTreeMap<String, Vec<LineRange>> {
        let remainder = |left: &[Unit<'_>]| {
            let lines: Vec<(&LineRange, u32)> = left.iter().flat_map(Unit::lines).collect();
            let of_range = lines.chunk_by(|a, b| a.0 == b.0);
            of_range.flat_map(|own| LineRange::runs(&own[0].0.path, own[0].0.side, own.iter().map(|it| it.1))).collect()
        };
        let partly =
            self.parts.iter().zip(&self.units).filter(|(_, (some, left))| !some.is_empty() && !left.is_empty());
        partly.map(|(part, (_, left))| (part.id.clone(), remainder(left))).collect()
    }
}
