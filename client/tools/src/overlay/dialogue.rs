//! The box that dialogue is in, with its speaker's name and portrait. It mirrors for a right-to-left line.

use eframe::egui::{Align, Color32, Pos2, Rect, Stroke, StrokeKind, TextureId, Vec2, pos2, vec2};
use intercut_present::Line;

use super::{Canvas, GOLD, PARCHMENT, SHADE, Text, stone};

/// The side of a portrait, and its gap from the edge of the box.
pub(super) const PORTRAIT: f32 = 148.0;
const PORTRAIT_INSET: f32 = 17.0;

/// Where dialogue goes.
#[derive(Clone, Copy)]
pub(super) enum Position {
    /// In the bar under this picture, as far as it can.
    Under(Rect),
    /// Smaller, in a top corner, so that a transmission hides little of the game.
    Radio,
}

/// A portrait's texture, and its width over its height.
#[derive(Clone, Copy)]
pub(super) struct Face(pub(super) TextureId, pub(super) f32);

pub(super) fn draw(canvas: &Canvas, position: Position, line: &Line, face: Option<Face>, backing: Color32) -> Rect {
    let (rect, unit) = (canvas.rect, canvas.unit);
    let side = face.map_or(0.0, |_| canvas.whole_pixels(PORTRAIT * unit));
    let (width, size) =
        if matches!(position, Position::Radio) { (600.0 * unit + side, 30.0) } else { (1180.0 * unit, 36.0) };
    let width = width.min(rect.width() * 0.94);
    let padding = vec2(34.0, 20.0) * unit;
    let room = vec2(width - side - 2.0 * padding.x, rect.height() * 0.3);
    let text = canvas.layout(line.text(), size, room, Align::Min);
    let name = line.speaker_label().map(|name| {
        let mut letters = name.chars();
        let name: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        canvas.layout(&name, size * 0.75, room, Align::Min)
    });
    let heading = name.as_ref().map_or(0.0, |name| name.size().y + 2.0 * unit);
    let height = (heading + text.size().y + 2.0 * padding.y).max(side + 2.0 * PORTRAIT_INSET * unit);
    let corner = match position {
        Position::Under(picture) => pos2(
            rect.center().x - width / 2.0,
            (picture.bottom() + 14.0 * unit).min(rect.bottom() - height - 12.0 * unit),
        ),
        Position::Radio if text.is_rtl() => rect.right_top() + vec2(-16.0 * unit - width, 132.0 * unit),
        Position::Radio => rect.min + vec2(16.0, 132.0) * unit,
    };
    let slab = Rect::from_min_size(corner, vec2(width, height));
    // The stone is solid at the usual backing, and fades with less.
    let mut stone = canvas.clone();
    stone.painter.set_opacity(f32::from(backing.a()) / f32::from(SHADE.a()));
    stone::slab(&stone, slab);

    // The top left corner of something that lies so far in from the edge at which reading starts.
    let from_start = |inset: Vec2, width: f32| {
        pos2(if text.is_rtl() { slab.right() - inset.x - width } else { slab.left() + inset.x }, slab.top() + inset.y)
    };
    if let Some(face) = face {
        portrait(canvas, face, from_start(Vec2::splat(PORTRAIT_INSET * unit), side), side);
    }
    let write = |text: &Text, down: f32, ink| {
        canvas.write(from_start(padding + vec2(side, down), text.size().x), text, ink);
    };
    if let Some(name) = &name {
        write(name, 0.0, GOLD);
    }
    write(&text, heading, PARCHMENT);
    slab
}

/// A picture that is not square is cropped, and keeps its top, where the face is.
fn portrait(canvas: &Canvas, Face(texture, aspect): Face, corner: Pos2, side: f32) {
    let area =
        Rect::from_min_size(pos2(canvas.whole_pixels(corner.x), canvas.whole_pixels(corner.y)), Vec2::splat(side));
    let shown = vec2(aspect.recip().min(1.0), aspect.min(1.0));
    let crop = Rect::from_min_size(pos2((1.0 - shown.x) / 2.0, 0.0), shown);
    canvas.painter.image(texture, area, crop, Color32::WHITE);
    canvas.painter.rect_stroke(area, 0.0, Stroke::new(2.0 * canvas.unit, Color32::from_gray(20)), StrokeKind::Outside);
}
