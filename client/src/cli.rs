//! The command line.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;
use std::time::Duration;

use clap::{Args, Parser, Subcommand};
use intercut_net::{RelayAddress, Speed};
use intercut_sim::{Tick, Ticks};
use tracing_subscriber::EnvFilter;

use crate::commands::{self, reel::Timing};
use crate::language::Language;
use crate::report::plain;

/// Cutscenes for lockstep games: any player can skip, and nobody diverges.
///
/// With no command, it runs the demo.
#[derive(Parser)]
#[command(name = "intercut", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    terms: Terms,
}

#[derive(Subcommand)]
enum Command {
    /// Run a relay, every player and a map in one process
    Demo(Demo),
    /// Make a match on a relay, and print its invites
    Host(Host),
    /// Play, return to a seat, or spectate, as the invite allows
    Join(Join),
    /// Run logs again, and compare every hash
    Verify(Verify),
    /// List a log's players, scenes, skips and ends, by tick
    Inspect(Inspect),
    /// Find the first tick on which two logs differ, and the fields
    Diff(Diff),
    /// Play a log in a window: seek, step, and view as any player
    #[cfg(feature = "window")]
    Watch(Watch),
    /// Find errors, skip traps and faults of film grammar in a map or a scene file
    Check(Check),
    /// Make and change scenes in a window
    #[cfg(feature = "window")]
    Edit(Edit),
    /// Make a scene file from a Fountain screenplay, or from SRT or WebVTT subtitles
    Import(Import),
    /// Write a scene's subtitles, a PO file for a translator, or a map with its conversations baked
    Export(Export),
    /// Print a scene's camera, one JSON line per frame
    Track(Track),
    /// Film a scene, or a stretch of a log: a still, a storyboard, a GIF, numbered frames or a video
    #[cfg(feature = "window")]
    Render(Render),
}

#[derive(Args, Clone, Default)]
pub(crate) struct Playing {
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
    /// Give random legal orders
    #[arg(long, value_name = "SEED")]
    pub(crate) bot: Option<u64>,
    /// The folder that scenes' sound files are in
    #[arg(long, value_name = "DIR")]
    pub(crate) assets: Option<PathBuf>,
    /// How long to keep dialling a relay that has gone [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = crate::commands::reel::seconds)]
    pub(crate) patience: Option<Duration>,
    #[command(flatten)]
    pub(crate) language: Language,
}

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
    pub(crate) playing: Playing,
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
    #[command(flatten)]
    pub(crate) playing: Playing,
    #[command(flatten)]
    pub(crate) terms: Terms,
}

#[derive(Args)]
pub(crate) struct Join {
    /// What the host printed: intercut://...
    pub(crate) invite: String,
    #[command(flatten)]
    pub(crate) playing: Playing,
}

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
pub(crate) struct Watch {
    /// A log of the relay or of a player
    pub(crate) log: PathBuf,
    #[command(flatten)]
    pub(crate) viewing: Viewing,
    /// Start at this time of the match
    #[arg(long, value_name = "SECONDS", value_parser = crate::commands::reel::seconds)]
    pub(crate) time: Option<Duration>,
    /// Start paused
    #[arg(long)]
    pub(crate) paused: bool,
    /// The folder that scenes' sound files are in
    #[arg(long, value_name = "DIR")]
    pub(crate) assets: Option<PathBuf>,
    /// Print where it stands after each control, as one JSON object per line
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Check {
    /// A map file, a scene file, or the name of a built-in map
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
    /// A map file, a scene file, or the name of a built-in map
    pub(crate) map: PathBuf,
    /// A .srt, a .vtt, or a .po, whose translations are kept. With --bake, a TOML file, which may be the map itself
    #[arg(long, value_name = "FILE")]
    pub(crate) out: PathBuf,
    /// Only this scene
    #[arg(long, value_name = "ID")]
    pub(crate) scene: Option<String>,
    /// Replace each conversation with the shots that it makes
    #[arg(long)]
    pub(crate) bake: bool,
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
    #[arg(long, value_name = "SECONDS", value_parser = crate::commands::reel::seconds)]
    pub(crate) time: Option<Duration>,
    /// Only the subtitles before this time
    #[arg(long, value_name = "SECONDS", value_parser = crate::commands::reel::seconds)]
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
    /// A map file or a scene file. One that does not exist starts a new map, or a copy of the built-in map of its name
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
    /// A map file, or the name of a built-in map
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
    /// A map file, the name of a built-in map, or a log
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

#[derive(Clone, Copy)]
pub(crate) struct FrameRate(pub(crate) f64);

impl FromStr for FrameRate {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse()
            .ok()
            .filter(|fps| (0.1..=1000.0).contains(fps))
            .map(Self)
            .ok_or("a frame rate is a number from 0.1 to 1000")
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Size(pub(crate) [u32; 2]);

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sides = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
        sides.map(Self).ok_or("a size is a width and a height in pixels, such as 1920x1080")
    }
}

/// Runs the `intercut` program on this process's arguments.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("intercut=warn"));
    let colour = std::io::stderr().is_terminal();
    let _ = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).with_ansi(colour).try_init();
    let outcome =
        match cli.command.unwrap_or(Command::Demo(Demo { map: "demo".into(), playing: cli.playing, terms: cli.terms }))
        {
            Command::Demo(arguments) => commands::demo::run(&arguments),
            Command::Host(arguments) => commands::play::host(&arguments),
            Command::Join(arguments) => commands::play::join(&arguments),
            Command::Verify(arguments) => commands::verify::run(&arguments),
            Command::Inspect(arguments) => commands::inspect::run(&arguments),
            Command::Diff(arguments) => commands::diff::run(&arguments),
            #[cfg(feature = "window")]
            Command::Watch(arguments) => commands::watch::run(&arguments),
            Command::Check(arguments) => commands::check::run(&arguments),
            #[cfg(feature = "window")]
            Command::Edit(arguments) => crate::editor::run(&arguments),
            Command::Import(arguments) => commands::import::run(&arguments),
            Command::Export(arguments) => commands::export::run(&arguments),
            Command::Track(arguments) => commands::track::run(&arguments),
            #[cfg(feature = "window")]
            Command::Render(arguments) => commands::render::run(&arguments),
        };
    let exit = outcome.unwrap_or_else(|failure| {
        failure.message.lines().for_each(|line| eprintln!("{}", plain(line)));
        failure.exit
    });
    ExitCode::from(exit.code())
}
