//! Serves one run's tools to a CLI: MCP over HTTP, on loopback, to the bearer of a token made for the run.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use second_look_core::{AgentError, Tools};
use serde_json::{Value, json};

use super::mentions::Mentions;
use crate::words::{failed, string};

/// The server's name, which the CLIs put before each tool's.
pub(super) const NAME: &str = "review";
/// The token travels in the environment, which other users cannot read as they can a command line.
pub(super) const TOKEN_VARIABLE: &str = "SECOND_LOOK_BRIDGE_TOKEN";

const PROTOCOLS: [&str; 3] = ["2025-06-18", "2025-11-25", "2025-03-26"];
const MOST_HEAD_BYTES: u64 = 16 << 10;
const MOST_BODY_BYTES: usize = 1 << 20;
const MOST_CONNECTIONS: usize = 128;
const PATIENCE: Duration = Duration::from_secs(10);

/// It stops answering when it is dropped.
pub(super) struct Bridge(Arc<Server>);

struct Server {
    address: SocketAddr,
    token: String,
    tools: Tools,
    mentions: Mentions,
    is_closed: AtomicBool,
}

impl Bridge {
    pub(super) fn open(tools: Tools, mentions: Mentions) -> Result<Self, AgentError> {
        let open = || -> std::io::Result<Self> {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            let mut secret = [0; 32];
            getrandom::fill(&mut secret).map_err(|error| std::io::Error::other(error.to_string()))?;
            let token = secret.iter().map(|byte| format!("{byte:02x}")).collect();
            let address = listener.local_addr()?;
            let server = Arc::new(Server { address, token, tools, mentions, is_closed: AtomicBool::new(false) });
            let shared = server.clone();
            std::thread::Builder::new().spawn(move || shared.listen(&listener))?;
            Ok(Self(server))
        };
        open().map_err(|error| failed(format!("could not offer the tools on loopback: {error}")))
    }

    pub(super) fn url(&self) -> String {
        format!("http://{}/mcp", self.0.address)
    }

    pub(super) fn token(&self) -> &str {
        &self.0.token
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.0.is_closed.store(true, Ordering::SeqCst);
        // This wakes the thread that waits for connections.
        let _ = TcpStream::connect_timeout(&self.0.address, Duration::from_secs(1));
    }
}

impl Server {
    fn listen(self: Arc<Self>, listener: &TcpListener) {
        for stream in listener.incoming().take_while(|_| !self.is_closed.load(Ordering::SeqCst)).flatten() {
            if Arc::strong_count(&self) <= MOST_CONNECTIONS {
                let server = self.clone();
                let _ = std::thread::Builder::new().spawn(move || server.serve(&stream));
            }
        }
    }

    fn serve(&self, mut stream: &TcpStream) -> std::io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let (status, body) = match self.read(stream) {
            Ok(message) if message["id"].is_null() => ("202 Accepted", String::new()),
            Ok(message) => ("200 OK", self.answer(&message).to_string()),
            Err(status) => (status, String::new()),
        };
        let headers = format!("Content-Type: application/json\r\nContent-Length: {}\r\nConnection: close", body.len());
        stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())
    }

    /// The message of a request, or the status that refuses it.
    fn read(&self, stream: &TcpStream) -> Result<Value, &'static str> {
        const BAD: &str = "400 Bad Request";
        let (mut reader, mut head) = (BufReader::new(stream), Vec::new());
        let mut limited = reader.by_ref().take(MOST_HEAD_BYTES);
        while !head.ends_with(b"\r\n\r\n") {
            limited.read_until(b'\n', &mut head).ok().filter(|length| *length > 0).ok_or(BAD)?;
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&head).map_err(|_| BAD)?;
        let header = |name: &str| {
            let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
            std::str::from_utf8(header.value).ok()
        };
        // The body is read even for a refusal, which a close with bytes unread could lose.
        let length = header("content-length").unwrap_or("0").parse().ok();
        let mut body = vec![0; length.filter(|length| *length <= MOST_BODY_BYTES).ok_or("413 Content Too Large")?];
        reader.read_exact(&mut body).map_err(|_| BAD)?;
        let token = header("authorization").and_then(|value| value.strip_prefix("Bearer ")).unwrap_or_default();
        let difference = token.bytes().zip(self.token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        if difference != 0 || token.len() != self.token.len() || self.is_closed.load(Ordering::SeqCst) {
            return Err("401 Unauthorized");
        }
        // Only a web page sends an origin.
        if header("origin").is_some() {
            return Err("403 Forbidden");
        }
        if request.method != Some("POST") {
            return Err("405 Method Not Allowed");
        }
        serde_json::from_slice(&body).ok().filter(Value::is_object).ok_or(BAD)
    }

    fn answer(&self, message: &Value) -> Value {
        let (id, params) = (&message["id"], &message["params"]);
        let result = match string(&message["method"]) {
            "initialize" => json!({
                "protocolVersion": PROTOCOLS.iter().find(|known| params["protocolVersion"] == **known).unwrap_or(&PROTOCOLS[0]),
                "capabilities": { "tools": {} },
                "serverInfo": { "name": "second-look", "version": env!("CARGO_PKG_VERSION") },
            }),
            "ping" => json!({}),
            "tools/list" => {
                let tools = self.tools.definitions().iter().map(|tool| {
                    json!({
                        "name": tool.name, "description": tool.description, "inputSchema": tool.parameters,
                        "annotations": { "readOnlyHint": true, "openWorldHint": false },
                    })
                });
                json!({ "tools": tools.collect::<Value>() })
            }
            "tools/call" => {
                let arguments = self.mentions.restore(&params["arguments"].to_string());
                let arguments = serde_json::from_str(&arguments).unwrap_or_default();
                let result = self.tools.call(string(&params["name"]), &arguments);
                json!({ "content": [{ "type": "text", "text": result.text }], "isError": result.is_error })
            }
            _ => return json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "no such method" } }),
        };
        json!({ "jsonrpc": "2.0", "id": id, "result": result })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bearer_of_the_token_reads_and_only_during_the_run() {
        let bridge = Bridge::open(crate::tests::a_run().tools, Mentions::new(&['@'], "@types")).unwrap();
        let call = json!({
            "jsonrpc": "2.0", "id": 1, "method": "tools/call",
            "params": { "name": "read_file", "arguments": { "path": "＠types/cart.py" } },
        });
        let request = |headers: &str| {
            format!("POST /mcp HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{call}", call.to_string().len())
        };
        let connect = || TcpStream::connect(bridge.0.address).unwrap();
        let send = |mut stream: TcpStream, request: &str| {
            let mut reply = String::new();
            let _ = stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut reply));
            reply
        };
        let bearer = |token: &str| format!("Authorization: Bearer {token}\r\n");
        let good = bearer(bridge.token());
        assert!(send(connect(), &request(&good)).contains("def total"));
        for (request, status) in [
            (request(""), 401),
            (request(&bearer(&bridge.token()[..32])), 401),
            (request(&bearer(&"0".repeat(64))), 401),
            (request(&format!("{good}Origin: https://example.org\r\n")), 403),
            (format!("GET /mcp HTTP/1.1\r\n{good}\r\n"), 405),
            (format!("POST /mcp HTTP/1.1\r\n{good}Content-Length: 99999999999\r\n\r\n"), 413),
            (format!("POST /mcp HTTP/1.1\r\n{good}Content-Length: 2\r\n\r\n[]"), 400),
        ] {
            assert!(send(connect(), &request).starts_with(&format!("HTTP/1.1 {status} ")), "{request}");
        }
        let late = connect();
        drop(bridge);
        assert!(!send(late, &request(&good)).contains("def total"));
    }
}
