//! The full-screen reader. It holds no review logic: it shows the engine's view, and turns keys into requests.
//!
//! [`Reader::update`] takes a [`Message`] and gives [`Effect`]s, and touches nothing. [`draw`] reads the state and
//! changes nothing. Only `host` owns the terminal, the threads and the engine.

mod draw;
mod host;
mod keys;
mod layers;
mod message;
mod paint;
mod sheet;
mod state;
mod text;
mod typed;
mod update;

pub use self::draw::draw;
pub(crate) use self::host::run;
pub use self::host::{Headless, Screen, Worker};
pub use self::message::{Effect, Message};
pub use self::state::{Reader, Setup};
