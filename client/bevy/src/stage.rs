//! The world as cameras see it.

use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use intercut_present::{Hit, Placement, Probe, Stage, Subject, Subjects};
use intercut_sim::PlayerId;

use crate::{Actor, ActorKinds, CutsceneCamera, Cutscenes, SceneLedger, Settings, Viewing};

/// The field of view that stands in for an orthographic camera, as a scene glides from it or back.
const ORTHOGRAPHIC_FOV_DEGREES: f32 = 30.0;

/// More about a subject. Any entity whose `Name` a scene uses is one, with its feet at its origin, facing its forward.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Figure {
    pub(crate) height: f32,
    pub(crate) radius: f32,
    id: Option<u64>,
    groups: Vec<String>,
}

impl Figure {
    /// One of this height, and this radius seen from above.
    pub fn new(height: f32, radius: f32) -> Self {
        Self { height, radius, id: None, groups: Vec::new() }
    }

    /// Gives it the id by which a role is cast, which must be the same on every machine. It is otherwise `Entity::to_bits`.
    #[must_use]
    pub fn with_id(self, id: u64) -> Self {
        Self { id: Some(id), ..self }
    }

    /// Makes it answer to a group's name too.
    #[must_use]
    pub fn with_group(mut self, group: impl Into<String>) -> Self {
        self.groups.push(group.into());
        self
    }
}

pub(crate) fn id_of(entity: Entity, figure: Option<&Figure>) -> u64 {
    figure.and_then(|figure| figure.id).unwrap_or(entity.to_bits())
}

/// The ground's height and what is in a camera's way, in tiles. Its subjects are never asked for. Without one, the
/// ground is level at 0.
#[derive(Resource)]
pub struct Scenery(pub Box<dyn Stage + Send + Sync>);

struct Level;

impl Stage for Level {
    fn subjects(&self, _: &str, _: &mut Subjects) {}
}

impl Default for Scenery {
    fn default() -> Self {
        Self(Box::new(Level))
    }
}

/// The game's scenery, and the sizes of its actors.
pub(crate) struct Set<'a> {
    pub(crate) scenery: &'a dyn Stage,
    pub(crate) kinds: &'a ActorKinds,
    pub(crate) tile: f32,
}

impl Stage for Set<'_> {
    fn subjects(&self, _: &str, _: &mut Subjects) {}

    fn actor_of_kind(&self, kind: &str) -> Option<Subject> {
        let figure = &self.kinds.0.get(kind)?.figure;
        Some(Subject::new(0, [0.0; 3]).with_size(figure.height / self.tile, figure.radius / self.tile))
    }

    fn actor_of_model(&self, model: &str) -> Option<Subject> {
        self.actor_of_kind(model)
    }

    fn stoop(&self, clip: &str) -> f32 {
        self.scenery.stoop(clip)
    }

    fn ground(&self, at: [f32; 2]) -> f32 {
        self.scenery.ground(at)
    }

    fn cast(&self, probe: &Probe) -> Option<Hit> {
        self.scenery.cast(probe)
    }

    fn is_under_attack(&self, player: PlayerId) -> bool {
        self.scenery.is_under_attack(player)
    }
}

/// Notes where the subjects and the player's camera stand, as they will be drawn on this frame.
pub(crate) fn call_the_roll(
    mut cutscenes: ResMut<Cutscenes>,
    (ledger, viewing, settings): (Res<SceneLedger>, Res<Viewing>, Res<Settings>),
    candidates: Query<
        (Entity, Option<&Name>, Option<&Figure>),
        (Or<(With<Name>, With<Figure>)>, With<Transform>, Without<Actor>),
    >,
    cameras: Query<(Entity, &Camera, &Projection), With<CutsceneCamera>>,
    transforms: TransformHelper,
) {
    let (axes, Cutscenes { roster, names, own, window, .. }) = (settings.axes(), &mut *cutscenes);
    let place_of = |entity| {
        let transform = transforms.compute_global_transform(entity).ok()?.compute_transform();
        transform.translation.is_finite().then_some((transform.translation.to_array(), transform.rotation.to_array()))
    };
    let is_used = |name: &Name| {
        names.binary_search_by(|used| used.chars().cmp(name.chars().flat_map(char::to_lowercase))).is_ok()
    };
    roster.begin_frame(ledger.tick(), viewing.fraction);
    for (entity, name, figure) in
        candidates.iter().filter(|(_, name, figure)| figure.is_some() || name.is_some_and(is_used))
    {
        let Some((position, rotation)) = place_of(entity) else { continue };
        let mut subject = Subject::new(id_of(entity, figure), axes.import_point(position))
            .with_heading(axes.import_heading(rotation));
        if let Some(figure) = figure {
            subject = subject.with_size(figure.height / axes.tile(), figure.radius / axes.tile());
        }
        roster.add(name.map_or("", Name::as_str), subject);
        for group in figure.iter().flat_map(|figure| &figure.groups) {
            roster.add(group, subject);
        }
    }

    let Some((entity, camera, projection)) = cameras.iter().next() else { return };
    *window = camera.physical_viewport_size().map_or(*window, Into::into);
    let fov_degrees = match projection {
        Projection::Perspective(perspective) => perspective.fov.to_degrees(),
        _ => ORTHOGRAPHIC_FOV_DEGREES,
    };
    if let Some((position, rotation)) = place_of(entity) {
        *own = axes.import_pose(&Placement::new(position, rotation, fov_degrees), *window);
    }
}
