use std::sync::Arc;

use serde_json::{Value, json};

use crate::ChallengeState::*;
use crate::agent::passes::claims::tests::{cite, quoted, verdict, with};
use crate::agent::passes::specialists::tests::reported;
use crate::agent::session::testing::Scripted;
use crate::testing::snapshot;
use crate::*;

const JUMP: &str = "return redirect(target)";

/// A redirect loses its check. The description and a comment say that it is safe.
fn change() -> Change {
    let caller = ("routes.py", "# Targets are always safe here.\nROUTES = {'home': '/'}\n");
    let base =
        "def back(target):\n    if not target.startswith('/'):\n        target = '/'\n    return redirect(target)\n";
    let head =
        "def back(target):\n    # Stays on this site.\n    target = target.strip()\n    return redirect(target)\n";
    Change::new(snapshot(&[caller, ("web.py", base)]), snapshot(&[caller, ("web.py", head)]))
        .description("Users never leave the site.")
}

fn defect(edits: Value) -> Value {
    reported("web.py", 4, JUMP, with(json!({"category": "logic", "message": "Any target is followed"}), edits))
}

fn ruling(edits: Value) -> Value {
    let citations = [cite("web.py", 4, JUMP)];
    with(json!({"finding": "F1", "reason": "As read.", "verdict": "upheld", "citations": citations}), edits)
}

/// The review after `correctness` has found the defect, and the second run has read `routes.py` or not.
fn challenged(ruling: Value, reads: bool) -> Review {
    let agent = Scripted::new(move |run, _| {
        if run.prompt.name() != "challenge" {
            return json!({"findings": [defect(json!({}))]});
        }
        reads.then(|| run.tools.call("read_file", &json!({"path": "routes.py"})));
        json!({"findings": [ruling]})
    });
    agent.passes(&change(), &["correctness"])
}

#[test]
fn a_finding_is_upheld_or_refuted_only_by_code_that_the_second_run_read() {
    let refuted = |citation: Value| json!({"verdict": "refuted", "citations": [citation]});
    let (routes, old) =
        (cite("routes.py", 2, "ROUTES = {"), with(cite("web.py", 3, "target = '/'"), json!({"side": "base"})));
    for (edits, reads, state) in [
        (json!({}), false, Upheld),
        (refuted(routes.clone()), true, Refuted),
        (refuted(old), false, Refuted),
        (refuted(routes), false, Unchecked),
        (refuted(cite("routes.py", 1, "Targets are always safe here.")), true, Unchecked),
        (refuted(cite("web.py", 2, "check(target)")), false, Unchecked),
        (json!({"citations": []}), false, Unchecked),
        (json!({"verdict": "unsure"}), false, Unchecked),
        (json!({"finding": "F9"}), false, Unchecked),
    ] {
        let review = challenged(ruling(edits.clone()), reads);
        let (listed, other) =
            if state == Refuted { (&review.refuted, &review.findings) } else { (&review.findings, &review.refuted) };
        assert_eq!((listed[0].challenge.as_ref().unwrap().state, other.len()), (state, 0), "{edits}");
        let prompts: Vec<&str> = review.passes[0].stamps.iter().map(|stamp| stamp.prompt.as_str()).collect();
        assert_eq!((review.passes[0].outcome, prompts), (PassOutcome::Accepted, vec!["correctness@4", "challenge@1"]));
    }
}

#[test]
fn a_suggestion_alone_costs_no_second_run() {
    let agent = Scripted::new(|_, _| json!({"findings": [defect(json!({"severity": "suggestion"}))]}));
    let review = agent.passes(&change(), &["correctness"]);
    assert_eq!((review.usage.runs, &review.findings[0].challenge), (1, &None));
}

#[test]
fn a_refuted_finding_does_not_come_back_from_an_earlier_review() {
    let mut review = challenged(ruling(json!({})), false);
    review.replace_with(&challenged(ruling(json!({"verdict": "refuted"})), false));
    assert_eq!((review.findings.len(), review.refuted.len()), (0, 1));
    review.replace_with(&challenged(ruling(json!({})), false));
    assert_eq!((review.findings.len(), review.refuted.len()), (1, 0));
}

/// Every pass meets the one defect. `challenge` answers the second looks.
fn all_agree(challenge: fn(usize) -> Value) -> Arc<Scripted> {
    Scripted::new(move |run, earlier| {
        let refuted = |claim: &str, line, quote| {
            verdict(json!({"claim": claim, "verdict": "refuted", "citations": [cite("web.py", line, quote)]}))
        };
        match run.prompt.name() {
            "correctness" => json!({"findings": [defect(json!({"severity": "should-fix"}))]}),
            "security" => json!({"findings": [defect(json!({"category": "cross-site", "message": "Open redirect"}))]}),
            "claims" => {
                json!({"claims": [quoted("description", "Users never leave the site."), quoted("comment", "Stays on this site.")]})
            }
            "verdicts" => json!({"verdicts": [refuted("C1", 4, JUMP), refuted("C2", 3, "target.strip()")]}),
            "story" => json!({"story": "[The target](P1) is checked."}),
            "story-verdicts" => json!({"verdicts": [refuted("C1", 4, JUMP)]}),
            "unexplained" => json!({"parts": [], "statements": []}),
            _ => challenge(earlier),
        }
    })
}

fn upholding(earlier: usize) -> Value {
    match earlier {
        0 => json!({"findings": [ruling(json!({})), ruling(json!({"finding": "F2", "sameAs": "F1"}))]}),
        _ => json!({"findings": [ruling(json!({"sameAs": "E1"}))]}),
    }
}

#[test]
fn one_cause_is_one_finding_and_is_not_shown_before_its_second_look() {
    let (plain, session) = all_agree(upholding).session(&change(), SessionOptions::new());
    let mut standing = plain.clone();
    let on_update = |review: &Review| {
        standing.replace_with(review);
        assert!(
            standing.findings.iter().all(|it| it.severity == Severity::Suggestion || it.is_upheld()),
            "{standing:#?}"
        );
    };
    let review = session.run(&plain, &Background::new(), &Passes::reading_and_specialists(), on_update).unwrap();
    standing.replace_with(&review);
    assert_eq!(standing.findings, review.findings);
    let [only] = &review.findings[..] else { panic!("{:#?}", review.findings) };
    assert_eq!(
        (only.rule.as_str(), only.severity, only.same_cause.len()),
        ("security/cross-site", Severity::MustFix, 4)
    );
    assert!(review.claims.len() == 3 && review.claims.iter().all(|claim| claim.finding.as_ref() == Some(&only.id)));
}

#[test]
fn findings_on_one_line_are_merged_even_if_no_second_run_answers() {
    let review = all_agree(|_| json!({})).passes(&change(), &["all"]);
    let listed: Vec<_> =
        review.findings.iter().map(|it| (it.rule.as_str(), it.same_cause.len(), it.is_upheld())).collect();
    assert_eq!(listed, [("security/cross-site", 3, false), ("claim/refuted", 0, false)]);
}

#[test]
fn a_refutation_that_is_itself_refuted_leaves_its_claim_open() {
    let agent =
        all_agree(|_| json!({"findings": [ruling(json!({"verdict": "refuted"})), ruling(json!({"finding": "F2"}))]}));
    let review = agent.passes(&change(), &["claims", "verdicts"]);
    let states: Vec<_> = review.claims.iter().map(|claim| (claim.verdict.state, claim.finding.is_some())).collect();
    assert_eq!(states, [(VerdictState::Unverifiable, false), (VerdictState::Refuted, true)]);
    assert!(review.refuted.len() == 1 && review.findings.len() == 1 && review.findings[0].is_upheld());
}

#[test]
fn the_first_finding_takes_two_runs_and_no_chain_more_than_three() {
    let (agent, depths) = (all_agree(upholding), Arc::new(std::sync::Mutex::new(Vec::<(String, usize)>::new())));
    // Every other first run is held until the finding is out, and the story until the last challenge is.
    let (stage, record) = (Arc::new((std::sync::Mutex::new(0), std::sync::Condvar::new())), depths.clone());
    let gate = stage.clone();
    let held = Scripted::replying(move |run, _| {
        let wanted = match run.prompt.name() {
            "correctness" | "security" | "challenge" => 0,
            "story" => 2,
            _ => 1,
        };
        let waited =
            gate.1.wait_timeout_while(gate.0.lock().unwrap(), std::time::Duration::from_secs(60), |at| *at < wanted);
        record.lock().unwrap().push((run.prompt.name().to_owned(), *waited.unwrap().0));
        agent.run(run)
    });
    let (plain, session) = held.session(&change(), SessionOptions::new().concurrency(8));
    let on_update = |review: &Review| {
        let reached =
            usize::from(!review.findings.is_empty()) + usize::from(review.claims.iter().any(|it| it.finding.is_some()));
        *stage.0.lock().unwrap() = reached;
        stage.1.notify_all();
    };
    session.run(&plain, &Background::new(), &Passes::reading_and_specialists(), on_update).unwrap();
    let mut depths = depths.lock().unwrap().clone();
    depths.sort_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));
    let stages: Vec<String> =
        depths.chunk_by(|a, b| a.1 == b.1).map(|runs| Vec::from_iter(runs.iter().map(|it| &*it.0)).join(" ")).collect();
    assert_eq!(
        stages,
        ["challenge correctness security", "challenge claims unexplained verdicts", "story story-verdicts"]
    );
}
