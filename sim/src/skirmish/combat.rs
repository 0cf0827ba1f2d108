//! Finding an enemy, and what blows and arrows do.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::grid::{Body, Grid};
use super::kind::{SIGHT, Weapon};
use super::tiles::Tiles;
use super::{Region, Skirmish, Unit, UnitId, unit};
use crate::{Fx, FxVec2, PlayerId, PlayerSet, Step, Tick, Ticks};

/// Tiles a tick.
const ARROW_SPEED: Fx = Fx::ratio(7, 10);
/// The most bodies looked at in one row of tiles. It keeps a heap of units from costing its square.
const ROW_LIMIT: usize = 96;

/// An arrow in flight. It finds its target wherever that goes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Arrow {
    /// Whose archer shot it.
    pub owner: PlayerId,
    /// Where the archer stood.
    pub from: FxVec2,
    /// Whom it will hit.
    pub target: UnitId,
    /// When it left the bow.
    pub shot: Tick,
    /// When it hits.
    pub lands: Tick,
    /// The hit points that it takes.
    pub damage: u16,
}

/// A strike, between the indices of two units.
pub(super) struct Blow {
    pub(super) by: usize,
    pub(super) on: usize,
    pub(super) weapon: Weapon,
}

/// The nearest unit of `enemies` that is in sight of `at`, with no prop between.
pub(super) fn nearest_enemy<'a>(at: FxVec2, enemies: PlayerSet, grid: &'a Grid, tiles: &Tiles) -> Option<&'a Body> {
    let sight = Region::around(at, SIGHT);
    if (grid.owners_about(sight) & enemies).is_empty() {
        return None;
    }
    let in_the_open = Fx::from_int(tiles.clearance(tiles.under(at)).into()) > SIGHT + Fx::ONE;
    let (mut nearest, mut least) = (None, SIGHT * SIGHT);
    for body in grid.rows(sight).flat_map(|row| row.iter().step_by(row.len().div_ceil(ROW_LIMIT).max(1))) {
        let is_nearer = enemies.contains(body.owner) && body.distance_squared(at) < least;
        if is_nearer && (in_the_open || tiles.is_clear(at, body.at())) {
            (nearest, least) = (Some(body), body.distance_squared(at));
        }
    }
    nearest
}

/// Lands this tick's blows and arrows, all at once. The units of `peaceful` neither take nor deal damage.
pub(super) fn resolve(
    blows: &[Blow],
    units: &mut [Unit],
    arrows: &mut Vec<Arrow>,
    peaceful: PlayerSet,
    cx: &mut Step<'_, Skirmish>,
) {
    let now = cx.tick();
    let hurt = |victim: &mut Unit, by: PlayerId, damage: u16| {
        if !peaceful.contains(by) && !peaceful.contains(victim.owner) {
            victim.hp = victim.hp.saturating_sub(damage);
        }
    };
    for arrow in arrows.extract_if(.., |arrow| arrow.lands <= now) {
        if let Some(index) = unit::index_of(units, arrow.target) {
            hurt(&mut units[index], arrow.owner, arrow.damage);
        }
    }
    for blow in blows {
        let (owner, from) = (units[blow.by].owner, units[blow.by].at);
        let victim = &mut units[blow.on];
        // From three quarters of the weapon's damage to five quarters.
        let spread = blow.weapon.damage / 4;
        let damage = blow.weapon.damage - spread + cx.rng().below(u32::from(spread) * 2 + 1) as u16;
        if blow.weapon.shoots {
            let flight = Ticks::new(((victim.at - from).length() / ARROW_SPEED).floor() as u32 + 1);
            arrows.push(Arrow { owner, from, target: victim.id, shot: now, lands: now + flight, damage });
        } else {
            hurt(victim, owner, damage);
        }
    }
}
