//! The simulation's only clock.

use core::fmt;
use core::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// How many ticks make one second of game time.
pub const TICKS_PER_SECOND: u32 = 20;

const MILLIS_PER_TICK: u64 = 1000 / TICKS_PER_SECOND as u64;

/// A moment in a match. Tick 0 is the first one stepped. Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tick(u32);

impl Tick {
    /// The first tick.
    pub const ZERO: Self = Self(0);

    /// The tick with this number.
    pub const fn new(number: u32) -> Self {
        Self(number)
    }

    /// This tick's number.
    pub const fn get(self) -> u32 {
        self.0
    }

    /// The tick after this one.
    pub const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// The tick before this one, unless this is the first.
    pub fn previous(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }
}

/// A length of game time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ticks(u32);

impl Ticks {
    /// No time.
    pub const ZERO: Self = Self(0);

    /// This many ticks.
    pub const fn new(count: u32) -> Self {
        Self(count)
    }

    /// Rounds up to whole ticks: 150 ms is 3 ticks and 10 ms is 1.
    pub fn from_millis(millis: u64) -> Self {
        Self(u32::try_from(millis.div_ceil(MILLIS_PER_TICK)).unwrap_or(u32::MAX))
    }

    /// The number of ticks.
    pub const fn get(self) -> u32 {
        self.0
    }
}

impl Add<Ticks> for Tick {
    type Output = Tick;

    fn add(self, length: Ticks) -> Tick {
        Tick(self.0.saturating_add(length.0))
    }
}

impl Sub for Tick {
    type Output = Ticks;

    fn sub(self, earlier: Tick) -> Ticks {
        Ticks(self.0.saturating_sub(earlier.0))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Ticks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
