//! Faults of the cache, the disk and the network: nothing of the reviewer's is lost, and the next run works.
#![cfg(target_os = "linux")]

mod damage;
mod disk;
mod network;
mod together;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use testkit::Repo;
use testkit::github::{CheckRun, GitHub};
use testkit::model::Model;
use testkit::registry::{Registry, sha256, zip};

use crate::harness::{Cli, Run};
use crate::pull_request::assert_says;

const SHOP: &str = "acme/shop";
const PULL: &str = "acme/shop#12";
const AGENT: [&str; 4] = ["--agent", "openai", "--only", "claims"];
const FETCH: [&str; 5] = ["fetch", "--library", "tiny", "--format", "json"];
const LIBRARY: &str = "def get(url):\n    return send(url)\n";

/// A reviewer outside any clone, with a mark and a pending comment on a pull request, and a full cache.
struct Desk {
    github: GitHub,
    repo: Repo,
    cli: Cli,
    /// The review before any fault.
    first: Value,
    _servers: (Model, Registry),
}

impl Desk {
    fn new() -> Self {
        let (github, repo, registry) = (GitHub::new(), Repo::new(), Registry::start());
        let wheel = zip(&[("tiny/client.py", LIBRARY)]);
        repo.write("requirements.txt", format!("tiny==1 --hash=sha256:{}\n", sha256(&wheel)));
        registry.serve("/tiny/", "<a href='/tiny-1-py3-none-any.whl'>").serve("/tiny-1-py3-none-any.whl", wheel);
        repo.write("cart.py", "total = tax(5)\n").commit("Start");
        repo.git(&["switch", "-qc", "topic"]);
        repo.write("tax.py", "def tax(price):\n    # Never negative.\n    return price * 0.2\n").commit("Add tax");
        github.host(SHOP, &repo);
        github.open(SHOP, 12, "main", &repo);
        github.edit_pull(SHOP, 12, |pull| {
            let (name, log) = ("unit".to_owned(), Some("FAILED test_refund".to_owned()));
            pull.context.checks =
                vec![CheckRun { id: 1, name, conclusion: Some("failure"), log, ..CheckRun::default() }];
        });
        let claim = json!({ "source": "comment", "quote": "Never negative.", "part": "P1" });
        let model = Model::answering([("claims", json!({ "claims": [claim] }))]);

        fs::create_dir(repo.beside("outside")).unwrap();
        let cli = Cli::at(repo.beside("outside")).model(&model).env("SECOND_LOOK_REGISTRY_PYTHON", registry.address());
        let cli = cli.env("GITHUB_API_URL", github.api_url()).env("GH_TOKEN", github.token());
        let first = cli.review(&[&[PULL][..], &AGENT].concat());
        assert_eq!(first["claims"][0]["quote"], "Never negative.");
        cli.run(&["mark", "1"]).success();
        cli.run(&["comment", "add", "tax.py:3", "-m", "Why a fifth?"]).success();
        Self { github, repo, cli, first, _servers: (model, registry) }
    }

    fn cache(&self) -> PathBuf {
        self.cli.home().join(".cache/second-look")
    }

    /// The same change as the pull request's, as a local target.
    fn local(&self) -> [&str; 3] {
        ["HEAD", "--repo", self.repo.path().to_str().unwrap()]
    }

    /// Runs the binary through another program, or alone if `through` is empty.
    fn run(&self, through: &[&str], arguments: &[&str]) -> Run {
        let all = [through, &[env!("CARGO_BIN_EXE_second-look")], arguments].concat();
        let output = self.cli.program(all[0]).args(&all[1..]).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { stdout, stderr, status: output.status.code().unwrap_or(-1) }
    }

    /// Reviews `target` with the agent.
    fn review(&self, through: &[&str], target: &[&str]) -> Run {
        self.run(through, &[&["review", "--format", "json"][..], target, &AGENT].concat())
    }

    /// The pull request's review is what it was, with its mark and its comment.
    #[track_caller]
    fn assert_recovers(&self, from: &str) {
        let run = self.review(&[], &[PULL]);
        assert_eq!(run.status, 0, "after {from}: {run:#?}");
        let review = run.json();
        for field in ["/parts", "/notDone", "/claims", "/context/ci", "/memory/problems"] {
            assert_eq!(review.pointer(field).unwrap(), self.first.pointer(field).unwrap(), "{field} after {from}");
        }
        assert_eq!(review["memory"]["marked"], json!([review["parts"][0]["id"]]), "after {from}");
        assert_says(&self.cli.run(&["comment", "list"]).success(), &["Why a fifth?"]);
    }
}

/// The files under `folder` whose paths end so. There must be one.
#[track_caller]
fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.to_str().unwrap().ends_with(ending) {
            found.push(path);
        }
    }
    assert!(!found.is_empty(), "no {ending} in {}", folder.display());
    found
}
