//! Reads files: their grammar or data format, their role, the words in them, and what their names mean.

pub(crate) mod data;
pub(crate) mod examined;
pub(crate) mod mentions;
pub(crate) mod names;
pub(crate) mod role;
pub(crate) mod stash;
pub(crate) mod syntax;
