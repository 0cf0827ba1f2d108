//! Times within a scene.

use intercut_sim::{TICKS_PER_SECOND, Tick, Ticks};

/// A time within a scene or a shot.
pub(crate) type Seconds = f64;

/// No time in a scene is longer than the longest scene.
pub(crate) const LONGEST: Seconds = 3600.0;

/// Times are whole milliseconds, so two that are closer than this are equal.
pub(crate) const INSTANT: Seconds = 1e-6;

/// A time as an author would write it.
pub(crate) fn shown(time: Seconds) -> String {
    format!("{} s", (time * 1000.0).round() / 1000.0)
}

/// How many entries have started by `time`.
pub(crate) fn started_by<T>(entries: &[T], time: Seconds, start: impl Fn(&T) -> Seconds) -> usize {
    entries.partition_point(|entry| start(entry) <= time + INSTANT)
}

/// The index of the last entry that has started by `time`.
pub(crate) fn current<T>(entries: &[T], time: Seconds, start: impl Fn(&T) -> Seconds) -> Option<usize> {
    started_by(entries, time, start).checked_sub(1)
}

/// A time rounded up to a whole millisecond.
pub(crate) fn whole_millis(time: Seconds) -> Seconds {
    ((time - INSTANT) * 1000.0).ceil().max(0.0) / 1000.0
}

/// A time of whole milliseconds, rounded up to ticks.
pub(crate) fn ticks(time: Seconds) -> Ticks {
    Ticks::from_millis((time * 1000.0).round() as u64)
}

pub(crate) fn seconds(ticks: Ticks) -> Seconds {
    f64::from(ticks.get()) / f64::from(TICKS_PER_SECOND)
}

/// The match's time as a tick begins.
pub(crate) fn time_of(tick: Tick) -> Seconds {
    seconds(tick - Tick::ZERO)
}
