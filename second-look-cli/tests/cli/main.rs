//! Runs the built `second-look` as its users do.

mod findings;
mod harness;
mod output;
mod pull_request;
mod remember;
mod repositories;
mod sending;
mod targets;
mod terminal;
