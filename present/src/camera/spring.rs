//! Smoothing that steps once a tick.

use intercut_sim::TICKS_PER_SECOND;

use super::curve::Blendable;

/// The seconds in a tick.
pub(crate) const STEP: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Per second. After one second, a two-thousandth of a gap is left.
const STIFFNESS: f32 = 10.0;

/// A gap that closes as a critically damped spring does: as fast as it can without overshooting.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spring<T> {
    pub(crate) gap: T,
    /// Per second.
    pub(crate) rate: T,
}

impl<T: Blendable> Spring<T> {
    /// Its goal has moved by this much. It gives the gap after one tick, by the exact solution.
    pub(crate) fn step(&mut self, goal_moved: T) -> T {
        let (gap, decay) = (self.gap - goal_moved, (-STIFFNESS * STEP).exp());
        let push = (self.rate + gap * STIFFNESS) * STEP;
        self.gap = (gap + push) * decay;
        self.rate = (self.rate - push * STIFFNESS) * decay;
        self.gap
    }
}
