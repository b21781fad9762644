//! Repository builders, the GitHub stand-in and the scripted model for Second Look's tests.

mod coverage;
pub mod dotnet;
pub mod github;
pub mod model;
pub mod registry;
mod repo;

pub use coverage::check_coverage;
pub use repo::{Repo, git_command};
