//! The `second-look` command: arguments and rendering over the engine.

mod arguments;

use std::process::ExitCode;

use clap::Parser;
use second_look_engine::{Control, Engine, Environment, Result};

use arguments::{Arguments, Command};

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<()> {
    let engine = Engine::new(Environment::of_process(), arguments.overrides())?;
    match arguments.command {
        Command::Review(review) => {
            let reviewed = engine.review(&review.request()?, &Control::new())?;
            println!("{:#}", serde_json::json!(reviewed.review));
        }
        Command::Snapshot(source) => println!("{}", engine.snapshot(&source.source()?, &Control::new())?),
        Command::Completions { shell } => arguments::completions(shell, &mut std::io::stdout()),
    }
    Ok(())
}
