//! Lays a scene's camera over the player's own.

use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use intercut_present::Placement;

use crate::{Cutscenes, Settings};

/// The camera that scenes take. They do so only from `PostUpdate` to the end of each frame, so the game's own systems
/// always find it as they left it.
#[derive(Component, Default)]
#[require(Transform, Projection)]
pub struct CutsceneCamera;

/// What the camera was before a scene took it on this frame.
#[derive(Component)]
pub(crate) struct Taken(Option<(Transform, Projection)>);

pub(crate) fn transform_of(placement: &Placement) -> Transform {
    Transform::from_translation(placement.position().into()).with_rotation(Quat::from_array(placement.rotation()))
}

pub(crate) fn give_back(mut cameras: Query<(&mut Taken, &mut Transform, &mut Projection)>) {
    for (mut taken, mut transform, mut projection) in &mut cameras {
        if let Some(own) = taken.0.take() {
            *transform = own.0;
            *projection = own.1;
        }
    }
}

pub(crate) fn take(
    mut commands: Commands,
    (cutscenes, settings): (Res<Cutscenes>, Res<Settings>),
    cameras: Query<(Entity, Option<&ChildOf>), With<CutsceneCamera>>,
    mut transforms: ParamSet<(TransformHelper, Query<(&mut Transform, &mut Projection)>)>,
) {
    let frame = cutscenes.frame();
    let is_gliding_back = frame.scene().is_none() && frame.pose() != cutscenes.own && cutscenes.is_presenting;
    let is_taken = settings.camera && (frame.framing().is_some() || is_gliding_back);
    let Some((entity, parent)) = cameras.iter().next().filter(|_| is_taken) else { return };
    let parent = parent.and_then(|parent| transforms.p0().compute_global_transform(parent.parent()).ok());
    let mut cameras = transforms.p1();
    let Ok((mut transform, mut projection)) = cameras.get_mut(entity) else { return };
    commands.entity(entity).insert(Taken(Some((*transform, projection.clone()))));

    let placement = settings.axes().export_pose(&frame.pose(), frame.picture());
    *transform = GlobalTransform::from(transform_of(&placement)).reparented_to(&parent.unwrap_or_default());
    let fov = placement.fov_degrees().to_radians();
    match &mut *projection {
        Projection::Perspective(perspective) => perspective.fov = fov,
        // A pan keeps the player's own angle and zoom.
        _ if frame.framing() == Some("pan") => {}
        other => *other = Projection::Perspective(PerspectiveProjection { fov, ..default() }),
    }
}
