//! The pitch, and the distance and lens that go with it. Angles are in radians, upward.
//!
//! Who decides: the player, a flight, a cliff, the slope.

use glam::{Vec3, Vec3Swizzles};

use super::{FollowContext, FollowView};
use crate::camera::lens::Lens;
use crate::{Dial, Heading};

const HIGHEST: f32 = 0.7;
const LOWEST: f32 = -1.2;
/// The tilt slows over this last stretch before a limit.
const EASING: f32 = 0.35;
pub(super) const REST: f32 = -0.25;
/// Seen from this steeply above, a distance along the ground lies across the screen and can be judged.
const OVER_FLIGHT: f32 = -0.55;
const OVER_CLIFF: f32 = -0.75;
/// Ground is a cliff where it falls this far in one tile, within so many tiles ahead.
const CLIFF_FALL: f32 = 1.2;
const CLIFF_SIGHT: u8 = 6;

/// The distance and the field of view in degrees: looking up, level, and looking down.
const UP: [f32; 2] = [3.0, 95.0];
const LEVEL: [f32; 2] = [6.0, 60.0];
const DOWN: [f32; 2] = [7.0, 65.0];

/// The boom's length and the lens at a pitch. It is the picture's height at the hero that is interpolated, since
/// interpolating the lens would make the hero shrink and then grow.
pub(super) fn frame(pitch: f32, cx: &FollowContext<'_>) -> (f32, Lens) {
    let half_height = |fov_degrees: f32| Lens::new(fov_degrees, 1.0).half_height;
    let (end, share) = match cx.view {
        FollowView::Eyes => (LEVEL, 0.0),
        FollowView::Behind if pitch > 0.0 => (UP, pitch / HIGHEST),
        FollowView::Behind => (DOWN, pitch / LOWEST),
    };
    let mix = |level: f32, end: f32| level + (end - level) * share;
    let distance = mix(LEVEL[0], end[0]);
    let at_hero = mix(LEVEL[0] * half_height(LEVEL[1]), end[0] * half_height(end[1]));
    let widening = half_height(cx.comfort.dial(Dial::FieldOfView)) / half_height(LEVEL[1]);
    (distance, Lens { half_height: widening * at_hero / distance, aspect: cx.aspect })
}

/// The next pitch. `is_free` says that the player has left the camera alone for long enough.
pub(super) fn step(pitch: f32, yaw: Heading, is_free: bool, cx: &FollowContext<'_>) -> f32 {
    if cx.look.y != 0.0 {
        return tilted(pitch, cx.look.y * cx.seconds);
    }
    let goal = (is_free && cx.view == FollowView::Behind).then(|| goal(yaw, cx)).flatten();
    goal.map_or(pitch, |(goal, rate)| pitch + (goal - pitch) * cx.ease(rate))
}

fn tilted(pitch: f32, by: f32) -> f32 {
    let limit = if by > 0.0 { HIGHEST } else { LOWEST };
    let (gap, travel) = ((limit - pitch).abs(), by.abs());
    let steady = travel.min((gap - EASING).max(0.0));
    limit - ((gap - steady) * ((steady - travel) / EASING).exp()).copysign(by)
}

/// A pitch to go to, and the rate. A hero who stands on plain ground has none, so the player's own stays.
fn goal(yaw: Heading, cx: &FollowContext<'_>) -> Option<(f32, f32)> {
    let feet = cx.hero.feet;
    let ground = |way: Vec3, tiles: f32| cx.stage.ground((feet + way * tiles).xz().into());
    if cx.hero.airborne {
        return Some((OVER_FLIGHT, 4.0));
    }
    let way = cx.course().unwrap_or(yaw).vector();
    let mut halves = (0..2 * CLIFF_SIGHT).map(|half| f32::from(half) / 2.0);
    if halves.any(|tiles| ground(way, tiles) - ground(way, tiles + 1.0) > CLIFF_FALL) {
        return Some((OVER_CLIFF, 2.5));
    }
    let slope = ((ground(yaw.vector(), 3.0) - ground(yaw.vector(), -1.0)) / 4.0).atan();
    cx.course().map(|_| (REST + 0.6 * slope.clamp(-0.7, 0.6), 1.5))
}
