//! What all six agents say alike, and how they read others' JSON.

use std::borrow::Borrow;

use second_look_core::{AgentError, AgentErrorKind, Prompt};
use serde_json::Value;

/// The most characters of a server's or a program's own words that a message repeats.
const LONGEST_QUOTE: usize = 400;

pub(crate) fn unusable(message: impl Into<String>) -> AgentError {
    AgentError::new(AgentErrorKind::Unusable, message)
}

pub(crate) fn failed(message: impl Into<String>) -> AgentError {
    AgentError::new(AgentErrorKind::Failed, message)
}

pub(crate) fn empty() -> AgentError {
    AgentError::new(AgentErrorKind::BadReply, "the model's reply was empty")
}

pub(crate) fn cut_off() -> AgentError {
    AgentError::new(AgentErrorKind::BadReply, "the model's reply was cut off at its limit on tokens")
}

pub(crate) fn off_schema() -> AgentError {
    AgentError::new(AgentErrorKind::BadReply, "the server could not hold the model's reply to its schema")
}

/// With the vendor's category, such as `cyber`, if it gave one.
pub(crate) fn refused(quoted: &str) -> AgentError {
    let category = if quoted.is_empty() { String::new() } else { format!(" (category: {quoted})") };
    failed(format!("the model refused to answer{category}; another model may not"))
}

pub(crate) fn wrong_effort(taker: &str, effort: &str, efforts: &[impl Borrow<str>]) -> AgentError {
    let next = if efforts.is_empty() { "set none".to_owned() } else { format!("choose one of {}", efforts.join(", ")) };
    unusable(format!("{taker} does not take the effort {effort:?}; {next}"))
}

/// The model called a tool that is not ours, to no effect. It may have been steered, so its answer is not used.
pub(crate) fn asked_for(quoted: &str) -> AgentError {
    failed(format!("the model called the tool {quoted:?}, which is not one of the gate's, so the run was ended"))
}

/// Others' words, on one short line and without `secrets`.
pub(crate) fn quote(text: &str, secrets: &[&str]) -> String {
    let secrets = secrets.iter().filter(|secret| !secret.is_empty());
    let text = secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "[redacted]"));
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let line = words.collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

pub(crate) fn kept_calling() -> AgentError {
    failed("the model kept calling tools past the limit of one run, and gave no answer")
}

/// For a model that nothing holds to the schema.
pub(crate) fn schema_in_words(prompt: &Prompt) -> String {
    format!("The answer must fit this JSON Schema:\n{}", prompt.schema())
}

/// The task after its shared start. The schema goes there in words, since a vendor's cache counts one that is given
/// apart as the start of the prompt, and no two passes have the same.
pub(crate) fn after_shared(prompt: &Prompt) -> String {
    format!("{}\n\n{}", &prompt.task()[prompt.shared().len()..], schema_in_words(prompt))
}

pub(crate) fn system_with_schema(prompt: &Prompt) -> String {
    format!("{}\n\n{}", prompt.system(), schema_in_words(prompt))
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The sum of these counts of `usage`.
pub(crate) fn tokens(usage: &Value, names: &[&str]) -> u64 {
    names.iter().filter_map(|name| usage[name].as_u64()).fold(0, u64::saturating_add)
}

/// The text of the blocks of this type.
pub(crate) fn text_of(blocks: &Value, kind: &str) -> String {
    list(blocks).iter().filter(|block| block["type"] == kind).map(|block| string(&block["text"])).collect()
}
