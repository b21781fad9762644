//! The `code/…` rules.

mod defined;
pub(super) mod moved_file;
pub(super) mod stale_call;
pub(super) mod stale_name;
pub(super) mod suppression;
