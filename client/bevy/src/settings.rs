//! What a game can change, at any time.

use std::time::Duration;

use bevy::prelude::*;
use intercut_present::{Axes, Comfort};

/// The plugin's parts, and how it shows scenes. A part that is off leaves that to the game, which reads the
/// [frame](crate::Cutscenes::frame).
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Whether it moves the camera.
    pub camera: bool,
    /// Whether it blurs what is out of focus.
    pub focus: bool,
    /// Whether it draws bars, fades and stills.
    pub bars: bool,
    /// Whether it draws lines, captions, summaries and hints.
    pub lines: bool,
    /// Whether it draws the speaker beside a line.
    pub portraits: bool,
    /// Whether it draws questions, with buttons.
    pub questions: bool,
    /// Whether it plays sounds and voices.
    pub sound: bool,
    /// Whether it spawns actors, and hides those whom they double.
    pub actors: bool,
    /// Whether Escape skips, Space and Enter go to the next line, and the digits vote.
    pub keys: bool,
    /// How many of the world's units make one of a scene's tiles.
    pub tile: f32,
    /// How long the camera takes to glide back as a scene ends.
    pub hand_back: Duration,
    /// The language to show, if the scenes are translated into it.
    pub language: Option<String>,
    /// The player's own settings, such as reduced motion and the volumes.
    pub comfort: Comfort,
    /// The font of all text. Bevy's default has only ASCII.
    #[cfg(feature = "overlay")]
    pub font: Handle<Font>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            camera: true,
            focus: true,
            bars: true,
            lines: true,
            portraits: true,
            questions: true,
            sound: true,
            actors: true,
            keys: true,
            tile: 1.0,
            hand_back: Duration::from_millis(700),
            language: None,
            comfort: Comfort::new(),
            #[cfg(feature = "overlay")]
            font: Handle::default(),
        }
    }
}

impl Settings {
    /// What turns the frame's points into the world's.
    pub fn axes(&self) -> Axes {
        Axes::BEVY.with_tile(self.tile)
    }
}
