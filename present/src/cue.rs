//! The built-in sounds.

use std::f32::consts::TAU;

use intercut_sim::Rng;

use crate::Cue;
use crate::camera::curve::smooth;

impl Cue {
    /// How many samples make a second of it.
    pub const SAMPLE_RATE: u32 = 48_000;

    /// How many samples it has.
    pub fn sample_count(self) -> usize {
        (self.recipe().0 * Self::SAMPLE_RATE as f32) as usize
    }

    /// One sample for the left and one for the right, from -1 to 1.
    pub fn sample(self, index: usize) -> [f32; 2] {
        let ((seconds, sample), time) = (self.recipe(), index as f32 / Self::SAMPLE_RATE as f32);
        let (direct, fade) = (sample(time), smooth((seconds - time) / 0.1));
        // A quiet echo, later on one side than on the other, puts it out of doors.
        [0.11, 0.17].map(|delay| (direct + 0.2 * sample((time - delay).max(0.0))) * fade)
    }

    /// Its seconds, and its sample at a time.
    fn recipe(self) -> (f32, fn(f32) -> f32) {
        match self {
            Self::Horn => (2.4, horn),
            Self::Drum => (1.2, drum),
            Self::Chime => (2.2, chime),
        }
    }
}

/// Two notes, a fifth apart, which grow brighter as they swell.
fn horn(time: f32) -> f32 {
    let note = |pitch: f32, start: f32, length: f32| {
        let time = time - start;
        let swell = smooth(time / 0.09) * smooth((length - time) / 0.3);
        let phase = TAU * pitch * (time + 0.002 * (-time.max(0.0) * 20.0).exp()) + 0.12 * (TAU * 5.0 * time).sin();
        swell * (1..=9).map(|partial| (phase * partial as f32).sin() * (0.35 + 0.35 * swell).powi(partial)).sum::<f32>()
    };
    0.25 * (note(147.0, 0.0, 0.75) + note(220.0, 0.5, 1.6))
}

/// A skin whose pitch falls as it rings, and the slap of the stick.
fn drum(time: f32) -> f32 {
    let phase = TAU * (58.0 * time + 3.2 * (1.0 - (-time * 22.0).exp()));
    let noise = (Rng::new(((time * 6000.0) as u64) << 32).next_u64() >> 40) as f32 / (1 << 24) as f32;
    let slap = (noise - 0.5) * (-time * 60.0).exp();
    smooth(time / 0.002)
        * (0.55 * phase.sin() * (-time * 5.0).exp() + 0.15 * (phase * 1.6).sin() * (-time * 11.0).exp() + 0.3 * slap)
}

/// The partials of a struck bar.
fn chime(time: f32) -> f32 {
    let partials = [(1.0, 0.3, 2.2), (2.76, 0.14, 4.0), (5.4, 0.06, 7.0), (8.93, 0.03, 11.0)];
    smooth(time / 0.002)
        * partials
            .into_iter()
            .map(|(ratio, level, decay)| level * (TAU * 784.0 * ratio * time).sin() * (-decay * time).exp())
            .sum::<f32>()
}
