//! Codex.

use std::path::Path;
use std::process::Command;

use second_look_core::{AgentError, Probe};
use serde_json::{Value, json};

use super::bridge::{NAME, TOKEN_VARIABLE};
use super::codex_config::CodexConfig;
use super::{Cli, Driver, Heard, Job, Program};
use crate::config::check_model;
use crate::words::{self, list, string, tokens};

pub(crate) static CLI: Cli = Cli {
    title: "Codex",
    program: "codex",
    package: "@openai/codex",
    efforts: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    signs: &['@', '$'],
    // A call for a tool that is not on offer shows only in its log.
    variables: &[("RUST_LOG", "error")],
    probe,
};

/// The arguments of every run. The probe finds each flag among them in the help.
const LOCK: &[&str] = &[
    "exec",
    // It then refuses a setting that it does not know, where it would run without it.
    "--strict-config",
    "--json",
    "--ephemeral",
    "--ignore-user-config",
    "--ignore-rules",
    "--skip-git-repo-check",
    "--sandbox",
    "read-only",
];
const SETTINGS: [&str; 13] = [
    "approval_policy='never'",
    "web_search='disabled'",
    "project_doc_max_bytes=0",
    "agents.enabled=false",
    "skills.include_instructions=false",
    "skills.bundled.enabled=false",
    "include_permissions_instructions=false",
    "include_environment_context=false",
    "tools.experimental_request_user_input.enabled=false",
    "history.persistence='none'",
    "analytics.enabled=false",
    "feedback.enabled=false",
    "check_for_update_on_startup=false",
];
/// Each is turned off if this version has it. The first must be there.
const FEATURES: [&str; 19] = [
    "shell_tool",
    "unified_exec",
    "code_mode",
    "view_image",
    "multi_agent",
    "apps",
    "plugins",
    "hooks",
    "goals",
    "memories",
    "image_generation",
    "browser_use",
    "computer_use",
    "sleep_tool",
    "tool_suggest",
    "shell_snapshot",
    "daemon_auto_start",
    "skill_mcp_dependency_install",
    "unbounded_connection_retries",
];
/// Codex offers these with any server. They reach only ours, which has no resources.
const RESOURCE_TOOLS: [&str; 3] = ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"];

#[cfg_attr(test, derive(Default))]
pub(super) struct Codex {
    features: Vec<&'static str>,
    /// Its own list of models, without the tools that each brings.
    catalog: String,
    model: Option<String>,
    effort: Option<String>,
    settings: Vec<String>,
}

fn probe(program: &Program<'_>, probe: &mut Probe) -> Result<Box<dyn Driver>, AgentError> {
    program.require(probe, &["exec", "--help"], &[LOCK, &["--disable", "--config", "--output-schema"]].concat())?;
    let config = CodexConfig::read(program.config)?;
    let listed = program.ask(&["features", "list"])?;
    let is_listed = |feature: &&str| listed.stdout.lines().any(|line| line.split_whitespace().next() == Some(feature));
    if listed.stdout.is_empty() {
        let said = program.quote(&listed.stderr);
        return Err(words::unusable(format!(
            "`codex features list` failed ({said}); correct its settings, or update it"
        )));
    }
    if !is_listed(&FEATURES[0]) {
        return Err(program.lacks(probe, "a switch for its shell"));
    }

    let catalog = program.ask(&["debug", "models", "--bundled"])?.stdout;
    let mut catalog: Value = serde_json::from_str(&catalog).unwrap_or_default();
    let Some(models) = catalog.get_mut("models").and_then(Value::as_array_mut) else {
        return Err(program.lacks(probe, "`codex debug models --bundled`"));
    };
    for model in models.iter_mut().filter_map(Value::as_object_mut) {
        model
            .extend(["tool_mode", "apply_patch_tool_type", "multi_agent_version"].map(|key| (key.into(), Value::Null)));
        model.insert("supports_search_tool".into(), false.into());
        model.insert("experimental_supported_tools".into(), json!([]));
    }

    probe.login = match config.provider.filter(|provider| provider != "openai") {
        Some(provider) => Some(format!("the provider {}", program.quote(&provider))),
        None if program.config.variable("CODEX_API_KEY").is_some() => Some("API key".to_owned()),
        None => {
            let status = program.ask(&["login", "status"])?.both();
            let kinds = [("Not logged in", "not signed in"), ("ChatGPT", "subscription"), ("API key", "API key")];
            kinds.into_iter().find(|(sign, _)| status.contains(sign)).map(|(_, kind)| kind.to_owned())
        }
    };
    // A run does not say which model answered, so the choice is made here, as Codex would make it.
    let is_subscription = probe.login.as_deref() == Some("subscription");
    let offered = if is_subscription { list(&config.offered["models"]) } else { &[] };
    probe.model =
        probe.model.take().or(config.model).or_else(|| first(offered, models)).or_else(|| first(models, models));
    check_model(probe.model.as_deref())?;
    if let Some(model) = models.iter().find(|model| model["slug"].as_str() == probe.model.as_deref()) {
        let levels = list(&model["supported_reasoning_levels"]);
        probe.efforts.retain(|effort| levels.iter().any(|level| level["effort"] == *effort));
    }

    probe.warnings = config.warnings;
    match config.effort.filter(|_| probe.effort.is_none()) {
        Some(effort) if probe.efforts.contains(&effort) => probe.effort = Some(effort),
        Some(effort) => probe.warnings.push(format!(
            "the effort {:?} in Codex's config.toml cannot be used here, so the model's default is",
            program.quote(&effort)
        )),
        None => {}
    }
    probe.supports = [
        "structured output and tokens, but no cost",
        "no shell, patch, search or other built-in tool; the gate's tools by MCP on loopback",
        "of its settings only the model, the provider and the login's place; no rules, hooks, skills or plugins",
        "an empty folder, its read-only sandbox, and no saved session",
    ]
    .map(str::to_owned)
    .into();
    let features = FEATURES.into_iter().filter(is_listed).collect();
    Ok(Box::new(Codex {
        features,
        catalog: catalog.to_string(),
        model: probe.model.clone(),
        effort: probe.effort.clone(),
        settings: config.settings,
    }))
}

/// The model that is listed first among `offered`, of those whose tools the `catalog` takes away.
fn first(offered: &[Value], catalog: &[Value]) -> Option<String> {
    let is_known = |model: &&Value| catalog.iter().any(|known| known["slug"] == model["slug"]);
    let listed = offered.iter().filter(|model| model["visibility"] == "list").filter(is_known);
    listed.min_by_key(|model| model["priority"].as_i64())?["slug"].as_str().map(str::to_owned)
}

impl Driver for Codex {
    fn prepare(&self, job: &Job<'_>, command: &mut Command) -> Result<(), AgentError> {
        let file = |key: &str, path: &Path| format!("{key}={}", toml::Value::from(&*path.to_string_lossy()));
        let mut settings = self.settings.clone();
        settings.extend(SETTINGS.map(str::to_owned));
        settings.push(file(
            "model_instructions_file",
            &job.system_file("There are no MCP resources; do not look for any.")?,
        ));
        settings.push(file("model_catalog_json", &job.folder.write("models.json", &self.catalog)?));
        settings.extend(self.effort.iter().map(|effort| format!("model_reasoning_effort='{effort}'")));
        settings.extend(job.bridge.map(|url| {
            format!(
                "mcp_servers.{NAME}={{url='{url}',bearer_token_env_var='{TOKEN_VARIABLE}',required=true,\
                 default_tools_approval_mode='approve'}}"
            )
        }));
        command.args(LOCK).args(self.features.iter().flat_map(|feature| ["--disable", feature]));
        command.args(settings.iter().flat_map(|setting| ["--config", setting]));
        command.args(self.model.iter().flat_map(|model| ["--model", model]));
        command.arg("--output-schema").arg(job.folder.write("schema.json", &job.run.prompt.schema().to_string())?);
        command.arg("-");
        Ok(())
    }

    fn hear(&self, job: &Job<'_>, event: &Value, heard: &mut Heard) -> Result<(), AgentError> {
        let item = &event["item"];
        match string(&event["type"]) {
            "item.started" | "item.updated" | "item.completed" => match string(&item["type"]) {
                "agent_message" => heard.says(string(&item["text"]).to_owned()),
                "reasoning" | "error" => {}
                "mcp_tool_call" => match (string(&item["server"]), string(&item["tool"])) {
                    (NAME, tool) if job.is_ours(tool) => heard.calls += usize::from(event["type"] == "item.started"),
                    (_, tool) if RESOURCE_TOOLS.contains(&tool) => return Err(job.asked_for(tool)),
                    (_, tool) => return Err(job.unlocked(tool)),
                },
                other => return Err(job.unlocked(other)),
            },
            "turn.completed" => {
                let count = |name| tokens(&event["usage"], &[name]);
                heard.spends(count("input_tokens"), count("cached_input_tokens"), count("output_tokens"));
                heard.outcome = Some(Ok(()));
            }
            "turn.failed" => {
                let said = string(&event["error"]["message"]);
                let is_cut_off = said.contains("max_output_tokens");
                heard.outcome = Some(Err(if is_cut_off { words::cut_off() } else { job.reported(said) }));
            }
            _ => {}
        }
        Ok(())
    }

    fn overhear(&self, job: &Job<'_>, line: &str) -> Result<(), AgentError> {
        let tool =
            ["unsupported call: ", "unsupported custom tool call: "].iter().find_map(|sign| line.split_once(sign));
        match tool.map(|(_, tool)| tool.trim()) {
            Some(tool) if !job.is_ours(tool) => Err(job.asked_for(tool)),
            _ => Ok(()),
        }
    }
}
