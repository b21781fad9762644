//! The whole flow, with each request and each write to the disk failing in turn.
#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use testkit::github::{Fault, Reply, Request, Written};

use super::flow::{WORDS, drive};
use super::{Desk, PULL, is_operation};

/// One command of the flow, which can be tried again and again from the same start.
struct Step<'a> {
    desk: &'a Desk,
    arguments: &'a [&'a str],
    written: Written,
    /// The pending comments before it, and after it when nothing goes wrong.
    pending: [Value; 2],
    requests: Vec<Request>,
}

fn shell(script: &str, arguments: &[&std::ffi::OsStr]) {
    assert!(Command::new("sh").args(["-c", script]).args(arguments).status().unwrap().success());
}

fn pending(desk: &Desk) -> Value {
    let run = desk.cli.run(&["comment", "list", "--format", "json"]);
    if run.stderr.contains("no review is saved") { Value::Array(Vec::new()) } else { run.json()["comments"].take() }
}

impl<'a> Step<'a> {
    /// Runs the flow, and lets `disturb` try each step first.
    fn each(disturb: impl Fn(&Step<'_>)) {
        let desk = Desk::new();
        drive(&desk, |arguments| {
            let step = Step::learn(&desk, arguments);
            disturb(&step);
            step.rewind();
            desk.cli.run(arguments).success();
        });
    }

    fn learn(desk: &'a Desk, arguments: &'a [&'a str]) -> Self {
        shell(r#"rm -rf "$1" && cp -a "$0" "$1""#, &[desk.cli.home().as_ref(), desk.repo.beside("home").as_ref()]);
        let (written, before) = (desk.github.written(|written| written.clone()), pending(desk));
        desk.github.take_log();
        desk.cli.run(arguments).success();
        let requests = desk.github.take_log().into_iter().map(|exchange| exchange.request).collect();
        Self { desk, arguments, written, pending: [before, pending(desk)], requests }
    }

    fn rewind(&self) {
        let Desk { cli, repo, github } = self.desk;
        shell(r#"rm -rf "$0" && cp -a "$1" "$0""#, &[cli.home().as_ref(), repo.beside("home").as_ref()]);
        github.written(|written| *written = self.written.clone());
    }

    /// Makes one try, which says whether it succeeded. Every comment must then be pending or sent once,
    /// and where it belongs once the command is run again.
    fn check(&self, what: &str, disturbed: impl FnOnce() -> bool) {
        let (desk, what) = (self.desk, format!("{what} of {:?}", self.arguments));
        self.rewind();
        let has_succeeded = disturbed();
        desk.github.clear_faults();
        let left = pending(desk);
        if self.arguments[0] != "send" {
            assert!(
                left == self.pending[1] || (left == self.pending[0] && !has_succeeded) || self.arguments[0] == "review",
                "{what}: {left}"
            );
            if self.arguments[0] == "review" {
                desk.cli.run(self.arguments).success();
                assert_eq!(pending(desk), self.pending[1], "{what}");
            }
            assert_eq!(desk.writes(), 0, "{what}");
            return;
        }
        for words in WORDS {
            let (is_pending, sent) = (left.to_string().contains(words), desk.sent(words).len());
            assert!(sent == 1 || (sent == 0 && is_pending && !has_succeeded), "{what}: {words} went {sent} times");
        }
        let again = desk.cli.run(self.arguments);
        assert_eq!(again.status, 0, "{what}: {again:#?}");
        assert_eq!(WORDS.map(|words| desk.sent(words).len()), [1; 7], "{what}: {:#?}", desk.reviews());
        let states: Vec<_> = desk.reviews().iter().map(|review| review.state).collect();
        assert_eq!(
            (states, pending(desk)),
            (vec!["COMMENTED", "CHANGES_REQUESTED"], self.pending[1].clone()),
            "{what}"
        );
        let is_resolved = desk.github.written(|written| written.resolved.len() == 1);
        assert!(is_resolved || what.starts_with("a 422"), "{what}");
    }

    fn run(&self) -> bool {
        self.desk.cli.run(self.arguments).status == 0
    }

    fn writes(&self) -> usize {
        self.requests.iter().filter(|request| request.is_write()).count()
    }
}

#[test]
fn each_request_is_cut() {
    Step::each(|step| {
        for index in 0..step.requests.len() {
            step.check(&format!("a cut at request {index}"), || {
                step.desk.github.inject(Fault::cut().after(index));
                step.run()
            });
        }
    });
}

#[test]
fn each_write_to_github_fails_in_each_way() {
    let faults = [
        ("a lost reply", Fault::lose_reply as fn() -> Fault),
        ("a 502", || Fault::reply(Reply::error(502, "Bad Gateway"))),
        ("a 422", || Fault::reply(Reply::error(422, "Unprocessable Entity"))),
        ("a rate limit", || Fault::reply(Reply::error(429, "Slow down").header("Retry-After", 3600))),
    ];
    Step::each(|step| {
        assert_eq!(step.writes() >= 5, step.arguments[0] == "send");
        for (index, (name, fault)) in (0..step.writes()).flat_map(|index| faults.map(|fault| (index, fault))) {
            step.check(&format!("{name} at write {index}"), || {
                step.desk.github.inject(fault().when(Request::is_write).after(index));
                step.run()
            });
        }
    });
}

#[test]
fn send_is_killed_at_each_request_while_github_carries_it_out() {
    Step::each(|step| {
        for index in (0..step.requests.len()).filter(|_| step.arguments[0] == "send") {
            let signal = if index % 2 == 0 { "KILL" } else { "INT" };
            step.check(&format!("SIG{signal} at request {index}"), || {
                let id = Arc::new(OnceLock::<String>::new());
                let (shared, seen) = (Arc::clone(&id), std::sync::atomic::AtomicUsize::new(0));
                step.desk.github.inject(Fault::lose_reply().when(move |_| {
                    let is_due = seen.fetch_add(1, std::sync::atomic::Ordering::SeqCst) == index;
                    if is_due {
                        shell(r#"kill -s "$0" "$1""#, &[signal.as_ref(), shared.wait().as_ref()]);
                    }
                    is_due
                }));
                let mut child = step.desk.cli.command(step.arguments).stdout(Stdio::null()).spawn().unwrap();
                id.set(child.id().to_string()).unwrap();
                let status = child.wait().unwrap();
                // A shell makes its background jobs ignore Ctrl-C, and so this one if it runs in such a job.
                assert!(status.code().is_none() || signal == "INT", "it outlived request {index}");
                status.success()
            });
        }
    });
}

/// Each stored file is synced before it takes its place, and its folder after.
#[test]
fn each_write_to_the_disk_finds_it_full_or_is_killed() {
    Step::each(|step| {
        let trace = step.desk.repo.beside("trace");
        let traced = |more: &[&str]| {
            let mut strace = step.desk.cli.program("strace");
            strace.args(["-f", "-qq", "-e", "trace=fsync", "-o"]).arg(&trace).args(more);
            strace.arg(env!("CARGO_BIN_EXE_second-look")).args(step.arguments);
            let has_succeeded = strace.output().expect("run scripts/install/strace.sh first").status.success();
            (has_succeeded, std::fs::read_to_string(&trace).unwrap())
        };
        step.rewind();
        let (has_succeeded, calls) = traced(&[]);
        step.desk.github.take_log();
        // strace counts the calls of each thread apart.
        let mut threads = std::collections::BTreeMap::<&str, usize>::new();
        for call in calls.lines().filter(|call| call.contains("fsync(")) {
            *threads.entry(call.split(' ').next().unwrap()).or_default() += 1;
        }
        let writes = threads.into_values().max().unwrap_or(0);
        assert!(has_succeeded && (writes > 0 || step.arguments[0] == "list"), "{:?}: {calls}", step.arguments);
        for index in 1..=writes {
            for (fault, sign) in [("error=ENOSPC", "INJECTED"), ("signal=KILL", "SIGKILL")] {
                step.check(&format!("{fault} at write {index}"), || {
                    let (has_succeeded, calls) = traced(&["-e", &format!("inject=fsync:{fault}:when={index}")]);
                    assert!(calls.contains(sign), "{calls}");
                    has_succeeded
                });
            }
        }
    });
}

#[test]
fn two_processes_send_once_and_lose_no_comment_that_is_added_meanwhile() {
    let desk = Desk::reviewed();
    desk.add(&["cart.py:5", "-m", "First"]);
    desk.add(&["-m", "Second"]);
    desk.github.delay(std::time::Duration::from_millis(20));
    let late = ["Late a", "Late b", "Late c"];
    std::thread::scope(|scope| {
        (0..2).for_each(|_| drop(scope.spawn(|| desk.send(&[]).status)));
        for words in late {
            let desk = &desk;
            scope.spawn(move || desk.add(&["cart.py", "-m", words]));
        }
    });
    desk.send(&[]).success();
    assert_eq!(["First", "Second"].iter().chain(&late).map(|words| desk.sent(words).len()).collect::<Vec<_>>(), [1; 5]);
    assert!(desk.pending().is_empty());
}

#[test]
fn a_write_that_arrives_late_makes_no_second_copy() {
    let desk = Desk::reviewed();
    desk.add(&["cart.py:5", "-m", "On a line"]);
    desk.add(&["cart.py", "-m", "On a file"]);
    desk.github.inject(Fault::cut().when(|request| is_operation(request, "SubmitPullRequestReview")).always());
    assert_eq!(desk.send(&[]).status, 1);
    desk.github.clear_faults();
    let log = desk.github.take_log();
    let late =
        |name| desk.github.carry_out(&log.iter().find(|sent| is_operation(&sent.request, name)).unwrap().request);

    late("AddPullRequestReviewThread");
    assert_eq!(desk.reviews()[0].comments.len(), 3);
    desk.send(&[]).success();
    late("SubmitPullRequestReview");
    late("AddPullRequestReview");
    assert_eq!(desk.reviews()[1].comments.len(), 1);
    desk.cli.review(&[PULL]);
    desk.send(&["--approve"]).success();
    desk.sent_once("On a line", "cart.py RIGHT 5");
    desk.sent_once("On a file", "cart.py");
}

#[test]
fn a_comment_that_may_have_arrived_cannot_change_until_that_is_known() {
    let desk = Desk::reviewed();
    desk.add(&["cart.py:5", "-m", "Doubtful"]);
    let submitted = Arc::new(OnceLock::new());
    let seen = Arc::clone(&submitted);
    desk.github.inject(Fault::reply(Reply::error(401, "Bad credentials")).when(move |_| seen.get().is_some()).always());
    let is_submit =
        move |request: &Request| is_operation(request, "SubmitPullRequestReview") && submitted.set(()).is_ok();
    desk.github.inject(Fault::lose_reply().when(is_submit));
    super::assert_says(&desk.send(&[]).stderr, &["No comment is lost"]);
    desk.github.clear_faults();

    for change in [&["comment", "edit", "1", "-m", "Doubtful, again"][..], &["comment", "remove", "1"]] {
        super::assert_says(&desk.cli.run(change).failure(1), &["may have reached GitHub", "send --dry-run"]);
    }
    super::assert_says(&desk.cli.run(&["send", "--dry-run"]).success(), &["Already on GitHub", "comment 1"]);
    desk.sent_once("Doubtful", "cart.py RIGHT 5");
    assert!(desk.pending().is_empty());
}
