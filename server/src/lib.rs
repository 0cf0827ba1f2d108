//! The Intercut relay, for a game or a matchmaker that hosts its own. It runs any number of matches of any
//! game, on threads of its own.
//!
//! ```
//! use intercut_server::{Config, Relay};
//!
//! let relay = Relay::start(Config::new().with_listen(([127, 0, 0, 1], 0).into()))?;
//! println!("host matches on {}", relay.address());
//! relay.shut_down();
//! # Ok::<(), intercut_server::RelayError>(())
//! ```

mod connection;
mod data;
mod room;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;
use std::{io, thread};

use intercut_net::quic::Listener;
use intercut_net::relay::Terms;
use intercut_net::{DEFAULT_PORT, MatchId, Refusal, RefusalKind, RelayAddress};
use tokio::sync::oneshot;
use tokio::task::JoinSet;

/// How long a relay that shuts down waits for its clients to read why.
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(2);

/// How to run a relay.
#[derive(Clone, Debug)]
pub struct Config {
    listen: SocketAddr,
    data: Option<PathBuf>,
    terms: Terms,
}

impl Default for Config {
    fn default() -> Self {
        Self { listen: ([127, 0, 0, 1], DEFAULT_PORT).into(), data: None, terms: Terms::new() }
    }
}

impl Config {
    /// A relay on `127.0.0.1:7420` that keeps nothing: it has a new certificate each time, and writes no logs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the UDP address. Port 0 picks a free one.
    #[must_use]
    pub fn with_listen(self, listen: SocketAddr) -> Self {
        Self { listen, ..self }
    }

    /// Keeps the certificate, and a log of every match, in this folder.
    #[must_use]
    pub fn with_data(self, folder: impl Into<PathBuf>) -> Self {
        Self { data: Some(folder.into()), ..self }
    }

    /// Sets how long a lobby waits for every human seat before its match starts without some.
    #[must_use]
    pub fn with_lobby_timeout(self, timeout: Duration) -> Self {
        Self { terms: self.terms.with_lobby_timeout(timeout), ..self }
    }
}

/// Why a relay did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RelayError {
    /// The socket could not be bound.
    #[error("cannot listen on UDP {0}: {1}")]
    Listen(SocketAddr, #[source] io::Error),
    /// A file or folder could not be read or made.
    #[error("cannot use {}: {}", .0.display(), .1)]
    Data(PathBuf, #[source] io::Error),
    /// The system refused a thread or random bytes.
    #[error("cannot start the relay: {0}")]
    System(#[from] io::Error),
}

/// A running relay. Dropping it shuts it down.
pub struct Relay {
    address: RelayAddress,
    data: Option<PathBuf>,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Relay {
    /// Binds the socket and starts serving.
    pub fn start(config: Config) -> Result<Self, RelayError> {
        let data = data::Data::open(config.data.clone())?;
        let identity = data.identity()?;
        let fingerprint = identity.fingerprint();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let cannot_listen = |error| RelayError::Listen(config.listen, error);
        let listener = {
            let _inside = runtime.enter();
            Listener::bind(config.listen, identity).map_err(cannot_listen)?
        };
        let address = RelayAddress::pinned(listener.local_address().map_err(cannot_listen)?, fingerprint);

        let (stop, stopped) = oneshot::channel();
        let rooms = Arc::new(room::Rooms::new(data, config.terms));
        let serving = move || runtime.block_on(serve(listener, rooms, stopped));
        let thread = thread::Builder::new().name("intercut-relay".into()).spawn(serving)?;
        Ok(Self { address, data: config.data, stop: Some(stop), thread: Some(thread) })
    }

    /// Where hosts reach it, with its certificate's fingerprint.
    pub fn address(&self) -> &RelayAddress {
        &self.address
    }

    /// Where the relay keeps a match's log, if it has a data folder.
    pub fn log_path(&self, id: MatchId) -> Option<PathBuf> {
        self.data.as_deref().map(|folder| data::log_path(folder, id))
    }

    /// Stops every match, tells its clients, and waits until the logs are on disk.
    pub fn shut_down(self) {}
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.stop = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

async fn serve(listener: Listener, rooms: Arc<room::Rooms>, mut stopped: oneshot::Receiver<()>) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            Some(handshake) = listener.accept() => drop(connections.spawn(connection::serve(handshake, rooms.clone()))),
            Some(_) = connections.join_next() => {}
            _ = &mut stopped => break,
        }
    }
    rooms.abort_all(&Refusal::new(RefusalKind::Unavailable, "the relay shut down, so the match is unfinished"));
    let _ = tokio::time::timeout(SHUTDOWN_PATIENCE, connections.join_all()).await;
    let _ = tokio::time::timeout(SHUTDOWN_PATIENCE, listener.close()).await;
}
