//! When a shot may cut by itself. It never leaves a piece of itself that is under a second long.

use intercut_sim::TICKS_PER_SECOND;

use super::Moment;
use super::shot::Shot;
use crate::time::{INSTANT, Seconds};

/// In ticks.
pub(super) const SHORTEST_SHOT: u32 = TICKS_PER_SECOND;

/// One shot's clock for cutting, as of a tick's start.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Timing {
    /// The first tick that lies wholly after its last cut.
    cut_on: u32,
    /// The whole ticks since then, and those that are left of the shot.
    pub(super) age: u32,
    left: u32,
    pub(super) may_cut: bool,
}

impl Timing {
    pub(super) fn start(shot: &Shot, moment: &Moment<'_>) -> Self {
        Self { cut_on: moment.ticks + u32::from(shot.at > moment.tick_span[0] + INSTANT), ..Self::default() }
    }

    /// A shot that is being blended from or into has no cuts.
    pub(super) fn advance(&mut self, shot: &Shot, is_current: bool, moment: &Moment<'_>) {
        let [from, to] = moment.tick_span;
        // While a reader holds the scene, no end is in sight.
        let left: Seconds = if from == to { f64::INFINITY } else { shot.at + shot.length - from };
        self.left = (left * f64::from(TICKS_PER_SECOND) + 1e-3) as u32;
        self.age = moment.ticks.saturating_sub(self.cut_on);
        let has_arrived = from + INSTANT >= shot.at + shot.blend;
        self.may_cut = is_current && has_arrived && self.age.min(self.left) >= SHORTEST_SHOT;
    }

    pub(super) fn note_cut(&mut self, moment: &Moment<'_>) {
        *self = Self { cut_on: moment.ticks, age: 0, may_cut: false, ..*self };
    }

    /// The ticks for which what is chosen now must serve, since no cut can come in them.
    pub(super) fn commitment(&self) -> u32 {
        if self.left <= 2 * SHORTEST_SHOT { self.left + 1 } else { SHORTEST_SHOT + 2 }
    }

    /// Whether this is the last tick on which it may cut.
    pub(super) fn is_last_chance(&self) -> bool {
        self.left == SHORTEST_SHOT
    }
}
