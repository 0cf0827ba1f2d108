//! The least game that a scene file can be filmed on: figures who stand still while it plays.

use intercut_present::read::{Names, Source, Table};
use intercut_present::{Bearing, GameStage, Heading, Pose, Stage, Subject, Subjects};
use intercut_sim::{Game, PlayerId, PlayerSet, Scenario, Seat, SetupError, Simulation, Start, Step, Tick};
use serde::{Deserialize, Serialize};

use super::{GameAdapter, LoadError, LoadedMap, Open, StandInFigure, StandInGame, guest};

/// The game, and its own adapter. It has no state.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Ring;

#[derive(Serialize, Deserialize)]
pub(crate) struct Setup {
    scene: String,
    /// Each one's name, place and heading. No other machine ever runs this game, so floats do no harm.
    figures: Vec<(String, [f64; 2], f64)>,
}

pub(crate) struct RingStage(Vec<(String, Subject)>);

impl Game for Ring {
    const NAME: &'static str = "stand-ins";
    const RULES: u32 = 1;
    type Setup = Setup;
    type Order = ();
    type Cache = ();

    fn start(cx: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        if cx.has_scene(&cx.setup().scene) { Ok(Self) } else { Err(SetupError::new("its scene did not load")) }
    }

    fn step(&mut self, (): &mut (), cx: &mut Step<'_, Self>) {
        if cx.tick() == Tick::ZERO {
            cx.play(&cx.setup().scene, PlayerSet::ALL).expect("`start` saw the scene");
        } else if cx.ledger().playings().is_empty() {
            cx.finish();
        }
    }
}

impl Stage for RingStage {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        if let Some((_, subject)) = self.0.iter().find(|figure| figure.0 == name) {
            out.push(*subject);
        }
    }
}

impl GameStage for RingStage {
    type Game = Ring;

    fn new(sim: &Simulation<Ring>) -> Self {
        let figures = sim.setup().figures.iter().zip(0..).map(|((name, [x, z], degrees), id)| {
            let subject = Subject::new(id, [*x as f32, 0.0, *z as f32]);
            (name.clone(), subject.with_heading(Heading::from_degrees(*degrees as f32)))
        });
        Self(figures.collect())
    }

    fn capture(&mut self, _: &Simulation<Ring>) {}

    fn names(setup: &Setup) -> Option<Names> {
        Some(setup.figures.iter().map(|figure| &figure.0).collect())
    }

    fn own_view(_: &Simulation<Ring>, _: Option<PlayerId>) -> Pose {
        Pose::around([32.0, 0.0, 32.0], Bearing::default(), 50.0, 22.0, 40.0)
    }
}

impl GameAdapter for Ring {
    type Game = Self;
    type Stage = RingStage;
    type StandIn = Self;

    fn read(&self, source: &Source, open: Open<'_>) -> Result<LoadedMap, LoadError> {
        guest::read::<RingStage>(&scenario, source, open)
    }
}

impl StandInGame for Ring {
    fn map_text(figures: &[StandInFigure], quoted_id: &str) -> String {
        let figures = figures.iter().map(|StandInFigure { quoted_name, at: [x, z], heading_degrees }| {
            format!("{{ name = {quoted_name}, at = [{x}, {z}], heading = {heading_degrees} }},")
        });
        format!("play = {quoted_id}\nfigures = [{}]", figures.collect::<String>())
    }
}

fn scenario(map: &Table<'_>) -> Result<Scenario, SetupError> {
    let figures = map.list("figures").into_iter().filter_map(|figure| {
        let figure = figure.table()?;
        let heading = figure.require("heading")?.number_in(0.0..=450.0)?;
        Some((figure.require("name")?.name()?, figure.require("at")?.coordinates()?, heading))
    });
    let scene = map.require("play").and_then(|id| id.name()).unwrap_or_default();
    Ok(Scenario::new::<Ring>(&Setup { scene, figures: figures.collect() })?.with_seat(Seat::human("Red")))
}
