//! The pass `story`: the change in a few sentences, with links to its parts.

pub(crate) mod spans;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::names::Names;
use super::{evidence, facts, overview, verdicts};
use crate::agent::gate::Batch;
use crate::agent::session::{Done, Input, Kind, Pass, Problems, Question, Stop, Work};
use crate::{Claim, ClaimSource, Gate, Importance, Part, Review, Span};

pub(super) static PASS: Pass = Pass { name: "story", after: &["ranking"], kind: Kind::Telling, run };

const QUESTION: Question = Question { name: "story", version: 3, instructions: include_str!("prompt.md") };

/// The model is shown no more parts than this, however large the change.
const PARTS: usize = 40;

/// A few sentences cannot link more must-review parts than this.
const REQUIRED: usize = 15;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    story: String,
}

fn run(work: &Work<'_>, input: &Input<'_>) -> Result<Done, Stop> {
    let review = input.plain;
    // The labels are the plain review's, and the order may be the model's.
    let ranked: HashMap<&String, (usize, Importance)> =
        input.review.parts.iter().enumerate().map(|(place, part)| (&part.id, (place, part.importance))).collect();
    let rank = |at: usize| ranked.get(&review.parts[at].id).copied().unwrap_or((at, review.parts[at].importance));
    let mut offered = overview::offered(work.gate, review);
    offered.sort_by_key(|&at| rank(at));
    if offered.is_empty() {
        return Ok(Done::skipped("the change has no part but noise and withheld files"));
    }
    let is_must = |at: &usize| rank(*at).1 == Importance::MustReview;
    let mut required: Vec<usize> = offered.iter().copied().filter(is_must).take(REQUIRED).collect();
    let line = |required: &[usize], at: usize| {
        let link = if required.contains(&at) { ", link it" } else { "" };
        format!("{}, {}{link}", overview::line(review, at), overview::importance(rank(at).1))
    };
    let all = offered.len();
    offered.truncate(overview::fitting(work.gate, &offered, PARTS, |at| line(&required, at)));
    required.retain(|at| offered.contains(at));

    let (mut task, names) = overview::task(work, review, &offered, |at| line(&required, at))?;
    if offered.len() < all {
        task.say("These are only the first parts of a larger change. Do not tell them as if they were all of it.");
        work.note(format!("the story tells of the first {} of {all} parts", offered.len()));
    }
    let story = work
        .ask(&QUESTION, &task, |Answer { story }| check(work.gate, &story, review, &offered, &required, &names))?
        .value;

    let is_linked = |at: usize| spans::links(&story).any(|id| id == review.parts[at].id);
    let unlinked = (0..review.parts.len()).filter(|at| is_must(at) && !is_linked(*at)).count();
    if unlinked > 0 {
        work.note(format!("the story leaves out {unlinked} of the must-review parts, which are withheld or too many"));
    }
    let judges = input.passes.names().any(|name| name == verdicts::PASS.name);
    let claims = if judges { verdicts::of_story(work, input, claims(&story)) } else { Vec::new() };
    Ok(Done::accepted().with(move |review| {
        review.story.clone_from(&story);
        review.claims.extend(claims.iter().cloned());
    }))
}

/// Each sentence of a story, with the ids of the parts that it links.
fn sentences(story: &[Span]) -> Vec<(String, Vec<&str>)> {
    let (mut text, mut links) = (String::new(), Vec::new());
    for span in story {
        links.extend(spans::links(std::slice::from_ref(span)).map(|id| (text.len(), id)));
        text.push_str(span.text());
    }
    let mut end = 0;
    let with_links = |sentence: &str| {
        let start = end + text[end..].find(sentence).unwrap_or(0);
        end = start + sentence.len();
        (sentence.to_owned(), links.iter().filter(|(at, _)| (start..end).contains(at)).map(|&(_, id)| id).collect())
    };
    evidence::sentences(&text).into_iter().map(with_links).collect()
}

/// Each sentence is a claim. One that links a single part is about that part.
fn claims(story: &[Span]) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::new();
    for (sentence, links) in sentences(story) {
        let part = links.first().filter(|_| links.len() == 1).map(|&id| id.to_owned());
        let claim = Claim { part, ..Claim::new(&sentence, ClaimSource::Story, None, None) };
        claims.extend(claims.iter().all(|earlier| earlier.id != claim.id).then_some(claim));
    }
    claims
}

/// The plain facts that a story denies. A sentence is about the parts that it links or the files that it names. One
/// with neither is about the parts that have no link if it speaks of the rest, and else about all.
fn denials(gate: &Gate, story: &[Span], review: &Review, offered: &[usize]) -> Problems {
    let denial = |(sentence, links): (String, Vec<&str>)| {
        let all = || offered.iter().map(|&at| &review.parts[at]);
        let is_named =
            |part: &Part| part.paths.iter().any(|path| sentence.contains(&*String::from_utf8_lossy(path.name())));
        let own: Vec<&Part> = all().filter(|part| links.contains(&part.id.as_str()) || is_named(part)).collect();
        let is_of_rest =
            ["rest", "other", "remaining", "elsewhere"].iter().any(|it| sentence.to_lowercase().contains(it));
        if own.is_empty() {
            let is_meant = |part: &&Part| !is_of_rest || spans::links(story).all(|id| id != part.id);
            return facts::denied(gate, review, &sentence, &all().filter(is_meant).collect::<Vec<_>>());
        }
        // The words may be about any one of them.
        own.iter().map(|part| facts::denied(gate, review, &sentence, &[part])).collect::<Option<Vec<_>>>()?.pop()
    };
    sentences(story).into_iter().filter_map(denial).collect()
}

fn check(
    gate: &Gate,
    story: &str,
    review: &Review,
    offered: &[usize],
    required: &[usize],
    names: &Names,
) -> Result<Vec<Span>, Problems> {
    let mut problems = Problems::new();
    let spans = spans::read(story, review, offered, names, &mut problems);
    problems.extend(denials(gate, &spans, review, offered));
    let (mut linked, turn): (Vec<usize>, _) = (Vec::new(), |at: usize| offered.iter().position(|&it| it == at));
    for at in spans::links(&spans).filter_map(|id| offered.iter().copied().find(|&at| review.parts[at].id == id)) {
        if linked.contains(&at) {
            continue;
        }
        if let Some(&later) = linked.iter().find(|&&earlier| turn(earlier) > turn(at)) {
            let (at, later) = (Batch::label(at), Batch::label(later));
            problems.push(format!("it does not link the parts in reading order: {at} must come before {later}"));
        }
        linked.push(at);
    }
    let missed: Vec<String> = required.iter().filter(|at| !linked.contains(at)).map(|&at| Batch::label(at)).collect();
    if !missed.is_empty() {
        problems.push(format!("it does not link every must-review part: link {} as [words](label)", missed.join(", ")));
    }
    if problems.is_empty() { Ok(spans) } else { Err(problems) }
}
