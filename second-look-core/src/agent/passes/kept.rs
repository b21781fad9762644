//! Keeps what an agent was paid for, for as long as the lines that it rests on are unchanged.

use std::collections::{BTreeSet, HashMap};

use super::settle;
use crate::base::text::squeezed;
use crate::show::versions::shown_lines;
use crate::{
    AskAnswer, Cancel, Challenge, Change, Citation, Claim, ClaimSource, Finding, NotDone, PassOutcome, Passes,
    RepoPath, Review, Side, Span, VerdictState, Within,
};

/// Gives the number that a line of an earlier review has now, if it and its neighbours are unchanged.
pub type Follow<'a> = &'a dyn Fn(&RepoPath, Side, u32) -> Option<u32>;

impl Review {
    /// Whether a pass or a request has added anything to it.
    pub fn has_results(&self) -> bool {
        self.passes.iter().any(|pass| pass.outcome == PassOutcome::Accepted)
            || self.findings.iter().any(|finding| finding.pass.is_some())
            || !self.claims.is_empty()
            || !self.answers.is_empty()
    }

    /// Says that no model looked for some kind of defect, if an agent has worked on it and that is so.
    pub fn defects_not_sought(&self) -> Option<NotDone> {
        let has_looked =
            |name: &&str| self.passes.iter().any(|it| it.name == *name && it.outcome != PassOutcome::FellBack);
        let missing: Vec<&str> = Passes::specialists().names().filter(|name| !has_looked(name)).collect();
        let sought = match missing[..] {
            _ if self.passes.is_empty() => return None,
            [] => return None,
            ["security"] => "security holes",
            [_] => "defects other than security holes",
            _ => "defects",
        };
        Some(NotDone::new(missing.join(" and "), format!("no model looked for {sought}")))
    }

    /// Adds those results of an earlier review that still hold, and that it does not have. `change` is this review's.
    ///
    /// The story and the criteria are about a whole change, and so hold only for the same one. Its parts and their
    /// order stay its own.
    pub fn keep_from(&mut self, earlier: &Self, change: &Change, follow: Follow<'_>, cancel: &Cancel) {
        let said = |review: &Self| (review.title.clone(), review.description.clone());
        let is_same = earlier.snapshot == self.snapshot && plain_ids(earlier) == plain_ids(self);
        let is_said_alike = said(earlier) == said(self);
        let mut still = Still { change, follow, cancel, is_same, texts: HashMap::new() };
        let mut held = Self { parts: self.parts.clone(), ..Self::default() };
        if is_same && is_said_alike {
            held = earlier.clone();
            held.passes.retain(|report| !is_ordering(&report.name));
        } else {
            let ids = plain_ids(self);
            let is_there = |part: &Option<String>| {
                let part = earlier.parts.iter().find(|it| Some(&it.id) == part.as_ref());
                part.is_none_or(|part| {
                    ids.contains(&part.id) || !part.pieces.is_empty() && part.pieces.iter().all(|id| ids.contains(id))
                })
            };
            let of_lines = |finding: &&Finding| finding.pass.as_deref().is_some_and(|pass| pass != "unexplained");
            held.findings = earlier.findings.iter().filter(of_lines).filter_map(|it| still.finding(it)).collect();
            let is_said = |claim: &&Claim| match claim.source {
                ClaimSource::Description => is_said_alike,
                ClaimSource::Story | ClaimSource::Pipeline => false,
                _ => true,
            };
            held.claims = earlier.claims.iter().filter(is_said).filter_map(|claim| still.claim(claim)).collect();
            for answer in earlier.answers.iter().filter(|answer| is_there(&answer.part)) {
                let Some(citations) = still.citations(&answer.citations) else { continue };
                let has_claim = answer.claim.as_ref().is_none_or(|id| held.claim(id).is_some());
                held.answers.extend(has_claim.then(|| AskAnswer { citations, ..answer.clone() }));
            }
        }
        // What was said of a joined part goes to its first piece.
        let first: HashMap<_, _> =
            earlier.parts.iter().filter_map(|part| Some((&part.id, part.pieces.first()?))).collect();
        let links =
            held.story.iter_mut().filter_map(|span| if let Span::Part { part, .. } = span { Some(part) } else { None });
        let others =
            held.answers.iter_mut().map(|it| &mut it.part).chain(held.criteria.iter_mut().map(|it| &mut it.part));
        for id in links.chain(others.flatten()) {
            first.get(id).into_iter().for_each(|piece| id.clone_from(piece));
        }
        self.fill_from(held);
    }

    /// Takes from a review of the same lines the results of each pass that this one has none of.
    pub(super) fn fill_from(&mut self, earlier: Self) {
        let has = |names: &[&str]| self.passes.iter().any(|pass| names.contains(&pass.name.as_str()));
        let is_complete = |name: &str| self.passes.iter().any(|pass| pass.name == name && pass.outcome.is_complete());
        let (orders, lists_claims) = (has(&["grouping", "ranking", "story"]), is_complete("claims"));
        let replaces_unexplained = is_complete("unexplained");
        let takes_order = !orders && earlier.passes.iter().any(|pass| is_ordering(&pass.name));
        if takes_order {
            self.parts = earlier.parts;
        }
        let is_linked =
            |span: &Span| !matches!(span, Span::Part { part, .. } if self.parts.iter().all(|it| it.id != *part));
        let takes_story = self.story.is_empty() && earlier.story.iter().all(is_linked);
        if takes_story {
            self.story = earlier.story;
        }
        if self.criteria.is_empty() {
            self.criteria = earlier.criteria;
        }
        for claim in earlier.claims {
            match self.claims.iter_mut().find(|listed| listed.id == claim.id) {
                Some(listed) if listed.verdict.on_request => {}
                Some(listed) if claim.verdict.on_request || listed.verdict.state == VerdictState::NotChecked => {
                    listed.verdict = if claim.verdict.state == VerdictState::NotChecked {
                        listed.verdict.clone()
                    } else {
                        claim.verdict
                    };
                }
                Some(_) => {}
                // A new claim goes last, so that the others keep their numbers.
                None => self.claims.extend((claim.verdict.on_request || !lists_claims).then_some(claim)),
            }
        }
        for finding in earlier.findings {
            // Those of verdicts and criteria are dropped again, unless those still raise them.
            let is_own = finding.pass.as_deref().is_some_and(|pass| pass != "unexplained" || !replaces_unexplained);
            let is_it = |listed: &Finding| listed.covers(&finding.id) || listed.is_like(&finding);
            let is_new = is_own && !self.findings.iter().chain(&self.refuted).any(is_it);
            match self.findings.iter_mut().find(|listed| listed.id == finding.id) {
                Some(listed) if listed.challenge.is_none() && listed.why == finding.why => {
                    listed.challenge = finding.challenge;
                }
                None if is_new => self.findings.push(finding),
                _ => {}
            }
        }
        for finding in earlier.refuted {
            if !self.findings.iter().chain(&self.refuted).any(|listed| listed.covers(&finding.id)) {
                self.refuted.push(finding);
            }
        }
        let older: Vec<_> =
            earlier.answers.into_iter().filter(|old| self.answers.iter().all(|new| !new.repeats(old))).collect();
        self.answers.splice(0..0, older);
        self.doc_links = self.doc_links.take().or(earlier.doc_links);

        for report in earlier.passes.into_iter().filter(|report| report.outcome == PassOutcome::Accepted) {
            let is_taken = if is_ordering(&report.name) { takes_order } else { report.name != "story" || takes_story };
            if is_taken && self.passes.iter().all(|own| own.name != report.name) {
                self.passes.push(report);
            }
        }
        settle(self);
    }
}

fn is_ordering(pass: &str) -> bool {
    matches!(pass, "grouping" | "ranking")
}

fn plain_ids(review: &Review) -> BTreeSet<&String> {
    review.parts.iter().flat_map(|part| part.pieces.iter().chain(part.pieces.is_empty().then_some(&part.id))).collect()
}

/// Finds what results rest on in today's files.
struct Still<'a> {
    change: &'a Change,
    follow: Follow<'a>,
    cancel: &'a Cancel,
    /// Whether the changed files are as they were.
    is_same: bool,
    texts: HashMap<(Side, String), Vec<String>>,
}

impl Still<'_> {
    fn finding(&mut self, old: &Finding) -> Option<Finding> {
        let (path, side) = (old.path.as_ref()?, old.side.unwrap_or(Side::Head));
        let line = (self.follow)(path, side, old.line?)?;
        let fix = old.fix.clone().and_then(|mut fix| {
            let from = (self.follow)(path, Side::Head, fix.from)?;
            let is_whole =
                (fix.from..=fix.to).zip(from..).all(|(old, new)| (self.follow)(path, Side::Head, old) == Some(new));
            (fix.from, fix.to) = (from, (fix.to + from).checked_sub(fix.from)?);
            is_whole.then_some(fix)
        });
        // A challenge holds only while the lines that it cites do.
        let challenge =
            old.challenge.clone().and_then(|old| Some(Challenge { citations: self.citations(&old.citations)?, ..old }));
        let citations = self.citations(&old.citations)?;
        Some(Finding { line: Some(line), fix, part: None, citations, challenge, ..old.clone() })
    }

    fn claim(&mut self, old: &Claim) -> Option<Claim> {
        let mut claim = old.clone();
        if let Some((path, line)) = old.path.as_ref().zip(old.line) {
            claim.line = Some((self.follow)(path, Side::Head, line)?);
        }
        claim.verdict.citations = self.citations(&old.verdict.citations)?;
        claim.verdict.looked_at = self.citations(&old.verdict.looked_at)?;
        // A verdict that cites nothing rests on the whole change.
        (self.is_same || !claim.verdict.citations.is_empty()).then_some(claim)
    }

    /// Each of them at the nearest lines that have its quote. `None` if one has none.
    fn citations(&mut self, all: &[Citation]) -> Option<Vec<Citation>> {
        all.iter().map(|citation| self.citation(citation)).collect()
    }

    fn citation(&mut self, old: &Citation) -> Option<Citation> {
        let side = match old.within {
            Within::Base if !self.is_same => Side::Base,
            Within::Head if !self.is_same => Side::Head,
            // A log is of one commit.
            Within::Log | Within::PassingLog if !self.is_same => return None,
            _ => return Some(old.clone()),
        };
        let read = || shown_lines(self.change, side, &RepoPath::from_text(&old.path), self.cancel).ok().flatten();
        let lines = self.texts.entry((side, old.path.clone())).or_insert_with(|| read().unwrap_or_default());
        let (count, quote) = (old.to.saturating_sub(old.line) + 1, squeezed(&old.quote));
        let windows = (1..).zip(lines.windows(count as usize));
        let found = windows.filter(|(_, lines)| squeezed(&lines.join(" ")).contains(&*quote)).map(|(line, _)| line);
        let line = found.min_by_key(|line: &u32| line.abs_diff(old.line))?;
        Some(Citation { line, to: line + count - 1, ..old.clone() })
    }
}
