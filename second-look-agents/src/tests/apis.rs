//! The three APIs, against the scripted model.

use std::time::{Duration, Instant};

use second_look_core::AgentErrorKind::{BadReply, Cancelled, Failed, TimedOut, Unusable};
use second_look_core::{AgentError, Run};
use serde_json::{Value, json};
use testkit::model::{INPUT_TOKENS, KEY, Model, Reply, SHARED_KEY};

use super::{a_run, a_run_at, a_run_of};
use crate::api::MOST_TURNS;
use crate::{AgentConfig, agent};

const APIS: [&str; 3] = ["openai", "deepseek", "anthropic"];

fn config(name: &str, model: &Model) -> AgentConfig {
    AgentConfig::new(name).environment(model.variables())
}

fn ask(config: AgentConfig, run: &Run) -> Result<second_look_core::Reply, AgentError> {
    agent(config).unwrap().run(run)
}

fn read() -> Reply {
    Reply::call("read_file", json!({ "path": "@types/cart.py", "start_line": 1 }))
}

fn answer() -> Reply {
    Reply::answer(json!({ "read": true }))
}

fn busy(status: u16) -> Reply {
    Reply::error(status, "busy").header("Retry-After", 0)
}

#[test]
fn each_api_is_spoken_as_its_docs_say() {
    let [openai, deepseek, anthropic] = APIS.map(|name| {
        let (model, run) = (Model::replying([read(), answer()]), a_run());
        let reply = ask(config(name, &model).effort("low").key("own-key"), &run).unwrap();
        assert_eq!((reply.text.as_str(), reply.input_tokens), (r#"{"read":true}"#, 2 * INPUT_TOKENS));
        let last = model.requests().pop().unwrap();
        assert_eq!((&last.schema, last.task.as_str()), (run.prompt.schema(), run.prompt.task()));
        assert_eq!(reply.model.as_deref(), last.body["model"].as_str());
        assert!(last.results[0].text.contains("def total"));
        last
    });
    let fields = |body: &Value, paths: &[&str]| Value::from_iter(paths.iter().map(|path| body.pointer(path).cloned()));
    assert_eq!(
        fields(&openai.body, &["/store", "/text/format/strict", "/reasoning/effort", "/input/1/encrypted_content"]),
        json!([false, true, "low", "sealed"])
    );
    assert_eq!(
        fields(&deepseek.body, &["/response_format/type", "/reasoning_effort", "/messages/2/reasoning_content"]),
        json!(["json_object", "low", "Thinking."])
    );
    assert_eq!(anthropic.body["output_config"]["effort"], "low");
    assert_eq!([&openai, &deepseek].map(|request| request.http.header("authorization")), [Some("Bearer own-key"); 2]);
    assert_eq!(anthropic.http.header("x-api-key"), Some("own-key"));
}

#[test]
fn two_passes_differ_only_after_the_start_that_is_marked_for_the_cache() {
    for name in APIS {
        let [story, correctness] = ["story", "correctness"].map(|pass| {
            let (model, run) = (Model::replying([read(), read(), answer()]), a_run_of(pass));
            ask(config(name, &model), &run).unwrap();
            let requests = model.requests();
            assert!(run.prompt.shared().contains("def total") && requests[0].task.starts_with(run.prompt.shared()));
            assert_eq!((requests[0].pass.as_str(), &requests[0].schema), (pass, run.prompt.schema()));
            let marks = requests[2].body.to_string().matches("cache_control").count();
            assert_eq!(marks, if name == "anthropic" { 2 } else { 0 });
            let mut body = requests[0].body.clone();
            match name {
                "deepseek" => body["messages"][1]["content"] = run.prompt.shared().into(),
                "openai" => body["input"][0]["content"][1] = Value::Null,
                _ => body["messages"][0]["content"][1] = Value::Null,
            }
            body
        });
        assert_eq!(story, correctness, "{name}");
        match name {
            "openai" => assert_eq!(story["input"][0]["content"][0]["prompt_cache_breakpoint"]["mode"], "explicit"),
            "anthropic" => assert_eq!(story["messages"][0]["content"][0]["cache_control"]["type"], "ephemeral"),
            _ => {}
        }
    }
}

#[test]
fn a_mark_for_the_cache_is_left_out_for_a_server_that_refuses_it() {
    let run = a_run_of("story");
    for (name, mark) in
        [("anthropic", "cache_control"), ("openai", "prompt_cache_breakpoint"), ("openai", "prompt_cache_key")]
    {
        let model = Model::replying([Reply::error(400, &format!("Unknown parameter: {mark}")), read(), answer()]);
        ask(config(name, &model), &run).unwrap();
        let marked = model.requests().into_iter().map(|request| request.body.to_string().contains(mark));
        assert_eq!(marked.collect::<Vec<_>>(), [true, false, false]);
    }
    let model = Model::replying([answer()]);
    ask(config("openai", &model).model("gpt-5.5-mini"), &run).unwrap();
    assert!(!model.sent().contains("breakpoint") && model.sent().contains("prompt_cache_key"));
}

#[test]
fn cached_tokens_are_counted_among_those_read() {
    let text = json!([{ "type": "text", "text": "{}" }]);
    let output = json!([{ "type": "message", "content": [{ "type": "output_text", "text": "{}" }] }]);
    let choices = json!([{ "message": { "content": "{}" }, "finish_reason": "stop" }]);
    let (messages, chat) = (
        json!({ "input_tokens": 10, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 70 }),
        json!({ "prompt_tokens": 100, "prompt_cache_hit_tokens": 70, "prompt_tokens_details": { "cached_tokens": 70 } }),
    );
    let responses = json!({ "input_tokens": 100, "input_tokens_details": { "cached_tokens": 70 } });
    for (name, body) in [
        ("anthropic", json!({ "content": text, "stop_reason": "end_turn", "usage": messages })),
        ("openai", json!({ "output": output, "status": "completed", "usage": responses })),
        ("deepseek", json!({ "choices": choices, "usage": chat })),
    ] {
        let reply = ask(config(name, &Model::replying([Reply::http(200, body.to_string())])), &a_run()).unwrap();
        assert_eq!((reply.input_tokens, reply.cached_tokens), (100, 70), "{name}");
    }
}

#[test]
fn each_failure_has_its_kind_and_only_a_passing_one_is_retried() {
    let error = |status, error: Value| Reply::http(status, json!({ "error": error }).to_string());
    let run = a_run();
    for name in APIS {
        for (reply, kind, requests, words) in [
            (busy(429), Failed, 4, "HTTP 429 (busy); try again later"),
            (busy(529), Failed, 4, "HTTP 529"),
            (busy(500).header("x-should-retry", "false"), Failed, 1, "HTTP 500"),
            (Reply::error(429, "slow").header("Retry-After", 9000), Failed, 1, "try again in 9000 s"),
            (Reply::error(503, "").header("Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"), Failed, 1, "again in"),
            (error(429, json!({ "type": "insufficient_quota" })), Unusable, 1, "out of credit"),
            (error(429, json!({ "code": "enforced_spend_limit_reached" })), Unusable, 1, "spending limit"),
            (Reply::error(400, "You have reached your specified API usage limits."), Unusable, 1, "spending limit"),
            (Reply::error(402, "Insufficient Balance"), Unusable, 1, "out of credit"),
            (Reply::error(401, &format!("wrong key {}…", &KEY[..12])), Unusable, 1, "_API_KEY"),
            (Reply::error(404, "no such model"), Unusable, 1, "the model's name"),
            (Reply::error(400, &format!("too\n\u{1b}long, {KEY}")), Failed, 1, "(too long, [redacted])"),
            (Reply::http(307, "").header("Location", "/v2/messages"), Unusable, 1, "not followed"),
            (Reply::http(200, "<html>"), Unusable, 1, "_BASE_URL"),
            (Reply::http(200, "[1]"), Unusable, 1, "_BASE_URL"),
            (Reply::error(400, "This model does not support the effort parameter"), Unusable, 1, "another effort"),
            (Reply::refusal(), Failed, 1, "refused"),
            (Reply::cut_off("{"), BadReply, 1, "cut off"),
            (Reply::text(""), BadReply, 1, "empty"),
            (Reply::call("bash", json!({})), Failed, 1, "\"bash\""),
            (Reply::call(KEY, json!({})), Failed, 1, "\"[redacted]\""),
        ] {
            let model = Model::replying([reply]);
            let error = ask(config(name, &model), &run).unwrap_err();
            assert_eq!((error.kind, model.requests().len()), (kind, requests), "{name}: {error}");
            assert!(error.message.contains(words) && !error.message.contains(&KEY[..12]), "{name}: {error}");
        }
    }
}

#[test]
fn a_reply_that_never_ends_is_given_up() {
    let model = Model::replying([Reply::http(200, vec![b'x'; 65 << 20])]);
    assert!(ask(config("openai", &model), &a_run()).unwrap_err().message.contains("over 64 MiB"));
}

#[test]
fn only_a_stop_reason_that_means_success_is_one() {
    for (reply, kind, words) in [
        (Reply::refusal(), Failed, "refused to answer (category: cyber)"),
        (Reply::text(r#"{"read":true}"#).stopped_by("schema_enforcement_failed"), BadReply, "to its schema"),
        (read().stopped_by("schema_enforcement_failed"), BadReply, "to its schema"),
        (Reply::text(r#"{"read":true}"#).stopped_by("not_yet_invented"), Failed, "ended early (not_yet_invented)"),
    ] {
        let model = Model::replying([reply, answer()]);
        let error = ask(config("anthropic", &model), &a_run()).unwrap_err();
        assert!(error.kind == kind && error.message.contains(words) && model.requests().len() == 1, "{error}");
    }
}

#[test]
fn a_key_of_several_workspaces_needs_one_named() {
    let (model, run) = (Model::replying([answer()]), a_run());
    let ask_in =
        |id| ask(config("anthropic", &model).key(SHARED_KEY).environment([("ANTHROPIC_WORKSPACE_ID", id)]), &run);
    for id in [" ", "one\ntwo"] {
        let error = ask_in(id).unwrap_err();
        assert!(error.kind == Unusable && error.message.contains("ANTHROPIC_WORKSPACE_ID"), "{error}");
    }
    ask_in("wrkspc_1\r\n").unwrap();
    assert_eq!(model.requests().pop().unwrap().http.header("anthropic-workspace-id"), Some("wrkspc_1"));
}

#[test]
fn a_high_effort_has_the_tokens_and_the_time_to_think() {
    let run = a_run_at(Some("max"));
    assert_eq!([&a_run_at(Some("high")), &run].map(|run| run.timeout.as_secs()), [300, 1200]);
    for name in APIS {
        let model = Model::replying([answer().thinking(100_000)]);
        assert_eq!(ask(config(name, &model).effort("max"), &run).unwrap().text, r#"{"read":true}"#);
    }
}

#[test]
fn a_model_that_can_write_less_is_asked_for_what_it_can() {
    let limits =
        |model: &Model| Value::from_iter(model.requests().iter().map(|request| request.body["max_tokens"].clone()));
    let model = Model::replying([read(), answer()]);
    ask(config("anthropic", &model).model("claude-haiku-4-5-20251001"), &a_run()).unwrap();
    assert_eq!(limits(&model), json!([128_000, 64_000, 64_000]));

    for (complaint, asked) in [
        ("Invalid max_tokens value, the valid range is [1, 8000]", json!([128_000, 8000])),
        ("The context holds 99000 tokens, not 5000 and 128000 more", json!([128_000, 64_000])),
        ("The prompt has 99000 tokens, which is too long", json!([128_000])),
    ] {
        let model = Model::replying([Reply::error(400, complaint)]);
        assert_eq!(ask(config("deepseek", &model), &a_run()).unwrap_err().kind, Failed);
        assert_eq!(limits(&model), asked);
    }
}

#[test]
fn a_run_outlasts_a_dropped_connection_a_full_queue_and_an_overload() {
    let model = Model::replying([Reply::hang_up(), Reply::http(200, "\n\n"), busy(503), answer()]);
    assert_eq!(ask(config("deepseek", &model), &a_run()).unwrap().text, r#"{"read":true}"#);
    for reason in ["insufficient_system_resource", "aborted"] {
        let gave_up = json!({ "choices": [{ "message": { "content": "{" }, "finish_reason": reason }] });
        let model = Model::replying([Reply::http(200, format!("\n\n{gave_up}")), answer()]);
        assert_eq!(ask(config("deepseek", &model), &a_run()).unwrap().text, r#"{"read":true}"#);
    }
}

#[test]
fn commentary_is_not_the_answer() {
    let message = |phase, text| json!({ "type": "message", "phase": phase, "content": [{ "type": "output_text", "text": text }] });
    let reply =
        json!({ "status": "completed", "output": [message("final_answer", "{}"), message("commentary", "Done")] });
    let model = Model::replying([Reply::http(200, reply.to_string())]);
    assert_eq!(ask(config("openai", &model), &a_run()).unwrap().text, "{}");
}

#[test]
fn a_schema_that_anthropic_refuses_goes_in_the_prompt_once() {
    let (model, run) = (Model::replying([Reply::error(400, "Schema is too complex")]), a_run());
    assert_eq!(ask(config("anthropic", &model), &run).unwrap_err().kind, Failed);
    let [_, second] = &model.requests()[..] else { panic!("not two requests") };
    assert_eq!((&second.schema, second.body.get("output_config")), (run.prompt.schema(), None));
}

#[test]
fn the_tool_loop_ends_with_a_turn_in_which_the_model_must_answer() {
    for name in APIS {
        let model = Model::start(|request| if request.body["tool_choice"].is_null() { read() } else { answer() });
        assert!(ask(config(name, &model), &a_run()).is_ok());
        assert_eq!(model.requests().len(), MOST_TURNS + 1);
        let model = Model::replying([read()]);
        let error = ask(config(name, &model), &a_run()).unwrap_err();
        assert_eq!((error.kind, error.so_far.input_tokens), (Failed, (MOST_TURNS as u64 + 1) * INPUT_TOKENS));
    }
}

#[test]
fn cancelling_and_the_deadline_end_a_wait_and_hang_up() {
    let hour = Duration::from_secs(3600);
    for reply in [answer().after(hour), Reply::error(429, "slow").header("Retry-After", 200)] {
        let run = a_run();
        let cancel = run.cancel.clone();
        let model = Model::start(move |_| {
            let cancel = cancel.clone();
            std::thread::spawn(move || {
                std::thread::sleep(Duration::from_millis(100));
                cancel.cancel();
            });
            reply.clone()
        });
        let start = Instant::now();
        assert_eq!(ask(config("openai", &model), &run).unwrap_err().kind, Cancelled);
        while model.open() > 0 {
            assert!(start.elapsed() < Duration::from_secs(60), "the connection is still open");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

#[test]
fn a_run_that_times_out_keeps_what_it_wrote() {
    std::thread::scope(|scope| {
        for name in APIS {
            scope.spawn(move || {
                let (model, mut run) = (Model::replying([read().saying("First"), Reply::stall("So far")]), a_run());
                run.timeout = Duration::from_secs(3);
                let error = ask(config(name, &model), &run).unwrap_err();
                assert_eq!((error.kind, error.so_far.text.as_str()), (TimedOut, "So far"), "{name}");
            });
        }
    });
}

fn stream(events: &[Value]) -> Reply {
    Reply::http(
        200,
        events.iter().map(|event| format!(": keep-alive\r\n\r\ndata: {event}\r\n\r\n")).collect::<String>(),
    )
}

#[test]
fn a_stream_is_joined_from_its_pieces() {
    let piece = |id: Option<&str>, name: Option<&str>, arguments| {
        let call = json!({ "index": 0, "id": id, "function": { "name": name, "arguments": arguments } });
        json!({ "choices": [{ "delta": { "tool_calls": [call] } }] })
    };
    let calls = stream(&[
        piece(Some("a"), Some("read_file"), r#"{"path": "@ty"#),
        piece(None, None, r#"pes/cart.py"}"#),
        piece(Some("b"), Some("list_files"), "{}"),
        json!({ "choices": [{ "finish_reason": "tool_calls" }] }),
        json!({ "choices": [], "usage": { "prompt_tokens": 7 } }),
    ]);
    let model = Model::replying([calls, answer()]);
    assert_eq!(ask(config("deepseek", &model), &a_run()).unwrap().input_tokens, 7 + INPUT_TOKENS);
    let results = &model.requests()[1].results;
    assert!(results[0].text.contains("def total") && results[1].text.contains("@types/"));
    assert_eq!(model.requests()[1].body["messages"][2]["reasoning_content"], "");

    let (start, delta) = (
        |block| json!({ "type": "content_block_start", "content_block": block }),
        |delta| json!({ "type": "content_block_delta", "delta": delta }),
    );
    let call = json!({ "type": "tool_use", "id": "a", "name": "list_files", "input": {} });
    let thought = stream(&[
        start(json!({ "type": "thinking", "thinking": "" })),
        delta(json!({ "thinking": "Hm" })),
        delta(json!({ "thinking": "m" })),
        delta(json!({ "signature": "signed" })),
        start(call.clone()),
        delta(json!({ "partial_json": "" })),
        json!({ "type": "message_delta", "delta": { "stop_reason": "tool_use" } }),
    ]);
    let model = Model::replying([thought, answer()]);
    ask(config("anthropic", &model), &a_run()).unwrap();
    let sent_back = &model.requests()[1].body["messages"][1]["content"];
    assert_eq!(*sent_back, json!([{ "type": "thinking", "thinking": "Hmm", "signature": "signed" }, call]));
}

#[test]
fn a_stream_that_fails_is_asked_for_again_and_one_that_is_refused_is_done_without() {
    for name in APIS {
        let overloaded = stream(&[json!({ "type": "error", "error": { "type": "overloaded_error" } })]);
        let (unended, refused) =
            (stream(&[json!({ "type": "ping" })]), Reply::error(400, "You may not stream this model"));
        let model = Model::replying([overloaded.header("Retry-After", 0), unended, refused, answer()]);
        assert_eq!(ask(config(name, &model), &a_run()).unwrap().text, r#"{"read":true}"#);
        let streamed = model.requests().into_iter().map(|request| request.body["stream"] == true);
        assert_eq!(streamed.collect::<Vec<_>>(), [true, true, true, false]);
    }
}

#[test]
fn openais_errors_inside_a_stream_are_waited_out_for_as_long_as_they_say() {
    let run = a_run();
    let failure = |code: &str, span: &str| {
        let error = json!({ "code": code, "message": format!("Busy. Please try again in {span}. Thank you.") });
        stream(&[json!({ "type": "response.failed", "response": { "status": "failed", "error": error } })])
    };
    let model = Model::replying([failure("server_is_overloaded", "6ms"), failure("slow_down", "0.01s"), answer()]);
    assert_eq!(ask(config("openai", &model), &run).unwrap().text, r#"{"read":true}"#);
    for (span, seconds) in [("9000500ms", 9000), ("9001.5s", 9001), ("2h30m2s", 9002)] {
        let model = Model::replying([failure("rate_limit_exceeded", span)]);
        let error = ask(config("openai", &model), &run).unwrap_err();
        assert!(error.message.ends_with(&format!("try again in {seconds} s")), "{error}");
        assert_eq!(model.requests().len(), 1);
    }
}
