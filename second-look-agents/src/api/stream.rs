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

#[cfg(test)]
mod tests {
    use super::super::{MOST_CALLS, anthropic, deepseek, openai};
    use super::gather;

    const MESSAGES: &str = r#"event: message_start
data: {"type":"message_start","message":{"model":"m","usage":{"input_tokens":12}}}
data: {"type":"content_block_start","content_block":{"type":"text","text":""}}
data: {"type":"content_block_delta","delta":{"text":"é, "}}
data: {"type":"content_block_delta","delta":{"text":"yes"}}
data: {"type":"content_block_start","content_block":{"type":"tool_use","id":"a","name":"read","input":{}}}
data: {"type":"content_block_delta","delta":{"partial_json":"{\"line\":1}"}}
data: {"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":3}}
"#;
    const RESPONSES: &str = r#"data: {"type":"response.output_item.added","item":{"type":"message"}}
data: {"type":"response.output_text.delta","delta":"é, "}
data: {"type":"response.output_text.delta","delta":"yes"}
data: {"type":"response.completed","response":{"status":"completed","usage":{"input_tokens":12},"output":[{"type":"message","content":[{"type":"output_text","text":"é, yes"}]},{"type":"function_call","call_id":"a","name":"read","arguments":"{\"line\":1}"}]}}
"#;
    const CHAT: &str = r#": keep-alive
data: {"model":"m","choices":[{"delta":{"content":"é, "}}]}
data: {"choices":[{"delta":{"content":"yes","tool_calls":[{"index":0,"id":"a","function":{"name":"read"}}]}}]}
data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"{\"line\":1}"}}]}}]}
data: {"choices":[{"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":12}}
data: [DONE]
"#;

    #[test]
    fn a_cut_or_mutated_stream_is_whole_only_if_it_has_its_end() {
        for (service, stream, end) in [
            (&anthropic::SERVICE, MESSAGES, "stop_reason"),
            (&openai::SERVICE, RESPONSES, "response.completed"),
            (&deepseek::SERVICE, CHAT, "finish_reason"),
        ] {
            let read = |body: &[u8]| {
                let gathered = gather(body, service.join);
                (service.read)(&gathered.reply).map(|turn| (turn, gathered.is_whole))
            };
            assert!(read(stream.as_bytes()).is_some_and(|(_, is_whole)| is_whole));
            for (turn, is_whole) in (0..stream.len()).filter_map(|length| read(&stream.as_bytes()[..length])) {
                assert!("é, yes".starts_with(&turn.text), "{}", turn.text);
                assert!(!is_whole || turn.text == "é, yes" && turn.calls[0].arguments["line"] == 1);
            }
            testkit::fuzz::bytes(stream, 300, |mutant| {
                let Some((turn, is_whole)) = read(mutant) else { return };
                assert!(turn.text.len() <= mutant.len());
                assert!(!is_whole || String::from_utf8_lossy(mutant).contains(end));
            });
        }
    }

    #[test]
    fn calls_are_gathered_only_until_there_are_too_many() {
        let calls: Vec<_> = (0..1000).map(|index| serde_json::json!({ "index": index })).collect();
        let event = serde_json::json!({ "choices": [{ "delta": { "tool_calls": calls } }] });
        let reply = gather(format!("data: {event}").as_bytes(), deepseek::SERVICE.join).reply;
        assert_eq!((deepseek::SERVICE.read)(&reply).unwrap().calls.len(), MOST_CALLS + 1);
    }
}
