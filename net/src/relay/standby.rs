//! What a spare holds of a match that it has not taken over: the copy of its log, and the clients who are waiting.

use std::collections::BTreeMap;
use std::time::Duration;

use intercut_sim::{PlayerId, PlayerSet, Tick};

use super::client::Outputs;
use super::offer::Offer;
use super::{Arrival, ClientId, Output, Recovery};
use crate::bytes::{Malformed, Parsed};
use crate::failover::{Pledge, Voter, VoterId, is_quorum};
use crate::limits::{DEPARTURE_SILENCE, HEARTBEAT, MAX_TAIL_BYTES};
use crate::token_bucket::TokenBucket;
use crate::wire::{Down, FailoverDown, FailoverUp, Frames, Up};
use crate::{MatchKeys, Refusal, RefusalKind};

/// A piece of a log or of a tail, and its tags.
pub(super) const MAX_PIECE_BYTES: usize = super::mirror::LOG_PIECE_BYTES + 16;

/// The voter that a client is, and the one that it was before.
type Voters = [Option<VoterId>; 2];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// It takes the log, and acknowledges it.
    Copying,
    /// A quorum has turned to it. It acknowledges nothing, and waits until this time for the others' turns.
    Gathering(Duration),
    /// It serves the match once its log is synced, and holds it for the others until this time.
    TakingOver(Duration),
    /// It tells the first relay once its log is synced, and goes when that has heard, or at this time.
    Resigning(Duration),
}

pub(super) struct Standby {
    pub(super) found: Recovery,
    pub(super) stage: Stage,
    pub(super) due: Duration,
    pub(super) first_relay: Option<FirstRelay>,
    pub(super) last_heard: Duration,
    pub(super) waiters: BTreeMap<ClientId, Waiter>,
    /// A vote is a promise, so it outlasts its connection.
    offers: BTreeMap<PlayerId, (Voters, Offer)>,
    /// An end that the first relay may have declared, and an offer whose turns lead to it.
    pub(super) pledged: Option<(Pledge, Offer)>,
}

/// The first relay's connection.
pub(super) struct FirstRelay {
    pub(super) id: ClientId,
    pub(super) frames: Frames,
    /// The start of a record, and a length that it has at least.
    pub(super) partial: Vec<u8>,
    pub(super) claimed_length: u64,
    /// Whether it is owed an answer now, and a length that it is owed one for once that is synced.
    pub(super) is_owed: bool,
    pub(super) awaited: Option<u64>,
}

/// A client who will be admitted when the spare takes over.
pub(super) struct Waiter {
    pub(super) arrival: Arrival,
    pub(super) seat: Option<PlayerId>,
    voters: Voters,
    is_polled: bool,
    has_answered: bool,
    tail: Vec<u8>,
    last_heard: Duration,
    last_told: Option<Duration>,
    packets: TokenBucket,
}

impl Waiter {
    pub(super) fn new(now: Duration, arrival: Arrival, seat: Option<PlayerId>, packets: TokenBucket) -> Self {
        Self {
            arrival,
            seat,
            voters: [None; 2],
            is_polled: false,
            has_answered: false,
            tail: Vec::new(),
            last_heard: now,
            last_told: None,
            packets,
        }
    }
}

impl Standby {
    pub(super) fn new(now: Duration, found: Recovery) -> Self {
        let (waiters, offers) = Default::default();
        Self {
            found,
            stage: Stage::Copying,
            due: now,
            first_relay: None,
            last_heard: now,
            waiters,
            offers,
            pledged: None,
        }
    }

    /// Takes a waiter's stream. A datagram counts as no bytes.
    pub(super) fn hear_waiter(
        &mut self,
        now: Duration,
        id: ClientId,
        bytes: &[u8],
        keys: &MatchKeys,
        out: &mut Outputs,
    ) {
        if let Err(malformed) = self.read_waiter(now, id, bytes, keys, out) {
            self.dismiss(id, Some(&Refusal::misbehaved(malformed)), out);
        }
    }

    fn read_waiter(
        &mut self,
        now: Duration,
        id: ClientId,
        bytes: &[u8],
        keys: &MatchKeys,
        out: &mut Outputs,
    ) -> Parsed<()> {
        let Some(waiter) = self.waiters.get_mut(&id) else { return Ok(()) };
        if !waiter.packets.spend(now, 1) {
            return Err(Malformed("it sends more packets a second than the relay allows"));
        }
        waiter.last_heard = now;
        waiter.arrival.frames.extend(bytes);
        let history = &self.found.history;
        while let Some(message) = waiter.arrival.frames.next(MAX_PIECE_BYTES)? {
            match (Up::decode(message)?, waiter.seat) {
                (Up::Failover(FailoverUp::Follow(voter, _)), _) => waiter.voters[0] = voter,
                (Up::Failover(FailoverUp::Formerly(voter)), _) => waiter.voters[1] = Some(voter),
                (Up::Failover(FailoverUp::Tail(piece)), Some(_))
                    if waiter.tail.len() + piece.len() <= MAX_TAIL_BYTES =>
                {
                    waiter.tail.extend(piece)
                }
                (Up::Failover(FailoverUp::Turned(turned)), Some(seat)) => {
                    let tail = std::mem::take(&mut waiter.tail);
                    // If more of the log has come since, it is asked again.
                    if turned.first == history.head() && waiter.is_polled && !waiter.has_answered {
                        waiter.has_answered = true;
                        let offer = Offer::new(tail, &turned, history, keys);
                        if self.pledged.is_none() {
                            let others = || self.offers.values().map(|(_, other)| other);
                            let own = offer
                                .pledge
                                .into_iter()
                                .flat_map(|pledge| others().chain([&offer]).map(move |it| (pledge, it)));
                            let mut pairs = own.chain(others().filter_map(|other| Some((other.pledge?, &offer))));
                            self.pledged = pairs
                                .find(|(pledge, it)| it.leads_to(*pledge, history, keys))
                                .map(|(pledge, it)| (pledge, it.clone()));
                        }
                        self.offers.insert(seat, (waiter.voters, offer));
                    }
                }
                (Up::Read(_), _) => {}
                (Up::Goodbye, _) => {
                    self.dismiss(id, None, out);
                    break;
                }
                _ => return Err(Malformed("a message is out of place")),
            }
        }
        Ok(())
    }

    pub(super) fn dismiss(&mut self, id: ClientId, why: Option<&Refusal>, out: &mut Outputs) {
        let is_known = self.waiters.remove(&id).is_some() || self.first_relay.take_if(|it| it.id == id).is_some();
        if is_known {
            out.extend(why.map(|why| (id, Output::Stream(why.to_stream_bytes()))));
            out.push_back((id, Output::Finish));
        }
    }

    pub(super) fn dismiss_all(&mut self, why: &Refusal, out: &mut Outputs) {
        let ids: Vec<_> = self.waiters.keys().copied().chain(self.first_relay.as_ref().map(|it| it.id)).collect();
        for id in ids {
            self.dismiss(id, Some(why), out);
        }
    }

    /// Drops the waiters who have fallen silent, and shows the rest that the spare is there.
    pub(super) fn tend_waiters(&mut self, now: Duration, out: &mut Outputs) {
        let mut silent = Vec::new();
        for (id, waiter) in &mut self.waiters {
            if now >= waiter.last_heard + DEPARTURE_SILENCE {
                silent.push(*id);
            } else if waiter.last_told.is_none_or(|told| now >= told + HEARTBEAT) {
                waiter.last_told = Some(now);
                out.push_back((*id, Output::Stream(Down::Failover(FailoverDown::Standby).encode())));
            }
        }
        for id in silent {
            self.dismiss(
                id,
                Some(&Refusal::new(RefusalKind::TimedOut, "the spare heard nothing from this client")),
                out,
            );
        }
    }

    /// Whether a quorum is waiting. Until then nobody is asked to turn, since that cannot be taken back.
    pub(super) fn has_voters(&self) -> bool {
        is_quorum(&self.found.failover.proposed, |Voter { seat, id }| {
            self.waiters.values().any(|waiter| waiter.seat == Some(seat) && waiter.voters.contains(&Some(id)))
        })
    }

    pub(super) fn poll_waiters(&mut self, out: &mut Outputs) {
        let poll = Down::Failover(FailoverDown::Poll(self.found.history.head())).encode();
        for (id, waiter) in self.waiters.iter_mut().filter(|(_, waiter)| waiter.seat.is_some() && !waiter.is_polled) {
            waiter.is_polled = true;
            out.push_back((*id, Output::Stream(poll.clone())));
        }
    }

    /// The log has grown, so the tails no longer fit it.
    pub(super) fn forget_offers(&mut self) {
        self.offers.clear();
        self.pledged = None;
        for waiter in self.waiters.values_mut() {
            waiter.is_polled = false;
            waiter.has_answered = false;
        }
    }

    /// Whether a quorum has turned that pledged nothing, so that the first relay can never end the match.
    pub(super) fn has_turned(&self) -> bool {
        is_quorum(&self.found.failover.proposed, |Voter { seat, id }| {
            self.offers.get(&seat).is_some_and(|(voters, offer)| voters.contains(&Some(id)) && offer.pledge.is_none())
        })
    }

    pub(super) fn has_everyones_offer(&self) -> bool {
        let voters: PlayerSet = self.found.failover.proposed.iter().map(|voter| voter.seat).collect();
        let playing = if self.found.history.is_empty() { PlayerSet::EMPTY } else { self.found.in_game };
        (voters | playing).iter().all(|seat| self.offers.contains_key(&seat))
    }

    /// The offer that goes furthest, and how far.
    pub(super) fn longest_offer(&self) -> Option<(Tick, &Offer)> {
        self.offers.values().map(|(_, offer)| (offer.vouched_end, offer)).max_by_key(|(end, _)| *end)
    }
}
