//! Marks and looks on a pull request, against the GitHub stand-in.

use testkit::github::{Fault, GitHub, Reply, VIEWER};

use super::*;

const SHOP: &str = "acme/shop";
const PULL: &str = "acme/shop#12";

/// [`shop`] as a pull request, and a reviewer with no clone.
fn hosted() -> (GitHub, Repo, Cli) {
    let (github, repo) = (GitHub::new(), shop());
    github.host(SHOP, &repo);
    github.open(SHOP, 12, "main", &repo);
    let outside = repo.beside("outside");
    std::fs::create_dir(&outside).unwrap();
    let cli = Cli::at(outside).env("GITHUB_API_URL", github.api_url()).env("GH_TOKEN", github.token());
    (github, repo, cli)
}

/// A force-push of a rebase that also changes `tax`.
fn second_round(github: &GitHub, repo: &Repo) {
    catch_up(repo, "rebase");
    repo.write("tax.py", TAX.replace("0.2", "0.3")).commit("Raise tax");
    github.push(SHOP, 12, repo);
}

/// The mutations since the log was last taken.
fn mutations(github: &GitHub) -> Vec<String> {
    let log = github.take_log();
    let bodies = log.iter().filter_map(|exchange| serde_json::from_slice::<Value>(&exchange.request.body).ok());
    let sent = bodies.filter(|body| body["query"].as_str().is_some_and(|query| query.starts_with("mutation")));
    sent.map(|body| format!("{} {}", body["operationName"], body["variables"]["path"]).replace('"', "")).collect()
}

#[test]
fn showing_and_marking_ask_nothing_of_github() {
    let (github, repo, cli) = hosted();
    let review = cli.review(&[PULL]);
    github.take_log();
    for of in ["12", "#12", "ACME/shop#12", review["url"].as_str().unwrap()] {
        says(&cli.run(&["show", "--diff", "--of", of]).success(), "price * 0.2");
    }
    cli.run(&["mark", "--all"]).success();
    assert_eq!(github.take_log().len(), 0);

    second_round(&github, &repo);
    let review = cli.review(&[PULL]);
    assert_eq!((marked(&review), new(&review)), (vec![TOTAL], vec![TAXED]));

    std::fs::remove_dir_all(cli.home().join(".cache")).unwrap();
    says(&cli.run(&["show"]).success(), "The others: 2 reviewed");
    says(&cli.run(&["show", "1"]).failure(1), "can no longer be read");
}

#[test]
fn a_file_is_viewed_only_once_all_its_parts_are_marked() {
    let (github, repo, cli) = hosted();
    let cli = cli.env("SECOND_LOOK_MIRROR_VIEWED", "true");
    repo.write("cart.py", format!("def empty():\n    return []\n\n\n{NEW_CART}")).commit("Add an empty cart");
    github.push(SHOP, 12, &repo);
    let review = cli.review(&[PULL]);
    let [total, empty, tax] = [TOTAL, "empty in cart.py", TAXED].map(|name| number(&review, name));
    cli.run(&["mark", &total]).success();
    assert!(mutations(&github).is_empty());
    says(&cli.run(&["mark", &empty]).success(), "Ticked \"Viewed\" on GitHub for 1 file.");
    says(&cli.run(&["mark", "--undo", &total]).success(), "Cleared \"Viewed\" on GitHub for 1 file.");
    assert_eq!(mutations(&github), ["MarkViewed cart.py", "UnmarkViewed cart.py"]);

    github.inject(Fault::reply(Reply::error(403, "No")));
    says(&cli.run(&["mark", &tax]).stderr, "the marks are kept");
    assert!(marked(&show(&cli, &[])).contains(&TAXED));

    repo.write("tax.py", "unread = 1\n").commit("Replace tax");
    github.push(SHOP, 12, &repo);
    says(&cli.run(&["mark", &tax]).stderr, "has new commits");
    assert!(mutations(&github).is_empty());
}

fn add_review(github: &GitHub, state: &'static str, commit: Option<String>) {
    github.edit_pull(SHOP, 12, |pull| pull.context.reviews.push((VIEWER.to_owned(), state, commit)));
}

#[test]
fn with_no_record_the_last_submitted_review_is_the_last_look() {
    let (github, repo, cli) = hosted();
    let head = || repo.git(&["rev-parse", "HEAD"]);
    let submitted = head();
    add_review(&github, "COMMENTED", Some(head()));
    second_round(&github, &repo);
    add_review(&github, "REPLY", Some(head()));
    add_review(&github, "PENDING", Some(head()));
    github.edit_pull(SHOP, 12, |pull| pull.context.requested = true);
    assert_eq!(cli.run(&["list", "--format", "json"]).json()["pullRequests"][0]["changedSinceLastLook"], true);
    // A review of the whole must not use up what is new.
    cli.review(&[PULL]);
    let review = cli.review(&[PULL, "--new"]);
    assert_eq!((new(&review), parts(&review).len()), (vec![TAXED], 1));
    let said = format!("New since your last submitted review ({submitted:.7}): 1 part, 2 lines.");
    says(&cli.run(&["show"]).success(), &said);
}

#[test]
fn a_submitted_review_whose_commit_is_gone_leaves_everything_new() {
    for commit in [None, Some("1234567890".repeat(4))] {
        let (github, _repo, cli) = hosted();
        add_review(&github, "APPROVED", commit);
        let run = cli.run(&["review", PULL, "--new", "--format", "json"]);
        says(&run.stderr, "is gone from GitHub");
        assert_eq!(parts(&run.json()).len(), 2);
    }
}

#[test]
fn another_repositorys_review_is_acted_on_only_by_name() {
    let (github, _repo, cli) = hosted();
    cli.review(&[PULL]);
    github.take_log();
    let unrelated = shop();
    let run = |arguments: &[&str]| cli.command(arguments).current_dir(unrelated.path()).output().unwrap();
    for command in
        [&["send", "--approve", "-y"][..], &["mark", "--all"], &["dismiss", "1"], &["comment", "add", "-m", "Hi"]]
    {
        let refused = run(command);
        assert_eq!(refused.status.code(), Some(1));
        says(&String::from_utf8_lossy(&refused.stderr), "--of acme/shop#12");
    }
    assert_eq!(github.take_log().len(), 0);
    assert!(run(&["mark", "--all", "--of", PULL]).status.success());
}

#[test]
fn work_follows_a_renamed_repository() {
    const RENAMED: &str = "acme/store#12";
    for has_both in [false, true] {
        let (github, _repo, cli) = hosted();
        cli.review(&[PULL]);
        cli.run(&["mark", "--all"]).success();
        cli.run(&["comment", "add", "-m", "Before"]).success();
        github.edit(SHOP, |shop| shop.rename("acme/store"));
        if has_both {
            cli.review(&[RENAMED]);
            cli.run(&["comment", "add", "-m", "After"]).success();
        }
        let run = cli.run(&["review", PULL, "--format", "json"]);
        assert_eq!(run.stderr.contains("still has pending comments"), has_both, "{run:?}");
        assert_eq!(marked(&run.json()), [TAXED, TOTAL]);
        says(&cli.run(&["comment", "list", "--of", PULL]).success(), "Before");
        says(&cli.run(&["comment", "list", "--of", RENAMED]).success(), if has_both { "After" } else { "Before" });
    }
}
