//! The reviews that later requests can name.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use second_look_core::{Change, ContentId};
use sha2::{Digest, Sha256};

use crate::{Error, ErrorKind, Result, Review};

/// An engine keeps this many reviews open, and closes the one that was used longest ago.
const OPEN_REVIEWS: usize = 16;

/// A review, with the change that its lines are read from.
pub(crate) struct Open {
    pub id: String,
    pub change: Change,
    pub review: Arc<Review>,
    pub reading: OnceLock<crate::github::Reading>,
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
    pub fn add(&self, change: Change, review: Review) -> Arc<Open> {
        let open = Arc::new(Open { id: id(&review), change, review: Arc::new(review), reading: OnceLock::new() });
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
