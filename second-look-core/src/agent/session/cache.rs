//! Checked answers, kept under all that went into them.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::agent::gate::Shown;
use crate::base::digest::Digest;
use crate::{Probe, Prompt, Stamp, ToolCall, Tools};

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Kept {
    version: u32,
    pub answer: Value,
    pub stamp: Stamp,
    pub tool_calls: Vec<ToolCall>,
    /// The lines that those calls showed.
    pub read: Shown,
}

/// One answer's file. A file that is missing, damaged or cannot be written only costs a run.
pub(super) struct Entry(PathBuf);

impl Entry {
    pub fn new(folder: &Path, probe: &Probe, prompt: &Prompt, tools: &Tools) -> Self {
        let mut key = Digest::new("answer");
        key.add(&probe.agent)
            .add(prompt.system())
            .add(prompt.task())
            .add(prompt.schema().to_string())
            .add(tools.fingerprint());
        for detail in [&probe.version, &probe.model, &probe.effort, &probe.address] {
            key.add(detail.as_deref().unwrap_or_default());
        }
        Self(folder.join(format!("{}.json", key.finish())))
    }

    pub fn read(&self) -> Option<Kept> {
        serde_json::from_slice::<Kept>(&std::fs::read(&self.0).ok()?).ok().filter(|kept| kept.version == VERSION)
    }

    pub fn write(&self, answer: Value, stamp: Stamp, tool_calls: Vec<ToolCall>, read: Shown) -> std::io::Result<()> {
        let folder = self.0.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec(&Kept { version: VERSION, answer, stamp, tool_calls, read })?)?;
        file.persist(&self.0).map(drop).map_err(|error| error.error)
    }
}
