//! Repositories of every shape.
#![cfg(unix)]

use testkit::Repo;

use crate::harness::{Cli, paths};

/// Two commits, of which the second edits `src/a.py`. `old.txt` changes in neither.
fn history(repo: Repo) -> Repo {
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.write("src/a.py", "def f():\n    return 1\n").write("old.txt", "f\n").commit("Start");
    repo.write("src/a.py", "def f():\n    return 2\n").commit("Edit");
    repo
}

/// Sets up every program that git can be told to run while it reads. Each leaves the file `ran`.
fn set_traps(repo: &Repo) {
    let trap = repo.beside("trap");
    let body = format!("echo \"$0\" >> '{}'; exit 1", repo.beside("ran").display());
    repo.script(&trap, &body).write(".git/info/attributes", "* diff=trap\n*.txt filter=trap\n");
    for hook in ["reference-transaction", "post-index-change", "post-checkout", "pre-auto-gc"] {
        repo.script(format!(".git/hooks/{hook}"), &body);
    }
    let keys = "filter.trap.clean filter.trap.smudge filter.trap.process diff.trap.textconv diff.trap.command \
                diff.external core.fsmonitor core.alternateRefsCommand";
    keys.split(' ').for_each(|key| _ = repo.git(&["config", key, trap.to_str().unwrap()]));
}

#[test]
fn every_target_works_in_every_format_and_runs_and_writes_nothing() {
    for format in ["--ref-format=files", "--ref-format=reftable", "--object-format=sha256"] {
        let repo = history(Repo::init(&[format]));
        repo.git(&["switch", "-qc", "topic"]);
        repo.write("topic.py", "t = 1\n").commit("Topic");
        repo.git(&["tag", "12"]);
        repo.write("staged.py", "s = 1\n").git(&["add", "."]);
        repo.write("old.txt", "edited\n").write(repo.beside("patch"), repo.git_bytes(&["show", "main"]));
        set_traps(&repo);
        let before = repo.state();

        let cli = Cli::at(repo.path().join("src"));
        let targets: [(&[&str], &[&str]); 8] = [
            (&[], &["staged.py"]),
            (&["--worktree"], &["old.txt", "staged.py"]),
            (&["--branch"], &["topic.py"]),
            (&["12"], &["topic.py"]),
            (&["HEAD~"], &["src/a.py"]),
            (&["main~...HEAD"], &["src/a.py", "topic.py"]),
            (&["--path", "a.py"], &["src/a.py"]),
            (&["--patch", "../../patch"], &["src/a.py"]),
        ];
        for (target, expected) in targets {
            assert_eq!(paths(&cli.review(target)), expected, "{format} {target:?}");
        }
        assert!(cli.run(&["review", "nope"]).failure(1).contains("names no commit"));
        assert!(!repo.beside("ran").exists() && repo.state() == before, "{format}");
        repo.git_bytes(&["status"]);
        assert!(repo.beside("ran").exists(), "git itself springs the traps");
    }
}

#[test]
fn a_linked_worktree_has_its_own_head_and_index() {
    for format in ["--ref-format=files", "--ref-format=reftable"] {
        let repo = history(Repo::init(&[format]));
        let linked = repo.beside("linked");
        repo.git(&["worktree", "add", "-q", "--detach", linked.to_str().unwrap(), "HEAD~"]);
        repo.write(linked.join("new.py"), "n = 1\n").git(&["-C", linked.to_str().unwrap(), "add", "."]);
        let cli = Cli::at(linked.join("src"));
        assert_eq!(paths(&cli.review(&["--staged"])), ["new.py"]);
        assert_eq!(paths(&cli.review(&["--worktree"])), ["new.py"]);
        assert_eq!(paths(&cli.review(&["HEAD"])), ["old.txt", "src/a.py"]);
    }
}

#[test]
fn only_a_reftable_needs_git_installed() {
    let [files, reftable] = [Repo::new(), Repo::init(&["--ref-format=reftable"])].map(history);
    let without_git = |repo: &Repo| Cli::at(repo.path()).env("PATH", repo.beside("empty"));
    assert_eq!(paths(&without_git(&files).review(&[])), ["src/a.py"]);
    assert!(without_git(&reftable).run(&["review"]).failure(1).contains("needs git"));
}

#[test]
fn a_partial_clone_fetches_the_changed_files_once_into_the_cache() {
    let kinds: [&[&str]; 3] = [
        &["--filter=blob:none"],
        &["--filter=tree:0", "--ref-format=reftable"],
        &["--filter=blob:none", "--depth=2", "--no-checkout"],
    ];
    for kind in kinds {
        let origin = history(Repo::new());
        let clone = origin.clone_with(kind);
        clone.git(&["config", "--unset", "remote.origin.partialCloneFilter"]);
        set_traps(&clone);
        let (cli, before) = (Cli::at(clone.path()), clone.state());
        let review = cli.review(&["HEAD"]);
        assert_eq!(review["parts"][0]["name"], "f in src/a.py", "{kind:?}");
        assert!(!clone.beside("ran").exists() && clone.state() == before, "{kind:?}");

        std::fs::rename(origin.path(), origin.beside("away")).unwrap();
        assert_eq!(cli.review(&["HEAD"])["files"], review["files"]);
        let cold = Cli::at(clone.path()).run(&["review", "HEAD"]).failure(1);
        assert!(cold.contains("partial clone"), "{cold}");
    }
}

#[test]
fn ambient_variables_do_not_redirect_the_repository() {
    for format in ["--ref-format=files", "--ref-format=reftable"] {
        let (repo, other) = (history(Repo::init(&[format])), Repo::new());
        other.write("other.py", "o = 1\n").commit("Other");
        repo.write("new.py", "n = 1\n").git(&["add", "."]);
        let git_dir = other.path().join(".git");
        let variables = [
            ("GIT_DIR", git_dir.clone()),
            ("GIT_COMMON_DIR", git_dir.clone()),
            ("GIT_WORK_TREE", other.path().to_owned()),
            ("GIT_INDEX_FILE", git_dir.join("index")),
            ("GIT_OBJECT_DIRECTORY", git_dir.join("objects")),
            ("GIT_NAMESPACE", "elsewhere".into()),
        ];
        for (name, value) in variables {
            let cli = Cli::at(other.path()).env(name, value);
            for (target, expected) in [("--staged", "new.py"), ("--worktree", "new.py"), ("main", "src/a.py")] {
                let review = cli.review(&["--repo", repo.path().to_str().unwrap(), target]);
                assert_eq!(paths(&review), [expected], "{name} {target}");
            }
        }
    }
}

#[test]
fn a_pre_commit_hook_sees_what_is_being_committed() {
    let repo = history(Repo::new());
    let seen = repo.beside("seen");
    let review = format!("'{}' review --staged --format json", env!("CARGO_BIN_EXE_second-look"));
    repo.script(".git/hooks/pre-commit", &format!("{review} > '{}'; exit 1", seen.display()));
    repo.write("new.py", "n = 1\n").git(&["add", "."]);
    repo.write("old.txt", "edited\n");
    let commits: [(&str, &[&str]); 3] =
        [("-q", &["new.py"]), ("-a", &["new.py", "old.txt"]), ("old.txt", &["old.txt"])];
    for (argument, expected) in commits {
        repo.git_bytes(&["commit", "-m", "Try", argument]);
        assert_eq!(paths(&serde_json::from_slice(&std::fs::read(&seen).unwrap()).unwrap()), expected);
    }
}

#[test]
fn the_users_own_git_settings_apply() {
    let repo = history(Repo::new());
    let cli = Cli::at(repo.path());
    repo.write(cli.home().join(".config/git/ignore"), ".env\n").write(".env", "x\n");
    repo.write("old.txt", "f\r\n");
    assert_eq!(paths(&cli.review(&["--worktree"])), ["old.txt"]);
    repo.write(cli.home().join(".gitconfig"), "[core]\nautocrlf = true\n");
    assert!(paths(&cli.review(&["--worktree"])).is_empty());
}
