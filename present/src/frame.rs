//! All that a screen needs for one rendered frame.

use std::time::Duration;

use glam::Vec3;
use intercut_sim::{PlayerSet, PlayingId, Tick, ViewerCommand};

use crate::acting::PerformanceState;
use crate::camera::focus::FocalPoint;
use crate::entry_id::EntryIds;
use crate::filming::{Filmed, Progress};
use crate::scene::PortraitChoice;
use crate::scene_stage::{Fallen, SceneStage};
use crate::{
    Camera, Comfort, Fade, Focus, InputClass, Line, Performance, Picture, Portrait, Pose, Question, Scene, Seconds,
    Signal, Slide, Sound, Sounding, Stage, Subject, scene,
};

/// Which of the sounds that scenes have started must stop now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "StopSounds")]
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
    pub(crate) focus: Option<FocalPoint>,
    pub(crate) picture: Picture,
    pub(crate) bars: f32,
    pub(crate) fraction: f32,
    pub(crate) comfort: Comfort,
    pub(crate) show: Option<Show<'a>>,
    /// The scene that the show and the question borrow from, and the serial number of its viewing.
    pub(crate) source: Option<(u64, &'a Scene)>,
    pub(crate) watching: PlayerSet,
    pub(crate) time_left: Option<Duration>,
    pub(crate) question: Option<Question<'a>>,
    pub(crate) summary: Option<&'a Summary>,
    pub(crate) commands: [Option<ViewerCommand>; 2],
    pub(crate) signals: &'a [Signal],
    pub(crate) spans: &'a [Signal],
    pub(crate) audio: &'a [Sounding],
    pub(crate) sounds: &'a [Sound],
    pub(crate) hush: Option<Hush>,
    pub(crate) leave_view: Option<Vec3>,
    pub(crate) notice: Option<&'a str>,
}

/// The scene on the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Show<'a> {
    pub(crate) playing: PlayingId,
    /// It tells this showing from any other with the same number, and stays the same through a rollback.
    pub(crate) showing: (EntryIds, Tick),
    pub(crate) skippable: bool,
    pub(crate) scene: &'a Scene,
    pub(crate) cast: &'a [Option<Subject>],
    pub(crate) actors: &'a [Option<Subject>],
    pub(crate) performances: &'a [PerformanceState],
    pub(crate) portrait_camera: Option<Pose>,
    pub(crate) slide: Option<Slide<'a>>,
    /// The screen's place, for cameras, and for lines and sounds.
    pub(crate) time: Seconds,
    pub(crate) line_time: Seconds,
    pub(crate) is_released: bool,
    pub(crate) has_next_line: bool,
    pub(crate) awaits_reader: bool,
    pub(crate) held_for: PlayerSet,
    pub(crate) filmed: &'a Filmed,
    pub(crate) progress: Progress,
    pub(crate) fade: Option<Fade>,
    pub(crate) under_attack: bool,
}

/// The summary of a playing that was skipped, and the match's times between which it shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Summary {
    pub(crate) playing: PlayingId,
    pub(crate) scene: String,
    pub(crate) text: String,
    pub(crate) from: Seconds,
    pub(crate) until: Seconds,
}

impl<'a> Frame<'a> {
    /// The camera. Its field of view is that of the [`picture`](Self::picture).
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The same moment from another camera, as for an editor's free view.
    #[must_use]
    pub fn seen_from(self, pose: Pose) -> Self {
        Self { pose, focus: None, ..self }
    }

    /// What is sharp: the shot's subject, or its `focus`. With none, everything is.
    pub fn focus(&self) -> Option<Focus> {
        self.focus.map(|point| point.seen_from(&self.pose))
    }

    /// The same moment through the [portrait's camera](Portrait::Camera), for a square of this many pixels.
    pub fn inset(&self, side: u32) -> Option<Self> {
        Some(Self { picture: Picture::whole([side; 2]), bars: 0.0, ..self.seen_from(self.show?.portrait_camera?) })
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

    /// The height at which to draw each bar, in pixels. They slide in as a scene starts, stay for one that follows at once,
    /// and slide out during a [hand-back](crate::Presenter::with_hand_back).
    pub fn bars(&self) -> f32 {
        self.bars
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

    /// This screen's place in the scene, from its start.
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
        self.show.and_then(|show| scene::line::showing(&show.scene.lines, show.line_time))
    }

    /// Whether [`Presenter::next_line`](crate::Presenter::next_line) would move this screen on.
    pub fn has_next_line(&self) -> bool {
        self.show.is_some_and(|show| show.has_next_line)
    }

    /// Whether this screen stands at the end of a line until it does.
    pub fn awaits_reader(&self) -> bool {
        self.show.is_some_and(|show| show.awaits_reader)
    }

    /// The question to show. Someone who has skipped its scene gets it too.
    pub fn question(&self) -> Option<Question<'a>> {
        self.question
    }

    /// The summary of a scene that the viewer has just skipped. It stays for a little longer than it takes to read.
    pub fn summary(&self) -> Option<&'a str> {
        self.summary.map(|summary| summary.text.as_str())
    }

    /// What this screen has done that the ledger does not show: its skip or how far it has come, and its vote. Send them
    /// as orders are sent. They are here on every frame until the ledger has them, and a repeat does nothing.
    pub fn commands(&self) -> impl Iterator<Item = ViewerCommand> + use<> {
        self.commands.into_iter().flatten()
    }

    /// The game's stage with this scene's roles and actors on it, for finding a line's speaker or listener by name.
    pub fn stage<'s, S: Stage + ?Sized>(&self, game: &'s S) -> impl Stage + use<'s, S>
    where
        'a: 's,
    {
        let (cast, actors) = self.show.map_or((&[][..], &[][..]), |show| (show.cast, show.actors));
        SceneStage { game, scene: self.scene(), cast, actors, fallen: Fallen::AsGiven }
    }

    /// What to show of the line's speaker.
    pub fn portrait(&self) -> Option<Portrait<'a>> {
        match &self.line()?.portrait {
            PortraitChoice::File(file) => Some(Portrait::File(file)),
            _ => self.show?.portrait_camera.map(Portrait::Camera),
        }
    }

    /// The still or the video that lies over the world.
    pub fn slide(&self) -> Option<Slide<'a>> {
        self.show?.slide
    }

    /// Everyone who has a part in the scene, each once: its actors, and the game's own units that speak, listen or act.
    pub fn performances(&self) -> impl Iterator<Item = Performance<'a>> + use<'a> {
        let show = self.show.map(|show| (show.scene, show.performances));
        show.into_iter().flat_map(|(scene, states)| states.iter().map(move |state| Performance { scene, state }))
    }

    /// The moments that this screen has played across since its last frame, in order. Each comes once. Those of a scene's
    /// last instant come on the frame after it, which has no scene or the next one.
    pub fn signals(&self) -> &'a [Signal] {
        self.signals
    }

    /// The signals with an `until` that are on.
    pub fn spans(&self) -> &'a [Signal] {
        self.spans
    }

    /// Where to move the player's own camera, as a scene with `leave_view` leaves this screen or releases it. It comes once.
    pub fn leave_view(&self) -> Option<[f32; 3]> {
        self.leave_view.map(Into::into)
    }

    /// All that should be sounding. A mixer starts what is new at its offset, keeps the rest to their gains and offsets,
    /// and gives a short fade to what has gone. Use this, or else [`sounds`](Self::sounds) with [`hush`](Self::hush).
    pub fn audio(&self) -> &'a [Sounding] {
        self.audio
    }

    /// Words for a sound that has just played.
    pub fn caption(&self) -> Option<&'a str> {
        self.show.and_then(|show| scene::sound::caption(&show.scene.sounds, show.line_time))
    }

    /// The colour over the picture, under the bars and the lines.
    pub fn fade(&self) -> Option<Fade> {
        self.show?.fade
    }

    /// Sounds that must stop. Stop them before starting this frame's [`sounds`](Self::sounds).
    pub fn hush(&self) -> Option<Hush> {
        self.hush
    }

    /// Sounds that start on this frame, for a game that only starts and stops them. A viewer who enters in mid-scene gets
    /// none from before. [`audio`](Self::audio) also has loops, fades and places, and keeps step through pauses and seeks.
    pub fn sounds(&self) -> &'a [Sound] {
        self.sounds
    }

    /// Whether the scene locks input.
    pub fn is_locked(&self) -> bool {
        self.show.is_some_and(|show| show.scene.locks_input && !show.is_released)
    }

    /// Whether the scene has given the camera, the bars and the lock back, while its lines and sounds go on.
    pub fn is_released(&self) -> bool {
        self.show.is_some_and(|show| show.is_released)
    }

    /// Whether to act on input of this class. Drop what is not allowed: never queue it.
    pub fn allows(&self, class: InputClass) -> bool {
        !(self.is_locked() && class.is_lockable())
    }

    /// The other players who are still watching this viewer's scene, also after the viewer has skipped it.
    pub fn watching(&self) -> PlayerSet {
        self.watching
    }

    /// Those for whom this viewer waits: once they have skipped, all who are still watching, and at a beat or a question,
    /// all who are short of it.
    pub fn waiting_for(&self) -> PlayerSet {
        self.show.map_or(self.watching, |show| show.held_for)
    }

    /// The time until this viewer's playing runs out, also after they have skipped it. It may end sooner.
    pub fn time_left(&self) -> Option<Duration> {
        self.time_left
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
