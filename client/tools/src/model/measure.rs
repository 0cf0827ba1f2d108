//! How large a model is, and where its eyes are.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::ModelFile;
use super::geometry::SkinnedVertex;

/// How far up a head the eyes are, where the model does not say.
const EYE_LEVEL: f32 = 0.42;
/// The same shares of its height as any subject's, for a model with no head.
const USUAL_HEAD: [f32; 2] = [0.87, 0.25];
/// A figure's radius holds this share of its vertices, which leaves out what it holds out.
const BODY_SHARE: f32 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measurements {
    pub height: f32,
    pub radius: f32,
    /// The height of its eyes and the size of its head, as shares of its height.
    pub head: [f32; 2],
}

/// Where a vertex is, given the place of each node.
pub(super) fn posed(vertex: &SkinnedVertex, file: &ModelFile, places: &[Affine3A]) -> Vec3 {
    let pull = |(joint, weight): (u16, f32)| {
        let (node, into_node) = file.geometry.joints[usize::from(joint)];
        places[node].transform_point3(into_node.transform_point3(vertex.position.into())) * weight
    };
    vertex.joints.into_iter().zip(vertex.weights).map(pull).sum()
}

impl Measurements {
    /// Of these vertices as they stand, in the file's own units. A figure is as tall as its head, whatever it holds up.
    pub(super) fn of(vertices: &[SkinnedVertex], file: &ModelFile, places: &[Affine3A], head: Option<usize>) -> Self {
        let skeleton = &file.skeleton;
        let is_of_head: Vec<_> = file
            .geometry
            .joints
            .iter()
            .map(|(node, _)| head.is_some_and(|head| skeleton.is_within(*node, head)))
            .collect();
        let (mut top, mut chin, mut crown, mut reaches) = (0f32, f32::MAX, f32::MIN, Vec::new());
        for vertex in vertices {
            let at = posed(vertex, file, places);
            top = top.max(at.y);
            reaches.push(at.xz().length());
            let on_head =
                vertex.joints.into_iter().zip(vertex.weights).filter(|(joint, _)| is_of_head[usize::from(*joint)]);
            if on_head.map(|(_, weight)| weight).sum::<f32>() > 0.5 {
                chin = chin.min(at.y);
                crown = crown.max(at.y);
            }
        }
        reaches.sort_by(f32::total_cmp);
        let share = if file.geometry.is_skinned { BODY_SHARE } else { 1.0 };
        let radius = reaches.get(((reaches.len() as f32 - 1.0) * share) as usize).copied().unwrap_or(0.0);
        let Some(head) = head.filter(|_| crown > chin.max(0.0)) else {
            return Self { height: top, radius, head: USUAL_HEAD };
        };

        // Long hair hangs below the chin, and the neck's joint is not far from it.
        let chin = chin.max(places[head].translation.y - 0.25 * (crown - places[head].translation.y));
        let is_an_eye = |index: &usize| {
            let name = skeleton.nodes[*index].name.to_lowercase();
            name.contains("eye") && !name.contains("brow") && (chin..crown).contains(&places[*index].translation.y)
        };
        let eyes = skeleton.order.iter().copied().find(is_an_eye).map(|eye| places[eye].translation.y);
        // A cartoon's head counts as smaller than it is, or a close-up would hold its whole body.
        let size = (crown - chin) / crown;
        let size = size.min((size * USUAL_HEAD[1]).sqrt());
        Self { height: crown, radius, head: [eyes.unwrap_or(chin + EYE_LEVEL * (crown - chin)) / crown, size] }
    }
}
