//! Reading little-endian data that may end anywhere.

use std::fmt::Write;

use crate::{Error, Result};

/// The unread rest of a structure.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub rest: &'a [u8],
    /// The structure's name, for errors.
    what: &'static str,
}

impl<'a> Cursor<'a> {
    pub fn new(rest: &'a [u8], what: &'static str) -> Self {
        Self { rest, what }
    }

    /// Starts `offset` bytes in.
    pub fn at(bytes: &'a [u8], offset: u32, what: &'static str) -> Result<Self> {
        let mut cursor = Self::new(bytes, what);
        cursor.take(offset.into())?;
        Ok(cursor)
    }

    pub fn take(&mut self, count: u64) -> Result<&'a [u8]> {
        let split = usize::try_from(count).ok().and_then(|count| self.rest.split_at_checked(count));
        let (taken, rest) = split.ok_or_else(|| Error::cut_off(self.what))?;
        self.rest = rest;
        Ok(taken)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (taken, rest) = self.rest.split_first_chunk().ok_or_else(|| Error::cut_off(self.what))?;
        self.rest = rest;
        Ok(*taken)
    }

    /// A number of one to four bytes.
    pub fn number(&mut self, width: u64) -> Result<u32> {
        Ok(self.take(width)?.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    /// A compressed unsigned integer (ECMA-335 II.23.2): big-endian, with its width in its first bits.
    pub fn compressed(&mut self) -> Result<u32> {
        let first = self.number(1)?;
        let (high, more) = match first {
            0..0x80 => (first, 0),
            0x80..0xc0 => (first & 0x3f, 1),
            0xc0..0xe0 => (first & 0x1f, 3),
            _ => return Err(Error::damaged(format_args!("{} holds a malformed number", self.what))),
        };
        Ok(self.take(more)?.iter().fold(high, |number, &byte| number << 8 | u32::from(byte)))
    }

    /// The bytes before the next zero, which is consumed too.
    pub fn terminated(&mut self) -> Result<&'a [u8]> {
        let length = self.rest.iter().position(|&byte| byte == 0).ok_or_else(|| Error::cut_off(self.what))?;
        Ok(&self.take(length as u64 + 1)?[..length])
    }

    /// A GUID as the number that its usual text spells. Its first three fields are stored little-endian.
    pub fn guid(&mut self) -> Result<u128> {
        let mut bytes = self.array::<16>()?;
        [0..4, 4..6, 6..8].into_iter().for_each(|field| bytes[field].reverse());
        Ok(u128::from_be_bytes(bytes))
    }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::with_capacity(bytes.len() * 2), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

/// The text of a PDB's id, which an assembly and its PDB both hold.
pub(crate) fn pdb_id(guid: u128, stamp: u32) -> String {
    format!("{guid:032x}{stamp:08x}")
}
