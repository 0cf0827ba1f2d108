//! The living units and their names: who is added, and who is taken away.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::narrow::Vec32;
use super::tiles::{Tiles, ring};
use super::{MAX_MAP_SIDE, MAX_UNITS, Map, Name, Outcome, Squad, Unit, UnitId, UnitKind};
use crate::{Fx, FxVec2, PlayerSet};

/// The distance between neighbours in a block, in radii.
pub(super) const BLOCK_SPACING: Fx = Fx::ratio(10, 3);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Roster {
    /// Sorted by id.
    pub(super) units: Vec<Unit>,
    /// For each name, the runs of ids that have a living member.
    pub(super) names: Vec<Vec<Run>>,
    pub(super) next_id: UnitId,
    /// Units from this id on have not yet been seen by the triggers.
    first_new: UnitId,
    /// The players who have ever had a unit.
    fielded: PlayerSet,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Run {
    first: UnitId,
    last: UnitId,
}

impl Run {
    fn indices(self, units: &[Unit]) -> core::ops::Range<usize> {
        units.partition_point(|unit| unit.id < self.first)..units.partition_point(|unit| unit.id <= self.last)
    }
}

impl Roster {
    pub(super) fn new(map: &Map) -> Self {
        let names = alloc::vec![Vec::new(); map.names.len()];
        Self { units: Vec::new(), names, next_id: UnitId(0), first_new: UnitId(0), fielded: PlayerSet::EMPTY }
    }

    pub(super) fn indices_of(&self, name: Name) -> impl Iterator<Item = usize> {
        self.names.get(name.index()).into_iter().flatten().flat_map(|run| run.indices(&self.units))
    }

    /// For each name, those of some items that are its members. The items are in the order of their units' ids.
    pub(super) fn members_among<T: Copy>(&self, items: &[T], id: impl Fn(&T) -> UnitId) -> BTreeMap<Name, Vec<T>> {
        let within = |run: &Run| {
            let from = items.partition_point(|item| id(item) < run.first);
            items[from..].iter().take_while(|item| id(item) <= run.last).copied().collect::<Vec<T>>()
        };
        let members =
            (0..).map(Name).zip(&self.names).map(|(name, runs)| (name, Vec::from_iter(runs.iter().flat_map(within))));
        members.filter(|(_, members)| !members.is_empty()).collect()
    }

    /// Makes `name` mean this unit alone.
    pub(super) fn rename(&mut self, name: Name, unit: UnitId) {
        self.names[name.index()] = alloc::vec![Run { first: unit, last: unit }];
    }

    pub(super) fn take_first_new(&mut self) -> UnitId {
        core::mem::replace(&mut self.first_new, self.next_id)
    }

    /// Adds a squad, as far as the limit of units and the room on the map allow.
    pub(super) fn spawn(&mut self, squad: &Squad, tiles: &Tiles) {
        let room = MAX_UNITS.saturating_sub(self.units.len()).min((u32::MAX - self.next_id.0) as usize);
        let count = room.min(squad.count as usize);
        let first = self.next_id;
        for at in places(squad, count, tiles) {
            self.units.push(Unit {
                id: self.next_id,
                kind: squad.kind,
                owner: squad.owner,
                at: Vec32::of(at),
                heading: squad.heading,
                hp: squad.kind.max_hp(),
                reload: 0,
                target: None,
                march: None,
                drive: (squad.kind == UnitKind::Buggy).then(Box::default),
            });
            self.fielded.insert(squad.owner);
            self.next_id.0 += 1;
        }
        if let (Some(name), true) = (squad.name, self.next_id > first) {
            self.names[name.index()].push(Run { first, last: UnitId(self.next_id.0 - 1) });
        }
    }

    /// Removes the dead, and gives the names that have lost their last unit.
    pub(super) fn bury_the_dead(&mut self) -> Vec<Name> {
        let before = self.units.len();
        self.units.retain(|unit| unit.hp > 0);
        let mut emptied = Vec::new();
        if self.units.len() < before {
            for (name, runs) in (0..).map(Name).zip(&mut self.names).filter(|(_, runs)| !runs.is_empty()) {
                runs.retain(|run| !run.indices(&self.units).is_empty());
                emptied.extend(runs.is_empty().then_some(name));
            }
        }
        emptied
    }

    /// The result, once at most one of several teams is left. A team is out when it has lost its last unit.
    pub(super) fn last_team_standing(&self, map: &Map) -> Option<Outcome> {
        let alive: PlayerSet = self.units.iter().map(|unit| unit.owner).collect();
        let is_out = |team: PlayerSet| (team & alive).is_empty() && !(team & self.fielded).is_empty();
        let first = map.sides.first()?.team;
        map.sides.iter().find(|side| side.team != first)?;
        let mut left = map.sides.iter().map(|side| side.team).filter(|team| !is_out(map.team(*team)));
        match left.next() {
            Some(team) => left.all(|other| other == team).then_some(Outcome::Won(team)),
            None => Some(Outcome::Drawn),
        }
    }
}

/// A square block round the squad's place. Those whose spot is taken by a prop stand round its edge.
fn places(squad: &Squad, count: usize, tiles: &Tiles) -> Vec<FxVec2> {
    let Some(middle) = (count > 0).then(|| tiles.nearest_place(squad.at, None)).flatten() else { return Vec::new() };
    let count = count as i32;
    let columns = (count - 1).isqrt() + 1;
    let rows = (count + columns - 1) / columns;
    let spacing = squad.kind.radius() * BLOCK_SPACING;
    let corner = middle - FxVec2::from_ints(columns - 1, rows - 1) * Fx::HALF * spacing;

    let is_in_block = |(x, z): &(i32, i32)| (0..columns).contains(x) && *z >= 0 && z * columns + x < count;
    let block = (0..count).map(|index| (index % columns, index / columns));
    let outskirts = (1..=i32::from(MAX_MAP_SIDE)).flat_map(ring).map(|(x, z)| (x + columns / 2, z + rows / 2));
    // The search ends in time proportional to the squad, even on a map with no room left.
    let outskirts = outskirts.filter(|spot| !is_in_block(spot)).take(64 * count as usize);
    let spots = block.chain(outskirts).map(|(x, z)| corner + FxVec2::from_ints(x, z) * spacing);
    let mut places: Vec<_> = spots.filter(|at| *at == middle || tiles.has_room(*at)).take(count as usize).collect();
    places.resize(count as usize, middle);
    places
}
