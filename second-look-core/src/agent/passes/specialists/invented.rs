//! Finds the files and functions that findings name and the repository does not have.

use super::Reported;
use crate::agent::passes::names::{Names, holds, is_source_file};
use crate::{Gate, Side};

pub(super) struct Invented<'a> {
    seen: &'a Names,
    /// In nothing that the model was shown, and in no file of the head.
    names: Vec<String>,
}

impl<'a> Invented<'a> {
    pub fn among(gate: &Gate, findings: &[Reported], seen: &'a Names) -> Self {
        let strangers = findings.iter().flat_map(prose).flat_map(|text| seen.strangers(text)).collect();
        Self { seen, names: gate.files(Side::Head).lacking(strangers, holds) }
    }

    /// Those that a finding has anywhere. Its advice may rightly name a library's function, or a new one.
    pub fn named_by(&self, reported: &Reported) -> Vec<String> {
        let mut names: Vec<String> = prose(reported).into_iter().flat_map(|text| self.within(text)).collect();
        names.sort();
        names.dedup();
        names
    }

    /// Whether a finding reasons from one: its message has any, or its argument has a file or what its fix calls.
    pub fn bears(&self, reported: &Reported) -> bool {
        let is_in_fix = |name: &str| reported.fix.as_ref().is_some_and(|fix| holds(&fix.replacement, name));
        let mut argued = [&reported.trigger, &reported.consequence].into_iter().flat_map(|text| self.within(text));
        !self.within(&reported.message).is_empty() || argued.any(|name| is_source_file(&name) || is_in_fix(&name))
    }

    fn within(&self, text: &str) -> Vec<String> {
        self.seen.strangers(text).into_iter().filter(|name| self.names.contains(name)).collect()
    }
}

fn prose(reported: &Reported) -> [&String; 5] {
    [&reported.message, &reported.trigger, &reported.consequence, &reported.verify, &reported.action]
}
