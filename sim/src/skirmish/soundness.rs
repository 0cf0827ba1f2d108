//! The game's limits, and the checks that let it trust a map or a snapshot from a peer.

use alloc::format;

use super::{Action, Command, Map, Name, Skirmish, Squad, When};
use crate::{Fx, FxVec2, SetupError, Start};

/// Tiles along each side of a map.
pub const MAX_MAP_SIDE: u16 = 1024;
/// Living units. Past it, a spawn does nothing.
pub const MAX_UNITS: usize = 100_000;
/// Triggers in a map. Each is looked at on every tick.
pub const MAX_TRIGGERS: usize = 10_000;
/// Props on a map.
pub const MAX_PROPS: usize = 100_000;
/// A prop's size. With [`MAX_PROPS`], it bounds the time that a map takes to load.
pub const MAX_PROP_SIZE: Fx = Fx::from_int(64);
/// Hills on a map.
pub const MAX_HILLS: usize = 1024;
/// Stops in a patrol. Every unit on the patrol carries them.
pub const MAX_PATROL_STOPS: usize = 64;

fn require(holds: bool, what: &str) -> Result<(), SetupError> {
    if holds { Ok(()) } else { Err(SetupError::new(what)) }
}

fn at_most(count: usize, limit: usize, what: &str) -> Result<(), SetupError> {
    if count <= limit { Ok(()) } else { Err(SetupError::new(format!("{count} {what} are over the limit of {limit}"))) }
}

pub(super) fn check_map(cx: &Start<'_, Skirmish>) -> Result<(), SetupError> {
    let map = cx.setup();
    for side in map.size {
        require(side > 0, "the map has no tiles")?;
        at_most(side.into(), MAX_MAP_SIDE.into(), "tiles along a side")?;
    }
    require(map.sides.len() == cx.players().len(), "the map and the match have different numbers of players")?;
    at_most(map.triggers.len(), MAX_TRIGGERS, "triggers")?;
    at_most(map.props.len(), MAX_PROPS, "props")?;
    at_most(map.hills.len(), MAX_HILLS, "hills")?;

    let place = |at: FxVec2| require(map.bounds().contains(at), "a place is off the map");
    let name = |name: Name| require(name.index() < map.names.len(), "a name is not in the map's list");
    let scene = |id: &str| require(cx.has_scene(id), "a trigger names a scene that the match does not have");
    let squad = |squad: &Squad| {
        require(cx.players().contains(squad.owner), "a unit's owner has no seat")?;
        squad.name.map_or(Ok(()), name)?;
        place(squad.at)
    };
    for prop in &map.props {
        place(prop.at)?;
        require(prop.size > Fx::ZERO && prop.size <= MAX_PROP_SIZE, "a prop's size is out of range")?;
    }
    map.squads.iter().try_for_each(squad)?;
    for trigger in &map.triggers {
        match &trigger.when {
            When::Time(_) => {}
            When::Enters { call_it, .. } => call_it.map_or(Ok(()), name)?,
            When::Dies(who) => name(*who)?,
            When::SceneEnded { scene: id, .. } => scene(id)?,
        }
        trigger.actions.iter().try_for_each(|action| match action {
            Action::Spawn(spawned) => squad(spawned),
            Action::Order(who, Command::Patrol(stops)) => {
                name(*who).and(at_most(stops.len(), MAX_PATROL_STOPS, "stops"))
            }
            Action::Order(who, _) => name(*who),
            Action::Give(player, _) => require(cx.players().contains(*player), "gold goes to a player who has no seat"),
            Action::Play { scene: id, .. } | Action::Stop(id) => scene(id),
            Action::Win(_) => Ok(()),
        })?;
    }
    Ok(())
}

pub(super) fn check_state(state: &Skirmish, map: &Map) -> Result<(), SetupError> {
    let (units, bounds) = (state.units(), map.bounds());
    at_most(units.len(), MAX_UNITS, "units")?;
    require(
        state.gold.len() == map.sides.len()
            && state.fired.len() == map.triggers.len()
            && state.roster.names.len() == map.names.len(),
        "its players, triggers or names are not the map's",
    )?;
    require(units.is_sorted_by(|a, b| a.id < b.id), "its units are out of order")?;
    units.iter().try_for_each(|unit| {
        require(
            unit.id < state.roster.next_id && unit.owner.index() < map.sides.len(),
            "a unit has no place in the match",
        )?;
        require(bounds.contains(unit.at()), "a unit is off the map")
    })
}
