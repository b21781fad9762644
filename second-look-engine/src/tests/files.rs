//! Reads whole files of both snapshots.

use testkit::Repo;

use crate::*;

fn engine(repo: &Repo) -> Engine {
    Engine::new(Environment::empty(repo.path()), Overrides::new().data_dir(repo.beside("data"))).unwrap()
}

fn review(engine: &Engine, target: Target) -> String {
    engine.review(&ReviewRequest::new(Source::new(target)), &Control::new()).unwrap().id
}

fn read(engine: &Engine, review: &str, side: Side, path: &str) -> Result<Option<String>, ErrorKind> {
    let file = engine.read_file(&ReadFileRequest::new(review, side, path), &Control::new());
    file.map(|file| file.text).map_err(|error| error.kind)
}

fn text(text: &str) -> Result<Option<String>, ErrorKind> {
    Ok(Some(text.to_owned()))
}

#[test]
fn any_file_of_either_snapshot_is_read() {
    let repo = Repo::new();
    repo.write("a.txt", "one\nkept").write("old.txt", "moved\n").write("gone.txt", "gone\n");
    repo.write("src/same.txt", "\u{feff}same\r\n").write("logo.png", b"PNG\0").commit("First");
    repo.write("a.txt", "two\nkept").remove("old.txt").write("new.txt", "moved\n").remove("gone.txt");
    repo.write("added.bin", b"\0\0").commit("Second");
    let engine = engine(&repo);
    let id = review(&engine, Target::named("HEAD"));
    let missing = || Err(ErrorKind::NotFound);
    for (path, base, head) in [
        ("a.txt", text("one\nkept"), text("two\nkept")),
        ("/a.txt", text("one\nkept"), text("two\nkept")),
        ("old.txt", text("moved\n"), missing()),
        ("new.txt", text("moved\n"), text("moved\n")),
        ("gone.txt", text("gone\n"), missing()),
        ("src/same.txt", text("same\r\n"), text("same\r\n")),
        ("logo.png", Ok(None), Ok(None)),
        ("added.bin", missing(), Ok(None)),
        ("src", missing(), missing()),
        ("../a.txt", missing(), missing()),
    ] {
        assert_eq!([Side::Base, Side::Head].map(|side| read(&engine, &id, side, path)), [base, head], "{path}");
    }
}

#[test]
fn secrets_are_hidden_and_lines_keep_their_numbers() {
    let body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} PRIVATE KEY-----\n"));
    let key = format!("{begin}{body}\n{body}\n{end}last\n");
    let repo = Repo::new();
    repo.write("same.txt", &key).write("cut.txt", &key).commit("First");
    repo.write("cut.txt", key.replace(&begin, "first\n")).commit("Second");
    let engine = engine(&repo);
    let id = review(&engine, Target::named("HEAD"));
    for (side, path) in [(Side::Head, "same.txt"), (Side::Base, "cut.txt"), (Side::Head, "cut.txt")] {
        let text = read(&engine, &id, side, path).unwrap().unwrap();
        assert!(!text.contains(body), "{text}");
        assert_eq!(text.lines().nth(4), Some("last"), "{text}");
    }
}

#[test]
fn a_file_that_has_moved_on_is_refused() {
    let repo = Repo::new();
    repo.write("a.txt", "one\n").write("edited.txt", "one\n").write("same.txt", "same\n").commit("First");
    repo.write("a.txt", "reviewed\n");
    let engine = engine(&repo);
    let id = review(&engine, Target::Worktree);
    repo.write("a.txt", "later\n").write("edited.txt", "later\n").write("new.txt", "later\n");
    assert_eq!(read(&engine, &id, Side::Head, "a.txt"), text("reviewed\n"));

    let reopen = || engine.show(&ShowRequest::default(), &Control::new()).unwrap().reviewed.id;
    let id = reopen();
    for path in ["a.txt", "edited.txt", "new.txt"] {
        assert_eq!(read(&engine, &id, Side::Head, path), Err(ErrorKind::Stale), "{path}");
    }
    assert_eq!(read(&engine, &id, Side::Head, "same.txt"), text("same\n"));
    repo.commit("Later");
    assert_eq!(read(&engine, &reopen(), Side::Head, "edited.txt"), Err(ErrorKind::Stale));
}

#[test]
fn a_patch_says_that_only_its_lines_are_known() {
    let repo = Repo::new();
    let engine = engine(&repo);
    let id = review(&engine, Target::patch("--- a/a.txt\n+++ b/a.txt\n@@ -3 +3 @@\n-old\n+new\n"));
    let file = engine.read_file(&ReadFileRequest::new(id, Side::Head, "a.txt"), &Control::new()).unwrap();
    assert_eq!(file.text.unwrap().lines().nth(2), Some("new"));
    assert!(file.reason.is_some());
}
