//! What the passes and later requests do to the saved review.

use std::sync::{Arc, Mutex};

use serde_json::json;
use testkit::Repo;

use crate::*;

/// Finds a crash at `src/a.py:1` and gives no other answer, after calling its function.
struct Finder(Box<dyn Fn(&Run) + Send + Sync>);

impl Agent for Finder {
    fn probe(&self, _: &Cancel) -> Result<Probe, AgentError> {
        Ok(Probe::new("finder"))
    }

    fn run(&self, run: &Run) -> Result<Reply, AgentError> {
        (self.0)(run);
        let finding = json!({
            "category": "crash", "severity": "must-fix", "path": "src/a.py", "line": 1, "quote": "a = 1 / 0",
            "message": "It divides by zero", "trigger": "r", "consequence": "c", "verify": "v", "action": "a",
        });
        Ok(Reply::new(json!({ "findings": [finding] }).to_string()))
    }
}

/// Its last commit has one plain finding, which is not must fix.
fn repo() -> Repo {
    let repo = Repo::new();
    repo.write("b.py", "b = 1\n").commit("First");
    repo.write("src/a.py", "a = 1 / 0\nb = c  # type: ignore\n").commit("Second");
    repo
}

/// An engine on the repository's one data folder, and its plain review of `target`.
fn reviewed(repo: &Repo, target: &str, meanwhile: impl Fn(&Run) + Send + Sync + 'static) -> (Engine, Reviewed) {
    let engine = Engine::new(Environment::empty(repo.path()), Overrides::new().data_dir(repo.beside("data"))).unwrap();
    let engine = engine.with_agent("finder", Arc::new(Finder(Box::new(meanwhile))));
    let plain = engine.review(&ReviewRequest::new(Source::new(Target::named(target))), &Control::new()).unwrap();
    (engine, plain)
}

/// Another engine, and the saved review as it shows it.
pub(super) fn reopened(repo: &Repo) -> (Engine, Reviewed) {
    let engine = super::store::engine(repo).with_agent("finder", Arc::new(Finder(Box::new(|_| {}))));
    let shown = engine.show(&ShowRequest::default(), &Control::new()).unwrap().reviewed;
    (engine, shown)
}

fn request(review: &Reviewed) -> PassesRequest {
    let mut request = PassesRequest::new(&review.id, AgentOptions::named("finder"));
    request.only = vec!["correctness".to_owned()];
    request
}

pub(super) fn passes((engine, plain): &(Engine, Reviewed)) -> Reviewed {
    engine.passes(&request(plain), &Control::new()).unwrap()
}

fn verify((engine, plain): &(Engine, Reviewed), control: &Control) -> Result<Asked> {
    let mut request = AskRequest::new(Which::open(&plain.id), "verify");
    // The end of a path is enough.
    (request.agent, request.selection) = (AgentOptions::named("finder"), Some(Selection::new("a.py", 1, 1)));
    engine.ask(&request, control)
}

#[test]
fn a_plain_finding_keeps_its_number_below_a_graver_one() {
    let Reviewed { review, memory, .. } = passes(&reviewed(&repo(), "HEAD", |_| {}));
    let listed: Vec<_> = review.findings.iter().map(|finding| (&*finding.rule, memory.numbers[&finding.id])).collect();
    assert_eq!(listed, [("correctness/crash", 2), ("code/suppression", 1)]);
}

#[test]
fn a_review_counts_its_own_requests_and_not_another_review_of_the_change() {
    let repo = repo();
    let other = reviewed(&repo, "HEAD", |_| {});
    let own = reviewed(&repo, "HEAD", move |run| {
        if run.prompt.name() == "correctness" {
            assert_eq!(passes(&other).review.usage.runs, 1);
        }
    });
    assert_eq!(verify(&own, &Control::new()).unwrap().reviewed.review.usage.runs, 2);
    assert_eq!(passes(&own).review.usage.runs, 3);
}

#[test]
fn the_passes_say_when_their_result_is_not_saved() {
    let repo = repo();
    let replaced = reviewed(&repo, "HEAD", |_| {});
    assert_eq!(passes(&reviewed(&repo, "HEAD~1", |_| {})).memory.problems, [""; 0]);
    assert!(passes(&replaced).memory.problems[0].starts_with("this result is not saved"));

    std::fs::write(repo.beside("data").join("recent.json"), "{").unwrap();
    assert!(passes(&reviewed(&repo, "HEAD", |_| {})).memory.problems[0].starts_with("this review is not saved"));
}

#[test]
fn a_cancelled_request_still_tells_what_it_used() {
    let (repo, heard) = (repo(), Arc::new(Mutex::new(0)));
    let runs = heard.clone();
    let control = Control::new().on_event(move |event| {
        if let Event::Reviewed { reviewed, .. } = event {
            *runs.lock().unwrap() = reviewed.review.usage.runs;
        }
    });
    let error = verify(&reviewed(&repo, "HEAD", |run| run.cancel.cancel()), &control).unwrap_err();
    assert_eq!((error.kind, *heard.lock().unwrap()), (ErrorKind::Cancelled, 1));
}

#[test]
fn a_reopened_review_runs_the_passes_as_a_fresh_one_does() {
    let repo = repo();
    let fresh = reviewed(&repo, "HEAD", |_| {});
    let egress = |(engine, review): &(Engine, Reviewed)| engine.egress(&request(review), &Control::new()).unwrap();
    let told = |Reviewed { review, memory, .. }| {
        let rules: Vec<_> = review.findings.iter().map(|finding| finding.rule.clone()).collect();
        (review.compared.clone(), review.parts.clone(), rules, memory.numbers, memory.problems)
    };
    let first = reopened(&repo);
    assert_eq!(egress(&first), egress(&fresh));
    let ended = told(passes(&first));
    assert_eq!(told(reopened(&repo).1), ended);
    // The saved review now holds the agent's finding, which is not doubled.
    assert_eq!(told(passes(&reopened(&repo))), ended);
    assert_eq!(told(passes(&fresh)), ended);
}

#[test]
fn a_review_whose_lines_were_found_in_another_way_still_opens_after_the_passes() {
    let repo = repo();
    reviewed(&repo, "HEAD", |_| {});
    let subject = std::fs::read_dir(repo.beside("data/subjects")).unwrap().next().unwrap().unwrap();
    let file = subject.path().join("review.json");
    let mut saved: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    saved["data"]["review"]["parts"][0]["lines"][0]["to"] = 1.into();
    saved["data"]["keys"]["files"][0]["lines"][1].as_array_mut().unwrap().pop().unwrap();
    std::fs::write(file, saved.to_string()).unwrap();

    let last_line = |reviewed: Reviewed| reviewed.review.parts[0].lines[0].to;
    assert_eq!(last_line(reopened(&repo).1), 1);
    passes(&reopened(&repo));
    assert_eq!(last_line(reopened(&repo).1), 2);
}

#[test]
fn a_stale_review_runs_no_passes() {
    let repo = repo();
    super::store::review(repo.write("b.py", "b = 2\n"), Target::Worktree);
    let (engine, shown) = reopened(repo.write("b.py", "b = 3\n"));
    let error = engine.passes(&request(&shown), &Control::new()).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Stale);
    assert!(error.message.contains("the working tree has changed"), "{error}");
}

#[test]
fn a_rule_that_is_added_while_the_engine_runs_holds_at_once() {
    for rule in ["[egress]\ndeny = ['src/']", "exclude = ['src/']"] {
        let (repo, sent) = (repo(), Arc::new(Mutex::new(String::new())));
        let (config, heard) = (repo.beside("config.toml"), sent.clone());
        std::fs::write(&config, "").unwrap();
        let environment = Environment::empty(repo.path()).with("SECOND_LOOK_CONFIG", &config);
        let finder = Finder(Box::new(move |run| heard.lock().unwrap().push_str(run.prompt.task())));
        let engine = Engine::new(environment, Overrides::new().data_dir(repo.beside("data"))).unwrap();
        let engine = engine.with_agent("finder", Arc::new(finder));
        let plain = engine.review(&ReviewRequest::new(Source::new(Target::named("HEAD"))), &Control::new()).unwrap();
        let is_sent = || {
            engine.passes(&request(&plain), &Control::new()).unwrap();
            std::mem::take(&mut *sent.lock().unwrap()).contains("1 / 0")
        };
        assert!(is_sent());
        std::fs::write(&config, rule).unwrap();
        assert!(!is_sent(), "{rule}");
    }
}
