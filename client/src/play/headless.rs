//! Plays with no window.

use intercut_net::Status;
use intercut_tools::interrupt::is_interrupted;

use crate::play::player::Player;
use intercut_tools::output::{Exit, Outcome};

/// Plays to the end of the match, or until `quits` says so.
pub(crate) fn play(player: &mut Player, quits: impl Fn() -> bool) -> Outcome {
    while player.session.status() != Status::Finished {
        if is_interrupted() || quits() {
            player.session.leave()?;
            return Ok(Exit::Unfinished);
        }
        if !player.step()? {
            player.wait();
        }
    }
    Ok(Exit::Success)
}
