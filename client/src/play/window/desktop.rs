//! The window on a desktop, and the threads beside it.

use std::panic;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use eframe::egui::ViewportBuilder;
use intercut_net::{Status, Verifier};
use intercut_sim::skirmish::Skirmish;

use super::{Shared, app, settings, viewer};
use crate::play::habits::Habits;
use crate::play::player::Player;
use crate::reference::Reference;
use intercut_tools::assets::AssetFolder;
use intercut_tools::commands::verify;
use intercut_tools::desktop::{open, show};
use intercut_tools::game::GameAdapter;
use intercut_tools::log_file::describe;
use intercut_tools::output::Exit;
use intercut_tools::output::Report;
use intercut_tools::playback::Playback;
use intercut_tools::sound::open_speakers;

/// How often the match is stepped while the window draws no frames.
const BACKGROUND_STEP: Duration = Duration::from_millis(10);

/// Shows the first two players until the window is closed, and steps them all. If it cannot open, it says why,
/// and none of them has told the relay that they are ready.
pub(crate) fn play(players: &mut [Player], habits: &Habits, report: &Report) -> Result<(), String> {
    let assets = AssetFolder::new(habits.assets.as_deref(), habits.language.name());
    let (mixer, _output) = open_speakers(players[0].scenes().iter(), &assets, report).unzip();
    players[0].mixer = mixer;
    let dressing = Reference::dressing(players[0].scenes(), &assets).told(&assets);
    for player in players.iter_mut() {
        dressing.apply(&mut player.world);
    }
    let width = if players.len() > 1 { 1500.0 } else { 1280.0 };
    let title = format!("Intercut: {}", intercut_tools::output::plain(&players[0].title));
    let viewport = ViewportBuilder::default().with_title(title).with_app_id("intercut").with_inner_size([width, 720.0]);
    // A script that runs a match wants its end, not a window to close.
    let closes_itself = habits.json || players[0].session.setup().last_tick().is_some();
    let players: Vec<_> = players.iter_mut().map(|player| Shared(Mutex::new(player))).collect();
    let has_opened = Arc::new(AtomicBool::new(false));
    let has_closed = AtomicBool::new(false);

    std::thread::scope(|scope| {
        let (players, has_closed) = (&players, &has_closed);
        let create: eframe::AppCreator<'_> = Box::new(|creation| {
            let app =
                app::App::new(creation, &players[..players.len().min(2)], settings::Settings::load(report), &assets)?;
            has_opened.store(true, Ordering::Relaxed);
            let context = creation.egui_ctx.clone();
            // The match goes on whether or not the window is drawn.
            scope.spawn(move || {
                while !has_closed.load(Ordering::Relaxed) {
                    let is_over = |player: &&Shared<'_>| {
                        matches!(player.updated().session.status(), Status::Finished | Status::Closed)
                    };
                    if (players.iter().filter(is_over).count() == players.len() && closes_itself)
                        || intercut_tools::interrupt::is_interrupted()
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
pub(crate) fn watch(
    playback: Playback<Reference>,
    log: &Path,
    assets: &AssetFolder,
    is_playing: bool,
    report: &Report,
) -> Result<(), String> {
    let (mixer, _output) = open_speakers(playback.scenes.iter(), assets, report).unzip();
    let title = format!("Intercut: a replay of {}", intercut_tools::output::plain(&playback.title));
    // One run through marks the timeline and leaves keyframes for seeking, and another compares the hashes. Neither is
    // waited for when the window closes.
    let found = Arc::new((Mutex::default(), Mutex::default()));
    let mut tape = playback.tape.twin().map_err(|it| it.to_string())?;
    let (shared, log) = (found.clone(), log.to_owned());
    std::thread::spawn(move || {
        let (survey, warning): &(Mutex<intercut_tools::playback::survey::Survey>, _) = &shared;
        let mut survey_and_verify = || {
            while tape.step()? {
                survey.lock().unwrap_or_else(PoisonError::into_inner).note(&tape);
            }
            verify::check::<Skirmish>(&log, &Verifier::new().with_threads(1))
        };
        let words = match survey_and_verify().map(|(scenario, found)| describe(&found, &scenario)) {
            Ok((Exit::Fault, result, text)) => format!("This log is {result}. {text}."),
            Ok(_) => return,
            Err(error) => format!("This log cannot be read to its end: {error}."),
        };
        *Mutex::lock(warning).unwrap_or_else(PoisonError::into_inner) = Some(words);
    });
    show(&title, [1280.0, 720.0], |gpu| {
        Box::new(viewer::Viewer::new(gpu, (playback, is_playing), (&found.0, &found.1), (mixer, assets), report))
    })
}
