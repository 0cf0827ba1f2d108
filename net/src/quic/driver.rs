//! The client's end: a thread that dials the relay and drives a link.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use intercut_sim::Game;
use tokio::sync::Notify;

use super::dialer::{Connection, unreachable};
use super::pipe::Input;
use super::routes::Routes;
use crate::relay::Output;
use crate::session::Transport;
use crate::system::FineTimers;
use crate::{Invite, Link, MatchSetup, Options, RelayAddress, Session, SessionError, TurnStream};

/// How long a client that leaves waits for the relay to confirm it, and then for its last packet to go.
const GOODBYE_PATIENCE: Duration = Duration::from_secs(1);
const CLOSE_PATIENCE: Duration = Duration::from_millis(100);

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
                let mut routes = Routes::new(link.clone(), relay, epoch);
                match routes.first_connection().await {
                    Ok(first) => drive(&link, routes, epoch, &woken, first).await,
                    Err(error) => link.fail(error),
                }
            });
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

async fn drive(link: &Link, mut routes: Routes, epoch: Instant, wake: &Notify, first: Connection) {
    let mut current = Some(first);
    loop {
        while let Some(output) = link.poll_output(epoch.elapsed()) {
            if let Some(current) = &mut current {
                current.sender.send(output);
            }
        }
        let Some(timeout) = link.poll_timeout() else { break };
        routes.dial_as_wanted();
        let next_input = async { Some(current.as_mut()?.receiver.next().await) };
        tokio::select! {
            Some(input) = next_input => match input {
                Input::Stream(bytes) => link.handle_stream(epoch.elapsed(), &bytes),
                Input::Datagram(bytes) => link.handle_datagram(epoch.elapsed(), &bytes),
                Input::Closed(cause) => {
                    link.handle_closed(epoch.elapsed(), &cause);
                    current = None;
                }
            },
            new = routes.next_connection() => current = Some(new),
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
    drop(receiver);
    if let Some(endpoint) = endpoint {
        let _ = tokio::time::timeout(CLOSE_PATIENCE, endpoint.wait_idle()).await;
    }
}
