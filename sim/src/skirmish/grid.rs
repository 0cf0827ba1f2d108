//! Units sorted by tile, so that each looks only at its neighbours. It is rebuilt on every tick.

use alloc::vec::Vec;
use core::ops::Range;

use super::body::{Bodies, Body};
use super::narrow::{Fx32, Vec32};
use super::sieve::{LANES, Mesh, Sieve};
use super::{Region, Unit, UnitId, UnitKind};
use crate::PlayerSet;

/// The side of the squares that record whose units are about, as a power of two tiles.
const DISTRICT_BITS: u32 = 2;
/// Empty tiles round the grid, so that no search for neighbours leaves it.
const MARGIN: usize = 2;
/// The most bodies looked at in one row of tiles, for neighbours and for enemies. They keep a heap of units from
/// costing its square.
const NEIGHBOURS_IN_A_ROW: usize = 2 * LANES;
const ENEMIES_IN_A_ROW: usize = 6 * LANES;

/// The bodies that passed up to four tests of the sieve.
#[derive(Clone, Copy, Default)]
pub(super) struct Finds {
    bits: u64,
    /// The slot that each test began at. The last stays 0, which is nobody's.
    firsts: [u32; 5],
}

/// A block of the grid's tiles, with both ends included.
struct Window {
    west: usize,
    north: usize,
    east: usize,
    south: usize,
}

/// Where a unit is in the grid.
#[derive(Clone, Copy, Default)]
struct Entry {
    at: Vec32,
    tile: u32,
    slot: u32,
}

#[derive(Default)]
pub(super) struct Grid {
    /// The tiles that the grid covers: only those between the outermost units, and the margin.
    west: i32,
    north: i32,
    columns: usize,
    rows: usize,
    /// The slot of each tile's first body, and one more for the end of the last.
    starts: Vec<u32>,
    bodies: Vec<Body>,
    sieve: Sieve,
    districts: Vec<PlayerSet>,
    /// By unit: its id, its entry, and its place as the tick began.
    ids: Vec<UnitId>,
    entries: Vec<Entry>,
    before: Vec<Vec32>,
    /// By the low bits of an id: the index of a unit that has them.
    guesses: Vec<u32>,
    has_buggies: bool,
}

impl Grid {
    pub(super) fn rebuild(&mut self, units: &[Unit]) {
        let first = units.first().map_or(Vec32::ZERO, |unit| unit.at);
        let mut least = first;
        let mut most = first;
        let mut has_buggies = false;
        self.ids.resize(units.len(), UnitId(0));
        self.before.resize(units.len(), Vec32::ZERO);
        for ((unit, id), at) in units.iter().zip(&mut self.ids).zip(&mut self.before) {
            *id = unit.id;
            *at = unit.at;
            least = Vec32 { x: least.x.min(at.x), z: least.z.min(at.z) };
            most = Vec32 { x: most.x.max(at.x), z: most.z.max(at.z) };
            has_buggies |= unit.kind == UnitKind::Buggy;
        }
        let span = |least: Fx32, most: Fx32| {
            (least.floor() - MARGIN as i32, (most.floor() - least.floor()) as usize + 1 + 2 * MARGIN)
        };
        let (west, columns) = span(least.x, most.x);
        let (north, rows) = span(least.z, most.z);
        self.west = west;
        self.columns = columns;
        self.north = north;
        self.rows = rows;
        self.has_buggies = has_buggies;
        self.districts.clear();
        self.districts.resize(district(columns, columns - 1, rows - 1) + 1, PlayerSet::EMPTY);

        // A counting sort: count, sum, then fill each tile from its end.
        self.starts.clear();
        self.starts.resize(columns * rows + 1, 0);
        self.entries.resize(units.len(), Entry::default());
        let starts = &mut self.starts[..];
        let districts = &mut self.districts[..];
        for (entry, &at) in self.entries.iter_mut().zip(&self.before) {
            let tile = (at.z.floor() - north) as usize * columns + (at.x.floor() - west) as usize;
            starts[tile] += 1;
            *entry = Entry { at, tile: tile as u32, slot: 0 };
        }
        let mut total = 1;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        self.bodies.resize(units.len() + 1, Body::default());
        self.sieve.resize(units.len() + 1);
        let guesses = (2 * units.len()).next_power_of_two();
        self.guesses.resize(guesses, 0);
        for (index, (unit, entry)) in units.iter().zip(&mut self.entries).enumerate().rev() {
            let column = (unit.at.x.floor() - west) as usize;
            let row = (unit.at.z.floor() - north) as usize;
            districts[district(columns, column, row)].insert(unit.owner);
            starts[entry.tile as usize] -= 1;
            entry.slot = starts[entry.tile as usize];
            self.bodies[entry.slot as usize] = Body::of(unit, index);
            self.guesses[unit.id.0 as usize & (guesses - 1)] = index as u32;
            self.sieve.place(entry.slot as usize, unit.at);
            self.sieve.own(entry.slot as usize, unit.owner);
        }
    }

    /// The indices of the units that began the tick on the tiles that `region` touches.
    pub(super) fn within(&self, region: Region) -> impl Iterator<Item = usize> {
        let window = self.window(Vec32::of(region.from), Vec32::of(region.to));
        (window.north..=window.south).flat_map(move |row| &self.bodies[self.row(&window, row)]).map(Body::unit)
    }

    /// Finds the others in `mesh` who began the tick at most `tiles` from the unit's tile, up to the [`MARGIN`].
    /// What does not fit in one [`Finds`] goes to `more`.
    #[inline(always)]
    pub(super) fn neighbours(&self, unit: usize, mesh: &Mesh, tiles: usize, more: &mut Vec<Finds>) -> Finds {
        let Entry { tile, slot: own, .. } = self.entries[unit];
        let test = |slots: Range<usize>| {
            let others = !(1 << (own as usize).wrapping_sub(slots.start).min(LANES));
            u64::from(self.sieve.inside(slots.start, mesh) & first_lanes(&slots) & others)
        };
        let mut finds = Finds::default();
        let corner = tile as usize - tiles * (self.columns + 1);
        for row in 0..2 * tiles + 1 {
            let starts = &self.starts[corner + row * self.columns..][..2 * tiles + 2];
            let mut slots = starts[0] as usize..starts[2 * tiles + 1] as usize;
            if slots.end > slots.start + LANES {
                slots = stretch(slots, unit, NEIGHBOURS_IN_A_ROW);
                let rest = slots.start + LANES..slots.end;
                more.push(Finds { firsts: [rest.start as u32, 0, 0, 0, 0], bits: test(rest) });
            }
            if row == 4 {
                more.push(core::mem::take(&mut finds));
            }
            finds.firsts[row % 4] = slots.start as u32;
            finds.bits |= test(slots) << (row % 4 * LANES);
        }
        finds
    }

    /// Takes up to eight bodies out of `finds`, if it has any. The rest of the eight are nobody.
    #[inline(always)]
    pub(super) fn take_eight(&self, finds: &mut Finds) -> Option<Bodies> {
        (finds.bits != 0).then(|| {
            Bodies::of(|| {
                let bit = finds.bits.trailing_zeros() as usize;
                finds.bits &= finds.bits.wrapping_sub(1);
                self.bodies[finds.firsts[bit / LANES] as usize + bit % LANES]
            })
        })
    }

    /// The index of the nearest unit of `owners` within `reach` of a unit, whose place `suits`.
    pub(super) fn nearest(
        &self,
        unit: usize,
        reach: Fx32,
        owners: PlayerSet,
        suits: impl Fn(Vec32) -> bool,
    ) -> Option<usize> {
        let (at, corner) = (self.at(unit), Vec32 { x: reach, z: reach });
        let window = self.window(at - corner, at + corner);
        if (self.owners_about(&window) & owners).is_empty() {
            return None;
        }
        let mut nearest = None;
        let mut least = reach.squared();
        let mut mesh = Mesh::new(at, reach);
        // From the middle outward, so that an early find rules out the rest.
        let middle = self.window(at, at).north;
        for turn in 0..2 * (middle - window.north).max(window.south - middle) + 1 {
            let distance = turn.div_ceil(2);
            if Fx32::of((distance as i32 - 1).max(0).into()).squared() >= least {
                break;
            }
            let row = if turn % 2 == 0 { middle + distance } else { middle.wrapping_sub(distance) };
            let is_inside = (window.north..=window.south).contains(&row);
            let mut slots = if is_inside { stretch(self.row(&window, row), unit, ENEMIES_IN_A_ROW) } else { 0..0 };
            while !slots.is_empty() {
                let mut found = self.sieve.owned(slots.start, owners) & first_lanes(&slots);
                found &= self.sieve.inside(slots.start, &mesh);
                while found != 0 {
                    let other = self.bodies[slots.start + found.trailing_zeros() as usize].unit();
                    let way = self.at(other) - at;
                    if way.squared() < least && suits(at + way) {
                        nearest = Some(other);
                        least = way.squared();
                        mesh = Mesh::new(at, way.length());
                    }
                    found &= found - 1;
                }
                slots.start += LANES;
            }
        }
        nearest
    }

    /// Where a unit is now.
    #[inline]
    pub(super) fn at(&self, unit: usize) -> Vec32 {
        self.entries[unit].at
    }

    /// Where a unit stood when the tick began.
    pub(super) fn start_of(&self, unit: usize) -> Vec32 {
        self.before[unit]
    }

    #[inline]
    pub(super) fn radius(&self, unit: usize) -> Fx32 {
        self.bodies[self.entries[unit].slot as usize].radius()
    }

    pub(super) fn find(&self, id: UnitId) -> Option<usize> {
        let guess = self.guesses[id.0 as usize & (self.guesses.len() - 1)] as usize;
        if self.ids.get(guess) == Some(&id) { Some(guess) } else { self.ids.binary_search(&id).ok() }
    }

    pub(super) fn id_of(&self, unit: usize) -> UnitId {
        self.ids[unit]
    }

    pub(super) fn has_buggies(&self) -> bool {
        self.has_buggies
    }

    #[inline]
    pub(super) fn shift(&mut self, unit: usize, to: Vec32) {
        let entry = &mut self.entries[unit];
        entry.at = to;
        self.bodies[entry.slot as usize].shift(to);
        self.sieve.place(entry.slot as usize, to);
    }

    /// Everyone who might have a unit in the window.
    fn owners_about(&self, window: &Window) -> PlayerSet {
        let mut all = PlayerSet::EMPTY;
        for row in window.north >> DISTRICT_BITS..(window.south >> DISTRICT_BITS) + 1 {
            let at = |column| district(self.columns, column, row << DISTRICT_BITS);
            all = self.districts[at(window.west)..at(window.east) + 1].iter().fold(all, |all, owners| all | *owners);
        }
        all
    }

    /// The slots of the bodies in one row of a window.
    #[inline]
    fn row(&self, window: &Window, row: usize) -> Range<usize> {
        let start = |column| self.starts[row * self.columns + column] as usize;
        start(window.west)..start(window.east + 1)
    }

    #[inline]
    fn window(&self, from: Vec32, to: Vec32) -> Window {
        let column = |x: Fx32| ((x.floor() - self.west).max(0) as usize).min(self.columns - 1);
        let row = |z: Fx32| ((z.floor() - self.north).max(0) as usize).min(self.rows - 1);
        Window { west: column(from.x), north: row(from.z), east: column(to.x.max(from.x)), south: row(to.z) }
    }
}

#[inline]
fn district(columns: usize, column: usize, row: usize) -> usize {
    (row >> DISTRICT_BITS) * ((columns >> DISTRICT_BITS) + 1) + (column >> DISTRICT_BITS)
}

/// At most so many of a row's slots. In a heap, each unit looks at a different stretch of it.
#[inline]
fn stretch(slots: Range<usize>, unit: usize, most: usize) -> Range<usize> {
    if slots.len() <= most {
        return slots;
    }
    let start = slots.start + unit % (slots.len() - most + 1);
    start..start + most
}

/// A bit for each lane of a test at the start of `slots` that is one of them.
#[inline]
fn first_lanes(slots: &Range<usize>) -> u32 {
    (1 << (slots.end - slots.start).min(LANES)) - 1
}
