use serde_json::json;

use crate::About;
use crate::agent::passes::claims::tests::{change, cite, verdict};
use crate::agent::session::testing::Scripted;
use crate::testing::snapshot;
use crate::*;

fn selected(from: u32, to: u32, text: Option<&str>, options: SessionOptions) -> Result<Claim> {
    let agent = Scripted::new(|_, _| json!({"verdicts": [verdict(json!({}))]}));
    let (review, session) = agent.session(&change(), options);
    let selection = Selection { text: text.map(str::to_owned), ..Selection::new("tax.py", from, to) };
    Ok(session.ask(&review, &Background::new(), "Verify", About::Selection(&selection))?.claim.unwrap())
}

#[test]
fn a_selection_loses_its_markers_and_must_be_in_the_head() {
    for (from, to, text, quote, line) in [
        (2, 3, None, "Never negative, even for a refund.", 2),
        (1, 4, Some("negative,\r\n    even"), "negative, even", 2),
        (1, 4, Some("# rounds to whole cents"), "rounds to whole cents", 4),
    ] {
        let claim = selected(from, to, text, SessionOptions::new()).unwrap();
        assert_eq!((claim.quote.as_str(), claim.line, claim.source), (quote, Some(line), ClaimSource::Reviewer));
    }
    for (from, to, text) in [(0, 1, None), (3, 2, None), (4, 5, None), (1, u32::MAX, None), (1, 1, Some("refund"))] {
        assert!(matches!(selected(from, to, text, SessionOptions::new()), Err(Error::NotFound(_))), "{from}-{to}");
    }
    assert!(matches!(selected(2, 3, None, SessionOptions::new().exclude("tax.py")), Err(Error::Invalid(_))));
}

#[test]
fn cover_takes_only_lines_of_tests_wherever_they_are() {
    let library = "/// ```\n/// assert_eq!(double(2), 4);\n/// ```\n/// Then double(3) is six.\n\
                   pub fn double(x: u32) -> u32 { x * 2 }\n\
                   #[cfg(test)]\nmod tests {\n    #[test]\n    fn zero() {\n        assert_eq!(double(0), 0);\n    }\n}\n";
    let outer = ("tests/outer.rs", "fn main() { double(1); }\n");
    let other = ("tests/other.rs", "fn main() { other(1); }\n");
    let change = Change::new(snapshot(&[outer, other]), snapshot(&[outer, other, ("src/lib.rs", library)]));
    for (path, line, is_read, is_test) in [
        ("tests/outer.rs", 1, true, true),
        ("tests/other.rs", 1, false, false),
        ("src/lib.rs", 2, false, true),
        ("src/lib.rs", 10, false, true),
        ("src/lib.rs", 4, false, false),
        ("src/lib.rs", 5, false, false),
    ] {
        let quote = if path == "tests/other.rs" { "other(" } else { "double(" };
        let agent = Scripted::new(move |run, _| {
            is_read.then(|| run.tools.call("read_file", &json!({"path": path})));
            json!({"tests": [cite(path, line, quote)], "manualChecks": []})
        });
        let (review, session) = agent.session(&change, SessionOptions::new());
        let answer =
            session.ask(&review, &Background::new(), "cover", About::Part(&review.parts[0].id)).unwrap().answer;
        assert_eq!(answer.citations.len(), usize::from(is_test), "{path}:{line}: {answer:?}");
    }
}
