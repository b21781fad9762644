//! Cache entries and stored files that are damaged or gone.

use super::*;

#[derive(Debug, Clone, Copy)]
enum Damage {
    Emptied,
    Halved,
    Garbled,
}

impl Damage {
    const ALL: [Self; 3] = [Self::Emptied, Self::Halved, Self::Garbled];

    fn apply(self, file: &Path) {
        let mut bytes = fs::read(file).unwrap();
        let middle = bytes.len() / 2;
        match self {
            Self::Emptied => bytes.clear(),
            Self::Halved => bytes.truncate(middle),
            Self::Garbled => bytes.iter_mut().skip(middle).take(8).for_each(|byte| *byte = !*byte),
        }
        // It may be read-only.
        fs::remove_file(file).unwrap();
        fs::write(file, bytes).unwrap();
    }

    fn apply_under(self, folder: &Path, ending: &str) {
        files(folder, ending).iter().for_each(|file| self.apply(file));
    }
}

#[test]
fn each_kind_of_cache_entry_is_made_again() {
    let desk = Desk::new();
    let learned = [("index/symbols", ""), ("index/edits", "")];
    for damage in Damage::ALL {
        for (area, ending) in
            learned.into_iter().chain([("answers", ".json"), ("logs", ".json"), ("repositories", ".pack")])
        {
            damage.apply_under(&desk.cache().join(area), ending);
        }
        desk.assert_recovers(&format!("{damage:?} entries"));
    }
    for ending in [".pack", ".idx", "/shallow", "/config", desk.first["head"].as_str().unwrap()] {
        // The run after a fetch is the one that checks its pack.
        desk.cli.run(&["snapshot", PULL]).success();
        Damage::Garbled.apply_under(&desk.cache().join("repositories"), ending);
        desk.assert_recovers(ending);
    }
}

#[test]
fn a_deleted_cache_loses_nothing() {
    let desk = Desk::new();
    fs::remove_dir_all(desk.cache()).unwrap();
    let shown = desk.cli.run(&["show", "--format", "json"]);
    assert_says(&shown.stderr, &["can no longer be read", "Review the change again"]);
    assert_eq!(shown.json()["claims"], desk.first["claims"]);
    desk.assert_recovers("the cache was deleted");
}

#[test]
fn a_partial_clones_files_are_fetched_again() {
    let origin = Repo::new();
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    origin.write("a.py", "a = 1\n").commit("Start");
    origin.write("a.py", "a = 2\n").commit("Go on");
    let clone = origin.clone_with(&["--filter=blob:none"]);
    let cli = Cli::at(clone.path());
    let first = cli.review(&["HEAD"]);
    for damage in Damage::ALL {
        damage.apply_under(cli.home(), ".pack");
        assert_eq!(cli.review(&["HEAD"])["parts"], first["parts"], "{damage:?}");
    }
}

#[test]
fn a_library_is_fetched_again() {
    let desk = Desk::new();
    let fetch = || {
        let fetched = desk.cli.run(&FETCH).json();
        let file = Path::new(fetched["library"]["folder"].as_str().unwrap()).join("tiny/client.py");
        assert_eq!(fs::read(&file).unwrap(), LIBRARY.as_bytes());
        file
    };
    let file = fetch();
    for damage in Damage::ALL {
        damage.apply(&file);
        fetch();
    }
    fs::remove_file(file).unwrap();
    fetch();
    Damage::Halved.apply_under(&desk.cache(), "library.json");
    fetch();
}

#[test]
fn a_stored_file_is_kept_and_reported_until_it_is_repaired() {
    let desk = Desk::new();
    let review = ["review", PULL, "--agent", "openai", "--only", "claims"];
    let data = desk.cli.home().join(".local/share/second-look");
    for (name, command, status) in [
        ("/comments.json", &["comment", "add", "-m", "More"][..], 1),
        ("/marks.json", &["mark", "--all"], 1),
        ("/context.json", &["show"], 0),
    ] {
        let file = files(&data, name).remove(0);
        let whole = fs::read(&file).unwrap();
        Damage::Halved.apply(&file);
        desk.cli.run(&review).success();
        let run = desk.cli.run(command);
        assert_says(&run.stderr, &["is damaged", "move it away"]);
        assert_eq!((run.status, fs::read(&file).unwrap()), (status, whole[..whole.len() / 2].to_vec()), "{name}");
        fs::write(file, whole).unwrap();
    }
    desk.assert_recovers("the repairs");
}

#[test]
fn damage_to_the_reviewers_own_repository_is_told_in_words() {
    let repo = Repo::new();
    repo.write("a.py", "a = 1\n").commit("Start");
    Damage::Garbled.apply_under(&repo.path().join(".git/objects"), &repo.git(&["rev-parse", "HEAD^{tree}"])[2..]);
    let said = Cli::at(repo.path()).run(&["review", "HEAD"]).failure(1);
    assert_says(&said, &["cannot read the object", "git fsck"]);
    assert!(!said.contains('{'), "{said}");
}
