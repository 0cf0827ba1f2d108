//! The pictures that a frame shows beside the world.

use std::time::Duration;

use crate::time::Seconds;
use crate::{EntryId, Pose};

/// A still or a video from a scene's `pictures`, to lay over the world and under the fade, the bars and the lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slide<'a> {
    pub(crate) id: EntryId,
    pub(crate) file: &'a str,
    pub(crate) offset: Seconds,
}

impl<'a> Slide<'a> {
    /// Its id.
    pub fn id(&self) -> EntryId {
        self.id
    }

    /// A path below the player's assets folder, with `/` between its parts. It has no `..` and no root.
    pub fn file(&self) -> &'a str {
        self.file
    }

    /// How long it has been shown. Like a sound, a video neither stops nor leaps for a reader.
    pub fn offset(&self) -> Duration {
        Duration::from_secs_f64(self.offset.max(0.0))
    }
}

/// What to show of a line's speaker.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Portrait<'a> {
    /// A picture, by its path below the player's assets folder.
    File(&'a str),
    /// The world through a second camera, which is framed for a square.
    Camera(Pose),
}
