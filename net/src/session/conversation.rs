//! A client's half of the protocol, over one connection after another. It knows no game, so it can run on the
//! network's thread. What it says is here, and what it hears is in `hearing`.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::Tick;

use super::following::{Following, Owed};
use super::inbox::Inbox;
use super::keyframe_cache::{CachedKeyframe, KeyframeCache};
use super::outbox::{Commands, Hashes};
use super::recovered_log::RecoveredLog;
use super::{MAX_NOTICES, Notice, SessionError};
use crate::invite::{Key, Ticket};
use crate::keyframe::{Checkpoint, Delivery, Packed, SnapshotDigest};
use crate::limits::{CONNECT_TIMEOUT, MAX_REPAIRS, REPAIR_INTERVAL, SLOWEST_UPLOAD};
use crate::relay::Output;
use crate::token_bucket::TokenBucket;
use crate::turn::Command;
use crate::wire::{
    Frames, Hello, NEWEST_PROTOCOL_VERSION, PROTOCOL_VERSION, Redundancy, ResumeState, Up, UpDatagram, opening,
};
use crate::{Invite, MatchEnd, MatchId, MatchSetup, Occupant, Pause, Refusal, RefusalKind, RelayAddress, Speed, setup};

/// Each hash carries an acknowledgement. A game that is not stepping sends one this long after a turn.
const ACKNOWLEDGE_WITHIN: Duration = Duration::from_millis(100);
/// How long a relay may take over a newcomer's first words.
const FIRST_ANSWER: Duration = Duration::from_secs(10);
/// The relay is not dialled again sooner than this after it last answered.
const REDIAL_GAP: Duration = Duration::from_millis(250);

/// How far the present connection has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ConnectionPhase {
    Greeting,
    /// The relay has let this client in, and has yet to say where it begins.
    Welcomed,
    Begun,
    /// There is none.
    Down,
    /// There will be no other.
    Closed,
}

/// What ends with a connection.
#[derive(Default)]
pub(super) struct Connection {
    pub(super) frames: Frames,
    pub(super) redundancy: Redundancy,
    outputs: VecDeque<Output>,
    /// How much of the stream has been read, and how much of that the relay has been told.
    pub(super) read: [u64; 2],
    pub(super) header: Vec<u8>,
    pub(super) delivery: Option<Delivery>,
    pub(super) snapshot: Option<(SnapshotDigest, Packed)>,
    pub(super) owes_acknowledgement: bool,
    has_new_command: bool,
    pub(super) said_ready: bool,
    pub(super) owed: Owed,
    opened: Duration,
}

/// The match, once its header is known.
pub(super) struct Entry {
    pub(super) id: MatchId,
    pub(super) setup: MatchSetup,
    pub(super) header: Vec<u8>,
}

/// The state that the session must go to before its next turn.
pub(super) struct Restart {
    /// With none, it is the start.
    pub(super) to: Option<CachedKeyframe>,
    /// Whether the turns since then are ones that the relay has lost.
    pub(super) is_rollback: bool,
}

pub(super) struct Conversation {
    pub(super) phase: ConnectionPhase,
    pub(super) connection: Connection,
    pub(super) hello: Hello,
    pub(super) relay: RelayAddress,
    /// What it joins with. A host has it once the match is made.
    pub(super) invite: Option<Invite>,
    pub(super) ticket: Option<Ticket>,
    pub(super) has_entered: bool,
    pub(super) was_live: bool,
    pub(super) diverged_on: Option<Tick>,
    pub(super) repairs: TokenBucket,
    /// When to dial again and when to give up, unless something comes. The first poll sets them.
    pub(super) deadlines: Option<(Duration, Duration)>,
    pub(super) patience: Duration,
    /// Why it is without the relay, while it is.
    pub(super) trouble: Option<String>,
    datagrams: TokenBucket,
    pub(super) commands: Commands,
    pub(super) following: Following,
    /// Whether it is a host that has named a spare.
    pub(super) names_spare: bool,

    // What the session reads.
    pub(super) start: Option<Checkpoint>,
    pub(super) entry: Option<Entry>,
    pub(super) created: Option<([Key; 2], Option<RelayAddress>)>,
    pub(super) has_page: bool,
    pub(super) hashes: Hashes,
    pub(super) inbox: Inbox,
    pub(super) keyframe_cache: KeyframeCache,
    pub(super) restart: Option<Restart>,
    pub(super) seats: Option<Vec<Occupant>>,
    pub(super) pace: (Speed, Option<Pause>),
    pub(super) notices: VecDeque<Notice>,
    pub(super) end: Option<MatchEnd>,
    pub(super) failure: Option<SessionError>,
}

impl Conversation {
    pub(super) fn new(hello: Hello, relay: RelayAddress, patience: Duration) -> Self {
        Self {
            phase: ConnectionPhase::Greeting,
            connection: Connection::default(),
            hello,
            relay,
            invite: None,
            ticket: None,
            has_entered: false,
            was_live: false,
            diverged_on: None,
            repairs: TokenBucket::new(REPAIR_INTERVAL, MAX_REPAIRS),
            deadlines: None,
            patience,
            trouble: None,
            datagrams: TokenBucket::new(Duration::from_millis(1), 100),
            commands: Commands::default(),
            following: Following::default(),
            names_spare: false,
            start: None,
            entry: None,
            created: None,
            has_page: false,
            hashes: Hashes::new(Tick::ZERO),
            inbox: Inbox::new(Checkpoint { next: Tick::ZERO, chain: Default::default() }),
            keyframe_cache: KeyframeCache::default(),
            restart: None,
            seats: None,
            pace: (Speed::NORMAL, None),
            notices: VecDeque::new(),
            end: None,
            failure: None,
        }
    }

    /// Takes in the match's header.
    pub(super) fn learn(&mut self, entry: Entry) {
        let start = *self.start.insert(entry.setup.start_checkpoint(&entry.header));
        self.inbox = Inbox::new(start);
        self.hashes = Hashes::new(start.next);
        self.pace.0 = entry.setup.speed();
        self.hello.protocol = entry.setup.protocol();
        self.entry = Some(entry);
    }

    /// Takes in this player's own log.
    pub(super) fn recall(&mut self, id: MatchId, recovered_log: RecoveredLog) {
        self.learn(Entry { id, header: setup::encode_header(id, &recovered_log.setup), setup: recovered_log.setup });
        if let Some(newest) = recovered_log.keyframes.front() {
            self.inbox = Inbox::new(newest.keyframe.checkpoint);
        }
        self.inbox.tail = recovered_log.tail;
        for turn in recovered_log.turns {
            self.inbox.push(turn);
        }
        self.hashes = recovered_log.hashes;
        self.keyframe_cache = KeyframeCache::with(recovered_log.keyframes);
    }

    /// Opens the stream with these messages.
    pub(super) fn greet(&mut self, messages: &[Up]) {
        let mut opening = opening(self.hello.protocol);
        if self.hello.protocol > PROTOCOL_VERSION {
            opening.extend(Up::NewestRules(self.hello.newest.clone()).encode());
        }
        for message in messages {
            opening.extend(message.encode());
        }
        self.phase = ConnectionPhase::Greeting;
        self.connection.outputs = [Output::Stream(opening)].into();
    }

    pub(super) fn join(&mut self) {
        let Some(invite) = &self.invite else { return };
        let keyframes = self.keyframe_cache.iter().map(|kept| kept.keyframe.checkpoint);
        let resume_state = ResumeState {
            checkpoints: self.start.map_or(Vec::new(), |_| [self.inbox.end()].into_iter().chain(keyframes).collect()),
            oldest_hash: self.hashes.oldest(),
            unacknowledged_hash: self.hashes.unacknowledged(),
            diverged_on: self.diverged_on,
            was_live: self.was_live,
        };
        self.greet(&[Up::Join(self.hello.clone(), invite.id, invite.key, self.ticket, resume_state)]);
    }

    pub(super) fn wants_connection(&self, now: Duration) -> bool {
        match self.following.is_at_spare {
            _ if self.following.has_left_first() => false,
            true => !self.is_closed() && self.following.is_other_due(now),
            false => self.is_redial_due(now),
        }
    }

    /// Whether the relay that the last connection was to is due another.
    pub(super) fn is_redial_due(&self, now: Duration) -> bool {
        self.may_redial() && self.deadlines.is_some_and(|(redial, _)| now >= redial)
    }

    pub(super) fn handle_connected(&mut self, now: Duration, is_spare: bool) {
        if self.may_redial() {
            self.arrive_at(now, is_spare);
            self.trouble.take_if(|_| !self.has_entered);
            self.connection = Connection { opened: now, ..Connection::default() };
            self.end = None;
            self.deadlines = self.deadlines.map(|(_, give_up)| (now + CONNECT_TIMEOUT, give_up));
            self.keyframe_cache.stop_upload();
            self.join();
        }
    }

    /// An invite does not say which protocol its match has. Says whether there is a newer one left to offer.
    pub(super) fn offer_newer_protocol(&mut self, now: Duration, refusal: &Refusal) -> bool {
        let is_joining = self.invite.is_some() && !self.has_entered;
        let can = is_joining
            && refusal.kind() == RefusalKind::ProtocolVersion
            && self.hello.protocol < NEWEST_PROTOCOL_VERSION;
        if can {
            self.hello.protocol = NEWEST_PROTOCOL_VERSION;
            self.phase = ConnectionPhase::Down;
            self.deadlines = Some((now, now + FIRST_ANSWER));
            self.trouble = Some(refusal.to_string());
            self.connection.outputs.clear();
        }
        can
    }

    fn may_redial(&self) -> bool {
        !self.is_closed()
            && (self.has_entered || self.phase == ConnectionPhase::Down || self.following.spare().is_some())
    }

    /// The connection has gone. A client that has been in the match dials again after `delay`.
    pub(super) fn lose_connection(&mut self, now: Duration, delay: Duration, error: SessionError) {
        if !self.may_redial() {
            return self.close(Some(error));
        }
        self.hang_up(now, delay, error);
    }

    pub(super) fn hang_up(&mut self, now: Duration, delay: Duration, error: SessionError) {
        if !matches!(self.phase, ConnectionPhase::Down | ConnectionPhase::Closed) {
            let redial = (now + delay).max(self.connection.opened + REDIAL_GAP);
            self.phase = ConnectionPhase::Down;
            self.deadlines = self.deadlines.map(|(_, give_up)| (redial, give_up));
            self.connection.outputs.clear();
            self.note_trouble(if let SessionError::Lost(cause) = error { cause } else { error.to_string() });
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.phase == ConnectionPhase::Closed
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        self.notices.drain(..(self.notices.len() + 1).saturating_sub(MAX_NOTICES));
        self.notices.push_back(notice);
    }

    /// Says whether there was a connection to say it on.
    pub(super) fn say(&mut self, message: &Up) -> bool {
        let is_up =
            matches!(self.phase, ConnectionPhase::Greeting | ConnectionPhase::Welcomed | ConnectionPhase::Begun);
        if is_up {
            self.connection.outputs.push_back(Output::Stream(message.encode()));
        }
        is_up
    }

    /// Says whether there was room for it.
    pub(super) fn command(&mut self, command: Command) -> bool {
        self.connection.has_new_command = true;
        self.commands.push(command)
    }

    /// Keeps a keyframe at hand, and as a player vouches for it.
    pub(super) fn cache_keyframe(&mut self, kept: CachedKeyframe) {
        if self.restart.is_none() && self.diverged_on.is_none() {
            if self.phase == ConnectionPhase::Begun && self.ticket.is_some() && self.inbox.is_recent(kept.digest.next) {
                self.say(&Up::Attest(kept.digest));
            }
            self.keyframe_cache.add(kept);
        }
    }

    /// Leaves the match. Commands that are not yet sealed go ahead of the goodbye, so that they count.
    pub(super) fn say_goodbye(&mut self) {
        while let Some(commands) = self.commands.stream().filter(|_| self.phase == ConnectionPhase::Begun) {
            self.say(&commands);
        }
        if self.has_entered {
            self.retire();
            self.say(&Up::Goodbye);
        }
        self.close(None);
    }

    /// Stops talking.
    pub(super) fn close(&mut self, failure: Option<SessionError>) {
        if std::mem::replace(&mut self.phase, ConnectionPhase::Closed) != ConnectionPhase::Closed {
            self.failure = failure;
            self.trouble = None;
            self.connection.outputs.push_back(Output::Finish);
        }
    }

    pub(super) fn poll_output(&mut self, now: Duration) -> Option<Output> {
        self.watch_the_silence(now);
        self.keep_promises();
        if self.phase == ConnectionPhase::Begun {
            let too_many = (!self.commands.fit_a_datagram()).then(|| self.commands.stream()).flatten();
            if let Some(message) = too_many.or_else(|| self.keyframe_cache.poll_piece(now)) {
                self.say(&message);
            }
        }
        self.connection.outputs.pop_front().or_else(|| self.poll_datagram(now))
    }

    pub(super) fn poll_timeout(&self) -> Option<Duration> {
        let upload = self.keyframe_cache.upload_due().filter(|_| self.phase == ConnectionPhase::Begun);
        (!self.is_closed()).then(|| self.datagram_due().min(upload.unwrap_or(Duration::MAX)))
    }

    fn note_trouble(&mut self, cause: String) {
        if self.trouble.replace(cause.clone()).is_none() && self.diverged_on.is_none() {
            self.notify(Notice::Reconnecting(cause));
        }
    }

    fn watch_the_silence(&mut self, now: Duration) {
        // A voter who comes back after a crash may be the one whom the spare needs, and waits as long as the others.
        let is_patient = self.has_entered || self.following.memory.voter.is_some();
        let (redial, give_up) = *self.deadlines.get_or_insert_with(|| {
            if self.following.memory.address.is_some() {
                return (
                    now + CONNECT_TIMEOUT,
                    now + if is_patient { self.patience.max(FIRST_ANSWER) } else { FIRST_ANSWER },
                );
            }
            // The relay says nothing while a setup is uploaded.
            let greeting = self
                .connection
                .outputs
                .front()
                .map_or(0, |it| if let Output::Stream(bytes) = it { bytes.len() } else { 0 });
            (Duration::MAX, now + FIRST_ANSWER + Duration::from_secs(greeting as u64) / SLOWEST_UPLOAD)
        });
        if self.is_closed() {
            return;
        }
        if now >= give_up {
            let waited = if is_patient { self.patience } else { FIRST_ANSWER };
            let cause = self.trouble.take().unwrap_or_else(|| "nothing came from it".into());
            let spare = if self.is_waiting_at_spare() {
                ". Its spare has not taken over, which needs most of the players"
            } else {
                ""
            };
            let lost = SessionError::Lost(format!("{cause}, and it was not back in {waited:?}{spare}"));
            let first_error = self.following.first_error.take().filter(|_| spare.is_empty());
            self.close(first_error.or(Some(lost)));
        } else if self.has_entered && now >= redial && self.trouble.is_none() {
            self.note_trouble("nothing came from it".into());
        }
    }

    fn datagram_due(&self) -> Duration {
        let Connection { redundancy, has_new_command, owes_acknowledgement, .. } = &self.connection;
        let due = match self.phase == ConnectionPhase::Begun && (*has_new_command || self.hashes.any_to_send()) {
            true => Duration::ZERO,
            false if *owes_acknowledgement => redundancy.due().min(redundancy.last_sent() + ACKNOWLEDGE_WITHIN),
            false => redundancy.due(),
        };
        due.max(self.datagrams.ready_at())
    }

    fn poll_datagram(&mut self, now: Duration) -> Option<Output> {
        if self.is_closed() || now < self.datagram_due() || !self.datagrams.spend(now, 1) {
            return None;
        }
        self.connection.owes_acknowledgement = false;
        let is_news = self.phase == ConnectionPhase::Begun && std::mem::take(&mut self.connection.has_new_command);
        let mut datagram = UpDatagram::heartbeat(self.connection.redundancy.stamp(now, is_news));
        if self.phase == ConnectionPhase::Begun {
            (datagram.first_command, datagram.commands) = self.commands.to_repeat();
            (datagram.first_hash, datagram.hashes, datagram.finished) = self.hashes.take(now);
            datagram.wants_turn = self.inbox.wanted();
        }
        (self.phase != ConnectionPhase::Down).then(|| Output::Datagram(datagram.encode()))
    }
}
