//! A shot's focus, as Bevy's depth of field.

use bevy::post_process::dof::{DepthOfField, DepthOfFieldMode, calculate_focal_length};
use bevy::prelude::*;

use crate::{CutsceneCamera, Cutscenes, Settings};

/// The camera's own depth of field, while a shot has taken its place.
#[derive(Component)]
pub(crate) struct OwnFocus(Option<DepthOfField>);

pub(crate) fn follow(
    mut commands: Commands,
    (cutscenes, settings): (Res<Cutscenes>, Res<Settings>),
    cameras: Query<(Entity, &Projection, Option<&DepthOfField>, Option<&OwnFocus>), With<CutsceneCamera>>,
) {
    let Some((entity, projection, current, own)) = cameras.iter().next() else { return };
    let focus = cutscenes.frame().focus().filter(|focus| settings.focus && settings.camera && focus.aperture() > 0.0);
    let (mut camera, tile) = (commands.entity(entity), settings.axes().tile());
    if let (Some(focus), Projection::Perspective(perspective)) = (focus, projection) {
        let usual = current.copied().unwrap_or(DepthOfField { mode: DepthOfFieldMode::Gaussian, ..default() });
        let aperture_f_stops = calculate_focal_length(usual.sensor_height, perspective.fov) / (focus.aperture() * tile);
        camera.insert_if_new(OwnFocus(current.copied()));
        camera.insert(DepthOfField { focal_distance: focus.distance() * tile, aperture_f_stops, ..usual });
    } else if let Some(own) = own {
        camera.remove::<(OwnFocus, DepthOfField)>();
        if let Some(own) = own.0 {
            camera.insert(own);
        }
    }
}
