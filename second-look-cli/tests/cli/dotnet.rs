//! A C# claim that turns on a package which the real .NET SDK built. Its feed and source host are a stand-in.

use serde_json::{Value, json};
use testkit::Repo;
use testkit::dotnet::{bytes, serve, source_path};
use testkit::model::{Model, Reply};
use testkit::registry::Registry;

use crate::harness::Cli;

const COMMENT: &str = "A Policy makes three attempts by default.";
const ONCE: &str = "public int Attempts { get; init; } = 1;";
const THRICE: &str = "public int Attempts { get; init; } = 3;";

struct Shop {
    cli: Cli,
    feed: Registry,
    model: Model,
    repo: Repo,
}

/// A review whose one claim is unverifiable. With the library, the model reads `path` and rules on `quote` in it.
fn reviewed(verdict: &'static str, path: &'static str, quote: &'static str) -> Shop {
    let (repo, feed) = (Repo::new(), Registry::start());
    serve(&feed);
    repo.write("shop/App.csproj", bytes("App.csproj")).write("shop/packages.lock.json", bytes("packages.lock.json"));
    repo.commit("Start");
    let code =
        format!("class Pay\n{{\n    // {COMMENT}\n    int Charge() => new Acme.Retry.Policy().Run(Bank.Charge);\n}}\n");
    repo.write("shop/Pay.cs", code).commit("Charge");

    let model = Model::start(move |request| match request.pass.as_str() {
        "claims" => Reply::answer(json!({"claims": [{"source": "comment", "quote": COMMENT, "part": "P1"}]})),
        "verdicts" => Reply::answer(json!({"verdicts": [{
            "claim": "C1", "reason": "It turns on the package.", "verdict": "unverifiable", "evidence": "change",
            "citations": [], "lookedAt": [], "needs": "library", "check": null,
            "library": {"name": "Acme.Retry", "repository": null, "tag": null},
        }]})),
        _ if request.results.is_empty() => Reply::call("read_file", json!({"path": path})),
        _ => Reply::answer(json!({
            "reason": "That is the default.", "verdict": verdict, "lookedAt": [], "needs": null,
            "citations": [{"path": path, "line": 5, "quote": quote}],
        })),
    });
    let cli = Cli::at(repo.path()).env("SECOND_LOOK_REGISTRY_NUGET", feed.address());
    let cli = cli.env("SECOND_LOOK_REGISTRY_SOURCES", feed.address());
    let cli = model.variables().into_iter().fold(cli, |cli, (name, value)| cli.env(name, value));
    let review = cli.review(&["HEAD", "--agent", "openai", "--only", "claims,verdicts"]);
    let before = &review["claims"][0]["verdict"];
    assert_eq!(
        [&before["state"], &before["offer"]["version"], &before["offer"]["pinnedBy"]],
        ["unverifiable", "1.2.0", "shop/packages.lock.json"]
    );
    assert!(feed.paths().is_empty());
    Shop { cli, feed, model, repo }
}

impl Shop {
    /// Both streams of a command that ends with `status`, unwrapped.
    fn said(&self, arguments: &[&str], status: i32) -> String {
        let run = self.cli.run(arguments);
        assert_eq!(run.status, status, "{run:#?}");
        (run.stdout + &run.stderr).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn verdict(&self) -> Value {
        self.cli.run(&["show", "--format", "json"]).json()["claims"][0]["verdict"].take()
    }
}

#[test]
fn a_wrong_comment_goes_from_unverifiable_to_refuted_after_the_fetch() {
    let shop = reviewed("refuted", "Policy.cs", ONCE);
    let shown = shop.said(&["fetch", "C1"], 0);
    assert!(shown.contains("4 of 4 files are proven") && shown.contains("acme.retry.1.2.0.nupkg"), "{shown}");
    assert!(shop.model.requests_of("library-verdict").pop().unwrap().results[0].text.contains(ONCE));
    let after = shop.verdict();
    assert_eq!(
        [&after["state"], &after["evidence"], &after["citations"][0]["path"]],
        ["refuted", "library", "Policy.cs"]
    );
}

#[test]
fn a_file_that_is_not_the_one_compiled_verifies_nothing() {
    let shop = reviewed("verified", "Policy.cs", THRICE);
    shop.feed.serve(&source_path("Policy.cs"), format!("\n\n\n\n{THRICE}\n"));
    assert!(shop.said(&["fetch", "C1"], 0).contains("3 of 4 files are proven"));
    let after = shop.verdict();
    assert_eq!((&after["state"], &after["fetched"]["unproven"]), (&json!("unverifiable"), &json!(["Policy.cs"])));
}

#[test]
fn another_host_fails_the_fetch_and_leaves_the_verdict() {
    let (shop, elsewhere) = (reviewed("refuted", "Policy.cs", ONCE), Registry::start());
    let before = shop.verdict();
    shop.feed.redirect(&source_path("Policy.cs"), &elsewhere.address());
    assert!(shop.said(&["fetch", "C1"], 1).contains("only from GitHub, GitLab, Bitbucket and Azure DevOps"));
    assert_eq!((shop.verdict(), elsewhere.paths()), (before, vec![]));
}

/// A script stands in for `ilspycmd`.
#[cfg(target_os = "linux")]
#[test]
fn with_no_symbols_decompiling_is_offered_and_its_verdict_is_labelled() {
    let shop = reviewed("refuted", "Acme.Retry/Policy.cs", ONCE);
    shop.feed
        .raw("/symbols/acme.retry/1.2.0", "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let offered = shop.said(&["fetch", "C1"], 1);
    for wanted in ["no portable PDB", "MIT OR Apache-2.0, allows", "second-look fetch C1 --decompile"] {
        assert!(offered.contains(wanted), "{wanted} is not in {offered}");
    }

    let folder = shop.cli.home().join(".dotnet/tools");
    std::fs::create_dir_all(&folder).unwrap();
    shop.repo.script(folder.join("ilspycmd"), &format!("printf '\\n\\n\\n\\n%s\\n' '{ONCE}' >\"$4/Policy.cs\""));
    assert!(shop.said(&["fetch", "C1", "--decompile"], 0).contains("decompiled"));
    let after = shop.verdict();
    assert_eq!(
        [&after["state"], &after["evidence"], &after["citations"][0]["within"]],
        ["refuted", "decompiled", "decompiled"]
    );
}
