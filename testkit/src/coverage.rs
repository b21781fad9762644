//! Holds a review against git's own account of the same change.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;

use crate::git_command;

/// A changed file as git lists it.
struct Listed {
    old_path: Option<String>,
    /// The mode and id on each side.
    sides: [(String, String); 2],
}

/// Checks a review, as JSON, of the change between two commits or trees of a repository: its file
/// list is git's, every file is in a part, and the parts' lines turn base into head, each once.
/// Returns the number of changed lines.
pub fn check_coverage(repository: &Path, base: &str, head: &str, review: &Value) -> Result<usize, String> {
    let listed = listed(repository, base, head)?;
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let mut ours: Vec<_> = items(&review["files"]).map(|file| (text(&file["path"]), text(&file["oldPath"]))).collect();
    let theirs: Vec<_> = listed.iter().map(|(path, file)| (Some(path.clone()), file.old_path.clone())).collect();
    ours.sort();
    if ours != theirs {
        let only =
            |one: &[_], other: &[_]| one.iter().filter(|&file| !other.contains(file)).cloned().collect::<Vec<_>>();
        return Err(format!("only the review lists {:?}, only git {:?}", only(&ours, &theirs), only(&theirs, &ours)));
    }

    let mut changed: BTreeMap<&str, [Vec<u64>; 2]> = BTreeMap::new();
    for part in items(&review["parts"]) {
        items(&part["paths"]).filter_map(Value::as_str).for_each(|path| _ = changed.entry(path).or_default());
        for range in items(&part["lines"]) {
            let sides = changed.entry(range["path"].as_str().unwrap_or_default()).or_default();
            let [from, to] = ["from", "to"].map(|end| range[end].as_u64().unwrap_or_default());
            sides[usize::from(range["side"] == "head")].extend(from..=to);
        }
    }
    if !changed.keys().eq(listed.keys()) {
        return Err("the parts' files are not the changed files".to_owned());
    }
    let mut contents = contents(repository, listed.values().flat_map(|file| &file.sides))?.into_iter();
    for (path, numbers) in &changed {
        let sides = [contents.next().unwrap_or_default(), contents.next().unwrap_or_default()];
        check_lines(sides, numbers).map_err(|why| format!("{path}: {why}"))?;
    }
    Ok(changed.values().flatten().map(Vec::len).sum())
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// Without its removed lines, the base must be the head without its added ones.
fn check_lines(mut sides: [Vec<u8>; 2], numbers: &[Vec<u64>; 2]) -> Result<(), &'static str> {
    if sides.iter().any(|side| from_utf16(side).is_some()) {
        sides =
            sides.map(|side| from_utf16(&side).unwrap_or(side.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&side).into()));
    }
    if sides.iter().any(|side| side.iter().take(8000).any(|&byte| byte == 0)) {
        return if numbers.iter().all(Vec::is_empty) { Ok(()) } else { Err("a binary file has lines") };
    }
    let mut kept = Vec::new();
    for (side, numbers) in sides.iter().zip(numbers) {
        let mut lines: Vec<Option<&[u8]>> = side.split_inclusive(|&byte| byte == b'\n').map(Some).collect();
        for number in numbers {
            let line = number.checked_sub(1).and_then(|row| lines.get_mut(row as usize));
            line.ok_or("a part has a line that the file has not")?.take().ok_or("a line is in two parts")?;
        }
        kept.push(lines.into_iter().flatten().collect::<Vec<_>>());
    }
    if kept[0] == kept[1] { Ok(()) } else { Err("the parts' lines do not turn base into head") }
}

/// A review counts the lines of a UTF-16 file, which git takes for binary.
fn from_utf16(bytes: &[u8]) -> Option<Vec<u8>> {
    let (units, []) = bytes.as_chunks::<2>() else { return None };
    let unit = match units.first()? {
        [0xFF, 0xFE] => u16::from_le_bytes,
        [0xFE, 0xFF] => u16::from_be_bytes,
        _ => return None,
    };
    let text = String::from_utf16(&units[1..].iter().copied().map(unit).collect::<Vec<_>>()).ok()?;
    (!text.contains('\0')).then(|| text.into_bytes())
}

fn git(repository: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
    let mut command = git_command(repository);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|cause| format!("cannot run git: {cause}"))?;
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}

fn listed(repository: &Path, base: &str, head: &str) -> Result<BTreeMap<String, Listed>, String> {
    let arguments = ["diff-tree", "-r", "-z", "-M", "-l0", "--no-abbrev", "--ignore-submodules=none", base, head];
    let output = git(repository, &arguments, b"")?;
    // Bytes that are not UTF-8 are written as the review writes them.
    let mut fields = output.split(|&byte| byte == 0).map(|field| {
        let escaped = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\x{byte:02X}")).collect::<String>();
        field.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &escaped(chunk.invalid())).collect::<String>()
    });
    let mut files = BTreeMap::new();
    while let Some(record) = fields.next().filter(|record| !record.is_empty()) {
        let words: Vec<&str> = record[1..].split(' ').collect();
        let old_path = if words[4].starts_with('R') { fields.next() } else { None };
        let sides = [0, 1].map(|side| (words[side].to_owned(), words[side + 2].to_owned()));
        files.insert(fields.next().unwrap_or_default(), Listed { old_path, sides });
    }
    Ok(files)
}

fn contents<'a>(
    repository: &Path,
    sides: impl Iterator<Item = &'a (String, String)> + Clone,
) -> Result<Vec<Vec<u8>>, String> {
    let blobs = sides.clone().filter(|(mode, _)| mode != "000000" && mode != "160000");
    let ids: String = blobs.map(|(_, id)| format!("{id}\n")).collect();
    let output = git(repository, &["cat-file", "--batch=%(objectsize)"], ids.as_bytes())?;
    let mut rest = &output[..];
    let mut next_blob = || {
        let end = rest.iter().position(|&byte| byte == b'\n')?;
        let size: usize = std::str::from_utf8(&rest[..end]).ok()?.parse().ok()?;
        let blob = rest[end + 1..][..size].to_vec();
        rest = &rest[end + size + 2..];
        Some(blob)
    };
    let content = |(mode, id): &(String, String)| match mode.as_str() {
        "000000" => Ok(Vec::new()),
        "160000" => Ok(format!("Subproject commit {id}\n").into_bytes()),
        _ => next_blob().ok_or_else(|| format!("git lacks the blob {id}")),
    };
    sides.map(content).collect()
}
