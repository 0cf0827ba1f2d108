//! What each part must not know.

use std::fs;

use intercut_tests::imports::circles;
use intercut_tests::{files_below, in_workspace};

/// The words of `banned` that code uses outside its comments. A literal such as `1.5` counts as `f64`.
fn offences(code: &str, banned: &[&str]) -> Vec<String> {
    let code = code.lines().map(|line| line.split("//").next().unwrap_or_default());
    let tokens = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)));
    let words = tokens.flat_map(|token| {
        match token.contains('.') && token.starts_with(char::is_numeric) && token.parse::<f64>().is_ok() {
            true => vec!["f64"],
            false => token.split('.').collect(),
        }
    });
    words.filter(|word| banned.contains(word)).map(String::from).collect()
}

fn assert_free_of(folder: &str, except: &str, banned: &[&str]) {
    let files = files_below(&in_workspace(folder));
    assert!(files.len() > 3);
    for file in files.iter().filter(|file| !file.iter().any(|part| part == except)) {
        assert_eq!(offences(&fs::read_to_string(file).unwrap(), banned), [""; 0], "in {}", file.display());
    }
}

const NOT_IN_SIM: &[&str] = &["f32", "f64", "std", "HashMap", "HashSet", "Instant", "SystemTime", "unsafe"];

#[test]
fn the_simulation_has_no_floats_clocks_or_hash_maps() {
    // The encoder has to name every type that serde knows.
    assert_free_of("sim/src", "state.rs", NOT_IN_SIM);
}

#[test]
fn the_check_finds_each_kind_of_offence() {
    let code = "let a = 1.5; let b: f32; use std::time::Instant; x.0.1; 0..5; // HashMap";
    assert_eq!(offences(code, NOT_IN_SIM), ["f64", "f32", "std", "Instant"]);
}

#[test]
fn only_the_adapter_knows_sockets_and_clocks() {
    assert_free_of("net/src", "quic", &["Instant", "SystemTime", "UdpSocket", "tokio", "quinn"]);
    assert_free_of("present/src", "", &["Instant", "SystemTime", "UdpSocket"]);
}

#[test]
fn the_libraries_do_not_know_the_reference_game_or_each_other() {
    for (part, strangers) in [("net", "intercut-present"), ("present", "intercut-net"), ("server", "intercut-present")]
    {
        let manifest = fs::read_to_string(in_workspace(part).join("Cargo.toml")).unwrap();
        assert!(!manifest.contains("skirmish") && !manifest.contains(strangers), "{part}");
    }
    for part in ["net/src", "present/src", "server/src", "client/tools/src"] {
        assert_free_of(part, "", &["skirmish", "Skirmish"]);
    }
}

#[test]
fn the_neutral_tools_build_neither_the_relay_nor_the_reference_game() {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.current_dir(in_workspace("")).args(["tree", "--offline", "--package", "intercut-tools", "--edges", "normal"]);
    let output = cargo.args(["--prefix", "none", "--format", "{lib} {f}"]).output().unwrap();
    let tree = String::from_utf8(output.stdout).unwrap();
    assert!(tree.contains("intercut_present"), "{}", String::from_utf8_lossy(&output.stderr));
    for stranger in ["intercut_server", "skirmish", "quinn"] {
        assert!(!tree.contains(stranger), "{stranger}");
    }
}

#[test]
fn scenes_are_data_that_knows_no_checker_rig_or_language() {
    for file in files_below(&in_workspace("present/src/scene")) {
        let code = fs::read_to_string(&file).unwrap();
        for stranger in ["crate::check", "crate::rig", "crate::language"] {
            assert!(!code.contains(stranger), "{} uses {stranger}", file.display());
        }
    }
}

#[test]
fn no_folder_is_in_a_circle_of_imports() {
    let mut found = Vec::new();
    for part in ["sim", "net", "present", "server", "client/tools", "client"] {
        let root = in_workspace(part).join("src");
        let source = |file: &std::path::PathBuf| {
            let name = file.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
            name.ends_with(".rs").then(|| (name, fs::read_to_string(file).unwrap()))
        };
        let sources: Vec<_> = files_below(&root).iter().filter_map(source).collect();
        found.extend(circles(&sources).into_iter().map(|circle| format!("{part}: {circle}")));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_through_re_exports_files_and_inner_folders() {
    let found = |rig: &str, sight: &str| {
        let sources = [
            ("lib.rs", "mod camera; mod rig; mod scene; mod view; pub use scene::{Scene as Film};"),
            ("scene/mod.rs", "use crate::{rig::Rig}; pub struct Scene;"),
            ("rig/mod.rs", rig),
            ("view.rs", "use crate::Film; pub struct View;"),
            ("camera/mod.rs", "mod lens; mod sight; use sight::Sight;"),
            ("camera/lens/mod.rs", "use super::Sight; pub struct Lens;"),
            ("camera/sight.rs", sight),
        ];
        circles(&sources.map(|(path, text)| (path.into(), text.into())))
    };
    assert_eq!(found("// use crate::Film;", "#[cfg(test)] mod tests { use super::*; }"), [""; 0]);
    assert_eq!(found("use crate::Film;", "")[0], "rig uses Film, and scene uses rig::Rig");
    assert_eq!(
        found("fn of() { super::view::View::new(); }", "")[0],
        "rig uses view::View::new, and view uses Film, and scene uses rig::Rig"
    );
    assert_eq!(
        found("", "use super::lens::Lens;"),
        ["camera::lens uses camera::Sight, and camera::sight uses camera::lens::Lens"]
    );
}
