//! What one figure does on one frame.

use std::time::Duration;

use glam::Vec3;

use crate::scene::Actor;
use crate::time::Seconds;
use crate::{Heading, Scene, Subject};

/// Where a clip's name is in its scene.
#[derive(Clone, Copy, Debug)]
pub(super) enum Clip {
    /// By its part and its index there.
    Act(usize, usize),
    /// By its line.
    Gesture(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PerformanceState {
    pub(super) part: usize,
    /// Where it is on this frame.
    pub(crate) subject: Subject,
    pub(super) walked: f32,
    pub(super) turn_degrees: f32,
    pub(super) head_turn_degrees: f32,
    pub(super) head_tilt_degrees: f32,
    pub(super) gaze: Option<Vec3>,
    pub(super) clip: Option<Clip>,
    pub(super) clip_time: Seconds,
    pub(super) clip_weight: f32,
    /// The line that it is speaking.
    pub(super) line: Option<usize>,
    pub(super) talk: f32,
}

impl PerformanceState {
    pub(super) fn new(part: usize, subject: Subject) -> Self {
        Self {
            part,
            subject,
            walked: 0.0,
            turn_degrees: 0.0,
            head_turn_degrees: 0.0,
            head_tilt_degrees: 0.0,
            gaze: None,
            clip: None,
            clip_time: 0.0,
            clip_weight: 0.0,
            line: None,
            talk: 0.0,
        }
    }

    pub(super) fn speed(&self) -> f32 {
        self.subject.velocity().length()
    }

    /// How far its face is turned from its heading.
    pub(crate) fn face_turn_degrees(&self) -> f32 {
        self.turn_degrees + self.head_turn_degrees
    }

    /// Adds what the same figure does under another name, where it does nothing under this one.
    pub(super) fn add(&mut self, other: &Self) {
        if self.gaze.is_none() && other.gaze.is_some() {
            self.gaze = other.gaze;
            self.turn_degrees = other.turn_degrees;
            self.head_turn_degrees = other.head_turn_degrees;
            self.head_tilt_degrees = other.head_tilt_degrees;
        }
        if self.clip.is_none() {
            self.clip = other.clip;
            self.clip_time = other.clip_time;
            self.clip_weight = other.clip_weight;
        }
        if self.line.is_none() {
            self.line = other.line;
            self.talk = other.talk;
        }
    }
}

/// What an actor, or one of the game's own units, does on this frame. See [`Frame::performances`](crate::Frame::performances).
#[derive(Clone, Copy, Debug)]
pub struct Performance<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) state: &'a PerformanceState,
}

impl<'a> Performance<'a> {
    /// The name that the scene calls it by.
    pub fn name(&self) -> &'a str {
        self.scene.name_of(self.scene.troupe.parts[self.state.part].name)
    }

    /// Its id, its size and its place on this frame. A double has the id of its unit. Another actor has one of the 256
    /// highest, which is its own only within this scene.
    pub fn subject(&self) -> Subject {
        self.state.subject
    }

    /// Whether it is an actor, which the game must draw. Any other is one of the game's own, which only changes its pose.
    pub fn is_actor(&self) -> bool {
        self.actor().is_some()
    }

    /// Whether it is an actor that stands in for the unit with its id. Hide that unit.
    pub fn is_double(&self) -> bool {
        self.actor().is_some_and(|actor| actor.is_double)
    }

    /// An actor's kind, in the game's own word. A double without one looks like its unit.
    pub fn kind(&self) -> Option<&'a str> {
        self.actor()?.kind.as_deref()
    }

    /// An actor's `model`, as the scene wrote it.
    pub fn model(&self) -> Option<&'a str> {
        self.actor()?.model.as_ref().map(|model| model.0.as_str())
    }

    /// Where to draw its body facing: the subject's heading, turned to whoever it is talking with.
    pub fn heading(&self) -> Heading {
        self.state.subject.heading.turned(self.state.turn_degrees)
    }

    /// How far to turn its head to the right of [that](Self::heading), in degrees. It eases toward the [gaze](Self::gaze).
    pub fn head_turn_degrees(&self) -> f32 {
        self.state.head_turn_degrees
    }

    /// How far to bow its head, in degrees. It is below 0 for a gaze that goes up.
    pub fn head_tilt_degrees(&self) -> f32 {
        self.state.head_tilt_degrees
    }

    /// Its speed over the ground, in tiles a second.
    pub fn speed(&self) -> f32 {
        self.state.speed()
    }

    /// How far an actor has come on its latest walk, for the phase of its legs.
    pub fn walked(&self) -> f32 {
        self.state.walked
    }

    /// The point that it looks at: that of its `look`, or else the eyes of whoever it is talking with.
    pub fn gaze(&self) -> Option<[f32; 3]> {
        self.state.gaze.map(Into::into)
    }

    /// The clip that it plays, from an act or from its line's `gesture`.
    pub fn clip(&self) -> Option<&'a str> {
        match self.state.clip? {
            Clip::Act(part, index) => Some(&self.scene.troupe.parts[part].clips[index].what),
            Clip::Gesture(line) => self.scene.lines[line].gesture.as_deref(),
        }
    }

    /// How long that has been playing.
    pub fn clip_time(&self) -> Duration {
        Duration::from_secs_f64(self.state.clip_time)
    }

    /// How much of it to blend in, from 0 to 1. It rises as the clip starts, and falls before its end.
    pub fn clip_weight(&self) -> f32 {
        self.state.clip_weight
    }

    /// Whether the line that is up is its own.
    pub fn is_speaking(&self) -> bool {
        self.state.line.is_some()
    }

    /// How much its mouth moves, from 0 to 1. It is 0 again once the words have been said, though the line may stay.
    pub fn talk(&self) -> f32 {
        self.state.talk
    }

    /// The `mood` of the line that it is speaking.
    pub fn mood(&self) -> Option<&'a str> {
        self.scene.lines[self.state.line?].mood()
    }

    fn actor(&self) -> Option<&'a Actor> {
        self.scene.troupe.parts[self.state.part].actor.as_ref()
    }
}
