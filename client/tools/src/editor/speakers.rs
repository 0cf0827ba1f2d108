//! What the author hears: the scene as it plays, and a snatch of it wherever they put the playhead.

use intercut_present::{Frame, Scenes, SoundSource};

use crate::assets::AssetFolder;
use crate::output::Report;
use crate::sound::{self, Mixer, Output};

/// The seconds that a snatch lasts, and that it gets before the next may take its place.
const SNATCH: f64 = 0.2;
const SHORTEST_SNATCH: f64 = 0.08;

#[derive(Default)]
pub(super) struct Speakers {
    device: Option<(Mixer, Output)>,
    /// The sounds that there were when a device was last looked for.
    tried_for: Vec<SoundSource>,
    /// Where the playhead was last heard, and when a snatch of that began.
    pub(super) heard: f64,
    snatched: Option<f64>,
}

impl Speakers {
    /// Whether there is more to do than wait.
    pub(super) fn is_sounding(&self) -> bool {
        self.snatched.is_some()
    }

    /// Opens the device, unless it is open or there is nothing new to hear.
    pub(super) fn open(&mut self, scenes: &Scenes, assets: &AssetFolder) {
        let sources = || scenes.iter().flat_map(|scene| scene.sounds()).map(|sound| sound.source());
        if self.device.is_none() && !sources().eq(&self.tried_for) {
            self.tried_for = sources().cloned().collect();
            self.device = sound::open_speakers(scenes.iter(), assets, &Report::new(false));
        }
    }

    /// `frame` is that of the playhead, and `now` is the window's clock.
    pub(super) fn follow(&mut self, frame: &Frame<'_>, playhead: f64, is_playing: bool, now: f64) {
        let Some((mixer, _)) = &mut self.device else { return self.heard = playhead };
        let age = self.snatched.map_or(f64::INFINITY, |began| now - began);
        if is_playing {
            if self.snatched.take().is_some() {
                mixer.hush();
            }
            mixer.follow(frame);
            self.heard = playhead;
        } else if playhead != self.heard && age >= SHORTEST_SNATCH {
            mixer.hush();
            mixer.follow(frame);
            self.heard = playhead;
            self.snatched = Some(now);
        } else if age >= SNATCH {
            self.hush();
        }
    }

    pub(super) fn hush(&mut self) {
        self.snatched = None;
        if let Some((mixer, _)) = &mut self.device {
            mixer.hush();
        }
    }
}
