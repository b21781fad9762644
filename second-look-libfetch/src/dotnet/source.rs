//! A package's source: the files that its PDBs name, each proved by its hash.

use std::collections::BTreeMap;

use second_look_pdb::{Document, Pdb};

use super::feed::Feed;
use super::{Package, hosts, symbols};
use crate::client::too_large;
use crate::ecosystems::Job;
use crate::hash::Hash;
use crate::{Error, Result, limits};

const MOST_FILES: usize = 10_000;
const AT_ONCE: usize = 8;

/// A file of the library. The PDB of each framework names it once.
#[derive(Default)]
struct File<'a> {
    hashes: Vec<Hash>,
    embedded: Option<&'a Document>,
    /// To try in turn.
    addresses: Vec<String>,
}

pub(super) fn fetch(job: &mut Job<'_>) -> Result<()> {
    let feed = Feed::open(job)?;
    let package = Package::download(job, &feed)?;
    let pdbs = symbols::pdbs(job, &feed, &package)?.map_err(|missing| no_source(job, &package, &missing))?;
    let documents = || pdbs.iter().flat_map(|pdb| &pdb.documents);
    let is_all_embedded = documents().next().is_some() && documents().all(|document| document.embedded);
    let mut linked = documents().filter_map(|document| document.url.as_deref()).peekable();
    if linked.peek().is_none() && !is_all_embedded {
        return Err(no_source(job, &package, "its PDBs have no Source Link"));
    }
    let stated = package.nuspec.commit.as_deref().map(|commit| (commit, "the nuspec"));
    match stated.or_else(|| Some((linked.find_map(hosts::commit_in)?, "Source Link"))) {
        Some((commit, by)) => {
            job.library.notes.push(format!("the source is that of commit {commit}, as {by} gives it"))
        }
        None if is_all_embedded => {}
        None => return Err(no_source(job, &package, "neither its nuspec nor its Source Link names a commit")),
    }

    let files = files(&pdbs, &package)?;
    let (mut proven, mut absent, mut bytes) = (0, 0, 0);
    for some in files.chunks(AT_ONCE) {
        for ((path, file), downloaded) in some.iter().zip(download(job, some)) {
            let embedded = file.embedded.map(Document::embedded_source).transpose();
            let Some(content) = embedded.map_err(|why| Error::damaged(path, why))?.flatten().or(downloaded?) else {
                absent += 1;
                continue;
            };
            bytes += content.len() as u64;
            if bytes > limits::UNPACKED_BYTES {
                return Err(too_large("the library's source", limits::UNPACKED_BYTES));
            }
            match job.staging.add(path, content.as_slice())? {
                Some(_) if file.is_proved_by(&content) => proven += 1,
                stored => job.library.unproven.extend(stored),
            }
        }
    }
    let fetched = proven + job.library.unproven.len();
    if fetched == 0 || absent > 0 && files.iter().filter(|(_, file)| file.embedded.is_none()).count() == absent {
        let address =
            files.iter().find_map(|(_, file)| file.addresses.first()).map(|address| crate::client::shown(address));
        let example = address.map_or_else(String::new, |address| format!(", such as {address}"));
        return Err(Error::NotFound(format!(
            "none of the files that its PDBs name can be had{example}. Its repository may be private or gone"
        )));
    }
    job.library.notes.push(format!("{proven} of {fetched} files are proven by their hashes in the PDBs"));
    job.library
        .notes
        .extend((absent > 0).then(|| format!("{absent} more that the PDBs name are not in the repository")));
    Ok(())
}

fn no_source(job: &Job<'_>, package: &Package, missing: &str) -> Error {
    let allowed = package.nuspec.licence.allows_decompiling();
    let licence = match &allowed {
        Ok(expression) => format!("Its licence, {expression}, allows decompiling it"),
        Err(why) => format!("It is not decompiled, because {why}"),
    };
    let why = format!("{} {} leads to no source: {missing}. {licence}", job.pin.name, job.pin.version);
    Error::NoSource { why, decompile: allowed.is_ok() }
}

/// By their paths in the repository. Every address is checked before any is used.
fn files<'a>(pdbs: &'a [Pdb], package: &Package) -> Result<Vec<(String, File<'a>)>> {
    let mut files: BTreeMap<String, File<'a>> = BTreeMap::new();
    for pdb in pdbs {
        let roots = roots(pdb);
        for document in &pdb.documents {
            let file = files.entry(path_of(&document.name, &roots)).or_default();
            let stated = document.hash_algorithm.as_ref().zip(document.hash.as_ref());
            file.hashes.extend(stated.and_then(|(algorithm, digest)| Hash::parse(algorithm, digest)));
            if document.embedded {
                file.embedded.get_or_insert(document);
            } else if let Some(address) = &document.url {
                hosts::check(address)?;
                if file.addresses.is_empty() {
                    file.addresses.extend(at_stated_commit(address, package).into_iter().chain([address.clone()]));
                }
            }
            if files.len() > MOST_FILES {
                return Err(Error::TooLarge(format!("its PDBs name more than {MOST_FILES} files, so none is fetched")));
            }
        }
    }
    Ok(files.into_iter().collect())
}

/// The same file at the nuspec's commit, where Source Link names another of the same repository.
fn at_stated_commit(address: &str, package: &Package) -> Option<String> {
    let (stated, linked) = (package.nuspec.commit.as_ref()?, hosts::commit_in(address)?);
    let is_own = package.nuspec.repository.as_ref().is_none_or(|repository| hosts::is_in(address, repository));
    (is_own && !stated.eq_ignore_ascii_case(linked)).then(|| address.replacen(linked, stated, 1))
}

/// The folders that Source Link maps, the outermost first, so that a submodule keeps its place.
fn roots(pdb: &Pdb) -> Vec<&str> {
    let names = pdb.source_link.iter().flat_map(BTreeMap::keys);
    let mut roots: Vec<&str> = names.filter_map(|name| name.strip_suffix('*')).collect();
    roots.sort_by_key(|root| root.len());
    roots.truncate(32);
    roots
}

fn path_of(name: &str, roots: &[&str]) -> String {
    let under = |root: &&str| name.split_at_checked(root.len()).filter(|(start, _)| start.eq_ignore_ascii_case(root));
    let without_drive = || name.split_once(':').map_or(name, |(_, rest)| rest);
    let path = roots.iter().find_map(under).map_or_else(without_drive, |(_, rest)| rest);
    path.replace('\\', "/").trim_start_matches('/').to_owned()
}

/// The content of each file that is not embedded, or None where its host does not have it.
fn download(job: &Job<'_>, files: &[(String, File<'_>)]) -> Vec<Result<Option<Vec<u8>>>> {
    let (client, addresses) = (&job.client, job.addresses);
    let one = |file: &File<'_>| {
        let mut first = None;
        for address in file.addresses.iter().filter(|_| file.embedded.is_none()) {
            match hosts::download(client, addresses, address) {
                Ok(content) if file.is_proved_by(&content) => return Ok(Some(content)),
                Ok(content) => first = first.or(Some(content)),
                Err(Error::NotFound(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(first)
    };
    std::thread::scope(|scope| {
        let running: Vec<_> = files.iter().map(|(_, file)| scope.spawn(|| one(file))).collect();
        running
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

impl File<'_> {
    /// Git may have changed the line endings between the repository and the compiler.
    fn is_proved_by(&self, content: &[u8]) -> bool {
        let fits = |bytes: &[u8]| {
            let mut digests = BTreeMap::new();
            self.hashes.iter().any(|hash| {
                *digests.entry(hash.algorithm).or_insert_with(|| hash.algorithm.digest(bytes)) == hash.digest
            })
        };
        fits(content) || [&b"\n"[..], b"\r\n"].iter().any(|ending| fits(&with_endings(content, ending)))
    }
}

fn with_endings(content: &[u8], ending: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(content.len());
    for line in content.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\r\n").or_else(|| line.strip_suffix(b"\n")) {
            Some(text) => bytes.extend(text.iter().chain(ending)),
            None => bytes.extend(line),
        }
    }
    bytes
}
