//! Where a unit can stand, and what it can walk to in a straight line.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::narrow::{Fx32, Vec32};
use super::{Map, Region, Solid};
use crate::{Fx, FxVec2, Heading};

/// How near a unit's middle comes to a solid tile. Every kind fits a corridor one tile wide.
const WALL_GAP: Fx = Fx::ratio(35, 100);
/// A line needs less room than a unit, so that one who touches a wall can still see along it.
const LINE_GAP: Fx = Fx::ratio(24, 100);
/// Half a tile, less the depth to which a prop may reach into it without making it solid.
const TILE_CORE: Fx = Fx::ratio(4, 10);

/// How many tiles round an unreachable goal are searched. It bounds what one order can cost.
const SEARCH_RADIUS: i32 = 24;

/// A tile's index, row by row, in a grid that has a border of solid tiles round the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Tile(pub(super) u32);

impl Tile {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn shifted(self, by: i32) -> Self {
        Self(self.0.wrapping_add_signed(by))
    }
}

/// A set of open tiles that are joined to each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Island(u32);

const NO_ISLAND: Island = Island(0);

pub(super) struct Tiles {
    width: i32,
    height: i32,
    /// King's moves to the nearest solid tile: 0 on one.
    clearance: Vec<u8>,
    islands: Vec<Island>,
    /// A tile of each island, for when a search for a nearer one gives up.
    samples: Vec<Tile>,
}

impl Tiles {
    pub(super) fn new(map: &Map) -> Self {
        let [width, height] = map.size.map(i32::from);
        let count = ((width + 2) * (height + 2)) as usize;
        let clearance = alloc::vec![0; count];
        let islands = alloc::vec![NO_ISLAND; count];
        let mut tiles = Self { width, height, clearance, islands, samples: Vec::new() };
        for row in 0..height {
            let first = tiles.tile(0, row).index();
            tiles.clearance[first..first + width as usize].fill(u8::MAX);
        }
        for prop in &map.props {
            for solid in prop.solids().filter(|solid| solid.bottom == Fx::ZERO) {
                tiles.block(&solid, prop.heading);
            }
        }
        tiles.measure_clearance();
        tiles.find_islands();
        tiles
    }

    pub(super) fn count(&self) -> usize {
        self.clearance.len()
    }

    /// The difference in index between a tile and the one south of it.
    pub(super) fn stride(&self) -> i32 {
        self.width + 2
    }

    /// The tile under `at`. Everywhere off the map is the border.
    #[inline]
    pub(super) fn under(&self, at: Vec32) -> Tile {
        let within = |value: Fx32, size: i32| value.floor().max(-1).min(size);
        self.tile(within(at.x, self.width), within(at.z, self.height))
    }

    pub(super) fn middle(&self, tile: Tile) -> FxVec2 {
        let column = tile.0 as i32 % self.stride() - 1;
        let row = tile.0 as i32 / self.stride() - 1;
        FxVec2::from_ints(column, row) + FxVec2::new(Fx::HALF, Fx::HALF)
    }

    #[inline]
    pub(super) fn clearance(&self, tile: Tile) -> u8 {
        self.clearance.get(tile.index()).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn is_open(&self, tile: Tile) -> bool {
        self.clearance(tile) > 0
    }

    pub(super) fn island(&self, tile: Tile) -> Option<Island> {
        self.islands.get(tile.index()).copied().filter(|island| *island != NO_ISLAND)
    }

    /// Whether a unit can stand exactly here.
    pub(super) fn has_room(&self, at: FxVec2) -> bool {
        self.settle(Vec32::of(at)) == Some(Vec32::of(at))
    }

    /// `at`, eased away from the solid tiles that it touches. There is no such place inside one.
    #[inline]
    pub(super) fn settle(&self, at: Vec32) -> Option<Vec32> {
        match self.clearance(self.under(at)) {
            0 => None,
            1 => Some(Vec32::of(self.ease_off_walls(at.wide()))),
            _ => Some(at),
        }
    }

    /// Whether a unit can walk straight from one place to the other.
    pub(super) fn is_clear(&self, from: Vec32, to: Vec32) -> bool {
        let (direction, gap) = ((to - from).direction(), Fx32::of(LINE_GAP));
        let is_blocked = |at: Vec32, clearance: u8| {
            let corners = [(gap, gap), (gap, -gap), (-gap, gap), (-gap, -gap)];
            clearance <= 1 && corners.into_iter().any(|(x, z)| !self.is_open(self.under(at + Vec32 { x, z })))
        };
        let mut at = from;
        loop {
            let clearance = self.clearance(self.under(at));
            if is_blocked(at, clearance) {
                return false;
            }
            let stride = (Fx32::of((i32::from(clearance) - 1).into()) - gap).max(gap);
            if (to - at).dot(direction) <= stride {
                return !is_blocked(to, self.clearance(self.under(to)));
            }
            at += direction * stride;
        }
    }

    /// The place nearest to `at` where a unit can stand, on `island` if one is given.
    pub(super) fn nearest_place(&self, at: FxVec2, island: Option<Island>) -> Option<FxVec2> {
        let suits = |tile: &Tile| self.island(*tile).is_some_and(|found| island.is_none_or(|wanted| wanted == found));
        let inside = |value: Fx, size: i32| value.clamp(WALL_GAP, Fx::from_int(size) - WALL_GAP);
        let at = FxVec2::new(inside(at.x, self.width), inside(at.z, self.height));
        if suits(&self.under(Vec32::of(at))) {
            return self.settle(Vec32::of(at)).map(Vec32::wide);
        }
        let sample = *self.samples.get(island.map_or(0, |island| island.0 as usize - 1))?;
        let (column, row) = (at.x.floor() as i32, at.z.floor() as i32);
        let nearest = (1..=SEARCH_RADIUS).find_map(|radius| {
            let on_map = ring(radius).map(|(x, z)| (column + x, row + z));
            let on_map = on_map.filter(|(x, z)| (0..self.width).contains(x) && (0..self.height).contains(z));
            on_map
                .map(|(x, z)| self.tile(x, z))
                .filter(suits)
                .min_by_key(|tile| (self.middle(*tile) - at).length_squared())
        });
        // Further off, the first tile that suits on the way to the island will do.
        let way = self.middle(sample) - at;
        let mut on_the_way =
            (1..way.length().floor() as i32).map(|tiles| self.under(Vec32::of(at + way.with_length(tiles.into()))));
        Some(self.middle(nearest.or_else(|| on_the_way.find(suits)).unwrap_or(sample)))
    }

    #[inline]
    fn tile(&self, column: i32, row: i32) -> Tile {
        Tile(((row + 1) * self.stride() + column + 1) as u32)
    }

    fn ease_off_walls(&self, mut at: FxVec2) -> FxVec2 {
        // Faces first: a unit eased off a straight wall no longer touches the corners of its tiles.
        let faces = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, z)| at + FxVec2::from_ints(x, z) * WALL_GAP);
        for probe in faces.into_iter().chain(corners(at, WALL_GAP)) {
            let tile = self.under(Vec32::of(probe));
            if self.is_open(tile) {
                continue;
            }
            let away = beyond_square(at - self.middle(tile), Fx::HALF);
            if away.length() < WALL_GAP {
                at += away.with_length(WALL_GAP) - away;
            }
        }
        at
    }

    fn block(&mut self, solid: &Solid, heading: Heading) {
        let forward = heading.direction();
        let slack = TILE_CORE * (forward.x.abs() + forward.z.abs());
        let wide = solid.half_width;
        let deep = solid.half_depth.unwrap_or(Fx::ZERO);
        let extent = match solid.half_depth {
            Some(_) => FxVec2::new(
                wide * forward.z.abs() + deep * forward.x.abs(),
                wide * forward.x.abs() + deep * forward.z.abs(),
            ),
            None => FxVec2::new(wide, wide),
        };
        let bounds = Region { from: solid.at - extent, to: solid.at + extent };
        for row in bounds.from.z.floor().max(0)..=bounds.to.z.floor().min(i64::from(self.height) - 1) {
            for column in bounds.from.x.floor().max(0)..=bounds.to.x.floor().min(i64::from(self.width) - 1) {
                let tile = self.tile(column as i32, row as i32);
                let offset = self.middle(tile) - solid.at;
                let covered = match solid.half_depth {
                    Some(_) => {
                        bounds.grown(TILE_CORE).contains(self.middle(tile))
                            && offset.dot(forward).abs() < deep + slack
                            && offset.dot(forward.turned_right()).abs() < wide + slack
                    }
                    None => beyond_square(offset, TILE_CORE).length() < wide,
                };
                if covered {
                    self.clearance[tile.index()] = 0;
                }
            }
        }
    }

    fn measure_clearance(&mut self) {
        let stride = self.stride() as isize;
        let inner = stride as usize + 1..self.count() - stride as usize - 1;
        let mut relax = |index: usize, sign: isize| {
            let neighbours =
                [1, stride - 1, stride, stride + 1].map(|by| self.clearance[index.wrapping_add_signed(by * sign)]);
            let least = neighbours.into_iter().fold(u8::MAX, u8::min);
            self.clearance[index] = self.clearance[index].min(least.saturating_add(1));
        };
        for index in inner.clone() {
            relax(index, -1);
        }
        for index in inner.rev() {
            relax(index, 1);
        }
    }

    fn find_islands(&mut self) {
        let mut frontier = Vec::new();
        for seed in (0..self.count() as u32).map(Tile) {
            if !self.is_open(seed) || self.island(seed).is_some() {
                continue;
            }
            self.samples.push(seed);
            let island = Island(self.samples.len() as u32);
            self.islands[seed.index()] = island;
            frontier.push(seed);
            while let Some(tile) = frontier.pop() {
                for next in [1, -1, self.stride(), -self.stride()].map(|by| tile.shifted(by)) {
                    if self.is_open(next) && self.island(next).is_none() {
                        self.islands[next.index()] = island;
                        frontier.push(next);
                    }
                }
            }
        }
    }
}

/// The offsets that lie exactly `radius` king's moves from the origin, for a radius of 1 or more.
pub(super) fn ring(radius: i32) -> impl Iterator<Item = (i32, i32)> {
    (-radius..radius).flat_map(move |along| [(along, -radius), (radius, along), (-along, radius), (-radius, -along)])
}

fn corners(at: FxVec2, gap: Fx) -> [FxVec2; 4] {
    [(gap, gap), (gap, -gap), (-gap, gap), (-gap, -gap)].map(|(x, z)| at + FxVec2::new(x, z))
}

/// The part of `offset` that lies outside a square round the origin.
fn beyond_square(offset: FxVec2, half: Fx) -> FxVec2 {
    offset - FxVec2::new(offset.x.clamp(-half, half), offset.z.clamp(-half, half))
}
