//! Makes one finding of several that have one cause.

use std::collections::HashMap;

use super::challenge::is_due;
use crate::{Finding, Review, SameCause, Within};

/// The passes whose findings are defects in the code. The others say that the code and some statement differ.
const SPECIALISTS: [&str; 2] = ["correctness", "security"];

/// Merges the model's findings that plainly have one cause. A defect stands for what follows from it, and else the
/// gravest for the rest.
pub(super) fn merge(Review { findings, .. }: &mut Review) {
    let mut order: Vec<usize> = (0..findings.len()).filter(|&at| findings[at].pass.is_some()).collect();
    order.sort_by_key(|&at| (!is_defect(&findings[at]), findings[at].severity));
    // The findings that stay, as their places in `order`, by the files that they are about.
    let mut kept: HashMap<String, Vec<usize>> = HashMap::new();
    let mut is_gone = vec![false; findings.len()];
    for (place, &at) in order.iter().enumerate() {
        let files = files(&findings[at]);
        let explaining =
            |file: &String| kept.get(file)?.iter().find(|&&it| explains(&findings[order[it]], &findings[at]));
        match files.iter().filter_map(explaining).min().map(|&first| order[first]) {
            Some(first) => {
                let other = findings[at].clone();
                absorb(&mut findings[first], other);
                is_gone[at] = true;
            }
            None => files.into_iter().for_each(|file| kept.entry(file).or_default().push(place)),
        }
    }
    let mut is_gone = is_gone.into_iter();
    findings.retain(|_| is_gone.next() != Some(true));
}

/// A defect's own file, or those that any other finding cites. One finding explains another only if they share one.
fn files(finding: &Finding) -> Vec<String> {
    match is_defect(finding) {
        true => vec![finding.path.as_ref().map(ToString::to_string).unwrap_or_default()],
        false => finding.citations.iter().map(|citation| citation.path.clone()).collect(),
    }
}

/// Lets `kept` stand for `other` too.
pub(super) fn absorb(kept: &mut Finding, other: Finding) {
    if other.is_upheld() && !kept.is_upheld() {
        kept.challenge.clone_from(&other.challenge);
    }
    kept.severity = kept.severity.min(other.severity);
    kept.fix = kept.fix.take().or(other.fix.filter(|_| other.path == kept.path));
    kept.same_cause.push(SameCause { id: other.id, rule: other.rule, message: other.message });
    kept.same_cause.extend(other.same_cause);
}

fn is_defect(finding: &Finding) -> bool {
    finding.pass.as_deref().is_some_and(|pass| SPECIALISTS.contains(&pass))
}

fn explains(first: &Finding, other: &Finding) -> bool {
    let is_denial = |finding: &Finding| finding.rule == "claim/refuted" || finding.rule.starts_with("criterion/");
    // A finding that may yet be refuted must not take another with it.
    let is_open = |finding: &Finding| is_due(finding, &SPECIALISTS);
    let cites = |finding: &Finding, path: &str, from: u32, to: u32| {
        let in_head = finding.citations.iter().filter(|citation| citation.within == Within::Head);
        in_head.into_iter().any(|citation| citation.path == path && citation.line <= to && from <= citation.to)
    };
    if is_defect(other) {
        let is_same_line = first.line == other.line && first.pass != other.pass && !is_open(first) && !is_open(other);
        // A run that upheld both has seen both, and found two causes.
        let is_same_line = is_same_line && !(first.is_upheld() && other.is_upheld());
        return first.path == other.path && (is_same_line || first.fix.is_some() && first.fix == other.fix);
    }
    let Some((path, line)) = first.path.as_ref().zip(first.line).filter(|_| is_defect(first)) else {
        let mut own = first.citations.iter();
        return first.rule == "claim/refuted"
            && other.rule == first.rule
            && own.len() > 0
            && other.citations.len() == own.len()
            && own.all(|it| cites(other, &it.path, it.line, it.to));
    };
    let (from, to) = first.fix.as_ref().map_or((line, line), |fix| (fix.from, fix.to));
    let path = path.to_string();
    is_denial(other) && !is_open(first) && (cites(other, &path, line, line) || cites(other, &path, from, to))
}
