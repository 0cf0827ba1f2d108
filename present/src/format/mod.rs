//! The scene format, defined once: each key with its range, its default and its help, beside the code that reads it.
//!
//! The reader, the editor's inspector, the JSON Schema and `docs/keys.md` all come from here. A track is a file in
//! `tracks`, and a kind of shot is a file in `shots`. These items are for Intercut's own tools, and are no part of the API.

mod actors;
mod ask;
mod bake;
pub(crate) mod cast;
mod draft;
mod key;
mod line_starts;
mod own_view;
mod parts;
pub(crate) mod paths;
pub(crate) mod portraits;
pub(crate) mod scene;
mod shots;
pub(crate) mod table;
mod timeline;
mod track;
mod tracks;

pub use self::paths::asset as asset_path;
pub use key::{Among, DefaultValue, Key, Shape, words};
pub use portraits::{PORTRAITS, check_portraits};
pub use scene::{LENGTH, MAP_KEYS, SCENE_IN_FILE, VOTING_TIME, scene_keys, scene_settings};
pub use table::{Kind, TableFormat};
pub use track::{Extent, NewEntry, TextOf, Track};
pub use tracks::TRACKS;

pub use crate::camera::curve::Ease;
pub use crate::camera::path::{Path as CameraPath, PathKey};
