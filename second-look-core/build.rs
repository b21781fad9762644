//! Hashes this crate's source. What one build has cached is then never taken for another's result.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{fs, io};

fn main() -> io::Result<()> {
    let (mut hasher, mut pending) = (DefaultHasher::new(), vec![PathBuf::from("src")]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            let mut inside = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
            inside.sort();
            pending.extend(inside);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            fs::read(path)?.hash(&mut hasher);
        }
    }
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=SECOND_LOOK_SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}
