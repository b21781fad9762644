//! The plain rules on tests, code and text. Each is one file, and one line of [`CHECKS`].

mod code;
mod marks;
mod site;
mod test;
#[cfg(test)]
mod testing;
mod text;
mod whole;

use marks::Mark;
pub(crate) use marks::cap;
use serde::{Deserialize, Serialize};
use site::Site;
use whole::Whole;

use crate::checks::outcome::{Hit, Outcome, Proven, Rule};
use crate::checks::{folds, lockfile, noise, secrets};
use crate::lang::examined::{Examined, Trees};
use crate::lang::names::Names;
use crate::{Cancel, FileContent, Result, Side};

static CHECKS: &[&Check] = &[
    &test::deleted::CHECK,
    &test::focused::CHECK,
    &test::no_longer_run::CHECK,
    &test::skipped::CHECK,
    &test::vacuous::CHECK,
    &test::weakened::CHECK,
    &code::moved_file::CHECK,
    &code::stale_call::CHECK,
    &code::stale_name::CHECK,
    &code::suppression::CHECK,
    &text::conflict_marker::CHECK,
    &text::hidden_character::CHECK,
];

/// How one rule looks at a change.
struct Check {
    rule: &'static Rule,
    /// What it objects to on one side's changed rows. A mark in the head is a finding unless the
    /// base had it too.
    marks: fn(&Site<'_>) -> Vec<Mark>,
    /// The findings that take all files to see.
    settle: fn(&Whole<'_>) -> Result<Vec<Hit>>,
}

impl Check {
    const fn of(rule: &'static Rule) -> Self {
        Self { rule, marks: |_| Vec::new(), settle: |_| Ok(Vec::new()) }
    }
}

/// The names of the plain rules.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    let checks = CHECKS.iter().map(|check| check.rule).chain([&folds::MISSED_EDIT]);
    checks.chain(noise::RULES.iter().chain(lockfile::RULES).copied()).chain(secrets::rules()).map(|rule| rule.name)
}

/// Stores the rule of a [`Mark`] as its name.
pub(crate) mod by_name {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use super::{CHECKS, Rule};

    pub fn serialize<S: Serializer>(rule: &Rule, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(rule.name)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<&'static Rule, D::Error> {
        let name = <&str>::deserialize(deserializer)?;
        CHECKS.iter().map(|check| check.rule).find(|rule| rule.name == name).ok_or_else(|| de::Error::custom(name))
    }
}

/// What one file showed.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Evidence {
    /// For each of [`CHECKS`].
    marks: Vec<Vec<Mark>>,
}

impl Evidence {
    /// What an earlier review found, in which the file may have had another index.
    pub fn recalled(mut self, examined: &Examined<'_>) -> Self {
        self.marks.iter_mut().flatten().for_each(|mark| mark.hit.place.file = examined.index);
        self
    }
}

/// Looks at one file while its trees are at hand.
pub(crate) fn examine(examined: &Examined<'_>, trees: &Trees) -> Evidence {
    if examined.excluded || !matches!(examined.file.content, FileContent::Text | FileContent::Excerpt) {
        return Evidence::default();
    }
    let sites = Side::BOTH.map(|side| Site::new(examined, trees, side));
    Evidence { marks: CHECKS.iter().map(|check| sites.iter().flatten().flat_map(check.marks).collect()).collect() }
}

/// Draws the findings from the evidence of all files.
pub(crate) fn settle(
    files: &[Examined<'_>],
    mut evidence: Vec<Evidence>,
    proven: &[Proven],
    names: &Names,
    cancel: &Cancel,
    outcome: &mut Outcome,
) -> Result<()> {
    secrets::drop_moved(files, outcome);
    let whole = Whole::new(files, proven, names, cancel);
    for (index, check) in CHECKS.iter().enumerate() {
        cancel.check()?;
        let found = evidence.iter_mut().filter_map(|evidence| evidence.marks.get_mut(index)).flat_map(std::mem::take);
        outcome.hits.extend(marks::new_hits(found.collect()));
        outcome.hits.extend((check.settle)(&whole)?);
    }
    outcome.notes.extend(whole.notes.into_inner());
    Ok(())
}

/// Names for a message, as in "`a`, `b` and 3 more".
pub(crate) fn listed(names: &[&str]) -> String {
    let shown = |name: &str| if name.contains('"') { name.to_owned() } else { format!("`{name}`") };
    match names {
        [] => String::new(),
        [only] => shown(only),
        [first, second] => format!("{} and {}", shown(first), shown(second)),
        [first, second, rest @ ..] => format!("{}, {} and {} more", shown(first), shown(second), rest.len()),
    }
}
