//! The plain check of one verdict.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::agent::passes::claims::{has_marker, without_markers};
use crate::agent::passes::evidence::{self, Cited};
use crate::{Citation, Claim, ClaimSource, Evidence, Needs, Verdict, VerdictState};

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum State {
    Verified,
    Refuted,
    Unverifiable,
}

// What an answer says of a claim, whatever it could read. A doc comment would go into the schema.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Ruling {
    pub reason: String,
    pub verdict: State,
    pub citations: Vec<Cited>,
    pub looked_at: Vec<Cited>,
    pub needs: Option<Needs>,
}

impl Ruling {
    /// What only another answer can mend.
    pub fn problem(&self) -> Option<&'static str> {
        if self.reason.trim().is_empty() {
            return Some("a verdict has no reason");
        }
        let is_open = self.verdict == State::Unverifiable && self.needs.is_none();
        is_open.then_some("an unverifiable claim does not say what would settle it")
    }

    /// The verdict that the citations bear out. `cite` reads one again, and `fault` says why it
    /// shows nothing. A bad one is dropped. `needs` is what a void verdict needs.
    pub fn checked(
        &self,
        claim: &Claim,
        evidence: Evidence,
        needs: Needs,
        cite: impl Fn(&Cited) -> Result<Citation, String>,
        fault: impl Fn(&Citation) -> Option<&'static str>,
    ) -> Verdict {
        let telling = |cited: &Cited| cite(cited).and_then(|it| fault(&it).map_or(Ok(it), |why| Err(why.to_owned())));
        let (citations, wrong) = evidence::sifted(&self.citations, telling);
        let (looked_at, unseen) = evidence::sifted(&self.looked_at, &cite);
        let dropped = |why: &String| format!("a line that the model says it looked at was dropped, since {why}");
        let (state, called) = match self.verdict {
            State::Refuted => (VerdictState::Refuted, "The model called it refuted"),
            _ => (VerdictState::Verified, "The model called it verified"),
        };
        let mut verdict = Verdict {
            state,
            reason: evidence::reason(&self.reason),
            evidence: Some(evidence),
            citations,
            looked_at,
            notes: unseen.iter().map(dropped).collect(),
            ..Verdict::default()
        };
        // The model's reason goes with a void verdict, since it may rest on what was made up.
        let void = match (self.verdict, wrong.first()) {
            (State::Unverifiable, _) => {
                verdict.notes.extend(wrong.iter().map(dropped));
                verdict.unsettle(self.needs.unwrap_or(needs));
                None
            }
            (_, Some(why)) if verdict.citations.is_empty() => Some(format!("{called}, but {why}.")),
            (State::Verified, _) if evidence == Evidence::Memory => {
                Some(format!("{called} from memory, and memory never verifies."))
            }
            _ if evidence == Evidence::Memory => {
                verdict.set_citations_aside();
                None
            }
            _ if verdict.citations.is_empty() => Some(format!("{called}, but cited no line.")),
            _ if verdict.citations.iter().all(|citation| restates(citation, claim)) => {
                Some(format!("{called}, but cited only the claim's own words."))
            }
            _ => {
                verdict.notes.extend(wrong.iter().map(|why| format!("a citation was dropped, since {why}")));
                None
            }
        };
        if let Some(reason) = void {
            verdict.reason = reason;
            verdict.unsettle(needs);
        }
        verdict
    }
}

impl Verdict {
    /// Makes it unverifiable.
    pub(crate) fn unsettle(&mut self, needs: Needs) {
        (self.state, self.needs) = (VerdictState::Unverifiable, Some(needs));
        self.set_citations_aside();
    }

    fn set_citations_aside(&mut self) {
        let mut citations = std::mem::take(&mut self.citations);
        citations.retain(|citation| !self.looked_at.contains(citation));
        self.looked_at.splice(..0, citations);
    }
}

/// Whether a citation is only the comment that makes the claim, or one that says the same.
fn restates(citation: &Citation, claim: &Claim) -> bool {
    let words = without_markers(&citation.quote);
    let is_own_comment = claim.source == ClaimSource::Comment
        && claim.path.as_ref().is_some_and(|path| path.to_string() == citation.path)
        && claim.line.is_some_and(|line| (citation.line..=citation.to).contains(&line) || words.contains(' '));
    let is_comment = has_marker(&citation.quote);
    citation.within == crate::Within::Head
        && (claim.quote == words
            || (is_comment || is_own_comment) && claim.quote.contains(&words)
            || is_comment && words.contains(&claim.quote))
}
