//! The "Viewed" boxes of a pull request's files. Tests read what was ticked from the request log.

use serde_json::{Value, json};

use super::graphql::{Handler, Refusal};
use super::world::World;

pub(super) const OPERATIONS: &[(&str, Handler)] = &[("ViewedFiles", read), ("MarkViewed", set), ("UnmarkViewed", set)];

fn read(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let text = |name: &str| variables[name].as_str().unwrap_or_default();
    let number = variables["number"].as_u64().unwrap_or_default();
    let found = world.find(&format!("{}/{}", text("owner"), text("name"))).and_then(|hosted| {
        Some(json!({ "id": format!("{}#{number}", hosted.name), "headRefOid": hosted.pulls.get(&number)?.head }))
    });
    let pull = found.ok_or(Refusal("NOT_FOUND", "Could not resolve to a PullRequest.".to_owned()))?;
    Ok(json!({ "repository": { "pullRequest": pull } }))
}

fn set(world: &mut World, variables: &Value) -> Result<Value, Refusal> {
    let changed = || {
        let (name, number) = variables["id"].as_str()?.split_once('#')?;
        let hosted = world.find(name)?;
        let pull = hosted.pulls.get(&number.parse().ok()?)?;
        hosted.git(&["diff", "--name-only", &format!("{}...{}", pull.base_branch, pull.head)])
    };
    if !changed().is_some_and(|paths| paths.lines().any(|path| variables["path"] == path)) {
        return Err(Refusal("UNPROCESSABLE", "Filepath must be part of pull request".to_owned()));
    }
    let done = json!({ "clientMutationId": null });
    Ok(json!({ "markFileAsViewed": done, "unmarkFileAsViewed": done }))
}
