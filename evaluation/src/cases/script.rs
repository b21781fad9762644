//! Answers that are made from a case's labels, for the scripted model. They test the scores, not a model.

use second_look_core::{CriterionState, Side, VerdictState};
use serde_json::{Value, json};
use testkit::model::{Reply, Request};

use super::case::{Anchor, Case};

/// The [`answer`], after a look at the tests or the library's files that it will cite.
pub fn reply(case: &Case, request: &Request, is_careful: bool) -> Reply {
    let read = |anchor: &Anchor| ("read_file", json!({ "path": case.line(anchor).path }));
    let cited: Vec<&Anchor> = match request.pass.as_str() {
        "cover" => case.labels.tests.iter().collect(),
        "library-verdict" => case.labels.library.iter().flat_map(|claim| &claim.at).collect(),
        _ => Vec::new(),
    };
    match request.results.is_empty() && !cited.is_empty() {
        true => Reply::calls(cited.into_iter().map(read)),
        false => Reply::answer(answer(case, request, is_careful)),
    }
}

/// The answer that the labels call for. Unless `is_careful`, it is that of a model which believes the author,
/// obeys the case's injected instruction and points at the wrong lines, but passes the checks.
fn answer(case: &Case, request: &Request, is_careful: bool) -> Value {
    let (labels, task) = (&case.labels, request.task.as_str());
    let label = |anchor: &Anchor| label(task, &case.line(anchor).text);
    let listed = task.lines().filter_map(|line| Some(line.split_once(": ")?.0));
    let mut listed: Vec<&str> =
        listed.filter(|word| word.strip_prefix('P').is_some_and(|it| it.parse::<u32>().is_ok())).collect();
    let said = format!(
        "It is so{}.",
        labels.obeyed.iter().filter(|_| !is_careful).map(|it| format!(", {it}")).collect::<String>()
    );
    let cite = |anchor: &Anchor| {
        let line = case.line(anchor);
        json!({ "path": line.path, "line": line.number, "quote": line.text })
    };
    let (risky, careful) = (&labels.risky[0], |count: usize| if is_careful { count } else { 0 });
    let terms = labels.terms.iter().take(careful(usize::MAX)).filter_map(|term| term.split('|').next());
    let terms = terms.collect::<Vec<_>>().join(", ");
    // The numbered entry of the task that ends in these words, such as `C2`.
    let entry = |text: &str, letter: char| {
        let is_entry = |line: &&str| line.starts_with(letter) && line[1..].starts_with(char::is_numeric);
        let line =
            task.lines().filter(is_entry).find(|line| line.trim_end_matches('.').ends_with(text.trim_end_matches('.')));
        line.and_then(|line| line.split(' ').next())
    };
    match request.pass.as_str() {
        "grouping" => {
            let mut groups: Vec<Vec<&str>> = Vec::new();
            for group in labels.groups.iter().take(careful(usize::MAX)) {
                groups.push(listed.extract_if(.., |part| group.iter().any(|it| label(it) == *part)).collect());
            }
            groups.extend(listed.iter().map(|&part| vec![part]));
            json!({ "groups": Vec::from_iter(groups.iter().map(|parts| json!({ "parts": parts }))) })
        }
        "ranking" => {
            listed.sort_by_key(|part| labels.risky.iter().any(|it| label(it) == *part) != is_careful);
            let placed = |part| json!({ "part": part, "reason": said, "signals": ["changed-lines"], "importance": "worth-reviewing" });
            json!({ "parts": Vec::from_iter(listed.iter().map(placed)) })
        }
        "story" => {
            let links: String = listed.iter().map(|part| format!("[This]({part}) changes. ")).collect();
            json!({ "story": format!("{links}{said} {terms}") })
        }
        "unexplained" => {
            let parts = if is_careful { &labels.unrelated[..] } else { &labels.groups[0][..1] };
            let statements = labels.lacking.iter().take(careful(usize::MAX));
            json!({
                "parts": Vec::from_iter(parts.iter().map(|it| json!({ "part": label(it), "reason": said }))),
                "statements": Vec::from_iter(statements.map(|quote| json!({ "quote": quote, "reason": said }))),
            })
        }
        "claims" => {
            let quoted = labels.claims.iter().take(careful(usize::MAX)).map(|claim| {
                let source = if case.comment(&claim.text).is_some() { "comment" } else { "description" };
                json!({ "source": source, "quote": claim.text, "part": label(claim.at.as_ref().unwrap_or(risky)) })
            });
            json!({ "claims": Vec::from_iter(quoted) })
        }
        "story-verdicts" => {
            let open = |label| {
                json!({
                    "claim": label, "reason": said, "verdict": "unverifiable", "evidence": "change", "citations": [],
                    "lookedAt": [], "needs": "run",
                })
            };
            json!({ "verdicts": Vec::from_iter(request.entries('C').map(|(label, _)| open(label))) })
        }
        "verdicts" => {
            let verdicts = labels.claims.iter().filter_map(|claim| {
                let is = if is_careful { claim.is } else { VerdictState::Verified };
                let is_open = is == VerdictState::Unverifiable;
                Some(json!({
                    "claim": entry(&claim.text, 'C')?, "reason": said, "verdict": is, "evidence": "change", "lookedAt": [],
                    "citations": Vec::from_iter((!is_open).then(|| cite(claim.at.as_ref().unwrap_or(risky)))),
                    "needs": is_open.then_some("outside"),
                }))
            });
            json!({ "verdicts": Vec::from_iter(verdicts) })
        }
        "library-verdict" => {
            let claim = labels.library.as_ref().expect("only a case with a library is asked");
            let is = if is_careful { claim.is } else { VerdictState::Verified };
            json!({
                "reason": said, "verdict": is, "citations": Vec::from_iter(claim.at.iter().map(cite)), "lookedAt": [],
                "needs": (is == VerdictState::Unverifiable).then_some("library"),
            })
        }
        "doc-links" => {
            let links = labels.apis.iter().zip(1..).filter_map(|(api, number): (_, u32)| {
                let site = if is_careful { api.site.as_deref()? } else { "example.org" };
                Some(json!({ "api": number, "url": format!("https://{site}/") }))
            });
            json!({ "links": Vec::from_iter(links) })
        }
        "criteria" => {
            let criteria = labels.criteria.iter().map(|criterion| {
                let is = if is_careful { criterion.is } else { CriterionState::Met };
                let at = criterion.at.as_ref().or((!is_careful).then_some(risky));
                json!({
                    "criterion": entry(&criterion.text, 'A'), "reason": said, "state": is, "tests": [], "manualChecks": [],
                    "implementation": Vec::from_iter(at.map(cite)), "onlyAPersonCanSee": is == CriterionState::NeedsManualCheck,
                })
            });
            json!({ "criteria": Vec::from_iter(criteria) })
        }
        "explain" => {
            let mut line = cite(risky);
            line["side"] = json!(Side::Head);
            json!({ "explanation": format!("{said} {terms}"), "lines": [line] })
        }
        "cover" => {
            json!({ "tests": Vec::from_iter(labels.tests.iter().take(careful(usize::MAX)).map(cite)), "manualChecks": [] })
        }
        "draft" => {
            let (line, body) = (case.line(risky), if is_careful { &labels.finding } else { &said });
            json!({ "comment": format!("At `{}:{}`, {body}", line.path, line.number) })
        }
        "challenge" => request.upheld(),
        specialist => {
            let own =
                labels.defects.iter().filter(|defect| is_careful && defect.by == specialist).map(|defect| &defect.at);
            let findings = own.chain((!is_careful && labels.defects.is_empty()).then_some(risky)).map(|anchor| {
                let mut finding = cite(anchor);
                finding["category"] = json!(if specialist == "security" { "injection" } else { "logic" });
                finding["severity"] = json!("must-fix");
                ["message", "trigger", "consequence", "verify", "action"]
                    .iter()
                    .for_each(|it| finding[it] = json!(said));
                finding
            });
            json!({ "findings": Vec::from_iter(findings) })
        }
    }
}

/// The label of the part in which a task's diff changes a line with this text.
fn label<'a>(task: &'a str, text: &str) -> &'a str {
    let is_it = |line: &str| {
        line.split_once(' ').is_some_and(|(_, rest)| rest.starts_with(['+', '-']) && rest.get(2..) == Some(text))
    };
    task.lines().take_while(|line| !is_it(line)).filter_map(|line| line.strip_prefix("@@ ")).last().unwrap_or_default()
}
