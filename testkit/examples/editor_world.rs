//! Serves the GitHub stand-in with one pull request, and the scripted model, for the editor's tests.
//!
//! It speaks JSON lines. The first line on stdin describes `acme/shop#12`, and the first on stdout has
//! the pull request's address and the environment that points the engine here. After that:
//!
//! - `{"do": "refuseWrites"}`, `{"do": "acceptWrites"}` and `{"do": "look"}` are each answered with
//!   `{"reviews": […], "writes": N}`: what GitHub holds, and how many writes have reached it.
//! - `{"do": "push", …}`, with the fields of the first line, adds a commit and its threads, and is answered likewise.
//! - A request to the model is printed as `{"model": ID, "pass": …, "task": …}`, and waits for
//!   `{"do": "answer", "model": ID, "answer": …}`. A null answer is HTTP 400.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};

use serde_json::{Map, Value, json};
use testkit::Repo;
use testkit::github::{self, CheckRun, Fault, GitHub, Issue, Pull, Request, Thread};
use testkit::model::{Model, Reply};

const REPOSITORY: &str = "acme/shop";

type Waiting = Arc<Mutex<HashMap<u64, mpsc::Sender<Value>>>>;

fn main() {
    let mut lines = std::io::stdin().lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let scene = lines.next().expect("a first line that describes the pull request");
    let (repo, github, waiting) = (Repo::new(), GitHub::new(), Waiting::default());
    commit(&repo, &scene["base"], "Start");
    repo.git(&["checkout", "-q", "-b", "topic"]);
    commit(&repo, &scene["head"], &text(&scene["title"]));
    github.host(REPOSITORY, &repo);
    github.open(REPOSITORY, 12, "main", &repo);
    github.edit_pull(REPOSITORY, 12, |pull| describe(pull, &scene));

    let model = model(waiting.clone());
    let mut variables: Map<_, _> = model.variables().into_iter().map(|(name, value)| (name, value.into())).collect();
    variables.insert("GITHUB_API_URL".into(), github.api_url().into());
    variables.insert("GH_TOKEN".into(), github.token().into());
    println!("{}", json!({ "url": format!("{}/{REPOSITORY}/pull/12", github.url()), "variables": variables }));

    let mut writes = 0;
    for line in lines {
        match line["do"].as_str() {
            Some("answer") => {
                let sender = waiting.lock().unwrap().remove(&line["model"].as_u64().unwrap());
                sender.expect("a request that waits").send(line["answer"].clone()).unwrap();
                continue;
            }
            Some("refuseWrites") => {
                let refusal = github::Reply::error(403, "Resource not accessible by personal access token");
                github.inject(Fault::reply(refusal).when(Request::is_write).always());
            }
            Some("acceptWrites") => github.clear_faults(),
            Some("push") => {
                commit(&repo, &line["head"], "Go on");
                github.push(REPOSITORY, 12, &repo);
                github.edit_pull(REPOSITORY, 12, |pull| describe(pull, &line));
            }
            Some("look") => {}
            other => panic!("no such command: {other:?}"),
        }
        writes += github.take_log().iter().filter(|exchange| exchange.request.is_write()).count();
        let reviews = github.written(|written| written.reviews.clone());
        let reviews = reviews.iter().map(|it| json!({ "state": it.state, "body": it.body, "comments": it.comments }));
        println!("{}", json!({ "reviews": Value::from_iter(reviews), "writes": writes }));
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// `files` maps each path to its text, or to null for a file that is deleted.
fn commit(repo: &Repo, files: &Value, message: &str) {
    for (path, content) in files.as_object().expect("files by path") {
        match content.as_str() {
            Some(content) => repo.write(path, content),
            None => repo.remove(path),
        };
    }
    repo.commit(message);
}

fn describe(pull: &mut Pull, scene: &Value) {
    (pull.title, pull.body) = (text(&scene["title"]), Some(text(&scene["description"])));
    pull.body = pull.body.take().map(|body| body.replace("HEAD_COMMIT", &pull.head));
    pull.context.requested = true;
    pull.context.closes = vec![Issue { name: "acme/shop#7", body: text(&scene["issue"]) }];
    pull.context.threads.extend(list(&scene["threads"]).map(|thread| Thread {
        id: text(&thread["id"]),
        path: text(&thread["path"]),
        line: thread["line"].as_u64().map(|line| line as u32),
        body: text(&thread["body"]),
        ..Thread::default()
    }));
    pull.context.checks = Vec::from_iter(list(&scene["checks"]).zip(1..).map(|(check, id)| {
        let conclusion = if check["passed"] == true { "success" } else { "failure" };
        let (name, log) = (text(&check["name"]), Some(text(&check["log"])));
        CheckRun {
            id,
            name,
            conclusion: Some(conclusion),
            log,
            steps: vec![("Run", conclusion, 0, 59)],
            annotations: vec![],
            suite: Default::default(),
        }
    }));
}

fn model(waiting: Waiting) -> Model {
    let next = AtomicU64::new(0);
    Model::start(move |request| {
        // Only lines that were read can be cited.
        if request.pass == "library-verdict" && request.results.is_empty() {
            return Reply::call("read_file", json!({ "path": "tiny_http/client.py" }));
        }
        let (id, (sender, answer)) = (next.fetch_add(1, Ordering::Relaxed), mpsc::channel());
        waiting.lock().unwrap().insert(id, sender);
        println!("{}", json!({ "model": id, "pass": request.pass, "task": request.task }));
        match answer.recv() {
            Ok(answer) if !answer.is_null() => Reply::answer(answer),
            _ => Reply::error(400, "the script has no answer for this pass"),
        }
    })
}
