//! Repositories of every shape.
