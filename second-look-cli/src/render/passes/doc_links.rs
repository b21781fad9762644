//! The documentation links: those that can be trusted most first, then what has none and what was left out.

use std::collections::BTreeMap;

use second_look_engine::{DocLinks, LibraryApi, LinkOrigin};

use crate::render::agent;
use crate::render::outline::{Entry, Outline};
use crate::render::page::style::{FAINT, LINK, PLACE, PLAIN, STRONG, WARNING};
use crate::render::report::Report;
use crate::render::words::{count, number};

/// Without `--all`, no more of each are shown.
const LINKS: usize = 15;
const UNLINKED: usize = 5;
const PLACES: usize = 3;

pub(super) fn write(outline: &mut Outline, report: &Report<'_>) {
    let Some(found) = &report.review.doc_links else { return };
    // With an agent, they are looked for unasked.
    if *found == DocLinks::default() && !report.review.passes.is_empty() && !report.options.all {
        return;
    }
    let total = if found.links.is_empty() { "none".to_owned() } else { number(found.links.len()) };
    outline.heading("Documentation links", &total);
    if found.links.is_empty() && found.unlinked.is_empty() && found.notes.is_empty() {
        outline.entry(0, Entry::new(FAINT, "No API of a pinned library was found on an added line."));
    }
    for link in found.links.iter().take(report.limit(LINKS)) {
        outline.entry(0, api(Entry::default(), &link.api, report));
        let entry = match link.origin {
            LinkOrigin::Inventory => Entry::new(FAINT, "From the inventory:").and(LINK, &link.url),
            LinkOrigin::Derived => Entry::new(FAINT, "Derived, not confirmed:").and(LINK, &link.url),
            _ => Entry::new(WARNING, "Suggested by the agent, unchecked:").and(PLACE, &link.url),
        };
        outline.entry(1, entry);
    }
    more(outline, found.links.len(), report.limit(LINKS), "more link");
    for unlinked in found.unlinked.iter().take(report.limit(UNLINKED)) {
        outline.entry(0, api(Entry::new(STRONG, "No link for"), &unlinked.api, report));
        outline.entry(1, Entry::new(FAINT, &unlinked.why));
    }
    more(outline, found.unlinked.len(), report.limit(UNLINKED), "more unlinked API");
    gaps(outline, found, report);
}

fn api(start: Entry, api: &LibraryApi, report: &Report<'_>) -> Entry {
    let entry = start.and(PLACE, &api.name).and(PLAIN, format!("in {} {},", api.library, api.version));
    let entry = entry.and(PLAIN, format!("pinned by {},", api.pinned_by)).and(PLAIN, "used at");
    places(entry, api.uses.iter().map(|used| format!("{}:{}", used.path, used.line)).collect(), report)
}

fn places(entry: Entry, places: Vec<String>, report: &Report<'_>) -> Entry {
    let rest = places.len().saturating_sub(report.limit(PLACES));
    let entry = places.into_iter().take(report.limit(PLACES)).fold(entry, |entry, place| entry.and(PLACE, place));
    entry.and(FAINT, if rest > 0 { format!("and {} more", number(rest)) } else { String::new() })
}

fn more(outline: &mut Outline, all: usize, shown: usize, noun: &str) {
    if all > shown {
        outline.entry(0, Entry::new(FAINT, format!("and {}, with --all", count(all - shown, noun))));
    }
}

fn gaps(outline: &mut Outline, found: &DocLinks, report: &Report<'_>) {
    let mut by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    found.not_read.iter().for_each(|file| by_reason.entry(&file.why).or_default().push(file.path.to_string()));
    for (why, paths) in by_reason {
        outline.entry(0, places(Entry::new(STRONG, "Not read,").and(PLAIN, format!("since {why}:")), paths, report));
    }
    found.left_out.iter().for_each(|what| outline.entry(0, Entry::new(STRONG, "Left out:").and(PLAIN, what)));
    found.notes.iter().for_each(|note| outline.entry(0, Entry::new(WARNING, "Note:").and(PLAIN, note)));
    let stamps = found.report.iter().flat_map(|asked| &asked.stamps).filter(|_| report.options.all);
    stamps.for_each(|stamp| outline.entry(0, Entry::new(FAINT, agent::stamp(stamp))));
}
