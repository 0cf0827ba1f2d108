//! A client's half of the protocol, over one connection after another. It knows no game, so it can run on the
//! network's thread. What it says is here, and what it hears is in `hearing`.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::Tick;

use super::inbox::Inbox;
use super::memory::Memory;
use super::outbox::{Commands, Hashes};
use super::shelf::{Kept, Shelf};
use super::{MAX_NOTICES, Notice, SessionError};
use crate::allowance::Allowance;
use crate::invite::{Key, Ticket};
use crate::keyframe::{Delivery, Packed, Place, Seal};
use crate::limits::{CONNECT_TIMEOUT, MAX_REPAIRS, REPAIR_INTERVAL, SLOWEST_UPLOAD};
use crate::relay::Output;
use crate::turn::Command;
use crate::wire::{Frames, Hello, MAGIC, PROTOCOL_VERSION, Redundancy, Standing, Up, UpDatagram};
use crate::{Invite, MatchEnd, MatchId, MatchSetup, Occupant, Pause, RelayAddress, Speed, setup};

/// Each hash carries an acknowledgement. A game that is not stepping sends one this long after a turn.
const ACKNOWLEDGE_WITHIN: Duration = Duration::from_millis(100);
/// How long a relay may take over a newcomer's first words.
const FIRST_ANSWER: Duration = Duration::from_secs(10);
/// The relay is not dialled again sooner than this after it last answered.
const REDIAL_GAP: Duration = Duration::from_millis(250);

/// How far the present connection has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Line {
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
    pub(super) snapshot: Option<(Seal, Packed)>,
    pub(super) owes_acknowledgement: bool,
    has_new_command: bool,
    pub(super) said_ready: bool,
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
    pub(super) to: Option<Kept>,
    /// Whether the turns since then are ones that the relay has lost.
    pub(super) is_rollback: bool,
}

pub(super) struct Conversation {
    pub(super) line: Line,
    pub(super) connection: Connection,
    pub(super) hello: Hello,
    pub(super) relay: RelayAddress,
    /// What it joins with. A host has it once the match is made.
    pub(super) invite: Option<Invite>,
    pub(super) ticket: Option<Ticket>,
    pub(super) has_entered: bool,
    pub(super) was_live: bool,
    pub(super) spoilt: Option<Tick>,
    pub(super) repairs: Allowance,
    /// When to dial again and when to give up, unless something comes. The first poll sets them.
    pub(super) deadlines: Option<(Duration, Duration)>,
    pub(super) patience: Duration,
    /// Why it is without the relay, while it is.
    pub(super) trouble: Option<String>,
    datagrams: Allowance,
    pub(super) commands: Commands,

    // What the session reads.
    pub(super) start: Option<Place>,
    pub(super) entry: Option<Entry>,
    pub(super) created: Option<([Key; 2], Option<RelayAddress>)>,
    pub(super) hashes: Hashes,
    pub(super) inbox: Inbox,
    pub(super) shelf: Shelf,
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
            line: Line::Greeting,
            connection: Connection::default(),
            hello,
            relay,
            invite: None,
            ticket: None,
            has_entered: false,
            was_live: false,
            spoilt: None,
            repairs: Allowance::new(REPAIR_INTERVAL, MAX_REPAIRS),
            deadlines: None,
            patience,
            trouble: None,
            datagrams: Allowance::new(Duration::from_millis(1), 100),
            commands: Commands::default(),
            start: None,
            entry: None,
            created: None,
            hashes: Hashes::new(Tick::ZERO),
            inbox: Inbox::new(Place { next: Tick::ZERO, chain: Default::default() }),
            shelf: Shelf::default(),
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
        let start = *self.start.insert(entry.setup.start_place(&entry.header));
        (self.inbox, self.hashes, self.pace.0) = (Inbox::new(start), Hashes::new(start.next), entry.setup.speed());
        self.entry = Some(entry);
    }

    /// Takes in this player's own log.
    pub(super) fn recall(&mut self, id: MatchId, memory: Memory) {
        self.learn(Entry { id, header: setup::encode_header(id, &memory.setup), setup: memory.setup });
        if let Some(newest) = memory.keyframes.front() {
            self.inbox = Inbox::new(newest.keyframe.place);
        }
        memory.turns.into_iter().for_each(|turn| self.inbox.push(turn));
        (self.hashes, self.shelf) = (memory.hashes, Shelf::with(memory.keyframes));
    }

    /// Opens the stream with these messages.
    pub(super) fn greet(&mut self, messages: &[Up]) {
        let mut opening = [&MAGIC[..], &PROTOCOL_VERSION.to_le_bytes()].concat();
        messages.iter().for_each(|message| opening.extend(message.encode()));
        (self.line, self.connection.outputs) = (Line::Greeting, [Output::Stream(opening)].into());
    }

    pub(super) fn join(&mut self) {
        let Some(invite) = &self.invite else { return };
        let keyframes = self.shelf.iter().map(|kept| kept.keyframe.place);
        let standing = Standing {
            places: self.start.map_or(Vec::new(), |_| [self.inbox.end()].into_iter().chain(keyframes).collect()),
            oldest_hash: self.hashes.oldest(),
            unacknowledged_hash: self.hashes.unacknowledged(),
            spoilt: self.spoilt,
            was_live: self.was_live,
        };
        self.greet(&[Up::Join(self.hello.clone(), invite.id, invite.key, self.ticket, standing)]);
    }

    pub(super) fn wants_connection(&self, now: Duration) -> bool {
        self.has_entered && !self.is_closed() && self.deadlines.is_some_and(|(redial, _)| now >= redial)
    }

    pub(super) fn handle_connected(&mut self, now: Duration) {
        if self.has_entered && !self.is_closed() {
            (self.connection, self.end) = (Connection { opened: now, ..Connection::default() }, None);
            self.deadlines = self.deadlines.map(|(_, give_up)| (now + CONNECT_TIMEOUT, give_up));
            self.shelf.stop_upload();
            self.join();
        }
    }

    /// The connection has gone. A client that has been in the match dials again after `delay`.
    pub(super) fn lose_line(&mut self, now: Duration, delay: Duration, error: SessionError) {
        if !self.has_entered {
            return self.close(Some(error));
        }
        if !matches!(self.line, Line::Down | Line::Closed) {
            let redial = (now + delay).max(self.connection.opened + REDIAL_GAP);
            (self.line, self.deadlines) = (Line::Down, self.deadlines.map(|(_, give_up)| (redial, give_up)));
            self.connection.outputs.clear();
            self.note_trouble(if let SessionError::Lost(cause) = error { cause } else { error.to_string() });
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.line == Line::Closed
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        self.notices.drain(..(self.notices.len() + 1).saturating_sub(MAX_NOTICES));
        self.notices.push_back(notice);
    }

    /// Says whether there was a connection to say it on.
    pub(super) fn say(&mut self, message: &Up) -> bool {
        let is_up = matches!(self.line, Line::Greeting | Line::Welcomed | Line::Begun);
        self.connection.outputs.extend(is_up.then(|| Output::Stream(message.encode())));
        is_up
    }

    /// Says whether there was room for it.
    pub(super) fn command(&mut self, command: Command) -> bool {
        self.connection.has_new_command = true;
        self.commands.push(command)
    }

    /// Keeps a keyframe at hand, and as a player vouches for it.
    pub(super) fn shelve(&mut self, kept: Kept) {
        if self.restart.is_none() && self.spoilt.is_none() {
            if self.line == Line::Begun && self.ticket.is_some() && self.inbox.is_recent(kept.seal.next) {
                self.say(&Up::Attest(kept.seal));
            }
            self.shelf.add(kept);
        }
    }

    /// Leaves the match. Commands that are not yet sealed go ahead of the goodbye, so that they count.
    pub(super) fn say_goodbye(&mut self) {
        while let Some(commands) = self.commands.stream().filter(|_| self.line == Line::Begun) {
            self.say(&commands);
        }
        if self.has_entered {
            self.say(&Up::Goodbye);
        }
        self.close(None);
    }

    /// Stops talking.
    pub(super) fn close(&mut self, failure: Option<SessionError>) {
        if std::mem::replace(&mut self.line, Line::Closed) != Line::Closed {
            (self.failure, self.trouble) = (failure, None);
            self.connection.outputs.push_back(Output::Finish);
        }
    }

    pub(super) fn poll_output(&mut self, now: Duration) -> Option<Output> {
        self.watch_the_silence(now);
        if self.line == Line::Begun {
            let too_many = (!self.commands.fit_a_datagram()).then(|| self.commands.stream()).flatten();
            too_many.or_else(|| self.shelf.poll_piece(now)).inspect(|message| _ = self.say(message));
        }
        self.connection.outputs.pop_front().or_else(|| self.poll_datagram(now))
    }

    pub(super) fn poll_timeout(&self) -> Option<Duration> {
        let upload = self.shelf.upload_due().filter(|_| self.line == Line::Begun);
        (!self.is_closed()).then(|| self.datagram_due().min(upload.unwrap_or(Duration::MAX)))
    }

    fn note_trouble(&mut self, cause: String) {
        if self.trouble.replace(cause.clone()).is_none() && self.spoilt.is_none() {
            self.notify(Notice::Reconnecting(cause));
        }
    }

    fn watch_the_silence(&mut self, now: Duration) {
        let (redial, give_up) = *self.deadlines.get_or_insert_with(|| {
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
            let waited = if self.has_entered { self.patience } else { FIRST_ANSWER };
            let cause = self.trouble.take().unwrap_or_else(|| "nothing came from it".into());
            self.close(Some(SessionError::Lost(format!("{cause}, and it was not back in {waited:?}"))));
        } else if self.has_entered && now >= redial && self.trouble.is_none() {
            self.note_trouble("nothing came from it".into());
        }
    }

    fn datagram_due(&self) -> Duration {
        let Connection { redundancy, has_new_command, owes_acknowledgement, .. } = &self.connection;
        let due = match self.line == Line::Begun && (*has_new_command || self.hashes.any_to_send()) {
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
        let is_news = self.line == Line::Begun && std::mem::take(&mut self.connection.has_new_command);
        let mut datagram = UpDatagram::heartbeat(self.connection.redundancy.stamp(now, is_news));
        if self.line == Line::Begun {
            (datagram.first_command, datagram.commands) = self.commands.to_repeat();
            (datagram.first_hash, datagram.hashes, datagram.finished) = self.hashes.take(now);
            datagram.wants_turn = self.inbox.wanted();
        }
        (self.line != Line::Down).then(|| Output::Datagram(datagram.encode()))
    }
}
