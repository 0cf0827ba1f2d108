//! Cameras to and from glTF, with files that are made here. `screen/blender.rs` has those of Blender itself.

use std::fs;
use std::path::Path;

use glam::{Quat, Vec3};
use intercut_tests::assert_says;
use intercut_tests::film::{Lens, assert_alike, tracked};
use intercut_tests::gltf::Dummy;
use intercut_tests::process::{Ended, intercut, words};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::skirmish::map_text;

/// A camera on a crane. The crane is node 0, and the camera node 1.
fn rig() -> Dummy {
    let json = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "bufferViews": [], "accessors": [], "animations": [],
        "nodes": [{ "name": "Crane", "translation": [20, 0, 20], "scale": [2, 2, 2], "children": [1] }, { "name": "Cam", "camera": 0, "translation": [0, 2, 4] }],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 0.6, "znear": 0.1 } }],
    });
    Dummy { json, bytes: vec![0; 4] }
}

fn animate<const N: usize>(
    file: &mut Dummy,
    name: &str,
    target: Value,
    interpolation: &str,
    times: &[f32],
    values: &[[f32; N]],
) {
    let input = file.add_floats(&times.iter().map(|time| [*time]).collect::<Vec<_>>(), "SCALAR");
    let output = file.add_floats(values, ["SCALAR", "", "VEC3", "VEC4"][N - 1]);
    let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
    let animation = json!({ "name": name, "samplers": [sampler], "channels": [{ "sampler": 0, "target": target }] });
    file.json["animations"].as_array_mut().unwrap().push(animation);
}

fn import(folder: &Path, mut file: Dummy, flags: &str) -> Ended {
    file.json["buffers"] = json!([{ "byteLength": file.bytes.len() }]);
    fs::write(folder.join("shot.glb"), file.glb()).unwrap();
    intercut(folder, words(&format!("import shot.glb --out shot.toml --force --json {flags}"))).end()
}

/// Imports it, compares every frame with `truth`, and gives the number of keys.
fn keys_for(file: Dummy, truth: impl Fn(f32) -> Lens) -> u64 {
    let folder = tempdir().unwrap();
    let ended = import(folder.path(), file, "");
    assert_eq!((ended.code, &ended.err[..]), (Some(0), ""));
    let frames = tracked(folder.path(), "shot.toml --fps 60");
    assert!(frames.len() > 240);
    let expected: Vec<_> = (0..frames.len()).map(|frame| truth((frame as f32 / 60.0).min(4.0))).collect();
    assert_alike(&frames, &expected);
    ended.event("imported")["keys"].as_u64().unwrap()
}

fn on_the_crane(turn: Quat, offset: Vec3, fov: f32) -> Lens {
    Lens { eye: Vec3::new(20.0, 0.0, 20.0) + turn * (2.0 * offset), rotation: turn, fov_degrees: fov.to_degrees() }
}

#[test]
fn each_interpolation_a_parent_and_a_lens_import_truly_and_with_few_keys() {
    let (moved, level) = (json!({ "node": 1, "path": "translation" }), Quat::IDENTITY);
    let [a, b, c] = [Vec3::new(0.0, 2.0, 4.0), Vec3::new(5.0, 3.0, 4.0), Vec3::new(5.0, 1.0, -3.0)];
    let mut corner = rig();
    animate(&mut corner, "A", moved.clone(), "LINEAR", &[0.0, 1.0, 4.0], &[a, b, c].map(<[f32; 3]>::from));
    let along = |time: f32| if time < 1.0 { a.lerp(b, time) } else { b.lerp(c, (time - 1.0) / 3.0) };
    assert_eq!(keys_for(corner, |time| on_the_crane(level, along(time), 0.6)), 3);

    let mut eased = rig();
    animate(
        &mut eased,
        "A",
        moved.clone(),
        "CUBICSPLINE",
        &[0.0, 4.0],
        &[Vec3::ZERO, a, Vec3::ZERO, Vec3::ZERO, b, Vec3::ZERO].map(<[f32; 3]>::from),
    );
    let smooth = |share: f32| share * share * (3.0 - 2.0 * share);
    assert_eq!(keys_for(eased, |time| on_the_crane(level, a.lerp(b, smooth(time / 4.0)), 0.6)), 2);

    let mut stepped = rig();
    animate(&mut stepped, "A", moved, "STEP", &[0.0, 25.0 / 60.0, 4.0], &[a, b, c].map(<[f32; 3]>::from));
    let step = |time: f32| [a, b, c][usize::from(time >= 25.0 / 60.0) + usize::from(time >= 4.0)];
    assert_eq!(keys_for(stepped, |time| on_the_crane(level, step(time), 0.6)), 3);

    let (mut swung, end) = (rig(), Quat::from_rotation_y(2.5) * Quat::from_rotation_z(0.4));
    animate(
        &mut swung,
        "A",
        json!({ "node": 0, "path": "rotation" }),
        "LINEAR",
        &[0.0, 4.0],
        &[level, end].map(<[f32; 4]>::from),
    );
    let lens = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": "/cameras/0/perspective/yfov" } } });
    animate(&mut swung, "A", lens, "LINEAR", &[0.0, 4.0], &[[0.6], [0.3]]);
    let keys = keys_for(swung, |time| on_the_crane(level.slerp(end, time / 4.0), a, 0.6 - 0.3 * time / 4.0));
    assert!((5..30).contains(&keys), "{keys}");
}

#[test]
fn a_file_that_will_not_do_says_why_and_what_to_do() {
    let folder = tempdir().unwrap();
    let fails = |file: Dummy, flags: &str, says: &[&str]| {
        let ended = import(folder.path(), file, flags);
        assert!(ended.code == Some(2) && !folder.path().join("shot.toml").exists(), "{ended:?}");
        assert_says(ended.err, says);
    };
    let changed = |pointer: &str, value: Value| {
        let mut file = rig();
        animate(
            &mut file,
            "Walk",
            json!({ "node": 1, "path": "translation" }),
            "LINEAR",
            &[0.0, 1.0],
            &[[0.0, 1.0, 0.0], [1.0; 3]],
        );
        *file.json.pointer_mut(pointer).unwrap() = value;
        file
    };
    let two_cameras = || changed("/nodes/0", json!({ "name": "Crane", "camera": 0, "children": [1] }));
    let two_takes = || {
        let mut file = changed("/nodes/1/name", "Cam".into());
        animate(
            &mut file,
            "Run",
            json!({ "node": 1, "path": "translation" }),
            "LINEAR",
            &[0.0, 2.0],
            &[[0.0, 1.0, 0.0], [1.0; 3]],
        );
        file
    };
    fails(Dummy::fighter(), "", &["no camera", "tick Cameras"]);
    fails(two_cameras(), "", &["2 cameras", "--camera", "`Crane`, `Cam`"]);
    fails(two_cameras(), "--camera Kam", &["Did you mean `Cam`?"]);
    fails(two_takes(), "", &["--scene", "`Walk`, `Run`"]);
    fails(changed("/bufferViews/1/byteLength", 9999.into()), "", &["keyframes are damaged", "Export it again"]);
    fails(changed("/nodes/0/scale", json!([0, 0, 0])), "", &["scaled to nothing"]);
    fails(
        changed(
            "/cameras/0",
            json!({ "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 1, "znear": 0, "zfar": 9 } }),
        ),
        "",
        &["orthographic"],
    );
    fs::write(folder.path().join("cut.glb"), &Dummy::fighter().glb()[..500]).unwrap();
    assert_says(
        intercut(folder.path(), words("import cut.glb --out shot.toml")).ends_with(2).err,
        &["damaged", "Export it again"],
    );

    assert_eq!(import(folder.path(), two_cameras(), "--camera cam").event("imported")["camera"], "Cam");
    assert_eq!(import(folder.path(), two_takes(), "--scene run --time 0.5").event("imported")["length"], 1.55);
    assert_says(
        import(folder.path(), changed("/nodes/0/translation", json!([0, -5, 0])), "").err,
        &["above the ground"],
    );
    assert_says(intercut(folder.path(), words("import shot.glb --out cut.glb")).ends_with(2).err, &["--force"]);
}

#[test]
fn an_exported_scene_has_its_ground_and_its_subjects_and_its_camera_comes_back() {
    let folder = tempdir().unwrap();
    let run = |line: &str| intercut(folder.path(), words(line)).ends_with(0);
    run("export toll --scene briefing --out a.glb");
    let bytes = fs::read(folder.path().join("a.glb")).unwrap();
    let file: Value = serde_json::Deserializer::from_slice(&bytes[20..]).into_iter().next().unwrap().unwrap();
    let node = |name: &str| file["nodes"].as_array().unwrap().iter().position(|it| it["name"] == name).unwrap();
    let moves = |name: &str| {
        file["animations"][0]["channels"].as_array().unwrap().iter().any(|it| it["target"]["node"] == node(name))
    };
    assert_eq!(["Camera", "Runner", "Ground", "Scenery", "Grask"].map(moves), [true, true, false, false, false]);
    run("import a.glb --out a.toml");
    let filmed = tracked(folder.path(), "toll --scene briefing --fps 24");
    assert_alike(&tracked(folder.path(), "a.toml --fps 24")[..filmed.len()], &filmed);
}

#[test]
fn each_ease_goes_its_own_way_to_the_next_key() {
    let folder = tempdir().unwrap();
    for (ease, share) in [("linear", 0.25), ("in", 0.0625), ("out", 0.4375), ("in_out", 0.15625), ("hold", 0.0)] {
        let key = |at: u32, x: u32, z: u32| format!("at = {at}, eye = [{x}, 2, {z}], target = [0, 0, 0]");
        let keys =
            format!("{{ {}, ease = '{ease}' }}, {{ {} }}, {{ {} }}", key(0, 10, 9), key(4, 26, 9), key(5, 26, 30));
        fs::write(
            folder.path().join("a.toml"),
            map_text(&format!("scenes.s = {{ length = 6, shots = [{{ at = 0, kind = 'path', keys = [{keys}] }}] }}")),
        )
        .unwrap();
        let frames = tracked(folder.path(), "a.toml --fps 1");
        assert!(
            frames[1].eye.distance(Vec3::new(10.0 + 16.0 * share, 2.0, 9.0)) < 1e-4 && frames[4].eye.x == 26.0,
            "{ease}: {frames:?}"
        );
    }
}
