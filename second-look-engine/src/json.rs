//! Requests as JSON, for callers in other languages.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Control, Engine, Error, ErrorKind, Request, Result};

impl Engine {
    /// Answers the request whose JSON form has this `method` and these `params`, with the JSON of its
    /// `result`. `null` stands for no params.
    ///
    /// ```
    /// use second_look_engine::{Control, Engine, Environment, Overrides};
    ///
    /// let engine = Engine::new(Environment::empty(std::env::temp_dir()), Overrides::new())?;
    /// let source = r#"{"target": {"kind": "patch", "content": "--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+one\n"}}"#;
    /// assert!(engine.handle_json("snapshot", source, &Control::new())?.starts_with("\"sha256:"));
    /// # Ok::<(), second_look_engine::Error>(())
    /// ```
    pub fn handle_json(&self, method: &str, params: &str, control: &Control) -> Result<String> {
        let params = serde_json::from_str(params).map_err(|error| bad_params(method, &error))?;
        Ok(self.result(&request(method, params)?, control)?.to_string())
    }

    pub(crate) fn result(&self, request: &Request, control: &Control) -> Result<Value> {
        let mut response = serde_json::to_value(self.handle(request, control)?).map_err(|error| {
            Error::new(ErrorKind::Internal, format!("cannot write JSON: {error}. Please report this"))
        })?;
        Ok(response["result"].take())
    }
}

/// Whether a [`Request`] has this method.
pub(crate) fn is_method(method: &str) -> bool {
    let bare = serde_json::from_value::<Request>(json!({ "method": method }));
    !bare.is_err_and(|error| error.to_string().starts_with("unknown variant"))
}

pub(crate) fn unknown_method(method: &str) -> Error {
    let message = format!("there is no method `{method}`. The JSON Schema, requests.json, lists the methods");
    Error::new(ErrorKind::Invalid, message)
}

pub(crate) fn request(method: &str, params: Value) -> Result<Request> {
    if !is_method(method) {
        return Err(unknown_method(method));
    }
    let mut message = json!({ "method": method });
    if params.is_null()
        && let Ok(request) = serde_json::from_value(message.clone())
    {
        return Ok(request);
    }
    message["params"] = if params.is_null() { json!({}) } else { params };
    self::params(method, message)
}

pub(crate) fn params<T: DeserializeOwned>(method: &str, params: Value) -> Result<T> {
    let params = if params.is_null() { json!({}) } else { params };
    serde_json::from_value(params).map_err(|error| bad_params(method, &error))
}

/// The cause may quote a value that was put in the wrong field, such as a token.
fn bad_params(method: &str, cause: &serde_json::Error) -> Error {
    let cause = cause.to_string();
    let cause = second_look_core::mask_secrets(&cause);
    Error::new(ErrorKind::Invalid, format!("the params of `{method}` are not valid: {cause}"))
}
