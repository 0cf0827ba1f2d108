//! Plays a game with nobody at the controls, to reach a scene and film it.

mod game_stage;
pub(crate) mod run;
mod variation;

use intercut_sim::{Ledger, PlayOptions, PlayerId, Scenario, SetupError, Simulation, Skips, TICKS_PER_SECOND, Tick};

pub use self::game_stage::{GameStage, ScenePart};
use self::run::{Audience, Bookmark, Run};
use self::variation::OwnScreen;
pub use self::variation::Variation;
use crate::{Comfort, Frame, Pose, Presenter, Scene, Scenes, Subjects, View};

/// Gives a stage what it cannot know from the simulation, such as the sizes of a player's models.
#[doc(hidden)]
pub type Dress<S> = std::sync::Arc<dyn Fn(&mut S) + Send + Sync>;

/// The ticks between the states that are kept for a leap, and the least that the cameras see before its time.
const BOOKMARK_EVERY: u32 = 10 * TICKS_PER_SECOND;
const RUN_UP: u32 = 3 * TICKS_PER_SECOND;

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
    pub(crate) before: Bookmark,
    stage: S,
    dress: Option<Dress<S>>,
    ledger: Ledger,
    pub(crate) presenter: Presenter,
    seats: Vec<String>,
    first_human: Option<PlayerId>,
    own: Pose,
    comfort: Comfort,
    /// What an editor tries it with, and the map's scenes, which may follow it.
    varied: Option<(Variation, Scenes)>,
    own_screen: Option<OwnScreen>,
    skips: Skips,
    /// For an editor, the game after each [`BOOKMARK_EVERY`] ticks of the scene.
    bookmarks: Vec<Bookmark>,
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
            first_human: scenario.humans().iter().next(),
            own: Pose::default(),
            comfort: Comfort::new(),
            varied: None,
            own_screen: None,
            skips: Skips::new(),
            bookmarks: Vec::new(),
        };
        rehearsal.begin(scene)?;
        Ok(rehearsal)
    }

    /// Goes back to the start, without playing the game up to it again, and shows `scene` from there. It may be an
    /// edited copy.
    pub fn restart(&mut self, scene: &Scene) -> Result<(), SetupError> {
        self.go_to(self.before.clone())?;
        self.begin(scene)
    }

    fn go_to(&mut self, bookmark: Bookmark) -> Result<(), SetupError> {
        self.run.go_to(bookmark)?;
        self.stage = S::new(&self.run.sim);
        if let Some(dress) = &self.dress {
            dress(&mut self.stage);
        }
        Ok(())
    }

    /// Changes how it plays from its next restart on. `scenes` are all those of its map.
    #[doc(hidden)]
    pub fn vary(&mut self, variation: Variation, scenes: Scenes) {
        self.varied = Some((variation, scenes));
    }

    /// Right after a restart, passes over most of the way to a time that it has been to before, and says whether it did.
    /// The cameras are then those of a viewer who has just come.
    #[doc(hidden)]
    pub fn leap(&mut self, seconds: f64) -> Result<bool, SetupError> {
        let ticks = ((seconds * f64::from(TICKS_PER_SECOND)) as u32).saturating_sub(RUN_UP);
        let count = self.bookmarks.len().min((ticks / BOOKMARK_EVERY) as usize);
        let Some(bookmark) = self.bookmarks[..count].last().filter(|_| self.own_screen.is_none()) else {
            return Ok(false);
        };
        self.go_to(bookmark.clone())?;
        for _ in 0..count as u32 * BOOKMARK_EVERY {
            self.ledger.begin_tick();
        }
        Ok(true)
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
        let variation = self.varied.as_ref().map(|varied| &varied.0);
        let seat = variation.and_then(|it| it.seat);
        let first_member = real.and_then(|playing| playing.audience().iter().next());
        let reader = seat.or(first_member).or(self.run.sim.ledger().connected().iter().next());
        self.presenter = presenter.with_seat_names(reader.and_then(|seat| self.seats.get(seat.index())));
        self.own = S::own_view(&self.run.sim, seat.or(self.first_human));
        let is_left_out = real.zip(seat).is_some_and(|(playing, seat)| !playing.audience().contains(seat));
        let goes_on = |(it, _): &&(Variation, Scenes)| is_left_out || it.answer.is_some() || it.skips_at.is_some();
        let followed = self.varied.as_ref().filter(goes_on).zip(real.zip(reader));
        self.own_screen =
            followed.map(|((_, scenes), (real, seat))| OwnScreen::new(scenes, &self.seats, seat, self.own, real.id()));
        self.skips = Skips::new();
        self.ledger = Ledger::new(PlayerId::FIRST.into()).with_newest_rules(0);
        self.ledger.begin_tick();
        let (rule, options) = (scene.rule().clone().with_reader_limit(None), self.casting(scene));
        self.ledger.play_with(&rule, PlayerId::FIRST.into(), &options).map(drop).map_err(SetupError::new)
    }

    /// The cast and the values that the game has given the scene, and for the rest its `preview`.
    fn casting(&self, scene: &Scene) -> PlayOptions {
        let sim = &self.run.sim;
        let real = sim.ledger().playings().iter().find(|playing| playing.scene().id() == scene.id());
        let (mut options, variation) = (PlayOptions::new(), self.varied.as_ref().map(|varied| &varied.0));
        for (role, preview) in scene.rule().roles().iter().zip(&scene.preview.cast) {
            let cast = real.and_then(|real| real.cast()[real.scene().roles().iter().position(|it| it == role)?]);
            let id_of = |name: &String| Some(Subjects::new().first(&self.stage, name)?.id);
            let tried = variation.and_then(|it| it.cast.iter().find(|cast| cast.0 == *role));
            let id = tried.map_or_else(|| cast.or_else(|| id_of(preview.as_ref()?)), |(_, name)| id_of(name));
            options = id.into_iter().fold(options, |options, id| options.with_cast(role, id));
        }
        for (name, preview) in scene.rule().values().iter().zip(&scene.preview.values) {
            let value =
                real.and_then(|real| Some(real.values()[real.scene().values().iter().position(|it| it == name)?]));
            let given =
                value.filter(|value| *value != 0 || S::uses(sim, scene.id(), ScenePart::Value(name)) == Some(true));
            let tried = variation.and_then(|it| it.values.iter().find(|value| value.0 == *name)).map(|value| value.1);
            options = options.with_value(name, tried.or(given).or(*preview).unwrap_or(0));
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
        while f64::from(self.ledger.next_tick().get()) <= ticks
            && (!self.ledger.playings().is_empty() || self.own_screen.is_some())
        {
            self.step(&view);
        }
        self.skip_if_due(seconds);
        let (view, real) = (view.with_fraction(ticks.fract() as f32), self.run.sim.ledger());
        let frame = match self.own_screen.as_mut().filter(|screen| screen.has_left(real)) {
            Some(screen) => screen.frame(real, &self.stage, &view),
            None => self.presenter.frame(&self.ledger, &self.skips, &self.stage, &view),
        };
        (frame, &self.stage)
    }

    fn step(&mut self, view: &View) {
        let ticks = self.ledger.next_tick().get();
        self.presenter.catch_up(&self.ledger, &self.skips, &self.stage, view);
        self.skip_if_due(f64::from(ticks) / f64::from(TICKS_PER_SECOND));
        let answer = self.varied.as_ref().and_then(|varied| varied.0.answer.as_deref());
        let records =
            self.own_screen.as_mut().map(|screen| screen.turn(self.run.sim.ledger(), &self.stage, view, answer));
        self.run.step_with(records.unwrap_or_default());
        self.stage.capture(&self.run.sim);
        self.ledger.begin_tick();
        let is_due = ticks == (self.bookmarks.len() as u32 + 1) * BOOKMARK_EVERY;
        if is_due && self.varied.is_some() && self.own_screen.is_none() {
            self.bookmarks.push(self.run.bookmark());
        }
    }

    fn skip_if_due(&mut self, seconds: f64) {
        let is_due = self.varied.as_ref().and_then(|varied| varied.0.skips_at).is_some_and(|at| at <= seconds);
        if let Some(playing) = self.ledger.playings().first().filter(|playing| is_due && playing.scene().skippable()) {
            self.skips.insert(playing.id());
            if let Some(screen) = &mut self.own_screen {
                screen.skip();
            }
        }
    }
}
