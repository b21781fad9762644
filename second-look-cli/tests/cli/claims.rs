//! Claims, verdicts, criteria, asks and drafts, with the scripted model and the GitHub stand-in.

mod drafts;
mod passes;
mod requests;

use serde_json::{Value, json};
use testkit::Repo;
use testkit::github::{CheckRun, GitHub, Issue};
use testkit::model::Model;

use crate::harness::{Cli, Run};

const SHOP: &str = "acme/shop";
const PULL: &str = "acme/shop#12";
const OURS: &str = "claims,verdicts,criteria";

/// It is in each thing that the model makes up, and must be in nothing that the reviewer sees.
const INVENTED: &str = "zorblax";

const TAX: &str = "def tax(price):\n    # Never negative, even for a refund.\n    return price * 0.2\n";
const DESCRIPTION: &str = "Tax is a fifth of the price. The suite passes on Windows.\n\nI checked the receipt by eye.";

/// A pull request that adds `tax.py`, with an issue, a check that failed and one that passed.
struct Shop {
    github: GitHub,
    repo: Repo,
    head: String,
}

impl Shop {
    fn new() -> Self {
        let (github, repo) = (GitHub::new(), Repo::new());
        repo.write("tests/test_tax.py", "def test_tax():\n    assert tax(10) == 2\n").commit("Start");
        repo.git(&["switch", "-qc", "topic"]);
        let head = repo.write("tax.py", TAX).commit(&format!("Add tax\n\n{DESCRIPTION}"));
        github.host(SHOP, &repo);
        github.open(SHOP, 12, "main", &repo);
        let check = |id, name: &str, conclusion, log: &str| CheckRun {
            id,
            name: name.to_owned(),
            conclusion: Some(conclusion),
            log: Some(log.to_owned()),
            ..CheckRun::default()
        };
        github.edit_pull(SHOP, 12, |pull| {
            pull.body = Some(DESCRIPTION.to_owned());
            let body = "## Acceptance criteria\n- Tax is 20%\n- Food has no tax".to_owned();
            pull.context.closes = vec![Issue { name: "acme/shop#7", body }];
            pull.context.statuses = vec![("deploy", "success")];
            pull.context.checks =
                vec![check(1, "unit", "failure", "FAILED test_refund"), check(2, "windows", "success", "41 passed")];
        });
        Self { github, repo, head }
    }

    /// A new user in the clone, whose agent is `model`.
    fn cli(&self, model: &Model) -> Cli {
        let cli = Cli::at(self.repo.path()).env("GITHUB_API_URL", self.github.api_url());
        cli.env("GH_TOKEN", self.github.token()).model(model)
    }

    /// A user who has reviewed it with the usual answers, and a model that goes on with `later`.
    fn reviewed<'a>(&self, later: impl IntoIterator<Item = (&'a str, Value)>) -> (Cli, Model) {
        let model = Model::answering(usual().into_iter().chain(later));
        let cli = self.cli(&model);
        agent(&cli, &["review", PULL, "--only", OURS, "--require-complete"]).success();
        self.github.take_log();
        (cli, model)
    }
}

fn agent(cli: &Cli, arguments: &[&str]) -> Run {
    cli.run(&[arguments, &["--agent", "openai"]].concat())
}

fn saved(cli: &Cli) -> Value {
    cli.run(&["show", "--format", "json"]).json()
}

fn cite(path: &str, line: u32, quote: &str) -> Value {
    json!({"path": path, "line": line, "quote": quote})
}

fn claims(quotes: &[(&str, &str)]) -> (&'static str, Value) {
    let claims = quotes.iter().map(|(source, quote)| json!({"source": source, "quote": quote, "part": "P1"}));
    ("claims", json!({"claims": claims.collect::<Vec<_>>()}))
}

fn verdict(claim: &str, state: &str, reason: &str, citations: &[Value]) -> Value {
    json!({"claim": claim, "verdict": state, "reason": reason, "evidence": "change", "citations": citations, "lookedAt": []})
}

fn verdicts(all: &[Value]) -> (&'static str, Value) {
    ("verdicts", json!({"verdicts": all}))
}

fn criterion(label: &str, state: &str, reason: &str, lines: &[Value]) -> Value {
    json!({
        "criterion": label, "state": state, "reason": reason, "onlyAPersonCanSee": false,
        "implementation": lines, "tests": [], "manualChecks": [],
    })
}

fn rate() -> Value {
    cite("tax.py", 3, "return price * 0.2")
}

/// The answers of `claims`, `verdicts` and `criteria`: one claim of each outcome, and a criterion that is not met.
/// The second look upholds both findings.
fn usual() -> [(&'static str, Value); 4] {
    let mut open = verdict("C2", "unverifiable", "No log of that run is at hand.", &[]);
    (open["needs"], open["check"]) = (json!("ci-log"), json!("windows"));
    let mut met = criterion("A1", "met", "The rate is 0.2.", &[rate()]);
    met["tests"] = json!([cite("tests/test_tax.py", 2, "assert tax(10) == 2")]);
    met["manualChecks"] = json!(["I checked the receipt by eye."]);
    let upheld = |label| json!({"finding": label, "reason": "It is so.", "verdict": "upheld", "citations": [rate()]});
    [
        claims(&[
            ("comment", "Never negative, even for a refund."),
            ("description", "Tax is a fifth of the price."),
            ("description", "The suite passes on Windows."),
        ]),
        verdicts(&[
            verdict("C1", "verified", "It multiplies by 0.2.", &[rate()]),
            open,
            verdict("C3", "refuted", "A negative price gives a negative tax.", &[rate(), cite("unit", 1, "FAILED")]),
        ]),
        (
            "criteria",
            json!({"$read": "tests/test_tax.py", "criteria": [met, criterion("A2", "not-met", "Nothing tells food apart.", &[])]}),
        ),
        ("challenge", json!({"findings": [upheld("F1"), upheld("F2")]})),
    ]
}

/// One field of each item.
fn each(items: &Value, pointer: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[test]
fn the_output_of_claims_and_drafts_is_pinned() {
    let shop = Shop::new();
    let lines = [json!({ "path": "tax.py", "side": "head", "line": 3, "quote": "return price * 0.2" })];
    let (cli, _model) = shop.reviewed([
        ("draft", json!({ "comment": "At `tax.py:3`, a negative price gives a negative tax." })),
        ("explain", json!({ "explanation": "It takes a fifth of `price`.", "lines": lines })),
    ]);
    crate::transcript::Transcript::of(&cli)
        .run(&["show", "show --format markdown", "ask", "ask explain 1 --agent openai", "draft F1 --agent openai"])
        .run(&["fetch C1 --agent openai"])
        .pin("claims");
}
