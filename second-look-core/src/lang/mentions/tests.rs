use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use testkit::Repo;

use super::Mentions;
use super::Word;
use crate::base::{limits, text};
use crate::{
    Cancel, Change, ContentId, Entry, EntryKind, Error, MemorySnapshot, NotDone, Options, RepoPath, Repository, Result,
    Snapshot, Target,
};

type Files = BTreeMap<String, String>;

const NAMES: [&str; 6] = ["total", "Total", "cart", "größe", "a_name_of_more_than_sixteen_bytes", "nowhere"];

/// A snapshot that counts what is asked of it, and may lack some paths' content.
#[derive(Default)]
struct Watched {
    inner: MemorySnapshot,
    lacks: Vec<&'static str>,
    lists: AtomicUsize,
    reads: AtomicUsize,
}

impl Watched {
    fn new(files: &Files, lacks: &[&'static str]) -> Arc<Self> {
        let inner = files.iter().fold(MemorySnapshot::new(), |all, (path, text)| all.file(&**path, &**text));
        Arc::new(Self { inner, lacks: lacks.to_vec(), ..Self::default() })
    }

    fn open(&self, entry: &Entry, counter: &AtomicUsize) -> Result<()> {
        counter.fetch_add(1, Ordering::Relaxed);
        if self.lacks.contains(&&*entry.path.lossy()) { Err(Error::MissingObject("missing".into())) } else { Ok(()) }
    }
}

impl Snapshot for Watched {
    fn root(&self) -> Entry {
        self.inner.root()
    }

    fn list(&self, folder: &Entry) -> Result<Vec<Entry>> {
        self.open(folder, &self.lists).and_then(|()| self.inner.list(folder))
    }

    fn read(&self, file: &Entry) -> Result<Vec<u8>> {
        self.open(file, &self.reads).and_then(|()| self.inner.read(file))
    }

    fn prepare(&self, _: &[Entry]) -> Result<()> {
        panic!("counting must not start a download")
    }
}

fn find(head: Arc<dyn Snapshot>, cache: Option<&Path>) -> (Mentions, Vec<NotDone>) {
    let options = cache.map_or(Options::new(), |cache| Options::new().cache_dir(cache));
    let change = Change::between(head.clone(), head);
    let mentions = Mentions::new(&change, &options);
    mentions.files(NAMES[0]);
    let not_done = mentions.not_done(&change).into_iter().collect();
    (mentions, not_done)
}

/// Compares every answer with a plain search of the files that `head` has at hand.
fn assert_right(mentions: &Mentions, files: &Files, head: &Watched) {
    let is_at_hand = |path: &str| !head.lacks.iter().any(|lacked| Path::new(path).starts_with(lacked));
    let mut entries = crate::change::snapshot::files_under(&head.inner, head.root()).unwrap();
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    for name in NAMES {
        let holds = |path: &str| is_at_hand(path) && text::words(&files[path]).any(|word| word == name);
        let expected: Vec<Entry> = entries.iter().filter(|entry| holds(&entry.path.lossy())).cloned().collect();
        for folder in files.keys().step_by(files.len() / 20 + 1).filter_map(|path| RepoPath::from(&**path).parent()) {
            let within: Vec<Entry> = expected.iter().filter(|entry| entry.path.is_under(&folder)).cloned().collect();
            assert_eq!(mentions.holding(&[Word::of(name)], &folder), within, "{name} in {folder}");
        }
        assert_eq!(mentions.files(name), expected, "{name}");
    }
}

/// Checks a search, and returns how many folders it listed and files it read, with its notes.
fn check_lacking(files: &Files, lacks: &[&'static str], cache: Option<&Path>) -> ((usize, usize), Vec<NotDone>) {
    let head = Watched::new(files, lacks);
    let (mentions, not_done) = find(head.clone(), cache);
    assert_right(&mentions, files, &head);
    ((head.lists.load(Ordering::Relaxed), head.reads.load(Ordering::Relaxed)), not_done)
}

fn check(files: &Files, cache: &Path) -> (usize, usize) {
    let (cost, not_done) = check_lacking(files, &[], Some(cache));
    assert_eq!(not_done, []);
    cost
}

/// `folders` folders of ten files each, two levels down.
fn project(folders: usize, flavour: &str) -> Files {
    let file = |n: usize| (format!("src/m{}/f{}.py", n / 10, n % 10), format!("{} {flavour}{n}", NAMES[n % 5]));
    (0..folders * 10).map(file).collect()
}

fn stored(cache: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(cache.join("names")).unwrap().map(|file| file.unwrap().path()).collect()
}

#[test]
fn only_whole_words_of_text_files_count() {
    let utf16: Vec<u8> = "\u{feff}größe total".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let at_limit = format!("{}total", " ".repeat(limits::MENTIONED_BYTES as usize - 5));
    let head = Arc::new(
        MemorySnapshot::new()
            .file("at-limit", at_limit.clone())
            .file("past-limit", at_limit + " ")
            .file("binary", "total \0")
            .file("bom", "\u{feff}total\r\n")
            .file("latin1", *b"gr\xf6\xdfe(total)")
            .file("longer", "subtotal total_ total2 totalé TOTAL")
            .file("utf16", utf16)
            .entry("link".into(), EntryKind::Link, "total".into())
            .entry("script".into(), EntryKind::Executable, "«total»".into()),
    );
    let cache = tempfile::tempdir().unwrap();
    for cache in [None, Some(cache.path()), Some(cache.path())] {
        let (mentions, _) = find(head.clone(), cache);
        let paths = |name| mentions.files(name).iter().map(|file| file.path.to_string()).collect::<Vec<_>>();
        assert_eq!(paths("total"), ["at-limit", "bom", "latin1", "script", "utf16"]);
        assert_eq!(paths("größe"), ["latin1", "utf16"]);
    }
}

#[test]
fn any_history_counts_the_same_with_and_without_the_cache() {
    let mut random = fastrand::Rng::with_seed(7);
    let cache = tempfile::tempdir().unwrap();
    let mut branches = vec![Files::new(); 3];
    for _ in 0..150 {
        let mut files = random.choice(&branches).unwrap().clone();
        for _ in 0..random.choice([1, 3, 40]).unwrap() {
            // These sort differently as paths and as components, and trade places as file and folder.
            let parts: Vec<&str> =
                (0..random.usize(1..5)).map(|_| random.choice(["a", "a.b", "a-", "b"]).unwrap()).collect();
            let path = parts.join("/");
            if parts.len() > 2 || random.usize(..8) == 0 {
                files.retain(|other, _| !Path::new(other).starts_with(&path) && !Path::new(&path).starts_with(other));
                let words: Vec<&str> = (0..random.usize(0..4)).map(|_| NAMES[random.usize(..5)]).collect();
                files.extend((random.usize(..5) > 0).then(|| (path, words.join("."))));
            }
        }
        check(&files, cache.path());
        check_lacking(&files, &[], None);
        branches[random.usize(..3)] = files;
    }
}

#[test]
fn a_later_search_reads_only_what_differs() {
    let cache = tempfile::tempdir().unwrap();
    let mut files = project(40, "x");
    assert_eq!(check(&files, cache.path()), (42, 400));
    assert_eq!(check(&files, cache.path()), (0, 0));
    files.insert("src/m7/f1.py".into(), "cart".into());
    files.insert("src/m7/added.py".into(), "total".into());
    files.remove("src/m2/f0.py");
    assert_eq!(check(&files, cache.path()), (4, 2));
    assert_eq!(stored(cache.path()).len(), 1);
}

#[test]
fn copies_of_a_file_are_read_once_and_each_counted() {
    let files = Files::from(["a/one", "b/one", "two"].map(|path| (path.into(), "total".into())));
    assert_eq!(check_lacking(&files, &[], None).0, (3, 1));
}

#[test]
fn an_index_that_has_drifted_is_carried_over_without_reading_the_rest() {
    let (cache, fresh) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let mut files = project(40, "x");
    check(&files, cache.path());
    files.extend(project(15, "y"));
    assert_eq!(check(&files, cache.path()), (17, 150));
    assert_eq!(check(&files, cache.path()), (0, 0));

    check(&files, fresh.path());
    let built = &stored(fresh.path())[0];
    let carried = cache.path().join("names").join(built.file_name().unwrap());
    assert!(std::fs::read(built).unwrap() == std::fs::read(carried).unwrap());
}

#[test]
fn an_index_with_many_buckets_is_read_and_carried_over() {
    let cache = tempfile::tempdir().unwrap();
    let mut files = project(2, "x");
    files.insert("words".into(), (0..540_000).map(|n| format!("{n:x} ")).collect());
    let search = |files: &Files| {
        let head = Watched::new(files, &[]);
        let counts = NAMES.map(|name| find(head.clone(), Some(cache.path())).0.files(name).len());
        (counts, head.reads.load(Ordering::Relaxed))
    };
    assert_eq!(search(&files), ([4, 4, 4, 4, 4, 0], 21));
    files.extend(project(6, "x"));
    assert_eq!(search(&files), ([12, 12, 12, 12, 12, 0], 40));
}

#[test]
fn the_nearest_index_is_chosen_among_branches_and_repositories() {
    let cache = tempfile::tempdir().unwrap();
    let mut projects: Vec<Files> = ["a", "b", "c", "d"].map(|flavour| project(5, flavour)).into();
    for files in &projects {
        check(files, cache.path());
    }
    for files in &mut projects {
        files.insert("src/m3/f3.py".into(), "total".into());
        assert_eq!(check(files, cache.path()).1, 1);
    }
}

#[test]
fn damage_anywhere_changes_no_answer() {
    let cache = tempfile::tempdir().unwrap();
    let files = project(2, "x");
    let mut edited = files.clone();
    edited.insert("src/m1/f1.py".into(), "total".into());
    check(&files, cache.path());
    let path = stored(cache.path()).remove(0);
    let sound = std::fs::read(&path).unwrap();
    let mut noticed = 0;
    for at in (0..sound.len()).step_by(11) {
        let mut bytes = sound.clone();
        match at % 4 {
            0 => bytes.truncate(at),
            1 => bytes[at..].fill(0),
            _ => bytes[at] ^= 1 << (at % 7),
        }
        std::fs::remove_dir_all(cache.path().join("names")).unwrap();
        std::fs::create_dir(cache.path().join("names")).unwrap();
        std::fs::write(&path, bytes).unwrap();
        let head = if at % 3 == 0 { &edited } else { &files };
        if check(head, cache.path()).1 > 1 {
            noticed += 1;
            check(head, cache.path());
            assert_eq!(check(head, cache.path()), (0, 0), "the cache mends itself");
        }
    }
    assert!(noticed > 200, "{noticed}");
}

#[test]
fn an_index_may_vanish_or_be_emptied_while_in_use() {
    let files = project(3, "x");
    for spoil in [|path: PathBuf| std::fs::remove_file(path), |path| std::fs::write(path, "")] {
        let cache = tempfile::tempdir().unwrap();
        check(&files, cache.path());
        let head = Watched::new(&files, &[]);
        let (mentions, _) = find(head.clone(), Some(cache.path()));
        spoil(stored(cache.path()).remove(0)).unwrap();
        assert_right(&mentions, &files, &head);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_no_failure() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(check(&project(2, "x"), file.path()), (4, 20));
}

#[test]
fn searches_share_a_cache_that_is_being_evicted() {
    let cache = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for flavour in ["a", "a", "b", "b"] {
            let cache = cache.path();
            scope.spawn(move || {
                for round in 1..12 {
                    check(&project(round % 4 + 1, flavour), cache);
                    if round % 5 == 0 {
                        let _ = std::fs::remove_dir_all(cache.join("names"));
                    }
                }
            });
        }
    });
}

#[test]
fn what_is_missing_is_noted_and_counted_once_it_arrives() {
    let cache = tempfile::tempdir().unwrap();
    let files = project(4, "x");
    let lacks = ["src/m0/f0.py", "src/m2"];
    let (_, plain) = check_lacking(&files, &lacks, None);
    let why =
        "src/m0/f0.py and 1 more of the head are missing or unreadable, as in a partial clone, so some may be missed";
    assert_eq!(plain, [NotDone::new("the search for uses", why)]);
    assert_eq!(check_lacking(&files, &lacks, Some(cache.path())).1, plain);
    assert_eq!(check_lacking(&files, &lacks, Some(cache.path())), ((4, 1), plain));
    assert_eq!(check(&files, cache.path()), (4, 11));
}

#[test]
fn a_missing_font_is_not_noted() {
    let files = Files::from([("a.py".into(), "total".into()), ("Sans.TTF".into(), String::new())]);
    assert_eq!(check_lacking(&files, &["Sans.TTF"], None).1, []);
}

#[test]
fn an_index_holds_its_version_and_no_word() {
    let cache = tempfile::tempdir().unwrap();
    check(&project(1, "x"), cache.path());
    let bytes = std::fs::read(&stored(cache.path())[0]).unwrap();
    assert!(bytes.starts_with(b"second-look names\n\x02"));
    assert_eq!(NAMES.iter().find(|name| memchr::memmem::find(&bytes, name.as_bytes()).is_some()), None);
}

#[test]
fn an_index_in_use_is_dated_anew() {
    let cache = tempfile::tempdir().unwrap();
    check(&project(1, "x"), cache.path());
    let file = std::fs::File::options().write(true).open(&stored(cache.path())[0]).unwrap();
    let old = SystemTime::now() - Duration::from_secs(86_400);
    file.set_modified(old).unwrap();
    check(&project(1, "x"), cache.path());
    assert!(file.metadata().unwrap().modified().unwrap() > old + Duration::from_secs(3_600));
}

#[test]
fn a_cancelled_search_stores_nothing() {
    let cache = tempfile::tempdir().unwrap();
    let cancel = Cancel::new();
    let options = Options::new().cache_dir(cache.path()).cancel(cancel.clone()).on_progress(move |_| cancel.cancel());
    let head = Watched::new(&project(60, "x"), &[]);
    assert_eq!(Mentions::new(&Change::between(head.clone(), head), &options).files(NAMES[0]), []);
    assert!(!cache.path().join("names").exists());
}

/// More folders than the limit allows, as a few git objects can describe.
struct Endless;

impl Snapshot for Endless {
    fn root(&self) -> Entry {
        Entry::new(RepoPath::default(), EntryKind::Folder, ContentId::new(&[0]))
    }

    fn list(&self, folder: &Entry) -> Result<Vec<Entry>> {
        let width = if folder.path.as_bytes().is_empty() { limits::MENTIONED_ENTRIES } else { 1 };
        Ok(vec![Entry { path: folder.path.join("a"), ..self.root() }; width as usize])
    }

    fn read(&self, _: &Entry) -> Result<Vec<u8>> {
        unreachable!("it has no files")
    }
}

#[test]
fn a_head_past_the_limit_is_not_counted() {
    let (mentions, not_done) = find(Arc::new(Endless), None);
    assert_eq!(mentions.files("total"), []);
    assert_eq!(not_done, [NotDone::new("the search for uses", "the head has more than 1000000 files and folders")]);
}

fn committed(files: &Files) -> Repo {
    let repo = Repo::new();
    files.iter().fold(&repo, |repo, (path, text)| repo.write(path, text)).commit("start");
    repo
}

/// How many files of a target's head hold `total`, and how many notes there are.
fn totals(repo: &Repo, target: Target, cache: Option<&Path>) -> (usize, usize) {
    let change = Repository::open(repo.path()).unwrap().change(&target).unwrap();
    let (mentions, not_done) = find(change.head, cache);
    (mentions.files("total").len(), not_done.len())
}

#[test]
fn a_commit_the_staged_files_and_the_working_tree_share_one_index() {
    let cache = tempfile::tempdir().unwrap();
    let repo = committed(&project(5, "x"));
    repo.write("src/m1/f1.py", "total").git(&["add", "-A"]);
    repo.write("src/m2/untracked.py", "total");
    for (target, count) in [(Target::Revision("HEAD".into()), 10), (Target::Staged, 11), (Target::Worktree, 12)] {
        assert_eq!(totals(&repo, target.clone(), None), (count, 0));
        assert_eq!(totals(&repo, target, Some(cache.path())), (count, 0));
    }
    assert_eq!(stored(cache.path()).len(), 1);
}

#[test]
fn a_working_file_that_is_too_large_to_read_is_not_called_missing() {
    let repo = committed(&project(2, "x"));
    let file = std::fs::File::create(repo.path().join("large.bin")).unwrap();
    file.set_len(crate::base::limits::COMPARED_BYTES + 1).unwrap();
    assert_eq!(totals(&repo, Target::Worktree, None), (4, 0));
}

#[test]
fn a_partial_clone_counts_what_it_has() {
    let cache = tempfile::tempdir().unwrap();
    let origin = committed(&project(2, "x"));
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = origin.clone_with(&["--filter=blob:none", "--no-checkout"]);
    let head = || Target::Revision("HEAD".into());
    for (folder, expected) in [("src/m0", (2, 1)), ("src/m1", (4, 0))] {
        clone.git(&["checkout", "HEAD", "--", folder]);
        for cache in [None, Some(cache.path()), Some(cache.path())] {
            assert_eq!(totals(&clone, head(), cache), expected);
        }
    }
}
