//! Units make room for each other.
//!
//! Round its body each unit has some personal space, where it pushes and is pushed. Bodies themselves are
//! hard: no step takes one into another. Units move one after the other, so each sees where the rest are.

use alloc::vec::Vec;

use super::grid::{Body, Grid, Posture};
use super::tiles::Tiles;
use super::{Region, UnitKind};
use crate::{Fx, FxVec2, Heading, PlayerSet};

/// The radius of personal space, in radii of the body.
const PERSONAL_SPACE: Fx = Fx::ratio(4, 3);
/// The most bodies looked at in one row of tiles. It keeps a heap of units from costing its square.
const ROW_LIMIT: usize = 24;

pub(super) struct Crowd<'a> {
    pub(super) grid: &'a Grid,
    pub(super) tiles: &'a Tiles,
    /// Scratch space for the bodies that a step could hit.
    pub(super) near: &'a mut Vec<Body>,
}

pub(super) struct Moved {
    pub(super) to: FxVec2,
    pub(super) met_idler: bool,
}

impl Crowd<'_> {
    /// Where `me` ends up for trying to take the step `wish`. It squeezes through oncoming units of
    /// `squeezes_past`, since two could otherwise block a corridor for good.
    pub(super) fn step(&mut self, me: &Body, wish: FxVec2, squeezes_past: PlayerSet) -> Moved {
        let at = me.at();
        self.gather(me, squeezes_past);
        let (mut push, mut pressure, mut met_idler) = (FxVec2::ZERO, Fx::ZERO, false);
        let mut obstacle: Option<(Fx, FxVec2)> = None;
        for other in self.near.iter() {
            let space = (me.kind.radius() + other.kind.radius()) * PERSONAL_SPACE;
            if other.distance_squared(at) >= space * space {
                continue;
            }
            let distance = (at - other.at()).length();
            let away = if distance > Fx::ZERO { (at - other.at()) / distance } else { parting(me, other) };
            push += yielding(me, other, away) * (space - distance);
            met_idler |= other.posture == Posture::Idle;
            let goes_my_way = other.posture == Posture::Moving && !is_oncoming(me, other);
            let closing = -wish.dot(away);
            if closing > Fx::ZERO && goes_my_way {
                // Queueing leaves the slack that lets those in front sort themselves out.
                let crowding = (space - distance) / (space - me.kind.radius() - other.kind.radius());
                pressure = pressure.max(crowding * closing);
            } else if closing > Fx::ZERO && obstacle.is_none_or(|(nearest, _)| distance < nearest) {
                obstacle = Some((distance, away));
            }
        }
        let wish = wish * (Fx::ONE - pressure / me.kind.speed()).max(Fx::ZERO);
        let wish = obstacle.map_or(wish, |(_, away)| swerve(wish, away));
        Moved { to: self.advance(me, (wish + push).limited_to(me.kind.speed())), met_idler }
    }

    fn gather(&mut self, me: &Body, squeezes_past: PlayerSet) {
        self.near.clear();
        if me.posture == Posture::Flying {
            return;
        }
        let at = me.at();
        // A neighbour may have left its tile by one step since the grid was built.
        let step =
            if self.grid.widest() > UnitKind::Goblin.radius() { UnitKind::Buggy } else { UnitKind::Goblin }.speed();
        let reach = (me.kind.radius() + self.grid.widest()) * PERSONAL_SPACE;
        let reach_squared = reach * reach;
        for row in self.grid.rows(Region::around(at, reach + step)) {
            // In a heap, each unit looks at a different stretch of it.
            let skipped = if row.len() > ROW_LIMIT { me.unit() % (row.len() - ROW_LIMIT + 1) } else { 0 };
            for other in row[skipped..].iter().take(ROW_LIMIT) {
                if other.distance_squared(at) >= reach_squared || other.unit() == me.unit() {
                    continue;
                }
                let squeezes =
                    squeezes_past.contains(other.owner) && other.posture == Posture::Moving && is_oncoming(me, other);
                if !squeezes && other.posture != Posture::Flying {
                    self.near.push(*other);
                }
            }
        }
    }

    /// Takes the step, or else slides along what it hits, or else stays.
    fn advance(&self, me: &Body, mut step: FxVec2) -> FxVec2 {
        let at = me.at();
        for _ in 0..3 {
            if step == FxVec2::ZERO {
                break;
            }
            let Some(to) = self.tiles.settle(at + step) else {
                step = step * Fx::HALF;
                continue;
            };
            let hits = |other: &&Body| {
                let (touching, after) = (me.kind.radius() + other.kind.radius(), other.distance_squared(to));
                after < touching * touching && after < other.distance_squared(at)
            };
            // Those who start inside each other, as after a spawn, must be free to push apart.
            let is_wedged = |other: &Body| other.distance_squared(at) < me.kind.radius() * me.kind.radius();
            match self.near.iter().find(hits) {
                Some(other) if !self.near.iter().any(is_wedged) => {
                    let (away, taken) = ((at - other.at()).with_length(Fx::ONE), to - at);
                    step = taken - away * taken.dot(away);
                }
                _ => return to,
            }
        }
        at
    }
}

/// How `me` gives way to `other`, for each tile by which their spaces overlap.
fn yielding(me: &Body, other: &Body, away: FxVec2) -> FxVec2 {
    match (me.posture, other.posture) {
        (Posture::Idle, Posture::Moving) => {
            // Stepping aside clears the way. Stepping back would only be pushed again.
            let right = other.heading.direction().turned_right();
            away * Fx::HALF + if right.dot(away) > Fx::ZERO { right } else { -right }
        }
        (Posture::Fighting, _) | (Posture::Moving, Posture::Idle) => away * const { Fx::ratio(1, 10) },
        _ => away * const { Fx::ratio(4, 10) },
    }
}

/// Bends `wish` round something that lies against `away`. Head on, everyone keeps to the right.
fn swerve(wish: FxVec2, away: FxVec2) -> FxVec2 {
    let left = away.turned_right();
    let along = if wish.dot(left) > Fx::ZERO { left } else { -left };
    wish * const { Fx::ratio(4, 10) } + along * (wish.length() * const { Fx::ratio(7, 10) })
}

fn is_oncoming(me: &Body, other: &Body) -> bool {
    me.heading.degrees_to(other.heading).abs() > Fx::from_int(110)
}

/// A direction in which to part from a unit on the very same spot.
fn parting(me: &Body, other: &Body) -> FxVec2 {
    const GOLDEN_ANGLE: usize = 137;
    let way = Heading::from_degrees(Fx::from_int(((me.unit() + other.unit()) * GOLDEN_ANGLE % 360) as i32)).direction();
    if me.unit() < other.unit() { way } else { -way }
}
