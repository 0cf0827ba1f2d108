//! Hands out a client's turns as they fall due, and brings it to its end.
//!
//! One step is [`next_work`](TurnStream::next_work), what the game does with that, and [`settle`](TurnStream::settle).

use std::time::Duration;

use intercut_sim::{Ledger, Record, StateHash, Tick};

use super::conversation::{ConnectionPhase, Conversation, Restart};
use super::{Notice, SessionError, Status, TurnStream};
use crate::wire::Up;
use crate::{MatchEnd, Occupant, turn};

/// How late a turn is before the session counts as stalled, and how far behind before it is catching up.
const STALLED_AFTER: Duration = Duration::from_millis(250);
const BEHIND_AFTER: Duration = Duration::from_secs(1);

/// What the game must do on one step.
pub(super) enum Work {
    /// The client has ended well, or has left.
    Over,
    Nothing,
    /// Run these, and report with [`TurnStream::ran`].
    Turn(Vec<Record>),
    /// Go to this state, and report with [`TurnStream::restarted`].
    Restart(Restart),
}

impl TurnStream {
    /// Blocks until the next tick is due, something comes from the relay, or `most` has passed. It is for loops that
    /// have no frames to pace them.
    pub fn wait(&self, most: Duration) {
        let now = self.transport.as_ref().map_or(self.now, |transport| transport.now());
        let most = self.transport.as_ref().and_then(|transport| transport.idle_for()).map_or(most, |it| it.min(most));
        self.link.wait(|link| match link.inbox.pacer.overdue(self.checkpoint.next, now) {
            _ if link.is_closed() || link.restart.is_some() || !link.notices.is_empty() || self.can_step(link, now) => {
                Duration::ZERO
            }
            Some(overdue) if overdue < 0.0 && self.has_turn(link) => link.inbox.pacer.time_of(-overdue).min(most),
            _ => most,
        });
    }

    /// An error ends the client, and every later step gives it again.
    pub(super) fn fail(&mut self, error: &SessionError) {
        if self.failure.is_none() {
            self.failure = Some(error.clone());
            let _ = self.leave();
        }
    }

    /// `snapshot` is the game's state, if that is at hand.
    pub(super) fn next_work(&mut self, now: Duration, snapshot: Option<&[u8]>) -> Result<Work, SessionError> {
        if matches!(self.status, Status::Finished | Status::Closed) {
            return self.failure.clone().map_or(Ok(Work::Over), Err);
        }
        self.now = self.transport.as_mut().map_or(now, |transport| {
            transport.advance(now);
            transport.now()
        });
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
        self.keep_evidence(snapshot)?;
        // It stayed in the link until now, so that the state which it replaces was not cached as a good one.
        let restart = must_restart.then(|| link.lock().restart.take()).flatten();
        let end = end.filter(|end| self.is_finished || self.checkpoint.next > end.tick());
        let work = match (restart, turn, end, failure) {
            (Some(restart), ..) => Work::Restart(restart),
            (None, Some(turn), ..) => Work::Turn(self.open(&turn)?),
            (None, None, Some(end), _) => return self.conclude(end).map(|()| Work::Over),
            (None, None, None, Some(failure)) => return Err(failure),
            (None, None, None, None) => Work::Nothing,
        };
        self.has_come_live = has_come_live;
        if let Some(seats) = seats {
            self.occupants = seats;
        }
        Ok(work)
    }

    /// Ends a step. `has_moved` says whether the game is on another tick than before.
    pub(super) fn settle(&mut self, ledger: &Ledger, has_moved: bool) -> Result<(), SessionError> {
        self.log_names()?;
        if self.is_live && (has_moved || self.has_come_live) {
            self.repeat_commands(ledger);
        }
        self.take_stock(&self.link.clone().lock());
        Ok(())
    }

    /// Notes the state that the game is in.
    pub(super) fn stand_at(&mut self, hash: StateHash, is_finished: bool) {
        self.hash = hash;
        self.is_finished = is_finished;
    }

    /// The last tick that was run, or 0 before the first.
    fn tick(&self) -> Tick {
        self.checkpoint.next.previous().unwrap_or(Tick::ZERO)
    }

    /// Tells the relay once the game has reached the tick on which this connection began, and says whether it just has.
    fn go_live(&mut self, link: &mut Conversation) -> bool {
        let has_caught_up =
            link.restart.is_none() && (self.checkpoint.next >= link.inbox.live_from() || self.is_finished);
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
            Notice::Repairing(tick) => self.suspect(*tick),
            _ => {}
        }
        self.notify(notice);
        Ok(())
    }

    fn log_names(&mut self) -> Result<(), SessionError> {
        for Occupant { seat, name, .. } in self.occupants.iter().filter(|occupant| occupant.ready) {
            if self.named.get(seat) != Some(name) {
                self.files.log(|journal| journal.write(|log| log.name(*seat, name)))?;
                self.named.insert(*seat, name.clone());
            }
        }
        Ok(())
    }

    fn has_turn(&self, link: &Conversation) -> bool {
        let next = self.checkpoint.next;
        link.inbox.waiting() > 0 && !self.is_finished && link.end.is_none_or(|end| next <= end.tick())
    }

    /// Once no more turns can come, there is no jitter left to wait out.
    fn can_step(&self, link: &Conversation, now: Duration) -> bool {
        let is_due = link.inbox.pacer.overdue(self.checkpoint.next, now).is_none_or(|overdue| overdue >= 0.0);
        self.has_turn(link) && (is_due || link.is_closed())
    }

    fn open(&mut self, turn: &[u8]) -> Result<Vec<Record>, SessionError> {
        let records = turn::decode(turn).map_err(|malformed| SessionError::Protocol(malformed.to_string()))?;
        // The turn is in the log first, so that a game that crashes on it can be made to again.
        let tick = self.checkpoint.next;
        self.files.log(|journal| journal.turn(tick, turn))?;
        self.viewing.see(&records, self.seat);
        self.checkpoint.pass(turn);
        Ok(records)
    }

    /// Takes the state that a turn has left.
    pub(super) fn ran(
        &mut self,
        hash: StateHash,
        is_finished: bool,
        snapshot: Option<&[u8]>,
    ) -> Result<(), SessionError> {
        self.stand_at(hash, is_finished);
        let mut link = self.link.lock();
        // The relay may have sent this client elsewhere while the game stepped.
        if link.restart.is_none() {
            link.hashes.push(hash, is_finished);
        }
        drop(link);
        self.wake();
        let tick = self.tick();
        self.files.log(|journal| journal.hash(tick, hash))?;
        snapshot.map_or(Ok(()), |snapshot| self.remember(snapshot))
    }

    fn conclude(&mut self, end: MatchEnd) -> Result<(), SessionError> {
        let outcome = match end {
            MatchEnd::Finished { tick, hash } if (tick, hash) == (self.tick(), self.hash) => Ok(()),
            MatchEnd::Finished { tick, .. } => Err(SessionError::Diverged(tick.min(self.tick()))),
            MatchEnd::Disputed { tick } => Err(SessionError::Disputed(tick)),
        };
        let had_desync = outcome.is_err() || self.evidence.is_some();
        let reached_end = Some(end).filter(|end| self.tick() >= end.tick());
        self.files.close(reached_end, had_desync)?;
        outcome?;
        self.status = Status::Finished;
        self.fraction = 1.0;
        self.leave()
    }

    fn take_stock(&mut self, link: &Conversation) {
        let pacer = &link.inbox.pacer;
        let since_last = pacer.overdue(self.tick(), self.now);
        self.fraction = since_last.map_or(self.fraction, |periods| periods.clamp(0.0, 1.0) as f32);
        let overdue = since_last.map_or(Duration::ZERO, |periods| pacer.time_of(periods - 1.0));
        self.pace = link.pace;
        self.status = match link.inbox.waiting() {
            0 if link.trouble.is_some() && link.diverged_on.is_none() => Status::Reconnecting,
            _ if link.diverged_on.is_some() => Status::CatchingUp,
            _ if self.is_finished => Status::Confirming,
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
