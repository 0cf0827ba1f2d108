//! One sound from some offset on, as the mixer's decoding thread reads it.
//!
//! To the mixer it has no end and starts at 0. So loops, files of unknown length and slow seeks are all dealt with
//! here, off the thread that draws.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use intercut_present::Cue;
use kira::Frame;
use kira::sound::streaming::Decoder;

use super::decoding::{Failure, SoundFile};
use crate::assets::AssetFolder;

/// The most frames that are handed over at once.
const CHUNK: usize = 1024;

pub(super) struct Stream {
    source: Source,
    rate: u32,
    loops: bool,
    /// The frame that it has yet to start at.
    origin: Option<u64>,
    decoded: Vec<Frame>,
    /// How many frames it has handed over, and whether any came since it last started again.
    handed: u64,
    has_sounded: bool,
    progress: Arc<Progress>,
}

enum Source {
    /// With its next frame.
    Cue(Cue, u64),
    File {
        file: Box<SoundFile>,
        path: PathBuf,
        name: String,
        assets: AssetFolder,
    },
}

/// Both count frames from the stream's own start.
pub(super) struct Progress {
    /// How many the mixer has taken in.
    pub(super) buffered: AtomicU64,
    /// Where the sound is over and silence follows. It is `u64::MAX` until that is known.
    pub(super) end: AtomicU64,
}

impl Stream {
    pub(super) fn of_cue(cue: Cue) -> Self {
        Self::new(Source::Cue(cue, 0), Cue::SAMPLE_RATE)
    }

    /// A file that cannot be had gets one notice.
    pub(super) fn of_file(name: &str, assets: &AssetFolder) -> Option<Self> {
        let opened = assets.find(name).and_then(|path| Ok((Box::new(SoundFile::open(&path)?), path)));
        let (file, path) =
            opened.map_err(|why| assets.tell(name, &format!("the sound {name} stays silent: {why}"))).ok()?;
        let rate = file.rate;
        Some(Self::new(Source::File { file, path, name: name.into(), assets: assets.clone() }, rate))
    }

    fn new(source: Source, rate: u32) -> Self {
        let progress = Arc::new(Progress { buffered: 0.into(), end: u64::MAX.into() });
        Self { source, rate, loops: false, origin: None, decoded: Vec::new(), handed: 0, has_sounded: false, progress }
    }

    pub(super) fn starting_at(mut self, seconds: f64, loops: bool) -> Self {
        self.origin = Some((seconds * f64::from(self.rate)).round() as u64);
        self.loops = loops;
        self
    }

    pub(super) fn progress(&self) -> Arc<Progress> {
        self.progress.clone()
    }

    fn next(&mut self) -> Result<Option<Vec<Frame>>, Failure> {
        let origin = self.origin.take();
        let is_within = origin.is_none_or(|origin| self.source.start_at(origin));
        let frames = if is_within { self.source.next()? } else { None };
        if frames.is_some() || !self.loops {
            self.has_sounded = true;
            return Ok(frames);
        }
        // A loop that has come to its end starts again. One that was to start past its end has gone round before.
        let start = match origin {
            Some(origin) => origin.checked_rem(self.source.length()?),
            None => std::mem::take(&mut self.has_sounded).then_some(0),
        };
        let Some(start) = start else { return Ok(None) };
        self.source.rewind()?;
        self.source.start_at(start);
        self.next()
    }
}

pub(super) fn cue_frame(cue: Cue, index: usize) -> Frame {
    let [left, right] = cue.sample(index);
    Frame::new(left, right)
}

impl Source {
    fn start_at(&mut self, frame: u64) -> bool {
        match self {
            Self::Cue(_, next) => {
                *next = frame;
                true
            }
            Self::File { file, .. } => file.start_at(frame),
        }
    }

    fn next(&mut self) -> Result<Option<Vec<Frame>>, Failure> {
        match self {
            Self::Cue(cue, next) => {
                let frames = *next..(cue.sample_count() as u64).min(next.saturating_add(CHUNK as u64));
                *next = frames.end;
                Ok((!frames.is_empty()).then(|| frames.map(|index| cue_frame(*cue, index as usize)).collect()))
            }
            Self::File { file, .. } => file.next(),
        }
    }

    fn length(&self) -> Result<u64, Failure> {
        match self {
            Self::Cue(cue, _) => Ok(cue.sample_count() as u64),
            Self::File { path, .. } => SoundFile::open(path)?.length(),
        }
    }

    fn rewind(&mut self) -> Result<(), Failure> {
        if let Self::File { file, path, .. } = self {
            **file = SoundFile::open(path)?;
        }
        Ok(())
    }
}

impl Decoder for Stream {
    type Error = Infallible;

    fn sample_rate(&self) -> u32 {
        self.rate
    }

    fn num_frames(&self) -> usize {
        usize::MAX / 2
    }

    fn decode(&mut self) -> Result<Vec<Frame>, Infallible> {
        // It is asked for more only once all that it gave before is in the mixer's buffer.
        self.progress.buffered.store(self.handed, Ordering::Release);
        if self.decoded.is_empty() && self.progress.end.load(Ordering::Relaxed) == u64::MAX {
            let frames = self.next().unwrap_or_else(|error| {
                if let Source::File { name, assets, .. } = &self.source {
                    assets.tell(name, &format!("the sound {name} stops short, since it is damaged: {error}"));
                }
                None
            });
            match frames {
                Some(frames) => self.decoded = frames,
                None => self.progress.end.store(self.handed, Ordering::Release),
            }
        }
        let chunk: Vec<_> = match self.decoded.len() {
            0 => vec![Frame::ZERO; CHUNK],
            count => self.decoded.drain(..count.min(CHUNK)).collect(),
        };
        self.handed += chunk.len() as u64;
        Ok(chunk)
    }

    fn seek(&mut self, _: usize) -> Result<usize, Infallible> {
        Ok(0)
    }
}

impl Drop for Stream {
    /// Nobody must wait for a thread that has ended.
    fn drop(&mut self) {
        self.progress.buffered.store(u64::MAX, Ordering::Release);
    }
}
