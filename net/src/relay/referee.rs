//! Compares the players' hashes, tick by tick.

use std::collections::VecDeque;

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{PlayerId, PlayerSet, StateHash, Tick, Ticks};

use crate::Desync;

/// So many of the latest agreed hashes may not be in the log yet.
const UNLOGGED: usize = 32;

pub(super) struct Referee {
    /// The agreed hashes that are in memory, and the tick of the first.
    first: Tick,
    agreed: VecDeque<StateHash>,
    /// Each seat's reports, from the first tick that is not yet agreed.
    ballots: [VecDeque<Vote>; MAX_PLAYERS],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Vote {
    pub(super) hash: StateHash,
    /// Whether the game finished on this tick.
    pub(super) is_last: bool,
}

/// What became of one report.
pub(super) enum Reception {
    Taken,
    /// It is from a spectator, for a tick that the players have yet to agree on.
    TooEarly,
    /// It differs from this agreed hash.
    Wrong(StateHash),
}

/// The result for one tick.
pub(super) struct Ruling {
    pub(super) tick: Tick,
    /// What everyone or a majority reported.
    pub(super) agreed: Option<Vote>,
    pub(super) desync: Option<Desync>,
}

impl Referee {
    pub(super) fn new(first: Tick) -> Self {
        Self { first, agreed: VecDeque::new(), ballots: Default::default() }
    }

    /// The first tick that is not agreed.
    pub(super) fn next(&self) -> Tick {
        self.first + Ticks::new(self.agreed.len() as u32)
    }

    /// Takes the next agreed hashes from a log.
    pub(super) fn recall(&mut self, hashes: &[StateHash]) {
        self.agreed.extend(hashes);
    }

    pub(super) fn latest(&self) -> Option<(Tick, StateHash)> {
        self.next().previous().zip(self.agreed.back().copied())
    }

    /// The first tick whose agreed hash is in memory.
    pub(super) fn oldest(&self) -> Tick {
        self.first
    }

    /// Forgets the hashes before a tick. Call it when the log has been written.
    pub(super) fn forget_before(&mut self, tick: Tick) {
        while self.first < tick && self.agreed.len() > UNLOGGED {
            self.agreed.pop_front();
            self.first = self.first.next();
        }
    }

    /// Takes a client's report for the tick after its last, which is not before the oldest.
    pub(super) fn report(&mut self, seat: Option<PlayerId>, tick: Tick, vote: Vote) -> Reception {
        match (self.agreed.get((tick - self.first).get() as usize), seat) {
            (Some(agreed), _) if *agreed != vote.hash => return Reception::Wrong(*agreed),
            (Some(_), _) => {}
            (None, Some(seat)) => self.ballots[seat.index()].push_back(vote),
            (None, None) => return Reception::TooEarly,
        }
        Reception::Taken
    }

    /// Drops what a seat has reported, once it is known to be wrong or will come again.
    pub(super) fn disregard(&mut self, seat: PlayerId) {
        self.ballots[seat.index()].clear();
    }

    /// Rules on the next tick, once all of `voters` have reported it. Those who have left still count
    /// for the ticks that they reported.
    pub(super) fn rule(&mut self, voters: PlayerSet) -> Option<Ruling> {
        if voters.iter().any(|voter| self.ballots[voter.index()].is_empty()) {
            return None;
        }
        let cast =
            PlayerSet::ALL.iter().zip(&mut self.ballots).filter_map(|(seat, ballot)| Some((seat, ballot.pop_front()?)));
        let votes: Vec<(PlayerId, Vote)> = cast.collect();
        let backers = |vote: Vote| votes.iter().filter(|cast| cast.1 == vote).map(|cast| cast.0).collect::<PlayerSet>();
        let everyone: PlayerSet = votes.iter().map(|cast| cast.0).collect();
        if everyone.is_empty() {
            return None;
        }
        let tick = self.next();
        let agreed = votes.iter().map(|cast| cast.1).find(|vote| backers(*vote).len() * 2 > votes.len());
        self.agreed.extend(agreed.map(|vote| vote.hash));
        let desync = (agreed.map(backers) != Some(everyone)).then(|| Desync {
            tick,
            hashes: votes.iter().map(|(seat, vote)| (*seat, vote.hash)).collect(),
            outvoted: agreed.map_or(PlayerSet::EMPTY, |vote| everyone - backers(vote)),
        });
        Some(Ruling { tick, agreed, desync })
    }
}
