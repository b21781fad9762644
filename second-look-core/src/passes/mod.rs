//! The passes: each a versioned prompt, an answer type and a plain check.

mod settle;
mod specialists;

pub(crate) use settle::settle;

use crate::session::Pass;

/// Every pass, after those that it builds on. An earlier one gets a free slot first.
pub(crate) static PASSES: &[&Pass] = &[
    // reading

    // claims
    &specialists::correctness::PASS,
    &specialists::security::PASS,
];
