//! One sound from one offset on. Bevy's own source panics on a damaged file, and loops back to the offset.

use std::io::Cursor;
use std::num::NonZero;
use std::time::Duration;

use bevy::prelude::*;
use intercut_present::Cue;
use rodio::buffer::SamplesBuffer;
use rodio::decoder::DecoderError;
use rodio::source::Empty;
use rodio::{Decoder, Source};

type Samples = Box<dyn Source + Send>;

#[derive(Clone)]
pub(super) enum Recording {
    Cue(Cue),
    File(String, AudioSource),
}

#[derive(Asset, TypePath)]
pub(super) struct Take {
    pub(super) recording: Recording,
    pub(super) from: Duration,
    pub(super) loops: bool,
}

impl Recording {
    fn open(&self) -> Result<Samples, DecoderError> {
        Ok(match self {
            Self::Cue(cue) => {
                let samples: Vec<f32> = (0..cue.sample_count()).flat_map(|index| cue.sample(index)).collect();
                let (channels, rate) = const { (NonZero::new(2).unwrap(), NonZero::new(Cue::SAMPLE_RATE).unwrap()) };
                Box::new(SamplesBuffer::new(channels, rate, samples))
            }
            Self::File(_, file) => {
                let decoder = Decoder::builder().with_byte_len(file.bytes.len() as u64).with_seekable(true);
                Box::new(decoder.with_data(Cursor::new(file.clone())).build()?)
            }
        })
    }
}

impl Take {
    fn open(&self) -> Result<Samples, DecoderError> {
        let mut first = self.recording.open()?;
        let length = first.total_duration().filter(|length| !length.is_zero());
        let from = match length {
            Some(length) if self.loops => Duration::from_secs_f64(self.from.as_secs_f64() % length.as_secs_f64()),
            Some(length) if self.from >= length => return Ok(Box::new(Empty::new())),
            _ => self.from,
        };
        if !from.is_zero() && first.try_seek(from).is_err() {
            first = Box::new(first.skip_duration(from));
        }
        if !self.loops {
            return Ok(first);
        }
        let again: Samples = Box::new(self.recording.open()?.repeat_infinite());
        Ok(Box::new(rodio::source::from_iter([first, again])))
    }
}

impl Decodable for Take {
    type Decoder = Samples;

    fn decoder(&self) -> Samples {
        self.open().unwrap_or_else(|error| {
            if let Recording::File(name, _) = &self.recording {
                warn!("the sound {name} stays silent: {error}. Is Bevy's feature for its format on?");
            }
            Box::new(Empty::new())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_enters_at_its_offset_and_goes_back_to_its_start_and_a_damaged_file_is_silent() {
        let take = |recording, millis, loops| Take { recording, from: Duration::from_millis(millis), loops }.decoder();
        let whole: Vec<f32> = take(Recording::Cue(Cue::Drum), 0, false).collect();
        let looped: Vec<f32> = take(Recording::Cue(Cue::Drum), 1800, true).take(whole.len()).collect();
        let start = looped.windows(500).position(|it| it == &whole[..500]).unwrap();
        assert!(start.abs_diff(whole.len() / 2) <= 4, "{start} of {}", whole.len());
        assert_eq!(take(Recording::Cue(Cue::Drum), 1800, false).count(), 0);
        let damaged = AudioSource { bytes: b"RIFF and no more".as_slice().into() };
        assert_eq!(take(Recording::File("a.wav".into(), damaged), 0, true).count(), 0);
    }
}
