//! What to draw on one frame: the instances of each mesh, and the camera. It needs no graphics device.

use std::f32::consts::PI;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use intercut_present::{Frame, Heading};

use super::mesh::Builder;
use super::sun::{self, Cascade};
use super::{Rgb, rgb};
use crate::model::{Character, Layer, SkinnedMesh};

/// A model gets its fine mesh once a tile at its distance covers this many pixels.
const FINE_PIXELS: f32 = 26.0;

/// Seats named for a colour get it. The rest take these in order.
pub const TEAM_COLOURS: [(&str, Rgb); 16] = [
    ("red", rgb(0xd23a32)),
    ("blue", rgb(0x3872dc)),
    ("violet", rgb(0x9050c8)),
    ("gold", rgb(0xeab92e)),
    ("teal", rgb(0x22b0a8)),
    ("orange", rgb(0xef7f24)),
    ("green", rgb(0x2e9e44)),
    ("grey", rgb(0x8c929a)),
    ("pink", rgb(0xf08cb8)),
    ("white", rgb(0xf0f0f0)),
    ("black", rgb(0x2c2c32)),
    ("brown", rgb(0x865432)),
    ("yellow", rgb(0xf4ea4a)),
    ("cyan", rgb(0x6cdcf4)),
    ("purple", rgb(0x5c2c84)),
    ("navy", rgb(0x20306c)),
];

/// One copy of a mesh, as `world.wgsl` reads it. Angles are in radians.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    /// Its foot, and its turn about the upright.
    pub place: [f32; 4],
    pub scale_and_pitch: [f32; 4],
    /// The legs or wheels, the right arm, the left, and how far both arms are spread.
    pub limbs: [f32; 4],
    /// The head's turn and nod, how open the mouth is, and how shut the eyes.
    pub head: [f32; 4],
    /// The fourth byte is the flash of a hit.
    pub team: [u8; 4],
    pub hair: [u8; 4],
}

impl Instance {
    #[inline]
    pub fn new(feet: Vec3, heading: Heading) -> Self {
        Self {
            place: feet.extend(PI - heading.degrees().to_radians()).into(),
            scale_and_pitch: [1.0, 1.0, 1.0, 0.0],
            ..Self::zeroed()
        }
    }

    pub fn scaled(self, scale: Vec3) -> Self {
        Self { scale_and_pitch: scale.extend(self.scale_and_pitch[3]).into(), ..self }
    }

    pub fn dyed(self, [red, green, blue]: Rgb) -> Self {
        Self { team: [red, green, blue, self.team[3]], ..self }
    }
}

/// One of a game's models. Each has a coarse mesh and a fine one.
pub trait Model: Copy + 'static {
    /// Every model, in the order of their indices.
    const ALL: &'static [Self];

    fn index(self) -> usize;

    fn build(self, builder: &mut Builder);

    fn casts_shadow(self) -> bool {
        true
    }

    /// Whether there may be thousands of it, so that it keeps its coarse mesh until it is near.
    fn is_numerous(self) -> bool {
        false
    }
}

/// One copy of a glTF model, as `skinned.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct SkinnedInstance {
    first_joint: u32,
    team: [u8; 4],
}

/// It is kept from frame to frame, so that its lists are reused.
pub struct Drawing {
    /// For each model, those of its coarse mesh and then those of its fine one.
    pub(super) instances: Vec<Vec<Instance>>,
    pub(super) skinned: Vec<(Arc<SkinnedMesh>, Vec<SkinnedInstance>)>,
    /// The three rows of each joint of each of those.
    pub(super) joints: Vec<[[f32; 4]; 3]>,
    /// How far away the sharp plane is, and by how many pixels of radius the horizon blurs.
    pub(super) blur: [f32; 2],
    pub view_projection: Mat4,
    pub eye: Vec3,
    /// How far away the camera's target is.
    pub focus: f32,
    pub(super) cascades: [Cascade; 2],
    /// The view's sides, facing inward.
    planes: [Vec4; 4],
    fine_within: f32,
}

impl Drawing {
    pub fn new<M: Model>() -> Self {
        Self {
            instances: vec![Vec::new(); 2 * M::ALL.len()],
            skinned: Vec::new(),
            joints: Vec::new(),
            blur: [1.0, 0.0],
            view_projection: Mat4::IDENTITY,
            eye: Vec3::ZERO,
            focus: 1.0,
            cascades: Default::default(),
            planes: [Vec4::ZERO; 4],
            fine_within: 0.0,
        }
    }

    /// Takes the frame's camera, and empties the lists.
    pub fn begin(&mut self, frame: &Frame<'_>) {
        for instances in &mut self.instances {
            instances.clear();
        }
        self.skinned.retain_mut(|(_, instances)| instances.drain(..).count() > 0);
        self.joints.clear();
        let (camera, pose) = (frame.camera(), frame.pose());
        let projection = Mat4::from_cols_array_2d(&camera.projection_matrix());
        self.view_projection = projection * Mat4::from_cols_array_2d(&camera.view_matrix());
        self.eye = pose.eye().into();
        self.cascades = sun::cascades(&pose);
        self.focus = self.eye.distance(pose.target().into());
        // How many pixels a tile covers at a distance of 1.
        let pixels = projection.y_axis.y * frame.picture().window()[1] as f32 / 2.0;
        self.fine_within = pixels / FINE_PIXELS;
        self.blur =
            frame.focus().map_or([1.0, 0.0], |it| [it.distance(), it.aperture() / 2.0 * pixels / it.distance()]);
        let [x, y, w] = [0, 1, 3].map(|row| self.view_projection.row(row));
        self.planes = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
    }

    /// How many copies of a model it holds.
    pub fn count(&self, model: impl Model) -> usize {
        self.instances[2 * model.index()..][..2].iter().map(Vec::len).sum()
    }

    /// Whether a sphere reaches into the view.
    #[inline]
    pub fn sees(&self, at: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.dot(at.extend(1.0)) > -radius)
    }

    /// Adds an instance if a sphere of this radius round its foot is in view.
    pub fn add(&mut self, model: impl Model, instance: Instance, radius: f32) {
        if self.sees(Vec4::from(instance.place).truncate(), radius) {
            self.push(model, instance);
        }
    }

    /// Adds a glTF model, at an instance's place, pitch, size and colour, with its head turned as the instance's is.
    pub fn push_character(&mut self, character: &Character, instance: Instance, layers: &[Layer]) {
        let ([x, y, z, yaw], [width, height, depth, pitch]) = (instance.place, instance.scale_and_pitch);
        let turn = |yaw, pitch| Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch);
        let place = Affine3A::from_scale_rotation_translation(
            Vec3::new(width, height, depth),
            turn(yaw, pitch),
            Vec3::new(x, y, z),
        );
        let known = self.skinned.iter().position(|(mesh, _)| Arc::ptr_eq(mesh, &character.mesh));
        let index = known.unwrap_or(self.skinned.len());
        if known.is_none() {
            self.skinned.push((character.mesh.clone(), Vec::new()));
        }
        self.skinned[index].1.push(SkinnedInstance { first_joint: self.joints.len() as u32, team: instance.team });
        let joints = character.pose(place, layers, turn(instance.head[0], instance.head[1]));
        self.joints.extend(joints.map(|joint| [0, 1, 2].map(|row| Mat4::from(joint).row(row).to_array())));
    }

    #[inline]
    pub fn push(&mut self, model: impl Model, instance: Instance) {
        let reach = self.fine_within * if model.is_numerous() { 1.0 } else { 4.0 };
        let is_fine = self.eye.distance_squared(Vec4::from(instance.place).truncate()) < reach * reach;
        self.instances[2 * model.index() + usize::from(is_fine)].push(instance);
    }
}
