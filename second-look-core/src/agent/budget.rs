//! What a review has used, and how much it may.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Reply, Usage};

/// The most that one review may use. 0 is no limit.
#[derive(Debug, Clone, Copy, Default)]
struct Limits {
    runs: u64,
    files: u64,
    mib: u64,
}

/// A limit of the [`Budget`] is reached.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the review's limit of {limit} {unit} is reached. Raise `{setting}`, or set it to 0")]
pub struct OverBudget {
    limit: u64,
    unit: &'static str,
    setting: &'static str,
}

/// Counts what is used, from any thread, and refuses what is past a limit. Clones share the count.
#[derive(Debug, Clone, Default)]
pub struct Budget {
    limits: Limits,
    used: Arc<Mutex<Usage>>,
}

impl Budget {
    /// A budget with no limit, of which nothing is spent.
    pub fn new() -> Self {
        Self::default()
    }

    /// A budget with no limit, of which `used` is spent already.
    pub fn after(used: Usage) -> Self {
        Self { limits: Limits::default(), used: Arc::new(Mutex::new(used)) }
    }

    /// Allows this many agent runs in all. 0 is no limit.
    pub fn max_runs(mut self, runs: u64) -> Self {
        self.limits.runs = runs;
        self
    }

    /// Allows this many downloaded files in all. 0 is no limit.
    pub fn max_downloads(mut self, files: u64) -> Self {
        self.limits.files = files;
        self
    }

    /// Allows this many downloaded MiB in all. 0 is no limit.
    pub fn max_download_mib(mut self, mib: u64) -> Self {
        self.limits.mib = mib;
        self
    }

    /// The same count with no limit, for what is counted but never refused.
    pub fn unlimited(&self) -> Self {
        Self { limits: Limits::default(), used: self.used.clone() }
    }

    /// What is used so far.
    pub fn used(&self) -> Usage {
        *self.lock()
    }

    /// Counts a file that is about to be downloaded, unless a limit on downloads is reached.
    pub fn start_file(&self) -> Result<(), OverBudget> {
        let mut used = self.lock();
        within(used.files + 1, self.limits.files, "downloaded files", "max-downloads")?;
        self.bytes_within(used.bytes + 1)?;
        used.files += 1;
        Ok(())
    }

    /// Counts bytes that have arrived. After an error, the download must stop.
    pub fn add_bytes(&self, bytes: u64) -> Result<(), OverBudget> {
        let mut used = self.lock();
        used.bytes = used.bytes.saturating_add(bytes);
        self.bytes_within(used.bytes)
    }

    /// Refuses if no agent run is left. It counts nothing.
    pub fn check_run(&self) -> Result<(), OverBudget> {
        within(self.lock().runs + 1, self.limits.runs, "agent runs", "max-runs")
    }

    pub(crate) fn start_run(&self) -> Result<(), OverBudget> {
        let mut used = self.lock();
        within(used.runs + 1, self.limits.runs, "agent runs", "max-runs")?;
        used.runs += 1;
        Ok(())
    }

    pub(crate) fn add_reply(&self, reply: &Reply) {
        let mut used = self.lock();
        used.input_tokens = used.input_tokens.saturating_add(reply.input_tokens);
        used.cached_tokens = used.cached_tokens.saturating_add(reply.cached_tokens);
        used.output_tokens = used.output_tokens.saturating_add(reply.output_tokens);
        used.add_cost(reply.cost);
    }

    pub(crate) fn add_cached(&self) {
        self.lock().cached += 1;
    }

    fn bytes_within(&self, bytes: u64) -> Result<(), OverBudget> {
        within(bytes.div_ceil(1 << 20), self.limits.mib, "MiB downloaded", "max-download-mib")
    }

    fn lock(&self) -> MutexGuard<'_, Usage> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn within(wanted: u64, limit: u64, unit: &'static str, setting: &'static str) -> Result<(), OverBudget> {
    let unit = if limit == 1 { unit.trim_end_matches('s') } else { unit };
    if limit == 0 || wanted <= limit { Ok(()) } else { Err(OverBudget { limit, unit, setting }) }
}
