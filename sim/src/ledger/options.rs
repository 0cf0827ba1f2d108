//! How a scene is to be played.

use alloc::string::String;
use alloc::vec::Vec;

use super::PlayError;
use crate::scene::Progress;
use crate::{SceneRule, Tick, Ticks};

/// What a game can say of one playing, beside its scene and its audience. Any of it needs engine rules 2.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlayOptions {
    pub(crate) is_queued: bool,
    priority: i32,
    expires: Option<Ticks>,
    cast: Vec<(String, u64)>,
    values: Vec<(String, i64)>,
}

impl PlayOptions {
    /// A cutscene starts at once, and a transmission waits its turn for as long as it takes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether a cutscene waits its turn as a transmission does, where it would have replaced.
    #[must_use]
    pub fn with_queue(self, is_queued: bool) -> Self {
        Self { is_queued, ..self }
    }

    /// Sets its place among those that wait. A higher priority goes ahead, and never interrupts. It is otherwise 0.
    #[must_use]
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Makes it end as expired, once it has waited this long for its first start.
    #[must_use]
    pub fn with_expiry(self, wait: Ticks) -> Self {
        Self { expires: Some(wait), ..self }
    }

    /// Binds one of the scene's roles to a subject's id.
    #[must_use]
    pub fn with_cast(mut self, role: impl Into<String>, subject: u64) -> Self {
        self.cast.push((role.into(), subject));
        self
    }

    /// Gives one of the scene's values. One that is not given is 0.
    #[must_use]
    pub fn with_value(mut self, name: impl Into<String>, value: i64) -> Self {
        self.values.push((name.into(), value));
        self
    }

    /// The state of a playing that is played now.
    pub(super) fn progress(&self, scene: &SceneRule, now: Tick) -> Result<Progress, PlayError> {
        let mut cast = alloc::vec![None; scene.roles().len()];
        for (name, subject) in &self.cast {
            let index = scene.roles().iter().position(|role| role == name);
            cast[index.ok_or_else(|| PlayError::UnknownRole(name.clone()))?] = Some(*subject);
        }
        let mut values = alloc::vec![0; scene.values().len()];
        for (name, value) in &self.values {
            let index = scene.values().iter().position(|value| value == name);
            values[index.ok_or_else(|| PlayError::UnknownValue(name.clone()))?] = *value;
        }
        Ok(Progress {
            played_on: now,
            priority: self.priority,
            expires: self.expires,
            cast,
            values,
            ..Progress::default()
        })
    }
}
