//! A cache that is read-only or full, and a kill while it is written.

use super::*;

/// Root obeys a file's permissions only without these capabilities.
const AS_A_USER: [&str; 3] = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"];

/// No file can grow.
const DISK_FULL: [&str; 3] = ["sh", "-c", r#"trap '' XFSZ; ulimit -f 0; exec "$0" "$@""#];

#[test]
fn a_read_only_cache_serves_what_it_holds() {
    let desk = Desk::new();
    desk.cli.run(&FETCH).success();
    let chmod = |mode| assert!(Command::new("chmod").args(["-R", mode]).arg(desk.cache()).status().unwrap().success());
    chmod("a-w");
    let is_root = fs::write(desk.cache().join("written"), "").is_ok();
    let through = if is_root { &AS_A_USER[..] } else { &[] };
    desk.run(through, &FETCH).success();
    for target in [&desk.local()[..], &[PULL]] {
        assert_eq!(desk.review(through, target).json()["claims"][0]["quote"], "Never negative.");
    }

    desk.repo.write("fee.py", "fee = 1\n").commit("Add a fee");
    desk.github.push(SHOP, 12, &desk.repo);
    let said = desk.review(through, &[PULL]).failure(1);
    assert_says(&said, &["cannot use the cache", "Permission denied", "choose another folder"]);
    chmod("u+w");
    let review = desk.cli.review(&[PULL]);
    assert_eq!(crate::harness::paths(&review), ["fee.py", "tax.py"]);
    assert_eq!(review["memory"]["marked"].as_array().unwrap().len(), 1);
}

#[test]
fn a_full_disk_fails_only_a_download_and_the_cache_can_still_be_trimmed() {
    let desk = Desk::new();
    assert_says(&desk.run(&DISK_FULL, &FETCH).failure(1), &["File too large"]);
    fs::remove_dir_all(desk.cache()).unwrap();
    let local = desk.review(&DISK_FULL, &desk.local());
    assert_says(&local.stderr, &["this review is not saved"]);
    assert_eq!(local.json()["claims"][0]["quote"], "Never negative.");
    assert_says(&desk.review(&DISK_FULL, &[PULL]).failure(1), &["cache", "File too large"]);

    desk.assert_recovers("a full disk");
    desk.cli.run(&FETCH).success();
    for tag in files(&desk.cache(), "CACHEDIR.TAG") {
        assert!(fs::read_to_string(&tag).unwrap().starts_with("Signature"), "{}", tag.display());
    }
}

/// Each part of a fetch, and each other entry, takes its place by a rename.
#[test]
fn a_review_is_killed_as_each_cache_entry_takes_its_place() {
    let desk = Desk::new();
    let trace = desk.repo.beside("trace");
    let kills = (1..).take_while(|index| {
        fs::remove_dir_all(desk.cache()).unwrap();
        let kill = format!("inject=/^renameat:signal=KILL:when={index}");
        let strace = ["strace", "-f", "-qq", "-o", trace.to_str().unwrap(), "-e", "trace=/^renameat", "-e", &kill];
        let run = desk.review(&strace, &[PULL]);
        let is_killed = fs::read_to_string(&trace).unwrap().contains("SIGKILL");
        assert_eq!(run.status != 0, is_killed, "{run:#?}");
        desk.assert_recovers(&kill);
        is_killed
    });
    assert!(kills.count() >= 5);
}
