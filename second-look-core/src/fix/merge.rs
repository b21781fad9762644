//! Merges the findings of independent passes over a change that fixes may edit in between.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::LineMap;
use crate::{Finding, RepoPath, Review, Side};

type FileSide = (Option<RepoPath>, Option<Side>);

/// A finding is compared with no more than this many on each side of its line, so that merging stays linear.
const NEIGHBOURS: usize = 16;

/// What several passes found, as one finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MergedFinding {
    /// Its gravest wording, at its line after all fixes.
    pub finding: Finding,
    /// The passes that reported it, from 1.
    pub seen_in: Vec<u32>,
    /// How many passes could have: those that reviewed its code, and in which its specialist answered.
    pub could_see: u32,
    /// The share of those that did.
    pub confidence: Confidence,
    /// Whether a fix has dealt with it.
    pub state: MergedState,
    /// Its list number in the saved review, once it is there.
    pub number: Option<usize>,
}

/// How many of the passes that could have seen a finding did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Confidence {
    /// Three quarters or more.
    High,
    /// Half or more.
    Medium,
    /// Fewer.
    Low,
}

/// What became of a [`MergedFinding`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MergedState {
    /// It stands.
    Open,
    /// Another finding's fix replaced its line, and no later pass reported it.
    Replaced,
    /// Its fix was applied, and no later pass reported it.
    Fixed,
}

impl Review {
    /// Adds findings, each on the part that is nearest to its line, and keeps the gravest first.
    #[doc(hidden)]
    pub fn add_findings(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.findings.extend(findings);
        crate::passes::settle(self);
    }
}

struct Tracked {
    finding: Finding,
    seen_in: Vec<u32>,
    state: MergedState,
    /// The first and the last pass that had its code.
    since: u32,
    until: u32,
}

/// Takes the review of each pass in turn, and hears of the fixes between them. Its work grows in line with
/// the number of findings.
#[derive(Default)]
pub struct Merger {
    all: Vec<Tracked>,
    /// For each pass, the specialists that did not answer in full.
    unanswered: Vec<Vec<String>>,
    /// Specialists' findings, by their line now.
    places: HashMap<FileSide, BTreeSet<(u32, usize)>>,
    /// The findings that an edit of each file moves.
    in_head: HashMap<RepoPath, Vec<usize>>,
    /// A plain finding keeps its id when lines shift.
    plain: HashMap<String, usize>,
    /// The last pass's findings, by their ids there.
    last: HashMap<String, usize>,
    /// The lines that fixes wrote, each with the first pass that had it.
    written: HashMap<RepoPath, HashMap<u32, u32>>,
}

impl Merger {
    /// A merger with no passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the next pass.
    pub fn add(&mut self, review: &Review) {
        let unanswered = review.passes.iter().filter(|pass| !pass.outcome.is_complete());
        self.unanswered.push(unanswered.map(|pass| pass.name.clone()).collect());
        let pass = self.unanswered.len() as u32;
        self.last.clear();
        for finding in &review.findings {
            let index = match self.known(finding, pass) {
                Some(index) => self.see_again(index, finding),
                None => self.start(finding),
            };
            self.all[index].seen_in.push(pass);
            self.last.insert(finding.id.clone(), index);
        }
    }

    /// Says that fixes have edited a file since the last pass. `fixed` has the ids of their findings in that pass.
    pub fn edited(&mut self, path: &RepoPath, map: &LineMap, fixed: &[&str]) {
        let pass = self.unanswered.len() as u32;
        for &index in self.in_head.get(path).into_iter().flatten() {
            let each = &mut self.all[index];
            if each.state == MergedState::Open && each.finding.line.is_some_and(|line| map.line(line).is_changed) {
                (each.state, each.until) = (MergedState::Replaced, pass);
            }
            map.follow(&mut each.finding);
        }
        for &index in fixed.iter().filter_map(|&id| self.last.get(id)) {
            (self.all[index].state, self.all[index].until) = (MergedState::Fixed, pass);
        }
        if let Some(places) = self.places.get_mut(&(Some(path.clone()), Some(Side::Head))) {
            *places = places.iter().map(|&(_, index)| (self.all[index].finding.line.unwrap_or(0), index)).collect();
        }
        let written = self.written.entry(path.clone()).or_default();
        let kept = written.iter().filter_map(|(&line, &since)| Some((map.range(line, line)?, since)));
        let new = map.hunks.iter().flat_map(|hunk| hunk.head.clone()).map(|row| (row + 1, pass + 1));
        *written = kept.chain(new).collect();
    }

    /// The findings so far: by severity, then the open ones, the surest first.
    pub fn merged(&self) -> Vec<MergedFinding> {
        let merge = |each: &Tracked| {
            let could = |(unanswered, pass): &(&Vec<String>, u32)| {
                let answered = each.finding.pass.as_ref().is_none_or(|name| !unanswered.contains(name));
                (each.since..=each.until).contains(pass) && answered || each.seen_in.contains(pass)
            };
            let (seen, could_see) = (each.seen_in.len(), self.unanswered.iter().zip(1..).filter(could).count());
            MergedFinding {
                finding: each.finding.clone(),
                seen_in: each.seen_in.clone(),
                could_see: could_see as u32,
                confidence: match seen * 4 / could_see.max(1) {
                    3.. => Confidence::High,
                    2 => Confidence::Medium,
                    _ => Confidence::Low,
                },
                state: each.state,
                number: None,
            }
        };
        let mut merged: Vec<MergedFinding> = self.all.iter().map(merge).collect();
        merged.sort_by_key(|each| (each.finding.severity, each.state, each.confidence));
        merged
    }

    /// The nearest finding of earlier passes that this one repeats. A pass has merged its own already.
    fn known(&self, finding: &Finding, pass: u32) -> Option<usize> {
        if finding.pass.is_none() {
            return self.plain.get(&finding.id).copied();
        }
        let (places, line) = (self.places.get(&(finding.path.clone(), finding.side))?, finding.line.unwrap_or(0));
        let near = places.range((line, 0)..).take(NEIGHBOURS).chain(places.range(..(line, 0)).rev().take(NEIGHBOURS));
        let is_like = |each: &Tracked| each.seen_in.last() != Some(&pass) && each.finding.is_like(finding);
        near.filter(|(_, index)| is_like(&self.all[*index])).min_by_key(|(at, _)| at.abs_diff(line)).map(|near| near.1)
    }

    fn start(&mut self, finding: &Finding) -> usize {
        let written = || self.written.get(finding.path.as_ref()?)?.get(&finding.line?).copied();
        let (index, since) = (self.all.len(), written().filter(|_| finding.side == Some(Side::Head)).unwrap_or(1));
        self.all.push(Tracked {
            finding: finding.clone(),
            seen_in: Vec::new(),
            state: MergedState::Open,
            since,
            until: u32::MAX,
        });
        if let (Some(path), Some(Side::Head)) = (&finding.path, finding.side) {
            self.in_head.entry(path.clone()).or_default().push(index);
        }
        match finding.pass {
            Some(_) => _ = self.places_of(finding).insert((finding.line.unwrap_or(0), index)),
            None => _ = self.plain.insert(finding.id.clone(), index),
        }
        index
    }

    fn see_again(&mut self, index: usize, finding: &Finding) -> usize {
        let each = &mut self.all[index];
        let worth = |finding: &Finding| (finding.severity, finding.fix.is_none());
        let is_better = each.state != MergedState::Open || worth(finding) < worth(&each.finding);
        (each.state, each.until) = (MergedState::Open, u32::MAX);
        if is_better {
            let old = std::mem::replace(&mut each.finding, finding.clone()).line.unwrap_or(0);
            if finding.pass.is_some() {
                let places = self.places_of(finding);
                places.remove(&(old, index));
                places.insert((finding.line.unwrap_or(0), index));
            }
        }
        index
    }

    fn places_of(&mut self, finding: &Finding) -> &mut BTreeSet<(u32, usize)> {
        self.places.entry((finding.path.clone(), finding.side)).or_default()
    }
}
