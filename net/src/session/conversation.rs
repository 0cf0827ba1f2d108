//! A client's half of the protocol. It knows no game, so it can run on the network's thread.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::PlayerId;
use intercut_sim::limits::MAX_SETUP_BYTES;

use super::SessionError;
use super::inbox::Inbox;
use super::outbox::{Commands, Hashes};
use crate::bytes::{Malformed, Parsed};
use crate::limits::{RELAY_SILENCE, SLOWEST_UPLOAD};
use crate::relay::Output;
use crate::turn::Command;
use crate::verdict::End;
use crate::wire::{Down, DownDatagram, Frames, MAGIC, PROTOCOL_VERSION, Redundancy, Up, UpDatagram};
use crate::{Desync, MatchId, MatchKeys, MatchSetup, Occupant, Speed, setup};

/// The longest message from a relay is a welcome, which holds the setup.
const MAX_MESSAGE_BYTES: usize = MAX_SETUP_BYTES + 1024;
/// Each hash carries an acknowledgement. A game that is not stepping sends one this long after a turn.
const ACKNOWLEDGE_WITHIN: Duration = Duration::from_millis(100);
/// An honest relay tells of one desync for each player that it drops.
const MAX_DESYNCS: usize = 64;

pub(super) struct Welcome {
    pub(super) seat: Option<PlayerId>,
    pub(super) id: MatchId,
    pub(super) setup: MatchSetup,
    pub(super) header: Vec<u8>,
}

pub(super) struct Conversation {
    frames: Frames,
    redundancy: Redundancy,
    outputs: VecDeque<Output>,
    last_heard: Option<Duration>,
    /// How long the greeting may take to upload. The relay says nothing meanwhile.
    upload_time: Duration,
    commands: Commands,
    has_new_command: bool,
    owes_acknowledgement: bool,
    admitted: bool,
    closed: bool,

    // What the session reads.
    pub(super) hashes: Hashes,
    pub(super) inbox: Inbox,
    pub(super) keys: Option<MatchKeys>,
    pub(super) welcome: Option<Welcome>,
    pub(super) seats: Option<Vec<Occupant>>,
    pub(super) desyncs: Vec<Desync>,
    pub(super) end: Option<End>,
    pub(super) failure: Option<SessionError>,
}

impl Conversation {
    pub(super) fn open(greeting: &[Up]) -> Self {
        let mut opening = [&MAGIC[..], &PROTOCOL_VERSION.to_le_bytes()].concat();
        greeting.iter().for_each(|message| opening.extend(message.encode()));
        Self {
            frames: Frames::default(),
            redundancy: Redundancy::default(),
            upload_time: Duration::from_secs(opening.len() as u64) / SLOWEST_UPLOAD,
            outputs: [Output::Stream(opening)].into(),
            last_heard: None,
            commands: Commands::default(),
            has_new_command: false,
            owes_acknowledgement: false,
            admitted: false,
            closed: false,
            hashes: Hashes::default(),
            inbox: Inbox::new(Default::default(), Speed::NORMAL.period()),
            keys: None,
            welcome: None,
            seats: None,
            desyncs: Vec::new(),
            end: None,
            failure: None,
        }
    }

    pub(super) fn is_admitted(&self) -> bool {
        self.admitted
    }

    pub(super) fn is_closed(&self) -> bool {
        self.closed
    }

    pub(super) fn say(&mut self, message: &Up) {
        if !self.closed {
            self.outputs.push_back(Output::Stream(message.encode()));
        }
    }

    /// Says whether there was room for it.
    pub(super) fn command(&mut self, command: Command) -> bool {
        self.has_new_command = true;
        self.commands.push(command)
    }

    /// Leaves the match. Commands that are not yet sealed go ahead of the goodbye, so that they count.
    pub(super) fn say_goodbye(&mut self) {
        if self.admitted {
            let commands = self.commands.stream();
            self.say(&commands);
            self.say(&Up::Goodbye);
        }
        self.close(None);
    }

    /// Stops talking. A failure counts only if something of the match is still missing.
    pub(super) fn close(&mut self, failure: Option<SessionError>) {
        if !std::mem::replace(&mut self.closed, true) {
            self.failure = failure.filter(|_| self.end.is_none_or(|end| self.inbox.next() <= end.tick()));
            self.outputs.push_back(Output::Finish);
        }
    }

    pub(super) fn handle_stream(&mut self, now: Duration, bytes: &[u8]) {
        self.hear(now, |this| {
            let mut frames = std::mem::take(&mut this.frames);
            frames.extend(bytes);
            while let (false, Some(message)) = (this.closed, frames.next(MAX_MESSAGE_BYTES)?) {
                this.take_message(now, Down::decode(message)?)?;
            }
            this.frames = frames;
            Ok(())
        });
    }

    pub(super) fn handle_datagram(&mut self, now: Duration, bytes: &[u8]) {
        self.hear(now, |this| {
            let datagram = DownDatagram::decode(bytes)?;
            this.redundancy.observe(now, datagram.stamp);
            this.commands.acknowledge(datagram.commands_sealed);
            this.hashes.acknowledge(now, datagram.wants_hash);
            this.owes_acknowledgement |= !datagram.turns.bytes.is_empty();
            // A datagram can overtake the welcome. Its turns will come again.
            if this.admitted { this.inbox.receive(now, datagram.turns) } else { Ok(()) }
        });
    }

    pub(super) fn poll_output(&mut self, now: Duration) -> Option<Output> {
        if now >= *self.last_heard.get_or_insert(now + self.upload_time) + RELAY_SILENCE {
            self.close(Some(SessionError::Lost(format!("nothing came from it for {} s", RELAY_SILENCE.as_secs()))));
        }
        if !self.commands.fit_a_datagram() {
            let commands = self.commands.stream();
            self.say(&commands);
        }
        self.outputs.pop_front().or_else(|| self.poll_datagram(now))
    }

    pub(super) fn poll_timeout(&self) -> Option<Duration> {
        let acknowledgement = self.owes_acknowledgement.then(|| self.redundancy.last_sent() + ACKNOWLEDGE_WITHIN);
        (!self.closed).then(|| self.redundancy.due().min(acknowledgement.unwrap_or(Duration::MAX)))
    }

    fn poll_datagram(&mut self, now: Duration) -> Option<Output> {
        if now < self.poll_timeout()? && !self.has_new_command && !self.hashes.any_to_send() {
            return None;
        }
        self.owes_acknowledgement = false;
        let stamp = self.redundancy.stamp(now, std::mem::take(&mut self.has_new_command));
        let (first_command, commands) = self.commands.to_repeat();
        let (first_hash, hashes, finished) = self.hashes.take(now);
        let wants_turn = self.inbox.wanted();
        Some(Output::Datagram(
            UpDatagram { stamp, wants_turn, first_command, commands, first_hash, finished, hashes }.encode(),
        ))
    }

    fn hear(&mut self, now: Duration, read: impl FnOnce(&mut Self) -> Parsed<()>) {
        if !self.closed {
            self.last_heard = Some(now);
            if let Err(malformed) = read(self) {
                self.close(Some(SessionError::Protocol(malformed.to_string())));
            }
        }
    }

    fn take_message(&mut self, now: Duration, message: Down<'_>) -> Parsed<()> {
        match (message, self.admitted) {
            (Down::Refused(refusal), _) => self.close(Some(SessionError::Refused(refusal))),
            (Down::Created(keys), false) => self.keys = Some(keys),
            (Down::Welcome(seat, head, header), false) => {
                let (id, setup) = setup::decode_header(header)?;
                self.inbox = Inbox::new(head, setup.speed().period());
                self.welcome = Some(Welcome { seat, id, setup, header: header.to_vec() });
                self.admitted = true;
            }
            (Down::Seats(seats), true) => self.seats = Some(seats),
            (Down::Turns(turns), true) => {
                self.owes_acknowledgement = true;
                self.inbox.receive(now, turns)?;
            }
            (Down::Desync(desync), true) if self.desyncs.len() < MAX_DESYNCS => self.desyncs.push(desync),
            (Down::End(end), true) => self.end = Some(end),
            _ => return Err(Malformed("a message is out of place")),
        }
        Ok(())
    }
}
