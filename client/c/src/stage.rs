//! The game as cameras see it, through its callbacks.

use std::cell::RefCell;
use std::ffi::{c_char, c_void};

use intercut_present::{Axes, Heading, Hit, Probe, Stage, Subject, Subjects};
use intercut_sim::PlayerId;

use crate::boundary::{Texts, Versioned, optional_text};

/// A callback that never says no is asked for no more members of a group than this.
const MAX_GROUP: u32 = 65_536;

/// Someone or something that a camera can film, as of the last tick and in the engine's axes and units. A callback gets
/// it filled in for a figure 1.8 tiles high. One with a number that is not finite counts as absent.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutSubject {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// It must stay the same from tick to tick.
    pub id: u64,
    /// Where its feet are.
    pub position: [f32; 3],
    /// A quaternion, with w last. With none, it faces north.
    pub rotation: [f32; 4],
    /// How far it went during the last tick, so that cameras can follow it between ticks.
    pub moved: [f32; 3],
    /// How far it turned to its right during the last tick.
    pub turned_degrees: f32,
    /// Its height.
    pub height: f32,
    /// Its radius, seen from above.
    pub radius: f32,
    /// Whether it is off the ground.
    pub is_airborne: u8,
    /// Whether it lies dead.
    pub is_fallen: u8,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutSubject {}

/// A ray, or a sphere that moves along one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutProbe {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// Where it starts.
    pub from: [f32; 3],
    /// Where it ends, which may be where it starts.
    pub to: [f32; 3],
    /// It is 0 for a ray.
    pub radius: f32,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutProbe {}

/// What cameras ask of the game. Any callback may be null. None may unwind, and each returns 0 for nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutStage {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// It is passed to each.
    pub user: *mut c_void,
    /// Whoever goes by a name. For a group, it is asked with each index until it has no more.
    pub subject_named: Option<
        unsafe extern "C" fn(user: *mut c_void, name: *const c_char, index: u32, out: *mut IntercutSubject) -> u8,
    >,
    /// Whoever has an id. Scenes with roles need it.
    pub subject_with_id: Option<unsafe extern "C" fn(user: *mut c_void, id: u64, out: *mut IntercutSubject) -> u8>,
    /// What a scene calls them in a role. The text must last until the presenter's call returns.
    pub label: Option<unsafe extern "C" fn(user: *mut c_void, id: u64) -> *const c_char>,
    /// The height and the radius of an actor of this kind or model.
    pub actor_of_kind:
        Option<unsafe extern "C" fn(user: *mut c_void, kind: *const c_char, out: *mut IntercutSubject) -> u8>,
    /// The height of the ground at a point of three floats. It is otherwise 0.
    pub ground: Option<unsafe extern "C" fn(user: *mut c_void, point: *const f32) -> f32>,
    /// How far a probe goes before scenery stops it. Neither the ground nor a figure is scenery.
    pub cast: Option<unsafe extern "C" fn(user: *mut c_void, probe: *const IntercutProbe, distance: *mut f32) -> u8>,
    /// Whether to warn a seat that is watching a scene.
    pub is_under_attack: Option<unsafe extern "C" fn(user: *mut c_void, seat: i32) -> u8>,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutStage {}

pub(crate) struct Callbacks<'a> {
    stage: IntercutStage,
    axes: Axes,
    names: &'a RefCell<Texts>,
}

impl<'a> Callbacks<'a> {
    /// # Safety
    ///
    /// Each function in `stage` must be callable as the header says, for as long as this lives. Every call below rests on that.
    pub(crate) unsafe fn new(stage: IntercutStage, axes: Axes, names: &'a RefCell<Texts>) -> Self {
        Self { stage, axes, names }
    }

    fn name(&self, name: &str) -> *const c_char {
        let mut names = self.names.borrow_mut();
        names.clear();
        names.add(name)
    }

    /// The outer option is the callback's answer, and the inner is whether that can be filmed.
    fn ask(&self, callback: impl FnOnce(*mut IntercutSubject) -> u8) -> Option<Option<Subject>> {
        let (tile, usual) = (self.axes.tile(), Subject::new(0, [0.0; 3]));
        let mut it = IntercutSubject {
            size: size_of::<IntercutSubject>() as u32,
            rotation: self.axes.export_heading(Heading::default()),
            height: usual.height() * tile,
            radius: usual.radius() * tile,
            ..IntercutSubject::zeroed()
        };
        if callback(&mut it) == 0 {
            return None;
        }
        let others = [it.turned_degrees, it.height, it.radius];
        let is_finite = it.position.iter().chain(&it.rotation).chain(&it.moved).chain(&others).all(|it| it.is_finite());
        let subject = Subject::new(it.id, self.axes.import_point(it.position))
            .with_heading(self.axes.import_heading(it.rotation))
            .with_motion(self.axes.import_point(it.moved), it.turned_degrees)
            .with_size(it.height / tile, it.radius / tile)
            .with_airborne(it.is_airborne != 0)
            .with_fallen(it.is_fallen != 0);
        Some(is_finite.then_some(subject))
    }
}

impl Stage for Callbacks<'_> {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        let Some(callback) = self.stage.subject_named else { return };
        let name = self.name(name);
        // SAFETY: see `new`.
        let members =
            (0..MAX_GROUP).map_while(|index| self.ask(|out| unsafe { callback(self.stage.user, name, index, out) }));
        for subject in members.flatten() {
            out.push(subject);
        }
    }

    fn subject(&self, id: u64) -> Option<Subject> {
        let callback = self.stage.subject_with_id?;
        self.ask(|out| {
            // SAFETY: `out` is ours, and for the callback see `new`.
            unsafe {
                (*out).id = id;
                callback(self.stage.user, id, out)
            }
        })?
    }

    fn label(&self, id: u64) -> Option<&str> {
        // SAFETY: see `new`. The header asks for a text that outlasts this.
        unsafe { optional_text(self.stage.label?(self.stage.user, id), "label") }.ok()?
    }

    fn actor_of_kind(&self, kind: &str) -> Option<Subject> {
        let callback = self.stage.actor_of_kind?;
        // SAFETY: see `new`.
        self.ask(|out| unsafe { callback(self.stage.user, self.name(kind), out) })?
    }

    fn actor_of_model(&self, model: &str) -> Option<Subject> {
        self.actor_of_kind(model)
    }

    fn ground(&self, [x, z]: [f32; 2]) -> f32 {
        let point = self.axes.export_point([x, 0.0, z]);
        // SAFETY: see `new`.
        let height = self.stage.ground.map(|callback| unsafe { callback(self.stage.user, point.as_ptr()) });
        height.filter(|height| height.is_finite()).map_or(0.0, |height| height / self.axes.tile())
    }

    fn cast(&self, probe: &Probe) -> Option<Hit> {
        let probe = IntercutProbe {
            size: size_of::<IntercutProbe>() as u32,
            from: self.axes.export_point(probe.from()),
            to: self.axes.export_point(probe.to()),
            radius: probe.radius() * self.axes.tile(),
        };
        let mut distance = 0.0;
        // SAFETY: see `new`.
        let is_stopped = unsafe { self.stage.cast?(self.stage.user, &probe, &mut distance) } != 0;
        (is_stopped && distance.is_finite()).then(|| Hit::at(distance.max(0.0) / self.axes.tile()))
    }

    fn is_under_attack(&self, player: PlayerId) -> bool {
        // SAFETY: see `new`.
        self.stage
            .is_under_attack
            .is_some_and(|callback| unsafe { callback(self.stage.user, player.index() as i32) } != 0)
    }
}
