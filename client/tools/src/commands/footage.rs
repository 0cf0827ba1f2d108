//! What `render` films: a map's scene, or a stretch of a log.

use std::error::Error;

use intercut_present::{Comfort, Frame};
use intercut_sim::Scenario;

use super::choose_scene;
use super::reel::Reel;
use crate::LoadedMap;
use crate::assets::AssetFolder;
use crate::flags::{Render, Span};
use crate::game::GameAdapter;
use crate::log_file::unreadable;
use crate::output::Report;
use crate::output::{Exit, Failure};
use crate::playback::survey::Survey;
use crate::playback::{Playback, seconds_of};
use crate::screen::Viewpoint;

/// A clip from a log has the sounds that outlasted a scene up to this many seconds before it.
const LEAD_IN: f64 = 10.0;

pub(super) enum Footage<'a, K: GameAdapter> {
    Scene(&'a LoadedMap, Box<Reel<'a, K::Stage>>),
    /// Its times count from so many seconds into the match.
    Log(Box<Playback<K>>, f64, Comfort),
}

impl<'a, K: GameAdapter> Footage<'a, K> {
    /// `map` is the source, unless that is a log.
    pub(super) fn open(
        adapter: &K,
        arguments: &Render,
        map: Option<&'a LoadedMap>,
        assets: &AssetFolder,
        report: &Report,
    ) -> Result<(Self, Span), Failure> {
        let comfort = arguments.timing.comfort();
        if let Some(map) = map {
            if arguments.viewing.map.is_some() || arguments.viewing.player.is_some() {
                return Err(Exit::BadInput.because("--map and --as are for a log, and this is a map"));
            }
            let scene = choose_scene(map.scenes(), arguments.scene.as_deref())?;
            let answers = arguments.answers.in_scenario(map.setup().scenario())?;
            let reel = Reel::new(map, scene, comfort, answers, K::dressing(map.scenes(), assets).told(assets));
            return Ok((Self::Scene(map, Box::new(reel)), Span::of(scene)));
        }
        if !arguments.answers.is_empty() {
            return Err(Exit::BadInput.because("--answer is for a map. A log has its own votes"));
        }
        let playback = Playback::open(adapter, &arguments.source, &arguments.viewing, assets, report)?;
        let ticks = [*playback.ticks.start(), playback.ticks.end().next()];
        let Some(id) = &arguments.scene else {
            return Ok((
                Self::Log(Box::new(playback), 0.0, comfort),
                Span { seconds: ticks.map(seconds_of), of: "log" },
            ));
        };
        let id = choose_scene(&playback.scenes, Some(id))?.id();
        let showing = Survey::find(&playback.tape, id).map_err(|error| unreadable(&arguments.source, &error))?;
        let [start, end] =
            showing.ok_or_else(|| Exit::BadInput.because(format!("`{id}` is never played in this log")))?.ticks;
        let seconds = [start.max(ticks[0]), end.min(ticks[1])].map(|tick| seconds_of(tick) - seconds_of(start));
        Ok((Self::Log(Box::new(playback), seconds_of(start), comfort), Span { seconds, of: "scene" }))
    }

    pub(super) fn scenario(&self) -> &Scenario {
        match self {
            Self::Scene(map, ..) => map.setup().scenario(),
            Self::Log(playback, ..) => playback.tape.setup().scenario(),
        }
    }

    /// Where to play from, for the sound of a clip that starts at this time.
    pub(super) fn lead_in(&self, start: f64) -> f64 {
        if matches!(self, Self::Scene(..)) { 0.0 } else { (start - LEAD_IN).max(0.0) }
    }

    /// Makes the next frame owe nothing to those before.
    pub(super) fn rewind(&mut self) {
        match self {
            Self::Scene(.., reel) => reel.rewind(),
            Self::Log(playback, ..) => playback.rewind(),
        }
    }

    /// The frame at a time, the world under it, and how many cuts the automatic director has made.
    pub(super) fn frame(&mut self, time: f64, window: [u32; 2]) -> Result<(Frame<'_>, &K::Stage, u32), Box<dyn Error>> {
        let ((frame, world), cuts) = match self {
            Self::Scene(.., reel) => (reel.frame(time, window)?, 0),
            Self::Log(playback, start, comfort) => {
                playback.look_through(Viewpoint { own: playback.directed(*comfort).0, window, comfort: *comfort });
                playback.seek(*start + time)?;
                let cuts = playback.directed(*comfort).1;
                (playback.frame(window, *comfort), cuts)
            }
        };
        Ok((frame, world, cuts))
    }
}
