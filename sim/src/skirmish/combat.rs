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

/// A death, and the unit that struck.
#[derive(Clone, Copy)]
pub(super) struct Kill {
    pub(super) victim: UnitId,
    pub(super) killer: Option<UnitId>,
}

/// Lands this tick's blows and arrows, all at once. The units of `peaceful` neither take nor deal damage. `shooters`
/// holds who shot each arrow, under rules that keep that.
pub(super) fn resolve(
    blows: &[Blow],
    units: &mut [Unit],
    arrows: &mut Vec<Arrow>,
    mut shooters: Option<&mut Vec<UnitId>>,
    peaceful: PlayerSet,
    cx: &mut Step<'_, Skirmish>,
) -> Vec<Kill> {
    let (now, mut kills) = (cx.tick(), Vec::new());
    let mut hurt = |victim: &mut Unit, by: PlayerId, killer: Option<UnitId>, damage: u16| {
        if !peaceful.contains(by) && !peaceful.contains(victim.owner) && victim.hp > 0 {
            victim.hp = victim.hp.saturating_sub(damage);
            kills.extend((victim.hp == 0).then_some(Kill { victim: victim.id, killer }));
        }
    };
    let mut landing = arrows.iter().map(|arrow| arrow.lands <= now);
    let landed = shooters.as_mut().map(|all| Vec::from_iter(all.extract_if(.., |_| landing.next().unwrap_or(true))));
    let mut landed = landed.unwrap_or_default().into_iter();
    for arrow in arrows.extract_if(.., |arrow| arrow.lands <= now) {
        let shooter = landed.next();
        if let Some(index) = unit::index_of(units, arrow.target) {
            hurt(&mut units[index], arrow.owner, shooter, arrow.damage);
        }
    }
    for blow in blows {
        let (striker, owner, from) = (units[blow.by].id, units[blow.by].owner, units[blow.by].at());
        let victim = &mut units[blow.on];
        // From three quarters of the weapon's damage to five quarters.
        let spread = blow.weapon.damage / 4;
        let damage = blow.weapon.damage - spread + cx.rng().below(u32::from(spread) * 2 + 1) as u16;
        if blow.weapon.shoots {
            let flight = Ticks::new(((victim.at() - from).length() / ARROW_SPEED).floor() as u32 + 1);
            arrows.push(Arrow { owner, from, target: victim.id, shot: now, lands: now + flight, damage });
            if let Some(shooters) = &mut shooters {
                shooters.push(striker);
            }
        } else {
            hurt(victim, owner, Some(striker), damage);
        }
    }
    kills
}
