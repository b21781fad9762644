//! Merges the findings of independent passes over a change that fixes may edit in between.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::LineMap;
use super::like::NEAR;
use crate::{Finding, RepoPath, Review, Side};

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

struct Tracked {
    finding: Finding,
    seen_in: Vec<u32>,
    state: MergedState,
    /// The first and the last pass that had its code.
    since: u32,
    until: u32,
}

/// What is known of one file's head, where all specialists' findings are.
#[derive(Default)]
struct File {
    /// Specialists' findings, by their line now.
    places: BTreeSet<(u32, usize)>,
    /// The plain findings, which an edit moves too.
    plain: Vec<usize>,
    /// The lines that fixes wrote, each with the first pass that had it.
    written: HashMap<u32, u32>,
}

/// Takes the review of each pass in turn, and hears of the fixes between them. Its work grows in line with
/// the number of findings.
#[derive(Default)]
pub struct Merger {
    all: Vec<Tracked>,
    /// For each pass, the specialists that answered in full.
    answered: Vec<Vec<String>>,
    files: HashMap<RepoPath, File>,
    /// A plain finding keeps its id when lines shift.
    plain: HashMap<String, usize>,
    /// The last pass's findings that have a fix, by their ids there.
    fixable: HashMap<String, usize>,
}

impl Merger {
    /// A merger with no passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the next pass.
    pub fn add(&mut self, review: &Review) {
        let answered = review.passes.iter().filter(|pass| pass.outcome.is_complete());
        self.answered.push(answered.map(|pass| pass.name.clone()).collect());
        let pass = self.answered.len() as u32;
        self.fixable.clear();
        self.all.reserve(review.findings.len().saturating_sub(self.all.len()));
        for finding in &review.findings {
            let index = match self.known(finding, pass) {
                Some(index) => self.see_again(index, finding),
                None => self.start(finding),
            };
            self.all[index].seen_in.push(pass);
            if finding.fix.is_some() {
                self.fixable.insert(finding.id.clone(), index);
            }
        }
    }

    /// Says that fixes have edited a file since the last pass. `fixed` has the ids of their findings in that pass.
    pub fn edited(&mut self, path: &RepoPath, map: &LineMap, fixed: &[&str]) {
        let (pass, file) = (self.answered.len() as u32, self.files.entry(path.clone()).or_default());
        for &index in file.places.iter().map(|(_, index)| index).chain(&file.plain) {
            let each = &mut self.all[index];
            if each.state == MergedState::Open && each.finding.line.is_some_and(|line| map.line(line).changed) {
                (each.state, each.until) = (MergedState::Replaced, pass);
            }
            map.follow(&mut each.finding);
        }
        for &index in fixed.iter().filter_map(|&id| self.fixable.get(id)) {
            (self.all[index].state, self.all[index].until) = (MergedState::Fixed, pass);
        }
        file.places = file.places.iter().map(|&(_, index)| (line_of(&self.all[index].finding), index)).collect();
        let kept = file.written.iter().filter_map(|(&line, &since)| Some((map.range(line, line)?, since)));
        let new = map.hunks.iter().flat_map(|hunk| hunk.head.clone()).map(|row| (row + 1, pass + 1));
        file.written = kept.chain(new).collect();
    }

    /// The findings so far: by severity, then the open ones, the surest first.
    pub fn merged(&self) -> Vec<MergedFinding> {
        let judge = |(index, each): (usize, &Tracked)| {
            let could = |(answered, pass): &(&Vec<String>, u32)| {
                let answered = each.finding.pass.as_ref().is_none_or(|name| answered.contains(name));
                (each.since..=each.until).contains(pass) && answered || each.seen_in.contains(pass)
            };
            let could_see = self.answered.iter().zip(1..).filter(could).count();
            let confidence = match each.seen_in.len() * 4 / could_see.max(1) {
                3.. => Confidence::High,
                2 => Confidence::Medium,
                _ => Confidence::Low,
            };
            (each.finding.severity, each.state, confidence, index, could_see as u32)
        };
        // A finding is large, so only its key is sorted.
        let mut order: Vec<_> = self.all.iter().enumerate().map(judge).collect();
        order.sort_unstable();
        let merge = |(_, state, confidence, index, could_see): (_, _, _, usize, _)| {
            let Tracked { finding, seen_in, .. } = &self.all[index];
            MergedFinding {
                finding: finding.clone(),
                seen_in: seen_in.clone(),
                could_see,
                confidence,
                state,
                number: None,
            }
        };
        order.into_iter().map(merge).collect()
    }

    /// The nearest finding of earlier passes that this one repeats. A pass has merged its own already.
    fn known(&self, finding: &Finding, pass: u32) -> Option<usize> {
        if finding.pass.is_none() {
            return self.plain.get(&finding.id).copied();
        }
        let (places, line) = (&self.files.get(finding.path.as_ref()?)?.places, line_of(finding));
        let below = places.range((line, 0)..=(line.saturating_add(NEAR), usize::MAX)).take(NEIGHBOURS);
        let above = places.range((line.saturating_sub(NEAR), 0)..(line, 0)).rev().take(NEIGHBOURS);
        let is_like = |each: &Tracked| each.seen_in.last() != Some(&pass) && each.finding.is_like(finding);
        let like = below.chain(above).filter(|(_, index)| is_like(&self.all[*index]));
        like.min_by_key(|(at, _)| at.abs_diff(line)).map(|&(_, index)| index)
    }

    fn start(&mut self, finding: &Finding) -> usize {
        let (index, mut since) = (self.all.len(), 1);
        if let (Some(path), Some(Side::Head)) = (&finding.path, finding.side) {
            let file = self.files.entry(path.clone()).or_default();
            since = file.written.get(&line_of(finding)).copied().unwrap_or(1);
            match finding.pass {
                Some(_) => _ = file.places.insert((line_of(finding), index)),
                None => file.plain.push(index),
            }
        }
        if finding.pass.is_none() {
            self.plain.insert(finding.id.clone(), index);
        }
        let (finding, seen_in) = (finding.clone(), Vec::new());
        self.all.push(Tracked { finding, seen_in, state: MergedState::Open, since, until: u32::MAX });
        index
    }

    fn see_again(&mut self, index: usize, finding: &Finding) -> usize {
        let each = &mut self.all[index];
        let worth = |finding: &Finding| (finding.severity, finding.fix.is_none());
        let is_better = each.state != MergedState::Open || worth(finding) < worth(&each.finding);
        (each.state, each.until) = (MergedState::Open, u32::MAX);
        if is_better {
            let old = std::mem::replace(&mut each.finding, finding.clone());
            if let Some(file) = finding.path.as_ref().and_then(|path| self.files.get_mut(path))
                && file.places.remove(&(line_of(&old), index))
            {
                file.places.insert((line_of(finding), index));
            }
        }
        index
    }
}

fn line_of(finding: &Finding) -> u32 {
    finding.line.unwrap_or(0)
}
