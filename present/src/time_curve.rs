//! Ways to re-time a stretch of film. None changes its length, and none is ever applied to a live match.

use std::f64::consts::TAU;
use std::time::Duration;

/// How a [`TimeCurve`] spends its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pacing {
    /// As it is.
    Linear,
    /// Frozen for the amount's share of the length, and then faster.
    Hold,
    /// Slow first and then fast, smoothly.
    Ramp,
    /// A hold in every step.
    Stutter,
    /// Backward for the amount's share of the length, and then faster.
    Reverse,
}

impl Pacing {
    /// Each with the name that files and flags use.
    pub const NAMED: &'static [(&'static str, Self)] = &[
        ("linear", Self::Linear),
        ("hold", Self::Hold),
        ("ramp", Self::Ramp),
        ("stutter", Self::Stutter),
        ("reverse", Self::Reverse),
    ];
}

/// Maps the time in a stretch to the time in its source. It starts at 0 and ends at the stretch's length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeCurve {
    pacing: Pacing,
    amount: f64,
    step: f64,
}

impl Default for TimeCurve {
    fn default() -> Self {
        Self { pacing: Pacing::Linear, amount: 0.0, step: 0.5 }
    }
}

impl TimeCurve {
    /// The greatest amount. At 1, a hold would have no time left to catch up in.
    pub const MAX_AMOUNT: f64 = 0.9;
    /// The amount of a curve that names none.
    pub const USUAL_AMOUNT: f64 = 0.5;

    /// A curve, unless the amount is outside 0 to [`MAX_AMOUNT`](Self::MAX_AMOUNT).
    pub fn new(pacing: Pacing, amount: f64) -> Option<Self> {
        (0.0..=Self::MAX_AMOUNT).contains(&amount).then(|| Self { pacing, amount, ..Self::default() })
    }

    /// Sets a stutter's step, which is otherwise half a second. It is adjusted so that a whole number of steps fit.
    #[must_use]
    pub fn with_step(self, step: Duration) -> Self {
        Self { step: step.as_secs_f64().max(0.001), ..self }
    }

    /// The source's time, `time` seconds into a stretch of `length`. It is negative while a reverse runs back, which
    /// it does for at most `rewindable` seconds. Past the end, time runs as usual.
    pub fn source_time(&self, time: f64, length: f64, rewindable: f64) -> f64 {
        let amount = self.amount;
        let held = |time: f64, length: f64| ((time - amount * length) / (1.0 - amount)).max(0.0);
        match self.pacing {
            _ if !(0.0..length).contains(&time) => time,
            Pacing::Linear => time,
            Pacing::Hold => held(time, length),
            Pacing::Ramp => time - amount * length / TAU * (1.0 - (TAU * time / length).cos()),
            Pacing::Stutter => {
                let step = length / (length / self.step).round().max(1.0);
                time - time % step + held(time % step, step)
            }
            Pacing::Reverse => {
                let back = (amount * length).min(rewindable).max(0.0);
                if time < back { -time } else { (time - back) * (length + back) / (length - back) - back }
            }
        }
    }
}
