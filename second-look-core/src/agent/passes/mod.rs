//! The passes: each a versioned prompt, an answer type and a plain check.

pub(crate) mod brief;
mod causes;
pub(crate) mod challenge;
pub(crate) mod claims;
mod criteria;
pub(crate) mod description;
pub(crate) mod evidence;
mod facts;
pub(crate) mod grounds;
mod grouping;
mod kept;
pub(crate) mod names;
pub(crate) mod overview;
pub(crate) mod ranking;
mod requested;
mod settle;
mod specialists;
pub(crate) mod story;
mod ties;
mod unexplained;
pub(crate) mod verdicts;

pub use kept::Follow;
pub use ranking::RANKING_PROMPT;
pub(crate) use settle::settle;
pub use verdicts::Judged;

use crate::agent::session::Pass;

/// Every pass, after those that it builds on. An earlier one gets a free slot first, after the specialists.
pub(crate) static PASSES: &[&Pass] = &[
    // reading
    &grouping::PASS,
    &ranking::PASS,
    &story::PASS,
    &unexplained::PASS,
    // claims
    &claims::PASS,
    &verdicts::PASS,
    &criteria::PASS,
    // specialists
    &specialists::correctness::PASS,
    &specialists::security::PASS,
];
