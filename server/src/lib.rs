//! The Intercut relay, for a game or a matchmaker that hosts its own. It runs any number of matches of any
//! game, on threads of its own.
//!
//! ```
//! use intercut_net::MatchSetup;
//! use intercut_server::{Config, Outcome, Relay};
//! use intercut_sim::{GameId, PlayerId, Scenario, Seat};
//!
//! let relay = Relay::start(Config::new().with_listen(([127, 0, 0, 1], 0).into()))?;
//! let scenario = Scenario::from_encoded(GameId::new("duel", 1, 1), Vec::new()).with_seat(Seat::human("West"));
//! let made = relay.create_match(&MatchSetup::new(scenario))?;
//! println!("West joins with {}", made.seat_invite(PlayerId::FIRST).unwrap());
//! assert_eq!(relay.outcome(made.id())?, Outcome::Running);
//! relay.shut_down();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agones;
mod certificate;
mod config;
mod connection;
mod data;
mod disk;
mod doors;
mod fence;
mod identity;
mod limiter;
mod log_file;
mod matchmaking;
mod metrics;
mod monitor;
mod quic;
mod room;
mod spare;
mod state;
mod web;
mod wire;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;
use std::{io, thread};

use intercut_net::{Fingerprint, MatchId, Refusal, RefusalKind, RelayAddress};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;
use tokio::task::JoinSet;

pub use config::Config;
use doors::Doors;
#[cfg(feature = "test-hooks")]
#[doc(hidden)]
pub use fence::Part;
pub use intercut_net::relay::Terms;
pub use matchmaking::{HostedMatch, Outcome};
use state::RelayState;

/// How long a relay that shuts down waits for its clients to read why.
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(2);

/// Why a relay did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RelayError {
    /// The socket could not be bound.
    #[error("cannot listen on UDP {0}: {1}")]
    Listen(SocketAddr, #[source] io::Error),
    /// The socket for metrics could not be bound.
    #[error("cannot serve metrics on TCP {0}: {1}")]
    Metrics(SocketAddr, #[source] io::Error),
    /// A file or folder could not be read or made.
    #[error("cannot use {}: {}", .0.display(), .1)]
    Data(PathBuf, #[source] io::Error),
    /// The PEM files do not hold a certificate and its key.
    #[error("cannot use {0}")]
    Certificate(String),
    /// The host key is empty or too long.
    #[error("a host key has from 1 to 128 bytes")]
    HostKey,
    /// The system refused a thread or random bytes.
    #[error("cannot start the relay: {0}")]
    System(#[from] io::Error),
}

/// A running relay. Dropping it shuts it down.
pub struct Relay {
    // Fields are dropped in order: the threads stop before the data folder is synced and let go.
    _sealer: Worker,
    monitor: Option<(SocketAddr, Worker)>,
    relay: Arc<RelayState>,
    address: RelayAddress,
    tcp_error: Option<String>,
}

impl Relay {
    /// Binds its sockets, resumes the matches in its data folder, and starts serving.
    pub fn start(mut config: Config) -> Result<Self, RelayError> {
        let data = config.data.as_ref().map(|folder| data::Data::open(folder, &config)).transpose()?;
        let (identity, host_key) = (identity::certificate(&config)?, identity::host_key(&config)?);
        let folder = config.web.as_deref().map(|path| web::Folder::open(path, &config)).transpose()?;
        let (fingerprint, listen) = (identity.fingerprint(), config.listen);
        let runtime = runtime(config.threads)?;
        let inside = runtime.enter();
        let fence = Arc::default();
        let doors = Doors::open(listen, config.threads, &identity, folder, &fence)
            .map_err(|error| RelayError::Listen(listen, error))?;
        let address = RelayAddress::pinned(doors.udp.local_address()?, fingerprint);
        drop(inside);
        let tcp_error = doors.tcp.as_ref().err().map(io::Error::to_string);
        if let Some(error) = &tcp_error {
            tracing::warn!(port = address.port(), error, "cannot listen on TCP, so only UDP is served");
            config.web = None;
        }

        let relay = Arc::new(RelayState::new(config, data, host_key, fence, runtime.handle().clone()));
        let monitor =
            relay.config.metrics.map(|at| monitor::start(at, relay.clone()).map_err(|it| RelayError::Metrics(at, it)));
        let (monitor, served) = (monitor.transpose()?, relay.clone());
        relay.resume()?;
        // Reading long logs is no fault of the socket's.
        relay.metrics.beat();
        let sealer =
            Worker::spawn("intercut-relay", runtime, move |stopped| serve(doors, served, fingerprint, stopped))?;
        Ok(Self { _sealer: sealer, monitor, relay, address, tcp_error })
    }

    /// Why it cannot listen on TCP, if it cannot. It then serves only the players whom UDP reaches.
    pub fn tcp_error(&self) -> Option<&str> {
        self.tcp_error.as_deref()
    }

    /// The address that it is bound to, with its certificate's fingerprint.
    pub fn address(&self) -> &RelayAddress {
        &self.address
    }

    /// The address that invites carry, if it was given one or has learnt it from Agones.
    pub fn public_address(&self) -> Option<RelayAddress> {
        lock(&self.relay.public_address).clone().map(|address| address.with_fingerprint(self.address.fingerprint()))
    }

    /// Where it serves metrics.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.monitor.as_ref().map(|monitor| monitor.0)
    }

    /// The key that hosts must show. Off loopback, a relay that was given none makes one, and keeps it with its data.
    pub fn host_key(&self) -> Option<&str> {
        self.relay.host_key.as_deref()
    }

    /// Where the relay keeps a match's log, if it has a data folder.
    pub fn log_path(&self, id: MatchId) -> Option<PathBuf> {
        self.relay.data.as_ref().map(|data| data.path(id, data::LOG))
    }

    /// How many matches it has, with those in their lobby and those that it is the spare of.
    pub fn matches(&self) -> usize {
        self.relay.matches()
    }

    /// Makes no more matches, and blocks until the last has gone or for `most`. It says whether it has. A match that
    /// has a spare is handed over to it, and players can still join and return to the rest.
    pub fn drain(&self, most: Duration) -> bool {
        self.relay.drain();
        self.relay.wait_until_empty(most)
    }

    /// Stops every match, tells its clients, and waits until the logs are on disk.
    pub fn shut_down(self) {}

    /// Makes a part of it panic.
    #[cfg(feature = "test-hooks")]
    #[doc(hidden)]
    pub fn plant_panic(&self, part: Part) {
        *lock(&self.relay.fence.planted) = Some(part);
    }
}

/// With one thread, that is the thread which blocks on it, and no task is ever passed to another.
fn runtime(threads: usize) -> io::Result<Runtime> {
    let mut builder = if threads == 1 { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    builder.worker_threads(threads).thread_name("intercut-worker").max_blocking_threads(2).enable_all().build()
}

/// A thread that runs until this is dropped.
struct Worker {
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    fn spawn<F: Future<Output = ()>>(
        name: &str,
        runtime: Runtime,
        work: impl FnOnce(oneshot::Receiver<()>) -> F + Send + 'static,
    ) -> io::Result<Self> {
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name(name.into()).spawn(move || runtime.block_on(work(stopped)))?;
        Ok(Self { stop: Some(stop), thread: Some(thread) })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn serve(mut doors: Doors, relay: Arc<RelayState>, fingerprint: Fingerprint, stopped: oneshot::Receiver<()>) {
    let _timers = intercut_net::system::FineTimers::request();
    let mut connections = JoinSet::new();
    let mut reports = JoinSet::new();
    let sidecar = relay.config.agones_port.map(agones::Sidecar);
    if let Some(sidecar) = sidecar {
        reports.spawn(sidecar.report_health(relay.clone()));
        reports.spawn(sidecar.follow(relay.clone(), fingerprint));
    }
    tokio::select! {
        () = doors.serve(&relay, &mut connections) => {}
        _ = stopped => {}
    }
    relay.stop(&Refusal::new(RefusalKind::Unavailable, "the relay shut down, so the match is unfinished"));
    let _ = tokio::time::timeout(SHUTDOWN_PATIENCE, async { while connections.join_next().await.is_some() {} }).await;
    drop(doors);
    reports.shutdown().await;
    if let Some(sidecar) = sidecar {
        sidecar.shut_down().await;
    }
}
