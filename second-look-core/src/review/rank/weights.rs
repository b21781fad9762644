//! The rank's numbers. `docs/contributing/evaluation.md` says how to fit them.

use crate::review::signals::traits::{COUNT, Values};

/// The weight of one trait of an added line.
pub(super) struct Weight {
    pub key: &'static str,
    /// What one unit of the trait adds to the logarithm of the line's chance of needing a fix.
    pub weight: f32,
    /// The trait's mean over real lines.
    pub typical: f32,
}

const fn row(key: &'static str, weight: f32, typical: f32) -> Weight {
    Weight { key, weight, typical }
}

/// Fitted to real defects, in the order of the traits.
pub(super) const FITTED: [Weight; COUNT] = [
    row("conditions", 0.45, 0.18),
    row("exits", 0.25, 0.09),
    row("calls", 0.25, 0.45),
    row("long-lines", 0.35, 2.13),
    row("nesting", 0.25, 0.96),
    row("own-names", 0.2, 0.37),
    row("rewrites", 0.25, 0.48),
    row("block", -0.1, 1.95),
    row("repeats", -0.25, 0.24),
    row("lookalikes", -0.25, 0.68),
    row("folded", -0.45, 0.14),
    row("strings", 0.3, 0.14),
    row("arithmetic", 0.25, 0.03),
    row("commented", 0.2, 0.12),
    row("declares", -0.3, 0.11),
    row("tested", 0.15, 0.17),
    row("size", -0.05, 2.11),
];

/// The weights alone.
pub(super) fn fitted() -> Values {
    FITTED.each_ref().map(|row| row.weight)
}

// The rest are set by judgement, on the same scale, since mined defects label only added lines.

/// Times the logarithm of the share of a part's changed lines that are added code.
pub(super) const DILUTION: f32 = 0.5;
/// The score of a part that adds no code.
pub(super) const ONLY_REMOVES: f32 = -1.5;
/// For a public entity that is removed, or a public function that is redeclared: what breaks is in
/// its callers.
pub(super) const BREAKS_CALLERS: f32 = 0.25;
/// Added to that, times the logarithm of the number of files that mention it, up to `MENTIONS_COUNTED`.
pub(super) const PER_MENTION: f32 = 0.1;
pub(super) const MENTIONS_COUNTED: u32 = 30;
/// The lines of such a part count as typical at least, if it has no more than `SMALL_PART`; and as
/// scoring this, if other files mention the entity too.
pub(super) const USED_ELSEWHERE: f32 = 0.6;
pub(super) const SMALL_PART: u32 = 8;
/// For any other public entity that is added or redeclared.
pub(super) const TOUCHES_PUBLIC: f32 = 0.1;
/// For a finding that is only a suggestion. Graver ones lead whatever their score.
pub(super) const SUGGESTION: f32 = 0.3;
/// For a part that takes outside input.
pub(super) const TAKES_INPUT: f32 = 0.4;

// A part's weight as the centre is the logarithm of its new lines' summed risk, plus these.

/// Added to that sum, so that one plain line weighs little less than two.
pub(super) const LEAST_LOGIC: f32 = 0.3;
/// Times the logarithm of the number of other parts that use it.
pub(super) const CENTRE_PER_USER: f32 = 1.2;
/// Times the logarithm of the lines of comments that it adds inside functions: authors explain what is hard.
pub(super) const CENTRE_PER_COMMENT: f32 = 0.7;
/// Times the logarithm of its lines' mean risk: once to find the heaviest part, and this often to find its rivals.
pub(super) const RIVAL_PER_RISK: f32 = 4.0;
/// For a rival, times what `USED_ELSEWHERE` adds to its score.
pub(super) const RIVAL_PER_CONTRACT: f32 = 2.0;
/// A rival that weighs less than the best by more than this is not taken for the centre.
pub(super) const RIVALS_WITHIN: f32 = 2.0;
