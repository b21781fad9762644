//! Checks each reported defect against the change, and makes a finding of it.

use std::collections::HashMap;

use super::invented::Invented;
use super::{Answer, Gravity, Reported, SPECIALISTS, Specialist, fix};
use crate::agent::gate::Shown;
use crate::agent::passes::names::Names;
use crate::agent::session::Problems;
use crate::base::digest::Digest;
use crate::{FileChange, Finding, Gate, RepoPath, Review, Severity, Side};

/// One answer gives no more findings than this.
const MOST: usize = 25;
const MESSAGE_BYTES: usize = 300;
const TEXT_BYTES: usize = 1_200;

/// What is left of an answer, and what was dropped from it.
#[derive(Default)]
pub(super) struct Placed {
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

pub(super) struct Placer<'a> {
    specialist: &'a Specialist,
    gate: &'a Gate,
    review: &'a Review,
    files: HashMap<&'a RepoPath, &'a FileChange>,
}

impl<'a> Placer<'a> {
    pub fn new(specialist: &'a Specialist, gate: &'a Gate, review: &'a Review) -> Self {
        Self { specialist, gate, review, files: review.files.iter().map(|file| (&file.path, file)).collect() }
    }

    /// One wrong finding does not cost the others. An answer fails only if none of its findings holds.
    pub fn check(&self, answer: Answer, shown: &Shown, seen: &Names) -> Result<Placed, Problems> {
        let (mut placed, mut problems) = (Placed::default(), Vec::new());
        let invented = Invented::among(self.gate, &answer.findings, seen);
        for reported in answer.findings {
            // A retry starts afresh, so it must be told which finding is meant.
            let names = invented.named_by(&reported).join(", ");
            let which = format!("{names} {}:{}, quoted as {}", reported.path, reported.line, reported.quote);
            match self.finding(reported, shown, &invented, &mut placed.notes) {
                Ok(finding) => placed.findings.push(finding),
                Err(why) => {
                    placed.notes.push(format!("a finding was dropped, since {why}"));
                    problems.push(format!("{why}: {}", which.trim_start()));
                }
            }
        }
        if placed.findings.len() > MOST {
            placed.findings.sort_by_key(|finding| finding.severity);
            placed.findings.truncate(MOST);
            placed.notes.push(format!("only the {MOST} gravest findings of one answer are kept"));
        }
        if placed.findings.is_empty() && !problems.is_empty() { Err(problems) } else { Ok(placed) }
    }

    fn finding(
        &self,
        reported: Reported,
        shown: &Shown,
        invented: &Invented<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Finding, &'static str> {
        let given = RepoPath::from_text(reported.path.trim().trim_start_matches("./"));
        let cited = shown.cite(self.gate.files(Side::Head), Side::Head, &reported.path, reported.line, &reported.quote);
        let path = cited.as_ref().map_or(given, |citation| RepoPath::from_text(&citation.path));
        let file = self.files.get(&path).ok_or("its file is not in the diff")?;
        let citation = cited.map_err(|_| "its quote is on no line that the model was shown")?;
        if invented.bears(&reported) {
            return Err("it rests on a file or a function that the repository does not have");
        }
        let strangers = invented.named_by(&reported);
        let [message, trigger, consequence, mut verify, action] = [
            (&reported.message, MESSAGE_BYTES),
            (&reported.trigger, TEXT_BYTES),
            (&reported.consequence, TEXT_BYTES),
            (&reported.verify, TEXT_BYTES),
            (&reported.action, TEXT_BYTES),
        ]
        .map(|(text, bytes)| crate::base::text::sentence(text, bytes));
        if message.is_empty() || trigger.is_empty() {
            return Err("its message or its trigger is empty");
        }
        if !strangers.is_empty() {
            verify = format!("{verify} Nothing in the repository is named `{}`.", strangers.join("` or `"))
                .trim()
                .to_owned();
        }
        let fix = reported.fix.map(|proposed| fix::checked(proposed, self.gate, self.review, file)).transpose();
        let fix = fix.unwrap_or_else(|why| {
            notes.push(format!("a fix at {path}:{} was dropped, since {why}", citation.line));
            None
        });
        let severity = match reported.severity {
            Gravity::MustFix => Severity::MustFix,
            Gravity::ShouldFix => Severity::ShouldFix,
            Gravity::Suggestion => Severity::Suggestion,
        };
        let (name, rule) = (self.specialist.question.name, self.rule(&reported.category));
        // By its definition, it does no harm by itself.
        let severity = if rule == "security/hardening" { Severity::Suggestion } else { severity };
        let id = Digest::new("defect").add(&rule).add(path.as_bytes()).add(&citation.quote).short();
        Ok(Finding {
            path: Some(path),
            side: Some(Side::Head),
            line: Some(citation.line),
            why: trigger,
            check: verify,
            action,
            pass: Some(name.to_owned()),
            consequence: Some(consequence).filter(|text| !text.is_empty()),
            citations: vec![citation],
            fix,
            ..Finding::new(id, rule, severity, message)
        })
    }

    /// A finding keeps another specialist's category. One that nobody has is `other`.
    fn rule(&self, category: &str) -> String {
        let category = category.trim().to_lowercase().replace(['_', ' '], "-");
        let category = category.rsplit('/').next().unwrap_or_default();
        match SPECIALISTS.iter().find(|specialist| specialist.categories.contains(&category)) {
            Some(specialist) => format!("{}/{category}", specialist.question.name),
            None => format!("{}/other", self.specialist.question.name),
        }
    }
}
