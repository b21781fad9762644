//! The words of a text, as hashes.

use xxhash_rust::xxh3::xxh3_64;

use crate::base::text;

/// How many bits a word's hash has. Among a million distinct words, a name shares its hash with
/// another about once in 280 million.
pub(super) const HASH_BITS: u32 = 48;

/// A word of up to this length is hashed at a fixed width, which takes no branch on its length.
const SHORT: usize = 16;

/// A word, known by its hash alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Word(#[serde(with = "postcard::fixint::le")] pub(super) u64);

impl Word {
    pub const NONE: Self = Self(0);

    pub fn of(word: &str) -> Self {
        Self(hash(word))
    }

    /// A path of words, one step longer.
    pub fn then(self, next: Self) -> Self {
        Self(xxh3_64(&(u128::from(self.0) << 64 | u128::from(next.0)).to_le_bytes()) >> (64 - HASH_BITS))
    }

    /// What the index holds for a file that seems to declare this word.
    pub fn declared(self) -> Self {
        self.then(Self::NONE)
    }
}

/// The hash of one word.
fn hash(word: &str) -> u64 {
    hash_of_first(word.as_bytes(), word.len())
}

#[inline(always)]
fn hash_of_first(bytes: &[u8], length: usize) -> u64 {
    let full = if (1..=SHORT).contains(&length) {
        let window = bytes.first_chunk::<SHORT>().copied().unwrap_or_else(|| padded(bytes));
        let word = u128::from_le_bytes(window) & (u128::MAX >> (8 * (SHORT - length)));
        xxh3_64(&word.to_le_bytes())
    } else {
        xxh3_64(&bytes[..length])
    };
    full >> (64 - HASH_BITS)
}

fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut padded = [0; N];
    padded[..bytes.len()].copy_from_slice(bytes);
    padded
}

/// The hashes of [`text::words`], in no order. Most repeats are dropped, but not all.
pub(super) fn hashes(text: &str) -> Vec<u64> {
    let bytes = text.as_bytes();
    let mut recent = vec![u64::MAX; (bytes.len() / 8).clamp(16, 1 << 15).next_power_of_two()];
    let slots = recent.len() - 1;
    let mut found = Vec::with_capacity(slots / 2);
    let mut add = |hash: u64| {
        if std::mem::replace(&mut recent[hash as usize & slots], hash) != hash {
            found.push(hash);
        }
    };
    let is_ascii = text.is_ascii();
    runs(bytes, |start, end| {
        if is_ascii || bytes[start..end].is_ascii() {
            add(hash_of_first(&bytes[start..], end - start));
        } else {
            text::words(&text[start..end]).map(hash).for_each(&mut add);
        }
    });
    found
}

/// Calls `each` with the bounds of every run of ASCII letters, digits, underscores and bytes past
/// ASCII. It finds the edges of 64 bytes at once: a branch on each byte costs several times more.
#[inline(always)]
fn runs(bytes: &[u8], mut each: impl FnMut(usize, usize)) {
    let (blocks, rest) = bytes.as_chunks::<64>();
    let last = padded(rest);
    let mut open: Option<usize> = None;
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let inside = word_bits(block);
        let before = inside << 1 | u64::from(open.is_some());
        let (mut starts, mut ends) = (inside & !before, !inside & before);
        let take = |bits: &mut u64| {
            let at = index * 64 + bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            at
        };
        while ends != 0 {
            let start = open.take().unwrap_or_else(|| take(&mut starts));
            each(start, take(&mut ends));
        }
        if starts != 0 {
            open = Some(take(&mut starts));
        }
    }
}

/// One bit for each byte, set if it belongs to a run.
#[inline(always)]
fn word_bits(block: &[u8; 64]) -> u64 {
    let mut flags = [0; 64];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        let letter = (byte | 0x20).wrapping_sub(b'a') < 26;
        *flag = u8::from(letter | (byte.wrapping_sub(b'0') < 10) | (byte == b'_') | (byte >= 0x80));
    }
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks::<8>().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_hashes_are_those_of_the_plain_words() {
        let long = "w".repeat(64);
        let pieces = ["a", "Z", "_", "09", "é", "名", "sixteen_letters_", &long, " ", "\n", "@[`{/:", "—", "\u{a0}"];
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..3_000 {
            let text: String = (0..random.usize(0..80)).map(|_| *random.choice(&pieces).unwrap()).collect();
            let plain: BTreeSet<&str> = text::words(&text).collect();
            let found: BTreeSet<u64> = hashes(&text).into_iter().collect();
            assert_eq!(found, plain.iter().copied().map(hash).collect(), "{text:?}");
            assert_eq!(found.len(), plain.len(), "{text:?}");
        }
    }
}
