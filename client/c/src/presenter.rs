//! One screen's presenter.

use std::cell::RefCell;
use std::ffi::c_char;
use std::time::Duration;

use intercut_present::{Axes, Comfort, OwnedFrame, Placement, Presenter, View};
use intercut_sim::Skips;

use crate::boundary::{Texts, Versioned, bad, create, fill, optional_text, read, read_or_zero, text, texts};
use crate::error::{IntercutResult, Result, guard};
use crate::frame::{self, IntercutCamera, IntercutFrame};
use crate::handles::Handle;
use crate::ledger::{INTERCUT_NO_SEAT, IntercutLedger, player, with_ledger};
use crate::scenes::IntercutScenes;
use crate::stage::{Callbacks, IntercutStage};

/// Shows one screen the scenes that are for it. It is local: never save it, and leave it alone in a rollback.
pub struct IntercutPresenter;

impl Handle for IntercutPresenter {
    type Object = Screen;
    const NAME: &'static str = "presenter";
}

pub(crate) struct Screen {
    presenter: Presenter,
    skips: Skips,
    comfort: Comfort,
    pub(crate) axes: Axes,
    pub(crate) kept: OwnedFrame,
    pub(crate) texts: Texts,
    /// The name that a callback is being asked for.
    asked: RefCell<Texts>,
}

/// The axes and units of every point, length and rotation that a presenter takes and gives.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum IntercutAxes {
    /// Right-handed, with Y up and -Z north, in metres. Intercut, Bevy, glTF and raylib have these.
    Bevy = 0,
    /// The same.
    Godot = 1,
    /// Left-handed, with Y up and Z north, in metres.
    Unity = 2,
    /// Left-handed, with Z up and X north, in centimetres.
    Unreal = 3,
}

/// How to make a presenter. All zeros will do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutPresenterOptions {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// An `IntercutAxes`.
    pub axes: u32,
    /// How many of the engine's units make one of a scene's tiles. With 0, that is a metre.
    pub tile: f32,
    /// How long the camera takes to glide back as a scene ends. With 0, it cuts.
    pub hand_back_seconds: f32,
    /// Such as `de`. With null, or with no such translation, scenes are shown as written.
    pub language: *const c_char,
    /// The length of the next.
    pub seat_count: u32,
    /// For `{player}` in a text.
    pub seat_names: *const *const c_char,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutPresenterOptions {}

/// A screen at one moment.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutView {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// Whose it is, or `INTERCUT_NO_SEAT` for a spectator.
    pub seat: i32,
    /// The player's own camera. Scenes are laid over it.
    pub camera: IntercutCamera,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// How far the clock has gone from the ledger's tick toward the next, from 0 to 1.
    pub fraction: f32,
    /// How fast the match runs: 1 as a rule, and 0 in a pause. It is the rate of every sound.
    pub speed: f32,
    /// Whether a reader's scene goes on by itself, as it should where nobody is there to go on.
    pub auto_advances: u8,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutView {}

/// Makes a presenter, which keeps its own copy of the scenes. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_new(
    scenes: *const IntercutScenes,
    options: *const IntercutPresenterOptions,
    out: *mut *mut IntercutPresenter,
) -> IntercutResult {
    guard(|| create(out, || Screen::new(scenes, &read_or_zero(options, "options")?)))
}

impl Screen {
    unsafe fn new(scenes: *const IntercutScenes, options: &IntercutPresenterOptions) -> Result<Self> {
        let presets = [Axes::BEVY, Axes::GODOT, Axes::UNITY, Axes::UNREAL];
        let axes =
            presets.get(options.axes as usize).ok_or_else(|| bad(format!("there are no axes {}", options.axes)))?;
        if !(0.0..f32::INFINITY).contains(&options.tile) {
            return Err(bad(format!("`tile` cannot be {}", options.tile)));
        }
        let hand_back = Duration::try_from_secs_f32(options.hand_back_seconds)
            .map_err(|_| bad(format!("`hand_back_seconds` cannot be {}", options.hand_back_seconds)))?;
        let language = optional_text(options.language, "language")?;
        let scenes = IntercutScenes::with(scenes, |script| {
            Ok(language
                .and_then(|language| script.scenes.translated(language))
                .unwrap_or_else(|| script.scenes.clone()))
        })?;
        let seats = texts(options.seat_names, options.seat_count as usize, "seat_names")?;
        Ok(Self {
            presenter: Presenter::new(scenes).with_hand_back(hand_back).with_seat_names(seats),
            skips: Skips::new(),
            comfort: Comfort::new(),
            axes: axes.with_tile(options.tile),
            kept: OwnedFrame::new(),
            texts: Texts::default(),
            asked: RefCell::default(),
        })
    }

    fn view(&self, view: &IntercutView) -> Result<View> {
        let seat = (view.seat != INTERCUT_NO_SEAT).then(|| player(view.seat)).transpose()?;
        let (camera, window) = (view.camera, [view.width, view.height]);
        let own = self.axes.import_pose(&Placement::new(camera.position, camera.rotation, camera.fov_degrees), window);
        Ok(View::new(seat, own, window)
            .with_fraction(view.fraction)
            .with_speed(view.speed)
            .with_auto_advance(view.auto_advances != 0)
            .with_comfort(self.comfort))
    }
}

/// Gives the frame to draw now. `stage` may be null, for scenes that film nobody.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_frame(
    presenter: *mut IntercutPresenter,
    ledger: *const IntercutLedger,
    stage: *const IntercutStage,
    view: *const IntercutView,
    out: *mut IntercutFrame,
) -> IntercutResult {
    guard(|| {
        fill(out, || {
            IntercutPresenter::with(presenter, |screen| {
                let view = screen.view(&read(view, "view")?)?;
                let stage = Callbacks::new(read_or_zero(stage, "stage")?, screen.axes, &screen.asked);
                with_ledger(ledger, |ledger| {
                    screen.kept.keep(&screen.presenter.frame(ledger, &screen.skips, &stage, &view));
                    Ok(())
                })?;
                screen.texts.clear();
                Ok(frame::describe(&screen.kept.frame(), &screen.axes, &mut screen.texts))
            })
        })
    })
}

/// Lets the cameras see a tick that may get no frame, so that every frame rate gives the same film. It is optional. Do
/// not call it for the ticks that a rollback plays over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_catch_up(
    presenter: *mut IntercutPresenter,
    ledger: *const IntercutLedger,
    stage: *const IntercutStage,
    view: *const IntercutView,
) -> IntercutResult {
    guard(|| {
        IntercutPresenter::with(presenter, |screen| {
            let view = screen.view(&read(view, "view")?)?;
            let stage = Callbacks::new(read_or_zero(stage, "stage")?, screen.axes, &screen.asked);
            with_ledger(ledger, |ledger| {
                screen.presenter.catch_up(ledger, &screen.skips, &stage, &view);
                Ok(())
            })
        })
    })
}

fn act(presenter: *mut IntercutPresenter, action: impl FnOnce(&mut Screen)) -> Result {
    IntercutPresenter::with(presenter, |screen| {
        action(screen);
        Ok(())
    })
}

/// Skips the last frame's scene, if it may be skipped. The next frame is free of it, and has the skip in its commands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_skip(presenter: *mut IntercutPresenter) -> IntercutResult {
    guard(|| {
        act(presenter, |screen| {
            if let Some(playing) = screen.kept.frame().skippable() {
                screen.skips.insert(playing);
            }
        })
    })
}

/// Goes on to the next line, on this screen alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_next_line(presenter: *mut IntercutPresenter) -> IntercutResult {
    guard(|| act(presenter, |screen| screen.presenter.next_line()))
}

/// Votes for the option with this id. It is refused unless the last frame's question has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_vote(
    presenter: *mut IntercutPresenter,
    option: *const c_char,
) -> IntercutResult {
    guard(|| {
        IntercutPresenter::with(presenter, |screen| {
            let option = text(option, "option")?;
            let refusal = || IntercutResult::Refused.because(format!("no question offers {option:?} just now"));
            screen.presenter.vote(option).then_some(()).ok_or_else(refusal)
        })
    })
}

/// Call it when the player moves their camera or gives an order. It ends a transmission's pan.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_end_pan(presenter: *mut IntercutPresenter) -> IntercutResult {
    guard(|| act(presenter, |screen| screen.presenter.end_pan()))
}

/// Call it after a load or a seek. The next frame is that of a viewer who has just come, and has skipped nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_forget(presenter: *mut IntercutPresenter) -> IntercutResult {
    guard(|| {
        act(presenter, |screen| {
            screen.presenter.forget();
            screen.skips = Skips::new();
        })
    })
}

/// Changes one of the viewer's comfort settings by its key, such as `shake` or `reduced_motion`. A switch is off at 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_presenter_set_comfort(
    presenter: *mut IntercutPresenter,
    key: *const c_char,
    value: f32,
) -> IntercutResult {
    guard(|| {
        IntercutPresenter::with(presenter, |screen| {
            let key = text(key, "key")?;
            screen.comfort =
                screen.comfort.with_key(key, value).ok_or_else(|| bad(format!("there is no setting {key:?}")))?;
            Ok(())
        })
    })
}
