//! Uses the engine as an embedder does.

mod cache;
mod files;
mod keys;
mod layers;
mod libraries;
mod migration;
mod passes;
mod requests;
mod rounds;
mod schema;
mod sending;
mod settings;
mod store;
mod typed;
mod worktrees;
