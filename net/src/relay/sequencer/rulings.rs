//! What follows from the players' hashes: agreement, repair, or the match's end.

use std::time::Duration;

use intercut_sim::{StateHash, Tick};

use super::admission::Parting;
use super::{Phase, Sequencer};
use crate::limits::{LINGER, MAX_REPAIRS};
use crate::relay::ClientId;
use crate::relay::referee::Ruling;
use crate::wire::Down;
use crate::{Desync, MatchEnd, Refusal, RefusalKind};

/// How many desyncs are told again to a client who was away.
const REMEMBERED: usize = 8;

impl Sequencer {
    /// Acts on every tick whose hashes are all in. After a restart, the first player back must not decide alone.
    pub(super) fn take_rulings(&mut self, now: Duration) {
        while matches!(self.phase, Phase::Running(_) | Phase::Sealed) && self.holds.restart.is_none() {
            let Some(Ruling { tick, agreed, desync }) = self.referee.rule(self.present()) else { return };
            if let Some(desync) = desync {
                self.announce(now, desync);
            }
            let Some(vote) = agreed else { return self.finish(now, MatchEnd::Disputed { tick }) };
            self.log.hash(tick, vote.hash);
            if vote.is_last {
                self.finish(now, MatchEnd::Finished { tick, hash: vote.hash });
            }
        }
    }

    /// A client that is catching up differs from a hash that was agreed without it.
    pub(super) fn overrule(&mut self, now: Duration, id: ClientId, tick: Tick, [wrong, agreed]: [StateHash; 2]) {
        let Some(seat) = self.clients.get(&id).and_then(|client| client.seat) else {
            return self.repair(now, id, tick);
        };
        let players = self.present() | seat.into();
        let hashes = players.iter().map(|player| (player, if player == seat { wrong } else { agreed })).collect();
        self.announce(now, Desync { tick, hashes, outvoted: seat.into() });
    }

    pub(super) fn remember(&mut self, desync: Desync) {
        self.desyncs.truncate(REMEMBERED - 1);
        self.desyncs.push_front(desync);
    }

    fn announce(&mut self, now: Duration, desync: Desync) {
        tracing::warn!(id = %self.match_id(), tick = %desync.tick, outvoted = ?desync.outvoted, "the players' hashes differ");
        self.tally.desyncs += 1;
        self.log.desync(&desync);
        self.tell(&Down::Desync(desync.clone()), |client| client.has_begun);
        for player in desync.outvoted.iter() {
            self.referee.disregard(player);
            self.snapshot_store.distrust(player);
            if let Some(client) = self.client_in(player) {
                self.repair(now, client, desync.tick);
            }
        }
        self.remember(desync);
    }

    /// Sends a client off to come back for a snapshot, unless that has happened too often.
    fn repair(&mut self, now: Duration, id: ClientId, tick: Tick) {
        let Some(client) = self.clients.get_mut(&id) else { return };
        client.say(&Down::Diverged(tick), &mut self.outputs);
        let Some(seat) = client.seat.and_then(|seat| self.seats.get_mut(&seat)) else {
            return self.dismiss(now, id, Parting::Interlude);
        };
        if seat.repairs.spend(now, 1) {
            return self.dismiss(now, id, Parting::Interlude);
        }
        seat.barred_until = seat.repairs.ready_at();
        let message =
            format!("this client's game differs from the others' on tick {tick}, after {MAX_REPAIRS} repairs");
        self.dismiss(now, id, Parting::Refused(&Refusal::new(RefusalKind::Diverged, message)));
    }

    fn finish(&mut self, now: Duration, end: MatchEnd) {
        tracing::info!(id = %self.match_id(), ?end, "the match ended");
        self.log.end(end);
        self.end = Some(end);
        self.phase = Phase::Over(now + LINGER);
        self.unlogged = None;
        self.write_log(now);
        self.tell(&Down::End(end), |client| client.has_begun);
        self.serve_waiting(now);
    }
}
