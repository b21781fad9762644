//! Drives coding-agent CLIs and model APIs through Second Look's gate.

mod api;
mod cli;
mod config;
mod deadline;
#[cfg(test)]
mod tests;
mod words;

use std::sync::Arc;

use second_look_core::{Agent, AgentError};

pub use config::AgentConfig;

/// The names that [`agent`] knows.
pub const NAMES: &[&str] = &["pi", "claude-code", "codex", "openai", "deepseek", "anthropic"];

/// The agent that `config` describes. It starts nothing, and needs no key yet.
///
/// # Errors
/// The name is not in [`NAMES`], or the model or effort is not a plain name or not one that the
/// agent takes.
pub fn agent(config: AgentConfig) -> Result<Arc<dyn Agent>, AgentError> {
    match config.name.as_str() {
        "pi" => cli::agent(&cli::pi::CLI, config),
        "claude-code" => cli::agent(&cli::claude_code::CLI, config),
        "codex" => cli::agent(&cli::codex::CLI, config),
        "openai" => api::agent(&api::openai::SERVICE, config),
        "deepseek" => api::agent(&api::deepseek::SERVICE, config),
        "anthropic" => api::agent(&api::anthropic::SERVICE, config),
        name => Err(words::unusable(format!("there is no agent named {name:?}; choose one of {}", NAMES.join(", ")))),
    }
}
