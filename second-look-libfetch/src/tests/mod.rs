//! Fetches from a stand-in on loopback. No test makes a fetch with a default address.

mod addresses;
mod client;
mod go;
mod mutated;
mod others;
mod python;
mod unpacking;

use std::path::Path;

use second_look_core::{Library, LibraryOffer, MemorySnapshot};
use tempfile::TempDir;
use testkit::registry::Registry;

use crate::{Addresses, Fetcher, Offer, Project, Result, Source};

/// A stand-in that every registry's setting points to, and an empty cache.
pub(crate) struct World {
    pub registry: Registry,
    pub folder: TempDir,
    pub fetcher: Fetcher,
}

impl World {
    pub fn new() -> Self {
        let (registry, folder) = (Registry::start(), TempDir::new().unwrap());
        let set = |addresses: Addresses, name: &&str| addresses.set(name, &registry.address()).unwrap();
        let addresses = Addresses::NAMES.iter().fold(Addresses::new(), set);
        Self { fetcher: Fetcher::new(folder.path().join("cache")).addresses(addresses), registry, folder }
    }

    pub fn offer(&self, files: &[(&str, &str)], name: &str) -> Result<Offer> {
        self.fetcher.offer(&Project::new(&snapshot(files)), &Library::named(name), None)
    }

    pub fn fetch(&self, files: &[(&str, &str)], name: &str) -> Result<Source> {
        self.fetcher.fetch(&self.offer(files, name)?)
    }

    /// All that lies in and beside the cache.
    pub fn on_disk(&self) -> Vec<String> {
        let mut all = under(self.folder.path(), true);
        all.retain(|path| path != "cache");
        all
    }
}

pub(crate) fn snapshot(files: &[(&str, &str)]) -> MemorySnapshot {
    files.iter().fold(MemorySnapshot::new(), |snapshot, (path, text)| snapshot.file(*path, *text))
}

/// The files of a fetched library, in order.
pub(crate) fn files(source: &Source) -> Vec<String> {
    under(Path::new(&source.library().folder), false)
}

fn under(root: &Path, with_folders: bool) -> Vec<String> {
    let (mut found, mut pending) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = pending.pop() {
        for entry in std::fs::read_dir(folder).unwrap().flatten() {
            let is_folder = entry.file_type().unwrap().is_dir();
            pending.extend(is_folder.then(|| entry.path()));
            if with_folders || !is_folder {
                found.push(entry.path().strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/"));
            }
        }
    }
    found.sort();
    found
}

/// `NAME VERSION in FILE` for the pin nearest `near`, or why there is none.
pub(crate) fn pinned(files: &[(&str, &str)], name: &str, near: &str) -> String {
    let near = (!near.is_empty()).then(|| near.into());
    match Fetcher::new("unused").offer(&Project::new(&snapshot(files)), &Library::named(name), near.as_ref()) {
        Ok(offer) => {
            let LibraryOffer { library, version, pinned_by, .. } = offer.shown().clone();
            format!("{library} {} in {}", version.unwrap(), pinned_by.unwrap())
        }
        Err(error) => error.to_string(),
    }
}

#[track_caller]
pub(crate) fn assert_has(text: impl ToString, wanted: &str) {
    let text = text.to_string();
    assert!(text.contains(wanted), "{wanted:?} is not in {text:?}");
}

fn requirement(name: &str, version: &str, archive: &[u8]) -> String {
    format!("{name}=={version} \\\n    --hash=sha256:{}\n", testkit::registry::sha256(archive))
}

fn cargo_lock(source: &str, versions: &[&str], archive: &[u8]) -> String {
    let checksum = testkit::registry::sha256(archive);
    let entry = |version| {
        format!(
            "[[package]]\nname = \"tiny-url\"\nversion = \"{version}\"\nsource = \"{source}\"\nchecksum = \"{checksum}\"\n"
        )
    };
    format!("version = 4\n{}", versions.iter().map(entry).collect::<String>())
}

fn npm_lock(entries: &[(&str, &str, &str)], archive: &[u8]) -> String {
    let integrity = testkit::registry::integrity(archive);
    let entry = |(folder, version, resolved): &(&str, &str, &str)| {
        (folder.to_string(), serde_json::json!({ "version": version, "resolved": resolved, "integrity": integrity }))
    };
    let packages: serde_json::Map<_, _> = entries.iter().map(entry).collect();
    serde_json::json!({ "lockfileVersion": 3, "packages": packages }).to_string()
}
