//! How fast a match runs.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use intercut_sim::TICKS_PER_SECOND;

use crate::bytes::{Malformed, Parsed, Reader};

/// Game time over real time, from 0.05 to 20.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Speed(u16);

/// Text that is not a speed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a speed is a number from 0.05 to 20")]
#[non_exhaustive]
pub struct ParseSpeedError;

impl Speed {
    /// 20 ticks a second.
    pub const NORMAL: Self = Self(100);
    /// 400 ticks a second.
    pub const FASTEST: Self = Self(2000);

    /// The speed that is this many hundredths of normal, if that is in range.
    pub fn from_percent(percent: u16) -> Option<Self> {
        (5..=Self::FASTEST.0).contains(&percent).then_some(Self(percent))
    }

    /// Hundredths of normal speed.
    pub fn percent(self) -> u16 {
        self.0
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Self::from_percent(reader.number()?).ok_or(Malformed("the speed is out of range"))
    }

    /// The real time from one tick to the next.
    pub fn period(self) -> Duration {
        Duration::from_secs(100) / (TICKS_PER_SECOND * u32::from(self.0))
    }
}

impl FromStr for Speed {
    type Err = ParseSpeedError;

    fn from_str(text: &str) -> Result<Self, ParseSpeedError> {
        let factor: f64 = text.parse().map_err(|_| ParseSpeedError)?;
        Self::from_percent((factor * 100.0).round() as u16).ok_or(ParseSpeedError)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x", f64::from(self.0) / 100.0)
    }
}
