//! What plain code knows of a change, against which a model's word does not count.

use std::sync::LazyLock;

use regex::Regex;

use super::claims::has_marker;
use crate::base::text::indent;
use crate::lang::role::Role;
use crate::{Challenge, ChallengeState, Finding, Gate, LineRange, Part, Review, Side};

/// Ways to say that nothing changes but what the group names.
static ONLY: LazyLock<Regex> = LazyLock::new(|| {
    let only = "(?:only|just|merely|purely|solely|nothing but)";
    let verb = "(?:chang|touch|edit|updat|reword|rewrit|adjust|modif|affect|alter|fix|tid|clarif)[a-z]*";
    let filler = "(?:(?:the|a|an|some|its|few|code|to|in|of|two) )*";
    let what = "(comments?|docstrings?|docs|documentation|white ?space|formatting|tests?)";
    let ways = [
        format!("{only} {verb} {filler}{what}"),
        format!("{verb} (?:is |are )?(?:{only}|limited to|confined to) {filler}{what}"),
        format!("{only} {filler}{what} (?:[a-z]+ ){{0,3}}{verb}"),
        format!("{verb} {filler}{what} only"),
        format!("{what}-only (?:change|edit|commit|update)"),
        format!("no (code) (?:is |was |has )?{verb}"),
    ];
    Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)", ways.join("|"))).expect("a test compiles it")
});

/// Ways to say that the name in the group is not imported or defined, with no condition after it.
static UNBOUND: LazyLock<Regex> = LazyLock::new(|| {
    let name = "[`']?([A-Za-z_][A-Za-z0-9_]*)(?:\\(\\))?[`']?";
    let end = "(?: in (?:this|the) (?:file|module)| anywhere| here)?(?:$|[.,;:]| so | and )";
    let ways = [
        format!(
            "{name}(?:,? which| module| function| class)? (?:is|was) (?:used but |called but )?(?:not|never) (?:imported|defined){end}"
        ),
        format!("(?:[Mm]issing|[Nn]o) import (?:of|for) {name}{end}"),
        format!("(?:without importing|does not import|never imports) {name}{end}"),
        format!("{name} (?:is used |is called )?without (?:importing it|being imported|an import){end}"),
    ];
    Regex::new(&ways.join("|")).expect("a test compiles it")
});

/// Refutes a finding which says that a name is not imported or defined, if the resolver sees that it is.
pub(super) fn overrule(gate: &Gate, finding: &Finding) -> Option<Challenge> {
    let name = UNBOUND.captures(&finding.message)?.iter().skip(1).flatten().next()?.as_str();
    let path = finding.path.as_ref()?;
    let row = gate.lookup.binding(path, name)?;
    let (_, text) = gate.files(Side::Head).read(&path.to_string()).ok()?;
    // An import under a condition, or of a type alone, may well be missing when the code runs.
    let outline = gate.outline(path, &text, |_| false)?;
    let first = outline.imports.iter().find(|rows| rows.contains(&row)).map_or(row, |rows| rows.start);
    let is_plain = row < text.line_count() && indent(text.line(first)) == 0 && !text.line(first).contains(" type ");
    is_plain.then(|| Challenge {
        state: ChallengeState::Refuted,
        reason: format!("plain code sees that `{name}` is imported or defined at {path}:{}", row + 1),
        citations: Vec::new(),
    })
}

/// The plain fact that a sentence about `parts` denies, if it denies one.
pub(super) fn denied(gate: &Gate, review: &Review, sentence: &str, parts: &[&Part]) -> Option<String> {
    let sentence = sentence.to_lowercase();
    let said = ONLY.captures(&sentence).filter(|said| !sentence[..said.get_match().start()].ends_with("not "))?;
    let of_tests = said.iter().skip(1).flatten().any(|what| what.as_str().starts_with("test"));
    let counts = |range: &&LineRange| !of_tests || Role::of(&range.path) != Role::Test;
    let code = |part: &&Part| {
        let is_test =
            of_tests && !part.entities.is_empty() && part.entities.iter().all(|it| it.kind == crate::EntityKind::Test);
        let ranges = part.lines.iter().filter(counts).filter(|_| !part.is_confirmed() && !is_test);
        ranges.into_iter().find(|range| has_code(gate, review, range)).map(|range| range.path.clone())
    };
    let path = parts.iter().find_map(code)?;
    Some(format!("it says that no code changes, which the diff contradicts: see {path}"))
}

/// Whether these changed lines have anything but prose, comments and white space.
fn has_code(gate: &Gate, review: &Review, range: &LineRange) -> bool {
    let file = review.files.iter().find(|file| file.path == range.path);
    let Some(text) = file.and_then(|file| gate.changed_text(file, range.side).ok()) else { return false };
    let mut rows = range.from - 1..range.to.min(text.line_count());
    match gate.outline(&range.path, &text, |own| own.start < range.to && range.from <= own.end) {
        Some(outline) => rows.any(|row| outline.has_code(&text, row)),
        None if Role::of(&range.path) == Role::Docs => false,
        None => rows.map(|row| text.line(row)).any(|line| !line.trim().is_empty() && !has_marker(line)),
    }
}
