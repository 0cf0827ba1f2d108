//! Text in any script: parley shapes it, orders it and breaks it into rows, and vello draws each row into a texture.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use eframe::egui::{self, Color32, ColorImage, Context, Id, Painter, Pos2, Rect, TextureHandle, Vec2, pos2, vec2};
use parley::fontique::Blob;
use parley::{
    Alignment, BaseDirection, FontContext, FontFamily, Language, Layout, LayoutContext, LineHeight, OverflowWrap,
    PositionedLayoutItem, StyleProperty,
};
use vello_cpu::kurbo::{Affine, Stroke};
use vello_cpu::{Glyph, Pixmap, RenderContext, Resources};

use crate::output::plain;

/// The first is built in, and the system's fonts serve for every other script. For these three, a system may otherwise
/// offer a liturgical face, or one that cannot stack its marks.
const FAMILIES: &str = "Ubuntu, 'Noto Sans Hebrew', 'Noto Sans Thai', 'Noto Sans Lao'";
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

/// A text that has been broken into rows.
pub struct Text {
    layout: Layout<()>,
    /// Each is drawn when it first shows.
    rows: Vec<OnceLock<TextureHandle>>,
    size: u32,
    pixels_per_point: f32,
    light_font: u64,
}

struct Typesetter {
    fonts: FontContext,
    layouts: LayoutContext<()>,
    light_font: u64,
    /// Each with the frame that last asked for it.
    texts: HashMap<(String, Setting), (Arc<Text>, u64)>,
    frame: u64,
}

impl Default for Typesetter {
    fn default() -> Self {
        let mut fonts = FontContext::new();
        let light = Blob::new(Arc::new(epaint_default_fonts::UBUNTU_LIGHT));
        fonts.collection.register_fonts(light.clone(), None);
        Self { fonts, layouts: LayoutContext::new(), light_font: light.id(), texts: HashMap::new(), frame: 0 }
    }
}

/// Sets a text, or finds it set.
pub(super) fn set(context: &Context, text: &str, setting: Setting) -> Arc<Text> {
    let shared: Arc<Mutex<Typesetter>> = context.data_mut(|data| Arc::clone(data.get_temp_mut_or_default(Id::NULL)));
    let mut typesetter = shared.lock().unwrap_or_else(PoisonError::into_inner);
    let frame = context.cumulative_frame_nr();
    if std::mem::replace(&mut typesetter.frame, frame) != frame {
        typesetter.texts.retain(|_, (_, used)| frame < *used + KEPT_FOR);
    }
    let key = (text.to_owned(), setting);
    let scale = context.pixels_per_point();
    if let Some((known, used)) = typesetter.texts.get_mut(&key).filter(|(known, _)| known.pixels_per_point == scale) {
        *used = frame;
        return known.clone();
    }
    let text = Arc::new(typesetter.set(text, setting, scale));
    typesetter.texts.insert(key, (text.clone(), frame));
    text
}

impl Typesetter {
    fn set(&mut self, text: &str, setting: Setting, pixels_per_point: f32) -> Text {
        let text = text.lines().map(plain).collect::<Vec<_>>().join("\n");
        let mut layout = self.shape(&text, setting, BaseDirection::Auto);
        // In such a language, a line that starts with a Latin name still runs from the right.
        let is_rtl_language = setting.language.is_some_and(|language| RIGHT_TO_LEFT.contains(&language.language()));
        if is_rtl_language && !layout.is_rtl() && layout.lines().any(|row| row.runs().any(|run| run.is_rtl())) {
            layout = self.shape(&text, setting, BaseDirection::Rtl);
        }
        // Its rows are aligned within the widest of them.
        layout.set_alignment(if setting.is_centred { Alignment::Center } else { Alignment::Start }, Default::default());
        layout.break_all_lines(Some(layout.width().ceil().min(setting.width as f32)));
        let rows = layout.lines().map(|_| OnceLock::new()).collect();
        Text { layout, rows, size: setting.size, pixels_per_point, light_font: self.light_font }
    }

    fn shape(&mut self, text: &str, setting: Setting, direction: BaseDirection) -> Layout<()> {
        let mut builder = self.layouts.ranged_builder(&mut self.fonts, text, 1.0, true);
        builder.set_base_direction(direction);
        builder.push_default(StyleProperty::FontFamily(FontFamily::Source(FAMILIES.into())));
        builder.push_default(StyleProperty::FontSize(setting.size as f32));
        builder.push_default(StyleProperty::LineHeight(LineHeight::MetricsRelative(1.0)));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));
        builder.push_default(StyleProperty::Locale(setting.language));
        let mut layout = builder.build(text);
        layout.break_all_lines(Some(setting.width as f32));
        layout
    }
}

impl Text {
    /// In points.
    pub fn size(&self) -> Vec2 {
        vec2(self.layout.width().ceil(), self.layout.height()) / self.pixels_per_point
    }

    /// Whether it runs from right to left.
    pub fn is_rtl(&self) -> bool {
        self.layout.is_rtl()
    }

    /// Each row's runs from left to right, as their bytes and whether they run from the right.
    pub fn runs(&self) -> Vec<Vec<(Range<usize>, bool)>> {
        self.layout.lines().map(|row| row.runs().map(|run| (run.text_range(), run.is_rtl())).collect()).collect()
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
        for (index, (row, texture)) in self.layout.lines().zip(&self.rows).enumerate() {
            let metrics = row.metrics();
            let most = painter.ctx().input(|input| input.max_texture_side) as f32;
            let pixels = vec2(self.layout.width(), metrics.block_max_coord - metrics.block_min_coord);
            let pixels = (pixels.ceil() + Vec2::splat(2.0 * margin)).min(Vec2::splat(most));
            let origin = pos2(-margin, metrics.block_min_coord.floor() - margin);
            let area = Rect::from_min_size(corner + origin.to_vec2(), pixels) / scale;
            if area.intersects(painter.clip_rect()) {
                let draw = || self.draw_row(index, Rect::from_min_size(origin, pixels));
                let texture =
                    texture.get_or_init(|| painter.ctx().load_texture("text", draw(), egui::TextureOptions::LINEAR));
                painter.image(texture.id(), area, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), colour);
            }
        }
    }

    /// An area of the layout, with one row in it in white.
    fn draw_row(&self, index: usize, area: Rect) -> ColorImage {
        let [width, height] = [area.width(), area.height()].map(|side| side as u16);
        let (mut canvas, mut resources) = (RenderContext::new(width, height), Resources::new());
        canvas.set_transform(Affine::translate((f64::from(-area.left()), f64::from(-area.top()))));
        canvas.set_paint(vello_cpu::color::palette::css::WHITE);
        canvas.set_stroke(Stroke::new(f64::from(self.size) / 30.0));
        for item in self.layout.get(index).iter().flat_map(|row| row.items()) {
            let PositionedLayoutItem::GlyphRun(glyphs) = item else { continue };
            let run = glyphs.run();
            let placed = glyphs.positioned_glyphs().map(|glyph| Glyph { id: glyph.id, x: glyph.x, y: glyph.y });
            // The built-in font is too light to read over a picture, so it gets an outline.
            let passes = if run.font().data.id() == self.light_font { &[false, true][..] } else { &[false] };
            for is_outline in passes {
                let builder = canvas.glyph_run(&mut resources, run.font()).font_size(run.font_size()).hint(false);
                let builder = builder.normalized_coords(bytemuck::cast_slice(run.normalized_coords()));
                // A glyph that its font cannot give is left out.
                _ = if *is_outline {
                    builder.stroke_glyphs(placed.clone())
                } else {
                    builder.fill_glyphs(placed.clone())
                };
            }
        }
        let mut pixels = Pixmap::new(width, height);
        canvas.flush();
        canvas.render(&mut pixels, &mut resources);
        ColorImage::from_rgba_premultiplied([width.into(), height.into()], pixels.data_as_u8_slice())
    }
}
