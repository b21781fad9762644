//! The fixed rule that orders parts and gives each its importance.

use super::centre;
use super::weights::{self, FITTED};
use crate::lang::role::Role;
use crate::review::signals::traits::{COUNT, Scored, Values};
use crate::review::signals::{Facts, Novelty};
use crate::{Importance, Severity};

/// New code is must review only with this many conditions for each of its first three functions.
const CONDITIONS_IN_NEW_CODE: usize = 3;

/// A change whose product code adds this many conditions has real logic, and so a part that must be reviewed.
const CONDITIONS_IN_REAL_LOGIC: usize = 2;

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
    pub lines: Vec<Scored>,
    /// The share of its score that is not fitted.
    fixed: f32,
    /// Its score is no lower than this, however plain its lines.
    least: f32,
    /// Whether it holds something that can go wrong unseen: logic, or a contract with other files.
    is_delicate: bool,
    conditions: usize,
    /// Whether it is new code that takes outside input.
    pub(super) takes_input: bool,
    /// Whether it edits code that was there, and adds no condition.
    pub(super) is_plumbing: bool,
    /// Whether it breaks a contract that other files rely on.
    is_relied_on: bool,
    /// What its outside input adds to its score.
    pub(super) input: f32,
    /// How many lines of comments it adds inside functions.
    pub(super) comments: u32,
    /// The other parts of product code whose changed lines use it, by index.
    pub(super) users: Vec<usize>,
    /// Whether it has a line that breaks the pattern of a fold.
    is_odd: bool,
}

/// How much likelier this line is to need a fix than a typical one.
pub(super) fn risk(line: &Scored, fitted: &Values) -> f32 {
    (0..COUNT).map(|index| fitted[index] * (line.values[index] - FITTED[index].typical)).sum::<f32>().exp()
}

/// What a part's public entities add to its score.
fn public_weight(facts: &Facts) -> f32 {
    let surface = facts.surface;
    if surface.breaks_callers {
        weights::BREAKS_CALLERS
            + weights::PER_MENTION * (surface.mentions.unwrap_or(0).min(weights::MENTIONS_COUNTED) as f32).ln_1p()
    } else if surface.added + surface.redeclared + surface.moved > 0 {
        weights::TOUCHES_PUBLIC
    } else {
        0.0
    }
}

/// A signature is the plainest of lines, yet other files rely on it.
fn least_with_callers(facts: &Facts) -> f32 {
    if facts.surface.mentions > Some(0) { weights::USED_ELSEWHERE + public_weight(facts) } else { public_weight(facts) }
}

impl Standing {
    pub(super) fn new(tier: Tier, facts: &Facts, changed: u32, finding: Option<Severity>, is_odd: bool) -> Self {
        // What is wholly folded has been judged by its summary.
        let folded = facts.folded_lines.iter().filter(|_| !facts.lines.is_empty());
        let lines: Vec<Scored> = facts.lines.iter().chain(folded).copied().collect();
        let code = lines.len() as f32;
        let dilution = ((code + 0.5) / (changed as f32 + 0.5)).ln();
        let size = if lines.is_empty() { weights::ONLY_REMOVES } else { weights::DILUTION * dilution };
        let input = if facts.input.is_some() { weights::TAKES_INPUT } else { 0.0 };
        let suggestion = if finding.is_some() { weights::SUGGESTION } else { 0.0 };
        let telling_conditions =
            if facts.novelty == Novelty::New { CONDITIONS_IN_NEW_CODE * facts.functions.clamp(1, 3) } else { 1 };
        let breaks_public = facts.surface.removed + facts.surface.redeclared > 0;
        Self {
            tier,
            lines,
            fixed: size + public_weight(facts) + suggestion + input,
            least: if facts.surface.breaks_callers && changed <= weights::SMALL_PART {
                least_with_callers(facts)
            } else {
                f32::MIN
            },
            is_odd,
            is_delicate: is_odd || breaks_public || facts.input.is_some() || facts.conditions >= telling_conditions,
            conditions: facts.conditions,
            takes_input: facts.input.is_some() && facts.novelty == Novelty::New,
            is_plumbing: facts.novelty == Novelty::Changed && facts.conditions == 0,
            is_relied_on: facts.surface.breaks_callers && facts.surface.mentions > Some(0),
            input,
            comments: facts.comments,
            users: Vec::new(),
        }
    }

    /// The weights were fitted to product code, so all that comes after it keeps the order of its files.
    pub(super) fn is_scored(&self) -> bool {
        self.tier <= Tier::ToRead(Role::Code)
    }

    pub(super) fn mean_risk(&self, fitted: &Values) -> f32 {
        match self.lines.len() {
            0 => 1.0,
            count => self.lines.iter().map(|line| risk(line, fitted)).sum::<f32>() / count as f32,
        }
    }

    /// How far the files that rely on it raise its score above that of its lines.
    pub(super) fn lift(&self, fitted: &Values) -> f32 {
        if self.is_relied_on { (self.least - self.mean_risk(fitted).ln() - self.fixed).max(0.0) } else { 0.0 }
    }

    /// The logarithm of how much likelier a line of this part is to need a fix than a typical line.
    fn score(&self, fitted: &Values) -> f32 {
        rounded((self.mean_risk(fitted).ln() + self.fixed).max(self.least))
    }
}

/// In thousandths, so that the last bits of a platform's logarithm decide no order.
pub(super) fn rounded(value: f32) -> f32 {
    (value * 1000.0).round()
}

/// The parts' indexes in reading order, each with its importance.
pub(crate) fn order(standings: &[Standing], fitted: &Values) -> Vec<(usize, Importance)> {
    let score = |standing: &Standing| if standing.is_scored() { standing.score(fitted) } else { 0.0 };
    let scores: Vec<f32> = standings.iter().map(score).collect();
    let mut indexes: Vec<usize> = (0..standings.len()).collect();
    let stretch = |index: usize| (standings[index].tier, !standings[index].is_odd);
    indexes.sort_by(|&a, &b| stretch(a).cmp(&stretch(b)).then(scores[b].total_cmp(&scores[a])));

    let from = indexes.partition_point(|&index| stretch(index) < (Tier::ToRead(Role::Code), true));
    let to = indexes.partition_point(|&index| standings[index].is_scored());
    centre::arrange(&mut indexes[from..to], most_must_review(standings).saturating_sub(from), standings, fitted);
    let mut must = must_review(&indexes, standings);
    let conditions = |index: &usize| standings[*index].conditions;
    let has_logic = indexes[..to].iter().map(conditions).sum::<usize>() >= CONDITIONS_IN_REAL_LOGIC;
    let has_risk = |index: &usize| {
        standings[*index].takes_input || standings[*index].is_relied_on || has_logic && conditions(index) > 0
    };
    if let Some(first) = indexes[..to].iter().position(has_risk).filter(|_| must == 0) {
        indexes[..=first].rotate_right(1);
        must = 1;
    }
    let importance = |place: usize, index: usize| match standings[index].tier {
        _ if place < must => Importance::MustReview,
        Tier::MustFix | Tier::Grave(_) | Tier::ShouldFix | Tier::ToRead(_) => Importance::WorthReviewing,
        _ => Importance::Context,
    };
    indexes.into_iter().enumerate().map(|(place, index)| (index, importance(place, index))).collect()
}

/// How many parts are must review: the longest start of the order that ends in a part that calls for it,
/// in which at least half do. So a harmless change has none.
fn must_review(order: &[usize], standings: &[Standing]) -> usize {
    let (mut calling, mut must) = (0, 0);
    for (place, standing) in order.iter().map(|&index| &standings[index]).take(most_must_review(standings)).enumerate()
    {
        if standing.tier <= Tier::ShouldFix || standing.tier == Tier::ToRead(Role::Code) && standing.is_delicate {
            calling += 1;
            must = if calling * 2 > place { place + 1 } else { must };
        }
    }
    must
}

fn most_must_review(standings: &[Standing]) -> usize {
    standings.len().div_ceil(3)
}
