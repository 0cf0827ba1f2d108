//! Plays with no window.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use intercut_net::Status;

use crate::exit::{Exit, Outcome};
use crate::player::Player;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C has asked every player in this process to say goodbye. A second one ends it at once.
pub(crate) fn is_interrupted() -> bool {
    static WATCH: Once = Once::new();
    WATCH.call_once(|| {
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(Exit::Unfinished.code().into());
            }
        });
    });
    INTERRUPTED.load(Ordering::Relaxed)
}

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
