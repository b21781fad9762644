use serde_json::{Value, json};

use crate::CriterionState::*;
use crate::agent::passes::claims::tests::{change, cite, with};
use crate::agent::session::testing::Scripted;
use crate::*;

fn judged(edits: Value, background: &Background) -> Review {
    let usual = json!({
        "criterion": "A1", "reason": "As written.", "state": "met", "onlyAPersonCanSee": false,
        "implementation": [cite("tax.py", 4, "price * 0.2")], "tests": [], "manualChecks": [],
    });
    let agent = Scripted::new(move |_, _| json!({"criteria": [with(usual.clone(), edits.clone())]}));
    let (plain, session) = agent.session(&change(), SessionOptions::new());
    session.run(&plain, background, &Passes::named(["criteria"]).unwrap(), |_| {}).unwrap()
}

#[test]
fn a_state_stands_only_on_evidence_that_is_there() {
    let issue = Background::new().issue("acme/shop#7", "Tax", "- Tax is 20%", vec![(1, "Tax is 20%".to_owned())]);
    let seen = |check: &str| json!({"onlyAPersonCanSee": true, "manualChecks": [check]});
    for (edits, state, rule) in [
        (json!({}), Met, None),
        (json!({"implementation": [], "tests": [cite("test_tax.py", 2, "tax(10) == 2")]}), Met, None),
        (json!({"implementation": [], "tests": [cite("tax.py", 4, "price * 0.2")]}), CantTell, None),
        (json!({"implementation": []}), CantTell, None),
        (json!({"implementation": [cite("cart.py", 2, "sum(items)")]}), CantTell, None),
        (json!({"implementation": [cite("tax.py", 2, "Never negative,")]}), CantTell, None),
        (json!({"implementation": [], "state": "partly-met"}), CantTell, None),
        (json!({"tests": [cite("test_tax.py", 2, "tax(10) == 3")]}), Met, None),
        (json!({"implementation": [cite("vat.py", 1, "vat = 1")], "state": "not-met"}), CantTell, None),
        (json!({"onlyAPersonCanSee": true}), NeedsManualCheck, None),
        (seen("I checked the receipt by eye."), Met, None),
        (seen("I checked it on a phone."), CantTell, None),
        (seen("Nothing can fail here."), CantTell, None),
        (json!({"state": "partly-met"}), PartlyMet, Some("criterion/partly-met")),
        (json!({"state": "not-met", "implementation": []}), NotMet, Some("criterion/not-met")),
        (json!({"criterion": "A2"}), NotChecked, None),
    ] {
        let review = judged(edits.clone(), &issue);
        let finding = review.findings.iter().find(|finding| finding.pass.is_some());
        assert_eq!((review.criteria[0].state, finding.map(|finding| finding.rule.as_str())), (state, rule), "{edits}");
        assert!(!review.criteria[0].reason.is_empty());
    }
}

#[test]
fn issues_that_could_not_be_read_are_not_taken_for_none() {
    assert_eq!(judged(json!({}), &Background::new()).passes[0].outcome, PassOutcome::Skipped);
    let unread = Background::new().issues_not_read("GitHub is down");
    assert_eq!(judged(json!({}), &unread).passes[0].outcome, PassOutcome::FellBack);
}

#[test]
fn prose_meets_only_a_criterion_about_prose_and_a_reason_invents_no_name() {
    let asked = "The rule is documented".to_owned();
    let issue = Background::new().issue("acme/shop#7", "Tax", "- The rule is documented", vec![(1, asked)]);
    let edits = json!({"implementation": [cite("tax.py", 2, "Never negative,")], "reason": "See tax_rules too."});
    let criterion = judged(edits, &issue).criteria.remove(0);
    assert_eq!((criterion.state, criterion.reason.as_str()), (Met, "See […] too."));
}

#[test]
fn a_check_that_is_denied_is_not_reported() {
    let said =
        "I have not yet checked it on a phone. We haven't tried the export.\nIt does not crash: I ran it by hand.";
    let (plain, session) = Scripted::new(|_, _| json!({})).session(&change().description(said), SessionOptions::new());
    let work = session.work("criteria");
    let description = crate::agent::passes::description::Description::of(work.gate, &plain);
    let quotes = ["checked it on a phone.", "tried the export.", "I ran it by hand."];
    assert_eq!(quotes.map(|quote| description.manual_check(quote).is_ok()), [false, false, true]);
}
