//! Text in any script. A typesetter breaks it into rows, and draws each row into a texture.

#[cfg(target_family = "wasm")]
mod by_browser;
#[cfg(not(target_family = "wasm"))]
mod by_parley;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use eframe::egui::{self, Color32, Context, Id, Painter, Pos2, Rect, TextureHandle, Vec2, pos2, vec2};
use parlance::Language;

#[cfg(target_family = "wasm")]
use self::by_browser::{Rows, Typesetter};
#[cfg(not(target_family = "wasm"))]
use self::by_parley::{Rows, Typesetter};
use crate::output::plain;

/// The languages that are written from right to left.
const RIGHT_TO_LEFT: [&str; 11] = ["ar", "ckb", "dv", "fa", "he", "iw", "ps", "sd", "ug", "ur", "yi"];
/// A text that has not been drawn for so many frames is dropped.
const KEPT_FOR: u64 = 20;

/// How to set a text. Its measures are in pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Setting {
    pub(super) size: u32,
    pub(super) width: u32,
    pub(super) is_centred: bool,
    /// It chooses among the shapes that Chinese and Japanese give one character, and the direction of a mixed line.
    pub(super) language: Option<Language>,
}

impl Setting {
    /// In such a language, a line that starts with a Latin name still runs from the right.
    fn prefers_rtl(&self) -> bool {
        self.language.is_some_and(|language| RIGHT_TO_LEFT.contains(&language.language()))
    }
}

/// A text that has been broken into rows.
pub struct Text {
    rows: Rows,
    /// Each is drawn when it first shows.
    textures: Vec<OnceLock<TextureHandle>>,
    size: u32,
    pixels_per_point: f32,
}

#[derive(Default)]
struct Texts {
    typesetter: Typesetter,
    /// Each with the frame that last asked for it.
    texts: HashMap<(String, Setting), (Arc<Text>, u64)>,
    frame: u64,
}

/// Sets a text, or finds it set.
pub(super) fn set(context: &Context, text: &str, setting: Setting) -> Arc<Text> {
    let shared: Arc<Mutex<Texts>> = context.data_mut(|data| Arc::clone(data.get_temp_mut_or_default(Id::NULL)));
    let mut kept = shared.lock().unwrap_or_else(PoisonError::into_inner);
    let frame = context.cumulative_frame_nr();
    if std::mem::replace(&mut kept.frame, frame) != frame {
        kept.texts.retain(|_, (_, used)| frame < *used + KEPT_FOR);
    }
    let key = (text.to_owned(), setting);
    let scale = context.pixels_per_point();
    if let Some((known, used)) = kept.texts.get_mut(&key).filter(|(known, _)| known.pixels_per_point == scale) {
        *used = frame;
        return known.clone();
    }
    let rows = kept.typesetter.set(&text.lines().map(plain).collect::<Vec<_>>().join("\n"), setting);
    let textures = rows.bands().map(|_| OnceLock::new()).collect();
    let text = Arc::new(Text { rows, textures, size: setting.size, pixels_per_point: scale });
    kept.texts.insert(key, (text.clone(), frame));
    text
}

impl Text {
    /// In points.
    pub fn size(&self) -> Vec2 {
        self.rows.size() / self.pixels_per_point
    }

    /// Whether it runs from right to left.
    pub fn is_rtl(&self) -> bool {
        self.rows.is_rtl()
    }

    /// Each row's runs from left to right, as their bytes and whether they run from the right.
    #[cfg(not(target_family = "wasm"))]
    pub fn runs(&self) -> Vec<Vec<(std::ops::Range<usize>, bool)>> {
        self.rows.runs()
    }

    /// How far its shadow falls, in points.
    pub(super) fn shadow(&self) -> f32 {
        (self.size as f32 / 20.0).round().max(1.0) / self.pixels_per_point
    }

    /// Draws it with its top left corner here.
    pub fn paint(&self, painter: &Painter, corner: Pos2, colour: Color32) {
        let scale = self.pixels_per_point;
        // Marks may reach well out of their row.
        let margin = (self.size as f32 * 0.6).ceil();
        let corner = (corner * scale).round();
        for (index, (band, texture)) in self.rows.bands().zip(&self.textures).enumerate() {
            let most = painter.ctx().input(|input| input.max_texture_side) as f32;
            let pixels = vec2(self.rows.size().x, band.span());
            let pixels = (pixels.ceil() + Vec2::splat(2.0 * margin)).min(Vec2::splat(most));
            let origin = pos2(-margin, band.min.floor() - margin);
            let area = Rect::from_min_size(corner + origin.to_vec2(), pixels) / scale;
            if area.intersects(painter.clip_rect()) {
                let draw = || self.rows.draw(index, Rect::from_min_size(origin, pixels));
                let texture =
                    texture.get_or_init(|| painter.ctx().load_texture("text", draw(), egui::TextureOptions::LINEAR));
                painter.image(texture.id(), area, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), colour);
            }
        }
    }
}
