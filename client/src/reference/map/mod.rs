//! Map files: the reference game's setup and its scenes, in one TOML text. `docs/maps.md` lists every key.

mod actions;
pub(crate) mod hints;
mod kinded;
mod land;
pub(crate) mod models;
mod play;
pub(crate) mod reader;
pub(crate) mod triggers;

use std::path::Path;

use intercut_present::read::Source;

/// Each is also the file `NAME.toml`. The first is the demo.
const BUILT_IN: &[(&str, &str)] = &[
    ("waygate", include_str!("../../../maps/waygate.toml")),
    ("toll", include_str!("../../../maps/toll.toml")),
    ("diary", include_str!("../../../maps/diary.toml")),
    ("endings", include_str!("../../../maps/endings.toml")),
    ("circuit", include_str!("../../../maps/circuit.toml")),
    ("council", include_str!("../../../maps/council.toml")),
    ("showreel", include_str!("../../../maps/showreel.toml")),
    ("course", include_str!("../../../maps/course.toml")),
    ("battle", include_str!("../../../maps/battle.toml")),
];

const BUILT_IN_SCRIPT: (&str, &str) = ("showreel.rhai", include_str!("../../../maps/showreel.rhai"));

/// A file that a built-in map names.
pub(crate) fn built_in_file(name: &str) -> Option<&'static str> {
    (name == BUILT_IN_SCRIPT.0).then_some(BUILT_IN_SCRIPT.1)
}

/// The built-in map that a path names, where there is no such file.
pub(crate) fn built_in(path: &Path) -> Option<Source> {
    let name = if path == Path::new("demo") { Path::new(BUILT_IN[0].0) } else { path };
    let (name, text) = BUILT_IN.iter().find(|(built_in, _)| name == Path::new(built_in) && !path.is_file())?;
    Some(Source::new(format!("{name}.toml"), text))
}
