//! The replay viewer's window.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use eframe::egui::{self, Align2, Color32, Event, Key, Ui, UiBuilder, Vec2};
use intercut_net::LogError;
use intercut_present::{Frame, LineLog};
use intercut_sim::TICKS_PER_SECOND;
use serde_json::json;
use web_time::Instant;

use super::pane::Pane;
use super::settings::Settings;
use super::surface::Surface;
use super::{dialogs, timeline};
use crate::play::{Mixer, Screen};
use crate::reference::Reference;
use crate::reference::moments::Moments;
use crate::reference::picture::{self, Setting};
use intercut_tools::assets::AssetFolder;
use intercut_tools::output::{Report, plain};
use intercut_tools::overlay::{ALARM, Canvas};
use intercut_tools::picture::{Gpu, Renderer};
use intercut_tools::playback::survey::Survey;
use intercut_tools::playback::{Playback, seconds_of};

/// The height of the controls under the picture, in points, and what each further row of buttons adds.
const CONSOLE: f32 = 96.0;
const BUTTON_ROW: f32 = 36.0;
/// How wide the buttons are in one row.
const BUTTONS_WIDTH: f32 = 1180.0;
const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const NORMAL_SPEED: usize = 2;
const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;
/// A frame spends no longer than this on ticks, so a replay that cannot keep its speed still answers.
const FRAME_BUDGET: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq)]
enum Action {
    PlayOrPause,
    /// By so many seconds.
    Leap(f64),
    /// The same, and pause.
    Step(f64),
    Seek(f64),
    /// To the start of the next scene, or the one before.
    Scene {
        is_next: bool,
    },
    Speed(isize),
    NextPlayer,
    Director,
}

/// Each action's key, its button if it has one, and what that says when pointed at.
const ACTIONS: [(Key, &str, &str, Action); 13] = [
    (Key::Space, "", "Space", Action::PlayOrPause),
    (Key::B, "Last scene", "B", Action::Scene { is_next: false }),
    (Key::J, "-10 s", "J", Action::Leap(-10.0)),
    (Key::Comma, "-1", "One tick back: comma", Action::Step(-TICK)),
    (Key::Period, "+1", "One tick on: full stop", Action::Step(TICK)),
    (Key::L, "+10 s", "L", Action::Leap(10.0)),
    (Key::N, "Next scene", "N", Action::Scene { is_next: true }),
    (Key::OpenBracket, "Slower", "[", Action::Speed(-1)),
    (Key::CloseBracket, "Faster", "]", Action::Speed(1)),
    (Key::V, "", "V", Action::NextPlayer),
    (Key::C, "", "C", Action::Director),
    (Key::Home, "", "", Action::Seek(0.0)),
    (Key::End, "", "", Action::Seek(f64::MAX)),
];

pub(super) struct Viewer<'a> {
    pub(super) playback: Playback<Reference>,
    survey: &'a Mutex<Survey>,
    /// What is wrong with the log, once that is known.
    warning: &'a Mutex<Option<String>>,
    report: &'a Report,
    pub(super) mixer: Option<Mixer>,
    moments: Moments,
    is_playing: bool,
    speed: usize,
    is_directed: bool,
    shows_comfort: bool,
    log: LineLog,
    shows_log: bool,
    pane: Pane,
    surface: Surface,
    renderer: Renderer,
    set: Setting,
    settings: Settings,
}

impl<'a> Viewer<'a> {
    pub(super) fn new(
        gpu: Gpu,
        (mut playback, is_playing): (Playback<Reference>, bool),
        (survey, warning): (&'a Mutex<Survey>, &'a Mutex<Option<String>>),
        (mixer, assets): (Option<Mixer>, &AssetFolder),
        report: &'a Report,
    ) -> Self {
        let hints = playback.hints.clone();
        let (_, screen) = playback.presenter_and_screen();
        let (scenario, map) = (screen.scenario, screen.sim.setup());
        let mut viewer = Self {
            mixer,
            moments: Moments::default(),
            is_playing,
            speed: NORMAL_SPEED,
            is_directed: true,
            shows_comfort: false,
            log: LineLog::new(),
            shows_log: false,
            pane: Pane::new(&screen, &hints, assets),
            surface: Surface::default(),
            renderer: picture::renderer(gpu, map),
            set: Setting::new(scenario, map),
            settings: Settings::load(report),
            playback,
            survey,
            warning,
            report,
        };
        viewer.tell();
        viewer
    }

    /// Prints where it stands, for a program that drives it.
    fn tell(&mut self) {
        let shown = self.with_frame(|_, _, _, (frame, _)| frame.scene().map(|scene| scene.id().to_owned()));
        let (_, screen) = self.playback.presenter_and_screen();
        let sim = screen.sim;
        self.report.json(json!({
            "event": "position", "tick": sim.tick().get(), "hash": sim.hash().to_string(), "scene": shown,
            "player": screen.seat.map(|seat| screen.scenario.seat_name(seat)),
            "playing": self.is_playing, "speed": SPEEDS[self.speed], "director": self.is_directed,
        }));
    }

    fn act(&mut self, action: Action) -> Result<(), LogError> {
        let now = self.playback.time();
        let tick = seconds_of(self.playback.simulation().tick());
        match action {
            Action::PlayOrPause => {
                self.is_playing ^= true;
                if self.is_playing && self.playback.is_at_end() {
                    self.playback.seek(0.0)?;
                }
            }
            Action::Leap(seconds) => self.playback.seek(now + seconds)?,
            Action::Step(seconds) => {
                self.is_playing = false;
                self.playback.seek(tick + seconds)?;
            }
            Action::Seek(seconds) => self.playback.seek(seconds)?,
            Action::Scene { is_next } => {
                let survey = self.survey.lock().unwrap_or_else(PoisonError::into_inner);
                let seen = survey
                    .showings
                    .iter()
                    .filter(|it| self.playback.seat().is_none_or(|seat| it.audience.contains(seat)));
                let mut starts = seen.map(|showing| seconds_of(showing.ticks[0]));
                // Going back passes over a scene that has only just begun, or it could not be left while playing.
                let start = if is_next {
                    starts.find(|start| *start > tick)
                } else {
                    starts.rfind(|start| *start < tick - 1.0)
                };
                drop(survey);
                start.map_or(Ok(()), |start| self.playback.seek(start))?;
            }
            Action::Speed(by) => self.speed = self.speed.saturating_add_signed(by).min(SPEEDS.len() - 1),
            Action::NextPlayer => {
                let humans = self.playback.tape.setup().scenario().humans();
                self.playback.set_seat(humans.iter().find(|seat| Some(*seat) > self.playback.seat()));
            }
            Action::Director => self.is_directed ^= true,
        }
        if let Some(mixer) = self.mixer.as_mut().filter(|_| self.playback.time() != now) {
            mixer.hush();
        }
        self.tell();
        Ok(())
    }

    fn play_on(&mut self, seconds: f64) -> Result<(), LogError> {
        let began = Instant::now();
        let until = self.playback.time() + seconds.min(1.0) * SPEEDS[self.speed];
        while self.is_playing && began.elapsed() < FRAME_BUDGET && self.playback.time() < until - 1e-5 {
            self.playback.seek(until.min(self.playback.time() + TICK))?;
            if self.playback.is_at_end() {
                self.is_playing = false;
                self.tell();
            }
        }
        Ok(())
    }

    /// The buttons and the timeline, and what was asked of them.
    fn console(&mut self, ui: &mut Ui) -> Vec<Action> {
        dialogs::dress(ui);
        ui.spacing_mut().item_spacing = Vec2::new(6.0, 4.0);
        let survey = self.survey.lock().unwrap_or_else(PoisonError::into_inner);
        let pointed = timeline::show(ui, &self.playback, &survey, &self.set);
        let mut actions: Vec<_> =
            pointed.filter(|time| (time - self.playback.time()).abs() > 1e-4).map(Action::Seek).into_iter().collect();
        let scenario = self.playback.tape.setup().scenario();
        let sim = self.playback.simulation();
        ui.horizontal_wrapped(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for (_, label, hint, action) in ACTIONS.into_iter().filter(|action| !action.2.is_empty()) {
                let label = match action {
                    Action::PlayOrPause => if self.is_playing { "Pause" } else { "Play" }.into(),
                    Action::NextPlayer => {
                        format!("As {}", plain(self.playback.seat().map_or("everyone", |it| scenario.seat_name(it))))
                    }
                    Action::Director => if self.is_directed { "Director" } else { "Own camera" }.into(),
                    _ => label.to_owned(),
                };
                let button =
                    egui::Button::new(label).min_size(Vec2::X * if action == Action::PlayOrPause { 68.0 } else { 0.0 });
                actions
                    .extend(ui.add(button.sense(egui::Sense::CLICK)).on_hover_text(hint).clicked().then_some(action));
            }
            self.shows_comfort ^= ui.add(egui::Button::new("Comfort").sense(egui::Sense::CLICK)).clicked();
            let [now, end] = [self.playback.time(), seconds_of(*self.playback.ticks.end())].map(timeline::clock);
            ui.label(format!("  {now} of {end}   {}x   tick {}", SPEEDS[self.speed], sim.tick()));
        });
        actions
    }

    /// Takes a frame for `show`. Each moment comes on one frame only, so every frame goes through here.
    fn with_frame<T>(
        &mut self,
        show: impl FnOnce(&mut Pane, &Setting, &Screen<'_>, (&Frame<'_>, &mut Moments)) -> T,
    ) -> T {
        let (presenter, screen) = self.playback.presenter_and_screen();
        // Any faster, and sound is only noise.
        let is_heard = self.is_playing && self.speed <= NORMAL_SPEED + 1;
        presenter.speed = if is_heard { SPEEDS[self.speed] as f32 } else { 0.0 };
        let frame = presenter.frame(&screen);
        self.log.follow(&frame);
        self.moments.follow(&frame, screen.world);
        if let Some(mixer) = &mut self.mixer {
            mixer.follow(&frame);
        }
        show(&mut self.pane, &self.set, &screen, (&frame, &mut self.moments))
    }
}

impl eframe::App for Viewer<'_> {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let Some(state) = frame.wgpu_render_state() else { return };
        let (whole, context) = (ui.max_rect(), ui.ctx().clone());
        let console = CONSOLE + BUTTON_ROW * (BUTTONS_WIDTH / whole.width().max(1.0)).floor();
        let (screen, strip) = whole.split_top_bottom_at_y((whole.bottom() - console).max(whole.center().y));
        let (seconds, events) = context.input(|input| (f64::from(input.unstable_dt), input.events.clone()));
        let keyed = events.iter().filter(|_| !self.shows_comfort).filter_map(|event| {
            let Event::Key { key, pressed: true, repeat, .. } = event else { return None };
            let action = ACTIONS.iter().find(|action| action.0 == *key)?.3;
            (!repeat || matches!(action, Action::Leap(_) | Action::Step(_))).then_some(action)
        });
        let mut actions: Vec<_> = keyed.collect();
        actions.extend(
            ui.scope_builder(UiBuilder::new().max_rect(strip.shrink2(Vec2::new(12.0, 6.0))), |ui| self.console(ui))
                .inner,
        );
        let played = self.play_on(seconds).and_then(|()| actions.into_iter().try_for_each(|it| self.act(it)));
        let mut warning = self.warning.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if let Err(error) = played {
            self.is_playing = false;
            warning = Some(error.to_string());
            self.warning.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&warning);
        }

        if screen.is_positive() {
            let canvas = Canvas::new(ui.painter(), screen);
            let comfort = self.settings.comfort;
            self.surface.lay(&canvas, comfort, &mut self.pane, &self.renderer, state);
            self.pane.direct(self.is_directed.then(|| self.playback.directed(comfort).0));
            let has_keyboard = !self.shows_comfort;
            let viewpoint =
                self.pane.viewpoint(&canvas, &self.playback.presenter_and_screen().1, comfort, has_keyboard);
            self.playback.look_through(viewpoint);
            let requests =
                self.with_frame(|pane, set, screen, frame| pane.show(&canvas, set, screen, frame, has_keyboard));
            self.surface.fill(&self.pane, &mut self.renderer);
            if requests.has_touched_the_game {
                self.playback.presenter_and_screen().0.end_pan();
            }
            self.is_directed = self.pane.is_directed();
            if requests.skip.is_some_and(|playing| self.playback.skips.insert(playing)) {
                self.tell();
            }
            let at = screen.lerp_inside([0.5, 0.2]);
            if let Some(text) = warning {
                _ = canvas.label(Align2::CENTER_CENTER, at, &plain(&text), 24.0, [Color32::WHITE, ALARM]);
            }
        } else {
            // A window with no room for a picture still sounds.
            self.with_frame(|_, _, _, _| {});
        }
        self.shows_log ^= context.input(|input| input.key_pressed(Key::H));
        self.shows_log = self.shows_log && dialogs::line_log(&context, &self.log, &self.playback.scenes);
        self.shows_comfort = self.shows_comfort && dialogs::comfort(&context, &mut self.settings);
        if !context.input(|input| input.pointer.any_down()) {
            self.settings.save();
        }
        #[cfg(not(target_family = "wasm"))]
        if intercut_tools::interrupt::is_interrupted() {
            context.send_viewport_cmd(egui::ViewportCommand::Close);
        }
        context.request_repaint();
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        super::BACKDROP
    }
}
