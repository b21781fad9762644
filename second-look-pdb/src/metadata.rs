//! The streams, heaps and tables of a portable PDB (ECMA-335 II.24, and the Portable PDB format).

use std::ops::Range;

use crate::bytes::{Cursor, pdb_id};
use crate::{Error, Result};

pub(crate) const SIGNATURE: &[u8] = b"BSJB";

const METHOD: usize = 0x06;
const DOCUMENT: usize = 0x30;
const METHOD_DEBUG: usize = 0x31;
const LOCAL_SCOPE: usize = 0x32;
const LOCAL_VARIABLE: usize = 0x33;
const LOCAL_CONSTANT: usize = 0x34;
const IMPORT_SCOPE: usize = 0x35;
const STATE_MACHINE: usize = 0x36;
const CUSTOM: usize = 0x37;

/// The tables that custom debug information can belong to. A table's place here is its tag.
const PARENTS: [usize; 27] = [
    0x06, 0x04, 0x01, 0x02, 0x08, 0x09, 0x0a, 0x00, 0x0e, 0x17, 0x14, 0x11, 0x1a, 0x1b, 0x20, 0x23, 0x26, 0x27, 0x28,
    0x2a, 0x2c, 0x2b, 0x30, 0x32, 0x33, 0x34, 0x35,
];
const TAG_BITS: u32 = 5;

/// A row of the Document table, as indexes into the heaps.
pub(crate) struct DocumentRow {
    pub name: u32,
    pub hash_algorithm: u32,
    pub hash: u32,
}

/// A row of the CustomDebugInformation table.
pub(crate) struct CustomRow {
    pub parent: Parent,
    pub kind: u32,
    pub value: u32,
}

pub(crate) enum Parent {
    Module,
    /// The document's row, from 1.
    Document(u32),
    Other,
}

pub(crate) struct Metadata<'a> {
    pub id: String,
    /// Where the id lies in the file.
    pub id_range: Range<usize>,
    blobs: &'a [u8],
    guids: &'a [u8],
    documents: &'a [u8],
    custom: &'a [u8],
    blob_width: u64,
    guid_width: u64,
    parent_width: u64,
}

impl<'a> Metadata<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let streams = streams(file)?;
        let find = |name: &str| streams.iter().find(|(found, _)| *found == name.as_bytes()).map(|(_, at)| at.clone());
        let needed = |name: &str| find(name).ok_or_else(|| Error::damaged(format_args!("it has no {name} stream")));
        let heap = |name: &str| &file[find(name).unwrap_or_default()];

        // A PDB's columns also point into the tables of its assembly, so it records their sizes.
        let mut rows = [0; 64];
        let own = needed("#Pdb")?;
        let mut header = Cursor::new(&file[own.clone()], "the #Pdb stream");
        let id = pdb_id(header.guid()?, header.number(4)?);
        header.take(4)?;
        let referenced = u64::from_le_bytes(header.array()?);
        row_counts(&mut header, referenced, &mut rows)?;

        let mut tables = Cursor::new(&file[needed("#~")?], "the table stream");
        let [.., heap_sizes, _] = tables.array::<8>()?;
        let present = u64::from_le_bytes(tables.array()?);
        if present & !(0xff << DOCUMENT) != 0 {
            return Err(Error::damaged("it holds tables that do not belong in a portable PDB"));
        }
        tables.take(8)?;
        rows[DOCUMENT..].fill(0);
        row_counts(&mut tables, present, &mut rows)?;

        let width = |wide: bool| if wide { 4 } else { 2 };
        let [string, guid, blob] = [1, 2, 4].map(|bit| width(heap_sizes & bit != 0));
        let index = |table: usize| width(rows[table] >= 1 << 16);
        let parent = width(PARENTS.iter().any(|&table| rows[table] >= 1 << (16 - TAG_BITS)));
        let mut table = |table: usize, row: u64| tables.take(u64::from(rows[table]) * row);
        let documents = table(DOCUMENT, 2 * (blob + guid))?;
        table(METHOD_DEBUG, index(DOCUMENT) + blob)?;
        table(LOCAL_SCOPE, index(METHOD) + index(IMPORT_SCOPE) + index(LOCAL_VARIABLE) + index(LOCAL_CONSTANT) + 8)?;
        table(LOCAL_VARIABLE, 4 + string)?;
        table(LOCAL_CONSTANT, string + blob)?;
        table(IMPORT_SCOPE, index(IMPORT_SCOPE) + blob)?;
        table(STATE_MACHINE, 2 * index(METHOD))?;
        let custom = table(CUSTOM, parent + guid + blob)?;
        Ok(Self {
            id,
            id_range: own.start..own.start + 20,
            blobs: heap("#Blob"),
            guids: heap("#GUID"),
            documents,
            custom,
            blob_width: blob,
            guid_width: guid,
            parent_width: parent,
        })
    }

    pub fn documents(&self) -> impl Iterator<Item = Result<DocumentRow>> {
        let (blob, guid) = (self.blob_width, self.guid_width);
        rows(self.documents, 2 * (blob + guid)).map(move |mut row| {
            Ok(DocumentRow { name: row.number(blob)?, hash_algorithm: row.number(guid)?, hash: row.number(blob)? })
        })
    }

    pub fn custom(&self) -> impl Iterator<Item = Result<CustomRow>> {
        rows(self.custom, self.parent_width + self.guid_width + self.blob_width).map(|mut row| {
            let coded = row.number(self.parent_width)?;
            let parent = match PARENTS.get(coded as usize % (1 << TAG_BITS)) {
                Some(0) => Parent::Module,
                Some(&DOCUMENT) => Parent::Document(coded >> TAG_BITS),
                _ => Parent::Other,
            };
            Ok(CustomRow { parent, kind: row.number(self.guid_width)?, value: row.number(self.blob_width)? })
        })
    }

    pub fn blob(&self, index: u32) -> Result<&'a [u8]> {
        if index == 0 {
            return Ok(&[]);
        }
        let mut heap = Cursor::at(self.blobs, index, "the blob heap")?;
        let length = heap.compressed()?;
        heap.take(length.into())
    }

    /// Index 0 is the GUID of all zeros.
    pub fn guid(&self, index: u32) -> Result<u128> {
        let Some(before) = index.checked_sub(1) else { return Ok(0) };
        Cursor::at(self.guids, before.saturating_mul(16), "the GUID heap")?.guid()
    }
}

/// Each stream's name and place.
fn streams(file: &[u8]) -> Result<Vec<(&[u8], Range<usize>)>> {
    let mut root = Cursor::new(file, "the metadata header");
    if root.take(4)? != SIGNATURE {
        return Err(Error::damaged("what it embeds is not a portable PDB"));
    }
    root.take(8)?;
    let version = root.number(4)?;
    root.take(u64::from(version) + 2)?;
    let count = root.number(2)?;
    let stream = |_| {
        let (offset, size) = (root.number(4)?, root.number(4)?);
        let name = root.terminated()?;
        root.take(3 - name.len() as u64 % 4)?;
        let data = Cursor::at(file, offset, "the PDB")?.take(size.into())?;
        Ok((name, offset as usize..offset as usize + data.len()))
    };
    (0..count).map(stream).collect()
}

/// Reads one count for each table whose bit is set.
fn row_counts(cursor: &mut Cursor<'_>, tables: u64, rows: &mut [u32; 64]) -> Result<()> {
    for table in (0..64).filter(|table| tables >> table & 1 == 1) {
        rows[table] = cursor.number(4)?;
    }
    Ok(())
}

fn rows(table: &[u8], width: u64) -> impl Iterator<Item = Cursor<'_>> {
    table.chunks_exact(width as usize).map(|row| Cursor::new(row, "a table"))
}
