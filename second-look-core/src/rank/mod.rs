//! Gives each part its place in the reading order, its importance and its reason.

pub(crate) mod joined;
pub(crate) mod order;
mod reason;
#[cfg(test)]
mod tests;
pub(crate) mod weights;

use order::{Standing, Tier};

use crate::examined::Examined;
use crate::outcome::Hit;
use crate::parts::Draft;
use crate::role::Role;
use crate::signals::Facts;
use crate::{Importance, NoiseState, Severity, Side, Signal};

/// What ranking made of one part.
pub(crate) struct Ranked {
    /// In the reading order, from 0.
    pub place: usize,
    pub importance: Importance,
    pub reason: String,
    pub signals: Vec<Signal>,
}

/// What the rule needs of each part. `findings` holds the severity of each part's gravest finding.
pub(crate) fn standings(
    drafts: &[Draft<'_>],
    files: &[Examined<'_>],
    facts: &[Facts],
    findings: impl IntoIterator<Item = Option<Severity>>,
) -> Vec<Standing> {
    let has_substance = |draft: &Draft<'_>, facts: &Facts| {
        // A file with no lines, such as a binary one, can hold anything.
        facts.removed > 0
            || facts.adds_code
            || facts.only_imports
            || draft.rows.is_empty() && files[draft.files[0]].file.status() != crate::FileStatus::Deleted
    };
    let changes_product = drafts
        .iter()
        .zip(facts)
        .any(|(draft, facts)| draft.role == Role::Code && !draft.sinks() && has_substance(draft, facts));
    let standing = |((draft, facts), finding): ((&Draft<'_>, &Facts), Option<Severity>)| {
        let is_to_read = match draft.role {
            _ if files[draft.files[0]].excluded || !has_substance(draft, facts) => false,
            Role::Code | Role::Configuration => true,
            // A changed expectation is a claim about behaviour. A new test backs the code beside it.
            Role::Test => facts.removed > 0 || !changes_product,
            Role::Docs => false,
        };
        let tier = match (finding, facts.grave.first(), &draft.noise) {
            (Some(Severity::MustFix), ..) => Tier::MustFix,
            (_, Some(grave), _) => Tier::Grave(grave.level),
            (Some(Severity::ShouldFix), ..) => Tier::ShouldFix,
            (.., Some(noise)) if noise.sinks() && noise.state == NoiseState::Confirmed => Tier::ConfirmedNoise,
            (.., Some(noise)) if noise.sinks() => Tier::ClaimedNoise,
            _ if is_to_read || finding.is_some() => Tier::ToRead(draft.role),
            _ => Tier::Context(draft.role),
        };
        Standing::new(tier, facts, draft.count(Side::Base) + draft.count(Side::Head), finding)
    };
    drafts.iter().zip(facts).zip(findings).map(standing).collect()
}

/// Each part's rank, by the part's index.
pub(crate) fn rank(drafts: &[Draft<'_>], standings: &[Standing], facts: Vec<Facts>, hits: &[Vec<&Hit>]) -> Vec<Ranked> {
    let mut places: Vec<(usize, (usize, Importance))> =
        order::order(standings, &weights::FITTED.each_ref().map(|row| row.weight)).into_iter().enumerate().collect();
    places.sort_by_key(|&(_, (index, _))| index);
    let code = standings.iter().filter(|standing| standing.tier <= Tier::ToRead(Role::Code)).count();
    let ranked = |((place, (index, importance)), mut facts): ((usize, (usize, Importance)), Facts)| {
        facts.signals.extend(hits[index].first().map(|hit| reason::finding_signal(hit.rule.name, hits[index].len())));
        facts.signals.extend(drafts[index].noise.as_ref().map(reason::noise_signal));
        Ranked { place, importance, reason: reason::reason(&facts, place * 2 < code), signals: facts.signals }
    };
    places.into_iter().zip(facts).map(ranked).collect()
}
