//! Units sorted by tile, so that each looks only at its neighbours. It is rebuilt on every tick.

use alloc::vec::Vec;

use super::{Region, Unit, UnitId, UnitKind};
use crate::{Fx, FxVec2, Heading, PlayerId, PlayerSet};

/// The side of the squares that record whose units are about, as a power of two tiles.
const DISTRICT_BITS: u32 = 3;

/// What a unit is up to, as its neighbours see it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Posture {
    Idle,
    Moving,
    Fighting,
    Flying,
}

/// The little of a unit that its neighbours need, packed so that a search stays in the cache.
#[derive(Clone, Copy)]
pub(super) struct Body {
    x: i32,
    z: i32,
    unit: u32,
    pub(super) heading: Heading,
    pub(super) kind: UnitKind,
    pub(super) owner: PlayerId,
    pub(super) posture: Posture,
}

impl Body {
    fn of(unit: &Unit, index: usize) -> Self {
        let posture = match unit {
            _ if unit.altitude().is_some() => Posture::Flying,
            Unit { target: Some(_), reload: 1.., .. } => Posture::Fighting,
            Unit { target: None, march: None, .. } => Posture::Idle,
            _ => Posture::Moving,
        };
        let (x, z) = (unit.at.x.to_bits() as i32, unit.at.z.to_bits() as i32);
        Self { x, z, unit: index as u32, heading: unit.heading, kind: unit.kind, owner: unit.owner, posture }
    }

    /// The unit's index.
    pub(super) fn unit(&self) -> usize {
        self.unit as usize
    }

    #[inline]
    pub(super) fn at(&self) -> FxVec2 {
        FxVec2::new(Fx::from_bits(self.x.into()), Fx::from_bits(self.z.into()))
    }

    /// The square of the distance to a place on the map, where nothing can overflow.
    #[inline]
    pub(super) fn distance_squared(&self, to: FxVec2) -> Fx {
        let (x, z) = (to.x.to_bits() - i64::from(self.x), to.z.to_bits() - i64::from(self.z));
        Fx::from_bits((x * x + z * z) >> Fx::FRACTION_BITS)
    }
}

#[derive(Default)]
pub(super) struct Grid {
    /// The tiles that the grid covers: only those between the outermost units.
    west: i64,
    north: i64,
    columns: i64,
    rows: i64,
    /// Where each tile's bodies start, and one more for the end of the last.
    starts: Vec<u32>,
    bodies: Vec<Body>,
    districts: Vec<PlayerSet>,
    /// By unit: its id, its body as the tick began, and where its body is now.
    ids: Vec<UnitId>,
    before: Vec<Body>,
    slots: Vec<u32>,
    widest: Fx,
}

impl Grid {
    pub(super) fn rebuild(&mut self, units: &[Unit]) {
        self.ids.clear();
        self.ids.extend(units.iter().map(|unit| unit.id));
        self.before.clear();
        self.before.extend(units.iter().enumerate().map(|(index, unit)| Body::of(unit, index)));
        self.widest = self.before.iter().map(|body| body.kind.radius()).max().unwrap_or(Fx::ZERO);

        let span = |part: fn(&Body) -> i32| {
            let tiles = self.before.iter().map(|body| i64::from(part(body) >> Fx::FRACTION_BITS));
            let first = tiles.clone().min().unwrap_or(0);
            (first, tiles.max().unwrap_or(0) - first + 1)
        };
        ((self.west, self.columns), (self.north, self.rows)) = (span(|body| body.x), span(|body| body.z));
        self.districts.clear();
        self.districts.resize(self.district(self.columns - 1, self.rows - 1) + 1, PlayerSet::EMPTY);

        // A counting sort: count, sum, then fill each tile from its end.
        self.starts.clear();
        self.starts.resize((self.columns * self.rows) as usize + 1, 0);
        self.slots.clear();
        for body in &self.before {
            let (column, row) = self.cell(body.at());
            let (tile, district) = ((row * self.columns + column) as u32, self.district(column, row));
            self.starts[tile as usize] += 1;
            self.districts[district].insert(body.owner);
            self.slots.push(tile);
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.bodies.clone_from(&self.before);
        for (body, slot) in self.before.iter().zip(&mut self.slots).rev() {
            let start = &mut self.starts[*slot as usize];
            *start -= 1;
            *slot = *start;
            self.bodies[*start as usize] = *body;
        }
    }

    /// The bodies that began the tick on the tiles that `region` touches, row by row.
    #[inline]
    pub(super) fn rows(&self, region: Region) -> impl Iterator<Item = &[Body]> {
        let ((west, north), (east, south)) = (self.cell(region.from), self.cell(region.to));
        (north..south + 1).map(move |row| {
            let start = |column| self.starts[(row * self.columns + column) as usize] as usize;
            &self.bodies[start(west)..start(east.max(west) + 1)]
        })
    }

    /// Everyone who might have a unit in `region`.
    pub(super) fn owners_about(&self, region: Region) -> PlayerSet {
        let ((west, north), (east, south)) = (self.cell(region.from), self.cell(region.to));
        let rows = (north >> DISTRICT_BITS..=south >> DISTRICT_BITS).map(|row| row << DISTRICT_BITS);
        let districts = rows.flat_map(|row| &self.districts[self.district(west, row)..=self.district(east, row)]);
        districts.fold(PlayerSet::EMPTY, |all, owners| all | *owners)
    }

    pub(super) fn body(&self, unit: usize) -> &Body {
        &self.bodies[self.slots[unit] as usize]
    }

    pub(super) fn find(&self, id: UnitId) -> Option<&Body> {
        self.ids.binary_search(&id).ok().map(|unit| self.body(unit))
    }

    pub(super) fn id_of(&self, body: &Body) -> UnitId {
        self.ids[body.unit()]
    }

    /// Where a unit stood when the tick began.
    pub(super) fn start_of(&self, unit: usize) -> FxVec2 {
        self.before[unit].at()
    }

    /// The radius of the widest living unit.
    pub(super) fn widest(&self) -> Fx {
        self.widest
    }

    pub(super) fn shift(&mut self, unit: usize, to: FxVec2) {
        let body = &mut self.bodies[self.slots[unit] as usize];
        (body.x, body.z) = (to.x.to_bits() as i32, to.z.to_bits() as i32);
    }

    #[inline]
    fn cell(&self, at: FxVec2) -> (i64, i64) {
        ((at.x.floor() - self.west).max(0).min(self.columns - 1), (at.z.floor() - self.north).max(0).min(self.rows - 1))
    }

    fn district(&self, column: i64, row: i64) -> usize {
        ((row >> DISTRICT_BITS) * ((self.columns >> DISTRICT_BITS) + 1) + (column >> DISTRICT_BITS)) as usize
    }
}
