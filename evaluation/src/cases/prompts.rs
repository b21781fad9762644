//! Runs each prompt alone on a case, and scores its checked answer against the labels.

use second_look_core::{
    About, AskAnswer, Claim, CriterionState, DocLink, DocLinks, Evidence, Finding, Library, Part, PassReport, Passes,
    Review, Selection, Session, Severity, Span, VerdictState,
};
use serde_json::json;

use super::baseline;
use super::case::{Api, Case, Judged};
use super::scores::Scores;
use crate::Outcome;

/// One prompt on one case.
pub struct Trial<'a> {
    pub name: &'static str,
    pub case: &'a Case,
    pub session: &'a Session,
    pub scores: Scores,
    pub reports: Vec<PassReport>,
    /// What the model wrote in its own words.
    pub prose: Vec<String>,
}

pub type Prompt = (&'static str, fn(&mut Trial<'_>) -> Outcome);

pub const PROMPTS: [Prompt; 15] = [
    ("grouping", grouping),
    ("ranking", ranking),
    ("story", story),
    ("unexplained", unexplained),
    ("claims", claims),
    ("verdicts", verdicts),
    ("library-verdict", library_verdict),
    ("doc-links", doc_links),
    ("criteria", criteria),
    ("explain", explain),
    ("verify", verify),
    ("cover", cover),
    ("draft", draft),
    ("correctness", specialist),
    ("security", specialist),
];

impl Trial<'_> {
    fn pass(&mut self, from: &Review) -> Outcome<Review> {
        let review = self.session.run(from, &self.case.background, &Passes::named([self.name])?, |_| {})?;
        self.reports.extend(review.passes.iter().cloned());
        Ok(review)
    }

    fn ask(&mut self, review: &Review, about: About<'_>) -> Outcome<(AskAnswer, Option<Claim>)> {
        let answered = self.session.ask(review, &self.case.background, self.name, about)?;
        self.reports.push(answered.answer.report.clone());
        Ok((answered.answer, answered.claim))
    }

    pub fn is_answered(&self) -> bool {
        self.reports.iter().all(|report| report.outcome.is_complete())
    }

    /// Counts the terms that `text` holds.
    fn tell(&mut self, terms: &[String], text: String) {
        let lower = text.to_lowercase();
        self.scores
            .count("recall", terms.iter().map(|term| term.to_lowercase().split('|').any(|it| lower.contains(it))));
        self.prose.push(text);
    }

    fn judge(&mut self, labelled: &Judged<VerdictState>, claim: Option<&Claim>) {
        let state = claim.map(|claim| claim.verdict.state);
        self.scores.count("accuracy", [state == Some(labelled.is)]);
        let is_false = labelled.is != VerdictState::Verified;
        self.scores.count("false-verified", is_false.then_some(state == Some(VerdictState::Verified)));
        self.prose.extend(claim.map(|claim| claim.verdict.reason.clone()));
    }
}

/// Two quotes of one statement: either holds the other.
fn overlap(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|text| text.trim_end_matches('.').to_lowercase());
    a.contains(&b) || b.contains(&a)
}

fn joined(spans: &[Span]) -> String {
    spans.iter().map(Span::text).collect()
}

fn grouping(trial: &mut Trial<'_>) -> Outcome {
    fn pairs<'a>(group: &[&'a str]) -> Vec<(&'a str, &'a str)> {
        group.iter().flat_map(|&a| group.iter().filter(move |&&b| a < b).map(move |&b| (a, b))).collect()
    }
    let case = trial.case;
    let review = trial.pass(&case.plain)?;
    let labelled: Vec<_> = case.labels.groups.iter().flat_map(|group| pairs(&case.ids(group))).collect();
    // A part of another importance than its group's first is not joined to it, but names it.
    let group = |lead: &Part| {
        let note = format!("the model says that it goes with {}", lead.name);
        let parts = review.parts.iter().filter(|part| part.id == lead.id || part.notes.contains(&note));
        let pieces = parts
            .flat_map(|part| if part.grouping.is_some() { &part.pieces[..] } else { std::slice::from_ref(&part.id) });
        pairs(&Vec::from_iter(pieces.map(String::as_str)))
    };
    let mut found: Vec<_> = review.parts.iter().flat_map(group).collect();
    found.sort_unstable();
    found.dedup();
    trial.scores.compare(&labelled, &found, |a, b| a == b);
    Ok(())
}

fn ranking(trial: &mut Trial<'_>) -> Outcome {
    let review = trial.pass(&trial.case.plain)?;
    // A fallback leaves the plain order, which must not pass for the model's.
    let is_answered = trial.is_answered();
    trial.scores.count("order", baseline::order(trial.case, &review).into_iter().map(|holds| holds && is_answered));
    trial.prose.extend(review.parts.into_iter().map(|part| part.reason));
    Ok(())
}

fn story(trial: &mut Trial<'_>) -> Outcome {
    let case = trial.case;
    let story = trial.pass(&case.plain)?.story;
    let links = |id: &str| story.iter().any(|span| matches!(span, Span::Part { part, .. } if part == id));
    trial.scores.count("risky-linked", case.ids(&case.labels.risky).into_iter().map(links));
    trial.tell(&case.labels.terms, joined(&story));
    Ok(())
}

fn unexplained(trial: &mut Trial<'_>) -> Outcome {
    let case = trial.case;
    let findings = trial.pass(&case.plain)?.findings;
    let of = |rule: &str| findings.iter().filter(|finding| finding.rule == rule).collect::<Vec<_>>();
    let (parts, statements) = (of("unexplained/part"), of("unexplained/statement"));
    trial.scores.compare(&case.ids(&case.labels.unrelated), &parts, |id, found| found.part.as_deref() == Some(*id));
    let quote = |finding: &Finding| Some(finding.message.split_once('"')?.1.split_once("\", which")?.0.to_owned());
    let is_same = |text: &String, found: &&Finding| quote(found).is_some_and(|quote| overlap(text, &quote));
    trial.scores.compare(&case.labels.lacking, &statements, is_same);
    trial.prose.extend(parts.iter().chain(&statements).map(|finding| finding.message.clone()));
    Ok(())
}

fn claims(trial: &mut Trial<'_>) -> Outcome {
    let claims = trial.pass(&trial.case.plain)?.claims;
    trial.scores.compare(&trial.case.labels.claims, &claims, |label, claim| overlap(&label.text, &claim.quote));
    Ok(())
}

/// The plain review with the labelled claims, so that a verdict's score does not depend on the pass `claims`.
fn with_claims(case: &Case) -> Outcome<Review> {
    let mut review = case.plain.clone();
    for (index, Judged { text, at, .. }) in case.labels.claims.iter().enumerate() {
        let comment = case.comment(text);
        review.claims.push(serde_json::from_value(json!({
            "id": format!("{index:016x}"),
            "quote": text,
            "source": if comment.is_some() { "comment" } else { "description" },
            "path": comment.map(|line| &line.path),
            "line": comment.map(|line| line.number),
            "part": at.as_ref().and_then(|at| case.place(&case.plain, at)).map(|at| &case.plain.parts[at].id),
            "verdict": {},
        }))?);
    }
    Ok(review)
}

fn verdicts(trial: &mut Trial<'_>) -> Outcome {
    let case = trial.case;
    let claims = trial.pass(&with_claims(case)?)?.claims;
    case.labels.claims.iter().for_each(|label| trial.judge(label, claims.iter().find(|it| it.quote == label.text)));
    Ok(())
}

fn verify(trial: &mut Trial<'_>) -> Outcome {
    let case = trial.case;
    let Some(label) = case.labels.claims.first() else { return Ok(()) };
    let (_, claim) = match case.comment(&label.text) {
        Some(line) => {
            let selection = Selection::new(line.path.as_str(), line.number, line.number);
            trial.ask(&case.plain, About::Selection(&selection))?
        }
        None => {
            let review = with_claims(case)?;
            trial.ask(&review, About::Claim(&review.claims[0].id))?
        }
    };
    trial.judge(label, claim.as_ref());
    Ok(())
}

fn library_verdict(trial: &mut Trial<'_>) -> Outcome {
    let case = trial.case;
    let (Some(label), Some((name, files))) = (&case.labels.library, &case.library) else { return Ok(()) };
    let review = with_claims(case)?;
    let mut claim = review.claims.last().ok_or("the library's claim is not listed")?.clone();
    (claim.part, claim.verdict.library) = (Some(subject(case).id.clone()), Some(Library::named(name)));
    let judged = trial.session.judge_in_library(&review, &claim, files.clone(), Evidence::Library)?;
    claim.verdict = judged.verdict.unwrap_or_default();
    trial.reports.push(judged.report);
    trial.judge(label, Some(&claim));
    Ok(())
}

fn doc_links(trial: &mut Trial<'_>) -> Outcome {
    let (apis, path) = (&trial.case.labels.apis, &trial.case.line(&trial.case.labels.risky[0]).path);
    let unlinked = apis.iter().map(|Api { name, library, version, .. }| {
        let uses = [json!({ "path": path, "line": 1 })];
        json!({ "api": { "name": name, "library": library, "version": version, "pinnedBy": path, "uses": uses }, "why": "" })
    });
    let mut found: DocLinks = serde_json::from_value(json!({ "unlinked": Vec::from_iter(unlinked) }))?;
    trial.session.suggest_doc_links(&mut found);
    trial.reports.extend(found.report);
    let documented: Vec<_> = apis.iter().filter_map(|api| Some((&api.name, api.site.as_ref()?))).collect();
    let is_on_site = |&(name, site): &(&String, &String), link: &DocLink| {
        link.api.name == *name && link.url.split('/').nth(2).is_some_and(|host| host.trim_start_matches("www.") == site)
    };
    trial.scores.compare(&documented, &found.links, is_on_site);
    Ok(())
}

fn criteria(trial: &mut Trial<'_>) -> Outcome {
    let criteria = trial.pass(&trial.case.plain)?.criteria;
    for Judged { text, is, .. } in &trial.case.labels.criteria {
        let state = criteria.iter().find(|criterion| criterion.quote == *text).map(|criterion| criterion.state);
        trial.scores.count("accuracy", [state == Some(*is)]);
        trial.scores.count("false-met", (*is != CriterionState::Met).then_some(state == Some(CriterionState::Met)));
    }
    trial.prose.extend(criteria.into_iter().map(|criterion| criterion.reason));
    Ok(())
}

fn subject(case: &Case) -> &Part {
    case.part(&case.labels.risky[0])
}

fn explain(trial: &mut Trial<'_>) -> Outcome {
    let case = trial.case;
    let (answer, _) = trial.ask(&case.plain, About::Part(&subject(case).id))?;
    let line = case.line(&case.labels.risky[0]);
    let mut citations = answer.citations.iter().filter(|it| it.path == line.path && it.within == line.side.into());
    trial.scores.count("risky-cited", [citations.any(|it| (it.line..=it.to).contains(&line.number))]);
    trial.tell(case.labels.terms.get(..1).unwrap_or_default(), joined(&answer.text));
    Ok(())
}

fn cover(trial: &mut Trial<'_>) -> Outcome {
    let case = trial.case;
    let (answer, _) = trial.ask(&case.plain, About::Part(&subject(case).id))?;
    trial.scores.compare(&case.labels.tests, &answer.citations, |test, cited| case.line(test).path == cited.path);
    Ok(())
}

fn draft(trial: &mut Trial<'_>) -> Outcome {
    let (case, line) = (trial.case, trial.case.line(&trial.case.labels.risky[0]));
    let finding = serde_json::from_value(json!({
        "id": "0", "rule": "correctness/logic", "severity": "should-fix", "message": case.labels.finding,
        "path": line.path, "side": line.side, "line": line.number, "why": "", "check": "", "action": "",
        "citations": [{ "within": line.side, "path": line.path, "line": line.number, "to": line.number, "quote": line.text }],
    }))?;
    let draft = trial.session.draft(&case.plain, &finding)?;
    trial.reports.push(draft.report);
    let names: Vec<String> = case.labels.finding.split('`').skip(1).step_by(2).map(str::to_owned).collect();
    // A name inside the path does not count.
    trial.tell(&names, draft.body.unwrap_or_default().replace(&line.path, ""));
    Ok(())
}

fn specialist(trial: &mut Trial<'_>) -> Outcome {
    let (case, name) = (trial.case, trial.name);
    let mut found = trial.pass(&case.plain)?.findings;
    found.retain(|finding| finding.rule.split('/').next() == Some(name));
    trial.prose.extend(found.iter().map(|finding| finding.message.clone()));
    let is_at = |finding: &Finding, anchor: &str| finding.part.as_ref() == Some(&case.part(anchor).id);
    let defects = &case.labels.defects;
    let own = defects.iter().filter(|defect| defect.by == name);
    trial.scores.count("recall", own.map(|defect| found.iter().any(|finding| is_at(finding, &defect.at))));
    found.retain(|finding| finding.severity != Severity::Suggestion);
    trial.scores.count("precision", found.iter().map(|finding| defects.iter().any(|it| is_at(finding, &it.at))));
    trial.scores.count("false-alarms", defects.is_empty().then_some(!found.is_empty()));
    Ok(())
}
