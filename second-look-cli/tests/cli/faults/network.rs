//! Servers that are not there, or never answer.

use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use testkit::github::Fault;

use super::*;

#[test]
fn with_no_network_the_saved_review_is_still_at_hand() {
    let desk = Desk::new();
    // Nothing listens on the port of a connection's own end, and no other test can take it.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connection = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let closed = format!("http://{}", connection.local_addr().unwrap());
    let servers = ["GITHUB_API_URL", "OPENAI_BASE_URL", "SECOND_LOOK_REGISTRY_PYTHON"];
    let variables = servers.map(|name| format!("{name}={closed}"));
    let offline = ["env", &variables[0], &variables[1], &variables[2]];
    std::thread::scope(|scope| {
        scope.spawn(|| assert_says(&desk.review(&offline, &[PULL]).failure(1), &["Check the network"]));
        assert_says(&desk.run(&offline, &FETCH).failure(1), &["127.0.0.1"]);
        assert_says(&desk.run(&offline, &["show", "1"]).success(), &["price * 0.2"]);
        let local = desk.review(&offline, &[&desk.local()[..], &["--agent-timeout", "1"]].concat()).json();
        assert_eq!(local["parts"][0]["name"], "tax in tax.py");
        assert!(local["passes"][0]["reason"].is_string(), "{local:#}");
    });
    desk.assert_recovers("no network");
}

#[test]
fn a_stalled_fetch_holds_up_no_other_work_and_can_be_killed() {
    let desk = Desk::new();
    fs::remove_dir_all(desk.cache()).unwrap();
    let (stalled, is_stalled) = mpsc::channel();
    desk.github.inject(Fault::stall().when(move |request| request.is_git() && stalled.send(()).is_ok()));
    let mut child = desk.cli.command(&["review", PULL]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let arrived = is_stalled.recv_timeout(Duration::from_secs(60));
    let meanwhile = [desk.cli.run(&["comment", "list"]), desk.review(&[], &desk.local())];
    child.kill().unwrap();
    assert_eq!((arrived, child.wait().unwrap().code()), (Ok(()), None));
    assert!(meanwhile.iter().all(|run| run.status == 0), "{meanwhile:#?}");
    desk.assert_recovers("a stalled fetch");
}
