//! The camera that an author flies.

use eframe::egui::{Key, PointerButton, Response};
use glam::{Quat, Vec3};
use intercut_present::Pose;

/// Radians for each point that the pointer moves.
const TURN: f32 = 0.006;
/// How near to straight up or down it may look.
const STEEPEST: f32 = 1.55;

pub(super) const HELP: &str =
    "Drag: orbit.  Right-drag: look.  Shift-drag: pan.  Wheel: closer.  W A S D, Q E: fly.  Click a name: pick.";

/// The pose after this frame's input, if there was any.
pub(super) fn steer(pose: Pose, view: &Response) -> Option<Pose> {
    let mut eye = Vec3::from(pose.eye());
    let mut target = Vec3::from(pose.target());
    let distance = eye.distance(target);
    let forward = (target - eye).normalize();
    let drag = view.drag_delta();
    let level = forward.with_y(0.0).normalize_or(Vec3::NEG_Z);
    let right = level.cross(Vec3::Y);
    let has_keys = !view.ctx.egui_wants_keyboard_input();
    let [is_panned, is_looking] =
        [PointerButton::Middle, PointerButton::Secondary].map(|button| view.dragged_by(button));
    view.ctx.input(|input| {
        let pitch = forward.y.clamp(-1.0, 1.0).asin();
        let turned = || {
            let pitch = (pitch - drag.y * TURN).clamp(-STEEPEST, STEEPEST);
            Quat::from_rotation_y(-drag.x * TURN) * (level * pitch.cos() + Vec3::Y * pitch.sin()) * distance
        };
        let mut moved = Vec3::ZERO;
        if input.modifiers.shift || is_panned {
            let per_point = 2.0 * distance * (pose.fov_degrees().to_radians() / 2.0).tan() / view.rect.height();
            moved = (right.cross(forward) * drag.y - right * drag.x) * per_point;
        } else if drag.length() > 0.0 && is_looking {
            target = eye + turned();
        } else if drag.length() > 0.0 {
            eye = target - turned();
        }
        if view.hovered() && input.smooth_scroll_delta.y != 0.0 {
            let distance = (distance * (-input.smooth_scroll_delta.y / 700.0).exp()).clamp(0.3, 1500.0);
            eye = target + (eye - target).normalize() * distance;
        }
        let axis = |more, less| f32::from(input.key_down(more)) - f32::from(input.key_down(less));
        if has_keys && !input.modifiers.command {
            let way = level * axis(Key::W, Key::S) + right * axis(Key::D, Key::A) + Vec3::Y * axis(Key::E, Key::Q);
            moved += way * distance.max(4.0) * 0.8 * input.stable_dt.min(0.1);
        }
        eye += moved;
        target += moved;
    });
    let steered = Pose::new(eye.into(), target.into(), pose.fov_degrees()).with_roll(pose.roll_degrees());
    (steered != pose).then_some(steered)
}
