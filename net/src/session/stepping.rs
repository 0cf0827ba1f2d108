//! Runs a session's ticks as they fall due, and brings it to its end.

use std::time::Duration;

use intercut_sim::{Game, Simulation, Tick};

use super::conversation::{ConnectionPhase, Conversation};
use super::{Notice, Session, SessionError, Status};
use crate::wire::Up;
use crate::{MatchEnd, Occupant, turn};

/// The most ticks in one update, so that a client that is far behind still draws frames.
const TICKS_PER_UPDATE: usize = 40;
/// How late a turn is before the session counts as stalled, and how far behind before it is catching up.
const STALLED_AFTER: Duration = Duration::from_millis(250);
const BEHIND_AFTER: Duration = Duration::from_secs(1);

impl<G: Game> Session<G> {
    /// Runs every tick that is due, and calls `on_tick` after each. Call it once a frame. The first call tells
    /// the relay that this player is ready, so load what the match needs before it. After a return, a rollback or a
    /// repair, `on_tick` is also called on the restored state, whose tick does not follow the last.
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
            _ if link.is_closed() || link.restart.is_some() || !link.notices.is_empty() || self.can_step(link, now) => {
                Duration::ZERO
            }
            Some(overdue) if overdue < 0.0 && self.has_turn(link) => link.inbox.pacer.time_of(-overdue).min(most),
            _ => most,
        });
    }

    fn try_step(&mut self) -> Result<bool, SessionError> {
        let link = self.link.clone();
        let mut conversation = link.lock();
        conversation.inbox.pacer.steer(self.now);
        let has_come_live = self.go_live(&mut conversation);
        let notices = std::mem::take(&mut conversation.notices);
        let seats = conversation.seats.take();
        let ticket = conversation.ticket;
        let end = conversation.end;
        let failure = conversation.failure.clone();
        let must_restart = conversation.restart.is_some();
        let turn =
            (!must_restart && self.can_step(&conversation, self.now)).then(|| conversation.inbox.pop()).flatten();
        // The network's thread must not wait for the game's step or the disk.
        drop(conversation);

        if has_come_live || ticket.map(|ticket| ticket.seat) != self.seat {
            self.seat = ticket.map(|ticket| ticket.seat);
            if let Some(ticket) = ticket {
                self.files.note(|seat_file| seat_file.note_ticket(ticket));
            }
        }
        notices.into_iter().try_for_each(|notice| self.take_notice(notice))?;
        // It stayed in the link until now, so that the state which it replaces was not cached as a good one.
        let restart = must_restart.then(|| link.lock().restart.take()).flatten();
        let end = end.filter(|end| self.sim.is_finished() || self.sim.next_tick() > end.tick());
        let has_moved = match (restart, turn, end, failure) {
            (Some(restart), ..) => self.restart(restart).map(|()| self.sim.next_tick() > Tick::ZERO)?,
            (None, Some(turn), ..) => self.run(&turn).map(|()| true)?,
            (None, None, Some(end), _) => return self.conclude(end).map(|()| false),
            (None, None, None, Some(failure)) => return Err(failure),
            (None, None, None, None) => false,
        };
        self.take_seats(seats)?;
        if self.is_live && (has_moved || has_come_live) {
            self.repeat_commands();
        }
        self.take_stock(&link.lock());
        Ok(has_moved)
    }

    /// Tells the relay once the game has reached the tick on which this connection began, and says whether it just has.
    fn go_live(&mut self, link: &mut Conversation) -> bool {
        let has_caught_up =
            link.restart.is_none() && (self.sim.next_tick() >= link.inbox.live_from() || self.sim.is_finished());
        let is_news = has_caught_up
            && link.phase == ConnectionPhase::Begun
            && !std::mem::replace(&mut link.connection.said_ready, true);
        if is_news && link.ticket.is_some() {
            link.say(&Up::Ready);
            self.wake();
        }
        link.was_live |= is_news;
        self.is_live = link.was_live;
        is_news
    }

    fn take_notice(&mut self, notice: Notice) -> Result<(), SessionError> {
        match &notice {
            Notice::Desync(desync) if !self.note_desync(desync)? => return Ok(()),
            Notice::Repairing(tick) => self.suspect(*tick)?,
            _ => {}
        }
        self.notify(notice);
        Ok(())
    }

    fn take_seats(&mut self, seats: Option<Vec<Occupant>>) -> Result<(), SessionError> {
        self.occupants = seats.unwrap_or_else(|| std::mem::take(&mut self.occupants));
        for Occupant { seat, name, .. } in self.occupants.iter().filter(|occupant| occupant.ready) {
            if self.named.get(seat) != Some(name) {
                self.files.log(|journal| journal.write(|log| log.name(*seat, name)))?;
                self.named.insert(*seat, name.clone());
            }
        }
        Ok(())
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
        let tick = self.sim.next_tick();
        self.files.log(|journal| journal.turn(tick, turn))?;
        self.sim.step(&records);
        self.viewing.see(&records, self.seat);
        self.checkpoint.pass(turn);
        let mut link = self.link.lock();
        // The relay may have sent this client elsewhere while the game stepped.
        if link.restart.is_none() {
            link.hashes.push(self.sim.hash(), self.sim.is_finished());
        }
        drop(link);
        self.wake();
        self.files.log(|journal| journal.hash(tick, self.sim.hash()))?;
        self.remember()
    }

    fn conclude(&mut self, end: MatchEnd) -> Result<(), SessionError> {
        let outcome = match end {
            MatchEnd::Finished { tick, hash } if (tick, hash) == (self.sim.tick(), self.sim.hash()) => Ok(()),
            MatchEnd::Finished { tick, .. } => Err(SessionError::Diverged(tick.min(self.sim.tick()))),
            MatchEnd::Disputed { tick } => Err(SessionError::Disputed(tick)),
        };
        let had_desync = outcome.is_err() || self.evidence.is_some();
        self.files.close(Some(end).filter(|end| self.sim.tick() >= end.tick()), had_desync)?;
        outcome?;
        self.status = Status::Finished;
        self.fraction = 1.0;
        self.leave()
    }

    fn take_stock(&mut self, link: &Conversation) {
        let pacer = &link.inbox.pacer;
        let since_last = pacer.overdue(self.sim.tick(), self.now);
        self.fraction = since_last.map_or(self.fraction, |periods| periods.clamp(0.0, 1.0) as f32);
        let overdue = since_last.map_or(Duration::ZERO, |periods| pacer.time_of(periods - 1.0));
        self.pace = link.pace;
        self.status = match link.inbox.waiting() {
            0 if link.trouble.is_some() && link.diverged_on.is_none() => Status::Reconnecting,
            _ if link.diverged_on.is_some() => Status::CatchingUp,
            _ if self.sim.is_finished() => Status::Confirming,
            _ if link.inbox.next().max(link.inbox.live_from()) == self.start.next
                && link.phase != ConnectionPhase::Welcomed =>
            {
                Status::Lobby
            }
            _ if !self.is_live => Status::CatchingUp,
            0 if link.pace.1.is_some() => Status::Paused,
            0 if overdue > STALLED_AFTER => Status::Stalled,
            _ if overdue > BEHIND_AFTER && link.pace.1.is_none() => Status::CatchingUp,
            _ => Status::Playing,
        };
    }
}
