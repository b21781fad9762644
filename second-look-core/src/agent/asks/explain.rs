//! The ask `explain`: what a part does, and why it matters here.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Asking, Found, Row};
use crate::agent::gate::{self, Share, tokens};
use crate::agent::passes::names::Names;
use crate::agent::passes::story::spans;
use crate::agent::passes::{brief, overview};
use crate::agent::session::{Problems, Question, Stop, Work};
use crate::show::excerpt;
use crate::{Citation, ExcerptLine, Gate, Passage, Review, Side};

pub(super) const ASK: Row = Row {
    name: "explain",
    title: "Explain",
    description: "What a part does, and why it matters here",
    takes_claim: false,
    run,
};

const QUESTION: Question = Question { name: "explain", version: 3, instructions: include_str!("explain.md") };

/// No more of the other parts are shown.
const OTHERS: usize = 30;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    explanation: String,
    lines: Vec<Cited>,
}

#[derive(Deserialize, JsonSchema)]
struct Cited {
    path: String,
    side: Side,
    line: u32,
    quote: String,
}

fn run(work: &Work<'_>, asking: &Asking<'_>) -> Result<Found, Stop> {
    let (gate, review, part) = (work.gate, asking.review, asking.part);
    let (own, mut others): (Vec<usize>, Vec<usize>) =
        (0..review.parts.len()).partition(|&at| review.parts[at].id == part.id);
    let (mut task, mut names) = overview::task(work, review, &own, |at| overview::line(review, at))?;
    others.retain(|&at| gate.shows(&review.parts[at]) && !overview::sinks(&review.parts[at]));
    others.truncate(OTHERS);
    others.iter().for_each(|&at| overview::name(&mut names, &review.parts[at]));
    if !overview::sinks(part) && brief::whole(work, review)?.is_some() {
        task.say("Explain only the part listed above. The rest of the diff is context.");
    } else if !others.is_empty() {
        let list: String = others.iter().map(|&at| overview::line(review, at) + "\n").collect();
        let (diff, _) = overview::sketch(gate, review, &others)?;
        let rest = if tokens(diff.text()) < task.room(Share::Subject) { diff.text() } else { &list };
        task.say("Explain only the part listed above. Other parts of the change, for context only:");
        task.data("other parts", Share::Subject, rest);
        names.add(rest);
    }
    let read = |file: &_, side| gate.changed_text(file, side);
    let shown = excerpt::passages(review, &[part], overview::CONTEXT, &work.session.options.cancel, &read)?;
    let shown: Vec<Passage> = shown.into_iter().flat_map(|excerpt| excerpt.passages).collect();
    Ok(work.ask(&QUESTION, &task, |answer| check(answer, gate, review, &shown, &names))?.value)
}

fn check(answer: Answer, gate: &Gate, review: &Review, shown: &[Passage], names: &Names) -> Result<Found, Problems> {
    let (mut citations, mut problems) = (Vec::new(), Problems::new());
    let text = spans::read(&answer.explanation, review, &[], names, &mut problems);
    if answer.lines.is_empty() && !shown.is_empty() {
        problems.push("it cites no line of the part".to_owned());
    }
    let mut wrong = Problems::new();
    for cited in &answer.lines {
        match cite(cited, gate, review, shown) {
            Ok(citation) => citations.extend((!citations.contains(&citation)).then_some(citation)),
            Err(why) => wrong.push(format!("{why}: {}:{}", cited.path, cited.line)),
        }
    }
    problems.extend(wrong.into_iter().filter(|_| citations.is_empty()));
    if problems.is_empty() { Ok(Found { text, citations, ..Found::default() }) } else { Err(problems) }
}

fn cite(cited: &Cited, gate: &Gate, review: &Review, shown: &[Passage]) -> Result<Citation, String> {
    let Cited { path, side, line, quote } = cited;
    let number = |each: &ExcerptLine| if *side == Side::Base { each.base } else { each.head };
    let holds = |passage: &Passage, line: u32| passage.lines.iter().any(|each| number(each) == Some(line));
    let not_shown = || "a cited line is not one that the part shows on that side".to_owned();
    let passage = shown.iter().find(|passage| passage.path.to_string() == *path && holds(passage, *line));
    let passage = passage.ok_or_else(not_shown)?;
    let file = review.files.iter().find(|file| file.path == passage.path).ok_or_else(not_shown)?;
    let text = gate.changed_text(file, *side).map_err(|error| error.to_string())?;
    let citation = gate::cite_near(&text, (*side).into(), path, *line, quote, |line| holds(passage, line))?;
    (holds(passage, citation.line) && holds(passage, citation.to)).then_some(citation).ok_or_else(not_shown)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::About;
    use crate::agent::passes::overview::testing::shop;
    use crate::agent::session::testing::Scripted;
    use crate::*;

    fn explained(explanation: &'static str, cited: (&'static str, &'static str, u32, &'static str)) -> AskAnswer {
        let (path, side, line, quote) = cited;
        let lines = json!([{ "path": path, "side": side, "line": line, "quote": quote }]);
        let agent = Scripted::new(move |_, _| json!({ "explanation": explanation, "lines": lines }));
        let (plain, session) = agent.session(&shop(), SessionOptions::new());
        let part = plain.parts.iter().find(|part| part.name == "total in cart.py").unwrap();
        let answer = session.ask(&plain, &Background::new(), "explain", About::Part(&part.id)).unwrap().answer;
        assert!(!agent.prompts()[0].task().contains("canary"));
        answer
    }

    #[test]
    fn it_cites_either_side_and_may_name_what_other_parts_show() {
        let answer = explained("It takes what `checkout` gives.", ("cart.py", "base", 1, "def total(items):"));
        assert_eq!(answer.text[1], Span::Code { text: "checkout".to_owned() });
        assert_eq!((answer.citations[0].within, answer.citations[0].line), (Within::Base, 1));
        assert_eq!(explained("It adds.", ("cart.py", "head", 4, "return sum(items)")).citations[0].line, 4);
    }

    #[test]
    fn an_invented_name_line_side_or_quote_fails() {
        for (explanation, cited) in [
            ("It calls `refund`.", ("cart.py", "head", 2, "if coupon:")),
            ("It adds at cart.py:90.", ("cart.py", "head", 2, "if coupon:")),
            ("It adds.", ("cart.py", "base", 2, "if coupon:")),
            ("It adds.", ("cart.py", "head", 2, "if refund:")),
            ("It adds.", ("mail.py", "head", 1, "TIMEOUT = 3")),
        ] {
            let answer = explained(explanation, cited);
            assert_eq!(answer.report.outcome, PassOutcome::FellBack, "{cited:?}");
            assert!(answer.text.is_empty() && answer.citations.is_empty());
        }
    }
}
