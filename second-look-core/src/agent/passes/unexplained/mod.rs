//! The pass `unexplained`: parts that nobody mentioned, and mentioned changes that no part makes.

mod findings;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::description::Description;
use super::names::Names;
use super::{brief, overview};
use crate::agent::gate::{Batch, Share};
use crate::agent::session::{Done, Input, Kind, Pass, Problems, Question, Stop, Work};
use crate::base::text::sentence;
use crate::{Part, Review};

pub(super) static PASS: Pass = Pass { name: "unexplained", after: &[], kind: Kind::Comparing, run };

const QUESTION: Question = Question { name: "unexplained", version: 2, instructions: include_str!("prompt.md") };

/// No more of a diff is compared, so that the passes after this one have runs left.
const PROMPTS: usize = 12;

const UNSHOWN_FILES: usize = 40;
const QUOTE_BYTES: usize = 400;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    parts: Vec<Unmentioned>,
    statements: Vec<Statement>,
}

#[derive(Deserialize, JsonSchema)]
struct Unmentioned {
    /// A label, such as "P3".
    part: String,
    reason: String,
}

#[derive(Deserialize, JsonSchema)]
struct Statement {
    /// Words of the description, copied exactly.
    quote: String,
    reason: String,
}

/// What one prompt found.
#[derive(Default)]
struct Found {
    /// Each by its place, with the reason.
    parts: Vec<(usize, String)>,
    statements: Vec<Statement>,
    /// What was wrong with the items that were dropped.
    slips: Problems,
}

fn run(work: &Work<'_>, input: &Input<'_>) -> Result<Done, Stop> {
    let (review, background, gate) = (input.plain, input.background, work.gate);
    let said = Description::of(gate, review);
    let issues = background.issues.iter().map(|issue| format!("{}: {}\n\n{}", issue.name, issue.title, issue.body));
    let issues: Vec<String> = issues.collect();
    let unread = background.issues_not_read.as_ref().map(|why| format!("the linked issues were not read: {why}"));
    if said.is_empty() && issues.is_empty() {
        let why = unread.map_or("there is no description or linked issue to compare with".to_owned(), |unread| {
            format!("there is no description, and {unread}")
        });
        return Ok(Done::skipped(why));
    }
    let (offered, unshown): (Vec<&Part>, Vec<&Part>) =
        review.parts.iter().partition(|part| part.noise.is_none() && gate.shows(part));
    let mut batches = brief::lean_pages(work, review, &offered, overview::CONTEXT)?;
    if offered.is_empty() || batches.is_empty() {
        return Ok(Done::skipped("the change has no part but noise and withheld files"));
    }
    unread.into_iter().for_each(|unread| work.note(unread));
    let all = batches.len();
    batches.truncate(PROMPTS);
    let unshown = listed(&unshown);

    let answers = work.each(&batches, |page| {
        let (mut task, mut names, batch) = (page.task(work, review), Names::new(), &page.batch);
        if all > 1 {
            task.say(SLICE);
        }
        if !unshown.is_empty() {
            task.say("Changed too, but not to be judged:").data("files", Share::Findings, &unshown);
        }
        issues.iter().for_each(|issue| _ = task.say("A linked issue:").page("issue", Share::Subject, issue));
        issues.iter().fold(names.add(batch.text()).add(&said.seen).add(&unshown), |names, issue| names.add(issue));
        batch.parts.iter().for_each(|&at| overview::name(&mut names, &review.parts[at]));
        let found = work.ask(&QUESTION, &task, |answer| check(answer, review, batch, &said, &names))?.value;
        work.note_slips(&found.slips);
        Ok(found)
    });

    let mut found = Vec::new();
    let mut seen = BTreeSet::new();
    for (at, reason) in answers.iter().flatten().flat_map(|found| &found.parts).filter(|(at, _)| seen.insert(*at)) {
        found.push(findings::of_part(&review.parts[*at], reason));
    }
    // A change is lacking only if every slice of the diff lacks it.
    let wholes: Vec<&Found> = answers.iter().flatten().collect();
    if wholes.len() == all {
        let mut kept: Vec<&str> = Vec::new();
        for Statement { quote, reason } in &wholes[0].statements {
            let is_same = |other: &str| other.contains(quote) || quote.contains(other);
            let lacks = |found: &&Found| found.statements.iter().any(|other| is_same(&other.quote));
            if wholes.iter().all(lacks) && !kept.iter().copied().any(is_same) {
                kept.push(quote);
                found.push(findings::of_statement(quote, reason));
            }
        }
    } else if !wholes.is_empty() {
        work.note("no statement of the description is reported as lacking, since not all of the diff was compared");
    }
    let done = match all > PROMPTS && wholes.len() == PROMPTS {
        true => Done::partial(format!("the diff would take {all} prompts, and only the first {PROMPTS} were run")),
        false => Done::of(&answers),
    };
    Ok(done.with(move |review| review.findings.extend(found.iter().cloned())))
}

const SLICE: &str = "That is one slice of the diff. The other slices are compared apart, so take the description to cover any \
                     part that plausibly serves it. List every statement that this slice does not fulfil: only those \
                     that all slices list are reported.";

fn check(
    answer: Answer,
    review: &Review,
    batch: &Batch,
    description: &Description,
    names: &Names,
) -> Result<Found, Problems> {
    let (mut found, mut problems) = (Found::default(), Problems::new());
    let judged: Vec<usize> = batch.parts.iter().copied().filter(|&at| review.parts[at].noise.is_none()).collect();
    for Unmentioned { part: label, reason } in answer.parts {
        let at = overview::place(&label, review, &judged, &mut problems);
        found.parts.extend(at.and_then(|at| Some((at, overview::reason(&reason, &label, names, &mut problems)?))));
    }
    for Statement { quote, reason } in answer.statements {
        match description.meant(&quote) {
            None => problems.push(format!("a quote is not in the description: {quote}")),
            Some(quote) if quote.len() > QUOTE_BYTES => {
                problems.push(format!("a quote is longer than one statement: {quote}"))
            }
            Some(quote) => {
                let reason = overview::reason(&reason, &quote, names, &mut problems);
                found
                    .statements
                    .extend(reason.map(|reason| Statement { quote: sentence(&quote, QUOTE_BYTES), reason }));
            }
        }
    }
    let is_void = found.parts.is_empty() && found.statements.is_empty() && !problems.is_empty();
    if is_void { Err(problems) } else { Ok(Found { slips: problems, ..found }) }
}

/// The files of the parts that the model does not see, each with the reason.
fn listed(parts: &[&Part]) -> String {
    let why = |part: &Part| part.noise.as_ref().map_or("withheld".to_owned(), |noise| noise.label.to_string());
    let files = parts.iter().flat_map(|part| part.paths.iter().map(move |path| format!("{path} ({})\n", why(part))));
    let files: BTreeSet<String> = files.collect();
    let more = (files.len() > UNSHOWN_FILES).then(|| format!("and {} more", files.len() - UNSHOWN_FILES));
    files.into_iter().take(UNSHOWN_FILES).chain(more).collect()
}
