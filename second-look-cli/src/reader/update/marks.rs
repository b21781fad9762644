//! Marks parts. A mark shows at once, and is stored in its turn.

use crate::reader::message::Job;
use crate::reader::state::{Reader, Undo};
use crate::render::words::count;

impl Reader {
    /// Whether the mark was made. None is on lines that could not be shown.
    pub(super) fn mark(&mut self, undo: bool) -> bool {
        let Some(part) = self.part().cloned() else { return false };
        if !undo && self.sheet.as_ref().is_none_or(|sheet| sheet.part.rows.is_none()) {
            self.say("Its lines are not shown, so it is not marked. Ctrl-R reviews the change again.");
            return false;
        }
        if part.is_marked == undo {
            self.undo.push(Undo::Job(Box::new(Job::Mark { part: part.id.clone(), undo: !undo })));
            self.set_mark(part.id, undo);
        }
        true
    }

    pub(super) fn set_mark(&mut self, part: String, undo: bool) {
        self.start(Job::Mark { part, undo });
        self.show_marks();
    }

    /// Shows the marks that are still on their way to the store.
    pub(super) fn show_marks(&mut self) {
        for job in &self.jobs {
            if let Job::Mark { part, undo } = job
                && let Some(part) = self.loaded.view.parts.iter_mut().find(|own| own.id == *part)
            {
                (part.is_marked, part.is_left) = (!undo, *undo && !part.is_confirmed);
            }
        }
    }

    pub(super) fn mark_and_go(&mut self) {
        if !self.mark(false) {
            return;
        }
        let left = self.loaded.view.parts.iter().filter(|part| part.is_left).count();
        match self.next_unread() {
            Some(index) => self.open_part(index, None),
            None if left > 0 => {
                self.say(format!("All that is listed is read. The filter hides {}.", count(left, "unread part")))
            }
            None if self.step.is_some() => self.say("This commit is read. > opens the next."),
            None if self.reviewed().pull_request.is_some() => {
                self.say("Everything is read. S sends your review; q leaves.")
            }
            None if self.reviewed().memory.pending > 0 => {
                self.say("Everything is read. y copies your comments; q leaves.")
            }
            None => self.say("Everything is read. q leaves."),
        }
    }
}
