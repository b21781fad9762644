//! The native half of the `second-look` npm package.
//!
//! ```js
//! import { Engine } from "second-look";
//!
//! const { review } = await new Engine().review({ source: { target: { kind: "named", name: "HEAD" } } });
//! for (const part of review.parts) console.log(part.importance, part.name);
//! ```
//!
//! It carries one [`Connection`] between the package's JavaScript and the engine's threads, and so
//! knows no request by name. Nothing here is for Rust programs: they use `second-look-engine`.

mod pieces;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use napi::Status;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use second_look_engine::{Connection, Environment, Overrides};

/// What the engine has sent and JavaScript has not yet taken.
#[derive(Default)]
struct Outbox(Mutex<VecDeque<String>>);

impl Outbox {
    fn lock(&self) -> MutexGuard<'_, VecDeque<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

// The macro's registration code is public and has no docs.
#[allow(missing_docs)]
mod channel {
    use napi_derive::napi;

    use super::*;

    /// A connection to one engine. Closing it, collecting it or ending its worker cancels all that runs.
    #[napi]
    pub struct Channel {
        inbox: Option<mpsc::Sender<String>>,
        outbox: Arc<Outbox>,
    }

    #[napi]
    impl Channel {
        /// The answer to `initialize` can be taken at once. `wake` is called when the outbox stops
        /// being empty, and does not keep the event loop alive.
        #[napi(constructor, catch_unwind)]
        pub fn new(
            initialize: String,
            wake: ThreadsafeFunction<(), (), (), Status, false, true>,
        ) -> napi::Result<Self> {
            let outbox = Arc::new(Outbox::default());
            let filled = outbox.clone();
            let connection = Connection::new(Environment::empty(""), Overrides::new(), move |message| {
                let pieces = pieces::split(message);
                let mut waiting = filled.lock();
                let was_empty = waiting.is_empty();
                waiting.extend(pieces);
                drop(waiting);
                if was_empty {
                    wake.call((), ThreadsafeFunctionCallMode::NonBlocking);
                }
            });
            connection.receive(initialize.as_bytes());
            // Messages are parsed off the event loop, since one may hold a whole patch.
            let (inbox, messages) = mpsc::channel::<String>();
            std::thread::Builder::new()
                .name("second-look".to_owned())
                .spawn(move || messages.iter().for_each(|message| connection.receive(message.as_bytes())))
                .map_err(|cause| napi::Error::from_reason(format!("cannot start a thread: {cause}")))?;
            Ok(Self { inbox: Some(inbox), outbox })
        }

        /// Hands the engine a message.
        #[napi(catch_unwind)]
        pub fn send(&self, message: String) {
            let _ = self.inbox.as_ref().map(|inbox| inbox.send(message));
        }

        /// The next message, or piece of one, if there is any.
        #[napi(catch_unwind)]
        pub fn take(&self) -> Option<String> {
            self.outbox.lock().pop_front()
        }

        /// Cancels all requests. Their responses still arrive.
        #[napi(catch_unwind)]
        pub fn close(&mut self) {
            self.inbox = None;
        }
    }
}

pub use channel::Channel;
