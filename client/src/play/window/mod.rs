//! The window: one pane for each player at this machine.

mod app;
mod controls;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod dialogs;
mod follower;
mod hud;
mod minimap;
#[cfg(target_family = "wasm")]
pub mod page;
mod pane;
mod reading;
mod rts_camera;
mod settings;
mod surface;
mod talk;
mod timeline;
mod touch;
mod viewer;

use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::{play, watch};
#[cfg(feature = "test-hooks")]
pub(crate) use pane::timed::frame_preparer;

use crate::play::player::Player;

const BACKDROP: [f32; 4] = [0.06, 0.06, 0.07, 1.0];

/// A player whom both the window and the background step.
struct Shared<'a>(Mutex<&'a mut Player>);

impl<'a> Shared<'a> {
    /// The player, with the ticks that are due run. An error stays in their session.
    fn updated(&self) -> MutexGuard<'_, &'a mut Player> {
        let mut player = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // A player who is far behind must not freeze the window.
        for _ in (0..8).take_while(|_| player.step().unwrap_or(false)) {}
        player
    }
}
