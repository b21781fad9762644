//! The one way from a change to a model: egress policy, then redaction, then marking as untrusted.
//!
//! A [`Prompt`] and [`Tools`] can be made only here. A [`Task`] takes our own words as `&'static str`,
//! and all other text only inside a marked block.

mod around;
mod batch;
mod copies;
mod files;
mod lookup;
mod order;
mod policy;
mod quote;
mod redact;
mod shown;
mod task;
#[cfg(test)]
mod tests;
mod tools;
mod untrusted;
mod used;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use batch::Batch;
pub(crate) use files::Files;
use lookup::Lookup;
pub use policy::EgressRule;
use policy::Policy;
#[cfg(test)]
pub(crate) use quote::cite;
pub(crate) use quote::{Quotable, cite_near};
pub(crate) use redact::Redactor;
pub(crate) use shown::Shown;
pub use task::Prompt;
pub(crate) use task::{Share, Sizes, Task, tokens};
pub use tools::{ToolDefinition, ToolResult, Tools};

use crate::base::text::Text;
use crate::change::settings::Settings;
use crate::lang::syntax::{self, Outline};
use crate::show::excerpt;
use crate::{Cancel, Change, Entry, Error, FileChange, FileContent, NotDone, Part, RepoPath, Result};
use crate::{Review, SessionOptions, Side, Snapshot};

/// Decides what a model may see of one change, and prepares it.
///
/// The passes use it by themselves. Its public methods are for a program that answers a model directly,
/// such as a tool server.
pub struct Gate {
    change: Change,
    entries: HashMap<(Side, RepoPath), Entry>,
    sides: [Arc<Files>; 2],
    /// The changed files that are not shown, each with the reason.
    withheld: HashMap<RepoPath, &'static str>,
    redactor: Arc<Redactor>,
    pub(crate) lookup: Arc<Lookup>,
    pub(crate) sizes: Sizes,
    cancel: Cancel,
}

impl Gate {
    /// The gate for `change`, of which `review` must be the review.
    ///
    /// It fails if a rule is malformed, or if the repository has rules that cannot be read.
    pub fn new(change: &Change, review: &Review, options: &SessionOptions) -> Result<Self> {
        let settings = Settings::read(change, &options.of_review(), &mut Vec::new())?;
        // Any other head may be someone else's, who could then keep their own code from the model.
        let settings = if change.is_uncommitted { settings.tightened_by(&*change.head) } else { settings };
        let policy = Policy::new(change, options, settings, &review.files)?;
        let entries = change.changed_entries(&options.cancel)?;
        let policy = Arc::new(policy.knowing_copies(change, &entries));
        let redactor = Arc::new(Redactor::of(change, &options.cancel)?);
        let why = |file: &FileChange| match file.content {
            FileContent::Binary => Some("it is binary"),
            FileContent::NotCompared => Some("it was not compared"),
            _ => policy.judge(&file.path).err(),
        };
        Ok(Self {
            withheld: review.files.iter().filter_map(|file| Some((file.path.clone(), why(file)?))).collect(),
            sides: [&change.base, &change.head]
                .map(|snapshot| Arc::new(Files::new(snapshot.clone(), policy.clone(), redactor.clone()))),
            change: change.clone(),
            entries,
            redactor,
            lookup: Arc::new(Lookup::new(change, options.of_review())),
            sizes: Sizes::within(options.prompt_tokens),
            cancel: options.cancel.clone(),
        })
    }

    /// Why a model may not see a changed file, if it may not.
    pub fn withholds(&self, path: &RepoPath) -> Option<&str> {
        self.withheld.get(path).copied()
    }

    /// Whether a model may see all of a part. The name, reason, notes and findings of any other may
    /// quote its file, so give only its paths.
    pub fn shows(&self, part: &Part) -> bool {
        part.paths.iter().all(|path| self.withholds(path).is_none())
    }

    /// Whether a model may see what the review says of a changed file, which may quote its values.
    pub fn shows_quotes(&self, path: &RepoPath) -> bool {
        self.withholds(path).is_none() && !self.files(Side::Head).hides_values(path)
    }

    /// Lines `from` to `to` of any file of the head, numbered, as a marked block. `None` if the file is withheld.
    pub fn lines(&self, path: &RepoPath, from: u32, to: u32) -> Option<String> {
        let (_, text) = self.files(Side::Head).read(&path.to_string()).ok()?;
        let rows = from.saturating_sub(1)..to.min(text.line_count());
        let lines: String =
            rows.map(|row| format!("{} {}\n", row + 1, task::one_line(text.line(row), task::LINE_BYTES).0)).collect();
        Some(self.redactor.again(&untrusted::block("lines", &lines)))
    }

    /// Any text as a marked, redacted block. `source` says what it is, such as `findings`.
    pub fn block(&self, source: &'static str, text: &str) -> String {
        untrusted::block(source, &self.redactor.text(text))
    }

    /// As [`Self::diff`], with the lines of folds too.
    pub fn unfolded_diff(&self, review: &Review, parts: &[&Part], context: u32) -> Result<Vec<String>> {
        self.diff(&Review { folds: Vec::new(), ..review.clone() }, parts, context)
    }

    /// The diff of `parts` as marked blocks, each within the diff's share of a prompt. A fold goes as its summary.
    pub fn diff(&self, review: &Review, parts: &[&Part], context: u32) -> Result<Vec<String>> {
        let batches = self.batches(review, parts, context)?;
        Ok(batches.iter().map(|batch| self.redactor.again(&untrusted::block("diff", batch.text()))).collect())
    }

    /// The tools that read the head and the base.
    pub fn tools(&self) -> Tools {
        let [base, head] = self.sides.clone();
        Tools::over(head, Some((base, self.lookup.clone())), self.cancel.clone())
    }

    /// One snapshot's files as a model sees them. Quotes are checked against these.
    pub(crate) fn files(&self, side: Side) -> &Arc<Files> {
        &self.sides[side as usize]
    }

    /// A fetched library's files, under the default rules.
    pub(crate) fn library(&self, files: Arc<dyn Snapshot>) -> Arc<Files> {
        Arc::new(Files::new(files, Arc::new(Policy::default()), self.redactor.clone()))
    }

    /// The change itself, not redacted, for plain checks.
    pub(crate) fn change(&self) -> &Change {
        &self.change
    }

    /// Text from outside the snapshots, such as a description or a log, as a model sees it.
    pub(crate) fn redacted(&self, text: &str) -> String {
        self.redactor.text(text)
    }

    /// A model's own words, fit to be kept and shown.
    pub(crate) fn cleaned(&self, text: &str) -> String {
        self.redactor.cleaned(text)
    }

    /// One side of a changed file as a model sees it. It is empty on the side where the file is absent.
    pub(crate) fn changed_text(&self, file: &FileChange, side: Side) -> Result<Arc<Text>> {
        if let Some(why) = self.withholds(&file.path) {
            return Err(Error::Internal(format!("{} was read for a model, though {why}", file.path)));
        }
        self.files(side).prepared(excerpt::path_on(file, side), || self.unredacted(file, side))
    }

    /// One side of a changed file as it is, for plain checks.
    pub(crate) fn unredacted(&self, file: &FileChange, side: Side) -> Result<Text> {
        excerpt::read(&self.change, &self.entries, file, side, &self.cancel)
    }

    /// The outline of a file in a known language, looking into the functions that `touched` accepts.
    pub(crate) fn outline(
        &self,
        path: &RepoPath,
        text: &Text,
        touched: impl Fn(Range<u32>) -> bool,
    ) -> Option<Outline> {
        let language = syntax::language_of(path, text.as_str())?;
        Some(Outline::of(language, &syntax::parse(language, text.as_str(), &self.cancel).ok()?, text, touched))
    }

    /// What the model did not see, for the review to say.
    pub(crate) fn not_seen(&self, review: &Review) -> Vec<NotDone> {
        let of = |file: &FileChange| {
            let (what, why) = match self.withholds(&file.path) {
                Some(why) => ("the model did not see this file", why),
                None if self.files(Side::Head).hides_values(&file.path) => {
                    ("the model did not see this file's values", "an egress rule redacts it")
                }
                None => return None,
            };
            Some(NotDone::new(what, format!("{why}; the plain review covers it")).at(&file.path))
        };
        review.files.iter().filter_map(of).collect()
    }
}
