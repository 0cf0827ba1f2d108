//! Samples, and what is printed of them.

use std::fmt;
use std::time::Duration;

/// Sorted. It shows as its median and its range.
pub(crate) struct Spread(Vec<f64>);

impl FromIterator<f64> for Spread {
    fn from_iter<I: IntoIterator<Item = f64>>(samples: I) -> Self {
        let mut samples: Vec<_> = samples.into_iter().collect();
        assert!(!samples.is_empty(), "nothing was measured");
        samples.sort_by(f64::total_cmp);
        Self(samples)
    }
}

impl Spread {
    pub(crate) fn percentile(&self, percent: usize) -> f64 {
        self.0[(self.0.len() * percent / 100).min(self.0.len() - 1)]
    }

    pub(crate) fn median(&self) -> f64 {
        self.percentile(50)
    }

    pub(crate) fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }
}

impl fmt::Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (places, [least, median, most]) = (f.precision().unwrap_or(2), [0, 50, 100].map(|it| self.percentile(it)));
        write!(f, "{median:.places$} ({least:.places$} to {most:.places$})")
    }
}

pub(crate) fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

pub(crate) fn verdict(holds: bool) -> &'static str {
    if holds { "holds" } else { "MISSED" }
}

/// The time of all cores since the machine started, in the kernel's own unit.
pub(crate) struct MachineTime {
    pub(crate) all: f64,
    /// What a host gave to others while this virtual machine had work. It shows as jitter on every link.
    pub(crate) stolen: f64,
}

pub(crate) fn machine_time() -> MachineTime {
    let stat = std::fs::read_to_string("/proc/stat").unwrap();
    let times: Vec<f64> = stat.split_whitespace().skip(1).take(8).map(|time| time.parse().unwrap()).collect();
    MachineTime { all: times.iter().sum(), stolen: times[7] }
}

/// A field of `/proc/PROCESS/status`, in KiB.
pub(crate) fn memory(process: &str, field: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1)?.parse().ok()).unwrap()
}
