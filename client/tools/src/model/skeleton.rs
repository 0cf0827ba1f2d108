//! A model's nodes, and where a pose puts them.

use glam::{Affine3A, Quat, Vec3};
use gltf::Document;

use super::MAX_NODES;

/// A node's place within its parent.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub(super) translation: Vec3,
    pub(super) rotation: Quat,
    pub(super) scale: Vec3,
}

pub(super) struct Node {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    pub(super) rest: Transform,
}

pub(super) struct Skeleton {
    /// By their index in the file.
    pub(super) nodes: Vec<Node>,
    /// Those of the file's scene, each after its parent.
    pub(super) order: Vec<usize>,
}

impl Skeleton {
    pub(super) fn read(document: &Document) -> Result<Self, String> {
        if document.nodes().len() > MAX_NODES {
            return Err(format!("it has over the limit of {MAX_NODES} nodes"));
        }
        let node = |node: gltf::Node<'_>| {
            let (translation, rotation, scale) = node.transform().decomposed();
            let rest = Transform {
                translation: translation.into(),
                rotation: Quat::from_array(rotation),
                scale: scale.into(),
            };
            Node { name: node.name().unwrap_or_default().into(), parent: None, rest }
        };
        let mut nodes: Vec<_> = document.nodes().map(node).collect();
        let scene = document.default_scene().or(document.scenes().next()).ok_or("it has no scene")?;
        let mut waiting: Vec<_> = scene.nodes().map(|node| (node, None)).collect();
        let (mut order, mut is_placed) = (Vec::new(), vec![false; nodes.len()]);
        while let Some((node, parent)) = waiting.pop() {
            if std::mem::replace(&mut is_placed[node.index()], true) {
                return Err(format!("its node {} is inside itself, or has two parents", node.index()));
            }
            nodes[node.index()].parent = parent;
            order.push(node.index());
            waiting.extend(node.children().map(|child| (child, Some(node.index()))));
        }
        Ok(Self { nodes, order })
    }

    /// Whether a node is `ancestor`, or hangs from it.
    pub(super) fn is_within(&self, node: usize, ancestor: usize) -> bool {
        std::iter::successors(Some(node), |node| self.nodes[*node].parent).any(|node| node == ancestor)
    }

    /// Each node's place in the model. `turned` is a node, and how it turns about its own origin in the model's axes.
    pub(super) fn place(&self, locals: &[Transform], turned: Option<(usize, Quat)>) -> Vec<Affine3A> {
        let mut places = vec![Affine3A::IDENTITY; self.nodes.len()];
        for index in self.order.iter().copied() {
            let Transform { translation, rotation, scale } = locals[index];
            let local = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
            let mut place = self.nodes[index].parent.map_or(local, |parent| places[parent] * local);
            if let Some((_, turn)) = turned.filter(|turned| turned.0 == index) {
                place.matrix3 = glam::Mat3A::from_quat(turn) * place.matrix3;
            }
            places[index] = place;
        }
        places
    }
}
