//! What a player may want to be told.

use intercut_sim::Tick;

use crate::{Chat, Desync, Pause, Speed};

/// Something that has happened outside the turns. See [`Session::poll_notice`](super::Session::poll_notice).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// Someone wrote this. A client gets its own messages back too.
    Chat(Chat),
    /// The match stands still.
    Paused(Pause),
    /// It goes on.
    Resumed,
    /// It runs at a new speed.
    Speed(Speed),
    /// The relay did not grant a pause, a speed or a chat message, for this reason.
    Declined(String),
    /// The connection has gone, for this cause, and the relay is being dialled again.
    Reconnecting(String),
    /// It is back.
    Reconnected,
    /// The players' hashes differ.
    Desync(Desync),
    /// This client's game is wrong from this tick on, so it is fetching the agreed one.
    Repairing(Tick),
    /// The simulation has been set to the state before this tick, which may be earlier or later.
    Restored(Tick),
    /// A file in the state folder cannot be written. The match goes on, but a return after a crash may not work.
    Unsaved(String),
}
