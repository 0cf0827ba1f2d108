//! The game's limits, and the checks that let it trust a map or a snapshot from a peer.

use alloc::format;

use super::story::{Amount, Performer, STORY_RULES, Story, StoryAction, StoryWhen};
use super::{Action, Command, Map, Name, Skirmish, Squad, When};
use crate::{Fx, FxVec2, PlayerId, SetupError, Start};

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
    let extension =
        cx.setup_extension().map_err(|error| SetupError::new(format!("its story is unreadable: {error}")))?;
    require(cx.rules() >= STORY_RULES || extension.is_none(), "a story needs the game's rules 2")?;
    require(cx.rules() < STORY_RULES || cx.engine_rules > 1, "the game's rules 2 need engine rules 2")?;
    let story = Story::whole(map, extension);
    at_most(story.triggers.len(), MAX_TRIGGERS, "triggers")?;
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
    let player = |player: PlayerId| require(cx.players().contains(player), "gold is that of a player who has no seat");
    for trigger in &story.triggers {
        trigger.when.names_given().into_iter().flatten().try_for_each(name)?;
        match &trigger.when {
            StoryWhen::Basic(When::Time(_) | When::Enters { .. }) => {}
            StoryWhen::Basic(When::Dies(who)) | StoryWhen::Dies { name: who, .. } => name(*who)?,
            StoryWhen::Basic(When::SceneEnded { scene: id, .. }) | StoryWhen::Answered { scene: id, .. } => scene(id)?,
            StoryWhen::Beat { scene: id, .. } => id.as_deref().map_or(Ok(()), scene)?,
        }
    }
    story.actions().try_for_each(|action| match action {
        StoryAction::Basic(Action::Spawn(spawned)) => squad(spawned),
        StoryAction::Basic(Action::Order(who, Command::Patrol(stops))) => {
            name(*who).and(at_most(stops.len(), MAX_PATROL_STOPS, "stops"))
        }
        StoryAction::Basic(Action::Order(who, _)) | StoryAction::Kill(who) | StoryAction::Remove(who) => name(*who),
        StoryAction::Basic(Action::Give(to, _)) => {
            require(cx.players().contains(*to), "gold goes to a player who has no seat")
        }
        StoryAction::Basic(Action::Play { scene: id, .. } | Action::Stop(id)) => scene(id),
        StoryAction::Basic(Action::Win(_)) => Ok(()),
        StoryAction::Play(play) => {
            scene(&play.scene)?;
            let rule = &cx.fixed.scenes[&play.scene];
            for (role, performer) in &play.cast {
                require(rule.roles().contains(role), "a trigger casts a role that its scene does not have")?;
                match *performer {
                    Performer::Unit(who) => name(who)?,
                    Performer::Prop(index) => {
                        require((index as usize) < map.props.len(), "a prop is not in the map's list")?
                    }
                }
            }
            play.values.iter().try_for_each(|(value, amount)| {
                require(rule.values().contains(value), "a trigger gives a value that its scene does not have")?;
                match *amount {
                    Amount::Number(_) => Ok(()),
                    Amount::GoldOf(whose) => player(whose),
                    Amount::CountOf(who) => name(who),
                }
            })
        }
    })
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
    let shooters = state.end.story.as_ref().map_or(state.arrows.len(), |story| story.shooters.len());
    require(shooters == state.arrows.len(), "its arrows and those who shot them do not match")?;
    require(units.is_sorted_by(|a, b| a.id < b.id), "its units are out of order")?;
    units.iter().try_for_each(|unit| {
        require(
            unit.id < state.roster.next_id && unit.owner.index() < map.sides.len(),
            "a unit has no place in the match",
        )?;
        require(bounds.contains(unit.at()), "a unit is off the map")
    })
}
