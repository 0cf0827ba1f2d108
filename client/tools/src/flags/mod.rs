//! The flags of the commands that every game has.

mod answers;
mod language;
mod timing;
mod values;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

pub use self::answers::Answers;
pub use self::language::Language;
pub use self::timing::{Span, Timing};
pub use self::values::{FrameRate, Size, seconds};

#[derive(Args)]
pub struct Verify {
    /// Logs of the relay or of players
    #[arg(value_name = "LOG", required = true)]
    pub logs: Vec<PathBuf>,
    /// How many cores to use [default: all]
    #[arg(long, value_name = "N")]
    pub jobs: Option<std::num::NonZeroUsize>,
    /// Print one JSON object per line
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Inspect {
    /// A log of the relay or of a player
    pub log: PathBuf,
    /// Print the events of a live match, one JSON object per line
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Diff {
    /// A log of the relay or of a player
    #[arg(value_name = "A")]
    pub first: PathBuf,
    /// Another, of the same match or the same map
    #[arg(value_name = "B")]
    pub second: PathBuf,
    /// Show every field, not only the first 50
    #[arg(long)]
    pub all: bool,
    /// Print one JSON object per line
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Viewing {
    /// Show this map's scenes in place of the log's own. All else in it must be the same
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// Show a log as this player saw it [default: every scene]
    #[arg(long = "as", value_name = "PLAYER")]
    pub player: Option<String>,
    #[command(flatten)]
    pub language: Language,
}

#[derive(Args)]
pub struct Check {
    /// A map, or a scene file
    pub file: PathBuf,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Also check the sounds, voices, pictures and models in this folder, in each language
    #[cfg(feature = "window")]
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
    #[command(flatten)]
    pub answers: Answers,
    /// Print one JSON object per finding
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Export {
    /// A map, or a scene file
    pub map: PathBuf,
    /// Subtitles (.srt, .vtt), a translation (.po), a recording script (.csv), the story's graph (.dot) or a filmed
    /// scene (.glb). With --bake, a TOML file, which may be the map itself
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Only this scene. A PO file also keeps the entries that it has
    #[arg(long, value_name = "ID")]
    pub scene: Option<String>,
    /// Replace each conversation with the shots that it makes
    #[arg(long)]
    pub bake: bool,
    /// Replace a .csv, a .dot, a .glb, or a TOML file other than the map itself
    #[arg(long)]
    pub force: bool,
    /// Give subtitles the captions of sounds too
    #[arg(long, conflicts_with = "bake")]
    pub captions: bool,
    /// Keyframes a second, for a .glb [default: 24]
    #[arg(long)]
    pub fps: Option<FrameRate>,
    #[command(flatten)]
    pub answers: Answers,
    #[command(flatten)]
    pub language: Language,
}

#[derive(Args)]
pub struct Import {
    /// A .fountain, .srt or .vtt file, or a .glb or .gltf file with a camera
    pub file: PathBuf,
    /// The scene file to write
    #[arg(long, value_name = "SCENE")]
    pub out: PathBuf,
    /// Only what is under this heading of a screenplay: its number, or some of its words. In glTF, only this animation
    #[arg(long, value_name = "HEADING")]
    pub scene: Option<String>,
    /// Make each parenthetical of a screenplay its line's mood, or its gesture
    #[arg(long)]
    pub moods: bool,
    /// The camera, if a glTF file has several
    #[arg(long, value_name = "NAME")]
    pub camera: Option<String>,
    /// Only the subtitles or the animation from this time on, which becomes the scene's start
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
    /// Only what comes before this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub until: Option<Duration>,
    /// Replace the scene file if it exists
    #[arg(long)]
    pub force: bool,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Edit {
    /// A map file or a scene file. One that does not exist starts a new map
    pub map: PathBuf,
    /// The scene to start on
    #[arg(long, value_name = "ID")]
    pub scene: Option<String>,
    /// The folder that the map's sounds, pictures and models are in
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
    #[command(flatten)]
    pub language: Language,
}

#[derive(Args)]
pub struct Fit {
    /// A map or a scene file, which is changed in place
    pub map: PathBuf,
    /// The folder that the recordings are in
    #[arg(long, value_name = "DIR")]
    pub assets: PathBuf,
    /// Only this scene
    #[arg(long, value_name = "ID")]
    pub scene: Option<String>,
}

#[derive(Args)]
pub struct Track {
    /// A map, or a scene file
    pub map: PathBuf,
    /// The scene. It may be left out if the map has only one
    #[arg(long, value_name = "ID")]
    pub scene: Option<String>,
    /// Frames a second
    #[arg(long, default_value = "60")]
    pub fps: FrameRate,
    /// The window, in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1920x1080")]
    pub size: Size,
    #[command(flatten)]
    pub timing: Timing,
    #[command(flatten)]
    pub language: Language,
    #[command(flatten)]
    pub answers: Answers,
    /// The folder that the map's models are in, whose sizes the cameras then use
    #[cfg(feature = "window")]
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
    /// Changes nothing: the output is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

#[derive(Args)]
pub struct Render {
    /// A map, a scene file or a log
    #[arg(value_name = "MAP|LOG")]
    pub source: PathBuf,
    #[command(flatten)]
    pub viewing: Viewing,
    /// A .png or .jpg is a storyboard, or with --time a still. A name like frame-%04d.png gives numbered frames.
    /// A .gif is animated. A .mp4, .webm, .mkv or .mov needs ffmpeg
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The scene. It may be left out if the map has only one. In a log it is the first playing, or else the whole match
    #[arg(long, value_name = "ID")]
    pub scene: Option<String>,
    /// One frame, in pixels [default: 1280x720; 640x360 for a storyboard or a GIF]
    #[arg(long, value_name = "WIDTHxHEIGHT")]
    pub size: Option<Size>,
    /// Frames a second [default: 30; 20 for a GIF]
    #[arg(long)]
    pub fps: Option<FrameRate>,
    #[command(flatten)]
    pub timing: Timing,
    #[command(flatten)]
    pub answers: Answers,
    /// The folder that the map's sounds, pictures and models are in
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
}
