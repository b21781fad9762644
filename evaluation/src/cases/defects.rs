//! The `defects` command: how many known bugs a default review finds, and how many of its findings are bugs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use second_look_core::{
    Background, Change, Finding, Options, Passes, Repository, Review, Session, Severity, Side, Target,
};
use second_look_engine::{Engine, Environment, Overrides};
use serde::Deserialize;

use super::agent::Choice;
use super::case;
use super::scores::Scores;
use crate::Outcome;

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/defects");

/// A finding is of a defect if it is this near to one of its lines.
const NEAR_LINES: u32 = 3;

/// Has both specialists and the second look review changes with a known bug, and clean ones.
#[derive(clap::Args, Default)]
pub struct Arguments {
    #[command(flatten)]
    pub agent: Choice,
    /// Use real commits in place of the planted set: JSON lines with `repo`, `head` and `defect`, as for `fit`
    #[arg(long, value_name = "FILE", requires = "repos")]
    pub mined: Option<PathBuf>,
    /// Where their clones are, with {0} for the owner and {1} for the name
    #[arg(long, value_name = "PATTERN")]
    pub repos: Option<String>,
}

/// Runs of lines of the head, by path.
type Lines = BTreeMap<String, Vec<(u32, u32)>>;

pub struct Sample {
    pub name: String,
    pub change: Change,
    /// Where its bug is. A clean change has none.
    pub defect: Lines,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Planted {
    title: String,
    description: String,
    /// Words that stand on just one added line, which has the bug.
    defect: String,
    /// What takes their place in the clean twin.
    mended: String,
    files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Mined {
    repo: String,
    head: String,
    #[serde(default)]
    defect: Lines,
}

/// Each planted change, and then its clean twin.
pub fn planted() -> Outcome<Vec<Sample>> {
    let twins = |name: &str, text: &str| {
        let Planted { title, description, defect, mended, files } =
            toml::from_str(text.trim_start_matches('\u{feff}'))?;
        let sample = |name: String, files: &BTreeMap<String, String>| -> Outcome<_> {
            let ([base, head], lines) = case::snapshots(files)?;
            let change = Change::new(base, head).title(&title).description(&description);
            Ok((Sample { name, change, defect: Lines::new() }, lines))
        };
        let (mut faulty, lines) = sample(name.to_owned(), &files)?;
        let own: Vec<_> = lines.iter().filter(|line| line.text.contains(&defect)).collect();
        let [line @ case::Line { side: Side::Head, .. }] = own[..] else {
            return Err(format!("`{defect}` must be on just one line, of the head").into());
        };
        faulty.defect.insert(line.path.clone(), vec![(line.number, line.number)]);
        let files = files.iter().map(|(path, diff)| (path.clone(), diff.replace(&defect, &mended))).collect();
        Ok([faulty, sample(format!("{name}, mended"), &files)?.0])
    };
    Ok(case::each_file(FOLDER.as_ref(), twins)?.into_iter().flatten().collect())
}

fn mined(file: &Path, repos: &str) -> Outcome<Vec<Sample>> {
    let text = std::fs::read_to_string(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    let sample = |row: &str| -> Outcome<Sample> {
        let Mined { repo, head, defect } = serde_json::from_str(row)?;
        let (owner, name) = repo.split_once('/').ok_or("`repo` must be owner/name")?;
        let repository = Repository::open(repos.replace("{0}", owner).replace("{1}", name))?;
        Ok(Sample { name: format!("{repo} {head:.10}"), change: repository.change(&Target::Revision(head))?, defect })
    };
    let rows = text.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(row, _)| !row.trim().is_empty());
    let told = |(row, line): (&str, u32)| {
        sample(row).map_err(|error| format!("line {line} of {}: {error}", file.display()).into())
    };
    rows.map(told).collect()
}

pub fn run(arguments: Arguments) -> Outcome {
    evaluate(&arguments, &Engine::new(Environment::of_process(), Overrides::default())?).map(drop)
}

pub fn evaluate(arguments: &Arguments, engine: &Engine) -> Outcome<BTreeMap<String, f64>> {
    let samples = match arguments.mined.as_ref().zip(arguments.repos.as_ref()) {
        Some((file, repos)) => mined(file, repos)?,
        None => planted()?,
    };
    let (agent, options, pool) = arguments.agent.start(engine)?;
    eprintln!("{} changes take up to about {} agent runs", samples.len(), samples.len() * 3);
    let one = |sample: &Sample| -> Outcome<Review> {
        let plain = second_look_core::review(&sample.change, &Options::new())?;
        let session = Session::new(&sample.change, &plain, agent.clone(), options.clone())?;
        Ok(session.run(&plain, &Background::new(), &Passes::specialists(), |_| {})?)
    };
    let reviews: Vec<Review> = pool.install(|| samples.par_iter().with_max_len(1).map(one).collect::<Outcome<_>>())?;

    let mut scores = Scores::default();
    for (sample, review) in samples.iter().zip(&reviews) {
        for pass in review.passes.iter().filter(|pass| !pass.outcome.is_complete()) {
            let why = pass.reason.as_deref().unwrap_or_default();
            eprintln!("{}: {} fell back: {}", sample.name, pass.name, why.escape_debug());
        }
        println!("{}: {}", sample.name, score(sample, review, &mut scores));
    }
    print!("\n{}", scores.markdown());
    Ok(scores.shares())
}

/// Counts one review, and says how it went.
fn score(sample: &Sample, review: &Review, scores: &mut Scores) -> String {
    let is_grave = |finding: &&Finding| finding.pass.is_some() && finding.severity != Severity::Suggestion;
    let is_right = |finding: &Finding| {
        let runs = finding.path.as_ref().and_then(|path| sample.defect.get(&path.to_string()));
        let is_near =
            |&(from, to): &(u32, u32), line: u32| from <= line + NEAR_LINES && line <= to.saturating_add(NEAR_LINES);
        runs.zip(finding.line).is_some_and(|(runs, line)| runs.iter().any(|run| is_near(run, line)))
    };
    let shown: Vec<bool> = review.findings.iter().filter(is_grave).map(is_right).collect();
    let (is_clean, is_found) = (sample.defect.is_empty(), shown.contains(&true));
    scores.count("answered", [review.passes.iter().all(|pass| pass.outcome.is_complete())]);
    scores.count("recall", (!is_clean).then_some(is_found));
    scores.count("precision", shown.iter().copied());
    scores.count("false-alarms", is_clean.then_some(!shown.is_empty()));
    scores.count("rightly-refuted", review.refuted.iter().map(|finding| !is_right(finding)));
    let outcome = match (is_clean, is_found) {
        (true, _) => "clean",
        (false, true) => "found",
        (false, false) => "missed",
    };
    format!("{outcome}; other findings: {}", shown.iter().filter(|&&is_right| !is_right).count())
}
