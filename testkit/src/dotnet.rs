//! The PDBs, assemblies and packages that `scripts/install/dotnet.sh` builds with the real .NET SDK, and
//! a feed that serves them.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::registry::Registry;

/// A sample's path.
pub fn sample(name: &str) -> PathBuf {
    crate::built("dotnet", name)
}

/// A sample's bytes.
pub fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(sample(name)).unwrap()
}

/// A sample's text.
pub fn text(name: &str) -> String {
    String::from_utf8(bytes(name)).unwrap()
}

/// Where a mirror of the source hosts serves a file of the sample library, at the commit that was built.
pub fn source_path(file: &str) -> String {
    format!("/raw.githubusercontent.com/acme/retry/{}/{file}", text("commit").trim())
}

/// Makes `registry` a feed of the sample packages, at its root, and a mirror of their source.
pub fn serve(registry: &Registry) {
    let resources = [
        ("PackageBaseAddress/3.0.0", "flat/"),
        ("RegistrationsBaseUrl/3.6.0", "leaves/"),
        ("SymbolPackagePublish/4.9.0", "symbols"),
    ];
    let resources =
        resources.map(|(kind, path)| json!({"@type": kind, "@id": format!("{}/{path}", registry.address())}));
    registry.serve("/", json!({"version": "3.0.0", "resources": resources}).to_string());
    for (name, version) in [("Acme.Retry", "1.2.0"), ("Acme.Embedded", "1.2.0"), ("FSharp.Core", "10.1.401")] {
        let path = format!("/flat/{name}/{version}/{name}.{version}.nupkg").to_lowercase();
        registry.serve(&path, bytes(&format!("{name}.{version}.nupkg")));
    }
    registry.serve("/symbols/acme.retry/1.2.0", bytes("Acme.Retry.1.2.0.snupkg"));
    for file in ["Policy.cs", "Waits/Back Off.cs"] {
        let source = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("dotnet/retry").join(file)).unwrap();
        registry.serve(&source_path(&file.replace(' ', "%20")), source);
    }
}
