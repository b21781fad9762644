//! Says in one line why a part stands where it does.

use crate::base::text::counted;
use crate::review::signals::Facts;
use crate::{Noise, NoiseState, Signal};

/// A reason says at most this many things.
const CITED: usize = 3;

/// The key of the signal of a line that breaks the pattern of a fold.
pub(super) const ODD: &str = "odd-one-out";

/// What a part is, where that goes without saying once its change is said.
const PLAIN: [&str; 5] = ["changed code", "new code", "removed code", "changed configuration", "changed imports"];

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

/// What is gravest in a part, what it changes, and what rests on it. `users` is how many other parts use it.
pub(super) fn reason(facts: &Facts, users: usize) -> String {
    let text = |key: &str| facts.signals.iter().find(|signal| signal.key == key).map(|signal| signal.text.as_str());
    let mut cited: Vec<&str> = ["noise", "findings", ODD].into_iter().filter_map(text).collect();
    cited.extend(facts.grave.iter().map(|grave| grave.text.as_str()));
    let said = facts.said.phrases(!facts.grave.is_empty());
    let is_bare = cited.is_empty() && said.is_empty();
    let what = facts.signals.first().map(|what| what.text.as_str());
    let each = what.into_iter().flat_map(|what| what.split(", "));
    cited.extend(match each.clone().any(|one| PLAIN.contains(&one)) && !is_bare {
        true => each.clone().find(|one| one.starts_with("moved ")),
        false => what,
    });
    cited.extend(said);

    let is_mentioned = facts.surface.breaks_callers && facts.surface.mentions > Some(0) && !facts.restates;
    let used = (users > 0).then(|| format!("used by {}", counted(users, "other part")));
    let rests = text("mentions").filter(|_| is_mentioned).or(used.as_deref());
    cited.truncate(CITED - usize::from(rests.is_some()));
    cited.extend(rests);
    cited.join("; ")
}
