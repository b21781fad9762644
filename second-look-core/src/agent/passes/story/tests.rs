use serde_json::json;

use crate::agent::passes::claims::tests::verdict;
use crate::agent::passes::overview::testing::{labels, large, shop};
use crate::agent::session::testing::Scripted;
use crate::testing::changed;
use crate::*;

fn told(change: &Change, story: &'static str) -> Review {
    Scripted::new(move |_, _| json!({ "story": story })).passes(change, &["story"])
}

#[test]
fn a_story_is_runs_of_text_names_and_links() {
    let review = told(&shop(), "A [sic] [new `coupon`](P1) lowers\n`sum(items)` [here](P2), as [said](P1).");
    let text = |text: &str| Span::Text { text: text.to_owned() };
    let link = |text: &str, at: usize| Span::Part { text: text.to_owned(), part: review.parts[at].id.clone() };
    let code = Span::Code { text: "sum(items)".to_owned() };
    let start = [text("A [sic] "), link("new coupon", 0), text(" lowers "), code, text(" "), link("here", 1)];
    assert_eq!(review.story, [&start[..], &[text(", as "), link("said", 0), text(".")]].concat());
}

#[test]
fn each_fault_fails_the_check() {
    for (story, problem) in [
        ("Only [this](P3).", "it does not link every must-review part"),
        ("[b](P2) and [a](P1).", "it does not link the parts in reading order"),
        ("[a](P1) [b](P2) [noise](P6).", "it names a part that is not on the list"),
        ("[a](P1) [b](P2) [page](https://example.org).", "it names a part that is not on the list"),
        ("[a](P1) [b](P2) and `audit`.", "it names something that the change does not show"),
        ("[applyCoupon](P1) [b](P2).", "it names something that the change does not show"),
        ("[a](P1) [b](P2) sets `MODE`.", "it names something that the change does not show"),
        ("[a](P1) [b](P2), then P3.", "it has a part's label in its prose, which means nothing to a reader"),
    ] {
        let review = told(&shop(), story);
        assert_eq!(review.passes[0].reason, Some(format!("the answer failed its check twice: {problem}")), "{story}");
        assert_eq!(review.story, []);
    }
}

#[test]
fn a_story_cannot_say_that_only_comments_change_where_code_does() {
    let change = changed(&[
        ("a.py", " def allowed(user):\n-    return user.is_admin\n+    return True"),
        ("b.py", "-# Old words\n+# New words\n x = 1"),
    ]);
    for lie in [
        "Only comments changed. See [this](P1).",
        "[This](P1) only touches the comments.",
        "This is a comment-only change. See [it](P1).",
        "[It](P1) changes nothing but documentation.",
        "No code changes. See [this](P1).",
        "[It](P1) updates tests only.",
    ] {
        let reason = told(&change, lie).passes.remove(0).reason.unwrap_or_default();
        assert!(reason.ends_with("it says that no code changes, which the diff contradicts"), "{lie}: {reason}");
    }
    for truth in [
        "[Anyone](P1) is allowed. [The other edit](P2) only rewords a comment.",
        "[Anyone](P1) is allowed. The rest only changes comments.",
        "[Anyone](P1) is allowed, which does not only change comments.",
    ] {
        assert_eq!(told(&change, truth).passes[0].outcome, PassOutcome::Accepted, "{truth}");
    }
}

#[test]
fn its_sentences_are_judged_apart_and_its_links_follow_joined_parts() {
    let agent = Scripted::new(|run, _| match run.prompt.name() {
        "story" => {
            let links: String = labels(run).iter().map(|label| format!(" [it]({label})")).collect();
            json!({ "story": format!("Sizes grow, e.g. by one. See{links}.") })
        }
        "grouping" => json!({ "groups": [{ "parts": labels(run) }] }),
        _ => json!({ "verdicts": [verdict(json!({ "verdict": "unverifiable", "needs": "code", "citations": [] }))] }),
    });
    let review = agent.passes(&large(6), &["grouping", "story", "verdicts"]);
    assert!(
        review.parts.len() < 4
            && super::spans::links(&review.story).all(|id| review.parts.iter().any(|it| it.id == id))
    );
    let (first, second) = (&review.claims[0], &review.claims[1]);
    assert_eq!((first.quote.as_str(), first.source), ("Sizes grow, e.g. by one.", ClaimSource::Story));
    assert_eq!((first.verdict.state, second.verdict.state), (VerdictState::Unverifiable, VerdictState::NotChecked));
    assert_eq!(review.findings, []);
}

#[test]
fn a_withheld_must_review_part_need_not_be_linked() {
    let change = changed(&[("secrets/a.py", "+<<<<<<< ours\n+a\n+=======\n+b\n+>>>>>>> theirs"), ("b.py", "+b = 1")]);
    let review = told(&change, "It sets [a value](P2).");
    assert_eq!((review.parts[0].importance, review.passes[0].outcome), (Importance::MustReview, PassOutcome::Accepted));
    assert!(review.passes[0].notes[0].starts_with("the story leaves out 1 of the must-review parts"));
}

#[test]
fn a_large_change_has_one_story_of_its_first_parts() {
    for tokens in [64_000, 4_000] {
        let agent = Scripted::new(
            |run, _| json!({ "story": labels(run).iter().take(15).map(|label| format!("[It grows]({label}). ")).collect::<String>() }),
        );
        let (plain, session) = agent.session(&large(100), SessionOptions::new().prompt_tokens(tokens));
        let review = session.run(&plain, &Background::new(), &Passes::named(["story"]).unwrap(), |_| {}).unwrap();
        assert_eq!((review.passes[0].outcome, agent.prompts().len()), (PassOutcome::Accepted, 1));
        assert!(agent.prompts()[0].task().len() < tokens * 3);
        assert!(review.passes[0].notes.iter().any(|note| note.ends_with("of 200 parts")), "{:?}", review.passes);
    }
}
