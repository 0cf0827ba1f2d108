//! The snapshots that players vouch for, and the one that the relay holds for joiners.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{PlayerId, PlayerSet, Tick};

use super::ClientId;
use super::feed::Frame;
use crate::bytes::Parsed;
use crate::keyframe::{Delivery, Seal};
use crate::limits::SLOWEST_SNAPSHOT;
use crate::wire::{Down, MAX_PLACES};

/// How long a player has to start sending a snapshot, and how long one that nobody takes is kept.
const PATIENCE: Duration = Duration::from_secs(3);
const SHELF_LIFE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Depot {
    /// Each seat's latest attestations.
    claims: [VecDeque<Seal>; MAX_PLAYERS],
    /// The latest snapshot that enough players attest, and those of them who may still have it.
    pub(super) attested: Option<(Seal, PlayerSet)>,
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

impl Depot {
    pub(super) fn attest(&mut self, seat: PlayerId, seal: Seal) {
        let claims = &mut self.claims[seat.index()];
        claims.retain(|claim| claim.next != seal.next);
        claims.truncate(MAX_PLACES - 1);
        claims.push_front(seal);
    }

    /// Finds the latest snapshot of an agreed tick that two or more attest, who are also most of those who could. It
    /// gives its tick if that is news.
    pub(super) fn review(&mut self, agreed: Tick, voters: PlayerSet) -> Option<Tick> {
        let holding = |suits: &dyn Fn(&Seal) -> bool| -> PlayerSet {
            PlayerSet::ALL.iter().filter(|seat| self.claims[seat.index()].iter().any(suits)).collect()
        };
        let is_newer = |seal: &&Seal| seal.next <= agreed && self.attested.is_none_or(|(it, _)| seal.next >= it.next);
        let backed = self.claims.iter().flatten().filter(is_newer).filter_map(|seal| {
            let (backers, cast) = (holding(&|it| it == seal), holding(&|it| it.next == seal.next));
            (backers.len() >= 2 && 2 * backers.len() > (cast | voters).len()).then_some((*seal, backers))
        });
        let best = backed.max_by_key(|(seal, _)| seal.next)?;
        (self.attested.replace(best).map(|(seal, _)| seal) != Some(best.0)).then_some(best.0.next)
    }

    /// Takes back all that a seat has attested, as they have not got it or cannot be trusted.
    pub(super) fn distrust(&mut self, seat: PlayerId) {
        self.claims[seat.index()].clear();
        self.attested.iter_mut().for_each(|(_, holders)| holders.remove(seat));
        self.fetch.take_if(|fetch| fetch.from.1 == seat);
    }

    pub(super) fn start_fetch(&mut self, now: Duration, from: (ClientId, PlayerId), seal: Seal) {
        let deadline = now + PATIENCE + Duration::from_secs(seal.length as u64) / SLOWEST_SNAPSHOT;
        let frames = vec![Down::Snapshot(seal).encode().into()];
        self.fetch = Some(Fetch { from, deadline, delivery: Delivery::new(seal), frames });
    }

    /// A piece that is no longer wanted is passed over: the player cannot have known.
    pub(super) fn take_piece(&mut self, now: Duration, from: ClientId, next: Tick, piece: &[u8]) -> Parsed<()> {
        let Some(fetch) = self.fetch.as_mut().filter(|it| (it.from.0, it.delivery.seal.next) == (from, next)) else {
            return Ok(());
        };
        fetch.frames.push(Down::Piece(piece).encode().into());
        if fetch.delivery.add(piece)?.is_some() {
            self.stock = self.fetch.take().map(|fetch| Stock { next, frames: fetch.frames, until: now + SHELF_LIFE });
        }
        Ok(())
    }
}
