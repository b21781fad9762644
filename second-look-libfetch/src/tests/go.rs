use std::process::Command;

use testkit::registry::zip;

use super::{World, assert_has, files, pinned};
use crate::Error;

#[test]
fn the_hash_is_the_one_that_the_real_go_writes() {
    let world = World::new();
    let manifest = "module example.org/Acme/tiny\n";
    let archive = |text: &str| {
        let names = ["z.go", "go.mod", "a/é b.txt", "a.go", "B.go", "a/empty"];
        let paths = names.map(|name| format!("example.org/Acme/tiny@v1.0.0-RC/{name}"));
        let texts = [text, manifest, "\r\n", "package tiny\n", "package tiny\n", ""];
        zip(&Vec::from_iter(paths.iter().map(String::as_str).zip(texts)))
    };
    let at = |ending: &str| format!("/example.org/%21acme/tiny/@v/v1.0.0-%21r%21c.{ending}");
    world.registry.serve(&at("info"), r#"{"Version":"v1.0.0-RC"}"#).serve(&at("mod"), manifest);
    world.registry.serve(&at("zip"), archive("package tiny\n"));

    let project = tempfile::tempdir().unwrap();
    let own = "module example.org/shop\n\ngo 1.19\n\nrequire example.org/Acme/tiny v1.0.0-RC\n";
    std::fs::write(project.path().join("go.mod"), own).unwrap();
    let mut go = Command::new("go");
    go.args(["mod", "download", "-modcacherw", "example.org/Acme/tiny"]).current_dir(&project).env_clear();
    go.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", project.path().join("home"));
    go.env("GOPROXY", world.registry.address()).env("GOSUMDB", "off").env("GOTOOLCHAIN", "local");
    let ran = go.output().expect("go is on the PATH; scripts/install/go.sh installs it");
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let sums = std::fs::read_to_string(project.path().join("go.sum")).unwrap();
    let project = [("go.mod", own), ("go.sum", &sums)];

    world.registry.serve(&at("zip"), archive("package other\n"));
    let error = world.fetch(&project, "example.org/Acme/tiny/a").unwrap_err();
    assert!(matches!(&error, Error::Mismatch { expected, .. } if sums.contains(expected)), "{error}");
    assert_eq!(world.on_disk(), [""; 0]);

    world.registry.serve(&at("zip"), archive("package tiny\n"));
    let fetched = world.fetch(&project, "example.org/Acme/tiny/a").unwrap();
    assert_has(&sums, &format!("v1.0.0-RC {}\n", fetched.library().hash));
    assert_eq!(files(&fetched), ["B.go", "a.go", "a/empty", "a/é b.txt", "go.mod", "z.go"]);
}

#[test]
fn the_longest_required_module_pins_unless_it_is_replaced() {
    let hash = format!("h1:{}=", "A".repeat(43));
    let sums =
        ["a v1.0.0", "a v1.1.0", "a/b v2.0.0", "c v1.0.0/go.mod"].map(|line| format!("example.org/{line} {hash}\n"));
    let required = "module example.org/a/own\r\nrequire (\r\n\texample.org/a v1.0.0 // indirect\r\n\
        \t\"example.org/a/b\" v2.0.0\r\n\texample.org/c v1.0.0\r\n)\r\nexclude example.org/a v1.1.0\r\n";
    let read = |more: &str, work: &str, import: &str| {
        let project = [("m/go.mod", &*format!("{required}{more}")), ("m/go.sum", &sums.concat()), ("go.work", work)];
        pinned(&project, import, "m/main.go")
    };
    assert_eq!(read("", "", "example.org/a/bc"), "example.org/a v1.0.0 in m/go.sum");
    assert_eq!(read("", "", "example.org/a/b/c"), "example.org/a/b v2.0.0 in m/go.sum");
    assert_has(read("", "", "example.org/a/own/c"), "nothing pins");
    assert_has(read("", "", "example.org/c"), "has a hash of example.org/c v1.0.0");
    for replace in ["replace example.org/a => ../a", "replace (\nexample.org/a v1.0.0 => example.org/fork v1.0.0\n)"] {
        assert_has(read(replace, "", "example.org/a"), "m/go.mod replaces example.org/a");
        assert_has(read("", replace, "example.org/a"), "go.work replaces example.org/a");
    }
    assert_has(read("replace example.org/a v0.9.0 => ../a", "", "example.org/a"), "v1.0.0 in m/go.sum");
}
