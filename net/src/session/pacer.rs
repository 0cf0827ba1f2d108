//! The jitter buffer: when each tick is due on this machine.
//!
//! The relay seals tick n at n periods past its start, so a turn's arrival time less n periods is the same
//! for every turn, but for jitter. Ticks run at that offset plus enough to cover nearly all of the jitter.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::Tick;

/// How many arrivals are remembered, and how many in a hundred must be on time.
const WINDOW: usize = 200;
const PERCENTILE: usize = 97;
/// Jitter under so many seconds, half a frame at 60 Hz, is not seen and gets no buffer. Past it the buffer grows twice as
/// fast as the jitter, until it covers all but the slack.
const UNSEEN: f64 = 0.008;
const SLACK: f64 = 0.002;
/// The deepest buffer, in seconds. Past it, a stall now and then is better than the delay.
const DEEPEST: f64 = 0.5;
/// How much faster or slower than the relay the game runs while it moves to a new offset.
const STEERING: f64 = 0.04;
/// An offset that is wrong by more seconds than this is corrected at once.
const LEAP: f64 = 0.25;

/// All times are in seconds on the link's clock.
pub(super) struct Pacer {
    period: f64,
    samples: VecDeque<f64>,
    sorted: Vec<f64>,
    target: f64,
    offset: Option<f64>,
    steered_at: f64,
    /// The buffer's depth before the last restart, which stands in until there are samples enough.
    old_depth: f64,
    depth: f64,
}

impl Pacer {
    pub(super) fn new(period: Duration) -> Self {
        let period = period.as_secs_f64();
        Self {
            period,
            samples: VecDeque::new(),
            sorted: Vec::new(),
            target: 0.0,
            offset: None,
            steered_at: 0.0,
            old_depth: 0.0,
            depth: 0.0,
        }
    }

    /// The relay's clock has started afresh, after a pause or at a new speed.
    pub(super) fn restart(&mut self, period: Duration) {
        *self = Self { old_depth: self.depth, depth: self.depth, steered_at: self.steered_at, ..Self::new(period) };
    }

    pub(super) fn observe(&mut self, tick: Tick, arrived: Duration) {
        if self.samples.len() == WINDOW {
            self.samples.pop_front();
        }
        self.samples.push_back(arrived.as_secs_f64() - f64::from(tick.get()) * self.period);
        self.sorted.clear();
        self.sorted.extend(&self.samples);
        let earliest = self.sorted.iter().copied().fold(f64::INFINITY, f64::min);
        let rank = self.sorted.len() * PERCENTILE / 100;
        let least = if self.samples.len() < WINDOW / 5 { self.old_depth } else { 0.0 };
        let jitter = *self.sorted.select_nth_unstable_by(rank, f64::total_cmp).1 - earliest;
        self.depth = (2.0 * (jitter - UNSEEN)).min(jitter - SLACK).max(least).min(DEEPEST);
        self.target = earliest + self.depth;
        self.offset.get_or_insert(self.target);
    }

    pub(super) fn steer(&mut self, now: Duration) {
        let elapsed = (now.as_secs_f64() - std::mem::replace(&mut self.steered_at, now.as_secs_f64())).max(0.0);
        if let Some(offset) = &mut self.offset {
            let error = self.target - *offset;
            *offset += if error.abs() > LEAP { error } else { error.clamp(-STEERING * elapsed, STEERING * elapsed) };
        }
    }

    /// How long ago `tick` was due, in periods. It is negative for one that is not, and unknown until a live
    /// turn has arrived.
    pub(super) fn overdue(&self, tick: Tick, now: Duration) -> Option<f64> {
        Some((now.as_secs_f64() - self.offset?) / self.period - f64::from(tick.get()))
    }

    /// The real time that so many periods take.
    pub(super) fn time_of(&self, periods: f64) -> Duration {
        Duration::try_from_secs_f64(periods * self.period).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_jitter_that_shows_is_paid_for_with_delay() {
        let (period, next) = (Duration::from_millis(50), Tick::new(400));
        let delays = [0, 6, 10, 14, 40].map(|jitter| {
            let mut pacer = Pacer::new(period);
            for tick in 0..next.get() {
                let arrived = period * tick + Duration::from_millis(jitter) * (tick % 2);
                pacer.observe(Tick::new(tick), arrived);
                pacer.steer(arrived);
            }
            (pacer.overdue(next, period * next.get()).unwrap() * -50.0).round()
        });
        assert_eq!(delays, [0.0, 0.0, 4.0, 12.0, 38.0]);
    }
}
