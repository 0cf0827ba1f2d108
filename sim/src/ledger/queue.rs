//! The playings that wait their turn.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{PlayerSet, Playing, Tick};

/// What engine rules 2 add to a ledger.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Queue {
    /// For lotteries.
    pub(super) seed: u64,
    /// The highest priority first.
    pub(super) waiting: Vec<Playing>,
    /// The tick on which the game had its result.
    pub(super) result_on: Option<Tick>,
}

impl Queue {
    /// Where a new playing of this priority goes: behind all that are as urgent.
    pub(super) fn place_for(&self, priority: i32) -> usize {
        self.waiting.iter().take_while(|other| other.priority() >= priority).count()
    }

    /// The players for whom something waits ahead of this place.
    pub(super) fn awaited_before(&self, place: usize) -> PlayerSet {
        self.waiting[..place].iter().fold(PlayerSet::EMPTY, |all, playing| all | playing.audience)
    }

    /// Takes the first playing whose way is free. `busy` are the players who are in an active one.
    pub(super) fn take_next(&mut self, mut busy: PlayerSet) -> Option<Playing> {
        let index = self.waiting.iter().position(|playing| {
            let is_free = (playing.audience & busy).is_empty();
            busy = busy | playing.audience;
            is_free
        })?;
        Some(self.waiting.remove(index))
    }

    /// Takes back a playing that was interrupted, as the first of its priority.
    pub(super) fn put_back(&mut self, playing: Playing) {
        let place = self.waiting.iter().take_while(|other| other.priority() > playing.priority()).count();
        self.waiting.insert(place, playing);
    }
}
