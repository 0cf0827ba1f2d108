//! What a ledger tells of a tick, and why it may refuse a scene.

use alloc::string::String;

use crate::limits::{MAX_PLAYINGS, MAX_WAITING};
use crate::{Answer, Ending, PlayerId, Playing, PlayingId};

/// Something that the ledger recorded during the current tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// A scene started, or started over after an interruption.
    Started(Playing),
    /// A skip counted. Stale, repeated and foreign ones leave no change.
    #[non_exhaustive]
    Skipped {
        /// What was skipped.
        playing: PlayingId,
        /// Who skipped it.
        player: PlayerId,
    },
    /// A playing ended.
    Ended(Ending),
    /// A player's connection went.
    Left(PlayerId),
    /// A player came back.
    Returned(PlayerId),
    /// A playing began to wait, because something is in its way or has interrupted it.
    Queued(Playing),
    /// A beat came.
    Beat(Beat),
    /// A vote counted.
    #[non_exhaustive]
    Voted {
        /// The playing that asks.
        playing: PlayingId,
        /// Who voted.
        player: PlayerId,
        /// The id of their option.
        option: String,
    },
    /// A question was decided. Its playing's end comes next.
    Answered(Answer),
}

/// A beat of one playing, as it comes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Beat {
    pub(super) playing: PlayingId,
    pub(super) scene: String,
    pub(super) name: String,
    pub(super) replaced_by: Option<PlayingId>,
}

impl Beat {
    /// The playing that it is of.
    pub fn playing(&self) -> PlayingId {
        self.playing
    }

    /// The id of its scene.
    pub fn scene(&self) -> &str {
        &self.scene
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The playing that brought it early by taking its viewers. Queue any scene that the beat sets off, so that it does
    /// not destroy that one. [`Step::play`](crate::Step::play) does so by itself.
    pub fn replaced_by(&self) -> Option<PlayingId> {
        self.replaced_by
    }
}

/// Why a scene did not start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The scenario has no scene with this id.
    #[error("the scenario has no scene named {0:?}")]
    UnknownScene(String),
    /// The scene is empty, or longer than [`MAX_SCENE_LENGTH`](crate::limits::MAX_SCENE_LENGTH).
    #[error("a scene must last from one tick to one hour")]
    BadLength,
    /// [`MAX_PLAYINGS`] are active already.
    #[error("{MAX_PLAYINGS} scenes are playing already, which is the limit")]
    TooManyPlayings,
    /// The match is over.
    #[error("the match is over")]
    MatchOver,
    /// It needs engine rules 2, and this ledger has rules 1.
    #[error(
        "this needs engine rules 2: ask for them with `Scenario::with_engine_rules` or `Ledger::with_newest_rules`"
    )]
    OldRules,
    /// The scene's beats, question, roles or values are not sound.
    #[error("the scene cannot be played: {0}")]
    BadScene(String),
    /// The scene has no role with this name.
    #[error("the scene has no role named {0:?}")]
    UnknownRole(String),
    /// The scene has no value with this name.
    #[error("the scene has no value named {0:?}")]
    UnknownValue(String),
    /// It would have to wait, and [`MAX_WAITING`] are waiting already.
    #[error("{MAX_WAITING} scenes are waiting already, which is the limit")]
    TooManyWaiting,
    /// It is a transmission, and the game had its result on an earlier tick.
    #[error("the game has its result, so it takes no new transmission")]
    AfterResult,
}
