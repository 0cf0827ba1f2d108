//! A question: its options, who has voted for each, and the time left.

use eframe::egui::{Align, Align2, Color32, Pos2, Rect, Stroke, StrokeKind, Vec2, pos2, vec2};
use intercut_present::Question;
use intercut_sim::PlayerSet;

use super::scene::Audience;
use super::{Canvas, GOLD, PARCHMENT, Text, stone};
use crate::output::names;

/// Draws it with this anchor at a place, and gives its area and each option's.
pub(super) fn draw(
    canvas: &Canvas,
    question: &Question<'_>,
    (anchor, at): (Align2, Pos2),
    width: f32,
    audience: &Audience<'_>,
) -> (Rect, Vec<Rect>) {
    let (unit, painter) = (canvas.unit, &canvas.painter);
    let (padding, inset, gap) = (vec2(32.0, 24.0) * unit, vec2(14.0, 8.0) * unit, 7.0 * unit);
    let inner = width - 2.0 * padding.x;
    let who =
        |players: PlayerSet| audience.scenario.filter(|_| !players.is_empty()).map(|scenario| names(scenario, players));
    // Eight long options still have to fit the screen.
    let row_room = canvas.rect.height() * 0.55 / question.options().len() as f32 - 2.0 * inset.y;
    let text = canvas.layout(question.text(), 36.0, vec2(inner, canvas.rect.height() * 0.15), Align::Min);
    let number_width = 38.0 * unit;
    let rows: Vec<_> = question
        .options()
        .iter()
        .map(|option| {
            let is_fallback =
                question.is_default(option) && question.options().iter().all(|it| question.voters(it).is_empty());
            let note = who(question.voters(option)).or(is_fallback.then(|| "if nobody votes".into()));
            let note = canvas.layout(&note.unwrap_or_default(), 22.0, vec2(inner * 0.3, row_room), Align::Min);
            // The note's room is kept whether or not there is one, so that no vote moves a row under the pointer.
            (
                canvas.layout(option.text(), 31.0, vec2(inner * 0.68 - number_width - inset.x, row_room), Align::Min),
                note,
            )
        })
        .collect();
    let mut status =
        question.time_left().map_or("You may vote now".into(), |left| format!("{} s left", left.as_secs_f32().ceil()));
    if let Some(undecided) = who(question.undecided()) {
        status += &format!(".   Yet to vote: {undecided}");
    }
    let status = canvas.layout(&status, 23.0, vec2(inner, 60.0 * unit), Align::Min);

    let rows_height: f32 = rows.iter().map(|row| row.0.size().y + 2.0 * inset.y + gap).sum();
    let height = text.size().y + 2.0 * gap + rows_height + status.size().y + 2.0 * padding.y;
    let slab = anchor.anchor_size(at, vec2(width, height));
    let slab = slab.translate(Vec2::Y * (canvas.rect.top() - slab.top()).max(0.0));
    stone::slab(canvas, slab);
    // It writes at a place that is given for a question from left to right, and mirrors that for any other.
    let write = |at: Pos2, words: &Text, ink| {
        let x = if text.is_rtl() { slab.right() - (at.x - slab.left()) - words.size().x } else { at.x };
        canvas.write(pos2(x, at.y), words, ink);
    };
    write(slab.min + padding, &text, GOLD);
    let mut top = slab.top() + padding.y + text.size().y + 2.0 * gap;
    let mut areas = Vec::new();
    for ((option, (label, note)), number) in question.options().iter().zip(&rows).zip(1..) {
        let row = Rect::from_min_size(pos2(slab.left() + padding.x, top), vec2(inner, label.size().y + 2.0 * inset.y));
        let is_own = audience.seat.is_some_and(|seat| question.voters(option).contains(seat));
        let fill = Color32::from_white_alpha(if audience.pointer.is_some_and(|at| row.contains(at)) { 42 } else { 14 });
        let outline = if is_own { Stroke::new(3.0 * unit, GOLD) } else { Stroke::NONE };
        painter.rect(row, 6.0 * unit, fill, outline, StrokeKind::Inside);
        write(row.min + inset, &canvas.layout(&number.to_string(), 31.0, vec2(inner, row_room), Align::Min), GOLD);
        write(row.min + inset + Vec2::X * number_width, label, PARCHMENT);
        let ink = if question.voters(option).is_empty() { PARCHMENT.gamma_multiply(0.65) } else { GOLD };
        write(Align2::RIGHT_CENTER.anchor_size(row.right_center() - Vec2::X * inset.x, note.size()).min, note, ink);
        top = row.bottom() + gap;
        areas.push(row);
    }
    write(pos2(slab.left() + padding.x, top), &status, PARCHMENT.gamma_multiply(0.85));
    (slab, areas)
}
