//! The lobby, the menu and the log of lines.

use eframe::egui::{self, Align2, Context, Grid, Id, RichText, Ui, Vec2};
use intercut_net::{Session, Status};
use intercut_present::{LineLog, Scenes};
use intercut_sim::skirmish::Skirmish;

use super::settings::Settings;
use super::touch;
use crate::play::player::Player;
use intercut_tools::output::plain;
use intercut_tools::overlay::{Canvas, GOLD, PARCHMENT};

/// On a screen with a shorter side than this many points, a dialog scrolls, and leaves this much for its frame and title.
const SMALL_SCREEN: f32 = 540.0;
const DIALOG_MARGIN: Vec2 = Vec2::new(48.0, 90.0);

const CONTROLS: &[(&str, &str)] = &[
    ("Click, or drag a box", "Select. With Shift, add"),
    ("Ctrl + A", "Select all your units"),
    ("Right click", "Move, or attack an enemy"),
    ("Ctrl + right click", "Attack whoever is on the way"),
    ("Shift + right click", "Patrol"),
    ("X", "Stop"),
    ("W A S D, arrows, minimap", "Pan"),
    ("Wheel, + and -", "Zoom"),
    ("Q and E, middle drag", "Turn"),
    ("F", "Follow a unit, look through its eyes, go back"),
    ("P, [ and ], Enter", "Pause, change the speed, chat"),
    ("Escape", "Skip a scene, on your screen only"),
    ("Space, or click the line", "Next line"),
    ("1 to 8, or click an option", "Vote"),
    ("H", "Read earlier lines"),
];

const CONTROLS_BY_TOUCH: &[(&str, &str)] = &[
    ("Tap your unit", "Select it, or drop it"),
    ("Tap elsewhere", "Move, or attack an enemy"),
    ("Drag, pinch, twist", "Pan, zoom, turn"),
    ("Tap the line", "Next line"),
    ("Tap an option", "Vote"),
];

pub(super) fn dress(ui: &mut Ui) {
    ui.style_mut().override_font_id = Some(egui::FontId::proportional(16.0));
    ui.style_mut().visuals.override_text_color = Some(PARCHMENT);
    ui.spacing_mut().item_spacing = Vec2::new(18.0, 8.0);
    ui.spacing_mut().button_padding = Vec2::new(12.0, 6.0);
}

fn dialog(context: &Context, title: &str, contents: impl FnOnce(&mut Ui)) {
    egui::Area::new(Id::unique(title)).anchor(Align2::CENTER_CENTER, Vec2::ZERO).show(context, |ui| {
        egui::Frame::window(ui.style()).inner_margin(18.0).show(ui, |ui| {
            dress(ui);
            ui.label(RichText::new(title).size(24.0).color(GOLD));
            // A phone on its side has little height.
            let room = context.content_rect().size() - DIALOG_MARGIN;
            if context.content_rect().size().min_elem() < SMALL_SCREEN {
                egui::ScrollArea::both()
                    .max_width(room.x)
                    .max_height(room.y)
                    .min_scrolled_width(room.x)
                    .min_scrolled_height(room.y)
                    .show(ui, contents);
            } else {
                contents(ui);
            }
        });
    });
}

/// Who is here, and the invites to copy.
pub(super) fn lobby(context: &Context, session: &Session<Skirmish>) {
    if session.status() != Status::Lobby {
        return;
    }
    let scenario = session.setup().scenario();
    dialog(context, "Lobby", |ui| {
        ui.label("The match starts when every seat is ready.");
        Grid::new("seats").show(ui, |ui| {
            for seat in scenario.humans().iter() {
                let occupant = session.occupants().iter().find(|occupant| occupant.seat() == seat);
                ui.label(plain(scenario.seat_name(seat)));
                ui.label(if Some(seat) == session.seat() {
                    "You".into()
                } else {
                    occupant.map_or(String::new(), |it| plain(it.name()))
                });
                ui.label(match occupant {
                    None => "Free",
                    Some(occupant) if occupant.is_ready() => "Ready",
                    Some(occupant) if occupant.is_connected() => "Loading",
                    Some(_) => "Away",
                });
                ui.end_row();
            }
        });
        let Some(invites) = session.invites() else { return };
        let mut copied = context.data(|data| data.get_temp::<&str>(Id::unique("copied")));
        ui.horizontal(|ui| {
            for (label, invite, told) in [
                ("Copy the invite to play", invites.play(), "Copied. A player runs: intercut join INVITE"),
                ("Copy the invite to spectate", invites.spectate(), "Copied. A spectator runs: intercut join INVITE"),
            ] {
                if ui.button(label).clicked() {
                    context.copy_text(invite.to_string());
                    context.data_mut(|data| data.insert_temp(Id::unique("copied"), *copied.insert(told)));
                }
            }
        });
        ui.label(copied.unwrap_or("Anyone who has an invite can come in."));
    });
}

/// Says whether it was clicked.
pub(super) fn menu_button(context: &Context, inset: Vec2) -> bool {
    egui::Area::new(Id::unique("menu button"))
        .anchor(Align2::RIGHT_TOP, inset)
        .show(context, |ui| ui.button(if touch::has_no_keys(context) { "Menu" } else { "Menu (F10)" }).clicked())
        .inner
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Page {
    Controls,
    Comfort,
}

/// Gives the page that is open now, if any. The match does not wait for it.
pub(super) fn menu(context: &Context, mut page: Page, settings: &mut Settings, player: &mut Player) -> Option<Page> {
    let mut stays_open = true;
    dialog(context, "Menu", |ui| {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut page, Page::Controls, "Controls");
            ui.selectable_value(&mut page, Page::Comfort, "Comfort");
        });
        match page {
            Page::Comfort => settings.show(ui),
            Page::Controls => {
                Grid::new("controls").show(ui, |ui| {
                    for (input, effect) in if touch::has_no_keys(context) { CONTROLS_BY_TOUCH } else { CONTROLS } {
                        ui.label(RichText::new(*input).color(GOLD));
                        ui.label(*effect);
                        ui.end_row();
                    }
                });
                super::talk::buttons(ui, player);
            }
        }
        ui.horizontal(|ui| {
            stays_open = !ui.button("Back to the match").clicked();
            if ui.button("Leave the match").clicked() {
                if cfg!(target_family = "wasm") {
                    // A page has no window to close, and no log that could fail to be.
                    stays_open = player.session.leave().is_err();
                } else {
                    context.send_viewport_cmd(egui::ViewportCommand::Close);
                }
            }
        });
    });
    stays_open.then_some(page)
}

/// The lines that this screen has shown. It says whether they stay open.
pub(super) fn line_log(context: &Context, log: &LineLog, scenes: &Scenes) -> bool {
    let mut stays_open = true;
    let room = context.content_rect().size();
    dialog(context, "Earlier lines", |ui| {
        ui.set_width((room.x * 0.8).min(620.0));
        let list = egui::ScrollArea::vertical().max_height(room.y * 0.55).min_scrolled_height(room.y * 0.55);
        list.auto_shrink([false, true]).stick_to_bottom(true).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let language = scenes.iter().next().and_then(|scene| scene.language());
            let mut canvas = Canvas::new(ui.painter(), ui.clip_rect()).in_language(language);
            canvas.unit = 1.0;
            let width = ui.available_width() - 14.0;
            for line in log.entries() {
                let text = canvas.paragraphs(line.text().trim(), 17.0, width);
                let heading = line.is_summary().then_some("Skipped").or(line.title()).or(line.speaker());
                let heading = heading.map(|heading| (canvas.paragraphs(heading, 17.0, width), GOLD));
                for (words, ink) in heading.into_iter().chain([(text.clone(), PARCHMENT)]) {
                    let row = ui.allocate_space(Vec2::new(width, words.size().y)).1;
                    let indent = if text.is_rtl() { width - words.size().x } else { 0.0 };
                    words.paint(ui.painter(), row.min + Vec2::X * indent, ink);
                }
                ui.add_space(8.0);
            }
            if log.entries().is_empty() {
                ui.label("Nothing has been said yet.");
            }
        });
        stays_open = !ui.add(egui::Button::new("Close (H)").sense(egui::Sense::CLICK)).clicked();
    });
    stays_open
}

/// The comfort settings by themselves. It says whether they stay open.
pub(super) fn comfort(context: &Context, settings: &mut Settings) -> bool {
    let mut stays_open = !context.input(|input| input.key_pressed(egui::Key::Escape));
    dialog(context, "Comfort", |ui| {
        settings.show(ui);
        stays_open &= !ui.button("Back").clicked();
    });
    stays_open
}
