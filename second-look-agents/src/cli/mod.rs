//! The agents that are a program: one way to run them, and a [`Driver`] for each.

mod bridge;
pub(crate) mod claude_code;
pub(crate) mod codex;
mod codex_config;
mod mentions;
pub(crate) mod pi;
mod process;
mod program;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use second_look_core::{Agent, AgentError, AgentErrorKind, Cancel, Probe, Reply, Run};
use serde_json::Value;

use crate::AgentConfig;
use crate::deadline::Deadline;
use crate::words::{self, failed, unusable};
use bridge::Bridge;
use mentions::Mentions;
use process::{Folder, Line, Process};
use program::Program;

const PROBE_TIMEOUT: Duration = Duration::from_secs(60);
/// The gate stops answering well before this. It ends a run whose model goes on calling.
const MOST_CALLS: usize = 100;
/// The last lines of stderr that are kept, to explain a failure.
const KEPT_LINES: usize = 4;
/// What Pi and Codex say, in lower case, when no further run could succeed.
const LASTING: [&str; 11] = [
    "401",
    "403",
    "unauthorized",
    "api key",
    "log in",
    "quota",
    "usage limit",
    "credit balance",
    "model_not_found",
    "chatgpt account",
    "anthropic-workspace-id",
];

/// One coding-agent CLI.
pub(crate) struct Cli {
    title: &'static str,
    program: &'static str,
    package: &'static str,
    efforts: &'static [&'static str],
    /// The characters by which a prompt makes it load a file.
    signs: &'static [char],
    /// Set whenever it runs, over the reviewer's own.
    variables: &'static [(&'static str, &'static str)],
    /// Asks the program what it supports, and fails if it cannot be locked down.
    probe: Prober,
}

type Prober = fn(&Program<'_>, &mut Probe) -> Result<Box<dyn Driver>, AgentError>;

/// How to start one version of a CLI, and how to read what it prints.
trait Driver: Send + Sync {
    fn prepare(&self, job: &Job<'_>, command: &mut Command) -> Result<(), AgentError>;

    /// Takes in one line of stdout. An error ends the run at once.
    fn hear(&self, job: &Job<'_>, event: &Value, heard: &mut Heard) -> Result<(), AgentError>;

    /// Takes in one line of stderr.
    fn overhear(&self, _job: &Job<'_>, _line: &str) -> Result<(), AgentError> {
        Ok(())
    }
}

/// One run, as a [`Driver`] sees it.
struct Job<'a> {
    program: &'a Program<'a>,
    run: &'a Run,
    folder: &'a Folder,
    /// What the model needs to know of the way that the task is written.
    note: String,
    /// Where the gate's tools are served, if the run has any.
    bridge: Option<&'a str>,
}

/// What a run has printed so far.
#[derive(Default)]
struct Heard {
    reply: Reply,
    /// Whether the reply's text came by the answer tool, so that later words do not replace it.
    is_answered: bool,
    /// Whether the pieces that stream in now belong to the reply's text.
    is_writing: bool,
    /// How the run ended, once the program has said.
    outcome: Option<Result<(), AgentError>>,
    calls: usize,
    /// The last message whose tokens were counted.
    counted: Value,
    /// The vendor's category of a refusal.
    category: String,
}

impl Job<'_> {
    fn tools(&self) -> impl Iterator<Item = &'static str> {
        self.run.tools.definitions().iter().map(|tool| tool.name)
    }

    fn is_ours(&self, tool: &str) -> bool {
        self.tools().any(|name| name == tool)
    }

    /// Writes the system prompt, with the driver's own last words.
    fn system_file(&self, more: &str) -> Result<PathBuf, AgentError> {
        let pieces = [self.run.prompt.system(), &self.note, more];
        let pieces: Vec<&str> = pieces.into_iter().filter(|piece| !piece.is_empty()).collect();
        self.folder.write("system.md", &pieces.join("\n\n"))
    }

    /// The model called a tool that is not on offer.
    fn asked_for(&self, tool: &str) -> AgentError {
        words::asked_for(&self.program.quote(tool))
    }

    /// The lock-down did not hold.
    fn unlocked(&self, tool: &str) -> AgentError {
        let (title, tool) = (self.program.cli.title, self.program.quote(tool));
        unusable(format!(
            "{title} let the model use {tool:?}, which is not one of the gate's tools, so the run was ended; \
             choose another agent, or another version of it"
        ))
    }

    /// An error in the program's own words, which are all that tells whether it will last.
    fn reported(&self, message: &str) -> AgentError {
        let (cli, lower) = (self.program.cli, message.to_lowercase());
        let stands_alone = |(start, sign): (usize, &str)| {
            let is_word = |c: char| c.is_ascii_alphanumeric();
            !lower[..start].ends_with(is_word) && !lower[start + sign.len()..].starts_with(is_word)
        };
        let said = format!("{} failed: {}", cli.title, self.program.quote(message));
        if LASTING.iter().any(|sign| lower.match_indices(sign).any(stands_alone)) {
            return unusable(format!("{said}; run `{}` to check its login and model", cli.program));
        }
        failed(said)
    }
}

impl Heard {
    fn says(&mut self, text: String) {
        if !self.is_answered && !text.is_empty() {
            self.reply.text = text;
        }
    }

    fn answers(&mut self, answer: &Value) {
        (self.reply.text, self.is_answered) = (answer.to_string(), true);
    }

    fn spends(&mut self, input_tokens: u64, cached_tokens: u64, output_tokens: u64) {
        self.reply.cached_tokens = self.reply.cached_tokens.saturating_add(cached_tokens);
        self.reply.input_tokens = self.reply.input_tokens.saturating_add(input_tokens);
        self.reply.output_tokens = self.reply.output_tokens.saturating_add(output_tokens);
    }
}

/// Keeps the efforts that the program's `help` lists after `flag`, and refuses any other.
fn keep_listed_efforts(program: &Program<'_>, probe: &mut Probe, help: &str, flag: &str) -> Result<(), AgentError> {
    let about =
        help.split_once(&format!(" {flag} ")).and_then(|(_, rest)| rest.split(" --").next()).unwrap_or_default();
    probe.efforts.retain(|effort| about.split(|c: char| !c.is_alphabetic()).any(|word| word == effort));
    check_effort(program.cli, probe)
}

fn check_effort(cli: &Cli, probe: &Probe) -> Result<(), AgentError> {
    match probe.effort.as_ref().filter(|effort| !probe.efforts.contains(effort)) {
        Some(effort) => Err(words::wrong_effort(cli.title, effort, &probe.efforts)),
        None => Ok(()),
    }
}

/// Pi and Claude Code put another effort, `used`, in place of one that the model lacks. The stamp must name that.
fn note_effort(probe: &mut Probe, used: Option<String>) {
    if let Some(asked) = probe.effort.take_if(|asked| used.as_ref() != Some(asked)) {
        let instead = used.as_ref().map_or("none is".to_owned(), |used| format!("{used:?} is"));
        probe.warnings.push(format!("the model does not take the effort {asked:?}, so {instead} used"));
        probe.effort = used;
    }
}

/// The task up to its question. Only that can name a file for a program to load.
fn material(run: &Run) -> &str {
    run.prompt.task().strip_suffix(run.prompt.question()).unwrap_or(run.prompt.task())
}

struct CliAgent {
    cli: &'static Cli,
    config: AgentConfig,
    /// What the last probe found.
    driver: Mutex<Option<Arc<dyn Driver>>>,
}

pub(crate) fn agent(cli: &'static Cli, config: AgentConfig) -> Result<Arc<dyn Agent>, AgentError> {
    config.check(cli.efforts)?;
    Ok(Arc::new(CliAgent { cli, config, driver: Mutex::default() }))
}

impl CliAgent {
    fn examine(&self, cancel: &Cancel) -> Result<(Probe, Arc<dyn Driver>), AgentError> {
        let mut kept = self.driver.lock().unwrap_or_else(PoisonError::into_inner);
        *kept = None;
        let mut probe = Probe::new(&self.config.name);
        (probe.model, probe.effort) = (self.config.model.clone(), self.config.effort.clone());
        probe.efforts = self.cli.efforts.iter().map(|effort| (*effort).to_owned()).collect();
        let program = Program::find(self.cli, &self.config, Deadline::new(PROBE_TIMEOUT, cancel))?;
        let driver: Arc<dyn Driver> = (self.cli.probe)(&program, &mut probe)?.into();
        check_effort(self.cli, &probe)?;
        *kept = Some(driver.clone());
        Ok((probe, driver))
    }

    fn drive(&self, run: &Run, mentions: &Mentions, heard: &mut Heard) -> Result<(), AgentError> {
        let probed = self.driver.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let driver = probed.map_or_else(|| self.examine(&run.cancel).map(|(_, driver)| driver), Ok)?;
        let program = Program::find(self.cli, &self.config, Deadline::new(run.timeout, &run.cancel))?;
        let folder = Folder::new()?;
        let has_tools = !run.tools.definitions().is_empty();
        let bridge = has_tools.then(|| Bridge::open(run.tools.clone(), mentions.clone())).transpose()?;
        let url = bridge.as_ref().map(Bridge::url);
        let job = Job { program: &program, run, folder: &folder, note: mentions.note(), bridge: url.as_deref() };
        let mut command = program.command(&folder);
        command.envs(bridge.as_ref().map(|bridge| (bridge::TOKEN_VARIABLE, bridge.token())));
        driver.prepare(&job, &mut command)?;

        let mut process = Process::start(command, mentions.disarm(material(run)) + run.prompt.question(), &folder)?;
        let mut last_words = Vec::new();
        while let Some(line) = process.next(&program.deadline)? {
            match line {
                Line::Out(line) => driver.hear(&job, &serde_json::from_str(&line).unwrap_or_default(), heard)?,
                Line::Err(line) if line.trim().is_empty() => {}
                Line::Err(line) => {
                    driver.overhear(&job, &line)?;
                    last_words.push(line);
                    last_words.drain(..last_words.len().saturating_sub(KEPT_LINES));
                }
            }
            if heard.calls > MOST_CALLS {
                return Err(words::kept_calling());
            }
        }
        heard.outcome.take().unwrap_or_else(|| {
            let said = if last_words.is_empty() { "it gave no reason".to_owned() } else { last_words.join(" ") };
            let (title, status, said) = (self.cli.title, process.status(), program.quote(&said));
            // A program that stops before its model has spoken will stop there again.
            let has_begun = heard.calls > 0 || !heard.reply.text.is_empty();
            let kind = if has_begun { AgentErrorKind::Failed } else { AgentErrorKind::Unusable };
            Err(AgentError::new(kind, format!("{title} ended without an answer ({status}): {said}")))
        })?;
        if heard.reply.text.trim().is_empty() { Err(words::empty()) } else { Ok(()) }
    }
}

impl Agent for CliAgent {
    fn probe(&self, cancel: &Cancel) -> Result<Probe, AgentError> {
        self.examine(cancel).map(|(probe, _)| probe)
    }

    fn run(&self, run: &Run) -> Result<Reply, AgentError> {
        let (mentions, mut heard) = (Mentions::new(self.cli.signs, material(run)), Heard::default());
        let outcome = self.drive(run, &mentions, &mut heard);
        heard.reply.text = mentions.restore(&heard.reply.text);
        match outcome {
            Ok(()) => Ok(heard.reply),
            Err(error) => Err(error.so_far(heard.reply)),
        }
    }
}
