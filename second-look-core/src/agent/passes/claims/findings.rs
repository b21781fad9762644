//! The findings that follow from claims and criteria.

use crate::agent::passes::evidence::clipped;
use crate::base::digest::Digest;
use crate::{Citation, Claim, ClaimSource, Criterion, CriterionState, Evidence, FileChange, Finding, Needs};
use crate::{RepoPath, Review, Severity, Side, VerdictState, Within};

const QUOTE_CHARACTERS: usize = 200;
const CHECKED_PLACES: usize = 3;

/// Makes the review's findings agree with its claims and criteria. One that stays keeps its place in the list.
pub(crate) fn raise(review: &mut Review) {
    let mut raised = Vec::new();
    let mut keep = |finding: Option<Finding>| {
        let id = finding.as_ref().map(|finding| finding.id.clone());
        raised.extend(finding);
        id
    };
    review.claims.iter_mut().for_each(|claim| claim.finding = keep(of_claim(claim, &review.files)));
    review.criteria.iter_mut().for_each(|each| each.finding = keep(of_criterion(each, &review.files)));
    let is_raised = |rule: &str| rule.starts_with("claim/") || rule.starts_with("criterion/");
    review.findings.retain_mut(|finding| match raised.iter().find(|new| new.id == finding.id) {
        // What was learned of a finding holds for as long as its reason does.
        Some(new) if new.why == finding.why && new.message == finding.message => {
            (finding.part, finding.line) = (new.part.clone(), new.line);
            (finding.citations, finding.check) = (new.citations.clone(), new.check.clone());
            true
        }
        Some(new) => {
            *finding = new.clone();
            true
        }
        None => !is_raised(&finding.rule),
    });
    for finding in &mut review.findings {
        finding.same_cause.retain(|other| !is_raised(&other.rule) || raised.iter().any(|new| new.id == other.id));
    }
    raised.retain(|new| review.findings.iter().all(|finding| !finding.covers(&new.id)));
    review.findings.extend(raised);
}

fn of_claim(claim: &Claim, files: &[FileChange]) -> Option<Finding> {
    let verdict = &claim.verdict;
    let said = match claim.source {
        ClaimSource::Pipeline => "The pipeline report",
        ClaimSource::Description => "The description",
        ClaimSource::Comment => "A comment",
        ClaimSource::Story => "The story",
        ClaimSource::Reviewer => "The selected text",
    };
    let library = verdict.library.as_ref().map_or("the library", |library| &library.name);
    let fetch = format!("Fetch the source of {library}, to have the claim judged there.");
    let is_recalled = verdict.evidence == Some(Evidence::Memory);
    let (rule, outcome, action) = match (verdict.state, verdict.needs) {
        (VerdictState::Refuted, _) => (
            "claim/refuted",
            if is_recalled { "which only the model's memory refutes" } else { "which is refuted" },
            match claim.source {
                _ if is_recalled && verdict.library.is_some() => fetch.as_str(),
                ClaimSource::Pipeline => "Do not act on the report's finding until you have seen it for yourself.",
                ClaimSource::Story => "Do not rely on the story here: a model wrote it, not the author.",
                _ => "Change the code or the statement, so that they agree.",
            },
        ),
        // Nobody need act on what a model said and another could not settle.
        _ if claim.source == ClaimSource::Story => return None,
        (VerdictState::Unverifiable, Some(Needs::Library)) if !verdict.evidence.is_some_and(Evidence::is_fetched) => {
            ("claim/unverifiable", "which is not verified", fetch.as_str())
        }
        (VerdictState::Unverifiable, Some(Needs::Code | Needs::Library)) => {
            ("claim/unverifiable", "which is not verified", "Read the code that it is about, or ask the author.")
        }
        _ => return None,
    };
    // Only the author's own words, refuted by lines that were read again, are likely a mistake in the change.
    let is_authors = !matches!(claim.source, ClaimSource::Pipeline | ClaimSource::Story);
    let is_proved = verdict.state == VerdictState::Refuted && !is_recalled;
    let severity = if is_authors && is_proved { Severity::ShouldFix } else { Severity::Suggestion };
    let citations = if verdict.citations.is_empty() { &verdict.looked_at } else { &verdict.citations };
    let own = claim.path.clone().filter(|path| files.iter().any(|file| file.path == *path));
    let label = match verdict.evidence {
        Some(Evidence::Decompiled) => " by decompiled code",
        Some(Evidence::NamedRepository) => " by a repository that the agent named (weaker than pinned source)",
        _ => "",
    };
    let message = format!("{said} says \"{}\", {outcome}{label}", clipped(&claim.quote, QUOTE_CHARACTERS));
    Some(Finding {
        why: verdict.reason.clone(),
        check: to_read(citations),
        action: action.to_owned(),
        pass: Some("verdicts".to_owned()),
        citations: citations.clone(),
        ..placed(
            Finding::new(Digest::new("finding").add(rule).add(&claim.id).short(), rule, severity, message),
            own.map(|path| (path, claim.line)).or_else(|| first_changed(citations, files)),
            &claim.part,
        )
    })
}

fn of_criterion(criterion: &Criterion, files: &[FileChange]) -> Option<Finding> {
    let (rule, outcome) = match criterion.state {
        CriterionState::NotMet => ("criterion/not-met", "which is not met"),
        CriterionState::PartlyMet => ("criterion/partly-met", "which is only partly met"),
        _ => return None,
    };
    let message =
        format!("The issue {} asks \"{}\", {outcome}", criterion.issue, clipped(&criterion.quote, QUOTE_CHARACTERS));
    let id = Digest::new("finding").add(rule).add(&criterion.id).short();
    let citations = [&criterion.implementation[..], &criterion.tests].concat();
    Some(Finding {
        why: criterion.reason.clone(),
        check: to_read(&citations),
        action: "Add what is missing, or say in the description that it is left for later.".to_owned(),
        pass: Some("criteria".to_owned()),
        citations: citations.clone(),
        ..placed(
            Finding::new(id, rule, Severity::ShouldFix, message),
            first_changed(&citations, files),
            &criterion.part,
        )
    })
}

/// A finding with a line is left for `settle` to put on that line's part.
fn placed(finding: Finding, place: Option<(RepoPath, Option<u32>)>, part: &Option<String>) -> Finding {
    let (path, line) = place.map_or((None, None), |(path, line)| (Some(path), line));
    Finding { path, line, side: line.map(|_| Side::Head), part: part.clone().filter(|_| line.is_none()), ..finding }
}

fn first_changed(citations: &[Citation], files: &[FileChange]) -> Option<(RepoPath, Option<u32>)> {
    citations.iter().filter(|citation| citation.within == Within::Head).find_map(|citation| {
        let path = RepoPath::from_text(&citation.path);
        files.iter().any(|file| file.path == path).then_some((path, Some(citation.line)))
    })
}

fn to_read(citations: &[Citation]) -> String {
    let place = |citation: &Citation| match citation.within {
        Within::Log | Within::PassingLog => format!("line {} of the log of {}", citation.line, citation.path),
        Within::Decompiled => format!("{}:{} in the decompiled library", citation.path, citation.line),
        Within::Library => format!("{}:{} in the library", citation.path, citation.line),
        Within::Base | Within::Head => format!("{}:{}", citation.path, citation.line),
    };
    match citations.iter().take(CHECKED_PLACES).map(place).collect::<Vec<_>>() {
        places if places.is_empty() => "No line is cited, so look for yourself.".to_owned(),
        places => format!("Read {}.", places.join(", ")),
    }
}
