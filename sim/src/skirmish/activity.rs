//! One tick of every unit: look, choose a way, move, strike.

use alloc::vec::Vec;

use super::combat::{self, Blow};
use super::crowd::{Crowd, Walker};
use super::march::{Mood, Progress};
use super::narrow::{Fx32, Vec32};
use super::{Land, Map, Unit};
use crate::limits::MAX_PLAYERS;
use crate::{Fx, Heading, PlayerId, PlayerSet, Rng, Tick};

/// Units look for enemies and rethink their paths once in so many ticks, each on a different one.
const LOOK_EVERY: u32 = 8;
const RETHINK_EVERY: u32 = 16;
/// How long a unit steps back for.
const BACKING_TICKS: u32 = 4;
/// How fast a walker turns, in degrees a tick.
const TURNING: Fx = Fx::from_int(30);
/// How near its goal a walker stops, and a buggy.
const FOOT_TOLERANCE: Fx32 = Fx32::ratio(1, 20);
const WHEEL_TOLERANCE: Fx32 = Fx32::ratio(3, 4);

enum Intent {
    Rest,
    Face(Vec32),
    Chase(Vec32),
    March(Vec32),
}

/// What a unit has decided, before it meets the crowd.
pub(super) struct Stride {
    walker: Walker,
    facing: Vec32,
    wish: Vec32,
    is_marching: bool,
}

struct Turn<'a> {
    land: &'a mut Land,
    enemies: [PlayerSet; MAX_PLAYERS],
    now: Tick,
    at_war: bool,
    crowd: Crowd,
    blows: Vec<Blow>,
}

/// Moves every unit, and gives the blows that they strike. Everyone decides before anyone moves.
pub(super) fn run(units: &mut [Unit], land: &mut Land, map: &Map, now: Tick, at_war: bool) -> Vec<Blow> {
    land.grid.rebuild(units);
    land.flows.begin_tick(now);
    let enemies = core::array::from_fn(|index| PlayerId::new(index).map_or(PlayerSet::EMPTY, |it| map.enemies_of(it)));
    let mut strides = core::mem::take(&mut land.strides);
    let mut turn = Turn { land, enemies, now, at_war, crowd: Crowd::default(), blows: Vec::new() };
    // Short loops, one after the other, let the processor work on several units at once.
    strides.clear();
    strides.extend(units.iter_mut().enumerate().map(|(index, unit)| turn.decide(index, unit)));
    for (unit, stride) in units.iter_mut().zip(&mut strides) {
        steer(unit, stride);
    }
    for (index, (unit, stride)) in units.iter_mut().zip(&strides).enumerate() {
        turn.walk(index, unit, stride);
    }
    turn.land.strides = strides;
    turn.blows
}

/// Turns a unit, and cuts its wish down to one tick's step.
#[inline]
fn steer(unit: &mut Unit, stride: &mut Stride) {
    stride.wish = if let Some(drive) = &mut unit.drive {
        let stops = unit.march.as_ref().is_some_and(|it| it.patrol.is_none() && it.waypoint == Some(it.goal));
        Vec32::of(drive.steer(&mut unit.heading, stride.wish.wide(), stops))
    } else {
        let facing = Heading::of(stride.facing.wide());
        unit.heading = facing.map_or(unit.heading, |to| unit.heading.turned_toward(to, TURNING));
        stride.wish.limited_to(Fx32::of(unit.kind.speed()))
    };
}

impl Turn<'_> {
    fn is_due(&self, unit: &Unit, every: u32) -> bool {
        self.now.get().wrapping_add(unit.id.0).is_multiple_of(every)
    }

    #[inline]
    fn fight(&mut self, index: usize, unit: &mut Unit) -> Option<Intent> {
        let grid = &self.land.grid;
        let is_willing = self.at_war && unit.march.as_ref().is_none_or(|march| march.mood == Mood::Fierce);
        let mut target = unit.target.take().and_then(|id| grid.find(id));
        let weapon = unit.kind.weapon().filter(|_| is_willing)?;
        let in_reach = |enemy: usize| {
            let reach = weapon.reach + Fx32::of(unit.kind.radius()) + grid.radius(enemy);
            (grid.at(enemy) - unit.at).squared() <= reach.squared()
        };
        if self.is_due(unit, LOOK_EVERY) && !target.is_some_and(in_reach) {
            target = combat::nearest_enemy(index, self.enemies[unit.owner.index()], grid, &self.land.tiles);
        }
        let enemy = target?;
        let (way, in_reach) = (grid.at(enemy) - unit.at, in_reach(enemy));
        unit.target = Some(grid.id_of(enemy));
        if let Some(march) = &mut unit.march {
            march.waypoint = None;
        }
        if in_reach && unit.reload == 0 {
            unit.reload = weapon.reload;
            self.blows.push(Blow { by: index, on: enemy, weapon });
        }
        Some(if in_reach { Intent::Face(way) } else { Intent::Chase(way) })
    }

    #[inline]
    fn march(&mut self, unit: &mut Unit) -> Intent {
        let rethink = self.is_due(unit, RETHINK_EVERY);
        let Land { tiles, flows, .. } = self.land;
        match &mut unit.march {
            Some(march) => Intent::March(march.heading_for(unit.at, rethink, tiles, flows) - unit.at),
            None => Intent::Rest,
        }
    }

    #[inline]
    fn decide(&mut self, index: usize, unit: &mut Unit) -> Stride {
        let walker = Walker::of(unit, index);
        unit.reload = unit.reload.saturating_sub(1);
        let intent = self.fight(index, unit).unwrap_or_else(|| self.march(unit));
        let (facing, wish) = match intent {
            Intent::Rest => (Vec32::ZERO, Vec32::ZERO),
            Intent::Face(way) => (way, Vec32::ZERO),
            Intent::Chase(way) | Intent::March(way) => (way, way),
        };
        Stride { walker, facing, wish, is_marching: matches!(intent, Intent::March(_)) }
    }

    #[inline]
    fn walk(&mut self, index: usize, unit: &mut Unit, stride: &Stride) {
        let Stride { ref walker, wish, is_marching, .. } = *stride;
        let tolerance = if unit.drive.is_some() { WHEEL_TOLERANCE } else { FOOT_TOLERANCE };
        let march = unit.march.as_mut().filter(|_| is_marching);
        let squeezes_past = match &march {
            Some(march) if march.may_squeeze() => PlayerSet::ALL - self.enemies[unit.owner.index()],
            _ => PlayerSet::EMPTY,
        };

        let Land { tiles, terrain, grid, .. } = self.land;
        let clearance = tiles.clearance(tiles.under(unit.at));
        // Two who wedge each other in a doorway get through only if one steps back, so each does now and then.
        let is_wedged = clearance == 1 && march.as_ref().is_some_and(|it| it.is_jammed());
        let dice = || Rng::new(u64::from(unit.id.0) << 32 | u64::from(self.now.get() / BACKING_TICKS));
        let attempt = if is_wedged && dice().chance(1, 3) { -wish * Fx32::HALF } else { wish };
        let moved = self.crowd.step(walker, attempt, squeezes_past, grid, (clearance <= 2).then_some(tiles));
        let from = core::mem::replace(&mut unit.at, moved.to);
        grid.shift(index, moved.to);
        if let Some(drive) = &mut unit.drive {
            drive.follow_ground(from.wide(), moved.to.wide(), terrain);
        }
        let advanced = (moved.to - from).dot(wish) * const { Fx32::ratio(4, 1) } >= wish.dot(wish);
        let progress = Progress { advanced, met_idler: moved.met_idler };
        if march.is_some_and(|march| !march.goes_on(moved.to, tolerance, &progress, tiles)) {
            unit.march = None;
        }
    }
}
