//! A scene's own overlay: pictures, fades, bars, lines, captions, and its question.

use eframe::egui::{Align, Align2, Color32, Pos2, Rect, TextureId, Vec2, pos2, vec2};
use intercut_present::{Comfort, Dial, Frame, Line, Look, Portrait};
use intercut_sim::{PlayerId, Scenario};

use super::dialogue::{self, Face, Position};
pub use super::page::Scroll;
use super::{Canvas, GOLD, Gallery, PARCHMENT, SHADE, colour, page, question};
use crate::picture::ease;

/// Seconds that a title takes to appear, and to go.
const TITLE_FADE: f32 = 0.3;

/// Who is at the screen. A film has nobody.
#[derive(Default)]
pub struct Audience<'a> {
    /// For the names of those who vote.
    pub scenario: Option<&'a Scenario>,
    pub seat: Option<PlayerId>,
    pub pointer: Option<Pos2>,
    /// How far they have scrolled a page, in points. With none, it scrolls by itself.
    pub scroll: Option<f32>,
}

/// Where things were drawn.
#[derive(Default)]
pub struct Layout {
    pub line: Option<Rect>,
    pub scroll: Option<Scroll>,
    pub question: Option<Rect>,
    pub options: Vec<Rect>,
}

/// Where a frame's pictures come from.
pub struct Pictures<'a> {
    pub gallery: &'a mut Gallery,
    /// What the portrait's camera sees, if the frame has one.
    pub inset: Option<TextureId>,
}

/// The side at which a portrait is drawn, in pixels.
pub fn inset_side(canvas: &Canvas, comfort: Comfort) -> u32 {
    let points = dialogue::PORTRAIT * canvas.unit * comfort.dial(Dial::TextSize);
    (points * canvas.painter.pixels_per_point()).round() as u32
}

/// Draws it with bars of `bars` pixels.
pub fn draw(canvas: &Canvas, frame: &Frame<'_>, bars: f32, pictures: Pictures<'_>, audience: &Audience<'_>) -> Layout {
    let (rect, painter) = (canvas.rect, &canvas.painter);
    let picture = rect.shrink2(Vec2::Y * frame.picture().bar() as f32 / painter.pixels_per_point());
    if let Some(texture) = pictures.gallery.slide(painter.ctx(), frame.slide()) {
        let size = texture.resolution_vec2() * (picture.size() / texture.resolution_vec2()).min_elem();
        painter.rect_filled(rect, 0.0, Color32::BLACK);
        canvas.image(texture.id(), Rect::from_center_size(picture.center(), size));
    }
    if let Some(fade) = frame.fade() {
        painter.rect_filled(rect, 0.0, colour(fade.colour()).gamma_multiply(fade.opacity()));
    }
    if bars > 0.0 {
        let height = bars.round() / painter.pixels_per_point();
        painter.rect_filled(rect.with_max_y(rect.top() + height), 0.0, Color32::BLACK);
        painter.rect_filled(rect.with_min_y(rect.bottom() - height), 0.0, Color32::BLACK);
    }
    let comfort = frame.comfort();
    let canvas = &Canvas {
        unit: canvas.unit * comfort.dial(Dial::TextSize),
        ..canvas.in_language(frame.scene().and_then(|it| it.language()))
    };
    let backing = Color32::from_black_alpha((255.0 * comfort.dial(Dial::TextBacking)) as u8);
    let mut floor = picture.bottom() - 14.0 * canvas.unit;
    let rule = frame.scene().map(|scene| scene.rule());
    let is_over_play = rule.is_none_or(|rule| rule.is_transmission()) || frame.is_released();
    let time = frame.time().unwrap_or_default().as_secs_f32();
    let mut layout = Layout::default();
    if let Some(line) = frame.line() {
        let [at, until] = [line.at(), line.until()].map(|time| time.as_secs_f32());
        layout.line = Some(match line.look() {
            Look::Title => {
                // A reader stands at its end for as long as they like, so there it must not have faded.
                let left =
                    if rule.is_some_and(|rule| rule.reader_limit().is_some()) { TITLE_FADE } else { until - time };
                title(canvas, picture, line, ease((time - at).min(left) / TITLE_FADE), backing)
            }
            Look::Page => {
                let area = rect.shrink2(vec2(0.0, rect.height() * 0.12));
                let (sheet, scroll) = page::draw(canvas, area, line, audience.scroll, (time - at) / (until - at));
                layout.scroll = Some(scroll);
                sheet
            }
            Look::Dialogue => {
                let face = match frame.portrait() {
                    Some(Portrait::File(name)) => {
                        pictures.gallery.portrait(painter.ctx(), name).map(|it| Face(it.id(), it.aspect_ratio()))
                    }
                    _ => pictures.inset.map(|texture| Face(texture, 1.0)),
                };
                let position = if is_over_play { Position::Radio } else { Position::Under(picture) };
                dialogue::draw(canvas, position, line, face, backing)
            }
            _ => caption(canvas, floor, line.text(), backing),
        });
        if matches!((line.look(), is_over_play), (Look::Dialogue, false) | (Look::Caption, _)) {
            floor = layout.line.map_or(floor, |area| floor.min(area.top() - 10.0 * canvas.unit));
        }
    }
    if let Some(words) = frame.caption() {
        floor = caption(canvas, floor, &format!("[{words}]"), backing).top() - 8.0 * canvas.unit;
    }
    if let Some(summary) = frame.summary() {
        let at = rect.center_top() + Vec2::Y * 132.0 * canvas.unit;
        let narrower = Canvas { rect: rect.shrink2(Vec2::X * rect.width() * 0.2), ..canvas.clone() };
        narrower.label(Align2::CENTER_TOP, at, summary, 30.0, [GOLD, SHADE]);
    }
    if let Some(asked) = frame.question() {
        // Over live play it keeps to the side, clear of what the player is doing.
        let (place, width) = match is_over_play {
            true => ((Align2::RIGHT_BOTTOM, rect.max - vec2(16.0, 72.0) * canvas.unit), 640.0),
            // With no line in the lower bar, it starts there, and covers less of the picture.
            false if layout.line.is_none() && frame.caption().is_none() => {
                ((Align2::CENTER_BOTTOM, rect.center_bottom() - Vec2::Y * 12.0 * canvas.unit), 860.0)
            }
            false => ((Align2::CENTER_BOTTOM, pos2(rect.center().x, floor)), 860.0),
        };
        let (area, options) =
            question::draw(canvas, &asked, place, (width * canvas.unit).min(rect.width() * 0.94), audience);
        (layout.question, layout.options) = (Some(area), options);
    }
    layout
}

fn caption(canvas: &Canvas, floor: f32, text: &str, backing: Color32) -> Rect {
    canvas.label(Align2::CENTER_BOTTOM, pos2(canvas.rect.center().x, floor), text, 30.0, [PARCHMENT, backing])
}

fn title(canvas: &Canvas, picture: Rect, line: &Line, opacity: f32, backing: Color32) -> Rect {
    let text = canvas.layout(line.text(), 84.0, picture.size() * vec2(0.86, 0.45), Align::Center);
    // Above the middle, which is where the subject is.
    let area = Rect::from_center_size(picture.lerp_inside([0.5, 0.25]), text.size());
    // A soft shade keeps it readable against the sky.
    let shade = eframe::egui::epaint::RectShape::filled(
        area.expand(10.0 * canvas.unit),
        0.0,
        backing.gamma_multiply(0.7 * opacity),
    );
    canvas.painter.add(shade.with_blur_width(90.0 * canvas.unit));
    canvas.write(area.min, &text, PARCHMENT.gamma_multiply(opacity));
    let rule = Rect::from_center_size(
        area.center_bottom() + Vec2::Y * 10.0 * canvas.unit,
        vec2(area.width() * 0.6 * opacity, 3.0 * canvas.unit),
    );
    canvas.painter.rect_filled(rule, 0.0, GOLD.gamma_multiply(opacity));
    area
}
