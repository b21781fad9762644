use serde_json::{Value, json};

use crate::agent::passes::overview::testing::{labels, large, shop};
use crate::agent::passes::specialists::tests::reported;
use crate::agent::session::testing::Scripted;
use crate::*;

/// The list backwards, with its last part as must review.
fn reversed(run: &Run) -> Value {
    let placed = |(index, part): (usize, String)| {
        let importance = if index == 0 { "must-review" } else { "worth-reviewing" };
        json!({ "part": part, "reason": "Check it.", "signals": ["changed-lines"], "importance": importance })
    };
    json!({ "parts": labels(run).into_iter().rev().enumerate().map(placed).collect::<Vec<_>>() })
}

#[test]
fn the_answer_orders_the_parts_and_leaves_withheld_ones_and_noise_alone() {
    let plain = review(&shop(), &Options::new()).unwrap();
    let ranked = Scripted::new(|run, _| reversed(run)).passes(&shop(), &["ranking"]);
    assert_eq!(ranked.parts[0].name, "test_total in test_cart.py");
    assert_eq!(ranked.parts[0].reason, "Check it (2 changed lines)");
    assert_eq!(ranked.parts[0].importance, Importance::MustReview);
    for path in [".env", "node_modules/lib.js"] {
        let at = plain.parts.iter().position(|part| part.paths[0] == path.into()).unwrap();
        assert_eq!(ranked.parts[at], plain.parts[at]);
    }
}

#[test]
fn each_fault_costs_only_its_own_part() {
    type Fault = fn(&mut Vec<Value>);
    let faults: [(Fault, &str); 8] = [
        (|parts| parts[0]["reason"] = json!(" "), "a reason is missing"),
        (|parts| parts[0]["signals"] = json!([]), "a reason cites no signal"),
        (|parts| parts[0]["signals"] = json!(["removes-lock"]), "it cites a signal that its part lacks"),
        (|parts| _ = parts.pop(), "it misses a part"),
        (|parts| parts.push(parts[1].clone()), "it repeats a part"),
        (|parts| parts[0]["part"] = json!("P6"), "it names a part that is not on the list; it misses a part"),
        (|parts| parts[0]["reason"] = json!("Calls drop_all."), "it names something that the change does not show"),
        (
            |parts| parts[..3].iter_mut().for_each(|part| part["importance"] = json!("must-review")),
            "more than a third of the parts are must review",
        ),
    ];
    let plain = review(&shop(), &Options::new()).unwrap();
    for (fault, problem) in faults {
        let agent = Scripted::new(move |run, _| {
            let mut answer = reversed(run);
            fault(answer["parts"].as_array_mut().unwrap());
            answer
        });
        let review = agent.passes(&shop(), &["ranking"]);
        assert!(
            review.passes[0].notes.contains(&format!("some of an answer was dropped: {problem}")),
            "{:?}",
            review.passes
        );
        assert!(review.parts.iter().filter(|part| part.reason.starts_with("Check it")).count() >= 3);
        assert!(review.parts.len() == plain.parts.len() && !format!("{:?}", review.parts).contains("drop_all"));
    }
    let review = Scripted::new(|_, _| json!({ "parts": [] })).passes(&shop(), &["ranking"]);
    assert_eq!((review.passes[0].outcome, review.parts), (PassOutcome::FellBack, plain.parts));
}

#[test]
fn a_ranking_cannot_bury_a_part_with_a_must_fix_finding() {
    let agent = Scripted::new(|run, _| {
        let mut answer = match run.prompt.name() {
            "ranking" => reversed(run),
            _ => return json!({ "findings": [reported("mail.py", 1, "TIMEOUT = 3", json!({}))] }),
        };
        answer["parts"].as_array_mut().unwrap().iter_mut().for_each(|part| part["importance"] = json!("context"));
        answer
    });
    let (plain, ranked) =
        (review(&shop(), &Options::new()).unwrap(), agent.passes(&shop(), &["ranking", "correctness"]));
    let now = |id: &String| ranked.parts.iter().find(|part| part.id == *id).unwrap();
    let buried = now(ranked.findings[0].part.as_ref().unwrap());
    assert_eq!((buried.importance, buried.name.as_str()), (Importance::MustReview, "TIMEOUT in mail.py"));
    assert!(buried.reason.starts_with("it has a finding (must fix)"));
    assert_eq!(plain.parts[0].importance, Importance::MustReview);
    assert_ne!(now(&plain.parts[0].id).importance, Importance::Context);
}

#[test]
fn a_large_change_is_dealt_to_four_prompts_of_any_size() {
    for (tokens, at_least) in [(64_000, 160), (4_000, 8)] {
        let agent = Scripted::new(|run, _| reversed(run));
        let (plain, session) = agent.session(&large(100), SessionOptions::new().prompt_tokens(tokens));
        let review = session.run(&plain, &Background::new(), &Passes::named(["ranking"]).unwrap(), |_| {}).unwrap();
        assert_eq!(
            (review.passes[0].outcome, agent.prompts().len()),
            (PassOutcome::Accepted, 4),
            "{:?}",
            review.passes
        );
        assert!(review.parts.iter().filter(|part| part.reason.starts_with("Check it")).count() >= at_least);
        let ids = |review: &Review| {
            review.parts.iter().map(|part| part.id.clone()).collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(ids(&review), ids(&plain));
        assert!(review.parts.is_sorted_by_key(|part| part.importance));
    }
}
