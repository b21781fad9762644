//! The ask `cover`: the tests and manual checks that exercise a part.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Asking, Found, Row};
use crate::agent::gate::Share;
use crate::agent::passes::description::Description;
use crate::agent::passes::evidence::{self, Cited};
use crate::agent::passes::grounds;
use crate::agent::session::{Question, Stop, Work};
use crate::{Span, ToolCall};

pub(super) const ASK: Row = Row {
    name: "cover",
    title: "Cover",
    description: "The tests, and the reported manual checks, that exercise a part",
    takes_claim: false,
    run,
};

const QUESTION: Question = Question { name: "cover", version: 4, instructions: include_str!("cover.md") };

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Answer {
    tests: Vec<Cited>,
    manual_checks: Vec<String>,
}

fn run(work: &Work<'_>, asking: &Asking<'_>) -> Result<Found, Stop> {
    let description = Description::of(work.gate, asking.review);
    let mut task = evidence::task_with_diff(work, asking.review, &[asking.part])?;
    task.say("The part:").data("part", Share::Subject, &evidence::listed(asking.review, &[asking.part]));
    let checked = work.ask_citing(&QUESTION, &task, |answer: Answer, shown| {
        let (tests, mut problems) = evidence::sifted(&answer.tests, |cited| {
            let named = |why: &str| format!("{why}: {}:{}", cited.path, cited.line);
            let citation = cited.in_head(work.gate, shown).map_err(|why| named(&why))?;
            let is_in_test = grounds::is_in_test(work, &citation);
            is_in_test.then_some(citation).ok_or_else(|| named("a line that is cited as a test is in none"))
        });
        let mut manual_checks = Vec::new();
        for quote in &answer.manual_checks {
            match description.manual_check(quote) {
                Ok(quote) => manual_checks.push(quote),
                Err(why) => problems.push(format!("{why}: {quote}")),
            }
        }
        let is_void = tests.is_empty() && manual_checks.is_empty() && !problems.is_empty();
        if is_void { Err(problems) } else { Ok((tests, manual_checks, problems)) }
    })?;
    let (citations, manual_checks, slips) = checked.value;
    work.note_slips(&slips);
    let counted = |count: usize, noun: &str| match count {
        0 => format!("no {noun}"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    };
    let text = match (citations.len(), manual_checks.len()) {
        (0, 0) => "None found.".to_owned(),
        (tests, checks) => format!("Found {} and {}.", counted(tests, "test"), counted(checks, "manual check")),
    };
    Ok(Found { text: vec![Span::Text { text }], citations, manual_checks, tells_where: true, claim: None })
}

/// Where the model looked, by the gate's own record and not by its word.
pub(super) fn looked_in(calls: &[ToolCall]) -> Vec<String> {
    let mut places = vec!["the diff and the description".to_owned()];
    for call in calls.iter().filter(|call| call.refused.is_none()) {
        let place = match (call.tool.as_str(), call.target.as_str()) {
            ("search", text) => format!("a search for \"{text}\""),
            ("find_uses", name) => format!("the uses of {name}"),
            ("list_files", "" | ".") => "the list of the root folder".to_owned(),
            ("list_files", folder) => format!("the list of {folder}"),
            (_, path) => path.to_owned(),
        };
        places.extend((!places.contains(&place)).then_some(place));
    }
    places
}
