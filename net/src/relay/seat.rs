//! One human seat: who holds it, and their commands on the way into a turn.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_sim::PlayerId;

use crate::bytes::{Malformed, Parsed};
use crate::limits::{ORDER_BURST_BYTES, ORDER_BYTES_PER_SECOND};
use crate::turn::{Command, OpenTurn};
use crate::wire::Occupant;

pub(super) struct Seat {
    pub(super) occupant: Occupant,
    /// Commands that have arrived but are over the allowance, and their cost.
    waiting: VecDeque<Command>,
    waiting_cost: usize,
    /// How many commands have gone into turns, and how many of those turns are sealed.
    admitted: u64,
    pub(super) sealed: u64,
    /// The allowance, kept as the time until which it is spent.
    spent_until: Duration,
}

impl Seat {
    pub(super) fn new(seat: PlayerId, name: String) -> Self {
        let occupant = Occupant { seat, name, ready: false };
        Self {
            occupant,
            waiting: VecDeque::new(),
            waiting_cost: 0,
            admitted: 0,
            sealed: 0,
            spent_until: Duration::ZERO,
        }
    }

    /// Takes the commands that are new, provided that none before them is missing.
    pub(super) fn receive(&mut self, first: u64, commands: Vec<Command>) -> Parsed<()> {
        let Some(repeats) = (self.admitted + self.waiting.len() as u64).checked_sub(first) else { return Ok(()) };
        for command in commands.into_iter().skip(usize::try_from(repeats).unwrap_or(usize::MAX)) {
            self.waiting_cost += command.cost();
            if self.waiting_cost > ORDER_BURST_BYTES {
                return Err(Malformed("its waiting orders are over the limit of 256 KiB"));
            }
            self.waiting.push_back(command);
        }
        Ok(())
    }

    /// Moves waiting commands into the turn, as far as the allowance goes.
    pub(super) fn admit(&mut self, now: Duration, turn: &mut OpenTurn) {
        let time_for = |cost: usize| Duration::from_secs(cost as u64) / ORDER_BYTES_PER_SECOND as u32;
        while let Some(command) = self.waiting.front() {
            let spent_until = self.spent_until.max(now) + time_for(command.cost());
            if spent_until > now + time_for(ORDER_BURST_BYTES) {
                return;
            }
            self.spent_until = spent_until;
            self.admit_next(turn);
        }
    }

    /// Moves every waiting command into the turn, ahead of the player's departure.
    pub(super) fn admit_all(&mut self, turn: &mut OpenTurn) {
        while !self.waiting.is_empty() {
            self.admit_next(turn);
        }
    }

    /// Notes that the open turn is in the log.
    pub(super) fn seal(&mut self) {
        self.sealed = self.admitted;
    }

    fn admit_next(&mut self, turn: &mut OpenTurn) {
        if let Some(command) = self.waiting.pop_front() {
            turn.command(self.occupant.seat, &command);
            self.waiting_cost -= command.cost();
            self.admitted += 1;
        }
    }
}
