//! One sound that kira is playing, kept to the offset that frames give it.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use intercut_present::{Bus, Sounding};
use kira::sound::streaming::{Decoder, StreamingSoundData, StreamingSoundHandle};
use kira::{AudioManager, Decibels, Panning, Tween};

use super::mixer::Handover;
use super::stream::{Progress, Stream};
use crate::loudness::Level;

/// A sound that is noticed within this many seconds of its start is played whole, and so a little late.
const KEEPS_ITS_ATTACK: f64 = 0.12;
/// A sound starts afresh when it is this many seconds out, or has been the second many out for a while.
const LEAP: f64 = 0.5;
const DRIFT: f64 = 0.04;
const PATIENCE: Duration = Duration::from_millis(750);
/// Less than that is made up by changing its rate by this share at most, which nobody hears.
const NUDGE: f64 = 0.002;
/// Half of what kira's buffer holds.
const BUFFERED_FRAMES: u64 = 8192;

/// It dies away when it is dropped.
pub(super) struct Voice {
    handle: StreamingSoundHandle<Infallible>,
    progress: Arc<Progress>,
    frames_a_second: f64,
    pub(super) is_effect: bool,
    /// The offset that it started from, and how late that was.
    origin: f64,
    lateness: f64,
    level: Level,
    rate: f32,
    adrift_since: Option<Instant>,
}

fn over(millis: u64) -> Tween {
    Tween { duration: Duration::from_millis(millis), ..Tween::default() }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

/// The offset to mix now, so that the right one is heard once it has come through the device.
fn due(sounding: &Sounding, latency: Option<Duration>) -> f64 {
    sounding.offset().as_secs_f64() + latency.unwrap_or_default().as_secs_f64() * f64::from(sounding.rate())
}

impl Voice {
    pub(super) fn start(
        manager: &mut AudioManager<Handover>,
        stream: Stream,
        sounding: &Sounding,
        level: Level,
        latency: Option<Duration>,
    ) -> Option<Self> {
        let is_opening = sounding.offset().as_secs_f64() < KEEPS_ITS_ATTACK;
        let origin = if is_opening { 0.0 } else { due(sounding, latency) };
        let (progress, frames_a_second) = (stream.progress(), stream.sample_rate().into());
        let sound = StreamingSoundData::from_decoder(stream.starting_at(origin, sounding.loops()))
            .volume(decibels(level.gain))
            .panning(Panning(level.pan))
            .playback_rate(f64::from(sounding.rate()))
            .fade_in_tween((!is_opening).then(|| over(10)));
        Some(Self {
            handle: manager.play(sound).ok()?,
            progress,
            frames_a_second,
            is_effect: sounding.bus() == Bus::Effects,
            origin,
            lateness: due(sounding, latency) - origin,
            level,
            rate: sounding.rate(),
            adrift_since: None,
        })
    }

    /// Says whether it is still in step. If not, start another.
    pub(super) fn follow(&mut self, sounding: &Sounding, level: Level, latency: Option<Duration>) -> bool {
        if std::mem::replace(&mut self.level, level) != level {
            self.handle.set_volume(decibels(level.gain), over(25));
            self.handle.set_panning(Panning(level.pan), over(25));
        }
        if latency.is_none() {
            return true;
        }
        let behind = due(sounding, latency) - self.lateness - (self.origin + self.handle.position());
        let nudge = (behind / DRIFT).clamp(-1.0, 1.0) * NUDGE;
        self.handle.set_playback_rate(f64::from(sounding.rate()) * (1.0 + nudge), over(25));
        let seconds_out = behind.abs() / f64::from(sounding.rate().max(1.0));
        self.adrift_since = (seconds_out > DRIFT).then(|| self.adrift_since.unwrap_or_else(Instant::now));
        let has_drifted = self.adrift_since.is_some_and(|since| since.elapsed() > PATIENCE);
        self.rate == sounding.rate() && seconds_out < LEAP && !has_drifted
    }

    /// The offset at which it came to the end of its file, once it has.
    pub(super) fn ended_at(&self) -> Option<f64> {
        let end = self.progress.end.load(Ordering::Acquire) as f64 / self.frames_a_second;
        (self.handle.position() >= end).then_some(self.origin + end)
    }

    pub(super) fn wait_for_decoder(&self) {
        let needed = (self.handle.position() * self.frames_a_second) as u64 + BUFFERED_FRAMES;
        while self.progress.buffered.load(Ordering::Acquire) < needed {
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.handle.stop(over(40));
    }
}
