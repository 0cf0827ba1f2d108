//! A scene file by itself, with no map round it.

use std::borrow::Cow;
use std::path::Path;

use intercut_present::read::{Document, Findings, Names, Source};
use intercut_present::{SceneReader, Scenes};

use super::{GameAdapter, LoadError, LoadedMap, Open, StandInFigure, StandInGame};
use crate::writing::quoted;

/// A file that an author hands to a tool.
pub enum Authored {
    Map(Box<LoadedMap>),
    Scene(Scenes),
}

impl Authored {
    pub fn read(adapter: &impl GameAdapter, source: &Source, path: &Path, open: Open<'_>) -> Result<Self, LoadError> {
        if is_one(source) {
            return Ok(Self::Scene(read(source, path, open)?));
        }
        Ok(Self::Map(Box::new(adapter.read(source, open)?)))
    }

    pub fn scenes(&self) -> &Scenes {
        match self {
            Self::Map(map) => map.scenes(),
            Self::Scene(scenes) => scenes,
        }
    }
}

/// A scene file has a scene's keys at its top, and none that only a map has.
pub fn is_one(source: &Source) -> bool {
    let document = Document::parse(source);
    let has_any = |keys: &[&str]| keys.iter().any(|key| document.root().get(key).is_some());
    has_any(&["length", "shots", "lines", "beats", "ask"]) && !has_any(&["format", "players", "scenes"])
}

fn id(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

fn read(source: &Source, path: &Path, open: Open<'_>) -> Result<Scenes, Findings> {
    SceneReader::new().with_files(open).parse_one(&id(path), source)
}

/// A map to film it on.
pub fn staged<K: GameAdapter>(source: &Source, path: &Path) -> Result<LoadedMap, LoadError> {
    let open: Open<'_> = &mut |name| K::open_beside(path, name);
    // Its own errors come first, since without its names there is no cast.
    read(source, path, open)?;
    K::StandIn::default().read(&stage_for::<K>(source, path), open)
}

/// A map for a scene file, with everyone whom it names standing in a ring.
pub fn stage_for<K: GameAdapter>(scene: &Source, path: &Path) -> Source {
    let id = id(path);
    let scenes = read(scene, path, &mut |name| K::open_beside(path, name)).unwrap_or_default();
    let mut cast: Names = scenes.iter().flat_map(|scene| scene.subjects()).collect();
    for extra in ["Hilde", "Orm"].into_iter().take(2usize.saturating_sub(cast.spellings().len())) {
        cast.insert(extra);
    }
    let count = cast.spellings().len() as f32;
    let figures = cast.spellings().iter().zip(0..).map(|(name, index): (_, u16)| {
        let degrees = 360.0 * f32::from(index) / count;
        let radius = (0.4 * count).clamp(1.5, 30.0);
        let at = [32.0 - radius * degrees.to_radians().cos(), 32.0 - radius * degrees.to_radians().sin()];
        StandInFigure { quoted_name: quoted(name).to_string(), at, heading_degrees: degrees + 90.0 }
    });
    let id = quoted(&id).to_string();
    let file = quoted(&path.file_name().unwrap_or_default().to_string_lossy());
    let own_keys = K::StandIn::map_text(&figures.collect::<Vec<_>>(), &id);
    Source::new("the stand-in map", &format!("{own_keys}\nscenes = {{ {id} = {{ file = {file} }} }}"))
}
