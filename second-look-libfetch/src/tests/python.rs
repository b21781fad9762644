use serde_json::json;
use testkit::registry::{sha256, tar_gz, zip};

use super::{World, assert_has, files, pinned, requirement};
use crate::{Addresses, Fetcher};

fn uv_lock(address: &str, wheel: Option<&[u8]>, source: &[u8]) -> String {
    let file = |name: &str, bytes| format!("{{ url = \"{address}/{name}\", hash = \"sha256:{}\" }}", sha256(bytes));
    let names = ["tiny_http-1.2.0-cp312-cp312-win_amd64.whl", "tiny_http-1.2.0-py3-none-any.whl"];
    let wheels: Vec<String> = wheel.iter().flat_map(|wheel| names.map(|name| file(name, wheel))).collect();
    format!(
        "version = 1\n[[package]]\nname = \"tiny-http\"\nversion = \"1.2.0\"\n\
         source = {{ registry = \"https://example.org/simple\" }}\nsdist = {}\nwheels = [{}]\n",
        file("tiny_http-1.2.0.tar.gz", source),
        wheels.join(", ")
    )
}

#[test]
fn a_wheel_is_taken_before_the_source_archive_which_is_said() {
    let mut world = World::new();
    let address = world.registry.address();
    world.fetcher = world.fetcher.addresses(Addresses::new().trust(&address).unwrap());
    let (wheel, source) = (zip(&[("tiny_http/a.py", "")]), tar_gz(&[("tiny_http-1.2.0/src/a.py", "")]));
    world.registry.serve("/tiny_http-1.2.0-py3-none-any.whl", wheel.clone());
    world.registry.serve("/tiny_http-1.2.0.tar.gz", source.clone());

    let offer = world.offer(&[("uv.lock", &uv_lock(&address, Some(&wheel), &source))], "Tiny_HTTP.Client").unwrap();
    assert_eq!(offer.shown().address, Some(format!("{address}/tiny_http-1.2.0-py3-none-any.whl")));
    assert!(world.registry.paths().is_empty());
    let fetched = world.fetcher.fetch(&offer).unwrap();
    assert_eq!(files(&fetched), ["tiny_http/a.py"]);
    let library = fetched.library();
    assert_eq!(library.hash, format!("sha256:{}", sha256(&wheel)));
    assert_eq!((library.checked_against.as_deref(), library.notes.len()), (Some("uv.lock"), 0));

    let fetched = world.fetch(&[("uv.lock", &uv_lock(&address, None, &source))], "tiny-http").unwrap();
    assert_eq!(files(&fetched), ["src/a.py"]);
    assert_has(fetched.library().notes.concat(), "this is the source archive");
}

#[test]
fn poetrys_file_is_found_in_the_index_by_name() {
    let world = World::new();
    let wheel = zip(&[("a.py", "")]);
    let lock = format!(
        "[[package]]\nname = \"Tiny\"\nversion = \"1.0\"\n\
         files = [{{file = \"tiny-1.0-py3-none-any.whl\", hash = \"sha256:{}\"}}]\n[metadata]\nlock-version = \"2.1\"\n",
        sha256(&wheel)
    );
    let listed = [("py2.py3", "../f/1"), ("py3", "../f/2")]
        .map(|(tag, url)| json!({ "filename": format!("tiny-1.0-{tag}-none-any.whl"), "url": url }));
    world.registry.serve("/tiny/", json!({ "files": listed }).to_string()).serve("/f/2", wheel);
    assert_eq!(files(&world.fetch(&[("poetry.lock", &lock)], "tiny").unwrap()), ["a.py"]);
}

#[test]
fn requirements_take_only_a_file_of_their_version_with_their_hash() {
    let world = World::new();
    let source = tar_gz(&[("tiny-1.0.0/a.py", "")]);
    let link = |file: &str, bytes: &[u8]| format!("<a href=\"/{file}#sha256={}\">{file}</a>\n", sha256(bytes));
    let page = link("tiny-0.9-py3-none-any.whl", &source)
        + &link("tiny-1.0.0-py3-none-any.whl", b"added later")
        + &link("tiny-1.0.0.tar.gz", &source);
    world.registry.serve("/tiny/", page).serve("/tiny-1.0.0.tar.gz", source.clone());
    let fetched = world.fetch(&[("requirements/prod.txt", &requirement("tiny", "1.0", &source))], "tiny").unwrap();
    assert_eq!(fetched.library().file, "tiny-1.0.0.tar.gz");
    assert_has(fetched.library().notes.concat(), "this is the source archive");
}

#[test]
fn a_requirement_pins_only_with_one_version_and_a_hash() {
    let hash = format!("--hash=sha256:{}", sha256(b""));
    let read = |line: &str| pinned(&[("requirements.txt", &line.replace("HASH", &hash))], "tiny", "");
    for line in
        ["tiny==1.0 HASH", "Tiny[a,b] == 1.0 ; os_name == 'nt' \\\r\n\tHASH # why", "\u{feff}tiny===1.0\\\n HASH"]
    {
        assert_eq!(read(line), "tiny 1.0 in requirements.txt", "{line}");
    }
    for line in [
        "tiny>=1 HASH",
        "tiny==1.* HASH",
        "tiny==1.0,<2 HASH",
        "tiny~=1.0 HASH",
        "tiny",
        "tiny @ https://example.org/a",
    ] {
        assert_has(read(line), "names no exact version of it. Looked in requirements.txt");
    }
    assert_has(read("tiny==1.0\nother==1.0 HASH"), "has no SHA-256");
    assert_has(read("tiny==1.0 # HASH"), "has no SHA-256");
    assert_eq!(read("tiny-more==1.0 HASH"), "nothing pins `tiny`. Looked in requirements.txt");

    let utf16: Vec<u8> = format!("\u{feff}tiny==1.0 {hash}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let head = second_look_core::MemorySnapshot::new().file("Requirements.txt", utf16);
    let library = second_look_core::Library::named("tiny");
    assert!(Fetcher::new("unused").offer(&crate::Project::new(&head), &library, None).is_ok());
}

#[test]
fn the_search_starts_nearest_the_claims_file() {
    let [one, two, three] = ["1", "2", "3"].map(|version| requirement("tiny-http", version, b""));
    let uv = uv_lock("https://example.org", None, b"");
    let project: &[(&str, &str)] = &[
        ("a/requirements.txt", &one),
        ("b/c/requirements.txt", &two),
        ("b/uv.lock", &uv),
        ("b/requirements.txt", &three),
        ("d/requirements.txt", "tiny-http>=1"),
        ("e/uv.lock", "not a lock file"),
    ];
    assert_eq!(pinned(project, "tiny-http", "b/c/src/x.py"), "tiny-http 2 in b/c/requirements.txt");
    assert_eq!(pinned(project, "tiny-http", "b/x.py"), "tiny-http 1.2.0 in b/uv.lock");
    assert_eq!(pinned(project, "tiny-http", ""), "tiny-http 1 in a/requirements.txt");
    // Its own project leaves it open, so another project's pin says nothing of it.
    assert_has(pinned(project, "tiny-http", "d/x.py"), "d/requirements.txt names no exact version");
    // Nor does it if its own project lacks the library.
    let apart: &[(&str, &str)] = &[("a/requirements.txt", &one), ("b/requirements.txt", "other>=1")];
    assert_has(pinned(apart, "tiny-http", "b/x.py"), "nothing pins `tiny-http`");
    assert_eq!(pinned(apart, "tiny-http", "c/x.py"), "tiny-http 1 in a/requirements.txt");
    assert_has(pinned(project, "other", ""), "e/uv.lock cannot be read");
    assert_has(pinned(&[("node_modules/a/requirements.txt", &one)], "tiny-http", ""), "no lock file");
}
