//! All that a screen needs for one rendered frame.

use std::time::Duration;

use intercut_sim::{PlayerSet, PlayingId};

use crate::camera::curve::smooth;
use crate::filming::{Filmed, Progress};
use crate::{Camera, Comfort, Fade, InputClass, Line, Picture, Pose, Scene, Seconds, Sound, Switch, scene};

/// How long the bars take to slide in at a scene's start, and out at its end.
const BAR_SLIDE: Seconds = 0.35;

/// Which of the sounds that scenes have started must stop now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hush {
    /// The scene ended: all but those that [outlast](Sound::outlasts) it.
    SceneEnded,
    /// The viewer skipped or sought: all of them.
    Everything,
}

/// What to draw, play and allow on one frame. With no scene, it is the player's own view and locks nothing.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub(crate) pose: Pose,
    pub(crate) picture: Picture,
    pub(crate) fraction: f32,
    pub(crate) comfort: Comfort,
    pub(crate) show: Option<Show<'a>>,
    pub(crate) watching: PlayerSet,
    pub(crate) sounds: &'a [Sound],
    pub(crate) hush: Option<Hush>,
    pub(crate) notice: Option<&'a str>,
}

/// The scene on the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Show<'a> {
    pub(crate) playing: PlayingId,
    pub(crate) skippable: bool,
    pub(crate) scene: &'a Scene,
    pub(crate) time: Seconds,
    pub(crate) filmed: Filmed,
    pub(crate) progress: Progress,
    pub(crate) under_attack: bool,
}

impl<'a> Frame<'a> {
    /// The camera. Its field of view is that of the [`picture`](Self::picture).
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The same moment from another camera, as for an editor's free view.
    #[must_use]
    pub fn seen_from(self, pose: Pose) -> Self {
        Self { pose, ..self }
    }

    /// The feet of the two whose line of action the shot keeps to one side of.
    pub fn line_of_action(&self) -> Option<[[f32; 3]; 2]> {
        let action = self.show?.filmed.action?;
        Some([action.subject.feet(), action.partner?.feet()])
    }

    /// The area that shots are framed for: inside the bars, once they have slid in.
    pub fn picture(&self) -> Picture {
        self.picture
    }

    /// The matrices for the whole window.
    pub fn camera(&self) -> Camera {
        Camera::new(&self.pose, self.picture)
    }

    /// The height at which to draw each bar, in pixels. They slide in as a scene starts, and out as it ends.
    pub fn bars(&self) -> f32 {
        let slid = self.show.map_or(0.0, |show| show.time.min(show.scene.length - show.time) / BAR_SLIDE);
        self.picture.bar() as f32 * if self.comfort.is_on(Switch::ReducedMotion) { 1.0 } else { smooth(slid as f32) }
    }

    /// The viewer's settings, for the size and the backing of text.
    pub fn comfort(&self) -> Comfort {
        self.comfort
    }

    /// The scene on this screen.
    pub fn scene(&self) -> Option<&'a Scene> {
        self.show.map(|show| show.scene)
    }

    /// The playing on this screen.
    pub fn playing(&self) -> Option<PlayingId> {
        self.show.map(|show| show.playing)
    }

    /// The same, if it may be skipped.
    pub fn skippable(&self) -> Option<PlayingId> {
        self.show.filter(|show| show.skippable).map(|show| show.playing)
    }

    /// The time since the scene's start.
    pub fn time(&self) -> Option<Duration> {
        self.show.map(|show| Duration::from_secs_f64(show.time))
    }

    /// How many cuts the scene has made so far.
    pub fn shot(&self) -> u32 {
        self.show.map_or(0, |show| show.progress.cuts)
    }

    /// When the shot on the screen began, by a cut or by a move, from the scene's start.
    pub fn shot_start(&self) -> Option<Duration> {
        self.show.map(|show| Duration::from_secs_f64(show.progress.since))
    }

    /// How far to draw the world between the tick before and the last one, as the cameras took it.
    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    /// The kind of shot, such as `path` or `close_up`. There is none while the camera is the player's own.
    pub fn framing(&self) -> Option<&'static str> {
        self.show?.filmed.framing
    }

    /// The line that is up.
    pub fn line(&self) -> Option<&'a Line> {
        self.show.and_then(|show| scene::line::showing(&show.scene.lines, show.time))
    }

    /// Words for a sound that has just played.
    pub fn caption(&self) -> Option<&'a str> {
        self.show.and_then(|show| scene::sound::caption(&show.scene.sounds, show.time))
    }

    /// The colour over the picture, under the bars and the lines.
    pub fn fade(&self) -> Option<Fade> {
        self.show.and_then(|show| show.scene.fades.at(show.time))
    }

    /// Sounds that must stop. Stop them before starting this frame's [`sounds`](Self::sounds).
    pub fn hush(&self) -> Option<Hush> {
        self.hush
    }

    /// Sounds that start on this frame. A viewer who enters in mid-scene gets none from before.
    pub fn sounds(&self) -> &'a [Sound] {
        self.sounds
    }

    /// Whether the scene locks input.
    pub fn is_locked(&self) -> bool {
        self.show.is_some_and(|show| show.scene.locks_input)
    }

    /// Whether to act on input of this class. Drop what is not allowed: never queue it.
    pub fn allows(&self, class: InputClass) -> bool {
        !(self.is_locked() && class.is_lockable())
    }

    /// The other players who are still watching this viewer's scene, also after the viewer has skipped it.
    pub fn watching(&self) -> PlayerSet {
        self.watching
    }

    /// The same, but only once this viewer has skipped: those for whom the scene's end is waiting.
    pub fn waiting_for(&self) -> PlayerSet {
        if self.show.is_none() { self.watching } else { PlayerSet::EMPTY }
    }

    /// Whether to warn the viewer that they are being attacked while they watch.
    pub fn is_under_attack(&self) -> bool {
        self.show.is_some_and(|show| show.under_attack)
    }

    /// Something to tell the viewer or the author. Each notice comes once.
    pub fn notice(&self) -> Option<&'a str> {
        self.notice
    }
}
