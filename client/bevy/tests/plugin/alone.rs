use std::fs;

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use intercut_bevy::present::{InputClass, Stage, Subjects};
use intercut_bevy::sim::{Change, PlayOptions};
use intercut_bevy::{
    Actor, Figure, IntercutPlugin, LeaveView, Performing, PlayScene, SceneChange, Scenery, Script, Settings, allows,
};
use tempfile::TempDir;

use crate::*;

fn playing(scenes: &str) -> (App, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scenes.toml"), scenes).unwrap();
    let mut app = bare_app(folder.path());
    app.add_plugins(IntercutPlugin::new("scenes.toml"));
    let mut app = ready(app);
    app.world_mut().write_message(PlayScene::new("no such scene"));
    app.world_mut().write_message(PlayScene::new("toll"));
    (app, folder)
}

fn tap(app: &mut App, key_code: KeyCode) {
    for state in [ButtonState::Pressed, ButtonState::Released] {
        let input = KeyboardInput {
            key_code,
            logical_key: Key::Dead(None),
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        };
        app.world_mut().write_message(input);
    }
    app.update();
}

#[test]
fn a_scene_takes_the_camera_and_the_input_and_a_skip_gives_both_back_at_once() {
    let (mut app, _folder) = playing(SCENES);
    let note =
        |mut heard: ResMut<Heard>, mut changes: MessageReader<SceneChange>, mut views: MessageReader<LeaveView>| {
            heard.extend(views.read().map(|view| view.x.to_string()));
            heard.extend(
                changes
                    .read()
                    .filter_map(|it| if let Change::Answered(it) = &it.0 { Some(it.option().into()) } else { None }),
            );
        };
    app.add_systems(Last, note);
    app.add_systems(Update, |camera: Single<&Transform, With<CutsceneCamera>>| assert_eq!(**camera, OWN_VIEW));
    let is_free =
        |app: &mut App| app.world_mut().run_system_cached(|it: Res<Cutscenes>| allows(InputClass::Orders)(it)).unwrap();
    run_to(&mut app, 1.0);
    assert!(eye(&mut app).distance(Vec3::new(30.0, 1.5, 0.0)) < 4.0 && !is_free(&mut app));
    let (hilde, grask) = (named(&mut app, "Hilde"), named(&mut app, "grask"));
    assert_eq!(app.world().get(hilde), Some(&Visibility::Hidden));
    assert!(app.world().get::<Performing>(grask).unwrap().talk > 0.0);
    let mut actors = app.world_mut().query::<(&Actor, &GlobalTransform)>();
    let clerk = actors.iter(app.world()).find(|it| it.0.kind == "goblin").unwrap().1;
    assert!(clerk.translation().distance(Vec3::new(5.0, 0.0, 2.0)) < 0.2 && clerk.forward().z > 0.99);

    tap(&mut app, KeyCode::Escape);
    assert!(eye(&mut app) == OWN_VIEW.translation && is_free(&mut app));
    assert_eq!(app.world().get(hilde), Some(&Visibility::Visible));
    assert!(all::<Actor>(&mut app).is_empty() && all::<Performing>(&mut app).is_empty());
    tap(&mut app, KeyCode::Digit1);
    run_until(&mut app, |app| frame(app).question().is_none());
    assert_eq!(**app.world().resource::<Heard>(), ["first", "30", "pay"]);
}

#[test]
fn the_camera_the_actors_and_the_keys_can_be_left_to_the_game() {
    let (mut app, _folder) = playing(SCENES);
    let mut settings = app.world_mut().resource_mut::<Settings>();
    (settings.camera, settings.actors, settings.keys) = (false, false, false);
    run_to(&mut app, 1.0);
    tap(&mut app, KeyCode::Escape);
    assert!(frame(&app).is_locked() && eye(&mut app) == OWN_VIEW.translation && all::<Actor>(&mut app).is_empty());
    app.world_mut().resource_mut::<Settings>().keys = true;
    tap(&mut app, KeyCode::Space);
    assert_eq!(frame(&app).line().unwrap().text(), "No.");
}

#[test]
fn a_changed_file_shows_in_mid_scene_and_a_broken_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let scene = |text| format!("length = 3000\nlines = [{{ at = 0, hold = 3000, text = '{text}' }}]");
    fs::create_dir(folder.path().join("story")).unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join("story").join(name), text).unwrap();
    write("all.toml", "scenes.toll.file = 'toll.toml'\ntranslations.de = 'de.po'");
    write("toll.toml", &scene("Before"));
    write("de.po", "msgid \"After\"\nmsgstr \"Danach\"\n");
    let mut app = bare_app(folder.path());
    app.add_plugins(IntercutPlugin::new("story/all.toml"));
    let mut app = ready(app);
    app.world_mut().write_message(PlayScene::new("toll"));
    let says = |text| move |app: &mut App| frame(app).line().is_some_and(|line| line.text() == text);
    run_until(&mut app, says("Before"));
    let (server, script) = (app.world().resource::<AssetServer>().clone(), app.world().resource::<Script>().0.clone());
    // With Bevy's watcher, a change to a file that the asset names is enough.
    let change = |text: &str| {
        write("toll.toml", text);
        if !cfg!(feature = "example") {
            server.reload("story/all.toml");
        }
    };
    change(&scene("After"));
    run_until(&mut app, says("After"));
    change("length = 'long'");
    run_until(&mut app, |_| server.load_state(&script).is_failed());
    assert!(format!("{:?}", server.load_state(&script)).contains("toll.toml:1"));
    app.world_mut().resource_mut::<Settings>().language = Some("de".into());
    run_until(&mut app, says("Danach"));
}

#[test]
fn a_despawned_subject_a_nan_and_no_camera_leave_a_sane_picture() {
    struct Broken;
    impl Stage for Broken {
        fn subjects(&self, _: &str, _: &mut Subjects) {}
        fn ground(&self, _: [f32; 2]) -> f32 {
            f32::NAN
        }
    }
    let (mut app, _folder) = playing(SCENES);
    app.insert_resource(Scenery(Box::new(Broken)));
    run_to(&mut app, 0.5);
    let (hilde, grask) = (named(&mut app, "Hilde"), named(&mut app, "grask"));
    app.world_mut().get_mut::<Transform>(grask).unwrap().translation.x = f32::NAN;
    run_to(&mut app, 1.0);
    assert!(eye(&mut app).distance(Vec3::new(30.0, 1.0, 0.0)) < 5.0);
    assert!(app.world_mut().despawn(grask) && app.world_mut().despawn(hilde));
    run_to(&mut app, 2.0);
    assert!(eye(&mut app).distance(Vec3::new(30.0, 1.0, 0.0)) < 5.0);
    let camera = app.world_mut().query_filtered::<Entity, With<CutsceneCamera>>().single(app.world()).unwrap();
    app.world_mut().despawn(camera);
    run_to(&mut app, 3.0);
}

#[test]
fn a_role_is_cast_by_id_in_a_world_of_larger_tiles_and_an_orthographic_camera_comes_back() {
    let scene = "[scenes.seen]\nlength = 1\nroles = ['who']\nlines = [{ at = 0, speaker = 'who', text = 'Here.' }]\n\
        shots = [{ at = 0, kind = 'group', subjects = ['who', 'guards'] }]";
    let (mut app, _folder) = playing(scene);
    app.world_mut().resource_mut::<Settings>().tile = 100.0;
    let figure = Figure::new(180.0, 30.0);
    app.world_mut().spawn((Name::new("Scout"), figure.clone().with_id(7), Transform::from_xyz(5000.0, 0.0, 0.0)));
    app.world_mut().spawn((figure.with_group("guards"), Transform::from_xyz(5400.0, 0.0, 0.0)));
    let mut projections = app.world_mut().query::<&mut Projection>();
    *projections.single_mut(app.world_mut()).unwrap() = OrthographicProjection::default_3d().into();
    app.world_mut().write_message(PlayScene::new("seen").with_options(PlayOptions::new().with_cast("who", 7)));
    run_to(&mut app, 0.2);
    assert_eq!(frame(&app).line().unwrap().speaker_label(), Some("Scout"));
    assert!((frame(&app).pose().target()[0] - 52.0).abs() < 0.5);
    assert!(eye(&mut app).distance(Vec3::from(frame(&app).pose().eye()) * 100.0) < 0.1);
    assert!(matches!(all(&mut app)[..], [Projection::Perspective(_)]));
    run_until(&mut app, |app| eye(app) == OWN_VIEW.translation);
    assert!(matches!(all(&mut app)[..], [Projection::Orthographic(_)]));
}
