#![cfg(unix)]

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};
use testkit::Repo;

use super::{committed, failure, listed, of};
use crate::{ContentId, FileContent, Options, Repository, Side, Target, review};

fn worktree(repo: &Repo) -> Vec<String> {
    listed(&of(repo, Target::Worktree))
}

fn staged(repo: &Repo) -> Vec<String> {
    listed(&of(repo, Target::Staged))
}

fn set_date(repo: &Repo, path: &str, date: SystemTime) {
    File::options().write(true).open(repo.path().join(path)).unwrap().set_modified(date).unwrap();
}

fn not_compared(repo: &Repo, target: Target) -> Vec<String> {
    let files = of(repo, target).files.into_iter();
    files.filter(|file| file.content == FileContent::NotCompared).map(|file| file.path.to_string()).collect()
}

#[test]
fn untracked_files_count_unless_they_are_ignored() {
    let repo = committed(&[("build/kept", "1\n"), ("src/.gitignore", "*.log\n!keep.log\n")]);
    repo.write(".git/info/exclude", "build/\n").write("build/kept", "2\n").write("build/out", "x\n");
    repo.write("src/a.log", "x\n").write("src/keep.log", "k\n").write("new/deep/b.log", "b\n");
    assert_eq!(worktree(&repo), ["build/kept +1 -1", "new/deep/b.log +1 -0", "src/keep.log +1 -0"]);
    assert!(staged(&repo).is_empty());
}

#[test]
fn an_edit_that_keeps_size_and_date_is_seen() {
    let repo = committed(&[("a", "1\n")]);
    repo.git(&["config", "core.trustCtime", "false"]);
    let date = fs::metadata(repo.path().join("a")).unwrap().modified().unwrap();
    repo.write("a", "2\n");
    ["a", ".git/index"].into_iter().for_each(|path| set_date(&repo, path, date));
    assert_eq!(worktree(&repo), ["a +1 -1"]);
    // Git marks the entry when it next writes the index.
    repo.write("b", "b\n").git(&["add", "b"]);
    set_date(&repo, ".git/index", date + Duration::from_secs(5));
    assert_eq!(worktree(&repo), ["a +1 -1", "b +1 -0"]);
}

#[test]
fn the_index_flags_and_settings_are_honoured() {
    let repo = committed(&[("skipped", "1\n"), ("assumed", "1\n"), ("run", "#!/bin/sh\nx\n")]);
    repo.link("link", "run").commit("Link");
    repo.git(&["update-index", "--skip-worktree", "skipped"]);
    repo.git(&["update-index", "--assume-unchanged", "assumed"]);
    repo.write("announced", "a\n").git(&["add", "-N", "announced"]);
    repo.write("skipped", "2\n").write("assumed", "2\n").script("run", "x").remove("link").write("link", "run");
    assert!(staged(&repo).is_empty());
    assert_eq!(worktree(&repo), ["announced +1 -0", "link +0 -0", "run +0 -0"]);
    repo.git(&["config", "core.fileMode", "false"]);
    repo.git(&["config", "core.symlinks", "false"]);
    assert_eq!(worktree(&repo), ["announced +1 -0"]);
}

#[test]
fn converted_line_endings_are_no_change() {
    let files =
        [(".gitattributes", "*.bat eol=crlf\n"), ("a.bat", "1\n2\n"), ("a.txt", "1\n2\n"), ("dos", "1\r\n2\r\n")];
    let repo = committed(&files).clone_with(&["-c", "core.autocrlf=true", "-c", "core.safecrlf=true"]);
    assert_eq!(fs::read(repo.path().join("a.txt")).unwrap(), b"1\r\n2\r\n");
    files.iter().for_each(|(path, _)| set_date(&repo, path, SystemTime::UNIX_EPOCH));
    assert!(worktree(&repo).is_empty());
    repo.write("a.txt", "1\r\n3\n").write("dos", "1\r\n3\r\n");
    assert_eq!(worktree(&repo), ["a.txt +1 -1", "dos +1 -1"]);
    repo.git(&["config", "core.autocrlf", "false"]);
    assert!(!worktree(&repo).iter().any(|file| file.starts_with("a.bat")));
}

#[test]
fn a_changed_file_with_a_filter_is_listed_but_never_read_out() {
    let hash = ContentId::new(&Sha256::digest("big"));
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{hash}\nsize 3\n");
    let repo = committed(&[("same.bin", &pointer), ("other.bin", &pointer), ("old.key", "sealed\n")]);
    repo.write(".git/info/attributes", "*.bin filter=lfs\n*.key filter=crypt\n");
    repo.write("same.bin", "big").write("other.bin", "BIG").write("old.key", "plain\n").write("new.key", "plain\n");
    assert_eq!(worktree(&repo), ["new.key +0 -0", "old.key +0 -0", "other.bin +0 -0"]);
    assert_eq!(not_compared(&repo, Target::Worktree).len(), 3);
    let change = Repository::open(repo.path()).unwrap().change(&Target::Worktree).unwrap();
    let head = change.snapshot(Side::Head);
    let refusal = head.read(&head.find(&"new.key".into()).unwrap().unwrap()).unwrap_err().to_string();
    assert!(refusal.starts_with("new.key is not read: git passes it through the filter `crypt`"), "{refusal}");
    // Their parts say why they were not read. To count a name is no cause to call them missing too.
    repo.write("a.py", "def total(): pass\n");
    assert_eq!(of(&repo, Target::Worktree).not_done, []);
}

#[test]
fn links_are_not_followed_and_pipes_not_opened() {
    let repo = committed(&[("folder/a", "inside\n"), ("piped", "1\n")]);
    fs::rename(repo.path().join("folder"), repo.beside("outside")).unwrap();
    repo.write(repo.beside("outside/a"), "secret\nsecret\n").link("folder", repo.beside("outside")).remove("piped");
    let make_pipe = |name: &str| {
        assert!(std::process::Command::new("mkfifo").arg(repo.path().join(name)).status().unwrap().success());
    };
    ["piped", "stray"].into_iter().for_each(make_pipe);
    assert_eq!(worktree(&repo), ["folder +1 -0", "folder/a +0 -1", "piped +0 -0"]);
    assert!(failure(&repo, Target::Paths(vec!["folder/a".into()])).contains("outside the working tree"));
    make_pipe(".gitignore");
    assert!(failure(&repo, Target::Worktree).contains(".gitignore is not a regular file"));
}

#[test]
fn a_file_past_the_limit_is_listed_without_being_read() {
    let repo = committed(&[]);
    File::create(repo.path().join("dump")).unwrap().set_len(1 << 36).unwrap();
    assert_eq!(not_compared(&repo, Target::Worktree), ["dump"]);
}

#[test]
fn sparse_and_split_indexes_are_read() {
    let setups: [&[&str]; 4] = [
        &["sparse-checkout", "set", "--sparse-index", "in"],
        &["sparse-checkout", "set", "--no-sparse-index", "in"],
        &["update-index", "--split-index"],
        &["update-index", "--index-version=4"],
    ];
    for setup in setups {
        let repo =
            committed(&[("in/a", "1\n"), ("in/b", "b\n"), ("out/deep/c", "1\n"), ("out/d", "d\n"), ("z", "z\n")]);
        repo.git(setup);
        assert!(worktree(&repo).is_empty(), "{setup:?}");
        repo.write("in/a", "2\n").remove("in/b").write("in/new", "n\n").git(&["add", "in"]);
        assert_eq!(staged(&repo), ["in/a +1 -1", "in/b +0 -1", "in/new +1 -0"], "{setup:?}");
        let change = Repository::open(repo.path()).unwrap().change(&Target::Staged).unwrap();
        let head = change.snapshot(Side::Head);
        assert_eq!(head.read(&head.find(&"out/deep/c".into()).unwrap().unwrap()).unwrap(), b"1\n");
        assert_eq!(head.root().id.to_string(), repo.git(&["write-tree"]));
        repo.write("out/deep/c", "2\n").write("out/e", "e\n");
        assert_eq!(worktree(&repo)[3..], ["out/deep/c +1 -1", "out/e +1 -0"], "{setup:?}");
    }
}

#[test]
fn a_conflicted_file_is_listed_in_the_index_and_read_in_the_working_tree() {
    let repo = committed(&[("a", "base\n")]);
    repo.git(&["switch", "-qc", "other"]);
    repo.write("a", "theirs\n").write("b", "b\n").commit("Theirs");
    repo.git(&["switch", "-q", "main"]);
    repo.write("a", "ours\n").commit("Ours");
    repo.git_bytes(&["merge", "other"]);
    assert_eq!(staged(&repo), ["a +0 -0", "b +1 -0"]);
    assert_eq!(not_compared(&repo, Target::Staged), ["a"]);
    assert_eq!(worktree(&repo), ["a +4 -0", "b +1 -0"]);
}

#[test]
fn named_paths_count_as_added_from_any_folder() {
    let repo = committed(&[("src/a", "1\n2\n"), ("src/b", "b\n"), ("src2/c", "c\n"), (".gitignore", "*.log\n")]);
    repo.write("src/new", "n\n").write("src/x.log", "x\n").write("src/b", "b\nb\n").write("stray", "s\n");
    let named = |paths: &[&str]| {
        let target = Target::Paths(paths.iter().map(Into::into).collect());
        let change = Repository::open(repo.path().join("src")).unwrap().change(&target).unwrap();
        listed(&review(&change, &Options::new()).unwrap())
    };
    assert_eq!(named(&[".", "a"]), ["src/a +2 -0", "src/b +2 -0", "src/new +1 -0"]);
    assert_eq!(named(&["x.log", "../src2/"]), ["src/x.log +1 -0", "src2/c +1 -0"]);
    assert_eq!(named(&[".."]).len(), 6);
    assert!(failure(&repo, Target::Paths(vec!["absent".into()])).contains("cannot find"));
    assert!(failure(&repo, Target::Paths(vec![".git/config".into()])).contains("outside the working tree"));
}

#[test]
fn a_file_in_a_working_tree_encoding_is_compared_as_git_stores_it() {
    let repo = committed(&[("a", "日本\n1\n"), ("b", "café\n1\n"), ("c", "да\n1\n")]);
    let encodings =
        "a working-tree-encoding=SHIFT-JIS\nb working-tree-encoding=cp1252\nc working-tree-encoding=KOI8-R\n";
    repo.write(".git/info/attributes", encodings);
    for (last, changed) in [(b"\n1\n", 0), (b"\n2\n", 3)] {
        for (path, first) in [("a", &b"\x93\xfa\x96\x7b"[..]), ("b", b"caf\xe9"), ("c", b"\xc4\xc1")] {
            repo.write(path, [first, last].concat());
        }
        let counts: Vec<_> = of(&repo, Target::Worktree).files.iter().map(|file| (file.added, file.removed)).collect();
        assert_eq!(counts, vec![(1, 1); changed]);
    }
}

#[test]
fn a_file_that_git_cannot_convert_is_listed_with_the_cause_in_words() {
    let repo = committed(&[]);
    repo.write(".git/info/attributes", "a working-tree-encoding=UTF-16\nb working-tree-encoding=Klingon\n");
    let review = of(repo.write("a", "no mark\n").write("b", "b\n"), Target::Worktree);
    let mut reasons: Vec<&str> = review.parts.iter().map(|part| part.not_done[0].why.as_str()).collect();
    reasons.sort_unstable();
    assert_eq!(
        reasons,
        [
            "it cannot be read: BOM is required for 'UTF-16'",
            "it cannot be read: The encoding named 'Klingon' isn't available"
        ]
    );
}

#[test]
fn a_binary_file_is_left_on_disk_and_reviewed_as_if_it_were_held() {
    let image: String = (0..200).map(|row| format!("\0{row}\n")).collect();
    let repo = committed(&[("old.png", &image), ("same.png", "\0same")]);
    repo.remove("old.png").remove("same.png").write("new.png", format!("{image}more")).write("moved.png", "\0same");
    let change = Repository::open(repo.write("data", "\0data").path()).unwrap().change(&Target::Worktree).unwrap();
    let head = change.snapshot(Side::Head);
    let data = head.find(&"data".into()).unwrap().unwrap();
    assert_eq!(head.read(&data).unwrap(), b"\0data");
    repo.write("data", "\0DATA");
    assert!(head.read(&data).unwrap_err().to_string().contains("has changed since"));

    let reviewed = review(&change, &Options::new()).unwrap();
    assert_eq!(listed(&reviewed), ["data +0 -0", "same.png => moved.png +0 -0", "old.png => new.png +0 -0"]);
    repo.write("data", "\0data").git(&["add", "-A"]);
    assert_eq!(reviewed.snapshot, of(&repo, Target::Staged).snapshot);
}

#[test]
fn another_systems_checkout_is_not_taken_for_the_repository_around_it() {
    let repo = committed(&[("tracked/a", "1\n"), (".gitignore", "ws\n")]);
    for folder in [".jj", "tracked/.svn", "ws/one/.jj", "ws/two/.hg", "ws/one/src"] {
        fs::create_dir_all(repo.path().join(folder)).unwrap();
    }
    fs::create_dir_all(repo.beside("alone/.jj")).unwrap();
    let refusal = |folder| Repository::open(folder).err().map(|error| error.to_string()).unwrap_or_default();
    assert_eq!(["", "tracked", "ws"].map(|folder| refusal(repo.path().join(folder))), ["", "", ""]);
    assert!(refusal(repo.path().join("ws/one/src")).contains("`jj diff --git | second-look review --patch -`"));
    assert!(refusal(repo.path().join("ws/two")).contains("Mercurial"));
    assert!(refusal(repo.beside("alone")).contains("jj workspace"));
}

#[test]
fn edits_inside_a_submodule_are_said_to_be_left_out() {
    let repo = committed(&[("a", "1\n")]);
    repo.git(&["init", "-q", "lib"]);
    repo.write("lib/f", "1\n").git(&["-C", "lib", "add", "f"]);
    repo.git(&["-C", "lib", "commit", "-qm", "Start"]);
    repo.commit("Add lib");
    let left = || of(&repo, Target::Worktree).not_done.into_iter().filter_map(|left| left.path).collect::<Vec<_>>();
    assert_eq!(left(), []);
    repo.write("lib/f", "22\n");
    assert_eq!(left(), ["lib".into()]);
}
