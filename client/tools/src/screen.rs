//! One screen of a match, live or from a log.

use std::time::Duration;

use intercut_present::read::Source;
use intercut_present::{Comfort, Frame, GameStage, Pose, Presenter, Scenes, View};
use intercut_sim::{PlayerId, Scenario, Seat, Simulation, Skips};

/// How long the camera takes to glide back when a scene plays out.
const HAND_BACK: Duration = Duration::from_millis(700);

/// All that a screen is drawn from.
pub struct Screen<'a, S: GameStage> {
    pub sim: &'a Simulation<S::Game>,
    pub scenario: &'a Scenario,
    pub skips: &'a Skips,
    pub world: &'a S,
    pub seat: Option<PlayerId>,
    pub fraction: f32,
}

/// What a window adds to a screen: the player's own camera, its size, and their settings.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub own: Pose,
    pub window: [u32; 2],
    pub comfort: Comfort,
}

/// A screen's one presenter. It sees every tick, whatever the frame rate, from the viewpoint of the last drawn frame.
pub struct ScreenPresenter {
    presenter: Presenter,
    viewpoint: Option<Viewpoint>,
    /// Whether a reader's scene goes on by itself. It does unless someone is there to go on.
    pub auto_advances: bool,
    /// How fast the match runs, where 0 is a pause.
    pub speed: f32,
}

impl ScreenPresenter {
    pub fn new(scenes: Scenes, scenario: &Scenario) -> Self {
        let presenter =
            Presenter::new(scenes).with_hand_back(HAND_BACK).with_seat_names(scenario.seats().iter().map(Seat::name));
        Self { presenter, viewpoint: None, auto_advances: true, speed: 1.0 }
    }

    pub fn next_line(&mut self) {
        self.presenter.next_line();
    }

    pub fn vote(&mut self, option: &str) {
        self.presenter.vote(option);
    }

    pub fn end_pan(&mut self) {
        self.presenter.end_pan();
    }

    pub fn scenes(&self) -> &Scenes {
        self.presenter.scenes()
    }

    pub fn look_through(&mut self, viewpoint: Viewpoint) {
        self.viewpoint = Some(viewpoint);
    }

    /// Moments and notices come on one frame only, so whoever takes a frame must act on those.
    pub fn frame<S: GameStage>(&mut self, screen: &Screen<'_, S>) -> Frame<'_> {
        let view = self.view(screen);
        self.presenter.frame(screen.sim.ledger(), screen.skips, screen.world, &view)
    }

    /// Lets the cameras see a tick that gets no frame. Until a window has been drawn, they need not.
    pub fn catch_up<S: GameStage>(&mut self, screen: &Screen<'_, S>) {
        if self.viewpoint.is_some() {
            self.presenter.catch_up(screen.sim.ledger(), screen.skips, screen.world, &self.view(screen));
        }
    }

    pub fn forget(&mut self) {
        self.presenter.forget();
    }

    /// The same for a tick that a seek passes over.
    pub fn pass_over<S: GameStage>(&mut self, screen: &Screen<'_, S>) {
        if self.viewpoint.is_some() {
            self.presenter.pass_over(screen.sim.ledger(), screen.skips, screen.world, &self.view(screen));
        }
    }

    pub fn reload_script(&mut self, name: &str, source: &Source) {
        self.presenter.reload_script(name, source);
    }

    fn view<S: GameStage>(&self, screen: &Screen<'_, S>) -> View {
        let headless = Viewpoint { own: Pose::default(), window: [1920, 1080], comfort: Comfort::new() };
        let Viewpoint { own, window, comfort } = self.viewpoint.unwrap_or(headless);
        View::new(screen.seat, own, window)
            .with_fraction(screen.fraction)
            .with_comfort(comfort)
            .with_speed(self.speed)
            .with_auto_advance(self.auto_advances)
    }
}
