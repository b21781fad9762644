//! The report that the no-mistakes tool writes into a description.

use serde_json::{Value, json};

use super::context::table;
use super::{PULL, SHOP, Shop, assert_says};

const STEPS: &str = "<details>
<summary>⚠️ **Review** - 2 issues</summary>

- 🚨 `tax.py:1` - fixed since

🔧 Fix: round the price
2 issues (1 warning, 1 info) still open:

- ⚠️ `tax.py:2` - `price` &lt; 0 isn&#39;t refused
- nor is text
- ℹ️ no place &amp;lt;
</details>

<details>
<summary>❌ **Test** - failed</summary>

- 🚨 `tests/tax.py` - it fails
- `pytest -q`
</details>

<details>
<summary>🔧 **Lint** - 1 issue found → auto-fixed ✅</summary>

- ⚠️ `tax.py:1` - too long

🔧 Fix applied.
✅ Re-checked - no issues remain.
</details>

## Notes
<details>
<summary>**Other** - not a step</summary>
</details>";

fn attestation(commit: &str) -> String {
    let steps = json!([{ "step": "review", "status": "completed", "later": 1 }, { "step": "ci", "status": "pending" }]);
    format!(
        "<!-- no-mistakes-pipeline-attestation:v1 {} -->",
        json!({ "head_sha": commit, "steps": steps, "later": 1 })
    )
}

fn review(shop: &Shop, markers: &str) -> Value {
    let body =
        format!("## Pipeline\n\nUpdates from [git push no-mistakes](https://example.org)\n\n{markers}\n\n{STEPS}");
    shop.github.edit_pull(SHOP, 12, |pull| pull.body = Some(body.replace('\n', "\r\n")));
    shop.cli().review(&[PULL])
}

#[test]
fn what_a_fresh_report_left_open_becomes_claims() {
    let shop = Shop::new();
    let review = review(&shop, &attestation(&shop.head));
    let context = &review["context"];
    assert_eq!(
        table(&context["pipelineReport"]["steps"], &["name", "status", "summary"]),
        json!([
            ["review", "completed", "2 issues"],
            ["ci", "pending", null],
            ["test", null, "failed"],
            ["lint", null, "1 issue found → auto-fixed ✅"],
        ])
    );
    assert_eq!(
        table(&context["claims"], &["step", "path", "line", "quote", "part"]),
        json!([
            ["review", "tax.py", 2, "`price` < 0 isn't refused\n- nor is text", review["parts"][0]["id"]],
            ["review", null, null, "no place &lt;", null],
            ["test", "tests/tax.py", null, "it fails", null],
        ])
    );
    let shown = shop.cli().run(&["review", PULL]).success();
    assert_says(&shown, &["Pipeline report (fresh", "warning tax.py:2 (part 1) `price` < 0"]);
}

#[test]
fn any_other_report_is_shown_and_gives_no_claim() {
    let shop = Shop::new();
    let fresh = attestation(&shop.head);
    for (markers, state) in [
        (format!("{}\n{fresh}", attestation(&shop.base)), "stale"),
        (fresh.replace("attestation:", "attestation\\:"), "missing"),
        (attestation(&shop.head[..12]), "malformed"),
        (fresh.replace(":v1", ":v2"), "malformed"),
        (fresh.replace("]", ""), "malformed"),
    ] {
        let context = &review(&shop, &markers)["context"];
        assert_eq!((&context["pipelineReport"]["state"], &context["claims"]), (&json!(state), &json!([])), "{markers}");
        assert_says(&shop.cli().run(&["review", PULL]).success(), &[state, "not trusted", "it fails"]);
    }
}
