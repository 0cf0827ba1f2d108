//! Reading scenes.

use std::ffi::c_char;
use std::path::Path;

use intercut_present::read::Source;
use intercut_present::{Cue, SceneReader, Scenes};
use intercut_sim::SceneRule;

use crate::boundary::{bad, copy_out, create, text, texts};
use crate::error::{IntercutResult, guard};
use crate::handles::Handle;

/// The scenes of one TOML file, with the files that it names.
pub struct IntercutScenes;

impl Handle for IntercutScenes {
    type Object = Script;
    const NAME: &'static str = "scenes";
}

pub(crate) struct Script {
    pub(crate) scenes: Scenes,
    /// What the ledger plays. In a match they are the host's, however this machine reads the files.
    pub(crate) rules: Vec<SceneRule>,
}

impl From<Scenes> for Script {
    fn from(scenes: Scenes) -> Self {
        Self { rules: scenes.rules().collect(), scenes }
    }
}

/// Reads the `[scenes.ID]` tables of a file, and the scene files, translations and scripts beside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_scenes_open(path: *const c_char, out: *mut *mut IntercutScenes) -> IntercutResult {
    guard(|| {
        create(out, || {
            let path = Path::new(text(path, "path")?);
            let unreadable =
                |error| IntercutResult::BadData.because(format!("cannot read {}: {error}", path.display()));
            let source = Source::open(path).map_err(unreadable)?;
            let reader = SceneReader::new().with_files(|name| Source::open(path.with_file_name(name)));
            reader.parse(&source).map(Script::from).map_err(|findings| IntercutResult::BadData.because(findings))
        })
    })
}

/// The same from memory. The first file is the main one, and the rest are those that it names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_scenes_parse(
    names: *const *const c_char,
    contents: *const *const c_char,
    count: usize,
    out: *mut *mut IntercutScenes,
) -> IntercutResult {
    guard(|| {
        create(out, || {
            let files = texts(names, count, "names")?.into_iter().zip(texts(contents, count, "contents")?);
            Scenes::from_files(files).map(Script::from).map_err(|findings| IntercutResult::BadData.because(findings))
        })
    })
}

/// Gives a built-in sound as left and right samples in turn, 48,000 of each a second. With a null buffer, it gives only
/// how many floats that takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_cue_samples(
    cue: *const c_char,
    buffer: *mut f32,
    capacity: usize,
    length: *mut usize,
) -> IntercutResult {
    guard(|| {
        let name = text(cue, "cue")?;
        let cue = [Cue::Horn, Cue::Drum, Cue::Chime].into_iter().find(|cue| cue.name() == name);
        let cue = cue.ok_or_else(|| bad(format!("there is no cue named {name:?}")))?;
        let samples: Vec<f32> = (0..cue.sample_count()).flat_map(|index| cue.sample(index)).collect();
        copy_out(&samples, buffer, capacity, length)
    })
}
