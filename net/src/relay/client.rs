//! One connection to a match: what it has been sent, and whether it keeps up.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::{PlayerId, TICKS_PER_SECOND, Tick, Ticks};

use super::history::History;
use crate::limits::{DATAGRAM_BYTES, DEPARTURE_SILENCE, STALL_TIMEOUT};
use crate::wire::{Down, DownDatagram, Frames, Redundancy};
use crate::{Refusal, RefusalKind};

/// Turns that do not fit in a datagram go on the stream in pieces of this size.
const PIECE_BYTES: usize = 64 << 10;
/// The stream carries no more turns while this much is unacknowledged, so a client that never reads
/// holds little of the relay's memory.
const WINDOW_BYTES: usize = 256 << 10;
/// A player who is behind must get through this many ticks in each [`STALL_TIMEOUT`], which is normal speed.
/// One who cannot would keep the others waiting for the result, longer the longer the match.
const LEAST_PROGRESS: Ticks = Ticks::new(STALL_TIMEOUT.as_secs() as u32 * TICKS_PER_SECOND);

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

pub(super) struct Client {
    pub(super) id: ClientId,
    pub(super) seat: Option<PlayerId>,
    pub(super) frames: Frames,
    pub(super) redundancy: Redundancy,
    pub(super) last_heard: Duration,
    /// The first turn that it does not have, and the first that has not gone on its stream.
    pub(super) wants_turn: Tick,
    streamed: Tick,
    /// The first tick whose hash it has not reported.
    pub(super) wants_hash: Tick,
    /// Whether it has reported its game's last tick, and so owes no more.
    pub(super) has_finished: bool,
    /// A time, and the tick that its reports must have reached by then.
    deadline: (Duration, Tick),
}

impl Client {
    pub(super) fn new(id: ClientId, seat: Option<PlayerId>, frames: Frames, now: Duration) -> Self {
        Self {
            id,
            seat,
            frames,
            redundancy: Redundancy::default(),
            last_heard: now,
            wants_turn: Tick::ZERO,
            streamed: Tick::ZERO,
            wants_hash: Tick::ZERO,
            has_finished: false,
            deadline: (now, Tick::ZERO),
        }
    }

    pub(super) fn say(&self, message: &Down<'_>, out: &mut Outputs) {
        out.push_back((self.id, Output::Stream(message.encode())));
    }

    /// Streams the turns that are too much for a datagram, as far as the window allows.
    pub(super) fn stream_backlog(&mut self, history: &History, out: &mut Outputs) {
        while !self.backlog_fits(history) && history.between(self.wants_turn, self.streamed).bytes.len() < WINDOW_BYTES
        {
            let first = self.first_unsent();
            self.streamed = history.end_within(first, PIECE_BYTES);
            self.say(&Down::Turns(history.between(first, self.streamed)), out);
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
        self.stream_backlog(history, out);
        let first = self.first_unsent();
        let turns = history.between(first, if self.backlog_fits(history) { history.head() } else { first });
        let stamp = self.redundancy.stamp(now, news);
        let datagram = DownDatagram { stamp, commands_sealed, wants_hash: self.wants_hash, turns };
        out.push_back((self.id, Output::Datagram(datagram.encode())));
    }

    /// Why it must go, if it has fallen silent or, as a voter, keeps the others' hashes waiting.
    pub(super) fn lapse(&mut self, now: Duration, head: Tick, votes: bool) -> Option<Refusal> {
        if now >= self.last_heard + DEPARTURE_SILENCE {
            let seconds = DEPARTURE_SILENCE.as_secs();
            return Some(Refusal::new(
                RefusalKind::TimedOut,
                format!("the relay heard nothing from this client for {seconds} s"),
            ));
        }
        if !votes || self.has_finished || self.wants_hash >= self.deadline.1 {
            self.deadline = (now + STALL_TIMEOUT, head.min(self.wants_hash + LEAST_PROGRESS));
        }
        (now >= self.deadline.0).then(|| {
            let (tick, seconds) = (self.wants_hash, STALL_TIMEOUT.as_secs());
            Refusal::new(
                RefusalKind::TimedOut,
                format!("this client's game stood still or fell behind near tick {tick}, for {seconds} s"),
            )
        })
    }

    /// Forgives time during which the relay itself was not running.
    pub(super) fn excuse(&mut self, pause: Duration) {
        self.last_heard += pause;
        self.deadline.0 += pause;
    }

    fn first_unsent(&self) -> Tick {
        self.wants_turn.max(self.streamed)
    }

    fn backlog_fits(&self, history: &History) -> bool {
        history.between(self.first_unsent(), history.head()).bytes.len() <= DATAGRAM_BYTES
    }
}
