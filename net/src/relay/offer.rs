//! What a player brings to a spare: their vote, the turns that it lacks, and any end that they have pledged.

use intercut_sim::Tick;

use super::history::History;
use crate::MatchKeys;
use crate::failover::{Pledge, Voucher};
use crate::keyframe::Checkpoint;
use crate::wire::{Turned, Turns};

/// More than a match seals at its top speed while a spare waits for its first relay. It bounds the work on a false tail.
const MAX_TURNS: u32 = 1 << 18;

#[derive(Clone)]
pub(super) struct Offer {
    /// The turns after the spare's own, each as a run. Only a voucher or a pledge makes any of them believed.
    bytes: Vec<u8>,
    /// The tick after the last that its voucher covers.
    pub(super) vouched_end: Tick,
    pub(super) pledge: Option<Pledge>,
}

impl Offer {
    /// Turns that are false, cut or of a history that a power cut undid count as none.
    pub(super) fn new(bytes: Vec<u8>, turned: &Turned, history: &History, keys: &MatchKeys) -> Self {
        let mut offer = Self { bytes, vouched_end: history.head(), pledge: turned.pledge };
        if let Some((next, voucher)) = turned.voucher.filter(|(next, _)| *next > history.head())
            && offer.checkpoint(next, history).is_some_and(|place| Voucher::new(keys, &place) == voucher)
        {
            offer.vouched_end = next;
        }
        offer
    }

    /// Whether these turns, or the spare's own, are those that lead to a pledged end.
    pub(super) fn leads_to(&self, pledge: Pledge, history: &History, keys: &MatchKeys) -> bool {
        let after = self.checkpoint(pledge.end.tick().next(), history);
        after.is_some_and(|after| Pledge::new(keys, pledge.end, &after) == pledge)
    }

    /// Its turns from the spare's head up to a tick.
    pub(super) fn turns_until(&self, end: Tick, history: &History) -> impl Iterator<Item = &[u8]> {
        let count = end.get().saturating_sub(history.head().get());
        Turns::new(history.head(), &self.bytes).iter().map_while(Result::ok).take(count.min(MAX_TURNS) as usize)
    }

    fn checkpoint(&self, next: Tick, history: &History) -> Option<Checkpoint> {
        let mut checkpoint = history.checkpoint(next.min(history.head()))?;
        for turn in self.turns_until(next, history) {
            checkpoint.pass(turn);
        }
        (checkpoint.next == next).then_some(checkpoint)
    }
}
