//! What the relay's bytes do to a conversation.

use std::time::Duration;

use intercut_sim::limits::MAX_SETUP_BYTES;

use super::conversation::{ConnectionPhase, Conversation, Entry, Restart};
use super::inbox::Inbox;
use super::keyframe_cache::{CachedKeyframe, KeyframeCache};
use super::outbox::Hashes;
use super::{Notice, SessionError};
use crate::bytes::{Malformed, Parsed};
use crate::invite::Ticket;
use crate::keyframe::{Delivery, Keyframe};
use crate::limits::{MAX_TURN_BYTES, REDIAL_SILENCE};
use crate::wire::{Begin, Down, DownDatagram, Source, Up};
use crate::{Invites, Pause, Refusal, RefusalKind, Speed, setup};

/// The longest message from a relay holds one turn.
const MAX_MESSAGE_BYTES: usize = MAX_TURN_BYTES + 1024;
/// The relay is told each time that this much more of its stream has been read.
const RECEIPT_BYTES: u64 = 16 << 10;
const OUT_OF_PLACE: Malformed = Malformed("a message is out of place");

impl Conversation {
    pub(super) fn handle_stream(&mut self, now: Duration, bytes: &[u8]) {
        self.hear(now, |this| {
            let mut frames = std::mem::take(&mut this.connection.frames);
            frames.extend(bytes);
            while let (true, Some(message)) = (this.is_listening(), frames.next(MAX_MESSAGE_BYTES)?) {
                this.take_message(now, Down::decode(message)?)?;
            }
            this.connection.frames = frames;
            let [read, told] = &mut this.connection.read;
            *read += bytes.len() as u64;
            if *read >= *told + RECEIPT_BYTES {
                *told = *read;
                this.say(&Up::Read(this.connection.read[0]));
            }
            Ok(())
        });
    }

    pub(super) fn handle_datagram(&mut self, now: Duration, bytes: &[u8]) {
        self.hear(now, |this| {
            let datagram = DownDatagram::decode(bytes)?;
            this.connection.redundancy.observe(now, datagram.stamp);
            // A datagram can overtake the beginning. Its turns will come again.
            if this.phase != ConnectionPhase::Begun {
                return Ok(());
            }
            this.commands.acknowledge(datagram.commands_sealed);
            this.hashes.acknowledge(now, datagram.wants_hash);
            this.connection.owes_acknowledgement |= !datagram.turns.bytes.is_empty();
            this.inbox.receive(now, datagram.turns)
        });
    }

    fn is_listening(&self) -> bool {
        !matches!(self.phase, ConnectionPhase::Down | ConnectionPhase::Closed)
    }

    fn hear(&mut self, now: Duration, read: impl FnOnce(&mut Self) -> Parsed<()>) {
        if !self.is_listening() {
            return;
        }
        if let Err(malformed) = read(self) {
            return self.close(Some(SessionError::Protocol(malformed.to_string())));
        }
        if self.is_waiting_at_spare() {
            // That is no end to the outage, so its patience runs on.
            self.deadlines = self.deadlines.map(|(_, give_up)| (now + REDIAL_SILENCE, give_up));
        } else if self.is_listening() {
            self.deadlines = Some((now + REDIAL_SILENCE, now + self.patience.max(2 * REDIAL_SILENCE)));
            self.note_relay_is_alive(now);
        }
        if self.phase == ConnectionPhase::Begun && self.trouble.take().is_some() {
            self.notify(Notice::Reconnected);
        }
        if self.phase == ConnectionPhase::Begun && self.end.is_some_and(|end| self.inbox.next() > end.tick()) {
            self.say_goodbye();
        }
    }

    fn take_message(&mut self, now: Duration, message: Down<'_>) -> Parsed<()> {
        match (message, self.phase) {
            (Down::Unknown, _) => {}
            (Down::Refused(refusal), _) if refusal.is_passing() => {
                let delay = if refusal.kind() == RefusalKind::Busy { REDIAL_SILENCE } else { Duration::ZERO };
                self.lose_connection(now, delay, SessionError::Refused(refusal));
            }
            (Down::Refused(refusal), _) if self.offer_newer_protocol(now, &refusal) => {}
            (Down::Refused(refusal), ConnectionPhase::Greeting)
                if self.names_spare && !self.has_entered && refusal.kind() == RefusalKind::ProtocolVersion =>
            {
                let message = format!("this relay is too old to have a spare: {refusal}");
                self.close(Some(SessionError::Refused(Refusal::new(refusal.kind(), message))));
            }
            (Down::Refused(refusal), _) => {
                self.lose_relay(now, self.following.is_at_spare, SessionError::Refused(refusal))
            }
            (Down::Failover(message), _) => self.take_failover(now, message),
            (Down::Created(keys, place), ConnectionPhase::Greeting) if self.invite.is_none() => {
                let public =
                    place.map(str::parse).transpose().map_err(|_| Malformed("its public address is not one"))?;
                self.created = Some((keys, public));
            }
            (Down::Page, _) => self.has_page = true,
            (Down::Header(piece), ConnectionPhase::Greeting) if self.connection.header.len() <= MAX_SETUP_BYTES => {
                self.connection.header.extend(piece);
            }
            (Down::Welcome(ticket), ConnectionPhase::Greeting) => self.take_welcome(ticket)?,
            (_, ConnectionPhase::Greeting) => return Err(OUT_OF_PLACE),
            (Down::Seats(seats), _) => self.seats = Some(seats),
            (Down::Pace(speed, pause), _) => self.take_pace(speed, pause),
            (Down::Chat(chat), _) => self.notify(Notice::Chat(chat)),
            (Down::Declined(why), _) => self.notify(Notice::Declined(why.into())),
            (Down::Keep(next), _) => self.keyframe_cache.keep(next),
            (Down::Snapshot(digest), ConnectionPhase::Welcomed) => {
                self.connection.delivery = Some(Delivery::new(digest))
            }
            (Down::Piece(piece), ConnectionPhase::Welcomed) => {
                let mut delivery = self.connection.delivery.take().ok_or(OUT_OF_PLACE)?;
                match delivery.add(piece)? {
                    Some(packed) => self.connection.snapshot = Some((delivery.digest, packed)),
                    None => self.connection.delivery = Some(delivery),
                }
            }
            (Down::Begin(begin), ConnectionPhase::Welcomed) => self.begin(now, &begin)?,
            (Down::Turns(turns), ConnectionPhase::Begun) => {
                self.connection.owes_acknowledgement = true;
                self.inbox.receive(now, turns)?;
            }
            (Down::Fetch(next), ConnectionPhase::Begun) => {
                _ = self.keyframe_cache.start_upload(now, next) || self.say(&Up::Lacks)
            }
            (Down::Desync(desync), ConnectionPhase::Begun) => self.notify(Notice::Desync(desync)),
            (Down::Diverged(tick), ConnectionPhase::Begun) => {
                self.diverged_on = Some(tick);
                self.notify(Notice::Repairing(tick));
                // The relay counts a seat's repairs. A spectator has none, and counts its own.
                if self.ticket.is_none() && !self.repairs.spend(now, 1) {
                    self.close(Some(SessionError::Diverged(tick)));
                }
            }
            (Down::End(end), ConnectionPhase::Begun) => self.end = Some(end),
            _ => return Err(OUT_OF_PLACE),
        }
        Ok(())
    }

    fn take_welcome(&mut self, ticket: Option<Ticket>) -> Parsed<()> {
        let header = std::mem::take(&mut self.connection.header);
        if self.start.is_none() {
            let (id, setup) = setup::decode_header(&header)?;
            if self.invite.is_none() {
                let keys = self.created.as_ref().ok_or(OUT_OF_PLACE)?.0;
                self.invite = Some(Invites::new(&self.relay, id, keys).play().clone());
            }
            self.learn(Entry { id, setup, header });
        }
        self.ticket = ticket;
        self.has_entered = true;
        self.phase = ConnectionPhase::Welcomed;
        self.note_welcome();
        Ok(())
    }

    fn take_pace(&mut self, speed: Speed, pause: Option<Pause>) {
        let before = std::mem::replace(&mut self.pace, (speed, pause));
        if pause.is_none() {
            self.inbox.pacer.restart(speed.period());
        }
        if speed != before.0 {
            self.notify(Notice::Speed(speed));
        }
        if pause != before.1 {
            self.notify(pause.map_or(Notice::Resumed, Notice::Paused));
        }
    }

    fn begin(&mut self, now: Duration, begin: &Begin) -> Parsed<()> {
        let checkpoint = begin.checkpoint;
        let is_rollback = self.diverged_on.take().is_none();
        let own = self.keyframe_cache.iter().find(|kept| kept.keyframe.checkpoint == checkpoint).cloned();
        let restart = match (begin.source, self.connection.snapshot.take(), own) {
            (Source::Own | Source::Setup, ..) if checkpoint == self.inbox.end() && is_rollback => None,
            (Source::Own, _, Some(kept)) => {
                self.keyframe_cache.go_back_to(checkpoint.next);
                self.hashes.go_back_to(checkpoint.next);
                Some(Restart { to: Some(kept), is_rollback })
            }
            (Source::Snapshot, Some((digest, packed)), _) if digest.next == checkpoint.next => {
                let kept = CachedKeyframe { keyframe: Keyframe { checkpoint, packed }, digest, log_length: None };
                self.keyframe_cache = KeyframeCache::with([kept.clone()].into());
                self.hashes = Hashes::new(checkpoint.next);
                Some(Restart { to: Some(kept), is_rollback: false })
            }
            (Source::Setup, ..) if Some(checkpoint) == self.start => {
                self.keyframe_cache = KeyframeCache::default();
                self.hashes = Hashes::new(checkpoint.next);
                Some(Restart { to: None, is_rollback })
            }
            // The game went on while it waited at the spare, and has dropped the keyframe that it offered.
            _ if self.connection.owed.has_waited => {
                self.hang_up(now, Duration::ZERO, SessionError::Lost("the spare has taken over".into()));
                return Ok(());
            }
            _ => return Err(Malformed("it has this client begin from a state that it does not have")),
        };
        if restart.is_some() {
            self.restart = restart;
            match begin.source {
                Source::Own => self.inbox.go_back_to(checkpoint),
                Source::Setup | Source::Snapshot => self.inbox = Inbox::new(checkpoint),
            }
            self.was_live = false;
        }
        self.inbox.go_live_from(begin.head);
        self.hashes.send_from(begin.wants_hash);
        self.commands.begin(begin.commands_sealed, begin.commands_received);
        self.phase = ConnectionPhase::Begun;
        // A restarted relay has forgotten them.
        let digests: Vec<_> =
            self.keyframe_cache.iter().rev().map(|kept| kept.digest).filter(|_| self.ticket.is_some()).collect();
        for digest in digests {
            self.say(&Up::Attest(digest));
        }
        Ok(())
    }
}
