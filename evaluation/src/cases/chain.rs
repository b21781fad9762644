//! The `chain` command: how long a full review takes beyond waiting for its longest chain of passes.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use second_look_core::Side;
use serde_json::Value;
use testkit::Repo;
use testkit::github::{GitHub, Issue};
use testkit::model::Model;

use super::{case, script};
use crate::Outcome;

/// Each of these builds on the one before. `claims`, `verdicts` and their challenge are as long.
const CHAIN: [&str; 3] = ["ranking", "story", "story-verdicts"];
const ANSWER: Duration = Duration::from_secs(2);
const ALLOWANCE: Duration = Duration::from_secs(1);

/// Times every pass on a pull request, with a scripted model that takes 2 s an answer and concurrency 8.
#[derive(clap::Args)]
pub struct Arguments {
    /// The program to measure [default: the `second-look` beside this one]
    #[arg(long, value_name = "FILE")]
    second_look: Option<PathBuf>,
    /// How many reviews to take the median of
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

pub fn run(arguments: Arguments) -> Outcome {
    let beside = std::env::current_exe()?.with_file_name(format!("second-look{}", std::env::consts::EXE_SUFFIX));
    let program = arguments.second_look.unwrap_or(beside);
    let program = program.canonicalize().map_err(|_| format!("there is no {}: build it first", program.display()))?;
    let case =
        case::all(case::FOLDER.as_ref())?.into_iter().find(|case| case.name == "coupons").ok_or("no case `coupons`")?;

    let (repo, github) = (Repo::new(), GitHub::new());
    for side in [Side::Base, Side::Head] {
        let snapshot = case.change.snapshot(side);
        for entry in case.plain.files.iter().filter_map(|file| snapshot.find(&file.path).transpose()) {
            let entry = entry?;
            repo.write(entry.path.to_string(), snapshot.read(&entry)?);
        }
        repo.commit("Work");
        if side == Side::Base {
            repo.git(&["switch", "-qc", "topic"]);
        }
    }
    github.host("acme/shop", &repo);
    github.open("acme/shop", 12, "main", &repo);
    github.edit_pull("acme/shop", 12, |pull| {
        pull.body.clone_from(&case.plain.description);
        pull.context.closes = vec![Issue { name: "acme/shop#1", body: case.issue.clone() }];
    });
    let model = Model::start(move |request| script::reply(&case, request, true).after(ANSWER));

    let mut times = Vec::new();
    for _ in 0..arguments.runs {
        let (home, mut command) = (tempfile::tempdir()?, Command::new(&program));
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default()).env("HOME", home.path());
        command.envs(model.variables()).env("GITHUB_API_URL", github.api_url()).env("GH_TOKEN", github.token());
        command.args("review acme/shop#12 --agent openai --only all --agent-concurrency 8 --format json".split(' '));
        let started = Instant::now();
        let output = command.current_dir(home.path()).output()?;
        times.push(started.elapsed());
        let failed = || format!("the review failed: {}", String::from_utf8_lossy(&output.stderr));
        let review: Value = serde_json::from_slice(&output.stdout).map_err(|_| failed())?;
        // A pass that ends early would shorten the chain.
        if let Some(pass) = review["passes"].as_array().into_iter().flatten().find(|pass| pass["outcome"] != "accepted")
        {
            return Err(format!("a pass was not accepted, so the time means nothing: {pass:#}").into());
        }
    }
    times.sort();
    let (median, chain) = (times[times.len() / 2], ANSWER * CHAIN.len() as u32);
    println!("{} answers a review, at most {} at once", model.requests().len() / times.len(), model.peak());
    println!("longest chain: {} = {chain:.0?}; review: {median:.2?}, of {times:.2?}", CHAIN.join(", "));
    if median > chain + ALLOWANCE { Err("that is more than a second beyond the chain".into()) } else { Ok(()) }
}
