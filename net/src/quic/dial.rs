//! The client's end: a thread that dials the relay and drives a link.

use std::fmt::Display;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use intercut_sim::Game;
use quinn::crypto::rustls::QuicClientConfig;
use tokio::sync::Notify;
use tokio::task::JoinSet;

use super::pipe::{self, Input, Receiver, Sender};
use super::{Socket, transport, trust};
use crate::limits::CONNECT_TIMEOUT;
use crate::relay::Output;
use crate::session::Transport;
use crate::system::FineTimers;
use crate::{Invite, Link, MatchSetup, Options, RelayAddress, Session, SessionError, TurnStream};

/// How long a client that leaves waits for the relay to confirm it, and then for its last packet to go.
const GOODBYE_PATIENCE: Duration = Duration::from_secs(1);
const CLOSE_PATIENCE: Duration = Duration::from_millis(100);
const REDIAL_EVERY: Duration = Duration::from_millis(700);

impl<G: Game> Session<G> {
    /// Makes a match on a relay and takes its first human seat. It blocks until the relay has answered.
    pub fn host(relay: &RelayAddress, setup: MatchSetup, options: Options) -> Result<Self, SessionError> {
        Self::new(over_quic(relay, Link::host::<G>(relay, setup, options)?)?)
    }

    /// Enters a match, to play or to spectate as the invite allows. It blocks until the setup has arrived.
    pub fn connect(invite: &Invite, options: Options) -> Result<Self, SessionError> {
        Self::new(over_quic(invite.relay(), Link::join::<G>(invite, options)?)?)
    }
}

impl TurnStream {
    /// Makes a match on a relay and takes its first human seat. It blocks until the relay has answered. Build the
    /// scenario with `Scenario::from_encoded`.
    pub fn host(relay: &RelayAddress, setup: MatchSetup, options: Options) -> Result<Self, SessionError> {
        over_quic(relay, Link::host_opaque(relay, setup, options)?)
    }

    /// Enters a match of the game with this name and this version of its rules, to play or to spectate as the invite
    /// allows. It blocks until the setup has arrived.
    pub fn connect(invite: &Invite, game: &str, rules: u32, options: Options) -> Result<Self, SessionError> {
        over_quic(invite.relay(), Link::join_opaque(invite, game, rules, options)?)
    }
}

fn over_quic(relay: &RelayAddress, link: Link) -> Result<TurnStream, SessionError> {
    let driver = Driver::spawn(relay.clone(), link.clone()).map_err(|error| unreachable(relay, error))?;
    loop {
        link.await_answer();
        if let Some(stream) = link.poll_stream()? {
            return Ok(stream.with_transport(driver));
        }
    }
}

/// The network's thread. It ends when the link closes, and dropping this waits for that.
struct Driver {
    link: Link,
    epoch: Instant,
    wake: Arc<Notify>,
    thread: Option<JoinHandle<()>>,
}

impl Driver {
    fn spawn(relay: RelayAddress, link: Link) -> std::io::Result<Self> {
        let (epoch, wake) = (Instant::now(), Arc::new(Notify::new()));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (woken, kept) = (wake.clone(), link.clone());
        let thread = std::thread::Builder::new().name("intercut-link".into()).spawn(move || {
            let _timers = FineTimers::request();
            runtime.block_on(async {
                match dial(&relay).await {
                    Ok(current) => drive(&link, &relay, epoch, &woken, current).await,
                    Err(error) => link.fail(error),
                }
            });
            // A name lookup that hangs must not hold up the error.
            runtime.shutdown_background();
        })?;
        Ok(Self { link: kept, epoch, wake, thread: Some(thread) })
    }
}

impl Transport for Driver {
    fn now(&self) -> Duration {
        self.epoch.elapsed()
    }

    fn wake(&self) {
        self.wake.notify_one();
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // There may never have been a session to do this, if the game panicked as it started.
        self.link.say_goodbye();
        self.wake();
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

/// One connection, on a socket of its own.
struct Connection {
    endpoint: quinn::Endpoint,
    sender: Sender,
    receiver: Receiver,
}

async fn drive(link: &Link, relay: &RelayAddress, epoch: Instant, wake: &Notify, first: Connection) {
    let mut current = Some(first);
    let mut attempts = JoinSet::new();
    let mut next_attempt = Duration::ZERO;
    loop {
        while let Some(output) = link.poll_output(epoch.elapsed()) {
            if let Some(current) = &mut current {
                current.sender.send(output);
            }
        }
        let Some(timeout) = link.poll_timeout() else { break };
        if !link.wants_connection(epoch.elapsed()) {
            attempts.abort_all();
        } else if epoch.elapsed() >= next_attempt {
            // Each attempt has its own backoff, so a fresh one finds a relay that is just back the soonest.
            let relay = relay.clone();
            attempts.spawn(async move { dial(&relay).await });
            next_attempt = epoch.elapsed() + REDIAL_EVERY;
        }
        let next_input = async { Some(current.as_mut()?.receiver.next().await) };
        tokio::select! {
            Some(input) = next_input => match input {
                Input::Stream(bytes) => link.handle_stream(epoch.elapsed(), &bytes),
                Input::Datagram(bytes) => link.handle_datagram(epoch.elapsed(), &bytes),
                Input::Closed(cause) => {
                    link.handle_closed(epoch.elapsed(), &cause);
                    if let Some(old) = current.take() {
                        old.receiver.close();
                    }
                }
            },
            Some(attempt) = attempts.join_next() => match attempt {
                Ok(Ok(new)) if link.wants_connection(epoch.elapsed()) => {
                    if let Some(old) = current.replace(new) {
                        old.receiver.close();
                    }
                    link.handle_connected(epoch.elapsed());
                }
                Ok(Ok(spare)) => spare.receiver.close(),
                Ok(Err(SessionError::Unreachable { .. })) | Err(_) => {}
                Ok(Err(error)) => link.fail(error),
            },
            () = wake.notified() => {}
            () = tokio::time::sleep_until((epoch + timeout).into()) => {}
        }
    }
    let Some(Connection { endpoint, mut sender, mut receiver }) = current else { return };
    // The link may have closed since it was last drained.
    for last in std::iter::from_fn(|| link.poll_output(epoch.elapsed())).chain([Output::Finish]) {
        sender.send(last);
    }
    // The relay ends its stream when it has read our goodbye. We read last, so we close.
    let relay_finishes = async { while !matches!(receiver.next().await, Input::Closed(_)) {} };
    let _ = tokio::time::timeout(GOODBYE_PATIENCE, relay_finishes).await;
    receiver.close();
    let _ = tokio::time::timeout(CLOSE_PATIENCE, endpoint.wait_idle()).await;
}

/// Tries all of a name's addresses at once, since the relay may listen on only one family.
async fn dial(relay: &RelayAddress) -> Result<Connection, SessionError> {
    let first_to_answer = async {
        let addresses = tokio::net::lookup_host((relay.host(), relay.port())).await;
        let addresses = addresses.map_err(|error| unreachable(relay, error))?;
        let mut attempts: JoinSet<_> = addresses.map(|address| dial_one(relay.clone(), address)).collect();
        let mut outcome = Err(unreachable(relay, "the name has no address"));
        while matches!(outcome, Err(SessionError::Unreachable { .. }))
            && let Some(attempt) = attempts.join_next().await
        {
            outcome = attempt.unwrap_or_else(|error| Err(unreachable(relay, error)));
        }
        outcome
    };
    tokio::time::timeout(CONNECT_TIMEOUT, first_to_answer).await.unwrap_or_else(|_| {
        let (seconds, port) = (CONNECT_TIMEOUT.as_secs(), relay.port());
        Err(unreachable(relay, format!("no answer in {seconds} s. Is it running, and is UDP port {port} open?")))
    })
}

async fn dial_one(relay: RelayAddress, address: SocketAddr) -> Result<Connection, SessionError> {
    let failed = |cause: &dyn Display| unreachable(&relay, cause);
    let impostor = Arc::new(OnceLock::new());
    let tls = trust::client_config(relay.fingerprint(), impostor.clone()).map_err(|error| failed(&error))?;
    let mut config =
        quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).map_err(|error| failed(&error))?));
    config.transport_config(transport(0));
    let any = if address.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let local = SocketAddr::new(if address.ip().is_loopback() { address.ip() } else { any }, 0);
    let (socket, runtime) = (Socket::bind(local).map_err(|error| failed(&error))?, Arc::new(quinn::TokioRuntime));
    let endpoint = quinn::Endpoint::new_with_abstract_socket(Default::default(), None, Arc::new(socket), runtime);
    let endpoint = endpoint.map_err(|error| failed(&error))?;

    let connecting = endpoint.connect_with(config, address, relay.host()).map_err(|error| failed(&error))?;
    let connection = connecting.await.map_err(|error| match (relay.fingerprint(), impostor.get(), &error) {
        (Some(expected), Some(&found), _) => SessionError::WrongFingerprint { expected, found },
        (None, _, quinn::ConnectionError::TransportError(tls)) => SessionError::Untrusted(tls.reason.clone()),
        (.., quinn::ConnectionError::ConnectionClosed(close))
            if close.error_code == quinn::TransportErrorCode::CONNECTION_REFUSED =>
        {
            failed(&"it is taking no more connections just now")
        }
        _ => failed(&error),
    })?;
    let streams = connection.open_bi().await.map_err(|error| failed(&error))?;
    let (sender, receiver) = pipe::open(connection, streams);
    Ok(Connection { endpoint, sender, receiver })
}

fn unreachable(relay: &RelayAddress, cause: impl Display) -> SessionError {
    SessionError::Unreachable { address: relay.place(), cause: cause.to_string() }
}
