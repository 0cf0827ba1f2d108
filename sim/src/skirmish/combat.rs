//! Finding an enemy, and what blows and arrows do.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::kind::{SIGHT, Weapon};
use super::tiles::Tiles;
use super::{Skirmish, Unit, UnitId, unit};
use crate::{Fx, FxVec2, PlayerId, PlayerSet, Step, Tick, Ticks};

/// Tiles a tick.
const ARROW_SPEED: Fx = Fx::ratio(7, 10);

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

/// The index of the nearest unit of `enemies` that the unit of this index can see, with no prop between.
pub(super) fn nearest_enemy(unit: usize, enemies: PlayerSet, grid: &Grid, tiles: &Tiles) -> Option<usize> {
    let at = grid.at(unit);
    let in_the_open = i32::from(tiles.clearance(tiles.under(at))) > SIGHT.floor() + 1;
    grid.nearest(unit, SIGHT, enemies, |enemy| in_the_open || tiles.is_clear(at, enemy))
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
        let (owner, from) = (units[blow.by].owner, units[blow.by].at());
        let victim = &mut units[blow.on];
        // From three quarters of the weapon's damage to five quarters.
        let spread = blow.weapon.damage / 4;
        let damage = blow.weapon.damage - spread + cx.rng().below(u32::from(spread) * 2 + 1) as u16;
        if blow.weapon.shoots {
            let flight = Ticks::new(((victim.at() - from).length() / ARROW_SPEED).floor() as u32 + 1);
            arrows.push(Arrow { owner, from, target: victim.id, shot: now, lands: now + flight, damage });
        } else {
            hurt(victim, owner, damage);
        }
    }
}
