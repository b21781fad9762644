//! An answer's schema, in the form that every model API takes, and the check against it.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::Problems;

/// The schema of `A`: no references or bounds, every property required, and no others allowed.
pub(super) fn schema<A: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<A>().to_value();
    tighten(&mut schema);
    schema
}

fn tighten(schema: &mut Value) {
    let Some(object) = schema.as_object_mut() else { return };
    for key in ["$schema", "title", "format", "minimum", "maximum", "default"] {
        object.shift_remove(key);
    }
    if let Some(Value::Array(choices)) = object.shift_remove("oneOf") {
        // An enum whose variants have docs arrives as one schema for each.
        let names =
            |choice: &Value| choice.get("const").map(|name| vec![name.clone()]).or(choice["enum"].as_array().cloned());
        match choices.iter().map(names).collect::<Option<Vec<_>>>() {
            Some(names) => {
                object.extend([("type".to_owned(), json!("string")), ("enum".to_owned(), json!(names.concat()))])
            }
            None => _ = object.insert("anyOf".to_owned(), choices.into()),
        }
    }
    if let Some(properties) = object.get_mut("properties").and_then(Value::as_object_mut) {
        properties.values_mut().for_each(tighten);
        let required = json!(properties.keys().collect::<Vec<_>>());
        object.extend([("required".to_owned(), required), ("additionalProperties".to_owned(), json!(false))]);
    }
    object.get_mut("items").into_iter().for_each(tighten);
    object.get_mut("anyOf").and_then(Value::as_array_mut).into_iter().flatten().for_each(tighten);
}

/// The JSON object in a reply, even inside a code fence or after a remark. Of several, it is the last.
pub(super) fn parse(text: &str) -> Result<Value, Problems> {
    const TRIES: usize = 50;
    let object = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
    let object = object.ok_or_else(|| vec!["the answer is not a JSON object".to_owned()])?;
    serde_json::from_str(object).or_else(|error| {
        let mut starts = object.match_indices("\n{").take(TRIES);
        let last = starts.find_map(|(start, _)| serde_json::from_str(&object[start..]).ok());
        last.ok_or_else(|| vec![format!("the answer is not valid JSON: {error}")])
    })
}

/// Mends the departures from a [`schema`] that have one reading. Then it takes out of the answer's lists each item
/// that still departs, unless all of a list's items do, and says how many it took out.
pub(super) fn mend(value: &mut Value, schema: &Value) -> usize {
    respell(value, schema);
    let mut dropped = 0;
    for (key, field) in value.as_object_mut().into_iter().flatten() {
        let fits = |item: &Value| departures(item, &schema["properties"][key]["items"], "").is_empty();
        if let Some(items) = field.as_array_mut().filter(|items| items.iter().any(fits)) {
            dropped += items.extract_if(.., |item| !fits(item)).count();
        }
    }
    dropped
}

fn respell(value: &mut Value, schema: &Value) {
    let schema = schema["anyOf"].get(0).unwrap_or(schema);
    match value {
        Value::String(text) => {
            let name = json!(text.trim().to_lowercase().replace(['_', ' '], "-"));
            if schema["enum"].as_array().is_some_and(|names| names.contains(&name)) {
                *value = name;
            } else if let Some(number) = text.trim().parse::<i64>().ok().filter(|_| schema["type"] == "integer") {
                *value = number.into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| respell(item, &schema["items"])),
        Value::Object(fields) => {
            fields.retain(|key, _| schema["properties"].get(key).is_some());
            fields.iter_mut().for_each(|(key, field)| respell(field, &schema["properties"][key]));
        }
        _ => {}
    }
}

/// Replaces each string in `value`. The parser has bounded its depth.
pub(super) fn map_strings(value: &mut Value, map: &impl Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = map(text),
        Value::Array(items) => items.iter_mut().for_each(|item| map_strings(item, map)),
        Value::Object(fields) => fields.values_mut().for_each(|field| map_strings(field, map)),
        _ => {}
    }
}

/// How `value` departs from a [`schema`]. A property that may be null may be left out.
pub(super) fn departures(value: &Value, schema: &Value, at: &str) -> Problems {
    if let Some(choices) = schema["anyOf"].as_array() {
        let each: Vec<Problems> = choices.iter().map(|choice| departures(value, choice, at)).collect();
        return if each.iter().any(Vec::is_empty) { Vec::new() } else { each.into_iter().next().unwrap_or_default() };
    }
    let kinds = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    let is = |kind: &Value| match value {
        Value::Null => kind == "null",
        Value::Bool(_) => kind == "boolean",
        Value::Number(number) => kind == "number" || kind == "integer" && !number.is_f64(),
        Value::String(_) => kind == "string",
        Value::Array(_) => kind == "array",
        Value::Object(_) => kind == "object",
    };
    if !kinds.iter().any(is) {
        let fault = if value.is_null() { "is missing; it " } else { "" };
        return vec![format!("{at} {fault}must be of type {}", schema["type"])];
    }
    if !value.is_null() && schema["enum"].as_array().is_some_and(|names| !names.contains(value)) {
        return vec![format!("{at} must be one of {}", schema["enum"])];
    }
    match (value, schema["properties"].as_object()) {
        (Value::Array(items), _) => items
            .iter()
            .enumerate()
            .flat_map(|(index, item)| departures(item, &schema["items"], &format!("{at}[{index}]")))
            .collect(),
        (Value::Object(_), Some(properties)) => properties
            .iter()
            .flat_map(|(key, schema)| departures(&value[key], schema, &format!("{at}.{key}")))
            .collect(),
        _ => Vec::new(),
    }
}
