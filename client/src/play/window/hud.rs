//! What a player is told: health, gold, the connection, and what a scene is waiting for.

use eframe::egui::{Align2, Color32, Mesh, Rect, Vec2, vec2};
use glam::Vec3;
use intercut_net::{Notice, Pause, Speed, Status};
use intercut_present::{FollowView, Frame, Switch};
use intercut_sim::PlayerSet;

use super::touch;
use crate::play::Screen;
use crate::play::player::Player;
use crate::reference::Reference;
use crate::reference::picture::Setting;
use crate::reference::world::Figure;
use intercut_tools::game::GameAdapter;
use intercut_tools::output::names;
use intercut_tools::overlay::{ALARM, Canvas, GOLD, PARCHMENT, SHADE, colour};

/// A health bar narrower than this, in points, is left out.
const NARROWEST_BAR: f32 = 7.0;

/// Bars over the units that need one.
pub(super) fn health(canvas: &Canvas, frame: &Frame<'_>, screen: &Screen<'_>, needs_one: impl Fn(&Figure) -> bool) {
    let camera = frame.camera();
    let eye = Vec3::from(frame.pose().eye());
    let mut bars = Mesh::default();
    let points_per_tile = camera.projection_matrix()[1][1] * canvas.rect.height() / 2.0;
    for figure in screen.world.figures().iter().filter(|figure| needs_one(figure)) {
        let over = figure.feet_at(screen.fraction) + Vec3::Y * (figure.height() + 0.3);
        let width = (0.8 * points_per_tile / eye.distance(over)).min(70.0);
        let Some(at) = camera
            .project(over.into())
            .map(|pixel| canvas.at_pixel(pixel))
            .filter(|at| width >= NARROWEST_BAR && canvas.rect.contains(*at))
        else {
            continue;
        };
        let bar = Rect::from_center_size(at, vec2(width, (width / 9.0).max(2.0)));
        let left = f32::from(figure.hp) / f32::from(figure.kind.max_hp());
        bars.add_colored_rect(bar.expand(1.0), SHADE);
        let fill = Color32::from_rgb((460.0 * (1.05 - left)).min(235.0) as u8, (420.0 * left).min(215.0) as u8, 60);
        bars.add_colored_rect(bar.with_max_x(bar.left() + width * left), fill);
    }
    canvas.painter.add(bars);
}

pub(super) fn purse(canvas: &Canvas, set: &Setting, screen: &Screen<'_>) {
    let corner = canvas.rect.min + Vec2::splat(16.0 * canvas.unit);
    let Some(seat) = screen.seat else {
        canvas.label(Align2::LEFT_TOP, corner, "Spectating", 26.0, [PARCHMENT, SHADE]);
        return;
    };
    let backing = colour(set.colour(seat)).lerp_to_gamma(Color32::BLACK, 0.3);
    let name = canvas.label(Align2::LEFT_TOP, corner, screen.scenario.seat_name(seat), 26.0, [Color32::WHITE, backing]);
    let gold = format!("{} gold", screen.sim.game().gold(seat));
    canvas.label(Align2::LEFT_TOP, name.right_top() + Vec2::X * 8.0 * canvas.unit, &gold, 26.0, [GOLD, SHADE]);
}

/// The keys, while the camera follows a unit.
pub(super) fn following(canvas: &Canvas, view: FollowView) {
    let next = if view == FollowView::Behind { "their eyes" } else { "the map" };
    let text = format!("Following.   W A S D to walk, arrows to look, F for {next}");
    let at = canvas.rect.center_bottom() - Vec2::Y * 16.0 * canvas.unit;
    canvas.label(Align2::CENTER_BOTTOM, at, &text, 22.0, [PARCHMENT, SHADE]);
}

/// How to skip, whom the scene is waiting for, and whether the watcher is being attacked. `held` is how far along
/// holding the skip key is. It gives the area in which a press does what that key does.
pub(super) fn prompts(canvas: &Canvas, frame: &Frame<'_>, screen: &Screen<'_>, held: Option<f32>) -> Option<Rect> {
    let mut skip_area = None;
    let top = |down: f32| canvas.rect.center_top() + Vec2::Y * down * canvas.unit;
    let me = screen.seat.map_or(PlayerSet::EMPTY, PlayerSet::from);
    if let Some(playing) = frame.skippable().and_then(|playing| screen.sim.ledger().playing(playing)) {
        let others = playing.skipped() - playing.finished() - me;
        let verb = if playing.scene().is_transmission() { "dismiss" } else { "skip" };
        let skipped =
            if others.is_empty() { String::new() } else { format!("   ({} skipped)", names(screen.scenario, others)) };
        let how = match (touch::has_no_keys(canvas.painter.ctx()), frame.comfort().is_on(Switch::HoldToSkip)) {
            (false, false) => "Escape",
            (false, true) => "Hold Escape",
            (true, false) => "Tap here",
            (true, true) => "Hold here",
        };
        let words = format!("{how} to {verb}{skipped}");
        let label = canvas.label(Align2::CENTER_TOP, top(20.0), &words, 24.0, [PARCHMENT.gamma_multiply(0.85), SHADE]);
        skip_area = Some(label.expand(touch::TAP));
        if let Some(share) = held {
            let bar = Rect::from_min_size(label.left_bottom(), vec2(label.width() * share, 6.0 * canvas.unit));
            canvas.painter.rect_filled(bar, 3.0 * canvas.unit, GOLD);
        }
    }
    // Nobody waits on a transmission that they have dismissed.
    let playing = screen.seat.and_then(|seat| screen.sim.ledger().playing_for(seat));
    let is_dismissed = frame.scene().is_none() && playing.is_some_and(|playing| playing.scene().is_transmission());
    if !frame.waiting_for().is_empty() && !is_dismissed {
        let who = names(screen.scenario, frame.waiting_for());
        let left = frame.time_left().unwrap_or_default().as_secs_f32().ceil() as u32;
        let text = match frame.scene() {
            Some(_) => format!("Waiting for {who} to read this far"),
            None => {
                format!("Waiting for {who} to finish the scene ({}:{:02} at most). You can play", left / 60, left % 60)
            }
        };
        canvas.label(Align2::CENTER_TOP, top(76.0), &text, 26.0, [PARCHMENT, SHADE]);
    }
    if frame.is_under_attack() {
        canvas.label(Align2::CENTER_TOP, top(76.0), "Your units are under attack!", 30.0, [Color32::WHITE, ALARM]);
    }
    skip_area
}

/// The connection's state, and at the end the result.
pub(super) fn status(canvas: &Canvas, player: &mut Player) {
    let middle = canvas.rect.lerp_inside([0.5, 0.3]);
    let failure = player.failure();
    let session = &player.session;
    let scenario = session.setup().scenario();
    let away = session.setup().scenario().humans() - session.ledger().connected();
    let banner = |text: &str, size, colours| _ = canvas.label(Align2::CENTER_CENTER, middle, text, size, colours);
    let words = match session.status() {
        Status::Finished => return banner(&Reference::result(scenario, session.simulation()), 48.0, [GOLD, SHADE]),
        Status::Closed => {
            let why =
                failure.map_or("You have left the match".into(), |error| format!("The match is over for you: {error}"));
            return banner(&why, 30.0, [Color32::WHITE, ALARM]);
        }
        Status::Paused => {
            let hint = match session.pause() {
                Some(Pause::Player { .. }) if touch::has_no_keys(canvas.painter.ctx()) => ". Resume is in the menu",
                Some(Pause::Player { .. }) => ". P goes on",
                _ => "",
            };
            let why = session.pause().map_or("Paused".into(), |pause| Notice::Paused(pause).describe(scenario));
            return banner(&format!("{why}{hint}"), 36.0, [GOLD, SHADE]);
        }
        Status::Reconnecting => return banner("The connection is lost. Reconnecting", 36.0, [GOLD, SHADE]),
        Status::CatchingUp if !session.is_live() => return banner("Catching up with the match", 36.0, [GOLD, SHADE]),
        _ if player.is_alone => return,
        Status::Lobby => "Waiting for the other players".into(),
        Status::Stalled => "Your connection is slow. Waiting for the relay".into(),
        Status::CatchingUp => "Catching up with the match".into(),
        Status::Confirming => "Checking the result with the other players".into(),
        _ if !away.is_empty() => format!("Not connected: {}", names(scenario, away)),
        _ if session.ledger().playings().is_empty() && session.speed() == Speed::NORMAL => "Connected".into(),
        _ if session.ledger().playings().is_empty() => format!("Connected, at speed {}", session.speed()),
        _ => return,
    };
    let ink = if matches!(session.status(), Status::Stalled | Status::CatchingUp) { GOLD } else { PARCHMENT };
    canvas.label(Align2::RIGHT_BOTTOM, canvas.rect.max - Vec2::splat(16.0 * canvas.unit), &words, 22.0, [ink, SHADE]);
}
