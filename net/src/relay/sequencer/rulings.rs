//! What follows from the players' hashes: agreement, repair, or the match's end.

use std::time::Duration;

use intercut_sim::{StateHash, Tick};

use super::admission::Parting;
use super::{Phase, Sequencer};
use crate::failover::{FailoverRecord, FailoverState};
use crate::limits::{LINGER, MAX_REPAIRS};
use crate::relay::ClientId;
use crate::relay::mirror::SYNC_POLL;
use crate::relay::recovery::REMEMBERED_DESYNCS;
use crate::relay::referee::Ruling;
use crate::wire::Down;
use crate::{Desync, MatchEnd, Refusal, RefusalKind};

impl Sequencer {
    /// Acts on every tick whose hashes are all in. After a restart, the first player back must not decide alone.
    pub(super) fn take_rulings(&mut self, now: Duration) {
        while matches!(self.phase, Phase::Running(_) | Phase::Sealed)
            && self.holds.restart.is_none()
            && !self.failover.is_handed_over
            && self.ruled_ending().is_none()
        {
            let Some(Ruling { tick, agreed, desync }) = self.referee.rule(self.present()) else {
                if let Some(end) = self.forgotten_end() {
                    self.conclude(now, end);
                }
                break;
            };
            if let Some(desync) = desync {
                self.announce(now, desync);
            }
            let Some(vote) = agreed else { return self.conclude(now, MatchEnd::Disputed { tick }) };
            self.log.hash(tick, vote.hash);
            if vote.is_last {
                self.conclude(now, MatchEnd::Finished { tick, hash: vote.hash });
            }
        }
        self.declare_end(now);
    }

    /// A power cut can keep the last tick's hash in the log, and take the end that followed it. Every player then says that
    /// the game finished on the latest agreed tick.
    fn forgotten_end(&self) -> Option<MatchEnd> {
        let present = self.present();
        let mut players = self.clients.values().filter(|client| client.seat.is_some_and(|seat| present.contains(seat)));
        let all_say_so =
            !present.is_empty() && players.all(|client| client.finished_before == Some(self.referee.next()));
        self.referee.latest().filter(|_| all_say_so).map(|(tick, hash)| MatchEnd::Finished { tick, hash })
    }

    /// The hashes give the match this end. If it has or had a spare, that is first only proposed.
    fn conclude(&mut self, now: Duration, end: MatchEnd) {
        let FailoverState { ending, has_resigned, is_taken_over, .. } = self.failover;
        if ending.is_some() || !(self.spare.is_some() || has_resigned || is_taken_over) {
            // The first relay may already have told some players the end that it proposed.
            return self.finish(now, ending.unwrap_or(end));
        }
        self.phase = Phase::Sealed;
        self.unlogged = None;
        self.record(now, FailoverRecord::Ending(end));
    }

    /// The proposed end, once the log has every hash that leads to it.
    fn ruled_ending(&self) -> Option<MatchEnd> {
        self.failover.ending.filter(|end| match end {
            MatchEnd::Finished { tick, .. } => self.referee.next() > *tick,
            MatchEnd::Disputed { tick } => self.referee.next() >= *tick,
        })
    }

    /// Declares the proposed end, once no other relay can declare another.
    pub(super) fn declare_end(&mut self, now: Duration) {
        let ending = self.ruled_ending().filter(|_| self.phase == Phase::Sealed);
        self.holds.sync = ending.filter(|_| self.spare.is_none() && !self.may_end()).map(|_| now + SYNC_POLL);
        if let Some(end) = ending.filter(|_| self.may_end()) {
            self.finish(now, end);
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
        self.desyncs.truncate(REMEMBERED_DESYNCS - 1);
        self.desyncs.push_front(desync);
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
