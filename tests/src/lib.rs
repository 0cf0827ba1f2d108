//! What the whole-system tests and the benchmarks share.

pub mod api;
pub mod author;
pub mod escort;
pub mod film;
pub mod fuzz;
pub mod gltf;
pub mod hall;
pub mod imports;
pub mod large_maps;
pub mod lot;
pub mod model;
pub mod network;
pub mod players;
pub mod process;
pub mod proxy;
pub mod simulator;
pub mod theatre;
pub mod transcript;
pub mod war;

use std::path::{Path, PathBuf};

use intercut_sim::PlayerId;

/// The first three seats.
pub const A: PlayerId = PlayerId::FIRST;
#[allow(missing_docs)]
pub const B: PlayerId = PlayerId::new(1).unwrap();
#[allow(missing_docs)]
pub const C: PlayerId = PlayerId::new(2).unwrap();

/// A path below the top of the workspace.
pub fn in_workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// One of the maps in `tests/faults`, each of which once showed a fault.
pub fn fault(name: &str) -> PathBuf {
    in_workspace(&format!("tests/faults/{name}.toml"))
}

/// Every file in a folder and its folders.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// Asserts that two lists of numbers agree within a tolerance.
#[track_caller]
pub fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], tolerance: f32) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(is_near, "{found:?} is not within {tolerance} of {expected:?}");
}

/// Asserts that a text holds every one of `parts`.
#[track_caller]
pub fn assert_says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from:\n{text}");
    }
}

/// Writes a WAV file with a tone that lasts so long, and the folders that it is in.
pub fn write_tone(path: &Path, seconds: f64) {
    const RATE: u32 = 8000;
    let samples = (0..(seconds * f64::from(RATE)) as u32).map(|index| ((f64::from(index) * 0.3).sin() * 9000.0) as i16);
    let data: Vec<_> = samples.flat_map(i16::to_le_bytes).collect();
    let [whole, rate, byte_rate, length] =
        [36 + data.len() as u32, RATE, 2 * RATE, data.len() as u32].map(u32::to_le_bytes);
    let parts: [&[u8]; 8] =
        [b"RIFF", &whole, b"WAVEfmt \x10\0\0\0\x01\0\x01\0", &rate, &byte_rate, b"\x02\0\x10\0data", &length, &data];
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, parts.concat()).unwrap();
}

/// Gives each entry of a PO file that has one row of text and no translation the one that `translate` makes.
pub fn fill_po(path: &Path, translate: impl Fn(&str) -> String) {
    let (text, mut source, mut out) = (std::fs::read_to_string(path).unwrap(), String::new(), String::new());
    for row in text.lines() {
        source = row.strip_prefix("msgid ").map_or(source, |quoted| quoted.trim_matches('"').into());
        out += &if row == "msgstr \"\"" && !source.is_empty() {
            format!("msgstr \"{}\"\n", translate(&source))
        } else {
            format!("{row}\n")
        };
    }
    std::fs::write(path, out).unwrap();
}

/// The rows of a CSV file, each by its columns' names.
pub fn csv_rows(path: &Path) -> Vec<std::collections::HashMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}
