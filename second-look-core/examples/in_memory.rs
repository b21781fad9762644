//! Reviews a change that exists only in memory: `cargo run -p second-look-core --example in_memory`.

use second_look_core::{Change, Error, MemorySnapshot, Options, review};

fn main() -> Result<(), Error> {
    let base = MemorySnapshot::new()
        .file("cart.py", "def fits(size):\n    return size < 10\n")
        .file("rates.py", "RATES = [1,2]\n");
    let head = MemorySnapshot::new()
        .file("cart.py", "def fits(size):\n    return size <= 10\n")
        .file("rates.py", "RATES = [1, 2]\n");
    for part in review(&Change::new(base, head), &Options::new())?.parts {
        println!("{:?}: {} ({})", part.importance, part.name, part.reason);
    }
    Ok(())
}
