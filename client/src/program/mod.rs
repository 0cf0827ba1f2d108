//! The `intercut` program: the tools, and the commands that only the reference game has.

mod demo;
mod flags;
mod play;
mod saved;
#[cfg(feature = "window")]
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use intercut_tools::program::{self, Tool};

use self::flags::*;
use crate::play::habits::Habits;
use crate::reference::Reference;

const AFTER_HELP: &str = "\
A MAP is a file, or a built-in map: toll, diary, demo, endings, circuit, council, showreel, course or battle.

Examples:
  intercut
  intercut host demo --relay '127.0.0.1:7420#FINGERPRINT'
  intercut render demo --scene meeting --out storyboard.png
  intercut help render";

/// Cutscenes for lockstep games: any player can skip, and nobody diverges.
///
/// With no argument at all, it plays the mission `toll`. With only flags, it runs the demo.
#[derive(Parser)]
#[command(name = "intercut", version, args_conflicts_with_subcommands = true, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    habits: Habits,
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
    Tool(Tool),
}

/// Runs the `intercut` program on this process's arguments.
pub fn run() -> ExitCode {
    program::main(Cli::command(), std::env::args_os(), |Cli { command, habits, terms }, program| {
        // Programs written for 0.1 give flags and no map, and expect the map that it had.
        let map = if std::env::args_os().len() <= 1 { "toll" } else { "demo" };
        match command.unwrap_or(Command::Demo(Demo { map: map.into(), habits, terms })) {
            Command::Demo(arguments) => demo::run(&arguments),
            Command::Host(arguments) => play::host(&arguments),
            Command::Join(arguments) => play::join(&arguments),
            #[cfg(feature = "window")]
            Command::Watch(arguments) => watch::run(&arguments),
            Command::Tool(tool) => tool.run(Reference, program),
        }
    })
}
