//! The findings as SARIF 2.1.0, within the rules of GitHub's code scanning.

use std::fmt::Write;

use second_look_engine::escape::visible;
use second_look_engine::{Finding, RepoPath, Result, Severity};
use serde_json::{Value, json};

use super::Report;
use super::words::{clip, count, grouped};

/// GitHub refuses a run with more results, or a rule with a longer description.
const RESULTS: usize = 25_000;
const DESCRIPTION: usize = 1024;

pub fn sarif(report: &Report<'_>) -> Result<String> {
    let all = &report.review.findings;
    let (findings, left_out) = all.split_at(all.len().min(RESULTS));
    let rules = grouped(findings, |finding| finding.rule.as_str());
    let results = findings.iter().map(|finding| {
        let index = rules.iter().position(|&(rule, _)| rule == finding.rule);
        json!({
            "ruleId": finding.rule,
            "ruleIndex": index,
            "level": level(finding.severity),
            "message": message(&super::words::with_origin(finding)),
            "locations": [location(report, finding)],
            "partialFingerprints": { "primaryLocationLineHash": finding.id },
        })
    });
    let gaps = report.view.gaps.iter().map(|gap| {
        let others = (gap.other_files > 0).then(|| format!(" and {}", count(gap.other_files, "other file")));
        let files = gap.first.path.as_ref().map(|path| format!("{path}{}: ", others.unwrap_or_default()));
        format!("{}{} (skipped: {})", files.unwrap_or_default(), gap.first.why, gap.first.what)
    });
    let cut =
        (!left_out.is_empty()).then(|| format!("{} left out; --format json has all", count(left_out.len(), "finding")));
    let notifications = cut.into_iter().chain(gaps).map(|text| json!({ "level": "note", "message": message(&text) }));
    super::json::text(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "Second Look",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(|(_, findings)| rule(findings[0])).collect::<Value>(),
            } },
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notifications.collect::<Value>() }],
            "results": results.collect::<Value>(),
            "properties": { "snapshot": report.review.snapshot, "commit": report.review.head, "ref": head_ref(report) },
        }],
    }))
}

/// The ref of a pull request's head. Lines count there, and not in the merge commit that a workflow checks out.
fn head_ref(report: &Report<'_>) -> Option<String> {
    let number: u64 = report.review.url.as_ref()?.rsplit_once("/pull/")?.1.parse().ok()?;
    Some(format!("refs/pull/{number}/head"))
}

/// A rule, as its gravest finding describes it.
fn rule(finding: &Finding) -> Value {
    let (family, name) = finding.rule.split_once('/').unwrap_or(("other", &finding.rule));
    let mut properties = json!({ "tags": [family] });
    if matches!(family, "secret" | "lockfile" | "security") {
        let score = match finding.severity {
            Severity::MustFix => "8.0",
            Severity::ShouldFix => "5.0",
            _ => "2.0",
        };
        properties = json!({ "tags": [family, "security"], "security-severity": score });
    }
    json!({
        "id": finding.rule,
        "shortDescription": { "text": format!("{family}: {}", name.replace('-', " ")) },
        "fullDescription": { "text": clip(&finding.why, DESCRIPTION).0 },
        "help": { "text": format!("Why: {}\nCheck: {}\nDo: {}", finding.why, finding.check, finding.action) },
        "defaultConfiguration": { "level": level(finding.severity) },
        "properties": properties,
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::MustFix => "error",
        Severity::ShouldFix => "warning",
        _ => "note",
    }
}

/// In a SARIF message, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    let text = visible(text).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

/// GitHub refuses a result with no place, and knows only the head. So a finding on a whole file
/// stands at its first line, and one on the whole change in the first changed file.
fn location(report: &Report<'_>, finding: &Finding) -> Value {
    let place = report.place_of(finding);
    let path = place.map(|place| &place.path).or_else(|| Some(&report.review.files.first()?.path));
    json!({ "physicalLocation": {
        "artifactLocation": { "uri": path.map_or_else(|| ".".to_owned(), uri) },
        "region": { "startLine": place.and_then(|place| place.line).unwrap_or(1) },
    } })
}

fn uri(path: &RepoPath) -> String {
    path.as_bytes().iter().fold(String::new(), |mut uri, &byte| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(char::from(byte));
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
        uri
    })
}
