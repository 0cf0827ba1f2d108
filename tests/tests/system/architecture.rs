//! What each part must not know.

use std::fs;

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
    for part in ["net/src", "present/src", "server/src"] {
        assert_free_of(part, "", &["skirmish", "Skirmish"]);
    }
}
