//! The flags of the commands that every game has.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::{FrameRate, Size, seconds};
use crate::commands::reel::Timing;
use crate::language::Language;

#[derive(Args)]
pub(crate) struct Verify {
    /// Logs of the relay or of players
    #[arg(value_name = "LOG", required = true)]
    pub(crate) logs: Vec<PathBuf>,
    /// How many cores to use [default: all]
    #[arg(long, value_name = "N")]
    pub(crate) jobs: Option<std::num::NonZeroUsize>,
    /// Print one JSON object per line
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Inspect {
    /// A log of the relay or of a player
    pub(crate) log: PathBuf,
    /// Print the events of a live match, one JSON object per line
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Diff {
    /// A log of the relay or of a player
    #[arg(value_name = "A")]
    pub(crate) first: PathBuf,
    /// Another, of the same match or the same map
    #[arg(value_name = "B")]
    pub(crate) second: PathBuf,
    /// Show every field, not only the first 50
    #[arg(long)]
    pub(crate) all: bool,
    /// Print one JSON object per line
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Viewing {
    /// Show this map's scenes in place of the log's own. All else in it must be the same
    #[arg(long, value_name = "FILE")]
    pub(crate) map: Option<PathBuf>,
    /// Show a log as this player saw it [default: every scene]
    #[arg(long = "as", value_name = "PLAYER")]
    pub(crate) player: Option<String>,
    #[command(flatten)]
    pub(crate) language: Language,
}

#[derive(Args)]
pub(crate) struct Check {
    /// A map, or a scene file
    pub(crate) file: PathBuf,
    /// Fail on warnings too
    #[arg(long)]
    pub(crate) strict: bool,
    /// Print one JSON object per finding
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Export {
    /// A map, or a scene file
    pub(crate) map: PathBuf,
    /// A .srt, a .vtt, or a .po, whose translations are kept. With --bake, a TOML file, which may be the map itself
    #[arg(long, value_name = "FILE")]
    pub(crate) out: PathBuf,
    /// Only this scene. A PO file also keeps the entries that it has
    #[arg(long, value_name = "ID")]
    pub(crate) scene: Option<String>,
    /// Replace each conversation with the shots that it makes
    #[arg(long)]
    pub(crate) bake: bool,
    /// Let --bake replace a file other than the map itself
    #[arg(long, requires = "bake")]
    pub(crate) force: bool,
    /// Give subtitles the captions of sounds too
    #[arg(long, conflicts_with = "bake")]
    pub(crate) captions: bool,
    #[command(flatten)]
    pub(crate) language: Language,
}

#[derive(Args)]
pub(crate) struct Import {
    /// A .fountain, .srt or .vtt file
    pub(crate) file: PathBuf,
    /// The scene file to write
    #[arg(long, value_name = "SCENE")]
    pub(crate) out: PathBuf,
    /// Only what is under this heading of a screenplay: its number, or some of its words
    #[arg(long, value_name = "HEADING")]
    pub(crate) scene: Option<String>,
    /// Only the subtitles from this time on, which becomes the scene's start
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) time: Option<Duration>,
    /// Only the subtitles before this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) until: Option<Duration>,
    /// Replace the scene file if it exists
    #[arg(long)]
    pub(crate) force: bool,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Edit {
    /// A map file or a scene file. One that does not exist starts a new map
    pub(crate) map: PathBuf,
    /// The scene to start on
    #[arg(long, value_name = "ID")]
    pub(crate) scene: Option<String>,
    /// The folder that scenes' sound files are in
    #[arg(long, value_name = "DIR")]
    pub(crate) assets: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) language: Language,
}

#[derive(Args)]
pub(crate) struct Track {
    /// A map, or a scene file
    pub(crate) map: PathBuf,
    /// The scene. It may be left out if the map has only one
    #[arg(long, value_name = "ID")]
    pub(crate) scene: Option<String>,
    /// Frames a second
    #[arg(long, default_value = "60")]
    pub(crate) fps: FrameRate,
    /// The window, in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1920x1080")]
    pub(crate) size: Size,
    #[command(flatten)]
    pub(crate) timing: Timing,
    #[command(flatten)]
    pub(crate) language: Language,
    /// Changes nothing: the output is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

#[derive(Args)]
pub(crate) struct Render {
    /// A map, a scene file or a log
    #[arg(value_name = "MAP|LOG")]
    pub(crate) source: PathBuf,
    #[command(flatten)]
    pub(crate) viewing: Viewing,
    /// A .png or .jpg is a storyboard, or with --time a still. A name like frame-%04d.png gives numbered frames.
    /// A .gif is animated. A .mp4, .webm, .mkv or .mov needs ffmpeg
    #[arg(long, value_name = "FILE")]
    pub(crate) out: PathBuf,
    /// The scene. It may be left out if the map has only one. In a log it is the first playing, or else the whole match
    #[arg(long, value_name = "ID")]
    pub(crate) scene: Option<String>,
    /// One frame, in pixels [default: 1280x720; 640x360 for a storyboard or a GIF]
    #[arg(long, value_name = "WIDTHxHEIGHT")]
    pub(crate) size: Option<Size>,
    /// Frames a second [default: 30; 20 for a GIF]
    #[arg(long)]
    pub(crate) fps: Option<FrameRate>,
    #[command(flatten)]
    pub(crate) timing: Timing,
    /// The folder that a video's sound files are in
    #[arg(long, value_name = "DIR")]
    pub(crate) assets: Option<PathBuf>,
}
