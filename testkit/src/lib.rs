//! Repository builders and the GitHub stand-in for Second Look's tests.

mod coverage;
pub mod github;
mod repo;

pub use coverage::check_coverage;
pub use repo::{Repo, git_command};
