//! What a model can do: read, search and list files, and find a name's uses.

use std::fmt::Write;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde_json::{Value, json};

use super::files::inside;
use super::task::one_line;
use super::{Files, Lookup, Shown, untrusted};
use crate::base::escape::without_invisible;
use crate::base::limits;
use crate::base::text::{Text, words};
use crate::{Cancel, EntryKind, RepoPath, Side, ToolCall};

/// Agent CLIs cut or refuse a result of much more than this.
const RESULT_BYTES: usize = 24_000;
const READ_LINES: u32 = 400;
const LINE_BYTES: usize = 1_000;
const HITS: usize = 60;
const HIT_BYTES: usize = 240;
const HIT_CONTEXT: u64 = 10;

/// The only tools that a model is given. Clones share one record of calls.
#[derive(Clone)]
pub struct Tools {
    files: Option<Arc<Files>>,
    /// If they are a change's: the same files before it, and its resolver.
    change: Option<(Arc<Files>, Arc<Lookup>)>,
    record: Arc<Mutex<Record>>,
    cancel: Cancel,
}

#[derive(Default)]
struct Record {
    calls: Vec<ToolCall>,
    shown: Shown,
}

/// A tool, as a model is told of it.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct ToolDefinition {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub description: &'static str,
    /// The JSON Schema of its arguments. Every property is required.
    pub parameters: Value,
}

/// What to hand back to the model.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ToolResult {
    /// Under 40 KB.
    pub text: String,
    /// Whether the call was refused.
    pub is_error: bool,
}

static DEFINITIONS: LazyLock<[ToolDefinition; 4]> = LazyLock::new(|| {
    let tool = |name, description, properties: Value| {
        let required: Vec<&String> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
        let parameters =
            json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
        ToolDefinition { name, description, parameters }
    };
    let folder = json!({"type": "string", "description": "A folder's path from the root, or \"\" for the root"});
    [
        tool(
            "read_file",
            "Read up to 400 numbered lines of one file.",
            json!({
                "path": {"type": "string", "description": "The file's path from the root"},
                "start_line": {"type": "integer", "description": "The first line to read, from 1"},
                "end_line": {"type": "integer", "description": "The last, or 0 for as many as fit"},
                "side": {"type": "string", "enum": ["head", "base"], "description": "After the change, or before it"},
            }),
        ),
        tool(
            "search",
            "Find the lines of the head that hold an exact text, in any letter case. It is no regular expression.",
            json!({
                "text": {"type": "string"},
                "folder": folder,
                "context": {"type": "integer", "description": "Lines to show on each side of a hit, from 0 to 10"},
            }),
        ),
        tool("list_files", "List the files and folders directly in one folder.", json!({"folder": folder})),
        tool(
            "find_uses",
            "Find the definition of a function, method, type or constant, and the lines of the head that use it.",
            json!({
                "name": {"type": "string", "description": "Its own name, without its type or module"},
                "path": {"type": "string", "description": "A file that defines it or uses it"},
            }),
        ),
    ]
});

impl Tools {
    pub(super) fn none() -> Self {
        Self { files: None, change: None, record: Arc::default(), cancel: Cancel::new() }
    }

    pub(super) fn over(files: Arc<Files>, change: Option<(Arc<Files>, Arc<Lookup>)>, cancel: Cancel) -> Self {
        Self { files: Some(files), change, record: Arc::default(), cancel }
    }

    /// The same tools, with no call recorded.
    pub(crate) fn anew(&self) -> Self {
        Self { record: Arc::default(), ..self.clone() }
    }

    /// The tools to offer. A prompt that needs none has none.
    pub fn definitions(&self) -> &[ToolDefinition] {
        match (&self.files, &self.change) {
            (None, _) => &[],
            // A library's names are not resolved.
            (_, None) => &DEFINITIONS[..DEFINITIONS.len() - 1],
            _ => &*DEFINITIONS,
        }
    }

    /// Answers a call, and records it. A wrong call is refused in words that the model can act on.
    pub fn call(&self, name: &str, arguments: &Value) -> ToolResult {
        let text = |key: &str| arguments[key].as_str().unwrap_or_default();
        let number = |key: &str| arguments[key].as_u64().unwrap_or(0);
        let refusal = |why: &str| ToolResult { text: format!("Refused: {why}."), is_error: true };
        let Some(files) = &self.files else { return refusal("this task has no tools") };
        if self.record().calls.len() >= limits::TOOL_CALLS {
            return refusal("no tool call is left; answer with what you have read");
        }
        // No result repeats an argument: its redaction would confirm a guess at a secret.
        let (target, result) = match name {
            "read_file" => {
                (text("path"), self.read(text("side"), text("path"), number("start_line"), number("end_line")))
            }
            "search" => (text("text"), self.search(files, text("text"), text("folder"), number("context"))),
            "list_files" => (text("folder"), list(files, text("folder"))),
            "find_uses" => (text("name"), self.uses(files, text("name"), text("path"))),
            _ => ("", Err("there is no such tool".to_owned())),
        };
        let kept = |text: &str| one_line(&files.redactor.text(text), 200).0;
        self.record().calls.push(ToolCall { tool: kept(name), target: kept(target), refused: result.clone().err() });
        match result {
            Ok(found) => {
                let found = files.redactor.again(&without_invisible(&found));
                ToolResult {
                    text: untrusted::block("tool result", &found[..found.floor_char_boundary(RESULT_BYTES * 3 / 2)]),
                    is_error: false,
                }
            }
            Err(why) => refusal(&why),
        }
    }

    pub(crate) fn calls(&self) -> Vec<ToolCall> {
        self.record().calls.clone()
    }

    /// The lines that the calls have shown.
    pub(crate) fn shown(&self) -> Shown {
        self.record().shown.clone()
    }

    /// Differs between tools that could answer a call differently.
    pub(crate) fn fingerprint(&self) -> String {
        let of = |files: &Arc<Files>| format!("{} {} ", files.snapshot.root().id, files.policy.fingerprint);
        self.files.iter().chain(self.base()).map(of).collect()
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn base(&self) -> Option<&Arc<Files>> {
        self.change.as_ref().map(|(base, _)| base)
    }

    fn uses(&self, files: &Files, name: &str, path: &str) -> Result<String, String> {
        let (_, lookup) = self.change.as_ref().ok_or("there is no such tool")?;
        let ((path, text), name) = (files.read(path)?, words(name).last().unwrap_or_default());
        // The resolver reads the file as it is, so it must not be asked about a word that is hidden there.
        let uses =
            if words(text.as_str()).any(|word| word == name) { lookup.uses(&path, name) } else { Default::default() };
        if uses.definitions.is_empty() {
            return Ok("No definition is known for that name in that file. Use search.".to_owned());
        }
        let (mut found, mut hits) = (String::new(), 0);
        for (heading, mut places) in
            [("Defined at:", uses.definitions), ("Used at:", uses.sure), ("Perhaps at:", uses.likely)]
        {
            places.dedup();
            let readable = places.iter().filter_map(|(path, row)| Some((files.read(&path.to_string()).ok()?, *row)));
            for (index, ((path, text), row)) in readable.filter(|((_, text), row)| *row < text.line_count()).enumerate()
            {
                if hits == HITS {
                    return Ok(found + "[there are more uses]");
                }
                hits += 1;
                found.extend((index == 0).then(|| format!("{heading}\n")));
                self.hit(&mut found, &path, &text, row, ':');
            }
        }
        Ok(found + if uses.is_cut { "[not every file was read]" } else { "[search finds uses that are not resolved]" })
    }

    fn read(&self, side: &str, path: &str, start: u64, end: u64) -> Result<String, String> {
        let (side, files) = match side {
            "" | "head" => (Side::Head, self.files.as_ref()),
            "base" => (Side::Base, self.base()),
            _ => return Err("the side must be head or base".to_owned()),
        };
        let (path, text) = files.ok_or("these files have no base")?.read(path)?;
        let count = text.line_count();
        let first = u32::try_from(start.max(1)).ok().filter(|&first| first <= count.max(1));
        let first = first.ok_or_else(|| format!("the file has only {count} lines"))?;
        let last = u32::try_from(end).ok().filter(|&last| last >= first).map_or(count, |last| last.min(count));
        let mut shown = format!("=== {path} ({count} lines{})\n", if side == Side::Base { " in the base" } else { "" });
        for number in first..=last {
            if number - first == READ_LINES || shown.len() > RESULT_BYTES {
                return Ok(format!("{shown}[more follows: read again from line {number}]"));
            }
            let _ = writeln!(shown, "{number}   {}", one_line(text.line(number - 1), LINE_BYTES).0);
            self.record().shown.add(side, &path, [number]);
        }
        Ok(shown)
    }

    /// Writes a line of the head as grep does: `path:line: text` for a hit, and `path-line- text` for its context.
    fn hit(&self, found: &mut String, path: &RepoPath, text: &Text, row: u32, mark: char) {
        let _ = writeln!(found, "{path}{mark}{}{mark} {}", row + 1, one_line(text.line(row).trim(), HIT_BYTES).0);
        self.record().shown.add(Side::Head, path, [row + 1]);
    }

    /// A hit is a line of the redacted text, so no search can tell what a hidden value holds.
    fn search(&self, files: &Files, wanted: &str, folder: &str, context: u64) -> Result<String, String> {
        let context = context.min(HIT_CONTEXT) as u32;
        let wanted = wanted.trim().to_ascii_lowercase();
        if wanted.is_empty() || wanted.contains('\n') {
            return Err("give one line of text to search for".to_owned());
        }
        let start = files.entry(&inside(folder)?)?;
        let mut all =
            crate::change::snapshot::files_under(&*files.snapshot, start).map_err(|error| error.to_string())?;
        all.sort_by(|a, b| a.path.cmp(&b.path));
        let (mut found, mut hits, mut bytes) = (String::new(), 0, 0);
        for entry in all.iter().filter(|entry| files.access(&entry.path).is_ok()) {
            if bytes > limits::SEARCHED_BYTES || self.cancel.is_cancelled() {
                return Ok(found + "[the search stopped early; name a folder]");
            }
            let Ok(raw) = files.unredacted(entry) else { continue };
            bytes += raw.as_str().len();
            if !raw.as_str().to_ascii_lowercase().contains(&wanted) {
                continue;
            }
            let text = files.prepared(&entry.path, || Ok::<_, String>(raw))?;
            let (is_hit, mut next) = (|row: u32| text.line(row).to_ascii_lowercase().contains(&wanted), 0);
            for row in (0..text.line_count()).filter(|&row| is_hit(row)) {
                if hits == HITS || found.len() > RESULT_BYTES {
                    return Ok(found + "[more lines match; search for a longer text, or name a folder]");
                }
                hits += 1;
                let rows = row.saturating_sub(context).max(next)..text.line_count().min(row + context + 1);
                next = rows.end;
                rows.for_each(|row| self.hit(&mut found, &entry.path, &text, row, if is_hit(row) { ':' } else { '-' }));
            }
        }
        Ok(if hits == 0 { "No line matches.".to_owned() } else { found })
    }
}

fn list(files: &Files, folder: &str) -> Result<String, String> {
    let folder = files.entry(&inside(folder)?)?;
    if folder.kind != EntryKind::Folder {
        return Err("it is no folder".to_owned());
    }
    let mut entries = files.snapshot.list(&folder).map_err(|error| error.to_string())?;
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    let mut listed = String::new();
    for (index, entry) in entries.iter().enumerate() {
        if listed.len() > RESULT_BYTES {
            return Ok(format!("{listed}[{} more are not listed]", entries.len() - index));
        }
        let remark = match entry.kind {
            EntryKind::Folder => "/",
            EntryKind::Link => " (a link)",
            EntryKind::Submodule => " (a submodule)",
            _ if files.access(&entry.path).is_err() => " (withheld)",
            _ => "",
        };
        let _ = writeln!(listed, "{}{remark}", one_line(&entry.path.to_string(), LINE_BYTES).0);
    }
    Ok(listed)
}
