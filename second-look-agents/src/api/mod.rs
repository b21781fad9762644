//! The agents that are a model's API: one tool loop, and a [`Service`] for each way of speaking.

mod address;
pub(crate) mod anthropic;
mod client;
pub(crate) mod deepseek;
pub(crate) mod openai;
mod refusal;
mod stream;

use std::sync::Arc;

use second_look_core::{Agent, AgentError, Cancel, Probe, Reply, Run, ToolResult};
use serde_json::Value;

use crate::deadline::Deadline;
use crate::words::{self, unusable};
use crate::{AgentConfig, efforts};
use address::Address;
use client::Client;

/// The most replies with tool calls in one run. Then the model must answer.
pub(crate) const MOST_TURNS: usize = 20;
/// The most tool calls in one reply.
const MOST_CALLS: usize = 32;
/// The bytes of tool results after which the model must answer.
const MOST_RESULT_BYTES: usize = 300_000;
/// The most tokens in one reply, for an API that must be told. Thinking counts, so it is all that a current
/// Claude model can write.
const MOST_REPLY_TOKENS: u32 = 128_000;

/// One API: where it is, and how it is spoken.
pub(crate) struct Service {
    /// The variables that may hold its key, the first of which is the one to suggest.
    key_variables: &'static [&'static str],
    base_variable: &'static str,
    base: &'static str,
    path: &'static str,
    model: &'static str,
    efforts: &'static [&'static str],
    supports: &'static str,
    /// The variable that names the workspace, for a key that belongs to several, and the header that carries it.
    workspace: Option<(&'static str, &'static str)>,
    headers: fn(key: Option<&str>) -> Vec<(&'static str, String)>,
    /// The first request's body.
    begin: fn(run: &Run, model: &str, effort: Option<&str>) -> Value,
    /// Puts a streamed reply together from as many of its events as came.
    join: fn(events: Vec<Value>) -> stream::Gathered,
    /// Reads a reply, or gives `None` if it is not of this API.
    read: fn(reply: &Value) -> Option<Turn>,
    /// Adds a reply and the results of its calls to the body.
    extend: fn(body: &mut Value, reply: &Value, results: Vec<(Call, ToolResult)>),
    /// Makes the model answer without another call.
    forbid_tools: fn(body: &mut Value),
    /// Drops from the body what the server's `complaint` is about, if the run can do without it.
    relax: fn(body: &mut Value, run: &Run, complaint: &str) -> bool,
}

/// One reply of the model.
struct Turn {
    text: String,
    calls: Vec<Call>,
    end: End,
    input_tokens: u64,
    cached_tokens: u64,
    output_tokens: u64,
}

struct Call {
    id: String,
    name: String,
    /// Null if the model wrote no JSON, which the tool then says.
    arguments: Value,
}

#[derive(PartialEq)]
enum End {
    Done,
    CutOff,
    /// With the category, which may be empty.
    Refused(String),
    /// The server says that it does not fit the schema, and that its calls must not be run.
    OffSchema,
    /// For this reason, which is not known to mean that it is whole.
    Unknown(String),
    /// The server gave up part way, for a reason of its own.
    Interrupted,
}

struct ApiAgent {
    service: &'static Service,
    config: AgentConfig,
}

pub(crate) fn agent(service: &'static Service, config: AgentConfig) -> Result<Arc<dyn Agent>, AgentError> {
    let agent = ApiAgent { service, config };
    agent.config.check(&agent.efforts())?;
    Ok(Arc::new(agent))
}

impl ApiAgent {
    fn model(&self) -> &str {
        self.config.model.as_deref().unwrap_or(self.service.model)
    }

    fn efforts(&self) -> Vec<&'static str> {
        efforts::of(self.model(), self.service.efforts)
    }

    /// The header that names the workspace, if one is set.
    fn workspace(&self) -> Result<Option<(&'static str, String)>, AgentError> {
        let Some((variable, header)) = self.service.workspace else { return Ok(None) };
        Ok(self.config.workspace(variable)?.map(|id| (header, id)))
    }

    /// The key, which only a server of the reviewer's own choosing may do without.
    fn key(&self, address: &Address) -> Result<Option<String>, AgentError> {
        let given = self.config.key.as_deref().map(str::trim).filter(|key| !key.is_empty());
        let given = given.map(|key| ("the key that was given", key.to_owned()));
        match given.or_else(|| self.config.first_of(self.service.key_variables)) {
            Some((_, key)) if key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(Some(key)),
            Some((source, _)) => Err(unusable(format!("{source} holds characters that no key has; copy it again"))),
            None if address.is_vendors => {
                Err(unusable(format!("{} needs a key; set {}", self.config.name, self.service.key_variables[0])))
            }
            None => Ok(None),
        }
    }

    fn converse(&self, run: &Run, so_far: &mut Reply) -> Result<(), AgentError> {
        let deadline = Deadline::new(run.timeout, &run.cancel);
        let address = Address::new(self.service, &self.config)?;
        let client = Client::new(self.service, self.key(&address)?, self.workspace()?, address);
        let mut body = (self.service.begin)(run, self.model(), self.config.effort.as_deref());
        let (mut turns, mut result_bytes, mut must_answer) = (0, 0, false);
        loop {
            let (reply, turn) = client.ask(&mut body, run, &deadline, so_far)?;
            match turn.end {
                End::Refused(category) => return Err(words::refused(&client.quote(&category))),
                End::OffSchema => return Err(words::off_schema()),
                End::Unknown(why) => {
                    return Err(words::failed(format!("the reply ended early ({}); try again", client.quote(&why))));
                }
                End::CutOff | End::Interrupted => return Err(words::cut_off()),
                End::Done if !turn.calls.is_empty() => {}
                End::Done if turn.text.trim().is_empty() => return Err(words::empty()),
                End::Done => return Ok(()),
            }
            let is_ours = |call: &&Call| run.tools.definitions().iter().any(|tool| tool.name == call.name);
            if let Some(call) = turn.calls.iter().find(|call| !is_ours(call)) {
                return Err(words::asked_for(&client.quote(&call.name)));
            }
            if must_answer || turn.calls.len() > MOST_CALLS {
                return Err(words::kept_calling());
            }
            let mut results = Vec::new();
            for call in turn.calls {
                deadline.check()?;
                let result = run.tools.call(&call.name, &call.arguments);
                result_bytes += result.text.len();
                results.push((call, result));
            }
            (self.service.extend)(&mut body, &reply, results);
            turns += 1;
            must_answer = turns == MOST_TURNS || result_bytes > MOST_RESULT_BYTES;
            if must_answer {
                (self.service.forbid_tools)(&mut body);
            }
        }
    }
}

impl Agent for ApiAgent {
    fn probe(&self, _: &Cancel) -> Result<Probe, AgentError> {
        let address = Address::new(self.service, &self.config)?;
        let key = self.key(&address)?;
        self.workspace()?;
        let mut probe = Probe::new(&self.config.name);
        probe.model = Some(self.model().to_owned());
        probe.effort = self.config.effort.clone();
        probe.login = Some(if key.is_some() { "API key" } else { "no key" }.to_owned());
        probe.efforts = self.efforts().into_iter().map(str::to_owned).collect();
        probe.supports = vec![
            self.service.supports.to_owned(),
            format!("only the gate's tools, for at most {MOST_TURNS} turns of a run"),
        ];
        if address.is_exposed {
            probe.warnings.push(format!(
                "{} is plain http, so the change and any key cross the network unencrypted",
                self.service.base_variable
            ));
        }
        probe.address = Some(address.shown);
        Ok(probe)
    }

    fn run(&self, run: &Run) -> Result<Reply, AgentError> {
        let mut reply = Reply::default();
        match self.converse(run, &mut reply) {
            Ok(()) => Ok(reply),
            Err(error) => Err(error.so_far(reply)),
        }
    }
}

fn bearer(key: Option<&str>) -> Vec<(&'static str, String)> {
    key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect()
}

/// Arguments come as JSON in a string, or, from some compatible servers, as they are.
fn arguments(value: &Value) -> Value {
    match value {
        Value::String(text) => serde_json::from_str(text).unwrap_or_default(),
        other => other.clone(),
    }
}

fn append(list: &mut Value, items: impl IntoIterator<Item = Value>) {
    if let Value::Array(list) = list {
        list.extend(items);
    }
}

/// Lowers `max_tokens` to what the server's `complaint` says that the model can write, as in
/// `max_tokens: 128000 > 64000`. If it does not fit in the context beside the prompt, it is halved.
fn lower_limit(body: &mut Value, complaint: &str) -> bool {
    const FEWEST: u64 = 4_096;
    let Some(asked) = body["max_tokens"].as_u64() else { return false };
    let numbers = complaint.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<u64>().ok());
    let is_about_it = complaint.contains("max_tokens") || numbers.clone().any(|number| number == asked);
    let is_usable = |limit: &u64| is_about_it && (FEWEST..asked).contains(limit);
    let named = numbers.filter(is_usable).max().filter(|_| !complaint.contains("context"));
    let Some(limit) = named.or(Some(asked / 2).filter(is_usable)) else { return false };
    body["max_tokens"] = limit.into();
    true
}

/// Takes a field out of every block of these messages, and says whether any had it.
fn remove_from_blocks(messages: &mut Value, name: &str) -> bool {
    let messages = messages.as_array_mut().into_iter().flatten();
    let blocks = messages.filter_map(|message| message.get_mut("content")?.as_array_mut()).flatten();
    blocks.map(|block| remove(block, name)).filter(|&was_there| was_there).count() > 0
}

/// Takes a field out of an object, and says whether it was there.
fn remove(object: &mut Value, name: &str) -> bool {
    object.as_object_mut().and_then(|object| object.shift_remove(name)).is_some()
}
