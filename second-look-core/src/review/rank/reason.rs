//! Says in one line why a part stands where it does.

use super::order::public_weight;
use super::weights::FITTED;
use crate::review::signals::Facts;
use crate::review::signals::traits::CONDITIONS;
use crate::{Noise, NoiseState, Signal};

/// A reason names at most this many signals.
const CITED: usize = 3;

/// The key of the signal of a line that breaks the pattern of a fold.
pub(super) const ODD: &str = "odd-one-out";

/// The traits that tell a reader what to look for. Another is cited only where there is nothing else to say.
const TELLING_TRAITS: [&str; 2] = ["conditions", "nesting"];

/// The signal that says that a part has findings. `rule` is that of the gravest.
pub(super) fn finding_signal(rule: &str, count: usize) -> Signal {
    let text =
        if count == 1 { format!("has a finding ({rule})") } else { format!("has {count} findings ({rule} first)") };
    Signal { key: "findings".to_owned(), text, value: Some(count as u32) }
}

pub(super) fn noise_signal(noise: &Noise) -> Signal {
    let label = noise.label;
    let state = if noise.state == NoiseState::Confirmed { "confirmed" } else { "claimed" };
    Signal { key: "noise".to_owned(), text: format!("{label} ({state})"), value: None }
}

/// The texts of the signals that weighed most. `leads` is whether the part is in the first half of the
/// code to read: a reason then cites what raised the part, and otherwise what moved it either way.
pub(super) fn reason(facts: &Facts, leads: bool) -> String {
    let text = |key: &str| facts.signals.iter().find(|signal| signal.key == key).map(|signal| signal.text.as_str());
    let mut cited: Vec<&str> = ["noise", "findings", ODD].into_iter().filter_map(text).collect();
    cited.extend(facts.grave.iter().map(|grave| grave.text.as_str()));
    // Most parts are changed code, which is not worth saying after something graver.
    let is_bare = cited.is_empty();
    let what = facts.signals.first().map(|what| what.text.as_str());
    cited.extend(what.filter(|&what| is_bare || what != "changed code"));
    if facts.restates {
        return cited.join("; ");
    }

    let (mut weighed, mut slight): (Vec<(f32, &str)>, Vec<_>) = Default::default();
    for (index, row) in FITTED.iter().enumerate() {
        let mean = facts.lines.iter().map(|line| line.values[index]).sum::<f32>() / facts.lines.len().max(1) as f32;
        // A trait that the part has less of than usual is not something that its signal could say.
        let pull = row.weight * (mean - row.typical).max(0.0);
        // Conditions are why a part is must review, however few they are.
        let pull = if index == CONDITIONS { pull.max(0.2) } else { pull };
        let list = if TELLING_TRAITS.contains(&row.key) { &mut weighed } else { &mut slight };
        list.extend(text(row.key).map(|text| (if leads { pull } else { pull.abs() }, text)));
    }
    let public = public_weight(facts);
    weighed.extend(
        ["public-removed", "public-redeclared", "public-added", "public-moved"]
            .into_iter()
            .find_map(text)
            .map(|text| (public, text)),
    );
    if facts.surface.breaks_callers && facts.surface.mentions > Some(0) {
        weighed.extend(text("mentions").map(|text| (public, text)));
    }
    let strongest_first = |mut signals: Vec<(f32, _)>| {
        signals.sort_by(|a, b| b.0.total_cmp(&a.0));
        signals.into_iter().filter(|&(pull, _)| pull > 0.0).map(|(_, text)| text)
    };
    cited.extend(strongest_first(weighed));
    if is_bare && cited.len() < 2 {
        cited.extend(strongest_first(slight).next());
    }
    cited.truncate(CITED);
    cited.join("; ")
}
