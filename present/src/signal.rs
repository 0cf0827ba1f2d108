//! A signal, as one frame has it.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;

use crate::scene::SignalEntry;
use crate::time::Seconds;
use crate::{EntryId, SignalData};

/// Something for the game's own effects, HUD or music: a [moment](crate::Frame::signals) or a [span](crate::Frame::spans).
/// Pass over any whose name the game does not know.
#[derive(Clone, Debug)]
pub struct Signal {
    pub(crate) id: EntryId,
    pub(crate) entry: Arc<SignalEntry>,
    pub(crate) place: Option<Vec3>,
    pub(crate) time: Seconds,
}

impl Signal {
    /// Its id.
    pub fn id(&self) -> EntryId {
        self.id
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.entry.name
    }

    /// The name that it is `on`, as the [frame's stage](crate::Frame::stage) knows it.
    pub fn subject(&self) -> Option<&str> {
        self.entry.subject.as_deref()
    }

    /// The point that it is `on`, or the feet of the first who goes by that name.
    pub fn place(&self) -> Option<[f32; 3]> {
        self.place.map(Into::into)
    }

    /// Its `data`, which is always a table.
    pub fn data(&self) -> &SignalData {
        &self.entry.data
    }

    /// How long ago it began. After a long frame, a moment may be well in the past.
    pub fn time(&self) -> Duration {
        Duration::from_secs_f64(self.time.max(0.0))
    }
}
