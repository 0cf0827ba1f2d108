//! What a track lays over the picture once the camera has been found.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use crate::Pose;
use crate::time::Seconds;

/// A track that changes how the picture looks.
pub(crate) trait Effect: Debug + Send + Sync + RefUnwindSafe {
    /// It must follow from the time alone, so that a seek or a late entry needs no care.
    fn apply(&self, time: Seconds, visuals: &mut Visuals);

    /// The times at which it changes the whole picture, for the warning about flashing.
    fn flashes(&self) -> Vec<Seconds> {
        Vec::new()
    }
}

/// What an [`Effect`] may change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visuals {
    pub(crate) pose: Pose,
    pub(crate) fade: Option<Fade>,
}

/// A colour to lay over the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fade {
    pub(crate) colour: [u8; 3],
    pub(crate) opacity: f32,
}

impl Fade {
    /// Red, green and blue, in sRGB.
    pub fn colour(&self) -> [u8; 3] {
        self.colour
    }

    /// Above 0, and 1 where it hides the picture.
    pub fn opacity(&self) -> f32 {
        self.opacity
    }
}
