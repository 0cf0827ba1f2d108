//! Prints what the camera and the messages are on each frame of `parity.toml`, which is in the folder that is given.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use intercut_bevy::{ActorKind, ActorKinds, CutsceneCamera, Cutscenes, Figure, IntercutPlugin, PlayScene, SceneSignal};
use serde_json::json;

fn main() {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: std::env::args().nth(1).unwrap(), ..default() };
    app.add_plugins((MinimalPlugins, assets, TransformPlugin, IntercutPlugin::new("parity.toml")))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(25)))
        .add_systems(Last, print);
    let world = app.world_mut();
    world.resource_mut::<ActorKinds>().insert("archer".into(), ActorKind::new(1.7, 0.36));
    for (name, x, z, heading, height) in [("Hilde", 14.0, 16.0, 90f32, 1.4), ("Orm", 17.0, 15.0, 250.0, 1.7)] {
        let place = Transform::from_xyz(x, 0.0, z).with_rotation(Quat::from_rotation_y(-heading.to_radians()));
        world.spawn((Name::new(name), Figure::new(height, 0.36), place));
    }
    // The camera's parent must make no difference.
    let parent = Transform::from_xyz(3.0, 9.0, 4.0).with_rotation(Quat::from_rotation_y(1.0));
    world.spawn((parent, children![(Camera3d::default(), CutsceneCamera)]));
    world.write_message(PlayScene::new("all"));
    app.run();
}

fn print(
    cutscenes: Res<Cutscenes>,
    camera: Single<(&GlobalTransform, &Projection), With<CutsceneCamera>>,
    mut signals: MessageReader<SceneSignal>,
    mut exit: MessageWriter<AppExit>,
    mut has_begun: Local<bool>,
) {
    let (frame, (camera, Projection::Perspective(lens))) = (cutscenes.frame(), *camera) else { panic!() };
    let Some(time) = frame.time() else {
        exit.write_batch(has_begun.then_some(AppExit::Success));
        return;
    };
    *has_begun = true;
    let signals: Vec<_> =
        signals.read().map(|it| json!({ "name": it.name(), "at": it.place(), "data": it.data() })).collect();
    let row = json!({
        "t": time.as_secs_f64(), "eye": camera.translation().to_array(), "rotation": camera.rotation().to_array(),
        "fov": lens.fov.to_degrees(), "line": frame.line().map(|line| line.text()), "signals": signals,
    });
    println!("{row}");
}
