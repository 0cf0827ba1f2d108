//! One human seat: who holds it, and their commands on the way into a turn.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::PlayerId;

use crate::bytes::{Malformed, Parsed};
use crate::failover::VoterId;
use crate::limits::{MAX_REPAIRS, ORDER_BURST_BYTES, ORDER_BYTES_PER_SECOND, REPAIR_INTERVAL};
use crate::token_bucket::TokenBucket;
use crate::turn::{Command, OpenTurn};
use crate::wire::Occupant;

pub(super) struct Seat {
    pub(super) occupant: Occupant,
    /// The number in its holder's ticket, and whether they have entered the game, which keeps the seat for good.
    pub(super) tenure: u64,
    pub(super) is_kept: bool,
    /// Whether its holder went without a goodbye.
    pub(super) is_missed: bool,
    /// When its holder last went.
    pub(super) left_at: Duration,
    /// Who its client is as a voter, and whether that one has turned to the spare.
    pub(super) voter: Option<VoterId>,
    pub(super) has_turned: bool,
    /// Whether its last client has not said that it can follow the match to a spare.
    pub(super) cannot_follow: bool,
    pub(super) paused_for: Duration,
    pub(super) repairs: TokenBucket,
    /// A desync costs every other player a snapshot, so one who has used up their repairs stays out until this time.
    pub(super) barred_until: Duration,
    /// Commands that have arrived but are over the allowance, and their cost.
    waiting: VecDeque<Command>,
    waiting_cost: usize,
    /// How many commands have gone into turns: all of them, those that are closed, and those that are in the log.
    admitted: u64,
    closed: u64,
    pub(super) sealed: u64,
    token_bucket: TokenBucket,
}

impl Seat {
    /// A seat with so many commands in the log already.
    pub(super) fn new(seat: PlayerId, tenure: u64, sealed: u64) -> Self {
        Self {
            occupant: Occupant { seat, name: String::new(), ready: false, connected: false },
            tenure,
            is_kept: false,
            is_missed: true,
            left_at: Duration::ZERO,
            voter: None,
            has_turned: false,
            cannot_follow: false,
            paused_for: Duration::ZERO,
            repairs: TokenBucket::new(REPAIR_INTERVAL, MAX_REPAIRS),
            barred_until: Duration::ZERO,
            waiting: VecDeque::new(),
            waiting_cost: 0,
            admitted: sealed,
            closed: sealed,
            sealed,
            token_bucket: TokenBucket::new(
                Duration::from_secs(1) / ORDER_BYTES_PER_SECOND as u32,
                ORDER_BURST_BYTES as u32,
            ),
        }
    }

    pub(super) fn received(&self) -> u64 {
        self.admitted + self.waiting.len() as u64
    }

    /// Takes the commands that are new, provided that none before them is missing.
    pub(super) fn receive(&mut self, first: u64, commands: Vec<Command>) -> Parsed<()> {
        let Some(repeats) = self.received().checked_sub(first) else { return Ok(()) };
        for command in commands.into_iter().skip(usize::try_from(repeats).unwrap_or(usize::MAX)) {
            // What a player left waiting before a crash comes on top of what their new session may send.
            if self.waiting_cost + command.cost() > 2 * ORDER_BURST_BYTES {
                return Err(Malformed("its waiting orders are over the limit of 512 KiB"));
            }
            self.waiting_cost += command.cost();
            self.waiting.push_back(command);
        }
        Ok(())
    }

    /// Moves waiting commands into the turn, as far as the allowance goes.
    pub(super) fn admit(&mut self, now: Duration, turn: &mut OpenTurn) {
        self.admit_while(turn, |token_bucket, cost| token_bucket.spend(now, cost));
    }

    /// The same ahead of the player's departure, on credit, so that their last commands count.
    pub(super) fn admit_last(&mut self, now: Duration, turn: &mut OpenTurn) {
        self.admit_while(turn, |token_bucket, cost| token_bucket.borrow(now, cost));
    }

    /// Notes that the open turn takes no more.
    pub(super) fn close_turn(&mut self) {
        self.closed = self.admitted;
    }

    /// Notes that the closed turn is in the log.
    pub(super) fn seal(&mut self) {
        self.sealed = self.closed;
    }

    fn admit_while(&mut self, turn: &mut OpenTurn, pays: impl Fn(&mut TokenBucket, usize) -> bool) {
        while let Some(command) =
            self.waiting.pop_front_if(|it| turn.has_room() && pays(&mut self.token_bucket, it.cost()))
        {
            turn.command(self.occupant.seat, &command);
            self.waiting_cost -= command.cost();
            self.admitted += 1;
        }
    }
}
