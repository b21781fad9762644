//! What stands under a line: a finding, a thread or a pending comment.

use anstyle::Style;
use second_look_engine::escape::fence;
use second_look_engine::{Anchor, Comment, Finding, Place, Thread};

use super::human::severity_style;
use super::style::{ADDED, FAINT, NOTE, PLAIN, REMOVED, STRONG, WARNING};
use super::words::{self, count};

/// The things that anchors name.
#[derive(Clone, Copy, Default)]
pub struct Remarks<'a> {
    pub findings: &'a [Finding],
    pub threads: &'a [Thread],
    pub comments: &'a [Comment],
}

#[derive(Clone, Copy)]
pub enum Remark<'a> {
    Finding(&'a Finding),
    Thread(&'a Thread),
    Comment(&'a Comment),
}

impl<'a> Remarks<'a> {
    pub fn get(self, anchor: &Anchor) -> Option<Remark<'a>> {
        match anchor {
            Anchor::Finding { id } => self.findings.iter().find(|each| each.id == *id).map(Remark::Finding),
            Anchor::Thread { id } => self.threads.iter().find(|each| each.id == *id).map(Remark::Thread),
            Anchor::Comment { number } => self.comments.iter().find(|each| each.number == *number).map(Remark::Comment),
            _ => None,
        }
    }
}

impl Remark<'_> {
    /// Its style, and what it is, such as `must fix` or `pending comment 2`.
    pub fn label(self) -> (Style, String) {
        match self {
            Self::Finding(finding) => (severity_style(finding.severity), finding.severity.to_string()),
            Self::Thread(Thread { resolved: true, .. }) => (FAINT, "resolved thread".to_owned()),
            Self::Thread(Thread { outdated: true, .. }) => (WARNING, "outdated thread".to_owned()),
            Self::Thread(_) => (WARNING, "open thread".to_owned()),
            Self::Comment(Comment { number, place, .. }) => match place {
                Place::Reply { resolve: true, .. } => (NOTE, format!("pending reply {number}, which resolves it")),
                Place::Reply { .. } => (NOTE, format!("pending reply {number}")),
                Place::Lines { from, to, .. } if from != to => {
                    (NOTE, format!("pending comment {number}, on {from}-{to}"))
                }
                _ => (NOTE, format!("pending comment {number}")),
            },
        }
    }

    /// What it says, each text after a lead that may be empty. The first is the gist.
    pub fn texts(self) -> Vec<((Style, String), String)> {
        let bare = |text: String| ((PLAIN, String::new()), text);
        match self {
            Self::Finding(finding) => {
                let advice = words::advice(finding, false).filter(|(label, _)| *label != "Fix");
                let advice = advice.map(|(label, text)| ((FAINT, format!("{label}: ")), text));
                [bare(words::with_origin(finding))].into_iter().chain(advice).collect()
            }
            Self::Thread(thread) => {
                let unread = (thread.comment_count as usize).saturating_sub(thread.comments.len());
                let more = (unread > 0).then(|| bare(format!("and {} on GitHub", count(unread, "more comment"))));
                let said =
                    thread.comments.iter().map(|each| ((STRONG, format!("{}: ", each.author)), each.body.clone()));
                said.chain(more).collect()
            }
            Self::Comment(comment) => vec![bare(with_suggestion(&comment.body, comment.suggestion.as_deref()))],
        }
    }

    /// What has become of its lines, if they have changed, and then each line that differs.
    pub fn since(self) -> Vec<((Style, String), String)> {
        let revision = match self {
            Self::Finding(_) => None,
            Self::Thread(thread) => thread.since.as_ref(),
            Self::Comment(comment) => comment.since.as_ref(),
        };
        let Some(revision) = revision.filter(|revision| !revision.diff.is_empty()) else { return Vec::new() };
        let line = |line: &String| {
            let (sign, text) = line.split_at_checked(1).filter(|(sign, _)| *sign != " ")?;
            Some(((if sign == "+" { ADDED } else { REMOVED }, format!("{sign} ")), text.trim().to_owned()))
        };
        let state = ((FAINT, "Since then, ".to_owned()), format!("{}.", revision.state));
        [state].into_iter().chain(revision.diff.iter().filter_map(line)).collect()
    }
}

/// A comment as one text, with its suggestion written as on GitHub.
pub fn with_suggestion(body: &str, suggestion: Option<&str>) -> String {
    let Some(lines) = suggestion else { return body.to_owned() };
    let end = if lines.is_empty() || lines.ends_with('\n') { "" } else { "\n" };
    format!("{body}\n{0}suggestion\n{lines}{end}{0}", fence(lines, 3))
}
