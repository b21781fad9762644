//! What a reviewer has before any question: the description, the change, and the code and conventions around it.
//!
//! Every prompt that shows the change starts with it, word for word, so that a vendor's cache can keep it.

mod conventions;
mod related;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex, PoisonError};

use self::related::Related;
use super::description::Description;
use super::evidence::readable;
use crate::agent::gate::{Batch, Share, Task};
use crate::agent::session::Work;
use crate::{Part, Result, Review, Side};

/// The unchanged lines around an edit that lies in no entity.
const CONTEXT: u32 = 6;

/// No line of a diff takes fewer tokens.
pub(super) const LINE_TOKENS: usize = 3;

/// As much of a change as one prompt holds, with each changed entity whole.
pub(crate) struct Page {
    pub batch: Batch,
    related: Related,
    conventions: String,
}

/// The one page of the review that a session last asked about, with the ids of that review's parts.
#[derive(Default)]
pub(crate) struct Briefs(Mutex<Option<Kept>>);

/// The ids of the parts, and their page if they fit one.
type Kept = (Vec<String>, Option<Arc<Page>>);

/// The page of the whole change, if one prompt holds it.
pub(crate) fn whole(work: &Work<'_>, review: &Review) -> Result<Option<Arc<Page>>> {
    let mut kept = work.session.briefs.0.lock().unwrap_or_else(PoisonError::into_inner);
    let ids: Vec<String> = review.parts.iter().map(|part| part.id.clone()).collect();
    if let Some((_, page)) = kept.as_ref().filter(|(known, _)| *known == ids) {
        return Ok(page.clone());
    }
    let parts = readable(work.gate, review);
    let lines: usize = parts.iter().map(|part| part.changed_lines() as usize).sum();
    let folded: usize = review.folds.iter().map(|fold| fold.folded_lines() as usize).sum();
    let may_fit = lines.saturating_sub(folded) * LINE_TOKENS <= work.gate.sizes.diff;
    let batches = if may_fit { work.gate.batches_of_entities(review, &parts, CONTEXT)? } else { Vec::new() };
    let page = <[Batch; 1]>::try_from(batches).ok().map(|[batch]| Arc::new(Page::of(work, review, batch)));
    Ok(kept.insert((ids, page)).1.clone())
}

/// The page of the whole change, or else the pages of just these parts.
pub(crate) fn pages(work: &Work<'_>, review: &Review, parts: &[&Part]) -> Result<Vec<Arc<Page>>> {
    if let Some(page) = whole(work, review)? {
        return Ok(vec![page]);
    }
    let batches = work.gate.batches_of_entities(review, parts, CONTEXT)?;
    Ok(batches.into_iter().map(|batch| Arc::new(Page::of(work, review, batch))).collect())
}

/// As [`pages`], but a change that needs several has only its edits on them, with `context` lines around each.
pub(crate) fn lean_pages(work: &Work<'_>, review: &Review, parts: &[&Part], context: u32) -> Result<Vec<Arc<Page>>> {
    match whole(work, review)? {
        Some(page) => Ok(vec![page]),
        None => Ok(work.gate.batches(review, parts, context)?.into_iter().map(Page::lean).map(Arc::new).collect()),
    }
}

impl Page {
    fn of(work: &Work<'_>, review: &Review, batch: Batch) -> Self {
        let (related, conventions) = (related::of(work.gate, review, &batch), conventions::of(work.gate, &batch.paths));
        Self { batch, related, conventions }
    }

    /// A page with nothing around its diff.
    pub fn lean(batch: Batch) -> Self {
        Self { batch, related: Related::new(), conventions: String::new() }
    }

    /// A task that shows it, and has the tools.
    pub fn task<'a>(&self, work: &Work<'a>, review: &Review) -> Task<'a> {
        let mut task = work.gate.task();
        Description::of(work.gate, review).show(&mut task, Share::Related);
        if !self.batch.text().is_empty() {
            task.say("The diff:").diff(&self.batch);
        }
        if review.files.iter().any(|file| work.gate.withholds(&file.path).is_some()) {
            task.say("Some changed files are withheld from you. Do not take it that what you cannot see is absent.");
        }
        let is_here = |path: &Option<_>| path.as_ref().is_some_and(|path| self.batch.paths.contains(path));
        task.findings(review.findings.iter().filter(|finding| is_here(&finding.path)));
        if !self.related.is_empty() {
            task.say("Some definitions that the added lines use, and some callers and tests of what they change:");
        }
        for (path, rows) in &self.related {
            if let Ok((_, text)) = work.gate.files(Side::Head).read(&path.to_string()) {
                task.lines(Share::Related, path, &text, &Vec::from_iter(rows.iter().copied()));
            }
        }
        if !self.conventions.is_empty() {
            task.say("The repository's conventions, from the base:");
            task.page("conventions", Share::Related, &self.conventions);
        }
        task.share();
        task
    }
}
