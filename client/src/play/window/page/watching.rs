//! A log in a page. With no threads, it is verified and surveyed a little at a time.

use std::cell::RefCell;
use std::io::Cursor;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use intercut_net::{LogError, LogReader, MatchSetup, Replay, Tape};
use intercut_sim::Tick;
use intercut_sim::skirmish::Skirmish;
use intercut_tools::assets::AssetFolder;
use intercut_tools::flags::Viewing;
use intercut_tools::log_file::{describe, unreadable};
use intercut_tools::output::{Exit, Report};
use intercut_tools::picture::Gpu;
use intercut_tools::playback::survey::Survey;
use intercut_tools::playback::{Playback, seconds_of};
use intercut_tools::web_audio::Mixer;
use serde_json::json;
use web_time::Instant;

use super::Script;
use crate::play::window::viewer::Viewer;
use crate::reference::Reference;

/// One log, and its window once that is open.
pub struct Watching {
    name: PathBuf,
    tape: Tape<Skirmish>,
    /// There is none once it has given its verdict.
    replay: Option<Replay<Skirmish>>,
    survey: &'static Mutex<Survey>,
    warning: &'static Mutex<Option<String>>,
    report: &'static Report,
    assets: AssetFolder,
    viewer: Option<Rc<RefCell<Viewer<'static>>>>,
}

struct SharedViewer(Rc<RefCell<Viewer<'static>>>);

impl eframe::App for SharedViewer {
    fn ui(&mut self, ui: &mut eframe::egui::Ui, frame: &mut eframe::Frame) {
        self.0.borrow_mut().ui(ui, frame);
    }

    fn clear_color(&self, visuals: &eframe::egui::Visuals) -> [f32; 4] {
        self.0.borrow().clear_color(visuals)
    }
}

impl Watching {
    /// Opens a log, or says why it cannot be played.
    pub fn open(name: &str, log: Arc<[u8]>) -> Result<Self, String> {
        let fault = |error: LogError| unreadable(name.as_ref(), &error).message;
        Ok(Self {
            name: name.into(),
            tape: Tape::from_bytes(log.clone()).map_err(fault)?,
            replay: Some(LogReader::new(Cursor::new(log)).and_then(Replay::new).map_err(fault)?),
            survey: Box::leak(Box::default()),
            warning: Box::leak(Box::default()),
            report: Box::leak(Box::new(Report::new(true))),
            assets: AssetFolder::default(),
            viewer: None,
        })
    }

    /// What its match was played from.
    pub fn setup(&self) -> &MatchSetup {
        self.tape.setup()
    }

    /// Its window. At a tick, it starts paused.
    pub fn app(
        &mut self,
        creation: &eframe::CreationContext<'_>,
        at: Option<Tick>,
    ) -> Result<impl eframe::App + use<>, String> {
        let viewing = Viewing { map: None, player: None, language: Default::default() };
        let tape = self.tape.twin().map_err(|error| error.to_string())?;
        let playback = Playback::of(&Reference, (tape, &self.name), &viewing, &self.assets, self.report);
        let mut playback = playback.map_err(|failure| failure.message)?;
        if let Some(tick) = at {
            playback.seek(seconds_of(tick)).map_err(|error| error.to_string())?;
        }
        let (gpu, found) = (Gpu::of_window(creation)?, (self.survey, self.warning));
        let viewer = Viewer::new(gpu, (playback, at.is_none()), found, (None, &self.assets), self.report);
        Ok(SharedViewer(self.viewer.insert(Rc::new(viewer.into())).clone()))
    }

    /// Shows and sounds the scenes in a language.
    pub fn set_language(&self, script: &Script, language: &str) {
        let Some(mut viewer) = self.viewer.as_ref().map(|viewer| viewer.borrow_mut()) else { return };
        let scenes = script.scenes_in(language);
        viewer.mixer = Some(Mixer::new(scenes.iter(), &self.assets));
        viewer.playback.set_scenes(scenes);
    }

    /// The tick that is on the screen.
    pub fn tick(&self) -> Tick {
        self.viewer.as_ref().map_or(Tick::ZERO, |viewer| viewer.borrow().playback.simulation().tick())
    }

    /// Works for about this long, and gives the share that is verified. With none, all is done and has been reported.
    pub fn work(&mut self, budget: Duration) -> Result<Option<f32>, String> {
        let began = Instant::now();
        while began.elapsed() < budget {
            if !self.step().map_err(|error| error.to_string())? {
                return Ok(None);
            }
        }
        let last = self.tape.ticks().map_or(1, |ticks| ticks.end().get().max(1));
        Ok(Some(self.replay.as_ref().map_or(1.0, |replay| replay.simulation().tick().get() as f32 / last as f32)))
    }

    fn step(&mut self) -> Result<bool, LogError> {
        let has_surveyed = self.tape.step()?;
        if has_surveyed {
            self.survey.lock().unwrap_or_else(PoisonError::into_inner).note(&self.tape);
        }
        let Some(found) = self.replay.as_mut().map(Replay::step).transpose()? else { return Ok(has_surveyed) };
        if let Some(found) = found {
            self.replay = None;
            let (exit, result, message) = describe(&found, self.tape.setup().scenario());
            if exit == Exit::Fault {
                *self.warning.lock().unwrap_or_else(PoisonError::into_inner) =
                    Some(format!("This log is {result}. {message}."));
            }
            let (tick, hash) = (found.tick().get(), found.hash().to_string());
            self.report
                .json(json!({ "event": "verified", "result": result, "tick": tick, "hash": hash, "message": message }));
        }
        Ok(true)
    }
}
