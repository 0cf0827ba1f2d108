//! A frame as a plain object. `types.ts` says what its fields are.

use intercut_present::{
    self as present, Axes, Look, Picture, Placement, Portrait, SignalData, SoundSource, command_bytes,
};
use serde::{Deserialize, Serialize, Serializer};

use crate::values::seats;

type Point = [f32; 3];

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Camera {
    pub(crate) position: Point,
    pub(crate) rotation: [f32; 4],
    pub(crate) fov: f32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Frame<'a> {
    scene: Option<&'a str>,
    time: f64,
    camera: Camera,
    focus: Option<Focus>,
    bars: f32,
    fade: Option<[f32; 4]>,
    slide: Option<Slide<'a>>,
    line: Option<Line<'a>>,
    caption: Option<&'a str>,
    summary: Option<&'a str>,
    question: Option<Question<'a>>,
    signals: Vec<Signal<'a>>,
    spans: Vec<Signal<'a>>,
    performances: Vec<Performance<'a>>,
    sounds: Vec<Sound<'a>>,
    leave_view: Option<Point>,
    waiting_for: Vec<usize>,
    is_locked: bool,
    is_skippable: bool,
    has_next_line: bool,
    notice: Option<&'a str>,
    #[serde(serialize_with = "as_bytes")]
    commands: [u8; command_bytes::LENGTH],
}

#[derive(Serialize)]
struct Focus {
    distance: f32,
    aperture: f32,
}

#[derive(Serialize)]
struct Slide<'a> {
    file: &'a str,
    time: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    speaker: Option<&'a str>,
    text: &'a str,
    title: Option<&'a str>,
    look: &'a str,
    mood: Option<&'a str>,
    portrait: Option<&'a str>,
    portrait_camera: Option<Camera>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Question<'a> {
    text: &'a str,
    options: Vec<QuestionOption<'a>>,
    time_left: Option<f64>,
}

#[derive(Serialize)]
struct QuestionOption<'a> {
    id: &'a str,
    text: &'a str,
    voters: Vec<usize>,
}

#[derive(Serialize)]
struct Signal<'a> {
    name: &'a str,
    subject: Option<&'a str>,
    position: Option<Point>,
    data: &'a SignalData,
    time: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Performance<'a> {
    /// An actor's own id is too large for a number, and its name serves.
    id: Option<u64>,
    name: &'a str,
    kind: Option<&'a str>,
    is_double: bool,
    position: Point,
    rotation: [f32; 4],
    gaze: Option<Point>,
    speed: f32,
    talk: f32,
    clip: Option<&'a str>,
    clip_time: f64,
}

#[derive(Serialize)]
struct Sound<'a> {
    id: String,
    file: Option<&'a str>,
    cue: Option<&'a str>,
    language: Option<&'a str>,
    bus: &'a str,
    offset: f64,
    gain: f32,
    rate: f32,
    loops: bool,
    position: Option<Point>,
}

fn as_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

impl From<Placement> for Camera {
    fn from(it: Placement) -> Self {
        Self { position: it.position(), rotation: it.rotation(), fov: it.fov_degrees() }
    }
}

impl<'a> Frame<'a> {
    pub(crate) fn of(frame: &'a present::Frame<'a>, axes: &Axes) -> Self {
        let signals = |list: &'a [present::Signal]| list.iter().map(|it| signal(it, axes)).collect();
        let fade = frame.fade().map(|fade| {
            let [red, green, blue] = fade.colour().map(|part| f32::from(part) / 255.0);
            [red, green, blue, fade.opacity()]
        });
        Self {
            scene: frame.scene().map(|scene| scene.id()),
            time: frame.time().unwrap_or_default().as_secs_f64(),
            camera: axes.export_pose(&frame.pose(), frame.picture()).into(),
            focus: frame
                .focus()
                .map(|it| Focus { distance: it.distance() * axes.tile(), aperture: it.aperture() * axes.tile() }),
            bars: frame.bars(),
            fade,
            slide: frame.slide().map(|it| Slide { file: it.file(), time: it.offset().as_secs_f64() }),
            line: frame.line().map(|it| line(it, frame.portrait(), axes)),
            caption: frame.caption(),
            summary: frame.summary(),
            question: frame.question().map(question),
            signals: signals(frame.signals()),
            spans: signals(frame.spans()),
            performances: frame.performances().map(|it| performance(&it, axes)).collect(),
            sounds: frame.audio().iter().map(|it| sound(it, axes)).collect(),
            leave_view: frame.leave_view().map(|point| axes.export_point(point)),
            waiting_for: seats(frame.waiting_for()),
            is_locked: frame.is_locked(),
            is_skippable: frame.skippable().is_some(),
            has_next_line: frame.has_next_line(),
            notice: frame.notice(),
            commands: command_bytes::encode(frame.commands()),
        }
    }
}

fn line<'a>(line: &'a present::Line, portrait: Option<Portrait<'a>>, axes: &Axes) -> Line<'a> {
    let look = match line.look() {
        Look::Title => "title",
        Look::Caption => "caption",
        Look::Page => "page",
        _ => "dialogue",
    };
    let (portrait, portrait_camera) = match portrait {
        Some(Portrait::File(file)) => (Some(file), None),
        Some(Portrait::Camera(pose)) => (None, Some(axes.export_pose(&pose, Picture::whole([1; 2])).into())),
        _ => (None, None),
    };
    Line {
        speaker: line.speaker_label(),
        text: line.text(),
        title: line.title(),
        look,
        mood: line.mood(),
        portrait,
        portrait_camera,
    }
}

fn question(question: present::Question<'_>) -> Question<'_> {
    let options = question.options().iter();
    Question {
        text: question.text(),
        options: options
            .map(|it| QuestionOption { id: it.id(), text: it.text(), voters: seats(question.voters(it)) })
            .collect(),
        time_left: question.time_left().map(|time| time.as_secs_f64()),
    }
}

fn signal<'a>(it: &'a present::Signal, axes: &Axes) -> Signal<'a> {
    let position = it.place().map(|point| axes.export_point(point));
    Signal { name: it.name(), subject: it.subject(), position, data: it.data(), time: it.time().as_secs_f64() }
}

fn performance<'a>(it: &present::Performance<'a>, axes: &Axes) -> Performance<'a> {
    Performance {
        id: (!it.is_actor()).then(|| it.subject().id()),
        name: it.name(),
        kind: it.model().or(it.kind()),
        is_double: it.is_double(),
        position: axes.export_point(it.subject().feet()),
        rotation: axes.export_heading(it.heading()),
        gaze: it.gaze().map(|point| axes.export_point(point)),
        speed: it.speed() * axes.tile(),
        talk: it.talk(),
        clip: it.clip(),
        clip_time: it.clip_time().as_secs_f64(),
    }
}

fn sound<'a>(it: &'a present::Sounding, axes: &Axes) -> Sound<'a> {
    let (file, cue) = match it.source() {
        SoundSource::File(file) => (Some(file.as_str()), None),
        SoundSource::Cue(cue) => (None, Some(cue.name())),
        _ => (None, None),
    };
    Sound {
        id: it.id().get().to_string(),
        file,
        cue,
        language: it.language(),
        bus: it.bus().name(),
        offset: it.offset().as_secs_f64(),
        gain: it.gain(),
        rate: it.rate(),
        loops: it.loops(),
        position: it.place().map(|point| axes.export_point(point)),
    }
}
