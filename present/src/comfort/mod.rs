//! A player's comfort settings.

mod file;

use std::ops::RangeInclusive;

pub use file::ComfortFile;

/// A setting that is a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dial {
    /// The follow camera's vertical angle when it is level, in degrees.
    FieldOfView,
    /// How many times as fast as usual the view turns.
    TurnSpeed,
    /// The power that a stick's push is raised to. At 1 it is linear, and above that a small push is finer.
    Response,
    /// The share of a scene's shake that is shown.
    Shake,
    /// The share of the first-person bob that is shown.
    Bob,
    /// How many times its usual size a scene's text is.
    TextSize,
    /// How opaque the backing of a scene's text is.
    TextBacking,
    /// The gain of the voices of lines.
    VoiceVolume,
    /// The gain of music.
    MusicVolume,
    /// The gain of ambience.
    AmbienceVolume,
    /// The gain of every other sound.
    EffectsVolume,
}

/// A setting that is on or off. Each is off at first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Switch {
    /// Pushing right turns the view left.
    InvertX,
    /// Pushing up tilts the view down.
    InvertY,
    /// Scenes play as still shots and cuts, and the follow camera neither bobs nor slides to the thirds.
    ReducedMotion,
    /// The skip key must be held for a while. See [`SkipKey::hold`](crate::SkipKey::hold).
    HoldToSkip,
    /// Frames have no [focus](crate::Frame::focus), so everything is sharp.
    NoBlur,
}

impl Dial {
    /// Every dial.
    pub const ALL: &[Self] = &[
        Self::FieldOfView,
        Self::TurnSpeed,
        Self::Response,
        Self::Shake,
        Self::Bob,
        Self::TextSize,
        Self::TextBacking,
        Self::VoiceVolume,
        Self::MusicVolume,
        Self::AmbienceVolume,
        Self::EffectsVolume,
    ];

    /// Its key in a settings file.
    pub fn key(self) -> &'static str {
        self.table().0
    }

    /// The values that it can have.
    pub fn range(self) -> RangeInclusive<f32> {
        self.table().1
    }

    fn table(self) -> (&'static str, RangeInclusive<f32>, f32) {
        match self {
            Self::FieldOfView => ("field_of_view", 40.0..=100.0, 60.0),
            Self::TurnSpeed => ("turn_speed", 0.25..=3.0, 1.0),
            Self::Response => ("response", 1.0..=3.0, 1.0),
            Self::Shake => ("shake", 0.0..=1.0, 1.0),
            Self::Bob => ("bob", 0.0..=1.0, 1.0),
            Self::TextSize => ("text_size", 0.75..=2.0, 1.0),
            Self::TextBacking => ("text_backing", 0.0..=1.0, 0.65),
            Self::VoiceVolume => ("voice_volume", 0.0..=1.0, 1.0),
            Self::MusicVolume => ("music_volume", 0.0..=1.0, 1.0),
            Self::AmbienceVolume => ("ambience_volume", 0.0..=1.0, 1.0),
            Self::EffectsVolume => ("effects_volume", 0.0..=1.0, 1.0),
        }
    }
}

impl Switch {
    /// Every switch.
    pub const ALL: &[Self] = &[Self::InvertX, Self::InvertY, Self::ReducedMotion, Self::HoldToSkip, Self::NoBlur];

    /// Its key in a settings file.
    pub fn key(self) -> &'static str {
        match self {
            Self::InvertX => "invert_x",
            Self::InvertY => "invert_y",
            Self::ReducedMotion => "reduced_motion",
            Self::HoldToSkip => "hold_to_skip",
            Self::NoBlur => "no_blur",
        }
    }
}

/// One player's settings. They change only that player's screen.
///
/// Give them to a [`View`](crate::View) for scenes, and to a [`FollowCamera`](crate::FollowCamera). The two for text are
/// for the game's own drawing to follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comfort {
    dials: [f32; Dial::ALL.len()],
    switches: [bool; Switch::ALL.len()],
}

impl Default for Comfort {
    fn default() -> Self {
        Self { dials: std::array::from_fn(|index| Dial::ALL[index].table().2), switches: Default::default() }
    }
}

impl Comfort {
    /// Each setting as [`with_key`](Self::with_key) takes it.
    pub fn values(self) -> impl Iterator<Item = (&'static str, f32)> {
        let dials = Dial::ALL.iter().map(move |dial| (dial.key(), self.dial(*dial)));
        dials.chain(Switch::ALL.iter().map(move |switch| (switch.key(), self.is_on(*switch).into())))
    }

    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// A dial's value.
    pub fn dial(&self, dial: Dial) -> f32 {
        self.dials[dial as usize]
    }

    /// Sets a dial, as near to `value` as its range allows.
    #[must_use]
    pub fn with_dial(mut self, dial: Dial, value: f32) -> Self {
        let (_, range, usual) = dial.table();
        self.dials[dial as usize] = if value.is_nan() { usual } else { value.clamp(*range.start(), *range.end()) };
        self
    }

    /// Sets the dial or the switch that has this key, if one does. A switch is off at 0.
    pub fn with_key(self, key: &str, value: f32) -> Option<Self> {
        let dial = Dial::ALL.iter().find(|dial| dial.key() == key).map(|dial| self.with_dial(*dial, value));
        dial.or_else(|| Some(self.with_switch(*Switch::ALL.iter().find(|switch| switch.key() == key)?, value != 0.0)))
    }

    /// Whether a switch is on.
    pub fn is_on(&self, switch: Switch) -> bool {
        self.switches[switch as usize]
    }

    /// Sets a switch.
    #[must_use]
    pub fn with_switch(mut self, switch: Switch, is_on: bool) -> Self {
        self.switches[switch as usize] = is_on;
        self
    }
}
