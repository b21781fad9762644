//! A reply that comes as server-sent events. Streaming lets a run that times out keep what it wrote,
//! and keeps a long wait from looking like a dead connection.

use serde_json::Value;

use crate::words::string;

/// A reply, put together as it would have come without streaming.
pub(super) struct Gathered {
    pub(super) reply: Value,
    /// Whether the stream reached its end.
    pub(super) is_whole: bool,
}

/// Reads a body, streamed or not: some compatible servers never stream, and none streams an HTTP error.
pub(super) fn gather(body: &[u8], join: fn(Vec<Value>) -> Gathered) -> Gathered {
    if let Ok(reply) = serde_json::from_slice(body) {
        return Gathered { reply, is_whole: true };
    }
    let lines = || body.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii);
    let events = lines().filter_map(|line| serde_json::from_slice(line.strip_prefix(b"data:")?).ok());
    let events: Vec<Value> = events.filter(Value::is_object).collect();
    if let Some(event) = events.iter().find(|event| event["type"] == "error" || !event["error"].is_null()) {
        let error = event.get("error").unwrap_or(event);
        return Gathered { reply: serde_json::json!({ "error": error }), is_whole: true };
    }
    if events.is_empty() {
        // A request that waits in DeepSeek's queue gets blank lines or comments, and may get no more.
        let is_stream = lines().all(|line| {
            line.is_empty() || [&b":"[..], b"data:", b"event:"].iter().any(|start| line.starts_with(start))
        });
        return Gathered { reply: Value::Null, is_whole: !is_stream };
    }
    join(events)
}

/// Adds a piece to a field of `object`, if both are what they should be.
pub(super) fn grow(object: &mut Value, field: &str, piece: &Value) {
    if let (Some(object), true) = (object.as_object_mut(), piece.is_string()) {
        match object.entry(field).or_insert(Value::Null) {
            Value::String(text) => text.push_str(string(piece)),
            other => *other = piece.clone(),
        }
    }
}
