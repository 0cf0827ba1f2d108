//! The places that allocations have taken, and that no match fills yet.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// An allocation adds one to the counter, and the relay only ever adds to it or takes from it. So neither undoes the other.
#[derive(Default)]
pub(super) struct Allocations {
    /// The count as the relay last left it.
    pub(super) count: Option<usize>,
    /// When each was noticed.
    waiting: VecDeque<Instant>,
    /// The last allocation's time as Agones wrote it, and when one was noticed that added nothing to the counter.
    stamp: Option<String>,
    uncounted: Option<Instant>,
    opened: u64,
}

impl Allocations {
    /// Takes the sidecar's count and stamp, and how many matches the relay has ever had.
    pub(super) fn observe(&mut self, count: usize, stamp: Option<&str>, opened: u64, timeout: Duration) {
        let now = Instant::now();
        let fresh = count.saturating_sub(self.count.replace(count).unwrap_or(count));
        self.waiting.extend(std::iter::repeat_n(now, fresh));
        if std::mem::replace(&mut self.stamp, stamp.map(String::from)) != self.stamp && count == 0 {
            self.uncounted = Some(now);
        }
        for _ in std::mem::replace(&mut self.opened, opened)..opened {
            self.waiting.pop_front();
            self.uncounted = None;
        }
        self.waiting.retain(|since| now - *since < timeout);
        self.uncounted.take_if(|since| now - *since >= timeout);
    }

    pub(super) fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn expects_a_host(&self) -> bool {
        !self.waiting.is_empty() || self.uncounted.is_some()
    }
}
