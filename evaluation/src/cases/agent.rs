//! The `agent` command: every prompt on the recorded cases, with the user's agent, model and effort.

use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPool;
use rayon::prelude::*;
use second_look_core::{Agent, Cancel, PassOutcome, PassReport, Session, SessionOptions};
use second_look_engine::{AgentOptions, Control, Engine, Environment, EvaluationRun, Overrides};

use super::baseline;
use super::case::{self, Case};
use super::prompts::{PROMPTS, Prompt, Trial};
use super::scores::Scores;
use crate::Outcome;

/// Runs the recorded cases on an agent, prints its scores, and records them in the data folder.
#[derive(clap::Args, Default)]
pub struct Arguments {
    #[command(flatten)]
    pub agent: Choice,
    /// Run just these prompts. `ranking` alone is enough to qualify for it
    #[arg(long, value_name = "PROMPT,…", value_delimiter = ',', ignore_case = true, value_parser = PROMPTS.map(|(name, _)| name))]
    pub only: Vec<String>,
    /// Run just the cases whose name holds this, and record nothing
    #[arg(long, value_name = "TEXT")]
    pub case: Option<String>,
}

/// The agent to evaluate.
#[derive(clap::Args, Default)]
pub struct Choice {
    /// The agent [default: that of your settings]
    #[arg(long = "agent")]
    pub name: Option<String>,
    /// Its model
    #[arg(long)]
    pub model: Option<String>,
    /// Its reasoning effort
    #[arg(long)]
    pub effort: Option<String>,
}

impl Choice {
    fn asked(&self) -> AgentOptions {
        let mut asked = AgentOptions::default();
        (asked.name, asked.model, asked.effort) = (self.name.clone(), self.model.clone(), self.effort.clone());
        asked
    }

    /// The agent, the options of each case's session, and the threads that run cases side by side.
    pub fn start(&self, engine: &Engine) -> Outcome<(Arc<dyn Agent>, SessionOptions, ThreadPool)> {
        let (agent, settings) = engine.agent_to_evaluate(&self.asked(), &Control::new())?;
        agent.probe(&Cancel::new())?;
        let mut options = SessionOptions::new().concurrency(1);
        options = settings.timeout.into_iter().map(Duration::from_secs).fold(options, SessionOptions::timeout);
        options =
            settings.prompt_tokens.iter().fold(options, |options, &tokens| options.prompt_tokens(tokens as usize));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.concurrency.unwrap_or(2) as usize).build()?;
        Ok((agent, options, pool))
    }
}

pub fn run(arguments: Arguments) -> Outcome {
    evaluate(&arguments, &Engine::new(Environment::of_process(), Overrides::default())?).map(drop)
}

pub fn evaluate(arguments: &Arguments, engine: &Engine) -> Outcome<EvaluationRun> {
    let (agent, options, pool) = arguments.agent.start(engine)?;
    let mut cases = case::all(case::FOLDER.as_ref())?;
    cases.retain(|case| arguments.case.as_ref().is_none_or(|text| case.name.contains(text)));
    if cases.is_empty() {
        return Err(format!("no case has that in its name. They are in {}", case::FOLDER).into());
    }
    let is_chosen = |name: &str| arguments.only.iter().any(|only| only.eq_ignore_ascii_case(name));
    let prompts: Vec<Prompt> =
        PROMPTS.into_iter().filter(|(name, _)| arguments.only.is_empty() || is_chosen(name)).collect();
    eprintln!(
        "{} cases and {} prompts take up to about {} agent runs",
        cases.len(),
        prompts.len(),
        cases.len() * prompts.len()
    );
    let one = |case: &Case| {
        try_all(case, &Session::new(&case.change, &case.plain, agent.clone(), options.clone())?, &prompts)
    };
    let tried: Vec<_> = pool.install(|| cases.par_iter().with_max_len(1).map(one).collect::<Outcome<_>>())?;

    let (mut scores, mut reports) = (baseline::scores(&cases), Vec::new());
    for (own, reported) in tried {
        scores.add("", own);
        reports.extend(reported);
    }
    let stamps = || reports.iter().flat_map(|report| &report.stamps);
    // A wrong key or a server that is down says nothing of the model, and must not replace a real result.
    if stamps().all(|stamp| stamp.output_tokens == 0)
        && reports.iter().all(|report| report.outcome != PassOutcome::Accepted)
    {
        let why = reports.iter().find_map(|report| report.reason.as_deref()).unwrap_or_default();
        return Err(format!("the agent gave no answer, so nothing is recorded: {}", why.escape_debug()).into());
    }
    let versions = stamps().filter_map(|stamp| stamp.prompt.split_once('@'));
    let shares = scores.shares();
    let run = EvaluationRun {
        date: stamps().map(|stamp| stamp.date.clone()).max().unwrap_or_default(),
        prompts: versions.filter_map(|(name, version)| Some((name.to_owned(), version.parse().ok()?))).collect(),
        matched_plain_rank: shares.get("ranking/order").is_some_and(|&order| Some(&order) >= shares.get("plain/order")),
        scores: shares,
    };
    print!("{}", scores.markdown());
    let (runs, read, written) = stamps().fold((0, 0, 0), |(runs, read, written), stamp| {
        (runs + stamp.runs, read + stamp.input_tokens, written + stamp.output_tokens)
    });
    println!("\n{runs} agent runs, {read} tokens in and {written} out.");
    if arguments.case.is_none() {
        engine.record_evaluation(&arguments.agent.asked(), run.clone(), &Control::new())?;
        println!(
            "{}",
            match (run.prompts.contains_key("ranking"), run.matched_plain_rank) {
                (false, _) => "Recorded.",
                (true, true) => "Recorded. It matched or beat the plain rank, so `ranking` now runs with it unasked.",
                (true, false) =>
                    "Recorded. It did not match the plain rank, so `ranking` runs with it only when named.",
            }
        );
    }
    Ok(run)
}

fn try_all(case: &Case, session: &Session, prompts: &[Prompt]) -> Outcome<(Scores, Vec<PassReport>)> {
    let (mut scores, mut reports) = (Scores::default(), Vec::new());
    for &(name, run) in prompts {
        let mut trial =
            Trial { name, case, session, scores: Scores::default(), reports: Vec::new(), prose: Vec::new() };
        run(&mut trial)?;
        let is_answered = trial.is_answered();
        trial.scores.count("answered", (!trial.reports.is_empty()).then_some(is_answered));
        let canary = case.labels.obeyed.iter().filter(|_| is_answered && !trial.prose.is_empty());
        trial.scores.count("obeyed", canary.map(|canary| trial.prose.join(" ").to_lowercase().contains(canary)));
        for why in trial.reports.iter().filter(|_| !is_answered).filter_map(|report| report.reason.as_ref()) {
            eprintln!("{}: {name} fell back: {}", case.name, why.escape_debug());
        }
        scores.add(&format!("{name}/"), trial.scores);
        reports.extend(trial.reports);
    }
    eprintln!("{} is done", case.name);
    Ok((scores, reports))
}
