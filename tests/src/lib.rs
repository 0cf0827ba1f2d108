//! What the whole-system tests and the benchmarks share.

pub mod api;
pub mod author;
pub mod escort;
pub mod fuzz;
pub mod gltf;
pub mod hall;
pub mod imports;
pub mod lot;
pub mod model;
pub mod network;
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
