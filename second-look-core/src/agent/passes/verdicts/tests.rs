use std::sync::Arc;

use serde_json::{Value, json};

use crate::About;
use crate::VerdictState::*;
use crate::agent::passes::claims::tests::{change, cite, quoted, run, verdict, with};
use crate::agent::session::testing::Scripted;
use crate::testing::snapshot;
use crate::*;

fn background() -> Background {
    Background::new()
        .log("unit", false, "start\nFAILED test_refund")
        .log("docs", true, "built 3 pages")
        .passing_check("Lint")
}

/// The review after this answer on the docstring's claim.
fn judged(edits: Value) -> Review {
    let agent = Scripted::new(move |run, _| match run.prompt.name() {
        "claims" => json!({"claims": [quoted("comment", "Never negative, even for a refund.")]}),
        _ => json!({"verdicts": [verdict(edits.clone())]}),
    });
    run(&agent, &change(), &background(), SessionOptions::new())
}

#[test]
fn only_lines_that_are_there_settle_a_claim() {
    let library = json!({"name": "money"});
    for (edits, state, needs, evidence, said) in [
        (json!({}), Verified, None, Evidence::Change, "As written"),
        (json!({"citations": [cite("test_tax.py", 2, "tax(10)")]}), Verified, None, Evidence::Change, "As written"),
        (json!({"citations": [cite("unit", 2, "FAILED")], "verdict": "refuted"}), Refuted, None, Evidence::CiLog, "As"),
        (json!({"citations": [cite("docs", 1, "built 3")]}), Verified, None, Evidence::PassingCiLog, "As written"),
        (json!({"evidence": "ci-log"}), Verified, None, Evidence::Change, "As written"),
        (json!({"evidence": "memory", "verdict": "refuted"}), Refuted, None, Evidence::Memory, "As written"),
        (json!({"evidence": "memory"}), Unverifiable, Some(Needs::Code), Evidence::Memory, "never verifies"),
        (json!({"library": library}), Unverifiable, Some(Needs::Library), Evidence::Change, "source was not read"),
    ] {
        let verdict = judged(edits.clone()).claims.remove(0).verdict;
        assert_eq!((verdict.state, verdict.needs, verdict.evidence), (state, needs, Some(evidence)), "{edits}");
        assert!(verdict.reason.contains(said) && verdict.stamp.is_some(), "{verdict:?}");
        assert_eq!(verdict.citations.is_empty(), state == Unverifiable || evidence == Evidence::Memory, "{edits}");
    }
    for (citations, said) in [
        (json!([]), "cited no line"),
        (json!([cite("cart.py", 2, "sum(items)")]), "had not read"),
        (json!([cite("tax.py", -4, "price * 0.3")]), "no such line"),
        (json!([cite("../tax.py", 4, "price * 0.2")]), "cannot be read"),
        (json!([cite("unit", 1, "PASSED")]), "not at the cited line"),
        (json!([cite("Lint", 1, "passed")]), "cannot be read"),
        (json!([cite("tax.py", 2, "\"\"\"Never negative,")]), "own words"),
        (json!([cite("tax.py", 3, "even for a refund.")]), "own words"),
        (json!([cite("tax.py", 4, "rounds to whole cents")]), "only comments"),
        (json!([cite("tax.py", 2, "Never negative,"), cite("tax.py", 4, "# rounds to whole")]), "only comments"),
        (json!([cite("tax.py", 4, "price * 0")]), "not at the cited line"),
    ] {
        for state in ["verified", "refuted"] {
            let verdict = judged(json!({"citations": citations, "verdict": state})).claims.remove(0).verdict;
            assert!(verdict.state == Unverifiable && verdict.reason.contains(said), "{citations}: {verdict:?}");
        }
    }
}

#[test]
fn a_slip_in_a_citation_does_not_undo_a_refutation() {
    let real = cite("tax.py", 4, "price * 0.2");
    for (citations, notes) in [
        (json!([cite("tax.py", 5, "price * 0.2")]), 0),
        (json!([cite("./tax.py", 3, "4 +     return price * 0.2")]), 0),
        (json!([real, cite("tax.py", 1, "clamp(price)")]), 1),
    ] {
        let review = judged(json!({"citations": citations, "verdict": "refuted"}));
        let verdict = &review.claims[0].verdict;
        assert_eq!(
            (verdict.state, verdict.notes.len(), review.findings[0].severity),
            (Refuted, notes, Severity::ShouldFix)
        );
        assert_eq!(verdict.citations.iter().map(|cited| cited.line).collect::<Vec<_>>(), [4]);
    }
}

#[test]
fn a_verdict_rests_only_on_code_that_is_tied_to_its_claim() {
    let others = [
        (
            "limit.go",
            "package shop\n\nfunc limit(n int) int {\n\treturn floor(n)\n}\n\nfunc floor(n int) int {\n\treturn max(n, 0)\n}\n",
        ),
        ("mail.go", "package shop\n\nfunc greet() string {\n\treturn \"hello\"\n}\n"),
    ];
    let own = ("tax.go", "package shop\n\n// Never below zero.\nfunc tax(n int) int {\n\treturn limit(n)\n}\n");
    let change = Change::new(snapshot(&others), snapshot(&[others[0], others[1], own]));
    for (citation, state, said) in [
        (cite("tax.go", 5, "return limit(n)"), Verified, "As written"),
        (cite("limit.go", 8, "return max(n, 0)"), Verified, "As written"),
        (cite("tax.go", 1, "package shop"), Unverifiable, "only an import or a header"),
        (cite("mail.go", 4, "return \"hello\""), Unverifiable, "nothing ties to the claim"),
    ] {
        let agent = Scripted::new(move |run, _| {
            others.iter().for_each(|(path, _)| _ = run.tools.call("read_file", &json!({"path": path})));
            json!({"claims": [quoted("comment", "Never below zero.")], "verdicts": [verdict(json!({"citations": [citation]}))]})
        });
        let verdict = agent.passes(&change, &["claims", "verdicts"]).claims.remove(0).verdict;
        assert!(verdict.state == state && verdict.reason.contains(said), "{verdict:?}");
    }
}

#[test]
fn one_bad_entry_leaves_the_other_claims_judged() {
    let claims = [quoted("comment", "Never negative, even for a refund."), quoted("comment", "rounds to whole cents")];
    let verdicts = [verdict(json!({"verdict": "Verified"})), verdict(json!({"claim": "C2", "verdict": "maybe"}))];
    let agent = Scripted::new(move |_, _| json!({"claims": claims, "verdicts": verdicts}));
    let review = agent.passes(&change(), &["claims", "verdicts"]);
    assert_eq!(review.claims.iter().map(|claim| claim.verdict.state).collect::<Vec<_>>(), [Verified, NotChecked]);
    assert_eq!((review.passes[1].outcome, review.usage.runs), (PassOutcome::Partial, 2));
}

#[test]
fn only_what_the_reviewer_can_act_on_is_a_finding() {
    let open = |needs| json!({"verdict": "unverifiable", "needs": needs});
    let unverifiable = Some(("claim/unverifiable", Severity::Suggestion));
    for (edits, expected) in [
        (json!({}), None),
        (json!({"verdict": "refuted"}), Some(("claim/refuted", Severity::ShouldFix))),
        (json!({"verdict": "refuted", "evidence": "memory"}), Some(("claim/refuted", Severity::Suggestion))),
        (open("code"), unverifiable),
        (with(open("library"), json!({"library": {"name": "money"}})), unverifiable),
        (open("ci-log"), None),
        (open("run"), None),
        (open("outside"), None),
        (open("author"), None),
    ] {
        let review = judged(edits.clone());
        let (claim, finding) = (&review.claims[0], review.findings.iter().find(|finding| finding.pass.is_some()));
        assert_eq!(finding.map(|finding| (finding.rule.as_str(), finding.severity)), expected, "{edits}");
        assert_eq!(claim.finding.as_ref(), finding.map(|finding| &finding.id));
        assert!(finding.is_none_or(|finding| (finding.line, &finding.part) == (Some(2), &claim.part)));
    }
}

#[test]
fn only_a_passing_check_that_exists_is_offered() {
    for (needs, check, offer, notes) in [
        ("run", json!("lint"), Some("Lint"), 0),
        ("ci-log", json!(null), Some("Lint"), 0),
        ("run", json!(null), None, 0),
        ("run", json!("unit"), None, 1),
    ] {
        let verdict =
            judged(json!({"verdict": "unverifiable", "needs": needs, "check": check})).claims.remove(0).verdict;
        assert_eq!((verdict.log_offer.as_deref(), verdict.notes.len()), (offer, notes), "{needs} {check}");
    }
}

#[test]
fn an_incomplete_answer_leaves_the_claim_not_checked_with_the_reason() {
    for (edits, said) in [
        (json!({"claim": "C2"}), "a claim that was not given; it leaves out a claim"),
        (json!({"reason": " "}), "has no reason"),
        (json!({"verdict": "unverifiable"}), "what would settle it"),
        (json!({"verdict": "unverifiable", "needs": "library"}), "does not name the library"),
        (json!({"needs": "library"}), "does not name the library"),
        (json!({"library": {"name": "run this command"}}), "not that of one package"),
    ] {
        let verdict = judged(edits).claims.remove(0).verdict;
        assert!(verdict.state == NotChecked && verdict.reason.contains(said), "{verdict:?}");
    }
}

#[test]
fn a_long_log_is_shown_by_its_end() {
    let agent = Scripted::new(|_, _| json!({}));
    let log: String = (1..=2_000).map(|line| format!("step {line} ran\n")).collect();
    let background = Background::new().log("a", false, &log).log("b", false, &log).reported("It fails.", None, None);
    run(&agent, &change(), &background, SessionOptions::new().prompt_tokens(8_000));
    let task = agent.prompts().into_iter().find(|prompt| prompt.name() == "verdicts").unwrap().task().to_owned();
    assert!(task.matches("2000   step 2000 ran").count() == 2 && !task.contains("step 1 ran"), "{task}");
}

#[test]
fn a_library_is_all_that_can_be_read_and_its_verdict_outlasts_the_passes() {
    let passed = judged(json!({"library": {"name": "money"}}));
    let judge = |citation: Value, evidence| {
        let agent = Scripted::new(move |run, _| {
            let read = |path| run.tools.call("read_file", &json!({"path": path, "start_line": 1})).is_error;
            assert_eq!((read("money.py"), read("cart.py")), (false, true));
            json!({"reason": "It keeps the sign.", "verdict": "refuted", "citations": [citation], "lookedAt": []})
        });
        let library = Arc::new(snapshot(&[("money.py", "def cents(x):\n    return int(x)\n")]));
        let (_, session) = agent.session(&change(), SessionOptions::new());
        (session.judge_in_library(&passed, &passed.claims[0], library, evidence).unwrap().verdict.unwrap(), session)
    };
    assert_eq!(judge(cite("tax.py", 4, "price * 0.2"), Evidence::Library).0.state, Unverifiable);
    let (verdict, session) = judge(cite("money.py", 2, "int(x)"), Evidence::Decompiled);
    assert_eq!(
        (verdict.citations[0].within, &verdict.library),
        (Within::Decompiled, &passed.claims[0].verdict.library)
    );

    let (mut review, id) = (passed.clone(), &passed.claims[0].id);
    review.set_verdict(id, verdict);
    let again = session.ask(&review, &background(), "verify", About::Claim(id)).unwrap();
    assert_eq!((again.answer.report.outcome, &again.claim), (PassOutcome::Skipped, &None));
    review.add_answer(again);
    review.replace_with(&passed);
    let rules: Vec<&str> = review.findings.iter().filter(|each| each.pass.is_some()).map(|each| &*each.rule).collect();
    assert_eq!((rules, review.claims[0].verdict.state, review.answers.len()), (vec!["claim/refuted"], Refuted, 1));
}

#[test]
fn a_reason_names_only_what_the_model_was_shown() {
    let kept = "At tax.py:4, `tax` scales tax.price, as test_tax expects.";
    for (reason, evidence, shown) in [
        (kept, "change", kept),
        ("`clamp_tax` in money/limits.py or tax.py:88 does it.", "change", "[…] in […] or […] does it."),
        ("It raises ValueError.", "memory", "It raises ValueError."),
        ("It fails in money/limits.py and at tax.py:88 too.", "memory", "It fails in […] and at […] too."),
    ] {
        let verdict =
            judged(json!({"verdict": "refuted", "reason": reason, "evidence": evidence})).claims.remove(0).verdict;
        assert_eq!((verdict.state, verdict.reason.as_str()), (Refuted, shown));
        assert_eq!(verdict.notes.is_empty(), reason == shown);
    }
}

#[test]
fn a_name_from_memory_is_told_apart_from_one_that_was_read() {
    let reason = "`tax` calls math.copysign, then `clamp_tax`, and `clamp_tax` raises ValueError.";
    for basis in [json!({"evidence": "memory"}), json!({"library": {"name": "money"}})] {
        let verdict = judged(with(json!({"verdict": "refuted", "reason": reason}), basis)).claims.remove(0).verdict;
        assert_eq!(verdict.reason, reason);
        assert_eq!(verdict.notes, ["named from memory, and in nothing that the model read: math.copysign, clamp_tax"]);
    }
}

#[test]
fn a_line_of_a_log_or_a_library_counts_only_if_it_was_shown() {
    let log: String = (1..=2_000).map(|line| format!("step {line} ran\n")).collect();
    let background = Background::new().log("unit", false, &log).reported("It fails.", None, None);
    for (line, state) in [(2_000, Verified), (1, Unverifiable)] {
        let citations = json!({"citations": [cite("unit", line, &format!("step {line} ran"))]});
        let agent = Scripted::new(move |_, _| json!({"claims": [], "verdicts": [verdict(citations.clone())]}));
        let review = run(&agent, &change(), &background, SessionOptions::new().prompt_tokens(8_000));
        assert_eq!(review.claims[0].verdict.state, state, "{:?}", review.claims);
    }

    // The diff has shown these lines of the change's own `tax.py`.
    let passed = judged(json!({"library": {"name": "money"}}));
    for (last, state, said) in [(2, Refuted, "It keeps"), (1, Unverifiable, "of tax.py that it had not read")] {
        let agent = Scripted::new(move |run, _| {
            run.tools.call("read_file", &json!({"path": "tax.py", "start_line": 1, "end_line": last}));
            let citations = [cite("tax.py", 2, "int(x)")];
            json!({"reason": "It keeps the sign.", "verdict": "refuted", "citations": citations, "lookedAt": []})
        });
        let library = Arc::new(snapshot(&[("tax.py", "def cents(x):\n    return int(x)\n")]));
        let (_, session) = agent.session(&change(), SessionOptions::new());
        let judged = session.judge_in_library(&passed, &passed.claims[0], library, Evidence::Library).unwrap();
        let verdict = judged.verdict.unwrap();
        assert!(verdict.state == state && verdict.reason.contains(said), "{verdict:?}");
    }
}
