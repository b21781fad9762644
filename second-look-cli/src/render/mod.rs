//! A review as text. Whatever came from the change is shown, never obeyed, in every format.

mod escape;
mod fold;
mod human;
mod json;
mod markdown;
pub mod memory;
mod page;
mod report;
mod sarif;
pub mod sending;
#[cfg(test)]
mod tests;
pub mod words;

pub use escape::visible;
pub use human::human;
pub use json::{json, text as json_text};
pub use markdown::markdown;
pub use page::{Page, style};
pub use report::{Report, is_confirmed};
pub use sarif::sarif;
