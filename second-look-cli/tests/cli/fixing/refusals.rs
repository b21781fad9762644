//! Each reason to refuse a fix.

use super::*;

impl Author {
    /// Edits the first saved finding that has a fix, as damage or another program might.
    pub(super) fn edit_saved(&self, edit: impl FnOnce(&mut Value)) {
        let file = files_under(self.cli.home()).into_iter().find(|file| file.ends_with("review.json")).unwrap();
        let mut saved: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let findings = saved["data"]["review"]["findings"].as_array_mut().unwrap();
        edit(findings.iter_mut().find(|finding| finding["fix"].is_object()).unwrap());
        std::fs::write(file, saved.to_string()).unwrap();
    }

    #[track_caller]
    pub(super) fn refuses(&self, findings: &[&str], kind: &str) {
        let before = self.repo.state();
        let run = self.fix(&[findings, &["--yes", "--format", "json"]].concat());
        assert!(run.status == 1 && run.stderr.contains("is refused"), "{run:#?}");
        let outcome: Value = serde_json::from_str(&run.stdout).unwrap();
        assert!(outcome["fixes"].as_array().unwrap().iter().all(|fix| fix["refusal"]["kind"] == kind), "{outcome:#}");
        assert_eq!(self.repo.state(), before);
    }
}

#[test]
fn a_stale_review() {
    let author = Author::reviewed();
    author.stage(head() + "# More\n");
    assert_says(&author.fix(&["F1", "--yes"]).failure(1), &["stale: the index has changed"]);
    author.review(&["--worktree"]);
    author.fix(&["F1", "--yes"]).success();
    author.repo.write("new.py", "a = 1\n");
    assert_says(&author.fix(&["F2", "--yes"]).failure(1), &["stale: the working tree has changed"]);
    assert!(author.text().contains(LAST));
}

#[test]
fn lines_that_changed_since() {
    let author = Author::reviewed();
    author.repo.write("stats.py", head().replace(MEAN, "    return 0"));
    author.refuses(&["F1"], "lines-changed");
    let run = author.fix(&["--yes"]);
    assert!(run.status == 1 && author.text().contains(SAFE_LAST), "the other fix stands alone: {run:?}");
    author.repo.remove("stats.py");
    author.refuses(&["F1"], "lines-changed");
}

#[test]
fn a_path_or_a_link_that_leaves_the_repository() {
    let author = Author::finding(vec![with(defect(4, MEAN, GUARDED), json!({ "path": "lib/stats.py" }))]);
    author.repo.write("lib/stats.py", head()).git(&["add", "-A"]);
    author.review(&["--staged"]);
    let (outside, inside) = (author.repo.beside("lib"), author.repo.path().join("lib"));
    std::fs::rename(&inside, &outside).unwrap();
    author.repo.link("lib", &outside);
    author.refuses(&[], "outside");
    author.repo.remove("lib");
    std::fs::create_dir(&inside).unwrap();
    author.repo.link("lib/stats.py", outside.join("stats.py"));
    author.refuses(&[], "outside");
    for path in ["../lib/stats.py", outside.join("stats.py").to_str().unwrap(), ".git/config", ".GIT/config", ""] {
        author.edit_saved(|finding| finding["path"] = path.into());
        author.refuses(&[], "outside");
    }
    assert_eq!(std::fs::read_to_string(outside.join("stats.py")).unwrap(), head());
}

#[test]
fn overlapping_fixes() {
    let wide =
        json!({ "from": 3, "to": 4, "original": format!("def mean(items):\n{MEAN}"), "replacement": "mean = sum" });
    let other =
        with(defect(3, "def mean(items):", ""), json!({ "category": "logic", "message": "Unneeded", "fix": wide }));
    let author = Author::finding(vec![defect(4, MEAN, GUARDED), other]);
    author.review(&["--staged"]);
    author.refuses(&["F1", "F2"], "overlap");
    author.fix(&["F1", "--yes"]).success();
    author.refuses(&["F2"], "lines-changed");
}

#[test]
fn a_stored_fix_is_checked_again() {
    let author = Author::reviewed();
    let cases = [
        (json!({ "from": 4, "to": 4, "lines": ["    return \"[redacted]\""] }), "redaction-mark"),
        (json!({ "from": 1, "to": 1, "lines": ["import os"] }), "failed-check"),
        (json!({ "from": 4, "to": 4, "lines": ["    return ("] }), "failed-check"),
        (json!({ "from": 0, "to": u32::MAX, "lines": [] }), "failed-check"),
        (Value::Null, "no-fix"),
    ];
    for (fix, kind) in cases {
        author.edit_saved(|finding| finding["fix"] = fix);
        author.refuses(&["F1"], kind);
    }
    assert_says(&author.fix(&["F9"]).failure(1), &["no finding `F9`"]);
}
