//! The yaw. Who decides: the player, avoidance, a hint, auto-follow.

use glam::{Vec2, Vec3Swizzles};

use super::arm::Whiskers;
use super::{FollowContext, FollowView};
use crate::Heading;

/// An automatic turn goes at this many times what is left of it a second, and its speed eases at four times that, which
/// is as quick as it can be without overshooting.
const GAIN: f32 = 2.0;
/// Degrees a second: at most, away from a wall, and while the player walks the hero by the view.
const FASTEST: f32 = 90.0;
const SWING: f32 = 60.0;
const WHILE_WALKED: f32 = 35.0;
/// A hero who is walked this nearly at the camera is not followed round: the keys would turn with it for ever.
const TOWARD_CAMERA: f32 = 120.0;
/// The view turns back when the map ends within this many tiles ahead.
const EDGE_SIGHT: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Yaw {
    pub(super) heading: Heading,
    /// In degrees a second.
    pub(super) rate: f32,
    was_steered: bool,
}

impl Yaw {
    pub(super) fn new(heading: Heading) -> Self {
        Self { heading, rate: 0.0, was_steered: false }
    }

    /// `is_free` says that the player has left the camera alone for long enough.
    pub(super) fn step(
        &mut self,
        whiskers: &Whiskers<'_>,
        hinted: Option<Heading>,
        is_free: bool,
        cx: &FollowContext<'_>,
    ) {
        let was_steered = std::mem::replace(&mut self.was_steered, cx.look.x != 0.0);
        if self.was_steered {
            self.rate = cx.look.x.to_degrees();
        } else {
            let wish = if is_free { self.wish(hinted, cx) } else { 0.0 };
            let rate = if was_steered { 0.0 } else { self.rate };
            self.rate = rate + (avoidance(whiskers, wish, cx).unwrap_or(wish) - rate) * cx.ease(4.0 * GAIN);
        }
        self.heading = self.heading.turned(self.rate * cx.seconds);
    }

    fn wish(&self, hinted: Option<Heading>, cx: &FollowContext<'_>) -> f32 {
        let toward = |goal: Heading, most: f32| (self.heading.degrees_to(goal) * GAIN).clamp(-most, most);
        let is_walked = cx.walk != Vec2::ZERO;
        if cx.view == FollowView::Eyes {
            return cx.course().filter(|_| !is_walked).map_or(0.0, |course| toward(course, FASTEST));
        }
        match (hinted.or_else(|| back_from_edge(cx.course().unwrap_or(self.heading), cx)), cx.course()) {
            (Some(goal), _) => toward(goal, FASTEST),
            (None, Some(course)) if !is_walked => toward(course, FASTEST),
            (None, Some(course)) if self.heading.degrees_to(course).abs() < TOWARD_CAMERA => {
                toward(course, WHILE_WALKED)
            }
            _ => 0.0,
        }
    }
}

/// A swing away from a wall on one side, or a halt to a `wish` that would go toward it. A wall straight behind is for
/// the arm, and a hero who stands still keeps the view that the player chose.
fn avoidance(whiskers: &Whiskers<'_>, wish: f32, cx: &FollowContext<'_>) -> Option<f32> {
    if cx.view == FollowView::Eyes || whiskers.is_blocked_behind() {
        return None;
    }
    match [-1.0, 1.0].map(|side| cx.course().is_some() && whiskers.is_close(side)) {
        [true, false] => Some(SWING.max(wish)),
        [false, true] => Some((-SWING).min(wish)),
        _ => (wish != 0.0 && whiskers.is_near(wish.signum()) && !whiskers.is_near(-wish.signum())).then_some(0.0),
    }
}

/// The way to the middle of the map, if it ends just ahead.
fn back_from_edge(ahead: Heading, cx: &FollowContext<'_>) -> Option<Heading> {
    let [from, to] = cx.stage.bounds()?.map(Vec2::from);
    let feet = cx.hero.feet.xz();
    let seen = feet + ahead.vector().xz() * EDGE_SIGHT.min((to - from).min_element() / 4.0);
    let inward = from.midpoint(to) - feet;
    (seen.cmplt(from).any() || seen.cmpgt(to).any()).then(|| Heading::of([inward.x, 0.0, inward.y]))
}
