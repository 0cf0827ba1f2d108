//! The map in a corner: the land, every unit, and what the camera sees.

use eframe::egui::{Color32, ColorImage, Pos2, Rect, Stroke, StrokeKind, TextureHandle, TextureOptions, vec2};
use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_present::Camera;
use intercut_sim::Tick;
use intercut_sim::skirmish::{Map, Terrain};

use super::controls::ground_under;
use crate::reference::moments::PING;
use crate::reference::picture::Setting;
use crate::reference::world::{World, fixed, float, floats};
use intercut_tools::overlay::{Canvas, GOLD, PARCHMENT, SHADE, colour};

/// Dots along the map's longer side.
const DOTS: f32 = 96.0;

pub(super) struct Minimap {
    map_size: Vec2,
    land: ColorImage,
    /// The land with the units on it, and their tick.
    shown: Option<(TextureHandle, Tick)>,
    pub(super) is_hidden: bool,
    /// Each with the window's time as it first showed.
    pings: Vec<(Vec2, f64)>,
}

/// Paints the dots within `reach` of a place, and always the one under it.
fn stamp(image: &mut ColorImage, map_size: Vec2, at: Vec2, reach: f32, colour: Color32) {
    let dots = Vec2::new(image.width() as f32, image.height() as f32);
    let dot = |corner: Vec2| (corner / map_size * dots).clamp(Vec2::ZERO, dots - 1.0).as_uvec2();
    let (from, until) = (dot(at - reach), dot(at + reach) + 1);
    for y in from.y..until.y {
        for x in from.x..until.x {
            image[(x as usize, y as usize)] = colour;
        }
    }
}

impl Minimap {
    pub(super) fn new(map: &Map) -> Self {
        let map_size = Vec2::from(map.size.map(f32::from));
        let terrain = Terrain::new(map);
        let dots = (map_size / map_size.max_element() * DOTS).ceil();
        let places = (0..dots.y as u32)
            .flat_map(|y| (0..dots.x as u32).map(move |x| (Vec2::new(x as f32, y as f32) + 0.5) / dots * map_size));
        let shade = |at| {
            let lift = (float(terrain.ground(fixed(at))) * 14.0).clamp(-40.0, 70.0);
            Color32::from_rgb((74.0 + lift) as u8, (106.0 + lift) as u8, (52.0 + lift / 2.0) as u8)
        };
        let mut land = ColorImage::new([dots.x as usize, dots.y as usize], places.map(shade).collect());
        for (prop, solid) in map.props.iter().flat_map(|prop| prop.solids().map(move |solid| (prop, solid))) {
            let across = floats(prop.heading.direction().turned_right());
            let wide = float(solid.half_width);
            let reach = solid.half_depth.map_or(wide, float);
            let steps = ((wide - reach) * 2.0) as i32;
            for step in -steps..=steps {
                stamp(
                    &mut land,
                    map_size,
                    floats(solid.at) + across * step as f32 / 2.0,
                    reach * 0.7,
                    Color32::from_gray(150),
                );
            }
        }
        Self { map_size, land, shown: None, is_hidden: false, pings: Vec::new() }
    }

    pub(super) fn area(&self, canvas: &Canvas) -> Rect {
        let size = self.map_size / self.map_size.max_element() * 230.0 * canvas.unit;
        let margin = 16.0 * canvas.unit;
        Rect::from_min_size(canvas.rect.left_bottom() + vec2(margin, -margin - size.y), vec2(size.x, size.y))
    }

    /// The place that is being pressed on it.
    pub(super) fn pointed_at(&self, canvas: &Canvas) -> Option<Vec2> {
        let area = self.area(canvas);
        let at = canvas.painter.ctx().input(|input| {
            let began_here =
                input.pointer.press_origin().or(input.pointer.interact_pos()).is_some_and(|at| area.contains(at));
            input.pointer.interact_pos().filter(|_| {
                began_here && !self.is_hidden && (input.pointer.primary_down() || input.pointer.primary_pressed())
            })
        })?;
        let share = (at - area.min) / area.size();
        Some(Vec2::new(share.x, share.y) * self.map_size)
    }

    pub(super) fn ping(&mut self, canvas: &Canvas, places: impl Iterator<Item = Vec3>) {
        let now = canvas.painter.ctx().input(|input| input.time);
        self.pings.retain(|(_, since)| now - since < f64::from(PING));
        self.pings.extend(places.map(|at| (at.xz(), now)));
    }

    pub(super) fn draw(&mut self, canvas: &Canvas, set: &Setting, world: &World, camera: &Camera) {
        if self.shown.as_ref().is_none_or(|(_, tick)| *tick != world.tick()) {
            let mut image = self.land.clone();
            for figure in world.figures().iter() {
                stamp(&mut image, self.map_size, figure.feet.xz(), 0.45, colour(set.colour(figure.owner)));
            }
            self.shown =
                Some((canvas.painter.ctx().load_texture("minimap", image, TextureOptions::NEAREST), world.tick()));
        }
        let area = self.area(canvas);
        canvas.painter.rect_stroke(area, 2.0, Stroke::new(4.0 * canvas.unit, SHADE), StrokeKind::Outside);
        if let Some((texture, _)) = self.shown.as_ref() {
            canvas.image(texture.id(), area);
        }
        let [width, height] = canvas.pixels().map(|side| side as f32);
        let corners = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height], [0.0, 0.0]]
            .into_iter()
            .filter_map(|pixel| ground_under(camera, pixel, world));
        let outline: Vec<Pos2> = corners.map(|at| area.lerp_inside((at.xz() / self.map_size).to_array())).collect();
        canvas.painter.with_clip_rect(area).line(outline, Stroke::new(1.0, PARCHMENT));
        let now = canvas.painter.ctx().input(|input| input.time);
        for (at, since) in &self.pings {
            let (at, spread) = (area.lerp_inside((*at / self.map_size).to_array()), (now - since).fract() as f32);
            canvas.painter.circle_filled(at, 4.0 * canvas.unit, GOLD);
            let stroke = Stroke::new(3.0 * canvas.unit, GOLD.gamma_multiply(1.0 - spread * spread));
            canvas.painter.circle_stroke(at, (6.0 + 26.0 * spread) * canvas.unit, stroke);
        }
    }
}
