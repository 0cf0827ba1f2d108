//! One player's screen: a frame from the presenter, the input that it allows, and the drawing of it.

#[cfg(feature = "test-hooks")]
pub(super) mod timed;

use std::time::Duration;

use eframe::egui::{Event, Key, PointerButton, Rect, TextureId};
use glam::{Vec3, Vec3Swizzles};
use intercut_present::{Comfort, Frame, Hint, InputClass, Pose, SkipKey};
use intercut_sim::PlayingId;
use intercut_sim::skirmish::Order;

use super::controls::Controls;
use super::follower::Follower;
use super::hud;
use super::minimap::Minimap;
use super::reading::{Reading, Wishes};
use super::rts_camera::RtsCamera;
use crate::play::Screen;
use crate::reference::moments::Moments;
use crate::reference::picture::{Setting, WorldDrawing};
use intercut_tools::assets::AssetFolder;
use intercut_tools::overlay::scene::{Pictures, inset_side};
use intercut_tools::overlay::{Canvas, Gallery};
use intercut_tools::screen::Viewpoint;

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
    /// Where the last frame offered a skip.
    skip_area: Option<Rect>,
    reading: Reading,
    /// Whether someone is there to go on and to vote. Nobody is, in a replay.
    pub(super) is_attended: bool,
    gallery: Gallery,
    pub(super) drawing: WorldDrawing,
    /// The same through the portrait's camera, whether the last frame had one, and where that is drawn.
    inset: WorldDrawing,
    has_inset: bool,
    pub(super) inset_texture: Option<TextureId>,
}

/// What the player asked for on one frame.
pub(super) struct Requests {
    pub(super) orders: Vec<Order>,
    pub(super) skip: Option<PlayingId>,
    pub(super) reading: Wishes,
    /// Whether they steered, selected or gave an order.
    pub(super) has_touched_the_game: bool,
}

impl Pane {
    pub(super) fn new(screen: &Screen<'_>, hints: &[Hint], assets: &AssetFolder) -> Self {
        Self {
            camera: RtsCamera::new(screen.sim, screen.seat),
            follower: Follower::new(hints),
            directed: None,
            may_move: true,
            controls: Controls::default(),
            minimap: Minimap::new(screen.sim.setup()),
            skip_key: SkipKey::new(),
            skip_area: None,
            reading: Reading::default(),
            is_attended: false,
            gallery: Gallery::new(assets.clone()),
            drawing: WorldDrawing::new(),
            inset: WorldDrawing::new(),
            has_inset: false,
            inset_texture: None,
        }
    }

    pub(super) fn direct(&mut self, pose: Option<Pose>) {
        self.directed = pose;
        // The viewer takes over where the director was looking.
        if let Some(pose) = pose {
            self.camera.look_at(Vec3::from(pose.target()).xz());
        }
    }

    pub(super) fn inset(&self) -> Option<&WorldDrawing> {
        self.has_inset.then_some(&self.inset)
    }

    pub(super) fn is_directed(&self) -> bool {
        self.directed.is_some()
    }

    /// Where the player's own camera is for this frame.
    pub(super) fn viewpoint(
        &mut self,
        canvas: &Canvas,
        screen: &Screen<'_>,
        comfort: Comfort,
        has_keyboard: bool,
    ) -> Viewpoint {
        self.camera.fit(canvas);
        let followed = self.follower.pose(canvas, screen, comfort, [self.may_move, has_keyboard]);
        let own = followed.or(self.directed).unwrap_or_else(|| self.camera.pose(screen.world));
        Viewpoint { own, window: canvas.pixels(), comfort }
    }

    /// Paints the overlay, and leaves the picture under it in `drawing`.
    pub(super) fn show(
        &mut self,
        canvas: &Canvas,
        set: &Setting,
        screen: &Screen<'_>,
        (frame, moments): (&Frame<'_>, &mut Moments),
        has_keyboard: bool,
    ) -> Requests {
        let (context, comfort) = (canvas.painter.ctx(), frame.comfort());
        // A tap can begin and end within one slow frame.
        let is_on_skip = |at| self.skip_area.is_some_and(|area| area.contains(at));
        let escape = context.input(|input| {
            let is_click = |event: &Event| matches!(event, Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } if is_on_skip(*pos));
            let is_held = input.pointer.primary_down() && input.pointer.press_origin().is_some_and(is_on_skip);
            input.key_down(Key::Escape) || input.key_pressed(Key::Escape) || is_held || input.events.iter().any(is_click)
        });
        let elapsed = Duration::from_secs_f32(context.input(|input| input.unstable_dt.clamp(0.0, 0.5)));
        let skip = self.skip_key.hold(escape, elapsed, frame).filter(|_| has_keyboard);
        if let Some(place) = moments.leave_view.take() {
            self.camera.look_at(place.xz());
        }

        let reading = self.reading.update(canvas, frame, has_keyboard && self.is_attended);
        let hides_hud = frame.is_locked() || frame.spans().iter().any(|span| span.name() == "hide_hud");
        self.minimap.is_hidden = hides_hud;
        let chart = self.minimap.area(canvas);
        let has_touched_the_game = self.is_touched(canvas, has_keyboard);
        self.may_move = frame.allows(InputClass::Camera);
        // The wheel scrolls a page, and must not zoom the view as well.
        if self.may_move && !self.reading.is_under_pointer(canvas) {
            let before = self.camera.pose(screen.world);
            self.steer(canvas, screen, comfort, has_keyboard);
            let is_taken_over = self.camera.pose(screen.world) != before || self.follower.view().is_some();
            self.directed.take_if(|_| is_taken_over);
        }
        let mut orders = self.controls.update(canvas, frame, screen, has_keyboard, |at| {
            (!hides_hud && chart.contains(at))
                || self.reading.covers(at)
                || self.skip_area.is_some_and(|area| area.contains(at))
        });
        if frame.allows(InputClass::Orders) {
            orders.extend(self.follower.order(screen, context.input(|input| input.time)));
        }

        self.drawing.prepare(set, screen.world, frame, moments);
        let inset = frame.inset(inset_side(canvas, comfort));
        self.has_inset = inset.is_some();
        if let Some(inset) = inset {
            self.inset.prepare(set, screen.world, &inset, moments);
        }
        if !hides_hud {
            self.controls.draw(canvas, &mut self.drawing, screen);
            hud::health(canvas, frame, screen, |figure| {
                !self.drawing.hides(figure.id)
                    && (figure.hp < figure.kind.max_hp() || self.controls.is_selected(figure.id))
            });
            self.minimap.ping(canvas, moments.pings.drain(..));
            self.minimap.draw(canvas, set, screen.world, &frame.camera());
            hud::purse(canvas, set, screen);
            if let Some(view) = self.follower.view() {
                hud::following(canvas, view);
            }
        }
        let pictures = Pictures { gallery: &mut self.gallery, inset: self.inset_texture.filter(|_| self.has_inset) };
        self.reading.draw(canvas, frame, screen, pictures, self.is_attended);
        self.skip_area = hud::prompts(canvas, frame, screen, self.skip_key.progress().filter(|_| has_keyboard));
        Requests { orders, skip, reading, has_touched_the_game }
    }

    /// Whether this frame has any input for the game, and not for a scene's lines or its question.
    fn is_touched(&self, canvas: &Canvas, has_keyboard: bool) -> bool {
        let is_on_the_world = |at| canvas.rect.contains(at) && !self.reading.covers(at);
        canvas.painter.ctx().input(|input| {
            let has_keys = has_keyboard
                && input
                    .events
                    .iter()
                    .any(|it| matches!(it, Event::Key { key, pressed: true, .. } if !Reading::uses(*key)));
            let has_pointer = input.pointer.any_pressed() || input.smooth_scroll_delta.y != 0.0;
            has_keys || (has_pointer && input.pointer.latest_pos().is_some_and(is_on_the_world))
        })
    }

    fn steer(&mut self, canvas: &Canvas, screen: &Screen<'_>, comfort: Comfort, has_keyboard: bool) {
        if let Some(hero) = self.follower.hero(screen) {
            // The RTS view comes back on the hero, or where they fell.
            self.camera.look_at(hero.feet.xz());
        } else {
            self.camera.steer(canvas, screen, comfort, has_keyboard);
            if let Some(at) = self.minimap.pointed_at(canvas) {
                self.camera.look_at(at);
            }
        }
        let is_f = |event: &&Event| matches!(event, Event::Key { key: Key::F, pressed: true, repeat: false, .. });
        for _ in
            0..canvas.painter.ctx().input(|input| input.events.iter().filter(|_| has_keyboard).filter(is_f).count())
        {
            self.follower.next_view(self.controls.chosen(screen, self.camera.pose(screen.world).target().into()));
        }
    }
}
