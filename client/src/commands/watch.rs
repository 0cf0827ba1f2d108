//! `watch`.

use crate::cli::Watch;
use crate::exit::{Exit, Outcome};
use crate::kit::Reference;
use crate::log_file::unreadable;
use crate::playback::Playback;
use crate::report::Report;

pub(crate) fn run(arguments: &Watch) -> Outcome {
    let report = Report::new(arguments.json);
    let mut playback = Playback::open(&Reference, &arguments.log, &arguments.viewing, &report)?;
    if let Some(seconds) = arguments.time {
        playback.seek(seconds.as_secs_f64()).map_err(|error| unreadable(&arguments.log, &error))?;
    }
    let shown = crate::window::probe().and_then(|()| crate::window::watch(playback, arguments, &report));
    shown.map_err(|why| {
        Exit::BadInput.because(format!("{why}. Without a window, try `intercut render` or `intercut inspect`"))
    })?;
    Ok(Exit::Success)
}
