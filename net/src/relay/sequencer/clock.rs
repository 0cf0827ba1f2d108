//! What time does to a match: its start, each seal, copies, heartbeats and timeouts.

use std::time::Duration;

use super::{Phase, Sequencer};
use crate::{Refusal, RefusalKind};

/// A timer that fires this late shows that the relay itself was held up.
const OWN_PAUSE: Duration = Duration::from_millis(500);

impl Sequencer {
    /// When to call [`handle_timeout`](Self::handle_timeout) next. Only a stream's bytes, an arrival or a
    /// closed connection can bring this forward.
    pub fn poll_timeout(&self) -> Option<Duration> {
        let own = match self.phase {
            Phase::Lobby(_) | Phase::Sealed if self.is_deserted() => Some(Duration::ZERO),
            Phase::Lobby(at) | Phase::Running(at) => Some(at),
            Phase::Sealed | Phase::Over(..) => None,
        };
        self.clients.values().map(|client| client.redundancy.due()).chain(own).min()
    }

    /// Does all that is due.
    pub fn handle_timeout(&mut self, now: Duration) {
        self.drop_lapsed_clients(now);
        if matches!(self.phase, Phase::Lobby(deadline) if now >= deadline) {
            self.start(now);
        }
        let head = self.history.head();
        // The clock is absolute: a late timer seals every turn that it missed.
        while let Phase::Running(due) = self.phase
            && due <= now
        {
            self.seal(now, due);
        }
        let news = self.history.head() > head;
        for client in self.clients.values_mut().filter(|client| news || now >= client.redundancy.due()) {
            let sealed = client.seat.and_then(|seat| self.seats.get(&seat)).map_or(0, |seat| seat.sealed);
            client.send_turns(now, news, &self.history, sealed, &mut self.outputs);
        }
        self.take_rulings(now);

        // A running match seals its last departure before it is given up.
        let can_end = news || matches!(self.phase, Phase::Lobby(_) | Phase::Sealed);
        if can_end && self.is_deserted() && !matches!(self.phase, Phase::Over(..)) {
            tracing::info!(id = %self.keys.id, "every player has left");
            self.abort(&Refusal::new(RefusalKind::Unavailable, "every player has left the match"));
        }
    }

    /// Seats that are not ready count as having left before tick 0.
    pub(super) fn start(&mut self, now: Duration) {
        tracing::info!(id = %self.keys.id, players = self.present().len(), "the match started");
        (self.humans - self.present()).iter().for_each(|absent| self.open.left(absent));
        self.phase = Phase::Running(now);
    }

    fn seal(&mut self, now: Duration, due: Duration) {
        for seat in self.seats.values_mut().filter(|seat| seat.occupant.ready) {
            seat.admit(now, &mut self.open);
        }
        let is_last = Some(self.history.head()) == self.last_tick;
        if is_last {
            self.open.last_tick();
        }
        let turn = self.open.seal();
        if self.write(|log| log.turn(&turn)) {
            self.history.push(&turn);
            self.seats.values_mut().for_each(|seat| seat.seal());
            self.phase = if is_last { Phase::Sealed } else { Phase::Running(due + self.period) };
        }
    }

    fn drop_lapsed_clients(&mut self, now: Duration) {
        let last_sent = self.clients.values().map(|client| client.redundancy.last_sent()).max().unwrap_or_default();
        let pause = now.saturating_sub(last_sent);
        let was_held_up = last_sent > Duration::ZERO && pause > OWN_PAUSE;
        let (head, present) = (self.history.head(), self.present());
        let mut lapsed = Vec::new();
        for client in self.clients.values_mut() {
            if was_held_up {
                client.excuse(pause);
            }
            let lapse = match self.phase {
                Phase::Over(_, until) if now >= until => Some(Refusal::new(
                    RefusalKind::TimedOut,
                    "the match ended, and this client did not catch up with it",
                )),
                Phase::Over(..) => client.lapse(now, head, false),
                _ => client.lapse(now, head, client.seat.is_some_and(|seat| present.contains(seat))),
            };
            lapsed.extend(lapse.map(|why| (client.id, why)));
        }
        for (client, why) in lapsed {
            self.dismiss(client, Some(&why));
        }
    }

    fn is_deserted(&self) -> bool {
        self.clients.values().all(|client| client.seat.is_none())
    }
}
