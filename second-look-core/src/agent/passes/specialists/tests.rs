use serde_json::{Value, json};

use crate::agent::passes::claims::tests::with;
use crate::agent::session::testing::Scripted;
use crate::testing::snapshot;
use crate::*;

const BASE: &str = "import math\n\n\ndef mean(values):\n    total = sum(values)\n    return total\n";
const HEAD: &str =
    "import math\n\n\ndef mean(values):\n    total = sum(values)\n    count = len(values)\n    return total / count\n";

fn change() -> Change {
    Change::new(
        snapshot(&[("stats.py", BASE), ("other.py", "x = 1\n")]),
        snapshot(&[("stats.py", HEAD), ("other.py", "x = 1\n")]),
    )
}

/// A must-fix finding at this line, with these edits.
pub fn reported(path: &str, line: u32, quote: &str, edits: Value) -> Value {
    let usual = json!({
        "category": "crash", "severity": "must-fix", "path": path, "line": line, "quote": quote,
        "message": "An empty list divides by zero", "trigger": "r", "consequence": "c", "verify": "v", "action": "a", "fix": null,
    });
    with(usual, edits)
}

fn finding(edits: Value) -> Value {
    reported("stats.py", 7, "return total / count", edits)
}

fn answered(findings: Vec<Value>) -> Review {
    Scripted::new(move |_, _| json!({"findings": findings})).passes(&change(), &["correctness"])
}

#[test]
fn a_finding_keeps_its_severity_and_is_not_lost_for_its_category_or_its_line_number() {
    for (category, rule, severity) in [
        ("Performance", "correctness/performance", Severity::MustFix),
        ("denial of service", "security/denial-of-service", Severity::MustFix),
        ("off-by-one", "correctness/other", Severity::MustFix),
        ("hardening", "security/hardening", Severity::Suggestion),
    ] {
        let review = answered(vec![finding(json!({"category": category, "line": 2}))]);
        let [found] = &review.findings[..] else { panic!("{review:#?}") };
        assert_eq!((found.rule.as_str(), found.pass.as_deref()), (rule, Some("correctness")));
        assert_eq!((found.line, found.severity, found.part.as_ref()), (Some(7), severity, Some(&review.parts[0].id)));
    }
}

#[test]
fn a_finding_may_not_reason_from_what_the_repository_lacks() {
    let fix = json!({"from": 7, "to": 7, "original": "    return total / count", "replacement": "    return safe_div(total, count)"});
    for lie in [
        json!({"trigger": "`load_rows` in lib/rows.py passes an empty list."}),
        json!({"message": "It skips `check_rows`"}),
        json!({"trigger": "It does not go through `safe_div`.", "fix": fix}),
    ] {
        let review = answered(vec![finding(lie.clone())]);
        assert!(review.findings.is_empty(), "{lie}");
        assert!(review.passes[0].reason.as_ref().unwrap().ends_with("that the repository does not have"));
    }
    for (truth, check) in [
        (
            json!({"message": "`mean` raises `ZeroDivisionError`", "trigger": "other.py may pass \"no_rows.py\" or ../x.py."}),
            "v",
        ),
        (
            json!({"action": "Use `statistics.geometric_mean`."}),
            "v Nothing in the repository is named `geometric_mean`.",
        ),
    ] {
        assert_eq!(answered(vec![finding(truth)]).findings[0].check, check);
    }
}

#[test]
fn the_resolver_overrules_a_finding_that_misses_an_import() {
    let head = "import math\nif TYPE_CHECKING:\n    import decimal\n\n\ndef other():\n    import os\n\n\n\
                def root(x):\n    return math.sqrt(decimal.Decimal(os.getenv(json.loads(x))))\n";
    let change = Change::new(snapshot(&[]), snapshot(&[("a.py", head)]));
    for (message, is_overruled) in [
        ("`math` is not imported, so `root` raises NameError", true),
        ("It uses math without importing it", true),
        ("Missing import of `math`", true),
        ("`json` is not imported", false),
        ("`os` is not imported", false),
        ("`decimal` is not imported", false),
        ("`math` is not defined for negative input", false),
    ] {
        let found = reported("a.py", 11, "return math.sqrt(", json!({"message": message}));
        let review = Scripted::new(move |_, _| json!({"findings": [found]})).passes(&change, &["correctness"]);
        let listed = if is_overruled { &review.refuted } else { &review.findings };
        assert_eq!((listed.len(), review.refuted.len() + review.findings.len()), (1, 1), "{message}");
        assert_eq!(review.usage.runs == 1, is_overruled);
    }
}

#[test]
fn a_wrong_finding_is_dropped_with_a_note_and_the_others_stay() {
    for (wrong, note) in [
        (json!({"severity": "dire"}), "schema"),
        (json!({"path": "other.py", "line": 1, "quote": "x = 1"}), "not in the diff"),
        (json!({"quote": "return INVENTED"}), "quote"),
        (json!({"line": 5, "quote": "total = sum(values)", "trigger": " "}), "empty"),
    ] {
        let review = answered(vec![finding(wrong), finding(json!({}))]);
        assert_eq!((review.findings.len(), review.passes[0].stamps[0].runs), (1, 1), "{note}");
        assert!(review.passes[0].notes[0].contains(note), "{:?}", review.passes[0].notes);
        assert!(!serde_json::to_string(&review).unwrap().contains("INVENTED"));
    }
    let agent = Scripted::new(|_, _| json!({"findings": [finding(json!({"quote": "return INVENTED"}))]}));
    let review = agent.passes(&change(), &["correctness"]);
    assert!(agent.prompts()[1].task().contains("stats.py:7, quoted as return INVENTED"));
    assert!(!serde_json::to_string(&review).unwrap().contains("INVENTED"));
    assert_eq!((review.passes[0].outcome, review.usage.runs), (PassOutcome::FellBack, 2));
}

#[test]
fn near_duplicates_become_the_gravest_with_either_fix() {
    let fix = json!({"from": 7, "to": 7, "original": "    return total / count", "replacement": "    return total / (count or 1)"});
    let review = answered(vec![
        finding(json!({"category": "logic", "severity": "suggestion", "fix": fix})),
        finding(json!({"line": 6, "quote": "count = len(values)", "message": "An empty list divides by zero here"})),
        finding(
            json!({"category": "performance", "line": 5, "quote": "total = sum(values)", "message": "Walks twice"}),
        ),
    ]);
    let kept: Vec<_> = review.findings.iter().map(|found| (found.rule.as_str(), found.fix.is_some())).collect();
    assert_eq!(kept, [("correctness/crash", true), ("correctness/performance", false)]);
}

#[test]
fn a_fix_is_kept_only_if_it_replaces_lines_of_a_changed_entity_exactly_and_parses() {
    let line = "    return total / count";
    for (from, to, original, replacement, dropped) in [
        (7, 7, line, "    if not count:\n        return 0\n    return total / count\n", None),
        (5, 5, "    total = sum(values)", "    total = math.fsum(values)", None),
        (6, 6, line, "    return total / max(count, 1)", None),
        (1, 1, "import math", "import os", Some("neither added nor")),
        (0, 0, "", "x", Some("neither added nor")),
        (7, 7, line, "    return divide(total, count)", Some("neither has nor imports")),
        (7, 7, line, "    return statistics.fmean(values)", Some("neither has nor imports")),
        (7, 7, line, "    return total.safe_div(count)", Some("neither has nor imports")),
        (7, 7, "total / count", "0", Some("not the file's")),
        (7, 7, line, "    return (total / count", Some("parse")),
        (7, 7, line, "    return \"[redacted]\"", Some("hidden value")),
        (7, 7, line, line, Some("changes nothing")),
        (7, u32::MAX, line, "x", Some("too large")),
    ] {
        let review = answered(vec![finding(
            json!({"fix": {"from": from, "to": to, "original": original, "replacement": replacement}}),
        )]);
        assert_eq!(review.findings[0].fix.is_some(), dropped.is_none(), "{replacement}");
        assert!(dropped.is_none_or(|why| review.passes[0].notes[0].contains(why)), "{:?}", review.passes[0].notes);
    }
}

#[test]
fn a_changed_entity_is_shown_whole_with_the_imports_and_without_its_neighbours() {
    let body: String = (0..40).map(|n| format!("    step_{n}()\n")).collect();
    let file = |last: &str| {
        format!("import os\n\n\ndef far():\n{}\n\ndef near():\n{body}    {last}\n", body.replace("step", "distant"))
    };
    let agent = Scripted::new(|_, _| json!({"findings": []}));
    agent.passes(
        &Change::new(snapshot(&[("a.py", &file("old()"))]), snapshot(&[("a.py", &file("new()"))])),
        &["correctness"],
    );
    let task = agent.prompts()[0].shared().to_owned();
    for once in [
        "1   import os",
        "47   def near():",
        "48       step_0()",
        "87       step_39()",
        "88 -     old()",
        "88 +     new()",
    ] {
        assert_eq!(task.matches(once).count(), 1, "{once} in {task}");
    }
    assert!(task.find("step_0").unwrap() < task.find("step_39").unwrap() && !task.contains("distant"));
}

#[test]
fn prose_and_noise_ask_no_agent() {
    let agent = Scripted::new(|_, _| json!({}));
    let change = Change::new(
        snapshot(&[("a.py", "x = [1,2]\n")]),
        snapshot(&[("a.py", "x = [1, 2]\n"), ("README.md", "Hello\n")]),
    );
    let review = agent.passes(&change, &["correctness", "security"]);
    assert!(review.passes.iter().all(|pass| pass.outcome == PassOutcome::Skipped) && agent.prompts().is_empty());
}
