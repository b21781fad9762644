//! The `baseline` command: the plain review's scores on the recorded cases. It calls no model.

use std::collections::BTreeMap;

use second_look_core::{Importance, Review};

use super::case::{self, Case};
use super::scores::{Scores, is_fault};
use crate::Outcome;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/baseline.json");

/// Scores the plain review on the recorded cases, and fails if a score is worse than the stored one.
#[derive(clap::Args)]
pub struct Arguments {
    /// Store today's scores as the baseline.
    #[arg(long)]
    pub update: bool,
}

pub fn run(arguments: Arguments) -> Outcome {
    let scores = scores(&case::all(case::FOLDER.as_ref())?);
    print!("{}", scores.markdown());
    if arguments.update {
        return Ok(std::fs::write(FILE, serde_json::to_string_pretty(&scores.shares())? + "\n")?);
    }
    check(&scores.shares(), &serde_json::from_str(&std::fs::read_to_string(FILE)?)?)
}

pub fn check(now: &BTreeMap<String, f64>, stored: &BTreeMap<String, f64>) -> Outcome {
    let worse = |name: &String| match (stored.get(name), now.get(name)) {
        (Some(was), Some(is)) if is == was || (is < was) == is_fault(name) => None,
        (Some(was), Some(is)) => Some(format!("{name} went from {was} to {is}")),
        _ => Some(format!("{name} is on one side only")),
    };
    let names = stored.keys().chain(now.keys().filter(|name| !stored.contains_key(*name)));
    match names.filter_map(worse).collect::<Vec<_>>().join("; ") {
        worse if worse.is_empty() => Ok(()),
        worse => Err(format!("{worse}. If that is meant, run `cargo run -p evaluation -- baseline --update`").into()),
    }
}

pub fn scores(cases: &[Case]) -> Scores {
    let mut scores = Scores::default();
    for case in cases {
        let (plain, labels) = (&case.plain, &case.labels);
        scores.count("plain/order", order(case, plain));
        let risky = || labels.risky.iter().map(|anchor| case.part(anchor));
        scores.count("plain/risky-must-review", risky().map(|part| part.importance == Importance::MustReview));
        let planted = labels.unrelated.iter().chain(labels.defects.iter().map(|defect| &defect.at));
        let planted = planted.map(|anchor| case.part(anchor));
        let is_to_read = |part: &second_look_core::Part| part.noise.is_none() && part.importance < Importance::Context;
        scores.count("plain/planted-to-read", planted.map(is_to_read));
        scores.count("plain/false-alarms", labels.defects.is_empty().then_some(!plain.findings.is_empty()));
    }
    scores
}

/// For each pair of a risky part and another, whether the risky one is read first.
pub fn order(case: &Case, review: &Review) -> Vec<bool> {
    let risky = case.ids(&case.labels.risky);
    let is_risky = |at: &usize| risky.contains(&review.parts[*at].id.as_str());
    let (risky, others): (Vec<usize>, Vec<usize>) = (0..review.parts.len()).partition(is_risky);
    risky.iter().flat_map(|risky| others.iter().map(move |other| risky < other)).collect()
}
