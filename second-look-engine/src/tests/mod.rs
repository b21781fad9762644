//! Uses the engine as an embedder does.

mod cache;
mod requests;
mod settings;
