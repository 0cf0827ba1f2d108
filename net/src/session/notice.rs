//! What a player may want to be told.

use intercut_sim::{Scenario, Tick};

use crate::{Chat, Desync, Pause, RelayAddress, Speed};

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
    /// The match goes on at its spare, which has this address. It has no other spare.
    Moved(RelayAddress),
    /// UDP did not get through, so the connection is a WebSocket. UDP is tried again now and then.
    WebSocket,
}

impl Notice {
    /// One word for its kind, such as `chat` or `paused`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Chat(_) => "chat",
            Self::Paused(_) => "paused",
            Self::Resumed => "resumed",
            Self::Speed(_) => "speed",
            Self::Declined(_) => "declined",
            Self::Reconnecting(_) => "reconnecting",
            Self::Reconnected => "reconnected",
            Self::Desync(_) => "desync",
            Self::Repairing(_) => "repairing",
            Self::Restored(_) => "restored",
            Self::Unsaved(_) => "unsaved",
            Self::Moved(_) => "moved",
            Self::WebSocket => "websocket",
        }
    }

    /// It in English, for the player. Chat and names come from other machines, so show it as plain text.
    pub fn describe(&self, scenario: &Scenario) -> String {
        match self {
            Self::Chat(chat) => {
                // The seat comes first, since anyone can give any name.
                let seat = chat.seat().map_or("A spectator", |seat| scenario.seat_name(seat));
                let alias = if chat.name().is_empty() { String::new() } else { format!(" ({})", chat.name()) };
                format!("{seat}{alias}: {}", chat.text())
            }
            // A match that is played alone has no limit.
            Self::Paused(Pause::Player { seat, budget }) if budget.as_secs() > 24 * 3600 => {
                format!("Paused by {}", scenario.seat_name(*seat))
            }
            Self::Paused(Pause::Player { seat, budget }) => {
                format!("Paused by {}, for up to {} s", scenario.seat_name(*seat), budget.as_secs_f32().ceil())
            }
            Self::Paused(Pause::DiskFull) => "Paused: the relay's disk is full. It keeps trying".into(),
            Self::Paused(Pause::RelayRestarted) => {
                "Paused: the relay restarted or took over, and is waiting for the players".into()
            }
            Self::Paused(Pause::Deserted) => "Paused: no player is connected".into(),
            Self::Paused(Pause::Isolated) => {
                "Paused: the relay hears neither its spare nor enough of the players".into()
            }
            Self::Paused(Pause::Other) => "Paused".into(),
            Self::Resumed => "The match goes on".into(),
            Self::Speed(speed) => format!("The speed is now {speed}"),
            Self::Declined(why) => format!("The relay says no: {why}"),
            Self::Reconnecting(cause) => format!("The relay is out of reach ({cause}). Dialling again"),
            Self::Reconnected => "Connected again".into(),
            Self::Desync(desync) => format!("The players' games differ on tick {}", desync.tick()),
            Self::Repairing(tick) => format!("Your game went wrong on tick {tick}. Fetching the agreed one"),
            Self::Restored(next) => format!("The game goes on from tick {next}"),
            Self::Unsaved(why) => format!("{why}. You may not be able to return after a crash"),
            Self::Moved(spare) => format!("The match goes on at its spare relay, {}", spare.place()),
            Self::WebSocket => "UDP does not get through, so this connection uses a WebSocket".into(),
        }
    }
}
