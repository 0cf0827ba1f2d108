//! Cameras to and from Blender itself. `tests/blender/install` fetches it, and the Khronos validator.

use std::path::Path;
use std::process::Command;

use glam::{Quat, Vec3};
use intercut_tests::film::{Lens, assert_alike, tracked};
use intercut_tests::in_workspace;
use intercut_tests::process::{intercut, words};
use serde_json::{Value, from_value};
use tempfile::tempdir;

use crate::desktop::tool;

fn blender(folder: &Path, arguments: &str) -> Vec<Value> {
    let mut python = Command::new(in_workspace("target/blender/bin/python"));
    python.current_dir(folder).env("HOME", folder).arg(in_workspace("tests/blender/camera.py")).args(words(arguments));
    tool(&mut python).lines().filter_map(|row| serde_json::from_str(row).ok()).collect()
}

fn point(value: &Value) -> Vec3 {
    from_value::<[f32; 3]>(value.clone()).unwrap().into()
}

fn lens(frame: &Value) -> Lens {
    let rotation = Quat::from_array(from_value(frame["rotation"].clone()).unwrap());
    Lens { eye: point(&frame["eye"]), rotation, fov_degrees: frame["fov"].as_f64().unwrap() as f32 }
}

/// The validator's errors and warnings.
fn complaints(file: &Path) -> Vec<Value> {
    let script = "require('gltf-validator').validateBytes(new Uint8Array(fs.readFileSync(process.argv[1])))
        .then(report => console.log(JSON.stringify(report.issues.messages.filter(it => it.severity < 2))))";
    serde_json::from_str(&tool(
        Command::new("node").current_dir(in_workspace("target/blender")).args(["-e", script]).arg(file),
    ))
    .unwrap()
}

#[test]
#[ignore = "needs Blender"]
fn a_camera_from_blender_is_the_same_on_every_frame() {
    let folder = tempdir().unwrap();
    for sampling in ["smooth", "stepped"] {
        let theirs: Vec<_> = blender(folder.path(), &format!("animate shot.glb {sampling}")).iter().map(lens).collect();
        let imported = intercut(folder.path(), words("import shot.glb --out shot.toml --force --json")).ends_with(0);
        let keys = imported.event("imported")["keys"].as_u64().unwrap();
        println!("{sampling}: {keys} keys");
        assert!(keys < 72 && imported.err.is_empty(), "{imported:?}");
        // Its first frame is number 1.
        assert_alike(&tracked(folder.path(), "shot.toml --fps 24")[1..145], &theirs);
    }
}

#[test]
#[ignore = "needs Blender and Node.js"]
fn an_exported_scene_is_valid_and_opens_in_blender_with_all_in_its_place() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("scene.glb");
    for (scene, mover) in
        [("toll --scene briefing", "Runner"), ("circuit --scene trailer", "buggy"), ("showreel --scene fight", "chief")]
    {
        intercut(folder.path(), words(&format!("export {scene} --out scene.glb --force"))).ends_with(0);
        assert_eq!(complaints(&file), [Value::Null; 0], "{scene}");
        let ours = tracked(folder.path(), &format!("{scene} --fps 24"));
        let theirs = blender(folder.path(), &format!("open scene.glb {} 804", ours.len()));
        assert_alike(&theirs.iter().map(lens).collect::<Vec<_>>(), &ours);
        let frames = intercut(folder.path(), words(&format!("track {scene} --fps 24"))).ends_with(0).json();
        for (ours, theirs) in frames.iter().zip(&theirs).take(60) {
            assert!(
                point(&ours["subjects"][mover][0]["at"]).distance(point(&theirs["places"][mover])) < 0.01,
                "{scene}"
            );
        }
    }
    let mut bytes = std::fs::read(&file).unwrap();
    let end = bytes.len();
    bytes[end - 4..].copy_from_slice(&f32::NAN.to_le_bytes());
    std::fs::write(&file, bytes).unwrap();
    assert!(!complaints(&file).is_empty(), "the validator can fail");
}
