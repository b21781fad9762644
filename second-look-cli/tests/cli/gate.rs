//! Choosing an agent, and what then leaves the machine, is cached and is counted.

use serde_json::json;
use testkit::Repo;
use testkit::model::{Model, Reply};

use crate::harness::Cli;

const ASK: [&str; 5] = ["review", "--agent", "openai", "--only", "correctness"];

fn world() -> (Repo, Model) {
    let repo = Repo::new();
    repo.write("a.py", "x = 1\n").commit("First");
    repo.write("a.py", "x = 2\n")
        .write(".env", "COLOUR=canary\n")
        .write("b.sql", "select 'other';\n")
        .git(&["add", "-f", "."]);
    (repo, Model::start(|_| Reply::answer(json!({"findings": []}))))
}

fn configured(cli: Cli, text: &str) -> Cli {
    let path = cli.home().join("config.toml");
    std::fs::write(&path, text).unwrap();
    cli.env("SECOND_LOOK_CONFIG", path)
}

#[test]
fn no_model_is_called_unless_an_agent_is_chosen() {
    let (repo, model) = world();
    let cli = Cli::at(repo.path()).model(&model);
    assert_eq!(cli.review(&[])["passes"], json!([]));
    assert!(cli.run(&["review", "--only", "all"]).failure(2).contains("need an agent"));
    assert!(
        cli.run(&["review", "--agent", "openai", "--only", "corectness"]).failure(2).contains("no pass `corectness`")
    );
    assert!(cli.run(&["review", "--agent", "openai", "--agent-concurrency", "9"]).failure(2).contains("1..=8"));
    assert!(cli.run(&["review", "--agent", "opnai"]).failure(2).contains("claude-code"));
    assert!(cli.run(&["review", "--agent", "openai", "--model", "a b"]).failure(2).contains("model"));
    assert_eq!(configured(cli, "agent = \"openai\"").review(&["--agent", "none"])["passes"], json!([]));
    assert_eq!(model.requests().len(), 0);
}

#[test]
fn show_egress_prints_what_is_then_sent_and_sends_nothing() {
    let (repo, model) = world();
    let cli = Cli::at(repo.path()).model(&model);
    let text = cli.run(&[&ASK[..], &["--show-egress"]].concat()).success();
    assert!(text.contains("1 + x = 2") && text.contains("Withheld: .env") && !text.contains("canary"), "{text}");
    let shown = cli.review(&["--only", "correctness", "--show-egress"]);
    assert_eq!(model.requests().len(), 0);
    let review = cli.review(&ASK[1..]);
    let sent = model.requests()[0].body["input"][0]["content"].clone();
    let sent: String = sent.as_array().unwrap().iter().map(|block| block["text"].as_str().unwrap()).collect();
    assert_eq!(shown["prompts"][0]["task"], sent.split("\n\nThe answer must fit this JSON Schema").next().unwrap());
    assert!(
        review["notDone"]
            .as_array()
            .unwrap()
            .iter()
            .any(|gap| gap["path"] == ".env" && gap["what"] == "the model did not see this file")
    );
}

#[test]
fn flags_beat_the_environment_which_beats_the_file() {
    let (repo, model) = world();
    let settings =
        "agent = \"openai\"\nmodel = \"file\"\naccount = \"work\"\n[egress]\nallow = \".env\"\ndeny = [\"*.sql\"]\n";
    let cli = configured(Cli::at(repo.path()).model(&model), settings);
    let asked = |cli: &Cli, flags: &[&str]| {
        let review = cli.review(&[&["--only", "correctness"], flags].concat());
        assert_eq!(review["passes"][0]["stamps"][0]["account"], "work");
        model.requests().pop().unwrap().body["model"].clone()
    };
    assert_eq!(asked(&cli, &[]), "file");
    let cli = cli.env("SECOND_LOOK_MODEL", "variable");
    assert_eq!([asked(&cli, &[]), asked(&cli, &["--model", "flag"])], ["variable", "flag"]);
    assert!(model.sent().contains("COLOUR=canary") && !model.sent().contains("'other'"));
    assert!(configured(cli, "max-run = 1").run(&["review"]).failure(1).contains("The nearest is `max-runs`"));
}

#[test]
fn the_same_review_again_costs_nothing_unless_it_is_fresh() {
    let (repo, model) = world();
    let cli = Cli::at(repo.path()).model(&model);
    let used = |flags: &[&str]| cli.run(&[&ASK[..], flags].concat()).stderr.lines().last().unwrap().to_owned();
    assert!(used(&[]).starts_with("used: 1 agent run, "));
    assert!(used(&[]).starts_with("used: 0 agent runs, 1 answer from the cache, 0 tokens"));
    assert!(used(&["--fresh"]).starts_with("used: 1 agent run, "));
    assert_eq!(model.requests().len(), 2);
}

#[test]
fn a_failed_agent_leaves_the_plain_review_whole_and_fails_only_a_gate() {
    let (repo, _) = world();
    let model = Model::start(|_| Reply::error(400, "no"));
    let cli = Cli::at(repo.path()).model(&model);
    let (plain, tried) = (cli.review(&[]), cli.review(&ASK[1..]));
    assert_eq!((&plain["parts"], &plain["findings"]), (&tried["parts"], &tried["findings"]));
    assert_eq!(tried["passes"][0]["outcome"], "fell-back");
    let run = cli.run(&[&ASK[..], &["--require-complete"]].concat());
    assert!(
        run.status == 1 && run.stderr.contains("since correctness fell back") && run.stdout.contains("a.py"),
        "{run:#?}"
    );
}

#[test]
fn what_the_limit_on_runs_leaves_says_so() {
    let (repo, model) = world();
    let review = Cli::at(repo.path()).model(&model).env("SECOND_LOOK_MAX_RUNS", "1").review(&["--agent", "openai"]);
    assert_eq!((model.requests().len(), &review["usage"]["runs"]), (1, &json!(1)));
    assert!(review["passes"].to_string().contains("limit of 1 agent run is reached"), "{review}");
}
