//! Reviews that are written through the API, and what GitHub refuses of them.

use serde_json::{Value, json};

use super::context::{self, text};
use super::graphql::{Handler, Refusal};
use super::world::World;
use super::{GitHub, Hosted, Pull, Request, VIEWER, diff};

const BODY_CHARACTERS: usize = 65_536;
const PAGE: usize = 100;

pub(super) const OPERATIONS: &[(&str, Handler)] = &[
    ("SendTarget", target),
    ("SendReviews", reviews),
    ("SendComments", comments),
    ("AddPullRequestReview", start),
    ("AddPullRequestReviewThread", add_thread),
    ("AddPullRequestReviewThreadReply", add_reply),
    ("DeletePullRequestReviewComment", delete_comment),
    ("DeletePullRequestReview", delete_review),
    ("SubmitPullRequestReview", submit),
    ("ResolveReviewThread", resolve),
];

/// All that the token's user has written.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Written {
    /// Their reviews, oldest first.
    pub reviews: Vec<WrittenReview>,
    /// The ids of the threads that they resolved.
    pub resolved: Vec<String>,
    /// Files whose diff is too large for a comment on a line, though it is listed.
    pub too_large: Vec<String>,
    last_id: u64,
}

/// A review by the token's user.
#[derive(Debug, Clone, PartialEq)]
pub struct WrittenReview {
    id: String,
    /// Such as `acme/shop#12`.
    pub pull: String,
    /// `PENDING`, `COMMENTED`, `APPROVED` or `CHANGES_REQUESTED`.
    pub state: &'static str,
    /// The commit that it is pinned to.
    pub commit: String,
    /// Its body.
    pub body: String,
    /// Each is the input that made it, with its `id`, its `path` and the id of its `thread`.
    pub comments: Vec<Value>,
}

impl GitHub {
    /// Reads or changes what the token's user has written.
    pub fn written<T>(&self, with: impl FnOnce(&mut Written) -> T) -> T {
        with(&mut self.server.world().written)
    }

    /// Starts a pending review as the browser does, with a body and an array of `DraftPullRequestReviewThread`.
    ///
    /// # Errors
    /// With what GitHub would say.
    pub fn start_review(&self, pull: &str, commit: &str, body: &str, threads: Value) -> Result<(), String> {
        let input = json!({ "pullRequestId": pull, "commitOID": commit, "body": body, "threads": threads });
        start(&mut self.server.world(), &json!({ "input": input })).map(drop).map_err(|Refusal(_, said)| said)
    }

    /// Carries out a request now, as when one arrives long after its sender gave up.
    pub fn carry_out(&self, request: &Request) {
        super::rest::answer(&mut self.server.world(), request).unwrap();
    }
}

impl Request {
    /// Whether it could change anything on GitHub.
    pub fn is_write(&self) -> bool {
        let body: Value = serde_json::from_slice(&self.body).unwrap_or_default();
        let is_query = self.path().ends_with("/graphql") && text(&body["query"]).starts_with("query ");
        self.method != "GET" && !is_query && !self.path().ends_with("/git-upload-pack")
    }
}

fn refused<T>(message: &str) -> Result<T, Refusal> {
    Err(Refusal("UNPROCESSABLE", message.to_owned()))
}

fn no_node(id: &str) -> Refusal {
    Refusal("NOT_FOUND", format!("Could not resolve to a node with the global id of '{id}'"))
}

/// A pull request's node id is its name.
fn pull<'a>(world: &'a World, id: &str) -> Result<(&'a Hosted, &'a Pull), Refusal> {
    let find = |(name, number): (&str, &str)| {
        let hosted = world.find(name)?;
        Some((hosted, hosted.pulls.get(&number.parse().ok()?)?))
    };
    id.split_once('#').and_then(find).ok_or_else(|| no_node(id))
}

fn pending<'a>(world: &'a mut World, input: &Value) -> Result<&'a mut WrittenReview, Refusal> {
    let id = text(&input["pullRequestReviewId"]);
    let review = world.written.reviews.iter_mut().find(|review| review.id == id).ok_or_else(|| no_node(id))?;
    if review.state == "PENDING" { Ok(review) } else { refused("Review has already been submitted") }
}

fn page(nodes: &[Value], after: &Value) -> Value {
    context::page(nodes, text(after).parse().unwrap_or(0), PAGE)
}

/// The threads of a pull request that everyone sees, with the replies that were submitted.
pub(super) fn threads(world: &World, id: &str) -> Result<Vec<Value>, Refusal> {
    let (hosted, pull) = pull(world, id)?;
    let reviews = world.written.reviews.iter().filter(|review| review.pull == id && review.state != "PENDING");
    let written = || reviews.clone().flat_map(|review| review.comments.iter().map(move |comment| (review, comment)));
    let started = |(review, first): (&WrittenReview, &Value)| {
        let [id, path, body] = ["thread", "path", "body"].map(|name| text(&first[name]).to_owned());
        let [start, line] = ["startLine", "line"].map(|name| first[name].as_u64().map(|line| line as u32));
        let (on_base, author) = (first["side"] == "LEFT", Some(VIEWER.to_owned()));
        let start = start.map(|line| (if on_base { "LEFT" } else { "RIGHT" }, line));
        let mut thread = super::Thread { id, path, body, line, start, on_base, author, ..Default::default() };
        thread.follow(hosted, &review.commit, &pull.head);
        let mut node = thread.node();
        node["comments"]["nodes"][0]["url"] = first["url"].clone();
        node
    };
    let answered = |mut node: Value| {
        let mut comments = vec![node["comments"]["nodes"][0].clone()];
        for (_, reply) in written().filter(|(_, comment)| comment["pullRequestReviewThreadId"] == node["id"]) {
            let mut comment = comments[0].clone();
            comment["url"] = json!(format!("{}/pull#{}", world.url, text(&reply["id"])));
            (comment["author"]["login"], comment["body"]) = (json!(VIEWER), reply["body"].clone());
            comments.push(comment);
        }
        node["comments"] = page(&comments, &Value::Null);
        if world.written.resolved.iter().any(|id| node["id"] == *id) {
            node["isResolved"] = json!(true);
        }
        node
    };
    let started = written().filter(|(_, comment)| comment["url"].is_string()).map(started);
    Ok(pull.context.threads.iter().map(super::Thread::node).chain(started).map(answered).collect())
}

fn target(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let id = format!("{}/{}#{}", text(&variables["owner"]), text(&variables["name"]), variables["number"]);
    let (_, pull) = pull(world, &id)?;
    let threads = page(&threads(world, &id)?, &variables["after"]);
    let pull = json!({ "id": id, "headRefOid": pull.head, "viewerDidAuthor": pull.author == VIEWER, "reviewThreads": threads });
    Ok(json!({ "viewer": { "login": VIEWER }, "repository": { "pullRequest": pull } }))
}

fn reviews(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let own =
        world.written.reviews.iter().filter(|review| variables["id"] == review.pull && variables["author"] == VIEWER);
    let node = |WrittenReview { id, state, commit, body, comments, .. }: &WrittenReview| {
        let (url, comments) = (format!("{}/reviews/{id}", world.url), page(comments, &Value::Null));
        json!({ "id": id, "state": state, "body": body, "url": url, "commit": { "oid": commit }, "comments": comments })
    };
    let reviews = page(&own.map(node).collect::<Vec<_>>(), &variables["after"]);
    Ok(json!({ "node": { "__typename": "PullRequest", "reviews": reviews } }))
}

fn comments(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let id = text(&variables["id"]);
    let review = world.written.reviews.iter().find(|review| review.id == id).ok_or_else(|| no_node(id))?;
    Ok(
        json!({ "node": { "__typename": "PullRequestReview", "comments": page(&review.comments, &variables["after"]) } }),
    )
}

fn checked_body(input: &Value) -> Result<String, Refusal> {
    match text(&input["body"]) {
        body if body.chars().count() > BODY_CHARACTERS => refused("Body is too long (maximum is 65536 characters)"),
        body => Ok(body.to_owned()),
    }
}

fn new_comment(world: &mut World, input: &Value) -> Result<Value, Refusal> {
    if checked_body(input)?.trim().is_empty() {
        return refused("Body can't be blank");
    }
    world.written.last_id += 1;
    let (mut comment, number) = (input.clone(), world.written.last_id);
    comment["id"] = json!(format!("PRRC_{number}"));
    comment["thread"] = input.get("pullRequestReviewThreadId").cloned().unwrap_or_else(|| {
        comment["url"] = json!(format!("{}/pull#discussion_r{number}", world.url));
        json!(format!("PRRT_written{number}"))
    });
    Ok(comment)
}

fn diff_at(world: &World, id: &str, commit: &str) -> Result<Vec<Value>, Refusal> {
    let (hosted, pull) = pull(world, id)?;
    match hosted.commit(commit) {
        Some(commit) => Ok(diff::files(hosted, &pull.base_branch, &commit)),
        None => refused("The commitOID is not part of the pull request"),
    }
}

fn fits(world: &World, files: &[Value], thread: &Value) -> bool {
    let Some(file) = files.iter().find(|file| file["filename"] == thread["path"]) else { return false };
    let Some(to) = thread["line"].as_u64() else { return thread["subjectType"] == "FILE" };
    let from = thread["startLine"].as_u64();
    let side = |name: &str| thread[name].as_str().unwrap_or("RIGHT");
    from.is_none_or(|from| from < to && side("startSide") == side("side"))
        && diff::has_lines(file, side("side"), from.unwrap_or(to), to)
        && !world.written.too_large.iter().any(|path| thread["path"] == *path)
}

fn start(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let input = &variables["input"];
    let (pull, commit) = (text(&input["pullRequestId"]).to_owned(), text(&input["commitOID"]).to_owned());
    if world.written.reviews.iter().any(|review| review.pull == pull && review.state == "PENDING") {
        return refused("User can only have one pending review per pull request");
    }
    let (files, threads) = (diff_at(world, &pull, &commit)?, input["threads"].as_array().cloned().unwrap_or_default());
    if !threads.iter().all(|thread| fits(world, &files, thread)) {
        return refused("Pull request review thread line must be part of the diff");
    }
    let comments = threads.iter().map(|thread| new_comment(world, thread)).collect::<Result<_, _>>()?;
    world.written.last_id += 1;
    let (id, body) = (format!("PRR_{}", world.written.last_id), checked_body(input)?);
    world.written.reviews.push(WrittenReview { id: id.clone(), pull, state: "PENDING", commit, body, comments });
    Ok(json!({ "addPullRequestReview": { "pullRequestReview": { "id": id } } }))
}

fn add_thread(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let input = &variables["input"];
    let review = pending(world, input)?.clone();
    // GitHub drops a thread outside its diff without an error.
    if !fits(world, &diff_at(world, &review.pull, &review.commit)?, input) {
        return Ok(json!({ "addPullRequestReviewThread": { "thread": null } }));
    }
    let comment = new_comment(world, input)?;
    pending(world, input)?.comments.push(comment.clone());
    Ok(json!({ "addPullRequestReviewThread": { "thread": { "id": comment["thread"] } } }))
}

fn add_reply(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let (input, id) = (&variables["input"], text(&variables["input"]["pullRequestReviewThreadId"]));
    let pull = pending(world, input)?.pull.clone();
    let thread = threads(world, &pull)?.into_iter().find(|thread| thread["id"] == id).ok_or_else(|| no_node(id))?;
    let mut comment = new_comment(world, input)?;
    comment["path"] = thread["path"].clone();
    pending(world, input)?.comments.push(comment.clone());
    Ok(json!({ "addPullRequestReviewThreadReply": { "comment": comment } }))
}

fn delete_comment(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let id = text(&variables["input"]["id"]);
    let holds = |review: &&mut WrittenReview| review.comments.iter().any(|comment| comment["id"] == id);
    let review = world.written.reviews.iter_mut().find(holds).ok_or_else(|| no_node(id))?;
    review.comments.retain(|comment| comment["id"] != id);
    let is_emptied = review.state == "PENDING" && review.comments.is_empty() && review.body.is_empty();
    let emptied = is_emptied.then(|| review.id.clone());
    world.written.reviews.retain(|review| Some(&review.id) != emptied.as_ref());
    Ok(json!({ "deletePullRequestReviewComment": { "clientMutationId": null } }))
}

fn delete_review(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let id = pending(world, &variables["input"])?.id.clone();
    world.written.reviews.retain(|review| review.id != id);
    Ok(json!({ "deletePullRequestReview": { "pullRequestReview": { "id": id } } }))
}

fn submit(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let (input, body) = (&variables["input"], checked_body(&variables["input"])?);
    let review = pending(world, input)?.clone();
    let state = match text(&input["event"]) {
        "APPROVE" => "APPROVED",
        "REQUEST_CHANGES" => "CHANGES_REQUESTED",
        _ => "COMMENTED",
    };
    if state != "COMMENTED" && pull(world, &review.pull)?.1.author == VIEWER {
        return refused("Can not approve your own pull request, or request changes on it");
    }
    if state != "APPROVED" && body.trim().is_empty() && review.comments.is_empty() {
        return refused("You need to leave a comment");
    }
    let submitted = pending(world, input)?;
    (submitted.state, submitted.body) = (state, body);
    Ok(json!({ "submitPullRequestReview": { "pullRequestReview": { "id": review.id } } }))
}

fn resolve(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    if world.is_fine_grained {
        return Err(Refusal("FORBIDDEN", super::NOT_ACCESSIBLE.to_owned()));
    }
    let id = text(&variables["input"]["threadId"]).to_owned();
    if !world.written.resolved.contains(&id) {
        world.written.resolved.push(id.clone());
    }
    Ok(json!({ "resolveReviewThread": { "thread": { "id": id } } }))
}
