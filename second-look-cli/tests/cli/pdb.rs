//! `second-look pdb`, on files that the real .NET SDK built.

use testkit::dotnet::{bytes, sample, text};

use crate::harness::{Cli, Run};

fn run_on(content: &[u8]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("file"), content).unwrap();
    Cli::at(folder.path()).run(&["pdb", "file"])
}

#[test]
fn prints_each_document_with_its_hash_and_address() {
    let start = format!("https://raw.githubusercontent.com/acme/retry/{}/", text("commit").trim());
    for name in ["Acme.Retry.pdb", "Acme.Retry.1.2.0.snupkg", "Acme.Embedded.1.2.0.nupkg"] {
        let printed = run_on(&bytes(name)).json();
        let expected: serde_json::Value = serde_json::from_str(&text(&format!("{name}.json"))).unwrap();
        let (pdb, document) = (&printed["pdbs"][0], &printed["pdbs"][0]["documents"][0]);
        assert_eq!(pdb["sourceLink"]["/_/*"], format!("{start}*"));
        assert_eq!(document["name"], "/_/Policy.cs");
        assert_eq!(document["hashAlgorithm"], "SHA256");
        assert_eq!(document["hash"], expected["pdbs"][0]["documents"][0]["hash"]);
        assert_eq!(document["url"], format!("{start}Policy.cs"));
    }
}

#[test]
fn an_assembly_with_no_pdb_says_where_to_look() {
    let run = Cli::at(sample("")).run(&["pdb", "Acme.Retry.dll"]);
    assert!(run.stderr.contains("holds no portable PDB"), "{run:?}");
    assert_eq!(run.json()["pdbs"], serde_json::json!([]));
}

#[test]
fn what_cannot_be_read_fails_with_its_cause() {
    let mut corrupt = bytes("Large.dll");
    let at = corrupt.windows(4).position(|window| window == b"MPDB").unwrap() + 8;
    corrupt[at] = 0x07;
    for (content, cause) in [
        (&b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0"[..], "Windows PDB"),
        (&bytes("Acme.Retry.pdb")[..400], "cut off"),
        (&bytes("Acme.Retry.1.2.0.snupkg")[..400], "cut off"),
        (&corrupt, "compression"),
        (b"hello", "not a portable PDB"),
    ] {
        let said = run_on(content).failure(1).replace('\n', " ");
        assert!(said.contains("cannot read file") && said.contains(cause), "{said}");
    }
    assert!(Cli::at(sample("")).run(&["pdb", "absent.pdb"]).failure(1).contains("no such file"));
}
