//! Judges a claim again in a fetched library.

use std::sync::Arc;

use super::check::Ruling;
use super::{Judged, listed, may_show, parts_of};
use crate::agent::gate::Share;
use crate::agent::passes::evidence::Cited;
use crate::agent::passes::grounds;
use crate::agent::session::{Question, Stop};
use crate::{Claim, Error, Evidence, Needs, Result, Review, Session, Side, Snapshot, Verdict, Within};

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
        let cite = |cited: &Cited| files.cite(within, &cited.path, cited.line(), &cited.quote);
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
            let checked = work.ask(&QUESTION, &task, |ruling: Ruling| match ruling.problem() {
                Some(problem) => Err(vec![problem.to_owned()]),
                None => Ok(ruling.checked(claim, evidence, Needs::Library, cite, |_| None)),
            })?;
            let (library, offer) = (claim.verdict.library.clone(), claim.verdict.offer.clone());
            let mut verdict = Verdict { library, offer, stamp: Some(checked.stamp), ..checked.value };
            let mut seen = grounds::seen(&task, &[(Side::Head, &files)], &checked.shown);
            let cited = || verdict.citations.iter().chain(&verdict.looked_at);
            cited().filter_map(|it| files.read(&it.path).ok()).for_each(|(_, text)| _ = seen.add(text.as_str()));
            grounds::keep_to(&seen, cited(), &mut verdict.reason, &mut verdict.notes);
            Ok(verdict)
        };
        let verdict = judge();
        Judged::of(work, verdict)
    }
}
