//! A page: paragraphs on parchment, which scroll.

use eframe::egui::{Align, Color32, Rect, Stroke, StrokeKind, Vec2, vec2};
use intercut_present::Line;

use super::{Canvas, Text};

const PAPER: Color32 = Color32::from_rgb(0xea, 0xdc, 0xb8);
const INK: Color32 = Color32::from_rgb(0x2e, 0x22, 0x14);
const EDGE: Color32 = Color32::from_rgb(0x7a, 0x5c, 0x34);

/// How far a page is scrolled, in points.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scroll {
    pub offset: f32,
    /// The largest offset, and the height that shows at once.
    pub most: f32,
    pub shown: f32,
}

impl Scroll {
    /// Whether some of the page lies below what shows.
    pub fn has_more(&self) -> bool {
        self.offset + 1.0 < self.most
    }
}

/// Without an `offset`, it scrolls by itself: `read` is the share of its time that has passed.
pub(super) fn draw(canvas: &Canvas, area: Rect, line: &Line, offset: Option<f32>, read: f32) -> (Rect, Scroll) {
    let (unit, painter) = (canvas.unit, &canvas.painter);
    let (width, padding) = ((980.0 * unit).min(area.width() * 0.92), Vec2::splat(46.0 * unit));
    let inner = width - 2.0 * padding.x;
    let title = line.title().map(|title| canvas.layout(title, 46.0, vec2(inner, area.height() * 0.2), Align::Min));
    let heading = title.as_ref().map_or(0.0, |title| title.size().y + 26.0 * unit);
    let text = canvas.paragraphs(line.text().trim(), 32.0, inner);
    let shown = text.size().y.min(area.height() - heading - 2.0 * padding.y).max(1.0);
    let sheet = Rect::from_center_size(area.center(), vec2(width, heading + shown + 2.0 * padding.y));
    painter.rect_filled(sheet.translate(Vec2::splat(6.0 * unit)), 8.0 * unit, Color32::from_black_alpha(110));
    painter.rect(sheet, 8.0 * unit, PAPER, Stroke::new(3.0 * unit, EDGE), StrokeKind::Inside);
    let corner = sheet.min + padding;
    let indent = |block: &Text| Vec2::X * if text.is_rtl() { inner - block.size().x } else { 0.0 };
    if let Some(title) = title {
        painter.hline(corner.x..=corner.x + inner, corner.y + heading - 16.0 * unit, Stroke::new(2.0 * unit, EDGE));
        title.paint(painter, corner + indent(&title), INK);
    }

    let most = text.size().y - shown;
    // By itself, it keeps the row that is being read in the middle.
    let offset = offset.unwrap_or(read * text.size().y - shown / 2.0).clamp(0.0, most.max(0.0));
    let window = Rect::from_min_size(corner + Vec2::Y * heading, vec2(inner, shown));
    let clipped = painter.with_clip_rect(window.expand2(vec2(padding.x, 4.0 * unit)));
    text.paint(&clipped, window.min + indent(&text) - Vec2::Y * offset, INK);
    if most > 0.0 {
        let beside =
            if text.is_rtl() { window.min - Vec2::X * 25.0 * unit } else { window.right_top() + Vec2::X * 18.0 * unit };
        let track = Rect::from_min_size(beside, vec2(7.0 * unit, shown));
        let share = |points: f32| track.top() + shown * points / text.size().y;
        painter.rect_filled(track, 3.0 * unit, EDGE.gamma_multiply(0.25));
        painter.rect_filled(track.with_min_y(share(offset)).with_max_y(share(offset + shown)), 3.0 * unit, EDGE);
    }
    (sheet, Scroll { offset, most: most.max(0.0), shown })
}
