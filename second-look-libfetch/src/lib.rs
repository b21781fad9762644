//! Fetches the exact source of a pinned library, and finds its documentation.
