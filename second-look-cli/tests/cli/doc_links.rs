//! `--doc-links`, with an inventory that the real Sphinx built.

use serde_json::{Value, json};
use testkit::Repo;
use testkit::model::{Model, Reply};
use testkit::registry::Registry;

use crate::harness::Cli;

const SUGGESTED: &str = "https://docs.example.org/gone";

struct World {
    repo: Repo,
    site: Registry,
}

impl World {
    fn new() -> Self {
        let (repo, site) = (Repo::new(), Registry::start());
        repo.write("requirements.txt", format!("fetchkit==23.1.0 --hash=sha256:{}\n", "ab".repeat(32)));
        repo.write("app.py", "import fetchkit\nfetchkit.Client()\n").commit("Start");
        repo.write("app.py", "import fetchkit\nfetchkit.Client()\nfetchkit.get(url)\nfetchkit.gone()\n");
        repo.write("task.rb", "puts 1\n").commit("Fetch");
        let release = json!({"info": {"project_urls": {"Documentation": site.address()}}});
        site.serve("/pypi/fetchkit/23.1.0/json", release.to_string());
        site.serve("/en/23.1.0/objects.inv", std::fs::read(testkit::built("sphinx", "23.1.inv")).unwrap());
        Self { repo, site }
    }

    fn cli(&self) -> Cli {
        Cli::at(self.repo.path()).env("SECOND_LOOK_REGISTRY_PYTHON", format!("{}/simple", self.site.address()))
    }

    fn with(&self, model: &Model) -> Cli {
        model.variables().into_iter().fold(self.cli(), |cli, (name, value)| cli.env(name, value))
    }

    fn link(&self) -> String {
        format!("{}/en/23.1.0/index.html#fetchkit.get", self.site.address())
    }
}

fn suggesting() -> Model {
    Model::answering([("doc-links", json!({"links": [{"api": 1, "url": SUGGESTED}]}))])
}

fn origins(review: &Value) -> Vec<&str> {
    review["docLinks"]["links"].as_array().unwrap().iter().map(|link| link["origin"].as_str().unwrap()).collect()
}

#[test]
fn with_no_agent_only_the_flag_downloads_and_the_links_are_saved() {
    let world = World::new();
    let cli = world.cli();
    assert_eq!((cli.review(&["HEAD"]).get("docLinks"), world.site.paths()), (None, vec![]));

    let review = cli.review(&["HEAD", "--doc-links"]);
    let api = json!({
        "name": "fetchkit.get", "library": "fetchkit", "version": "23.1.0", "pinnedBy": "requirements.txt",
        "uses": [{"path": "app.py", "line": 3}],
    });
    let inventory = format!("{}/en/23.1.0/objects.inv", world.site.address());
    assert_eq!(
        review["docLinks"]["links"],
        json!([{"api": api, "url": world.link(), "origin": "inventory", "inventory": inventory}])
    );
    assert_eq!((&review["usage"]["files"], &review["usage"]["bytes"]), (&json!(2), &review["docLinks"]["downloaded"]));

    let shown = cli.run(&["show"]).success().split_whitespace().collect::<Vec<_>>().join(" ");
    let expected = format!(
        "Documentation links (1) - fetchkit.get in fetchkit 23.1.0, pinned by requirements.txt, used at app.py:3 \
         - From the inventory: {} - No link for fetchkit.gone in fetchkit 23.1.0, pinned by requirements.txt, used at app.py:4 \
         - its library's inventory does not list it - Not read, since only Python, C#, Rust and Go are read: task.rb",
        world.link()
    );
    assert!(shown.contains(&expected), "{shown}");
    assert_eq!(world.site.paths().len(), 2);
}

#[test]
fn with_an_agent_they_are_on_and_its_suggestions_come_last_as_unchecked() {
    let (world, model) = (World::new(), suggesting());
    let cli = world.with(&model);
    let review = cli.review(&["HEAD", "--agent", "openai"]);
    assert_eq!(origins(&review), ["inventory", "agent"]);
    assert_eq!(review["docLinks"]["report"]["stamps"][0]["prompt"], "doc-links@1");
    let [asked] = &model.requests_of("doc-links")[..] else { panic!() };
    assert!(asked.task.contains("1. fetchkit.gone, in fetchkit 23.1.0") && !asked.task.contains("fetchkit.get"));
    assert!(asked.tools.is_empty());

    // Only a link that plain code found can be clicked.
    let markdown = cli.run(&["show", "--format", "markdown"]).success();
    let links = pulldown_cmark::Parser::new(&markdown).filter_map(|event| match event {
        pulldown_cmark::Event::Start(pulldown_cmark::Tag::Link { dest_url, .. }) => Some(dest_url.to_string()),
        _ => None,
    });
    assert_eq!(links.collect::<Vec<_>>(), [world.link()]);
    assert!(markdown.contains(&format!("unchecked: `{SUGGESTED}`")), "{markdown}");
}

#[test]
fn a_flag_a_setting_or_named_passes_turn_them_off() {
    let (world, model) = (World::new(), suggesting());
    let (usual, set_off) = (world.with(&model), world.with(&model).env("SECOND_LOOK_DOC_LINKS", "false"));
    for (cli, more) in [(&usual, &["--no-doc-links"][..]), (&usual, &["--only", "correctness"]), (&set_off, &[])] {
        assert_eq!(cli.review(&[&["HEAD", "--agent", "openai"], more].concat()).get("docLinks"), None);
    }
    usual.run(&["review", "HEAD", "--doc-links", "--show-egress"]).success();
    assert!(world.site.paths().is_empty());
    assert_eq!(
        origins(&set_off.review(&["HEAD", "--agent", "openai", "--only", "correctness", "--doc-links"])).len(),
        2
    );
}

#[test]
fn a_failure_is_a_note_even_with_require_complete() {
    let world = World::new();
    world.site.serve("/en/23.1.0/objects.inv", "not an inventory");
    let model = Model::answering([("correctness", json!({"findings": []}))]);
    let review = world.with(&model).review(&[
        "HEAD",
        "--agent",
        "openai",
        "--only",
        "correctness",
        "--doc-links",
        "--require-complete",
    ]);
    let notes = review["docLinks"]["notes"].to_string();
    assert!(notes.contains("not a Sphinx inventory") && notes.contains("the agent suggested no link"), "{notes}");
}

/// The index answers only once a pass has asked the model, which it could not do if it waited for the links.
#[test]
fn a_slow_download_does_not_hold_up_the_passes() {
    let (world, index) = (World::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("http://{}", index.local_addr().unwrap());
    let index = std::sync::Mutex::new(Some(index));
    let model = Model::start(move |_| {
        let Some(index) = index.lock().unwrap().take() else { return Reply::error(400, "no") };
        let (mut waiting, _) = index.accept().unwrap();
        std::io::Write::write_all(&mut waiting, b"HTTP/1.1 418 Late\r\nContent-Length: 0\r\n\r\n").unwrap();
        let _ = std::io::Read::read(&mut waiting, &mut [0; 4096]);
        Reply::answer(json!({"findings": []}))
    });
    let cli = world.with(&model).env("SECOND_LOOK_REGISTRY_PYTHON", address);
    let review = cli.review(&["HEAD", "--agent", "openai", "--only", "correctness", "--doc-links"]);
    assert!(review["docLinks"]["notes"][0].as_str().unwrap().contains("answers 418"), "{review:#}");
}
