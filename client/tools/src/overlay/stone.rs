//! The stone slab behind dialogue.

use eframe::egui::{Color32, Rect, Stroke, StrokeKind, Vec2, pos2};

use super::Canvas;
use crate::picture::scatter;

fn grey(level: f32) -> Color32 {
    Color32::from_rgb((level * 1.03) as u8, level as u8, (level * 0.95) as u8)
}

/// A border of dressed blocks round a dark, speckled face.
pub(super) fn slab(canvas: &Canvas, rect: Rect) {
    let (painter, unit) = (&canvas.painter, canvas.unit);
    let (border, line) = (11.0 * unit, (1.5 * unit).max(1.0));
    painter.rect_filled(rect.expand(line), 5.0 * unit, grey(22.0));
    let face = rect.shrink(border);
    let rows = [rect.with_max_y(face.top()), rect.with_min_y(face.bottom())].map(|strip| (strip, Vec2::X));
    let sides =
        [face.with_min_x(rect.left()).with_max_x(face.left()), face.with_min_x(face.right()).with_max_x(rect.right())];
    for ((strip, along), edge) in rows.into_iter().chain(sides.map(|strip| (strip, Vec2::Y))).zip(0..) {
        let length = strip.size().dot(along);
        let count = (length / (58.0 * unit)).round().clamp(1.0, 80.0) as i32;
        let seam = |index: i32| {
            length * (index as f32 + if index % count == 0 { 0.0 } else { 0.5 * scatter(edge, index) - 0.25 })
                / count as f32
        };
        for index in 0..count {
            let block =
                Rect::from_min_max(strip.min + along * seam(index), strip.max - along * (length - seam(index + 1)))
                    .shrink(line / 2.0);
            let level = 112.0 + 38.0 * scatter(index, edge + 9);
            painter.rect_filled(block, 2.0 * unit, grey(level));
            painter.rect_filled(block.with_max_y(block.top() + line), 0.0, grey(level + 42.0));
            painter.rect_filled(block.with_min_y(block.bottom() - line), 0.0, grey(level - 45.0));
        }
    }
    painter.rect_filled(face, 0.0, grey(52.0));
    let inner = painter.with_clip_rect(face);
    for speck in 0..160 {
        let at = pos2(face.left() + face.width() * scatter(speck, 1), face.top() + face.height() * scatter(speck, 2));
        inner.circle_filled(at, unit * (1.5 + 16.0 * scatter(speck, 3).powi(3)), grey(47.0 + 11.0 * scatter(speck, 4)));
    }
    painter.rect_stroke(face, 0.0, Stroke::new(line, grey(26.0)), StrokeKind::Inside);
}
