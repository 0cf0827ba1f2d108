//! The reference game: a small RTS with pathfinding, crowds, combat and triggers.
//!
//! The layout of every type here is part of the game's rules, which is why their fields are public.

mod activity;
mod body;
mod combat;
mod crowd;
mod deaths;
mod field;
mod firing;
mod flow;
mod grid;
mod kind;
mod map;
mod march;
mod narrow;
mod orders;
mod prop;
mod roster;
mod script;
mod sieve;
mod soundness;
#[doc(hidden)]
pub mod story;
mod story_state;
mod terrain;
mod tiles;
mod trigger;
mod unit;
mod vehicle;

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub use combat::Arrow;
pub use kind::UnitKind;
pub use map::{Hill, Map, Name, Region, Side, Squad, Team};
pub use orders::{Command, Order};
pub use prop::{Prop, PropKind, Solid};
pub use soundness::{MAX_HILLS, MAX_MAP_SIDE, MAX_PATROL_STOPS, MAX_PROP_SIZE, MAX_PROPS, MAX_TRIGGERS, MAX_UNITS};
pub use terrain::Terrain;
pub use trigger::{Action, Trigger, When};
pub use unit::{Unit, UnitId};

use self::story::{STORY_RULES, Script};
use self::story_state::OutcomeAndStory;
use crate::{Event, Game, PlayerId, PlayerSet, PlayingId, SetupError, Start, Step, Ticks};

/// The state of a match of the reference game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skirmish {
    roster: roster::Roster,
    arrows: Vec<Arrow>,
    gold: Vec<u32>,
    /// Under rules 1, which triggers have fired.
    fired: Vec<bool>,
    /// The indices of those that fired on the last tick.
    fired_now: BTreeSet<u32>,
    /// Players whose units neither take nor deal damage, while the playing is active.
    protected: Vec<(PlayingId, PlayerSet)>,
    #[serde(rename = "outcome")]
    end: OutcomeAndStory,
}

/// How a match was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// This team won.
    Won(Team),
    /// The last teams fell on the same tick.
    Drawn,
}

/// What the game derives from its map, and its scratch space.
#[derive(Default)]
pub struct Cache(Option<Land>);

struct Land {
    tiles: tiles::Tiles,
    terrain: Terrain,
    flows: flow::Flows,
    grid: grid::Grid,
    strides: Vec<activity::Stride>,
    script: Script,
}

impl Cache {
    fn land(&mut self, cx: &Step<'_, Skirmish>) -> &mut Land {
        let map = cx.setup();
        let script = || Script::new(map, cx.setup_extension().expect("the match started from it"));
        self.0.get_or_insert_with(|| Land {
            tiles: tiles::Tiles::new(map),
            terrain: Terrain::new(map),
            flows: flow::Flows::default(),
            grid: grid::Grid::default(),
            strides: Vec::new(),
            script: if cx.rules() < STORY_RULES { Script::without_story(map) } else { script() },
        })
    }
}

impl Game for Skirmish {
    const NAME: &'static str = "skirmish";
    const RULES: u32 = 1;
    const NEWEST_RULES: u32 = STORY_RULES;
    type Setup = Map;
    type Order = Order;
    type Cache = Cache;

    fn start(cx: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        soundness::check_map(cx)?;
        let map = cx.setup();
        let tiles = tiles::Tiles::new(map);
        let mut roster = roster::Roster::new(map);
        for squad in &map.squads {
            roster.spawn(squad, &tiles);
        }
        Ok(Self {
            roster,
            arrows: Vec::new(),
            gold: map.sides.iter().map(|side| side.gold).collect(),
            fired: alloc::vec![false; map.triggers.len()],
            fired_now: BTreeSet::new(),
            protected: Vec::new(),
            end: OutcomeAndStory { outcome: None, story: (cx.rules() >= STORY_RULES).then(Box::default) },
        })
    }

    fn step(&mut self, cache: &mut Cache, cx: &mut Step<'_, Self>) {
        let (map, land) = (cx.setup(), cache.land(cx));
        self.fired_now.clear();
        let events = self.take_events(land, cx);
        let kills = self.move_and_fight(land, cx);
        if cx.rules() >= STORY_RULES {
            return self.run_story(land, cx, events, kills);
        }
        let arrivals = self.arrivals(map, &land.grid);
        let deaths = self.roster.bury_the_dead();
        self.run_triggers(land, cx, script::Cues { events, arrivals, deaths });
        if self.end.outcome.is_none() && !land.script.has_win {
            self.end.outcome = self.roster.last_team_standing(map);
        }
        if self.end.outcome.is_some() && cx.ledger().playings().is_empty() {
            cx.finish();
        }
    }

    fn close(&mut self, cache: &mut Cache, cx: &mut Step<'_, Self>) {
        let land = cache.land(cx);
        let events = self.take_events(land, cx);
        if cx.rules() >= STORY_RULES {
            self.close_story(land, cx, events);
        } else {
            self.run_triggers(land, cx, script::Cues { events, ..Default::default() });
        }
    }

    fn check(&self, map: &Map) -> Result<(), SetupError> {
        soundness::check_state(self, map)
    }
}

impl Skirmish {
    /// The living units, in the order of their ids.
    pub fn units(&self) -> &[Unit] {
        &self.roster.units
    }

    /// The unit with this id, while it lives.
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        unit::index_of(self.units(), id).map(|index| &self.units()[index])
    }

    /// The living units that go by `name`.
    pub fn named(&self, name: Name) -> impl Iterator<Item = &Unit> {
        self.roster.indices_of(name).map(|index| &self.units()[index])
    }

    /// The arrows in flight.
    pub fn arrows(&self) -> &[Arrow] {
        &self.arrows
    }

    /// A player's gold.
    pub fn gold(&self, player: PlayerId) -> u32 {
        self.gold.get(player.index()).copied().unwrap_or(0)
    }

    /// The result, once it is fixed. The game goes on until no scene is left playing.
    pub fn outcome(&self) -> Option<Outcome> {
        self.end.outcome
    }

    /// Whether no unit or arrow is on its way anywhere, and no trigger has fired whose actions are still to come.
    #[doc(hidden)]
    pub fn is_calm(&self) -> bool {
        self.arrows.is_empty()
            && self.units().iter().all(|unit| unit.march.is_none() && unit.target.is_none())
            && self.end.story.as_ref().is_none_or(|story| story.pending.is_empty())
    }

    /// Obeys the orders among the new events, and gives those that triggers can hear.
    fn take_events(&mut self, land: &Land, cx: &mut Step<'_, Self>) -> Vec<Event<Order>> {
        let mut heard = Vec::new();
        while let Some(event) = cx.next_event() {
            match &event {
                Event::Order { player, order } => order.obey(*player, &mut self.roster.units, &land.tiles),
                Event::SceneEnded(ending) => {
                    self.protected.retain(|(playing, _)| *playing != ending.playing().id());
                    heard.push(event);
                }
                Event::Beat(_) | Event::Answered(_) => heard.push(event),
                Event::Left(_) | Event::Returned(_) => {}
            }
        }
        heard
    }

    fn move_and_fight(&mut self, land: &mut Land, cx: &mut Step<'_, Self>) -> Vec<combat::Kill> {
        if self.is_frozen(cx.ledger()) {
            // Triggers still ask the grid who has appeared in a region.
            land.grid.rebuild(&self.roster.units);
            for arrow in &mut self.arrows {
                (arrow.shot, arrow.lands) = (arrow.shot + Ticks::new(1), arrow.lands + Ticks::new(1));
            }
            return Vec::new();
        }
        let active = self.protected.iter().filter(|(playing, _)| cx.ledger().playing(*playing).is_some());
        let peaceful = match self.end.outcome {
            Some(_) => PlayerSet::ALL,
            None => active.fold(PlayerSet::EMPTY, |all, (_, players)| all | *players),
        };
        let blows = activity::run(&mut self.roster.units, land, cx.setup(), cx.tick(), self.end.outcome.is_none());
        let shooters = self.end.story.as_mut().map(|story| &mut story.shooters);
        combat::resolve(&blows, &mut self.roster.units, &mut self.arrows, shooters, peaceful, cx)
    }
}
