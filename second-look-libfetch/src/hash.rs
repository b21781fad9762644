//! The hashes that pin a file.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::Digest;

use crate::{Error, Result};

/// From weakest to strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Algorithm {
    Sha1,
    Sha256,
    Sha384,
    Sha512,
    /// Go's hash of a list of files: a SHA-256, though not of the archive.
    H1,
}

impl Algorithm {
    fn name(self) -> &'static str {
        ["sha1", "sha256", "sha384", "sha512", "h1"][self as usize]
    }

    pub fn digest(self, bytes: &[u8]) -> Vec<u8> {
        match self {
            Self::Sha1 => sha1::Sha1::digest(bytes).to_vec(),
            Self::Sha256 | Self::H1 => sha2::Sha256::digest(bytes).to_vec(),
            Self::Sha384 => sha2::Sha384::digest(bytes).to_vec(),
            Self::Sha512 => sha2::Sha512::digest(bytes).to_vec(),
        }
    }
}

/// It is shown in hex or base64, as it was written, so that a reviewer can compare the two.
#[derive(Debug, Clone)]
pub(crate) struct Hash {
    pub algorithm: Algorithm,
    pub digest: Vec<u8>,
    in_base64: bool,
}

impl Hash {
    /// `None` unless `algorithm` is known and `digest` is one of its digests, in hex or base64.
    pub fn parse(algorithm: &str, digest: &str) -> Option<Self> {
        let known = [Algorithm::Sha1, Algorithm::Sha256, Algorithm::Sha384, Algorithm::Sha512, Algorithm::H1];
        let algorithm = known.into_iter().find(|known| known.name().eq_ignore_ascii_case(algorithm))?;
        let length = algorithm.digest(b"").len();
        let in_base64 = digest.len() != length * 2;
        let digit = |byte: u8| char::from(byte).to_digit(16);
        let digest = match in_base64 {
            true => STANDARD.decode(digest).ok()?,
            false => digest
                .as_bytes()
                .chunks(2)
                .map(|pair| Some((digit(pair[0])? * 16 + digit(pair[1])?) as u8))
                .collect::<Option<_>>()?,
        };
        (digest.len() == length).then_some(Self { algorithm, digest, in_base64 })
    }

    pub fn of(algorithm: Algorithm, bytes: &[u8]) -> Self {
        Self { algorithm, digest: algorithm.digest(bytes), in_base64: false }
    }

    /// Fails with both hashes unless `bytes` have this one.
    pub fn check(&self, file: &str, bytes: &[u8]) -> Result<()> {
        let found = Self { digest: self.algorithm.digest(bytes), ..*self };
        match found == *self {
            true => Ok(()),
            false => Err(Error::Mismatch { file: file.into(), expected: self.to_string(), found: found.to_string() }),
        }
    }
}

impl PartialEq for Hash {
    fn eq(&self, other: &Self) -> bool {
        (self.algorithm, &self.digest) == (other.algorithm, &other.digest)
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.algorithm.name();
        match (self.in_base64, self.algorithm) {
            (false, _) => write!(out, "{name}:{}", hex(&self.digest)),
            (true, Algorithm::H1) => write!(out, "{name}:{}", STANDARD.encode(&self.digest)),
            (true, _) => write!(out, "{name}-{}", STANDARD.encode(&self.digest)),
        }
    }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
