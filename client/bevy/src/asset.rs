//! Scenes as an asset.

use std::collections::HashMap;
use std::io;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use intercut_present::read::Source;
use intercut_present::{SceneReader, Scenes};

use crate::Cutscenes;

/// The `[scenes.ID]` tables of a TOML file, with the scene files, translations and scripts beside it. It is loaded again
/// when any of those changes, if Bevy's `file_watcher` is on. A version with errors is logged, and the last good one stays.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct SceneFile(pub Scenes);

/// The scenes to show. The files that they name, such as voices, are looked for in the assets folder.
#[derive(Resource, Clone, Debug)]
pub struct Script(pub Handle<SceneFile>);

#[derive(TypePath)]
pub(crate) struct Loader;

impl AssetLoader for Loader {
    type Asset = SceneFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> io::Result<SceneFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let source = Source::from_bytes(context.path().to_string(), &bytes)?;
        let mut files = HashMap::<String, Result<Vec<u8>, String>>::new();
        // Reading cannot wait for a file, so it notes those that it lacks, and is done again once they have come.
        loop {
            let mut lacking = Vec::new();
            let open = |name: &str| match files.get(name) {
                Some(Ok(bytes)) => Source::from_bytes(name, bytes),
                Some(Err(cause)) => Err(io::Error::other(cause.clone())),
                None => {
                    lacking.push(name.to_owned());
                    Err(io::ErrorKind::WouldBlock.into())
                }
            };
            let scenes = SceneReader::new().with_files(open).parse(&source);
            if lacking.is_empty() {
                return scenes.map(SceneFile).map_err(|findings| io::Error::other(findings.to_string()));
            }
            for name in lacking {
                let path = context.path().resolve_embed_str(&name).map_err(io::Error::other)?;
                files.insert(name, context.read_asset_bytes(path).await.map_err(|error| error.to_string()));
            }
        }
    }
}

pub(crate) fn follow(
    script: Option<Res<Script>>,
    files: Res<Assets<SceneFile>>,
    mut events: MessageReader<AssetEvent<SceneFile>>,
    mut cutscenes: ResMut<Cutscenes>,
) {
    let Some(script) = script else { return };
    let changes = events.read().filter(|event| event.is_added(&script.0) || event.is_modified(&script.0)).count();
    if let Some(file) = files.get(&script.0).filter(|_| changes > 0 || script.is_changed()) {
        cutscenes.set_scenes(file.0.clone());
    }
}
