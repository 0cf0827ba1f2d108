//! What a player sends: orders, pauses, speeds and chat.

use intercut_sim::limits::MAX_ORDER_BYTES;

use super::conversation::ConnectionPhase;
use super::{OrderError, TurnStream};
use crate::Speed;
use crate::limits::MAX_CHAT_BYTES;
use crate::turn::Command;
use crate::wire::{ControlRequest, Up};

impl TurnStream {
    /// Sends an order. It is applied exactly once, in order, on the same tick everywhere. One that is given during a
    /// pause, or without a connection, waits.
    pub fn order(&mut self, bytes: &[u8]) -> Result<(), OrderError> {
        self.may_order()?;
        if bytes.len() > MAX_ORDER_BYTES {
            return Err(OrderError::TooLarge);
        }
        if self.send(Command::Order(bytes.into())) { Ok(()) } else { Err(OrderError::Backlog) }
    }

    pub(super) fn may_order(&self) -> Result<(), OrderError> {
        self.seat.ok_or(OrderError::Spectator)?;
        if self.link.lock().is_closed() { Err(OrderError::Closed) } else { Ok(()) }
    }

    /// Asks to pause the match, out of this player's budget. The answer comes as a [`Notice`](super::Notice).
    pub fn request_pause(&mut self) -> Result<(), OrderError> {
        self.request(ControlRequest::Pause)
    }

    /// Ends any player's pause.
    pub fn request_resume(&mut self) -> Result<(), OrderError> {
        self.request(ControlRequest::Resume)
    }

    /// Asks for another speed. Only the first connected seat may, and not in a matchmaker's match.
    pub fn request_speed(&mut self, speed: Speed) -> Result<(), OrderError> {
        self.request(ControlRequest::Speed(speed))
    }

    /// Writes to everyone who is connected, or as a spectator to the other spectators. Chat is never logged.
    pub fn chat(&mut self, text: &str) -> Result<(), OrderError> {
        if text.len() > MAX_CHAT_BYTES { Err(OrderError::ChatTooLong) } else { self.say(&Up::Chat(text.into())) }
    }

    fn request(&mut self, request: ControlRequest) -> Result<(), OrderError> {
        self.seat.ok_or(OrderError::Spectator)?;
        self.say(&Up::ControlRequest(request))
    }

    fn say(&mut self, message: &Up) -> Result<(), OrderError> {
        let mut link = self.link.lock();
        match link.phase {
            ConnectionPhase::Closed => return Err(OrderError::Closed),
            ConnectionPhase::Begun if link.trouble.is_none() => link.say(message),
            _ => return Err(OrderError::Offline),
        };
        self.wake();
        Ok(())
    }

    pub(super) fn send(&mut self, command: Command) -> bool {
        let had_room = self.link.lock().command(command);
        self.wake();
        had_room
    }
}
