//! Scores the plain review, and an agent's answers, on the recorded cases. `docs/contributing/evaluation.md` has the method.

pub mod agent;
pub mod baseline;
mod case;
pub mod chain;
pub mod defects;
mod prompts;
mod scores;
mod script;
#[cfg(test)]
mod tests;
