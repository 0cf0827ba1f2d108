//! Text in a page. Only the browser can reach the system's fonts, so it does the setting and the drawing.

use eframe::egui::{ColorImage, Rangef, Rect, Vec2, vec2};

use super::Setting;
use crate::browser::Paragraph;

pub(super) struct Rows(Paragraph);

#[derive(Default)]
pub(super) struct Typesetter;

impl Typesetter {
    pub(super) fn set(&mut self, text: &str, setting: Setting) -> Rows {
        let language = setting.language.as_ref().map_or("", |language| language.as_str());
        Rows(Paragraph::new(text, setting.size, setting.width, setting.is_centred, language, setting.prefers_rtl()))
    }
}

impl Rows {
    pub(super) fn size(&self) -> Vec2 {
        vec2(self.0.width(), self.0.row_height() * self.0.row_count() as f32)
    }

    pub(super) fn is_rtl(&self) -> bool {
        self.0.is_rtl()
    }

    /// Each row's top and bottom.
    pub(super) fn bands(&self) -> impl Iterator<Item = Rangef> {
        let height = self.0.row_height();
        (0..self.0.row_count()).map(move |row| Rangef::new(row as f32 * height, (row + 1) as f32 * height))
    }

    /// An area of the layout, with one row in it in white.
    pub(super) fn draw(&self, index: usize, area: Rect) -> ColorImage {
        let [width, height] = [area.width(), area.height()].map(|side| side as usize);
        ColorImage::from_rgba_unmultiplied([width, height], &self.0.draw(index, area.left(), area.top(), width, height))
    }
}
