//! Claims and their verdicts.

use second_look_engine::{Claim, ClaimSource, Evidence, Needs, PassReport, Reviewed, Verdict, VerdictState};

use super::evidence::{self, cited, tally};
use crate::render::outline::{Entry, Outline};
use crate::render::page::style::{ADDED, FAINT, GRAVE, PLACE, PLAIN, STRONG, WARNING};
use crate::render::report::Report;
use crate::render::{agent, library};

const STATES: [&str; 4] = ["refuted", "unverifiable", "verified", "not checked"];

/// Unless all is asked for, a claim is listed only if it says what no finding and no tally does.
pub(super) fn write(outline: &mut Outline, report: &Report<'_>) {
    let is_asked = report.options.all || report.is_narrowed();
    let has_offer = |verdict: &Verdict| verdict.offer.is_some() || verdict.log_offer.is_some() || verdict.on_request;
    let is_open = |claim: &Claim| {
        claim.verdict.state == VerdictState::Unverifiable
            && claim.finding.is_none()
            && claim.source != ClaimSource::Story
    };
    let is_listed = |claim: &Claim| is_asked || has_offer(&claim.verdict) || is_defect(claim) || is_open(claim);
    let numbered = (1..).zip(&report.review.claims).filter(|(_, claim)| report.is_about(&claim.part));
    let claims: Vec<(usize, &Claim)> = numbered.filter(|(_, claim)| is_listed(claim)).collect();
    if claims.is_empty() {
        return;
    }
    outline.heading("Claims", &tally(&STATES, claims.iter().map(|(_, claim)| state(claim).1)));
    for (number, claim) in claims {
        entry(outline, report, number, claim, is_asked || claim.verdict.on_request || is_defect(claim));
    }
}

/// `claims: 1 refuted, 3 verified`, and the same of the story's.
pub(super) fn tallies(report: &Report<'_>) -> impl Iterator<Item = String> {
    [("claims", false), ("the story's claims", true)].into_iter().filter_map(|(name, of_story)| {
        let own = report.review.claims.iter().filter(|claim| (claim.source == ClaimSource::Story) == of_story);
        Some(tally(&STATES, own.map(|claim| state(claim).1)))
            .filter(|it| !it.is_empty())
            .map(|it| format!("{name}: {it}"))
    })
}

/// One claim in full, after a request that `pass` tells of has judged it again.
pub fn one(reviewed: &Reviewed, id: &str, pass: &PassReport) -> Outline {
    let (mut outline, report) = (Outline::default(), Report::new(reviewed, true));
    for (number, claim) in (1..).zip(&reviewed.review.claims).filter(|(_, claim)| claim.id == id) {
        outline.heading("Claim", pass.reason.as_ref().map_or("", |_| "not judged again"));
        entry(&mut outline, &report, number, claim, true);
    }
    pass.notes.iter().for_each(|note| outline.entry(1, Entry::new(FAINT, note)));
    outline
}

/// A pipeline report's claim is that something is wrong, so a verified one is no good news.
fn is_defect(claim: &Claim) -> bool {
    claim.source == ClaimSource::Pipeline && claim.verdict.state == VerdictState::Verified
}

fn state(claim: &Claim) -> (anstyle::Style, &'static str) {
    match claim.verdict.state {
        VerdictState::Verified => (if is_defect(claim) { GRAVE } else { ADDED }, "verified"),
        VerdictState::Refuted => (GRAVE, "refuted"),
        VerdictState::Unverifiable => (if claim.finding.is_some() { WARNING } else { FAINT }, "unverifiable"),
        _ => (FAINT, "not checked"),
    }
}

fn entry(outline: &mut Outline, report: &Report<'_>, number: usize, claim: &Claim, is_full: bool) {
    let (name, verdict, (style, word)) = (format!("C{number}"), &claim.verdict, state(claim));
    let source = match claim.source {
        ClaimSource::Pipeline => "the pipeline report",
        ClaimSource::Description => "the description",
        ClaimSource::Comment => "a comment",
        ClaimSource::Story => "the story",
        _ => "your selection",
    };
    let line = claim.line.map(|line| format!(":{line}")).unwrap_or_default();
    let place = claim.path.as_ref().map(|path| format!(" at {path}{line}")).unwrap_or_default();
    let mut remarks = vec![format!("{source}{place}")];
    remarks.extend(evidence::links(report, &claim.part, &claim.finding));
    let quote = format!("\"{}\"", report.brief(&claim.quote));
    let entry = Entry::new(STRONG, &name).and(style, format!("{word}:")).and(PLAIN, quote);
    outline.entry(0, entry.and(FAINT, format!("({})", remarks.join("; "))));

    match verdict.state {
        VerdictState::NotChecked => outline.entry(1, Entry::new(FAINT, &verdict.reason)),
        // Its finding has the reason.
        _ if !is_full && claim.finding.is_some() => {}
        VerdictState::Unverifiable if verdict.evidence == Some(Evidence::Change) => {
            outline.entry(1, Entry::new(FAINT, "Why:").and(PLAIN, &verdict.reason));
        }
        _ => {
            let evidence = Entry::new(FAINT, format!("By {}:", source_of(verdict)));
            outline.entry(1, evidence.and(PLAIN, &verdict.reason));
            verdict.citations.iter().for_each(|each| outline.entry(1, cited(report, "Cites", each)));
        }
    }
    if is_full {
        verdict.looked_at.iter().for_each(|each| outline.entry(1, cited(report, "Looked at", each)));
    }
    verdict.needs.iter().for_each(|&needs| outline.entry(1, Entry::new(FAINT, settled_by(needs, verdict))));
    verdict.notes.iter().for_each(|note| outline.entry(1, Entry::new(WARNING, "Note:").and(PLAIN, note)));
    if let Some(check) = &verdict.log_offer {
        let entry = Entry::new(STRONG, "Offer:").and(PLAIN, format!("the log of the passing check \"{check}\"."));
        let command = format!("second-look ask verify {name} --read-log");
        outline.entry(1, entry.and(PLAIN, "To take it:").and(PLACE, command));
    }
    match (&verdict.fetched, &verdict.offer) {
        (Some(fetched), _) => library::fetched(outline, 1, fetched),
        (None, Some(offer)) => library::offer(outline, 1, offer, &name),
        (None, None) => {}
    }
    if let Some(stamp) = verdict.stamp.as_ref().filter(|_| report.options.all && verdict.on_request) {
        outline.entry(1, Entry::new(FAINT, agent::stamp(stamp)));
    }
}

fn source_of(verdict: &Verdict) -> &'static str {
    match verdict.evidence {
        Some(Evidence::CiLog) => "a failed check's log",
        Some(Evidence::PassingCiLog) => "a passing check's log",
        Some(Evidence::Library) => "the library's source",
        Some(Evidence::NamedRepository) => "a repository that the agent named",
        Some(Evidence::Decompiled) => "decompiled code",
        Some(Evidence::Memory) => "the model's memory",
        _ => "the change",
    }
}

fn settled_by(needs: Needs, verdict: &Verdict) -> String {
    let what = match (needs, &verdict.library) {
        (Needs::Library, _) if verdict.evidence.is_some_and(Evidence::is_fetched) => {
            "More of a library's source".into()
        }
        (Needs::Library, Some(library)) => format!("The source of {}", library.name),
        (Needs::Library, None) => "A library's source".into(),
        (Needs::Code, _) => "Reading the code".into(),
        (Needs::CiLog, _) => "A CI log".into(),
        (Needs::Run, _) => "A sandboxed run".into(),
        (Needs::Author, _) => "The author".into(),
        _ => "Something outside the repository".into(),
    };
    format!("{what} could settle it.")
}
