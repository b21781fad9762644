//! The engine's words, and those that name a command.

use second_look_engine::Finding;
pub use second_look_engine::words::*;

/// What a finding says beyond its message, each with its label. Unless `all`, an upheld one does not say why it was.
pub fn advice(finding: &Finding, all: bool) -> impl Iterator<Item = (&'static str, String)> {
    let fix = finding.fix.as_ref().map(|_| "There is a checked fix: `second-look fix` previews it.".to_owned());
    let all = [
        ("Why", Some(finding.why.clone())),
        ("Then", finding.consequence.clone()),
        ("Check", Some(finding.check.clone())),
        ("Do", Some(finding.action.clone())),
        ("Also", also(finding)),
        ("Retest", challenge(finding).filter(|_| all || !finding.is_upheld())),
        ("Fix", fix),
    ];
    all.into_iter().filter_map(|(label, text)| Some((label, text.filter(|text| !text.is_empty())?)))
}

/// A finding's message, and then whose it is if it is a model's.
pub fn with_origin(finding: &Finding) -> String {
    origin(finding).map_or(finding.message.clone(), |origin| format!("{} ({origin})", finding.message))
}
