//! The limits of a fetch.

/// A larger archive is not downloaded.
pub(crate) const ARCHIVE_BYTES: u64 = 256 << 20;

/// A larger answer of a registry's index is not read.
pub(crate) const INDEX_BYTES: u64 = 32 << 20;

/// A library that unpacks to more is refused.
pub(crate) const UNPACKED_BYTES: u64 = 512 << 20;

/// A library with more files and folders is refused.
pub(crate) const UNPACKED_ENTRIES: usize = 100_000;

/// A file with a longer path is left out.
pub(crate) const PATH_BYTES: usize = 700;

/// A download follows no more redirects.
pub(crate) const REDIRECTS: usize = 5;

/// A larger file is not read for a pin or an address.
pub(crate) const PINNING_BYTES: u64 = 32 << 20;

/// A pin is looked for in no more folders, besides those above the claim's file.
pub(crate) const SEARCHED_FOLDERS: usize = 20_000;
