//! Several passes, with fixes between them.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use super::*;

impl Author {
    /// Gives these findings pass by pass, and then the last again.
    pub(super) fn by_pass(passes: Vec<Vec<Value>>) -> Self {
        let next = AtomicUsize::new(0);
        Self::new(move |_| found(passes[next.fetch_add(1, SeqCst).min(passes.len() - 1)].clone()))
    }

    #[track_caller]
    pub(super) fn again(&self, arguments: &[&str]) -> Value {
        self.cli.run(&[&["again", "--format", "json"], arguments].concat()).json()
    }

    fn tasks(&self) -> Vec<String> {
        self.model.requests_of("correctness").into_iter().map(|request| request.task).collect()
    }
}

fn passes(run: &Value) -> (usize, &str) {
    (run["passes"].as_array().unwrap().len(), run["ended"].as_str().unwrap())
}

#[test]
fn the_second_pass_sees_the_fix_and_none_of_the_first_findings() {
    let longer = format!("    # One\n    # Two\n    # Three\n    # Four\n{GUARDED}");
    let minor =
        |line| with(defect(line, LAST, SAFE_LAST), json!({ "severity": "should-fix", "message": "Off by one" }));
    let author = Author::by_pass(vec![vec![defect(4, MEAN, &longer), minor(10)], vec![minor(14)], vec![]]);
    let unstaged = format!("# canary-unstaged\n{}", head());
    author.repo.write("stats.py", &unstaged);
    let index = std::fs::read(author.repo.path().join(".git/index")).unwrap();

    let run = author.cli.run(&["again"]);
    assert!(
        run.stderr.lines().last().unwrap().starts_with(&format!("used: {} agent runs", author.model.requests().len())),
        "{run:?}"
    );
    let report = run.success();
    let said = [
        "Done after 3 passes.",
        "Must fix (1)",
        "Fixed.",
        "seen by 1 of 1",
        "Should fix (1)",
        "stats.py:14 Off by one F1",
    ];
    assert_says(&report, &said);
    assert_says(
        &report,
        &["medium confidence: seen by 2 of 3", &format!("+ {}", GUARDED.trim()), "Saved in .second-look/"],
    );
    let tasks = author.tasks();
    assert!(
        tasks.len() == 3 && tasks[0].contains(MEAN) && tasks[1].contains(GUARDED) && !tasks[1].contains(MEAN),
        "{tasks:#?}"
    );
    assert_eq!(tasks[1], tasks[2], "the same prompt is run again, and not taken from the cache");
    let mut first_looks = author.model.requests();
    first_looks.retain(|request| request.pass != "challenge");
    let is_sent = |canary: &&str| first_looks.iter().any(|request| request.task.contains(canary));
    assert!(
        !["canary-", "Off by one", "Line4"].iter().any(is_sent) && !author.model.sent().contains("canary-unstaged")
    );
    assert_eq!(author.text(), unstaged.replace(MEAN, &longer));
    assert_eq!(std::fs::read(author.repo.path().join(".git/index")).unwrap(), index);
    assert_eq!(author.repo.git(&["status", "--porcelain"]), "MM stats.py");

    author.fix(&["F1", "--yes"]).success();
    assert!(author.text().contains(SAFE_LAST));
    author.fix(&["--undo"]).success();
    let undo = report.lines().last().unwrap().strip_prefix("To undo: second-look ").unwrap();
    author.cli.run(&undo.split(' ').collect::<Vec<_>>()).success();
    assert_eq!(author.text(), unstaged);
}

#[test]
fn it_goes_on_while_must_fix_findings_remain() {
    let unfixable = with(defect(4, MEAN, ""), json!({ "fix": null }));
    let author = Author::finding(vec![unfixable.clone()]);
    assert_eq!(passes(&author.again(&[])), (7, "max-passes"));
    assert_eq!(author.model.requests_of("security").len(), 3, "it had nothing to add to unchanged code");
    assert_eq!(author.cli.run(&["show", "--format", "json"]).json()["passes"].as_array().unwrap().len(), 2);
    // A fix that comes late is reviewed by every specialist.
    let late = Author::by_pass(vec![vec![unfixable.clone()], vec![defect(4, MEAN, GUARDED)], vec![]]);
    let run = late.again(&["--passes", "1"]);
    let asked = run["passes"].as_array().unwrap().iter().map(|pass| pass["reports"].as_array().unwrap().len());
    assert_eq!(asked.collect::<Vec<_>>(), [2, 1, 2]);
    let author = Author::finding(vec![unfixable]);
    let run = author.cli.run(&["again", "--max-passes", "2", "--fail-on", "must-fix"]);
    assert!(
        run.status == 3 && author.tasks().len() == 2 && run.stderr.lines().last().unwrap().starts_with("used:"),
        "{run:?}"
    );

    let author = Author::by_pass(vec![vec![defect(4, MEAN, GUARDED)], vec![defect(10, LAST, SAFE_LAST)], vec![]]);
    assert_eq!(passes(&author.again(&["--passes", "1", "--fail-on", "must-fix"])), (3, "done"));
    assert_eq!(author.text(), head().replace(MEAN, GUARDED).replace(LAST, SAFE_LAST));
    author.fix(&["--undo"]).success();
    assert_eq!(author.text(), head());
}

#[test]
fn a_second_run_builds_on_the_first_ones_unstaged_fix() {
    let guard = format!("    assert items\n{MEAN}");
    let fixed = head().replace(MEAN, &guard);
    let author = Author::new(move |request| {
        found(if request.task.contains("assert items") { vec![] } else { vec![defect(4, MEAN, &guard)] })
    });
    for is_first in [true, false] {
        let run = author.again(&["--passes", "1"]);
        assert_eq!((passes(&run), run["undo"].is_string(), author.text()), ((2, "done"), is_first, fixed.clone()));
    }
}

#[test]
fn a_fix_that_undoes_an_earlier_one_is_not_applied() {
    let author = Author::by_pass(vec![both(), vec![defect(4, GUARDED, MEAN)]]);
    let run = author.again(&[]);
    assert_eq!((passes(&run), &run["fixes"][2]["refusal"]["kind"]), ((3, "undoing"), &json!("undoes")));
    assert!(author.text().contains(GUARDED));

    let third = "    return 0";
    let circle = [(MEAN, GUARDED), (GUARDED, third), (third, MEAN)].map(|(old, new)| vec![defect(4, old, new)]);
    assert_eq!(passes(&Author::by_pass(circle.into()).again(&[])), (3, "undoing"));
}

#[test]
fn passes_that_only_review_run_side_by_side_under_one_limit() {
    let author = Author::new(|_| found(both()).after(Duration::from_millis(300)));
    let run = author.again(&["--no-fix", "--passes", "4", "--agent-concurrency", "3"]);
    assert_eq!((passes(&run), author.model.peak(), author.text()), ((4, "done"), 3, head()));
    assert_eq!(
        (&run["findings"][0]["seenIn"], &run["findings"][0]["confidence"]),
        (&json!([1, 2, 3, 4]), &json!("high"))
    );
}

#[test]
fn only_a_target_that_the_working_tree_holds_is_fixed() {
    let author = Author::new(|request| {
        found(request.task.contains(MEAN).then(|| defect(4, MEAN, GUARDED)).into_iter().collect())
    });
    author.repo.git(&["switch", "-qc", "topic"]);
    author.repo.commit("Add");
    author.repo.write("other.py", "a = 1\n").commit("More");
    let is_fixed = |target: &[&str]| {
        let run = author.again(&[target, &["--passes", "2"]].concat());
        let is_fixed = author.text().contains(GUARDED);
        assert_eq!((passes(&run), run["onlyReviewed"].is_null()), ((2, "done"), is_fixed), "{run:#}");
        assert_eq!(author.fix(&["--undo"]).status == 0, is_fixed);
        is_fixed
    };
    let targets: [&[&str]; 4] = [&["--branch", "main"], &["stats.py"], &["main..topic"], &["HEAD~1"]];
    assert_eq!(targets.map(is_fixed), [true, true, true, false]);
    author.repo.write("stats.py", head() + "# Edited\n");
    assert!(!is_fixed(&["--branch", "main"]));
    assert_says(&author.cli.run(&["again"]).success(), &["staged changes", "No changes to review."]);
}

#[test]
fn a_dismissed_finding_is_not_fixed() {
    let author = Author::finding(vec![defect(4, MEAN, GUARDED)]);
    author.review(&["--staged"]);
    author.cli.run(&["dismiss", "F1"]).success();
    assert_eq!((passes(&author.again(&[])), author.text()), ((3, "done"), head()));
}

#[test]
fn one_budget_covers_the_run_and_no_answer_is_a_failure() {
    let author = Author::finding(Vec::new());
    let each = author.again(&["--passes", "1"])["usage"]["runs"].as_u64().unwrap();
    let run = author.cli.run(&["again", "--max-runs", &(2 * each).to_string(), "--require-complete"]);
    assert_eq!((run.status, author.model.requests().len() as u64), (1, 3 * each));
    assert_says(&run.stdout, &["In pass 3, correctness fell back", "max-runs"]);

    let run = Author::new(|_| Reply::error(400, "no")).cli.run(&["again"]);
    assert!(
        run.status == 1 && run.stderr.contains("no pass has an answer") && !run.stdout.contains("No findings"),
        "{run:?}"
    );
    for wrong in [&["--passes", "0"][..], &["--passes", "4", "--max-passes", "2"], &["--max-passes", "9999"]] {
        assert_says(&author.cli.run(&[&["again"], wrong].concat()).failure(2), &["--passes"]);
    }
}

#[test]
fn a_tier_picks_the_model() {
    let mut author = Author::finding(Vec::new());
    assert_says(&author.cli.run(&["again", "--tier", "fast"]).failure(1), &["[tiers.openai]"]);
    let config = author.repo.beside("config.toml");
    std::fs::write(&config, "model = \"usual\"\n[Tiers.OpenAI]\nFast = \"small\"\n").unwrap();
    author.cli = author.cli.env("SECOND_LOOK_CONFIG", config);
    for (flags, model) in [(&["--tier", "fast"][..], "small"), (&[], "usual"), (&["--model", "named"], "named")] {
        author.again(&[flags, &["--passes", "1"]].concat());
        assert_eq!(author.model.requests().last().unwrap().body["model"], model);
    }
}

#[test]
fn the_output_of_an_authors_commands_is_pinned() {
    let author = Author::reviewed();
    crate::transcript::Transcript::of(&author.cli)
        .run(&["show", "fix", "fix F1 --format json", "again --passes 1 --max-passes 1", "tidy"])
        .run(&["hook install", "hook uninstall"])
        .pin("author");
}
