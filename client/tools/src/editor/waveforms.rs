//! The waveforms that the timeline has asked for. They are decoded on another thread.

use std::collections::HashMap;
use std::time::SystemTime;

use intercut_present::Cue;

use super::job::Job;
use crate::assets::AssetFolder;
use crate::sound::Waveform;

/// So many are decoded before any is shown.
const BATCH: usize = 16;

/// A built-in sound, or a file in the assets folder.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum SoundName {
    Cue(String),
    File(String),
}

/// When its file was written, and what it holds.
type Decoded = (Option<SystemTime>, Option<Waveform>);

#[derive(Default)]
pub(super) struct Waveforms {
    known: HashMap<SoundName, Decoded>,
    wanted: Vec<SoundName>,
    decoding: Job<Vec<(SoundName, Decoded)>>,
}

impl SoundName {
    fn written(&self, assets: &AssetFolder) -> Option<SystemTime> {
        let Self::File(name) = self else { return None };
        assets.find(name).ok()?.metadata().ok()?.modified().ok()
    }

    fn decode(&self, assets: &AssetFolder) -> Option<Waveform> {
        match self {
            Self::Cue(name) => [Cue::Horn, Cue::Drum, Cue::Chime]
                .into_iter()
                .find(|cue| cue.name().eq_ignore_ascii_case(name))
                .map(Waveform::of_cue),
            Self::File(name) => Waveform::of_file(&assets.find(name).ok()?),
        }
    }
}

impl Waveforms {
    /// None until it has been decoded, and if it cannot be.
    pub(super) fn get(&mut self, name: SoundName) -> Option<&Waveform> {
        if !self.known.contains_key(&name) && self.wanted.len() < BATCH && !self.wanted.contains(&name) {
            self.wanted.push(name.clone());
        }
        self.known.get(&name)?.1.as_ref()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.decoding.is_busy() || !self.wanted.is_empty()
    }

    pub(super) fn work(&mut self, assets: &AssetFolder) {
        self.known.extend(self.decoding.poll().into_iter().flatten());
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.retain(|name| !self.known.contains_key(name));
        if !self.decoding.is_busy() && !wanted.is_empty() {
            let assets = assets.clone();
            let decode = move |name: SoundName| (name.clone(), (name.written(&assets), name.decode(&assets)));
            self.decoding.ask(move || wanted.into_iter().map(decode).collect());
        }
    }

    /// Forgets those that have been recorded again.
    pub(super) fn look_at_disk(&mut self, assets: &AssetFolder) {
        self.known.retain(|name, (written, _)| name.written(assets) == *written);
    }
}
