//! Pi. It has neither MCP nor a flag for a schema, so an extension of ours gives it the tools.

use std::process::Command;

use second_look_core::{AgentError, Probe};
use serde_json::{Value, json};

use super::{Cli, Driver, Heard, Job, Program, keep_listed_efforts, note_effort};
use crate::AgentConfig;
use crate::words::{self, list, string, text_of, tokens};

pub(crate) static CLI: Cli = Cli {
    title: "Pi",
    program: "pi",
    package: "@earendil-works/pi-coding-agent",
    efforts: &["off", "minimal", "low", "medium", "high", "xhigh", "max"],
    signs: &[],
    // Otherwise it installs the packages that its settings name as it starts.
    variables: &[("PI_OFFLINE", "1"), ("PI_SKIP_VERSION_CHECK", "1"), ("PI_TELEMETRY", "0")],
    probe,
};

const PRINT: &[&str] = &["--print", "--mode", "json"];
/// The arguments of every start. The probe finds each flag among them in the help.
const LOCK: &[&str] = &[
    "--no-session",
    "--no-builtin-tools",
    "--no-extensions",
    "--no-skills",
    "--no-prompt-templates",
    "--no-themes",
    "--no-context-files",
    "--append-system-prompt",
    "",
];
const ANSWER_TOOL: &str = "answer";

pub(super) struct Pi;

fn probe(program: &Program<'_>, probe: &mut Probe) -> Result<Box<dyn Driver>, AgentError> {
    let flags = [PRINT, LOCK, &["--tools", "--extension", "--system-prompt", "--thinking"]].concat();
    // Its help lists its extensions' flags, and would run them to learn those.
    let help = program.require(probe, &["--no-extensions", "--help"], &flags)?;
    keep_listed_efforts(program, probe, &help, "--thinking")?;
    ask_about_efforts(program, probe)?;
    probe.supports = [
        "an answer tool, tokens and cost",
        "no built-in tool; the gate's tools by an extension that calls loopback",
        "no other extensions, skills, prompt templates or context files",
        "an empty folder, and no saved session",
    ]
    .map(str::to_owned)
    .into();
    Ok(Box::new(Pi))
}

fn choice(config: &AgentConfig) -> Vec<&str> {
    let flags = [("--model", &config.model), ("--thinking", &config.effort)];
    flags.into_iter().filter_map(|(flag, value)| Some([flag, value.as_deref()?])).flatten().collect()
}

/// Asks Pi which efforts its model takes, and which it would use. This calls no model.
fn ask_about_efforts(program: &Program<'_>, probe: &mut Probe) -> Result<(), AgentError> {
    let questions = ["get_available_thinking_levels", "get_state"];
    let input = questions.map(|question| format!("{}\n", json!({ "type": question }))).concat();
    let said = program.ask_with(&[&["--mode", "rpc"], LOCK, &choice(program.config)].concat(), input)?.stdout;
    let [levels, state] = questions.map(|question| {
        let mut lines = said.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.find(|line| line["command"] == question).unwrap_or_default()
    });
    // Earlier versions do not know the first question.
    if let Some(levels) = levels["data"]["levels"].as_array() {
        probe.efforts.retain(|effort| levels.iter().any(|level| level == effort));
    }
    if let Some(used) = state["data"]["thinkingLevel"].as_str() {
        note_effort(probe, Some(program.quote(used)));
    }
    Ok(())
}

impl Driver for Pi {
    fn prepare(&self, job: &Job<'_>, command: &mut Command) -> Result<(), AgentError> {
        let offer =
            json!({ "url": job.bridge, "tools": job.run.tools.definitions(), "schema": job.run.prompt.schema() });
        command.args(PRINT).args(LOCK).env("SECOND_LOOK_OFFER", job.folder.write("offer.json", &offer.to_string())?);
        command.arg("--extension").arg(job.folder.write("second-look.ts", include_str!("pi-extension.ts"))?);
        command.arg("--tools").arg(job.tools().chain([ANSWER_TOOL]).collect::<Vec<_>>().join(","));
        command.arg("--system-prompt").arg(job.system_file("Give that object by calling the tool `answer`, once.")?);
        command.args(choice(job.program.config));
        Ok(())
    }

    fn hear(&self, job: &Job<'_>, event: &Value, heard: &mut Heard) -> Result<(), AgentError> {
        let message = &event["message"];
        let is_allowed = |tool: &str| tool == ANSWER_TOOL || job.is_ours(tool);
        match string(&event["type"]) {
            "tool_execution_end" if !is_allowed(string(&event["toolName"])) => {
                let tool = string(&event["toolName"]);
                let was_absent = text_of(&event["result"]["content"], "text") == format!("Tool {tool} not found");
                return Err(if was_absent { job.asked_for(tool) } else { job.unlocked(tool) });
            }
            // Later versions send only what is new.
            "message_update" if message.is_null() && !heard.is_answered => {
                let update = &event["assistantMessageEvent"];
                match string(&update["type"]) {
                    "text_start" => heard.reply.text.clear(),
                    "text_delta" => heard.reply.text.push_str(string(&update["delta"])),
                    _ => {}
                }
            }
            _ if message["role"] != "assistant" || heard.is_answered => {}
            "message_update" => heard.says(text_of(&message["content"], "text")),
            "message_end" => spoke(job, message, heard),
            _ => {}
        }
        Ok(())
    }
}

fn spoke(job: &Job<'_>, message: &Value, heard: &mut Heard) {
    let usage = &message["usage"];
    heard.spends(
        tokens(usage, &["input", "cacheRead", "cacheWrite"]),
        tokens(usage, &["cacheRead"]),
        tokens(usage, &["output"]),
    );
    // Pi gives 0 for a model whose price it does not know.
    if let Some(cost) = usage["cost"]["total"].as_f64().filter(|cost| *cost > 0.0) {
        *heard.reply.cost.get_or_insert(0.0) += cost;
    }
    heard.reply.model = message["model"].as_str().map(|model| job.program.quote(model));
    heard.says(text_of(&message["content"], "text"));
    // Pi retries some errors, so a later message may overrule this one.
    heard.outcome = match string(&message["stopReason"]) {
        "error" if string(&message["errorMessage"]).contains("schema_enforcement_failed") => {
            Some(Err(words::off_schema()))
        }
        "error" | "aborted" => Some(Err(job.reported(string(&message["errorMessage"])))),
        "length" => Some(Err(words::cut_off())),
        "stop" => Some(Ok(())),
        _ => None,
    };
    for call in list(&message["content"]).iter().filter(|block| block["type"] == "toolCall") {
        heard.calls += 1;
        if call["name"] == ANSWER_TOOL && !matches!(heard.outcome, Some(Err(_))) {
            heard.answers(&call["arguments"]);
            heard.outcome = Some(Ok(()));
        }
    }
}
