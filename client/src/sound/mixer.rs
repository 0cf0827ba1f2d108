//! Adds up the clips that are playing.

use std::sync::Arc;

use intercut_present::Hush;

/// Seconds over which a stopped sound dies, which is just enough not to click.
const RELEASE: f32 = 0.01;
const MAX_VOICES: usize = 32;

/// Stereo samples.
pub(crate) struct Clip {
    pub(super) rate: u32,
    pub(super) frames: Vec<[f32; 2]>,
}

#[derive(Default)]
pub(crate) struct Mixer {
    voices: Vec<Voice>,
}

struct Voice {
    clip: Arc<Clip>,
    /// In the clip's own frames.
    position: f64,
    gain: f32,
    outlasts: bool,
    is_stopping: bool,
}

impl Mixer {
    pub(super) fn play(&mut self, clip: Arc<Clip>, gain: f32, outlasts: bool) {
        if self.voices.len() == MAX_VOICES {
            self.voices.remove(0);
        }
        self.voices.push(Voice { clip, position: 0.0, gain, outlasts, is_stopping: false });
    }

    pub(super) fn hush(&mut self, hush: Hush) {
        self.voices.iter_mut().for_each(|voice| voice.is_stopping |= hush != Hush::SceneEnded || !voice.outlasts);
    }

    /// Fills `out` with the next frames, at `rate` a second.
    pub(crate) fn mix(&mut self, out: &mut [[f32; 2]], rate: u32) {
        out.fill([0.0; 2]);
        self.voices.retain_mut(|voice| out.iter_mut().try_for_each(|frame| voice.add_to(frame, rate)).is_some());
        out.as_flattened_mut().iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0));
    }
}

impl Voice {
    /// Gives nothing once it is over.
    fn add_to(&mut self, frame: &mut [f32; 2], rate: u32) -> Option<()> {
        let [before, after] = self.clip.frames.get(self.position as usize..)?.first_chunk()?;
        for side in 0..2 {
            frame[side] += self.gain * (before[side] + (after[side] - before[side]) * self.position.fract() as f32);
        }
        self.position += f64::from(self.clip.rate) / f64::from(rate);
        self.gain -= if self.is_stopping { 1.0 / (RELEASE * rate as f32) } else { 0.0 };
        (self.gain > 0.0).then_some(())
    }
}
