//! What is shown of a review. Front ends draw it, and decide only how much fits.

mod anchors;
mod current;
mod filling;
mod folds;
mod gaps;
mod opening;
mod paint;
mod parts;
mod places;
mod rows;
#[cfg(test)]
mod tests;
pub mod words;

pub use second_look_core::lines::Extent;
use serde::{Deserialize, Serialize};

pub use self::anchors::{Anchor, Anchored};
pub use self::current::{Current, CurrentRequest};
pub use self::folds::FoldView;
pub use self::gaps::Gap;
pub use self::opening::{LineTally, News, Opening, Share};
pub use self::parts::{PartView, Section, SectionKind, Title};
pub use self::places::Location;
use self::places::Places;
pub use self::rows::{LineKind, LineRow, Row, RowSpan, SpanRole};
use crate::{Control, Engine, Error, ErrorKind, Finding, Fold, Result, Reviewed, Which};

/// Asks what to show of a review, with the marks and dismissals of today.
#[derive(Debug, Clone, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ViewRequest {
    /// The review.
    pub review: Which,
    /// How much of it.
    pub options: ViewOptions,
}

impl ViewRequest {
    /// Every part of this review, without rows.
    pub fn new(review: Which) -> Self {
        Self { review, options: ViewOptions::default() }
    }
}

/// How much of a review a [`View`] holds.
#[derive(Debug, Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ViewOptions {
    /// The ids of the only parts to list. Their lines are not summed up, unless `brief` is set.
    pub parts: Vec<String>,
    /// Whether to sum up those parts as any others.
    pub brief: bool,
    /// Whether to list only the parts that are new since the last look, unless `parts` names some.
    pub new: bool,
    /// Whether to sum up nothing: no list, no long line, no marked part, no fold and no confirmed noise.
    pub all: bool,
    /// The ids of folds whose lines to give.
    pub unfold: Vec<String>,
    /// Whether to give the rows of the listed parts.
    pub rows: bool,
    /// The most unchanged lines to give on each side of a changed one. The default is 3.
    pub context: u32,
    /// How much of each file to give beyond that.
    pub extent: Extent,
    /// Whether edited lines are paired, and their changed words marked. The default is true.
    pub words: bool,
    /// Whether the rows' spans get the roles of their syntax, for which their files are parsed.
    pub syntax: bool,
    /// Whether to leave secrets' values in the rows. Set it only for the screen of a person who asked.
    pub reveal: bool,
}

impl Default for ViewOptions {
    fn default() -> Self {
        Self {
            parts: Vec::new(),
            brief: false,
            new: false,
            all: false,
            unfold: Vec::new(),
            rows: false,
            context: 3,
            extent: Extent::Near,
            words: true,
            syntax: false,
            reveal: false,
        }
    }
}

impl ViewOptions {
    /// `most`, or no limit if nothing is summed up.
    fn limit(&self, most: usize) -> usize {
        if self.all { usize::MAX } else { most }
    }

    fn opens(&self, fold: &Fold) -> bool {
        self.all || self.unfold.contains(&fold.id)
    }
}

/// What to show of a review. It names parts and findings by id, and does not repeat their own fields.
///
/// Its words may quote others' text, so a renderer must escape them. Only the spans of rows are escaped already.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct View {
    /// The [`Reviewed::id`] of the review as it stands. A pass that joins parts changes it.
    pub review: String,
    /// What is said of the whole review, whichever parts are listed.
    pub opening: Opening,
    /// The listed parts, in reading order.
    pub parts: Vec<PartView>,
    /// Those parts under their headings. Each is in exactly one.
    pub sections: Vec<Section>,
    /// Each of the review's findings, in its order.
    pub findings: Vec<FindingView>,
    /// Each of its refuted findings, if nothing is summed up.
    pub refuted: Vec<FindingView>,
    /// Each of the review's folds, in its order.
    pub folds: Vec<FoldView>,
    /// What was not done.
    pub gaps: Vec<Gap>,
}

/// How a [`Finding`] is named and placed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct FindingView {
    /// The finding's id.
    pub id: String,
    /// Such as `F2`.
    pub name: Option<String>,
    /// Where it stands. One on the whole change stands nowhere.
    pub at: Option<Location>,
    /// Such as `a model's finding, upheld`. A plain finding has none.
    pub origin: Option<String>,
    /// What the second look found or why there was none, with the places that it cites.
    pub challenge: Option<String>,
    /// A sentence on the other findings that it stands for.
    pub also: Option<String>,
}

impl View {
    /// The view of a review that is in hand. It reads nothing, and so has no rows: [`Engine::view_of`] adds those.
    pub fn of(reviewed: &Reviewed, options: &ViewOptions) -> Self {
        let (review, places) = (&*reviewed.review, Places::of(&reviewed.review));
        let spared = parts::spared(review);
        let opening = opening::of(reviewed, options, &spared);
        let parts = parts::listed(reviewed, options, &places, &spared, opening.news.is_some());
        let shown = |finding: &Finding| FindingView {
            id: finding.id.clone(),
            name: reviewed.memory.numbers.get(&finding.id).map(|number| format!("F{number}")),
            at: places.of_finding(finding),
            origin: words::origin(finding).map(str::to_owned),
            challenge: words::challenge(finding),
            also: words::also(finding),
        };
        Self {
            review: reviewed.id.clone(),
            opening,
            sections: parts::sections(review, &parts),
            parts,
            findings: review.findings.iter().map(shown).collect(),
            refuted: review.refuted.iter().filter(|_| options.all).map(shown).collect(),
            folds: folds::listed(review, options),
            gaps: gaps::of(review, options.all),
        }
    }
}

impl Engine {
    /// What to show of a review. Without rows it reads none of the change, so it is cheap to ask again after a mark.
    pub fn view(&self, request: &ViewRequest, control: &Control) -> Result<View> {
        let saved = self.saved_to_show(&request.review, control)?;
        if request.options.rows && !matches!(request.review, Which::Open(_)) {
            return self.view_of(&self.reopen(saved, control)?.reviewed, &request.options, control);
        }
        self.view_of(&self.recalled(saved, control), &request.options, control)
    }

    /// As [`Self::view`], of a review as this engine handed it out.
    pub fn view_of(&self, reviewed: &Reviewed, options: &ViewOptions, control: &Control) -> Result<View> {
        let is_known = |id: &&String| reviewed.review.parts.iter().any(|part| part.id == **id);
        if let Some(id) = options.parts.iter().find(|id| !is_known(id)) {
            let message = format!("the review has no part {id}. Use an id that it lists");
            return Err(Error::new(ErrorKind::NotFound, message));
        }
        let mut view = View::of(reviewed, options);
        if options.rows {
            self.fill(&mut view, reviewed, options, control)?;
        }
        Ok(view)
    }
}
