//! The pass `ranking`: the model's reading order, for reasons that cite plain signals.

#[cfg(test)]
mod tests;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::names::Names;
use super::overview;
use crate::agent::gate::{Batch, Share};
use crate::agent::session::{Done, Input, Kind, Pass, Problems, Question, Stop, Work};
use crate::{Gate, Importance, Part, PassOutcome, Review, Severity};

pub(super) static PASS: Pass = Pass { name: "ranking", after: &[], kind: Kind::Telling, run };

/// The version of the prompt of `ranking`. An evaluation of another version qualifies no agent.
pub const RANKING_PROMPT: u32 = 2;

const QUESTION: Question =
    Question { name: "ranking", version: RANKING_PROMPT, instructions: include_str!("prompt.md") };

const PARTS_PER_PROMPT: usize = 40;

/// Parts that these many prompts have no room for keep their plain rank.
const PROMPTS: usize = 4;

const CITED: usize = 3;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    /// In reading order.
    parts: Vec<Placed>,
}

#[derive(Deserialize, JsonSchema)]
struct Placed {
    /// A label, such as "P3".
    part: String,
    reason: String,
    /// Keys of this part's signals.
    signals: Vec<String>,
    importance: Importance,
}

fn run(work: &Work<'_>, input: &Input<'_>) -> Result<Done, Stop> {
    if !input.is_named && !work.session.options.may_rank {
        return Ok(Done::skipped(
            "the plain rank stays, since no current evaluation shows that this agent, model and effort match it. \
             Name `ranking` to run it anyway",
        ));
    }
    let review = input.plain;
    let offered = overview::offered(work.gate, review);
    if offered.len() < 2 {
        return Ok(Done::skipped("there are no two parts to put in order"));
    }
    let hands = deal(work.gate, review, &offered);
    let asked: usize = hands.iter().map(Vec::len).sum();
    if asked < offered.len() {
        work.note(format!("the first {asked} of {} parts were offered; the rest keep their plain rank", offered.len()));
    }
    // The hands share the third, so that rounding adds up to no more than it does once.
    let turns: Vec<usize> = (0..hands.len()).collect();
    let answers = work.each(&turns, |&turn| {
        let (places, most) = (&hands[turn], (asked.div_ceil(3) + hands.len() - 1 - turn) / hands.len());
        let (mut task, names) = overview::task(work, review, places, |at| line(review, at))?;
        task.say("The most parts that may be must-review:").data("limit", Share::Subject, &most.to_string());
        let (order, slips) = work.ask(&QUESTION, &task, |answer| check(answer, review, places, most, &names))?.value;
        work.note_slips(&slips);
        Ok(order)
    });

    let orders: Vec<&Order> = answers.iter().flatten().collect();
    let merged = (0..PARTS_PER_PROMPT).flat_map(|turn| orders.iter().filter_map(move |order| order.get(turn)));
    let mut slots: Vec<usize> = merged.clone().map(|&(at, _)| at).collect();
    slots.sort_unstable();
    let mut parts = review.parts.clone();
    for (slot, (at, part)) in slots.into_iter().zip(merged) {
        parts[slot] = part.clone();
        if part.importance == Importance::Context && review.parts[*at].importance == Importance::MustReview {
            parts[slot].importance = Importance::WorthReviewing;
            work.note("a must-review part stays worth reviewing, though the model called it context");
        }
    }
    parts.sort_by_key(|part| (overview::sinks(part), part.importance));
    Ok(Done::of(&answers).with(move |review| review.parts.clone_from(&parts)))
}

/// After the model's ranking, a part with a must-fix finding is still must review, and one with any finding is not
/// context. Its reason then says so, since the model's may deny it.
pub(crate) fn keep_findings_in_sight(review: &mut Review) {
    let is_ranked = |outcome| matches!(outcome, PassOutcome::Accepted | PassOutcome::Partial);
    if !review.passes.iter().any(|pass| pass.name == PASS.name && is_ranked(pass.outcome)) {
        return;
    }
    for part in review.parts.iter_mut().filter(|part| !overview::sinks(part)) {
        let own = review.findings.iter().filter(|finding| finding.part.as_ref() == Some(&part.id));
        let Some(gravest) = own.map(|finding| finding.severity).min() else { continue };
        let least = if gravest == Severity::MustFix { Importance::MustReview } else { Importance::WorthReviewing };
        if least < part.importance {
            part.reason = format!("it has a finding ({gravest}), though the model ranked it as {}", part.importance);
            part.importance = least;
        }
    }
    review.parts.sort_by_key(|part| (overview::sinks(part), part.importance));
}

fn line(review: &Review, at: usize) -> String {
    let signals = review.parts[at].signals.iter().map(|signal| format!("{} = {}", signal.key, signal.text));
    format!("{}. Signals: {}", overview::line(review, at), signals.collect::<Vec<_>>().join("; "))
}

/// The first parts, dealt out like cards. Each prompt then holds a like sample, so that a place in one
/// answer is worth the same place in another.
fn deal(gate: &Gate, review: &Review, offered: &[usize]) -> Vec<Vec<usize>> {
    let dealt = |count: usize| -> Vec<Vec<usize>> {
        let hands = (0..count).map(|hand| offered.iter().copied().skip(hand).step_by(count).collect::<Vec<_>>());
        let mut hands: Vec<Vec<usize>> = hands.filter(|hand| !hand.is_empty()).collect();
        let fitting = |hand: &Vec<usize>| overview::fitting(gate, hand, PARTS_PER_PROMPT, |at| line(review, at));
        let size = hands.iter().filter_map(|hand| Some(fitting(hand)).filter(|&size| size < hand.len())).min();
        hands.iter_mut().for_each(|hand| hand.truncate(size.unwrap_or(usize::MAX)));
        hands
    };
    let holds_all = |hands: &Vec<Vec<usize>>| hands.iter().map(Vec::len).sum::<usize>() == offered.len();
    (1..PROMPTS).map(&dealt).find(holds_all).unwrap_or_else(|| dealt(PROMPTS))
}

/// The parts in the answer's order, each with its place in the review.
type Order = Vec<(usize, Part)>;

/// The order, and its slips. A part that is missed keeps its plain place, and one with a bad reason its plain reason.
/// The answer fails if it has a reason for no more than half of the parts.
fn check(
    answer: Answer,
    review: &Review,
    offered: &[usize],
    most: usize,
    names: &Names,
) -> Result<(Order, Problems), Problems> {
    let (mut order, mut seen, mut problems) = (Vec::new(), HashSet::new(), Problems::new());
    let (mut must, mut reasoned) = (0, 0);
    for Placed { part: label, reason, signals, mut importance } in answer.parts {
        let Some(at) = overview::place(&label, review, offered, &mut problems) else { continue };
        if !seen.insert(at) {
            problems.push(format!("it repeats a part: {label}"));
            continue;
        }
        problems.extend(signals.is_empty().then(|| format!("a reason cites no signal: {label}")));
        let (part, mut cited) = (&review.parts[at], Vec::new());
        for key in &signals {
            match part.signals.iter().find(|signal| signal.key == key.trim()) {
                Some(signal) if cited.len() == CITED || cited.contains(&signal.text) => {}
                Some(signal) => cited.push(signal.text.clone()),
                None => problems.push(format!("it cites a signal that its part lacks: {key} for {label}")),
            }
        }
        let reason = overview::reason(&reason, &label, names, &mut problems).filter(|_| !cited.is_empty());
        reasoned += usize::from(reason.is_some());
        let reason = reason.map(|reason| format!("{} ({})", reason.trim_end_matches('.'), cited.join("; ")));
        must += usize::from(importance == Importance::MustReview);
        if importance == Importance::MustReview && must > most {
            problems.push(format!("more than a third of the parts are must review: {most} may be"));
            importance = Importance::WorthReviewing;
        }
        order.push((at, Part { importance, reason: reason.unwrap_or_else(|| part.reason.clone()), ..part.clone() }));
    }
    let missed: Vec<String> = offered.iter().filter(|at| !seen.contains(at)).map(|&at| Batch::label(at)).collect();
    problems.extend((!missed.is_empty()).then(|| format!("it misses a part: {}", missed.join(", "))));
    if reasoned * 2 > offered.len() { Ok((order, problems)) } else { Err(problems) }
}
