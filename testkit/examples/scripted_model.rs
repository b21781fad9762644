//! Serves the scripted model for tests that are not written in Rust.
//!
//! `scripted_model SCRIPT.json` reads `{"PASS": [ANSWER, …]}`, prints the environment that points an
//! agent at it as one line of JSON, and serves until its stdin closes.

use serde_json::{Map, Value};
use testkit::model::Model;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: scripted_model SCRIPT.json")?;
    let script: Map<String, Value> = serde_json::from_slice(&std::fs::read(path)?)?;
    let model = Model::answering(script.iter().flat_map(|(pass, answers)| {
        answers.as_array().into_iter().flatten().map(|answer| (pass.as_str(), answer.clone()))
    }));
    println!("{}", Value::from_iter(model.variables()));
    std::io::copy(&mut std::io::stdin(), &mut std::io::sink())?;
    Ok(())
}
