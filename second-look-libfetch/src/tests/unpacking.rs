use std::path::Path;

use second_look_core::Snapshot;
use testkit::registry::{gzip, sha256, tar_gz, zip};

use super::{World, assert_has, files, requirement};
use crate::staging::inside;
use crate::{Error, Result, Source};

/// Fetches `archive` as the one file of a release that is pinned by its true hash.
fn unpack(world: &World, ending: &str, archive: &[u8]) -> Result<Source> {
    world.registry.serve("/tiny/", format!("<a href=\"/tiny-1.0{ending}\">"));
    world.registry.serve(&format!("/tiny-1.0{ending}"), archive);
    world.fetch(&[("requirements.txt", &requirement("tiny", "1.0", archive))], "tiny")
}

const WHEEL: &str = "-py3-none-any.whl";

#[test]
fn links_special_files_and_escaping_paths_are_left_out() {
    let world = World::new();
    let outside = world.folder.path().join("outside").display().to_string();
    let link = format!("t/link -> {}", world.folder.path().display());
    let unsafe_paths =
        ["../up", "t/../../../../up", "t\\..\\..\\up", &outside, "C:/up", "t/.git/config", "t/a/b", &link];
    let mut entries: Vec<(&str, &str)> = vec![("t/a", "kept")];
    entries.extend(unsafe_paths.map(|path| (path, "")));
    entries.push(("t/link/through", "kept"));

    let wheel = unpack(&world, WHEEL, &zip(&entries)).unwrap();
    assert_eq!(files(&wheel), ["t/a", "t/link/through"]);
    assert_has(wheel.library().notes.concat(), "unsafe paths: 8 of its entries");

    entries.extend([("t/hard => t/a", ""), ("t/pipe|", ""), ("t/a", "again")]);
    let source = unpack(&world, ".tar.gz", &tar_gz(&entries)).unwrap();
    assert_eq!(files(&source), ["a", "link/through"]);
    assert_eq!(source.read(&source.find(&"a".into()).unwrap().unwrap()).unwrap(), b"kept");
    assert!(world.on_disk().iter().all(|path| path.starts_with("cache/python-tiny-1.0-")));

    let permissions = Path::new(&source.library().folder).join("a").metadata().unwrap().permissions();
    assert!(permissions.readonly());
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o7111, 0);
}

#[test]
fn no_path_that_is_kept_leaves_its_folder() {
    let mut random = fastrand::Rng::with_seed(9);
    let pieces = ["..", ".", "/", "/", "\\", "a", "b", " ", ":", "\0", "é"];
    let mut kept = 0;
    for _ in 0..20_000 {
        let path: String = (0..random.usize(0..8)).map(|_| *random.choice(&pieces).unwrap()).collect();
        let Some(safe) = inside(&path) else { continue };
        kept += 1;
        assert!(Path::new(&safe).components().all(|step| matches!(step, std::path::Component::Normal(_))), "{path:?}");
        assert!(!safe.contains(['\\', ':', '\0']) && inside(&safe).as_ref() == Some(&safe), "{path:?}");
    }
    assert!(kept > 1_000);
}

#[test]
fn archive_bombs_leave_nothing() {
    let world = World::new();
    let refused = |ending: &str, archive: &[u8]| {
        let error = unpack(&world, ending, archive).unwrap_err();
        assert!(matches!(error, Error::TooLarge(_)), "{error}");
        assert_eq!(world.on_disk(), [""; 0]);
    };
    // A file that is written first, and then 600 MiB of zeros as a file, or as a header's long name.
    for kind in [tar::EntryType::Regular, tar::EntryType::GNULongName] {
        let header = |path: &str, kind, size| {
            let mut header = tar::Header::new_gnu();
            header.set_path(path).unwrap();
            header.set_entry_type(kind);
            header.set_size(size);
            header.set_cksum();
            gzip(header.as_bytes())
        };
        let start = [header("t/first", tar::EntryType::Regular, 0), header("t/zeros", kind, 600 << 20)].concat();
        refused(".tar.gz", &[start, gzip(&vec![0; 1 << 20]).repeat(600)].concat());
    }

    let mut stated = zip(&[("zeros", [0; 99])]);
    for (mark, offset) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
        let at = stated.windows(4).position(|bytes| bytes == mark).unwrap() + offset;
        stated[at..at + 4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    }
    refused(WHEEL, &stated);

    let mut many = vec![("t/link -> a", ""); 100_001];
    many[0].0 = "t/first";
    refused(".tar.gz", &tar_gz(&many));
}

#[test]
fn a_damaged_archive_never_panics_and_leaves_nothing() {
    let world = World::new();
    let entries = [("t/a.py", "a = 1\n".repeat(40)), ("t/b.py", "b = 2\n".repeat(40))];
    let mut random = fastrand::Rng::with_seed(3);
    let mut failures = 0;
    for (ending, whole) in [(WHEEL, zip(&entries)), (".tar.gz", tar_gz(&entries))] {
        for round in 0..40 {
            let mut archive = whole.clone();
            match round % 2 {
                0 => archive.truncate(random.usize(..whole.len())),
                _ => archive[random.usize(..whole.len())] ^= random.u8(1..),
            }
            let before = world.on_disk();
            if unpack(&world, ending, &archive).is_err() {
                failures += 1;
                assert_eq!(world.on_disk(), before);
            }
        }
    }
    assert!(failures > 40);
}

#[test]
fn a_wrong_hash_stops_with_both_and_leaves_nothing() {
    let world = World::new();
    let (pinned, served) = (zip(&[("a.py", "pinned")]), zip(&[("a.py", "served")]));
    world.registry.serve("/tiny/", format!("<a href='/tiny-1.0{WHEEL}#sha256={}'>", sha256(&served)));
    world.registry.serve(&format!("/tiny-1.0{WHEEL}"), served.clone());
    let error = world.fetch(&[("requirements.txt", &requirement("tiny", "1.0", &pinned))], "tiny").unwrap_err();
    assert_has(error, &format!("sha256:{}, but the download has sha256:{}", sha256(&pinned), sha256(&served)));
    assert_eq!(world.on_disk(), [""; 0]);
}

#[test]
fn a_library_is_downloaded_once_and_again_if_it_was_damaged() {
    let world = World::new();
    let archive = zip(&[("a.py", "")]);
    let first = unpack(&world, WHEEL, &archive).unwrap();
    assert_eq!(unpack(&world, WHEEL, &archive).unwrap().library(), first.library());
    assert_eq!(world.registry.paths().len(), 2);
    std::fs::remove_dir_all(&first.library().folder).unwrap();
    assert_eq!(files(&unpack(&world, WHEEL, &archive).unwrap()), ["a.py"]);
}

#[test]
#[cfg(unix)]
fn reading_follows_no_link_and_never_leaves_the_folder() {
    let world = World::new();
    let source = unpack(&world, WHEEL, &zip(&[("a.py", "")])).unwrap();
    std::fs::write(world.folder.path().join("private"), "").unwrap();
    std::os::unix::fs::symlink(world.folder.path(), Path::new(&source.library().folder).join("link")).unwrap();
    let mut listed = source.list(&source.root()).unwrap();
    assert_eq!(listed.len(), 1);
    for path in ["link/private", "../library.json", "../../../private"] {
        listed[0].path = path.into();
        assert!(source.read(&listed[0]).is_err(), "{path}");
    }
    let sideways = format!("../cache/{}", source.library().id);
    assert!(Source::open(&world.folder.path().join("cache"), &sideways).is_err());
}
