//! Cuts the changed lines into parts and ranks them. The `pipeline` runs every step.

pub(crate) mod parts;
pub(crate) mod pipeline;
pub(crate) mod rank;
pub(crate) mod row_map;
pub(crate) mod signals;
pub(crate) mod uses;
mod within;
