//! Makes kira play what a frame's list says.

use std::collections::HashMap;
use std::convert::Infallible;
use std::time::Duration;

use intercut_present::{Bus, EntryId, Frame, SoundSource, Sounding};
use kira::backend::{Backend, Renderer};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};

use super::stream::Stream;
use super::voice::Voice;
use crate::assets::AssetFolder;
use crate::loudness::{Level, level};

/// Frames a second, until a device says otherwise.
pub(crate) const RATE: u32 = 48_000;
/// With so many effects sounding, a new one is left out. The rest of the room is for music, ambience and voices.
const MOST_EFFECTS: usize = 64;
const MOST_SOUNDS: usize = 256;

/// A backend that only hands kira's renderer over.
pub(super) struct Handover(Option<Renderer>);

impl Backend for Handover {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

pub struct Mixer {
    manager: AudioManager<Handover>,
    assets: AssetFolder,
    /// How long after mixing a sound is heard. A film has none, and its sounds are not kept to their offsets: a curve
    /// moves when each starts, and leaves it whole.
    latency: Option<Duration>,
    entries: HashMap<EntryId, Entry>,
}

enum Entry {
    Sounding(Box<Voice>),
    /// It has ended, has no file, or found no room. It is tried again if its offset goes back below this.
    Over(f64),
}

impl Mixer {
    /// The renderer gives the samples.
    pub(super) fn new(assets: AssetFolder, latency: Option<Duration>) -> (Self, Renderer) {
        let main_track_builder = MainTrackBuilder::new().sound_capacity(MOST_SOUNDS);
        let Ok(mut manager) =
            AudioManager::<Handover>::new(AudioManagerSettings { main_track_builder, ..Default::default() });
        let renderer = manager.backend_mut().0.take().expect("kira starts its backend at once");
        (Self { manager, assets, latency, entries: HashMap::new() }, renderer)
    }

    pub fn follow(&mut self, frame: &Frame<'_>) {
        let mut earlier = std::mem::take(&mut self.entries);
        let mut effects = earlier.values().filter(|it| matches!(it, Entry::Sounding(voice) if voice.is_effect)).count();
        // The newest go first, since old effects are mostly over.
        for sounding in frame.audio().iter().rev().filter(|sounding| sounding.rate() > 0.0) {
            let (offset, level) = (sounding.offset().as_secs_f64(), level(sounding, frame));
            let entry = match earlier.remove(&sounding.id()) {
                Some(Entry::Sounding(mut voice)) => {
                    let is_in_step = voice.follow(sounding, level, self.latency);
                    match voice.ended_at() {
                        Some(end) => Entry::Over(end.min(offset)),
                        None if is_in_step => Entry::Sounding(voice),
                        None => self.start(sounding, level),
                    }
                }
                Some(Entry::Over(end)) if offset + 0.25 >= end => Entry::Over(end),
                _ if sounding.bus() == Bus::Effects && effects >= MOST_EFFECTS => Entry::Over(offset),
                _ => {
                    effects += usize::from(sounding.bus() == Bus::Effects);
                    self.start(sounding, level)
                }
            };
            self.entries.insert(sounding.id(), entry);
        }
    }

    /// Stops everything. Whatever the next frame lists starts afresh at its offset.
    pub fn hush(&mut self) {
        self.entries.clear();
    }

    /// Waits until every sound has enough decoded for a little more mixing.
    pub(super) fn wait_for_decoders(&self) {
        for entry in self.entries.values() {
            if let Entry::Sounding(voice) = entry {
                voice.wait_for_decoder();
            }
        }
    }

    fn start(&mut self, sounding: &Sounding, level: Level) -> Entry {
        let stream = open(sounding.source(), sounding.bus(), sounding.language(), &self.assets);
        let voice = stream.and_then(|stream| Voice::start(&mut self.manager, stream, sounding, level, self.latency));
        voice.map_or(Entry::Over(0.0), |voice| Entry::Sounding(Box::new(voice)))
    }
}

pub(super) fn open(source: &SoundSource, bus: Bus, language: Option<&str>, assets: &AssetFolder) -> Option<Stream> {
    match source {
        SoundSource::Cue(cue) => Some(Stream::of_cue(*cue)),
        SoundSource::File(name) if bus == Bus::Voice => Stream::of_file(&assets.voice(name, language), assets),
        SoundSource::File(name) => Stream::of_file(name, assets),
        _ => None,
    }
}
