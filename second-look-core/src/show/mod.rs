//! What a front end shows of a review.

pub(crate) mod colour;
pub(crate) mod definitions;
pub(crate) mod excerpt;
pub(crate) mod folded;
pub(crate) mod names;
pub(crate) mod versions;
pub(crate) mod words;
pub(crate) mod written;
