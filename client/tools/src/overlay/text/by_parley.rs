//! Text on a desktop: parley shapes it, orders it and breaks it into rows, and vello draws those.

use std::ops::Range;
use std::sync::Arc;

use eframe::egui::{ColorImage, Rangef, Rect, Vec2, vec2};
use parley::fontique::Blob;
use parley::{
    Alignment, BaseDirection, FontContext, FontFamily, Layout, LayoutContext, LineHeight, OverflowWrap,
    PositionedLayoutItem, StyleProperty,
};
use vello_cpu::kurbo::{Affine, Stroke};
use vello_cpu::{Glyph, Pixmap, RenderContext, Resources};

use super::Setting;

/// The first is built in, and the system's fonts serve for every other script. For these three, a system may otherwise
/// offer a liturgical face, or one that cannot stack its marks.
const FAMILIES: &str = "Ubuntu, 'Noto Sans Hebrew', 'Noto Sans Thai', 'Noto Sans Lao'";

pub(super) struct Rows {
    layout: Layout<()>,
    size: u32,
    light_font: u64,
}

pub(super) struct Typesetter {
    fonts: FontContext,
    layouts: LayoutContext<()>,
    light_font: u64,
}

impl Default for Typesetter {
    fn default() -> Self {
        let mut fonts = FontContext::new();
        let light = Blob::new(Arc::new(epaint_default_fonts::UBUNTU_LIGHT));
        fonts.collection.register_fonts(light.clone(), None);
        Self { fonts, layouts: LayoutContext::new(), light_font: light.id() }
    }
}

impl Typesetter {
    pub(super) fn set(&mut self, text: &str, setting: Setting) -> Rows {
        let mut layout = self.shape(text, setting, BaseDirection::Auto);
        if setting.prefers_rtl() && !layout.is_rtl() && layout.lines().any(|row| row.runs().any(|run| run.is_rtl())) {
            layout = self.shape(text, setting, BaseDirection::Rtl);
        }
        // Its rows are aligned within the widest of them.
        layout.set_alignment(if setting.is_centred { Alignment::Center } else { Alignment::Start }, Default::default());
        layout.break_all_lines(Some(layout.width().ceil().min(setting.width as f32)));
        Rows { layout, size: setting.size, light_font: self.light_font }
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

impl Rows {
    pub(super) fn size(&self) -> Vec2 {
        vec2(self.layout.width().ceil(), self.layout.height())
    }

    pub(super) fn is_rtl(&self) -> bool {
        self.layout.is_rtl()
    }

    /// Each row's top and bottom.
    pub(super) fn bands(&self) -> impl Iterator<Item = Rangef> {
        self.layout.lines().map(|row| Rangef::new(row.metrics().block_min_coord, row.metrics().block_max_coord))
    }

    pub(super) fn runs(&self) -> Vec<Vec<(Range<usize>, bool)>> {
        self.layout.lines().map(|row| row.runs().map(|run| (run.text_range(), run.is_rtl())).collect()).collect()
    }

    /// An area of the layout, with one row in it in white.
    pub(super) fn draw(&self, index: usize, area: Rect) -> ColorImage {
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
