//! The specialists through the binary: what is found, how it is said, and what it costs.

use serde_json::{Value, json};
use testkit::Repo;
use testkit::model::{Model, Reply, Request};

use crate::harness::Cli;
use crate::pull_request::assert_says;

fn staged(line: &str) -> Repo {
    let repo = Repo::new();
    repo.write("shop.py", "def run(text):\n    return text\n").commit("First");
    repo.write("shop.py", format!("def run(text):\n    {line}\n    return text\n")).git(&["add", "."]);
    repo
}

#[test]
fn security_is_one_run_which_is_told_where_to_look() {
    for line in ["os.system(text)", "requests.get(text)", "password = 'Zk3vX9wLp2'"] {
        let (model, repo) = (Model::start(|_| Reply::answer(json!({"findings": []}))), staged(line));
        Cli::at(repo.path()).model(&model).review(&["--staged", "--agent", "openai"]);
        assert_eq!(model.requests().len(), 2);
        assert!(model.requests_of("security")[0].task.contains("at shop.py:2 (") && !model.sent().contains("Zk3vX9"));
    }
}

#[test]
fn a_finding_shows_in_every_format_after_the_plain_review() {
    let finding = json!({
        "category": "injection", "severity": "must-fix", "path": "shop.py", "line": 2, "quote": "eval(text)",
        "message": "Input is run as code \u{1b}[31m<img src=x> @all", "trigger": "The caller's text reaches eval.",
        "consequence": "Anyone can run code.", "verify": "Pass 1+1.", "action": "Parse it.", "fix": null,
    });
    let model =
        Model::answering([("security", json!({"findings": [finding]})), ("correctness", json!({"findings": []}))]);
    let repo = staged("eval(text)");
    let cli = Cli::at(repo.path()).model(&model);
    let run = cli.run(&["review", "--agent", "openai", "--fail-on", "must-fix"]);
    let at = |text: &str| run.stdout.find(text).unwrap_or_else(|| panic!("no {text} in {run:#?}"));
    assert!(
        run.status == 3 && at("run in shop.py") < at("security/injection") && at("Then   Anyone can run code.") > 0
    );
    assert!(
        !run.stdout.contains('\u{1b}') && run.stderr.lines().last().unwrap().starts_with("used: 3 agent runs"),
        "{run:#?}"
    );
    let markdown = cli.run(&["show", "--format", "markdown"]).success();
    assert!(markdown.contains("- Then: Anyone can run code.") && !markdown.contains("<img src=x> @all"), "{markdown}");
    let sarif = cli.run(&["show", "--format", "sarif"]).json();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "security/injection");
    assert!([run.stdout, markdown, sarif.to_string()].iter().all(|text| text.contains("a model's finding, unchecked")));
}

#[test]
fn they_run_on_a_commit_too_and_a_review_without_them_says_so() {
    let model = Model::start(|_| Reply::answer(json!({"findings": [], "claims": []})));
    let repo = staged("text = text.strip()");
    repo.commit("Strip");
    let cli = Cli::at(repo.path()).model(&model);
    let review = |more: &[&str]| cli.run(&[&["review", "HEAD", "--agent", "openai"], more].concat()).success();
    assert_says(&review(&["--only", "claims"]), &["no model looked for defects (skipped: correctness and security)"]);
    assert!(!review(&[]).contains("no model looked"));
    assert!(["correctness", "security"].iter().all(|pass| model.requests_of(pass).len() == 1));
}

/// A commit that changes `lines` lines in functions of ten, each in its own way. The first has a bug.
fn with_one_bug(lines: usize) -> Repo {
    let (repo, verbs) = (Repo::new(), ["round", "abs", "int", "float", "len", "sum", "min"]);
    let file = |is_new: bool| {
        let function = |at: usize| {
            let step = |step: usize| match is_new {
                true => format!(
                    "    total {}= {}(order.item_{at}_{step}){}\n",
                    ["+", "-", "*"][step % 3],
                    verbs[(at + step) % 7],
                    " + 1".repeat((at + 2 * step) % 4)
                ),
                false => String::new(),
            };
            let steps: String = (0..lines / 4).map(step).collect();
            format!("def price_{at}(order):\n    total = 0\n{steps}    return total\n\n\n")
        };
        (0..4).map(function).collect::<String>()
    };
    repo.write("shop.py", file(false)).commit("First");
    repo.write("shop.py", file(true)).commit("Price the items\n\nTotals are never rounded. Each order starts at zero.");
    repo
}

/// A model to which every pass shows that bug.
fn thorough(request: &Request) -> Reply {
    let bug = json!({"path": "shop.py", "line": 3, "quote": "total += round(order.item_0_0)"});
    let start = json!({"path": "shop.py", "line": 2, "quote": "total = 0"});
    let verdict = |claim, verdict, line: &Value| json!({"claim": claim, "reason": "As the line shows.", "verdict": verdict, "evidence": "change", "citations": [line], "lookedAt": []});
    let defect = |category, message| {
        let mut defect = json!({
            "category": category, "severity": "must-fix", "message": message, "trigger": "An item costs 2.50.",
            "consequence": "The customer pays 2.", "verify": "Price such an item.", "action": "Do not round.",
            "fix": {"from": 3, "to": 3, "original": "    total += round(order.item_0_0)", "replacement": "    total += order.item_0_0"},
        });
        defect.as_object_mut().unwrap().extend(bug.as_object().unwrap().clone());
        json!({"findings": [defect]})
    };
    let claim = |quote| json!({"source": "description", "quote": quote, "part": null});
    Reply::answer(match request.pass.as_str() {
        "correctness" => defect("logic", "Cents are rounded away"),
        "security" => defect("authorization", "A buyer can underpay"),
        "grouping" => json!({"groups": [{"parts": ["P1", "P2", "P3", "P4"]}]}),
        "story" => {
            json!({"story": "[The first price](P1) and [the next](P2) now add up an order's items, as do the others."})
        }
        "unexplained" => json!({"parts": [], "statements": []}),
        "claims" => json!({"claims": [claim("Totals are never rounded."), claim("Each order starts at zero.")]}),
        "verdicts" => json!({"verdicts": [verdict("C1", "refuted", &bug), verdict("C2", "verified", &start)]}),
        "story-verdicts" => json!({"verdicts": [verdict("C1", "verified", &bug)]}),
        _ => request.upheld(),
    })
}

#[test]
fn one_bug_in_eighty_lines_is_said_once_on_one_screen() {
    let (repo, model) = (with_one_bug(80), Model::start(thorough));
    let text = Cli::at(repo.path()).model(&model).run(&["review", "HEAD", "--agent", "openai"]).success();
    assert!(text.contains("80 changed lines") && text.lines().count() <= 40, "{text}");
    crate::transcript::pin("one-bug", &text);
}

#[test]
fn most_of_what_is_sent_is_a_start_that_an_earlier_request_had() {
    let repo = with_one_bug(200);
    for agent in ["openai", "anthropic", "deepseek"] {
        let model = Model::start(thorough);
        let review = Cli::at(repo.path()).model(&model).review(&["HEAD", "--agent", agent]);
        assert_eq!((review["findings"].as_array().unwrap().len(), &review["usage"]["runs"]), (1, &json!(9)));
        // In the order in which vendors lay a request out.
        let laid_out = |request: Request| {
            let format = [&request.body["text"], &request.body["output_config"], &request.body["response_format"]];
            format!("{}{}{}{}", request.body["tools"], json!(format), request.system, request.task)
        };
        let sent: Vec<String> = model.requests().into_iter().map(laid_out).collect();
        let common = |a: &String, b: &String| a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
        let reused: usize =
            (0..sent.len()).filter_map(|at| sent[..at].iter().map(|it| common(it, &sent[at])).max()).sum();
        let all: usize = sent.iter().map(String::len).sum();
        println!("{agent}: {reused} of {all} bytes");
        assert!(reused * 100 >= all * 70, "{agent}: {reused} of {all} bytes");
    }
}

#[test]
fn a_refuted_finding_is_listed_only_with_all_and_fails_no_gate() {
    let model = Model::start(|request| match request.pass.as_str() {
        "challenge" => {
            let citations = [json!({"path": "shop.py", "line": 2, "quote": "total = 0"})];
            let ruling =
                json!({"finding": "F1", "reason": "Prices are whole.", "verdict": "refuted", "citations": citations});
            Reply::answer(json!({"findings": [ruling]}))
        }
        _ => thorough(request),
    });
    let repo = with_one_bug(8);
    let cli = Cli::at(repo.path()).model(&model);
    let short =
        cli.run(&["review", "HEAD", "--agent", "openai", "--only", "correctness", "--fail-on", "suggestion"]).success();
    assert!(short.contains("1 finding refuted by a second look") && !short.contains("Cents"), "{short}");
    let all = cli.run(&["show", "--all"]).success();
    assert_says(&all, &["shop.py:3 Cents are rounded away", "Refuted: Prices are whole. It read shop.py:2."]);
}

#[test]
fn no_pass_asks_for_a_field_that_anthropic_refuses() {
    let model = Model::start(|_| Reply::answer(json!({"findings": []})));
    let repo = staged("eval(text)");
    repo.commit("Run the text");
    let review = Cli::at(repo.path()).model(&model).review(&["HEAD", "--agent", "anthropic", "--only", "all"]);
    assert!(["correctness", "security"].iter().all(|pass| model.requests_of(pass).len() == 1));
    assert!(!review["passes"].to_string().contains("refused to answer"), "{:#}", review["passes"]);
}
