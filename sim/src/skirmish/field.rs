//! The distances to one goal, as far as they have been asked for.
//!
//! It is an A* search from the goal toward whoever asked first, which can stop and go on. A tile's true distance does not
//! depend on how far the search has got or where it was aimed, so a cold cache gives the same paths as a warm one.

use alloc::vec::Vec;
use core::ops::ControlFlow::{self, Break, Continue};

use super::tiles::{Tile, Tiles};

const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;
/// The extra cost of a tile beside a wall, which keeps paths off corners where there is room.
const CRAMPED: u32 = 3;
/// More than one step can add to an estimate, which is its cost and a diagonal, so that pending estimates never share a
/// bucket.
const BUCKETS: usize = 32;
/// Cells are kept in pages of so many tiles of a row, and only where the search has been.
const PAGE: usize = 32;
/// East and south. Of several steps that are equally good, the first is taken.
const MOVES: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

/// What the search knows of a tile. Distances that are compared never differ by 32, so six bits of each are enough.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Cell(u8);

impl Cell {
    const DISTANCE: u8 = 0x3f;
    const REACHED: u8 = 0x40;
    const SETTLED: u8 = 0x80;

    fn reached_at(distance: u32) -> Self {
        Self(Self::REACHED | (distance as u8 & Self::DISTANCE))
    }

    /// Whether its distance is final.
    fn is_settled(self) -> bool {
        self.0 & Self::SETTLED != 0
    }

    fn is_improved_by(self, distance: u32) -> bool {
        let gain = self.0.wrapping_sub(distance as u8) & Self::DISTANCE;
        self.0 & Self::REACHED == 0 || (1..=Self::DISTANCE / 2).contains(&gain)
    }

    /// A settled cell that is so much nearer to the goal than this one.
    fn nearer_by(self, by: u32) -> Self {
        Self(Self::SETTLED | Self::reached_at(u32::from(self.0).wrapping_sub(by)).0)
    }
}

pub(super) struct Field {
    /// Each page's index in `pages`. All that are untouched share the first, which stays blank.
    directory: Vec<u16>,
    pages: Vec<[Cell; PAGE]>,
    /// The column and the row that the search heads for.
    aim: [i32; 2],
    /// The tiles that have been reached, by their estimate: their distance, and the least that is left to the aim.
    pending: [Vec<Tile>; BUCKETS],
    /// Every tile with an estimate below this is settled.
    frontier: u32,
}

impl Field {
    pub(super) fn new(goal: Tile, aim: Tile, tiles: &Tiles) -> Self {
        let mut field = Self {
            directory: alloc::vec![0; tiles.count().div_ceil(PAGE)],
            pages: alloc::vec![[Cell::default(); PAGE]],
            aim: place_of(aim, tiles),
            pending: Default::default(),
            frontier: 0,
        };
        if tiles.is_open(goal) {
            field.frontier = field.least_left(place_of(goal, tiles));
            field.reach(goal, 0, field.frontier);
        }
        field
    }

    /// The memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        let pending: usize = self.pending.iter().map(Vec::capacity).sum();
        size_of::<Self>()
            + size_of_val(&self.directory[..])
            + self.pages.capacity() * PAGE
            + pending * size_of::<Tile>()
    }

    /// Fills `path` with the tiles that follow its first on a shortest path, and says how many there are. There are none
    /// at the goal, or cut off from it.
    pub(super) fn trace(&mut self, path: &mut [Tile], tiles: &Tiles) -> usize {
        // No tile on a shortest path has a higher estimate than its start, so all of them are settled once that is.
        while !self.cell(path[0]).is_settled() {
            if !tiles.is_open(path[0]) || self.pending.iter().all(Vec::is_empty) {
                return 0;
            }
            self.expand(tiles);
        }
        let (mut tile, mut cell) = (path[0], self.cell(path[0]));
        for (length, next) in path[1..].iter_mut().enumerate() {
            let here = cell.nearer_by(toll(tile, tiles));
            let found = steps(tile, tiles, |step| {
                cell = here.nearer_by(step.cost);
                if self.cell(step.to) == cell { Break(step.to) } else { Continue(()) }
            });
            let Break(to) = found else { return length };
            (tile, *next) = (to, to);
        }
        path.len() - 1
    }

    /// Settles every tile whose estimate is the frontier's. Taking the oldest first is faster.
    #[inline(never)]
    fn expand(&mut self, tiles: &Tiles) {
        let (bucket, mut taken) = (self.frontier as usize % BUCKETS, 0);
        while let Some(&tile) = self.pending[bucket].get(taken) {
            taken += 1;
            let cell = self.cell_mut(tile);
            if cell.is_settled() {
                continue;
            }
            cell.0 |= Cell::SETTLED;
            let [column, row] = place_of(tile, tiles);
            let here = self.frontier - self.least_left([column, row]);
            let _ = steps(tile, tiles, |Step { to, by: [east, south], cost }| {
                let cell = self.cell(to);
                if !cell.is_settled() {
                    let distance = here + cost + toll(to, tiles);
                    if cell.is_improved_by(distance) {
                        self.reach(to, distance, distance + self.least_left([column + east, row + south]));
                    }
                }
                Continue(())
            });
        }
        self.pending[bucket].clear();
        self.frontier += 1;
    }

    fn reach(&mut self, tile: Tile, distance: u32, estimate: u32) {
        *self.cell_mut(tile) = Cell::reached_at(distance);
        self.pending[estimate as usize % BUCKETS].push(tile);
    }

    /// The distance to the aim over open ground.
    fn least_left(&self, [column, row]: [i32; 2]) -> u32 {
        let (across, along) = (column.abs_diff(self.aim[0]), row.abs_diff(self.aim[1]));
        STRAIGHT * across.max(along) + (DIAGONAL - STRAIGHT) * across.min(along)
    }

    fn cell(&self, tile: Tile) -> Cell {
        self.pages[usize::from(self.directory[tile.index() / PAGE])][tile.index() % PAGE]
    }

    fn cell_mut(&mut self, tile: Tile) -> &mut Cell {
        const { assert!((super::MAX_MAP_SIDE as usize + 2).pow(2) / PAGE < u16::MAX as usize) };
        let page = &mut self.directory[tile.index() / PAGE];
        if *page == 0 {
            *page = self.pages.len() as u16;
            self.pages.push([Cell::default(); PAGE]);
        }
        &mut self.pages[usize::from(*page)][tile.index() % PAGE]
    }
}

fn place_of(tile: Tile, tiles: &Tiles) -> [i32; 2] {
    [tile.0 as i32 % tiles.stride(), tile.0 as i32 / tiles.stride()]
}

fn toll(tile: Tile, tiles: &Tiles) -> u32 {
    if tiles.clearance(tile) == 1 { CRAMPED } else { 0 }
}

struct Step {
    to: Tile,
    /// One of [`MOVES`].
    by: [i32; 2],
    cost: u32,
}

/// Visits the steps to the open neighbours of an open tile, until told to stop. None cuts a corner.
#[inline(always)]
fn steps(from: Tile, tiles: &Tiles, mut visit: impl FnMut(Step) -> ControlFlow<Tile>) -> ControlFlow<Tile> {
    let in_the_open = tiles.clearance(from) > 1;
    for by in &MOVES {
        let [x, z] = [by[0], by[1] * tiles.stride()];
        let is_open = |by: i32| tiles.is_open(from.shifted(by));
        if in_the_open || (is_open(x) && is_open(z) && is_open(x + z)) {
            let cost = if by[0] == 0 || by[1] == 0 { STRAIGHT } else { DIAGONAL };
            visit(Step { to: from.shifted(x + z), by: *by, cost })?;
        }
    }
    Continue(())
}
