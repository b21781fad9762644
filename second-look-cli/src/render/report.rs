//! A review with its view, and what one printing of it leaves out.

use std::collections::HashMap;

use second_look_engine::words::squeezed;
use second_look_engine::{Comment, Excerpt, Finding, FindingView, LineKind, LineRow, Location, Memory, Part, PartView};
use second_look_engine::{NamePlace, PullRequestContext, Review, Reviewed, Section, View, ViewOptions};

use super::remarks::Remarks;
use super::words::{count, shortened};

/// A title, name, note or quote is cut after this many characters.
pub const LONGEST_TEXT: usize = 300;

/// A part that the view lists.
pub type Listed<'a> = (&'a PartView, &'a Part);

pub struct Report<'a> {
    pub review: &'a Review,
    pub memory: &'a Memory,
    pub view: View,
    /// What the view was asked for.
    pub options: ViewOptions,
    /// For JSON with `--diff`, the lines of the parts that are not summed up.
    pub excerpts: Option<&'a [Excerpt]>,
    /// What surrounds a pull request, for a diff, or a format that is printed all at once.
    pub context: Option<&'a PullRequestContext>,
    /// For a diff, the pending comments.
    pub comments: &'a [Comment],
    /// Why a saved review is out of date.
    pub stale: Option<&'a str>,
    /// The plain review, if that is printed already.
    pub shown: Option<&'a Reviewed>,
    /// Whether this is the plain review, with passes about to run.
    pub awaits_passes: bool,
    /// Whether the passes can give the parts other numbers, so that the parts are listed after them and not before.
    pub is_renumbered: bool,
    /// The code of the named parts' uses.
    pub uses: &'a [NamePlace],
    /// Whether the diff is printed after this.
    pub awaits_diff: bool,
    is_local: bool,
    /// Each finding's index, by its id.
    findings: HashMap<&'a str, usize>,
}

impl<'a> Report<'a> {
    /// Every part, without rows.
    pub fn new(reviewed: &'a Reviewed, all: bool) -> Self {
        let mut options = ViewOptions::default();
        options.all = all;
        Self::of(reviewed, View::of(reviewed, &options), options)
    }

    pub fn of(reviewed: &'a Reviewed, view: View, options: ViewOptions) -> Self {
        Self {
            review: &reviewed.review,
            memory: &reviewed.memory,
            view,
            options,
            excerpts: None,
            context: None,
            comments: &[],
            stale: None,
            shown: None,
            awaits_passes: false,
            is_renumbered: false,
            uses: &[],
            awaits_diff: false,
            is_local: reviewed.pull_request.is_none(),
            findings: reviewed.review.findings.iter().map(|finding| finding.id.as_str()).zip(0..).collect(),
        }
    }

    /// `most`, or no limit with `--all`.
    pub fn limit(&self, most: usize) -> usize {
        if self.options.all { usize::MAX } else { most }
    }

    /// Whether the parts are listed here, and not in the other half of a review with passes.
    pub fn lists_parts(&self) -> bool {
        self.shown.is_some() == self.is_renumbered
    }

    /// `text` on one line, and cut if it is long.
    pub fn brief(&self, text: &str) -> String {
        shortened(&squeezed(text), self.limit(LONGEST_TEXT))
    }

    pub fn parts(&self) -> impl Iterator<Item = Listed<'_>> {
        self.view.parts.iter().map(|shown| (shown, shown.of(self.review)))
    }

    pub fn parts_in(&self, section: &Section) -> Vec<Listed<'_>> {
        section.parts.iter().map(|&index| &self.view.parts[index]).map(|shown| (shown, shown.of(self.review))).collect()
    }

    pub fn finding(&self, id: &str) -> Option<(&FindingView, &'a Finding)> {
        self.findings.get(id).map(|&index| (&self.view.findings[index], &self.review.findings[index]))
    }

    pub fn remarks(&self) -> Remarks<'a> {
        let conversation = self.context.and_then(|context| context.conversation.as_ref());
        let threads = conversation.map(|conversation| &conversation.threads[..]).unwrap_or_default();
        Remarks { findings: &self.review.findings, threads, comments: self.comments }
    }

    pub fn place_of(&self, finding: &Finding) -> Option<&Location> {
        self.finding(&finding.id)?.0.at.as_ref()
    }

    /// Whether something on this part is listed. A finding on an old part can be new, so `--new` hides none.
    pub fn is_about(&self, part: &Option<String>) -> bool {
        !self.is_narrowed() || part.as_ref().is_some_and(|part| self.options.parts.contains(part))
    }

    /// Whether just the parts that were named are shown.
    pub fn is_narrowed(&self) -> bool {
        !self.options.parts.is_empty()
    }

    /// The sentences that follow a review's totals, with the flags and commands that go with them.
    pub fn standing(&self) -> Vec<String> {
        let (opening, only_new) = (&self.view.opening, self.options.new);
        let mut said = Vec::from_iter(opening.standing().map(str::to_owned));
        if self.review.passed_over_commits > 0 {
            said.push("--branch --worktree shows the branch's commits and these edits as one change.".to_owned());
        }
        match &opening.news {
            Some(news) => {
                let listed = if only_new { " Only those are shown." } else { " --new shows only those." };
                said.push(news.text.clone() + if news.parts > 0 { listed } else { "" });
                said.extend(news.dropped.clone());
            }
            None if only_new && !self.memory.marked.is_empty() => {
                said.push("Only the unread parts are shown.".to_owned())
            }
            None if only_new => said.push("There is no earlier look to compare with, so all is new.".to_owned()),
            None => {}
        }
        said.extend(opening.set_aside.clone());
        if self.memory.pending > 0 {
            let (kind, what) = match self.is_local {
                true => ("open comment", "shows what has become of their lines"),
                false => ("pending comment", "lists what is not sent yet"),
            };
            said.push(format!("{}; `second-look comment` {what}.", count(self.memory.pending, kind)));
        }
        said
    }
}

/// `path:line`, with the path as the caller writes it.
pub fn place(at: &Location, path: impl FnOnce(String) -> String) -> String {
    let path = path(at.path.to_string());
    at.line.map_or_else(|| path.clone(), |line| format!("{path}:{line}"))
}

/// `reviewed` or `new`.
pub fn tag(part: &PartView) -> Option<&'static str> {
    if part.is_marked { Some("reviewed") } else { part.is_new.then_some("new") }
}

/// Stands before the sign of a line to read first.
pub const FOCUS: &str = "»";

/// A line's sign in a unified diff.
pub fn sign(kind: LineKind) -> char {
    match kind {
        LineKind::Removed => '-',
        LineKind::Added => '+',
        LineKind::Elsewhere | LineKind::Folded => '~',
        LineKind::Original => '<',
        _ => ' ',
    }
}

/// What stands for the end of a line that is cut.
pub fn cut_end(line: &LineRow) -> String {
    match line.cut {
        0 => String::new(),
        more => format!(" … {}; --all shows them", count(more, "more character")),
    }
}
