//! What a screen is given for one frame.

use std::ffi::c_char;
use std::time::Duration;

use intercut_present::{Axes, Frame, Line, Look, Picture, Placement, Portrait};

use crate::boundary::{Texts, Versioned};
use crate::commands::{self, INTERCUT_COMMAND_BYTES};

/// A camera in the engine's axes and units. It is a plain value, and will never grow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutCamera {
    /// Where it is.
    pub position: [f32; 3],
    /// A quaternion, with w last. With none, it looks north.
    pub rotation: [f32; 4],
    /// Its field of view over the whole window: horizontal for Unreal, and else vertical.
    pub fov_degrees: f32,
}

impl From<Placement> for IntercutCamera {
    fn from(it: Placement) -> Self {
        Self { position: it.position(), rotation: it.rotation(), fov_degrees: it.fov_degrees() }
    }
}

/// How a line is drawn. Draw any that you do not know as dialogue.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum IntercutLook {
    /// In a box, with the speaker's name.
    Dialogue = 0,
    /// Large, in the middle of the picture.
    Title = 1,
    /// Small, at the foot of the picture.
    Caption = 2,
    /// Paragraphs of any length under a title.
    Page = 3,
}

/// What to draw, play and allow. A text is null where there is none, is never markup, and lasts until the next frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutFrame {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// Outside scenes it is your own.
    pub camera: IntercutCamera,
    /// How far away the sharp plane is. With 0, everything is sharp.
    pub focus_distance: f32,
    /// The width of the lens's opening.
    pub aperture: f32,
    /// The height of the bar at the top and of that at the bottom, in pixels.
    pub bars: f32,
    /// The colour over the picture: red, green and blue in sRGB, and opacity, each from 0 to 1.
    pub fade: [f32; 4],
    /// The id of the scene on this screen.
    pub scene: *const c_char,
    /// This screen's place in it, in seconds.
    pub time: f64,
    /// The name to show with the line.
    pub speaker: *const c_char,
    /// The line that is up.
    pub line: *const c_char,
    /// A page's heading.
    pub title: *const c_char,
    /// An `IntercutLook`.
    pub look: u32,
    /// The file of the speaker's picture.
    pub portrait: *const c_char,
    /// Whether the portrait is instead the world through the next camera, in a square.
    pub has_portrait_camera: u8,
    /// That camera.
    pub portrait_camera: IntercutCamera,
    /// Words for a sound that has just played.
    pub caption: *const c_char,
    /// The file of a still or a video to lay over the world.
    pub slide: *const c_char,
    /// How long that has been shown.
    pub slide_time: f64,
    /// What to tell someone who has just skipped.
    pub summary: *const c_char,
    /// The question, which a skipper gets too.
    pub question: *const c_char,
    /// The seconds until it runs out. It is below 0 until it opens.
    pub question_time_left: f64,
    /// The seats that this viewer waits for, as bits.
    pub waiting_for: u32,
    /// Whether to drop the player's orders, selections and camera moves.
    pub is_locked: u8,
    /// Whether `intercut_presenter_skip` would do anything.
    pub is_skippable: u8,
    /// The same for `intercut_presenter_next_line`.
    pub has_next_line: u8,
    /// Whether to warn the viewer.
    pub is_under_attack: u8,
    /// Whether to move the player's own camera to the next point. It comes once.
    pub has_leave_view: u8,
    /// That point.
    pub leave_view: [f32; 3],
    /// Something to tell the viewer or the author. It comes once.
    pub notice: *const c_char,
    /// How many there are for `intercut_presenter_option`.
    pub option_count: u32,
    /// How many there are for `intercut_presenter_signal`.
    pub signal_count: u32,
    /// How many there are for `intercut_presenter_performance`.
    pub performance_count: u32,
    /// How many there are for `intercut_presenter_sound`.
    pub sound_count: u32,
    /// The viewer's skip, vote and progress. Send them on every frame, by `intercut_stream_commands` or in your own input.
    pub commands: [u8; INTERCUT_COMMAND_BYTES],
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutFrame {}

pub(crate) fn describe(frame: &Frame<'_>, axes: &Axes, texts: &mut Texts) -> IntercutFrame {
    let (line, question) = (frame.line(), frame.question());
    let seconds = |time: Option<Duration>, otherwise| time.map_or(otherwise, |time| time.as_secs_f64());
    let look = match line.map(Line::look) {
        Some(Look::Title) => IntercutLook::Title,
        Some(Look::Caption) => IntercutLook::Caption,
        Some(Look::Page) => IntercutLook::Page,
        _ => IntercutLook::Dialogue,
    };
    let (portrait, portrait_camera) = match frame.portrait() {
        Some(Portrait::File(file)) => (Some(file), None),
        Some(Portrait::Camera(pose)) => (None, Some(pose)),
        _ => (None, None),
    };
    let fade = frame.fade().map(|fade| {
        let [red, green, blue] = fade.colour().map(|part| f32::from(part) / 255.0);
        [red, green, blue, fade.opacity()]
    });
    IntercutFrame {
        size: 0,
        camera: axes.export_pose(&frame.pose(), frame.picture()).into(),
        focus_distance: frame.focus().map_or(0.0, |focus| focus.distance() * axes.tile()),
        aperture: frame.focus().map_or(0.0, |focus| focus.aperture() * axes.tile()),
        bars: frame.bars(),
        fade: fade.unwrap_or_default(),
        scene: texts.add_optional(frame.scene().map(|scene| scene.id())),
        time: seconds(frame.time(), 0.0),
        speaker: texts.add_optional(line.and_then(Line::speaker_label)),
        line: texts.add_optional(line.map(Line::text)),
        title: texts.add_optional(line.and_then(Line::title)),
        look: look as u32,
        portrait: texts.add_optional(portrait),
        has_portrait_camera: portrait_camera.is_some().into(),
        portrait_camera: axes.export_pose(&portrait_camera.unwrap_or_default(), Picture::whole([1; 2])).into(),
        caption: texts.add_optional(frame.caption()),
        slide: texts.add_optional(frame.slide().map(|slide| slide.file())),
        slide_time: seconds(frame.slide().map(|slide| slide.offset()), 0.0),
        summary: texts.add_optional(frame.summary()),
        question: texts.add_optional(question.map(|question| question.text())),
        question_time_left: seconds(question.and_then(|question| question.time_left()), -1.0),
        waiting_for: frame.waiting_for().to_bits().into(),
        is_locked: frame.is_locked().into(),
        is_skippable: frame.skippable().is_some().into(),
        has_next_line: frame.has_next_line().into(),
        is_under_attack: frame.is_under_attack().into(),
        has_leave_view: frame.leave_view().is_some().into(),
        leave_view: axes.export_point(frame.leave_view().unwrap_or_default()),
        notice: texts.add_optional(frame.notice()),
        option_count: question.map_or(0, |question| question.options().len() as u32),
        signal_count: (frame.signals().len() + frame.spans().len()) as u32,
        performance_count: frame.performances().count() as u32,
        sound_count: frame.audio().len() as u32,
        commands: commands::encode(frame.commands()),
    }
}
