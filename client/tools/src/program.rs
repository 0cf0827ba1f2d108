//! The commands that every game has, and how a program of them starts and ends.

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::{FromArgMatches, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::commands;
use crate::flags::*;
use crate::game::GameAdapter;
use crate::output::{Exit, Outcome};
use crate::output::{lost_output, plain};

#[derive(Subcommand)]
pub enum Tool {
    /// Run logs again, and compare every hash
    Verify(Verify),
    /// List a log's players, scenes, skips and ends, by tick
    Inspect(Inspect),
    /// Find the first tick on which two logs differ, and the fields
    Diff(Diff),
    /// Find errors, skip traps and faults of film grammar in a map or a scene file
    Check(Check),
    /// Make and change scenes in a window
    #[cfg(feature = "window")]
    Edit(Edit),
    /// Re-time scenes to their longest recordings, in any language
    #[cfg(feature = "window")]
    Fit(Fit),
    /// Make a scene file from a Fountain screenplay, from SRT or WebVTT subtitles, or from a glTF camera
    Import(Import),
    /// Write subtitles, a PO file, a recording script, the story's graph, a scene as glTF, or a map with its conversations baked
    Export(Export),
    /// Print a scene's camera, one JSON line per frame
    Track(Track),
    /// Film a scene, or a stretch of a log: a still, a storyboard, a GIF, numbered frames or a video
    #[cfg(feature = "window")]
    Render(Render),
    /// Print the JSON Schema of maps and scene files, with which a TOML editor completes and explains their keys
    Schema,
    /// Print a script that completes this program's commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// What follows the program's name, in the examples of each command's help.
const EXAMPLES: &[&str] = &[
    "demo council",
    "demo --headless --speed 20 --log demo.iclog",
    "host demo --relay '127.0.0.1:7420#FINGERPRINT' --name Red",
    "host saved.iclog --relay '127.0.0.1:7420#FINGERPRINT'",
    "join 'intercut://...' --name Blue --log blue.iclog",
    "join 'intercut://...' --headless --json --bot 7 --skip-after 40",
    "watch match.iclog --as Red --time 90",
    "verify intercut-data/*.iclog",
    "inspect match.iclog --json",
    "diff red.iclog blue.iclog",
    "check map.toml --strict",
    "edit map.toml --scene meeting",
    "fit map.toml --assets voices",
    "import script.fountain --moods --out meeting.toml",
    "import shot.glb --out flight.toml",
    "import film.srt --time 60 --until 90 --out meeting.toml",
    "export map.toml --scene meeting --out meeting.srt",
    "export map.toml --lang de --out de.po",
    "export map.toml --out lines.csv",
    "export map.toml --out story.dot",
    "export map.toml --scene meeting --out meeting.glb",
    "track map.toml --scene meeting --fps 30",
    "render map.toml --scene meeting --out storyboard.png",
    "render match.iclog --time 60 --until 75 --out clip.mp4",
    "schema > map.schema.json",
    "completions bash > ~/.local/share/bash-completion/completions/PROGRAM",
    "completions fish > ~/.config/fish/completions/PROGRAM.fish",
];

impl Tool {
    pub fn run<K: GameAdapter>(self, adapter: K, program: &mut clap::Command) -> Outcome {
        match &self {
            Self::Verify(arguments) => commands::verify::run::<K::Game>(arguments),
            Self::Inspect(arguments) => commands::inspect::run::<K>(arguments),
            Self::Diff(arguments) => commands::diff::run::<K::Game>(arguments),
            Self::Check(arguments) => commands::check::run(&adapter, arguments),
            #[cfg(feature = "window")]
            Self::Edit(arguments) => crate::editor::run(adapter, arguments),
            #[cfg(feature = "window")]
            Self::Fit(arguments) => commands::fit::run(adapter, arguments),
            Self::Import(arguments) => commands::import::run(arguments),
            Self::Export(arguments) => commands::export::run(&adapter, arguments),
            Self::Track(arguments) => commands::track::run(&adapter, arguments),
            #[cfg(feature = "window")]
            Self::Render(arguments) => commands::render::run(&adapter, arguments),
            Self::Schema => commands::schema::run::<K>(),
            Self::Completions { shell } => {
                let (name, mut script) = (program.get_name().to_owned(), Vec::new());
                clap_complete::generate(*shell, program, name, &mut script);
                Ok(std::io::stdout().write_all(&script).map(|()| Exit::Success)?)
            }
        }
    }
}

/// Reads the arguments, runs what they ask for, and reports how that went.
pub fn main<A: FromArgMatches>(
    program: clap::Command,
    arguments: impl IntoIterator<Item = OsString>,
    run: impl FnOnce(A, &mut clap::Command) -> Outcome,
) -> ExitCode {
    let name = program.get_name().to_owned();
    let mut program = program.bin_name(&name).mut_subcommands(|command| {
        let own = EXAMPLES.iter().filter(|example| example.split(' ').next() == Some(command.get_name()));
        let examples: String = own.map(|example| format!("\n  {name} {}", example.replace("PROGRAM", &name))).collect();
        command.after_help(format!("Examples:{examples}"))
    });
    let parsed = match program.try_get_matches_from_mut(arguments).and_then(|it| A::from_arg_matches(&it)) {
        Ok(parsed) => parsed,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { Exit::BadInput } else { Exit::Success }.code());
        }
    };
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("intercut=warn"));
    let colour = std::io::stderr().is_terminal();
    let _ = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).with_ansi(colour).try_init();
    let outcome = run(parsed, &mut program).and_then(|exit| match lost_output() {
        Some(error) => Err(exit.max(Exit::Fault).because(format!("cannot write to standard output: {error}"))),
        None => Ok(exit),
    });
    let exit = outcome.unwrap_or_else(|failure| {
        for line in failure.message.lines() {
            eprintln!("{}", plain(line));
        }
        failure.exit
    });
    ExitCode::from(exit.code())
}
