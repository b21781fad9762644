//! The PDBs, assemblies and packages that `scripts/install/dotnet.sh` builds with the real .NET SDK.

use std::path::{Path, PathBuf};

/// A sample's path.
pub fn sample(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/tools/share/dotnet-samples").join(name);
    assert!(path.exists(), "{} is missing. Run scripts/install/dotnet.sh", path.display());
    path
}

/// A sample's bytes.
pub fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(sample(name)).unwrap()
}

/// A sample's text.
pub fn text(name: &str) -> String {
    String::from_utf8(bytes(name)).unwrap()
}
