//! The boom from the hero's eyes to the camera, which keeps it out of the scenery.
//!
//! Who decides its length: a wall behind, one that soon will be, a player who steers at one, the pitch.

use glam::{Vec3, Vec3Swizzles};

use super::FollowContext;
use crate::camera::boom::{INWARD, LOOK_AHEAD, OUTWARD, PLANNED, RADIUS, SHORTEST};
use crate::camera::sight::{CLEARANCE, above_ground, bubble, is_clear};
use crate::{Heading, Probe};

/// The angles of the inner and the outer whiskers from the boom, in degrees, and how many seconds ahead they feel.
const CLOSE: f32 = 12.0;
const NEAR: f32 = 26.0;
const EARLY: f32 = 0.4;
/// Something opaque may hide the hero for this many seconds. Then the camera cuts.
const PATIENCE: f32 = 0.15;
/// The turns that a step tries, in degrees, to get round something.
const SIDESTEPS: [f32; 10] = [25.0, -25.0, 50.0, -50.0, 75.0, -75.0, 95.0, -95.0, 120.0, -120.0];
/// Tiles a second, beyond the hero's own speed.
const CATCH_UP: f32 = 30.0;
const STEEPEST: f32 = 1.4;

/// A boom as it would be with nothing in the way, and what is round it.
pub(super) struct Whiskers<'a> {
    /// From the hero's eyes to the camera.
    boom: Vec3,
    /// The sphere that holds the near plane.
    radius: f32,
    cx: &'a FollowContext<'a>,
}

impl<'a> Whiskers<'a> {
    pub(super) fn new(wanted: Vec3, cx: &'a FollowContext<'a>) -> Self {
        // The hero's own radius leaves room for the sphere, unless the game lets them lean into a wall.
        let (eyes, full) = (cx.hero.eyes(), RADIUS.min(0.9 * cx.hero.radius));
        let fits = |radius: &f32| cx.stage.cast(&bubble(eyes, *radius)).is_none();
        Self { boom: wanted - eyes, radius: [full, 0.7 * full].into_iter().find(fits).unwrap_or(0.4 * full), cx }
    }

    /// The room along the boom, so many seconds ahead and with the yaw so many degrees on. None means all of it.
    fn room(&self, seconds: f32, degrees: f32) -> Option<f32> {
        let from = self.cx.hero.eyes() + self.cx.velocity.with_y(0.0) * seconds;
        let probe = Probe::new(from.into(), (from + self.boom.rotate_y(-degrees.to_radians())).into());
        let room =
            (self.cx.stage.cast(&probe.with_radius(self.radius).passing_thin())?.distance() - 0.02).max(SHORTEST);
        // A hero who is predicted inside a wall will have turned or stopped by then.
        (seconds == 0.0 || room > SHORTEST).then_some(room)
    }

    pub(super) fn is_blocked_behind(&self) -> bool {
        self.room(0.0, 0.0).is_some()
    }

    /// Whether a small turn of this sign would bring something between, now or soon.
    pub(super) fn is_close(&self, sign: f32) -> bool {
        [0.0, EARLY].into_iter().any(|seconds| self.room(seconds, sign * CLOSE).is_some())
    }

    /// The same for a larger turn.
    pub(super) fn is_near(&self, sign: f32) -> bool {
        self.room(0.0, sign * NEAR).is_some() || self.is_close(sign)
    }

    /// Whether the boom would be clear with its end moved by this much.
    pub(super) fn has_room_for(&self, shift: Vec3) -> bool {
        !Self { boom: self.boom + shift, ..*self }.is_blocked_behind()
    }

    fn fits(&self, eye: Vec3) -> bool {
        self.cx.stage.cast(&bubble(eye, self.radius - 0.01)).is_none()
    }
}

/// The least elevation, in radians, at which a boom from `from` clears the ground.
pub(super) fn floor(from: Vec3, yaw: Heading, length: f32, cx: &FollowContext<'_>) -> f32 {
    let needed = (1..=12u8).map(|step| f32::from(step) / 12.0).map(|share| {
        let run = share * length;
        let rise = cx.stage.ground((from - yaw.vector() * run).xz().into()) + CLEARANCE - from.y;
        // A boom that is steep enough does not reach that far.
        rise.atan2(run).min(share.acos())
    });
    needed.fold(-STEEPEST, f32::max).min(STEEPEST)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Arm {
    /// From the hero's eyes to the camera, and the part of that which is a way round something.
    pub(super) reach: Vec3,
    detour: Vec3,
    /// The share of its length that is left while the player steers at a wall, and what obstacles take off that.
    squeeze: f32,
    shortened: f32,
    hidden_for: f32,
}

impl Arm {
    /// As long as there is room for, at once.
    pub(super) fn cut(whiskers: &Whiskers<'_>) -> Self {
        let eyes = whiskers.cx.hero.eyes();
        let full = whiskers.boom.length();
        let stage = whiskers.cx.stage;
        let at = |length: f32| above_ground(eyes + whiskers.boom.normalize_or(Vec3::Z) * length, stage);
        let free = whiskers.room(0.0, 0.0).unwrap_or(full);
        let mut lengths = (0..20u8).map(|step| free * (1.0 - f32::from(step) / 20.0));
        let length = lengths.find(|length| whiskers.fits(at(*length)) && sees(at(*length), whiskers.cx));
        let length = length.unwrap_or(SHORTEST);
        Self { reach: at(length) - eyes, detour: Vec3::ZERO, squeeze: 1.0, shortened: full - length, hidden_for: 0.0 }
    }

    /// Moves on from `last_eye`, as the yaw turns at so many degrees a second. It says no if it has to cut.
    pub(super) fn step(&mut self, whiskers: &Whiskers<'_>, last_eye: Vec3, turning: f32) -> bool {
        let (cx, was) = (whiskers.cx, self.reach.length());
        let (squeeze, rate) =
            if cx.look.x != 0.0 && whiskers.is_near(cx.look.x.signum()) { (0.5, 4.0) } else { (1.0, 2.0) };
        self.squeeze += (squeeze - self.squeeze) * cx.ease(rate);
        let full = whiskers.boom.length() * self.squeeze;
        let ahead = LOOK_AHEAD.into_iter().chain([0.0]).filter_map(|seconds| {
            Some(whiskers.room(seconds, (turning * seconds).clamp(-60.0, 60.0))? + INWARD * PLANNED * seconds)
        });
        let eased = full - self.shortened + (self.shortened * cx.ease(3.0)).min(OUTWARD * cx.seconds);
        let most = 0.995 * INWARD * cx.seconds;
        let allowed = |length: f32| length.clamp(was - most, was + most).max(SHORTEST);
        let length = ahead.fold(eased, f32::min).max(full - self.shortened - most).max(SHORTEST);
        self.shortened = (full - length).max(0.0);

        let eyes = cx.hero.eyes();
        let straight = whiskers.boom.normalize_or(Vec3::Z) * length;
        let place = |eye: Vec3| {
            let reach = above_ground(eye, cx.stage) - eyes;
            eyes + reach.normalize_or(Vec3::Z) * allowed(reach.length())
        };
        let wanted = place(eyes + straight + self.detour * (1.0 - cx.ease(6.0)));
        // A camera that has been held up by something catches up at a pace that the eye can follow.
        let pace = if self.detour.length() > 0.05 { CATCH_UP + cx.velocity.length() } else { f32::MAX };
        let step = (wanted - last_eye).clamp_length_max(pace * cx.seconds);
        let round = SIDESTEPS.into_iter().map(f32::to_radians).map(|turn| step.rotate_y(turn) * turn.cos().max(0.4));
        let mut tries = [step].into_iter().chain(round).chain([Vec3::ZERO]).map(|step| place(last_eye + step));
        let is_sound = |eye: &Vec3| whiskers.fits(*eye) && eye.y > cx.stage.ground(eye.xz().into()) + CLEARANCE / 2.0;
        let Some(eye) = tries.find(is_sound) else { return false };
        self.reach = eye - eyes;
        self.detour = self.detour * (1.0 - cx.ease(6.0)) + eye - wanted;
        self.hidden_for = if sees(eye, cx) { 0.0 } else { self.hidden_for + cx.seconds };
        self.hidden_for <= PATIENCE
    }
}

/// Whether nothing but thin things is between the hero and an eye.
fn sees(eye: Vec3, cx: &FollowContext<'_>) -> bool {
    is_clear(&Probe::new(cx.hero.eyes().into(), eye.into()).passing_thin(), cx.stage)
}
