//! A scripted model on loopback. It speaks OpenAI's Responses and Chat Completions and Anthropic's
//! Messages, plain and streamed.
//!
//! ```text
//! let model = Model::start(|request| match (request.pass.as_str(), request.results.len()) {
//!     ("story", 0) => Reply::call("read_file", json!({ "path": "cart.py" })),
//!     ("story", _) => Reply::answer(json!({ "text": "…" })),
//!     _ => Reply::error(400, "not scripted"),
//! });
//! command.envs(model.variables()).args(["review", "--agent", "openai"]);
//! assert!(!model.sent().contains("canary"));
//! ```

mod chat;
mod messages;
mod reply;
mod request;
mod responses;

use std::collections::HashMap;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::http::{self, Listening};
pub use reply::{INPUT_TOKENS, OUTPUT_TOKENS, Reply};
pub use request::{Api, Request, ToolResult};

/// The key that [`Model::variables`] gives every agent.
pub const KEY: &str = "key-of-the-scripted-model";

/// A key of Anthropic's that belongs to several workspaces, so that a request must name one.
pub const SHARED_KEY: &str = "key-of-several-workspaces";

/// The server, which stops when this is dropped.
pub struct Model(Arc<Server>, Listening);

struct Server {
    script: Box<dyn Fn(&Request) -> Reply + Send + Sync>,
    log: Mutex<Vec<Request>>,
    sent: Mutex<String>,
    open: AtomicUsize,
    peak: AtomicUsize,
}

impl Model {
    /// Answers each request with what `script` makes of it, on a thread of its own.
    pub fn start(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let (log, sent, open, peak) = Default::default();
        let server = Server { script: Box::new(script), log, sent, open, peak };
        let (listening, server) = Listening::start(|_| server, Server::serve);
        Self(server, listening)
    }

    /// Gives each pass its answers in turn, and then its last one again. Any other pass gets HTTP 400. An
    /// answer with `"$read": PATH` is given only after that file has been read.
    pub fn answering<'a>(answers: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let mut by_pass: HashMap<String, Vec<Value>> = HashMap::new();
        for (pass, answer) in answers {
            by_pass.entry(pass.to_owned()).or_default().push(answer);
        }
        let by_pass = Mutex::new(by_pass);
        Self::start(move |request| match by_pass.lock().unwrap().get_mut(&request.pass) {
            Some(left) if left[0]["$read"].is_string() && request.results.is_empty() => {
                Reply::call("read_file", serde_json::json!({ "path": left[0]["$read"] }))
            }
            Some(left) if left.len() > 1 => Reply::answer(left.remove(0)),
            Some(left) => Reply::answer(left[0].clone()),
            None => Reply::error(400, &format!("the script has no answer for the pass {:?}", request.pass)),
        })
    }

    /// Gives these replies in turn, whatever is asked, and then the last one again.
    pub fn replying(replies: impl IntoIterator<Item = Reply>) -> Self {
        let (replies, next) = (Vec::from_iter(replies), AtomicUsize::new(0));
        Self::start(move |_| replies[next.fetch_add(1, SeqCst).min(replies.len() - 1)].clone())
    }

    /// `http://127.0.0.1:PORT`.
    pub fn url(&self) -> String {
        format!("http://{}", self.1.address)
    }

    /// The environment that points the agents `openai`, `deepseek` and `anthropic` here.
    pub fn variables(&self) -> Vec<(String, String)> {
        let pair = |(name, path): (&str, &str)| {
            [(format!("{name}_BASE_URL"), self.url() + path), (format!("{name}_API_KEY"), KEY.to_owned())]
        };
        [("OPENAI", "/v1"), ("DEEPSEEK", "/v1"), ("ANTHROPIC", "")].into_iter().flat_map(pair).collect()
    }

    /// The requests for a reply so far, in order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        self.0.log.lock().unwrap().clone()
    }

    /// Those of one pass.
    pub fn requests_of(&self, pass: &str) -> Vec<Request> {
        self.requests().into_iter().filter(|request| request.pass == pass).collect()
    }

    /// All that arrived, at any path and with its headers, for a search for what must not be sent.
    pub fn sent(&self) -> String {
        self.0.sent.lock().unwrap().clone()
    }

    /// How many requests are waiting for their reply now.
    pub fn open(&self) -> usize {
        self.0.open.load(SeqCst)
    }

    /// The most requests that were waiting at once.
    pub fn peak(&self) -> usize {
        self.0.peak.load(SeqCst)
    }
}

impl Server {
    fn serve(&self, mut stream: TcpStream) {
        let Some(http) = http::Request::read(&stream) else { return };
        let whole = format!("{} {:?}\n{}\n", http.target, http.headers, String::from_utf8_lossy(&http.body));
        self.sent.lock().unwrap().push_str(&whole);
        let Some(request) = Request::parse(http) else {
            let _ = stream.write_all(&http::Reply::new(404, "no such path").to_bytes());
            return;
        };
        self.log.lock().unwrap().push(request.clone());
        self.peak.fetch_max(self.open.fetch_add(1, SeqCst) + 1, SeqCst);
        let objection = (request.api == Api::Messages).then(|| messages::objection(&request));
        let reply = objection.flatten().unwrap_or_else(|| (self.script)(&request));
        // The wait ends early when the client hangs up.
        if !reply.delay.is_zero() {
            let _ = stream.set_read_timeout(Some(reply.delay)).and_then(|()| stream.read(&mut [0]));
        }
        self.open.fetch_sub(1, SeqCst);
        let _ = stream.write_all(&reply.to_bytes(&request));
        if reply.stalls() {
            let _ = stream.set_read_timeout(None).and_then(|()| stream.read(&mut [0]));
        }
    }
}
