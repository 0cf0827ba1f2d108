//! The lists of the last frame. Their texts last until the next.

use std::ffi::c_char;

use intercut_present::SoundSource;

use crate::boundary::{Versioned, fill, item};
use crate::error::{IntercutResult, guard};
use crate::handles::Handle;
use crate::presenter::{IntercutPresenter, Screen};

/// One thing that a player can vote for.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutOption {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// For `intercut_presenter_vote`.
    pub id: *const c_char,
    /// What to show.
    pub text: *const c_char,
    /// The seats that have voted for it, as bits.
    pub voters: u32,
    /// Whether it wins if nobody votes.
    pub is_default: u8,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutOption {}

/// Something for the game's own effects. Pass over any whose name you do not know.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutSignal {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// It is the same on every frame and every screen.
    pub id: u64,
    /// Its name.
    pub name: *const c_char,
    /// The name that it is on, or null.
    pub subject: *const c_char,
    /// Its `data`, as a JSON object.
    pub data: *const c_char,
    /// How long ago it began.
    pub time: f64,
    /// A span is on every frame while it lasts. Any other comes once.
    pub is_span: u8,
    /// Whether it has the next.
    pub has_position: u8,
    /// Where it is.
    pub position: [f32; 3],
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutSignal {}

/// What an actor, or one of the game's own subjects, does on this frame.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutPerformance {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// That of its subject.
    pub id: u64,
    /// What the scene calls it.
    pub name: *const c_char,
    /// An actor's kind, or null.
    pub kind: *const c_char,
    /// An actor's model, or null.
    pub model: *const c_char,
    /// Whether it is an actor, which the game must draw. Any other only changes its pose.
    pub is_actor: u8,
    /// Whether it stands in for the subject with its id. Hide that one.
    pub is_double: u8,
    /// Whether the line that is up is its own.
    pub is_speaking: u8,
    /// Where its feet are.
    pub position: [f32; 3],
    /// Where its body faces.
    pub rotation: [f32; 4],
    /// How far to turn its head to its right.
    pub head_turn_degrees: f32,
    /// How far to bow its head.
    pub head_tilt_degrees: f32,
    /// In units a second.
    pub speed: f32,
    /// How much its mouth moves, from 0 to 1.
    pub talk: f32,
    /// That of its line, or null.
    pub mood: *const c_char,
    /// What it plays, or null.
    pub clip: *const c_char,
    /// How long that has been playing.
    pub clip_time: f64,
    /// How much of it to blend in.
    pub clip_weight: f32,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutPerformance {}

/// A sound that should be sounding. Start a new one at its offset, keep the rest to their gains, and stop what has gone.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutSound {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// It is the same on every frame.
    pub id: u64,
    /// Its path below the game's assets, or null.
    pub file: *const c_char,
    /// Otherwise its name for `intercut_cue_samples`.
    pub cue: *const c_char,
    /// For a voice, the folder to look in first, or null.
    pub language: *const c_char,
    /// `effects`, `music`, `ambience` or `voice`.
    pub bus: *const c_char,
    /// How far it has played. A loop's is not wrapped.
    pub offset: f64,
    /// With 1, it plays as it is.
    pub gain: f32,
    /// Its speed, which is 0 in a pause.
    pub rate: f32,
    /// Whether it starts again at its end.
    pub loops: u8,
    /// Whether it has the next.
    pub has_position: u8,
    /// Where it comes from.
    pub position: [f32; 3],
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutSound {}

/// Gives one of the question's options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_option(
    presenter: *mut IntercutPresenter,
    index: u32,
    out: *mut IntercutOption,
) -> IntercutResult {
    guard(|| {
        fill(out, || {
            IntercutPresenter::with(presenter, |Screen { kept, texts, .. }| {
                let question = kept.frame().question();
                let options = question
                    .iter()
                    .flat_map(|question| question.options().iter().map(move |option| (question, option)));
                let (question, option) = item(options, index, "option")?;
                Ok(IntercutOption {
                    size: 0,
                    id: texts.add(option.id()),
                    text: texts.add(option.text()),
                    voters: question.voters(option).to_bits().into(),
                    is_default: question.is_default(option).into(),
                })
            })
        })
    })
}

/// Gives one of the signals: the moments in their order, and then the spans.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_signal(
    presenter: *mut IntercutPresenter,
    index: u32,
    out: *mut IntercutSignal,
) -> IntercutResult {
    guard(|| {
        fill(out, || {
            IntercutPresenter::with(presenter, |Screen { kept, texts, axes, .. }| {
                let frame = kept.frame();
                let signal = item(frame.signals().iter().chain(frame.spans()), index, "signal")?;
                let data =
                    serde_json::to_string(signal.data()).map_err(|error| IntercutResult::Internal.because(error))?;
                Ok(IntercutSignal {
                    size: 0,
                    id: signal.id().get(),
                    name: texts.add(signal.name()),
                    subject: texts.add_optional(signal.subject()),
                    data: texts.add(&data),
                    time: signal.time().as_secs_f64(),
                    is_span: (index as usize >= frame.signals().len()).into(),
                    has_position: signal.place().is_some().into(),
                    position: axes.export_point(signal.place().unwrap_or_default()),
                })
            })
        })
    })
}

/// Gives one of those who have a part in the scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_performance(
    presenter: *mut IntercutPresenter,
    index: u32,
    out: *mut IntercutPerformance,
) -> IntercutResult {
    guard(|| {
        fill(out, || {
            IntercutPresenter::with(presenter, |Screen { kept, texts, axes, .. }| {
                let it = item(kept.frame().performances(), index, "performance")?;
                Ok(IntercutPerformance {
                    size: 0,
                    id: it.subject().id(),
                    name: texts.add(it.name()),
                    kind: texts.add_optional(it.kind()),
                    model: texts.add_optional(it.model()),
                    is_actor: it.is_actor().into(),
                    is_double: it.is_double().into(),
                    is_speaking: it.is_speaking().into(),
                    position: axes.export_point(it.subject().feet()),
                    rotation: axes.export_heading(it.heading()),
                    head_turn_degrees: it.head_turn_degrees(),
                    head_tilt_degrees: it.head_tilt_degrees(),
                    speed: it.speed() * axes.tile(),
                    talk: it.talk(),
                    mood: texts.add_optional(it.mood()),
                    clip: texts.add_optional(it.clip()),
                    clip_time: it.clip_time().as_secs_f64(),
                    clip_weight: it.clip_weight(),
                })
            })
        })
    })
}

/// Gives one of the sounds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_sound(
    presenter: *mut IntercutPresenter,
    index: u32,
    out: *mut IntercutSound,
) -> IntercutResult {
    guard(|| {
        fill(out, || {
            IntercutPresenter::with(presenter, |Screen { kept, texts, axes, .. }| {
                let sound = item(kept.frame().audio().iter(), index, "sound")?;
                let (file, cue) = match sound.source() {
                    SoundSource::File(file) => (Some(file.as_str()), None),
                    SoundSource::Cue(cue) => (None, Some(cue.name())),
                    _ => (None, None),
                };
                Ok(IntercutSound {
                    size: 0,
                    id: sound.id().get(),
                    file: texts.add_optional(file),
                    cue: texts.add_optional(cue),
                    language: texts.add_optional(sound.language()),
                    bus: texts.add(sound.bus().name()),
                    offset: sound.offset().as_secs_f64(),
                    gain: sound.gain(),
                    rate: sound.rate(),
                    loops: sound.loops().into(),
                    has_position: sound.place().is_some().into(),
                    position: axes.export_point(sound.place().unwrap_or_default()),
                })
            })
        })
    })
}
