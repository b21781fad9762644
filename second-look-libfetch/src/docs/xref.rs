//! Microsoft's cross-reference map: hundreds of megabytes of JSON, of which only the wanted entries are kept.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::client::Capped;
use crate::{Error, Result};

const WHAT: &str = "the cross-reference map";
pub(super) const MAP_BYTES: u64 = 1 << 30;
/// Bounds what is in memory at once.
const ENTRY_BYTES: usize = 8 << 20;
/// Bounds what is kept.
const KEPT_BYTES: usize = 64 << 20;

#[derive(Debug, Deserialize)]
pub(super) struct Reference {
    uid: String,
    #[serde(default)]
    pub href: String,
    /// The versions that have it, such as `net-8.0`.
    #[serde(default)]
    pub monikers: Option<Vec<String>>,
}

/// The entries whose uid is wanted. The map may be gzipped.
pub(super) fn scan(map: impl Read, wanted: &HashSet<String>) -> Result<HashMap<String, Reference>> {
    let mut map = BufReader::new(map);
    let is_gzipped = map.fill_buf().map_err(|error| Error::reading(WHAT, error))?.starts_with(b"\x1f");
    let plain: Box<dyn Read> = if is_gzipped { Box::new(flate2::bufread::GzDecoder::new(map)) } else { Box::new(map) };
    let since_entry = Cell::new(0);
    let mut text = BufReader::new(Metered { inner: Capped::new(plain, MAP_BYTES, WHAT), since_entry: &since_entry });
    if text.fill_buf().map_err(|error| Error::reading(WHAT, error))?.starts_with("\u{feff}".as_bytes()) {
        text.consume(3);
    }
    let mut scan = Scan { wanted, since_entry: &since_entry, found: HashMap::new(), kept: 0 };
    match serde_json::Deserializer::from_reader(text).deserialize_map(&mut scan) {
        Ok(()) => Ok(scan.found),
        Err(error) => Err(Error::reading(WHAT, error.into())),
    }
}

struct Metered<'a, R> {
    inner: R,
    since_entry: &'a Cell<usize>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.since_entry.update(|bytes| bytes + count);
        if self.since_entry.get() > ENTRY_BYTES {
            Err(io::Error::other("an entry is larger than 8 MiB"))
        } else {
            Ok(count)
        }
    }
}

/// Visits the map's object, and then its list of references.
struct Scan<'a> {
    wanted: &'a HashSet<String>,
    since_entry: &'a Cell<usize>,
    found: HashMap<String, Reference>,
    kept: usize,
}

impl<'de> DeserializeSeed<'de> for &mut Scan<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for &mut Scan<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object with a list of references")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "references" => map.next_value_seed(&mut *self)?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(mut reference) = list.next_element::<Reference>()? {
            self.since_entry.set(0);
            if !self.wanted.contains(&reference.uid) {
                continue;
            }
            let monikers = reference.monikers.iter().flatten().map(|moniker| size_of::<String>() + moniker.len());
            self.kept += reference.href.len() + monikers.sum::<usize>();
            if self.kept > KEPT_BYTES {
                return Err(serde::de::Error::custom("its entries are far larger than Microsoft's"));
            }
            self.found.entry(std::mem::take(&mut reference.uid)).or_insert(reference);
        }
        Ok(())
    }
}
