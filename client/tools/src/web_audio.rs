//! Scenes' sounds in a page, where the browser decodes and mixes them.

use intercut_present::{Bus, Cue, Frame, Scene, SoundSource};

use crate::assets::AssetFolder;
use crate::browser;
use crate::loudness::{Level, level};

pub struct Mixer(AssetFolder);

/// What the page knows a sound by. No file's name has a colon.
fn name_of(source: &SoundSource, bus: Bus, language: Option<&str>, assets: &AssetFolder) -> Option<String> {
    match source {
        SoundSource::Cue(cue) => Some(format!("cue:{}", cue.name())),
        SoundSource::File(name) if bus == Bus::Voice => Some(assets.voice(name, language)),
        SoundSource::File(name) => Some(name.clone()),
        _ => None,
    }
}

/// The files that these scenes sound, as far as it is known yet which voices are dubbed.
pub fn files<'a>(scenes: impl IntoIterator<Item = &'a Scene>, assets: &AssetFolder) -> Vec<String> {
    let sounds = scenes.into_iter().flat_map(|scene| scene.sounds().iter().map(|sound| (sound, scene.language())));
    let sounds = sounds.filter(|(sound, _)| matches!(sound.source(), SoundSource::File(_)));
    sounds.filter_map(|(sound, language)| name_of(sound.source(), sound.bus(), language, assets)).collect()
}

impl Mixer {
    /// Each file that these scenes lack gets its notice now.
    pub fn new<'a>(scenes: impl IntoIterator<Item = &'a Scene>, assets: &AssetFolder) -> Self {
        for cue in [Cue::Horn, Cue::Drum, Cue::Chime] {
            let samples: Vec<_> = (0..cue.sample_count()).flat_map(|index| cue.sample(index)).collect();
            browser::add_cue(&format!("cue:{}", cue.name()), Cue::SAMPLE_RATE, &samples);
        }
        for name in files(scenes, assets) {
            match assets.find(&name) {
                Ok(_) => browser::prepare_sound(&name),
                Err(why) => assets.tell(&name, &format!("the sound {name} stays silent: {why}")),
            }
        }
        Self(assets.clone())
    }

    pub fn follow(&mut self, frame: &Frame<'_>) {
        for it in frame.audio().iter().filter(|sounding| sounding.rate() > 0.0) {
            let Some(name) = name_of(it.source(), it.bus(), it.language(), &self.0) else { continue };
            let Level { gain, pan } = level(it, frame);
            browser::sound(it.id().get(), &name, it.offset().as_secs_f64(), gain, pan, it.rate(), it.loops());
        }
        browser::stop_other_sounds();
    }

    /// Stops everything. Whatever the next frame lists starts afresh at its offset.
    pub fn hush(&mut self) {
        browser::stop_other_sounds();
    }
}
