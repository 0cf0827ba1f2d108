//! Warnings about the files that scenes name: sounds, voices in each language, pictures and portraits.

use std::collections::HashSet;
use std::time::Duration;

use super::Warning;
use crate::read::{Finding, Findings, Level, Place};
use crate::scene::PortraitChoice;
use crate::time::{Seconds, shown};
use crate::{Bus, Line, Scene, Scenes, SoundSource};

/// A recording may run over by this much, which is less than the silence that most end in.
const OVERRUN: Seconds = 0.05;

/// A player's assets folder. Each path has `/` between its parts, and each error says why a file cannot be used.
pub trait Assets {
    /// Whether anything is there under this path.
    fn has(&self, path: &str) -> bool;

    /// How long a sound is.
    fn sound(&mut self, path: &str) -> Result<Duration, String>;

    /// Whether a still or a video can be shown.
    fn picture(&mut self, path: &str) -> Result<(), String>;
}

/// Every `missing-file` and `voice-too-long`.
pub fn check_assets(scenes: &Scenes, assets: &mut dyn Assets) -> Findings {
    let languages: Vec<_> = scenes.languages().filter(|language| assets.has(language)).collect();
    let mut findings = Vec::new();
    let mut portraits = HashSet::new();
    for scene in scenes.iter() {
        for sound in scene.sounds.iter().filter(|sound| sound.bus != Bus::Voice) {
            if let SoundSource::File(file) = &*sound.source {
                findings.extend(assets.sound(file).err().and_then(|why| missing(scene, &sound.place, file, &why)));
            }
        }
        for line in &scene.lines {
            check_voice(scenes, scene, line, &languages, assets, &mut findings);
        }
        let own = scene.lines.iter().filter_map(|line| match &line.portrait {
            PortraitChoice::File(file) => Some((file, &line.place)),
            _ => None,
        });
        // A portrait that many lines share is told of once.
        let shared = scene.portraits.files.iter().map(|(file, place)| (file, place));
        let faces = shared.chain(own).filter(|(file, _)| portraits.insert(*file));
        for (file, place) in faces.chain(scene.slides.iter().map(|slide| (&slide.file, &slide.place))) {
            findings.extend(assets.picture(file).err().and_then(|why| missing(scene, place, file, &why)));
        }
    }
    findings.into_iter().collect()
}

/// A `missing-file` for a file that the game's own keys name.
pub fn unusable_file(place: Place, message: String) -> Finding {
    Finding { level: Level::Warning, ..Finding::error(Warning::MissingFile.code(), message, place) }
}

fn missing(scene: &Scene, place: &Place, file: &str, why: &str) -> Option<Finding> {
    Warning::MissingFile.at(scene, place, None, format!("`{file}` cannot be used: {why}"))
}

/// `languages` are those that have a folder. Any other is taken to have subtitles only.
fn check_voice(
    scenes: &Scenes,
    scene: &Scene,
    line: &Line,
    languages: &[&str],
    assets: &mut dyn Assets,
    findings: &mut Vec<Finding>,
) {
    let Some(voice) = &line.voice else { return };
    let mut recordings: Vec<_> =
        languages.iter().map(|language| (Some(*language), format!("{language}/{voice}"))).collect();
    // The source language may keep its recordings in a folder of its own, or at the top.
    let source = recordings.iter().position(|(language, _)| *language == scenes.language.as_deref());
    if source.is_none_or(|index| !assets.has(&recordings[index].1)) {
        recordings.retain(|(language, _)| *language != scenes.language.as_deref());
        recordings.insert(0, (None, voice.clone()));
    }
    let hold = line.until - line.at;
    for (language, file) in recordings {
        match assets.sound(&file).map(|length| length.as_secs_f64()) {
            Err(why) => findings.extend(missing(scene, &line.place, &file, &why)),
            // A reader goes on when they have heard enough.
            Ok(length) if length > hold + OVERRUN && scene.rule.reader_limit().is_none() => {
                let language = language.map_or(String::new(), |language| format!("in `{language}`, "));
                let (length, hold) = (shown(length), shown(hold));
                let message = format!(
                    "{language}`{file}` lasts {length}, but its line shows for {hold}. Give the line more time, or shorten the recording"
                );
                findings.extend(Warning::VoiceTooLong.at(scene, &line.place, Some(line.at), message));
            }
            Ok(_) => {}
        }
    }
}
