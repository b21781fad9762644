//! GitHub's own diff of a pull request, which decides where a comment can go.

use serde_json::{Value, json};

use super::Hosted;

/// The files as the REST API lists them. A binary one has no patch.
pub(super) fn files(hosted: &Hosted, base: &str, head: &str) -> Vec<Value> {
    let range = format!("{base}...{head}");
    let names = hosted.git(&["diff", "-M", "-z", "--name-status", &range]).unwrap();
    let patches = format!("\n{}", hosted.git(&["diff", "-M", &range]).unwrap());
    let mut patches = patches.split("\ndiff --git ").skip(1);
    let mut fields = names.split_terminator('\0');
    let mut files = Vec::new();
    while let (Some(status), Some(path)) = (fields.next(), fields.next()) {
        let mut file = match &status[..1] {
            "R" => json!({ "status": "renamed", "previous_filename": path, "filename": fields.next() }),
            "A" => json!({ "status": "added", "filename": path }),
            "D" => json!({ "status": "removed", "filename": path }),
            _ => json!({ "status": "modified", "filename": path }),
        };
        // Git prints a change of type as a removal and an addition.
        let patch = patches.nth(usize::from(status == "T")).unwrap();
        if let Some(start) = patch.find("\n@@ ") {
            file["patch"] = json!(patch[start + 1..]);
        }
        files.push(file);
    }
    files
}

/// Whether one hunk of `file` has the lines `from` to `to` of the side `LEFT` or `RIGHT`.
pub(super) fn has_lines(file: &Value, side: &str, from: u64, to: u64) -> bool {
    let headers = file["patch"].as_str().unwrap_or_default().lines().filter(|line| line.starts_with("@@ "));
    headers.map(|header| &header.split(' ').nth(if side == "LEFT" { 1 } else { 2 }).unwrap()[1..]).any(|range| {
        let (start, count) = range.split_once(',').unwrap_or((range, "1"));
        let (start, count): (u64, u64) = (start.parse().unwrap(), count.parse().unwrap());
        start <= from && from <= to && to < start + count
    })
}
