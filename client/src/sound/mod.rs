//! Scenes' sounds: made or decoded before the match, mixed, and played.

mod cues;
mod device;
mod files;
mod mixer;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use intercut_present::{Frame, Hush, Scene, SoundSource};

pub(crate) use mixer::{Clip, Mixer};

use crate::report::Report;

/// Every clip that some scenes need. One that cannot be had gets one notice, and is silent.
pub(crate) struct Library(HashMap<SoundSource, Option<Arc<Clip>>>);

impl Library {
    pub(crate) fn load<'a>(
        scenes: impl IntoIterator<Item = &'a Scene>,
        assets: Option<&Path>,
        report: &Report,
    ) -> Self {
        let (mut clips, mut room) = (HashMap::new(), files::MAX_FRAMES);
        for source in scenes.into_iter().flat_map(Scene::sounds).map(|sound| sound.source()) {
            clips.entry(source.clone()).or_insert_with(|| match source {
                SoundSource::Cue(cue) => Some(Arc::new(cues::make(*cue))),
                SoundSource::File(name) => {
                    let clip = files::load(assets, name, room).inspect(|clip| room -= clip.frames.len());
                    clip.map_err(|why| report.notice(&format!("the sound {name} stays silent: {why}")))
                        .ok()
                        .map(Arc::new)
                }
                _ => None,
            });
        }
        Self(clips)
    }

    /// Stops and starts what a frame says.
    pub(crate) fn follow(&self, frame: &Frame<'_>, mixer: &mut Mixer) {
        frame.hush().inspect(|hush| mixer.hush(*hush));
        for sound in frame.sounds() {
            if let Some(Some(clip)) = self.0.get(sound.source()) {
                mixer.play(clip.clone(), sound.volume(), sound.outlasts());
            }
        }
    }
}

/// A library that plays through a [`device::Output`].
pub(crate) struct Speakers {
    library: Library,
    mixer: Arc<Mutex<Mixer>>,
}

impl Speakers {
    /// Sound plays for as long as the output is kept. Without a device there is one notice, and none.
    pub(crate) fn open(library: Library, report: &Report) -> Option<(Self, device::Output)> {
        if library.0.values().all(Option::is_none) {
            return None;
        }
        let mixer = Arc::new(Mutex::new(Mixer::default()));
        let shared = mixer.clone();
        let output =
            device::open(move |out, rate| shared.lock().unwrap_or_else(PoisonError::into_inner).mix(out, rate));
        Some((Self { library, mixer }, output.map_err(|why| report.notice(&format!("there is no sound: {why}"))).ok()?))
    }

    pub(crate) fn hush(&self) {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner).hush(Hush::Everything);
    }

    pub(crate) fn follow(&self, frame: &Frame<'_>) {
        self.library.follow(frame, &mut self.mixer.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

/// Speakers for a scene that is being edited, and so may need other clips each time that it plays.
#[derive(Default)]
pub(crate) struct Jukebox {
    assets: Option<PathBuf>,
    sources: HashSet<SoundSource>,
    open: Option<(Speakers, device::Output)>,
}

impl Jukebox {
    pub(crate) fn new(assets: Option<PathBuf>) -> Self {
        Self { assets, ..Self::default() }
    }

    pub(crate) fn load(&mut self, scene: &Scene) {
        let sources: HashSet<_> = scene.sounds().iter().map(|sound| sound.source().clone()).collect();
        if !sources.is_subset(&self.sources) {
            let report = Report::new(false);
            (self.sources, self.open) = (sources, None);
            self.open = Speakers::open(Library::load([scene], self.assets.as_deref(), &report), &report);
        }
    }

    /// Without a frame, it falls silent.
    pub(crate) fn follow(&self, frame: Option<&Frame<'_>>) {
        let Some((speakers, _)) = &self.open else { return };
        frame.map_or_else(|| speakers.hush(), |frame| speakers.follow(frame));
    }
}
