//! A sound, as one frame has it.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;

use crate::time::Seconds;
use crate::{Bus, EntryId, SoundSource};

/// One sound that should be sounding now. See [`Frame::audio`](crate::Frame::audio).
#[derive(Clone, Debug, PartialEq)]
pub struct Sounding {
    pub(crate) id: EntryId,
    pub(crate) source: Arc<SoundSource>,
    pub(crate) language: Option<Arc<str>>,
    pub(crate) bus: Bus,
    pub(crate) offset: Seconds,
    pub(crate) gain: f32,
    pub(crate) rate: f32,
    pub(crate) loops: bool,
    pub(crate) place: Option<Vec3>,
}

impl Sounding {
    /// Its id.
    pub fn id(&self) -> EntryId {
        self.id
    }

    /// What to play.
    pub fn source(&self) -> &SoundSource {
        &self.source
    }

    /// For a voice, the viewer's language. Look for its file first in the folder of that name.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// Its bus.
    pub fn bus(&self) -> Bus {
        self.bus
    }

    /// How far it has played. That may be past its file's end: a loop then wraps, and any other sound is silent.
    pub fn offset(&self) -> Duration {
        Duration::from_secs_f64(self.offset.max(0.0))
    }

    /// Its volume, with its fades, any voice's ducking and the viewer's setting for its bus. 1 plays it as it is.
    pub fn gain(&self) -> f32 {
        self.gain
    }

    /// The seconds of it that pass in a second: the [view's speed](crate::View::with_speed). It is 0 in a pause.
    pub fn rate(&self) -> f32 {
        self.rate
    }

    /// Whether it starts again at its end.
    pub fn loops(&self) -> bool {
        self.loops
    }

    /// Where it comes from, if it has a place in the world.
    pub fn place(&self) -> Option<[f32; 3]> {
        self.place.map(Into::into)
    }
}
