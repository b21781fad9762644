//! What no real request can show: a panic, more requests than workers, and damaged messages.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use super::message::Fault;
use super::peer::{Call, Pace, WORKERS};
use super::*;

struct Faulty;

impl Service for Faulty {
    fn pace(&self, _: &str) -> Pace {
        Pace::Queued
    }

    fn answer(&self, call: &Arc<Call>, method: &str, _: Value) -> Option<Result<Value, Fault>> {
        assert!(method != "panic", "on purpose");
        while method == "wait" && !call.cancel.is_cancelled() {
            std::thread::sleep(Duration::from_millis(5));
        }
        Some(Ok(json!(method)))
    }

    fn cancels<'a>(&self, _: &str, params: &'a Value) -> Option<&'a Value> {
        params.get("id")
    }
}

fn connect() -> (Connection, Receiver<Value>) {
    let (sender, sent) = mpsc::channel();
    let peer = Peer::new(move |message| drop(sender.send(serde_json::from_str(&message).unwrap())));
    (Connection { peer, service: Arc::new(Faulty) }, sent)
}

fn request(connection: &Connection, id: usize, method: &str) {
    connection.receive(json!({ "jsonrpc": "2.0", "id": id, "method": method }).to_string().as_bytes());
}

#[test]
fn a_panic_is_that_request_s_error() {
    let (connection, sent) = connect();
    request(&connection, 1, "panic");
    let error = sent.recv().unwrap()["error"].take();
    assert_eq!((&error["code"], &error["data"]["kind"]), (&json!(-32603), &json!("internal")));
    assert!(error["message"].as_str().unwrap().starts_with("on purpose"));
    request(&connection, 1, "later");
    assert_eq!(sent.recv().unwrap()["result"], "later");
}

#[test]
fn requests_past_the_workers_wait_their_turn_and_can_be_cancelled() {
    let (connection, sent) = connect();
    (0..=WORKERS).for_each(|id| request(&connection, id, "wait"));
    request(&connection, 1000, "quick");
    request(&connection, 0, "again");
    assert_eq!(sent.recv().unwrap()["error"]["code"], -32600);
    connection
        .receive(json!({ "jsonrpc": "2.0", "method": "cancel", "params": { "id": WORKERS } }).to_string().as_bytes());
    assert_eq!(sent.recv().unwrap()["id"], WORKERS);
    drop(connection);
    assert_eq!(sent.iter().count(), WORKERS + 1);
}

#[test]
fn a_mutated_message_gets_well_formed_answers_to_its_requests() {
    let folder = tempfile::tempdir().unwrap();
    let params = json!({ "protocol": 1, "env": { "A": "é" }, "overrides": {}, "agents": [] });
    let first = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params });
    let batch = json!([
        { "jsonrpc": "2.0", "id": "b", "method": "agent/tool", "params": { "run": 1, "name": "a" } },
        { "jsonrpc": "2.0", "method": "cancel", "params": { "id": 7 } },
        { "jsonrpc": "2.0", "id": 3, "result": [1] },
    ]);
    let listed = |value: Value| match value {
        Value::Array(all) => all,
        one => vec![one],
    };
    for sample in [first, batch] {
        testkit::fuzz::bytes(&format!("{sample:#}"), 300, |mutant| {
            let (sender, sent) = mpsc::channel::<String>();
            let send = move |message: String| drop(sender.send(message));
            let connection = Connection::new(Environment::empty(folder.path()), Overrides::new(), send);
            connection.receive(mutant);
            connection.finish();
            let answers: Vec<Value> =
                sent.try_iter().flat_map(|line| listed(serde_json::from_str(&line).unwrap())).collect();
            for answer in &answers {
                assert!(answer["jsonrpc"] == "2.0" && answer.get("result").is_some() != answer.get("error").is_some());
                assert_ne!(answer["error"]["code"], -32603, "{answer}");
            }
            let Ok(messages) = serde_json::from_slice(mutant.strip_prefix(b"\xef\xbb\xbf").unwrap_or(mutant)) else {
                assert!(answers.len() == 1 && answers[0]["error"]["code"] == -32700);
                return;
            };
            for message in listed(messages) {
                let id = &message["id"];
                if message["method"].is_string() && (id.is_string() || id.is_u64()) {
                    assert!(answers.iter().any(|answer| answer["id"] == *id), "{answers:?}");
                }
            }
        });
    }
}
