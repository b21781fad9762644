//! Plants one change at a time in reformatted files, and checks that the review shows it.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use rayon::prelude::*;
use second_look_core::Side;

use super::mutations::{Mutation, Shows, mutations};
use super::{Pair, Verdict, percent, python_ast};
use crate::Outcome;

/// Larger files only make the run slower.
const LARGEST_HOST: usize = 12_000;

#[derive(Default)]
pub struct Tally {
    pub by_kind: BTreeMap<&'static str, usize>,
    /// Python mutants that were left out because `ast` reads them as it does the original.
    pub equivalent: usize,
    /// The mutants that a reviewer would not have been shown.
    pub missed: Vec<String>,
    /// The changed lines of the mutants that still parse, and how many of them stayed confirmed.
    pub lines: u64,
    pub confirmed: u64,
}

struct Mutant<'a> {
    host: &'a Pair,
    mutation: Mutation,
}

/// Tries `count` different mutants, or all that the hosts allow.
pub fn run(hosts: &[&Pair], count: usize, seed: u64) -> Outcome<Tally> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut by_kind: BTreeMap<&str, Vec<Mutant<'_>>> = BTreeMap::new();
    for &host in hosts.iter().filter(|host| host.head.len() <= LARGEST_HOST) {
        let mut seen = HashSet::new();
        for mutation in mutations(&host.path, &host.head, &mut random)? {
            if seen.insert((mutation.bytes.clone(), mutation.text.clone())) {
                by_kind.entry(mutation.kind).or_default().push(Mutant { host, mutation });
            }
        }
    }
    if by_kind.is_empty() {
        return Err(
            format!("no file of at most {LARGEST_HOST} bytes is wholly confirmed, so none can hold a mutant").into()
        );
    }
    by_kind.values_mut().for_each(|mutants| random.shuffle(mutants));

    let mut tally = Tally::default();
    let mut tried = 0;
    while tried < count && !by_kind.is_empty() {
        // The kinds take turns, so that the rare ones are tried as often as the common.
        let mut batch: Vec<Mutant<'_>> = Vec::new();
        while tried + batch.len() < count && !by_kind.is_empty() {
            let room = count - tried - batch.len();
            batch.extend(by_kind.values_mut().take(room).filter_map(Vec::pop));
            by_kind.retain(|_, mutants| !mutants.is_empty());
        }
        tally.equivalent += drop_equivalent(&mut batch)?;
        tried += batch.len();
        let verdicts: Vec<Verdict> = batch.par_iter().map(Mutant::review).collect::<Outcome<_>>()?;
        batch.iter().zip(verdicts).for_each(|(mutant, verdict)| tally.add(mutant, &verdict));
    }
    Ok(tally)
}

/// Removes the Python mutants whose `ast` is the original's, and says how many there were.
fn drop_equivalent(batch: &mut Vec<Mutant<'_>>) -> Outcome<usize> {
    let is_judged = |mutant: &Mutant<'_>| mutant.host.path.ends_with(".py") && mutant.mutation.kind != "directive";
    let sources: Vec<[String; 2]> = batch
        .iter()
        .filter(|mutant| is_judged(mutant))
        .map(|mutant| [mutant.host.head.clone(), mutant.text()])
        .collect();
    let mut differs = python_ast::differ(&sources)?.into_iter();
    let before = batch.len();
    batch.retain(|mutant| !is_judged(mutant) || differs.next() == Some(true));
    Ok(before - batch.len())
}

impl Mutant<'_> {
    fn text(&self) -> String {
        let mut text = self.host.head.clone();
        text.replace_range(self.mutation.bytes.clone(), &self.mutation.text);
        text
    }

    fn review(&self) -> Outcome<Verdict> {
        Verdict::of(&self.host.path, &self.host.base, &self.text())
    }

    fn line(&self) -> u32 {
        self.host.head[..self.mutation.bytes.start].matches('\n').count() as u32 + 1
    }

    fn is_shown(&self, verdict: &Verdict) -> bool {
        let on = |side: Side| verdict.left.iter().filter(move |lines| lines.side == side);
        match self.mutation.shows {
            Shows::Somewhere => !verdict.left.is_empty(),
            Shows::On(side) => on(side).next().is_some(),
            Shows::OnItsLine => {
                let (line, text) = (self.line(), self.text());
                let planted = text.lines().nth(line as usize - 1);
                // If the base has the very same line, the line diff may not list this one.
                let is_listed = !self.host.base.lines().any(|line| Some(line) == planted);
                match is_listed {
                    true => on(Side::Head).any(|lines| (lines.from..=lines.to).contains(&line)),
                    false => !verdict.left.is_empty(),
                }
            }
        }
    }
}

impl Tally {
    fn add(&mut self, mutant: &Mutant<'_>, verdict: &Verdict) {
        let Mutation { kind, bytes, text, .. } = &mutant.mutation;
        *self.by_kind.entry(kind).or_default() += 1;
        if verdict.parses && *kind != "layout" {
            self.lines += u64::from(verdict.confirmed + verdict.left_count());
            self.confirmed += u64::from(verdict.confirmed);
        }
        if !mutant.is_shown(verdict) {
            let was = &mutant.host.head[bytes.clone()];
            self.missed.push(format!("{}:{} {kind}: {was:?} to {text:?}", mutant.host.path, mutant.line()));
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.missed.iter().try_for_each(|missed| writeln!(out, "confirmed: {missed}"))?;
        writeln!(out, "kinds: {:?}", self.by_kind)?;
        write!(
            out,
            "{} mutants, {} confirmed, {} more left out as equivalent; {:.1}% of their files' changed lines stay confirmed",
            self.by_kind.values().sum::<usize>(),
            self.missed.len(),
            self.equivalent,
            percent(self.confirmed, self.lines),
        )
    }
}
