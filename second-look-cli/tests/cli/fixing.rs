//! `fix`, `again`, `tidy` and `hook`, with real git and the scripted model.
#![cfg(unix)]

mod again;
mod apply;
mod hook;
mod refusals;
mod runs;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use testkit::Repo;
use testkit::model::{Model, Reply, Request};

use crate::harness::{Cli, Run};
use crate::pull_request::assert_says;

const BASE: &str = "import math\n";
const MEAN: &str = "    return sum(items) / len(items)";
const GUARDED: &str = "    return sum(items) / max(len(items), 1)";
const LAST: &str = "    return items[len(items)]";
const SAFE_LAST: &str = "    return items[-1]";

/// `MEAN` is line 4, and `LAST` is line 10.
fn head() -> String {
    format!("{BASE}\ndef mean(items):\n{MEAN}\n\ndef first(items):\n    return items[0]\n\ndef last(items):\n{LAST}\n")
}

/// A must-fix finding at a line of `stats.py`, whose fix replaces that line.
fn defect(line: u32, old: &str, new: &str) -> Value {
    json!({
        "category": "crash", "severity": "must-fix", "path": "stats.py", "line": line, "quote": old.trim(),
        "message": format!("Line{line} raises"), "trigger": "canary-trigger", "consequence": "The job stops.",
        "verify": "Pass an empty list.", "action": "Guard it.",
        "fix": { "from": line, "to": line, "original": old, "replacement": new },
    })
}

/// `finding` with these fields replaced.
fn with(mut finding: Value, fields: Value) -> Value {
    finding.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    finding
}

fn both() -> Vec<Value> {
    vec![defect(4, MEAN, GUARDED), defect(10, LAST, SAFE_LAST)]
}

fn found(findings: Vec<Value>) -> Reply {
    Reply::answer(json!({ "findings": findings }))
}

/// An author who has staged `head()`.
struct Author {
    repo: Repo,
    cli: Cli,
    model: Model,
}

impl Author {
    /// `correctness` answers that specialist. Security finds nothing.
    fn new(correctness: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let model = Model::start(move |request| match request.pass.as_str() {
            "correctness" => correctness(request),
            "challenge" => Reply::answer(request.upheld()),
            _ => found(Vec::new()),
        });
        let repo = Repo::new();
        repo.write("stats.py", BASE).commit("Start");
        let cli = Cli::at(repo.path()).env("SECOND_LOOK_AGENT", "openai");
        let cli = model.variables().into_iter().fold(cli, |cli, (name, value)| cli.env(name, value));
        let author = Self { repo, cli, model };
        author.stage(head());
        author
    }

    fn finding(findings: Vec<Value>) -> Self {
        Self::new(move |_| found(findings.clone()))
    }

    /// With a saved review in which F1 and F2 are `both()`.
    fn reviewed() -> Self {
        let author = Self::finding(both());
        author.review(&["--staged"]);
        author
    }

    fn stage(&self, content: impl AsRef<[u8]>) {
        self.repo.write("stats.py", content).git(&["add", "-A"]);
    }

    #[track_caller]
    fn review(&self, target: &[&str]) -> Value {
        let review = self.cli.review(&[target, &["--only", "correctness"]].concat());
        assert!(review["findings"].as_array().unwrap().iter().any(|each| each["fix"].is_object()), "{review:#}");
        review
    }

    fn fix(&self, arguments: &[&str]) -> Run {
        self.cli.run(&[&["fix"], arguments].concat())
    }

    fn file(&self) -> PathBuf {
        self.repo.path().join("stats.py")
    }

    fn bytes(&self) -> Vec<u8> {
        std::fs::read(self.file()).unwrap()
    }

    fn text(&self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn leaked() -> String {
    format!("{}p_Qm7rT2vXk9LpW4zNc8H{}", "gh", "dB3sYe6GfA1oJiU5w")
}
