//! What surrounds a pull request in the GraphQL API: its issues, threads and reviews, and lists.

use serde_json::{Value, json};

use super::graphql::{Handler, Refusal};
use super::world::World;
use super::{CheckRun, Hosted, Pull, PullState};

/// The login of the token's user.
pub const VIEWER: &str = "reviewer";

pub(super) const OPERATIONS: &[(&str, Handler)] = &[
    ("Threads", threads),
    ("LastReview", last_review),
    ("LinkedIssues", linked_issues),
    ("YourPullRequests", search),
    ("OpenPullRequests", open_pull_requests),
];

const TIME: &str = "2026-01-01T12:00:00Z";

/// What surrounds a pull request.
#[derive(Debug, Clone, Default)]
pub struct PullContext {
    /// Whether it asks for the review of the token's user.
    pub requested: bool,
    /// The issues that its description says it closes.
    pub closes: Vec<Issue>,
    /// The issues that refer to it.
    pub referred_by: Vec<Issue>,
    /// Its reviews, oldest first: the author, the state, such as `PENDING`, and the commit unless that is gone.
    /// The state `REPLY` stands for the review that GitHub wraps a lone reply in.
    pub reviews: Vec<(String, &'static str, Option<String>)>,
    /// Its threads.
    pub threads: Vec<Thread>,
    /// The check runs of its head.
    pub checks: Vec<CheckRun>,
    /// The commit statuses of its head: the name and the state.
    pub statuses: Vec<(&'static str, &'static str)>,
}

/// An issue in any repository.
#[derive(Debug, Clone)]
pub struct Issue {
    /// Such as `acme/shop#7`.
    pub name: &'static str,
    /// Its Markdown.
    pub body: String,
}

/// A thread with one comment.
#[derive(Debug, Clone, Default)]
pub struct Thread {
    /// Its node id.
    pub id: String,
    /// Its file.
    pub path: String,
    /// Its line, or none for the whole file.
    pub line: Option<u32>,
    /// The side, `LEFT` or `RIGHT`, and the number of its first line, if it has several.
    pub start: Option<(&'static str, u32)>,
    /// Whether it is on removed lines.
    pub on_base: bool,
    /// Whether it is resolved.
    pub resolved: bool,
    /// Whether its lines have changed since.
    pub outdated: bool,
    /// What its comment says.
    pub body: String,
    /// Who wrote that, unless it was the maintainer.
    pub author: Option<String>,
    /// The diff that it was started on, up to its last line.
    pub hunk: String,
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn repository<'a>(world: &'a World, variables: &Value) -> Result<&'a Hosted, Refusal> {
    let name = format!("{}/{}", text(&variables["owner"]), text(&variables["name"]));
    world.find(&name).ok_or(Refusal("NOT_FOUND", format!("Could not resolve to a Repository with the name '{name}'.")))
}

/// The pull request, and its node id, which is its name.
fn pull<'a>(world: &'a World, variables: &Value) -> Result<(&'a Pull, String), Refusal> {
    let (hosted, number) = (repository(world, variables)?, variables["number"].as_u64().unwrap_or_default());
    let missing = Refusal("NOT_FOUND", format!("Could not resolve to a PullRequest with the number of {number}."));
    Ok((hosted.pulls.get(&number).ok_or(missing)?, format!("{}#{number}", hosted.name)))
}

/// At most `size` nodes, from `start`.
pub(super) fn page(nodes: &[Value], start: usize, size: usize) -> Value {
    let end = nodes.len().min(start + size);
    let info = json!({ "hasNextPage": end < nodes.len(), "hasPreviousPage": start > 0, "endCursor": end.to_string() });
    json!({ "nodes": nodes[start..end], "totalCount": nodes.len(), "issueCount": nodes.len(), "pageInfo": info })
}

/// The page that the variables `size` and `after` ask for.
fn asked_page(nodes: &[Value], variables: &Value) -> Value {
    page(nodes, text(&variables["after"]).parse().unwrap_or(0), variables["size"].as_u64().unwrap() as usize)
}

/// The last `size` submitted reviews, by `author` or by anyone.
fn reviews(world: &World, (pull, id): (&Pull, &str), author: Option<&str>, size: usize) -> Value {
    let written = world.written.reviews.iter().filter(|review| review.pull == id);
    let node = |by: &str, state: &str, body: &str, commit: Option<&String>, replies: Vec<bool>| {
        let comment = |is_reply: bool| json!({ "replyTo": is_reply.then(|| json!({ "id": "first" })) });
        let comments: Vec<_> = replies.into_iter().map(comment).collect();
        let node = json!({
            "viewerDidAuthor": by == VIEWER, "state": state, "body": body,
            "commit": commit.map(|oid| json!({ "oid": oid })), "comments": page(&comments, 0, 100),
        });
        (state != "PENDING" && author.is_none_or(|author| author == by)).then_some(node)
    };
    let given = pull.context.reviews.iter().map(|(by, state, commit)| match *state {
        "REPLY" => node(by, "COMMENTED", "", commit.as_ref(), vec![true]),
        state => node(by, state, "", commit.as_ref(), vec![true, false]),
    });
    let written = written.map(|review| {
        let replies = review.comments.iter().map(|comment| comment["pullRequestReviewThreadId"].is_string());
        node(VIEWER, review.state, &review.body, Some(&review.commit), replies.collect())
    });
    let nodes: Vec<_> = given.chain(written).flatten().collect();
    page(&nodes, nodes.len().saturating_sub(size), size)
}

impl Thread {
    /// Moves it from one head to the next. It is outdated if one of its own lines changed.
    pub(super) fn follow(&mut self, hosted: &Hosted, from: &str, to: &str) {
        let Some(last) = self.line.filter(|_| !self.on_base && !self.outdated && from != to) else { return };
        let first = self.start.map_or(last, |(_, line)| line);
        let diff = hosted.git(&["--literal-pathspecs", "diff", "-U0", from, to, "--", &self.path]).unwrap_or_default();
        let mut shift = 0;
        for header in diff.lines().filter(|line| line.starts_with("@@ -")) {
            let [(at, removed), (_, added)] = [1, 2].map(|side| {
                let range = &header.split(' ').nth(side).unwrap()[1..];
                let (start, count) = range.split_once(',').unwrap_or((range, "1"));
                (start.parse::<u32>().unwrap(), count.parse::<u32>().unwrap())
            });
            // A hunk that only adds names the line before it.
            if at + removed.max(1) <= first {
                shift += added as i32 - removed as i32;
            } else if at < last || at == last && removed > 0 {
                self.outdated = true;
                return;
            }
        }
        self.line = Some(last.saturating_add_signed(shift));
        self.start = self.start.map(|(side, line)| (side, line.saturating_add_signed(shift)));
    }

    pub(super) fn node(&self) -> Value {
        let url = format!("https://example.org/threads/{}", self.id);
        let comment = json!({
            "author": { "__typename": "User", "login": self.author.as_deref().unwrap_or("maintainer") },
            "body": self.body, "url": url, "createdAt": TIME, "state": "SUBMITTED", "diffHunk": self.hunk,
        });
        json!({
            "id": self.id,
            "path": self.path,
            "diffSide": if self.on_base { "LEFT" } else { "RIGHT" },
            "subjectType": if self.line.is_some() { "LINE" } else { "FILE" },
            "startDiffSide": self.start.map(|(side, _)| side),
            "startLine": self.start.map(|(_, line)| line),
            // The schema does not say that a thread on a file has no line.
            "line": self.line.or(Some(1)).filter(|_| !self.outdated),
            "originalLine": self.line.unwrap_or(1),
            "isResolved": self.resolved,
            "isOutdated": self.outdated,
            "comments": page(&[comment], 0, 100),
        })
    }
}

fn threads(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let (pull, id) = pull(world, variables)?;
    let nodes = super::reviewing::threads(world, &id)?;
    let threads = asked_page(&nodes, variables);
    let pull = json!({ "id": id, "reviews": reviews(world, (pull, &id), None, 100), "reviewThreads": threads });
    Ok(json!({ "viewer": { "login": VIEWER }, "repository": { "pullRequest": pull } }))
}

fn last_review(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let (pull, id) = pull(world, variables)?;
    let reviews = reviews(world, (pull, &id), variables["author"].as_str(), 100);
    Ok(json!({ "repository": { "pullRequest": { "reviews": reviews } } }))
}

fn linked_issues(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let (pull, _) = pull(world, variables)?;
    let node = |issue: &Issue| {
        let (repository, number) = issue.name.split_once('#').unwrap();
        json!({
            "__typename": "Issue",
            "number": number.parse::<u32>().unwrap(),
            "title": format!("Issue {number}"),
            "url": format!("{}/{repository}/issues/{number}", world.url),
            "body": issue.body,
            "closed": false,
            "author": { "__typename": "User", "login": repository.split('/').next() },
            "authorAssociation": "OWNER",
            "repository": { "nameWithOwner": repository },
        })
    };
    // Closing keywords count only against the default branch.
    let closing: Vec<_> = pull.context.closes.iter().filter(|_| pull.base_branch == "main").map(node).collect();
    let sources = pull.context.referred_by.iter().map(node).chain([json!({ "__typename": "PullRequest" })]);
    let events: Vec<_> =
        sources.map(|source| json!({ "__typename": "CrossReferencedEvent", "source": source })).collect();
    let pull = json!({ "closingIssuesReferences": page(&closing, 0, 100), "timelineItems": page(&events, 0, 100) });
    Ok(json!({ "repository": { "defaultBranchRef": { "name": "main" }, "pullRequest": pull } }))
}

/// A repository's open pull requests that pass a test, newest first.
fn listed(world: &World, hosted: &Hosted, passes: impl Fn(&Pull) -> bool) -> Vec<Value> {
    let open = hosted.pulls.iter().rev().filter(|(_, pull)| pull.state == PullState::Open && passes(pull));
    let node = |(number, pull): (&u64, &Pull)| {
        let counts = hosted.git(&["diff", "--numstat", &format!("{}...{}", pull.base_tip, pull.head)]).unwrap();
        let sum = |at| counts.lines().filter_map(|line| line.split('\t').nth(at)?.parse::<u32>().ok()).sum::<u32>();
        let runs = pull.context.checks.iter().map(|run| run.conclusion.unwrap_or("pending"));
        let states: Vec<_> = runs.chain(pull.context.statuses.iter().map(|(_, state)| *state)).collect();
        let state = ["failure", "pending", "success"].into_iter().find(|state| states.contains(state));
        let rollup = state.map(|state| json!({ "state": state.to_uppercase() }));
        json!({
            "__typename": "PullRequest",
            "number": number,
            "title": pull.title,
            "url": format!("{}/{}/pull/{number}", world.url, hosted.name),
            "isDraft": pull.draft,
            "createdAt": TIME,
            "headRefOid": pull.head,
            "additions": sum(0),
            "deletions": sum(1),
            "changedFiles": counts.lines().count(),
            "author": { "__typename": "User", "login": pull.author },
            "repository": { "nameWithOwner": hosted.name },
            "commits": { "nodes": [{ "commit": { "statusCheckRollup": rollup } }] },
            "reviews": reviews(world, (pull, &format!("{}#{number}", hosted.name)), None, 30),
        })
    };
    open.map(node).collect()
}

fn search(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let has = |term| text(&variables["query"]).split(' ').any(|word| word == term);
    let passes = |pull: &Pull| {
        (has("is:pr") && has("is:open"))
            && (pull.context.requested || !has("review-requested:@me"))
            && (pull.author == VIEWER || !has("author:@me"))
    };
    let nodes: Vec<_> = world.repositories.iter().flat_map(|hosted| listed(world, hosted, passes)).collect();
    Ok(json!({ "search": asked_page(&nodes, variables) }))
}

fn open_pull_requests(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let nodes = listed(world, repository(world, variables)?, |_| true);
    Ok(json!({ "repository": { "pullRequests": asked_page(&nodes, variables) } }))
}
