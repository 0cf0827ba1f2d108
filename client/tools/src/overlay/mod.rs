//! What is drawn flat over the picture. The window and `render` share it.

mod dialogue;
pub(crate) mod gallery;
#[cfg(not(target_family = "wasm"))]
mod movie;
mod page;
mod question;
pub mod scene;
mod stone;
mod text;

use std::sync::Arc;

use eframe::egui::{Align, Align2, Color32, Painter, Pos2, Rect, TextureId, Vec2, pos2};

pub use self::gallery::Gallery;
pub use self::text::Text;
use crate::picture::Rgb;

pub const PARCHMENT: Color32 = Color32::from_rgb(0xf6, 0xee, 0xda);
pub const GOLD: Color32 = Color32::from_rgb(0xf2, 0xc6, 0x5a);
pub const ALARM: Color32 = Color32::from_rgb(0xc0, 0x2c, 0x24);
pub const SHADE: Color32 = Color32::from_black_alpha(165);

pub fn colour([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// One screen's area, on which sizes are given as they would be at 1920x1080.
#[derive(Clone)]
pub struct Canvas {
    pub painter: Painter,
    pub rect: Rect,
    pub unit: f32,
    /// That of its text, if that is known.
    pub language: Option<parlance::Language>,
}

impl Canvas {
    pub fn new(painter: &Painter, rect: Rect) -> Self {
        // Small screens get text that is larger than their share, so that it can still be read.
        let share = (rect.height() / 1080.0).min(rect.width() / 1250.0).max(0.01);
        Self { painter: painter.with_clip_rect(rect), rect, unit: share.max(share.powf(0.75)), language: None }
    }

    #[must_use]
    pub fn in_language(&self, language: Option<&str>) -> Self {
        let language = language.and_then(|name| parlance::Language::parse_prefix(name).ok()).map(|parsed| parsed.0);
        Self { language, ..self.clone() }
    }

    /// The nearest length in points that is a whole number of pixels.
    fn whole_pixels(&self, points: f32) -> f32 {
        (points * self.painter.pixels_per_point()).round() / self.painter.pixels_per_point()
    }

    /// The area's size in pixels.
    pub fn pixels(&self) -> [u32; 2] {
        let size = self.rect.size() * self.painter.pixels_per_point();
        [size.x, size.y].map(|side| side.round() as u32)
    }

    /// Where a pixel of the area is.
    pub fn at_pixel(&self, pixel: [f32; 2]) -> Pos2 {
        self.rect.min + Vec2::from(pixel) / self.painter.pixels_per_point()
    }

    pub fn image(&self, texture: TextureId, rect: Rect) {
        self.painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }

    /// Wraps text to a width, and makes it smaller if it is then too tall.
    pub fn layout(&self, text: &str, size: f32, room: Vec2, align: Align) -> Arc<Text> {
        let layout = |share: f32| self.set(text, size * share, room.x, align == Align::Center);
        let mut fitting = [1.0, 0.85, 0.7, 0.55].into_iter().map(layout);
        fitting.find(|text| text.size().y <= room.y).unwrap_or_else(|| layout(0.45))
    }

    /// Wraps text of any length to a width.
    pub fn paragraphs(&self, text: &str, size: f32, width: f32) -> Arc<Text> {
        self.set(text, size, width, false)
    }

    fn set(&self, text: &str, size: f32, width: f32, is_centred: bool) -> Arc<Text> {
        let [size, width] =
            [size * self.unit, width].map(|points| (points * self.painter.pixels_per_point()).round() as u32);
        let setting = text::Setting { size: size.max(4), width: width.max(1), is_centred, language: self.language };
        text::set(self.painter.ctx(), text, setting)
    }

    /// Draws text with its top left corner here, over a shadow.
    pub fn write(&self, corner: Pos2, text: &Text, colour: Color32) {
        let shadow = Color32::from_black_alpha(colour.a() / 4 * 3);
        text.paint(&self.painter, corner + Vec2::splat(text.shadow()), shadow);
        text.paint(&self.painter, corner, colour);
    }

    /// A few words on a rounded backing, and the area that they take.
    pub fn label(&self, anchor: Align2, at: Pos2, text: &str, size: f32, [ink, backing]: [Color32; 2]) -> Rect {
        let padding = Vec2::new(14.0, 6.0) * self.unit;
        let text = self.layout(text, size, self.rect.size() * Vec2::new(0.86, 0.25), Align::Center);
        let rect = anchor.anchor_size(at, text.size() + 2.0 * padding);
        self.painter.rect_filled(rect, 8.0 * self.unit, backing);
        self.write(rect.min + padding, &text, ink);
        rect
    }
}
