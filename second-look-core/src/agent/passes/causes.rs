//! Makes one finding of several that have one cause.

use super::challenge::is_due;
use crate::{Finding, Review, SameCause, Within};

/// The passes whose findings are defects in the code. The others say that the code and some statement differ.
const SPECIALISTS: [&str; 2] = ["correctness", "security"];

/// Merges the model's findings that plainly have one cause. A defect stands for what follows from it, and else the
/// gravest for the rest.
pub(super) fn merge(Review { findings, .. }: &mut Review) {
    let mut order: Vec<usize> = (0..findings.len()).filter(|&at| findings[at].pass.is_some()).collect();
    order.sort_by_key(|&at| (!is_defect(&findings[at]), findings[at].severity));
    let (mut kept, mut gone): (Vec<usize>, Vec<usize>) = Default::default();
    for at in order {
        match kept.iter().copied().find(|&first| explains(&findings[first], &findings[at])) {
            Some(first) => {
                let other = findings[at].clone();
                absorb(&mut findings[first], other);
                gone.push(at);
            }
            None => kept.push(at),
        }
    }
    gone.sort_unstable();
    gone.into_iter().rev().for_each(|at| _ = findings.remove(at));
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
