//! A replay's bar: its scenes, its skips, its beats and answers, and where it is.

use eframe::egui::{Align2, Color32, FontId, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use intercut_sim::Tick;

use crate::reference::Reference;
use crate::reference::picture::Setting;
use intercut_tools::output::plain;
use intercut_tools::overlay::{GOLD, PARCHMENT, colour};
use intercut_tools::playback::survey::Survey;
use intercut_tools::playback::{Playback, seconds_of};

const HEIGHT: f32 = 40.0;
/// The skips' marks take this much of its top.
const MARKS: f32 = 12.0;

pub(super) fn clock(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u32 / 60, seconds as u32 % 60)
}

/// Draws it, and gives the time that is being pointed at with the button down.
pub(super) fn show(ui: &mut Ui, playback: &Playback<Reference>, survey: &Survey, set: &Setting) -> Option<f64> {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
    let bar = response.rect.with_min_y(response.rect.top() + MARKS);
    let [first, last] = [playback.ticks.start(), playback.ticks.end()].map(|tick| seconds_of(*tick));
    let x_at =
        |seconds: f64| bar.left() + bar.width() * ((seconds - first) / (last - first).max(1e-3)).clamp(0.0, 1.0) as f32;
    let x_of = |tick: Tick| x_at(seconds_of(tick));
    painter.rect_filled(bar, 3.0, Color32::from_gray(34));
    painter.rect_filled(bar.with_max_x(x_of(survey.reached)), 3.0, Color32::from_gray(58));
    for showing in &survey.showings {
        let [from, to] = showing.ticks.map(x_of);
        let area = Rect::from_x_y_ranges(from..=(to - 1.0).max(from + 2.0), bar.y_range());
        let is_seen = playback.seat().is_none_or(|seat| showing.audience.contains(seat));
        painter.rect_filled(
            area,
            3.0,
            if is_seen { Color32::from_rgb(0x2c, 0x4c, 0x86) } else { Color32::from_gray(76) },
        );
        let name = painter.layout_no_wrap(plain(&showing.scene), FontId::proportional(16.0), PARCHMENT);
        if name.size().x + 8.0 < area.width() {
            painter.galley(
                Align2::LEFT_CENTER.anchor_size(area.left_center() + vec2(5.0, 0.0), name.size()).min,
                name,
                PARCHMENT,
            );
        }
    }
    for (tick, _) in &survey.moments {
        painter.circle(pos2(x_of(*tick), bar.bottom() - 5.0), 4.0, PARCHMENT, Stroke::new(1.0, Color32::BLACK));
    }
    for (tick, player) in &survey.skips {
        let tip = pos2(x_of(*tick), bar.top() + 2.0);
        let corners = vec![tip, tip + vec2(-6.0, -MARKS), tip + vec2(6.0, -MARKS)];
        painter.add(Shape::convex_polygon(corners, colour(set.colour(*player)), Stroke::new(1.0, Color32::WHITE)));
    }
    painter.vline(x_at(playback.time()), response.rect.y_range(), Stroke::new(3.0, GOLD));

    let time_at = |x: f32| first + (last - first) * f64::from(((x - bar.left()) / bar.width()).clamp(0.0, 1.0));
    let pointed = response.interact_pointer_pos().map(|at| time_at(at.x));
    if let Some(at) = response.hover_pos() {
        let scenario = playback.tape.setup().scenario();
        let skips = survey.skips.iter().filter(|(tick, _)| (x_of(*tick) - at.x).abs() < 6.0).take(4);
        let skips: String =
            skips.map(|(_, player)| format!(", {} skips", plain(scenario.seat_name(*player)))).collect();
        let moments = survey.moments.iter().filter(|(tick, _)| (x_of(*tick) - at.x).abs() < 6.0).take(4);
        let moments: String = moments.map(|(_, words)| format!(", {}", plain(words))).collect();
        response.on_hover_text_at_pointer(format!("{}{skips}{moments}", clock(time_at(at.x))));
    }
    pointed
}
