//! A filmed scene as glTF: its camera, the ground, the scenery and whoever has a name.

use std::collections::{BTreeMap, HashSet};

use glam::{Quat, UVec2, Vec2, Vec3, Vec3Swizzles};
use intercut_present::{Frame, Heading, Outline, Shape, Stage, Subjects};
use serde_json::json;

use super::glb::{GlbWriter, Keyframes, Triangles};
use super::reduction::axes_of;

const MOST_SUBJECTS: usize = 256;
/// The ground has a point on each half tile, and at most so many squares a side.
const MOST_SQUARES: f32 = 256.0;
/// Where a game gives no bounds, the ground reaches this far beyond all that is filmed.
const MARGIN: f32 = 20.0;

#[derive(Default)]
struct Movement {
    translation: Keyframes<3>,
    rotation: Keyframes<4>,
    scale: Keyframes<3>,
}

impl Movement {
    fn add(&mut self, time: f32, at: Vec3, rotation: Quat) {
        // A quaternion and its negative are one rotation, and a player of the file may not know it.
        let is_opposed = self.rotation.last().is_some_and(|last| Quat::from_array(last).dot(rotation) < 0.0);
        self.translation.add(time, at.into());
        self.rotation.add(time, (if is_opposed { -rotation } else { rotation }).normalize().into());
    }
}

/// Takes in a scene's frames.
#[derive(Default)]
pub(crate) struct FilmSet {
    camera: Movement,
    lens: Keyframes<1>,
    aspect: f32,
    shot: u32,
    /// By id, with the name that each was first found under.
    subjects: BTreeMap<u64, (String, Movement)>,
    /// The corners of all that has been filmed.
    seen: Option<[Vec2; 2]>,
}

fn facing(heading: Heading) -> Quat {
    let [x, _, z] = heading.direction();
    Quat::from_rotation_y(x.atan2(z))
}

fn square(middle: Vec3, half: Vec2, turn: Quat) -> [Vec3; 4] {
    [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]]
        .map(|[x, z]| middle + turn * Vec3::new(x * half.x, 0.0, z * half.y))
}

impl FilmSet {
    pub(crate) fn add(&mut self, time: f32, frame: &Frame<'_>, stage: &dyn Stage, names: &[String]) {
        let (pose, [.., width, height]) = (frame.pose(), frame.picture().rect());
        if std::mem::replace(&mut self.shot, frame.shot()) != frame.shot() {
            self.camera.translation.hold_until(time);
            self.camera.rotation.hold_until(time);
            self.lens.hold_until(time);
        }
        self.camera.add(time, pose.eye().into(), Quat::from_mat3(&axes_of(&pose)));
        self.lens.add(time, [pose.fov_degrees().to_radians()]);
        if self.aspect == 0.0 {
            self.aspect = width as f32 / height as f32;
        }
        for at in [pose.eye(), pose.target()].map(|point| Vec3::from(point).xz()) {
            self.seen = Some(self.seen.map_or([at; 2], |[low, high]| [low.min(at), high.max(at)]));
        }

        let (stage, mut present) = (frame.stage(stage), HashSet::new());
        for name in names {
            let mut members = Subjects::new();
            stage.subjects(name, &mut members);
            for subject in members.as_slice().iter().map(|it| it.between_ticks(frame.fraction())) {
                let has_room = self.subjects.len() < MOST_SUBJECTS || self.subjects.contains_key(&subject.id());
                if !has_room || !present.insert(subject.id()) {
                    continue;
                }
                let (_, movement) =
                    self.subjects.entry(subject.id()).or_insert_with(|| (name.clone(), Movement::default()));
                movement.add(time, subject.feet().into(), facing(subject.heading()));
                resize(&mut movement.scale, time, [2.0 * subject.radius(), subject.height(), 2.0 * subject.radius()]);
            }
        }
        for (_, (_, movement)) in self.subjects.iter_mut().filter(|(id, _)| !present.contains(id)) {
            resize(&mut movement.scale, time, [0.0; 3]);
        }
    }

    pub(crate) fn to_glb(&self, name: &str, stage: &dyn Stage) -> Result<Vec<u8>, gltf::Error> {
        let mut file = GlbWriter::default();
        let camera = file.node(json!({ "name": "Camera", "camera": 0 }));
        file.place(camera, "translation", &self.camera.translation);
        file.place(camera, "rotation", &self.camera.rotation);
        file.animate_lens(&self.lens);
        let [low, high] = self.seen.unwrap_or_default();
        let bounds = stage.bounds().map_or([low - MARGIN, high + MARGIN], |corners| corners.map(Vec2::from));
        for (name, triangles, colour) in
            [("Ground", ground(stage, bounds), [0.2, 0.33, 0.08]), ("Scenery", scenery(stage), [0.4; 3])]
        {
            if !triangles.indices.is_empty() {
                let mesh = file.mesh(name, &triangles, colour);
                file.node(json!({ "name": name, "mesh": mesh }));
            }
        }
        let mesh = (!self.subjects.is_empty()).then(|| file.mesh("Figure", &figure(), [0.7, 0.25, 0.1]));
        for (name, movement) in self.subjects.values() {
            let node = file.node(json!({ "name": name, "mesh": mesh }));
            file.place(node, "translation", &movement.translation);
            file.place(node, "rotation", &movement.rotation);
            file.place(node, "scale", &movement.scale);
        }
        let [radians] = self.lens.first().unwrap_or([1.0]);
        let lens = json!({ "yfov": radians, "aspectRatio": self.aspect, "znear": 0.1, "zfar": 2000 });
        file.finish(name, json!({ "name": "Camera", "type": "perspective", "perspective": lens }))
    }
}

/// Whoever is not there has no size, and they come and go at once.
fn resize(scale: &mut Keyframes<3>, time: f32, size: [f32; 3]) {
    if scale.last().is_none() && time > 0.0 {
        scale.add(0.0, [0.0; 3]);
    }
    if scale.last() != Some(size) {
        scale.hold_until(time);
    }
    scale.add(time, size);
}

fn ground(stage: &dyn Stage, [low, high]: [Vec2; 2]) -> Triangles {
    let UVec2 { x: across, y: down } =
        (2.0 * (high - low)).ceil().clamp(Vec2::ONE, Vec2::splat(MOST_SQUARES)).as_uvec2();
    let mut ground = Triangles::default();
    for (column, row) in (0..=down).flat_map(|row| (0..=across).map(move |column| (column, row))) {
        let at = low + (high - low) * Vec2::new(column as f32 / across as f32, row as f32 / down as f32);
        let (own, below) = (ground.points.len() as u32, ground.points.len() as u32 + across + 1);
        ground.points.push(Vec3::new(at.x, stage.ground(at.into()), at.y));
        if column < across && row < down {
            ground.indices.extend([own, below, own + 1, own + 1, below, below + 1]);
        }
    }
    ground
}

fn scenery(stage: &dyn Stage) -> Triangles {
    let (mut outline, mut scenery) = (Outline::new(), Triangles::default());
    stage.outline(&mut outline);
    for shape in outline.as_slice() {
        match *shape {
            Shape::Block { foot, size: [width, height, depth], heading, .. } => {
                scenery.prism(&square(foot.into(), Vec2::new(width, depth) / 2.0, facing(heading)), height);
            }
            Shape::Cylinder { foot, radius, height, .. } => {
                let way = |side: usize| Vec3::from(Heading::from_degrees(-30.0 * side as f32).direction());
                scenery.prism(&std::array::from_fn::<_, 12, _>(|side| Vec3::from(foot) + way(side) * radius), height);
            }
            _ => {}
        }
    }
    scenery
}

/// A body, a head and a nose, one tile wide and high, facing +Z.
fn figure() -> Triangles {
    let mut figure = Triangles::default();
    figure.prism(&square(Vec3::ZERO, Vec2::new(0.45, 0.3), Quat::IDENTITY), 0.72);
    figure.prism(&square(Vec3::Y * 0.75, Vec2::splat(0.25), Quat::IDENTITY), 0.25);
    figure.prism(&square(Vec3::new(0.0, 0.82, 0.3), Vec2::splat(0.06), Quat::IDENTITY), 0.05);
    figure
}
