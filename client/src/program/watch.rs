//! `watch`.

use super::flags::Watch;
use crate::reference::Reference;
use intercut_tools::assets::AssetFolder;
use intercut_tools::log_file::unreadable;
use intercut_tools::output::Report;
use intercut_tools::output::{Exit, Outcome};
use intercut_tools::playback::Playback;

pub(crate) fn run(arguments: &Watch) -> Outcome {
    let report = Report::new(arguments.json);
    let assets = AssetFolder::new(arguments.assets.as_deref(), arguments.viewing.language.name());
    let mut playback = Playback::open(&Reference, &arguments.log, &arguments.viewing, &assets, &report)?;
    if let Some(seconds) = arguments.time {
        playback.seek(seconds.as_secs_f64()).map_err(|error| unreadable(&arguments.log, &error))?;
    }
    let shown = intercut_tools::desktop::probe()
        .and_then(|()| crate::play::window::watch(playback, &arguments.log, &assets, !arguments.paused, &report));
    shown.map_err(|why| {
        Exit::BadInput.because(format!("{why}. Without a window, try `intercut render` or `intercut inspect`"))
    })?;
    Ok(Exit::Success)
}
