//! The pull requests that wait for the reviewer.

use jiff::Timestamp;
use second_look_engine::{ListGroup, ListedPullRequest, PullRequestList};

use super::context::{check_state, not_read};
use super::outline::{Entry, Outline};
use super::page::style::{FAINT, PLACE, PLAIN, WARNING};
use super::words::{count, number};

pub fn list(list: &PullRequestList, now: Timestamp) -> Outline {
    let mut outline = Outline::default();
    if list.pull_requests.is_empty() && list.not_read.is_empty() {
        outline.heading("No open pull request waits for you", "");
    }
    for group in list.pull_requests.chunk_by(|a, b| a.group == b.group) {
        let name = match group[0].group {
            ListGroup::Requested => "Asking for your review".to_owned(),
            ListGroup::Own => "Yours".to_owned(),
            _ => format!("Others in {}", list.repository.as_deref().unwrap_or("this repository")),
        };
        outline.heading(&name, &number(group.len()));
        for pull in group {
            let draft = if pull.draft { "(draft)" } else { "" };
            outline.entry(0, Entry::new(PLACE, &pull.name).and(PLAIN, &pull.title).and(FAINT, draft));
            outline.entry(1, facts(pull, now));
        }
    }
    not_read(&mut outline, &list.not_read);
    outline
}

pub fn list_json(list: &PullRequestList) -> second_look_engine::Result<String> {
    #[derive(serde::Serialize)]
    struct Output<'a> {
        version: u32,
        #[serde(flatten)]
        list: &'a PullRequestList,
    }
    super::json::text(&Output { version: 1, list })
}

fn facts(pull: &ListedPullRequest, now: Timestamp) -> Entry {
    let mut facts = vec![format!("by {}", pull.author)];
    if let (Some(added), Some(removed), Some(files)) = (pull.added, pull.removed, pull.files) {
        let (added, removed) = (number(added as usize), number(removed as usize));
        facts.push(format!("+{added} -{removed} in {}", count(files as usize, "file")));
    }
    facts.extend(pull.created_at.parse().ok().map(|opened: Timestamp| age(now.as_second() - opened.as_second())));
    let mut entry = Entry::new(FAINT, facts.join(", ") + ";");
    if let Some((style, word)) = pull.ci.map(check_state) {
        entry = entry.and(style, format!("CI {word};"));
    }
    match pull.changed_since_last_look {
        Some(true) => entry.and(WARNING, "changed since your last look"),
        Some(false) => entry.and(FAINT, "unchanged since your last look"),
        None => entry.and(FAINT, "not looked at"),
    }
}

fn age(seconds: i64) -> String {
    let minutes = usize::try_from(seconds / 60).unwrap_or(0);
    let span = match minutes {
        ..120 => count(minutes, "minute"),
        120..2880 => count(minutes / 60, "hour"),
        _ => count(minutes / 1440, "day"),
    };
    format!("{span} old")
}
