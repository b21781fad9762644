//! The result of a review. Its JSON form is the one that `--format json` prints.

mod finding;
mod part;
mod review;

pub use finding::{Finding, Severity};
pub use part::{
    Entity, EntityChange, EntityKind, Importance, LineRange, Noise, NoiseLabel, NoiseState, Part, Side, Signal,
};
pub use review::{FileChange, FileContent, FileStatus, NotDone, Review, Timings};
