//! A linked worktree and its main checkout each keep their own last review.

use std::path::{Path, PathBuf};

use testkit::Repo;

use super::store::engine;
use crate::*;

fn review(repo: &Repo, folder: &Path, target: Target) {
    let mut source = Source::new(target);
    source.repo = Some(folder.to_owned());
    engine(repo).review(&ReviewRequest::new(source), &Control::new()).unwrap();
}

/// The file of the part that `mark 1` marks there.
fn mark(repo: &Repo, folder: &Path) -> Result<String> {
    let review = Which::Saved { of: None, repo: Some(folder.to_owned()) };
    let request = MarkRequest { review, parts: vec!["1".to_owned()], ..MarkRequest::default() };
    Ok(engine(repo).mark(&request, &Control::new())?.parts[0].item.paths[0].to_string())
}

fn linked(repo: &Repo, how: &str) -> PathBuf {
    repo.write("notes.txt", "Start\n").commit("Start");
    let folder = repo.beside("linked");
    repo.git(&["worktree", "add", "-q", how, folder.to_str().unwrap()]);
    std::fs::write(folder.join("there.txt"), "There\n").unwrap();
    repo.write("here.txt", "Here\n");
    folder
}

#[test]
fn a_mark_is_on_the_review_of_its_own_checkout() {
    for how in ["-btopic", "--detach"] {
        let repo = Repo::new();
        let folder = linked(&repo, how);
        repo.git(&["switch", "-q", "--detach"]);
        review(&repo, repo.path(), Target::Worktree);
        assert_eq!(mark(&repo, &folder).unwrap_err().kind, ErrorKind::NotFound);
        review(&repo, &folder, Target::Worktree);
        assert_eq!(mark(&repo, repo.path()).unwrap(), "here.txt");
        review(&repo, repo.path(), Target::Worktree);
        assert_eq!(mark(&repo, &folder).unwrap(), "there.txt");
    }
}

#[test]
fn a_branch_that_another_checkout_has_reviewed_since_takes_no_mark_by_number() {
    let repo = Repo::new();
    let folder = linked(&repo, "-btopic");
    review(&repo, &folder, Target::Worktree);
    review(&repo, repo.path(), Target::Named { name: "topic".to_owned() });
    assert_eq!(mark(&repo, &folder).unwrap_err().kind, ErrorKind::Stale);
}
