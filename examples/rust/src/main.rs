//! Prints a ranked review: `cargo run -p example-review -- [REPOSITORY] [REVISION]`.

use second_look_core::{Options, Repository, Target, review};

fn main() -> Result<(), second_look_core::Error> {
    let mut arguments = std::env::args().skip(1);
    let repository = Repository::open(arguments.next().unwrap_or_else(|| ".".to_owned()))?;
    let target = arguments.next().map_or(Target::Auto, Target::Revision);
    for part in review(&repository.change(&target)?, &Options::new())?.parts {
        // Names come from the change, so control characters are escaped.
        println!("{:?}: {} ({})", part.importance, part.name.escape_debug(), part.reason.escape_debug());
    }
    Ok(())
}
