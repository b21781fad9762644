//! What the checks hand to the pipeline, which places it on parts.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Noise, Severity, Side};

/// A changed file, by its index, and perhaps one row of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub file: usize,
    pub row: Option<(Side, u32)>,
}

impl Place {
    pub fn file(file: usize) -> Self {
        Self { file, row: None }
    }

    pub fn row(file: usize, side: Side, row: u32) -> Self {
        Self { file, row: Some((side, row)) }
    }
}

/// What is the same in every finding of one rule.
#[derive(Debug)]
pub(crate) struct Rule {
    /// `family/name`.
    pub name: &'static str,
    pub severity: Severity,
    pub why: &'static str,
    pub check: &'static str,
    pub action: &'static str,
}

/// A finding before it has an id and a part.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Hit {
    #[serde(with = "crate::checks::rules::by_name")]
    pub rule: &'static Rule,
    /// The rule's own, unless the place makes it less grave.
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    /// Tells it from the rule's other findings in the file, whatever their lines. Ids are made from
    /// it, so it holds no secret, no line number and none of our own words. A finding that tells of several things
    /// names them all here, so that one more raises it again after it was dismissed.
    pub key: String,
    /// Whether a file may have so many like it that only the first are listed.
    pub is_one_of_many: bool,
}

impl Rule {
    pub fn hit(&'static self, place: Place, key: impl Into<String>, message: impl Into<String>) -> Hit {
        Hit {
            rule: self,
            severity: self.severity,
            place,
            message: message.into(),
            key: key.into(),
            is_one_of_many: false,
        }
    }
}

/// Something for a part to say that its lines do not show.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Note {
    pub place: Place,
    pub text: String,
}

/// Findings and notes, from any check.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub hits: Vec<Hit>,
    pub notes: Vec<Note>,
}

/// Consecutive rows on one side of one changed file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rows {
    pub file: usize,
    pub side: Side,
    pub rows: Range<u32>,
}

/// Changed rows that a check has set apart as noise. They become one part.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Proven {
    /// The part's name, such as `formatting in web/cart.ts`.
    pub name: String,
    /// As [`Part::subject`](crate::Part::subject).
    pub subject: Option<String>,
    pub noise: Noise,
    /// Changed rows only, and none that another proof holds.
    pub rows: Vec<Rows>,
}
