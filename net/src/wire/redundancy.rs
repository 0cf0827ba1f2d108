//! When to send a datagram again: copies on a lossy link, and heartbeats on a quiet one.

use std::time::Duration;

use crate::limits::HEARTBEAT;

/// On a lossy link, news is sent again after each of these gaps. The first copy makes up for a single loss before the
/// jitter buffer would have to, and the later ones outlast a burst.
const COPY_GAPS: [Duration; 3] = [Duration::from_millis(1), Duration::from_millis(8), Duration::from_millis(10)];
/// How long a link counts as lossy after a datagram goes missing.
const LOSS_MEMORY: Duration = Duration::from_secs(30);

const COUNTER: u8 = 0x7f;
const SEES_LOSS: u8 = 0x80;

/// A datagram's first byte: a counter in the low seven bits, and whether its sender has seen gaps in ours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stamp(pub(super) u8);

#[derive(Default)]
pub(crate) struct Redundancy {
    sent: u8,
    last_sent: Duration,
    expected: Option<u8>,
    sees_loss_until: Duration,
    peer_sees_loss: bool,
    copies_left: usize,
}

impl Redundancy {
    /// Notes that a datagram goes out, and gives its stamp. Only `news` is worth copies.
    pub(crate) fn stamp(&mut self, now: Duration, news: bool) -> Stamp {
        let sees_loss = now < self.sees_loss_until;
        // Loss one way is a good reason to expect it the other way too.
        let lossy = sees_loss || self.peer_sees_loss;
        self.copies_left = if news && lossy { COPY_GAPS.len() } else { self.copies_left.saturating_sub(1) };
        self.last_sent = now;
        self.sent = (self.sent + 1) & COUNTER;
        Stamp(self.sent | if sees_loss { SEES_LOSS } else { 0 })
    }

    pub(crate) fn observe(&mut self, now: Duration, stamp: Stamp) {
        let counter = stamp.0 & COUNTER;
        let ahead = self.expected.map_or(0, |expected| counter.wrapping_sub(expected) & COUNTER);
        if ahead > COUNTER / 2 {
            return;
        }
        if ahead > 0 {
            self.sees_loss_until = now + LOSS_MEMORY;
        }
        self.expected = Some((counter + 1) & COUNTER);
        self.peer_sees_loss = stamp.0 & SEES_LOSS != 0;
    }

    pub(crate) fn forgo_copies(&mut self) {
        self.copies_left = 0;
    }

    pub(crate) fn last_sent(&self) -> Duration {
        self.last_sent
    }

    /// When the next copy or heartbeat is due.
    pub(crate) fn due(&self) -> Duration {
        self.last_sent + COPY_GAPS.get(COPY_GAPS.len() - self.copies_left).copied().unwrap_or(HEARTBEAT)
    }
}
