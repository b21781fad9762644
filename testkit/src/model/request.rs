//! A request to the model, read the same way whichever API it came by.

use serde_json::{Value, json};

use super::{chat, messages, responses};
use crate::http;

/// The API that a request came by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Api {
    /// OpenAI's Responses.
    Responses,
    /// Chat Completions.
    Chat,
    /// Anthropic's Messages.
    Messages,
}

/// One request for a reply. A run with tool calls makes several.
#[derive(Debug, Clone)]
pub struct Request {
    /// The API that it came by.
    pub api: Api,
    /// The pass's name, from the line `Second Look pass: NAME@VERSION`, or empty.
    pub pass: String,
    /// The system text.
    pub system: String,
    /// The text of the user's messages.
    pub task: String,
    /// The answer's schema, or null.
    pub schema: Value,
    /// The names of the tools on offer, with any prefix that the caller gave them.
    pub tools: Vec<String>,
    /// The results of this run's tool calls so far.
    pub results: Vec<ToolResult>,
    /// The whole body.
    pub body: Value,
    /// The request as it arrived, with its headers.
    pub http: http::Request,
}

/// What a tool call gave.
#[derive(Debug, Clone)]
pub struct ToolResult {
    /// The tool, as the script named it.
    pub name: String,
    /// The result, or the error.
    pub text: String,
}

impl Request {
    pub(super) fn parse(http: http::Request) -> Option<Self> {
        let (api, read): (_, fn(&mut Self, &Value)) = match http.path().rsplit('/').next()? {
            "responses" => (Api::Responses, responses::read),
            "completions" => (Api::Chat, chat::read),
            "messages" => (Api::Messages, messages::read),
            _ => return None,
        };
        let body: Value = serde_json::from_slice(&http.body).ok()?;
        let mut request = Self {
            api,
            pass: String::new(),
            system: String::new(),
            task: String::new(),
            schema: Value::Null,
            tools: Vec::new(),
            results: Vec::new(),
            body: Value::Null,
            http,
        };
        read(&mut request, &body);
        request.body = body;
        // The question is in the system text, or else at the end of the task.
        let lines = || request.system.lines().rev().chain(request.task.lines().rev());
        let pass = lines().find_map(|line| line.strip_prefix("Second Look pass: ")?.split('@').next());
        let is_schema = |value: &Value| value["type"] == "object";
        let in_words = lines().filter_map(|line| serde_json::from_str(line).ok()).find(is_schema);
        request.pass = pass.unwrap_or_default().to_owned();
        if request.schema.is_null() {
            request.schema = in_words.unwrap_or_default();
        }
        Some(request)
    }

    /// The numbered entries of the task, such as `F2 (…`, each as its label and the rest of its line.
    pub fn entries(&self, letter: char) -> impl Iterator<Item = (&str, &str)> {
        let is_label = move |word: &str| word.strip_prefix(letter).is_some_and(|number| number.parse::<u32>().is_ok());
        self.task.lines().filter_map(|line| line.split_once(" (")).filter(move |(label, _)| is_label(label))
    }

    /// The answer to a challenge that upholds each finding, and cites its own line if it has one.
    pub fn upheld(&self) -> Value {
        let uphold = |(label, rest): (&str, &str)| {
            let place = rest.split_once("): ").and_then(|(about, _)| about.split_once(" at ")?.1.rsplit_once(':'));
            let cited = place.and_then(|(path, line)| {
                let file = self.task.split_once(&format!("=== {path} ("))?.1;
                let mut own = file.lines().filter_map(|row| row.strip_prefix(line)?.strip_prefix(' '));
                Some(json!({ "path": path, "line": line, "quote": own.find(|row| !row.starts_with('-'))?.get(1..)? }))
            });
            json!({ "finding": label, "reason": "It is so.", "verdict": "upheld", "citations": Vec::from_iter(cited) })
        };
        json!({ "findings": Vec::from_iter(self.entries('F').map(uphold)) })
    }

    pub(super) fn offer(&mut self, name: String, parameters: &Value) {
        if ANSWER_TOOLS.contains(&name.as_str()) {
            self.schema = parameters.clone();
        }
        self.tools.push(name);
    }

    /// The tool by which the caller takes the answer, if it has one.
    pub(super) fn answer_tool(&self) -> Option<&str> {
        ANSWER_TOOLS.into_iter().find(|name| self.tools.iter().any(|tool| tool == name))
    }

    /// The name under which `name` is on offer, or else `name`.
    pub(super) fn offered_as(&self, name: &str) -> String {
        let offered = self.tools.iter().find(|tool| tool.rsplit("__").next() == Some(name));
        offered.map_or(name, String::as_str).to_owned()
    }

    /// The id of the `index`th call of the reply. It holds the tool's name, for [`Request::result`].
    pub(super) fn call_id(&self, index: usize, name: &str) -> String {
        format!("call-{}-{name}", self.results.len() + index)
    }

    pub(super) fn result(&mut self, id: &Value, content: &Value) {
        let name = string(id).splitn(3, '-').last().unwrap_or_default().to_owned();
        self.results.push(ToolResult { name, text: text(content) });
    }
}

/// Claude Code's, and the one that our extension gives Pi.
const ANSWER_TOOLS: [&str; 2] = ["StructuredOutput", "answer"];

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The text of a string, or of a list of parts.
pub(super) fn text(content: &Value) -> String {
    let parts = content.as_str().into_iter().chain(list(content).iter().filter_map(|part| part["text"].as_str()));
    parts.collect::<Vec<_>>().join("\n")
}

pub(super) fn append(to: &mut String, content: &Value) {
    let text = text(content);
    if !to.is_empty() && !text.is_empty() {
        to.push('\n');
    }
    to.push_str(&text);
}
