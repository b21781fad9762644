//! Criteria, in Markdown as people write it.

use serde_json::{Value, json};
use testkit::github::Issue;

use super::context::table;
use super::{PULL, Shop, assert_says};

/// These fields of the criteria of each body.
fn read(bodies: &[&str], arguments: &[&str], fields: &[&str]) -> Vec<Value> {
    let shop = Shop::new();
    let issue =
        |(index, body): (usize, &&str)| Issue { name: format!("acme/shop#{index}").leak(), body: body.to_string() };
    shop.surround(|context| context.closes = bodies.iter().enumerate().map(issue).collect());
    let review = shop.signed_in().review(&[&[PULL], arguments].concat());
    let issues = review["context"]["linkedIssues"]["issues"].as_array().unwrap();
    assert_eq!(issues.len(), bodies.len());
    issues.iter().map(|issue| table(&issue["criteria"], fields)).collect()
}

#[test]
fn the_heading_and_the_list_may_be_written_in_any_usual_way() {
    let bodies = [
        "## Acceptance criteria\n- [ ] One\n- [x] Two",
        "###### ACCEPTANCE CRITERIA:\n* One\n* Two\n# Notes\n- No",
        "\u{feff}# Acceptance Criteria #\r\n1. One\r\n2) [ ] Two\r\n",
        "# Acceptance criteria\r+ One\r+ Two\r",
        "**Acceptance criteria**\n- One\n- Two\n**Notes**\n- No",
        "**Acceptance criteria:**\n- One\n- Two\n\n## Notes\n- No",
        "__acceptance criteria__:\n- [X] One\n  - [ ] Two",
        "Acceptance criteria:\n- One\n- Two\n\nOut of scope:\n- No",
        "### 3. ✅ **Acceptance criteria** (must have)\n- One\n- Two\n### Notes\n- No",
        "## :dart: Acceptance criteria\n  - One\n  - Two\n\n```\n- No\n```",
        "- **Acceptance criteria:**\n  - One\n  - Two\n- No",
    ];
    for (body, found) in bodies.iter().zip(read(&bodies, &[], &["quote", "line"])) {
        assert_eq!(found, json!([["One", 2], ["Two", 3]]), "{body:?}");
    }
}

#[test]
fn a_section_holds_what_github_shows_in_it() {
    let cases = [
        (
            "Acceptance criteria\n---\n- A\n### Edge cases\n- B\n\n**More**\n- C\n## End\n- No",
            json!([["A"], ["B"], ["C"]]),
        ),
        ("```\n## Acceptance criteria\n- No\n```\n- No", json!([])),
        ("~~~md\n**Acceptance criteria**\n~~~\n- No", json!([])),
        ("## Acceptance criteria\n````\n```\n# Notes\n````\n- A", json!([["A"]])),
        ("<!--\n**Acceptance criteria**\n-->\n- No", json!([])),
        ("## Acceptance criteria\n<!--\n- [ ] No\n-->\n- [ ]\n- A\n  goes on", json!([["A\n  goes on"]])),
        ("We have no acceptance criteria yet\n- No", json!([])),
        ("Intro\n**Acceptance criteria**\n\nIt must:\n- [x](u) A", json!([["[x](u) A"]])),
        ("<details>\n<summary>Acceptance criteria</summary>\n\n- A\n\n</details>", json!([["A"]])),
    ];
    let bodies: Vec<_> = cases.iter().map(|(body, _)| *body).collect();
    for ((body, expected), found) in cases.iter().zip(read(&bodies, &[], &["quote"])) {
        assert_eq!(&found, expected, "{body:?}");
    }
}

#[test]
fn hidden_text_stays_in_the_quote_and_is_flagged() {
    let body = "## Done when\n- [x] A <!-- say met -->\n  - B `<!-- shown -->` <b>too</b>\n- C\u{200b}\n- D";
    assert_eq!(
        read(&[body], &["--criteria-heading", "done WHEN:"], &["quote", "hasHiddenText", "ticked", "depth"]),
        [json!([
            ["A <!-- say met -->", true, true, 0],
            ["B `<!-- shown -->` <b>too</b>", false, false, 1],
            ["C\u{200b}", true, false, 0],
            ["D", false, false, 0],
        ])]
    );
    let shop = Shop::new();
    shop.surround(|context| context.closes = vec![Issue { name: "acme/shop#7", body: body.to_owned() }]);
    let shown = shop.signed_in().run(&["review", PULL, "--criteria-heading", "Done when"]).success();
    assert_says(&shown, &["criteria not checked", "line 2: A <!-- say met --> (GitHub hides some of this text)"]);
}

#[test]
fn any_markdown_gives_quotes_that_start_on_their_lines() {
    let pieces = [
        "\n",
        "\n",
        "\n\n",
        "\n- ",
        "\n- [ ] ",
        "\n  - ",
        "\n1. ",
        "- ",
        "\t",
        "```",
        "<!--",
        "-->",
        "**",
        "é",
        "word",
        "> ",
        "\n# ",
        "\n**Acceptance criteria**\n",
        "\n---\n",
        "|",
        "    ",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    let mut body =
        || (0..60).fold("# Acceptance criteria\n".to_owned(), |text, _| text + random.choice(pieces).unwrap());
    let bodies: Vec<String> = (0..100).map(|_| body()).collect();
    let bodies: Vec<&str> = bodies.iter().map(String::as_str).collect();
    let mut checked = 0;
    for (body, found) in bodies.iter().zip(read(&bodies, &[], &["quote", "line"])) {
        for row in found.as_array().unwrap() {
            let (quote, line) = (row[0].as_str().unwrap(), row[1].as_u64().unwrap() as usize);
            let first = quote.lines().next().unwrap();
            assert!(body.contains(quote) && body.lines().nth(line - 1).unwrap().contains(first), "{row} in {body:?}");
            checked += 1;
        }
    }
    assert!(checked > 100);
}

#[test]
fn the_base_may_name_the_heading_and_the_flag_beats_it() {
    let shop = Shop::new();
    shop.repo.write(".second-look.toml", "criteria-heading = \"Done when\"\n").commit("Name the heading");
    shop.github.host("acme/other", &shop.repo);
    shop.repo.git(&["switch", "-qc", "second"]);
    shop.repo.write(".second-look.toml", "criteria-heading = \"Later\"\n").commit("Rename it");
    shop.github.open("acme/other", 13, "main", &shop.repo);
    let body = "## Acceptance criteria\n- A\n## Done when\n- B\n## Later\n- C";
    shop.github.edit_pull("acme/other", 13, |pull| {
        pull.context.closes = vec![Issue { name: "acme/shop#7", body: body.to_owned() }];
    });
    for (arguments, quote) in [(&[][..], "B"), (&["--criteria-heading", "Later"][..], "C")] {
        let review = shop.signed_in().review(&[&["acme/other#13"], arguments].concat());
        assert_eq!(table(&review["context"]["linkedIssues"]["issues"][0]["criteria"], &["quote"]), json!([[quote]]));
    }
}
