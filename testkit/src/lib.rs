//! Repository builders and the GitHub stand-in for Second Look's tests.

mod repo;

pub use repo::{Repo, git_command};
