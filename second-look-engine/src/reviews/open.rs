//! The reviews that later requests can name.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use second_look_core::lines::{Definitions, Sources};
use second_look_core::{Budget, Change, ContentId};
use sha2::{Digest, Sha256};

use crate::sources::pull::Reading;
use crate::store::Saved;
use crate::{Error, ErrorKind, Result, Review, Usage};

/// An engine keeps this many reviews open, and closes the one that was used longest ago.
const OPEN_REVIEWS: usize = 16;

/// A review as it was handed out, with the change that its lines are read from.
pub(crate) struct Open {
    pub id: String,
    pub change: Change,
    /// Without the findings that are set aside.
    pub review: Arc<Review>,
    pub held: Arc<Held>,
}

/// What all states of one review share, as passes and requests add to it.
pub(crate) struct Held {
    latest: Mutex<Saved>,
    /// What the passes start from. A review that was opened from the data folder has none until they need it.
    pub plain: OnceLock<Review>,
    pub is_saved: bool,
    pub pull_request: Option<String>,
    pub root: Option<PathBuf>,
    pub reading: OnceLock<Reading>,
    pub sources: Sources,
    pub definitions: OnceLock<Definitions>,
    /// Counts what the review itself read from GitHub.
    pub downloads: Budget,
    /// What this engine's later requests have used. The saved count may be another process's.
    requested: Mutex<Usage>,
    /// What could not be read or stored when the plain review was made.
    pub problems: Vec<String>,
}

impl Held {
    pub fn new(saved: Saved, root: Option<PathBuf>) -> Self {
        Self {
            pull_request: saved.subject.pull_request_name(),
            latest: Mutex::new(saved),
            plain: OnceLock::new(),
            is_saved: true,
            root,
            reading: OnceLock::new(),
            sources: Sources::default(),
            definitions: OnceLock::new(),
            downloads: Budget::default(),
            requested: Mutex::default(),
            problems: Vec::new(),
        }
    }

    pub fn fresh(
        saved: Saved,
        plain: Review,
        root: Option<PathBuf>,
        is_saved: bool,
        downloads: Budget,
        problems: Vec<String>,
    ) -> Self {
        Self { plain: plain.into(), is_saved, downloads, problems, ..Self::new(saved, root) }
    }

    pub fn requested(&self) -> MutexGuard<'_, Usage> {
        self.requested.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The review as it stands now, with every finding.
    pub fn latest(&self) -> MutexGuard<'_, Saved> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The last used comes first.
#[derive(Default)]
pub(crate) struct OpenReviews(Mutex<VecDeque<Arc<Open>>>);

/// The same for the same change divided into the same parts.
pub(crate) fn id(review: &Review) -> String {
    let mut digest = Sha256::new_with_prefix(&review.snapshot);
    review.parts.iter().for_each(|part| digest.update(&part.id));
    ContentId::new(&digest.finalize()[..8]).to_string()
}

impl OpenReviews {
    pub fn add(&self, change: Change, review: Review, held: Arc<Held>) -> Arc<Open> {
        let open = Arc::new(Open { id: id(&review), change, review: Arc::new(review), held });
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|other| other.id != open.id);
        all.push_front(open.clone());
        all.truncate(OPEN_REVIEWS);
        open
    }

    pub fn get(&self, id: &str) -> Result<Arc<Open>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = all.iter().position(|open| open.id == id).and_then(|at| all.remove(at));
        let open = found.ok_or_else(|| {
            Error::new(ErrorKind::Stale, format!("the review {id} is not open. Review the change again"))
        })?;
        all.push_front(open.clone());
        Ok(open)
    }
}
