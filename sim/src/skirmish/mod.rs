//! The reference game: a small RTS with pathfinding, crowds, combat and triggers.
//!
//! The layout of every type here is part of the game's rules, which is why their fields are public.

mod activity;
mod body;
mod combat;
mod crowd;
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
mod terrain;
mod tiles;
mod trigger;
mod unit;
mod vehicle;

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

use crate::{Ending, Event, Game, PlayerId, PlayerSet, PlayingId, SetupError, Start, Step};

/// The state of a match of the reference game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skirmish {
    roster: roster::Roster,
    arrows: Vec<Arrow>,
    gold: Vec<u32>,
    /// Which triggers have fired.
    fired: Vec<bool>,
    /// The indices of those that fired on the last tick.
    fired_now: BTreeSet<u32>,
    /// Players whose units neither take nor deal damage, until the playing ends.
    protected: Vec<(PlayingId, PlayerSet)>,
    outcome: Option<Outcome>,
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
}

impl Cache {
    fn land(&mut self, map: &Map) -> &mut Land {
        self.0.get_or_insert_with(|| Land {
            tiles: tiles::Tiles::new(map),
            terrain: Terrain::new(map),
            flows: flow::Flows::default(),
            grid: grid::Grid::default(),
            strides: Vec::new(),
        })
    }
}

impl Game for Skirmish {
    const NAME: &'static str = "skirmish";
    const RULES: u32 = 1;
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
            outcome: None,
        })
    }

    fn step(&mut self, cache: &mut Cache, cx: &mut Step<'_, Self>) {
        let map = cx.setup();
        let land = cache.land(map);
        let mut cues = script::Cues::default();
        self.fired_now.clear();
        self.take_events(land, cx, &mut cues.endings);

        let peaceful = match self.outcome {
            Some(_) => PlayerSet::ALL,
            None => self.protected.iter().fold(PlayerSet::EMPTY, |all, (_, players)| all | *players),
        };
        let blows = activity::run(&mut self.roster.units, land, map, cx.tick(), self.outcome.is_none());
        cues.arrivals = self.arrivals(map, &land.grid);
        combat::resolve(&blows, &mut self.roster.units, &mut self.arrows, peaceful, cx);
        cues.deaths = self.roster.bury_the_dead();

        self.run_triggers(land, cx, cues);
        if self.outcome.is_none() && !map.has_win_trigger() {
            self.outcome = self.roster.last_team_standing(map);
        }
        if self.outcome.is_some() && cx.ledger().playings().is_empty() {
            cx.finish();
        }
    }

    fn close(&mut self, cache: &mut Cache, cx: &mut Step<'_, Self>) {
        let (land, mut cues) = (cache.land(cx.setup()), script::Cues::default());
        self.take_events(land, cx, &mut cues.endings);
        self.run_triggers(land, cx, cues);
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
        self.outcome
    }

    fn take_events(&mut self, land: &Land, cx: &mut Step<'_, Self>, endings: &mut Vec<Ending>) {
        while let Some(event) = cx.next_event() {
            match event {
                Event::Order { player, order } => order.obey(player, &mut self.roster.units, &land.tiles),
                Event::SceneEnded(ending) => {
                    self.protected.retain(|(playing, _)| *playing != ending.playing().id());
                    endings.push(ending);
                }
                Event::Left(_) | Event::Returned(_) => {}
            }
        }
    }
}
