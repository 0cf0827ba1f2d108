//! One tick of every unit: look, choose a way, move, strike.

use alloc::vec::Vec;

use super::combat::{self, Blow};
use super::crowd::Crowd;
use super::grid::Body;
use super::march::{Mood, Progress};
use super::{Land, Map, Unit};
use crate::limits::MAX_PLAYERS;
use crate::{Fx, FxVec2, Heading, PlayerId, PlayerSet, Rng, Tick};

/// Units look for enemies and rethink their paths once in so many ticks, each on a different one.
const LOOK_EVERY: u32 = 8;
const RETHINK_EVERY: u32 = 16;
/// How long a unit steps back for.
const BACKING_TICKS: u32 = 4;
/// How fast a walker turns, in degrees a tick.
const TURNING: Fx = Fx::from_int(30);
/// How near its goal a walker stops, and a buggy.
const FOOT_TOLERANCE: Fx = Fx::ratio(1, 20);
const WHEEL_TOLERANCE: Fx = Fx::ratio(3, 4);

enum Intent {
    Rest,
    Face(FxVec2),
    Chase(FxVec2),
    March(FxVec2),
}

struct Turn<'a> {
    land: &'a mut Land,
    enemies: [PlayerSet; MAX_PLAYERS],
    now: Tick,
    at_war: bool,
    near: Vec<Body>,
    blows: Vec<Blow>,
}

/// Moves every unit, and gives the blows that they strike.
pub(super) fn run(units: &mut [Unit], land: &mut Land, map: &Map, now: Tick, at_war: bool) -> Vec<Blow> {
    land.grid.rebuild(units);
    let enemies = core::array::from_fn(|index| PlayerId::new(index).map_or(PlayerSet::EMPTY, |it| map.enemies_of(it)));
    let mut turn = Turn { land, enemies, now, at_war, near: Vec::new(), blows: Vec::new() };
    for (index, unit) in units.iter_mut().enumerate() {
        unit.reload = unit.reload.saturating_sub(1);
        let intent = turn.fight(index, unit).unwrap_or_else(|| turn.march(unit));
        turn.walk(index, unit, &intent);
    }
    turn.blows
}

impl Turn<'_> {
    fn is_due(&self, unit: &Unit, every: u32) -> bool {
        self.now.get().wrapping_add(unit.id.0).is_multiple_of(every)
    }

    fn fight(&mut self, index: usize, unit: &mut Unit) -> Option<Intent> {
        let grid = &self.land.grid;
        let is_willing = self.at_war && unit.march.as_ref().is_none_or(|march| march.mood == Mood::Fierce);
        let mut target = unit.target.take().and_then(|id| grid.find(id));
        let weapon = unit.kind.weapon().filter(|_| is_willing)?;
        let in_reach = |enemy: &Body| {
            let reach = weapon.reach + unit.kind.radius() + enemy.kind.radius();
            enemy.distance_squared(unit.at) <= reach * reach
        };
        if self.is_due(unit, LOOK_EVERY) && !target.is_some_and(in_reach) {
            target = combat::nearest_enemy(unit.at, self.enemies[unit.owner.index()], grid, &self.land.tiles);
        }
        let enemy = target?;
        let (way, in_reach) = (enemy.at() - unit.at, in_reach(enemy));
        unit.target = Some(grid.id_of(enemy));
        if let Some(march) = &mut unit.march {
            march.waypoint = None;
        }
        if in_reach && unit.reload == 0 {
            unit.reload = weapon.reload;
            self.blows.push(Blow { by: index, on: enemy.unit(), weapon });
        }
        Some(if in_reach { Intent::Face(way) } else { Intent::Chase(way) })
    }

    fn march(&mut self, unit: &mut Unit) -> Intent {
        let rethink = self.is_due(unit, RETHINK_EVERY);
        let Land { tiles, flows, .. } = self.land;
        match &mut unit.march {
            Some(march) => Intent::March(march.heading_for(unit.at, rethink, tiles, flows) - unit.at),
            None => Intent::Rest,
        }
    }

    fn walk(&mut self, index: usize, unit: &mut Unit, intent: &Intent) {
        let (facing, way) = match *intent {
            Intent::Rest => (FxVec2::ZERO, FxVec2::ZERO),
            Intent::Face(way) => (way, FxVec2::ZERO),
            Intent::Chase(way) | Intent::March(way) => (way, way),
        };
        let (wish, tolerance) = if let Some(drive) = &mut unit.drive {
            let stops = unit.march.as_ref().is_some_and(|it| it.patrol.is_none() && it.waypoint == Some(it.goal));
            (drive.steer(&mut unit.heading, way, stops), WHEEL_TOLERANCE)
        } else {
            unit.heading = Heading::of(facing).map_or(unit.heading, |to| unit.heading.turned_toward(to, TURNING));
            (way.limited_to(unit.kind.speed()), FOOT_TOLERANCE)
        };
        let march = unit.march.as_mut().filter(|_| matches!(intent, Intent::March(_)));
        let squeezes_past = match &march {
            Some(march) if march.may_squeeze() => PlayerSet::ALL - self.enemies[unit.owner.index()],
            _ => PlayerSet::EMPTY,
        };

        let Land { tiles, terrain, grid, .. } = self.land;
        // Two who wedge each other in a doorway get through only if one steps back, so each does now and then.
        let is_wedged = march.as_ref().is_some_and(|it| it.is_jammed()) && tiles.clearance(tiles.under(unit.at)) == 1;
        let dice = || Rng::new(u64::from(unit.id.0) << 32 | u64::from(self.now.get() / BACKING_TICKS));
        let attempt = if is_wedged && dice().chance(1, 3) { -wish * Fx::HALF } else { wish };
        let moved = Crowd { grid, tiles, near: &mut self.near }.step(grid.body(index), attempt, squeezes_past);
        let from = core::mem::replace(&mut unit.at, moved.to);
        grid.shift(index, moved.to);
        if let Some(drive) = &mut unit.drive {
            drive.follow_ground(from, moved.to, terrain);
        }
        let advanced = (moved.to - from).dot(wish) * Fx::from_int(4) >= wish.length_squared();
        let progress = Progress { advanced, met_idler: moved.met_idler };
        if march.is_some_and(|march| !march.goes_on(moved.to, tolerance, &progress, tiles)) {
            unit.march = None;
        }
    }
}
