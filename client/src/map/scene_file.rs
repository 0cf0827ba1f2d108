//! A scene file by itself, with no map round it.

use std::borrow::Cow;
use std::path::Path;

use intercut_present::read::{Document, Findings, Names, Source};
use intercut_present::{SceneReader, Scenes};

use super::{LoadError, LoadedMap, open_beside};
use crate::kit::{Kit, Open, Reference};
use crate::writing::quoted;

/// A scene file has a scene's keys at its top, and none that only a map has.
pub(crate) fn is_one(source: &Source) -> bool {
    let document = Document::parse(source);
    let has_any = |keys: &[&str]| keys.iter().any(|key| document.root().get(key).is_some());
    has_any(&["length", "shots", "lines"]) && !has_any(&["format", "players", "scenes"])
}

fn id(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

pub(super) fn read(source: &Source, path: &Path, open: Open<'_>) -> Result<Scenes, Findings> {
    SceneReader::new().with_files(open).parse_one(&id(path), source)
}

/// A map of the reference game to film it on.
pub(crate) fn staged(source: &Source, path: &Path) -> Result<LoadedMap, LoadError> {
    let open: Open<'_> = &mut |name| open_beside(path, name);
    // Its own errors come first, since without its names there is no cast.
    read(source, path, open)?;
    Reference.read(&stage_for(source, path), open)
}

/// A map for a scene file, with everyone whom it names standing in a ring.
pub(crate) fn stage_for(scene: &Source, path: &Path) -> Source {
    let id = id(path);
    let scenes = read(scene, path, &mut |name| open_beside(path, name)).unwrap_or_default();
    let mut cast: Names = scenes.iter().flat_map(|scene| scene.subjects()).collect();
    for extra in ["Hilde", "Orm"].into_iter().take(2usize.saturating_sub(cast.spellings().len())) {
        cast.insert(extra);
    }
    let count = cast.spellings().len() as f32;
    let units = cast.spellings().iter().zip(0..).map(|(name, index): (_, u16)| {
        let (degrees, radius) = (360.0 * f32::from(index) / count, (0.4 * count).clamp(1.5, 30.0));
        let (x, z) = (32.0 - radius * degrees.to_radians().cos(), 32.0 - radius * degrees.to_radians().sin());
        format!(
            "{{ name = {}, kind = 'dwarf', owner = 'Red', at = [{x}, {z}], heading = {} }},",
            quoted(name),
            degrees + 90.0
        )
    });
    let text = format!(
        "format = 1\nname = 'Stand-ins'\nsize = [64, 64]\nplayers = [{{ name = 'Red', team = 1 }}]\nunits = [{}]\n\
         triggers = [{{ when = {{ time = 0 }}, do = [{{ play = {id} }}] }}]\nscenes = {{ {id} = {{ file = {} }} }}",
        units.collect::<String>(),
        quoted(&path.file_name().unwrap_or_default().to_string_lossy()),
        id = quoted(&id),
    );
    Source::new("the stand-in map", &text)
}
