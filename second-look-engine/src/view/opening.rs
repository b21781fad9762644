//! What is said of a whole review: its size, how much is read, and what is new.

use std::collections::HashSet;

use second_look_core::ClosedFolds;
use serde::{Deserialize, Serialize};

use super::ViewOptions;
use super::parts::{lines_of, read_before};
use super::words::{self, count, number, split};
use crate::{FileStatus, FoldKind, Importance, Look, PassOutcome, Review, Reviewed, SetAsideAs, Since};

const AUTHORS: usize = 2;
const NAMES: usize = 5;

/// What is said of a whole review.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Opening {
    /// Such as `Ada, Ben and 3 others`.
    pub authors: Option<String>,
    /// Such as `1,840 changed lines`.
    pub size: String,
    /// Those lines by importance, the highest first.
    pub shares: Vec<Share>,
    /// Such as `12 parts in 5 files; 300 lines of confirmed noise; no findings`.
    pub extent: String,
    /// Those lines by whether they are read.
    pub lines: LineTally,
    /// A sentence on how many lines are left to read and why the others are not, if some are folded or were read before.
    pub left: Option<String>,
    /// A sentence on how much is marked, if anything is.
    pub progress: Option<String>,
    /// What is new since the last look, if that is worth saying.
    pub news: Option<News>,
    /// A sentence that names the findings that are set aside, if any are.
    pub set_aside: Option<String>,
}

/// The changed lines of one importance.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Share {
    /// The importance.
    pub importance: Importance,
    /// How many lines have it.
    pub lines: usize,
    /// Such as `120 must review`.
    pub text: String,
}

/// Every changed line is counted once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct LineTally {
    /// In marked parts, or as they were when their part was marked, and not folded.
    pub read: usize,
    /// Still to read. Noise that is only claimed counts here.
    pub left: usize,
    /// In confirmed noise, marked or not.
    pub confirmed: usize,
    /// In a fold or a lock file's summary, marked or not.
    pub folded: usize,
}

/// What differs from the last look.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct News {
    /// How many parts are new.
    pub parts: usize,
    /// A sentence that says so, and since when.
    pub text: String,
    /// A sentence that names the parts that have gone, if any have.
    pub dropped: Option<String>,
}

impl Opening {
    /// The one sentence on how far the reviewer has come, if there is anything to say.
    pub fn standing(&self) -> Option<&str> {
        self.left.as_deref().or(self.progress.as_deref())
    }
}

pub(super) fn of(reviewed: &Reviewed, options: &ViewOptions, spared: &[usize]) -> Opening {
    let (review, memory) = (&*reviewed.review, &reviewed.memory);
    let all = lines_of(&review.parts);
    let share = |(importance, name): (Importance, &str)| {
        let lines = lines_of(review.parts.iter().filter(|part| part.importance == importance));
        Share { importance, lines, text: format!("{} {name}", number(lines)) }
    };
    let shares = [
        (Importance::MustReview, "must review"),
        (Importance::WorthReviewing, "worth reviewing"),
        (Importance::Context, "context or noise"),
    ];
    let marked: HashSet<&String> = memory.marked.iter().collect();
    let confirmed = lines_of(review.parts.iter().filter(|part| part.is_confirmed()));
    let read = review.parts.iter().zip(spared).filter(|(part, _)| !part.is_confirmed() && marked.contains(&part.id));
    let read: usize = read.map(|(part, spared)| part.changed_lines() as usize - spared).sum();
    let folds = ClosedFolds::new(review.folds.iter().filter(|_| !memory.reread.is_empty()));
    let as_before: usize = review.parts.iter().map(|part| read_before(reviewed, part, &folds)).sum();
    let read = read + as_before;
    let folded: usize = spared.iter().sum();
    let is_less = folded > 0 || !memory.reread.is_empty();
    let lines = LineTally { read, left: all - read - confirmed - folded, confirmed, folded };
    let progress = (!marked.is_empty()).then(|| {
        let is_done = review.parts.iter().all(|part| part.is_confirmed() || marked.contains(&part.id));
        let rest = if is_done && marked.len() < review.parts.len() { " The rest is confirmed noise." } else { "" };
        let lines = words::progress(memory.marked_lines as usize, all);
        format!("{lines}, in {} of {}.{rest}", number(marked.len()), count(review.parts.len(), "part"))
    });
    let how = |why| if why == SetAsideAs::Sent { "sent" } else { "dismissed" };
    let aside: Vec<String> =
        memory.set_aside.iter().map(|listed| format!("F{} ({})", listed.number, how(listed.item.why))).collect();
    // A local change that shares no part with the last one is other work, not a second round.
    let is_told =
        |since: &&Since| options.new || since.new.len() < review.parts.len() || reviewed.pull_request.is_some();
    let has_ended = review.passes.iter().all(|pass| pass.outcome != PassOutcome::Running);
    let findings = match !review.passes.is_empty() && has_ended && review.defects_not_sought().is_none() {
        _ if !review.findings.is_empty() || !aside.is_empty() => "",
        true => "; no findings",
        false => "; no findings from the plain checks",
    };
    Opening {
        authors: authors(review, options),
        size: count(all, "changed line"),
        shares: shares.map(share).into(),
        extent: extent(review, if is_less { 0 } else { confirmed }) + findings,
        left: is_less.then(|| left(reviewed, lines, as_before)),
        lines,
        progress,
        news: memory.since.as_ref().filter(is_told).map(|since| news(since, is_less, options)),
        set_aside: some_of("Set aside", &aside, "more finding", options),
    }
}

/// Such as `Left to read: 212 lines. The others: 900 in repeated edits and 40 moved.`
fn left(reviewed: &Reviewed, lines: LineTally, as_before: usize) -> String {
    let review = &reviewed.review;
    let of = |kind| review.folds.iter().filter(|fold| fold.kind == kind).map(|fold| fold.folded_lines() as usize).sum();
    let [repeated, moved, copied]: [usize; 3] = [FoldKind::Repeated, FoldKind::Moved, FoldKind::Copied].map(of);
    let reasons = [
        (repeated, "in repeated edits"),
        (moved, "moved"),
        (copied, "copied"),
        (lines.folded.saturating_sub(repeated + moved + copied), "summed up in lock files"),
        (lines.confirmed, "confirmed noise"),
        (lines.read - as_before, "reviewed"),
        (as_before, "as you read them"),
    ];
    let reasons =
        reasons.iter().filter(|(lines, _)| *lines > 0).map(|(lines, why)| format!("{} {why}", number(*lines)));
    let others = Some(words::list(reasons.collect()))
        .filter(|list| !list.is_empty())
        .map(|list| format!(" The others: {list}."));
    let gone = reviewed.memory.reread.values().flat_map(|part| &part.gone).map(|gone| gone.lines.len()).sum();
    let gone = match gone {
        0 => String::new(),
        1 => ", and 1 that has gone since you read it".to_owned(),
        _ => format!(", and {} that have gone since you read them", number(gone)),
    };
    format!("Left to read: {}{gone}.{}", count(lines.left, "line"), others.unwrap_or_default())
}

fn authors(review: &Review, options: &ViewOptions) -> Option<String> {
    match split(&review.authors, options.limit(AUTHORS)) {
        (_, []) => review.author.clone(),
        (named, rest) => Some(format!("{} and {}", named.join(", "), count(rest.len(), "other"))),
    }
}

fn extent(review: &Review, confirmed: usize) -> String {
    let mut extent = format!("{} in {}", count(review.parts.len(), "part"), count(review.files.len(), "file"));
    let renamed = review.files.iter().filter(|file| file.status == FileStatus::Renamed).count();
    if renamed > 0 {
        extent += &format!(" ({} moved or renamed)", number(renamed));
    }
    if confirmed > 0 {
        extent += &format!("; {} of confirmed noise", count(confirmed, "line"));
    }
    extent
}

/// If `is_less`, not all lines of the new parts are to be read, and another sentence says how many are.
fn news(since: &Since, is_less: bool, options: &ViewOptions) -> News {
    let look = if since.look == Look::Submitted { "your last submitted review" } else { "your last look" };
    let at = since.head.as_ref().map(|head| format!(" ({head:.7})")).unwrap_or_default();
    let text = match since.new.len() {
        0 => format!("Nothing is new since {look}{at}."),
        parts if is_less => format!("New since {look}{at}: {}.", count(parts, "part")),
        parts => {
            format!("New since {look}{at}: {}, {}.", count(parts, "part"), count(since.new_lines as usize, "line"))
        }
    };
    let dropped = some_of("No longer in the change", &since.dropped, "more part", options);
    News { parts: since.new.len(), text, dropped }
}

fn some_of(label: &str, names: &[String], others: &str, options: &ViewOptions) -> Option<String> {
    let (named, rest) = split(names, options.limit(NAMES));
    let more = if rest.is_empty() { String::new() } else { format!("; and {}", count(rest.len(), others)) };
    (!named.is_empty()).then(|| format!("{label}: {}{more}.", named.join("; ")))
}
