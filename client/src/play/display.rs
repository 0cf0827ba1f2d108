//! Whether a match is played in a window, which a build may not have.

use intercut_net::Status;

use crate::play::habits::Habits;
use crate::play::player::Player;
use intercut_tools::output::Report;
use intercut_tools::output::{Exit, Outcome};

/// Says what is missing, if a window plainly cannot open.
#[cfg(feature = "window")]
pub(crate) fn probe() -> Result<(), String> {
    intercut_tools::desktop::probe()
}

/// Says what is missing, if a window plainly cannot open.
#[cfg(not(feature = "window"))]
pub(crate) fn probe() -> Result<(), String> {
    Err("this build has no window: it was made without the `window` feature".into())
}

/// Plays in a window until it is closed. If it cannot open, this says why, and the players are as they were.
pub(crate) fn play(players: &mut [Player], habits: &Habits, report: &Report) -> Result<Outcome, String> {
    #[cfg(feature = "window")]
    crate::play::window::play(players, habits, report)?;
    #[cfg(not(feature = "window"))]
    probe().map(|()| (habits, report))?;
    Ok(players.iter_mut().try_fold(Exit::Success, |exit, player| {
        let is_finished = player.session.status() == Status::Finished;
        player.failure().map_or_else(|| player.session.leave(), Err)?;
        Ok(if is_finished { exit } else { Exit::Unfinished })
    }))
}
