//! A turn stream as a game drives it that runs its own state.

use std::time::Duration;

use intercut_sim::limits::MAX_SNAPSHOT_BYTES;
use intercut_sim::{Ledger, Record, StateHash};

use super::stepping::Work;
use super::{Link, Options, SessionError, TurnStream, loopback};
use crate::keyframe::Keyframe;
use crate::opaque::{self, Saved};
use crate::{Due, MatchSetup};

/// The call that the game must make next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Awaited {
    FirstPoll,
    Poll,
    EndOfTurn { is_last: bool },
}

impl TurnStream {
    /// A match for one player, with no relay and no thread, as [`Session::alone`](super::Session::alone) makes. Build its
    /// scenario with `Scenario::from_encoded`.
    pub fn alone(setup: MatchSetup, options: Options) -> Result<Self, SessionError> {
        loopback::enter(Link::host_opaque(&loopback::address(), setup, options.without_state())?)
    }

    /// The next thing that the game must do, if anything is due. The first is always a start or a restore, which also
    /// fills `ledger`. Give it that same ledger from then on. The next poll tells the relay that this player is ready.
    ///
    /// `now` is any steady clock, and only a match that is played alone reads it. Any error but
    /// [`SessionError::Misuse`] ends the stream, and every later call gives it again.
    pub fn poll(&mut self, now: Duration, ledger: &mut Ledger) -> Result<Option<Due>, SessionError> {
        let due = match self.awaited {
            Awaited::EndOfTurn { .. } => return Err(SessionError::Misuse("the last turn has not been ended")),
            Awaited::FirstPoll => {
                self.awaited = Awaited::Poll;
                let own = self.own_keyframe.take();
                self.go_to(own.as_ref(), ledger).map(Some)
            }
            Awaited::Poll => {
                self.check_ledger(ledger)?;
                self.next_due(now, ledger)
            }
        };
        due.inspect_err(|error| self.fail(error))
    }

    /// Whether [`end_turn`](Self::end_turn) would like a snapshot now. That is every ten seconds, and after a desync.
    pub fn wants_snapshot(&self) -> bool {
        self.is_at_keyframe() || !self.suspects.is_empty()
    }

    /// Makes the turn that is being run the match's last. Every machine must do so on the same tick.
    pub fn finish(&mut self) -> Result<(), SessionError> {
        let Awaited::EndOfTurn { is_last } = &mut self.awaited else {
            return Err(SessionError::Misuse("a match can be finished only during a turn"));
        };
        *is_last = true;
        Ok(())
    }

    /// Ends a turn with the hash of the game's state. Players return and are repaired from snapshots, which must be the
    /// same bytes on every machine. Without them, they run the match again from its start.
    pub fn end_turn(&mut self, ledger: &mut Ledger, hash: u64, snapshot: Option<&[u8]>) -> Result<(), SessionError> {
        let Awaited::EndOfTurn { is_last } = self.awaited else {
            return Err(SessionError::Misuse("no turn is being run"));
        };
        self.check_ledger(ledger)?;
        if is_last {
            ledger.stop_all();
        }
        let saved =
            Saved { game_hash: hash, is_finished: is_last, ledger: &ledger.save(), game: snapshot.unwrap_or(&[]) };
        // The rest is the hash, the flag and the ledger's length.
        if saved.game.len() + saved.ledger.len() > MAX_SNAPSHOT_BYTES - 32 {
            return Err(SessionError::Misuse("the snapshot is over the limit of 256 MiB, so end the turn without it"));
        }
        self.awaited = Awaited::Poll;
        let encoded = snapshot.map(|_| saved.encode());
        let ran = self.ran(saved.hash(), is_last, encoded.as_deref());
        if let Some(encoded) = encoded {
            self.recent.make_room(encoded.len());
            self.recent.push(self.checkpoint, encoded);
        }
        ran.and_then(|()| self.settle(ledger, true)).inspect_err(|error| self.fail(error))
    }

    /// The hash that the players compare: that of the game and the ledger together, after the last turn.
    pub fn hash(&self) -> StateHash {
        self.hash
    }

    fn check_ledger(&self, ledger: &Ledger) -> Result<(), SessionError> {
        if ledger.next_tick() == self.checkpoint.next || self.failure.is_some() {
            return Ok(());
        }
        Err(SessionError::Misuse("the ledger is not on this match's tick. Only the stream may step it or load it"))
    }

    fn next_due(&mut self, now: Duration, ledger: &mut Ledger) -> Result<Option<Due>, SessionError> {
        match self.next_work(now, None)? {
            Work::Over => Ok(None),
            Work::Nothing => self.settle(ledger, false).map(|()| None),
            Work::Turn(records) => {
                self.awaited = Awaited::EndOfTurn { is_last: records.contains(&Record::LastTick) };
                Ok(Some(opaque::begin_turn(records, ledger)))
            }
            Work::Restart(restart) => {
                let due = self.go_to(restart.to.as_ref().map(|kept| &kept.keyframe), ledger)?;
                let start = Saved { game_hash: 0, is_finished: false, ledger: &ledger.save(), game: &[] };
                self.restarted(restart, &start.encode())?;
                self.settle(ledger, due != Due::Start)?;
                Ok(Some(due))
            }
        }
    }

    fn go_to(&mut self, keyframe: Option<&Keyframe>, ledger: &mut Ledger) -> Result<Due, SessionError> {
        let arrival = opaque::go_to(keyframe, &self.setup, ledger)?;
        self.stand_at(arrival.hash, arrival.is_finished);
        Ok(arrival.due)
    }
}
