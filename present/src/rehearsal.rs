//! Plays a game with nobody at the controls, to reach a scene and film it.

use std::collections::BTreeMap;

use intercut_sim::{
    Change, Game, Ledger, PlayerId, Record, Scenario, SetupError, Simulation, Skips, TICKS_PER_SECOND, Tick,
};

use crate::read::Names;
use crate::{Comfort, Frame, Pose, Presenter, Scene, Scenes, Stage, View};

/// How long a game is played in the hope that something happens: ten minutes.
const PATIENCE: Tick = Tick::new(600 * TICKS_PER_SECOND);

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
}

/// What a game does with no orders.
pub(crate) struct Run<G: Game> {
    pub(crate) sim: Simulation<G>,
    /// The first tick of each mark, and of each scene.
    pub(crate) marks: BTreeMap<String, Tick>,
    pub(crate) starts: BTreeMap<String, Tick>,
}

impl<G: Game> Run<G> {
    /// Plays until the game ends, ten minutes pass, or `goes_on` says no. Everyone skips what `skips` picks, at once.
    pub(crate) fn of(
        scenario: &Scenario,
        skips: impl Fn(&str) -> bool,
        mut goes_on: impl FnMut(&Self) -> bool,
    ) -> Result<Self, SetupError> {
        let mut run = Self { sim: Simulation::start(scenario)?, marks: BTreeMap::new(), starts: BTreeMap::new() };
        let mut turn = Vec::new();
        loop {
            run.sim.step(&std::mem::take(&mut turn));
            let now = run.sim.tick();
            run.sim.marks().iter().for_each(|mark| _ = run.marks.entry(mark.clone()).or_insert(now));
            for change in run.sim.ledger().changes() {
                let Change::Started(playing) = change else { continue };
                run.starts.entry(playing.scene().id().into()).or_insert(now);
                turn.extend(
                    playing
                        .audience()
                        .iter()
                        .filter(|_| skips(playing.scene().id()))
                        .map(|player| Record::skip(player, playing.id())),
                );
            }
            if !goes_on(&run) || run.sim.is_finished() || now >= PATIENCE {
                return Ok(run);
            }
        }
    }

    pub(crate) fn until(scenario: &Scenario, scene: &Scene) -> Result<Self, SetupError> {
        Self::of(scenario, |_| false, |run| !run.starts.contains_key(scene.id()))
    }
}

/// Where and when a scene starts.
pub(crate) struct Cue {
    /// None for the scenario as it is.
    pub(crate) forced: Option<Scenario>,
    /// None if nothing plays the scene.
    pub(crate) start: Option<Tick>,
}

impl Cue {
    pub(crate) fn find<S: GameStage>(
        scenario: &Scenario,
        scene: &Scene,
        natural: &Run<S::Game>,
    ) -> Result<Self, SetupError> {
        let start = natural.starts.get(scene.id()).copied();
        let forced = start.is_none().then(|| S::force(scenario, natural.sim.setup(), scene, &natural.marks)).flatten();
        let forced_run = forced.as_ref().map(|forced| Run::<S::Game>::until(forced, scene)).transpose()?;
        Ok(Self { forced, start: start.or_else(|| forced_run?.starts.get(scene.id()).copied()) })
    }
}

/// A scene on a screen of its own, at its whole length, whatever would end it sooner in a match.
pub struct Rehearsal<S: GameStage> {
    sim: Simulation<S::Game>,
    /// The state just before the scene's first tick.
    before: Vec<u8>,
    stage: S,
    ledger: Ledger,
    pub(crate) presenter: Presenter,
    own: Pose,
    comfort: Comfort,
}

impl<S: GameStage> Rehearsal<S> {
    /// Plays the game without orders until `scene` starts. If ten minutes do not get there, it asks
    /// [`GameStage::force`]. A scene that nothing plays is shown on tick 0.
    pub fn new(scenario: &Scenario, scene: &Scene) -> Result<Self, SetupError> {
        Self::at(scenario, scene, &Cue::find::<S>(scenario, scene, &Run::until(scenario, scene)?)?)
    }

    pub(crate) fn at(scenario: &Scenario, scene: &Scene, cue: &Cue) -> Result<Self, SetupError> {
        let mut sim = Simulation::start(cue.forced.as_ref().unwrap_or(scenario))?;
        while Some(sim.next_tick()) < cue.start && !sim.is_finished() {
            sim.step(&[]);
        }
        let (before, stage) = (sim.snapshot().to_vec(), S::new(&sim));
        let (ledger, presenter) = (Ledger::new(PlayerId::FIRST.into()), Presenter::new(Scenes::default()));
        let mut rehearsal =
            Self { sim, before, stage, ledger, presenter, own: Pose::default(), comfort: Comfort::new() };
        rehearsal.begin(scene)?;
        rehearsal.own = S::own_view(&rehearsal.sim, scenario.humans().iter().next());
        Ok(rehearsal)
    }

    /// Goes back to the start, without playing the game up to it again, and shows `scene` from there. It may be an
    /// edited copy.
    pub fn restart(&mut self, scene: &Scene) -> Result<(), SetupError> {
        self.sim.restore(&self.before).map_err(SetupError::new)?;
        self.stage = S::new(&self.sim);
        self.begin(scene)
    }

    fn begin(&mut self, scene: &Scene) -> Result<(), SetupError> {
        self.sim.step(&[]);
        self.stage.capture(&self.sim);
        self.presenter = Presenter::new(Scenes::of(scene.clone()));
        self.ledger = Ledger::new(PlayerId::FIRST.into());
        self.ledger.begin_tick();
        self.ledger.play(scene.rule(), PlayerId::FIRST.into()).map(drop).map_err(SetupError::new)
    }

    /// The game, on the tick of the last frame.
    pub fn simulation(&self) -> &Simulation<S::Game> {
        &self.sim
    }

    /// Shows it as a player with these settings would see it.
    #[must_use]
    pub fn with_comfort(self, comfort: Comfort) -> Self {
        Self { comfort, ..self }
    }

    /// The frame so many seconds into the scene, and the stage under it. Time only goes forward: for
    /// an earlier tick, [`restart`](Self::restart).
    /// The ticks on the way are all filmed, so a still shows what a viewer would see.
    pub fn frame(&mut self, seconds: f64, window: [u32; 2]) -> (Frame<'_>, &S) {
        // A frame that falls on a tick must not be rounded into the one before.
        let ticks = seconds * f64::from(TICKS_PER_SECOND) + 1e-9;
        let view = View::new(PlayerId::FIRST, self.own, window).with_comfort(self.comfort);
        while f64::from(self.ledger.next_tick().get()) <= ticks && !self.ledger.playings().is_empty() {
            self.presenter.catch_up(&self.ledger, &Skips::new(), &self.stage, &view);
            self.sim.step(&[]);
            self.stage.capture(&self.sim);
            self.ledger.begin_tick();
        }
        (
            self.presenter.frame(&self.ledger, &Skips::new(), &self.stage, &view.with_fraction(ticks.fract() as f32)),
            &self.stage,
        )
    }
}
