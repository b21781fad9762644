//! The GraphQL endpoint. Each operation and each answer is checked against GitHub's published schema,
//! which `scripts/install/github-graphql.sh` installs.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use serde_json::{Value, json};

use super::world::World;

/// Makes an operation's `data` from its variables. Fields go by their aliases, a union's member needs
/// `__typename`, and fields that were not asked for are dropped.
pub(super) type Handler = fn(&mut World, &Value) -> Result<Value, Refusal>;

/// An error in a reply of status 200: its `type`, such as `NOT_FOUND`, and its message.
pub(super) struct Refusal(pub(super) &'static str, pub(super) String);

/// The handlers by operation name, one list for each file that has some.
const HANDLERS: &[&[(&str, Handler)]] = &[
    // One to a line.
    super::reviewing::OPERATIONS,
    super::context::OPERATIONS,
    super::viewed::OPERATIONS,
];

/// The reply's body, or how the request or the reply departs from the schema.
pub(super) fn answer(world: &mut World, mut body: Value) -> Result<Value, String> {
    let name = check(&body)?["name"].clone();
    let mut handlers = HANDLERS.iter().copied().flatten();
    let (_, handler) = handlers.find(|(known, _)| name == *known).ok_or(format!("no handler answers {name}"))?;
    match handler(world, &body["variables"]) {
        Ok(data) => {
            body["data"] = data;
            check(&body)
        }
        Err(Refusal(kind, message)) => Ok(json!({ "data": null, "errors": [{ "type": kind, "message": message }] })),
    }
}

fn check(body: &Value) -> Result<Value, String> {
    // One for all tests, since the schema is slow to load. It ends when this process does.
    static CHECKER: LazyLock<Mutex<Child>> = LazyLock::new(|| {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/src/github/graphql.js");
        let installed = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/tools/share/github-graphql");
        let mut node = Command::new("node");
        Mutex::new(node.args([script, installed]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    });
    let mut checker = CHECKER.lock().unwrap_or_else(PoisonError::into_inner);
    let mut line = String::new();
    let asked = checker.stdin.as_mut().unwrap().write_all(format!("{body}\n").as_bytes());
    let read = asked.and_then(|()| BufReader::new(checker.stdout.as_mut().unwrap()).read_line(&mut line));
    let result: Value =
        read.ok().and_then(|_| line.parse().ok()).ok_or("run scripts/install/github-graphql.sh first")?;
    if result["errors"].is_null() { Ok(result) } else { Err(result["errors"].to_string()) }
}
