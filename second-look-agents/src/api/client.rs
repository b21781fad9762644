//! Sends one request to an API, again if its docs say so, within the run's deadline.

use std::io::{ErrorKind, Read};
use std::sync::mpsc;
use std::time::Duration;

use second_look_core::{AgentError, Reply, Run};
use second_look_net::for_ureq;
use serde_json::Value;
use ureq::http::response::Parts;

use super::address::Address;
use super::refusal::Refusal;
use super::stream::{Gathered, gather};
use super::{End, Service, Turn, lower_limit, remove};
use crate::deadline::Deadline;
use crate::words::{failed, quote, unusable};

/// The most times that one request is sent.
const MOST_TRIES: u32 = 4;
/// The wait after the first try, when the server names none. It doubles.
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A stream spends a few hundred bytes on each token, of which a reply can have 128,000.
const MOST_REPLY_BYTES: u64 = 64 << 20;

/// What a request's thread passes on. It ends with `Done`.
enum Arrival {
    Bytes(Vec<u8>),
    Done(Result<Parts, ureq::Error>),
}

pub(super) struct Client {
    pub(super) service: &'static Service,
    pub(super) key: Option<String>,
    workspace: Option<(&'static str, String)>,
    pub(super) address: Address,
    http: ureq::Agent,
}

impl Client {
    pub(super) fn new(
        service: &'static Service,
        key: Option<String>,
        workspace: Option<(&'static str, String)>,
        address: Address,
    ) -> Self {
        // It follows no redirect, so the key and the change go to the address that was set, and nowhere else.
        let config = for_ureq::config()
            .proxy(address.proxy.clone())
            .user_agent(concat!("second-look/", env!("CARGO_PKG_VERSION")));
        Self { service, key, workspace, address, http: config.build().new_agent() }
    }

    /// Gets the model's next turn, and adds what it cost to `so_far`.
    pub(super) fn ask(
        &self,
        body: &mut Value,
        run: &Run,
        deadline: &Deadline<'_>,
        so_far: &mut Reply,
    ) -> Result<(Value, Turn), AgentError> {
        let mut tries = 0;
        loop {
            let mut bytes = Vec::new();
            let head = self.post(body, deadline, &mut bytes);
            let gathered = gather(&bytes, self.service.join);
            let turn = (self.service.read)(&gathered.reply);
            if let Some(turn) = &turn {
                self.count(&gathered.reply, turn, so_far);
            }
            let refusal = match head?.and_then(|head| self.accept(&head, gathered, turn)) {
                Ok(reply) => return Ok(reply),
                Err(refusal) => refusal,
            };
            let (error, wait) = match refusal {
                Refusal::Invalid { complaint, .. } if lower_limit(body, &complaint) => continue,
                Refusal::Invalid { complaint, .. } if (self.service.relax)(body, run, &complaint) => continue,
                // OpenAI streams some models only to a verified organisation.
                Refusal::Invalid { complaint, .. }
                    if complaint.contains("stream") && (remove(body, "stream_options") | remove(body, "stream")) =>
                {
                    continue;
                }
                Refusal::Invalid { error, .. } | Refusal::Lasting(error) => return Err(error),
                Refusal::Passing { error, wait } => (error, wait),
            };
            // The jitter keeps runs that were refused together from coming back together.
            let jitter = 1.0 - f64::from(getrandom::u32().unwrap_or(0) % 256) / 1024.0;
            let wait = wait.unwrap_or_else(|| (FIRST_WAIT * 2u32.pow(tries)).mul_f64(jitter));
            tries += 1;
            if tries == MOST_TRIES || wait >= deadline.left() {
                return Err(error);
            }
            deadline.pause(wait)?;
        }
    }

    /// The request has a thread of its own, since looking up a host cannot be interrupted.
    fn post(
        &self,
        body: &Value,
        deadline: &Deadline<'_>,
        bytes: &mut Vec<u8>,
    ) -> Result<Result<Parts, Refusal>, AgentError> {
        deadline.check()?;
        let mut request = self.http.post(&self.address.url).content_type("application/json");
        for (name, value) in (self.service.headers)(self.key.as_deref()).into_iter().chain(self.workspace.clone()) {
            request = request.header(name, value);
        }
        let (body, (sender, receiver)) = (body.to_string(), mpsc::channel());
        let last = sender.clone();
        let exchange = move || -> Result<Parts, ureq::Error> {
            let (head, body) = request.send(body)?.into_parts();
            let (mut body, mut buffer) = (body.into_with_config().limit(MOST_REPLY_BYTES).reader(), [0; 16 << 10]);
            loop {
                let length = body.read(&mut buffer)?;
                if length == 0 || sender.send(Arrival::Bytes(buffer[..length].to_vec())).is_err() {
                    return Ok(head);
                }
            }
        };
        std::thread::Builder::new()
            .spawn(move || drop(last.send(Arrival::Done(exchange()))))
            .map_err(|error| failed(format!("could not start a thread: {error}")))?;
        loop {
            match deadline.receive(&receiver)?.ok_or_else(|| failed("the request ended without a reply"))? {
                Arrival::Bytes(more) => bytes.extend(more),
                Arrival::Done(outcome) => return Ok(outcome.map_err(|error| self.unreached(&error))),
            }
        }
    }

    /// Keeps what a reply wrote and cost, even if it was not finished.
    fn count(&self, reply: &Value, turn: &Turn, so_far: &mut Reply) {
        so_far.input_tokens = so_far.input_tokens.saturating_add(turn.input_tokens);
        so_far.cached_tokens = so_far.cached_tokens.saturating_add(turn.cached_tokens);
        so_far.output_tokens = so_far.output_tokens.saturating_add(turn.output_tokens);
        so_far.model = reply["model"].as_str().map(|model| self.quote(model)).or(so_far.model.take());
        if !turn.text.is_empty() {
            so_far.text.clone_from(&turn.text);
        }
    }

    fn accept(&self, head: &Parts, gathered: Gathered, turn: Option<Turn>) -> Result<(Value, Turn), Refusal> {
        let (Gathered { reply, is_whole }, server) = (gathered, &self.address.shown);
        if !head.status.is_success() || !reply["error"].is_null() {
            return Err(Refusal::new(self, head, &reply));
        }
        if !is_whole || turn.as_ref().is_some_and(|turn| turn.end == End::Interrupted) {
            let error = failed(format!("{server} gave up on the reply; try again later"));
            return Err(Refusal::Passing { error, wait: None });
        }
        let variable = self.service.base_variable;
        let odd = || Refusal::Lasting(unusable(format!("{server} did not answer as a model does; check {variable}")));
        Ok((reply, turn.ok_or_else(odd)?))
    }

    fn unreached(&self, error: &ureq::Error) -> Refusal {
        let (server, cause) = (&self.address.shown, self.quote(&error.to_string()));
        let variable = self.service.base_variable;
        let unreached =
            unusable(format!("could not reach {server} ({cause}); check the network, the proxy and {variable}"));
        match error {
            ureq::Error::BodyExceedsLimit(_) => {
                Refusal::Lasting(failed(format!("{server} sent a reply of over {} MiB", MOST_REPLY_BYTES >> 20)))
            }
            ureq::Error::Io(error) => match error.kind() {
                ErrorKind::UnexpectedEof
                | ErrorKind::ConnectionReset
                | ErrorKind::ConnectionAborted
                | ErrorKind::BrokenPipe
                | ErrorKind::TimedOut => {
                    let error = failed(format!("{server} dropped the connection ({cause}); try again later"));
                    Refusal::Passing { error, wait: None }
                }
                // Nothing listens there, or its certificate is not trusted.
                ErrorKind::ConnectionRefused | ErrorKind::InvalidData => Refusal::Lasting(unreached),
                _ => Refusal::Passing { error: unreached, wait: None },
            },
            ureq::Error::Timeout(_) | ureq::Error::HostNotFound => Refusal::Passing { error: unreached, wait: None },
            _ => Refusal::Lasting(unreached),
        }
    }

    /// The server's words, without the key or the address's query.
    pub(super) fn quote(&self, text: &str) -> String {
        let query = self.address.url.split_once('?').map(|(_, query)| query);
        quote(text, &[self.key.as_deref().unwrap_or_default(), query.unwrap_or_default()])
    }
}

impl Drop for Client {
    /// Hangs up, so that the server stops working on a reply that nobody waits for.
    fn drop(&mut self) {
        self.http.clone().shutdown();
    }
}
