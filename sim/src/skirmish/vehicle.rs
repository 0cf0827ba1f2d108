//! What a buggy does that a walker does not: it gathers speed, steers, and flies off ramps.

use serde::{Deserialize, Serialize};

use super::{Terrain, UnitKind};
use crate::{Fx, FxVec2, Heading};

/// Degrees a tick.
const STEERING: Fx = Fx::from_int(7);
/// Tiles a tick, each tick.
const ACCELERATION: Fx = Fx::ratio(15, 1000);
const BRAKING: Fx = Fx::ratio(40, 1000);
const GRAVITY: Fx = Fx::ratio(245, 10_000);
/// The lip throws a buggy harder than its slope alone would.
const KICK: Fx = Fx::ratio(17, 10);
/// Below this speed a buggy just rolls off the lip.
const TAKE_OFF_SPEED: Fx = Fx::ratio(15, 100);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Drive {
    speed: Fx,
    pub(super) flight: Option<Flight>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Flight {
    pub(super) height: Fx,
    climb: Fx,
}

impl Drive {
    /// Steers along `way`, and gives this tick's step. `stops` says whether the way ends in a halt.
    pub(super) fn steer(&mut self, heading: &mut Heading, way: FxVec2, stops: bool) -> FxVec2 {
        if self.flight.is_none() {
            let wanted = Heading::of(way).map_or(Fx::ZERO, |bearing| {
                *heading = heading.turned_toward(bearing, STEERING);
                let straightness = Fx::ONE - heading.degrees_to(bearing).abs() / Fx::from_int(100);
                let cruise = UnitKind::Buggy.speed() * straightness.max(Fx::ratio(1, 10));
                if stops { cruise.min(way.length() / Fx::from_int(6)) } else { cruise }
            });
            self.speed += (wanted - self.speed).clamp(-BRAKING, ACCELERATION);
        }
        heading.direction() * self.speed.clamp(Fx::ZERO, UnitKind::Buggy.speed())
    }

    /// Takes off, flies or lands, after a step from `from` to `to`.
    pub(super) fn follow_ground(&mut self, from: FxVec2, to: FxVec2, terrain: &Terrain) {
        let take_off = || {
            let climb = terrain.launch(from, to).filter(|_| self.speed >= TAKE_OFF_SPEED)?;
            Some(Flight { height: terrain.ground(from), climb: climb * KICK })
        };
        let flight = self.flight.or_else(take_off);
        let flight =
            flight.map(|flight| Flight { height: flight.height + flight.climb, climb: flight.climb - GRAVITY });
        self.flight = flight.filter(|flight| flight.height > terrain.ground(to));
    }
}
