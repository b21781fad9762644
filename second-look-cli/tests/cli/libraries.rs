//! `second-look fetch`, against a registry and a model on loopback.

use serde_json::{Value, json};
use testkit::Repo;
use testkit::registry::{Registry, sha256, zip};

use crate::harness::Cli;

const WHEEL: &str = "tiny_http-1.2.0-py3-none-any.whl";
const CLIENT: &str = "def get(url, follow_redirects=False):\n    return send(url, follow_redirects)\n";

/// A project that pins `tiny-http`, and its registry, which pip's configuration names.
struct Shop {
    repo: Repo,
    registry: Registry,
    cli: Cli,
    hash: String,
}

fn shop() -> Shop {
    let (repo, registry) = (Repo::new(), Registry::start());
    let wheel = zip(&[("tiny_http/client.py", CLIENT)]);
    let hash = sha256(&wheel);
    registry.serve("/simple/tiny-http/", format!("<a href=\"/{WHEEL}\">")).serve(&format!("/{WHEEL}"), wheel);
    repo.write("requirements.txt", format!("tiny-http==1.2.0 --hash=sha256:{hash}\n"));
    repo.write("shop.py", "import tiny_http\n").commit("Start");
    let code = "import tiny_http\n\n\ndef page(url):\n    # tiny_http.get follows redirects by default.\n    return tiny_http.get(url)\n";
    repo.write("shop.py", code).commit("Load a page");
    let cli = Cli::at(repo.path()).env("PIP_INDEX_URL", registry.address() + "/simple");
    Shop { repo, registry, cli, hash }
}

/// One line, so that a test does not depend on where the terminal wraps.
fn unwrapped(text: String) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_library_is_fetched_by_name_with_no_review_and_no_agent() {
    let Shop { repo, cli, hash, registry } = shop();
    let before = repo.state();
    let shown = unwrapped(cli.run(&["fetch", "--library", "Tiny_HTTP"]).success());
    assert!(shown.contains("Fetched tiny-http 1.2.0 (pinned by requirements.txt)") && shown.contains(&hash), "{shown}");
    let fetched = cli.run(&["fetch", "--library", "tiny-http", "--format", "json"]).json();
    let folder = std::path::Path::new(fetched["library"]["folder"].as_str().unwrap());
    assert_eq!(std::fs::read_to_string(folder.join("tiny_http/client.py")).unwrap(), CLIENT);
    assert!(folder.starts_with(cli.home().join(".cache/second-look/libraries")));
    assert_eq!(registry.paths().len(), 2);
    assert_eq!(repo.state(), before);

    let error = unwrapped(cli.run(&["fetch", "--library", "other"]).failure(1));
    assert!(error.contains("nothing pins `other`. Read for a pin: requirements.txt"), "{error}");
    for arguments in [&["fetch"][..], &["fetch", "C1", "--library", "other"]] {
        cli.run(arguments).failure(2);
    }
}

#[test]
fn the_pin_is_the_reviewed_heads_and_the_download_counts_in_its_budget() {
    let Shop { repo, cli, registry, .. } = shop();
    cli.review(&["HEAD"]);
    repo.write("requirements.txt", "");
    let cli = cli.env("SECOND_LOOK_MAX_FILES", "1");
    assert!(cli.run(&["fetch", "--library", "tiny-http"]).failure(1).contains("max-files"));
    assert_eq!(registry.paths(), ["/simple/tiny-http/"]);
    let fetched =
        cli.env("SECOND_LOOK_MAX_FILES", "3").run(&["fetch", "--library", "tiny-http", "--format", "json"]).json();
    assert_eq!(fetched["reviewed"]["review"]["usage"]["files"], 3);
}

#[test]
fn our_settings_beat_pips_and_a_download_goes_through_the_proxy() {
    let Shop { repo, cli, registry, .. } = shop();
    let (proxy, config) = (Registry::start(), repo.beside("config.toml"));
    std::fs::write(&config, "[registries]\npython = 'https://mirror.invalid/simple'\n").unwrap();
    let cli = cli.env("SECOND_LOOK_CONFIG", config).env("HTTPS_PROXY", proxy.address());
    cli.run(&["fetch", "--library", "tiny-http"]).failure(1);
    assert_eq!((proxy.paths(), registry.paths()), (vec!["mirror.invalid:443".to_owned()], vec![]));
    let cli = cli.env("SECOND_LOOK_REGISTRY_PYTHON", registry.address() + "/simple");
    cli.run(&["fetch", "--library", "tiny-http"]).success();
}
