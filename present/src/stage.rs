//! The game as a camera sees it.

use glam::Vec3;
use intercut_sim::{Fx, PlayerId, TICKS_PER_SECOND};

use crate::{Heading, Hit, Outline, Probe};

/// A subject that goes further than this in one tick has teleported.
pub(crate) const TELEPORT: f32 = 5.0;
/// How high the eyes and the middle of the fallen are, as a share of their height.
const LYING: f32 = 0.2;

/// A number of the simulation, for a [`Stage`]. Nothing converts back, since floats differ between machines.
pub fn float(value: Fx) -> f32 {
    value.to_bits() as f32 / Fx::ONE.to_bits() as f32
}

/// What cameras ask of a game. It answers as of the last tick, in floats, and nothing flows back.
pub trait Stage {
    /// Adds whoever goes by `name`: nobody, one, or a group.
    fn subjects(&self, name: &str, out: &mut Subjects);

    /// Whoever has this id. Scenes with roles need it. The presenter remembers one who is gone from when it last saw them,
    /// so answer for the dead too if a scene may be cast with them, or a late viewer should see them.
    fn subject(&self, id: u64) -> Option<Subject> {
        let _ = id;
        None
    }

    /// What a scene calls whoever has this id, when they take a role.
    fn label(&self, id: u64) -> Option<&str> {
        let _ = id;
        None
    }

    /// A figure of the kind that a scene gives an actor. Only its size and its head count. With none, an actor is as
    /// large as a [new](Subject::new) subject.
    fn actor_of_kind(&self, kind: &str) -> Option<Subject> {
        let _ = kind;
        None
    }

    /// The same for an actor's `model`, which comes before its kind.
    fn actor_of_model(&self, model: &str) -> Option<Subject> {
        let _ = model;
        None
    }

    /// How far a clip such as a kneel lowers someone's eyes, as a share of their height. Framings follow them down.
    fn stoop(&self, clip: &str) -> f32 {
        let _ = clip;
        0.0
    }

    /// The height of the ground at `[x, z]`.
    fn ground(&self, at: [f32; 2]) -> f32 {
        let _ = at;
        0.0
    }

    /// The first thing that stops a probe, other than the ground. Cameras use it to stay out of scenery, and to see round it.
    fn cast(&self, probe: &Probe) -> Option<Hit> {
        let _ = probe;
        None
    }

    /// The north-west and the south-east corner of the map, as `[x, z]`. A follow camera turns back at its edge.
    fn bounds(&self) -> Option<[[f32; 2]; 2]> {
        None
    }

    /// Whether a player's forces are being attacked, so that a player who is watching a scene can be warned.
    fn is_under_attack(&self, player: PlayerId) -> bool {
        let _ = player;
        false
    }

    /// Adds shapes for the editor and for rendered films to draw in place of the game's models. With none, they draw a
    /// figure for each of the scene's subjects.
    fn outline(&self, out: &mut Outline) {
        let _ = out;
    }
}

/// Someone or something that a camera can film, on the last tick and the one before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Subject {
    pub(crate) id: u64,
    pub(crate) feet: Vec3,
    pub(crate) heading: Heading,
    /// How far it moved and turned during the last tick.
    pub(crate) moved: Vec3,
    pub(crate) turned_degrees: f32,
    /// Whether it has just teleported, where `moved` does not show that.
    pub(crate) has_leapt: bool,
    pub(crate) height: f32,
    pub(crate) radius: f32,
    pub(crate) airborne: bool,
    pub(crate) is_fallen: bool,
    /// The height of its eyes and the size of its head, as shares of its height.
    pub(crate) head: [f32; 2],
}

impl Subject {
    /// A figure 1.8 high that stands still and faces north. The id must stay the same from tick to tick.
    #[inline]
    pub fn new(id: u64, feet: [f32; 3]) -> Self {
        let (heading, moved) = (Heading::default(), Vec3::ZERO);
        Self {
            id,
            feet: finite(feet),
            heading,
            moved,
            turned_degrees: 0.0,
            has_leapt: false,
            height: 1.8,
            radius: 0.3,
            airborne: false,
            is_fallen: false,
            head: [0.87, 0.25],
        }
    }

    /// Sets where it faces.
    #[must_use]
    #[inline]
    pub fn with_heading(self, heading: Heading) -> Self {
        Self { heading, ..self }
    }

    /// Sets how far it moved and turned during the last tick, so that cameras can follow it between ticks.
    #[must_use]
    #[inline]
    pub fn with_motion(self, moved: [f32; 3], turned_degrees: f32) -> Self {
        let turned_degrees = if turned_degrees.is_finite() { turned_degrees } else { 0.0 };
        Self { moved: finite(moved), turned_degrees, ..self }
    }

    /// Sets its height, and its radius seen from above.
    #[must_use]
    #[inline]
    pub fn with_size(self, height: f32, radius: f32) -> Self {
        let tame = |size: f32| if size.is_finite() { size.max(0.01) } else { 1.0 };
        Self { height: tame(height), radius: tame(radius), ..self }
    }

    /// Sets the height of its eyes and the size of its head, as shares of its height. They are otherwise 0.87 and 0.25.
    #[must_use]
    pub fn with_head(self, eyes: f32, size: f32) -> Self {
        Self { head: [eyes, size].map(|share| if share.is_nan() { 0.5 } else { share.clamp(0.01, 1.0) }), ..self }
    }

    /// Sets whether it is off the ground.
    #[must_use]
    pub fn with_airborne(self, airborne: bool) -> Self {
        Self { airborne, ..self }
    }

    /// Sets whether it lies dead, at rest, with its middle where its feet were. A shot that starts then looks down on it.
    /// A game need not answer for its dead, since a presenter remembers where it last saw them.
    #[must_use]
    pub fn with_fallen(self, is_fallen: bool) -> Self {
        Self { is_fallen, ..if is_fallen { Self { airborne: false, ..self.at_rest() } } else { self } }
    }

    pub(crate) fn at_rest(self) -> Self {
        Self { moved: Vec3::ZERO, turned_degrees: 0.0, ..self }
    }

    /// Over the ground, in tiles a second.
    pub(crate) fn velocity(&self) -> Vec3 {
        self.moved.with_y(0.0) * TICKS_PER_SECOND as f32
    }

    pub(crate) fn sized_like(self, other: &Self) -> Self {
        Self { height: other.height, radius: other.radius, head: other.head, ..self }
    }

    /// Its id.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Where its feet are.
    pub fn feet(&self) -> [f32; 3] {
        self.feet.into()
    }

    /// Where it faces.
    pub fn heading(&self) -> Heading {
        self.heading
    }

    /// Its height.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// Its radius, seen from above.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The height of its eyes and the size of its head, as shares of its height.
    pub fn head(&self) -> [f32; 2] {
        self.head
    }

    pub(crate) fn eyes(&self) -> Vec3 {
        self.feet.with_y(self.feet.y + self.height * if self.is_fallen { LYING } else { self.head[0] })
    }

    pub(crate) fn head_size(&self) -> f32 {
        self.height * self.head[1]
    }

    /// What a shot of its face must hold. Nobody knows which way the fallen lie, so of them that is much more.
    pub(crate) fn face_size(&self) -> f32 {
        if self.is_fallen { 0.45 * self.height } else { self.head_size() }
    }

    pub(crate) fn middle_height(&self) -> f32 {
        self.height * if self.is_fallen { LYING } else { 0.5 }
    }

    pub(crate) fn middle(&self) -> Vec3 {
        self.feet + Vec3::Y * self.middle_height()
    }

    /// A box that holds it: the middle of its base, half its width, and its height.
    pub(crate) fn bounds(self) -> (Vec3, f32, f32) {
        if self.is_fallen {
            (self.feet, self.height / 2.0, 2.0 * self.middle_height())
        } else {
            (self.feet, self.radius, self.height)
        }
    }

    /// The subject as it stood `fraction` of the way from the tick before to the last one.
    #[must_use]
    pub fn between_ticks(self, fraction: f32) -> Self {
        let back = fraction - 1.0;
        let turn = self.turned_degrees * back;
        let heading = if turn == 0.0 { self.heading } else { self.heading.turned(turn) };
        Self { feet: self.feet + self.moved * back, heading, ..self }
    }
}

#[inline]
fn finite(point: [f32; 3]) -> Vec3 {
    point.map(|part| if part.is_finite() { part } else { 0.0 }).into()
}

/// The answer to [`Stage::subjects`].
#[derive(Clone, Debug, Default)]
pub struct Subjects(pub(crate) Vec<Subject>);

impl Subjects {
    /// Nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a subject.
    #[inline]
    pub fn push(&mut self, subject: Subject) {
        self.0.push(subject);
    }

    /// Asks a stage afresh, and gives the first who goes by `name`.
    pub(crate) fn first(&mut self, stage: &dyn Stage, name: &str) -> Option<Subject> {
        self.0.clear();
        stage.subjects(name, self);
        self.0.first().copied()
    }

    /// The subjects, in the order in which they were added.
    pub fn as_slice(&self) -> &[Subject] {
        &self.0
    }
}
