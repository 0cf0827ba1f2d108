//! One connection to a match: what it has been sent, and whether it keeps up.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::{PlayerId, TICKS_PER_SECOND, Tick, Ticks};

use super::Terms;
use super::backlog::Backlog;
use super::feed::Feed;
use super::history::History;
use crate::bytes::{Malformed, Parsed};
use crate::keyframe::Checkpoint;
use crate::limits::{DEPARTURE_SILENCE, LOADING_TIMEOUT, STALL_TIMEOUT, WISH_BURST, WISH_INTERVAL};
use crate::log::Fault;
use crate::token_bucket::TokenBucket;
use crate::wire::{Begin, Down, DownDatagram, Frames, Redundancy, ResumeState};
use crate::{LogError, Refusal, RefusalKind};

/// A player who is behind must get through this many ticks in each [`STALL_TIMEOUT`], which is normal speed.
/// One who cannot would keep the others waiting for the result, longer the longer the match.
const LEAST_PROGRESS: Ticks = Ticks::new(STALL_TIMEOUT.as_secs() as u32 * TICKS_PER_SECOND);
/// So much of a header or a snapshot must be read in each [`LOADING_TIMEOUT`].
const LEAST_LOADED_BYTES: u64 = 1 << 20;

/// Tells apart the connections of one [`Sequencer`](super::Sequencer).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub(super) u64);

/// Something for the transport to do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// Send these bytes as one datagram, which may be lost.
    Datagram(Vec<u8>),
    /// Append these bytes to the stream.
    Stream(Vec<u8>),
    /// End the stream after what it holds. The client closes the connection when it has read that.
    Finish,
}

pub(super) type Outputs = VecDeque<(ClientId, Output)>;

/// What a client that has yet to begin could begin from.
#[derive(Clone)]
pub(super) struct Plan {
    pub(super) resume_state: ResumeState,
    pub(super) own: Option<Checkpoint>,
    /// A snapshot is of use from the first of these ticks on, and none need be fetched if one is from the second on.
    pub(super) worthwhile: Tick,
    pub(super) fresh: Tick,
    pub(super) until: Duration,
}

pub(super) struct Client {
    pub(super) id: ClientId,
    pub(super) seat: Option<PlayerId>,
    pub(super) name: String,
    pub(super) frames: Frames,
    pub(super) feed: Feed,
    pub(super) redundancy: Redundancy,
    pub(super) last_heard: Duration,
    pub(super) waiting: Option<Plan>,
    pub(super) has_begun: bool,
    /// Whether it has said that it is ready, and is still too far behind to count as that.
    pub(super) claims_ready: bool,
    /// Whether it has said that it can follow the match to a spare.
    pub(super) can_follow: bool,
    pub(super) backlog: Backlog,
    /// Why the log cannot be read for it.
    pub(super) fault: Option<Fault>,
    window: usize,
    /// The first tick whose hash it has not reported.
    pub(super) wants_hash: Tick,
    /// Whether it has reported its game's last tick, and so owes no more.
    pub(super) has_finished: bool,
    /// The tick after its game's last, if it says so, whether or not that tick is already agreed.
    pub(super) finished_before: Option<Tick>,
    /// A time, and the tick that its reports must have reached by then.
    deadline: (Duration, Tick),
    /// When a client that is loading last got on, and the tick and the bytes that it had reached.
    loading: (Duration, Tick),
    loaded_bytes: u64,
    packets: TokenBucket,
    pub(super) requests: TokenBucket,
}

impl Client {
    pub(super) fn new(
        (id, seat, name): (ClientId, Option<PlayerId>, String),
        frames: Frames,
        start: Tick,
        now: Duration,
        terms: &Terms,
    ) -> Self {
        Self {
            id,
            seat,
            name,
            frames,
            feed: Feed::new(id, terms.backlog_bytes),
            redundancy: Redundancy::default(),
            last_heard: now,
            waiting: None,
            has_begun: false,
            claims_ready: false,
            can_follow: false,
            backlog: Backlog::new(start),
            fault: None,
            window: terms.backlog_bytes,
            wants_hash: start,
            has_finished: false,
            finished_before: None,
            deadline: (now, Tick::ZERO),
            loading: (now, start),
            loaded_bytes: 0,
            packets: terms.packet_bucket(),
            requests: TokenBucket::new(WISH_INTERVAL, WISH_BURST),
        }
    }

    pub(super) fn say(&mut self, message: &Down<'_>, out: &mut Outputs) {
        self.feed.push(message.encode().into(), out);
    }

    /// Notes that so many packets have come.
    pub(super) fn hear(&mut self, now: Duration, packets: usize) -> Parsed<()> {
        self.last_heard = now;
        self.packets
            .spend(now, packets)
            .then_some(())
            .ok_or(Malformed("it sends more packets a second than the relay allows"))
    }

    pub(super) fn begin(&mut self, now: Duration, begin: &Begin, out: &mut Outputs) {
        self.backlog.acknowledge(begin.checkpoint.next);
        self.wants_hash = begin.wants_hash;
        self.has_begun = true;
        self.loading = (now, begin.wants_hash);
        self.say(&Down::Begin(*begin), out);
    }

    /// Sends its last words, and ends its stream.
    pub(super) fn part(self, why: Option<&Refusal>, out: &mut Outputs) {
        self.feed.flush(out);
        out.extend(why.map(|why| (self.id, Output::Stream(why.to_stream_bytes()))));
        out.push_back((self.id, Output::Finish));
    }

    /// Streams the turns that are too much for a datagram. A client whose game is far behind acknowledges none, and
    /// gets no more than a window's worth.
    pub(super) fn stream_backlog(&mut self, history: &History, out: &mut Outputs) {
        while self.backlog.is_in_memory(history) && self.wants_piece(history) {
            self.stream_piece(history, out);
        }
    }

    /// Sends every turn that it has not acknowledged, with our own acknowledgements.
    pub(super) fn send_turns(
        &mut self,
        now: Duration,
        news: bool,
        history: &History,
        commands_sealed: u64,
        out: &mut Outputs,
    ) {
        // The log is read for one piece at a time, at the relay's own pace, so that no client can hold up the others.
        if self.wants_piece(history) {
            self.stream_piece(history, out);
        }
        self.stream_backlog(history, out);
        let turns = self.backlog.for_datagram(history).filter(|_| self.has_begun).unwrap_or(self.backlog.no_turns());
        let stamp = self.redundancy.stamp(now, news);
        let datagram = DownDatagram { stamp, commands_sealed, wants_hash: self.wants_hash, turns };
        out.push_back((self.id, Output::Datagram(datagram.encode())));
    }

    /// Why it must go, if it has fallen silent, does not read, or as a player does not get on. `is_ready` is for players.
    pub(super) fn lapse(&mut self, now: Duration, head: Tick, is_ready: Option<bool>) -> Option<Refusal> {
        if is_ready != Some(true) || self.has_finished || self.wants_hash >= self.deadline.1 {
            self.deadline = (now + STALL_TIMEOUT, head.min(self.wants_hash + LEAST_PROGRESS));
        }
        let gets_on = if self.feed.has_bulk() {
            self.feed.bytes_read() >= self.loaded_bytes + LEAST_LOADED_BYTES
        } else {
            is_ready != Some(false) || self.waiting.is_some() || self.wants_hash >= self.loading.1 + LEAST_PROGRESS
        };
        if gets_on {
            self.loading = (now, self.wants_hash);
            self.loaded_bytes = self.feed.bytes_read();
        }
        let (kind, message) = if now >= self.last_heard + DEPARTURE_SILENCE {
            (RefusalKind::TimedOut, format!("the relay heard nothing from this client for {DEPARTURE_SILENCE:?}"))
        } else if now >= self.deadline.0 {
            let tick = self.wants_hash;
            (
                RefusalKind::TimedOut,
                format!("this client's game stood still or fell behind near tick {tick}, for {STALL_TIMEOUT:?}"),
            )
        } else if now >= self.loading.0 + LOADING_TIMEOUT {
            (RefusalKind::TooSlow, format!("this client did not finish loading the match in {LOADING_TIMEOUT:?}"))
        } else if self.feed.is_overrun() {
            (RefusalKind::TooSlow, format!("this client left over {} KiB unread", self.window >> 10))
        } else if let Some(fault) = self.fault.take() {
            (
                RefusalKind::Unavailable,
                format!("the relay cannot read the match's old turns: {}", LogError::from(fault)),
            )
        } else {
            return None;
        };
        Some(Refusal::new(kind, message))
    }

    /// A new connection gets no new time to catch up in.
    pub(super) fn take_over_from(&mut self, older: &Self) {
        self.deadline = older.deadline;
    }

    /// Forgives time during which the relay itself was not running.
    pub(super) fn excuse(&mut self, pause: Duration) {
        self.last_heard += pause;
        self.deadline.0 += pause;
        self.loading.0 += pause;
    }

    fn wants_piece(&self, history: &History) -> bool {
        self.has_begun
            && self.feed.is_open()
            && self.backlog.for_datagram(history).is_none()
            && self.backlog.bytes_in_flight() < self.window
    }

    fn stream_piece(&mut self, history: &History, out: &mut Outputs) {
        match self.backlog.next_piece(history) {
            Ok(message) => self.feed.push(message.into(), out),
            Err(fault) => self.fault = Some(fault),
        }
    }
}
