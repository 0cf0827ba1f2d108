//! A game for scenes that have none.

use intercut_sim::{Game, Scenario, Seat, SetupError, Simulation, Start, Step};

use crate::{GameStage, Stage, Subjects};

/// A game in which nothing happens, on a stage with nothing on it.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Nowhere;

impl Nowhere {
    pub(super) fn scenario() -> Result<Scenario, SetupError> {
        Ok(Scenario::new::<Self>(&())?.with_seat(Seat::human("")))
    }
}

impl Game for Nowhere {
    const NAME: &'static str = "nowhere";
    const RULES: u32 = 1;
    type Setup = ();
    type Order = ();
    type Cache = ();

    fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        Ok(Self)
    }

    fn step(&mut self, _: &mut (), _: &mut Step<'_, Self>) {}
}

impl Stage for Nowhere {
    fn subjects(&self, _: &str, _: &mut Subjects) {}
}

impl GameStage for Nowhere {
    type Game = Self;

    fn new(_: &Simulation<Self>) -> Self {
        Self
    }

    fn capture(&mut self, _: &Simulation<Self>) {}
}
