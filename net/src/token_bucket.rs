//! A token bucket.

use std::time::Duration;

/// So much a second, in bursts of up to so much. It is kept as the time until which it is spent.
#[derive(Clone, Copy, Debug)]
pub struct TokenBucket {
    each: Duration,
    burst: Duration,
    spent_until: Duration,
}

impl TokenBucket {
    /// A full one, which gains a unit in `each` and holds `burst` of them.
    pub fn new(each: Duration, burst: u32) -> Self {
        Self { each, burst: each.saturating_mul(burst), spent_until: Duration::ZERO }
    }

    /// Takes so many units, if it has them.
    pub fn spend(&mut self, now: Duration, units: usize) -> bool {
        self.spend_within(self.burst, now, units)
    }

    /// The same, but it may go a whole burst into debt.
    pub(crate) fn borrow(&mut self, now: Duration, units: usize) -> bool {
        self.spend_within(2 * self.burst, now, units)
    }

    /// When it will have one unit.
    pub(crate) fn ready_at(&self) -> Duration {
        (self.spent_until + self.each).saturating_sub(self.burst)
    }

    /// Whether it is full again.
    pub fn is_full(&self, now: Duration) -> bool {
        self.spent_until <= now
    }

    fn spend_within(&mut self, reach: Duration, now: Duration, units: usize) -> bool {
        let until =
            self.spent_until.max(now).saturating_add(self.each.saturating_mul(units.try_into().unwrap_or(u32::MAX)));
        let has_enough = until <= now + reach;
        self.spent_until = if has_enough { until } else { self.spent_until };
        has_enough
    }
}
