//! What the crate's tests share.

mod apis;
mod choice;
#[cfg(unix)]
mod programs;

use std::sync::{Arc, Mutex};

use second_look_core::*;

/// A run of the probe's prompt, with tools over a change that adds `@types/cart.py`.
pub(crate) fn a_run() -> Run {
    a_run_at(None)
}

fn a_run_at(effort: Option<&'static str>) -> Run {
    caught(effort, |session, plain| _ = session.probe(plain, &["@types/cart.py".to_owned()]).unwrap())
}

/// A run of a pass on that change.
fn a_run_of(pass: &str) -> Run {
    let passes = Passes::named([pass]).unwrap();
    caught(None, |session, plain| _ = session.run(plain, &Background::new(), &passes, |_| {}).unwrap())
}

fn caught(effort: Option<&'static str>, work: impl Fn(&Session, &Review)) -> Run {
    struct Catcher(Mutex<Option<Run>>, Option<&'static str>);
    impl Agent for Catcher {
        fn probe(&self, _: &Cancel) -> Result<Probe, AgentError> {
            let mut probe = Probe::new("catcher");
            probe.effort = self.1.map(str::to_owned);
            Ok(probe)
        }

        fn run(&self, run: &Run) -> Result<Reply, AgentError> {
            self.0.lock().unwrap().get_or_insert_with(|| run.clone());
            Ok(Reply::default())
        }
    }
    let change =
        Change::new(MemorySnapshot::new(), MemorySnapshot::new().file("@types/cart.py", "def total(): pass\n"));
    let (plain, catcher) = (review(&change, &Options::new()).unwrap(), Arc::new(Catcher(Mutex::default(), effort)));
    let session = Session::new(&change, &plain, catcher.clone(), SessionOptions::new()).unwrap();
    work(&session, &plain);
    catcher.0.lock().unwrap().take().unwrap()
}
