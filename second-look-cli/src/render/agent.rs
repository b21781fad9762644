//! An agent, its stamps, what it would be sent, and what it has used.

use second_look_engine::{Egress, Probed, Stamp, ToolCall, Usage};

use super::outline::{Entry, Outline};
use super::page::style::{ADDED, FAINT, GRAVE, PLACE, PLAIN, STRONG, WARNING};
use super::words::{count, number};
use second_look_engine::escape::visible_code;

/// `codex 1.2, small, high effort, work`.
pub fn who(stamp: &Stamp) -> String {
    let agent =
        [Some(&stamp.agent), stamp.version.as_ref()].into_iter().flatten().cloned().collect::<Vec<_>>().join(" ");
    let effort = stamp.effort.as_ref().map(|effort| format!("{effort} effort"));
    let details = [Some(agent), stamp.model.clone(), effort, stamp.account.clone(), stamp.login.clone()];
    details.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// All of a stamp, in one line.
pub fn stamp(stamp: &Stamp) -> String {
    let tokens = count(stamp.input_tokens.saturating_add(stamp.output_tokens) as usize, "token");
    let tokens = match stamp.cached_tokens {
        0 => tokens,
        cached => format!("{tokens} ({} cached)", number(cached as usize)),
    };
    let cost = stamp.cost.map(|cost| format!(", {}", dollars(cost))).unwrap_or_default();
    let cached = if stamp.cached { ", from the cache" } else { "" };
    let day = stamp.date.split('T').next().unwrap_or_default();
    format!("{}; {}, {day}, {tokens}{cost}{cached}", who(stamp), stamp.prompt)
}

fn dollars(cost: f64) -> String {
    if cost < 0.1 { format!("${cost:.4}") } else { format!("${cost:.2}") }
}

/// `3 agent runs, 1,200 tokens in (900 cached) and 80 out, $0.02, 1 file downloaded (0.2 MiB)`.
pub fn usage(usage: &Usage) -> String {
    let mut said = vec![count(usage.runs as usize, "agent run")];
    said.extend((usage.cached > 0).then(|| format!("{} from the cache", count(usage.cached as usize, "answer"))));
    let cached = (usage.cached_tokens > 0).then(|| format!(" ({} cached)", number(usage.cached_tokens as usize)));
    said.push(format!(
        "{} in{} and {} out",
        count(usage.input_tokens as usize, "token"),
        cached.unwrap_or_default(),
        number(usage.output_tokens as usize)
    ));
    said.extend(usage.cost.map(dollars));
    said.push(format!(
        "{} downloaded ({:.1} MiB)",
        count(usage.files as usize, "file"),
        usage.bytes as f64 / 1_048_576.0
    ));
    said.join(", ")
}

pub fn probe(probed: &Probed) -> Outline {
    let (mut outline, agent) = (Outline::default(), &probed.agent);
    outline.heading(&agent.agent, agent.version.as_deref().unwrap_or_default());
    let efforts = Some(agent.efforts.join(", ")).filter(|efforts| !efforts.is_empty());
    for (name, value) in
        [("Model:", &agent.model), ("Efforts:", &efforts), ("Login:", &agent.login), ("Server:", &agent.address)]
    {
        value.iter().for_each(|value| outline.entry(0, Entry::new(STRONG, name).and(PLAIN, value)));
    }
    agent.supports.iter().for_each(|line| outline.entry(0, Entry::new(PLAIN, line)));
    agent.warnings.iter().for_each(|line| outline.entry(0, Entry::new(WARNING, "Warning:").and(PLAIN, line)));
    outline.heading("Targets", "");
    for answer in &probed.answers {
        let target = Entry::new(PLACE, &answer.target);
        outline.entry(
            0,
            match (answer.read, &answer.refused) {
                (None, _) => {
                    target.and(GRAVE, "no answer:").and(PLAIN, answer.report.reason.clone().unwrap_or_default())
                }
                (Some(true), _) => target.and(ADDED, "read:").and(PLAIN, answer.first_line.clone().unwrap_or_default()),
                (Some(false), Some(why)) => target.and(WARNING, "refused:").and(PLAIN, why),
                (Some(false), None) => target.and(WARNING, "not read,").and(PLAIN, "though the gate allows it"),
            },
        );
        answer.report.tool_calls.iter().for_each(|call| outline.entry(1, Entry::new(FAINT, tool_call(call))));
        answer.report.stamps.iter().for_each(|each| outline.entry(1, Entry::new(FAINT, stamp(each))));
    }
    outline
}

fn tool_call(call: &ToolCall) -> String {
    format!(
        "called {} on {}{}",
        call.tool,
        call.target,
        if call.refused.is_some() { ", which was refused" } else { "" }
    )
}

/// The prompts as they are, unwrapped.
pub fn egress(egress: &Egress) -> String {
    let mut lines = vec![format!("Nothing was sent. {} would go to the model.", count(egress.prompts.len(), "prompt"))];
    lines.push(
        "Some passes also send the model's earlier answers. The model may read more files, under the same rules."
            .to_owned(),
    );
    lines.push("If documentation links are on, the names of APIs with no link are sent too.".to_owned());
    for each in &egress.withheld {
        let path = each.path.as_ref().map(ToString::to_string).unwrap_or_default();
        lines.push(format!("Withheld: {path}: {}: {}", each.what, each.why));
    }
    for prompt in &egress.prompts {
        let tools = if prompt.tools.is_empty() { "none".to_owned() } else { prompt.tools.join(", ") };
        lines.extend([String::new(), format!("======== {}: instructions (tools: {tools})", prompt.name)]);
        lines.extend(prompt.system.lines().map(str::to_owned));
        lines.extend([String::new(), format!("======== {}: task", prompt.name)]);
        lines.extend(prompt.task.lines().map(str::to_owned));
    }
    lines.iter().map(|line| format!("{}\n", visible_code(line))).collect()
}
