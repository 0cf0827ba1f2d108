//! A scene's own overlay: fades, bars, lines and captions.

use eframe::egui::{Align, Align2, Color32, Rect, Vec2, pos2, vec2};
use intercut_present::{Dial, Frame, Line, Look};

use super::{Canvas, GOLD, PARCHMENT, SHADE, colour, stone};
use crate::picture::ease;

/// Seconds that a title takes to appear, and to go.
const TITLE_FADE: f32 = 0.3;

/// Draws it with bars of `bars` pixels.
pub(crate) fn draw(canvas: &Canvas, frame: &Frame<'_>, bars: f32) {
    let (rect, painter) = (canvas.rect, &canvas.painter);
    if let Some(fade) = frame.fade() {
        painter.rect_filled(rect, 0.0, colour(fade.colour()).gamma_multiply(fade.opacity()));
    }
    if bars > 0.0 {
        let height = bars.round() / painter.pixels_per_point();
        painter.rect_filled(rect.with_max_y(rect.top() + height), 0.0, Color32::BLACK);
        painter.rect_filled(rect.with_min_y(rect.bottom() - height), 0.0, Color32::BLACK);
    }
    let picture = rect.shrink2(Vec2::Y * frame.picture().bar() as f32 / painter.pixels_per_point());
    let comfort = frame.comfort();
    let canvas = &Canvas { unit: canvas.unit * comfort.dial(Dial::TextSize), ..Canvas::new(painter, rect) };
    let backing = Color32::from_black_alpha((255.0 * comfort.dial(Dial::TextBacking)) as u8);
    let mut floor = picture.bottom() - 14.0 * canvas.unit;
    match frame.line().map(|line| (line, line.look())) {
        Some((line, Look::Title)) => {
            title(canvas, picture, line, frame.time().unwrap_or_default().as_secs_f32(), backing)
        }
        Some((line, Look::Dialogue)) => {
            floor = floor.min(dialogue(canvas, picture, line, backing) - 10.0 * canvas.unit)
        }
        Some((line, _)) => floor = caption(canvas, floor, line.text(), backing),
        None => {}
    }
    if let Some(words) = frame.caption() {
        caption(canvas, floor, &format!("[{words}]"), backing);
    }
}

/// Gives the height at which another could stand.
fn caption(canvas: &Canvas, floor: f32, text: &str, backing: Color32) -> f32 {
    canvas.label(Align2::CENTER_BOTTOM, pos2(canvas.rect.center().x, floor), text, 30.0, [PARCHMENT, backing]).top()
        - 8.0 * canvas.unit
}

fn title(canvas: &Canvas, picture: Rect, line: &Line, time: f32, backing: Color32) {
    let opacity = ease((time - line.at().as_secs_f32()).min(line.until().as_secs_f32() - time) / TITLE_FADE);
    let galley = canvas.layout(line.text(), 84.0, picture.size() * vec2(0.86, 0.45), Align::Center);
    // Above the middle, which is where the subject is.
    let area = Rect::from_center_size(picture.lerp_inside([0.5, 0.25]), galley.size());
    // A soft shade keeps it readable against the sky.
    let shade = eframe::egui::epaint::RectShape::filled(
        area.expand(10.0 * canvas.unit),
        0.0,
        backing.gamma_multiply(0.7 * opacity),
    );
    canvas.painter.add(shade.with_blur_width(90.0 * canvas.unit));
    canvas.write(area.min, &galley, PARCHMENT.gamma_multiply(opacity));
    let rule = Rect::from_center_size(
        area.center_bottom() + Vec2::Y * 10.0 * canvas.unit,
        vec2(area.width() * 0.6 * opacity, 3.0 * canvas.unit),
    );
    canvas.painter.rect_filled(rule, 0.0, GOLD.gamma_multiply(opacity));
}

/// Gives the height of its top. It sits in the lower bar as far as it can.
fn dialogue(canvas: &Canvas, picture: Rect, line: &Line, backing: Color32) -> f32 {
    let (rect, unit) = (canvas.rect, canvas.unit);
    let (width, padding) = ((1180.0 * unit).min(rect.width() * 0.94), vec2(34.0, 20.0) * unit);
    let room = vec2(width - 2.0 * padding.x, rect.height() * 0.3);
    let text = canvas.layout(line.text(), 36.0, room, Align::Min);
    let name = line.speaker_label().map(|name| {
        let mut letters = name.chars();
        let name: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        canvas.layout(&name, 27.0, room, Align::Min)
    });
    let heading = name.as_ref().map_or(0.0, |name| name.size().y + 2.0 * unit);
    let height = heading + text.size().y + 2.0 * padding.y;
    let top = (picture.bottom() + 14.0 * unit).min(rect.bottom() - height - 12.0 * unit);
    let slab = Rect::from_min_size(pos2(rect.center().x - width / 2.0, top), vec2(width, height));
    // The stone is solid at the usual backing, and fades with less.
    let mut stone = Canvas { unit, ..Canvas::new(&canvas.painter, rect) };
    stone.painter.set_opacity(f32::from(backing.a()) / f32::from(SHADE.a()));
    stone::slab(&stone, slab);
    name.inspect(|name| canvas.write(slab.min + padding, name, GOLD));
    canvas.write(slab.min + padding + Vec2::Y * heading, &text, PARCHMENT);
    top
}
