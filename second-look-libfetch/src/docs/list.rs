//! Gathers each API's uses, and puts the result in order within its caps.

use std::collections::{BTreeMap, BTreeSet};

use second_look_core::{ApiUse, DocLink, DocLinks, LibraryApi, LinkOrigin, RepoPath, UnlinkedApi, mask_secrets};

use crate::ecosystems::Pin;

const MOST_LINKS: usize = 200;
const MOST_UNLINKED: usize = 100;
const MOST_USES: usize = 20;

/// An API's library, version, pinning file and name.
type Key = (String, String, RepoPath, String);

pub(super) enum Outcome {
    Listed { url: String, inventory: String },
    Derived(String),
    Unlinked(String),
}

#[derive(Default)]
pub(super) struct List {
    apis: BTreeMap<Key, (Outcome, BTreeSet<ApiUse>)>,
    pub left_out: Vec<String>,
    pub notes: Vec<String>,
}

impl List {
    pub fn add(&mut self, pin: &Pin, name: &str, (path, line): (&RepoPath, u32), outcome: Outcome) {
        let key = (pin.name.clone(), pin.version.clone(), pin.by.clone(), name.to_owned());
        self.apis.entry(key).or_insert((outcome, BTreeSet::new())).1.insert(ApiUse::new(path.clone(), line));
    }

    pub fn finish(self) -> DocLinks {
        let (mut found, mut more_uses) = (DocLinks::default(), 0);
        let masked = |text: &str| mask_secrets(text).into_owned();
        for ((library, version, pinned_by, name), (outcome, uses)) in self.apis {
            let mut api = LibraryApi::default();
            (api.name, api.library, api.version, api.pinned_by) = (name, masked(&library), masked(&version), pinned_by);
            more_uses += uses.len().saturating_sub(MOST_USES);
            api.uses = uses.into_iter().take(MOST_USES).collect();
            match outcome {
                Outcome::Listed { url, inventory } => {
                    let mut link = DocLink::new(api, url, LinkOrigin::Inventory);
                    link.inventory = Some(inventory);
                    found.links.push(link);
                }
                Outcome::Derived(url) => found.links.push(DocLink::new(api, masked(&url), LinkOrigin::Derived)),
                Outcome::Unlinked(why) => found.unlinked.push(UnlinkedApi::new(api, masked(&why))),
            }
        }
        found.links.sort_by_key(|link| link.origin);
        found.left_out = self.left_out;
        found.notes = self.notes.iter().map(|note| masked(note)).collect();
        for (count, what) in [
            (found.links.len().saturating_sub(MOST_LINKS), format!("links past the first {MOST_LINKS}")),
            (
                found.unlinked.len().saturating_sub(MOST_UNLINKED),
                format!("APIs with no link past the first {MOST_UNLINKED}"),
            ),
            (more_uses, format!("using lines past an API's first {MOST_USES}")),
        ] {
            found.left_out.extend((count > 0).then(|| format!("{what}: {count}")));
        }
        found.links.truncate(MOST_LINKS);
        found.unlinked.truncate(MOST_UNLINKED);
        found
    }
}
