//! An assembly's debug directory.

use flate2::read::DeflateDecoder;
use object::pe::{IMAGE_DIRECTORY_ENTRY_DEBUG, IMAGE_NT_OPTIONAL_HDR64_MAGIC, ImageNtHeaders32, ImageNtHeaders64};
use object::read::pe::{ImageNtHeaders, PeFile, optional_header_magic};

use crate::bytes::{Cursor, hex, pdb_id};
use crate::limits::Allowance;
use crate::{Assembly, Error, Result};

const ENTRY_BYTES: usize = 28;
/// Compilers write four or so.
const MOST_ENTRIES: usize = 64;
const CODE_VIEW: u32 = 2;
const EMBEDDED_PDB: u32 = 17;
const PDB_CHECKSUM: u32 = 19;
/// The minor version of a CodeView entry that names a portable PDB.
const PORTABLE: u32 = 0x504d;

/// What an assembly says of its PDB, and that PDB's bytes if it embeds them.
pub(crate) fn read(file: &[u8], allowance: &mut Allowance) -> Result<(Assembly, Option<Vec<u8>>)> {
    let directory = match optional_header_magic(file).map_err(unreadable)? {
        IMAGE_NT_OPTIONAL_HDR64_MAGIC => debug_directory::<ImageNtHeaders64>(file)?,
        _ => debug_directory::<ImageNtHeaders32>(file)?,
    };
    let (mut assembly, mut embedded) = (Assembly::default(), None);
    for entry in directory.chunks_exact(ENTRY_BYTES).take(MOST_ENTRIES) {
        let mut entry = Cursor::at(entry, 4, "the debug directory")?;
        let (stamp, _major, minor) = (entry.number(4)?, entry.number(2)?, entry.number(2)?);
        let (kind, size, _address, offset) = (entry.number(4)?, entry.number(4)?, entry.number(4)?, entry.number(4)?);
        let data = || {
            Ok::<_, Error>(Cursor::new(Cursor::at(file, offset, "the assembly")?.take(size.into())?, "its debug data"))
        };
        match kind {
            CODE_VIEW if minor == PORTABLE && assembly.pdb_id.is_none() => {
                let mut data = data()?;
                if data.take(4)? == b"RSDS" {
                    assembly.pdb_id = Some(pdb_id(data.guid()?, stamp));
                }
            }
            PDB_CHECKSUM if assembly.pdb_checksum.is_none() => {
                let mut data = data()?;
                if data.terminated()? == b"SHA256" {
                    assembly.pdb_checksum = Some(hex(data.take(32)?));
                }
            }
            EMBEDDED_PDB if embedded.is_none() => {
                let mut data = data()?;
                if data.take(4)? != b"MPDB" {
                    return Err(Error::damaged("its embedded PDB lacks its signature"));
                }
                let size = data.number(4)?.into();
                embedded = Some(allowance.inflate(DeflateDecoder::new(data.rest), size, "its embedded PDB")?);
            }
            _ => {}
        }
    }
    Ok((assembly, embedded))
}

fn debug_directory<Headers: ImageNtHeaders>(file: &[u8]) -> Result<&[u8]> {
    let image = PeFile::<Headers>::parse(file).map_err(unreadable)?;
    let sections = image.section_table();
    for section in sections.iter() {
        let (offset, size) = section.pe_file_range();
        Cursor::at(file, offset, "the assembly")?.take(size.into())?;
    }
    let directory = image.data_directory(IMAGE_DIRECTORY_ENTRY_DEBUG);
    directory.map_or(Ok(&[][..]), |directory| directory.data(file, &sections).map_err(unreadable))
}

fn unreadable(error: object::Error) -> Error {
    Error::Damaged(format!("it is cut off or damaged: the assembly's headers cannot be read ({error})"))
}
