//! One step of the follow camera, from its parts.

use std::f32::consts::TAU;

use glam::Vec3;

use super::arm::{self, Arm, Whiskers};
use super::hint::{self, Advice, Hint};
use super::pivot::Pivot;
use super::steering::Keys;
use super::yaw::Yaw;
use super::{FollowContext, FollowView, pitch};
use crate::camera::lens::{keeping, shows};
use crate::camera::sight::CLEARANCE;
use crate::stage::TELEPORT;
use crate::{Dial, Heading, Pose, Subject, Switch};

/// In seconds. The rest of a longer frame is a stall, which the camera sits out.
pub(super) const LONGEST_FRAME: f32 = 0.5;
const LONGEST_STEP: f32 = 1.0 / 120.0;
/// After the player's input, nothing but avoidance moves the view for this many seconds.
const WAIT: f32 = 1.5;
/// The turns that a cut may make, in degrees. A larger one would leave the player lost.
const CUTS: [f32; 7] = [0.0, 30.0, -30.0, 60.0, -60.0, 90.0, -90.0];
/// The eyes bob by this many tiles, once in a stride of this many.
const BOB: f32 = 0.03;
const STRIDE: f32 = 1.3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct State {
    pub(crate) pose: Pose,
    pub(super) yaw: Yaw,
    pub(super) pitch: f32,
    pub(super) keys: Keys,
    view: FollowView,
    hero: Subject,
    pivot: Pivot,
    /// The boom's least elevation, for hills.
    floor: f32,
    arm: Option<Arm>,
    /// The seconds since the player last moved the view.
    idle: f32,
    /// How far through a stride the hero is.
    stride: f32,
}

impl State {
    pub(crate) fn open(yaw: Heading, cx: &FollowContext<'_>) -> Self {
        let mut state = Self {
            pose: Pose::default(),
            yaw: Yaw::new(yaw),
            pitch: if cx.view == FollowView::Eyes { 0.0 } else { pitch::REST },
            keys: Keys::default(),
            view: cx.view,
            hero: cx.hero,
            pivot: Pivot::new(cx.hero.feet),
            floor: 0.0,
            arm: None,
            idle: WAIT,
            stride: 0.0,
        };
        state.settle(cx);
        state
    }

    /// Moves on by a whole frame, and says whether it cut.
    pub(crate) fn advance(&mut self, frame: &FollowContext<'_>, hints: &mut [Hint]) -> bool {
        let (from, to) = (self.hero.feet, frame.hero.feet);
        if frame.view != self.view {
            *self = Self { keys: self.keys, idle: self.idle, ..Self::open(self.yaw.heading, frame) };
            return true;
        }
        // In no time, any move is a leap.
        if frame.hero.id != self.hero.id || from.distance(to) > if frame.seconds > 0.0 { TELEPORT } else { 0.0 } {
            self.hero = frame.hero;
            self.pivot = Pivot::new(to);
            self.settle(frame);
            return true;
        }
        let seconds = frame.seconds.min(LONGEST_FRAME);
        let steps = (seconds / LONGEST_STEP - 0.01).ceil().max(f32::from(seconds > 0.0));
        // A paused game still says how its last tick moved the hero.
        let velocity = if from == to { Vec3::ZERO } else { frame.velocity };
        (1..=steps as u8).fold(false, |has_cut, step| {
            let hero = Subject { feet: from.lerp(to, f32::from(step) / steps), ..frame.hero };
            has_cut | self.step(&FollowContext { hero, velocity, seconds: seconds / steps, ..*frame }, hints)
        })
    }

    fn step(&mut self, cx: &FollowContext<'_>, hints: &mut [Hint]) -> bool {
        let moved = cx.hero.feet - std::mem::replace(&mut self.hero, cx.hero).feet;
        self.idle = if cx.look == glam::Vec2::ZERO { self.idle + cx.seconds } else { 0.0 };
        self.stride = (self.stride + moved.with_y(0.0).length() / STRIDE * f32::from(!cx.hero.airborne)).fract();
        self.keys.step(cx);
        self.pivot.trail(moved, cx);

        let (is_free, before) = (self.idle >= WAIT, self.yaw.heading);
        let advice = hint::advise(hints, &self.pose, before, cx);
        let advice = if is_free { advice } else { Advice::default() };
        let whiskers = Whiskers::new(self.wanted(cx), cx);
        self.yaw.step(&whiskers, advice.turn_to, is_free, cx);
        self.pitch = pitch::step(self.pitch, self.yaw.heading, is_free, cx);
        self.pivot.turn(before.degrees_to(self.yaw.heading));
        if advice.turn_to.is_some() {
            self.keys.hold(before.degrees_to(self.yaw.heading));
        }
        self.pivot.compose(advice.show, self.yaw.heading, pitch::frame(self.pitch, cx), &whiskers, cx);
        let floor = self.floor_needed(cx);
        self.floor += (floor - self.floor) * cx.ease(if floor > self.floor { 10.0 } else { 3.0 });

        let whiskers = Whiskers::new(self.wanted(cx), cx);
        let has_to_cut = self.arm.as_mut().is_some_and(|arm| !arm.step(&whiskers, self.pose.eye, self.yaw.rate));
        if has_to_cut {
            self.cut(cx, hints);
        } else {
            self.pose = self.aim(cx);
        }
        has_to_cut
    }

    /// Takes the smallest turn that has room for half the boom, and that keeps the nearest landmark in view.
    fn cut(&mut self, cx: &FollowContext<'_>, hints: &[Hint]) {
        let in_view = |pose: &Pose, at: Vec3| shows(pose, cx.aspect, at, 0.95);
        let landmarks = hints.iter().map(|hint| hint.at).filter(|at| in_view(&self.pose, *at));
        let landmark = landmarks.min_by(|a, b| a.distance(cx.hero.feet).total_cmp(&b.distance(cx.hero.feet)));
        let turned = |degrees: f32| {
            let mut state = Self { yaw: Yaw::new(self.yaw.heading.turned(degrees)), ..*self };
            state.pivot.turn(degrees);
            state.keys.hold(degrees);
            state.settle(cx);
            state
        };
        let suits = |state: &Self| state.share(cx) > 0.5 && landmark.is_none_or(|at| in_view(&state.pose, at));
        let mut choices = CUTS.into_iter().filter(|_| self.idle > 0.0).map(turned);
        *self = choices.find(suits).unwrap_or_else(|| turned(0.0));
    }

    /// Puts the eye where there is room, at once.
    fn settle(&mut self, cx: &FollowContext<'_>) {
        self.floor = self.floor_needed(cx);
        self.arm = (cx.view == FollowView::Behind).then(|| Arm::cut(&Whiskers::new(self.wanted(cx), cx)));
        self.pose = self.aim(cx);
    }

    fn distance(&self, cx: &FollowContext<'_>) -> f32 {
        pitch::frame(self.pitch, cx).0 * self.pivot.backing
    }

    fn floor_needed(&self, cx: &FollowContext<'_>) -> f32 {
        let from = cx.hero.eyes().min(cx.hero.eyes().with_y(self.pivot.at(cx).y));
        let soon = from + cx.velocity.with_y(0.0) * 0.3;
        let fall = cx.stage.ground([soon.x, soon.z]) - cx.stage.ground([from.x, from.z]);
        let [now, soon] =
            [from, soon + Vec3::Y * fall].map(|at| arm::floor(at, self.yaw.heading, self.distance(cx), cx));
        now.max(soon)
    }

    fn forward(&self, pitch: f32) -> Vec3 {
        self.yaw.heading.vector() * pitch.cos() + Vec3::Y * pitch.sin()
    }

    /// The eye, if nothing but the ground were in the way.
    fn wanted(&self, cx: &FollowContext<'_>) -> Vec3 {
        self.pivot.at(cx) - self.forward(self.pitch.min(-self.floor)) * self.distance(cx)
    }

    /// How much of the boom is out.
    fn share(&self, cx: &FollowContext<'_>) -> f32 {
        self.arm.map_or(0.0, |arm| arm.reach.length() / self.wanted(cx).distance(cx.hero.eyes()).max(0.01)).min(1.0)
    }

    fn aim(&self, cx: &FollowContext<'_>) -> Pose {
        let (eyes, lens) = (cx.hero.eyes(), pitch::frame(self.pitch, cx).1);
        let Some(arm) = self.arm else {
            let bob = BOB * cx.comfort.dial(Dial::Bob) * f32::from(!cx.comfort.is_on(Switch::ReducedMotion));
            let eye = eyes + Vec3::Y * bob * (self.stride * TAU).sin();
            return Pose::looking(eye, eye + self.forward(self.pitch) * 6.0, lens.fov_degrees());
        };
        let eye = eyes + arm.reach;
        let target = eyes.lerp(self.pivot.at(cx), self.share(cx));
        let pose = Pose::looking(eye, target, lens.fov_degrees());
        // Where level ground keeps the boom from going lower, the view tilts on by itself.
        let lowest = (eyes.y - cx.hero.feet.y - CLEARANCE).max(0.0).atan2(self.distance(cx));
        let [_, up, forward] = pose.axes();
        let (rise, run) = (self.pitch - lowest).max(0.0).sin_cos();
        let target = eye + (forward * run + up * rise) * eye.distance(target);
        keeping(Pose::looking(eye, target, lens.fov_degrees()), lens, eyes, 0.8)
    }
}
