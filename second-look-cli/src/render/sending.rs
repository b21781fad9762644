//! Pending comments, and a review before and after it is sent.

use second_look_engine::{Comment, Comments, Place, Preview, RevisionState, Sent, Side, SubmitAs, Thread};

use super::page::{Line, Page, style};
use super::words::count;

/// These comments, and then the number of all that are pending.
pub fn comments(comments: &Comments, all: usize, mut page: Page) -> String {
    for comment in &comments.comments {
        let is_behind = comment.commit != comments.commit && !comments.is_local;
        let since = comment
            .since
            .as_ref()
            .filter(|_| comment.commit != comments.commit || comments.is_local || has_changed(comment));
        let behind = is_behind.then(|| format!("written at {:.7} on what has since changed", comment.commit));
        let note = behind.or(since.map(|since| since.state.to_string()));
        entry(&mut page, Some(comment.number), &comment.place, note.as_deref(), &comment.body);
        if let Some(suggestion) = &comment.suggestion {
            say(&mut page, 4, if suggestion.is_empty() { "Suggests deleting the lines." } else { "Suggests:" });
            suggestion.lines().for_each(|line| page.row(&[(style::FAINT, "  │ "), (style::ADDED, line)]));
        }
        for line in since.iter().flat_map(|since| &since.diff) {
            let style = [('-', style::REMOVED), ('+', style::ADDED)].into_iter().find(|it| line.starts_with(it.0));
            page.row(&[(style::PLAIN, "    "), (style.map_or(style::FAINT, |it| it.1), line)]);
        }
        page.gap();
    }
    let (kind, next) = match comments.is_local {
        true if comments.comments.iter().any(has_changed) => (
            "open comment",
            " `second-look comment resolve N` closes one, and `keep N` leaves it open on its new lines.",
        ),
        true => ("open comment", " `second-look comment --format markdown` prints them for a coding agent."),
        false => ("pending comment", " `second-look send` sends them."),
    };
    say(
        &mut page,
        0,
        &format!("{} on {}.{}", count(all, kind), comments.pull_request, if all == 0 { "" } else { next }),
    );
    page.finish()
}

fn has_changed(comment: &Comment) -> bool {
    comment.since.as_ref().is_some_and(|since| since.state != RevisionState::Unchanged)
}

/// Comments that are removed, in full, since their text is now nowhere else.
pub fn removed(comments: &[Comment], mut page: Page) -> String {
    for comment in comments {
        entry(&mut page, Some(comment.number), &comment.place, Some("removed"), &comment.body);
        page.gap();
    }
    page.finish()
}

/// A thread that is among `threads` is named by its place, and any other by its id.
pub fn preview(preview: &Preview, threads: &[Thread], mut page: Page) -> String {
    let named = |id: &String| match threads.iter().find(|thread| thread.id == *id) {
        Some(thread) => format!("the thread at {}", super::context::place(&thread.path, thread.line)),
        None => id.clone(),
    };
    let Preview { pull_request, commit, .. } = preview;
    if let Some(head) = &preview.moved_to {
        let text = format!(
            "The head has moved to {head:.7} since you read {commit:.7}. Your review stays pinned to the commit that \
             you read. `second-look review {pull_request} --new` shows what is new."
        );
        page.indented(0, Line::new().text(style::WARNING, &text));
        page.gap();
    }
    if !preview.arrived.is_empty() {
        say(&mut page, 0, &format!("Already on GitHub, and no longer pending: {}.", numbers(&preview.arrived)));
    }
    let title = match preview.submit_as {
        Some(SubmitAs::Approval) => format!("An approval of {pull_request} at {commit:.7}"),
        Some(SubmitAs::RequestForChanges) => format!("A request for changes to {pull_request} at {commit:.7}"),
        Some(_) => format!("A review of {pull_request} at {commit:.7}, as a comment"),
        None => format!("There is no new review to send to {pull_request}."),
    };
    page.indented(0, Line::new().text(style::STRONG, &title));
    for comment in &preview.comments {
        page.gap();
        let note = match comment.number {
            Some(_) => comment.moved.as_ref().map(|why| format!("moved here: {why}")),
            None => Some("from your pending review in the browser".to_owned()),
        };
        let place = match &comment.place {
            &Place::Reply { ref thread, resolve } => Place::Reply { thread: named(thread), resolve },
            place => place.clone(),
        };
        entry(&mut page, comment.number, &place, note.as_deref(), &comment.text);
    }
    if !preview.resolve.is_empty() {
        page.gap();
        say(
            &mut page,
            0,
            &format!("To be resolved: {}.", Vec::from_iter(preview.resolve.iter().map(named)).join(", ")),
        );
    }
    if !preview.held.is_empty() {
        page.gap();
        let held = numbers(&preview.held);
        say(&mut page, 0, &format!("Staying pending, since GitHub limits the size of a review's body: {held}."));
    }
    page.finish()
}

pub fn sent(sent: &Sent, mut page: Page) -> String {
    sent.notes.iter().for_each(|note| page.wrap((style::PLAIN, ""), (style::NOTE, "note: "), plain(note)));
    if let Some(url) = &sent.url {
        let text = format!("Sent, with {}: ", count(sent.comments.len(), "comment"));
        page.indented(0, plain(&text).whole(style::PLACE, url));
    }
    if !sent.resolved.is_empty() {
        say(&mut page, 0, &format!("Resolved {}.", count(sent.resolved.len(), "thread")));
    }
    page.finish()
}

/// The text stands behind a bar and is not wrapped, so that it is exact and cannot pass for anything else.
fn entry(page: &mut Page, number: Option<u32>, place: &Place, note: Option<&str>, text: &str) {
    let place = match place {
        Place::Lines { side: Side::Base, .. } => format!("{} (base)", place.in_file().unwrap_or_default()),
        Place::Reply { thread, resolve } => {
            format!("reply in {thread}{}", if *resolve { ", resolving it" } else { "" })
        }
        _ => place.in_file().unwrap_or_else(|| "the whole review".to_owned()),
    };
    let label = number.map_or("-   ".to_owned(), |number| format!("{number:<3} "));
    let line = Line::new().whole(style::PLACE, &place).apart().text(style::WARNING, note.unwrap_or_default());
    page.wrap((style::PLAIN, ""), (style::STRONG, &label), line);
    text.lines().for_each(|line| page.row(&[(style::FAINT, "  │ "), (style::PLAIN, line)]));
}

fn plain(text: &str) -> Line {
    Line::new().text(style::PLAIN, text)
}

fn say(page: &mut Page, indent: usize, text: &str) {
    page.indented(indent, plain(text));
}

fn numbers(numbers: &[u32]) -> String {
    numbers.iter().map(|number| format!("comment {number}")).collect::<Vec<_>>().join(", ")
}
