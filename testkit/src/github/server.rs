//! Takes connections, and applies the delay, the faults and the log to each request.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::depth::Depths;
use super::fault::Effect;
use super::world::World;
use super::{Fault, Reply, Request, git, openapi, rest};

/// A request, and what became of it.
#[derive(Debug, Clone)]
pub struct Exchange {
    /// The request.
    pub request: Request,
    /// When it arrived.
    pub arrived: Instant,
    /// One more than the greatest depth of the requests that were answered before it arrived.
    pub depth: usize,
    /// The reply's status, or 0 if none was made.
    pub status: u16,
    /// The length of the reply's body.
    pub bytes: usize,
}

pub(super) struct Server {
    address: SocketAddr,
    stopped: AtomicBool,
    world: Mutex<World>,
    pub(super) faults: Mutex<Vec<Fault>>,
    pub(super) delay: Mutex<Duration>,
    pub(super) depths: Depths,
    pub(super) log: Mutex<Vec<Exchange>>,
    pub(super) mismatches: Mutex<Vec<String>>,
}

impl Server {
    pub(super) fn start(api_path: &'static str) -> Arc<Self> {
        // A missing description fails the test here, and not some thread later.
        openapi::description();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let server = Arc::new(Self {
            address,
            stopped: AtomicBool::new(false),
            world: Mutex::new(World::new(address, api_path)),
            faults: Mutex::default(),
            delay: Mutex::default(),
            depths: Depths::default(),
            log: Mutex::default(),
            mismatches: Mutex::default(),
        });
        let shared = Arc::clone(&server);
        std::thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !shared.stopped.load(Ordering::SeqCst)).flatten() {
                let server = Arc::clone(&shared);
                std::thread::spawn(move || server.serve(stream));
            }
        });
        server
    }

    pub(super) fn stop(&self) {
        self.stopped.store(true, Ordering::SeqCst);
        // This wakes the thread that waits for connections.
        let _ = TcpStream::connect(self.address);
    }

    pub(super) fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, mut stream: TcpStream) {
        let Some(request) = Request::read(&stream) else { return };
        let arrived = Instant::now();
        let depth = self.depths.arrive();
        let delay = *self.delay.lock().unwrap();
        std::thread::sleep(delay);
        let effect = self.faults.lock().unwrap().iter_mut().find_map(|fault| fault.meet(&request));
        let reply = match &effect {
            Some(Effect::Reply(reply)) => Some(reply.clone()),
            Some(Effect::Cut | Effect::Stall) => None,
            Some(Effect::LoseReply | Effect::CutReply) | None => Some(self.answer(&request)),
        };
        let (status, bytes) = reply.as_ref().map_or((0, 0), |reply| (reply.status, reply.body.len()));
        self.log.lock().unwrap().push(Exchange { request, arrived, depth, status, bytes });
        self.depths.answered(depth);
        let sent = reply.map(|reply| reply.to_bytes()).unwrap_or_default();
        // The client may have gone, which is its business.
        let _ = match effect {
            Some(Effect::Stall) => stream.read(&mut [0]).map(drop),
            Some(Effect::LoseReply) => Ok(()),
            Some(Effect::CutReply) => stream.write_all(&sent[..sent.len() - bytes.div_ceil(2)]),
            _ => stream.write_all(&sent),
        };
    }

    fn answer(&self, request: &Request) -> Reply {
        if request.is_git() {
            let folder = git::admit(&self.world(), request);
            return folder.map_or_else(|refusal| refusal, |folder| git::answer(&folder, request));
        }
        rest::answer(&mut self.world(), request).unwrap_or_else(|mismatch| {
            self.mismatches.lock().unwrap().push(format!("{} {}: {mismatch}", request.method, request.target));
            Reply::error(400, &mismatch)
        })
    }
}
