//! The `criteria` pass: compares the change with what its linked issues ask for.

#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Deserialize;

use super::claims::QUOTE_CHARACTERS;
use super::description::Description;
use super::evidence::{self, Cited};
use super::grounds;
use super::names::Names;
use crate::agent::gate::{Share, Shown};
use crate::agent::session::{Done, Input, Kind, Pass, Question, Stop, Work};
use crate::base::digest::Digest;
use crate::review::parts::Ids;
use crate::{Criterion, CriterionState, RepoPath, Review};

pub(super) const PASS: Pass = Pass { name: "criteria", after: &[], kind: Kind::Comparing, run };

const QUESTION: Question = Question { name: "criteria", version: 3, instructions: include_str!("prompt.md") };

#[derive(Deserialize, JsonSchema)]
struct Answer {
    criteria: Vec<Entry>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Entry {
    criterion: String,
    reason: String,
    state: State,
    implementation: Vec<Cited>,
    tests: Vec<Cited>,
    manual_checks: Vec<String>,
    only_a_person_can_see: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum State {
    Met,
    PartlyMet,
    NotMet,
    CantTell,
    NeedsManualCheck,
}

fn run(work: &Work<'_>, input: &Input<'_>) -> Result<Done, Stop> {
    if let Some(why) = &input.background.issues_not_read {
        return Ok(Done::fell_back(format!("the linked issues are not known: {why}")));
    }
    let (mut ids, mut criteria) = (Ids::default(), Vec::new());
    for issue in &input.background.issues {
        for (line, quote) in &issue.criteria {
            let quote = evidence::clipped(&work.gate.redacted(quote), QUOTE_CHARACTERS);
            let mut content = Digest::new("criterion");
            content.add(&issue.name).add(&quote);
            let id = ids.next(content);
            criteria.push(Criterion { id, issue: issue.name.clone(), line: *line, quote, ..Criterion::default() });
        }
    }
    if criteria.is_empty() {
        return Ok(Done::skipped("no linked issue lists criteria"));
    }
    let description = Description::of(work.gate, input.review);
    let groups = evidence::groups(work.gate, &criteria, |criterion| &criterion.quote);
    let results = work.each(&groups, |group| {
        judge(work, input, &description, group).unwrap_or_else(|stop| vec![Err(stop); group.len()])
    });
    let results: Vec<Result<Criterion, Stop>> = results.concat();
    let done = Done::of_items(&results, "criteria");
    for (criterion, result) in criteria.iter_mut().zip(results) {
        *criterion = result.unwrap_or_else(|Stop(reason)| Criterion { reason, ..criterion.clone() });
    }
    Ok(done.with(move |review| review.criteria.clone_from(&criteria)))
}

fn judge(
    work: &Work<'_>,
    input: &Input<'_>,
    description: &Description,
    criteria: &[&Criterion],
) -> Result<Vec<Result<Criterion, Stop>>, Stop> {
    let mut task = evidence::task_with_diff(work, input.review, &[])?;
    task.say("The criteria:");
    // Each has a block of its own, so that an HTML comment left open in one hides no other.
    for (number, each) in (1..).zip(criteria) {
        task.page("criterion", Share::Subject, &format!("A{number} (of {}): {}", each.issue, each.quote));
    }
    for issue in input.background.issues.iter().filter(|issue| criteria.iter().any(|each| each.issue == issue.name)) {
        task.say("An issue in full, which shows what its criteria mean:");
        task.page("issue", Share::Related, &format!("{}: {}\n\n{}", issue.name, issue.title, issue.body));
    }
    let checked = work.ask(&QUESTION, &task, |answer: Answer| {
        let fault = |entry: &Entry| entry.reason.trim().is_empty().then_some("a criterion has no reason");
        evidence::one_each(answer.criteria, ("criterion", 'A'), criteria.len(), |entry| &entry.criterion, fault)
    })?;
    let seen = grounds::seen_in_change(work, &task, &checked.shown, &checked.calls);
    let judged = checked.value.into_iter().zip(criteria).map(|(entry, criterion)| {
        let judged = entry?.checked(work, input.review, description, criterion, &checked.shown, &seen);
        Ok(Criterion { stamp: Some(checked.stamp.clone()), ..judged })
    });
    Ok(judged.collect())
}

impl Entry {
    fn checked(
        &self,
        work: &Work<'_>,
        review: &Review,
        description: &Description,
        asked: &Criterion,
        shown: &Shown,
        seen: &Names,
    ) -> Criterion {
        let cite = |cited: &Cited| match cited.in_head(work.gate, shown)? {
            citation if grounds::is_idle(work, &asked.quote, &citation) => {
                Err("a cited line is only an import or a header, which shows no behaviour".to_owned())
            }
            citation => Ok(citation),
        };
        let (implementation, mut wrong) = evidence::sifted(&self.implementation, cite);
        let (mut tests, wrong_tests) = evidence::sifted(&self.tests, cite);
        wrong.extend(wrong_tests);
        let mut manual_checks = Vec::new();
        for quote in &self.manual_checks {
            match description.manual_check(quote) {
                Ok(quote) => manual_checks.push(quote),
                Err(why) => wrong.push(why.to_owned()),
            }
        }
        let cited_tests = tests.len();
        tests.retain(|citation| grounds::is_in_test(work, citation));
        let mut notes = Vec::new();
        notes.extend((tests.len() < cited_tests).then(|| "a line that was cited as a test is in none".to_owned()));

        let (state, called) = match self.state {
            State::Met => (CriterionState::Met, "met"),
            State::PartlyMet => (CriterionState::PartlyMet, "partly met"),
            State::NotMet => (CriterionState::NotMet, "not met"),
            State::CantTell => (CriterionState::CantTell, "unclear"),
            State::NeedsManualCheck => (CriterionState::NeedsManualCheck, "one for a manual check"),
        };
        let is_unseen = self.only_a_person_can_see && manual_checks.is_empty();
        let is_bare = implementation.is_empty() && tests.is_empty() && manual_checks.is_empty();
        let is_alone = tests.is_empty() && manual_checks.is_empty();
        let reason = evidence::reason(&self.reason);
        // The model's reason goes with a void answer, since it may rest on what was made up.
        let void = wrong.first().filter(|_| is_bare || is_unseen);
        notes.extend(wrong.iter().filter(|_| void.is_none()).map(|why| format!("a citation was dropped, since {why}")));
        let (state, mut reason) = match (self.state, void) {
            (_, Some(why)) => (CriterionState::CantTell, format!("The model called it {called}, but {why}.")),
            (State::Met | State::CantTell, None) if is_unseen => {
                notes.push("only a person can see this, and the description reports no such check".to_owned());
                (CriterionState::NeedsManualCheck, reason)
            }
            (State::Met | State::PartlyMet, None) if is_bare => {
                (CriterionState::CantTell, format!("The model called it {called}, but gave no evidence."))
            }
            (State::Met | State::PartlyMet, None)
                if is_alone && grounds::is_hearsay(work, &asked.quote, &implementation) =>
            {
                let why = "cited only comments or documentation";
                (CriterionState::CantTell, format!("The model called it {called}, but {why}."))
            }
            _ => (state, reason),
        };
        if reason == evidence::reason(&self.reason) {
            grounds::keep_to(seen, implementation.iter().chain(&tests), &mut reason, &mut notes);
        }
        let mut cited = implementation.iter().chain(&tests);
        let part = cited.find_map(|each| evidence::part_at(review, &RepoPath::from_text(&each.path), Some(each.line)));
        let part = part.map(|part| part.id.clone());
        Criterion { state, reason, implementation, tests, manual_checks, part, notes, ..asked.clone() }
    }
}
