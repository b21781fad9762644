//! Parses changed files, and finds the entities in them.

mod broken;
mod component;
mod languages;
mod outline;
mod parse;
#[cfg_attr(not(feature = "all-languages"), allow(dead_code, reason = "only some languages ask for each detail"))]
mod site;
mod walk;

pub(crate) use broken::{read_bytes, without_broken};
pub(crate) use languages::{Language, language_of};
pub(crate) use outline::{Item, Outline, shortened};
pub(crate) use parse::{first_error_row, parse, reparse};
