//! The second look: a fresh run tries to refute a model's findings before they are shown.

#[cfg(test)]
mod tests;

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use schemars::JsonSchema;
use serde::Deserialize;

use super::evidence::{self, Cited};
use super::names::Names;
use super::{brief, causes, grounds, settle};
use crate::agent::gate::{Share, Shown, Task};
use crate::agent::session::{Question, Stop, Work};
use crate::base::text::squeezed;
use crate::show::excerpt::path_on;
use crate::{Challenge, ChallengeState, CriterionState, Finding, Needs, Part, PassOutcome, PassReport};
use crate::{Review, Session, Severity, Side};

const QUESTION: Question = Question { name: "challenge", version: 1, instructions: include_str!("prompt.md") };

/// A prompt lists no more of the findings that have had their challenge.
const EARLIER: usize = 12;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    findings: Vec<Entry>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Entry {
    finding: String,
    reason: String,
    verdict: Verdict,
    citations: Vec<Read>,
    same_as: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Verdict {
    Upheld,
    Refuted,
    Unsure,
}

#[derive(Deserialize, JsonSchema)]
struct Read {
    #[serde(flatten)]
    line: Cited,
    side: Option<Version>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Version {
    Head,
    Base,
}

/// What became of one finding.
struct Ruling {
    id: String,
    challenge: Challenge,
    /// The id of the finding that has the same cause.
    same_as: Option<String>,
}

/// What became of the findings of some passes.
#[derive(Default)]
pub(crate) struct Challenged {
    rulings: Vec<Ruling>,
    /// The runs, under the name of the pass whose report takes them in.
    report: Option<PassReport>,
}

/// Whether a finding of one of these passes must be challenged before it is shown.
pub(crate) fn is_due(finding: &Finding, passes: &[&str]) -> bool {
    is_new(finding, passes) && finding.severity != Severity::Suggestion
}

fn is_new(finding: &Finding, passes: &[&str]) -> bool {
    finding.challenge.is_none() && finding.pass.as_deref().is_some_and(|pass| passes.contains(&pass))
}

/// Challenges the findings that `passes` have added to `review`. Their suggestions go along if a run is made anyway,
/// since they may have the same cause.
pub(crate) fn run(session: &Session, plain: &Review, review: &Review, passes: &[&str]) -> Challenged {
    let Some(pass) = review.findings.iter().find(|it| is_due(it, passes)).and_then(|it| it.pass.as_ref()) else {
        return Challenged::default();
    };
    let work = session.work(pass);
    let is_judged = |finding: &&Finding| is_new(finding, passes) && finding.rule != "claim/unverifiable";
    let (new, earlier): (Vec<&Finding>, Vec<&Finding>) =
        review.findings.iter().filter(|finding| finding.pass.is_some()).partition(is_judged);
    let earlier: Vec<&Finding> = earlier.into_iter().filter(|it| it.challenge.is_some()).take(EARLIER).collect();
    let told: Vec<(&Finding, String)> = new.into_iter().map(|finding| (finding, told(finding))).collect();
    let mut groups = evidence::groups(work.gate, &told, |(_, told)| told);
    groups.retain(|group| group.iter().any(|(finding, _)| is_due(finding, passes)));
    let rulings = work.each(&groups, |group| {
        let judged = catch_unwind(AssertUnwindSafe(|| judge(&work, plain, &earlier, group)));
        let judged = judged.unwrap_or_else(|_| Err(Stop("it broke off".to_owned())));
        judged.unwrap_or_else(|stop| group.iter().map(|(finding, _)| Ruling::unchecked(finding, &stop)).collect())
    });
    let rulings = rulings.into_iter().flatten().collect();
    Challenged { rulings, report: Some(work.finish(PassOutcome::Accepted, None)) }
}

/// All that the second run is told of a finding.
fn told(finding: &Finding) -> String {
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    let place = finding.path.as_ref().map(|path| format!(" at {path}{line}")).unwrap_or_default();
    let mut told = format!("({}{place}): {}\n", finding.rule, squeezed(&finding.message));
    for (label, text) in
        [("why", Some(&finding.why)), ("then", finding.consequence.as_ref()), ("check", Some(&finding.check))]
    {
        text.into_iter().for_each(|text| _ = writeln!(told, "  {label}: {}", squeezed(text)));
    }
    told
}

fn judge(
    work: &Work<'_>,
    plain: &Review,
    earlier: &[&Finding],
    new: &[&(&Finding, String)],
) -> Result<Vec<Ruling>, Stop> {
    let mut task = task(work, plain, new)?;
    if !earlier.is_empty() {
        let listed: String = (1..).zip(earlier).map(|(number, it)| format!("E{number} {}", told(it))).collect();
        task.say("Findings that have been judged already:").data("findings", Share::Related, &listed);
    }
    let listed: String = (1..).zip(new).map(|(number, (_, told))| format!("F{number} {told}")).collect();
    task.say("The findings to judge:").data("findings", Share::Subject, &listed);
    let checked = work.ask(&QUESTION, &task, |answer: Answer| {
        let fault = |entry: &Entry| entry.reason.trim().is_empty().then_some("a verdict has no reason");
        evidence::one_each(answer.findings, ("finding", 'F'), new.len(), |entry| &entry.finding, fault)
    })?;
    let seen = grounds::seen_in_change(work, &task, &checked.shown, &checked.calls);
    let ruling = |(at, entry): (usize, &Result<Entry, Stop>)| {
        let finding = new[at].0;
        let entry = match entry {
            Ok(entry) => entry,
            Err(stop) => return Ruling::unchecked(finding, stop),
        };
        let same = entry.same_as.as_deref().and_then(|label| {
            let (letter, number) = label.trim().split_at_checked(1)?;
            let other = number.parse::<usize>().ok()?.checked_sub(1)?;
            match letter {
                "E" => earlier.get(other).copied(),
                "F" if other != at => new.get(other).map(|(finding, _)| *finding),
                _ => None,
            }
        });
        let challenge = entry.checked(work, plain, finding, &checked.shown, &seen);
        Ruling { id: finding.id.clone(), challenge, same_as: same.map(|other| other.id.clone()) }
    };
    Ok(checked.value.iter().enumerate().map(ruling).collect())
}

fn task<'a>(work: &Work<'a>, plain: &Review, new: &[&(&Finding, String)]) -> Result<Task<'a>, Stop> {
    let is_in_question = |part: &&Part| new.iter().any(|(finding, _)| finding.part.as_ref() == Some(&part.id));
    let parts: Vec<&Part> = plain.parts.iter().filter(is_in_question).collect();
    match brief::pages(work, plain, &parts)?.first() {
        Some(page) => Ok(page.task(work, plain)),
        None => evidence::task_with_diff(work, plain, &[]),
    }
}

impl Entry {
    fn checked(&self, work: &Work<'_>, plain: &Review, finding: &Finding, shown: &Shown, seen: &Names) -> Challenge {
        let cite = |Read { line, side }: &Read| {
            let side = if *side == Some(Version::Base) { Side::Base } else { Side::Head };
            let file = plain.files.iter().find(|file| file.path.lossy() == line.path);
            let path = file.map_or(line.path.clone(), |file| path_on(file, side).to_string());
            shown.cite(work.gate.files(side), side, &path, line.line(), &line.quote).ok()
        };
        let mut citations: Vec<_> = self.citations.iter().filter_map(cite).collect();
        citations.retain(|citation| !grounds::is_idle(work, &finding.message, citation));
        citations.dedup();
        // No line shows that a diff lacks something.
        let is_grounded = !citations.is_empty() || self.verdict == Verdict::Upheld && finding.line.is_none();
        let mut reason = evidence::reason(&self.reason);
        grounds::keep_to(seen, citations.iter(), &mut reason, &mut Vec::new());
        let (state, reason) = match self.verdict {
            Verdict::Unsure => (ChallengeState::Unchecked, format!("a second run could not tell: {reason}")),
            _ if !is_grounded => (ChallengeState::Unchecked, "a second run cited no code that it had read".to_owned()),
            Verdict::Upheld => (ChallengeState::Upheld, reason),
            Verdict::Refuted if grounds::is_hearsay(work, "", &citations) => {
                (ChallengeState::Unchecked, "a second run cited only comments or documentation against it".to_owned())
            }
            Verdict::Refuted => (ChallengeState::Refuted, reason),
        };
        Challenge { state, reason, citations }
    }
}

impl Ruling {
    fn unchecked(finding: &Finding, stop: &Stop) -> Self {
        let reason = format!("a second run gave no answer: {stop}");
        let challenge = Challenge { state: ChallengeState::Unchecked, reason, citations: Vec::new() };
        Self { id: finding.id.clone(), challenge, same_as: None }
    }
}

impl Challenged {
    /// Sets the refuted findings apart, and merges those that have one cause.
    pub fn apply(&self, review: &mut Review) {
        let Some(report) = &self.report else { return };
        if let Some(own) = review.passes.iter_mut().find(|own| own.name == report.name) {
            own.stamps.extend(report.stamps.iter().cloned());
            own.tool_calls.extend(report.tool_calls.iter().cloned());
            let notes: Vec<String> = report.notes.iter().filter(|note| !own.notes.contains(note)).cloned().collect();
            own.notes.extend(notes);
        }
        let place = |review: &Review, id: &str| review.findings.iter().position(|finding| finding.id == id);
        for Ruling { id, challenge, .. } in &self.rulings {
            let Some(at) = place(review, id) else { continue };
            review.findings[at].challenge = Some(challenge.clone());
            if challenge.state == ChallengeState::Refuted {
                let finding = review.findings.remove(at);
                withdraw(review, id, &challenge.reason);
                review.refuted.push(finding);
            }
        }
        for Ruling { id, same_as, .. } in &self.rulings {
            let kept = same_as.as_ref().and_then(|same| review.findings.iter().position(|it| it.covers(same)));
            if let Some((at, kept)) = place(review, id).zip(kept).filter(|(at, kept)| at != kept) {
                let other = review.findings[at].clone();
                causes::absorb(&mut review.findings[kept], other);
                review.findings.remove(at);
            }
        }
        settle(review);
    }
}

/// Two runs that disagree settle no claim and no criterion.
fn withdraw(review: &mut Review, finding: &str, reason: &str) {
    let reason = format!("The model found fault here, and a second run refuted that. {reason}");
    for claim in review.claims.iter_mut().filter(|claim| claim.finding.as_deref() == Some(finding)) {
        claim.verdict.unsettle(Needs::Author);
        claim.verdict.reason.clone_from(&reason);
    }
    for criterion in review.criteria.iter_mut().filter(|each| each.finding.as_deref() == Some(finding)) {
        (criterion.state, criterion.reason) = (CriterionState::CantTell, reason.clone());
    }
}
