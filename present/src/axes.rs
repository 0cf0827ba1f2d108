//! Between Intercut's axes and an engine's.

use glam::{Mat3, Quat, Vec3, Vec4};

use crate::{Heading, Picture, Pose};

/// A camera that looks at no ground this near has its target this many tiles ahead.
const FURTHEST_GROUND: f32 = 1000.0;
const TARGET_AHEAD: f32 = 10.0;

/// An engine's axes and its unit of length. Intercut's are X east, Y up and Z south, in tiles.
///
/// A rotation is a quaternion `[x, y, z, w]`. With none, a camera or a figure faces north, which is the engine's own
/// forward. A glTF model faces the other way, so turn it round inside its node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    /// Its columns are east, up and south in the engine.
    turn: Mat3,
    tile: f32,
    has_horizontal_fov: bool,
}

/// Where a camera stands, in an engine's terms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    position: [f32; 3],
    rotation: [f32; 4],
    fov_degrees: f32,
}

impl Axes {
    /// Y is up and -Z is north, and a tile is a metre.
    pub const BEVY: Self = Self { turn: Mat3::IDENTITY, tile: 1.0, has_horizontal_fov: false };
    /// The same as Bevy's.
    pub const GODOT: Self = Self::BEVY;
    /// Y is up and Z is north, and a tile is a metre.
    pub const UNITY: Self = Self { turn: Mat3::from_cols(Vec3::X, Vec3::Y, Vec3::NEG_Z), ..Self::BEVY };
    /// Z is up and X is north, a tile is 100 centimetres, and a field of view is horizontal.
    pub const UNREAL: Self =
        Self { turn: Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::NEG_X), tile: 100.0, has_horizontal_fov: true };

    /// Sets how many of the engine's units make a tile. A number that is not finite and above 0 changes nothing.
    #[must_use]
    pub fn with_tile(self, units: f32) -> Self {
        if units.is_normal() && units > 0.0 { Self { tile: units, ..self } } else { self }
    }

    /// How many of the engine's units make a tile. Multiply a length by it on its way out.
    pub fn tile(&self) -> f32 {
        self.tile
    }

    /// A point or a movement, for the engine.
    pub fn export_point(&self, point: [f32; 3]) -> [f32; 3] {
        (self.turn * Vec3::from(point) * self.tile).into()
    }

    /// A point or a movement of the engine's.
    pub fn import_point(&self, point: [f32; 3]) -> [f32; 3] {
        (self.turn.transpose() * Vec3::from(point) / self.tile).into()
    }

    /// The rotation of a figure with this heading.
    pub fn export_heading(&self, heading: Heading) -> [f32; 4] {
        self.export_rotation(Mat3::from_rotation_y(-heading.degrees().to_radians()))
    }

    /// The heading of a figure with this rotation.
    pub fn import_heading(&self, rotation: [f32; 4]) -> Heading {
        Heading::of((-self.import_rotation(rotation).z_axis).into())
    }

    /// The engine's camera for a pose. It covers the whole window, so draw the bars over it.
    pub fn export_pose(&self, pose: &Pose, picture: Picture) -> Placement {
        let [right, up, forward] = pose.axes();
        let half_view = pose.half_height() / picture.share() * self.fov_scale(picture.window());
        Placement {
            position: self.export_point(pose.eye()),
            rotation: self.export_rotation(Mat3::from_cols(right, up, -forward)),
            fov_degrees: 2.0 * half_view.atan().to_degrees(),
        }
    }

    /// The pose of the engine's camera. Its target is where it looks at the level 0, since a `pan` glides over that.
    pub fn import_pose(&self, camera: &Placement, window: [u32; 2]) -> Pose {
        let (eye, rotation) = (Vec3::from(self.import_point(camera.position)), self.import_rotation(camera.rotation));
        let to_ground = Some(eye.y / rotation.z_axis.y).filter(|distance| (0.01..FURTHEST_GROUND).contains(distance));
        let half_height = (camera.fov_degrees.to_radians() / 2.0).tan() / self.fov_scale(window);
        let target = eye - rotation.z_axis * to_ground.unwrap_or(TARGET_AHEAD);
        Pose::looking(eye, target, 2.0 * half_height.atan().to_degrees()).rolled_to(rotation.x_axis)
    }

    fn fov_scale(&self, window: [u32; 2]) -> f32 {
        if self.has_horizontal_fov { Picture::whole(window).aspect() } else { 1.0 }
    }

    fn export_rotation(&self, rotation: Mat3) -> [f32; 4] {
        Quat::from_mat3(&(self.turn * rotation * self.turn.transpose())).into()
    }

    fn import_rotation(&self, rotation: [f32; 4]) -> Mat3 {
        let rotation = Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        self.turn.transpose() * Mat3::from_quat(rotation) * self.turn
    }
}

impl Placement {
    /// A camera, with the field of view of its whole window as the engine measures that.
    pub fn new(position: [f32; 3], rotation: [f32; 4], fov_degrees: f32) -> Self {
        Self { position, rotation, fov_degrees }
    }

    /// Where it is.
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// How it is turned.
    pub fn rotation(&self) -> [f32; 4] {
        self.rotation
    }

    /// Its field of view over the whole window: horizontal for Unreal, and else vertical.
    pub fn fov_degrees(&self) -> f32 {
        self.fov_degrees
    }
}
