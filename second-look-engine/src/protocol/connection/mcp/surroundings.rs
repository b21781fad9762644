//! What covers a change, or one part of it.

use serde_json::Value;

use super::Mcp;
use super::answers::{Answer, Gated, word};
use crate::{ContextRequest, Control, Part, PullRequestContext, RepoPath, Result};

/// The unchanged lines that are given on each side of a part.
const AROUND: u32 = 40;

pub(super) fn context(Mcp { engine, .. }: &Mcp, arguments: &Value, control: &Control) -> Result<Answer> {
    let gated = Gated::new(engine, &arguments["review"], control)?;
    let part = arguments.get("part").filter(|label| !label.is_null()).map(|label| gated.part(label)).transpose()?;
    let pull = engine.pull_request_context(&ContextRequest::new(&gated.open.id), control)?;
    let mut blocks = Vec::new();
    let summary = match part {
        Some(part) => {
            blocks.extend(gated.unfolded_diff(part, AROUND)?);
            blocks.extend(gated.gate.uses(part).filter(|_| gated.describes(part)));
            "The part with the code around it, and then the lines that use its entities, tests among them."
        }
        None => {
            let review = &gated.open.review;
            blocks.extend(gated.block("description", review.title.iter().chain(&review.description).cloned()));
            blocks.extend(pull.iter().flat_map(|pull| of_pull_request(&gated, pull)).flatten());
            if pull.is_some() {
                "What surrounds the pull request."
            } else {
                "A local change has only its commit messages."
            }
        }
    };
    blocks.extend(pull.iter().flat_map(|pull| on_lines(&gated, pull, part)).flatten());
    Ok(Answer { summary: summary.to_owned(), blocks })
}

fn of_pull_request(gated: &Gated, pull: &PullRequestContext) -> [Option<String>; 3] {
    let issues = pull.linked_issues.iter().flat_map(|linked| &linked.issues).flat_map(|issue| {
        let criteria = issue.criteria.iter().map(|criterion| format!("  Criterion: {}", criterion.quote));
        [format!("{}: {}", issue.name, issue.title)].into_iter().chain(criteria)
    });
    let checks = pull.ci.iter().flat_map(|ci| &ci.checks).map(|check| format!("{}: {}", check.name, word(check.state)));
    let not_read = pull.not_read.iter().map(|left| format!("{}: {}", left.what, left.why));
    [gated.block("linked issues", issues), gated.block("CI checks", checks), gated.block("not read", not_read)]
}

/// Annotations and threads may quote their files, so only those on changed files that a model may see are given.
fn on_lines(gated: &Gated, pull: &PullRequestContext, part: Option<&Part>) -> [Option<String>; 2] {
    let is_wanted = |path: &str, on: &Option<String>| {
        let path = RepoPath::from(path);
        part.is_none_or(|part| on.as_ref() == Some(&part.id))
            && gated.open.review.files.iter().any(|file| file.path == path)
            && gated.gate.shows_quotes(&path)
    };
    let annotations = pull.ci.iter().flat_map(|ci| &ci.checks).flat_map(|check| &check.annotations);
    let annotations = annotations
        .filter(|found| is_wanted(&found.path, &found.part))
        .map(|found| format!("{}:{} {}: {}", found.path, found.line, word(found.level), found.message));
    let threads = pull.conversation.iter().flat_map(|conversation| &conversation.threads);
    let threads = threads.filter(|thread| is_wanted(&thread.path, &thread.part)).flat_map(|thread| {
        let line = thread.line.map(|line| format!(":{line}")).unwrap_or_default();
        let state = if thread.resolved { "resolved" } else { "open" };
        let comments = thread.comments.iter().filter(|comment| !comment.pending);
        let comments = comments.map(|comment| format!("  {}: {}", comment.author, comment.body));
        [format!("{}{line} ({state})", thread.path)].into_iter().chain(comments)
    });
    [gated.block("CI annotations", annotations), gated.block("threads", threads)]
}
