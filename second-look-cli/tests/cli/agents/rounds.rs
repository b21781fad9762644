//! Rounds of review with the real Claude Code as the author, and the plugin.

use std::path::Path;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use testkit::Repo;
use testkit::model::{Model, Reply};

use super::reviewer::tool;
use crate::harness::Cli;

type Calls = Vec<(&'static str, Value)>;

/// Claude Code in a repository. Its model makes the calls that it is given, one in each turn.
struct Author {
    repo: Repo,
    cli: Cli,
    model: Model,
    calls: Arc<Mutex<Calls>>,
}

impl Author {
    fn new(repo: Repo) -> Self {
        let calls: Arc<Mutex<Calls>> = Arc::default();
        let script = calls.clone();
        let model = Model::start(move |request| match script.lock().unwrap().get(request.results.len()) {
            Some((name, arguments)) if !request.tools.is_empty() => Reply::call(name, arguments.clone()),
            _ => Reply::text("Done."),
        });
        let folder = Path::new(env!("CARGO_BIN_EXE_second-look")).parent().unwrap();
        let mut cli = Cli::at(repo.path()).model(&model).env("NO_PROXY", "127.0.0.1");
        cli = cli.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        cli = cli.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1").env("HTTPS_PROXY", model.url());
        for who in ["AUTHOR", "COMMITTER"] {
            cli = cli.env(format!("GIT_{who}_NAME"), "Test").env(format!("GIT_{who}_EMAIL"), "test@example.org");
        }
        Self { repo, cli, model, calls }
    }

    /// Runs it, and gives what each call answered.
    fn asked(&self, prompt: &str, calls: Calls) -> Vec<String> {
        *self.calls.lock().unwrap() = calls;
        let mut claude = self.cli.program(tool("agent-clis/node_modules/.bin/claude"));
        claude.args(["--print", prompt, "--no-session-persistence", "--allowedTools", "Read,Edit,Write,Bash(git:*)"]);
        let output =
            claude.arg("--plugin-dir").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../plugin")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let last = self.model.requests().into_iter().rfind(|request| !request.tools.is_empty()).unwrap();
        last.results.into_iter().map(|result| result.text).collect()
    }

    fn edit(&self, old: &str, new: &str) -> Calls {
        let file_path = self.repo.path().join("pay.py");
        let edit = json!({ "file_path": file_path, "old_string": old, "new_string": new });
        vec![("Read", json!({ "file_path": file_path })), ("Edit", edit)]
    }

    /// The lines of this round's diff that have a sign.
    fn news(&self) -> Vec<String> {
        let printed = self.cli.run(&["review", "--branch", "--worktree", "--new", "--diff"]).success();
        let signed = |line: &str| {
            let (sign, text) = line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).split_at_checked(2)?;
            (line.find(sign) == Some(6) && matches!(sign, "+ " | "- ")).then(|| format!("{sign}{}", text.trim()))
        };
        printed.replace('»', " ").lines().filter_map(signed).collect()
    }
}

#[test]
fn each_of_three_rounds_shows_only_its_own_lines() {
    let repo = Repo::new();
    repo.write("pay.py", "import bank\n\n\ndef fee():\n    return 1\n").commit("Start");
    repo.git(&["switch", "-qc", "topic"]);
    let author = Author::new(repo);
    let (repo, cli) = (&author.repo, &author.cli);

    let steps: String = (1..=12).map(|step| format!("    order.step_{step}()\n")).collect();
    let pay =
        format!("    return 1\n\n\ndef pay(order):\n    assert order.is_open\n{steps}    bank.charge(order.total)\n");
    author.asked("Add paying.", author.edit("    return 1\n", &pay));
    assert_eq!(author.news().len(), 15);
    cli.run(&["comment", "add", "pay.py:22", "-m", "Add the fee."]).success();
    cli.run(&["mark", "--all"]).success();

    let edit = author.edit("order.total)", "order.total + fee())");
    let answers = author.asked("/second-look:comments", [vec![("comments", json!({}))], edit].concat());
    for wanted in ["Comment 1 on pay.py:22", "Add the fee.", "22     bank.charge(order.total)"] {
        assert!(answers[0].contains(wanted), "{answers:#?}");
    }
    assert_eq!(author.news(), ["- bank.charge(order.total)", "+ bank.charge(order.total + fee())"]);
    let listed = cli.run(&["comment", "--format", "json"]).json();
    assert_eq!(listed["comments"][0]["since"]["state"], "changed");
    cli.run(&["comment", "resolve", "1"]).success();
    cli.run(&["mark", "--all"]).success();

    let main = repo.beside("main");
    repo.git(&["worktree", "add", "-q", main.to_str().unwrap(), "main"]);
    std::fs::write(main.join("pay.py"), "import audit\nimport bank\n\n\ndef fee():\n    return 1\n").unwrap();
    repo.git(&["-C", main.to_str().unwrap(), "commit", "-qam", "Audit"]);
    let git = |command: &str| ("Bash", json!({ "command": format!("git {command}") }));
    let drops_guard = author.edit("    assert order.is_open\n", "");
    author.asked(
        "Tidy up, commit and rebase.",
        [drops_guard, vec![git("commit -qam Pay"), git("rebase -q main")]].concat(),
    );
    assert_eq!(repo.git(&["log", "--format=%s"]), "Pay\nAudit\nStart");
    assert_eq!(author.news(), ["- assert order.is_open"]);
    cli.run(&["mark", "--all"]).success();
    assert_eq!(author.news(), [""; 0]);
}
