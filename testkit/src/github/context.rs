//! What surrounds a pull request: its issues, threads and reviews.

use super::graphql::Handler;

pub(super) const OPERATIONS: &[(&str, Handler)] = &[];
