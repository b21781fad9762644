//! Lists the source files behind a PDB, assembly or package: `cargo run --example documents FILE`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a .pdb, .dll, .nupkg or .snupkg")?;
    for pdb in second_look_pdb::read(&std::fs::read(path)?)?.pdbs {
        for document in pdb.documents {
            println!("{:?} {:?}", document.name, document.url.unwrap_or_default());
        }
    }
    Ok(())
}
