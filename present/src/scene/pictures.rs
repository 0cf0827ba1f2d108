//! The files that a scene shows: stills and videos over the world, and its speakers' portraits.

use crate::read::{Names, Place};
use crate::time::Seconds;

/// One entry of a scene's `pictures`.
#[derive(Clone, Debug)]
pub(crate) struct SlideEntry {
    pub(crate) at: Seconds,
    pub(crate) until: Seconds,
    pub(crate) file: String,
    pub(crate) place: Place,
}

/// What stands beside a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PortraitChoice {
    /// The speaker's own picture, or else what is usual for the scene.
    Usual,
    None,
    Camera,
    File(String),
}

/// A map's `portraits`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Portraits {
    pub(crate) speakers: Names,
    /// One for each speaker.
    pub(crate) files: Vec<(String, Place)>,
}

impl Portraits {
    /// Gives a line that has made no choice of its own the picture of this speaker, if there is one.
    pub(crate) fn apply(&self, speaker: &str, choice: &mut PortraitChoice) {
        if let (Some(index), PortraitChoice::Usual) = (self.speakers.find(speaker), &choice) {
            *choice = PortraitChoice::File(self.files[index].0.clone());
        }
    }
}
