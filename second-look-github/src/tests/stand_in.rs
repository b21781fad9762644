//! The stand-in's own checks can fail.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use testkit::github::{GitHub, check_reply};

use super::shop;

const AGENT: &str = "User-Agent: test\r\n";

fn ask(github: &GitHub, line: &str, headers: &str, body: &str) -> (u16, Value) {
    let mut stream = TcpStream::connect(github.url().trim_start_matches("http://")).unwrap();
    let request = format!("{line} HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len());
    stream.write_all(request.as_bytes()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.parse().unwrap_or_default())
}

#[test]
fn a_reply_that_departs_from_the_description_is_caught() {
    let (github, _repo) = shop();
    let (status, pull) = ask(&github, "GET /repos/acme/shop/pulls/12", AGENT, "");
    assert_eq!(check_reply("pulls/get", status, &pull), Ok(()));
    for (field, wrong) in [("/state", json!("merged")), ("/base/repo/clone_url", json!(null)), ("/head", json!({}))] {
        let mut pull = pull.clone();
        *pull.pointer_mut(field).unwrap() = wrong;
        assert!(check_reply("pulls/get", status, &pull).unwrap_err().starts_with(field));
    }
}

#[test]
fn a_request_that_departs_from_the_description_is_caught() {
    let (github, _repo) = shop();
    for line in
        ["GET /repos/acme/shop/pulls?size=1", "GET /repos/acme/shop/pulls?state=merged", "GET /repos/acme/shop/pull/12"]
    {
        ask(&github, line, AGENT, "");
        assert_eq!(github.take_mismatches().len(), 1, "{line}");
    }
}

#[test]
fn it_refuses_what_github_refuses() {
    let (github, _repo) = shop();
    let bearer = format!("{AGENT}Authorization: Bearer {}\r\n", github.token());
    assert_eq!(ask(&github, "GET /repos/acme/shop/pulls/12", "", "").0, 403);
    assert_eq!(ask(&github, "GET /acme/shop.git/info/refs?service=git-upload-pack", &bearer, "").0, 401);
    assert_eq!(ask(&github, "POST /graphql", AGENT, "{}").0, 401);
    github.graphql(|body| json!({ "data": body }));
    assert_eq!(ask(&github, "POST /graphql", &bearer, "{}"), (200, json!({ "data": {} })));
}
