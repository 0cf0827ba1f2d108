//! The command line.

mod matches;
pub(crate) mod shared;
mod tools;
mod values;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

pub(crate) use self::matches::*;
pub(crate) use self::tools::*;
pub(crate) use self::values::{FrameRate, Size, seconds};
use crate::commands;
use crate::kit::Reference;

const AFTER_HELP: &str = "\
A MAP is a file, or a built-in map: demo, endings, circuit, council, showreel, course or battle.

Examples:
  intercut
  intercut host demo --relay '127.0.0.1:7420#FINGERPRINT'
  intercut render demo --scene meeting --out storyboard.png
  intercut help render";

/// Cutscenes for lockstep games: any player can skip, and nobody diverges.
///
/// With no command, it runs the demo.
#[derive(Parser)]
#[command(name = "intercut", version, args_conflicts_with_subcommands = true, after_help = AFTER_HELP)]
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
    /// Play a log in a window: seek, step, and view as any player
    #[cfg(feature = "window")]
    Watch(Watch),
    #[command(flatten)]
    Tool(shared::Tool),
}

/// Runs the `intercut` program on this process's arguments.
pub fn run() -> ExitCode {
    shared::main(Cli::command(), std::env::args_os(), |Cli { command, playing, terms }, program| {
        match command.unwrap_or(Command::Demo(Demo { map: "demo".into(), playing, terms })) {
            Command::Demo(arguments) => commands::demo::run(&arguments),
            Command::Host(arguments) => commands::play::host(&arguments),
            Command::Join(arguments) => commands::play::join(&arguments),
            #[cfg(feature = "window")]
            Command::Watch(arguments) => commands::watch::run(&arguments),
            Command::Tool(tool) => tool.run(Reference, program),
        }
    })
}
