//! A library that is offered, or was fetched.

use second_look_engine::{Evidence, Fetched, FetchedLibrary, LibraryOffer};

use super::outline::{Entry, Outline};
use super::page::style::{FAINT, GRAVE, PLACE, PLAIN, STRONG, WARNING};
use super::words::count;

/// What `second-look fetch WHAT` gave.
pub fn outcome(outcome: &Fetched, what: &str) -> Outline {
    if let (Some(reviewed), Some(claim), Some(report)) = (&outcome.reviewed, &outcome.claim, &outcome.report) {
        return super::passes::claims::one(reviewed, claim, report);
    }
    let mut outline = Outline::default();
    match &outcome.library {
        Some(library) => fetched(&mut outline, 0, library),
        None => offer(&mut outline, 0, &outcome.offer, what),
    }
    outline
}

/// An offer, which `second-look fetch WHAT` takes up.
pub fn offer(outline: &mut Outline, depth: usize, offer: &LibraryOffer, what: &str) {
    let name = format!("{} {}", offer.library, offer.version.as_deref().unwrap_or_default());
    let Some(evidence) = offer.evidence else {
        let entry = Entry::new(PLAIN, "No source of").and(PLACE, name.trim_end()).and(PLAIN, "can be fetched:");
        return outline.entry(depth, entry.and(PLAIN, &offer.why));
    };
    let entry = Entry::new(STRONG, "Offer:").and(PLACE, name).and(WARNING, label(offer.evidence));
    outline.entry(depth, entry.and(PLAIN, format!("({})", offer.why)));
    let mut detail = |entry| outline.entry(depth + 1, entry);
    if let Some(address) = &offer.address {
        let from = offer.address_from.as_ref().map(|place| format!("(by {place})"));
        detail(Entry::new(PLAIN, "From").and(PLACE, address).and(FAINT, from.unwrap_or_default()));
    }
    if offer.new_host {
        detail(Entry::new(GRAVE, "Warning:").and(PLAIN, "the base's lock file does not use this host"));
    }
    offer.notes.iter().for_each(|note| detail(Entry::new(WARNING, "Note:").and(PLAIN, note)));
    let switch = if evidence == Evidence::Decompiled { " --decompile" } else { "" };
    detail(Entry::new(PLAIN, "To take it:").and(PLACE, format!("second-look fetch {what}{switch}")));
}

/// The file that was downloaded, its hash, and where it lies.
pub fn fetched(outline: &mut Outline, depth: usize, library: &FetchedLibrary) {
    let entry = Entry::new(STRONG, "Fetched").and(PLACE, format!("{} {}", library.library, library.version));
    let pinned = library.pinned_by.as_ref().map(|file| format!("(pinned by {file})"));
    outline.entry(depth, entry.and(WARNING, label(library.evidence)).and(FAINT, pinned.unwrap_or_default()));
    let mut detail = |entry| outline.entry(depth + 1, entry);
    detail(Entry::new(PLAIN, "File").and(PLACE, &library.file).and(PLAIN, "from").and(PLACE, &library.address));
    let hash = Entry::new(PLAIN, "Hash").and(PLACE, &library.hash);
    detail(match &library.checked_against {
        Some(source) => hash.and(PLAIN, format!("as {source} gives it")),
        None => hash.and(WARNING, "with nothing to check it against"),
    });
    detail(
        Entry::new(PLAIN, "Lies in")
            .and(PLACE, &library.folder)
            .and(FAINT, format!("({})", count(library.files as usize, "file"))),
    );
    library.notes.iter().for_each(|note| detail(Entry::new(WARNING, "Note:").and(PLAIN, note)));
}

fn label(evidence: Option<Evidence>) -> &'static str {
    match evidence {
        Some(Evidence::NamedRepository) => "from a repository that the agent named, which is weaker than pinned source",
        Some(Evidence::Decompiled) => "as decompiled code",
        _ => "",
    }
}
