use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use intercut_present::Axes;
use intercut_tests::process::{Process, relay, words};
use intercut_tests::{assert_says, in_workspace};

use super::{assert_shows_what_track_does, parity_map, play_in_two_windows};
use crate::desktop::tool;

const STRICT: &str =
    "-Wall -Wextra -Wpedantic -Wconversion -Werror -g -fsanitize=address,undefined -fno-sanitize-recover";

fn installed() -> PathBuf {
    in_workspace("target/engines/installed").canonicalize().unwrap()
}

/// Builds a program by the library's pkg-config file. A header beside it comes before the installed one.
fn built(source: &str, folder: &Path) -> Command {
    let flags = tool(
        Command::new("pkg-config")
            .env("PKG_CONFIG_PATH", installed().join("lib/pkgconfig"))
            .args(words("--cflags --libs intercut")),
    );
    let source = in_workspace(source);
    tool(
        Command::new("cc")
            .current_dir(folder)
            .arg(&source)
            .arg("-I")
            .arg(source.parent().unwrap())
            .args(words(STRICT))
            .args(words(&flags))
            .args(words("-std=c99 -lm -o test")),
    );
    let mut program = Command::new(folder.join("test"));
    program.current_dir(folder).env("LD_LIBRARY_PATH", installed().join("lib"));
    program
}

fn csharp(project: &str) -> Command {
    let mut dotnet = Command::new(in_workspace("target/tools/dotnet/lib/dotnet/dotnet"));
    dotnet.arg(in_workspace(&format!("target/engines/csharp/bin/{project}/debug/{project}.dll")));
    dotnet.current_dir(in_workspace("client/c/example")).env("LD_LIBRARY_PATH", installed().join("lib"));
    dotnet
}

#[test]
#[ignore = "needs tests/engines/run"]
fn every_function_works_and_refuses_bad_input_and_the_header_is_cpp_too() {
    let folder = tempfile::tempdir().unwrap();
    assert_says(tool(&mut built("client/c/tests/api.c", folder.path())), &["all four passed"]);
    tool(
        Command::new("c++")
            .args(words("-fsyntax-only -Wall -Wpedantic -Werror -x c++"))
            .arg(installed().join("include/intercut.h")),
    );
}

#[test]
#[ignore = "needs tests/engines/run"]
fn c_in_unreals_axes_and_csharp_in_unitys_show_what_track_does() {
    let folder = tempfile::tempdir().unwrap();
    for source in ["client/c/tests/track.c", "tests/released/0.2/engines/track.c"] {
        assert_shows_what_track_does(&tool(built(source, folder.path()).arg(parity_map())), Axes::UNREAL);
    }
    assert_shows_what_track_does(&tool(csharp("Track").arg(parity_map())), Axes::UNITY);
}

#[test]
#[ignore = "needs tests/engines/run"]
fn the_example_builds_outside_the_checkout_and_plays_and_replays_under_address_sanitizer() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["CMakeLists.txt", "gate.c", "gate.toml"] {
        fs::copy(in_workspace("client/c/example").join(file), folder.path().join(file)).unwrap();
    }
    let prefixes =
        format!("-DCMAKE_PREFIX_PATH={};{}", installed().display(), in_workspace("target/tools/raylib").display());
    tool(Command::new("cmake").current_dir(&folder).args([".", &prefixes, &format!("-DCMAKE_C_FLAGS={STRICT}")]));
    tool(Command::new("cmake").current_dir(&folder).args(["--build", "."]));
    let gate = |arguments: &[&str]| {
        let mut gate = Command::new(folder.path().join("gate"));
        gate.current_dir(&folder).args(arguments);
        gate
    };
    let end = play_in_two_windows("c", |_, [mode, place]| {
        let mut gate = gate(&[mode, place, &format!("{mode}.iclog")]);
        // Mesa's driver is unloaded before leaks are looked for, so all that it keeps would count.
        gate.env("ASAN_OPTIONS", "detect_leaks=0");
        gate
    });
    for log in ["host.iclog", "join.iclog"] {
        assert_eq!(tool(&mut gate(&["replay", log])), end);
    }
}

#[test]
#[ignore = "needs tests/engines/run"]
fn the_csharp_example_plays_a_match_between_two_processes() {
    let folder = tempfile::tempdir().unwrap();
    let (_relay, address) = relay(folder.path(), &[]);
    let mut host = Process::start(csharp("Example").args(["host", &address]));
    let guest = Process::start(csharp("Example").args(["join", words(&host.line_with("invite"))[1]]));
    let [skipper, watcher] = [host, guest].map(|player| player.ends_with(0).out);
    assert_says(&watcher, &["Grask: And my cousins guard it.", "answered pay", "finished with the hash"]);
    assert!(skipper.contains("fifty gold") && !skipper.contains("grandmother"), "{skipper}");
    assert_eq!(skipper.lines().last(), watcher.lines().last());
}
