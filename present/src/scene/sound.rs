//! Sounds, and the captions that describe them.

use std::time::Duration;

use super::timing::{self, Timeline};
use crate::Seconds;
use crate::read::Value;

/// How long a sound's caption stays.
const CAPTION_HOLD: Seconds = 2.0;

const KEYS: &[&str] = &["at", "cue", "file", "volume", "caption", "outlast"];

/// A sound that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cue {
    /// A war horn.
    Horn,
    /// One deep beat.
    Drum,
    /// A small bell.
    Chime,
}

/// Where a sound's samples come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SoundSource {
    /// It is built in.
    Cue(Cue),
    /// A path below the player's assets folder, with `/` between its parts. It has no `..` and no root.
    File(String),
}

/// A sound or a voice in a scene.
#[derive(Clone, Debug)]
pub struct Sound {
    pub(crate) at: Seconds,
    source: SoundSource,
    volume: f32,
    pub(crate) caption: Option<String>,
    outlasts: bool,
}

impl Sound {
    pub(super) fn voice(at: Seconds, source: SoundSource) -> Self {
        Self { at, source, volume: 1.0, caption: None, outlasts: false }
    }

    /// When it starts, from the scene's start.
    pub fn at(&self) -> Duration {
        Duration::from_secs_f64(self.at)
    }

    /// What to play.
    pub fn source(&self) -> &SoundSource {
        &self.source
    }

    /// The gain, where 1 plays it as it is.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// Words for those who cannot hear it.
    pub fn caption(&self) -> Option<&str> {
        self.caption.as_deref()
    }

    /// Whether it plays on when its scene ends. A skip stops it all the same.
    pub fn outlasts(&self) -> bool {
        self.outlasts
    }
}

pub(crate) fn caption(sounds: &[Sound], time: Seconds) -> Option<&str> {
    let started = &sounds[..=timing::current(sounds, time, |sound| sound.at)?];
    started.iter().rev().take_while(|sound| time < sound.at + CAPTION_HOLD).find_map(Sound::caption)
}

pub(super) fn read(entries: &[Value<'_>], end: Option<Seconds>) -> Vec<Sound> {
    let timeline = Timeline { may_coincide: true, ..Timeline::in_scene("sound", end) };
    let entries = timeline.read(entries, |table| table.expecting("a sound", KEYS));
    let sounds = entries.into_iter().filter_map(|(at, table)| {
        let source = table.one_of(&["cue", "file"]).and_then(|(key, value)| match key {
            "cue" => {
                value.choice(&[("horn", Cue::Horn), ("drum", Cue::Drum), ("chime", Cue::Chime)]).map(SoundSource::Cue)
            }
            _ => asset(value),
        });
        let volume = table.get("volume").and_then(|volume| volume.number_in(0.0..=2.0)).unwrap_or(1.0) as f32;
        let caption = table.get("caption").and_then(|caption| caption.text());
        let outlasts = table.get("outlast").and_then(|outlast| outlast.flag()).unwrap_or(false);
        Some(Sound { at: at?, source: source?, volume, caption, outlasts })
    });
    sounds.collect()
}

pub(super) fn asset(value: Value<'_>) -> Option<SoundSource> {
    let path = inside_folder(&value.text()?);
    if path.is_none() {
        value.error(
            "bad-value",
            format!("`{}` must be a path inside the assets folder, such as \"voices/gate.ogg\"", value.key()),
        );
    }
    path.map(SoundSource::File)
}

/// Scenes may come from a stranger, so a path must stay inside its folder on every system.
pub(super) fn inside_folder(path: &str) -> Option<String> {
    let is_plain = |part: &str| !part.is_empty() && part.trim() != ".." && !part.contains([':', '\0']);
    Some(path.replace('\\', "/")).filter(|path| path.split('/').all(is_plain))
}
