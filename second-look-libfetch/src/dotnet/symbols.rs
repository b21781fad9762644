//! The PDBs of a package.

use second_look_pdb::{Assembly, Pdb, Symbols};

use super::Package;
use super::feed::Feed;
use crate::ecosystems::Job;
use crate::{Error, Result, limits};

/// Those in the package, and those of its symbol package that its other assemblies were built with.
/// With none at all, what is missing.
pub(super) fn pdbs(job: &mut Job<'_>, feed: &Feed, package: &Package) -> Result<Result<Vec<Pdb>, String>> {
    let own = read(&package.bytes, "the package")?;
    let mut pdbs = own.pdbs;
    let held: std::collections::HashSet<&String> = pdbs.iter().map(|pdb| &pdb.id).collect();
    let lacking: Vec<&Assembly> = own
        .assemblies
        .iter()
        .filter(|assembly| assembly.pdb_id.as_ref().is_some_and(|id| !held.contains(id)))
        .collect();
    if lacking.is_empty() {
        let kind = if own.windows_pdbs.is_empty() { "" } else { ", only Windows PDBs" };
        return Ok(if pdbs.is_empty() { Err(format!("it has no portable PDB{kind}")) } else { Ok(pdbs) });
    }

    // Nothing vouches for a symbol package, but each checked assembly vouches for its own PDB.
    let missing = match symbol_package(job, feed) {
        Ok(Some(symbols)) => {
            let own: Vec<Pdb> = symbols.pdbs.into_iter().filter_map(|pdb| vouched_for(pdb, &lacking)).collect();
            if !own.is_empty() {
                job.library.notes.push(match lacking.iter().all(|assembly| assembly.pdb_checksum.is_some()) {
                    true => {
                        "the PDBs are the symbol package's, and have the checksums that the assemblies record".into()
                    }
                    false => "an assembly records no checksum, so its PDB in the symbol package proves nothing".into(),
                });
                pdbs.extend(own);
                return Ok(Ok(pdbs));
            }
            "those of its symbol package are not the ones that it was built with".to_owned()
        }
        Ok(None) => "the feed has no symbol package for it".to_owned(),
        Err(error @ (Error::Cancelled | Error::OverBudget(_))) => return Err(error),
        Err(error) if pdbs.is_empty() => return Err(error),
        Err(error) => error.to_string(),
    };
    if pdbs.is_empty() {
        return Ok(Err(format!("it has no portable PDB, and {missing}")));
    }
    job.library.notes.push(format!("{} of its assemblies have no PDB: {missing}", lacking.len()));
    Ok(Ok(pdbs))
}

/// The PDB, if one of `assemblies` names it. Anyone can copy an id, so without a checksum it loses its hashes.
fn vouched_for(mut pdb: Pdb, assemblies: &[&Assembly]) -> Option<Pdb> {
    if assemblies.iter().find(|assembly| assembly.was_built_with(&pdb))?.pdb_checksum.is_none() {
        pdb.documents.iter_mut().for_each(|document| document.hash = None);
    }
    Some(pdb)
}

fn symbol_package(job: &Job<'_>, feed: &Feed) -> Result<Option<Symbols>> {
    match feed.symbol_package(job)?.map(|address| job.client.get(&address, limits::ARCHIVE_BYTES)) {
        None | Some(Err(Error::NotFound(_))) => Ok(None),
        Some(bytes) => read(&bytes?, "the symbol package").map(Some),
    }
}

fn read(bytes: &[u8], what: &str) -> Result<Symbols> {
    crate::staging::open_zip(bytes)?;
    second_look_pdb::read(bytes).map_err(|error| match error {
        second_look_pdb::Error::TooLarge(why) => Error::TooLarge(format!("{what} cannot be read: {why}")),
        other => Error::damaged(what, other),
    })
}
