//! A review as text. Whatever came from the change is shown, never obeyed, in every format.

pub mod again;
pub mod agent;
mod context;
pub mod fixes;
mod folds;
mod hint;
mod human;
mod json;
pub mod library;
mod list;
mod markdown;
pub mod memory;
mod outline;
mod page;
pub mod passes;
pub mod remarks;
mod report;
mod sarif;
pub mod sending;
mod summary;
mod theme;
mod way;
pub mod words;

pub use context::context;
pub use hint::hint;
pub use human::{diff, human, importance_style, overview};
pub use json::{json, text as json_text};
pub use list::{list, list_json};
pub use markdown::markdown;
pub use outline::Outline;
pub use page::{Line, Page, style};
pub use report::{FOCUS, Report, place, sign};
pub use sarif::sarif;
pub use theme::Theme;
pub use way::Way;
