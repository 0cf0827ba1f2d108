//! One player's screen: a frame from the presenter, the input that it allows, and the drawing of it.

#[cfg(feature = "test-hooks")]
pub(super) mod timed;

use eframe::egui::{Event, Key};
use glam::{Vec3, Vec3Swizzles};
use intercut_present::{Comfort, Hint, InputClass, Pose, SkipKey, View};
use intercut_sim::PlayingId;
use intercut_sim::skirmish::Order;

use super::controls::Controls;
use super::follower::Follower;
use super::hud;
use super::minimap::Minimap;
use super::rts_camera::RtsCamera;
use crate::overlay::{self, Canvas};
use crate::picture::{Drawing, Set};
use crate::screen::{Projector, Screen};

pub(super) struct Pane {
    camera: RtsCamera,
    follower: Follower,
    /// A replay's director's camera, until the viewer moves their own.
    directed: Option<Pose>,
    /// Whether the last frame let the player move their camera.
    may_move: bool,
    controls: Controls,
    minimap: Minimap,
    skip_key: SkipKey,
    pub(super) drawing: Drawing,
}

/// What the player asked for on one frame.
pub(super) struct Wishes {
    pub(super) orders: Vec<Order>,
    pub(super) skip: Option<PlayingId>,
}

impl Pane {
    pub(super) fn new(screen: &Screen<'_>, hints: &[Hint]) -> Self {
        Self {
            camera: RtsCamera::new(screen.sim, screen.seat),
            follower: Follower::new(hints),
            directed: None,
            may_move: true,
            controls: Controls::default(),
            minimap: Minimap::new(screen.sim.setup()),
            skip_key: SkipKey::new(),
            drawing: Drawing::new(),
        }
    }

    pub(super) fn direct(&mut self, pose: Option<Pose>) {
        self.directed = pose;
        // The viewer takes over where the director was looking.
        pose.inspect(|pose| self.camera.look_at(Vec3::from(pose.target()).xz()));
    }

    pub(super) fn is_directed(&self) -> bool {
        self.directed.is_some()
    }

    /// Paints the overlay, and leaves the picture under it in `drawing`.
    pub(super) fn show(
        &mut self,
        canvas: &Canvas,
        set: &Set,
        screen: &Screen<'_>,
        comfort: Comfort,
        has_keyboard: bool,
    ) -> Wishes {
        let context = canvas.painter.ctx();
        let followed = self.follower.pose(canvas, screen, comfort, [self.may_move, has_keyboard]);
        let own = followed.or(self.directed).unwrap_or_else(|| self.camera.pose(screen.world));
        let view = View::new(screen.seat, own, canvas.pixels()).with_fraction(screen.fraction).with_comfort(comfort);
        let Projector { presenter, view: last_view } = &mut *screen.projector.borrow_mut();
        let frame = presenter.frame(screen.sim.ledger(), screen.skips, screen.world, last_view.insert(view));
        // A tap can begin and end within one slow frame.
        let escape = context.input(|input| input.key_down(Key::Escape) || input.key_pressed(Key::Escape));
        let skip = self.skip_key.update(escape, &frame).filter(|_| has_keyboard);

        let chart = self.minimap.area(canvas);
        self.may_move = frame.allows(InputClass::Camera);
        if self.may_move {
            let before = self.camera.pose(screen.world);
            self.steer(canvas, screen, comfort, has_keyboard);
            let is_taken_over = self.camera.pose(screen.world) != before || self.follower.view().is_some();
            self.directed.take_if(|_| is_taken_over);
        }
        let mut orders = self.controls.update(canvas, &frame, screen, has_keyboard, |at| chart.contains(at));
        if frame.allows(InputClass::Orders) {
            orders.extend(self.follower.order(screen, context.input(|input| input.time)));
        }

        self.drawing.prepare(set, screen.world, &frame);
        if !frame.is_locked() {
            self.controls.draw(canvas, &mut self.drawing, screen);
            hud::health(canvas, &frame, screen, |id| self.controls.is_selected(id));
            self.minimap.draw(canvas, set, screen.world, &frame.camera());
            hud::purse(canvas, set, screen);
            self.follower.view().inspect(|view| hud::following(canvas, *view));
        }
        overlay::scene::draw(canvas, &frame, frame.bars());
        hud::prompts(canvas, &frame, screen);
        Wishes { orders, skip }
    }

    fn steer(&mut self, canvas: &Canvas, screen: &Screen<'_>, comfort: Comfort, has_keyboard: bool) {
        if let Some(hero) = self.follower.hero(screen) {
            // The RTS view comes back on the hero, or where they fell.
            self.camera.look_at(hero.feet.xz());
        } else {
            self.camera.steer(canvas, screen, comfort, has_keyboard);
            self.minimap.pointed_at(canvas).inspect(|at| self.camera.look_at(*at));
        }
        let is_f = |event: &&Event| matches!(event, Event::Key { key: Key::F, pressed: true, repeat: false, .. });
        for _ in
            0..canvas.painter.ctx().input(|input| input.events.iter().filter(|_| has_keyboard).filter(is_f).count())
        {
            self.follower.next_view(self.controls.chosen(screen, self.camera.pose(screen.world).target().into()));
        }
    }
}
