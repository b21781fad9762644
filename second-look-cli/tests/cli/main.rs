//! Runs the built `second-look` as its users do.

mod harness;
mod pull_request;
mod repositories;
mod targets;
