//! Scenes' sounds. A frame says what should be sounding; symphonia, lewton and ruopus decode it, and kira streams and mixes it.

mod decoding;
mod device;
mod downmix;
mod mixer;
mod opus;
mod output;
mod stream;
mod voice;
mod vorbis;
mod waveform;

use std::time::Duration;

use intercut_present::{Frame, Scene};
use kira::backend::Renderer;

pub use mixer::Mixer;
pub(crate) use mixer::RATE;
pub use output::Output;
pub(crate) use waveform::Waveform;

use crate::assets::AssetFolder;
use crate::output::Report;

/// A film's sound is mixed so many frames at a time.
const BLOCK: usize = 256;

/// A mixer that plays through the speakers for as long as the output is kept. Each file that these scenes lack gets its
/// notice now. Without a device there is one notice, and no mixer.
pub fn open_speakers<'a>(
    scenes: impl IntoIterator<Item = &'a Scene>,
    assets: &AssetFolder,
    report: &Report,
) -> Option<(Mixer, Output)> {
    let mut has_sound = false;
    for scene in scenes {
        for sound in scene.sounds() {
            has_sound |= mixer::open(sound.source(), sound.bus(), scene.language(), assets).is_some();
        }
    }
    if !has_sound {
        return None;
    }
    let (mixer, mut renderer) = Mixer::new(assets.clone(), Some(device::LATENCY));
    let mut device_rate = RATE;
    let output = Output::open(move |out, rate| {
        if std::mem::replace(&mut device_rate, rate) != rate {
            renderer.on_change_sample_rate(rate);
        }
        mix(&mut renderer, out);
    });
    Some((mixer, output.map_err(|why| report.notice(&format!("there is no sound: {why}"))).ok()?))
}

fn mix(renderer: &mut Renderer, out: &mut [[f32; 2]]) {
    renderer.on_start_processing();
    renderer.process(out.as_flattened_mut(), 2);
}

/// Mixes a film's sound, as fast as it can be decoded.
pub(crate) struct Recorder {
    mixer: Mixer,
    renderer: Renderer,
}

impl Recorder {
    pub(crate) fn new(assets: AssetFolder) -> Self {
        let (mixer, renderer) = Mixer::new(assets, None);
        Self { mixer, renderer }
    }

    /// Fills `out` with what is heard from this frame on, at [`RATE`].
    pub(crate) fn record(&mut self, frame: &Frame<'_>, out: &mut [[f32; 2]]) {
        self.mixer.follow(frame);
        for block in out.chunks_mut(BLOCK) {
            self.mixer.wait_for_decoders();
            mix(&mut self.renderer, block);
        }
    }
}

/// How long a sound file is.
pub(crate) fn length_of(name: &str, assets: &AssetFolder) -> Result<Duration, String> {
    let file = decoding::SoundFile::open(&assets.find(name)?)?;
    let rate = f64::from(file.rate);
    let frames = file.length().map_err(|error| format!("it is damaged: {error}"))?;
    Ok(Duration::from_secs_f64(frames as f64 / rate))
}
