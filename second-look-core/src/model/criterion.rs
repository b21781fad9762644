//! What a linked issue asks for, and whether the change does it.

use serde::{Deserialize, Serialize};

use super::{Citation, Stamp};

/// One thing that a linked issue asks for, compared with the change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Criterion {
    /// Unique in the review, and the same for the same words in the same issue.
    pub id: String,
    /// The issue, such as `acme/shop#7`.
    pub issue: String,
    /// Its first line in the issue's body, from 1.
    pub line: u32,
    /// The criterion, as it is written.
    pub quote: String,
    /// Whether the change meets it.
    pub state: CriterionState,
    /// Why, or why it is not checked.
    pub reason: String,
    /// The lines that implement it, or that fall short of it. Each was read again.
    pub implementation: Vec<Citation>,
    /// The tests that cover it. Each was read again.
    pub tests: Vec<Citation>,
    /// The manual checks that the description reports, in its words.
    pub manual_checks: Vec<String>,
    /// The id of the part that its first changed citation is in.
    pub part: Option<String>,
    /// The id of its finding, if it is not met or only partly.
    pub finding: Option<String>,
    /// What the plain check dropped or changed.
    pub notes: Vec<String>,
    /// Who judged it.
    pub stamp: Option<Stamp>,
}

/// Whether a change meets a [`Criterion`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CriterionState {
    /// Nothing has judged it.
    #[default]
    NotChecked,
    /// The evidence shows all of it.
    Met,
    /// The evidence shows some of it.
    PartlyMet,
    /// The change does not do it.
    NotMet,
    /// What was at hand does not settle it.
    CantTell,
    /// Only a person can see it, and the description reports no such check.
    NeedsManualCheck,
}
