//! A screen's signals: the moments that it has played across since its last frame, and the spans that are on.

use std::ops::Range;
use std::sync::Arc;

use super::Now;
use super::set::Set;
use super::viewing::Viewing;
use crate::entry_id::Track;
use crate::limits::MAX_ENTRIES;
use crate::scene::SignalEntry;
use crate::time::{INSTANT, Seconds, started_by};
use crate::{Scene, Scenes, Signal};

/// A screen that takes no frames for scene after scene keeps the latest so many.
const MOST_PENDING: usize = 2 * MAX_ENTRIES;

pub(super) struct Signals {
    /// The moments that no frame has had yet, each with the match's time at it.
    pending: Vec<(Signal, Seconds)>,
    /// Those of the last frame.
    pub(super) moments: Vec<Signal>,
    pub(super) spans: Vec<Signal>,
}

impl Signals {
    /// One frame may have the last moments of a scene and the first of the next.
    pub(super) fn new(scenes: &Scenes) -> Self {
        let moments = 2 * scenes.iter().map(|scene| scene.moments.len()).max().unwrap_or(0);
        let spans = scenes.iter().map(|scene| scene.spans.len()).max().unwrap_or(0);
        Self {
            pending: Vec::with_capacity(moments),
            moments: Vec::with_capacity(moments),
            spans: Vec::with_capacity(spans),
        }
    }

    pub(super) fn forget(&mut self) {
        self.pending.clear();
    }

    /// Takes the moments after the first of these times, up to and with the second. `match_time` gives that of each.
    pub(super) fn cross(
        &mut self,
        viewing: &Viewing,
        scene: &Scene,
        times: Range<Seconds>,
        set: &mut Set,
        now: Now<'_>,
        match_time: impl Fn(Seconds) -> Seconds,
    ) {
        let [from, to] = [times.start, times.end].map(|time| started_by(&scene.moments, time, |entry| entry.at));
        for entry in scene.moments.get(from..to).unwrap_or_default() {
            self.pending.push((signal(entry, viewing, scene, set, now), match_time(entry.at)));
        }
        if self.pending.len() > MOST_PENDING {
            self.pending.drain(..self.pending.len() - MOST_PENDING);
        }
    }

    /// Makes the lists of a frame, on which this is the scene.
    pub(super) fn list(&mut self, shown: Option<(&Viewing, &Scene)>, set: &mut Set, now: Now<'_>) {
        self.moments.clear();
        if !self.pending.is_empty() {
            let timed = |(signal, at): (Signal, Seconds)| Signal { time: now.match_time() - at, ..signal };
            self.moments.extend(self.pending.drain(..).map(timed));
        }
        self.spans.clear();
        let Some((viewing, scene)) = shown else { return };
        let time = viewing.place.line_time;
        for entry in &scene.spans[..started_by(&scene.spans, time, |entry| entry.at)] {
            if entry.until.is_some_and(|until| time + INSTANT < until) {
                self.spans.push(Signal { time: time - entry.at, ..signal(entry, viewing, scene, set, now) });
            }
        }
    }
}

fn signal(entry: &Arc<SignalEntry>, viewing: &Viewing, scene: &Scene, set: &mut Set, now: Now<'_>) -> Signal {
    let place = entry.on.and_then(|on| set.feet_of(on, viewing, scene, now));
    Signal { id: viewing.ids.of(Track::Signals, entry.index), entry: entry.clone(), place, time: 0.0 }
}
