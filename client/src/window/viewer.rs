//! The replay viewer's window.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use eframe::egui::{self, Align2, Color32, Event, Key, Ui, UiBuilder, Vec2};
use intercut_net::LogError;
use intercut_present::{Presenter, View};
use intercut_sim::TICKS_PER_SECOND;
use serde_json::json;

use super::pane::Pane;
use super::settings::Settings;
use super::{dialogs, timeline};
use crate::overlay::{ALARM, Canvas};
use crate::picture::{Gpu, Ground, Renderer, Set, Target};
use crate::playback::survey::Survey;
use crate::playback::{Playback, seconds_of};
use crate::report::{Report, plain};
use crate::sound::Speakers;

/// The height of the controls under the picture, in points.
const CONSOLE: f32 = 96.0;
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
    playback: Playback,
    survey: &'a Mutex<Survey>,
    /// What is wrong with the log, once that is known.
    warning: &'a Mutex<Option<String>>,
    report: &'a Report,
    /// Sounds have a presenter of their own, since each is given on one frame only.
    speakers: Option<(Speakers, Presenter)>,
    is_playing: bool,
    speed: usize,
    is_directed: bool,
    shows_comfort: bool,
    pane: Pane,
    target: Option<Target>,
    renderer: Renderer,
    set: Set,
    settings: Settings,
}

impl<'a> Viewer<'a> {
    pub(super) fn new(
        gpu: Gpu,
        (playback, is_playing): (Playback, bool),
        (survey, warning): (&'a Mutex<Survey>, &'a Mutex<Option<String>>),
        speakers: Option<Speakers>,
        report: &'a Report,
    ) -> Self {
        let (scenario, map) = (playback.tape.setup().scenario(), playback.simulation().setup());
        let viewer = Self {
            speakers: speakers.map(|speakers| (speakers, Presenter::new(playback.scenes.clone()))),
            is_playing,
            speed: NORMAL_SPEED,
            is_directed: true,
            shows_comfort: false,
            pane: Pane::new(&playback.screen(), &playback.hints),
            target: None,
            renderer: Renderer::new(gpu, Ground::of_map(map)),
            set: Set::new(scenario, map),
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
    fn tell(&self) {
        let (screen, sim) = (self.playback.screen(), self.playback.simulation());
        let view = View::new(screen.seat, Default::default(), [0; 2]);
        let shown = Presenter::new(self.playback.scenes.clone())
            .frame(sim.ledger(), screen.skips, screen.world, &view)
            .scene()
            .map(|it| it.id().to_owned());
        self.report.json(json!({
            "event": "position", "tick": sim.tick().get(), "hash": sim.hash().to_string(), "scene": shown,
            "player": screen.seat.map(|seat| screen.scenario.seat_name(seat)),
            "playing": self.is_playing, "speed": SPEEDS[self.speed], "director": self.is_directed,
        }));
    }

    fn act(&mut self, action: Action) -> Result<(), LogError> {
        let (now, tick) = (self.playback.time(), seconds_of(self.playback.simulation().tick()));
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
        self.tell();
        Ok(())
    }

    fn play_on(&mut self, seconds: f64) -> Result<(), LogError> {
        let (began, until) = (Instant::now(), self.playback.time() + seconds.min(1.0) * SPEEDS[self.speed]);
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
        let (scenario, sim) = (self.playback.tape.setup().scenario(), self.playback.simulation());
        ui.horizontal(|ui| {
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

    fn sound(&mut self) {
        let Some((speakers, presenter)) = &mut self.speakers else { return };
        let screen = self.playback.screen();
        let view = View::new(screen.seat, Default::default(), [0; 2]).with_fraction(screen.fraction);
        let frame = presenter.frame(screen.sim.ledger(), screen.skips, screen.world, &view);
        if self.is_playing && self.speed <= NORMAL_SPEED + 1 { speakers.follow(&frame) } else { speakers.hush() }
    }
}

impl eframe::App for Viewer<'_> {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let Some(state) = frame.wgpu_render_state() else { return };
        let (whole, context) = (ui.max_rect(), ui.ctx().clone());
        let (screen, strip) = whole.split_top_bottom_at_y((whole.bottom() - CONSOLE).max(whole.center().y));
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
        let played = if actions.is_empty() {
            self.play_on(seconds)
        } else {
            actions.into_iter().try_for_each(|it| self.act(it))
        };
        let mut warning = self.warning.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if let Err(error) = played {
            (self.is_playing, warning) = (false, Some(error.to_string()));
            self.warning.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&warning);
        }

        if screen.is_positive() {
            let (canvas, comfort) = (Canvas::new(ui.painter(), screen), self.settings.comfort);
            let target =
                Target::fit(&mut self.target, canvas.pixels(), self.renderer.gpu(), &mut state.renderer.write());
            canvas.image(target.id, screen);
            self.pane.direct(self.is_directed.then(|| self.playback.directed(comfort).0));
            let wishes = self.pane.show(&canvas, &self.set, &self.playback.screen(), comfort, !self.shows_comfort);
            self.renderer.draw(&self.pane.drawing, target);
            self.is_directed = self.pane.is_directed();
            if wishes.skip.is_some_and(|playing| self.playback.skips.insert(playing)) {
                self.tell();
            }
            let at = screen.lerp_inside([0.5, 0.2]);
            warning.inspect(|text| {
                _ = canvas.label(Align2::CENTER_CENTER, at, &plain(text), 24.0, [Color32::WHITE, ALARM])
            });
        }
        self.sound();
        self.shows_comfort = self.shows_comfort && dialogs::comfort(&context, &mut self.settings);
        if !context.input(|input| input.pointer.any_down()) {
            self.settings.save();
        }
        if crate::headless::is_interrupted() {
            context.send_viewport_cmd(egui::ViewportCommand::Close);
        }
        context.request_repaint();
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        super::BACKDROP
    }
}
