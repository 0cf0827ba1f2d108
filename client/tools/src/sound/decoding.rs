//! A sound file as stereo frames, a packet at a time.

use std::error::Error;
use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use kira::Frame;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_OPUS, CODEC_ID_VORBIS};
use symphonia::core::errors::Error as FormatError;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::downmix::Downmix;
use super::opus::Opus;
use super::vorbis::Vorbis;

pub(super) type Failure = Box<dyn Error + Send + Sync>;

const RATES: std::ops::RangeInclusive<u32> = 1000..=768_000;

pub(super) struct SoundFile {
    format: Box<dyn FormatReader>,
    track: u32,
    codec: Codec,
    /// Frames a second.
    pub(super) rate: u32,
    /// What the codec gives before this frame is left out.
    starts_at: u64,
    samples: Vec<f32>,
}

enum Codec {
    Opus(Opus),
    Vorbis(Box<Vorbis>),
    Other(Box<dyn AudioDecoder>),
}

impl SoundFile {
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        Self::read(path).map_err(|error| format!("it cannot be played as WAV, FLAC, MP3, Vorbis or Opus: {error}"))
    }

    fn read(path: &Path) -> Result<Self, Failure> {
        let stream = MediaSourceStream::new(Box::new(File::open(path)?), Default::default());
        let probe = symphonia::default::get_probe();
        let format = probe.probe(&Default::default(), stream, Default::default(), Default::default())?;
        let track = format.default_track(TrackType::Audio).ok_or("it has no sound")?;
        let parameters = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or("its codec is unknown")?;
        let rate =
            parameters.sample_rate.filter(|rate| RATES.contains(rate)).ok_or("its sample rate makes no sense")?;
        let headers = parameters.extra_data.as_deref().unwrap_or_default();
        let codec = match parameters.codec {
            CODEC_ID_OPUS => Codec::Opus(Opus::new(headers)?),
            CODEC_ID_VORBIS => Codec::Vorbis(Box::new(Vorbis::new(headers)?)),
            _ => Codec::Other(symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?),
        };
        Ok(Self { track: track.id, format, codec, rate, starts_at: 0, samples: Vec::new() })
    }

    /// How many frames it has. A header's count is a guess for some files, so this goes through the packets.
    pub(super) fn length(mut self) -> Result<u64, Failure> {
        let mut last = None;
        while let Some(packet) = self.next_packet()? {
            last = Some(packet);
        }
        let Some(last) = last else { return Ok(0) };
        // The last packet of a file from a pipe claims to be whole. Other codecs cannot decode one packet alone.
        let decoded = self.decode(&last).map_or(0, |frames| frames.len() as u64);
        let missing = if decoded == 0 { 0 } else { last.dur.get().saturating_sub(decoded) };
        Ok(self.end_of(&last).saturating_sub(missing))
    }

    /// Makes a file that has just been opened start at a frame. It says whether the file reaches that far.
    pub(super) fn start_at(&mut self, frame: u64) -> bool {
        self.starts_at = frame;
        // A codec needs some packets to settle.
        let Some(before) = frame.checked_sub(u64::from(self.rate / 4)) else { return true };
        let to = SeekTo::Timestamp { ts: Timestamp::new(before as i64), track_id: self.track };
        self.format.seek(SeekMode::Accurate, to).is_ok()
    }

    /// The next frames, or none at its end.
    pub(super) fn next(&mut self) -> Result<Option<Vec<Frame>>, Failure> {
        while let Some(packet) = self.next_packet()? {
            let mut frames = self.decode(&packet)?;
            let wanted = self.end_of(&packet).saturating_sub(self.starts_at);
            frames.drain(..frames.len().saturating_sub(wanted as usize));
            if !frames.is_empty() {
                return Ok(Some(frames));
            }
        }
        Ok(None)
    }

    fn decode(&mut self, packet: &Packet) -> Result<Vec<Frame>, Failure> {
        let mut frames = match &mut self.codec {
            Codec::Opus(opus) => opus.decode(&packet.data)?,
            Codec::Vorbis(vorbis) => vorbis.decode(&packet.data)?,
            Codec::Other(decoder) => {
                // These trim for themselves.
                let decoded = decoder.decode(packet)?;
                decoded.copy_to_vec_interleaved(&mut self.samples);
                return Ok(Downmix::of(decoded.spec().channels()).apply(&self.samples));
            }
        };
        frames.truncate(frames.len().saturating_sub(packet.trim_end.get() as usize));
        Ok(frames)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, Failure> {
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => {}
                // A file that was written to a pipe claims to be longer than it is.
                Err(FormatError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
                packet => return Ok(packet?),
            }
        }
    }

    /// How many of the file's frames there are up to the end of a packet.
    fn end_of(&self, packet: &Packet) -> u64 {
        let lead_in = if let Codec::Opus(opus) = &self.codec { opus.pre_skip } else { 0 };
        let end = packet.pts.saturating_add(packet.trim_start).saturating_add(packet.dur);
        (end.get().max(0) as u64).saturating_sub(lead_in)
    }
}
