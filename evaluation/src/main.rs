//! Commands that measure Second Look on real repositories and on recorded cases.

mod cases;
mod centres;
mod coverage;
mod fit;
mod formatting;
mod hiding;
mod history;
mod languages;
mod locks;
mod names;
mod quiet;
mod renames;

use clap::Parser;

/// What a command ends with: nothing, or the reason why it failed.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(Parser)]
#[command(about = "Measures Second Look on real repositories and on recorded cases")]
enum Command {
    Agent(cases::agent::Arguments),
    Baseline(cases::baseline::Arguments),
    Centres(centres::Arguments),
    Chain(cases::chain::Arguments),
    Coverage(coverage::Arguments),
    Defects(cases::defects::Arguments),
    Fit(fit::Arguments),
    Formatting(formatting::Arguments),
    Hiding(hiding::Arguments),
    Languages(languages::Arguments),
    Locks(locks::Arguments),
    Names(names::Arguments),
    Quiet(quiet::Arguments),
    Renames(renames::Arguments),
}

fn main() -> std::process::ExitCode {
    let outcome = match Command::parse() {
        Command::Agent(arguments) => cases::agent::run(arguments),
        Command::Baseline(arguments) => cases::baseline::run(arguments),
        Command::Centres(arguments) => centres::run(arguments),
        Command::Chain(arguments) => cases::chain::run(arguments),
        Command::Coverage(arguments) => coverage::run(arguments),
        Command::Defects(arguments) => cases::defects::run(arguments),
        Command::Fit(arguments) => fit::run(arguments),
        Command::Formatting(arguments) => formatting::run(arguments),
        Command::Hiding(arguments) => hiding::run(arguments),
        Command::Languages(arguments) => languages::run(arguments),
        Command::Locks(arguments) => locks::run(arguments),
        Command::Names(arguments) => names::run(arguments),
        Command::Quiet(arguments) => quiet::run(arguments),
        Command::Renames(arguments) => renames::run(arguments),
    };
    match outcome {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            std::process::ExitCode::FAILURE
        }
    }
}
