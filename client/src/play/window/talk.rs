//! Chat, pause and speed. No scene locks them.

use eframe::egui::{self, Align, Align2, Context, Id, Key, TextEdit, Ui, Vec2, vec2};
use intercut_net::limits::MAX_CHAT_BYTES;
use intercut_net::{Pause, Speed};

use crate::play::player::Player;
use intercut_tools::overlay::{Canvas, GOLD, PARCHMENT, SHADE};

/// The speeds that the keys step through, in percent.
const SPEEDS: [u16; 10] = [5, 25, 50, 75, 100, 150, 200, 400, 800, 2000];
const SHOWN_SECONDS: f32 = 15.0;

#[derive(Default)]
pub(super) struct Talk {
    /// What is being typed.
    draft: Option<String>,
}

impl Talk {
    pub(super) fn is_typing(&self) -> bool {
        self.draft.is_some()
    }

    /// Takes the keys for the player whose screen this is.
    pub(super) fn update(&mut self, context: &Context, canvas: &Canvas, player: &mut Player) {
        let pressed = |key| context.input(|input| input.events.iter().any(|event| is_press(event, key)));
        let Some(draft) = &mut self.draft else {
            if pressed(Key::P) {
                toggle_pause(player);
            }
            for (key, is_faster) in [(Key::CloseBracket, true), (Key::OpenBracket, false)] {
                if pressed(key) {
                    step_speed(player, is_faster);
                }
            }
            self.draft = pressed(Key::Enter).then(String::new);
            return;
        };
        let at = canvas.rect.left_center() + vec2(16.0, 130.0) * canvas.unit;
        let hint = at + vec2(0.0, 30.0);
        canvas.label(Align2::LEFT_TOP, hint, "Enter to send, Escape to drop", 22.0, [PARCHMENT, SHADE]);
        egui::Area::new(Id::unique("chat")).fixed_pos(at).fade_in(false).show(context, |ui| {
            let field = TextEdit::singleline(draft).font(egui::FontId::proportional(17.0));
            ui.add(field.desired_width(canvas.rect.width() * 0.4)).request_focus();
        });
        draft.truncate(draft.floor_char_boundary(MAX_CHAT_BYTES));
        // A message that could not go stays to be sent again.
        if pressed(Key::Escape) || (pressed(Key::Enter) && (draft.trim().is_empty() || player.ask(|it| it.chat(draft))))
        {
            self.draft = None;
        }
    }
}

fn is_press(event: &egui::Event, wanted: Key) -> bool {
    matches!(event, egui::Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted)
}

fn is_paused_by_a_player(player: &Player) -> bool {
    matches!(player.session.pause(), Some(Pause::Player { .. }))
}

fn toggle_pause(player: &mut Player) {
    let is_paused = is_paused_by_a_player(player);
    player.ask(|session| if is_paused { session.request_resume() } else { session.request_pause() });
}

fn step_speed(player: &mut Player, is_faster: bool) {
    let now = player.session.speed().percent();
    let mut speeds = SPEEDS.into_iter();
    let next = if is_faster { speeds.find(|speed| *speed > now) } else { speeds.rfind(|speed| *speed < now) };
    if let Some(speed) = next.and_then(Speed::from_percent) {
        player.ask(|session| session.request_speed(speed));
    }
}

/// The menu's row of buttons.
pub(super) fn buttons(ui: &mut Ui, player: &mut Player) {
    ui.horizontal(|ui| {
        if ui.button(if is_paused_by_a_player(player) { "Resume" } else { "Pause" }).clicked() {
            toggle_pause(player);
        }
        for (label, is_faster) in [("Slower", false), ("Faster", true)] {
            if ui.button(label).clicked() {
                step_speed(player, is_faster);
            }
        }
        ui.label(format!("Speed {}", player.session.speed()));
    });
}

/// The latest messages, the newest lowest.
pub(super) fn draw(canvas: &Canvas, player: &Player, shows_all: bool) {
    let mut foot = canvas.rect.left_center() + vec2(16.0, 120.0) * canvas.unit;
    for message in player.messages.iter().rev().filter(|it| shows_all || it.at.elapsed().as_secs_f32() < SHOWN_SECONDS)
    {
        let text = canvas.layout(&message.text, 25.0, canvas.rect.size() * vec2(0.4, 0.2), Align::Min);
        let padding = Vec2::new(10.0, 3.0) * canvas.unit;
        let rect = Align2::LEFT_BOTTOM.anchor_size(foot, text.size() + 2.0 * padding);
        canvas.painter.rect_filled(rect, 6.0 * canvas.unit, SHADE);
        canvas.write(rect.min + padding, &text, if message.is_chat { PARCHMENT } else { GOLD });
        foot.y = rect.top() - 3.0 * canvas.unit;
    }
}
