//! Unified diffs and `git format-patch` mail.
