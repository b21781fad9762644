//! What the passes added to a review, for a terminal and Markdown alike.

pub mod answers;
pub mod claims;
mod criteria;
mod doc_links;
mod evidence;
pub mod grouping;
mod refuted;
mod reports;
pub mod story;

use super::outline::Outline;
use super::report::Report;

/// What comes before the findings and the parts.
pub fn opening(report: &Report<'_>) -> Outline {
    let mut outline = Outline::default();
    story::write(&mut outline, report);
    outline
}

/// What comes after the parts.
pub fn closing(report: &Report<'_>) -> Outline {
    let mut outline = judged(report);
    refuted::write(&mut outline, report);
    doc_links::write(&mut outline, report);
    reports::write(&mut outline, report);
    outline
}

/// The claims, criteria and answers, of the whole review or of the one part that is shown.
pub fn judged(report: &Report<'_>) -> Outline {
    let mut outline = Outline::default();
    claims::write(&mut outline, report);
    criteria::write(&mut outline, report);
    answers::write(&mut outline, report);
    outline
}
