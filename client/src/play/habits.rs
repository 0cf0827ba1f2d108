//! The flags that say how one player takes part.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use intercut_net::Options;
use intercut_sim::Ticks;
use intercut_tools::flags::{Answers, Language, seconds};

#[derive(Args, Clone, Default)]
pub(crate) struct Habits {
    /// Open no window
    #[arg(long)]
    pub(crate) headless: bool,
    /// Print one JSON object per line
    #[arg(long)]
    pub(crate) json: bool,
    /// Write this player's log of the match to a new file
    #[arg(long, value_name = "FILE")]
    pub(crate) log: Option<PathBuf>,
    /// The name that other players see
    #[arg(long)]
    pub(crate) name: Option<String>,
    /// Skip each scene this long after it starts
    #[arg(long, value_name = "TICKS", value_parser = |text: &str| text.parse().map(Ticks::new))]
    pub(crate) skip_after: Option<Ticks>,
    /// Go on to the next line after this long on each
    #[arg(long, value_name = "TICKS", value_parser = |text: &str| text.parse().map(Ticks::new))]
    pub(crate) read_for: Option<Ticks>,
    #[command(flatten)]
    pub(crate) answers: Answers,
    /// With --json, also print each line that this screen shows
    #[arg(long)]
    pub(crate) lines: bool,
    /// Give random legal orders
    #[arg(long, value_name = "SEED")]
    pub(crate) bot: Option<u64>,
    /// The folder that the map's sounds, pictures and models are in
    #[arg(long, value_name = "DIR")]
    pub(crate) assets: Option<PathBuf>,
    /// How long to keep dialling a relay that has gone [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) patience: Option<Duration>,
    #[command(flatten)]
    pub(crate) language: Language,
}

impl Habits {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::new().with_name(self.name.clone().unwrap_or_default());
        if let Some(patience) = self.patience {
            options = options.with_patience(patience);
        }
        if let Some(log) = &self.log {
            options = options.with_log(log);
        }
        options
    }
}
