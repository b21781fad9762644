//! Turns a signal into cancelling, so that an agent's processes end with ours.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use second_look_engine::Cancel;
use signal_hook::flag;

#[cfg(unix)]
const SIGNALS: &[i32] = &[signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[i32] = signal_hook::consts::TERM_SIGNALS;

/// Whether a signal ends the program at once, and whether one has come.
static FLAGS: LazyLock<[Arc<AtomicBool>; 2]> = LazyLock::new(|| {
    let [is_fatal, has_come] = [true, false].map(|value| Arc::new(AtomicBool::new(value)));
    for &signal in SIGNALS {
        // Where a handler cannot be set, the signal ends the program as usual.
        let _ = flag::register_conditional_default(signal, is_fatal.clone())
            .and_then(|_| flag::register(signal, has_come.clone()));
    }
    [is_fatal, has_come]
});

/// Runs `work` with a token that the first signal cancels. A second ends the program.
pub fn during<T>(work: impl FnOnce(Cancel) -> T) -> T {
    let ([is_fatal, has_come], cancel) = (&*FLAGS, Cancel::new());
    let (running, ended) = mpsc::channel::<()>();
    is_fatal.store(false, Ordering::SeqCst);
    std::thread::scope(|scope| {
        let watched = cancel.clone();
        scope.spawn(move || {
            while !has_come.load(Ordering::SeqCst)
                && ended.recv_timeout(Duration::from_millis(25)) == Err(RecvTimeoutError::Timeout)
            {}
            is_fatal.store(true, Ordering::SeqCst);
            watched.cancel();
        });
        let _running = running;
        work(cancel)
    })
}
