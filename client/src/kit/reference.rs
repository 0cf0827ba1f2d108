//! The reference game, with its maps and its models.

use std::path::Path;

use intercut_present::Hint;
use intercut_present::read::{Source, Table};
use intercut_sim::skirmish::{Map, Outcome, Skirmish};
use intercut_sim::{Scenario, Simulation};

use super::{Kit, Open};
use crate::report::names;
use crate::world::Sight;
use crate::{LoadError, LoadedMap, World, map};

pub(crate) struct Reference;

impl Kit for Reference {
    type Game = Skirmish;
    type Stage = World;

    const HAS_TRIGGERS: bool = true;

    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError> {
        map::reader::read(source, open)
    }

    fn new_map(path: &Path) -> String {
        map::built_in(path).map_or(include_str!("../../maps/new.toml").into(), |source| source.text().into())
    }

    fn sight(stage: &World) -> Sight<'_> {
        Sight::Models(stage)
    }

    fn open(path: &Path) -> Result<Source, LoadError> {
        map::built_in(path).map_or_else(|| map::open(path), Ok)
    }

    fn hints(root: &Table<'_>, setup: &Map) -> Vec<Hint> {
        map::hints::read(root, setup)
    }

    fn result(scenario: &Scenario, sim: &Simulation<Skirmish>) -> String {
        match sim.game().outcome() {
            Some(Outcome::Won(team)) => format!("Team {} ({}) wins", team.0, names(scenario, sim.setup().team(team))),
            Some(Outcome::Drawn) => "Nobody is left: it is a draw".into(),
            None => "The match ends undecided".into(),
        }
    }
}
