//! Source Link: the map from documents' names to addresses.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Bound;

use serde::Deserialize;

use crate::limits::Allowance;
use crate::{Error, Result};

pub(crate) struct SourceLink {
    pub written: BTreeMap<String, String>,
    /// Addresses, by a whole name in lower case.
    exact: BTreeMap<Vec<u8>, String>,
    /// What stands before and after an address's `*`, by the start of a name in lower case.
    starts: BTreeMap<Vec<u8>, (String, String)>,
}

impl SourceLink {
    pub fn read(json: &[u8], allowance: &mut Allowance) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            #[serde(default)]
            documents: BTreeMap<String, String>,
        }
        // It is held twice, in maps whose entries can outweigh their text.
        allowance.keep(json.len().saturating_mul(24))?;
        let file: File = serde_json::from_slice(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json))
            .map_err(|error| Error::damaged(format_args!("its Source Link map is malformed ({error})")))?;
        let (mut exact, mut starts) = (BTreeMap::new(), BTreeMap::new());
        for (name, url) in &file.documents {
            // Debuggers pass over an entry whose two sides disagree about `*`, or that has more than one.
            match (name.split_once('*'), url.split_once('*')) {
                (None, None) => _ = exact.insert(folded(name), url.clone()),
                (Some((start, "")), Some((before, after))) if !after.contains('*') => {
                    starts.insert(folded(start), (before.to_owned(), after.to_owned()));
                }
                _ => {}
            }
        }
        Ok(Self { written: file.documents, exact, starts })
    }

    /// The address that the most specific entry gives.
    pub fn url(&self, name: &str) -> Option<String> {
        let key = folded(name);
        if let Some(url) = self.exact.get(&key) {
            return Some(url.clone());
        }
        // Any start of the name sorts at or before it, and shares no more with it than the entry just before does.
        let mut sought = key.as_slice();
        loop {
            let range = (Bound::Unbounded, Bound::Included(sought));
            let (start, (before, after)) = self.starts.range::<[u8], _>(range).next_back()?;
            if sought.starts_with(start) {
                return Some(format!("{before}{}{after}", escaped(&name.as_bytes()[start.len()..])));
            }
            sought = &sought[..start.iter().zip(sought).take_while(|(a, b)| a == b).count()];
        }
    }
}

/// In lower case, at the same length, so that a place in it is a place in the name.
fn folded(name: &str) -> Vec<u8> {
    let lower = |c: char| {
        let mut lower = c.to_lowercase();
        lower.next().filter(|first| lower.next().is_none() && first.len_utf8() == c.len_utf8()).unwrap_or(c)
    };
    name.chars().map(lower).collect::<String>().into_bytes()
}

fn escaped(path: &[u8]) -> String {
    let mut text = String::with_capacity(path.len());
    for &byte in path {
        match byte {
            b'\\' | b'/' => text.push('/'),
            _ if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => text.push(byte.into()),
            _ => _ = write!(text, "%{byte:02X}"),
        }
    }
    text
}
