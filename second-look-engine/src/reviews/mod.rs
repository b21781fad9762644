//! Open reviews, and what the reviewer has done with them.

pub(crate) mod comments;
pub(crate) mod engine;
pub(crate) mod messages;
pub(crate) mod offers;
pub(crate) mod open;
pub(crate) mod places;
pub(crate) mod read_file;
pub(crate) mod remember;
pub(crate) mod which;
