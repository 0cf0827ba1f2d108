//! The handle by which a transport drives a client's half of the protocol.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use intercut_sim::limits::MAX_NAME_BYTES;
use intercut_sim::{Game, GameId, SetupError};

use super::conversation::{ConnectionPhase, Conversation};
use super::files::Files;
use super::seat_file::SeatFile;
use super::{Options, Session, SessionError, TurnStream};
use crate::relay::Output;
use crate::wire::{FailoverUp, Hello, Up};
use crate::{Invite, Invites, MatchSetup, NEWEST_PROTOCOL_VERSION, PROTOCOL_VERSION, RelayAddress, opaque};

/// A connection to a relay, with no socket and no clock: bytes and the time go in, and bytes come out.
///
/// `Session::connect` and `Session::host` put one on QUIC. Drive one yourself for another transport, or for
/// virtual time: drain [`poll_output`](Self::poll_output) after anything happens to the link or its session,
/// and at each [`poll_timeout`](Self::poll_timeout). Give the link and its session times from the same clock.
/// While it [`wants_connection`](Self::wants_connection), dial the relay again, and keep the old connection until
/// the new one is up. Do the same for the spare while it [`wants_spare`](Self::wants_spare). Clones are handles to the same link.
#[derive(Clone)]
pub struct Link(Arc<Shared>);

struct Shared {
    conversation: Mutex<Conversation>,
    /// Signalled when anything has come from the relay.
    news: Condvar,
    options: Options,
    files: Mutex<Files>,
}

impl Link {
    /// A link that will make a match of `G` on `relay`, and take its first human seat.
    pub fn host<G: Game>(relay: &RelayAddress, setup: MatchSetup, options: Options) -> Result<Self, SessionError> {
        let setup = ready_to_host(setup, &GameId::of::<G>())?;
        setup.start::<G>()?;
        Self::hosting(relay, setup, rules_of::<G>(), options)
    }

    /// The same for a game that runs its own state, as [`TurnStream`] does.
    pub fn host_opaque(relay: &RelayAddress, setup: MatchSetup, options: Options) -> Result<Self, SessionError> {
        let game = setup.scenario().game();
        let rules = opaque::rules_of(game.name(), game.rules());
        let setup = ready_to_host(setup, &rules[0])?;
        opaque::check(&setup)?;
        Self::hosting(relay, setup, rules, options)
    }

    fn hosting(relay: &RelayAddress, setup: MatchSetup, rules: Rules, options: Options) -> Result<Self, SessionError> {
        // A relay that is too old for a spare then says so, though the match may have an older protocol.
        let protocol = if options.spare.is_some() { NEWEST_PROTOCOL_VERSION } else { setup.protocol() };
        let hello = Hello { protocol, ..hello(rules, &options)? };
        let files = Files::open(&options, None)?.0;
        let mut conversation = Conversation::new(hello.clone(), relay.clone(), options.patience);
        let spare_key = options.spare_key.as_ref().unwrap_or(&options.host_key);
        let spare = options.spare.clone().map(|spare| Up::Failover(FailoverUp::Spare(spare, spare_key.clone())));
        conversation.names_spare = spare.is_some();
        conversation.following.awaits_store = true;
        let hosting = [Up::Host(hello, options.host_key.clone()), Up::Setup(setup)];
        conversation.greet(&spare.into_iter().chain(hosting).collect::<Vec<_>>());
        Ok(Self::new(conversation, options, files))
    }

    /// A link that will enter the match of `G` that `invite` names, or return to it.
    pub fn join<G: Game>(invite: &Invite, options: Options) -> Result<Self, SessionError> {
        Self::joining(invite, rules_of::<G>(), options)
    }

    /// The same for a game that runs its own state, with this name and this version of its rules.
    pub fn join_opaque(invite: &Invite, game: &str, rules: u32, options: Options) -> Result<Self, SessionError> {
        Self::joining(invite, opaque::rules_of(game, rules), options)
    }

    fn joining(invite: &Invite, rules: Rules, options: Options) -> Result<Self, SessionError> {
        let mut conversation = Conversation::new(hello(rules, &options)?, invite.relay().clone(), options.patience);
        let (files, recovered_log) = Files::open(&options, Some(invite))?;
        conversation.invite = Some(invite.clone());
        conversation.ticket = files.seat_file.as_ref().and_then(SeatFile::ticket);
        if let Some(recovered_log) = recovered_log {
            conversation.recall(invite.id, recovered_log);
        }
        let following = &mut conversation.following;
        following.memory = files.seat_file.as_ref().and_then(SeatFile::spare).unwrap_or_default();
        following.memory.address = following.memory.address.take().or(options.spare.clone());
        following.store = files.seat_file.as_ref().map(SeatFile::spare_store);
        if following.memory.has_moved {
            conversation.phase = ConnectionPhase::Down;
        } else {
            conversation.join();
        }
        Ok(Self::new(conversation, options, files))
    }

    fn new(conversation: Conversation, options: Options, files: Files) -> Self {
        let conversation = Mutex::new(conversation);
        let files = Mutex::new(files);
        Self(Arc::new(Shared { conversation, news: Condvar::new(), options, files }))
    }

    /// Gives the session, once, when the relay has let this client in.
    pub fn poll_session<G: Game>(&self) -> Result<Option<Session<G>>, SessionError> {
        self.poll_stream()?.map(Session::new).transpose()
    }

    /// The same for a game that runs its own state.
    pub fn poll_stream(&self) -> Result<Option<TurnStream>, SessionError> {
        let mut conversation = self.lock();
        if !conversation.has_entered {
            return conversation.failure.clone().map_or(Ok(None), Err);
        }
        let Some(entry) = conversation.entry.take() else { return Ok(None) };
        let invites = conversation.created.take().map(|(keys, public)| {
            let relay = &conversation.relay;
            let relay = public.map_or(relay.clone(), |it| it.with_fingerprint(relay.fingerprint()));
            Invites::new(&relay, entry.id, keys).with_page(conversation.has_page)
        });
        drop(conversation);
        let mut files = std::mem::take(&mut *self.0.files.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(invites) = &invites {
            files.open_seat_file(&self.0.options, invites.play());
            files.note(SeatFile::note_host);
            let mut conversation = self.lock();
            conversation.following.store = files.seat_file.as_ref().map(SeatFile::spare_store);
            conversation.following.awaits_store = false;
            if conversation.following.memory.address.is_some() {
                conversation.store_spare();
            }
        }
        if let Some(path) = &self.0.options.log {
            files.note(|seat_file| seat_file.note_log(path));
        }
        TurnStream::new(self.clone(), entry, invites, files).map(Some).inspect_err(|_| self.lock().say_goodbye())
    }

    /// Whether the relay has been out of reach for long enough to dial it again. It can be so before there is a session:
    /// a joiner offers the oldest protocol first, and needs a new connection if the match has a later one.
    pub fn wants_connection(&self, now: Duration) -> bool {
        self.lock().wants_connection(now)
    }

    /// Notes that a new connection takes the old one's place. Nothing more from the old one may be given to the link.
    pub fn handle_connected(&self, now: Duration) {
        self.change(|conversation| conversation.handle_connected(now, false));
    }

    /// The match's spare, while it should be dialled. Ask on every round from the start: a link that is never asked
    /// cannot follow its match to a spare, and has no vote.
    pub fn wants_spare(&self, now: Duration) -> Option<RelayAddress> {
        self.lock().wants_spare(now)
    }

    /// As [`handle_connected`](Self::handle_connected), for a connection to the spare.
    pub fn handle_spare_connected(&self, now: Duration) {
        self.change(|conversation| conversation.handle_connected(now, true));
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
    pub fn handle_closed(&self, now: Duration, cause: &str) {
        self.change(|conversation| conversation.lose_connection(now, Duration::ZERO, SessionError::Lost(cause.into())));
    }

    /// The next thing to send.
    pub fn poll_output(&self, now: Duration) -> Option<Output> {
        let mut conversation = self.lock();
        let output = conversation.poll_output(now);
        if conversation.is_closed() {
            self.0.news.notify_all();
        }
        output
    }

    /// When [`poll_output`](Self::poll_output) will have something, if nothing else happens.
    pub fn poll_timeout(&self) -> Option<Duration> {
        self.lock().poll_timeout()
    }

    #[cfg(feature = "quic")]
    pub(crate) fn say_goodbye(&self) {
        self.lock().say_goodbye();
    }

    #[cfg(feature = "quic")]
    pub(crate) fn fail(&self, error: SessionError) {
        self.change(|conversation| conversation.close(Some(error)));
    }

    /// A relay has shown the wrong certificate.
    #[cfg(feature = "quic")]
    pub(crate) fn distrust(&self, now: Duration, is_spare: bool, error: SessionError) {
        self.change(|conversation| conversation.lose_relay(now, is_spare, error));
    }

    /// Before the first connection: whether the first relay is worth dialling, and any spare that is known.
    #[cfg(feature = "quic")]
    pub(crate) fn first_choices(&self) -> (bool, Option<RelayAddress>) {
        let mut conversation = self.lock();
        conversation.following.can_follow = true;
        (!conversation.following.has_left_first(), conversation.following.spare().cloned())
    }

    /// Whether it is playing, so that nobody would notice a change of connection.
    #[cfg(feature = "quic")]
    pub(crate) fn is_settled(&self) -> bool {
        let conversation = self.lock();
        conversation.phase == ConnectionPhase::Begun && conversation.was_live && conversation.end.is_none()
    }

    #[cfg(feature = "quic")]
    pub(crate) fn notify(&self, notice: super::Notice) {
        self.change(|conversation| conversation.notify(notice));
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
            self.0.news.wait_while(self.lock(), |conversation| !conversation.has_entered && !conversation.is_closed()),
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

/// The oldest and the newest rules that a client runs.
type Rules = [GameId; 2];

fn rules_of<G: Game>() -> Rules {
    [GameId::of::<G>(), GameId::newest::<G>()]
}

fn ready_to_host(setup: MatchSetup, oldest: &GameId) -> Result<MatchSetup, SetupError> {
    // In protocol 1 a joiner can offer only its oldest rules.
    let setup = if setup.scenario().game() == oldest { setup } else { setup.with_protocol(2) };
    setup.check()?;
    Ok(setup)
}

fn hello([game, newest]: Rules, options: &Options) -> Result<Hello, SetupError> {
    if options.name.len() > MAX_NAME_BYTES {
        return Err(SetupError::new(format!("the player's name is over the limit of {MAX_NAME_BYTES} bytes")));
    }
    if options.host_key.len().max(options.spare_key.as_ref().map_or(0, String::len)) > MAX_NAME_BYTES {
        return Err(SetupError::new(format!("the host key is over the limit of {MAX_NAME_BYTES} bytes")));
    }
    Ok(Hello { game, name: options.name.clone(), protocol: PROTOCOL_VERSION, newest })
}
