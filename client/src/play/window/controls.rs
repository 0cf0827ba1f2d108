//! Selection and orders. Input that a scene's lock does not allow is dropped here, never kept for later.

use std::collections::BTreeSet;

use eframe::egui::{Color32, Event, Key, Modifiers, Order as Layer, PointerButton, Pos2, Rect, Stroke, StrokeKind};
use glam::{Vec3, Vec3Swizzles};
use intercut_present::{Camera, Frame, InputClass, Stage};
use intercut_sim::skirmish::{Command, Order, UnitId};

use super::touch;
use crate::play::Screen;
use crate::reference::picture::WorldDrawing;
use crate::reference::world::{Figure, World, fixed};
use intercut_tools::overlay::Canvas;
use intercut_tools::picture::{Rgb, rgb};

const SELECTED: Rgb = rgb(0x9cf08c);
const HOSTILE: Rgb = rgb(0xff5a48);
/// Seconds for which a ring marks where an order points.
const MARKER_TIME: f64 = 0.5;
/// A larger selection is sent as several orders, to stay within the size of one.
const UNITS_PER_ORDER: usize = 12_000;

#[derive(Default)]
pub(super) struct Controls {
    selected: BTreeSet<UnitId>,
    drag_from: Option<Pos2>,
    marker: Option<(Vec3, Rgb, f64)>,
}

/// What the pointer can pick, on one frame.
struct Picker<'a> {
    canvas: &'a Canvas,
    camera: Camera,
    screen: &'a Screen<'a>,
}

impl Controls {
    pub(super) fn is_selected(&self, id: UnitId) -> bool {
        self.selected.contains(&id)
    }

    /// The first living unit that is selected, or else the player's first, or for a spectator the nearest to `focus`.
    pub(super) fn chosen<'a>(&self, screen: &Screen<'a>, focus: Vec3) -> Option<&'a Figure> {
        let figures = screen.world.figures();
        let selected = self.selected.iter().find_map(|id| screen.world.figure(*id));
        let nearest = || figures.iter().min_by(|a, b| a.feet.distance(focus).total_cmp(&b.feet.distance(focus)));
        selected.or_else(|| figures.iter().find(|figure| Some(figure.owner) == screen.seat)).or_else(nearest)
    }

    /// Takes this frame's input, in the order in which it came. Presses on anything `covered` are not ours.
    pub(super) fn update(
        &mut self,
        canvas: &Canvas,
        frame: &Frame<'_>,
        screen: &Screen<'_>,
        has_keyboard: bool,
        covered: impl Fn(Pos2) -> bool,
    ) -> Vec<Order> {
        let context = canvas.painter.ctx();
        let (events, now, is_finger) =
            context.input(|input| (input.events.clone(), input.time, touch::is_finger(input)));
        if context.multi_touch().is_some() {
            self.drag_from = None;
        }
        let is_ours = |at: Pos2| {
            canvas.rect.contains(at)
                && !covered(at)
                && context.layer_id_at(at).is_none_or(|layer| layer.order == Layer::Background)
        };
        let may_select = frame.allows(InputClass::Selection);
        let may_order = frame.allows(InputClass::Orders);
        let picker = Picker { canvas, camera: frame.camera(), screen };
        let mut orders = Vec::new();
        self.drag_from = self.drag_from.filter(|_| may_select);
        for event in events {
            match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. }
                    if may_select && is_ours(pos) =>
                {
                    self.drag_from = Some(pos)
                }
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, modifiers } => {
                    match self.drag_from.take() {
                        Some(from) if !is_finger => {
                            self.select(&picker, Rect::from_two_pos(from, pos), modifiers.shift)
                        }
                        // A finger that drags moves the camera.
                        Some(from) if from.distance(pos) < touch::TAP => {
                            orders.extend(self.tap(&picker, pos, may_order, now))
                        }
                        _ => {}
                    }
                }
                Event::PointerButton { pos, button: PointerButton::Secondary, pressed: true, modifiers }
                    if may_order && is_ours(pos) =>
                {
                    orders.extend(self.send(&picker, pos, modifiers, now));
                }
                Event::Key { key: Key::X, pressed: true, repeat: false, .. } if may_order && has_keyboard => {
                    orders.extend(self.orders(&Command::Stop, screen))
                }
                Event::Key { key: Key::A, pressed: true, modifiers, .. }
                    if may_select && has_keyboard && modifiers.command =>
                {
                    self.selected = picker.own().map(|figure| figure.id).collect();
                }
                _ => {}
            }
        }
        orders
    }

    pub(super) fn draw(&self, canvas: &Canvas, drawing: &mut WorldDrawing, screen: &Screen<'_>) {
        for figure in self.selected.iter().filter_map(|id| screen.world.figure(*id)) {
            if !drawing.hides(figure.id) {
                drawing.ring(figure.feet_at(screen.fraction), figure.radius() + 0.14, SELECTED);
            }
        }
        let (pointer, now) = canvas.painter.ctx().input(|input| (input.pointer.latest_pos(), input.time));
        if let Some((at, colour, since)) = self.marker.filter(|marker| now < marker.2 + MARKER_TIME) {
            drawing.ring(at, 0.9 - 0.7 * ((now - since) / MARKER_TIME) as f32, colour);
        }
        if let Some((from, to)) = self.drag_from.zip(pointer).filter(|_| !canvas.painter.ctx().input(touch::is_finger))
        {
            let green = intercut_tools::overlay::colour(SELECTED);
            canvas.painter.rect(
                Rect::from_two_pos(from, to),
                0.0,
                green.gamma_multiply(0.15),
                Stroke::new(1.0, Color32::WHITE),
                StrokeKind::Inside,
            );
        }
    }

    fn select(&mut self, picker: &Picker<'_>, area: Rect, adds: bool) {
        if !adds {
            self.selected.clear();
        }
        if area.size().max_elem() < 5.0 {
            self.selected.extend(picker.under(area.center(), picker.own()).map(|figure| figure.id));
        } else {
            let inside = picker.own().filter(|figure| {
                picker.disc(figure).is_some_and(|(at, radius)| area.expand(radius / 2.0).contains(at))
            });
            self.selected.extend(inside.map(|figure| figure.id));
        }
    }

    /// On one of the player's units, it adds or drops that. Anywhere else it sends the selection there, or else everyone.
    fn tap(&mut self, picker: &Picker<'_>, at: Pos2, may_order: bool, now: f64) -> Vec<Order> {
        match picker.under(at, picker.own()) {
            Some(figure) => _ = self.selected.remove(&figure.id) || self.selected.insert(figure.id),
            None if may_order => {
                if self.selected.is_empty() {
                    self.selected = picker.own().map(|figure| figure.id).collect();
                }
                return self.send(picker, at, Modifiers::NONE, now);
            }
            None => {}
        }
        Vec::new()
    }

    fn send(&mut self, picker: &Picker<'_>, to: Pos2, modifiers: Modifiers, now: f64) -> Vec<Order> {
        let Some((at, command)) = picker.command(to, modifiers).filter(|_| !self.selected.is_empty()) else {
            return Vec::new();
        };
        self.marker = Some((at, if matches!(command, Command::Move(_)) { SELECTED } else { HOSTILE }, now));
        self.orders(&command, picker.screen)
    }

    fn orders(&mut self, command: &Command, screen: &Screen<'_>) -> Vec<Order> {
        self.selected.retain(|id| screen.world.figure(*id).is_some());
        let units: Vec<_> = self.selected.iter().copied().collect();
        units.chunks(UNITS_PER_ORDER).map(|units| Order { units: units.to_vec(), command: command.clone() }).collect()
    }
}

impl<'a> Picker<'a> {
    fn own(&self) -> impl Iterator<Item = &'a Figure> {
        self.screen.world.figures().iter().filter(|figure| Some(figure.owner) == self.screen.seat)
    }

    /// The middle of a figure on the screen, and its radius there.
    fn disc(&self, figure: &Figure) -> Option<(Pos2, f32)> {
        let at = |height: f32| {
            self.camera
                .project((figure.feet_at(self.screen.fraction) + Vec3::Y * height).into())
                .map(|pixel| self.canvas.at_pixel(pixel))
        };
        let middle = at(figure.height() / 2.0)?;
        Some((middle, 6.0 + middle.distance(at(figure.height() / 2.0 + 2.5 * figure.radius())?)))
    }

    fn under(&self, pointer: Pos2, figures: impl Iterator<Item = &'a Figure>) -> Option<&'a Figure> {
        let hits = figures.filter_map(|figure| {
            self.disc(figure)
                .filter(|(at, radius)| at.distance(pointer) < *radius)
                .map(|(at, _)| (at.distance(pointer), figure))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|hit| hit.1)
    }

    /// What a right click here asks for, and where.
    fn command(&self, pointer: Pos2, modifiers: Modifiers) -> Option<(Vec3, Command)> {
        let enemies = self.screen.sim.setup().enemies_of(self.screen.seat?);
        let enemy =
            self.under(pointer, self.screen.world.figures().iter().filter(|figure| enemies.contains(figure.owner)));
        let pixel = (pointer - self.canvas.rect.min) * self.canvas.painter.pixels_per_point();
        let at =
            enemy.map(|enemy| enemy.feet).or_else(|| ground_under(&self.camera, pixel.into(), self.screen.world))?;
        let place = fixed(at.xz());
        Some((
            at,
            match enemy.is_some() || modifiers.command {
                _ if modifiers.shift => Command::Patrol(vec![place]),
                true => Command::Attack(place),
                false => Command::Move(place),
            },
        ))
    }
}

/// Where the ray through a pixel meets the ground.
pub(super) fn ground_under(camera: &Camera, pixel: [f32; 2], world: &World) -> Option<Vec3> {
    let (ray, mut distance) = (camera.ray(pixel), 0.0);
    for _ in 0..400 {
        let at = Vec3::from(ray.at(distance));
        let height = at.y - world.ground(at.xz().into());
        if height < 0.02 {
            return Some(at - Vec3::Y * height);
        }
        distance += (height * 0.5).min(10.0);
    }
    None
}
