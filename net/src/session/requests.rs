//! What a player sends: orders, skips, pauses, speeds and chat.

use intercut_sim::{Game, PlayingId, encode_order};

use super::conversation::Line;
use super::{OrderError, Session};
use crate::Speed;
use crate::limits::MAX_CHAT_BYTES;
use crate::turn::Command;
use crate::wire::{Up, Wish};

impl<G: Game> Session<G> {
    /// Sends an order. It is applied exactly once, in order, on the same tick everywhere. One that is given during a
    /// pause, or without a connection, waits.
    pub fn order(&mut self, order: &G::Order) -> Result<(), OrderError> {
        self.seat.ok_or(OrderError::Spectator)?;
        if self.link.lock().is_closed() {
            return Err(OrderError::Closed);
        }
        if self.send(Command::Order(encode_order::<G>(order)?)) { Ok(()) } else { Err(OrderError::Backlog) }
    }

    /// Skips a playing. It shows in [`skips`](Self::skips) at once, which frees this screen, and then travels
    /// as an order does. A repeat, or a skip of what cannot be skipped, does nothing.
    pub fn skip(&mut self, playing: PlayingId) {
        let is_skippable = self.ledger().playing(playing).is_some_and(|playing| playing.scene().skippable());
        if is_skippable && self.skips.insert(playing) {
            if self.seat.is_some() && self.send(Command::Skip(playing)) {
                self.skip_sent = Some(playing);
            }
            self.files.note(|locker| locker.note_skip(playing));
        }
    }

    /// Asks to pause the match, out of this player's budget. The answer comes as a [`Notice`](super::Notice).
    pub fn request_pause(&mut self) -> Result<(), OrderError> {
        self.wish(Wish::Pause)
    }

    /// Ends any player's pause.
    pub fn request_resume(&mut self) -> Result<(), OrderError> {
        self.wish(Wish::Resume)
    }

    /// Asks for another speed. Only the first connected seat may, and not in a matchmaker's match.
    pub fn request_speed(&mut self, speed: Speed) -> Result<(), OrderError> {
        self.wish(Wish::Speed(speed))
    }

    /// Writes to everyone who is connected, or as a spectator to the other spectators. Chat is never logged.
    pub fn chat(&mut self, text: &str) -> Result<(), OrderError> {
        if text.len() > MAX_CHAT_BYTES { Err(OrderError::ChatTooLong) } else { self.say(&Up::Chat(text.into())) }
    }

    /// Sends a skip that was made here and that the ledger lacks, after a crash or a rollback.
    pub(super) fn repeat_skip(&mut self) {
        let Some((seat, playing)) = self.seat.and_then(|seat| Some((seat, self.sim.ledger().playing_for(seat)?)))
        else {
            return;
        };
        let (id, is_lacking) = (playing.id(), playing.unskipped().contains(seat));
        if is_lacking && self.skips.contains(id) && self.skip_sent != Some(id) && self.send(Command::Skip(id)) {
            self.skip_sent = Some(id);
        }
    }

    fn wish(&mut self, wish: Wish) -> Result<(), OrderError> {
        self.seat.ok_or(OrderError::Spectator)?;
        self.say(&Up::Wish(wish))
    }

    fn say(&mut self, message: &Up) -> Result<(), OrderError> {
        let mut link = self.link.lock();
        match link.line {
            Line::Closed => return Err(OrderError::Closed),
            Line::Begun if link.trouble.is_none() => link.say(message),
            _ => return Err(OrderError::Offline),
        };
        self.wake();
        Ok(())
    }

    fn send(&mut self, command: Command) -> bool {
        let had_room = self.link.lock().command(command);
        self.wake();
        had_room
    }
}
