//! Sphinx's `objects.inv`, version 2: four lines of text, then one zlib stream with a line for each object.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::ZlibDecoder;

use crate::client::Capped;
use crate::{Error, Result};

const WHAT: &str = "the inventory";
const INFLATED_BYTES: u64 = 64 << 20;
const LINE_BYTES: u64 = 64 << 10;

/// An inventory whose header is read.
pub(super) struct Inventory<R> {
    /// The version of the project that it documents. It may be empty.
    pub version: String,
    rest: BufReader<R>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Object {
    pub is_module: bool,
    /// From the inventory's own folder.
    pub address: String,
}

impl<R: Read> Inventory<R> {
    pub fn open(reader: R) -> Result<Self> {
        let mut rest = BufReader::new(reader);
        let mut header = |start: &str| {
            let line = line(&mut rest)?.unwrap_or_default();
            let value = line.strip_prefix(start).map(|value| value.trim().to_owned());
            value.ok_or_else(|| Error::damaged(WHAT, "it is not a Sphinx inventory of version 2"))
        };
        header("# Sphinx inventory version 2")?;
        header("# Project:")?;
        let version = header("# Version:")?;
        header("#")?;
        Ok(Self { version, rest })
    }

    /// The Python objects among `wanted`. Only they are kept in memory.
    pub fn objects(self, wanted: &HashSet<&str>) -> Result<HashMap<String, Object>> {
        let mut lines = BufReader::new(Capped::new(ZlibDecoder::new(self.rest), INFLATED_BYTES, WHAT));
        let mut objects = HashMap::new();
        while let Some(line) = line(&mut lines)? {
            // Only other domains have spaces in their names.
            let mut fields = line.split(' ');
            let [Some(name), Some(kind), Some(priority), Some(address)] = [(); 4].map(|()| fields.next()) else {
                continue;
            };
            if kind.starts_with("py:") && wanted.contains(name) && priority.parse::<i32>().is_ok() {
                let address =
                    address.strip_suffix('$').map_or_else(|| address.to_owned(), |start| format!("{start}{name}"));
                objects.entry(name.to_owned()).or_insert(Object { is_module: kind == "py:module", address });
            }
        }
        Ok(objects)
    }
}

fn line(reader: &mut impl BufRead) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    let read: io::Result<usize> = reader.take(LINE_BYTES).read_until(b'\n', &mut bytes);
    match read.map_err(|error| Error::reading(WHAT, error))? {
        0 => Ok(None),
        count if count as u64 == LINE_BYTES => Err(Error::damaged(WHAT, "a line of it is longer than 64 KiB")),
        _ => Ok(Some(String::from_utf8_lossy(&bytes).trim_end_matches(['\r', '\n']).to_owned())),
    }
}
