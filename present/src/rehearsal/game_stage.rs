//! All that rehearsing and checking need of a game.

use std::collections::BTreeMap;

use intercut_sim::{Game, PlayerId, Scenario, Simulation, Tick};

use crate::read::Names;
use crate::{Pose, Scene, Stage};

/// Something in a scene that needs the game to do its part, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScenePart<'a> {
    /// The game hears it.
    Beat(&'a str),
    /// The game hears it.
    Option(&'a str),
    /// The game casts it.
    Role(&'a str),
    /// The game gives it.
    Value(&'a str),
}

/// A [`Stage`] that can follow a [`Simulation`] by itself. It is all that rehearsing and checking need of a game.
pub trait GameStage: Stage + Sized {
    /// The game that it shows.
    type Game: Game;

    /// The stage of the game as it is now.
    fn new(sim: &Simulation<Self::Game>) -> Self;

    /// Takes in the tick that has just been stepped. A stage that remembers nothing is just made anew.
    fn capture(&mut self, sim: &Simulation<Self::Game>) {
        *self = Self::new(sim);
    }

    /// Every name that [`Stage::subjects`] may answer to in a match. With them, a misspelt subject is an error, and the
    /// editor has names to offer.
    fn names(setup: &<Self::Game as Game>::Setup) -> Option<Names> {
        let _ = setup;
        None
    }

    /// The view that a player has outside scenes.
    fn own_view(sim: &Simulation<Self::Game>, seat: Option<PlayerId>) -> Pose {
        let _ = (sim, seat);
        Pose::default()
    }

    /// A scenario in which `scene` starts without orders, for one that this scenario never reaches by itself. `marks`
    /// are those that it left, each with its first tick. None means that nothing in the game plays the scene.
    fn force(
        scenario: &Scenario,
        setup: &<Self::Game as Game>::Setup,
        scene: &Scene,
        marks: &BTreeMap<String, Tick>,
    ) -> Option<Scenario> {
        let _ = (scenario, setup, scene, marks);
        None
    }

    /// Whether anything in the match hears, casts or gives a part of the scene with this id. A game that does not say
    /// is judged by what it does when it is played without orders.
    fn uses(sim: &Simulation<Self::Game>, scene: &str, part: ScenePart<'_>) -> Option<bool> {
        let _ = (sim, scene, part);
        None
    }

    /// Asked of a game whose state has not changed for a while: whether it never will without an order. `check` then
    /// stops playing it.
    #[doc(hidden)]
    fn is_at_rest(sim: &Simulation<Self::Game>) -> bool {
        let _ = sim;
        false
    }
}
