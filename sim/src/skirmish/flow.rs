//! Shortest paths: one field of distances for each goal, shared by every unit that heads there.
//!
//! A field is filled only as far as it has been asked. True distances do not depend on how far that is,
//! so a cold cache gives the same paths as a warm one.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::tiles::{Tile, Tiles};

const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;
/// The extra cost of a tile beside a wall, which keeps paths off corners where there is room.
const CRAMPED: u32 = 3;
/// More than the dearest step, so that pending distances never share a bucket.
const BUCKETS: usize = 16;
/// The memory that fields may hold before the one unused for longest is dropped.
const BUDGET_BYTES: usize = 192 << 20;

#[derive(Default)]
pub(super) struct Flows {
    fields: BTreeMap<Tile, Field>,
    uses: u64,
}

/// Dijkstra's search from a goal, which can stop and go on.
pub(super) struct Field {
    distances: Vec<u32>,
    pending: [Vec<Tile>; BUCKETS],
    /// Every distance below this is final.
    frontier: u32,
    last_use: u64,
}

impl Flows {
    pub(super) fn toward(&mut self, goal: Tile, tiles: &Tiles) -> &mut Field {
        let is_full = self.fields.len() * tiles.count() * size_of::<u32>() > BUDGET_BYTES;
        if is_full && !self.fields.contains_key(&goal) {
            let stalest = self.fields.values().map(|field| field.last_use).min();
            self.fields.retain(|_, field| Some(field.last_use) != stalest);
        }
        self.uses += 1;
        let field = self.fields.entry(goal).or_insert_with(|| Field::new(goal, tiles));
        field.last_use = self.uses;
        field
    }
}

impl Field {
    fn new(goal: Tile, tiles: &Tiles) -> Self {
        let distances = alloc::vec![u32::MAX; tiles.count()];
        let mut field = Self { distances, pending: Default::default(), frontier: 0, last_use: 0 };
        if tiles.is_open(goal) {
            field.distances[goal.index()] = 0;
            field.pending[0].push(goal);
        }
        field
    }

    /// The next tile on a shortest path from `from`. There is none at the goal, or cut off from it.
    pub(super) fn next(&mut self, from: Tile, tiles: &Tiles) -> Option<Tile> {
        while tiles.is_open(from) && self.distances[from.index()] >= self.frontier {
            self.expand(tiles)?;
        }
        let distance =
            self.distances.get(from.index()).filter(|_| tiles.is_open(from))?.checked_sub(toll(from, tiles))?;
        steps(from, tiles)
            .find(|(to, cost)| distance.checked_sub(*cost) == Some(self.distances[to.index()]))
            .map(|step| step.0)
    }

    fn expand(&mut self, tiles: &Tiles) -> Option<()> {
        self.pending.iter().find(|bucket| !bucket.is_empty())?;
        while let Some(tile) = self.pending[self.frontier as usize % BUCKETS].pop() {
            if self.distances[tile.index()] != self.frontier {
                continue;
            }
            for (to, cost) in steps(tile, tiles) {
                let distance = self.frontier + cost + toll(to, tiles);
                if distance < self.distances[to.index()] {
                    self.distances[to.index()] = distance;
                    self.pending[distance as usize % BUCKETS].push(to);
                }
            }
        }
        self.frontier += 1;
        Some(())
    }
}

fn toll(tile: Tile, tiles: &Tiles) -> u32 {
    if tiles.clearance(tile) == 1 { CRAMPED } else { 0 }
}

/// The open neighbours of an open tile, and the cost to each. No step cuts a corner.
#[inline]
fn steps(from: Tile, tiles: &Tiles) -> impl Iterator<Item = (Tile, u32)> {
    let south = tiles.stride();
    let in_the_open = tiles.clearance(from) > 1;
    let moves = [(1, 0), (-1, 0), (0, south), (0, -south), (1, south), (1, -south), (-1, south), (-1, -south)];
    moves
        .into_iter()
        .filter(move |&(x, z)| in_the_open || [x, z, x + z].into_iter().all(|by| tiles.is_open(from.shifted(by))))
        .map(move |(x, z)| (from.shifted(x + z), if x == 0 || z == 0 { STRAIGHT } else { DIAGONAL }))
}
