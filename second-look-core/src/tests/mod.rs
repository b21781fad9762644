//! Tests of the whole crate.

mod layers;
mod mutated;
mod properties;
