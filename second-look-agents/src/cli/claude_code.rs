//! Claude Code.

use std::path::PathBuf;
use std::process::Command;

use second_look_core::{AgentError, Probe};
use serde_json::{Value, json};

use super::bridge::{NAME, TOKEN_VARIABLE};
use super::program::home;
use super::{Cli, Driver, Heard, Job, Program, keep_listed_efforts, note_effort};
use crate::api::anthropic::{CACHED_TOKENS, INPUT_TOKENS, WORKSPACE};
use crate::words::{self, failed, list, string, text_of, tokens, unusable};
use crate::{AgentConfig, efforts};

pub(crate) static CLI: Cli = Cli {
    title: "Claude Code",
    program: "claude",
    package: "@anthropic-ai/claude-code",
    efforts: &["low", "medium", "high", "xhigh", "max"],
    signs: &['@'],
    variables: &[
        ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
        ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
        ("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1"),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("ENABLE_TOOL_SEARCH", "false"),
        // A bad answer is retried by its pass, which counts the run.
        ("MAX_STRUCTURED_OUTPUT_RETRIES", "1"),
    ],
    probe,
};

/// The arguments of every run. The probe finds each flag among them in the help.
const LOCK: &[&str] = &[
    "--print",
    "--output-format",
    "stream-json",
    "--verbose",
    "--include-partial-messages",
    "--tools",
    "",
    "--strict-mcp-config",
    "--permission-mode",
    "dontAsk",
    "--setting-sources",
    "",
    "--disable-slash-commands",
    "--no-session-persistence",
];
const PROVIDERS: [&str; 3] = ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"];
const HEADERS: &str = "ANTHROPIC_CUSTOM_HEADERS";
const ANSWER_TOOL: &str = "StructuredOutput";
/// The schema goes on the command line, of which a Windows `.cmd` file takes 8,191 characters.
const LONGEST_SCHEMA: usize = if cfg!(windows) { 5_000 } else { 100_000 };

pub(super) struct ClaudeCode;

fn probe(program: &Program<'_>, probe: &mut Probe) -> Result<Box<dyn Driver>, AgentError> {
    keeps_its_server(program.config)?;
    let flags = [LOCK, &["--mcp-config", "--allowedTools", "--system-prompt", "--json-schema"]].concat();
    let help = program.require(probe, &["--help"], &flags)?;
    keep_listed_efforts(program, probe, &help, "--effort")?;
    if let Some(model) = &probe.model {
        let taken = efforts::of(model.trim_end_matches("[1m]"), CLI.efforts);
        probe.efforts.retain(|effort| taken.contains(&effort.as_str()));
        // It takes the highest that is not above the one asked for.
        let mut lower = CLI.efforts.iter().rev().skip_while(|effort| probe.effort.as_deref() != Some(effort));
        let used = lower.find(|effort| taken.contains(effort)).map(|effort| (*effort).to_owned());
        note_effort(probe, used);
    }

    // It is asked how it is signed in. The login itself is never read.
    let login = |arguments: &[&str]| -> Result<_, AgentError> {
        Ok(login_kind(&serde_json::from_str(&program.ask(arguments)?.stdout).unwrap_or_default()))
    };
    probe.login = login(&["--setting-sources", "", "auth", "status"])?;
    let usual = login(&["auth", "status"])?;
    if usual != probe.login {
        probe.warnings.push(format!(
            "Claude Code runs without its settings files, so their login ({}) is not used; export the variables \
             that they set",
            usual.as_deref().unwrap_or("unknown")
        ));
    }
    if program.config.variable("ANTHROPIC_API_KEY").is_some() {
        probe.warnings.push(
            "ANTHROPIC_API_KEY is set, so Claude Code bills that key and not your subscription; unset it to use the \
             subscription"
                .to_owned(),
        );
    }
    probe.supports = [
        "structured output, tokens and cost",
        "no built-in tool; the gate's tools by MCP on loopback",
        "no settings files, CLAUDE.md, memory, hooks, skills, attachments or other servers",
        "an empty folder, and no saved session",
    ]
    .map(str::to_owned)
    .into();
    Ok(Box::new(ClaudeCode))
}

/// A run reads no settings file. If the reviewer's names a server and the environment does not, the change would
/// go to the wrong one.
fn keeps_its_server(config: &AgentConfig) -> Result<(), AgentError> {
    let folder =
        config.variable("CLAUDE_CONFIG_DIR").map(PathBuf::from).or_else(|| Some(home(config)?.join(".claude")));
    let Some(file) = folder.map(|folder| folder.join("settings.json")) else { return Ok(()) };
    let bytes = std::fs::read(&file).unwrap_or_default();
    let text = second_look_core::text::decode_text(&bytes).unwrap_or_default();
    let settings: Value = serde_json::from_str(&text).unwrap_or_default();
    let is_lost = |(name, value): &(&String, &Value)| {
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_lowercase);
        let names_server =
            name.starts_with("ANTHROPIC_") && name.ends_with("_BASE_URL") || PROVIDERS.contains(&name.as_str());
        names_server && !["", "0", "false", "null"].contains(&value.trim()) && config.variable(name).is_none()
    };
    match settings["env"].as_object().into_iter().flatten().find(is_lost) {
        Some((name, _)) => Err(unusable(format!(
            "{} sets {}, but Claude Code runs without that file, so the change would go to another server; export \
             that variable, and any that it needs to sign in",
            file.display(),
            words::quote(name, &[])
        ))),
        None => Ok(()),
    }
}

fn login_kind(status: &Value) -> Option<String> {
    let provider = status["apiProvider"].as_str().filter(|provider| *provider != "firstParty");
    Some(match (provider, status["authMethod"].as_str()?) {
        (Some(provider), _) => format!("cloud provider ({})", words::quote(provider, &[])),
        _ if status["apiKeySource"].is_string() => "API key".to_owned(),
        (_, "claude.ai") => "subscription".to_owned(),
        (_, "oauth_token") => "token".to_owned(),
        (_, "none") => "not signed in".to_owned(),
        (_, other) => words::quote(&other.replace('_', " "), &[]),
    })
}

/// The reviewer's own headers with the workspace added, since Claude Code names none beside an API key.
fn with_workspace(config: &AgentConfig) -> Result<Option<String>, AgentError> {
    let ((variable, header), own) = (WORKSPACE, config.first_of(&[HEADERS]).unwrap_or_default().1);
    let is_needed = config.variable("ANTHROPIC_API_KEY").is_some() && !own.to_lowercase().contains(header);
    let id = config.workspace(variable)?.filter(|_| is_needed);
    Ok(id.map(|id| format!("{header}: {id}\n{own}").trim_end().to_owned()))
}

fn full_name(tool: &str) -> String {
    format!("mcp__{NAME}__{tool}")
}

fn is_allowed(job: &Job<'_>, tool: &str) -> bool {
    tool == ANSWER_TOOL || job.tools().any(|ours| full_name(ours) == tool)
}

impl Driver for ClaudeCode {
    fn prepare(&self, job: &Job<'_>, command: &mut Command) -> Result<(), AgentError> {
        command.args(LOCK);
        let schema = job.run.prompt.schema().to_string();
        let mut more = String::new();
        if schema.len() <= LONGEST_SCHEMA {
            command.args(["--json-schema", &schema]);
        } else {
            more = words::schema_in_words(&job.run.prompt);
        }
        command.arg("--system-prompt-file").arg(job.system_file(&more)?);
        if let Some(url) = job.bridge {
            let headers = json!({ "Authorization": format!("Bearer ${{{TOKEN_VARIABLE}}}") });
            let servers = json!({ "mcpServers": { NAME: { "type": "http", "url": url, "headers": headers } } });
            command.arg("--mcp-config").arg(job.folder.write("mcp.json", &servers.to_string())?);
            command.arg("--allowedTools").arg(job.tools().map(full_name).collect::<Vec<_>>().join(","));
        }
        command.args(job.program.config.model.iter().flat_map(|model| ["--model", model]));
        if let Some(effort) = &job.program.config.effort {
            command.args(["--effort", effort]).env_remove("CLAUDE_CODE_EFFORT_LEVEL");
        }
        command.envs(with_workspace(job.program.config)?.map(|headers| (HEADERS, headers)));
        Ok(())
    }

    fn hear(&self, job: &Job<'_>, event: &Value, heard: &mut Heard) -> Result<(), AgentError> {
        for end in [&event["message"], &event["event"]["delta"]] {
            if end["stop_reason"] == "schema_enforcement_failed" {
                return Err(words::off_schema());
            } else if let Some(category) = end["stop_details"]["category"].as_str() {
                heard.category = job.program.quote(category);
            }
        }
        match (string(&event["type"]), string(&event["subtype"])) {
            ("system", "init") => started(job, event, heard),
            // It would go on trying a bad login for minutes.
            ("system", "api_retry") if event["error_status"] == 401 && event["attempt"].as_u64() > Some(1) => {
                Err(unusable("Claude Code's login was not accepted; run `claude` to sign in again"))
            }
            ("assistant", _) if event["message"]["model"] == "<synthetic>" => {
                heard.outcome = explained(job, event).map(Err);
                Ok(())
            }
            ("assistant", _) => spoke(job, &event["message"], heard),
            ("stream_event", _) => {
                writes(&event["event"], heard);
                Ok(())
            }
            ("result", _) => {
                ended(job, event, heard);
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

fn started(job: &Job<'_>, event: &Value, heard: &mut Heard) -> Result<(), AgentError> {
    if let Some(tool) = list(&event["tools"]).iter().map(string).find(|tool| !is_allowed(job, tool)) {
        return Err(job.unlocked(tool));
    }
    let is_connected = |server: &Value| server["name"] == NAME && server["status"] == "connected";
    if job.bridge.is_some() && !list(&event["mcp_servers"]).iter().any(is_connected) {
        return Err(unusable(
            "Claude Code did not connect to the gate's tools; check that its policy allows MCP servers",
        ));
    }
    if event["apiKeySource"].as_str().is_some_and(|source| source != "none") {
        heard.reply.login = Some("API key".to_owned());
    }
    Ok(())
}

/// Follows the text or the answer as it is written, for a run that times out in the middle of it.
fn writes(event: &Value, heard: &mut Heard) {
    let (block, delta) = (&event["content_block"], &event["delta"]);
    if event["type"] == "content_block_start" {
        heard.is_writing = !heard.is_answered && (block["type"] == "text" || block["name"] == ANSWER_TOOL);
        if heard.is_writing {
            heard.reply.text.clear();
        }
    } else if heard.is_writing {
        heard.reply.text.extend([string(&delta["text"]), string(&delta["partial_json"])]);
    }
}

fn spoke(job: &Job<'_>, message: &Value, heard: &mut Heard) -> Result<(), AgentError> {
    heard.reply.model = message["model"].as_str().map(|model| job.program.quote(model));
    // Each block of a message is an event of its own, with the whole message's counts.
    if std::mem::replace(&mut heard.counted, message["id"].clone()) != message["id"] {
        let usage = &message["usage"];
        heard.spends(tokens(usage, INPUT_TOKENS), tokens(usage, CACHED_TOKENS), tokens(usage, &["output_tokens"]));
    }
    heard.says(text_of(&message["content"], "text"));
    for call in list(&message["content"]).iter().filter(|block| string(&block["type"]).ends_with("tool_use")) {
        heard.calls += 1;
        match string(&call["name"]) {
            tool if call["type"] != "tool_use" => return Err(job.unlocked(tool)),
            ANSWER_TOOL => heard.answers(&call["input"]),
            // A model that leaves out the prefix is told so, and tries again.
            tool if is_allowed(job, tool) || job.is_ours(tool) => {}
            tool => return Err(job.asked_for(tool)),
        }
    }
    Ok(())
}

/// Claude Code words its errors as messages of the model's, with their kind beside them.
fn explained(job: &Job<'_>, event: &Value) -> Option<AgentError> {
    let said = job.program.quote(&text_of(&event["message"]["content"], "text"));
    let is_lasting = matches!(event["api_error_status"].as_u64(), Some(401..=404));
    match string(&event["error"]) {
        "max_output_tokens" => Some(words::cut_off()),
        _ if said.contains(WORKSPACE.1) => Some(unusable(format!("Claude Code failed: {said}; set {}", WORKSPACE.0))),
        kind if is_lasting || matches!(kind, "authentication_failed" | "billing_error" | "model_not_found") => {
            Some(unusable(format!("Claude Code failed: {said}; run `claude` to check its login and model")))
        }
        _ => None,
    }
}

fn ended(job: &Job<'_>, event: &Value, heard: &mut Heard) {
    if event["usage"].is_object() {
        heard.reply.input_tokens = tokens(&event["usage"], INPUT_TOKENS);
        heard.reply.cached_tokens = tokens(&event["usage"], CACHED_TOKENS);
        heard.reply.output_tokens = tokens(&event["usage"], &["output_tokens"]);
    }
    heard.reply.cost = event["total_cost_usd"].as_f64();
    if !event["structured_output"].is_null() {
        heard.answers(&event["structured_output"]);
    }
    let explained = heard.outcome.take();
    heard.outcome = Some(if event["stop_reason"] == "refusal" {
        Err(words::refused(&heard.category))
    } else if event["is_error"] != true || event["subtype"] == "error_max_structured_output_retries" {
        // An answer that does not fit goes to its pass, which names the problems.
        Ok(())
    } else {
        let said = [&event["result"], &event["errors"][0], &event["subtype"]].into_iter().find_map(Value::as_str);
        let said = job.program.quote(said.unwrap_or_default());
        explained.unwrap_or_else(|| Err(failed(format!("Claude Code failed: {said}"))))
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_that_only_its_settings_name_stops_the_run() {
        let folder = tempfile::tempdir().unwrap();
        let config = AgentConfig::new("claude-code").environment([("CLAUDE_CONFIG_DIR", folder.path())]);
        for (name, value, is_refused) in [
            ("ANTHROPIC_BASE_URL", json!("https://gateway.example.org"), true),
            ("CLAUDE_CODE_USE_BEDROCK", json!(1), true),
            ("CLAUDE_CODE_USE_VERTEX", json!("0"), false),
            ("ANTHROPIC_MODEL", json!("m"), false),
        ] {
            let settings = format!("\u{feff}{}", json!({ "env": { name: value } }));
            std::fs::write(folder.path().join("settings.json"), settings).unwrap();
            assert_eq!(
                keeps_its_server(&config).is_err_and(|error| error.message.contains(name)),
                is_refused,
                "{name}"
            );
            assert!(keeps_its_server(&config.clone().environment([(name, "1")])).is_ok());
        }
    }
}
