//! The `verdicts` pass: tests each claim.

mod check;
mod library;
mod logs;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Deserialize;

use self::check::{Ruling, State};
use self::logs::Logs;
use super::claims;
use super::evidence::{self, Cited};
use super::grounds;
use super::names::Names;
use super::ties::Ties;
use crate::agent::gate::{Batch, Share, Shown};
use crate::agent::session::{Done, Input, Kind, Pass, Question, Stop, Work};
use crate::base::text::squeezed;
use crate::{Background, Citation, Claim, ClaimSource, Evidence, Gate, Library, Needs, Part, PassOutcome, PassReport};
use crate::{Result, Review, Session, Verdict, VerdictState, Within};

pub(super) const PASS: Pass = Pass { name: "verdicts", after: &["claims"], kind: Kind::Comparing, run };

const QUESTION: Question = Question { name: "verdicts", version: 3, instructions: include_str!("prompt.md") };

const OF_STORY: Question = Question { name: "story-verdicts", ..QUESTION };

const NAME_BYTES: usize = 214;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    verdicts: Vec<Entry>,
}

#[derive(Deserialize, JsonSchema)]
struct Entry {
    claim: String,
    #[serde(flatten)]
    ruling: Ruling,
    evidence: Basis,
    library: Option<Named>,
    check: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Basis {
    Change,
    CiLog,
    Memory,
}

#[derive(Deserialize, JsonSchema)]
struct Named {
    name: String,
    repository: Option<String>,
    tag: Option<String>,
}

/// One claim, judged again.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Judged {
    /// The new verdict, for [`Review::set_verdict`]. It is `None` if no answer passed the check.
    pub verdict: Option<Verdict>,
    /// How it went.
    pub report: PassReport,
}

impl Judged {
    fn of(work: Work<'_>, verdict: Result<Verdict, Stop>) -> Result<Self> {
        work.session.options.cancel.check()?;
        Ok(match verdict {
            Ok(verdict) => Self { verdict: Some(verdict), report: work.finish(PassOutcome::Accepted, None) },
            Err(Stop(why)) => Self { verdict: None, report: work.finish(PassOutcome::FellBack, Some(why)) },
        })
    }
}

impl Session {
    /// Judges one claim again in the head and in the logs of `background`, such as a passing check's.
    ///
    /// A model that fails is no error, so the only one is [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn judge(&self, review: &Review, background: &Background, claim: &Claim) -> Result<Judged> {
        let work = self.work(PASS.name);
        let verdict = judge_one(&work, review, background, claim);
        Judged::of(work, verdict)
    }
}

fn run(work: &Work<'_>, input: &Input<'_>) -> Result<Done, Stop> {
    let review = input.review;
    let mut claims = if review.claims.is_empty() { claims::reported(work, input) } else { review.claims.clone() };
    if claims.is_empty() {
        let found = review.passes.iter().find(|pass| pass.name == claims::PASS.name);
        return Ok(Done::skipped(match found {
            Some(pass) if pass.outcome.is_complete() => "there is no claim to judge",
            Some(_) => "the claims pass gave no claim to judge",
            None => "there is no claim to judge, since the claims pass did not run",
        }));
    }
    let done = judge_all(work, &QUESTION, input, &mut claims);
    Ok(done.with(move |review| claims::put(review, &claims)))
}

/// Judges a story's claims in a run of their own, so that no other claim waits for the story.
pub(super) fn of_story(work: &Work<'_>, input: &Input<'_>, mut claims: Vec<Claim>) -> Vec<Claim> {
    judge_all(work, &OF_STORY, input, &mut claims);
    claims
}

fn judge_all(work: &Work<'_>, question: &Question, input: &Input<'_>, claims: &mut [Claim]) -> Done {
    let logs = Logs::of(work.gate, input.background);
    let groups = evidence::groups(work.gate, claims, |claim| &claim.quote);
    let results = work.each(&groups, |group| {
        judge(work, question, input.plain, &logs, group).unwrap_or_else(|stop| vec![Err(stop); group.len()])
    });
    let results: Vec<Result<Verdict, Stop>> = results.concat();
    let done = Done::of_items(&results, "claims");
    for (claim, result) in claims.iter_mut().zip(results) {
        claim.verdict = result.unwrap_or_else(|Stop(reason)| Verdict { reason, ..Verdict::default() });
    }
    done
}

pub(crate) fn judge_one(
    work: &Work<'_>,
    review: &Review,
    background: &Background,
    claim: &Claim,
) -> Result<Verdict, Stop> {
    may_show(work.gate, claim)?;
    judge(work, &QUESTION, review, &Logs::of(work.gate, background), &[claim])?.remove(0)
}

fn judge(
    work: &Work<'_>,
    question: &Question,
    review: &Review,
    logs: &Logs,
    claims: &[&Claim],
) -> Result<Vec<Result<Verdict, Stop>>, Stop> {
    let mut task = evidence::task_with_diff(work, review, &parts_of(review, claims))?;
    let left_out = logs.show(task.say("The claims:").data("claims", Share::Subject, &listed(review, claims)));
    let checked = work.ask(question, &task, |answer: Answer| {
        evidence::one_each(answer.verdicts, ("claim", 'C'), claims.len(), |entry| &entry.claim, Entry::problem)
    })?;
    let seen = grounds::seen_in_change(work, &task, &checked.shown, &checked.calls);
    let read = Read { review, logs, left_out, shown: &checked.shown, seen, ties: Ties::of(work.gate, &checked.shown) };
    let verdict = |(entry, claim): (Result<Entry, Stop>, &&Claim)| {
        Ok(Verdict { stamp: Some(checked.stamp.clone()), ..entry?.checked(claim, work, &read) })
    };
    Ok(checked.value.into_iter().zip(claims).map(verdict).collect())
}

/// What a run had in front of it.
struct Read<'a> {
    review: &'a Review,
    logs: &'a Logs,
    /// How many of each log's first lines did not fit.
    left_out: Vec<u32>,
    shown: &'a Shown,
    seen: Names,
    ties: Ties,
}

/// A rule may have come to withhold the file that a saved claim quotes.
fn may_show(gate: &Gate, claim: &Claim) -> Result<(), Stop> {
    let quoted = claim.path.as_ref().filter(|_| claim.source != ClaimSource::Pipeline);
    match quoted.and_then(|path| Some((path, gate.withholds(path)?))) {
        Some((path, why)) => Err(Stop(format!("a model may not see {path}, since {why}"))),
        None => Ok(()),
    }
}

fn parts_of<'r>(review: &'r Review, claims: &[&Claim]) -> Vec<&'r Part> {
    review.parts.iter().filter(|part| claims.iter().any(|claim| claim.part.as_ref() == Some(&part.id))).collect()
}

/// One line for each claim: its label, where it stands, and its words.
fn listed(review: &Review, claims: &[&Claim]) -> String {
    let line = |(number, claim): (usize, &&Claim)| {
        let source = match claim.source {
            ClaimSource::Pipeline => "a pipeline report",
            ClaimSource::Description => "the description",
            ClaimSource::Comment => "a comment",
            ClaimSource::Story => "a model's story of the change",
            ClaimSource::Reviewer => "text that the reviewer selected",
        };
        let line = claim.line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = claim.path.as_ref().map(|path| format!(", at {path}{line}")).unwrap_or_default();
        let part = review.parts.iter().position(|part| claim.part.as_ref() == Some(&part.id));
        let part = part.map(|at| format!(", about {}", Batch::label(at))).unwrap_or_default();
        squeezed(&format!("C{number} (from {source}{place}{part}): {}", claim.quote)) + "\n"
    };
    (1..).zip(claims).map(line).collect()
}

impl Entry {
    fn problem(&self) -> Option<&'static str> {
        let needs_one = self.ruling.verdict != State::Refuted && self.ruling.needs == Some(Needs::Library);
        self.ruling.problem().or(match &self.library {
            Some(library) if !is_name(library.name.trim()) => Some("a library's name is not that of one package"),
            None if needs_one => Some("a claim that needs a library's source does not name the library"),
            _ => None,
        })
    }

    fn checked(&self, claim: &Claim, work: &Work<'_>, read: &Read<'_>) -> Verdict {
        let Read { review, logs, left_out, shown, seen, ties } = read;
        let cite = |cited: &Cited| match logs.cite(cited, left_out) {
            Some(in_log) => in_log.or_else(|why| cited.in_head(work.gate, shown).map_err(|_| why)),
            None => cited.in_head(work.gate, shown),
        };
        let is_tied = ties.to(claim, review);
        let fault = |citation: &Citation| match citation.within {
            Within::Head if grounds::is_idle(work, &claim.quote, citation) => {
                Some("a cited line is only an import or a header, which shows no behaviour")
            }
            Within::Head if !is_tied(citation) => Some("a cited line is in code that nothing ties to the claim"),
            _ => None,
        };
        let (evidence, needs) = match self.evidence {
            Basis::Change => (Evidence::Change, Needs::Code),
            Basis::CiLog => (Evidence::Change, Needs::CiLog),
            Basis::Memory => (Evidence::Memory, Needs::Code),
        };
        let needs = if self.library.is_some() { Needs::Library } else { needs };
        let mut verdict = self.ruling.checked(claim, evidence, needs, cite, fault);
        if grounds::is_hearsay(work, &claim.quote, &verdict.citations) {
            let called = if verdict.state == VerdictState::Refuted { "refuted" } else { "verified" };
            verdict.reason = format!("The model called it {called}, but cited only comments or documentation.");
            verdict.unsettle(needs);
        }
        if verdict.reason == evidence::reason(&self.ruling.reason) {
            let cited = verdict.citations.iter().chain(&verdict.looked_at);
            match evidence == Evidence::Memory || self.library.is_some() {
                true => grounds::tell_remembered(seen, cited, &mut verdict.reason, &mut verdict.notes),
                false => grounds::keep_to(seen, cited, &mut verdict.reason, &mut verdict.notes),
            }
        }

        // The lines say whether it rests on a log, whatever the answer calls them.
        let lines = if verdict.citations.is_empty() { &verdict.looked_at } else { &verdict.citations };
        let has = |within| evidence != Evidence::Memory && lines.iter().any(|citation| citation.within == within);
        let kinds = [(Within::PassingLog, Evidence::PassingCiLog), (Within::Log, Evidence::CiLog)];
        verdict.evidence = Some(kinds.into_iter().find(|&(within, _)| has(within)).map_or(evidence, |(_, kind)| kind));

        verdict.library = self.library.as_ref().map(Named::library);
        if verdict.library.is_some() && verdict.state == VerdictState::Verified {
            verdict.reason =
                "The model called it verified, but it turns on a library whose source was not read.".into();
            verdict.unsettle(Needs::Library);
        }
        if verdict.state == VerdictState::Unverifiable {
            let named = self.check.as_deref().map(str::trim).filter(|name| !name.is_empty());
            let offered = named.and_then(|name| logs.offered.iter().find(|check| check.eq_ignore_ascii_case(name)));
            if named.is_some() && offered.is_none() {
                verdict.notes.push("the check whose log the model wanted is not among the passing ones".to_owned());
            }
            let only = logs.offered.first().filter(|_| logs.offered.len() == 1 && verdict.needs == Some(Needs::CiLog));
            verdict.log_offer = offered.or(only).cloned();
        }
        verdict
    }
}

impl Named {
    fn library(&self) -> Library {
        let word =
            |text: &Option<String>| text.as_deref().map(str::trim).filter(|text| is_name(text)).map(str::to_owned);
        Library { name: self.name.trim().to_owned(), repository: word(&self.repository), tag: word(&self.tag) }
    }
}

fn is_name(text: &str) -> bool {
    (1..=NAME_BYTES).contains(&text.len()) && !text.contains(char::is_whitespace)
}
