//! What is drawn flat over the picture. The window and `render` share it.

pub(crate) mod scene;
mod stone;

use std::sync::Arc;

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, Align2, Color32, FontId, Galley, Painter, Pos2, Rect, TextureId, Vec2, pos2};

use crate::picture::Rgb;

pub(crate) const PARCHMENT: Color32 = Color32::from_rgb(0xf6, 0xee, 0xda);
pub(crate) const GOLD: Color32 = Color32::from_rgb(0xf2, 0xc6, 0x5a);
pub(crate) const ALARM: Color32 = Color32::from_rgb(0xc0, 0x2c, 0x24);
pub(crate) const SHADE: Color32 = Color32::from_black_alpha(165);

pub(crate) fn colour([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// One screen's area, on which sizes are given as they would be at 1920x1080.
pub(crate) struct Canvas {
    pub(crate) painter: Painter,
    pub(crate) rect: Rect,
    pub(crate) unit: f32,
}

impl Canvas {
    pub(crate) fn new(painter: &Painter, rect: Rect) -> Self {
        // Small screens get text that is larger than their share, so that it can still be read.
        let share = (rect.height() / 1080.0).min(rect.width() / 1250.0).max(0.01);
        Self { painter: painter.with_clip_rect(rect), rect, unit: share.max(share.powf(0.75)) }
    }

    /// The area's size in pixels.
    pub(crate) fn pixels(&self) -> [u32; 2] {
        let size = self.rect.size() * self.painter.pixels_per_point();
        [size.x, size.y].map(|side| side.round() as u32)
    }

    /// Where a pixel of the area is.
    pub(crate) fn at_pixel(&self, pixel: [f32; 2]) -> Pos2 {
        self.rect.min + Vec2::from(pixel) / self.painter.pixels_per_point()
    }

    pub(crate) fn image(&self, texture: TextureId, rect: Rect) {
        self.painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }

    /// Wraps text to a width, and makes it smaller if it is then too tall.
    pub(crate) fn layout(&self, text: &str, size: f32, room: Vec2, align: Align) -> Arc<Galley> {
        let layout = |size: f32| {
            let mut job = LayoutJob::simple(
                text.into(),
                FontId::proportional(size.round().max(4.0)),
                Color32::PLACEHOLDER,
                room.x.max(1.0),
            );
            (job.halign, job.wrap.max_rows) = (align, 60);
            self.painter.layout_job(job)
        };
        let mut fitting = [1.0, 0.85, 0.7, 0.55].into_iter().map(|share| layout(size * self.unit * share));
        fitting.find(|galley| galley.size().y <= room.y).unwrap_or_else(|| layout(size * self.unit * 0.45))
    }

    /// Draws text with its top left corner here, in a heavier stroke than the font's, over a shadow.
    pub(crate) fn write(&self, corner: Pos2, galley: &Arc<Galley>, colour: Color32) {
        let weight = galley.rows.first().map_or(0.0, |row| row.height() / 45.0).round().max(0.5);
        let origin = corner - galley.rect.min.to_vec2();
        self.painter.galley(
            origin + Vec2::splat(1.0 + weight),
            galley.clone(),
            Color32::from_black_alpha(colour.a() / 4 * 3),
        );
        for step in 0..=weight as u32 {
            self.painter.galley(origin + Vec2::X * step as f32, galley.clone(), colour);
        }
    }

    /// A few words on a rounded backing, and the area that they take.
    pub(crate) fn label(&self, anchor: Align2, at: Pos2, text: &str, size: f32, [ink, backing]: [Color32; 2]) -> Rect {
        let padding = Vec2::new(14.0, 6.0) * self.unit;
        let galley = self.layout(text, size, self.rect.size() * Vec2::new(0.86, 0.25), Align::Center);
        let rect = anchor.anchor_size(at, galley.size() + 2.0 * padding);
        self.painter.rect_filled(rect, 8.0 * self.unit, backing);
        self.write(rect.min + padding, &galley, ink);
        rect
    }
}
