//! Ctrl-C.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::output::Exit;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C has asked this process to wind up. A second one ends it at once.
pub fn is_interrupted() -> bool {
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
