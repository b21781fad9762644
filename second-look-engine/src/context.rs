//! What the code behind one request may use.

use crate::cache::Cache;
use crate::{Control, Environment};

/// The engine's surroundings, and the caller's hold on this request.
pub(crate) struct Context<'a> {
    pub environment: &'a Environment,
    pub cache: &'a Cache,
    pub control: &'a Control,
}
