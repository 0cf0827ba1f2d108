//! How loud a sound is along its length, for drawing.

use std::path::Path;

use intercut_present::Cue;
use kira::Frame;

use super::decoding::SoundFile;
use super::stream::cue_frame;

const PEAKS_A_SECOND: u32 = 200;
/// No scene shows more of a sound, in seconds.
const LONGEST: usize = 3600;

pub(crate) struct Waveform {
    peaks: Vec<f32>,
    frames: u64,
    rate: u32,
}

impl Waveform {
    pub(crate) fn of_cue(cue: Cue) -> Self {
        let mut waveform = Self { peaks: Vec::new(), frames: 0, rate: Cue::SAMPLE_RATE };
        waveform.extend((0..cue.sample_count()).map(|index| cue_frame(cue, index)));
        waveform
    }

    /// A damaged file has as much as can be decoded.
    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        let mut file = SoundFile::open(path).ok()?;
        let mut waveform = Self { peaks: Vec::new(), frames: 0, rate: file.rate };
        while let Some(frames) =
            file.next().ok().flatten().filter(|_| waveform.peaks.len() < LONGEST * PEAKS_A_SECOND as usize)
        {
            waveform.extend(frames.into_iter());
        }
        Some(waveform).filter(|waveform| waveform.frames > 0)
    }

    fn extend(&mut self, frames: impl Iterator<Item = Frame>) {
        for frame in frames {
            let index = (self.frames * u64::from(PEAKS_A_SECOND) / u64::from(self.rate)) as usize;
            self.peaks.resize(index + 1, 0.0);
            self.peaks[index] = self.peaks[index].max(frame.left.abs()).max(frame.right.abs());
            self.frames += 1;
        }
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }

    /// The loudest from one time to another.
    pub(crate) fn peak(&self, from: f64, to: f64) -> f32 {
        let [from, to] = [from, to].map(|time| (time * f64::from(PEAKS_A_SECOND)) as usize);
        self.peaks.iter().take(to + 1).skip(from).copied().fold(0.0, f32::max)
    }
}
