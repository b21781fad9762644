//! Picks the few lines of a larger part to read before its others.

use std::collections::BTreeMap;

use super::measure::Measure;
use super::order::{Tier, risk, rounded};
use super::weights;
use crate::lang::examined::Examined;
use crate::lang::role::Role;
use crate::review::row_map::At;
use crate::review::signals::does;
use crate::review::signals::traits::Values;
use crate::{Focus, Part, Side};

/// A part with fewer lines to read is taken in at a glance.
const LARGER: u32 = 4;
/// A part with this many has its riskiest line read first, however plain that is beside the rest of the change.
const LARGE: u32 = 10;
/// More lines than this are no longer a few.
const MOST: u32 = 20;

/// A line to read first. One that is picked for its risk alone has nothing to say yet.
type Picked<'m> = (At, Option<&'m str>);

/// Each part's lines to read first, the most pressing first: those that stand out, and then those that are in the
/// riskiest third of the change's new code.
pub(super) fn pick<'m>(measures: &'m [Measure], fitted: &Values) -> Vec<Vec<Picked<'m>>> {
    let by_risk = |measure: &Measure| {
        let is_code = measure.role == Role::Code && measure.tier <= Tier::ToRead(Role::Code);
        let lines = measure.facts.lines.iter().filter(|_| is_code);
        let mut lines: Vec<(u32, At)> =
            lines.map(|line| (rounded(risk(line, fitted)) as u32, (line.file, Side::Head, line.row))).collect();
        lines.sort_by_key(|&(risk, _)| std::cmp::Reverse(risk));
        lines
    };
    let lines: Vec<_> = measures.iter().map(by_risk).collect();
    let mut risks: Vec<u32> = lines.iter().flatten().map(|&(risk, _)| risk).collect();
    risks.sort_unstable();
    let least = risks.iter().rev().nth(risks.len() / 3).copied().unwrap_or(0);
    let of = |(measure, lines): (&'m Measure, Vec<(u32, At)>)| {
        let count = lines.partition_point(|&(risk, _)| risk >= least).max(usize::from(measure.unfolded >= LARGE));
        let risky = lines.into_iter().take(count).map(|(_, at)| (at, None));
        let mut seen = foldhash::HashSet::default();
        let all = measure.pointed.iter().map(|(at, why)| (*at, Some(why.as_str()))).chain(risky);
        let most = if measure.unfolded < LARGER { 0 } else { MOST.min(measure.unfolded / 3) };
        all.filter(|(at, _)| seen.insert(*at)).take(most as usize).collect()
    };
    measures.iter().zip(lines).map(of).collect()
}

/// Gives each part its focus.
pub(crate) fn focus(parts: &mut [Part], measures: &[Measure], files: &[Examined<'_>]) {
    for ((part, measure), picked) in parts.iter_mut().zip(measures).zip(pick(measures, &weights::fitted())) {
        let by_place: BTreeMap<At, (usize, Option<&str>)> =
            picked.into_iter().enumerate().map(|(place, (at, why))| (at, (place, why))).collect();
        let by_place = Vec::from_iter(by_place);
        // Lines that follow each other are one range, and the most pressing speaks for it.
        let runs = by_place.chunk_by(|(a, _), (b, _)| (a.0, a.1, a.2 + 1) == *b);
        let range = |run: &[(At, (usize, Option<&str>))]| {
            let &((file, side, row), (_, why)) = run.iter().min_by_key(|(_, (place, _))| *place)?;
            let why = why.map_or_else(|| does(&files[file], row, measure.facts.hides), str::to_owned);
            let from = run[0].0.2 + 1;
            Some(Focus { path: files[file].file.path.clone(), side, from, to: from + run.len() as u32 - 1, why })
        };
        let mut focus: Vec<Focus> = runs.filter_map(range).collect();
        focus.sort_by_cached_key(|range| part.paths.iter().position(|path| *path == range.path));
        part.focus = focus;
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::diffed;
    use crate::{Review, Side};

    fn focus(review: &Review) -> Vec<(Side, u32, u32, &str)> {
        let all = review.parts.iter().flat_map(|part| &part.focus);
        all.map(|lines| (lines.side, lines.from, lines.to, lines.why.as_str())).collect()
    }

    const SHIP: &str = "+def ship(order):\n+    a = 1\n+    b = 2\n+    c = 3\n\
        +    if order.weight > limit(order.zone) and not order.express:\n+        d = 4\n\
        +    e = 5\n+    return post(order, rate(order.zone, a, b))";

    #[test]
    fn the_riskiest_third_is_read_first_with_what_it_does() {
        let expected = [(Side::Head, 5, 5, "adds a condition"), (Side::Head, 8, 8, "returns a value")];
        assert_eq!(focus(&diffed(&[("a.py", SHIP)])), expected);
    }

    #[test]
    fn small_parts_tests_and_docs_have_none() {
        let small = " def f(a):\n+    if a:\n+        go(a)\n     stop()";
        assert_eq!(focus(&diffed(&[("a.py", small), ("tests/test_a.py", SHIP), ("a.md", SHIP)])), []);
    }

    #[test]
    fn no_piece_of_a_hidden_value_is_quoted() {
        let body = ["MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"; 2].join("\n+");
        let last = "Zk3vX9wLp2RtY7uNc4HdJ6sAe1GfB0oKiM8q";
        let key = format!("+-----BEGIN {0}-----\n+{body}\n+{last}=\n+-----END {0}-----\n", "PRIVATE KEY");
        let review = diffed(&[("deploy", &format!("{key}{}", "+\n".repeat(12)))]);
        assert!(!focus(&review).is_empty());
        assert!(!serde_json::to_string(&review).unwrap().contains(&last[..12]));
    }

    #[test]
    fn a_grave_edit_comes_before_any_risk() {
        let diff = " def pay(n):\n-    if n < 0:\n-        raise ValueError(n)\n     charge(n)\n\
            +    # Tell them,\n+    # at once.\n+    log(n)\n+    mail(n.payer, text(n))";
        let review = diffed(&[("a.py", diff)]);
        assert_eq!(focus(&review), [(Side::Base, 2, 2, "removes a guard"), (Side::Head, 6, 6, "calls `mail`")]);
    }

    #[test]
    fn folded_lines_are_never_read_first() {
        let step = |n| format!("-    if ok(clock.utcnow(), {n}): go({n})\n+    if ok(clock.aware(), {n}): go({n})\n");
        let plain: String = (0..9).map(|n| format!("+    {} = {n}\n", "x".repeat(n + 1))).collect();
        let steps = (0..12).map(step).collect::<Vec<_>>().join("     pause()\n");
        let review = diffed(&[("a.py", &format!(" def f():\n{steps}     pause()\n{plain}"))]);
        let folded = &review.folds[0].lines;
        assert!(!focus(&review).is_empty());
        for (side, from, to, _) in focus(&review) {
            assert!(folded.iter().all(|lines| lines.side != side || lines.to < from || to < lines.from), "{from}");
        }
    }
}
