//! The PDBs and assemblies of a `.nupkg` or `.snupkg`.

use std::io::Cursor;

use zip::ZipArchive;
use zip::result::ZipError;

use crate::limits::Allowance;
use crate::{Error, Result, Symbols};

pub(crate) fn read(file: &[u8], symbols: &mut Symbols, allowance: &mut Allowance) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(unreadable)?;
    let names: Vec<String> = archive.file_names_raw().map(|name| String::from_utf8_lossy(name).into_owned()).collect();
    for (index, name) in names.iter().enumerate() {
        let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
        if !["pdb", "dll", "exe", "winmd"].iter().any(|known| ending.eq_ignore_ascii_case(known)) {
            continue;
        }
        let entry = archive.by_index(index).map_err(|error| unreadable(error).within(name))?;
        let size = entry.size();
        let bytes = allowance.inflate(entry, size, name)?;
        match crate::read_one(&bytes, Some(name), symbols, allowance) {
            Err(Error::WindowsPdb) => symbols.windows_pdbs.push(name.clone()),
            // Packages hold other systems' libraries under these endings too.
            Ok(()) | Err(Error::UnknownFormat) => {}
            Err(error) => return Err(error.within(name)),
        }
    }
    Ok(())
}

fn unreadable(error: ZipError) -> Error {
    Error::Damaged(format!("it is cut off or damaged: the package cannot be opened ({error})"))
}
