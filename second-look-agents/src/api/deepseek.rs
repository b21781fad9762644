//! Chat Completions, as DeepSeek and compatible servers speak it.

use second_look_core::{Run, ToolResult};
use serde_json::{Value, json};

use super::stream::{Gathered, grow};
use super::{Call, End, MOST_CALLS, MOST_REPLY_TOKENS, Service, Turn, append, arguments, bearer, remove};
use crate::words::{after_shared, list, string, system_with_schema, text_of, tokens};

/// Other servers' models have small contexts, and some servers refuse a limit that does not fit.
const MOST_REPLY_TOKENS_ELSEWHERE: u32 = 8_000;

pub(crate) static SERVICE: Service = Service {
    key_variables: &["DEEPSEEK_API_KEY", "REVIEWER_DEEPSEEK_API_KEY"],
    base_variable: "DEEPSEEK_BASE_URL",
    base: "https://api.deepseek.com",
    path: "/chat/completions",
    model: "deepseek-flash",
    efforts: &["none", "low", "medium", "high", "max"],
    supports: "Chat Completions, with the schema in the prompt",
    workspace: None,
    headers: bearer,
    begin,
    join,
    read,
    extend,
    forbid_tools: |body| {
        body["tool_choice"] = "none".into();
        ask_for_json(body);
    },
    relax: |body, _, complaint| complaint.contains("response_format") && remove(body, "response_format"),
};

fn is_deepseeks(model: &str) -> bool {
    model.starts_with("deepseek-")
}

fn begin(run: &Run, model: &str, effort: Option<&str>) -> Value {
    let is_deepseeks = is_deepseeks(model);
    // The cache needs no mark: it keeps a start that it has seen in two requests.
    let (system, task) = match run.prompt.shared() {
        "" => (system_with_schema(&run.prompt), run.prompt.task().to_owned()),
        shared => (run.prompt.system().to_owned(), shared.to_owned() + &after_shared(&run.prompt)),
    };
    let mut body = json!({
        "model": model,
        "messages": [{ "role": "system", "content": system }, { "role": "user", "content": task }],
        "max_tokens": if is_deepseeks { MOST_REPLY_TOKENS } else { MOST_REPLY_TOKENS_ELSEWHERE },
        "stream": true,
        "stream_options": { "include_usage": true },
    });
    match effort {
        Some("none") if is_deepseeks => body["thinking"] = json!({ "type": "disabled" }),
        Some(effort) => body["reasoning_effort"] = effort.into(),
        None => {}
    }
    let tools = run.tools.definitions();
    if !tools.is_empty() {
        let tools = tools.iter().map(|tool| {
            let function = json!({ "name": tool.name, "description": tool.description, "parameters": tool.parameters });
            json!({ "type": "function", "function": function })
        });
        body["tools"] = tools.collect();
    }
    // Other servers hold a reply to JSON by a grammar, which leaves the model no way to call a tool.
    if is_deepseeks || tools.is_empty() {
        ask_for_json(&mut body);
    }
    body
}

fn ask_for_json(body: &mut Value) {
    body["response_format"] = json!({ "type": "json_object" });
}

fn join(events: Vec<Value>) -> Gathered {
    let (mut message, mut calls) = (json!({ "role": "assistant", "content": "" }), Vec::<(Value, Value)>::new());
    for delta in events.iter().map(|event| &event["choices"][0]["delta"]) {
        for field in ["content", "reasoning_content", "refusal"] {
            grow(&mut message, field, &delta[field]);
        }
        for piece in list(&delta["tool_calls"]) {
            // Some servers give every call the index 0, so a new id starts a call too.
            let (index, id) = (&piece["index"], string(&piece["id"]));
            let known = calls.iter().rposition(|(at, call)| at == index && (id.is_empty() || call["id"] == id));
            // One call past the limit ends the run, and to search through more would be quadratic.
            if known.is_none() && calls.len() > MOST_CALLS {
                continue;
            }
            let at = known.unwrap_or_else(|| {
                calls.push((index.clone(), json!({ "id": id, "type": "function", "function": { "arguments": "" } })));
                calls.len() - 1
            });
            for field in ["name", "arguments"] {
                grow(&mut calls[at].1["function"], field, &piece["function"][field]);
            }
        }
    }
    if !calls.is_empty() {
        message["tool_calls"] = calls.into_iter().map(|(_, call)| call).collect();
    }
    let last = |path: &str| events.iter().filter_map(|event| event.pointer(path)).rfind(|value| !value.is_null());
    let reason = last("/choices/0/finish_reason");
    let choice = json!({ "message": message, "finish_reason": reason });
    let reply = json!({ "model": last("/model"), "usage": last("/usage"), "choices": [choice] });
    Gathered { reply, is_whole: reason.is_some() }
}

fn read(reply: &Value) -> Option<Turn> {
    let choice = &reply["choices"].as_array()?.first().unwrap_or(&Value::Null);
    let message = &choice["message"];
    let calls = list(&message["tool_calls"]).iter().map(|call| Call {
        id: string(&call["id"]).to_owned(),
        name: string(&call["function"]["name"]).to_owned(),
        arguments: arguments(&call["function"]["arguments"]),
    });
    Some(Turn {
        text: message["content"].as_str().map_or_else(|| text_of(&message["content"], "text"), str::to_owned),
        calls: calls.collect(),
        end: match string(&choice["finish_reason"]) {
            _ if !string(&message["refusal"]).is_empty() => End::Refused(String::new()),
            "content_filter" => End::Refused(String::new()),
            "length" => End::CutOff,
            "insufficient_system_resource" | "aborted" | "error" => End::Interrupted,
            // Compatible servers have many words for a normal end.
            _ => End::Done,
        },
        input_tokens: tokens(&reply["usage"], &["prompt_tokens"]),
        cached_tokens: tokens(&reply["usage"], &["prompt_cache_hit_tokens"])
            .max(tokens(&reply["usage"]["prompt_tokens_details"], &["cached_tokens"])),
        output_tokens: tokens(&reply["usage"], &["completion_tokens"]),
    })
}

/// The message goes back whole: DeepSeek refuses a tool loop that drops its `reasoning_content`, and wants
/// the field even after a turn that had none.
fn extend(body: &mut Value, reply: &Value, results: Vec<(Call, ToolResult)>) {
    let results = results
        .into_iter()
        .map(|(call, result)| json!({ "role": "tool", "tool_call_id": call.id, "content": result.text }));
    let mut message = reply["choices"][0]["message"].clone();
    if is_deepseeks(string(&body["model"])) {
        grow(&mut message, "reasoning_content", &json!(""));
    }
    append(&mut body["messages"], [message].into_iter().chain(results));
}
