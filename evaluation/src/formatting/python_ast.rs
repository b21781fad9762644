//! Asks Python itself whether two sources are the same program.

use std::io::Seek;
use std::process::Command;

use crate::Outcome;

const SCRIPT: &str = "
import ast, functools, json, sys

@functools.lru_cache(maxsize=512)
def tree(source):
    try:
        return ast.dump(ast.parse(source))
    except SyntaxError:
        return None

json.dump([tree(one) is not None and tree(one) != tree(other) for one, other in json.load(sys.stdin)], sys.stdout)
";

/// For each pair, whether the first parses and the second has another `ast` or none.
pub fn differ(pairs: &[[String; 2]]) -> Outcome<Vec<bool>> {
    if pairs.is_empty() {
        return Ok(Vec::new());
    }
    let mut input = tempfile::tempfile()?;
    std::io::Write::write_all(&mut input, &serde_json::to_vec(pairs)?)?;
    input.rewind()?;
    let output = Command::new("python3")
        .args(["-I", "-X", "utf8", "-W", "ignore", "-c", SCRIPT])
        .stdin(input)
        .output()
        .map_err(|error| format!("cannot run python3, which judges Python mutants: {error}; install it"))?;
    if !output.status.success() {
        return Err(format!("python3 failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
