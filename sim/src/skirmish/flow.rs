//! Shortest paths: one field of distances for each goal, shared by every unit that heads there, for as long as any does.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::field::Field;
use super::tiles::{Tile, Tiles};
use crate::{TICKS_PER_SECOND, Tick, Ticks};

/// A field that nobody has asked for this long is dropped. A walker asks every few seconds.
const KEPT_FOR: Ticks = Ticks::new(20 * TICKS_PER_SECOND);
/// The memory that fields may hold while they are all in use. Past it, some are worked out again and again.
const BUDGET_BYTES: usize = 192 << 20;

#[derive(Default)]
pub(super) struct Flows {
    /// By their goals.
    fields: BTreeMap<Tile, Kept>,
    bytes: usize,
    now: Tick,
}

struct Kept {
    field: Field,
    bytes: usize,
    last_use: Tick,
}

impl Flows {
    pub(super) fn begin_tick(&mut self, now: Tick) {
        self.now = now;
        if now.get().is_multiple_of(TICKS_PER_SECOND) {
            self.fields.retain(|_, kept| now < kept.last_use + KEPT_FOR);
            self.bytes = self.fields.values().map(|kept| kept.bytes).sum();
        }
    }

    /// Fills `path` with the tiles that follow its first on a shortest path to `goal`, and says how many there are. There
    /// are none at the goal, or cut off from it.
    pub(super) fn trace(&mut self, goal: Tile, path: &mut [Tile], tiles: &Tiles) -> usize {
        let new = || Kept { field: Field::new(goal, path[0], tiles), bytes: 0, last_use: Tick::ZERO };
        let kept = self.fields.entry(goal).or_insert_with(new);
        let length = kept.field.trace(path, tiles);
        kept.last_use = self.now;
        self.bytes -= kept.bytes;
        kept.bytes = kept.field.bytes();
        self.bytes += kept.bytes;
        if self.bytes > BUDGET_BYTES {
            self.make_room();
        }
        length
    }

    /// Drops the fields that were used longest ago. It frees an eighth of the budget, so that it is seldom needed.
    fn make_room(&mut self) {
        let mut by_age: Vec<_> = self.fields.iter().map(|(goal, kept)| (kept.last_use, *goal)).collect();
        by_age.sort_unstable();
        for (_, goal) in by_age {
            if self.bytes <= BUDGET_BYTES / 8 * 7 {
                break;
            }
            self.bytes -= self.fields.remove(&goal).map_or(0, |kept| kept.bytes);
        }
    }
}
