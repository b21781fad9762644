//! What the passes that weigh evidence show to a model, and how they check what it points to.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::brief::{self, LINE_TOKENS, Page};
use super::overview::{CONTEXT, sinks};
use crate::agent::gate::{Batch, Share, Shown, Task, tokens};
use crate::agent::session::{Stop, Work};
use crate::base::text::{squeezed, words};
use crate::{Citation, Gate, Part, RepoPath, Review, Side};

/// A list of parts gives no more of each one's ranges.
const LISTED_RANGES: usize = 4;

/// The claims or criteria of one prompt share its tool calls, so it has no more than this.
const AT_ONCE: usize = 8;

const REASON_CHARACTERS: usize = 600;

// A line that an answer points to. A doc comment would go into the schema.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Cited {
    pub path: String,
    pub line: i64,
    pub quote: String,
}

impl Cited {
    /// Its line, or one that no text has.
    pub fn line(&self) -> u32 {
        self.line.try_into().unwrap_or(0)
    }

    /// The citation, if the head holds it and the model was shown it.
    pub fn in_head(&self, gate: &Gate, shown: &Shown) -> Result<Citation, String> {
        shown.cite(gate.files(Side::Head), Side::Head, &self.path, self.line(), &self.quote)
    }
}

/// The citations that `check` finds, each once, and what is wrong with the others, in words that hold no invention.
pub(crate) fn sifted(
    cited: &[Cited],
    check: impl Fn(&Cited) -> Result<Citation, String>,
) -> (Vec<Citation>, Vec<String>) {
    let (mut found, mut wrong) = (Vec::new(), Vec::new());
    for each in cited.iter().map(check) {
        match each {
            Ok(citation) => found.extend((!found.contains(&citation)).then_some(citation)),
            Err(why) => wrong.extend((!wrong.contains(&why)).then_some(why)),
        }
    }
    (found, wrong)
}

/// `text` on one line, cut if it has more than `most` characters.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    let text = squeezed(text);
    text.char_indices().nth(most).map_or_else(|| text.clone(), |(at, _)| format!("{}…", &text[..at]))
}

/// A model's reason, at a length that a list can hold.
pub(crate) fn reason(text: &str) -> String {
    clipped(text, REASON_CHARACTERS)
}

/// The sentences of a paragraph, each with the mark that ends it.
pub(crate) fn sentences(text: &str) -> Vec<&str> {
    let is_short_form = |at: usize| ["e.g.", "i.e.", " vs.", " etc."].iter().any(|form| text[..at].ends_with(form));
    let ends_one = |&at: &usize| text[..at].ends_with(['.', '!', '?']) && !is_short_form(at);
    let (mut all, mut start) = (Vec::new(), 0);
    for end in text.match_indices(' ').map(|(at, _)| at).filter(ends_one).chain([text.len()]) {
        all.push(text[std::mem::replace(&mut start, end)..end].trim());
    }
    all.retain(|sentence| !sentence.is_empty());
    all
}

/// The one of `sentences` that has most of its words in common with `quote`, if no other comes near.
pub(crate) fn reworded(quote: &str, sentences: Vec<String>) -> Option<String> {
    const LEAST: f32 = 0.6;
    const LEAD: f32 = 0.15;
    let set = |text: &str| -> BTreeSet<String> {
        words(text).map(|word| word.to_lowercase().trim_end_matches('s').to_owned()).collect()
    };
    let own = set(quote);
    let scored = |sentence: String| {
        let other = set(&sentence);
        (2.0 * own.intersection(&other).count() as f32 / (own.len() + other.len()).max(1) as f32, sentence)
    };
    let mut scored: Vec<(f32, String)> = sentences.into_iter().map(scored).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (best, sentence) = scored.first()?;
    let rival = scored.iter().find(|(_, other)| !other.contains(sentence) && !sentence.contains(other));
    (*best >= LEAST && rival.is_none_or(|(next, _)| best - next >= LEAD)).then(|| sentence.clone())
}

/// The parts that a model may see and that are worth its reading.
pub(crate) fn readable<'r>(gate: &Gate, review: &'r Review) -> Vec<&'r Part> {
    review.parts.iter().filter(|part| gate.shows(part) && !sinks(part)).collect()
}

/// A task that shows the whole diff if one prompt holds it. Otherwise it shows `first`, or else the parts that
/// rank highest, and says where the others are.
pub(crate) fn task_with_diff<'g>(work: &Work<'g>, review: &Review, first: &[&Part]) -> Result<Task<'g>, Stop> {
    if let Some(page) = brief::whole(work, review)?.filter(|_| !first.iter().copied().any(sinks)) {
        return Ok(page.task(work, review));
    }
    let gate = work.gate;
    let mut all = readable(gate, review);
    let sunk: Vec<&Part> = first.iter().copied().filter(|part| sinks(part)).collect();
    all.extend(sunk);
    let mut lines = 0;
    let may_fit = |part: &&&Part| {
        let has_room = lines * LINE_TOKENS <= gate.sizes.diff;
        lines += part.changed_lines() as usize;
        has_room
    };
    let top = all.iter().take_while(may_fit).count();
    let mut batches = gate.batches(review, &all[..top], CONTEXT)?;
    let is_whole = top == all.len() && batches.len() <= 1;
    if !is_whole && first.iter().any(|part| gate.shows(part)) {
        batches = gate.batches(review, first, CONTEXT)?;
    }
    let mut task = Page::lean(batches.into_iter().next().unwrap_or_default()).task(work, review);
    if !is_whole {
        work.note(
            "the change is too big for one prompt, so the model was shown some of the diff and told where the rest is",
        );
        task.say("That is not the whole diff. These are all the parts, with their added lines in the head:");
        task.data("parts", Share::Findings, &listed(review, &all));
    }
    Ok(task)
}

/// One line for each of `parts`: its label, its name and where its added lines are.
pub(crate) fn listed(review: &Review, parts: &[&Part]) -> String {
    let wanted: std::collections::HashSet<&str> = parts.iter().map(|part| part.id.as_str()).collect();
    let line = |(index, part): (usize, &Part)| {
        let added = part.lines.iter().filter(|range| range.side == Side::Head).take(LISTED_RANGES);
        let added: String = added.map(|range| format!("; {}:{}-{}", range.path, range.from, range.to)).collect();
        format!("{} {}\n", Batch::label(index), squeezed(&format!("{}{added}", part.name)))
    };
    review.parts.iter().enumerate().filter(|(_, part)| wanted.contains(part.id.as_str())).map(line).collect()
}

/// The part whose added lines are nearest to a line of the head.
pub(crate) fn part_at<'r>(review: &'r Review, path: &RepoPath, line: Option<u32>) -> Option<&'r Part> {
    let distance = |part: &&Part| {
        let added = part.lines.iter().filter(|range| range.path == *path && range.side == Side::Head);
        added
            .filter_map(|range| line.map(|line| line.clamp(range.from, range.to).abs_diff(line)))
            .min()
            .unwrap_or(u32::MAX)
    };
    review.parts.iter().filter(|part| part.paths.contains(path)).min_by_key(distance)
}

/// The items in order, as many to a prompt as it has room for.
pub(crate) fn groups<'i, I>(gate: &Gate, items: &'i [I], text: impl Fn(&I) -> &str) -> Vec<Vec<&'i I>> {
    const LABEL_TOKENS: usize = 40;
    let (mut groups, mut used): (Vec<Vec<&I>>, usize) = (Vec::new(), 0);
    for item in items {
        let size = tokens(text(item)) + LABEL_TOKENS;
        used += size;
        match groups.last_mut().filter(|group| group.len() < AT_ONCE && used <= gate.sizes.subject()) {
            Some(group) => group.push(item),
            None => {
                groups.push(vec![item]);
                used = size;
            }
        }
    }
    groups
}

/// Puts the answers in the order of `count` items that a prompt called `letter` and a number. An item that has no
/// answer, several, or one with a `fault` gets the reason. It fails only if that is so of all.
pub(crate) fn one_each<A>(
    answers: Vec<A>,
    (noun, letter): (&str, char),
    count: usize,
    label: impl Fn(&A) -> &str,
    fault: impl Fn(&A) -> Option<&'static str>,
) -> Result<Vec<Result<A, Stop>>, Vec<String>> {
    let mut slots: Vec<Vec<A>> = (0..count).map(|_| Vec::new()).collect();
    let mut problems = Vec::new();
    for answer in answers {
        let named = label(&answer).trim().to_uppercase();
        let number = named.trim_start_matches(letter).parse::<usize>().ok();
        match number.and_then(|number| slots.get_mut(number.checked_sub(1)?)) {
            Some(slot) => slot.push(answer),
            None => problems.push(format!("it judges a {noun} that was not given: {named}")),
        }
    }
    let only = |(number, mut slot): (usize, Vec<A>)| {
        let why = match slot.pop() {
            None => format!("it leaves out a {noun}"),
            Some(_) if !slot.is_empty() => format!("it judges a {noun} twice"),
            Some(answer) => match fault(&answer) {
                Some(fault) => fault.to_owned(),
                None => return Ok(answer),
            },
        };
        problems.push(format!("{why}: {letter}{number}"));
        Err(Stop(format!("the answer failed its check here: {why}")))
    };
    let each: Vec<Result<A, Stop>> = (1..).zip(slots).map(only).collect();
    if each.iter().any(Result::is_ok) { Ok(each) } else { Err(problems) }
}
