//! Reading scenes.

use std::collections::BTreeMap;
use std::io;

use intercut_present::read::{Findings, Source};
use intercut_present::{Cue, SceneReader};
use intercut_sim::SceneRule;
use wasm_bindgen::prelude::*;

use crate::values::{Result, import};

/// The `[scenes.ID]` tables of one TOML file.
#[wasm_bindgen]
pub struct Scenes {
    pub(crate) scenes: intercut_present::Scenes,
    /// What the ledger plays. In a match they are the host's, however this machine reads the files.
    pub(crate) rules: Vec<SceneRule>,
}

#[wasm_bindgen]
impl Scenes {
    /// `files` are the scene files, translations and scripts that the text names. It throws every error, each with its line.
    #[wasm_bindgen(constructor)]
    pub fn new(
        text: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "Record<string, string>")] files: JsValue,
    ) -> Result<Scenes> {
        let files = import::<Option<BTreeMap<String, String>>>(files, "the files")?.unwrap_or_default();
        let open = |name: &str| {
            Ok(Source::new(name, files.get(name).ok_or_else(|| io::Error::other("it is not among the files"))?))
        };
        let scenes = SceneReader::new().with_files(open).parse(&Source::new("scenes.toml", text)).map_err(listed)?;
        Ok(Self { rules: scenes.rules().collect(), scenes })
    }

    /// Each scene's id.
    #[wasm_bindgen(getter)]
    pub fn ids(&self) -> Vec<String> {
        self.rules.iter().map(|rule| rule.id().into()).collect()
    }

    /// Those that it has translations into.
    #[wasm_bindgen(getter)]
    pub fn languages(&self) -> Vec<String> {
        self.scenes.languages().map(String::from).collect()
    }
}

/// One to a line. The excerpts that `intercut check` draws would take a twentieth of the package.
fn listed(errors: Findings) -> JsError {
    let lines = errors.iter().map(|it| format!("{}:{}:{}: {}", it.file(), it.line(), it.column(), it.message()));
    JsError::new(&lines.collect::<Vec<_>>().join("\n"))
}

/// A built-in sound, as left and right samples in turn, 48,000 of each a second.
#[wasm_bindgen(js_name = cueSamples)]
pub fn cue_samples(name: &str) -> Result<Vec<f32>> {
    let cue = [Cue::Horn, Cue::Drum, Cue::Chime].into_iter().find(|cue| cue.name() == name);
    let cue = cue.ok_or_else(|| JsError::new(&format!("there is no cue named {name:?}")))?;
    Ok((0..cue.sample_count()).flat_map(|index| cue.sample(index)).collect())
}
