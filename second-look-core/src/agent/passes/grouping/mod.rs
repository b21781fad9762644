//! The pass `grouping`: joins the parts that are one piece of work.

mod join;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::overview;
use crate::agent::session::{Checked, Done, Input, Kind, Pass, Problems, Question, Stop, Work};
use crate::review::pipeline;
use crate::{Gate, Grouping, Part, Review};

pub(super) static PASS: Pass = Pass { name: "grouping", after: &[], kind: Kind::Telling, run };

const QUESTION: Question = Question { name: "grouping", version: 2, instructions: include_str!("prompt.md") };

const PARTS_PER_PROMPT: usize = 80;

/// Parts that these many prompts have no room for stay as they are.
const PROMPTS: usize = 4;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    groups: Vec<Group>,
}

#[derive(Deserialize, JsonSchema)]
struct Group {
    /// Labels, such as "P3".
    parts: Vec<String>,
}

fn run(work: &Work<'_>, input: &Input<'_>) -> Result<Done, Stop> {
    let review = input.plain;
    let offered = overview::offered(work.gate, review);
    if offered.len() < 2 {
        return Ok(Done::skipped("there are no two parts to join"));
    }
    let batches = batches(work.gate, review, &offered);
    let asked: usize = batches.iter().map(Vec::len).sum();
    if asked < offered.len() {
        work.note(format!("{asked} of {} parts were offered, and the rest stay as they are", offered.len()));
    }
    let answers = work.each(&batches, |places| {
        let (task, _) = overview::task(work, review, places, |at| overview::line(review, at))?;
        work.ask(&QUESTION, &task, |answer| check(answer, review, places))
    });

    let mut joins: Vec<(Vec<String>, Grouping)> = Vec::new();
    for Checked { value: (groups, slips), stamp, .. } in answers.iter().flatten() {
        work.note_slips(slips);
        let by = stamp.model.iter().fold(stamp.agent.clone(), |agent, model| format!("{agent}, {model}"));
        for group in groups.iter().filter(|group| group.len() > 1) {
            let ids = group.iter().map(|&at| review.parts[at].id.clone()).collect();
            joins.push((ids, Grouping { by: by.clone(), left_over: false }));
        }
    }
    if joins.is_empty() {
        return Ok(Done::of(&answers));
    }
    let analysis = pipeline::analysis(review, work.gate.change(), &work.session.options.of_review())?;
    join::parts(review, &joins, &analysis)?;
    // The model's ranking may have come between, and so the parts are joined as they then stand.
    Ok(Done::of(&answers).late().with(move |review| {
        if let Ok(parts) = join::parts(review, &joins, &analysis) {
            review.parts = parts;
        }
    }))
}

/// The groups, without the labels that are unknown or used already; and what was wrong with those.
fn check(answer: Answer, review: &Review, offered: &[usize]) -> Result<(Vec<Vec<usize>>, Problems), Problems> {
    let (mut groups, mut used, mut problems) = (Vec::new(), HashSet::new(), Problems::new());
    for Group { parts } in answer.groups {
        let mut group = Vec::new();
        for label in &parts {
            match overview::place(label, review, offered, &mut problems) {
                Some(at) if used.insert(at) => group.push(at),
                Some(_) => problems.push(format!("it uses a part twice: {label}")),
                None => {}
            }
        }
        groups.push(group);
    }
    if used.is_empty() && !problems.is_empty() { Err(problems) } else { Ok((groups, problems)) }
}

/// The parts of each prompt. Only parts in one prompt can be joined, so the files of one topic stay
/// together. Topics come in the order of their first part.
fn batches(gate: &Gate, review: &Review, offered: &[usize]) -> Vec<Vec<usize>> {
    let mut firsts: HashMap<String, usize> = HashMap::new();
    let mut sorted: Vec<(usize, usize)> =
        offered.iter().map(|&at| (*firsts.entry(topic(&review.parts[at])).or_insert(at), at)).collect();
    sorted.sort_unstable();
    let (topics, places): (Vec<usize>, Vec<usize>) = sorted.into_iter().unzip();
    let (mut batches, mut from) = (Vec::new(), 0);
    while from < places.len() && batches.len() < PROMPTS {
        let end = from + overview::fitting(gate, &places[from..], PARTS_PER_PROMPT, |at| overview::line(review, at));
        let ends_a_topic = |&end: &usize| topics.get(end) != Some(&topics[end - 1]);
        let end = (from.midpoint(end) + 1..=end).rev().find(ends_a_topic).unwrap_or(end);
        let mut batch = places[from..end].to_vec();
        batch.sort_unstable();
        batches.push(batch);
        from = end;
    }
    batches
}

/// `cart` for `Cart.java`, `test_cart.py` and `cart.spec.ts` alike.
fn topic(part: &Part) -> String {
    let name = part.paths.first().map(|path| path.lower_name()).unwrap_or_default();
    let stem = name.trim_start_matches('.').split('.').next().unwrap_or_default();
    let stem = ["tests", "test", "spec"].into_iter().find_map(|word| stem.strip_suffix(word)).unwrap_or(stem);
    stem.trim_start_matches("test").replace(['_', '-'], "")
}
