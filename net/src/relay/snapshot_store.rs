//! The snapshots that players vouch for, and the one that the relay holds for joiners.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{PlayerId, PlayerSet, Tick};

use super::ClientId;
use super::feed::Frame;
use crate::bytes::Parsed;
use crate::keyframe::{Delivery, Packed, SnapshotDigest};
use crate::limits::SLOWEST_SNAPSHOT;
use crate::wire::{Down, MAX_CHECKPOINTS};

/// How long a player has to start sending a snapshot, and how long one that nobody takes is kept.
const PATIENCE: Duration = Duration::from_secs(3);
const KEPT_FOR: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct SnapshotStore {
    /// Each seat's latest attestations.
    claims: [VecDeque<SnapshotDigest>; MAX_PLAYERS],
    /// The latest snapshot that enough players attest, and those of them who may still have it.
    pub(super) attested: Option<(SnapshotDigest, PlayerSet)>,
    pub(super) fetch: Option<Fetch>,
    pub(super) stock: Option<Stock>,
}

/// A snapshot that is coming from a player.
pub(super) struct Fetch {
    pub(super) from: (ClientId, PlayerId),
    pub(super) deadline: Duration,
    delivery: Delivery,
    frames: Vec<Frame>,
}

pub(super) struct Stock {
    pub(super) next: Tick,
    pub(super) frames: Vec<Frame>,
    pub(super) until: Duration,
}

impl SnapshotStore {
    pub(super) fn attest(&mut self, seat: PlayerId, digest: SnapshotDigest) {
        let claims = &mut self.claims[seat.index()];
        claims.retain(|claim| claim.next != digest.next);
        claims.truncate(MAX_CHECKPOINTS - 1);
        claims.push_front(digest);
    }

    /// Finds the latest snapshot of an agreed tick that most attest of those who could. One is enough only if they are
    /// playing alone, when the agreed hashes are theirs too. It gives its tick if that is news.
    pub(super) fn review(&mut self, agreed: Tick, voters: PlayerSet) -> Option<Tick> {
        let holding = |suits: &dyn Fn(&SnapshotDigest) -> bool| -> PlayerSet {
            PlayerSet::ALL.iter().filter(|seat| self.claims[seat.index()].iter().any(suits)).collect()
        };
        let is_newer = |digest: &&SnapshotDigest| {
            digest.next <= agreed && self.attested.is_none_or(|(it, _)| digest.next >= it.next)
        };
        let backed = self.claims.iter().flatten().filter(is_newer).filter_map(|digest| {
            let backers = holding(&|it| it == digest);
            let cast = holding(&|it| it.next == digest.next);
            ((backers.len() >= 2 || backers == voters) && 2 * backers.len() > (cast | voters).len())
                .then_some((*digest, backers))
        });
        let best = backed.max_by_key(|(digest, _)| digest.next)?;
        (self.attested.replace(best).map(|(digest, _)| digest) != Some(best.0)).then_some(best.0.next)
    }

    /// Takes back all that a seat has attested, as they have not got it or cannot be trusted.
    pub(super) fn distrust(&mut self, seat: PlayerId) {
        self.claims[seat.index()].clear();
        if let Some((_, holders)) = &mut self.attested {
            holders.remove(seat);
        }
        self.fetch.take_if(|fetch| fetch.from.1 == seat);
    }

    pub(super) fn start_fetch(&mut self, now: Duration, from: (ClientId, PlayerId), digest: SnapshotDigest) {
        let deadline = now + PATIENCE + Duration::from_secs(digest.length as u64) / SLOWEST_SNAPSHOT;
        let frames = vec![Down::Snapshot(digest).encode().into()];
        self.fetch = Some(Fetch { from, deadline, delivery: Delivery::new(digest), frames });
    }

    /// Gives the snapshot once it is whole. A piece that is no longer wanted is passed over: the player cannot have known.
    pub(super) fn take_piece(
        &mut self,
        now: Duration,
        from: ClientId,
        next: Tick,
        piece: &[u8],
    ) -> Parsed<Option<(SnapshotDigest, Packed)>> {
        let Some(fetch) = self.fetch.as_mut().filter(|it| (it.from.0, it.delivery.digest.next) == (from, next)) else {
            return Ok(None);
        };
        fetch.frames.push(Down::Piece(piece).encode().into());
        let whole = fetch.delivery.add(piece)?.map(|packed| (fetch.delivery.digest, packed));
        if whole.is_some() {
            self.stock = self.fetch.take().map(|fetch| Stock { next, frames: fetch.frames, until: now + KEPT_FOR });
        }
        Ok(whole)
    }
}
