//! Opens a window on the desktop, or says why it cannot.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eframe::egui::ViewportBuilder;

use crate::picture::Gpu;

const DISPLAY_LIBRARIES: &str = "on Debian: apt install libxkbcommon-x11-0 libxcursor1 libxi6";

/// Says what is missing, if a window plainly cannot open.
pub fn probe() -> Result<(), String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos"))) && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(
            "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Use a desktop, or install xvfb".into()
        );
    }
    Gpu::adapter().map(drop)
}

/// Runs a window until it is closed. If it cannot open, this says why.
pub fn show<'a>(
    title: &str,
    size: [f32; 2],
    make: impl FnOnce(Gpu) -> Box<dyn eframe::App + 'a>,
) -> Result<(), String> {
    let viewport = ViewportBuilder::default().with_title(title).with_app_id("intercut").with_inner_size(size);
    let has_opened = Arc::new(AtomicBool::new(false));
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let app = make(Gpu::of_window(creation)?);
        has_opened.store(true, Ordering::Relaxed);
        Ok(app)
    });
    let run = || eframe::run_native("Intercut", eframe::NativeOptions { viewport, ..Default::default() }, create);
    open(&has_opened, run).unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// The window system panics when one of its libraries is missing. Until the window is open, that is an error.
pub fn open(
    has_opened: &Arc<AtomicBool>,
    run: impl FnOnce() -> eframe::Result,
) -> std::thread::Result<Result<(), String>> {
    let (usual, is_open) = (panic::take_hook(), has_opened.clone());
    panic::set_hook(Box::new(move |info| {
        if is_open.load(Ordering::Relaxed) {
            usual(info)
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    let why = match (outcome, has_opened.swap(true, Ordering::Relaxed)) {
        (Ok(Ok(())), _) => return Ok(Ok(())),
        (Ok(Err(error)), _) => error.to_string(),
        (Err(panic), false) => panic.downcast_ref::<String>().cloned().unwrap_or_default(),
        (Err(panic), true) => return Err(panic),
    };
    Ok(Err(format!("the window cannot open: {why}. Check the display, and its libraries ({DISPLAY_LIBRARIES})")))
}
