//! Runs a session's ticks as they fall due, and brings it to its end.

use std::time::Duration;

use intercut_sim::{Game, Simulation};

use super::conversation::Conversation;
use super::{Session, SessionError, Status};
use crate::turn;
use crate::verdict::End;
use crate::wire::Up;

/// The most ticks in one update, so that a client that is far behind still draws frames.
const TICKS_PER_UPDATE: usize = 40;
/// How late a turn is before the session counts as stalled, and how far behind before it is catching up.
const STALLED_AFTER: Duration = Duration::from_millis(250);
const BEHIND_AFTER: Duration = Duration::from_secs(1);

impl<G: Game> Session<G> {
    /// Runs every tick that is due, and calls `on_tick` after each. Call it once a frame. The first call tells
    /// the relay that this player is ready, so load what the match needs before it.
    ///
    /// `now` is the time on the link's clock. A session on QUIC keeps that clock itself, and takes any value.
    /// An error ends the session, and every later call gives it again.
    pub fn update(&mut self, now: Duration, mut on_tick: impl FnMut(&Simulation<G>)) -> Result<(), SessionError> {
        for _ in 0..TICKS_PER_UPDATE {
            if !self.step(now)? {
                break;
            }
            on_tick(&self.sim);
        }
        Ok(())
    }

    /// As [`update`](Self::update), but runs at most one tick, and says whether it did.
    pub fn step(&mut self, now: Duration) -> Result<bool, SessionError> {
        if matches!(self.status, Status::Finished | Status::Closed) {
            return self.failure.clone().map_or(Ok(false), Err);
        }
        self.now = self.transport.as_ref().map_or(now, |transport| transport.now());
        self.try_step().inspect_err(|error| {
            self.failure = Some(error.clone());
            let _ = self.leave();
        })
    }

    /// Blocks until the next tick is due, something comes from the relay, or `most` has passed. It is for
    /// loops that have no frames to pace them, with a link that another thread drives.
    pub fn wait(&self, most: Duration) {
        let now = self.transport.as_ref().map_or(self.now, |transport| transport.now());
        self.link.wait(|link| match link.inbox.pacer.overdue(self.sim.next_tick(), now) {
            _ if link.is_closed() || self.can_step(link, now) => Duration::ZERO,
            Some(overdue) if overdue < 0.0 && self.has_turn(link) => link.inbox.pacer.time_of(-overdue).min(most),
            _ => most,
        });
    }

    fn try_step(&mut self) -> Result<bool, SessionError> {
        let link = self.link.clone();
        let mut conversation = link.lock();
        conversation.inbox.pacer.steer(self.now);
        let is_loaded = self.seat.is_some() && self.sim.next_tick() >= conversation.inbox.live_from();
        if is_loaded && !std::mem::replace(&mut self.said_ready, true) {
            conversation.say(&Up::Ready);
            self.wake();
        }
        let turn = if self.can_step(&conversation, self.now) { conversation.inbox.pop() } else { None };
        let (seats, desyncs) = (conversation.seats.take(), conversation.desyncs[self.desyncs.len()..].to_vec());
        let (end, failure) = (conversation.end, conversation.failure.clone());
        // The network's thread must not wait for the game's step or the disk.
        drop(conversation);

        for occupant in seats.iter().flatten().filter(|it| it.ready && !self.occupants.contains(it)) {
            self.journal.write(|log| log.name(occupant.seat, &occupant.name))?;
        }
        self.occupants = seats.unwrap_or_else(|| std::mem::take(&mut self.occupants));
        for desync in desyncs {
            self.journal.write(|log| log.desync(&desync))?;
            self.desyncs.push(desync);
        }
        match (&turn, end.filter(|end| self.sim.is_finished() || self.sim.next_tick() > end.tick()), failure) {
            (Some(turn), ..) => self.run(turn)?,
            (None, Some(end), _) => return self.conclude(end).map(|()| false),
            (None, None, Some(failure)) => return Err(failure),
            (None, None, None) => {}
        }
        self.take_stock(&link.lock());
        Ok(turn.is_some())
    }

    fn has_turn(&self, link: &Conversation) -> bool {
        let next = self.sim.next_tick();
        link.inbox.waiting() > 0 && !self.sim.is_finished() && link.end.is_none_or(|end| next <= end.tick())
    }

    /// Once no more turns can come, there is no jitter left to wait out.
    fn can_step(&self, link: &Conversation, now: Duration) -> bool {
        let is_due = link.inbox.pacer.overdue(self.sim.next_tick(), now).is_none_or(|overdue| overdue >= 0.0);
        self.has_turn(link) && (is_due || link.is_closed())
    }

    fn run(&mut self, turn: &[u8]) -> Result<(), SessionError> {
        let records = turn::decode(turn).map_err(|malformed| SessionError::Protocol(malformed.to_string()))?;
        // The turn is in the log first, so that a game that crashes on it can be made to again.
        self.journal.write(|log| log.turn(turn))?;
        self.sim.step(&records);
        self.link.lock().hashes.push(self.sim.hash(), self.sim.is_finished());
        self.wake();
        self.journal.write(|log| log.hash(self.sim.tick(), self.sim.hash()))
    }

    fn conclude(&mut self, end: End) -> Result<(), SessionError> {
        self.journal.close(Some(end).filter(|end| self.sim.tick() >= end.tick()))?;
        match end {
            End::Finished(tick, hash) if (tick, hash) == (self.sim.tick(), self.sim.hash()) => {
                (self.status, self.fraction) = (Status::Finished, 1.0);
                self.leave()
            }
            End::Finished(tick, _) => Err(SessionError::Diverged(tick.min(self.sim.tick()))),
            End::Disputed(tick) => Err(SessionError::Disputed(tick)),
        }
    }

    fn take_stock(&mut self, link: &Conversation) {
        let pacer = &link.inbox.pacer;
        let since_last = pacer.overdue(self.sim.tick(), self.now);
        self.fraction = since_last.unwrap_or(0.0).clamp(0.0, 1.0) as f32;
        let overdue = since_last.map_or(Duration::MAX, |periods| pacer.time_of(periods - 1.0));
        self.status = match link.inbox.waiting() {
            _ if self.sim.is_finished() => Status::Confirming,
            _ if link.inbox.next().max(link.inbox.live_from()).get() == 0 => Status::Lobby,
            0 if since_last.is_some() && overdue > STALLED_AFTER => Status::Stalled,
            _ if overdue > BEHIND_AFTER => Status::CatchingUp,
            _ => Status::Playing,
        };
    }
}
