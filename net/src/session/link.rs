//! The handle by which a transport drives a client's half of the protocol.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use intercut_sim::limits::MAX_NAME_BYTES;
use intercut_sim::{Game, GameId, SetupError, Simulation};

use super::conversation::Conversation;
use super::journal::Claim;
use super::{Options, Session, SessionError};
use crate::relay::Output;
use crate::wire::{Hello, Up};
use crate::{Invite, MatchSetup, RelayAddress};

/// A connection to a relay, with no socket and no clock: bytes and the time go in, and bytes come out.
///
/// `Session::connect` and `Session::host` put one on QUIC. Drive one yourself for another transport, or for
/// virtual time: drain [`poll_output`](Self::poll_output) after anything happens to the link or its session,
/// and at each [`poll_timeout`](Self::poll_timeout). Give the link and its session times from the same clock.
/// Clones are handles to the same link.
#[derive(Clone)]
pub struct Link(Arc<Shared>);

struct Shared {
    conversation: Mutex<Conversation>,
    /// Signalled when anything has come from the relay.
    news: Condvar,
    relay: RelayAddress,
    log: Mutex<Option<Claim>>,
}

impl Link {
    /// A link that will make a match of `G` on `relay`, and take its first human seat.
    pub fn host<G: Game>(relay: &RelayAddress, setup: MatchSetup, options: Options) -> Result<Self, SessionError> {
        setup.check()?;
        Simulation::<G>::start(setup.scenario())?;
        Self::new(relay, &[Up::Host(hello::<G>(&options)?), Up::Setup(setup)], options)
    }

    /// A link that will enter the match of `G` that `invite` names.
    pub fn join<G: Game>(invite: &Invite, options: Options) -> Result<Self, SessionError> {
        Self::new(invite.relay(), &[Up::Join(hello::<G>(&options)?, invite.id, invite.key)], options)
    }

    fn new(relay: &RelayAddress, greeting: &[Up], options: Options) -> Result<Self, SessionError> {
        Ok(Self(Arc::new(Shared {
            conversation: Mutex::new(Conversation::open(greeting)),
            news: Condvar::new(),
            relay: relay.clone(),
            log: Mutex::new(options.log.map(Claim::new).transpose()?),
        })))
    }

    /// Gives the session, once, when the relay has let this client in.
    pub fn poll_session<G: Game>(&self) -> Result<Option<Session<G>>, SessionError> {
        let mut conversation = self.lock();
        let Some(welcome) = conversation.welcome.take() else {
            return conversation.failure.clone().filter(|_| !conversation.is_admitted()).map_or(Ok(None), Err);
        };
        let invites = conversation.keys.map(|keys| keys.invites(&self.0.relay));
        drop(conversation);
        let log = self.0.log.lock().unwrap_or_else(PoisonError::into_inner).take();
        Session::new(self.clone(), welcome, invites, log).map(Some).inspect_err(|_| self.lock().say_goodbye())
    }

    /// Takes the next bytes of the relay's stream.
    pub fn handle_stream(&self, now: Duration, bytes: &[u8]) {
        self.change(|conversation| conversation.handle_stream(now, bytes));
    }

    /// Takes a datagram from the relay.
    pub fn handle_datagram(&self, now: Duration, bytes: &[u8]) {
        self.change(|conversation| conversation.handle_datagram(now, bytes));
    }

    /// Notes that the relay's stream has ended, or that the connection has gone for this cause.
    pub fn handle_closed(&self, cause: &str) {
        self.fail(SessionError::Lost(cause.into()));
    }

    /// The next thing to send.
    pub fn poll_output(&self, now: Duration) -> Option<Output> {
        self.lock().poll_output(now)
    }

    /// When [`poll_output`](Self::poll_output) will have something, if nothing else happens.
    pub fn poll_timeout(&self) -> Option<Duration> {
        self.lock().poll_timeout()
    }

    #[cfg(feature = "quic")]
    pub(crate) fn say_goodbye(&self) {
        self.lock().say_goodbye();
    }

    pub(crate) fn fail(&self, error: SessionError) {
        self.change(|conversation| conversation.close(Some(error)));
    }

    /// Blocks until something comes from the relay, for at most the time that `patience` allows.
    pub(super) fn wait(&self, patience: impl FnOnce(&Conversation) -> Duration) {
        let conversation = self.lock();
        let patience = patience(&conversation);
        drop(self.0.news.wait_timeout(conversation, patience));
    }

    /// Blocks until [`poll_session`](Self::poll_session) may have an answer.
    #[cfg(feature = "quic")]
    pub(crate) fn await_answer(&self) {
        drop(
            self.0
                .news
                .wait_while(self.lock(), |conversation| !conversation.is_admitted() && !conversation.is_closed()),
        );
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Conversation> {
        self.0.conversation.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Conversation)) {
        change(&mut self.lock());
        self.0.news.notify_all();
    }
}

fn hello<G: Game>(options: &Options) -> Result<Hello, SetupError> {
    if options.name.len() > MAX_NAME_BYTES {
        return Err(SetupError::new(format!("the player's name is over the limit of {MAX_NAME_BYTES} bytes")));
    }
    Ok(Hello { game: GameId::of::<G>(), name: options.name.clone() })
}
