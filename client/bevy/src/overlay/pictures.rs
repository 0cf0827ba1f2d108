//! Bars, fades, stills and portraits.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Exposure, RenderTarget};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use intercut_present::{Picture, Portrait};

use super::layout::{Part, show};
use crate::camera::transform_of;
use crate::{CutsceneCamera, Cutscenes, Settings};

const PORTRAIT_PIXELS: u32 = 256;

/// The camera that films a speaker for their portrait, which is spawned when it is first needed. It takes the tonemapping,
/// the exposure and the layers of the [`CutsceneCamera`]. Add anything else that it should have, such as a skybox.
#[derive(Component)]
pub struct PortraitCamera(Handle<Image>);

pub(super) fn bars(
    cutscenes: Res<Cutscenes>,
    settings: Res<Settings>,
    mut parts: Query<(&Part, &mut Node, &mut BackgroundColor)>,
) {
    let frame = cutscenes.frame();
    for (part, mut node, mut colour) in &mut parts {
        match part {
            Part::Bar => {
                show(&mut node, settings.bars && frame.bars() > 0.0);
                let height = percent(100.0 * frame.bars() / frame.picture().window()[1].max(1) as f32);
                node.map_unchanged(|node| &mut node.height).set_if_neq(height);
            }
            Part::Fade => {
                show(&mut node, settings.bars && frame.fade().is_some());
                if let Some(fade) = frame.fade() {
                    let [red, green, blue] = fade.colour();
                    colour.0 = Color::srgb_u8(red, green, blue).with_alpha(fade.opacity());
                }
            }
            _ => {}
        }
    }
}

pub(super) fn files(
    mut commands: Commands,
    (cutscenes, settings, server): (Res<Cutscenes>, Res<Settings>, Res<AssetServer>),
    mut images: ResMut<Assets<Image>>,
    mut parts: Query<(&Part, &mut Node, &mut ImageNode)>,
    mut cameras: Query<(&PortraitCamera, &mut Camera, &mut Transform, &mut Projection)>,
    main_cameras: Query<Entity, With<CutsceneCamera>>,
) {
    let frame = cutscenes.frame();
    let portrait = frame.portrait().filter(|_| settings.portraits && settings.lines);
    let mut filmed = None;
    match (portrait, cameras.single_mut()) {
        (Some(Portrait::Camera(pose)), Ok((target, mut camera, mut transform, mut projection))) => {
            let placement = settings.axes().export_pose(&pose, Picture::whole([PORTRAIT_PIXELS; 2]));
            camera.is_active = true;
            *transform = transform_of(&placement);
            *projection = PerspectiveProjection { fov: placement.fov_degrees().to_radians(), ..default() }.into();
            filmed = Some(target.0.clone());
        }
        (Some(Portrait::Camera(_)), Err(_)) => {
            let format = Image::default().texture_descriptor.format;
            let image = images.add(Image::new_target_texture(PORTRAIT_PIXELS, PORTRAIT_PIXELS, format, None));
            let camera = Camera { order: -1, is_active: false, ..default() };
            let target = RenderTarget::Image(image.clone().into());
            let spawned = commands.spawn((Camera3d::default(), camera, target, PortraitCamera(image))).id();
            if let Some(main) = main_cameras.iter().next() {
                commands.entity(main).clone_components::<(Tonemapping, Exposure, RenderLayers)>(spawned);
            }
        }
        (_, Ok((_, mut camera, ..))) if camera.is_active => camera.is_active = false,
        _ => {}
    }

    for (part, mut node, mut picture) in &mut parts {
        let file = match (part, portrait) {
            (Part::Portrait, Some(Portrait::File(file))) => Some(file),
            (Part::Slide, _) => frame.slide().map(|slide| slide.file()).filter(|_| settings.bars),
            _ => None,
        };
        let is_held = |file: &str| picture.image.path().is_some_and(|path| path.path() == file);
        let wanted = match file {
            Some(file) if is_held(file) => Some(picture.image.clone()),
            Some(file) => Some(server.load(file.to_owned())),
            None => filmed.clone().filter(|_| *part == Part::Portrait),
        };
        // A file that is missing or damaged leaves no gap. Bevy has logged it.
        show(&mut node, wanted.as_ref().is_some_and(|image| images.contains(image)));
        if let Some(image) = wanted.filter(|image| *image != picture.image) {
            picture.image = image;
        }
    }
}
