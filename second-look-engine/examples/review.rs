//! Prints the first part of a change to read, with its diff.
//!
//! `cargo run -p second-look-engine --example review -- HEAD`

use second_look_engine::{Control, Engine, Environment, ExcerptsRequest, Overrides, Result};
use second_look_engine::{ReviewRequest, Side, Source, Target};

fn main() -> Result<()> {
    let engine = Engine::new(Environment::of_process(), Overrides::new())?;
    let target = std::env::args().nth(1).map_or(Target::Auto, Target::named);
    let reviewed = engine.review(&ReviewRequest::new(Source::new(target)), &Control::new())?;
    let Some(part) = reviewed.review.parts.first() else { return Ok(()) };

    // Text from a change may hold terminal escapes.
    println!("{}: {}", part.name.escape_debug(), part.reason.escape_debug());
    let excerpts = engine.excerpts(&ExcerptsRequest::new(&reviewed.id, [&part.id]), &Control::new())?;
    for line in excerpts.iter().flat_map(|excerpt| &excerpt.passages).flat_map(|passage| &passage.lines) {
        let sign = line.changed().map_or(' ', |side| if side == Side::Base { '-' } else { '+' });
        println!("{sign}{}", line.text.trim_end().escape_debug());
    }
    Ok(())
}
