//! The player's own camera: it pans, zooms and turns above the map.

use eframe::egui::{Key, PointerButton};
use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_present::{Bearing, Comfort, Dial, GameStage, Pose, Stage, Switch};
use intercut_sim::skirmish::{Skirmish, UnitId};
use intercut_sim::{PlayerId, Simulation};

use super::follower::axis;
use super::touch;
use crate::play::Screen;
use crate::reference::world::World;
use intercut_tools::overlay::Canvas;

const NEAREST: f32 = 4.0;
/// The camera looks down this steeply, in degrees, but levels out as it comes closer than this distance.
const STEEPEST: f32 = 50.0;
const LEVELS_WITHIN: f32 = 16.0;
/// How far an escorted unit can stray before the camera follows.
const LEASH: f32 = 2.0;
/// Degrees a second.
const TURN_RATE: f32 = 110.0;

pub(super) struct RtsCamera {
    focus: Vec2,
    bearing: Bearing,
    distance: f32,
    fov_degrees: f32,
    /// How much further it stands back, so that an upright screen shows as much from side to side as a square one.
    reach: f32,
    map_size: Vec2,
    /// A unit that it keeps in view, until the player first pans.
    escorts: Option<UnitId>,
}

impl RtsCamera {
    pub(super) fn new(sim: &Simulation<Skirmish>, seat: Option<PlayerId>) -> Self {
        let pose = World::own_view(sim, seat);
        let eye = Vec3::from(pose.eye());
        let target = Vec3::from(pose.target());
        let map_size = Vec2::from(sim.setup().size.map(f32::from));
        Self {
            focus: target.xz(),
            bearing: pose.bearing(),
            distance: eye.distance(target),
            fov_degrees: pose.fov_degrees(),
            reach: 1.0,
            map_size,
            escorts: sim.game().units().iter().find(|unit| Some(unit.owner()) == seat).map(|unit| unit.id()),
        }
    }

    /// As far out as it goes.
    #[cfg(feature = "test-hooks")]
    pub(super) fn above_all(sim: &Simulation<Skirmish>) -> Self {
        let camera = Self::new(sim, None);
        Self { focus: camera.map_size / 2.0, distance: camera.farthest(), ..camera }
    }

    pub(super) fn pose(&self, world: &World) -> Pose {
        let target = [self.focus.x, world.ground(self.focus.into()), self.focus.y];
        let elevation = STEEPEST * (0.35 + 0.65 * (self.distance / LEVELS_WITHIN).min(1.0));
        let [x, y, z] =
            Pose::around(target, self.bearing, elevation, self.distance * self.reach, self.fov_degrees).eye();
        Pose::new([x, y.max(world.ground([x, z]) + 1.0), z], target, self.fov_degrees)
    }

    pub(super) fn fit(&mut self, canvas: &Canvas) {
        self.reach = canvas.rect.aspect_ratio().recip().clamp(1.0, 2.0);
    }

    pub(super) fn look_at(&mut self, at: Vec2) {
        self.focus = at.clamp(Vec2::ZERO, self.map_size);
        self.escorts = None;
    }

    pub(super) fn steer(&mut self, canvas: &Canvas, screen: &Screen<'_>, comfort: Comfort, has_keyboard: bool) {
        canvas.painter.ctx().input(|input| {
            let seconds = input.stable_dt.min(0.25);
            let keys = |more: &[Key], less: &[Key]| axis(input, more, less) * f32::from(has_keyboard);
            let right = keys(&[Key::D, Key::ArrowRight], &[Key::A, Key::ArrowLeft]);
            let back = keys(&[Key::S, Key::ArrowDown], &[Key::W, Key::ArrowUp]);
            let mut turn = keys(&[Key::E], &[Key::Q]) * TURN_RATE * seconds;
            let mut zoom = keys(&[Key::Minus], &[Key::Plus, Key::Equals]) * 1.5 * seconds;
            if input.pointer.hover_pos().is_some_and(|at| canvas.rect.contains(at)) {
                zoom -= input.smooth_scroll_delta.y / 300.0;
                turn -= input.pointer.delta().x * 0.3 * f32::from(input.pointer.button_down(PointerButton::Middle));
            }
            let backward = Vec3::from(self.bearing.direction()).xz();
            if let Some(fingers) = input.multi_touch() {
                zoom -= fingers.zoom_delta.ln();
                turn += fingers.rotation_delta.to_degrees();
            } else if touch::is_finger(input) && input.pointer.is_decidedly_dragging() {
                // The ground stays about under the finger.
                let tiles_per_point = 2.0 * self.distance * self.reach * (self.fov_degrees.to_radians() / 2.0).tan()
                    / canvas.rect.height();
                let dragged = input.pointer.delta() * tiles_per_point;
                self.look_at(self.focus - backward * dragged.y + backward.perp() * dragged.x);
            }
            if (back, right) != (0.0, 0.0) {
                self.look_at(self.focus + (backward * back - backward.perp() * right) * self.distance * seconds);
            } else if let Some(figure) = self.escorts.and_then(|id| screen.world.figure(id)) {
                let away = figure.feet_at(screen.fraction).xz() - self.focus;
                self.focus += (away - away.clamp_length_max(LEASH)) * (1.0 - (-2.0 * seconds).exp());
            }
            let sign = if comfort.is_on(Switch::InvertX) { -1.0 } else { 1.0 };
            self.bearing = self.bearing.turned(turn * sign * comfort.dial(Dial::TurnSpeed));
            self.distance = (self.distance * zoom.exp()).clamp(NEAREST, self.farthest());
        });
    }

    fn farthest(&self) -> f32 {
        self.map_size.max_element().clamp(40.0, 400.0)
    }
}
