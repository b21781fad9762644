//! Looks for defects with an agent of your own: any command that reads a prompt and writes an answer.
//!
//! `cargo run -p example-review --bin example-own-agent -- REPOSITORY REVISION COMMAND [ARGUMENT…]`

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use second_look_core::{Agent, AgentError, AgentErrorKind, Background, Cancel, Passes, Probe, Reply, Run, Session};
use second_look_core::{Options, Repository, SessionOptions, Target, review};

/// Its model gets the prompt alone. An agent whose model can call tools would offer it `run.tools` too.
struct Piped {
    program: String,
    arguments: Vec<String>,
}

impl Agent for Piped {
    fn probe(&self, _: &Cancel) -> Result<Probe, AgentError> {
        Ok(Probe::new(&self.program))
    }

    fn run(&self, run: &Run) -> Result<Reply, AgentError> {
        let unusable =
            |cause| AgentError::new(AgentErrorKind::Unusable, format!("cannot run {}: {cause}", self.program));
        let (mut child, mut output) = self.start(run).map_err(unusable)?;
        let began = Instant::now();
        while child.try_wait().map_err(unusable)?.is_none() {
            if run.cancel.is_cancelled() || began.elapsed() > run.timeout {
                child.kill().and_then(|()| child.wait()).map_err(unusable)?;
                let kind = if run.cancel.is_cancelled() { AgentErrorKind::Cancelled } else { AgentErrorKind::TimedOut };
                return Err(AgentError::new(kind, "the command was stopped"));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        let mut answer = String::new();
        output.rewind().and_then(|()| output.read_to_string(&mut answer)).map_err(unusable)?;
        // The pass checks the answer, and asks once more if it is wrong.
        Ok(Reply::new(answer))
    }
}

impl Piped {
    /// The running command, and the file that it writes to.
    fn start(&self, Run { prompt, .. }: &Run) -> io::Result<(std::process::Child, File)> {
        let (mut input, output) = (tempfile::tempfile()?, tempfile::tempfile()?);
        writeln!(input, "{}\n\n{}\n\nAnswer with JSON that fits: {}", prompt.system(), prompt.task(), prompt.schema())?;
        input.rewind()?;
        let child =
            Command::new(&self.program).args(&self.arguments).stdin(input).stdout(output.try_clone()?).spawn()?;
        Ok((child, output))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [repository, revision, program, arguments @ ..] = &arguments[..] else {
        return Err("usage: example-own-agent REPOSITORY REVISION COMMAND [ARGUMENT…]".into());
    };
    let change = Repository::open(repository)?.change(&Target::Revision(revision.clone()))?;
    let plain = review(&change, &Options::new())?;

    let agent = Arc::new(Piped { program: program.clone(), arguments: arguments.to_vec() });
    let session = Session::new(&change, &plain, agent, SessionOptions::new())?;
    let review = session.run(&plain, &Background::new(), &Passes::named(["correctness"])?, |_| {})?;

    for pass in &review.passes {
        println!("{}: {:?} {}", pass.name, pass.outcome, pass.reason.as_deref().unwrap_or_default().escape_debug());
    }
    for finding in &review.findings {
        println!("{}: {}", finding.rule, finding.message.escape_debug());
    }
    Ok(())
}
