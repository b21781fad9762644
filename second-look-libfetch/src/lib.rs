//! Fetches the exact source of a pinned library, and finds its documentation.
//!
//! A [`Project`] finds where a library is pinned. A [`Fetcher`] makes an [`Offer`] of it with no
//! network, and on request downloads it, checks its hash and unpacks it. A [`Source`] reads the
//! result. Nothing is built or installed, and nothing that was downloaded is run.
//!
//! ```
//! use second_look_core::{Library, MemorySnapshot};
//! use second_look_libfetch::{Addresses, Fetcher, Project};
//!
//! let pin = format!("httpx==0.27.0 --hash=sha256:{}\n", "ab".repeat(32));
//! let head = MemorySnapshot::new().file("requirements.txt", pin);
//! let addresses = Addresses::new().set("python", "https://mirror.example.org/simple")?;
//! let fetcher = Fetcher::new("libraries").addresses(addresses);
//!
//! let offer = fetcher.offer(&Project::new(&head), &Library::named("httpx"), None)?;
//! assert_eq!(offer.shown().version.as_deref(), Some("0.27.0"));
//! // `fetcher.fetch(&offer)?` would download it.
//! # Ok::<(), second_look_libfetch::Error>(())
//! ```

mod addresses;
mod client;
mod docs;
mod dotnet;
mod ecosystems;
mod error;
mod fetcher;
mod hash;
mod limits;
mod project;
mod source;
mod staging;
#[cfg(test)]
mod tests;

pub use addresses::Addresses;
pub use error::{Error, Result};
pub use fetcher::{Fetcher, Offer};
pub use project::Project;
pub use source::Source;
