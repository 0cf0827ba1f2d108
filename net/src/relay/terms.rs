//! What the relay's operator decides about a match.

use std::time::Duration;

use crate::token_bucket::TokenBucket;

/// A match's timeouts and caps.
#[derive(Clone, Debug)]
#[doc(alias = "MatchPolicy")]
pub struct Terms {
    pub(super) lobby_timeout: Duration,
    pub(super) return_timeout: Duration,
    pub(super) pause_budget: Duration,
    pub(super) backlog_bytes: usize,
    packets_per_second: u32,
    pub(super) log_bytes: u64,
    pub(super) snapshot_bytes: usize,
    pub(super) public_address: Option<crate::RelayAddress>,
    pub(super) has_page: bool,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            lobby_timeout: Duration::from_secs(300),
            return_timeout: Duration::from_secs(120),
            pause_budget: Duration::from_secs(180),
            backlog_bytes: 256 << 10,
            packets_per_second: 3000,
            log_bytes: 256 << 20,
            snapshot_bytes: 32 << 20,
            public_address: None,
            has_page: false,
        }
    }
}

/// No time is longer than this, so that adding two cannot overflow.
const FOR_EVER: Duration = Duration::from_secs(1 << 32);

impl Terms {
    /// The defaults, which each setter names.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how long the lobby waits for every human seat before the match starts without some: five minutes.
    #[must_use]
    pub fn with_lobby_timeout(self, timeout: Duration) -> Self {
        Self { lobby_timeout: timeout.min(FOR_EVER), ..self }
    }

    /// Sets how long a match that has lost every player waits for one to return: two minutes.
    #[must_use]
    pub fn with_return_timeout(self, timeout: Duration) -> Self {
        Self { return_timeout: timeout.min(FOR_EVER), ..self }
    }

    /// Sets how long each player may keep a match paused, in all: three minutes.
    #[must_use]
    pub fn with_pause_budget(self, budget: Duration) -> Self {
        Self { pause_budget: budget.min(Duration::from_millis(u32::MAX.into())), ..self }
    }

    /// Sets how many bytes may be on their way to a client that is slow to read: 256 KiB, and at least 64 KiB.
    #[must_use]
    pub fn with_backlog(self, bytes: usize) -> Self {
        Self { backlog_bytes: bytes.clamp(64 << 10, 1 << 28), ..self }
    }

    /// Sets how many packets a second one client may send: 3,000, which is more than any session does.
    #[must_use]
    pub fn with_packet_rate(self, per_second: u32) -> Self {
        Self { packets_per_second: per_second.max(1), ..self }
    }

    /// Sets the size of log at which a match is stopped: 256 MiB, and at most 2 GiB.
    #[must_use]
    pub fn with_log_limit(self, bytes: u64) -> Self {
        Self { log_bytes: bytes.min(2 << 30), ..self }
    }

    /// Sets the largest snapshot, unpacked, that is passed on to joiners: 32 MiB. Past it, they replay the match.
    #[must_use]
    pub fn with_snapshot_limit(self, bytes: usize) -> Self {
        Self { snapshot_bytes: bytes, ..self }
    }

    /// Sets the host and port that invites carry. They otherwise carry those that the match's host dialled.
    #[must_use]
    pub fn with_public_address(self, address: crate::RelayAddress) -> Self {
        Self { public_address: Some(address), ..self }
    }

    /// Tells hosts that the relay serves the page.
    #[must_use]
    #[doc(hidden)]
    pub fn with_page(self, has_page: bool) -> Self {
        Self { has_page, ..self }
    }

    /// How many bytes may be on their way to a client that is slow to read.
    pub fn backlog(&self) -> usize {
        self.backlog_bytes
    }

    /// What one client's packets are counted against.
    pub(super) fn packet_bucket(&self) -> TokenBucket {
        TokenBucket::new(Duration::from_secs(1) / self.packets_per_second, self.packets_per_second.saturating_mul(2))
    }
}
