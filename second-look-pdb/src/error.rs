//! Why a file could not be read.

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read. A message may quote a name from the file.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is another kind of file.
    #[error("it is not a portable PDB, an assembly or a NuGet package. Give a .pdb, .dll, .exe, .nupkg or .snupkg")]
    UnknownFormat,
    /// It is a PDB in the older format, which only Windows writes.
    #[error("it is a Windows PDB, and only portable PDBs can be read. Build with <DebugType>portable</DebugType>")]
    WindowsPdb,
    /// It is cut off, its compression is corrupt, or it breaks its format.
    #[error("{0}. Download or build it again")]
    Damaged(String),
    /// It is past a limit.
    #[error("{0}")]
    TooLarge(String),
}

impl Error {
    pub(crate) fn damaged(what: impl std::fmt::Display) -> Self {
        Self::Damaged(format!("it is damaged: {what}"))
    }

    pub(crate) fn cut_off(within: &str) -> Self {
        Self::Damaged(format!("it is cut off or damaged: {within} ends early"))
    }

    /// The same error, of a package's entry.
    pub(crate) fn within(self, entry: &str) -> Self {
        match self {
            Self::Damaged(message) => Self::Damaged(format!("{entry}: {message}")),
            Self::TooLarge(message) => Self::TooLarge(format!("{entry}: {message}")),
            other => other,
        }
    }
}
