//! The `formatting` command.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_arguments: Arguments) -> crate::Outcome {
    Err("this command is not built yet".into())
}
