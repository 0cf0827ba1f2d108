//! The built-in sounds.

use std::f32::consts::TAU;

use intercut_present::Cue;
use kira::Frame;

use crate::picture::{ease, scatter};

pub(super) const RATE: u32 = 48_000;

/// Its seconds, and its sample at a time.
fn recipe(cue: Cue) -> (f32, fn(f32) -> f32) {
    match cue {
        Cue::Horn => (2.4, horn),
        Cue::Drum => (1.2, drum),
        _ => (2.2, chime),
    }
}

/// In frames.
pub(super) fn length(cue: Cue) -> u64 {
    (recipe(cue).0 * RATE as f32) as u64
}

pub(super) fn frame(cue: Cue, index: u64) -> Frame {
    let ((seconds, sample), time) = (recipe(cue), index as f32 / RATE as f32);
    // A quiet echo, later on one side than on the other, puts it out of doors.
    let [left, right] = [0.11, 0.17].map(|delay| 0.2 * sample((time - delay).max(0.0)));
    (Frame::from_mono(sample(time)) + Frame::new(left, right)) * ease((seconds - time) / 0.1)
}

/// Two notes, a fifth apart, which grow brighter as they swell.
fn horn(time: f32) -> f32 {
    let note = |pitch: f32, start: f32, length: f32| {
        let time = time - start;
        let swell = ease(time / 0.09) * ease((length - time) / 0.3);
        let phase = TAU * pitch * (time + 0.002 * (-time.max(0.0) * 20.0).exp()) + 0.12 * (TAU * 5.0 * time).sin();
        swell * (1..=9).map(|partial| (phase * partial as f32).sin() * (0.35 + 0.35 * swell).powi(partial)).sum::<f32>()
    };
    0.25 * (note(147.0, 0.0, 0.75) + note(220.0, 0.5, 1.6))
}

/// A skin whose pitch falls as it rings, and the slap of the stick.
fn drum(time: f32) -> f32 {
    let phase = TAU * (58.0 * time + 3.2 * (1.0 - (-time * 22.0).exp()));
    let slap = (scatter((time * 6000.0) as i32, 0) - 0.5) * (-time * 60.0).exp();
    ease(time / 0.002)
        * (0.55 * phase.sin() * (-time * 5.0).exp() + 0.15 * (phase * 1.6).sin() * (-time * 11.0).exp() + 0.3 * slap)
}

/// The partials of a struck bar.
fn chime(time: f32) -> f32 {
    let partials = [(1.0, 0.3, 2.2), (2.76, 0.14, 4.0), (5.4, 0.06, 7.0), (8.93, 0.03, 11.0)];
    ease(time / 0.002)
        * partials
            .into_iter()
            .map(|(ratio, level, decay)| level * (TAU * 784.0 * ratio * time).sin() * (-decay * time).exp())
            .sum::<f32>()
}
