//! OpenAI's Responses API.

use std::hash::{DefaultHasher, Hash, Hasher};

use second_look_core::{Run, ToolResult};
use serde_json::{Value, json};

use super::stream::Gathered;
use super::{Call, End, Service, Turn, append, arguments, bearer, remove, remove_from_blocks};
use crate::words::{after_shared, list, string, text_of, tokens};

pub(crate) static SERVICE: Service = Service {
    key_variables: &["OPENAI_API_KEY", "REVIEWER_OPENAI_API_KEY"],
    base_variable: "OPENAI_BASE_URL",
    base: "https://api.openai.com/v1",
    path: "/responses",
    model: "gpt-6.2-sol",
    efforts: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    supports: "Responses, with prompt caching and no stored conversation",
    workspace: None,
    headers: bearer,
    begin,
    join,
    read,
    extend,
    forbid_tools: |body| body["tool_choice"] = "none".into(),
    relax,
};

/// Marks a block as the end of a start that the cache should keep.
const BREAKPOINT: &str = "prompt_cache_breakpoint";

/// From GPT-5.6 on, a start is kept only up to a breakpoint. Earlier models find it themselves, and refuse the mark.
fn takes_breakpoints(model: &str) -> bool {
    let version = model.strip_prefix("gpt-").and_then(|rest| rest.split('-').next()).unwrap_or_default();
    version.split('.').map_while(|number| number.parse::<u32>().ok()).ge([5, 6])
}

/// A model that does not reason has no reasoning to hand back, and another server may know nothing of the cache.
fn relax(body: &mut Value, _: &Run, complaint: &str) -> bool {
    complaint.contains("encrypted content") && remove(body, "include")
        || complaint.contains(BREAKPOINT) && remove_from_blocks(&mut body["input"], BREAKPOINT)
        || complaint.contains("prompt_cache_key") && remove(body, "prompt_cache_key")
}

/// It sets no limit on tokens, so the model's own holds. A lower one would cut off a high effort's thinking.
fn begin(run: &Run, model: &str, effort: Option<&str>) -> Value {
    let mut body = json!({
        "model": model,
        "instructions": run.prompt.system(),
        "input": [{ "role": "user", "content": run.prompt.task() }],
        "text": { "format": { "type": "json_schema", "name": "answer", "strict": true, "schema": run.prompt.schema() } },
        "store": false,
        "stream": true,
    });
    let shared = run.prompt.shared();
    if !shared.is_empty() {
        let mut start = json!({ "type": "input_text", "text": shared });
        if takes_breakpoints(model) {
            start[BREAKPOINT] = json!({ "mode": "explicit" });
        }
        body["input"][0]["content"] = json!([start, { "type": "input_text", "text": after_shared(&run.prompt) }]);
        body["text"]["format"] = json!({ "type": "json_object" });
        // Requests with one key go to one cache.
        let mut key = DefaultHasher::new();
        shared.hash(&mut key);
        body["prompt_cache_key"] = format!("second-look-{:016x}", key.finish()).into();
    }
    if let Some(effort) = effort {
        body["reasoning"] = json!({ "effort": effort });
    }
    if !run.tools.definitions().is_empty() {
        let tools = run.tools.definitions().iter().map(|tool| {
            json!({
                "type": "function", "name": tool.name, "description": tool.description,
                "parameters": tool.parameters, "strict": true,
            })
        });
        body["tools"] = tools.collect();
        // Nothing is stored, so the reasoning has to travel with the conversation.
        body["include"] = json!(["reasoning.encrypted_content"]);
    }
    body
}

fn join(mut events: Vec<Value>) -> Gathered {
    let is_last = |event: &&mut Value| {
        matches!(string(&event["type"]), "response.completed" | "response.incomplete" | "response.failed")
    };
    if let Some(last) = events.iter_mut().find(is_last) {
        return Gathered { reply: last["response"].take(), is_whole: true };
    }
    let start = events
        .iter()
        .rposition(|event| event["item"]["type"] == "message" && event["type"] == "response.output_item.added");
    let pieces = events[start.unwrap_or(0)..].iter().filter(|event| event["type"] == "response.output_text.delta");
    let text: String = pieces.map(|piece| string(&piece["delta"])).collect();
    let message = json!({ "type": "message", "content": [{ "type": "output_text", "text": text }] });
    Gathered { reply: json!({ "output": [message] }), is_whole: false }
}

fn read(reply: &Value) -> Option<Turn> {
    let output = reply["output"].as_array()?;
    let messages = || output.iter().filter(|item| item["type"] == "message");
    let refuses = messages().flat_map(|message| list(&message["content"])).any(|part| part["type"] == "refusal");
    let answer = messages().rfind(|message| message["phase"] != "commentary");
    let calls = output.iter().filter(|item| item["type"] == "function_call").map(|call| Call {
        id: string(&call["call_id"]).to_owned(),
        name: string(&call["name"]).to_owned(),
        arguments: arguments(&call["arguments"]),
    });
    Some(Turn {
        text: answer.map(|message| text_of(&message["content"], "output_text")).unwrap_or_default(),
        calls: calls.collect(),
        end: match string(&reply["status"]) {
            _ if refuses || reply["incomplete_details"]["reason"] == "content_filter" => End::Refused(String::new()),
            "incomplete" => End::CutOff,
            "failed" | "cancelled" => End::Interrupted,
            "completed" | "" => End::Done,
            other => End::Unknown(other.to_owned()),
        },
        input_tokens: tokens(&reply["usage"], &["input_tokens"]),
        cached_tokens: tokens(&reply["usage"]["input_tokens_details"], &["cached_tokens"]),
        output_tokens: tokens(&reply["usage"], &["output_tokens"]),
    })
}

fn extend(body: &mut Value, reply: &Value, results: Vec<(Call, ToolResult)>) {
    let results = results
        .into_iter()
        .map(|(call, result)| json!({ "type": "function_call_output", "call_id": call.id, "output": result.text }));
    append(&mut body["input"], list(&reply["output"]).iter().cloned().chain(results));
}
