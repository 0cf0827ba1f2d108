//! Plays a game with nobody at the controls, to reach a scene and film it.

mod game_stage;
pub(crate) mod run;

use intercut_sim::{Ledger, PlayOptions, PlayerId, Scenario, SetupError, Simulation, Skips, TICKS_PER_SECOND, Tick};

pub use self::game_stage::{GameStage, ScenePart};
use self::run::{Audience, Bookmark, Run};
use crate::{Comfort, Frame, Pose, Presenter, Scene, Scenes, Subjects, View};

/// Gives a stage what it cannot know from the simulation, such as the sizes of a player's models.
#[doc(hidden)]
pub type Dress<S> = std::sync::Arc<dyn Fn(&mut S) + Send + Sync>;

/// Where and when a scene starts.
#[derive(Default)]
pub(crate) struct Cue {
    /// None for the scenario as it is.
    pub(crate) forced: Option<Scenario>,
    /// Whose votes lead there.
    pub(crate) audience: Audience,
    /// None if nothing plays the scene.
    pub(crate) start: Option<Tick>,
}

impl Cue {
    pub(crate) fn find<S: GameStage>(
        scenario: &Scenario,
        scene: &Scene,
        natural: &Run<S::Game>,
    ) -> Result<Self, SetupError> {
        let (start, audience) = (natural.starts.get(scene.id()).copied(), natural.audience.clone());
        let forced = start.is_none().then(|| S::force(scenario, natural.sim.setup(), scene, &natural.marks)).flatten();
        let forced_run = forced.as_ref().map(|forced| Run::<S::Game>::new(forced, audience.clone())).transpose()?;
        let start = start.or_else(|| forced_run?.until(scene.id()).starts.get(scene.id()).copied());
        Ok(Self { forced, audience, start })
    }
}

/// A scene on a screen of its own, at reading speed and its whole length, whatever would end it sooner in a match.
pub struct Rehearsal<S: GameStage> {
    run: Run<S::Game>,
    /// The state just before the scene's first tick.
    before: Bookmark,
    stage: S,
    dress: Option<Dress<S>>,
    ledger: Ledger,
    pub(crate) presenter: Presenter,
    seats: Vec<String>,
    own: Pose,
    comfort: Comfort,
}

impl<S: GameStage> Rehearsal<S> {
    /// Plays the game without orders or votes until `scene` starts. If ten minutes do not get there, it asks
    /// [`GameStage::force`]. A scene that nothing plays is shown on tick 0.
    pub fn new(scenario: &Scenario, scene: &Scene) -> Result<Self, SetupError> {
        Self::answering(scenario, scene, &[])
    }

    /// The same, but on the way everyone votes for the first of these options that a question offers.
    pub fn answering(scenario: &Scenario, scene: &Scene, options: &[String]) -> Result<Self, SetupError> {
        let natural = Run::new(scenario, Audience::answering(options))?.until(scene.id());
        Self::at(scenario, scene, &Cue::find::<S>(scenario, scene, &natural)?)
    }

    pub(crate) fn at(scenario: &Scenario, scene: &Scene, cue: &Cue) -> Result<Self, SetupError> {
        let audience = Audience { abstains_in: Some(scene.id().into()), ..cue.audience.clone() };
        let mut run = Run::new(cue.forced.as_ref().unwrap_or(scenario), audience)?;
        while Some(run.sim.next_tick()) < cue.start && !run.sim.is_finished() {
            run.step();
        }
        let mut rehearsal = Self {
            before: run.bookmark(),
            stage: S::new(&run.sim),
            dress: None,
            run,
            ledger: Ledger::new(PlayerId::FIRST.into()),
            presenter: Presenter::new(Scenes::default()),
            seats: scenario.players().iter().map(|seat| scenario.seat_name(seat).into()).collect(),
            own: Pose::default(),
            comfort: Comfort::new(),
        };
        rehearsal.begin(scene)?;
        rehearsal.own = S::own_view(&rehearsal.run.sim, scenario.humans().iter().next());
        Ok(rehearsal)
    }

    /// Goes back to the start, without playing the game up to it again, and shows `scene` from there. It may be an
    /// edited copy.
    pub fn restart(&mut self, scene: &Scene) -> Result<(), SetupError> {
        self.run.go_to(self.before.clone())?;
        self.stage = S::new(&self.run.sim);
        if let Some(dress) = &self.dress {
            dress(&mut self.stage);
        }
        self.begin(scene)
    }

    /// Changes its stage, now and after each restart.
    #[doc(hidden)]
    pub fn dress(&mut self, dress: Dress<S>) {
        dress(&mut self.stage);
        self.dress = Some(dress);
    }

    fn begin(&mut self, scene: &Scene) -> Result<(), SetupError> {
        let mut presenter = Presenter::new(Scenes::of(scene.clone()));
        presenter.glance_at(&self.stage);
        self.run.step();
        self.stage.capture(&self.run.sim);
        let real = self.run.sim.ledger().playings().iter().find(|playing| playing.scene().id() == scene.id());
        let reader = real.and_then(|playing| playing.audience().iter().next()).or(self
            .run
            .sim
            .ledger()
            .connected()
            .iter()
            .next());
        let name = reader.and_then(|seat| self.seats.get(seat.index()));
        self.presenter = presenter.with_seat_names(name);
        self.ledger = Ledger::new(PlayerId::FIRST.into()).with_newest_rules(0);
        self.ledger.begin_tick();
        let (rule, options) = (scene.rule().clone().with_reader_limit(None), self.casting(scene));
        self.ledger.play_with(&rule, PlayerId::FIRST.into(), &options).map(drop).map_err(SetupError::new)
    }

    /// The cast and the values that the game has given the scene, and for the rest its `preview`.
    fn casting(&self, scene: &Scene) -> PlayOptions {
        let sim = &self.run.sim;
        let real = sim.ledger().playings().iter().find(|playing| playing.scene().id() == scene.id());
        let mut options = PlayOptions::new();
        for (role, preview) in scene.rule().roles().iter().zip(&scene.preview.cast) {
            let cast = real.and_then(|real| real.cast()[real.scene().roles().iter().position(|it| it == role)?]);
            let previewed = || Some(Subjects::new().first(&self.stage, preview.as_ref()?)?.id);
            options = cast.or_else(previewed).into_iter().fold(options, |options, id| options.with_cast(role, id));
        }
        for (name, preview) in scene.rule().values().iter().zip(&scene.preview.values) {
            let value =
                real.and_then(|real| Some(real.values()[real.scene().values().iter().position(|it| it == name)?]));
            let given =
                value.filter(|value| *value != 0 || S::uses(sim, scene.id(), ScenePart::Value(name)) == Some(true));
            options = options.with_value(name, given.or(*preview).unwrap_or(0));
        }
        options
    }

    /// The game, on the tick of the last frame.
    pub fn simulation(&self) -> &Simulation<S::Game> {
        &self.run.sim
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
            self.run.step();
            self.stage.capture(&self.run.sim);
            self.ledger.begin_tick();
        }
        (
            self.presenter.frame(&self.ledger, &Skips::new(), &self.stage, &view.with_fraction(ticks.fract() as f32)),
            &self.stage,
        )
    }
}
