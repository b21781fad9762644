//! What the reviewer has already seen, marked and set aside.

mod amend;
mod coverage;
mod dismiss;
mod looks;
mod marks;
mod record;
mod results;
mod show;
mod submitted;
mod versions;
mod viewed;

use std::collections::HashSet;

use self::coverage::Coverage;
pub use self::dismiss::{DismissRequest, Dismissed};
pub use self::marks::{MarkRequest, Marked};
pub(crate) use self::record::{ONE_COMMIT, Recorded, record};
pub(crate) use self::show::moved_on;
pub use self::show::{ShowRequest, Shown};
use crate::reviews::comments::PendingStore;
use crate::store::{Saved, Store};
use crate::{Listed, Memory, Result, Review, SetAside};

impl Memory {
    /// Adds the marks and the findings that are set aside, and gives the review without those findings.
    fn recall(&mut self, saved: Saved, store: &Store) -> Review {
        let marks = self.or_say("marks are not shown", marks::read(store, &saved));
        let read = Coverage::of(&saved, &marks.iter().map(String::as_str).collect());
        (self.marked, self.marked_lines) = read.parts_where(|part| read.is_whole(part));
        self.unread = read.remainders();
        self.reread = read.against_read_version(&saved.keys.same);
        // A look alone does not show that anything was read, so marks overrule it.
        if let Some(since) = self.since.as_mut().filter(|_| read.has_any() || !self.reread.is_empty()) {
            let parts = &saved.review.parts;
            let was_new: HashSet<String> = std::mem::take(&mut since.new).into_iter().collect();
            let is_new =
                |at: usize| !read.is_whole(at) && (!parts[at].is_confirmed() || was_new.contains(&parts[at].id));
            (since.new, since.new_lines) = read.parts_where(is_new);
            since.unseen = self.unread.clone();
        }
        let set_aside = self.or_say("no finding is set aside", store.set_aside(&saved));
        let pending = PendingStore::new(store, &saved.subject).read();
        self.pending = self.or_say("pending comments are not counted", pending).comments.len();
        let numbers = saved.finding_numbers();
        let mut review = saved.review;
        for (index, finding) in std::mem::take(&mut review.findings).into_iter().enumerate() {
            let number = numbers[index];
            match set_aside.get(index).copied().flatten() {
                Some(why) => self.set_aside.push(Listed { number, item: SetAside { why, finding } }),
                None => {
                    self.numbers.insert(finding.id.clone(), number);
                    review.findings.push(finding);
                }
            }
        }
        review
    }

    /// Stored work never fails a review.
    pub(crate) fn or_say<T: Default>(&mut self, outcome: &str, result: Result<T>) -> T {
        result.unwrap_or_else(|error| {
            self.problems.push(format!("{outcome}: {error}"));
            T::default()
        })
    }
}
