//! Following one unit: the keys that move the camera, and those that walk the unit by ordinary orders.

use std::time::Duration;

use eframe::egui::{InputState, Key, PointerButton};
use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_present::{Comfort, FollowCamera, FollowView, Heading, Hint, Pose, Probe, Stage, Steering, Subject};
use intercut_sim::TICKS_PER_SECOND;
use intercut_sim::skirmish::{Command, Order, UnitId};

use crate::play::Screen;
use crate::reference::world::{Figure, fixed, float};
use intercut_tools::overlay::Canvas;

/// A walked unit is sent as far as it goes in this many seconds, and is sent on this often or after this turn.
const LEAD: f32 = 1.2;
const RENEWAL: f64 = 0.3;
const TURN_DEGREES: f32 = 6.0;
/// The seconds that a key takes to become a full push, so that a tap is a small turn.
const RAMP: f32 = 0.2;
const DEGREES_PER_POINT: f32 = 0.25;

pub(super) struct Follower {
    camera: FollowCamera,
    hero: Option<UnitId>,
    push: Vec2,
    /// The way that the hero was last sent, and when.
    sent: Option<(Heading, f64)>,
}

/// How far the first keys outweigh the second.
pub(super) fn axis(input: &InputState, more: &[Key], less: &[Key]) -> f32 {
    let is_down = |keys: &[Key]| f32::from(!input.modifiers.command && keys.iter().any(|key| input.key_down(*key)));
    is_down(more) - is_down(less)
}

impl Follower {
    pub(super) fn new(hints: &[Hint]) -> Self {
        Self { camera: FollowCamera::new().with_hints(hints.to_vec()), hero: None, push: Vec2::ZERO, sent: None }
    }

    /// The unit that is followed, while it lives.
    pub(super) fn hero<'a>(&self, screen: &Screen<'a>) -> Option<&'a Figure> {
        screen.world.figure(self.hero?)
    }

    pub(super) fn view(&self) -> Option<FollowView> {
        self.hero.map(|_| self.camera.view())
    }

    /// Goes from the RTS view to behind `chosen`, from there to their eyes, and from there back.
    pub(super) fn next_view(&mut self, chosen: Option<&Figure>) {
        match (self.view(), chosen) {
            (None, Some(chosen)) => {
                self.hero = Some(chosen.id);
                self.camera = std::mem::take(&mut self.camera).with_yaw(chosen.heading);
                self.camera.set_view(FollowView::Behind);
            }
            (Some(FollowView::Behind), _) => self.camera.set_view(FollowView::Eyes),
            _ => self.hero = None,
        }
    }

    /// The pose, if it is following someone. A camera that may not move stays as it is.
    pub(super) fn pose(
        &mut self,
        canvas: &Canvas,
        screen: &Screen<'_>,
        comfort: Comfort,
        [may_move, has_keyboard]: [bool; 2],
    ) -> Option<Pose> {
        self.hero = self.hero(screen).map(|hero| hero.id);
        let hero: Subject = self.hero(screen)?.subject().between_ticks(screen.fraction);
        self.camera.set_comfort(comfort);
        if !may_move {
            return Some(self.camera.peek(&hero, screen.world, canvas.rect.aspect_ratio()));
        }
        let (seconds, steering) = canvas.painter.ctx().input(|input| {
            let steering = if has_keyboard { self.steering(input, canvas) } else { Steering::new() };
            (Duration::try_from_secs_f32(input.unstable_dt).unwrap_or_default(), steering)
        });
        Some(self.camera.update(seconds, &hero, steering, screen.world, canvas.rect.aspect_ratio()))
    }

    fn steering(&mut self, input: &InputState, canvas: &Canvas) -> Steering {
        let keys = Vec2::new(
            axis(input, &[Key::ArrowRight, Key::E], &[Key::ArrowLeft, Key::Q]),
            axis(input, &[Key::ArrowUp], &[Key::ArrowDown]),
        );
        self.push = (self.push + keys * input.unstable_dt / RAMP).clamp(keys.min(Vec2::ZERO), keys.max(Vec2::ZERO));
        let is_dragged = input.pointer.button_down(PointerButton::Middle)
            && input.pointer.press_origin().is_some_and(|at| canvas.rect.contains(at));
        let drag = input.pointer.delta() * DEGREES_PER_POINT * f32::from(is_dragged);
        let walk = [axis(input, &[Key::D], &[Key::A]), axis(input, &[Key::W], &[Key::S])];
        Steering::new().with_look(self.push.into()).with_drag([drag.x, -drag.y]).with_walk(walk)
    }

    /// The order that the walking keys call for now, if any.
    pub(super) fn order(&mut self, screen: &Screen<'_>, now: f64) -> Option<Order> {
        let hero = self.hero(screen).filter(|hero| Some(hero.owner) == screen.seat)?;
        let Some(way) = self.camera.walk() else {
            return self.sent.take().map(|_| Order { units: vec![hero.id], command: Command::Stop });
        };
        if self.sent.is_some_and(|(sent, when)| sent.degrees_to(way).abs() < TURN_DEGREES && now < when + RENEWAL) {
            return None;
        }
        self.sent = Some((way, now));
        // A goal beyond a wall would send the hero round it.
        let (from, ahead) = (hero.feet + Vec3::Y * 0.5, Vec3::from(way.direction()));
        let lead = float(hero.kind.speed()) * TICKS_PER_SECOND as f32 * LEAD;
        let wall = screen.world.cast(&Probe::new(from.into(), (from + ahead * lead).into()).passing_thin());
        let goal = from + ahead * wall.map_or(lead, |hit| (hit.distance() - 0.3).max(0.0));
        Some(Order { units: vec![hero.id], command: Command::Move(fixed(goal.xz())) })
    }
}
