//! What the passes added to a review, for a terminal and Markdown alike.

mod reports;

use super::outline::Outline;
use super::report::Report;

/// What comes before the findings and the parts.
pub fn opening(_report: &Report<'_>) -> Outline {
    Outline::default()
}

/// What comes after the parts.
pub fn closing(report: &Report<'_>) -> Outline {
    let mut outline = Outline::default();

    // claims and criteria

    // documentation links

    reports::write(&mut outline, report);
    outline
}
