//! What a viewer can tell the ledger.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Playing, PlayingId};

/// A short digest of a scene's id. After a rollback, a playing's number can go to another scene, and this tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SceneKey(u32);

impl SceneKey {
    /// The key of the scene with this id.
    pub fn of(id: &str) -> Self {
        Self(xxh3_64(id.as_bytes()) as u32)
    }

    /// A key read from a file or a peer.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The inverse of [`SceneKey::from_bits`].
    pub const fn to_bits(self) -> u32 {
        self.0
    }
}

/// What a viewer does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ViewerAction {
    /// They skip the playing.
    Skip,
    /// They vote for the option with this index.
    Vote(u8),
    /// Their screen has come to so many of the scene's [stops](crate::SceneRule::stops).
    Reached(u16),
}

/// An action, with the playing and the scene that it is about. It travels as an order does, and a repeat does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ViewerCommand {
    playing: PlayingId,
    scene: SceneKey,
    action: ViewerAction,
}

impl ViewerCommand {
    /// A command about this playing.
    pub fn new(playing: &Playing, action: ViewerAction) -> Self {
        Self::from_parts(playing.id(), SceneKey::of(playing.scene().id()), action)
    }

    /// A command read from a file or a peer.
    pub const fn from_parts(playing: PlayingId, scene: SceneKey, action: ViewerAction) -> Self {
        Self { playing, scene, action }
    }

    /// The playing that it is about.
    pub const fn playing(self) -> PlayingId {
        self.playing
    }

    /// That playing's scene.
    pub const fn scene(self) -> SceneKey {
        self.scene
    }

    /// What the viewer does.
    pub const fn action(self) -> ViewerAction {
        self.action
    }
}
