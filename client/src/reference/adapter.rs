//! The reference game, with its maps and its models.

use std::path::Path;

use intercut_present::Hint;
use intercut_present::format::TableFormat;
use intercut_present::read::{Source, Table};
use intercut_sim::skirmish::{Map, Outcome, Skirmish};
use intercut_sim::{PlayerId, Scenario, Simulation};
use intercut_tools::game::{self, GameAdapter, Open, ReplayCamera, StandInFigure, StandInGame, TriggerFormat};
use intercut_tools::output::names;
use intercut_tools::{LoadError, LoadedMap};

use super::director::Director;
use super::map;
use super::world::World;

#[derive(Default)]
pub(crate) struct Reference;

impl GameAdapter for Reference {
    type Game = Skirmish;
    type Stage = World;
    type StandIn = Self;

    const MAP: Option<&'static TableFormat> = Some(&map::reader::MAP);
    const TRIGGERS: Option<&'static TriggerFormat> = Some(&map::triggers::FOR_EDITOR);
    const WORDS: &'static [(&'static str, &'static [&'static str])] = &[
        ("clip", &["point", "nod", "shake_head", "kneel", "cheer", "shrug", "strike", "fall"]),
        ("mood", &["angry", "sad", "happy", "afraid", "surprised"]),
        ("signal", &["burst", "ping", "mark", "hide", "hide_hud", "reveal"]),
        ("kind", &["dwarf", "goblin", "archer", "buggy"]),
    ];

    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError> {
        map::reader::read(source, open)
    }

    fn new_map(path: &Path) -> String {
        map::built_in(path).map_or(include_str!("../../maps/new.toml").into(), |source| source.text().into())
    }

    fn built_in_file(name: &str) -> Option<&'static str> {
        map::built_in_file(name)
    }

    #[cfg(feature = "window")]
    fn painter() -> Box<dyn intercut_tools::picture::StagePainter> {
        Box::<super::picture::Painter>::default()
    }

    #[cfg(feature = "window")]
    fn dressing(
        scenes: &intercut_present::Scenes,
        assets: &intercut_tools::assets::AssetFolder,
    ) -> game::Dressing<World> {
        super::picture::dressing(scenes, assets)
    }

    fn replay_camera(world: &World, seat: Option<PlayerId>) -> Option<Box<dyn ReplayCamera<World>>> {
        Some(Box::new(Director::new(world, seat)))
    }

    fn open(path: &Path) -> Result<Source, LoadError> {
        map::built_in(path).map_or_else(|| game::open(path), Ok)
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

impl StandInGame for Reference {
    fn map_text(figures: &[StandInFigure], quoted_id: &str) -> String {
        let units = figures.iter().map(|StandInFigure { quoted_name, at: [x, z], heading_degrees }| {
            format!("{{ name = {quoted_name}, kind = 'dwarf', owner = 'Red', at = [{x}, {z}], heading = {heading_degrees} }},")
        });
        format!(
            "format = 1\nname = 'Stand-ins'\nsize = [64, 64]\nplayers = [{{ name = 'Red', team = 1 }}]\nunits = [{}]\n\
             triggers = [{{ when = {{ time = 0 }}, do = [{{ play = {quoted_id} }}] }}]",
            units.collect::<String>(),
        )
    }
}
