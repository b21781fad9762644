//! What a review has cost.

use serde::{Deserialize, Serialize};

/// What a review has used so far, with its later fetches, log reads, asks and drafts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Usage {
    /// Agent runs, retries too.
    pub runs: u64,
    /// Answers that came from the cache, and so cost nothing.
    pub cached: u64,
    /// Tokens that the model read.
    pub input_tokens: u64,
    /// Those of them that came from the vendor's cache, at a lower price.
    pub cached_tokens: u64,
    /// Tokens that the model wrote.
    pub output_tokens: u64,
    /// The cost in US dollars, of the runs whose cost is known.
    pub cost: Option<f64>,
    /// Files downloaded.
    pub files: u64,
    /// Bytes downloaded.
    pub bytes: u64,
}

impl Usage {
    /// Adds what was used between `before` and `after`.
    pub fn add_between(&mut self, before: &Self, after: &Self) {
        self.runs += after.runs.saturating_sub(before.runs);
        self.cached += after.cached.saturating_sub(before.cached);
        self.input_tokens += after.input_tokens.saturating_sub(before.input_tokens);
        self.cached_tokens += after.cached_tokens.saturating_sub(before.cached_tokens);
        self.output_tokens += after.output_tokens.saturating_sub(before.output_tokens);
        self.files += after.files.saturating_sub(before.files);
        self.bytes += after.bytes.saturating_sub(before.bytes);
        self.add_cost(after.cost.map(|cost| cost - before.cost.unwrap_or(0.0)));
    }

    pub(crate) fn add_cost(&mut self, cost: Option<f64>) {
        if let Some(cost) = cost.filter(|cost| cost.is_finite() && *cost >= 0.0) {
            *self.cost.get_or_insert(0.0) += cost;
        }
    }
}
