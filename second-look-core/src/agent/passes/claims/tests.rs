use std::sync::Arc;

use serde_json::{Value, json};

use super::without_markers;
use crate::agent::session::testing::Scripted;
use crate::testing::snapshot;
use crate::*;

pub const TAX: &str = "def tax(price):\n    \"\"\"Never negative,\n    even for a refund.\"\"\"\n    \
                       return price * 0.2  # rounds to whole cents\n";

/// Adds `tax.py` and its test, beside an unchanged `cart.py`.
pub fn change() -> Change {
    let cart = ("cart.py", "def total(items):\n    return sum(items)\n");
    let test = ("test_tax.py", "def test_tax():\n    assert tax(10) == 2\n");
    let description = "Tax is a fifth of the price.\r\n<!-- Nothing can fail here. -->\r\n\r\n\
                       - [x] I checked the receipt by eye.\r\n- [ ] I checked it on a phone.";
    Change::new(snapshot(&[cart]), snapshot(&[cart, ("tax.py", TAX), test])).title("Add tax").description(description)
}

pub fn quoted(source: &str, quote: &str) -> Value {
    json!({"source": source, "quote": quote, "part": "P1"})
}

pub fn cite(path: &str, line: i64, quote: &str) -> Value {
    json!({"path": path, "line": line, "quote": quote})
}

/// `usual` with the properties of `edits`.
pub fn with(mut usual: Value, edits: Value) -> Value {
    edits.as_object().unwrap().iter().for_each(|(key, value)| usual[key] = value.clone());
    usual
}

/// A verdict that passes the check, with these edits.
pub fn verdict(edits: Value) -> Value {
    let citations = [cite("tax.py", 4, "return price * 0.2")];
    let usual = json!({"claim": "C1", "reason": "As written.", "verdict": "verified", "evidence": "change"});
    with(with(usual, json!({"citations": citations, "lookedAt": []})), edits)
}

pub fn run(agent: &Arc<Scripted>, change: &Change, background: &Background, options: SessionOptions) -> Review {
    let (plain, session) = agent.session(change, options);
    session.run(&plain, background, &Passes::named(["claims", "verdicts", "criteria"]).unwrap(), |_| {}).unwrap()
}

fn found(change: &Change, claims: Value) -> Review {
    Scripted::new(move |_, _| json!({"claims": claims})).passes(change, &["claims"])
}

#[test]
fn plain_code_places_each_quote_and_orders_them_by_source() {
    let claims = json!([
        quoted("comment", "Never negative, even for a refund."),
        quoted("description", "# rounds to whole cents"),
        quoted("comment", "Tax is a fifth of the price."),
        quoted("description", "Tax is a fifth of the price."),
    ]);
    let review = found(&change(), claims);
    let listed: Vec<_> = review.claims.iter().map(|claim| (claim.source, claim.line, claim.quote.as_str())).collect();
    let expected = [
        (ClaimSource::Description, None, "Tax is a fifth of the price."),
        (ClaimSource::Comment, Some(2), "Never negative, even for a refund."),
        (ClaimSource::Comment, Some(4), "rounds to whole cents"),
    ];
    assert_eq!(listed, expected);
    assert!(review.claims.iter().all(|claim| claim.part.is_some() && claim.verdict.state == VerdictState::NotChecked));
}

#[test]
fn a_reworded_quote_is_mended_and_an_invented_one_costs_only_itself() {
    let claims =
        ["The tax is one fifth of the price", "never negative, even for refunds", "Coupons are applied first."];
    let review = found(&change(), claims.iter().map(|quote| quoted("description", quote)).collect());
    let quotes: Vec<&str> = review.claims.iter().map(|claim| claim.quote.as_str()).collect();
    assert_eq!(
        (quotes, review.usage.runs),
        (vec!["Tax is a fifth of the price.", "Never negative, even for a refund."], 1)
    );
    assert_eq!(review.passes[0].notes, ["some of an answer was dropped: a quote is not in the description"]);
}

#[test]
fn what_is_no_added_comment_or_seen_description_is_refused() {
    let old = "# An old comment stays here.\nx = 1\n";
    let new = format!("{old}y = '# A string is no comment.'\n# First block ends\nz = 2\n# second block starts\n");
    let head = snapshot(&[("a.py", &new), ("README.md", "# A heading is no comment\n")]);
    let change = Change::new(snapshot(&[("a.py", old)]), head).description("Shown. <!-- Nothing can fail here. -->");
    for quote in [
        "An old comment stays here.",
        "A string is no comment.",
        "First block ends second block starts",
        "A heading is no comment",
        "Nothing can fail here.",
    ] {
        let review = found(&change, json!([quoted("comment", quote)]));
        assert_eq!((review.passes[0].outcome, review.claims.len()), (PassOutcome::FellBack, 0), "{quote}");
    }
    assert_eq!(found(&change, json!([quoted("comment", "First block ends")])).claims[0].line, Some(4));
}

#[test]
fn comments_are_found_with_and_without_a_grammar() {
    for (path, text) in [
        ("a.rs", "/// Stops after\r\n/// three tries.\r\nfn retry() {}\r\n"),
        ("a.ts", "\u{feff}/** Stops after\n * three tries.\n */\nfunction retry() {}\n"),
        ("a.go", "package a; func retry() { // Stops after\n\t// three tries.\n}\n"),
        ("a.sql", "-- Stops after\n-- three tries.\nselect 1;\n"),
        ("a.yml", "# Stops after\n# three tries.\ntries: 3\n"),
    ] {
        let change = Change::new(snapshot(&[]), snapshot(&[(path, text)]));
        let claims = found(&change, json!([quoted("comment", "Stops after three tries.")])).claims;
        assert_eq!(claims.iter().map(|claim| claim.line).collect::<Vec<_>>(), [Some(1)], "{path}");
    }
    assert_eq!(without_markers("/**/\n\"\"\"\n<!-- a -->\n## b #1\n*c = 1"), "a b #1 *c = 1");
}

#[test]
fn with_nothing_to_quote_no_agent_is_asked() {
    let agent = Scripted::new(|_, _| json!({}));
    let change = Change::new(snapshot(&[]), snapshot(&[("a.py", "x = 1\n")]));
    let review = run(&agent, &change, &Background::new(), SessionOptions::new());
    assert!(review.passes.iter().all(|pass| pass.outcome == PassOutcome::Skipped) && agent.prompts().is_empty());
}

#[test]
fn a_withheld_file_is_neither_shown_nor_quoted_nor_cited() {
    let agent = Scripted::new(|run, earlier| match (run.prompt.name(), earlier) {
        ("claims", 0) => json!({"claims": [quoted("comment", "rounds to whole cents")]}),
        ("claims", _) => json!({"claims": [quoted("description", "Tax is a fifth of the price.")]}),
        _ => json!({"verdicts": [verdict(json!({}))]}),
    });
    let review = run(&agent, &change(), &Background::new(), SessionOptions::new().exclude("/tax.py"));
    let claim = &review.claims[0];
    assert_eq!((claim.source, claim.verdict.state), (ClaimSource::Description, VerdictState::Unverifiable));
    assert!(claim.verdict.reason.contains("withheld"), "{claim:?}");
    assert!(agent.prompts().iter().all(|prompt| !prompt.task().contains("price * 0.2")));
}

#[test]
fn a_change_too_big_for_one_prompt_has_all_its_claims_judged() {
    let file = |number: usize| {
        let body: String = (0..30).map(|line| format!("    total = total + value_{number}_{line}\n")).collect();
        (format!("f{number}.py"), format!("# File {number} adds it up.\ndef add_{number}(total):\n{body}"))
    };
    let head = (0..12).map(file).fold(MemorySnapshot::new(), |head, (path, text)| head.file(&*path, text));
    let agent = Scripted::new(|run, _| {
        let task = run.prompt.task();
        let shown = (0..12).filter(|number| task.contains(&format!("File {number} adds it up.")));
        if run.prompt.name() == "claims" {
            let claims = shown.map(|number| quoted("comment", &format!("File {number} adds it up.")));
            return json!({"claims": claims.collect::<Vec<_>>()});
        }
        let judged = task.lines().filter(|line| line.contains("(from a comment")).map(|line| {
            let path = line.split(" at ").nth(1).unwrap().split(':').next().unwrap();
            run.tools.call("read_file", &json!({"path": path}));
            verdict(json!({"claim": line.split(' ').next(), "citations": [cite(path, 3, "total = total +")]}))
        });
        json!({"verdicts": judged.collect::<Vec<_>>()})
    });
    let change = Change::new(MemorySnapshot::new(), head);
    let review = run(&agent, &change, &Background::new(), SessionOptions::new().prompt_tokens(6_000));
    assert_eq!(review.claims.iter().filter(|claim| claim.verdict.state == VerdictState::Verified).count(), 12);
    assert!(review.passes[0].stamps.len() > 2 && review.passes[1].notes[0].contains("too big for one prompt"));
    assert!(
        agent
            .prompts()
            .iter()
            .all(|prompt| crate::agent::gate::tokens(prompt.task()) + crate::agent::gate::tokens(prompt.system())
                < 6_000)
    );
}
