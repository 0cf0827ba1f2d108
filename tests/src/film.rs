//! Compares two cameras frame by frame.

use std::path::Path;

use glam::{Mat3, Quat, Vec3};
use serde_json::Value;

use crate::process::{intercut, words};

/// A camera on one frame, as glTF has it.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// Where it is.
    pub eye: Vec3,
    /// Unturned, it looks along -Z.
    pub rotation: Quat,
    /// Its vertical angle.
    pub fov_degrees: f32,
}

/// What `intercut track` gives for these arguments.
pub fn tracked(folder: &Path, arguments: &str) -> Vec<Lens> {
    let lens = |frame: &Value| {
        let [eye, target] =
            ["eye", "target"].map(|key| Vec3::from(serde_json::from_value::<[f32; 3]>(frame[key].clone()).unwrap()));
        let [fov_degrees, roll] = ["fov", "roll"].map(|key| frame[key].as_f64().unwrap() as f32);
        let backward = (eye - target).normalize();
        let right = Vec3::Y.cross(backward).normalize_or(Vec3::X);
        let level = Quat::from_mat3(&Mat3::from_cols(right, backward.cross(right), backward));
        Lens { eye, rotation: level * Quat::from_rotation_z(-roll.to_radians()), fov_degrees }
    };
    intercut(folder, words(&format!("track {arguments}"))).ends_with(0).json().iter().map(lens).collect()
}

/// They must be within 0.01 tiles and 0.1 degrees on every frame. It prints how near they are.
#[track_caller]
pub fn assert_alike(found: &[Lens], expected: &[Lens]) {
    assert_eq!(found.len(), expected.len());
    let mut worst = [0.0f32; 2];
    for (frame, (a, b)) in found.iter().zip(expected).enumerate() {
        let turn = 2.0 * (a.rotation.inverse() * b.rotation).xyz().length().min(1.0).asin().to_degrees();
        let (tiles, degrees) = (a.eye.distance(b.eye), turn.max((a.fov_degrees - b.fov_degrees).abs()));
        assert!(
            tiles <= 0.01 && degrees <= 0.1,
            "on frame {frame}, {a:?} is {tiles} tiles and {degrees} degrees from {b:?}"
        );
        worst = [worst[0].max(tiles), worst[1].max(degrees)];
    }
    println!("{} frames, at worst {:.4} tiles and {:.3} degrees apart", found.len(), worst[0], worst[1]);
}
