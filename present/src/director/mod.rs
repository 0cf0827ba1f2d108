//! Directors choose shots as play unfolds.

#[cfg(intercut_no_scripts)]
pub(crate) mod no_script;
#[cfg(not(intercut_no_scripts))]
pub(crate) mod script;

use std::time::Duration;

#[cfg(intercut_no_scripts)]
pub(crate) use self::no_script as script;
use crate::SubjectShot;
use crate::read::Place;

/// What is wrong with a script, and where.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) message: String,
    pub(crate) place: Place,
}

/// A shot is held this long unless something happens, and no longer than the second.
const LEAST_HOLD: Duration = Duration::from_secs(2);
pub(crate) const LONGEST_HOLD: Duration = Duration::from_secs(5);
/// A subject is near a landmark within the first distance, until it is beyond the second.
const NEAR: [f32; 2] = [12.0, 14.0];

/// Chooses the shots of a `director` shot. Give one to [`Presenter::with_director`](crate::Presenter::with_director).
pub trait Director: Send {
    /// It is asked once a tick. None keeps the shot, and so does choosing the same one.
    fn choose(&mut self, action: &Happening) -> Option<Choice>;

    /// A playing starts on this screen, or starts over after a seek. A director that remembers anything should forget
    /// it here, so that a seek shows the same cuts as playing through.
    fn restart(&mut self) {}
}

/// What a director knows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "DirectorInput")]
pub struct Happening {
    /// The shot on the screen. There is none on a `director` shot's first tick, after which it is `chase` unless chosen.
    pub shot: Option<SubjectShot>,
    /// How long that has been on.
    pub age: Duration,
    /// Whether the subject has just left the ground. A bounce does not count.
    pub took_off: bool,
    /// Whether it has just come down from that.
    pub landed: bool,
    /// Whether it is off the ground.
    pub airborne: bool,
    /// Its speed in tiles a second.
    pub speed: f32,
    /// How far it is from the nearest landmark, which is what `look_at` frames.
    pub landmark_distance: Option<f32>,
}

/// A director's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub(crate) shot: SubjectShot,
    pub(crate) snaps: bool,
}

impl Choice {
    /// A cut, which opens already moving at the subject's speed.
    pub fn cut(shot: SubjectShot) -> Self {
        Self { shot, snaps: false }
    }

    /// A cut that opens at rest, as after a teleport. It restarts even the shot that is on.
    pub fn snap(shot: SubjectShot) -> Self {
        Self { shot, snaps: true }
    }
}

/// The rules that direct a shot which names no script. Your own director can fall back on them.
#[derive(Clone, Copy, Debug, Default)]
pub struct DefaultDirector {
    /// Whether the landmark that is near has had its shot, and how far the round of ordinary shots has come.
    has_looked: bool,
    round: usize,
}

impl Director for DefaultDirector {
    fn choose(&mut self, action: &Happening) -> Option<Choice> {
        use SubjectShot::*;
        let is_within = |range: f32| action.landmark_distance.is_some_and(|distance| distance < range);
        self.has_looked &= is_within(NEAR[1]);
        Some(Choice::cut(match action {
            Happening { took_off: true, .. } => LowWide,
            Happening { landed: true, .. } => Orbit,
            _ if action.age < LEAST_HOLD => return None,
            _ if is_within(NEAR[0]) && !std::mem::replace(&mut self.has_looked, true) => LookAt,
            _ if action.age < LONGEST_HOLD => return None,
            _ => {
                self.round += 1;
                [Chase, Flyby, Overhead][self.round % 3]
            }
        }))
    }

    fn restart(&mut self) {
        *self = Self::default();
    }
}
