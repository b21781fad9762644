//! Local git repositories, read with gix.
