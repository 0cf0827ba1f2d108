//! Where a client begins: from what it has, from a snapshot that players attest, or from the start.

use std::time::Duration;

use intercut_sim::{PlayerId, Tick, Ticks};

use super::{Phase, Sequencer};
use crate::keyframe::{Checkpoint, Keyframe, Packed, SnapshotDigest};
use crate::limits::{KEYFRAME_INTERVAL, LATEST_ATTESTED};
use crate::relay::ClientId;
use crate::relay::client::Plan;
use crate::wire::{Begin, Down, ResumeState, Source};

/// Up to this far behind, a client replays the turns, which keeps its log whole. A spectator also makes do with a
/// snapshot that is this old, so that no crowd of them keeps a player uploading.
const WORTH_REPLAYING: Ticks = Ticks::new(6 * KEYFRAME_INTERVAL.get());
/// How long a client whose state is wrong waits for a later one to be attested.
const REPAIR_PATIENCE: Duration = Duration::from_secs(15);

impl Sequencer {
    /// The newest of a client's places that is in this match's history, if it can go on from there.
    pub(super) fn own_checkpoint(&self, resume_state: &ResumeState) -> Option<Checkpoint> {
        // The log's hashes have no gaps, so the client must be able to report each that is not yet agreed.
        let is_sound = resume_state.diverged_on.is_none() && resume_state.oldest_hash <= self.referee.next();
        resume_state
            .checkpoints
            .iter()
            .copied()
            .find(|checkpoint| is_sound && self.history.checkpoint(checkpoint.next) == Some(*checkpoint))
    }

    pub(super) fn plan(&self, now: Duration, resume_state: ResumeState, seat: Option<PlayerId>) -> Plan {
        let own = self.own_checkpoint(&resume_state);
        let start = self.history.start().next;
        let worthwhile = match (resume_state.diverged_on, own) {
            (Some(tick), _) => tick.next(),
            (None, Some(own)) if own.next > start => own.next + WORTH_REPLAYING,
            _ => start.next(),
        };
        let age = if seat.is_some() { KEYFRAME_INTERVAL } else { WORTH_REPLAYING };
        let latest = self.snapshot_store.attested.map_or(0, |(digest, _)| digest.next.get());
        let fresh = Tick::new(latest.saturating_sub(age.get())).max(worthwhile);
        Plan { own, worthwhile, fresh, until: now + REPAIR_PATIENCE, resume_state }
    }

    /// Begins each client that has waited for all it can get, and asks a player for a snapshot for the rest.
    pub(super) fn serve_waiting(&mut self, now: Duration) {
        if let Some(late) = self.snapshot_store.fetch.as_ref().filter(|fetch| now >= fetch.deadline) {
            self.snapshot_store.distrust(late.from.1);
        }
        self.snapshot_store.stock.take_if(|stock| now >= stock.until);
        let waiting = self.clients.values().filter(|client| client.waiting.is_some());
        for id in waiting.map(|client| client.id).collect::<Vec<_>>() {
            self.review_attestations();
            let Some(plan) = self.clients.get_mut(&id).and_then(|client| client.waiting.take()) else { continue };
            let stocked = self.snapshot_store.stock.as_ref().map_or(Tick::ZERO, |stock| stock.next);
            let may_be_attested = plan.resume_state.diverged_on.is_some()
                && now < plan.until
                && self.present().len() >= 2
                && self.end.is_none();
            if stocked < plan.fresh && (self.fetch(now, plan.fresh) || (may_be_attested && stocked < plan.worthwhile)) {
                if let Some(client) = self.clients.get_mut(&id) {
                    client.waiting = Some(plan.clone());
                }
            } else {
                self.begin(now, id, &plan, self.history.checkpoint(stocked).filter(|_| stocked >= plan.worthwhile));
            }
        }
    }

    /// Players keep the latest attested snapshot, so that one who is left alone can still hand it on.
    pub(super) fn review_attestations(&mut self) {
        if let Some(next) = self.snapshot_store.review(self.referee.next(), self.present()) {
            self.tell(&Down::Keep(next), |client| client.seat.is_some());
        }
    }

    /// Asks for the attested snapshot, if the log is due a keyframe.
    pub(super) fn fetch_keyframe(&mut self, now: Duration) {
        if self.snapshot_store.attested.is_some_and(|(digest, _)| self.wants_keyframe(&digest)) {
            self.fetch(now, self.keyframes.due);
        }
    }

    /// Puts a snapshot that has come in the log, if that is due one.
    pub(super) fn log_keyframe(&mut self, digest: &SnapshotDigest, packed: Packed) {
        if let Some(checkpoint) = self.history.checkpoint(digest.next).filter(|_| self.wants_keyframe(digest)) {
            let keyframe = Keyframe { checkpoint, packed };
            self.keyframes.note(&keyframe);
            self.log.attested(&keyframe);
        }
    }

    fn wants_keyframe(&self, digest: &SnapshotDigest) -> bool {
        self.history.file().is_some_and(|file| file.is_kept())
            && self.keyframes.wants(digest, self.terms.log_bytes)
            && digest.next + LATEST_ATTESTED > self.history.head()
    }

    /// Whether a snapshot is on its way, or has now been asked for one from `oldest` on.
    fn fetch(&mut self, now: Duration, oldest: Tick) -> bool {
        let attested = self
            .snapshot_store
            .attested
            .filter(|(digest, _)| digest.next >= oldest && digest.length <= self.terms.snapshot_bytes);
        if let Some((digest, holders)) = attested.filter(|_| self.snapshot_store.fetch.is_none() && self.end.is_none())
        {
            // Whoever was heard from last is likely to have a link that works.
            let holding = self.clients.values_mut().filter_map(|client| Some((client.seat?, client)));
            let holding = holding.filter(|(seat, client)| holders.contains(*seat) && client.has_begun);
            if let Some((seat, client)) = holding.max_by_key(|(_, client)| client.last_heard) {
                client.say(&Down::Fetch(digest.next), &mut self.outputs);
                self.snapshot_store.start_fetch(now, (client.id, seat), digest);
            }
        }
        self.snapshot_store.fetch.is_some()
    }

    fn begin(&mut self, now: Duration, id: ClientId, plan: &Plan, snapshot: Option<Checkpoint>) {
        let can_follow = self.clients.get(&id).is_some_and(|client| client.can_follow);
        let (pace, start) = (self.pace(can_follow), self.history.start());
        let Some(client) = self.clients.get_mut(&id) else { return };
        let (source, checkpoint, wants_hash) = match (snapshot.zip(self.snapshot_store.stock.as_ref()), plan.own) {
            (Some((checkpoint, stock)), _) => {
                client.feed.push_bulk(&stock.frames, &mut self.outputs);
                self.tally.snapshots += 1;
                (Source::Snapshot, checkpoint, checkpoint.next)
            }
            (None, Some(own)) => (Source::Own, own, own.next.min(plan.resume_state.unacknowledged_hash)),
            (None, None) => (Source::Setup, start, start.next),
        };
        let seat = client.seat.and_then(|seat| self.seats.get(&seat));
        let begin = Begin {
            source,
            checkpoint,
            head: self.history.head(),
            wants_hash: wants_hash.min(self.referee.next()).max(start.next),
            commands_sealed: seat.map_or(0, |seat| seat.sealed),
            commands_received: seat.map_or(0, |seat| seat.received()),
        };
        client.begin(now, &begin, &mut self.outputs);
        client.say(&pace, &mut self.outputs);
        let is_news =
            |tick: Tick| tick + KEYFRAME_INTERVAL >= begin.wants_hash || Some(tick) == self.end.map(|end| end.tick());
        for desync in self.desyncs.iter().filter(|desync| is_news(desync.tick)) {
            client.say(&Down::Desync(desync.clone()), &mut self.outputs);
        }
        if let Some(end) = self.end {
            client.say(&Down::End(end), &mut self.outputs);
        }
        if !matches!(self.phase, Phase::Lobby(_)) {
            client.send_turns(now, true, &self.history, begin.commands_sealed, &mut self.outputs);
        }
    }
}
