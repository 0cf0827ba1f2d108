//! A frame as a dictionary. `docs/godot.md` lists its keys.

use std::time::Duration;

use godot::prelude::*;
use intercut_present::{
    Axes, Frame, Line, Look, Performance, Picture, Portrait, Question, Signal, SoundSource, Sounding,
};

use crate::convert::{self, list, optional, seats, table};

fn seconds(time: Duration) -> Variant {
    time.as_secs_f64().to_variant()
}

fn point(axes: &Axes, point: Option<[f32; 3]>) -> Variant {
    optional(point.map(|point| Vector3::from_array(axes.export_point(point))))
}

/// `has_camera` says whether the pose is other than the player's own.
pub(crate) fn describe(frame: &Frame<'_>, axes: &Axes, has_camera: bool) -> VarDictionary {
    let camera = has_camera.then(|| convert::camera(&axes.export_pose(&frame.pose(), frame.picture())));
    let fade = frame.fade().map(|fade| {
        let [red, green, blue] = fade.colour();
        Color::from_rgba8(red, green, blue, 255).with_alpha(fade.opacity())
    });
    let slide = frame.slide().map(|it| table([("file", it.file().to_variant()), ("time", seconds(it.offset()))]));
    table([
        ("scene", optional(frame.scene().map(|scene| scene.id()))),
        ("time", seconds(frame.time().unwrap_or_default())),
        ("camera", optional(camera)),
        ("framing", optional(frame.framing())),
        ("focus", optional(frame.focus().map(|it| Vector2::new(it.distance(), it.aperture()) * axes.tile()))),
        ("bars", (frame.bars() / frame.picture().window()[1].max(1) as f32).to_variant()),
        ("fade", optional(fade)),
        ("slide", optional(slide)),
        ("line", optional(frame.line().map(|it| line(it, frame.portrait(), axes)))),
        ("caption", optional(frame.caption())),
        ("summary", optional(frame.summary())),
        ("question", optional(frame.question().map(question))),
        ("signals", list(frame.signals().iter().map(|it| signal(it, axes)))),
        ("spans", list(frame.spans().iter().map(|it| signal(it, axes)))),
        ("performances", list(frame.performances().map(|it| performance(&it, axes)))),
        ("sounds", list(frame.audio().iter().map(|it| sound(it, axes)))),
        ("leave_view", point(axes, frame.leave_view())),
        ("waiting_for", seats(frame.waiting_for())),
        ("is_locked", frame.is_locked().to_variant()),
        ("is_skippable", frame.skippable().is_some().to_variant()),
        ("has_next_line", frame.has_next_line().to_variant()),
        ("notice", optional(frame.notice())),
    ])
}

fn line(line: &Line, portrait: Option<Portrait<'_>>, axes: &Axes) -> VarDictionary {
    let look = match line.look() {
        Look::Title => "title",
        Look::Caption => "caption",
        Look::Page => "page",
        _ => "dialogue",
    };
    let portrait = match portrait {
        Some(Portrait::File(file)) => file.to_variant(),
        Some(Portrait::Camera(pose)) => convert::camera(&axes.export_pose(&pose, Picture::whole([1; 2]))).to_variant(),
        _ => Variant::nil(),
    };
    table([
        ("at", seconds(line.at())),
        ("speaker", line.speaker_label().unwrap_or_default().to_variant()),
        ("text", line.text().to_variant()),
        ("title", optional(line.title())),
        ("look", look.to_variant()),
        ("mood", optional(line.mood())),
        ("portrait", portrait),
    ])
}

fn question(question: Question<'_>) -> VarDictionary {
    let options = question.options().iter().map(|option| {
        table([
            ("id", option.id().to_variant()),
            ("text", option.text().to_variant()),
            ("voters", seats(question.voters(option))),
        ])
    });
    let time_left = optional(question.time_left().map(|time| time.as_secs_f64()));
    table([("text", question.text().to_variant()), ("options", list(options)), ("time_left", time_left)])
}

fn signal(signal: &Signal, axes: &Axes) -> VarDictionary {
    table([
        ("name", signal.name().to_variant()),
        ("subject", optional(signal.subject())),
        ("position", point(axes, signal.place())),
        ("data", convert::data(signal.data())),
        ("time", seconds(signal.time())),
    ])
}

fn performance(it: &Performance<'_>, axes: &Axes) -> VarDictionary {
    let transform = convert::transform(axes.export_point(it.subject().feet()), axes.export_heading(it.heading()));
    table([
        ("id", it.subject().id().cast_signed().to_variant()),
        ("name", it.name().to_variant()),
        ("kind", optional(it.model().or(it.kind()))),
        ("is_actor", it.is_actor().to_variant()),
        ("is_double", it.is_double().to_variant()),
        ("transform", transform.to_variant()),
        ("gaze", point(axes, it.gaze())),
        ("speed", (it.speed() * axes.tile()).to_variant()),
        ("talk", it.talk().to_variant()),
        ("clip", optional(it.clip())),
        ("clip_time", seconds(it.clip_time())),
    ])
}

fn sound(it: &Sounding, axes: &Axes) -> VarDictionary {
    let (file, cue) = match it.source() {
        SoundSource::File(file) => (Some(file.as_str()), None),
        SoundSource::Cue(cue) => (None, Some(cue.name())),
        _ => (None, None),
    };
    table([
        ("id", it.id().get().cast_signed().to_variant()),
        ("file", optional(file)),
        ("cue", optional(cue)),
        ("language", optional(it.language())),
        ("bus", it.bus().name().to_variant()),
        ("offset", seconds(it.offset())),
        ("gain", it.gain().to_variant()),
        ("rate", it.rate().to_variant()),
        ("loops", it.loops().to_variant()),
        ("position", point(axes, it.place())),
    ])
}
