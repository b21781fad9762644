//! Judges a claim again in a fetched library.

use std::sync::Arc;

use super::check::Ruling;
use super::{Judged, listed, may_show, parts_of};
use crate::agent::gate::{Share, Shown};
use crate::agent::passes::evidence::{Cited, reason};
use crate::agent::passes::grounds;
use crate::agent::session::{Question, Stop};
use crate::{Citation, Claim, Error, Evidence, Needs, Result, Review, Session, Side, Snapshot, Verdict, Within};

const QUESTION: Question = Question { name: "library-verdict", version: 2, instructions: include_str!("library.md") };

impl Session {
    /// Judges one claim with `library` as all that the model's tools can read, and all that it can cite. The prompt
    /// shows the claim's part. The verdict keeps the claim's library and offer.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless `evidence` [is fetched](Evidence::is_fetched).
    pub fn judge_in_library(
        &self,
        review: &Review,
        claim: &Claim,
        library: Arc<dyn Snapshot>,
        evidence: Evidence,
    ) -> Result<Judged> {
        if !evidence.is_fetched() {
            return Err(Error::Invalid("the evidence is no kind of fetched library".to_owned()));
        }
        let (work, files) = (self.work(QUESTION.name), self.gate.library(library));
        let within = if evidence == Evidence::Decompiled { Within::Decompiled } else { Within::Library };
        let cite = |shown: &Shown, cited: &Cited| {
            shown.cite(&files, Side::Head, &cited.path, cited.line(), &cited.quote).map(|it| Citation { within, ..it })
        };
        let judge = || -> Result<Verdict, Stop> {
            may_show(&self.gate, claim)?;
            let mut task = self.gate.task();
            if let Some(batch) = self.gate.batches(review, &parts_of(review, &[claim]), 10)?.first() {
                task.say("The part of the change that the claim is about:").diff(batch);
            }
            task.say("The claim:").data("claims", Share::Subject, &listed(review, &[claim])).reading(&files);
            if let Some(library) = &claim.verdict.library {
                task.say("The library:").data("library", Share::Subject, &library.name);
            }
            if evidence == Evidence::Decompiled {
                task.say("Its files are decompiled, so they have no comments, and their local names are made up.");
            }
            let checked = work.ask_citing(&QUESTION, &task, |ruling: Ruling, shown| match ruling.problem() {
                Some(problem) => Err(vec![problem.to_owned()]),
                None => {
                    let mut verdict = ruling.checked(claim, evidence, Needs::Library, |it| cite(shown, it), |_| None);
                    if verdict.reason == reason(&ruling.reason) {
                        let seen = grounds::seen(&task, &[(Side::Head, &files)], shown);
                        let cited = verdict.citations.iter().chain(&verdict.looked_at);
                        grounds::keep_to(&seen, cited, &mut verdict.reason, &mut verdict.notes);
                    }
                    Ok(verdict)
                }
            })?;
            let (library, offer) = (claim.verdict.library.clone(), claim.verdict.offer.clone());
            Ok(Verdict { library, offer, stamp: Some(checked.stamp), ..checked.value })
        };
        let verdict = judge();
        Judged::of(work, verdict)
    }
}
