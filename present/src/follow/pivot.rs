//! The point that the camera looks at, and how far it backs off to show something else as well.
//!
//! Who decides its shift from the hero: a landing, a near hint, the thirds.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::FollowContext;
use super::arm::Whiskers;
use crate::camera::lens::Lens;
use crate::{Heading, Switch};

/// It closes on the hero at this rate, and is never further behind than this.
const TRAIL_RATE: f32 = 8.0;
const TRAIL_LIMIT: f32 = 1.0;
/// A hero who jumps higher than this takes the camera along.
const HEADROOM: f32 = 3.0;
/// The seconds of standing still before the hero slides to a third.
const SETTLED: f32 = 1.5;
const FURTHEST_SHIFT: f32 = 3.5;
const FURTHEST_BACK: f32 = 1.8;
/// In tiles a second, each second.
const GRAVITY: f32 = 9.8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot {
    /// How far it trails the hero over the ground, and the height of the feet that it goes by.
    trail: Vec2,
    height: f32,
    shift: Vec3,
    /// How many times its usual length the boom is.
    pub(super) backing: f32,
    still_for: f32,
    /// The side of the hero on which the picture has more room, while they stand.
    lead: Option<f32>,
}

impl Pivot {
    pub(super) fn new(feet: Vec3) -> Self {
        Self { trail: Vec2::ZERO, height: feet.y, shift: Vec3::ZERO, backing: 1.0, still_for: 0.0, lead: None }
    }

    pub(super) fn at(&self, cx: &FollowContext<'_>) -> Vec3 {
        let hero = &cx.hero;
        hero.eyes() + Vec3::new(self.trail.x, self.height - hero.feet.y, self.trail.y) + self.shift
    }

    pub(super) fn trail(&mut self, moved: Vec3, cx: &FollowContext<'_>) {
        // This is exact for a steady speed, whatever the step's length.
        let (closed, feet) = (cx.ease(TRAIL_RATE), cx.hero.feet.y);
        let lost = if cx.seconds > 0.0 { closed / (TRAIL_RATE * cx.seconds) } else { 0.0 };
        self.trail = (self.trail * (1.0 - closed) - moved.xz() * lost).clamp_length_max(TRAIL_LIMIT);
        let goal = if cx.hero.airborne { self.height.min(feet) } else { feet };
        self.height = (self.height + (goal - self.height) * closed).clamp(feet - HEADROOM, feet + TRAIL_LIMIT);
    }

    /// Makes room in the picture for a landing, a `hinted` point, or what the hero is looking at.
    pub(super) fn compose(
        &mut self,
        hinted: Option<Vec3>,
        yaw: Heading,
        (distance, lens): (f32, Lens),
        whiskers: &Whiskers<'_>,
        cx: &FollowContext<'_>,
    ) {
        let (hero, right) = (cx.hero.eyes(), yaw.turned(90.0).vector());
        self.still_for = if cx.velocity.length() < 0.05 { self.still_for + cx.seconds } else { 0.0 };
        let is_settled = self.still_for > SETTLED && !cx.comfort.is_on(Switch::ReducedMotion);
        let faces = if yaw.degrees_to(cx.hero.heading) < -5.0 { -1.0 } else { 1.0 };
        let third = right * distance * lens.half_size().x / 3.0;
        let has_room = |lead: &f32| whiskers.has_room_for(third * *lead - self.shift);
        self.lead = is_settled.then(|| self.lead.or_else(|| [faces, -faces].into_iter().find(has_room)).unwrap_or(0.0));

        let interest = landing(cx).map(|at| (at, 5.0)).or(hinted.map(|at| (at, 2.0)));
        let (shift, backing, rate) = match (interest, self.lead) {
            (Some((at, rate)), _) => {
                let shift = right * (right.dot(at - hero) / 2.0).clamp(-FURTHEST_SHIFT, FURTHEST_SHIFT);
                let needed = lens.distance_to_hold(hero + shift, -yaw.vector(), 0.7, [hero, at]);
                (shift, (needed / distance).clamp(1.0, FURTHEST_BACK), rate)
            }
            (None, Some(lead)) => (third * lead, 1.0, 1.2),
            (None, None) => (Vec3::ZERO, 1.0, 3.0),
        };
        self.shift += (shift - self.shift) * cx.ease(rate);
        self.backing += (backing - self.backing) * cx.ease(rate);
    }

    /// Keeps its place in the picture through a turn of the view.
    pub(super) fn turn(&mut self, degrees: f32) {
        self.shift = self.shift.rotate_y(-degrees.to_radians());
    }
}

/// Where a hero who is in the air will come down, within four seconds.
fn landing(cx: &FollowContext<'_>) -> Option<Vec3> {
    let times = (1..=80u8).map(|step| f32::from(step) / 20.0).take_while(|_| cx.hero.airborne);
    let mut arc = times.map(|time| cx.hero.feet + cx.velocity * time - Vec3::Y * GRAVITY * time * time / 2.0);
    arc.find(|at| at.y <= cx.stage.ground(at.xz().into()))
}
