//! The whole window: its panes, the proof under them, and the menu.

use eframe::egui::{self, Align, Align2, Color32, Key, Rect, Stroke, StrokeKind, Vec2, vec2};
use intercut_sim::{StateHash, Tick};

use super::pane::Pane;
use super::settings::Settings;
use super::surface::Surface;
use super::talk::{self, Talk};
use super::{Shared, dialogs};
use crate::reference::picture::{self, Setting};
use intercut_tools::assets::AssetFolder;
use intercut_tools::overlay::{ALARM, Canvas, GOLD, PARCHMENT};
use intercut_tools::picture::{Gpu, Renderer};

/// The height of the strip under two panes, and the gap between them, in points.
const FOOTER: f32 = 64.0;
const GAP: f32 = 4.0;
/// The footer's hashes change this seldom, so that they can be read.
const TICKS_PER_PROOF: u32 = 10;
const AGREEMENT: Color32 = Color32::from_rgb(0x7c, 0xdc, 0x84);

pub(super) struct App<'a, 'p> {
    players: &'a [Shared<'p>],
    panes: Vec<(Pane, Surface)>,
    /// The pane that the keyboard belongs to.
    active: usize,
    renderer: Renderer,
    set: Setting,
    settings: Settings,
    talk: Talk,
    shows_log: bool,
    menu: Option<dialogs::Page>,
}

impl<'a, 'p> App<'a, 'p> {
    pub(super) fn new(
        creation: &eframe::CreationContext<'_>,
        players: &'a [Shared<'p>],
        settings: Settings,
        assets: &AssetFolder,
    ) -> Result<Self, &'static str> {
        let idle = |player: &'a Shared<'p>| player.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let panes = players
            .iter()
            .map(idle)
            .map(|player| (Pane::new(&player.screen(), &player.hints, assets), Surface::default()))
            .collect();
        let first = idle(&players[0]);
        let scenario = first.session.setup().scenario();
        let map = first.session.simulation().setup();
        let renderer = picture::renderer(Gpu::of_window(creation)?, map);
        Ok(Self {
            players,
            panes,
            active: 0,
            renderer,
            set: Setting::new(scenario, map),
            settings,
            talk: Talk::default(),
            shows_log: false,
            menu: None,
        })
    }

    /// Each player's tick, and their hashes for one tick that both have run.
    fn footer(&self, painter: &egui::Painter, strip: Rect, areas: &[Rect]) {
        let players: Vec<_> = self.players.iter().map(Shared::updated).collect();
        let common = players.iter().map(|player| player.session.simulation().tick().get()).min().unwrap_or(0);
        let tick = Tick::new(if players[0].session.simulation().is_finished() {
            common
        } else {
            common - common % TICKS_PER_PROOF
        });
        let hashes: Option<Vec<StateHash>> = players.iter().map(|player| player.hash_on(tick)).collect();
        let canvas = Canvas { unit: (strip.width() / 1500.0).min(1.0), ..Canvas::new(painter, strip) };
        for (index, (player, area)) in players.iter().zip(areas).enumerate() {
            let name = player.session.seat().map_or("", |seat| player.session.setup().scenario().seat_name(seat));
            let hash = hashes.as_ref().map_or(String::new(), |hashes| format!("   hash {}", hashes[index]));
            let text = format!("{name}   tick {:<5}{hash}", player.session.simulation().tick());
            let ink = if index == self.active { GOLD } else { PARCHMENT };
            canvas.painter.text(
                egui::pos2(area.center().x, strip.top() + 18.0),
                Align2::CENTER_CENTER,
                text,
                egui::FontId::monospace(1.0 + (15.0 * canvas.unit).round()),
                ink,
            );
        }
        let (verdict, ink) = match hashes.map(|hashes| hashes[0] == hashes[1]) {
            Some(true) => (
                format!(
                    "The hashes of tick {tick} are equal.   Escape skips on the outlined side only; click a side to play it."
                ),
                AGREEMENT,
            ),
            Some(false) => (format!("The hashes of tick {tick} differ."), ALARM),
            None => return,
        };
        let text = canvas.layout(&verdict, 17.0, vec2(strip.width(), 26.0), Align::Min);
        canvas.write(strip.center_bottom() - vec2(text.size().x / 2.0, 28.0), &text, ink);
    }
}

impl eframe::App for App<'_, '_> {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        let Some(state) = frame.wgpu_render_state() else { return };
        let (whole, context) = (ui.max_rect(), ui.ctx().clone());
        let is_split = self.panes.len() > 1;
        let (screens, strip) = whole.split_top_bottom_at_y(if is_split {
            (whole.bottom() - FOOTER).max(whole.center().y)
        } else {
            whole.bottom()
        });
        let width = ((screens.width() - GAP) / 2.0).floor();
        let areas = if is_split {
            vec![screens.with_max_x(screens.left() + width), screens.with_min_x(screens.right() - width)]
        } else {
            vec![screens]
        };
        let pressed_at = context.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        self.active = pressed_at.and_then(|at| areas.iter().position(|area| area.contains(at))).unwrap_or(self.active);

        for (index, ((pane, surface), area)) in
            self.panes.iter_mut().zip(&areas).enumerate().filter(|(_, (_, area))| area.is_positive())
        {
            let canvas = Canvas::new(ui.painter(), *area);
            surface.lay(&canvas, self.settings.comfort, pane, &self.renderer, state);
            let mut player = self.players[index].updated();
            let has_keyboard = index == self.active && self.menu.is_none();
            let takes_keys = has_keyboard && !self.talk.is_typing();
            let viewpoint = pane.viewpoint(&canvas, &player.screen(), self.settings.comfort, takes_keys);
            let is_hidden = context
                .input(|input| input.viewport().minimized == Some(true) || input.viewport().occluded == Some(true));
            pane.is_attended = index == self.active && !is_hidden;
            let requests = player.show_frame(viewpoint, pane.is_attended, |screen, frame, moments| {
                pane.show(&canvas, &self.set, screen, (frame, moments), takes_keys)
            });
            if requests.has_touched_the_game {
                player.end_pan();
            }
            for order in requests.orders.iter() {
                player.order(order);
            }
            if let Some(playing) = requests.skip {
                player.skip(playing);
            }
            player.read(requests.reading.next_line, requests.reading.vote.as_deref());
            if takes_keys && context.input(|input| input.key_pressed(Key::H)) {
                self.shows_log ^= true;
            }
            if index == self.active && self.shows_log {
                self.shows_log = dialogs::line_log(&context, &player.log, player.scenes());
            }
            super::hud::status(&canvas, &mut player);
            talk::draw(&canvas, &player, has_keyboard && self.talk.is_typing());
            if has_keyboard {
                self.talk.update(&context, &canvas, &mut player);
            }
            drop(player);
            surface.fill(pane, &mut self.renderer);
        }
        if is_split {
            ui.painter().rect_stroke(areas[self.active], 0.0, Stroke::new(2.0, GOLD), StrokeKind::Inside);
            self.footer(ui.painter(), strip, &areas);
        } else {
            dialogs::lobby(&context, &self.players[0].updated().session);
        }
        let toggles = context
            .input(|input| input.key_pressed(Key::F10) || (self.menu.is_some() && input.key_pressed(Key::Escape)));
        if toggles | dialogs::menu_button(&context, Vec2::new(-8.0, 8.0)) {
            self.menu = self.menu.xor(Some(dialogs::Page::Controls));
        }
        self.menu = self.menu.and_then(|page| {
            dialogs::menu(&context, page, &mut self.settings, &mut self.players[self.active].updated())
        });
        if !context.input(|input| input.pointer.any_down()) {
            self.settings.save();
        }
        context.request_repaint();
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        super::BACKDROP
    }
}
