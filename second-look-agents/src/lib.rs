//! Drives coding-agent CLIs and model APIs through Second Look's gate.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use second_look_core::{Agent, AgentError, AgentErrorKind};

/// The names that [`agent`] knows.
pub const NAMES: &[&str] = &[];

/// Which agent to run.
#[derive(Default)]
#[non_exhaustive]
pub struct AgentConfig {
    /// Its name.
    pub name: String,
    /// The model.
    pub model: Option<String>,
    /// The effort.
    pub effort: Option<String>,
    /// Its program.
    pub program: Option<PathBuf>,
    /// Its environment.
    pub variables: Vec<(OsString, OsString)>,
}

impl AgentConfig {
    /// The agent of this name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// The agent that `config` describes.
pub fn agent(config: AgentConfig) -> Result<Arc<dyn Agent>, AgentError> {
    Err(AgentError::new(AgentErrorKind::Unusable, format!("there is no agent named {:?}", config.name)))
}
