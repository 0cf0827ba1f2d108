//! The parts that need Bevy's UI, glTF, audio and post-processing, with no GPU.

use std::fs;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::post_process::dof::DepthOfField;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use intercut_bevy::{Actor, ActorKind, ActorKinds, IntercutPlugin, PlayScene, Settings};
use serde_json::json;
use tempfile::TempDir;

use crate::*;

/// A model of one joint, which each clip holds at a height of its own.
fn write_model(folder: &Path) {
    let numbers: Vec<f32> =
        [0.0, 1.0].into_iter().chain([1.0, 2.0, 3.0].into_iter().flat_map(|y| [0.0, y, 0.0, 0.0, y, 0.0])).collect();
    fs::write(folder.join("joint.bin"), numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>()).unwrap();
    let mut accessors =
        vec![json!({ "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1] })];
    let mut animations = Vec::new();
    for (index, name) in ["Idle", "Walking_A", "Curtsy"].into_iter().enumerate() {
        accessors.push(
            json!({ "bufferView": 0, "byteOffset": 8 + 24 * index, "componentType": 5126, "count": 2, "type": "VEC3" }),
        );
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
        animations
            .push(json!({ "name": name, "channels": [channel], "samplers": [{ "input": 0, "output": index + 1 }] }));
    }
    let model = json!({
        "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "joint" }],
        "buffers": [{ "uri": "joint.bin", "byteLength": 80 }], "bufferViews": [{ "buffer": 0, "byteLength": 80 }],
        "accessors": accessors, "animations": animations,
    });
    fs::write(folder.join("goblin.gltf"), model.to_string()).unwrap();
}

fn playing() -> (App, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scenes.toml"), SCENES).unwrap();
    write_model(folder.path());
    let render = RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
    let plugins = DefaultPlugins.set(assets(folder.path())).set(render);
    let mut app = App::new();
    app.add_plugins(plugins.disable::<bevy::winit::WinitPlugin>().disable::<bevy::log::LogPlugin>());
    app.add_plugins(IntercutPlugin::new("scenes.toml"));
    // With no renderer, Bevy leaves this out but still needs it.
    app.add_plugins(bevy::render::sync_world::SyncWorldPlugin);
    let goblin = ActorKind::new(1.2, 0.3).with_model("goblin.gltf").with_clip("bow", "Curtsy");
    app.world_mut().resource_mut::<ActorKinds>().insert("goblin".into(), goblin);
    let mut app = ready(app);
    let camera = app.world_mut().query_filtered::<Entity, With<CutsceneCamera>>().single(app.world()).unwrap();
    app.world_mut().entity_mut(camera).insert(Tonemapping::Reinhard);
    run_until(&mut app, |app| !app.world().resource::<Assets<Gltf>>().is_empty());
    app.world_mut().write_message(PlayScene::new("toll"));
    (app, folder)
}

/// The nodes of a kind that take up room on the screen.
fn shown<C: Component + Clone>(app: &mut App) -> Vec<C> {
    let mut nodes = app.world_mut().query::<(&C, &ComputedNode)>();
    nodes.iter(app.world()).filter(|(_, node)| !node.is_empty()).map(|(it, _)| it.clone()).collect()
}

fn says(app: &mut App, words: &str) -> bool {
    shown::<Text>(app).iter().any(|text| text.contains(words))
}

#[test]
fn an_actors_model_walks_plays_a_clip_and_idles() {
    let (mut app, _folder) = playing();
    for (time, height) in [(1.0, 2.0), (3.0, 3.0), (5.0, 1.0)] {
        run_to(&mut app, time);
        let joint = named(&mut app, "joint");
        assert!(
            (app.world().get::<GlobalTransform>(joint).unwrap().translation().y - height).abs() < 0.01,
            "at {time}"
        );
    }
    assert_eq!(all::<Actor>(&mut app).len(), 2);
}

#[test]
fn each_part_shows_until_it_is_turned_off() {
    let (mut app, _folder) = playing();
    run_to(&mut app, 0.3);
    let distance = frame(&app).focus().unwrap().distance();
    assert_eq!(all::<DepthOfField>(&mut app)[0].focal_distance, distance);
    assert_eq!(all::<Tonemapping>(&mut app), [Tonemapping::Reinhard; 2]);
    type Part = (&'static str, fn(&mut App) -> bool, fn(&mut Settings) -> &mut bool);
    let parts: [Part; 5] = [
        ("focus", |app| !all::<DepthOfField>(app).is_empty(), |it| &mut it.focus),
        ("bars", |app| shown::<BackgroundColor>(app).contains(&Color::BLACK.into()), |it| &mut it.bars),
        ("portraits", |app| !shown::<ImageNode>(app).is_empty(), |it| &mut it.portraits),
        ("lines", |app| says(app, "Fifty gold."), |it| &mut it.lines),
        ("sound", |app| !all::<PlaybackSettings>(app).is_empty(), |it| &mut it.sound),
    ];
    for (name, is_there, switch) in parts {
        assert!(is_there(&mut app), "{name} is missing");
        *switch(&mut app.world_mut().resource_mut()) = false;
        for _ in 0..5 {
            app.update();
        }
        assert!(!is_there(&mut app), "{name} stays");
    }
    run_to(&mut app, 4.5);
    assert!(says(&mut app, "Pay?") && says(&mut app, "2. Fight."));
    app.world_mut().resource_mut::<Settings>().questions = false;
    app.update();
    assert!(!says(&mut app, "Pay?") && frame(&app).question().is_some());
}
