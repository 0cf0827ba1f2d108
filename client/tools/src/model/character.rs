//! A model as a map uses it: at its size, with some parts hidden, and with a clip for each thing that it does.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use intercut_present::read::Names;

use super::clip::Clip;
use super::geometry::SkinnedMesh;
use super::measure::{Measurements, posed};
use super::skeleton::Transform;
use super::{ModelFile, SkinnedVertex};

/// A model's height must come out within this range, in tiles.
const HEIGHTS: std::ops::RangeInclusive<f32> = 0.05..=100.0;

/// What a map says of a model.
#[derive(Clone, Debug, Default)]
pub struct Tailoring {
    pub height: Option<f32>,
    /// As a share of its height.
    pub eyes: Option<f32>,
    /// Names of nodes.
    pub head: Option<String>,
    pub hide: Vec<String>,
    pub dye: Vec<String>,
    /// For a name that the game or a scene uses, the file's own.
    pub clips: BTreeMap<String, String>,
}

/// The clips that every figure may have.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clips {
    pub idle: Option<usize>,
    pub walk: Option<usize>,
    pub attack: Option<usize>,
    pub death: Option<usize>,
    pub talk: Option<usize>,
}

/// One clip's part in a pose. Each is laid over those before it.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub clip: usize,
    /// In seconds.
    pub time: f32,
    pub weight: f32,
}

pub struct Character {
    file: Arc<ModelFile>,
    pub(crate) mesh: Arc<SkinnedMesh>,
    /// In tiles.
    pub measurements: Measurements,
    /// From the file's units to tiles.
    scale: f32,
    head: Option<usize>,
    pub clips: Clips,
    /// By the lower-case name that a scene plays them by.
    named: BTreeMap<String, usize>,
    /// Where its middle comes to lie as it dies, as seen from its feet, in tiles.
    pub resting_place: Vec3,
}

impl Character {
    pub fn new(file: Arc<ModelFile>, tailoring: &Tailoring) -> Result<Self, String> {
        let clip_names: Vec<_> = file.clips.iter().map(|clip| clip.name.as_str()).collect();
        let node_names: Vec<_> = file.skeleton.nodes.iter().map(|node| node.name.as_str()).collect();
        let mut named: BTreeMap<_, _> =
            clip_names.iter().enumerate().rev().map(|(index, name)| (name.to_lowercase(), index)).collect();
        for (ours, theirs) in &tailoring.clips {
            named.insert(ours.to_lowercase(), find("clip", theirs, &clip_names)?);
        }
        let clip = |words: &[&str]| named.get(words[0]).copied().or_else(|| guess(words, &clip_names));
        let clips = Clips {
            idle: clip(&["idle"]),
            walk: clip(&["walk", "run"]),
            attack: clip(&["attack"]),
            death: clip(&["death", "die", "dying"]),
            talk: clip(&["talk", "speak"]),
        };
        let nodes =
            |names: &[String]| names.iter().map(|name| find("node", name, &node_names)).collect::<Result<Vec<_>, _>>();
        let is_a_joint = |node: usize| file.geometry.pieces.iter().all(|piece| piece.node != node);
        let joint_names: Vec<_> =
            (0..).zip(&node_names).map(|(node, name)| if is_a_joint(node) { *name } else { "" }).collect();
        let head = match &tailoring.head {
            Some(name) => Some(find("node", name, &node_names)?),
            None => guess(&["head"], &joint_names),
        };
        let mesh = mesh(&file, &nodes(&tailoring.hide)?, &nodes(&tailoring.dye)?);

        let places = |clip: Option<usize>, share: f32| {
            let layer = clip.map(|clip| Layer { clip, time: share * file.clips[clip].length, weight: 1.0 });
            file.skeleton.place(&locals(&file, layer.as_slice()), None)
        };
        let own = Measurements::of(&mesh.vertices, &file, &places(clips.idle, 0.0), head);
        let height = tailoring.height.unwrap_or(own.height);
        let scale = height / own.height;
        if !(scale.is_finite() && scale > 0.0 && (own.radius * scale).is_finite()) {
            return Err("nothing of it shows above the ground".into());
        }
        if !HEIGHTS.contains(&height) {
            return Err(format!("it is {height} tiles high. Give it a `height` in `models`"));
        }
        let fallen = places(clips.death, 1.0);
        let middle =
            mesh.vertices.iter().map(|vertex| posed(vertex, &file, &fallen)).sum::<Vec3>() / mesh.vertices.len() as f32;
        Ok(Self {
            measurements: Measurements {
                height,
                radius: own.radius * scale,
                head: [tailoring.eyes.unwrap_or(own.head[0]), own.head[1]],
            },
            resting_place: middle.with_y(0.0) * scale,
            mesh: Arc::new(mesh),
            file,
            scale,
            head,
            clips,
            named,
        })
    }

    /// Whether it has a skeleton, and so is meant to move its limbs.
    pub fn is_skinned(&self) -> bool {
        self.file.geometry.is_skinned
    }

    /// The clip that a scene plays by this name.
    pub fn clip_named(&self, name: &str) -> Option<usize> {
        self.named.get(&name.to_lowercase()).copied()
    }

    pub fn clip(&self, index: usize) -> &Clip {
        &self.file.clips[index]
    }

    /// Where each joint puts its vertices in the world. `head_turn` is in the model's own axes, where it faces +Z.
    pub(crate) fn pose(&self, place: Affine3A, layers: &[Layer], head_turn: Quat) -> impl Iterator<Item = Affine3A> {
        let places = self.file.skeleton.place(&locals(&self.file, layers), self.head.map(|head| (head, head_turn)));
        let place = place * Affine3A::from_scale(Vec3::splat(self.scale));
        self.file.geometry.joints.iter().map(move |(node, into_node)| place * places[*node] * *into_node)
    }
}

fn locals(file: &ModelFile, layers: &[Layer]) -> Vec<Transform> {
    let mut locals: Vec<_> = file.skeleton.nodes.iter().map(|node| node.rest).collect();
    for layer in layers.iter().filter(|layer| layer.weight > 0.0) {
        file.clips[layer.clip].apply(layer.time, layer.weight.min(1.0), &mut locals);
    }
    locals
}

fn mesh(file: &ModelFile, hidden: &[usize], dyed: &[usize]) -> SkinnedMesh {
    let is_among = |node: usize, nodes: &[usize]| nodes.iter().any(|other| file.skeleton.is_within(node, *other));
    let mut pieces: Vec<_> = file.geometry.pieces.iter().filter(|piece| !is_among(piece.node, hidden)).collect();
    pieces.sort_by_key(|piece| piece.image);
    let mut mesh = SkinnedMesh { vertices: Vec::new(), indices: Vec::new(), runs: Vec::new() };
    for pieces in pieces.chunk_by(|a, b| a.image == b.image) {
        let start = mesh.indices.len() as u32;
        for piece in pieces {
            let (first, dye) = (mesh.vertices.len() as u32, f32::from(is_among(piece.node, dyed)));
            mesh.indices.extend(piece.indices.iter().map(|index| first + index));
            mesh.vertices.extend(piece.vertices.iter().map(|vertex: &SkinnedVertex| vertex.dyed(dye)));
        }
        mesh.runs
            .push((start..mesh.indices.len() as u32, pieces[0].image.and_then(|image| file.images[image].clone())));
    }
    mesh
}

fn find(what: &str, name: &str, names: &[&str]) -> Result<usize, String> {
    let exact = names.iter().position(|other| *other == name);
    exact.or_else(|| names.iter().position(|other| other.eq_ignore_ascii_case(name))).ok_or_else(|| {
        format!("it has no {what} named `{name}`. {}", names.iter().copied().collect::<Names>().advice(name))
    })
}

/// The plainest name that has one of these words: the word itself, else one that starts with it, else any. A prefix
/// such as `Armature|` does not count.
fn guess(words: &[&str], names: &[&str]) -> Option<usize> {
    words.iter().find_map(|word| {
        let rank = |(index, name): (usize, &&str)| {
            let name = name.rsplit(['|', ':']).next().unwrap_or_default().to_lowercase();
            let starts_a_word = |(at, _): (usize, &str)| !name[..at].ends_with(char::is_alphabetic);
            name.match_indices(word).any(starts_a_word).then_some((name != *word, !name.starts_with(word), index))
        };
        names.iter().enumerate().filter_map(rank).min().map(|best| best.2)
    })
}
