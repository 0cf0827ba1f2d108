//! The flags of the commands that only the reference game has.

use std::path::PathBuf;

use clap::Args;
use intercut_net::{RelayAddress, Speed};
use intercut_sim::Tick;
#[cfg(feature = "window")]
use intercut_tools::flags::{Viewing, seconds};

use crate::play::habits::Habits;

#[derive(Args)]
pub(crate) struct Terms {
    /// End the match after tick N
    #[arg(long, value_name = "N", value_parser = |text: &str| text.parse().map(Tick::new))]
    pub(crate) ticks: Option<Tick>,
    /// Run at X times normal speed, up to 20
    #[arg(long, value_name = "X", default_value = "1")]
    pub(crate) speed: Speed,
}

#[derive(Args)]
pub(crate) struct Demo {
    /// A map file, or the name of a built-in map
    #[arg(default_value = "demo")]
    pub(crate) map: PathBuf,
    #[command(flatten)]
    pub(crate) habits: Habits,
    #[command(flatten)]
    pub(crate) terms: Terms,
}

#[derive(Args)]
pub(crate) struct Host {
    /// A map file, or the name of a built-in map, such as "demo", or an unfinished log to resume
    pub(crate) map: PathBuf,
    /// The address that the relay printed, with its #fingerprint
    #[arg(long, value_name = "ADDRESS")]
    pub(crate) relay: RelayAddress,
    /// The key that a public relay needs before it makes a match
    #[arg(long, value_name = "KEY", env = "INTERCUT_HOST_KEY", hide_env_values = true)]
    pub(crate) host_key: Option<String>,
    /// A second relay, where the match goes on if the first is lost
    #[arg(long, value_name = "ADDRESS")]
    pub(crate) spare: Option<RelayAddress>,
    /// The key that the spare needs, if it is not the host key
    #[arg(long, value_name = "KEY", env = "INTERCUT_SPARE_KEY", hide_env_values = true)]
    pub(crate) spare_key: Option<String>,
    #[command(flatten)]
    pub(crate) habits: Habits,
    #[command(flatten)]
    pub(crate) terms: Terms,
}

#[derive(Args)]
pub(crate) struct Join {
    /// What the host printed: intercut://...
    pub(crate) invite: String,
    /// The match's spare relay, for someone who first comes after the match has moved there
    #[arg(long, value_name = "ADDRESS")]
    pub(crate) spare: Option<RelayAddress>,
    #[command(flatten)]
    pub(crate) habits: Habits,
}

#[cfg(feature = "window")]
#[derive(Args)]
pub(crate) struct Watch {
    /// A log of the relay or of a player
    pub(crate) log: PathBuf,
    #[command(flatten)]
    pub(crate) viewing: Viewing,
    /// Start at this time of the match
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) time: Option<std::time::Duration>,
    /// Start paused
    #[arg(long)]
    pub(crate) paused: bool,
    /// The folder that the map's sounds, pictures and models are in
    #[arg(long, value_name = "DIR")]
    pub(crate) assets: Option<PathBuf>,
    /// Print where it stands after each control, as one JSON object per line
    #[arg(long)]
    pub(crate) json: bool,
}
