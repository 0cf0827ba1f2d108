//! The window: one pane for each player at this machine.

mod app;
mod controls;
mod dialogs;
mod follower;
mod hud;
mod minimap;
mod pane;
mod rts_camera;
mod settings;
mod talk;
mod timeline;
mod viewer;

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use eframe::egui::ViewportBuilder;
use intercut_net::{Status, Verifier};
use intercut_sim::skirmish::Skirmish;

#[cfg(feature = "test-hooks")]
pub use pane::timed::frame_preparer;

use crate::cli::{Playing, Watch};
use crate::commands::verify;
use crate::exit::Exit;
use crate::picture::Gpu;
use crate::playback::Playback;
use crate::player::Player;
use crate::report::Report;
use crate::sound::{Library, Speakers};

/// How often the match is stepped while the window draws no frames.
const BACKGROUND_STEP: Duration = Duration::from_millis(10);

const BACKDROP: [f32; 4] = [0.06, 0.06, 0.07, 1.0];

const DISPLAY_LIBRARIES: &str = "on Debian: apt install libxkbcommon-x11-0 libxcursor1 libxi6";

/// Says what is missing, if a window plainly cannot open.
pub(crate) fn probe() -> Result<(), String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos"))) && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(
            "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Use a desktop, or install xvfb".into()
        );
    }
    Gpu::adapter().map(drop)
}

/// A player whom both the window and the background thread step.
struct Shared<'a>(Mutex<&'a mut Player>);

impl<'a> Shared<'a> {
    /// The player, with the ticks that are due run. An error stays in their session.
    fn updated(&self) -> MutexGuard<'_, &'a mut Player> {
        let mut player = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // A player who is far behind must not freeze the window.
        for _ in (0..8).take_while(|_| player.step().unwrap_or(false)) {}
        player
    }
}

/// Shows the first two players until the window is closed, and steps them all. If it cannot open, it says why,
/// and none of them has told the relay that they are ready.
pub(crate) fn play(players: &mut [Player], habits: &Playing, report: &Report) -> Result<(), String> {
    let library = Library::load(players[0].scenes().iter(), habits.assets.as_deref(), report);
    let (speakers, _output) = Speakers::open(library, report).unzip();
    players[0].speakers = speakers;
    let (width, title) = (
        if players.len() > 1 { 1500.0 } else { 1280.0 },
        format!("Intercut: {}", crate::report::plain(&players[0].title)),
    );
    let viewport = ViewportBuilder::default().with_title(title).with_app_id("intercut").with_inner_size([width, 720.0]);
    // A script that runs a match wants its end, not a window to close.
    let closes_itself = habits.json || players[0].session.setup().last_tick().is_some();
    let players: Vec<_> = players.iter_mut().map(|player| Shared(Mutex::new(player))).collect();
    let (has_opened, has_closed) = (Arc::new(AtomicBool::new(false)), AtomicBool::new(false));

    std::thread::scope(|scope| {
        let (players, has_closed) = (&players, &has_closed);
        let create: eframe::AppCreator<'_> = Box::new(|creation| {
            let app = app::App::new(creation, &players[..players.len().min(2)], settings::Settings::load(report))?;
            has_opened.store(true, Ordering::Relaxed);
            let context = creation.egui_ctx.clone();
            // The match goes on whether or not the window is drawn.
            scope.spawn(move || {
                while !has_closed.load(Ordering::Relaxed) {
                    let is_over = |player: &&Shared<'_>| {
                        matches!(player.updated().session.status(), Status::Finished | Status::Closed)
                    };
                    if (players.iter().filter(is_over).count() == players.len() && closes_itself)
                        || crate::headless::is_interrupted()
                    {
                        context.send_viewport_cmd(eframe::egui::ViewportCommand::Close);
                    }
                    std::thread::sleep(BACKGROUND_STEP);
                }
            });
            Ok(Box::new(app))
        });
        let outcome = open(&has_opened, || {
            eframe::run_native("Intercut", eframe::NativeOptions { viewport, ..Default::default() }, create)
        });
        has_closed.store(true, Ordering::Relaxed);
        outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

/// Shows a log until the window is closed.
pub(crate) fn watch(playback: Playback, arguments: &Watch, report: &Report) -> Result<(), String> {
    let library = Library::load(playback.scenes.iter(), arguments.assets.as_deref(), report);
    let (speakers, _output) = Speakers::open(library, report).unzip();
    let title = format!("Intercut: a replay of {}", crate::report::plain(&playback.title));
    // One run through marks the timeline and leaves keyframes for seeking, and another compares the hashes. Neither is
    // waited for when the window closes.
    let (found, mut tape) =
        (Arc::new((Mutex::default(), Mutex::default())), playback.tape.twin().map_err(|it| it.to_string())?);
    let (shared, log) = (found.clone(), arguments.log.clone());
    std::thread::spawn(move || {
        let (survey, warning): &(Mutex<crate::playback::survey::Survey>, _) = &shared;
        while tape.step().unwrap_or(false) {
            survey.lock().unwrap_or_else(PoisonError::into_inner).note(&tape);
        }
        let verified = verify::check::<Skirmish>(&log, &Verifier::new().with_threads(1))
            .map(|(scenario, it)| verify::describe(&it, &scenario));
        if let Ok((Exit::Fault, result, text)) = verified {
            *Mutex::lock(warning).unwrap_or_else(PoisonError::into_inner) =
                Some(format!("This log is {result}. {text}."));
        }
    });
    show(&title, [1280.0, 720.0], |gpu| {
        Box::new(viewer::Viewer::new(gpu, (playback, !arguments.paused), (&found.0, &found.1), speakers, report))
    })
}

/// Runs a window until it is closed. If it cannot open, this says why.
pub(crate) fn show<'a>(
    title: &str,
    size: [f32; 2],
    make: impl FnOnce(Gpu) -> Box<dyn eframe::App + 'a>,
) -> Result<(), String> {
    let viewport = ViewportBuilder::default().with_title(title).with_app_id("intercut").with_inner_size(size);
    let has_opened = Arc::new(AtomicBool::new(false));
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let app = make(gpu_of(creation)?);
        has_opened.store(true, Ordering::Relaxed);
        Ok(app)
    });
    let run = || eframe::run_native("Intercut", eframe::NativeOptions { viewport, ..Default::default() }, create);
    open(&has_opened, run).unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// Also sets the window's theme.
fn gpu_of(creation: &eframe::CreationContext<'_>) -> Result<Gpu, &'static str> {
    creation.egui_ctx.set_theme(eframe::egui::Theme::Dark);
    let state = creation.wgpu_render_state.as_ref().ok_or("there is no graphics device")?;
    Ok(Gpu { device: state.device.clone(), queue: state.queue.clone() })
}

/// The window system panics when one of its libraries is missing. Until the window is open, that is an error.
fn open(has_opened: &Arc<AtomicBool>, run: impl FnOnce() -> eframe::Result) -> std::thread::Result<Result<(), String>> {
    let (usual, is_open) = (panic::take_hook(), has_opened.clone());
    panic::set_hook(Box::new(move |info| {
        if is_open.load(Ordering::Relaxed) {
            usual(info)
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    let why = match (outcome, has_opened.swap(true, Ordering::Relaxed)) {
        (Ok(Ok(())), _) => return Ok(Ok(())),
        (Ok(Err(error)), _) => error.to_string(),
        (Err(panic), false) => panic.downcast_ref::<String>().cloned().unwrap_or_default(),
        (Err(panic), true) => return Err(panic),
    };
    Ok(Err(format!("the window cannot open: {why}. Check the display, and its libraries ({DISPLAY_LIBRARIES})")))
}
