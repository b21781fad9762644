//! The fixed rule that orders parts and gives each its importance.

use super::weights::{self, FITTED};
use crate::role::Role;
use crate::signals::Facts;
use crate::signals::traits::{COUNT, Values};
use crate::{Importance, Severity};

/// New code is must review only with at least this many conditions.
const CONDITIONS_IN_NEW_CODE: usize = 3;

/// Which stretch of the order a part is in, whatever its score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    MustFix,
    /// With the level of its gravest edit.
    Grave(usize),
    ShouldFix,
    ToRead(Role),
    Context(Role),
    ClaimedNoise,
    ConfirmedNoise,
}

/// All that the rule looks at in one part.
#[derive(Clone)]
pub(crate) struct Standing {
    pub(super) tier: Tier,
    /// The traits of each added line of code, by row.
    pub lines: Vec<(u32, Values)>,
    /// The share of its score that is not fitted.
    fixed: f32,
    /// Whether it holds something that can go wrong unseen: logic, or a contract with other files.
    is_delicate: bool,
}

/// What a part's public entities add to its score.
pub(super) fn public_weight(facts: &Facts) -> f32 {
    let surface = facts.surface;
    if surface.removed + surface.redeclared > 0 {
        weights::BREAKS_PUBLIC
            + weights::PER_MENTION * (surface.mentions.unwrap_or(0).min(weights::MENTIONS_COUNTED) as f32).ln_1p()
    } else if surface.added > 0 {
        weights::ADDS_PUBLIC
    } else {
        0.0
    }
}

impl Standing {
    pub(super) fn new(tier: Tier, facts: &Facts, changed: u32, finding: Option<Severity>) -> Self {
        let code = facts.lines.len() as f32;
        let size = if facts.lines.is_empty() {
            weights::ONLY_REMOVES
        } else {
            weights::DILUTION * ((code + 0.5) / (changed as f32 + 0.5)).ln()
        };
        let suggestion = if finding.is_some() { weights::SUGGESTION } else { 0.0 };
        let conditions =
            facts.signals.iter().find(|signal| signal.key == "conditions").and_then(|signal| signal.value).unwrap_or(0)
                as usize;
        let is_new = facts.signals.iter().any(|signal| signal.key == "new");
        let breaks_public = facts.surface.removed + facts.surface.redeclared > 0;
        Self {
            tier,
            lines: facts.lines.clone(),
            fixed: size + public_weight(facts) + suggestion,
            is_delicate: breaks_public || conditions >= if is_new { CONDITIONS_IN_NEW_CODE } else { 1 },
        }
    }

    /// The logarithm of how much likelier a line of this part is to need a fix than a typical line.
    fn score(&self, fitted: &[f32; COUNT]) -> f32 {
        let risk = |(_, values): &(u32, Values)| {
            (0..COUNT).map(|index| fitted[index] * (values[index] - FITTED[index].typical)).sum::<f32>().exp()
        };
        let mean = if self.lines.is_empty() {
            1.0
        } else {
            self.lines.iter().map(risk).sum::<f32>() / self.lines.len() as f32
        };
        // Rounded, so that the last bits of a platform's logarithm decide no order.
        ((mean.ln() + self.fixed) * 1000.0).round()
    }
}

/// The parts' indexes in reading order, each with its importance.
pub(crate) fn order(standings: &[Standing], fitted: &[f32; COUNT]) -> Vec<(usize, Importance)> {
    // The weights were fitted to product code, so all else keeps the order of its files.
    let score =
        |standing: &Standing| if standing.tier <= Tier::ToRead(Role::Code) { standing.score(fitted) } else { 0.0 };
    let scores: Vec<f32> = standings.iter().map(score).collect();
    let mut indexes: Vec<usize> = (0..standings.len()).collect();
    indexes.sort_by(|&a, &b| standings[a].tier.cmp(&standings[b].tier).then(scores[b].total_cmp(&scores[a])));

    let most = standings.len().div_ceil(3);
    let importance = |(place, index): (usize, usize)| {
        let standing = &standings[index];
        let importance = match standing.tier {
            Tier::MustFix | Tier::Grave(_) | Tier::ShouldFix if place < most => Importance::MustReview,
            Tier::ToRead(Role::Code) if place < most && standing.is_delicate => Importance::MustReview,
            Tier::MustFix | Tier::Grave(_) | Tier::ShouldFix | Tier::ToRead(_) => Importance::WorthReviewing,
            _ => Importance::Context,
        };
        (index, importance)
    };
    let mut ordered: Vec<(usize, Importance)> = indexes.into_iter().enumerate().map(importance).collect();
    ordered.sort_by_key(|&(_, importance)| importance);
    ordered
}
