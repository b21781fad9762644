//! Hearing from a request, and stopping it.

use std::ffi::{CString, c_char, c_void};
use std::sync::mpsc;

use second_look_engine::{Cancel, Control, Event};
use serde_json::json;

use crate::pointers::{Out, UserData, borrowed, c_string, free};
use crate::sl_status;
use crate::status::{Failure, Result, guarded};

/// As much as a program's main thread usually has. Only the pages that are used take memory.
const STACK_BYTES: usize = 8 << 20;

/// Your hold on the requests that it is given to: it hears their events, and can cancel them.
pub struct sl_control {
    cancel: Cancel,
    on_event: sl_event_fn,
    user_data: UserData,
}

/// What a request reports before it ends.
pub struct sl_event {
    event: Event,
    name: CString,
    text: Option<CString>,
    json: CString,
}

/// Hears one event, which lives until it returns. It is called on the thread that made the request, in order, and
/// never after that call has returned. It may call this library.
pub type sl_event_fn = Option<unsafe extern "C" fn(user_data: *mut c_void, event: *const sl_event)>;

impl sl_event {
    fn new(event: Event) -> Self {
        let json = json!(event);
        let field = |name: &str| json[name].as_str().map(c_string);
        Self {
            name: field("event").unwrap_or_default(),
            text: field("message").or_else(|| field("stage")),
            json: c_string(&json.to_string()),
            event,
        }
    }
}

/// Ends the wait for events when the work ends, however it ends. A listener may outlive the work.
struct Ending(mpsc::Sender<Option<Event>>);

impl Drop for Ending {
    fn drop(&mut self) {
        let _ = self.0.send(None);
    }
}

/// A C program dies of SIGPIPE unless it says otherwise, and git or an agent may end before it has read its input.
/// The threads that this one starts inherit the mask.
#[cfg(unix)]
fn block_broken_pipes() {
    let mut signals = std::mem::MaybeUninit::uninit();
    // SAFETY: `sigemptyset` initialises the set.
    unsafe {
        libc::sigemptyset(signals.as_mut_ptr());
        libc::sigaddset(signals.as_mut_ptr(), libc::SIGPIPE);
        libc::pthread_sigmask(libc::SIG_BLOCK, signals.as_ptr(), std::ptr::null_mut());
    }
}

/// Runs `work` on a thread with a stack of known size, while this one delivers its events.
pub(crate) fn run<T: Send>(control: Option<&sl_control>, work: impl FnOnce(&Control) -> Result<T> + Send) -> Result<T> {
    let (sender, events) = mpsc::channel();
    let listener = control.and_then(|control| Some((control.on_event?, control.user_data)));
    let mut inner = Control::new().cancel(control.map(|control| control.cancel.clone()).unwrap_or_default());
    if listener.is_some() {
        let sender = sender.clone();
        inner = inner.on_event(move |event| drop(sender.send(Some(event))));
    }
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("second-look".to_owned()).stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, move || {
            let _ending = Ending(sender);
            #[cfg(unix)]
            block_broken_pipes();
            work(&inner)
        });
        let worker =
            worker.map_err(|cause| Failure::new(sl_status::SL_IO, format!("cannot start a thread: {cause}")))?;
        if let Some((on_event, user_data)) = listener {
            for event in events.iter().map_while(|event| event) {
                // SAFETY: the caller gave this function for this user data.
                unsafe { on_event(user_data.0, &sl_event::new(event)) };
            }
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// A control that has not been cancelled. `on_event` is optional, and is given `user_data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sl_control_new(
    on_event: sl_event_fn,
    user_data: *mut c_void,
    out: *mut *mut sl_control,
) -> sl_status {
    let control = sl_control { cancel: Cancel::new(), on_event, user_data: UserData(user_data) };
    guarded(|| unsafe { Out::new(out) }?.give(control))
}

/// Ends its requests, running and later, with SL_CANCELLED. Call it from any thread, or from a signal handler.
#[unsafe(no_mangle)]
pub extern "C" fn sl_control_cancel(control: Option<&sl_control>) {
    if let Some(control) = control {
        control.cancel.cancel();
    }
}

/// Frees a control, once its requests have returned.
#[unsafe(no_mangle)]
pub extern "C" fn sl_control_free(control: Option<Box<sl_control>>) {
    free(control);
}

/// What kind of event it is, such as "progress", "note" or "reviewed". Ignore those that you do not know.
#[unsafe(no_mangle)]
pub extern "C" fn sl_event_name(event: Option<&sl_event>) -> *const c_char {
    borrowed(event.map(|event| &event.name))
}

/// The stage of a "progress" event, such as "parsing", or the message of a "note". Otherwise NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sl_event_text(event: Option<&sl_event>) -> *const c_char {
    borrowed(event.and_then(|event| event.text.as_ref()))
}

/// The units of work that the stage of a "progress" event has finished.
#[unsafe(no_mangle)]
pub extern "C" fn sl_event_done(event: Option<&sl_event>) -> u64 {
    if let Some(sl_event { event: Event::Progress(progress), .. }) = event { progress.done } else { 0 }
}

/// Its units of work in all, or 0 when that is not known.
#[unsafe(no_mangle)]
pub extern "C" fn sl_event_total(event: Option<&sl_event>) -> u64 {
    if let Some(sl_event { event: Event::Progress(progress), .. }) = event { progress.total } else { 0 }
}

/// The whole event, as JSON of the schema's type Event.
#[unsafe(no_mangle)]
pub extern "C" fn sl_event_json(event: Option<&sl_event>) -> *const c_char {
    borrowed(event.map(|event| &event.json))
}
