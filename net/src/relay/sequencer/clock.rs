//! What time does to a match: its start, each seal, copies, heartbeats and timeouts.

use std::time::Duration;

use super::admission::Parting;
use super::{Phase, Sequencer};
use crate::{Refusal, RefusalKind};

/// A timer that fires this late shows that the relay itself was held up.
const OWN_PAUSE: Duration = Duration::from_millis(500);
/// A seal this late shows that the relay is overloaded. It then drops packets itself, and copies would multiply its load.
const OVERLOAD: Duration = Duration::from_millis(6);
const DISK_RETRY: Duration = Duration::from_millis(500);

impl Sequencer {
    /// When to call [`handle_timeout`](Self::handle_timeout) next. Only a stream's bytes, an arrival or a
    /// closed connection can bring this forward.
    pub fn poll_timeout(&self) -> Option<Duration> {
        let own = match self.phase {
            Phase::Closed => return None,
            Phase::Standby => return self.standby.as_ref().map(|standby| standby.due),
            Phase::Lobby(at) => Some(at),
            Phase::Over(until) => {
                self.holds.disk.or(Some(if self.is_awaiting_nobody() { Duration::ZERO } else { until }))
            }
            Phase::Running(_) | Phase::Sealed => self.next_seal(),
        };
        let abandon_at = self.abandon_at.filter(|_| self.next_seal().is_none() && self.end.is_none());
        let spare = self.spare.as_ref().map(|spare| spare.due);
        let holds = [own, abandon_at, self.holds.disk, self.holds.restart, self.holds.sync, self.pause_ends(), spare];
        self.clients.values().map(|client| client.redundancy.due()).chain(holds.into_iter().flatten()).min()
    }

    /// Does all that is due.
    pub fn handle_timeout(&mut self, now: Duration) {
        self.review_standby(now);
        if self.standby.is_some() {
            return;
        }
        self.drop_lapsed_clients(now);
        if matches!(self.phase, Phase::Lobby(deadline) if now >= deadline) {
            self.start(now);
        }
        let head = self.history.head();
        if self.holds.disk.is_some_and(|retry| now >= retry) {
            self.write_log(now);
        }
        self.review_holds(now);
        let is_overloaded = self.next_seal().is_some_and(|due| now > due + OVERLOAD);
        // The clock is absolute: a late timer seals every turn that it missed.
        while let Some(due) = self.next_seal().filter(|due| *due <= now) {
            self.seal(now, due);
        }
        self.review_holds(now);
        let news = self.history.head() > head;
        for client in self.clients.values_mut().filter(|client| news || now >= client.redundancy.due()) {
            let sealed = client.seat.and_then(|seat| self.seats.get(&seat)).map_or(0, |seat| seat.sealed);
            client.send_turns(now, news, &self.history, sealed, &mut self.outputs);
            if is_overloaded {
                client.redundancy.forgo_copies();
            }
        }
        self.take_rulings(now);
        self.serve_waiting(now);
        self.review_spare(now);
        self.close_if_done(now);
    }

    /// When the next turn is sealed, unless the match is not running or is held.
    pub(super) fn next_seal(&self) -> Option<Duration> {
        let Phase::Running(due) = self.phase else { return None };
        (self.pause().is_none() && !self.failover.is_handed_over).then_some(due)
    }

    /// Seats that are not ready count as having left before the first tick.
    pub(super) fn start(&mut self, now: Duration) {
        tracing::info!(id = %self.match_id(), players = self.present().len(), "the match started");
        self.phase = Phase::Running(now);
        if self.seats.values().all(|seat| !seat.occupant.connected) {
            let patience = if self.seats.is_empty() { Duration::ZERO } else { self.terms.return_timeout };
            self.abandon_at.get_or_insert(now + patience);
        }
        self.record_presence(now);
    }

    /// Writes what the log holds back. A closed turn counts as sealed only once that has worked.
    pub(super) fn write_log(&mut self, now: Duration) {
        if let Err(error) = self.log.flush() {
            if self.holds.disk.replace(now + DISK_RETRY).is_none() {
                tracing::error!(id = %self.match_id(), %error, "cannot write the match's log, so it waits");
            }
            return;
        }
        self.holds.disk = None;
        let Some(turn) = self.unlogged.take() else { return };
        if Some(self.history.head()) == self.last_tick {
            self.phase = Phase::Sealed;
        }
        self.history.push(&turn, self.log.length());
        self.referee.forget_before(self.history.oldest());
        self.vouch();
        for seat in self.seats.values_mut() {
            seat.seal();
        }
        self.tally.turns += 1;
    }

    fn seal(&mut self, now: Duration, due: Duration) {
        for seat in self.seats.values_mut() {
            if seat.occupant.ready {
                seat.admit(now, &mut self.open);
            }
            seat.close_turn();
        }
        if Some(self.history.head()) == self.last_tick {
            self.open.last_tick();
        }
        self.log.turn(self.unlogged.insert(self.open.seal()));
        self.tally.lateness = self.tally.lateness.max(now - due);
        self.phase = Phase::Running(due + self.speed.period());
        self.write_log(now);
    }

    fn close_if_done(&mut self, now: Duration) {
        let isolated_since = self.spare.as_ref().and_then(|spare| spare.isolated_since);
        let why = match self.phase {
            Phase::Closed => return,
            Phase::Over(until) if self.holds.disk.is_none() && (now >= until || self.is_awaiting_nobody()) => {
                Refusal::new(RefusalKind::TooSlow, "the match ended, and this client did not catch up with it")
            }
            Phase::Over(_) => return,
            // A running match seals its last departure before it is given up.
            _ if self.abandon_at.is_some_and(|at| now >= at) && self.next_seal().is_none() => {
                Refusal::new(RefusalKind::Unavailable, "every player has left the match")
            }
            _ if isolated_since.is_some_and(|since| now >= since + self.terms.return_timeout) => Refusal::new(
                RefusalKind::Unavailable,
                "the relay has heard neither its spare nor enough of the players for too long, so it cannot end the match",
            ),
            _ if self.log.length() > self.terms.log_bytes => {
                let limit = self.terms.log_bytes as f64 / f64::from(1 << 20);
                Refusal::new(
                    RefusalKind::Unavailable,
                    format!("the match's log has reached the relay's limit of {limit} MiB"),
                )
            }
            _ => return,
        };
        if self.end.is_none() {
            tracing::info!(id = %self.match_id(), %why, "the match was given up");
        }
        // A spare that has been handed the match is not told that it is over.
        if !self.failover.is_handed_over {
            self.release_spare();
        }
        self.abort(&why);
    }

    fn is_awaiting_nobody(&self) -> bool {
        self.clients.is_empty() && self.seats.values().all(|seat| !(seat.is_missed && seat.is_kept))
    }

    fn drop_lapsed_clients(&mut self, now: Duration) {
        let last_sent = self.clients.values().map(|client| client.redundancy.last_sent()).max().unwrap_or_default();
        let pause = now.saturating_sub(last_sent);
        let was_held_up = last_sent > Duration::ZERO && pause > OWN_PAUSE;
        let head = self.history.head();
        let present = self.present();
        let has_ended = self.end.is_some();
        let mut lapsed = Vec::new();
        for client in self.clients.values_mut() {
            if was_held_up {
                client.excuse(pause);
            }
            let is_ready = client.seat.filter(|_| !has_ended).map(|seat| present.contains(seat));
            lapsed.extend(client.lapse(now, head, is_ready).map(|why| (client.id, why)));
        }
        for (client, why) in lapsed {
            self.dismiss(now, client, Parting::Refused(&why));
        }
    }
}
