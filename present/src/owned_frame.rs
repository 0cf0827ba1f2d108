//! A frame that outlives the call which made it.

use std::sync::LazyLock;

use intercut_sim::{PlayerSet, SceneRule, Ticks};

use crate::acting::PerformanceState;
use crate::filming::Filmed;
use crate::frame::{Show, Summary};
use crate::question::Tally;
use crate::read::Source;
use crate::{Comfort, Frame, Picture, Pose, Question, Scene, Signal, Slide, Sound, Sounding, Subject};

/// They stand where a kept show would borrow its scene and its shot.
static NO_SCENE: LazyLock<Scene> =
    LazyLock::new(|| Scene::new(SceneRule::new("", Ticks::ZERO), Source::new("", "").line(1)));
static NOTHING_FILMED: LazyLock<Filmed> = LazyLock::new(|| Filmed::own(Pose::default()));

/// A copy of a [`Frame`] that borrows nothing, for an engine's shared state. It is `Send` and `Sync`, as a
/// [`Presenter`](crate::Presenter) is. It copies a scene once, and reuses its memory from frame to frame.
#[derive(Clone, Debug)]
pub struct OwnedFrame {
    /// The frame less all that it borrows, which follows.
    bare: Frame<'static>,
    source: Option<(u64, Scene)>,
    question: Option<Tally>,
    summary: Option<Summary>,
    filmed: Filmed,
    cast: Vec<Option<Subject>>,
    actors: Vec<Option<Subject>>,
    performances: Vec<PerformanceState>,
    slide_file: String,
    signals: Vec<Signal>,
    spans: Vec<Signal>,
    audio: Vec<Sounding>,
    sounds: Vec<Sound>,
    notice: Option<String>,
}

impl Default for OwnedFrame {
    fn default() -> Self {
        let bare = Frame {
            pose: Pose::default(),
            focus: None,
            picture: Picture::whole([1; 2]),
            bars: 0.0,
            fraction: 0.0,
            comfort: Comfort::new(),
            show: None,
            source: None,
            watching: PlayerSet::EMPTY,
            time_left: None,
            question: None,
            summary: None,
            commands: [None; 2],
            signals: &[],
            spans: &[],
            audio: &[],
            sounds: &[],
            hush: None,
            leave_view: None,
            notice: None,
        };
        Self {
            bare,
            source: None,
            question: None,
            summary: None,
            filmed: *NOTHING_FILMED,
            cast: Vec::new(),
            actors: Vec::new(),
            performances: Vec::new(),
            slide_file: String::new(),
            signals: Vec::new(),
            spans: Vec::new(),
            audio: Vec::new(),
            sounds: Vec::new(),
            notice: None,
        }
    }
}

impl OwnedFrame {
    /// A frame with no scene, which locks nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Becomes a copy of this frame.
    pub fn keep(&mut self, frame: &Frame<'_>) {
        let bare = &mut self.bare;
        bare.pose = frame.pose;
        bare.focus = frame.focus;
        bare.picture = frame.picture;
        bare.bars = frame.bars;
        bare.fraction = frame.fraction;
        bare.comfort = frame.comfort;
        bare.show = frame.show.map(|show| detached(&show));
        bare.watching = frame.watching;
        bare.time_left = frame.time_left;
        bare.commands = frame.commands;
        bare.hush = frame.hush;
        bare.leave_view = frame.leave_view;

        if self.source.as_ref().map(|source| source.0) != frame.source.map(|source| source.0) {
            self.source = frame.source.map(|(serial, scene)| (serial, scene.clone()));
        }
        if self.summary.as_ref() != frame.summary {
            self.summary = frame.summary.cloned();
        }
        self.question = frame.question.map(|question| question.tally);
        if let Some(show) = &frame.show {
            self.filmed = *show.filmed;
            show.cast.clone_into(&mut self.cast);
            show.actors.clone_into(&mut self.actors);
            show.performances.clone_into(&mut self.performances);
            show.slide.map_or("", |slide| slide.file).clone_into(&mut self.slide_file);
        }
        frame.signals.clone_into(&mut self.signals);
        frame.spans.clone_into(&mut self.spans);
        frame.audio.clone_into(&mut self.audio);
        frame.sounds.clone_into(&mut self.sounds);
        self.notice = frame.notice.map(String::from);
    }

    /// The frame that it last kept.
    pub fn frame(&self) -> Frame<'_> {
        let source = self.source.as_ref().map(|(serial, scene)| (*serial, scene));
        let scene = source.map(|source| source.1);
        let show = self.bare.show.zip(scene).map(|(show, scene)| Show {
            scene,
            filmed: &self.filmed,
            cast: &self.cast,
            actors: &self.actors,
            performances: &self.performances,
            slide: show.slide.map(|slide| Slide { file: &self.slide_file, ..slide }),
            ..show
        });
        let ask = scene.and_then(|scene| scene.ask.as_ref());
        Frame {
            show,
            source,
            question: ask.zip(self.question).map(|(ask, tally)| Question { ask, tally }),
            summary: self.summary.as_ref(),
            signals: &self.signals,
            spans: &self.spans,
            audio: &self.audio,
            sounds: &self.sounds,
            notice: self.notice.as_deref(),
            ..self.bare
        }
    }
}

fn detached(show: &Show<'_>) -> Show<'static> {
    Show {
        playing: show.playing,
        showing: show.showing,
        skippable: show.skippable,
        scene: &NO_SCENE,
        cast: &[],
        actors: &[],
        performances: &[],
        portrait_camera: show.portrait_camera,
        slide: show.slide.map(|slide| Slide { id: slide.id, file: "", offset: slide.offset }),
        time: show.time,
        line_time: show.line_time,
        is_released: show.is_released,
        has_next_line: show.has_next_line,
        awaits_reader: show.awaits_reader,
        held_for: show.held_for,
        filmed: &NOTHING_FILMED,
        progress: show.progress,
        fade: show.fade,
        under_attack: show.under_attack,
    }
}
