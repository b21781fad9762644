//! Anthropic's Messages API.

use second_look_core::{Run, ToolResult};
use serde_json::{Value, json};

use super::stream::{Gathered, grow};
use super::{Call, End, MOST_REPLY_TOKENS, Service, Turn, append, remove, remove_from_blocks};
use crate::words::{after_shared, string, system_with_schema, text_of, tokens};

/// The counts that together are all that the model read.
pub(crate) const INPUT_TOKENS: &[&str] = &["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

pub(crate) const CACHED_TOKENS: &[&str] = &["cache_read_input_tokens"];

/// Marks a block as the end of a start that the cache should keep.
const CACHE: &str = "cache_control";

/// The variable that names a workspace, and its header.
pub(crate) const WORKSPACE: (&str, &str) = ("ANTHROPIC_WORKSPACE_ID", "anthropic-workspace-id");

pub(crate) static SERVICE: Service = Service {
    key_variables: &["ANTHROPIC_API_KEY"],
    base_variable: "ANTHROPIC_BASE_URL",
    base: "https://api.anthropic.com",
    path: "/v1/messages",
    model: "claude-sonnet-5-6",
    efforts: &["low", "medium", "high", "xhigh", "max"],
    supports: "Messages, with prompt caching",
    workspace: Some(WORKSPACE),
    headers: |key| {
        let key = key.map(|key| ("x-api-key", key.to_owned()));
        key.into_iter().chain([("anthropic-version", "2023-06-01".to_owned())]).collect()
    },
    begin,
    join,
    read,
    extend,
    forbid_tools: |body| body["tool_choice"] = json!({ "type": "none" }),
    relax,
};

fn begin(run: &Run, model: &str, effort: Option<&str>) -> Value {
    let mut body = json!({
        "model": model,
        "system": run.prompt.system(),
        "messages": [{ "role": "user", "content": run.prompt.task() }],
        "output_config": { "format": { "type": "json_schema", "schema": run.prompt.schema() } },
        "max_tokens": MOST_REPLY_TOKENS,
        "stream": true,
    });
    if !run.prompt.shared().is_empty() {
        body["messages"][0]["content"] = json!([
            { "type": "text", "text": run.prompt.shared(), CACHE: { "type": "ephemeral" } },
            { "type": "text", "text": after_shared(&run.prompt) },
        ]);
        remove(&mut body, "output_config");
    }
    if let Some(effort) = effort {
        body["output_config"]["effort"] = effort.into();
    }
    if !run.tools.definitions().is_empty() {
        let tools = run.tools.definitions().iter();
        body["tools"] = tools
            .map(|tool| json!({ "name": tool.name, "description": tool.description, "input_schema": tool.parameters }))
            .collect();
    }
    body
}

/// Older models take no schema, and none takes one with many nullable fields. It then goes in the prompt.
/// Some gateways take no mark for the cache.
fn relax(body: &mut Value, run: &Run, complaint: &str) -> bool {
    if complaint.contains(CACHE) {
        return remove_from_blocks(&mut body["messages"], CACHE);
    }
    let is_about_schema = ["schema", "format", "grammar"].iter().any(|word| complaint.contains(word));
    let relaxed = is_about_schema && body.get_mut("output_config").is_some_and(|config| remove(config, "format"));
    if relaxed {
        body["system"] = system_with_schema(&run.prompt).into();
        if body["output_config"] == json!({}) {
            remove(body, "output_config");
        }
    }
    relaxed
}

fn join(events: Vec<Value>) -> Gathered {
    let (mut reply, mut blocks) = (json!({ "usage": {} }), Vec::new());
    for event in &events {
        let (message, delta) = (&event["message"], &event["delta"]);
        let counts = [&message["usage"], &event["usage"]].into_iter().filter_map(Value::as_object).flatten();
        counts.filter(|(_, count)| count.is_u64()).for_each(|(name, count)| reply["usage"][name] = count.clone());
        match (string(&event["type"]), blocks.last_mut()) {
            ("message_start", _) => reply["model"] = message["model"].clone(),
            ("message_delta", _) => {
                ["stop_reason", "stop_details"].into_iter().for_each(|name| reply[name] = delta[name].clone())
            }
            ("content_block_start", _) => blocks.push(event["content_block"].clone()),
            ("content_block_delta", Some(block)) => {
                for field in ["text", "thinking", "signature", "partial_json"] {
                    grow(block, field, &delta[field]);
                }
            }
            _ => {}
        }
    }
    for block in blocks.iter_mut().filter_map(Value::as_object_mut) {
        let input = block.shift_remove("partial_json").and_then(|json| serde_json::from_str(string(&json)).ok());
        block.extend(input.map(|input| ("input".to_owned(), input)));
    }
    // An empty block of text is refused when it is sent back.
    blocks.retain(|block| block["text"] != "");
    reply["content"] = blocks.into();
    Gathered { is_whole: !reply["stop_reason"].is_null(), reply }
}

fn read(reply: &Value) -> Option<Turn> {
    let calls = reply["content"].as_array()?.iter().filter(|block| block["type"] == "tool_use").map(|call| Call {
        id: string(&call["id"]).to_owned(),
        name: string(&call["name"]).to_owned(),
        arguments: call["input"].clone(),
    });
    Some(Turn {
        text: text_of(&reply["content"], "text"),
        calls: calls.collect(),
        end: match string(&reply["stop_reason"]) {
            "end_turn" | "tool_use" | "stop_sequence" | "" => End::Done,
            "refusal" => End::Refused(string(&reply["stop_details"]["category"]).to_owned()),
            "schema_enforcement_failed" => End::OffSchema,
            "max_tokens" | "model_context_window_exceeded" | "pause_turn" => End::CutOff,
            other => End::Unknown(other.to_owned()),
        },
        input_tokens: tokens(&reply["usage"], INPUT_TOKENS),
        cached_tokens: tokens(&reply["usage"], CACHED_TOKENS),
        output_tokens: tokens(&reply["usage"], &["output_tokens"]),
    })
}

/// The content goes back whole, since thinking blocks are signed. A request may have four marks for the cache, so the
/// one after the shared start moves on to the last result.
fn extend(body: &mut Value, reply: &Value, results: Vec<(Call, ToolResult)>) {
    let results = results.into_iter().map(|(call, result)| {
        json!({ "type": "tool_result", "tool_use_id": call.id, "content": result.text, "is_error": result.is_error })
    });
    let mut results: Vec<Value> = results.collect();
    if let Some(mark) = body["messages"][0]["content"][0].get(CACHE).cloned() {
        remove_from_blocks(&mut body["messages"], CACHE);
        body["messages"][0]["content"][0][CACHE] = mark.clone();
        results.last_mut().into_iter().for_each(|last| last[CACHE] = mark.clone());
    }
    let results = json!({ "role": "user", "content": results });
    append(&mut body["messages"], [json!({ "role": "assistant", "content": reply["content"] }), results]);
}
