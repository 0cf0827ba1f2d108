//! All that the simulation knows of a scene.

use alloc::string::String;
use core::fmt;

use serde::{Deserialize, Serialize};

use crate::{PlayerSet, Tick, Ticks};

/// A scene's id, its length, and whether it may be skipped.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SceneRule {
    id: String,
    length: Ticks,
    skippable: bool,
}

impl SceneRule {
    /// A skippable scene.
    pub fn new(id: impl Into<String>, length: Ticks) -> Self {
        Self { id: id.into(), length, skippable: true }
    }

    /// Sets whether players may skip the scene.
    #[must_use]
    pub fn with_skippable(self, skippable: bool) -> Self {
        Self { skippable, ..self }
    }

    /// The name by which the game plays the scene.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// How long the scene runs when nothing ends it early.
    pub fn length(&self) -> Ticks {
        self.length
    }

    /// Whether players may skip the scene.
    pub fn skippable(&self) -> bool {
        self.skippable
    }
}

/// The number of one start of a scene: 1, 2 and so on through the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayingId(u32);

impl PlayingId {
    /// The playing with this number.
    pub const fn new(number: u32) -> Self {
        Self(number)
    }

    /// This playing's number.
    pub const fn get(self) -> u32 {
        self.0
    }
}

impl fmt::Display for PlayingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One start of a scene, while it is active.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Playing {
    pub(crate) id: PlayingId,
    pub(crate) scene: SceneRule,
    pub(crate) start: Tick,
    pub(crate) audience: PlayerSet,
    pub(crate) skipped: PlayerSet,
}

impl Playing {
    /// This playing's number.
    pub fn id(&self) -> PlayingId {
        self.id
    }

    /// The scene that it shows.
    pub fn scene(&self) -> &SceneRule {
        &self.scene
    }

    /// The first tick on which it is active.
    pub fn start(&self) -> Tick {
        self.start
    }

    /// The tick on which it plays out, unless it ends sooner.
    pub fn end(&self) -> Tick {
        self.start + self.scene.length
    }

    /// The human players that it is for, less those whom a newer playing has taken.
    pub fn audience(&self) -> PlayerSet {
        self.audience
    }

    /// Everyone whose skip has been recorded.
    pub fn skipped(&self) -> PlayerSet {
        self.skipped
    }

    /// The members of the audience who have not skipped, connected or not.
    pub fn unskipped(&self) -> PlayerSet {
        self.audience - self.skipped
    }
}

/// Why a playing ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EndReason {
    /// It ran its whole length.
    PlayedOut,
    /// Someone skipped it, and nobody connected was still watching.
    Skipped,
    /// A newer playing took its last viewers.
    Replaced,
    /// The game stopped it, or the match ended.
    Stopped,
}

impl EndReason {
    /// The name used in files and JSON, such as `played_out`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::PlayedOut => "played_out",
            Self::Skipped => "skipped",
            Self::Replaced => "replaced",
            Self::Stopped => "stopped",
        }
    }
}

/// The end of a playing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub(crate) playing: Playing,
    pub(crate) reason: EndReason,
    pub(crate) replaced_by: Option<PlayingId>,
}

impl Ending {
    /// The playing as it last stood.
    pub fn playing(&self) -> &Playing {
        &self.playing
    }

    /// The id of its scene.
    pub fn scene(&self) -> &str {
        self.playing.scene.id()
    }

    /// Why it ended.
    pub fn reason(&self) -> EndReason {
        self.reason
    }

    /// The playing that took its viewers, if the reason is [`EndReason::Replaced`].
    pub fn replaced_by(&self) -> Option<PlayingId> {
        self.replaced_by
    }
}
