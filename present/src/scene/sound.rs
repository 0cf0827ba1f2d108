//! Sounds, and the captions that describe them.

use std::sync::Arc;
use std::time::Duration;

use super::Conditions;
use crate::read::Place;
use crate::subject_names::Anchor;
use crate::{Dial, Seconds, time};

/// How long a sound's caption stays.
const CAPTION_HOLD: Seconds = 2.0;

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

impl Cue {
    /// Its name in a scene.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Horn => "horn",
            Self::Drum => "drum",
            Self::Chime => "chime",
        }
    }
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

/// The sounds that share one volume in a player's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bus {
    /// Any sound that names no other.
    Effects,
    /// A voice lowers it.
    Music,
    /// A voice lowers it.
    Ambience,
    /// The voices of lines.
    Voice,
}

impl Bus {
    /// Its name in a scene and in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Effects => "effects",
            Self::Music => "music",
            Self::Ambience => "ambience",
            Self::Voice => "voice",
        }
    }

    pub(crate) fn volume(self) -> Dial {
        match self {
            Self::Effects => Dial::EffectsVolume,
            Self::Music => Dial::MusicVolume,
            Self::Ambience => Dial::AmbienceVolume,
            Self::Voice => Dial::VoiceVolume,
        }
    }
}

/// A sound or a voice in a scene.
#[derive(Clone, Debug)]
pub struct Sound {
    /// Its index among the scene's, whatever a playing leaves out.
    pub(crate) index: usize,
    pub(crate) at: Seconds,
    pub(crate) until: Option<Seconds>,
    pub(crate) source: Arc<SoundSource>,
    pub(crate) bus: Bus,
    pub(crate) volume: f32,
    pub(crate) loops: bool,
    pub(crate) fade_in: Seconds,
    pub(crate) fade_out: Seconds,
    pub(crate) on: Option<Anchor>,
    pub(crate) caption: Option<String>,
    pub(crate) outlasts: bool,
    pub(crate) conditions: Conditions,
    pub(crate) place: Place,
}

impl Sound {
    /// One that plays once, as it is.
    pub(crate) fn new(at: Seconds, source: SoundSource, bus: Bus, place: Place) -> Self {
        Self {
            index: 0,
            at,
            until: None,
            source: Arc::new(source),
            bus,
            volume: 1.0,
            loops: false,
            fade_in: 0.0,
            fade_out: 0.0,
            on: None,
            caption: None,
            outlasts: false,
            conditions: Conditions::default(),
            place,
        }
    }

    /// When it starts, from the scene's start.
    pub fn at(&self) -> Duration {
        Duration::from_secs_f64(self.at)
    }

    /// What to play.
    pub fn source(&self) -> &SoundSource {
        &self.source
    }

    /// Its bus.
    pub fn bus(&self) -> Bus {
        self.bus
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
    let started = &sounds[..=time::current(sounds, time, |sound| sound.at)?];
    started.iter().rev().take_while(|sound| time < sound.at + CAPTION_HOLD).find_map(Sound::caption)
}
