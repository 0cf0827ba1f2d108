//! The plugin in a real app, with no window.

mod alone;
#[cfg(feature = "example")]
mod parts;
mod rollback;
#[cfg(feature = "session")]
mod session;

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use intercut_bevy::present::Frame;
use intercut_bevy::{CutsceneCamera, Cutscenes, SceneSignal};

const SCENES: &str = r#"
[scenes.toll]
length = 8
leave_view = "Grask"
actors = [{ name = "Clerk", kind = "goblin", at = [5, 0] }, { name = "Hilde", double = true }]
acts = [{ at = 0, who = "Clerk", walk = [[5, 4]], until = 2 }, { at = 2, who = "Clerk", play = "bow", until = 4 }]
shots = [{ at = 0, kind = "close_up", subject = "Grask", focus = "Grask" }]
lines = [{ at = 0, hold = 2, speaker = "Grask", text = "Fifty gold.", portrait = true }, { at = 2, speaker = "Hilde", text = "No." }]
signals = [{ at = 0.5, name = "first" }, { at = 1.5, name = "second" }]
sounds = [{ at = 0, cue = "horn" }]
ask = { at = 4, text = "Pay?", options = [{ id = "pay", text = "Pay." }, { id = "fight", text = "Fight." }], default = "fight" }
"#;
const OWN_VIEW: Transform = Transform::from_xyz(0.0, 9.0, 20.0);

#[derive(Resource, Default, Deref, DerefMut)]
struct Heard(Vec<String>);

fn assets(folder: &Path) -> AssetPlugin {
    AssetPlugin { file_path: folder.to_string_lossy().into(), ..default() }
}

fn bare_app(folder: &Path) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets(folder), TransformPlugin, bevy::input::InputPlugin));
    app
}

/// Adds the camera and the cast, at 60 frames a second.
fn ready(mut app: App) -> App {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_nanos(16_666_667))).init_resource::<Heard>();
    app.add_systems(Last, |mut signals: MessageReader<SceneSignal>, mut heard: ResMut<Heard>| {
        heard.extend(signals.read().map(|signal| signal.name().to_owned()));
    });
    app.world_mut().spawn((Camera3d::default(), CutsceneCamera, OWN_VIEW));
    app.world_mut().spawn((Name::new("grask"), Transform::from_xyz(30.0, 0.0, 0.0)));
    app.world_mut().spawn((Name::new("Hilde"), Transform::from_xyz(30.0, 0.0, -3.0), Visibility::Visible));
    app.finish();
    app.cleanup();
    app
}

fn frame(app: &App) -> Frame<'_> {
    app.world().resource::<Cutscenes>().frame()
}

fn cutscenes(app: &mut App) -> Mut<'_, Cutscenes> {
    app.world_mut().resource_mut()
}

/// Assets load on other threads, so this may take any number of frames.
#[track_caller]
fn run_until(app: &mut App, mut is_done: impl FnMut(&mut App) -> bool) {
    let began = Instant::now();
    while !is_done(app) {
        assert!(began.elapsed().as_secs() < 60, "it never came about");
        app.update();
    }
}

fn run_to(app: &mut App, seconds: f32) {
    run_until(app, |app| frame(app).time().is_some_and(|time| time.as_secs_f32() >= seconds));
}

fn all<C: Component + Clone>(app: &mut App) -> Vec<C> {
    app.world_mut().query::<&C>().iter(app.world()).cloned().collect()
}

fn named(app: &mut App, name: &str) -> Entity {
    app.world_mut().query::<(Entity, &Name)>().iter(app.world()).find(|it| it.1.as_str() == name).unwrap().0
}

/// Where the camera was drawn from.
fn eye(app: &mut App) -> Vec3 {
    app.world_mut()
        .query_filtered::<&GlobalTransform, With<CutsceneCamera>>()
        .single(app.world())
        .unwrap()
        .translation()
}
