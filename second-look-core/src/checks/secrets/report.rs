//! Makes findings of the secrets that a change adds.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Masker, Secret, Source, ahead, assignment, private_key, url};
use crate::checks::lockfile;
use crate::checks::outcome::{Note, Outcome, Place};
use crate::lang::examined::Examined;
use crate::lang::role::Role;
use crate::{Severity, Side};

/// A comment with one of these accepts the secrets on its line. The others are other scanners'.
const ACCEPTED: &[&str] =
    &["second-look: allow-secret", "gitleaks:allow", "pragma: allowlist secret", "trufflehog:ignore"];
const COMMENT_SIGNS: &[&str] = &["#", "//", "/*", "--", ";"];
/// How far after a value its comment may end.
const COMMENT_BYTES: usize = 300;
const TEMPLATE_WORDS: &[&str] = &["example", "sample", "template", "dist", "defaults"];

/// The `secret/…` findings on a file's added lines.
pub(crate) fn examine(examined: &Examined<'_>, masker: &Masker) -> Outcome {
    let mut outcome = Outcome::default();
    if !examined.file.head.as_ref().is_some_and(|head| masker.may_report(head)) {
        return outcome;
    }
    let mut added = likely(examined, Side::Head);
    let Some(text) = examined.file.text(Side::Head).filter(|_| !added.is_empty()) else { return outcome };
    let known = removed_values(examined);
    added.retain(|(_, secret)| !known.contains(&secret.value(text.as_str())));
    let name = examined.file.path.lower_name();
    let is_template = name.contains("env")
        && name.split(['.', '-', '_']).any(|word| TEMPLATE_WORDS.contains(&word))
        && examined.language.is_none();
    let is_lockfile = lockfile::is_lockfile(&examined.file.path);
    for (row, secret) in added {
        let place = Place::row(examined.index, Side::Head, row);
        let is_guess = [&assignment::RULE, &url::RULE].iter().any(|rule| rule.name == secret.rule.name);
        let is_key = secret.rule.name == private_key::NAME;
        let first_row = text.row_of(secret.pieces[0].start);
        let after = secret.pieces.last().map_or("", |piece| ahead(text.as_str(), piece.end, COMMENT_BYTES));
        // A key's own lines can hold no comment, so the two above its body and the one below count.
        let above =
            if is_key { ahead(text.rows(first_row.saturating_sub(2)..first_row), 0, COMMENT_BYTES) } else { "" };
        if after.lines().take(if is_key { 2 } else { 1 }).chain(above.lines()).any(accepts) {
            outcome
                .notes
                .push(Note { place, text: format!("line {} holds {}, which a comment accepts", row + 1, secret.what) });
        } else if is_template {
            let text =
                format!("line {} holds what looks like {}; an example file is not reported", row + 1, secret.what);
            outcome.notes.extend((!is_guess).then_some(Note { place, text }));
        } else if !(is_lockfile && secret.rule.name == assignment::RULE.name) {
            let mut hit = secret.rule.hit(place, "", format!("the change adds {}", secret.what));
            hit.severity = secret.severity.unwrap_or(hit.severity);
            // Tests and manuals are full of keys and passwords that guard nothing.
            let is_made_up = examined.role == Role::Test
                || examined.role == Role::Docs && !is_key
                || examined.noise.as_ref().is_some_and(|noise| !noise.sinks());
            if is_made_up && (is_guess || is_key || hit.severity != Severity::MustFix) {
                hit.severity = Severity::Suggestion;
            }
            outcome.hits.push(hit);
        }
    }
    outcome
}

/// Takes back the findings on values that the change removes from another file.
pub(crate) fn drop_moved(files: &[Examined<'_>], outcome: &mut Outcome) {
    let is_secret = |name: &str| name.starts_with("secret/");
    let with_hits: HashSet<usize> =
        outcome.hits.iter().filter(|hit| is_secret(hit.rule.name)).map(|hit| hit.place.file).collect();
    if with_hits.is_empty() {
        return;
    }
    let removed: HashSet<String> = files.iter().flat_map(removed_values).collect();
    let mut only_moved: HashMap<(usize, u32), bool> = HashMap::new();
    for examined in with_hits.into_iter().map(|index| &files[index]).filter(|_| !removed.is_empty()) {
        let text = examined.file.text(Side::Head).map_or("", |text| text.as_str());
        for (row, secret) in likely(examined, Side::Head) {
            *only_moved.entry((examined.index, row)).or_insert(true) &= removed.contains(&secret.value(text));
        }
    }
    let is_moved = |place: Place| place.row.is_some_and(|(_, row)| only_moved.get(&(place.file, row)) == Some(&true));
    outcome.hits.retain(|hit| !(is_secret(hit.rule.name) && is_moved(hit.place)));
}

fn removed_values(examined: &Examined<'_>) -> HashSet<String> {
    let text = examined.file.text(Side::Base).map_or("", |text| text.as_str());
    likely(examined, Side::Base).iter().map(|(_, secret)| secret.value(text)).collect()
}

/// The likely secrets on one side's changed rows, each with its first changed row. None overlap.
fn likely(examined: &Examined<'_>, side: Side) -> Vec<(u32, Secret)> {
    let file = examined.file;
    let Some(version) = file.version(side).filter(|_| !examined.excluded && file.changed_count(side) > 0) else {
        return Vec::new();
    };
    let text = &version.text;
    let mut taken: BTreeMap<usize, usize> = BTreeMap::new();
    let mut found = Vec::new();
    for secret in Source::new(Some(&version.entry.path), text.as_str()).scan() {
        let (start, end) = (secret.pieces[0].start, secret.pieces[secret.pieces.len() - 1].end);
        if taken.range(..end).next_back().is_some_and(|(_, &taken_end)| taken_end > start) {
            continue;
        }
        // A token that is a placeholder is one under any name.
        if secret.severity.is_some() || ![url::RULE.name, assignment::RULE.name].contains(&secret.rule.name) {
            taken.insert(start, end);
        }
        let changed =
            secret.pieces.iter().map(|piece| text.row_of(piece.start)).find(|&row| file.hunk_at(side, row).is_some());
        let Some(row) = changed.filter(|_| secret.severity.is_some()) else { continue };
        let is_under_header = row > 0
            && secret.rule.name == private_key::NAME
            && text.line(row - 1).contains("-BEGIN")
            && file.hunk_at(side, row - 1).is_some();
        found.push((row - u32::from(is_under_header), secret));
    }
    found
}

fn accepts(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    ACCEPTED
        .iter()
        .filter_map(|mark| line.split_once(mark))
        .any(|(before, _)| COMMENT_SIGNS.iter().any(|sign| before.contains(sign)))
}
