//! Reads portable PDBs in files, assemblies and NuGet packages.
//!
//! [`read`] takes the bytes of a `.pdb`, an assembly, a `.nupkg` or a `.snupkg`, and gives its
//! [`Symbols`]: each [`Pdb`] with the [`Document`]s that were compiled, their hashes and their Source
//! Link addresses. The input may be hostile. Nothing is run or fetched, and memory is bounded.
//!
//! ```
//! # let path = testkit::dotnet::sample("Acme.Retry.1.2.0.snupkg");
//! let symbols = second_look_pdb::read(&std::fs::read(path)?)?;
//! let document = &symbols.pdbs[0].documents[0];
//! assert_eq!(document.name, "/_/Policy.cs");
//! assert_eq!(document.hash_algorithm.as_deref(), Some("SHA256"));
//! assert!(document.url.as_ref().is_some_and(|url| url.ends_with("/Policy.cs")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assembly;
mod bytes;
mod error;
mod limits;
mod metadata;
mod model;
mod package;
mod portable;
mod source_link;
#[cfg(test)]
mod tests;

pub use error::{Error, Result};
pub use limits::MOST_FILE_BYTES;
pub use model::{Assembly, Document, Pdb, Symbols};

use limits::Allowance;

/// Reads a PDB, an assembly or a package. Its first bytes say which it is.
///
/// An assembly or package with no portable PDB is no error: [`Symbols::pdbs`] is then empty.
pub fn read(bytes: &[u8]) -> Result<Symbols> {
    if bytes.len() as u64 > MOST_FILE_BYTES {
        return Err(limits::too_large("it", MOST_FILE_BYTES));
    }
    let (mut symbols, mut allowance) = (Symbols::default(), Allowance::new());
    if bytes.starts_with(b"PK") {
        package::read(bytes, &mut symbols, &mut allowance)?;
    } else {
        read_one(bytes, None, &mut symbols, &mut allowance)?;
    }
    Ok(symbols)
}

/// Adds a PDB or an assembly to `symbols`.
fn read_one(bytes: &[u8], entry: Option<&str>, symbols: &mut Symbols, allowance: &mut Allowance) -> Result<()> {
    let entry = || entry.map(str::to_owned);
    if bytes.starts_with(metadata::SIGNATURE) {
        symbols.pdbs.push(Pdb { entry: entry(), ..portable::read(bytes, allowance)? });
    } else if bytes.starts_with(b"MZ") {
        let (assembly, embedded) = assembly::read(bytes, allowance)?;
        symbols.assemblies.push(Assembly { entry: entry(), ..assembly });
        if let Some(pdb) = embedded {
            symbols.pdbs.push(Pdb { entry: entry(), embedded: true, ..portable::read(&pdb, allowance)? });
        }
    } else if bytes.starts_with(b"Microsoft C/C++ ") {
        return Err(Error::WindowsPdb);
    } else {
        return Err(Error::UnknownFormat);
    }
    Ok(())
}
