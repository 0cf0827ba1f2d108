//! The player's own camera on one hero.
//!
//! Its state is a yaw, a pitch and a distance, and its position follows from them. Each has one list of who decides,
//! never a sum of forces. It runs on the screen's clock, so that it answers at once and works during a pause. A frame
//! is cut into short steps, each solved exactly, so that the frame rate does not show.

mod arm;
mod hint;
mod pitch;
mod pivot;
mod state;
mod steering;
mod yaw;

use std::time::Duration;

use glam::{Vec2, Vec3};

pub use hint::Hint;
pub(crate) use state::State;
pub use steering::Steering;

use crate::camera::spring::STEP;
use crate::{Comfort, Heading, Pose, Stage, Subject};

/// Where a [`FollowCamera`] looks from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FollowView {
    /// On a boom behind the hero.
    #[default]
    Behind,
    /// Through the hero's eyes.
    Eyes,
}

/// A third-person or first-person camera that gives way to the player.
///
/// ```
/// use std::time::Duration;
/// use intercut_present::*;
///
/// struct Plain;
/// impl Stage for Plain {
///     fn subjects(&self, _: &str, _: &mut Subjects) {}
/// }
///
/// let (hero, mut camera) = (Subject::new(1, [0.0; 3]), FollowCamera::new());
/// let keys = Steering::new().with_walk([1.0, 0.0]);
/// let pose = camera.update(Duration::from_millis(16), &hero, keys, &Plain, 16.0 / 9.0);
/// assert!(pose.eye()[2] > 5.0, "it stands south of a hero who faces north");
/// assert_eq!(camera.walk().map(Heading::degrees), Some(90.0));
/// ```
#[derive(Clone, Debug, Default)]
pub struct FollowCamera {
    state: Option<State>,
    /// Where it looks before it has seen its hero. Otherwise it opens behind them.
    opening: Option<Heading>,
    view: FollowView,
    comfort: Comfort,
    hints: Vec<Hint>,
    has_cut: bool,
}

/// One step of the camera, and all that it reads.
#[derive(Clone, Copy)]
pub(crate) struct FollowContext<'a> {
    hero: Subject,
    /// In tiles a second.
    velocity: Vec3,
    seconds: f32,
    /// The player's turn to the right and upward, in radians a second, and their walking keys.
    look: Vec2,
    walk: Vec2,
    view: FollowView,
    stage: &'a dyn Stage,
    aspect: f32,
    comfort: &'a Comfort,
}

impl<'a> FollowContext<'a> {
    /// With nobody at the controls.
    pub(crate) fn new(
        (hero, seconds): (Subject, f32),
        view: FollowView,
        stage: &'a dyn Stage,
        aspect: f32,
        comfort: &'a Comfort,
    ) -> Self {
        let aspect = if aspect.is_nan() { 1.0 } else { aspect.clamp(0.05, 20.0) };
        let velocity = (hero.moved / STEP).clamp_length_max(1000.0);
        Self { hero, velocity, seconds, look: Vec2::ZERO, walk: Vec2::ZERO, view, stage, aspect, comfort }
    }

    /// Where the hero is going, unless they are as good as still.
    fn course(&self) -> Option<Heading> {
        (self.velocity.with_y(0.0).length() > 0.4).then(|| Heading::of(self.velocity.into()))
    }

    /// The share of a gap that closes in this step, at so many times the gap a second.
    fn ease(&self, rate: f32) -> f32 {
        -(-rate * self.seconds).exp_m1()
    }
}

impl FollowCamera {
    /// A camera that opens behind its hero.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes it open looking this way.
    #[must_use]
    pub fn with_yaw(self, yaw: Heading) -> Self {
        Self { opening: Some(yaw), state: None, ..self }
    }

    /// Gives it the places that the player should notice.
    #[must_use]
    pub fn with_hints(self, hints: impl IntoIterator<Item = Hint>) -> Self {
        Self { hints: hints.into_iter().collect(), ..self }
    }

    /// Its hints, which remember whether the player knows them.
    pub fn hints_mut(&mut self) -> &mut [Hint] {
        &mut self.hints
    }

    /// Applies the player's settings.
    pub fn set_comfort(&mut self, comfort: Comfort) {
        self.comfort = comfort;
    }

    /// Changes where it looks from. That is a cut.
    pub fn set_view(&mut self, view: FollowView) {
        self.view = view;
    }

    /// Where it looks from.
    pub fn view(&self) -> FollowView {
        self.view
    }

    /// Moves on by one frame. `hero` is as this frame [draws](Subject::between_ticks) them, and `aspect` is the
    /// window's width over its height. While a scene locks the camera, [`peek`](Self::peek) in its place.
    pub fn update(
        &mut self,
        elapsed: Duration,
        hero: &Subject,
        steering: Steering,
        stage: &dyn Stage,
        aspect: f32,
    ) -> Pose {
        let seconds = elapsed.as_secs_f32();
        let cx = FollowContext {
            look: steering.look(seconds.min(state::LONGEST_FRAME), &self.comfort),
            walk: steering.walk(),
            ..FollowContext::new((*hero, seconds), self.view, stage, aspect, &self.comfort)
        };
        let is_new = self.state.is_none();
        let state = self.state.get_or_insert_with(|| State::open(self.opening.unwrap_or(hero.heading), &cx));
        self.has_cut = state.advance(&cx, &mut self.hints) | is_new;
        state.pose
    }

    /// The pose that it would have at once for a hero who stands here. It changes nothing.
    pub fn peek(&self, hero: &Subject, stage: &dyn Stage, aspect: f32) -> Pose {
        let cx = FollowContext::new((*hero, 0.0), self.view, stage, aspect, &self.comfort);
        let mut state = self.state.unwrap_or_else(|| State::open(self.opening.unwrap_or(hero.heading), &cx));
        state.advance(&cx, &mut []);
        state.pose
    }

    /// Whether the last update was a cut. Every other move is continuous.
    pub fn has_cut(&self) -> bool {
        self.has_cut
    }

    /// Where it looks.
    pub fn yaw(&self) -> Heading {
        self.state.map_or(self.opening.unwrap_or_default(), |state| state.yaw.heading)
    }

    /// How far it looks above the horizon, in degrees, before any rise over a hill.
    pub fn pitch_degrees(&self) -> f32 {
        self.state.map_or(pitch::REST, |state| state.pitch).to_degrees()
    }

    /// Where the walking keys point on the map, if any is held. After a cut they keep their old direction for a moment.
    pub fn walk(&self) -> Option<Heading> {
        self.state.and_then(|state| state.keys.direction(state.yaw.heading))
    }
}
