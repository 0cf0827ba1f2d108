//! A spare's part: it copies the log, and takes the match over when that is handed to it or its voters turn to it.

use std::time::Duration;

use super::{Role, Sequencer};
use crate::bytes::{Malformed, Parsed};
use crate::failover::FailoverRecord;
use crate::invite::Pass;
use crate::limits::{DEPARTURE_SILENCE, HEARTBEAT, MAX_SPECTATORS, MAX_TURN_BYTES, STANDBY_TIMEOUT, TAKEOVER_HOLD};
use crate::log::LogWriter;
use crate::relay::mirror::{MIRROR_HEARTBEAT, SYNC_POLL};
use crate::relay::standby::{FirstRelay, MAX_PIECE_BYTES, Stage, Standby, Waiter};
use crate::relay::{Arrival, ClientId, Mirroring, Output};
use crate::wire::{Down, FailoverDown, FailoverUp, Up};
use crate::{Refusal, RefusalKind};

/// While the first relay has been heard within this time, no vote is taken. So no player can move a healthy match.
const FIRST_RELAY_SILENCE: Duration = MIRROR_HEARTBEAT.saturating_mul(2);
/// Those who waited have at least this long to say that they are ready.
const LEAST_HOLD: Duration = Duration::from_secs(1);

impl Sequencer {
    /// Takes the first relay's connection, on its spare.
    #[doc(hidden)]
    pub fn admit_mirror(&mut self, now: Duration, mirroring: Mirroring) -> Result<ClientId, Refusal> {
        if mirroring.key != self.keys.mirror_key() || self.is_over() {
            return Err(Refusal::wrong_invite());
        }
        let id = self.new_client_id();
        let Some(standby) = &mut self.standby else {
            if !self.failover.is_taken_over {
                return Err(Refusal::new(RefusalKind::Unavailable, "a relay cannot be its own spare"));
            }
            self.say_taken_over(id);
            return Ok(id);
        };
        if let Some(damage) = standby.found.damage() {
            return Err(Refusal::new(RefusalKind::Unavailable, format!("its copy of the log cannot go on: {damage}")));
        }
        if let Some(older) = &standby.first_relay {
            standby.dismiss(older.id, None, &mut self.outputs);
        }
        let Mirroring { frames, .. } = mirroring;
        // A restart may have come between a record and its sync.
        let awaited = Some(self.log.length());
        standby.first_relay =
            Some(FirstRelay { id, frames, partial: Vec::new(), claimed_length: 0, is_owed: true, awaited });
        self.sync_soon();
        self.hear_on_standby(now, id, &[]);
        Ok(id)
    }

    /// Keeps a client until the spare takes over.
    pub(super) fn admit_waiter(&mut self, now: Duration, arrival: Arrival, pass: Pass) -> Result<ClientId, Refusal> {
        let ticket = arrival.ticket.filter(|ticket| self.keys.ticket(ticket.seat, ticket.tenure) == *ticket);
        let id = self.new_client_id();
        let Some(standby) = &mut self.standby else { return Err(Refusal::wrong_invite()) };
        let seat = match pass {
            Pass::Seat(seat) => Some(seat),
            // A ticket from before a seat was given to another does not speak for it.
            Pass::Play => ticket
                .filter(|it| standby.found.tenures[it.seat.index()].is_none_or(|tenure| tenure == it.tenure))
                .map(|it| it.seat),
            Pass::Spectate => None,
        };
        let older = standby.waiters.iter().find(|(_, waiter)| seat.is_some() && waiter.seat == seat);
        if let Some((&older, _)) = older {
            standby.dismiss(older, None, &mut self.outputs);
        }
        if seat.is_none() && standby.waiters.len() >= MAX_SPECTATORS {
            return Err(Refusal::new(RefusalKind::Busy, "too many clients are waiting at the spare"));
        }
        standby.waiters.insert(id, Waiter::new(now, arrival, seat, self.terms.packet_bucket()));
        self.hear_on_standby(now, id, &[]);
        Ok(id)
    }

    pub(super) fn hear_on_standby(&mut self, now: Duration, id: ClientId, bytes: &[u8]) {
        let Some(standby) = &mut self.standby else { return };
        if standby.first_relay.as_ref().is_none_or(|first| first.id != id) {
            standby.hear_waiter(now, id, bytes, &self.keys, &mut self.outputs);
        } else if let (Err(malformed), Some(standby)) = (self.hear_first_relay(now, bytes), &mut self.standby) {
            tracing::warn!(id = %self.keys.id(), %malformed, "the first relay was dropped");
            standby.dismiss(id, Some(&Refusal::misbehaved(malformed)), &mut self.outputs);
        }
        self.review_standby(now);
    }

    fn hear_first_relay(&mut self, now: Duration, mut bytes: &[u8]) -> Parsed<()> {
        while let Some(Standby { first_relay: Some(first), last_heard, stage, .. }) = self.standby.as_deref_mut() {
            *last_heard = now;
            first.frames.extend(std::mem::take(&mut bytes));
            let Some(message) = first.frames.next(MAX_PIECE_BYTES)? else { break };
            first.is_owed = true;
            match (Up::decode(message)?, *stage) {
                (Up::Failover(FailoverUp::Log(piece)), Stage::Copying) => self.copy_piece(&piece)?,
                (Up::Failover(FailoverUp::Release), Stage::Copying | Stage::Resigning(_)) => self.discard_copy(),
                (Up::Failover(FailoverUp::Log(_) | FailoverUp::Release), _) => {}
                _ => return Err(Malformed("a message is out of place")),
            }
        }
        Ok(())
    }

    fn copy_piece(&mut self, piece: &[u8]) -> Parsed<()> {
        let Some(standby) = self.standby.as_deref_mut().filter(|it| !it.found.failover.is_handed_over) else {
            return Ok(());
        };
        let Standby { first_relay: Some(first), found, .. } = standby else { return Ok(()) };
        first.partial.extend(piece);
        // The spare resigns at its limit, so only a relay that takes no notice gets this far.
        let (partial, limit) = (first.partial.len() as u64, self.terms.log_bytes);
        if self.log.length() > limit + MAX_TURN_BYTES as u64 || partial > limit / 4 + MAX_TURN_BYTES as u64 {
            return Err(Malformed("its log is over this relay's limit"));
        }
        if found.end.is_some() && partial > 0 {
            return Err(Malformed("bytes follow the end mark"));
        }
        if self.log.flush().is_err() {
            return Err(Malformed("it sends on while this relay's disk is full"));
        }
        if (first.partial.len() as u64) < first.claimed_length {
            return Ok(());
        }
        let (head, failover) = (found.history.head(), found.failover.clone());
        let (length, claimed_length) = found.go_on(&first.partial);
        self.log.copy(&first.partial[..length], found.history.end().chain);
        first.partial = first.partial.split_off(length);
        first.claimed_length = claimed_length;
        let is_urgent = found.failover != failover;
        if is_urgent {
            first.awaited = Some(self.log.length());
        }
        let is_damaged = found.damage().is_some();
        if found.history.head() != head {
            standby.forget_offers();
        }
        if is_urgent && self.log.flush().is_ok() {
            self.sync_soon();
        }
        if is_damaged { Err(Malformed("its log does not fit the copy")) } else { Ok(()) }
    }

    fn discard_copy(&mut self) {
        self.role = Role::Released;
        self.abort(&Refusal::wrong_invite());
    }

    /// Does all that is due on a spare.
    pub(super) fn review_standby(&mut self, now: Duration) {
        let Some(standby) = &mut self.standby else { return };
        standby.tend_waiters(now, &mut self.outputs);
        self.decide(now);
        // A full disk leaves it unsynced and silent, which is all that the others need to know.
        let is_written = self.log.flush().is_ok();
        let Some(standby) = self.standby.as_deref_mut() else { return };
        let synced = standby.found.history.file().map_or(0, |file| file.synced());
        let (is_synced, has_voters) = (synced >= self.log.length(), standby.has_voters());
        let mut awaits_sync = !is_synced && matches!(standby.stage, Stage::TakingOver(_) | Stage::Resigning(_));
        match (standby.stage, &mut standby.first_relay) {
            (Stage::TakingOver(until), _) if is_synced => return self.serve(now, until),
            (Stage::Resigning(until), _) if now >= until => return self.discard_copy(),
            (Stage::Resigning(_), Some(first)) if is_synced && first.is_owed => {
                first.is_owed = false;
                self.outputs.push_back((first.id, Output::Stream(Down::Failover(FailoverDown::Resigned).encode())));
            }
            (Stage::Copying, Some(first)) if is_written => {
                let is_news = first.awaited.take_if(|length| synced >= *length).is_some();
                awaits_sync = first.awaited.is_some();
                if std::mem::take(&mut first.is_owed) || is_news {
                    let received = self.log.length() + first.partial.len() as u64;
                    let answer = Down::Failover(FailoverDown::Copied { received, synced, has_voters });
                    self.outputs.push_back((first.id, Output::Stream(answer.encode())));
                }
            }
            _ => {}
        }
        standby.due = match standby.stage {
            _ if awaits_sync && is_written => now + SYNC_POLL,
            Stage::Gathering(until) => until.min(now + HEARTBEAT / 2),
            Stage::Copying | Stage::Resigning(_) if standby.waiters.is_empty() => now + DEPARTURE_SILENCE,
            _ => now + HEARTBEAT / 2,
        };
    }

    /// Moves on to the next stage, if it is time.
    fn decide(&mut self, now: Duration) {
        let Some(standby) = self.standby.as_deref_mut() else { return };
        let (found, is_silent) = (&standby.found, now >= standby.last_heard + FIRST_RELAY_SILENCE);
        let partial = standby.first_relay.as_ref().map_or(0, |first| first.partial.len() as u64);
        let is_too_long = self.log.length() + partial > self.terms.log_bytes;
        // Once the end is in the log, the first relay can declare no other.
        let is_settled = found.end.is_some() || found.failover.ending.is_some();
        match standby.stage {
            Stage::Copying if found.failover.has_resigned => standby.stage = Stage::Resigning(now + STANDBY_TIMEOUT),
            Stage::Copying if found.failover.is_handed_over => self.take_over(now + TAKEOVER_HOLD),
            Stage::Copying if now >= standby.last_heard + STANDBY_TIMEOUT => {
                tracing::warn!(id = %self.keys.id(), "neither the first relay nor its players came, so the copy is given up");
                self.abort(&Refusal::wrong_invite());
            }
            Stage::Copying if is_silent && is_settled && !standby.waiters.is_empty() => self.take_over(now),
            Stage::Copying if is_silent && !standby.waiters.is_empty() => {
                if standby.has_voters() {
                    standby.poll_waiters(&mut self.outputs);
                }
                if standby.pledged.is_some() {
                    self.take_over(now);
                } else if standby.has_turned() {
                    standby.stage = Stage::Gathering(now + TAKEOVER_HOLD);
                    self.decide(now);
                }
            }
            Stage::Copying if !is_silent && !is_settled && (self.is_draining || is_too_long) => {
                standby.stage = Stage::Resigning(now + STANDBY_TIMEOUT);
                if let Some(first) = &mut standby.first_relay {
                    first.is_owed = true;
                }
                self.append(|log| log.failover(&FailoverRecord::Resigned));
            }
            Stage::Gathering(until) if now >= until || standby.has_everyones_offer() => self.take_over(until),
            Stage::Gathering(_) => standby.poll_waiters(&mut self.outputs),
            _ => {}
        }
    }

    /// Completes the log from the players' turns, and makes it this relay's own.
    fn take_over(&mut self, hold_until: Duration) {
        let Some(standby) = self.standby.as_deref_mut() else { return };
        tracing::info!(id = %self.keys.id(), players = standby.waiters.len(), "the spare takes over");
        standby.stage = Stage::TakingOver(hold_until);
        let found = &standby.found;
        let is_open = found.end.is_none() && found.failover.ending.is_none() && !found.failover.is_handed_over;
        let pledged = standby.pledged.as_ref().filter(|_| is_open);
        let ending = pledged.map(|(pledge, _)| pledge.end);
        let tail = pledged.map(|(pledge, offer)| (pledge.end.tick().next(), offer)).or(standby.longest_offer());
        let turns =
            tail.filter(|_| is_open).into_iter().flat_map(|(end, offer)| offer.turns_until(end, &found.history));
        let turns: Vec<_> = turns.map(<[u8]>::to_vec).collect();
        self.append(|log| {
            for turn in &turns {
                log.turn(turn);
            }
            if let Some(end) = ending {
                log.failover(&FailoverRecord::Ending(end));
            }
            log.failover(&FailoverRecord::TookOver);
        });
    }

    /// Adds records of the spare's own to its copy, unless that has its end mark.
    fn append(&mut self, write: impl FnOnce(&mut LogWriter)) {
        let Some(Standby { found, .. }) = self.standby.as_deref_mut() else { return };
        let records = LogWriter::draft(found.history.end().chain, write);
        let (length, _) = found.go_on(&records);
        self.log.copy(&records[..length], found.history.end().chain);
        // What a full disk refuses is written, and synced, in a later round.
        let _ = self.log.flush();
        self.sync_soon();
    }

    fn sync_soon(&self) {
        if let Some(file) = self.standby.as_ref().and_then(|standby| standby.found.history.file()) {
            file.sync_soon();
        }
    }

    fn serve(&mut self, now: Duration, hold_until: Duration) {
        let Some(standby) = self.standby.take() else { return };
        let Standby { found, first_relay, waiters, .. } = *standby;
        self.adopt(now, found, hold_until.max(now + LEAST_HOLD));
        self.failover.apply(FailoverRecord::TookOver);
        self.role = Role::Serving;
        self.tally.takeovers += 1;
        if let Some(first) = first_relay {
            self.say_taken_over(first.id);
        }
        // Those who have a seat go first, so that no newcomer takes it.
        let mut waiters: Vec<_> = waiters.into_iter().collect();
        waiters.sort_by_key(|(_, waiter)| waiter.seat.is_none());
        for (id, waiter) in waiters {
            if let Err(why) = self.let_in(now, waiter.arrival, Some(id), false) {
                self.outputs.extend([(id, Output::Stream(why.to_stream_bytes())), (id, Output::Finish)]);
            }
        }
    }

    fn say_taken_over(&mut self, id: ClientId) {
        let message = Down::Failover(FailoverDown::TookOver).encode();
        self.outputs.extend([(id, Output::Stream(message)), (id, Output::Finish)]);
    }
}
