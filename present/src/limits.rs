//! Limits on what an author writes. That on a scene's length is in [`intercut_sim::limits`].

/// A map or a scene file.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// Shots, keys, lines, acts, signals, sounds, pictures or fades in one scene, each.
pub const MAX_ENTRIES: usize = 10_000;

/// Actors in one scene.
pub const MAX_ACTORS: usize = 256;

/// The `data` of one signal.
pub const MAX_SIGNAL_BYTES: usize = 4 << 10;

/// Errors reported for one file. A file with more is not the kind of file that it was taken for.
pub const MAX_FINDINGS: usize = 1000;

/// How far from the origin a point may lie, in tiles. Beyond it, a camera's arithmetic is too coarse.
pub const MAX_COORDINATE: f64 = 100_000.0;

/// Zones in one shot. Each keeps a camera running.
pub const MAX_ZONES: usize = 16;

/// A director's script.
pub const MAX_SCRIPT_BYTES: usize = 64 << 10;

/// What a script may do for one answer, which keeps it well inside a frame.
pub const MAX_SCRIPT_OPERATIONS: u64 = 10_000;
