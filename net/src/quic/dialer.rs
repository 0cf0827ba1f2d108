//! Reaches one relay, again and again: by QUIC, or else by a WebSocket.

use std::fmt::Display;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use quinn::crypto::rustls::QuicClientConfig;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::pipe::{self, Receiver, Sender};
use super::trust::client_config;
use super::{ALPN, Endpoints, transport, websocket};
use crate::limits::CONNECT_TIMEOUT;
use crate::{Fingerprint, RelayAddress, SessionError};

/// How long QUIC is tried alone, unless it is known not to get through.
const QUIC_HEAD_START: Duration = Duration::from_secs(1);
/// How long the first lookup of a name may take. A resolver gives each dead nameserver five seconds.
const LOOKUP_TIMEOUT: Duration = Duration::from_secs(15);

/// One connection.
pub struct Connection {
    /// Its sending half.
    pub sender: Sender,
    /// Its receiving half.
    pub receiver: Receiver,
    /// A WebSocket has none.
    pub(super) endpoint: Option<quinn::Endpoint>,
}

/// It keeps the relay's addresses, so that no later dial waits for a nameserver.
pub struct Dialer {
    relay: RelayAddress,
    lookup: watch::Sender<Lookup>,
    /// Without these, each dial has a socket of its own, and so finds its way after the machine's network has changed.
    shared: Option<Arc<Endpoints>>,
}

#[derive(Default)]
struct Lookup {
    addresses: Vec<SocketAddr>,
    error: Option<String>,
    is_running: bool,
}

/// Why one attempt failed.
enum Failure {
    /// The relay answered over UDP, so a WebSocket would fare no better.
    Answered(SessionError),
    Quic(String),
    /// Something else may have that TCP port, so not even a wrong certificate there is final.
    WebSocket(String),
}

impl Dialer {
    /// It does nothing yet.
    pub fn new(relay: RelayAddress) -> Arc<Self> {
        Arc::new(Self { relay, lookup: watch::Sender::default(), shared: None })
    }

    /// The same, for one that dials from these sockets.
    pub fn sharing(relay: RelayAddress, endpoints: Arc<Endpoints>) -> Arc<Self> {
        Arc::new(Self { relay, lookup: watch::Sender::default(), shared: Some(endpoints) })
    }

    pub(super) fn relay(&self) -> &RelayAddress {
        &self.relay
    }

    /// Dials, with a head start for QUIC.
    pub async fn dial(self: Arc<Self>) -> Result<Connection, SessionError> {
        self.race(Some(QUIC_HEAD_START)).await
    }

    /// Tries all of a name's addresses at once, since the relay may listen on only one family. Each is tried by QUIC, and
    /// after `websocket_after` by a WebSocket too.
    pub(super) async fn race(self: Arc<Self>, websocket_after: Option<Duration>) -> Result<Connection, SessionError> {
        let mut lookup = self.look_up().await?;
        let deadline = Instant::now() + CONNECT_TIMEOUT;
        let (mut tried, mut attempts) = (Vec::new(), JoinSet::new());
        let (mut quic_cause, mut websocket_cause) = (None, None);
        loop {
            // A name may have moved since it was last looked up.
            let addresses = lookup.borrow_and_update().addresses.clone();
            for address in addresses {
                if !tried.contains(&address) {
                    tried.push(address);
                    attempts.spawn(self.clone().by_quic(address));
                    if let Some(delay) = websocket_after {
                        attempts.spawn(self.clone().by_websocket(address, delay));
                    }
                }
            }
            tokio::select! {
                attempt = attempts.join_next() => match attempt {
                    Some(Ok(Ok(connection))) => return Ok(connection),
                    Some(Ok(Err(Failure::Answered(error)))) => return Err(error),
                    Some(Ok(Err(Failure::Quic(cause)))) => quic_cause = Some(cause),
                    Some(Ok(Err(Failure::WebSocket(cause)))) => websocket_cause = Some(cause),
                    Some(Err(error)) => quic_cause = Some(error.to_string()),
                    None => break,
                },
                Ok(()) = lookup.changed() => {}
                () = sleep_until(deadline) => {
                    quic_cause = None;
                    break;
                }
            }
        }
        let (seconds, port) = (CONNECT_TIMEOUT.as_secs(), self.relay.port());
        let quic =
            quic_cause.unwrap_or(format!("no answer in {seconds} s. Is it running, and is UDP port {port} open?"));
        let websocket = websocket_cause.unwrap_or("no answer".into());
        Err(self.unreachable(format!("{quic} (By TCP: {websocket})")))
    }

    /// Starts a lookup, and waits for it only if no address is known.
    async fn look_up(self: &Arc<Self>) -> Result<watch::Receiver<Lookup>, SessionError> {
        let mut lookup = self.lookup.subscribe();
        if let Ok(address) = self.relay.host().parse::<IpAddr>() {
            self.lookup.send_modify(|it| it.addresses = vec![(address, self.relay.port()).into()]);
        } else if self.lookup.send_if_modified(|it| !std::mem::replace(&mut it.is_running, true)) {
            // A lookup cannot be cancelled, so it has a thread that nothing waits for.
            let dialer = self.clone();
            if let Err(error) = std::thread::Builder::new().spawn(move || dialer.resolve()) {
                self.lookup.send_modify(|it| it.is_running = false);
                return Err(self.unreachable(error));
            }
        }
        let _ =
            timeout(LOOKUP_TIMEOUT, lookup.wait_for(|it| !it.addresses.is_empty() || !it.is_running)).await.map(drop);
        let cause = match &*self.lookup.borrow() {
            known if !known.addresses.is_empty() => return Ok(lookup),
            known if known.is_running => {
                format!("no nameserver answered for its name in {} s", LOOKUP_TIMEOUT.as_secs())
            }
            known => known.error.clone().unwrap_or("the name has no address".into()),
        };
        Err(self.unreachable(cause))
    }

    fn resolve(&self) {
        let found = (self.relay.host(), self.relay.port()).to_socket_addrs();
        self.lookup.send_modify(|lookup| {
            lookup.is_running = false;
            match found {
                Ok(addresses) => lookup.addresses = addresses.collect(),
                Err(error) => lookup.error = Some(error.to_string()),
            }
        });
    }

    async fn by_quic(self: Arc<Self>, address: SocketAddr) -> Result<Connection, Failure> {
        let failed = |cause: &dyn Display| Failure::Quic(cause.to_string());
        let impostor = Arc::new(OnceLock::new());
        let tls = client_config(self.relay.fingerprint(), ALPN, impostor.clone()).map_err(|error| failed(&error))?;
        let mut config =
            quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).map_err(|error| failed(&error))?));
        config.transport_config(Arc::new(transport())).token_store(Arc::new(quinn::NoneTokenStore));
        let dialled = self.shared.clone().unwrap_or_default().connect(config, address, self.relay.host());
        let (endpoint, connecting) = dialled.map_err(|error| failed(&error))?;
        let connection = connecting.await.map_err(|error| match (self.wrong_fingerprint(&impostor), &error) {
            (Some(wrong), _) => Failure::Answered(wrong),
            (None, quinn::ConnectionError::TransportError(tls)) if self.relay.fingerprint().is_none() => {
                Failure::Answered(SessionError::Untrusted(tls.reason.clone()))
            }
            (None, quinn::ConnectionError::ConnectionClosed(close))
                if close.error_code == quinn::TransportErrorCode::CONNECTION_REFUSED =>
            {
                Failure::Answered(self.unreachable("it is taking no more connections just now"))
            }
            _ => failed(&error),
        })?;
        let streams = connection.open_bi().await.map_err(|error| failed(&error))?;
        let (sender, receiver) = pipe::over_quic(connection, streams);
        Ok(Connection { sender, receiver, endpoint: Some(endpoint) })
    }

    async fn by_websocket(self: Arc<Self>, address: SocketAddr, delay: Duration) -> Result<Connection, Failure> {
        sleep(delay).await;
        let failed = |cause: &dyn Display| Failure::WebSocket(cause.to_string());
        let impostor = Arc::new(OnceLock::new());
        let stream = TcpStream::connect(address).await.map_err(|error| failed(&error))?;
        let tls = client_config(self.relay.fingerprint(), websocket::ALPN, impostor.clone())
            .map_err(|error| failed(&error))?;
        match websocket::connect(stream, &self.relay, tls).await {
            Ok((sender, receiver)) => Ok(Connection { sender, receiver, endpoint: None }),
            Err(error) => Err(self.wrong_fingerprint(&impostor).map_or_else(|| failed(&error), |wrong| failed(&wrong))),
        }
    }

    fn wrong_fingerprint(&self, impostor: &OnceLock<Fingerprint>) -> Option<SessionError> {
        Some(SessionError::WrongFingerprint { expected: self.relay.fingerprint()?, found: *impostor.get()? })
    }

    fn unreachable(&self, cause: impl Display) -> SessionError {
        unreachable(&self.relay, cause)
    }
}

pub(super) fn unreachable(relay: &RelayAddress, cause: impl Display) -> SessionError {
    SessionError::Unreachable { address: relay.place(), cause: cause.to_string() }
}
