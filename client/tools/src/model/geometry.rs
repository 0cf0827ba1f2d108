//! A model's triangles. Every vertex follows up to four joints, and a rigid mesh follows its own node as one.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use gltf::{Document, Primitive, Semantic};
use image::RgbaImage;

use super::accessor::{Buffers, FLOAT, UNSIGNED};
use super::skeleton::Skeleton;
use super::{MAX_INDICES, MAX_NODES, MAX_VERTICES, spend};

/// As `skinned.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct SkinnedVertex {
    pub(super) position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    /// Linear. Where its alpha times the texture's is under a half, nothing is drawn.
    colour: [f32; 4],
    pub(super) joints: [u16; 4],
    pub(super) weights: [f32; 4],
    /// 1 where it takes its owner's colour.
    dye: f32,
}

impl SkinnedVertex {
    pub(super) fn dyed(self, dye: f32) -> Self {
        Self { dye, ..self }
    }
}

/// What a renderer needs of a character.
pub(crate) struct SkinnedMesh {
    pub(crate) vertices: Vec<SkinnedVertex>,
    pub(crate) indices: Vec<u32>,
    /// Runs of the indices, each with its texture.
    pub(crate) runs: Vec<(Range<u32>, Option<Arc<RgbaImage>>)>,
}

/// One primitive of one node.
pub(super) struct Piece {
    pub(super) node: usize,
    pub(super) image: Option<usize>,
    pub(super) vertices: Vec<SkinnedVertex>,
    pub(super) indices: Vec<u32>,
}

pub(super) struct Geometry {
    pub(super) pieces: Vec<Piece>,
    /// What the vertices' joints index: a node, and the way from the mesh into that node's own space.
    pub(super) joints: Vec<(usize, Affine3A)>,
    pub(super) is_skinned: bool,
}

impl Geometry {
    pub(super) fn read(document: &Document, skeleton: &Skeleton, buffers: Buffers<'_>) -> Result<Self, String> {
        let mut geometry = Self { pieces: Vec::new(), joints: Vec::new(), is_skinned: false };
        let mut skins: Vec<Option<Range<usize>>> = vec![None; document.skins().len()];
        let mut left = [MAX_VERTICES, MAX_INDICES];
        let nodes: Vec<_> = document.nodes().collect();
        for node in skeleton.order.iter().map(|index| &nodes[*index]) {
            let Some(mesh) = node.mesh() else { continue };
            let joints = match node.skin() {
                Some(skin) => match &skins[skin.index()] {
                    Some(joints) => joints.clone(),
                    None => skins[skin.index()].insert(geometry.add_skin(&skin, buffers)?).clone(),
                },
                None => geometry.add_joints([(node.index(), Affine3A::IDENTITY)].into_iter())?,
            };
            geometry.is_skinned |= node.skin().is_some();
            // Points and lines have no surface to draw.
            let has_surface =
                |it: &Primitive<'_>| matches!(it.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
            for primitive in mesh.primitives().filter(has_surface) {
                geometry.pieces.push(piece(node.index(), &primitive, joints.clone(), buffers, &mut left)?);
            }
        }
        if geometry.pieces.is_empty() { Err("it has no triangles".into()) } else { Ok(geometry) }
    }

    fn add_skin(&mut self, skin: &gltf::Skin<'_>, buffers: Buffers<'_>) -> Result<Range<usize>, String> {
        if let Some(matrices) = skin.inverse_bind_matrices() {
            buffers.check(&matrices, &[Dimensions::Mat4], FLOAT, "joints")?;
        }
        let matrices = skin.reader(|buffer| buffers.get(buffer)).read_inverse_bind_matrices().into_iter().flatten();
        let matrices = matrices.map(|it| Affine3A::from_mat4(Mat4::from_cols_array_2d(&it)));
        self.add_joints(
            skin.joints().map(|joint| joint.index()).zip(matrices.chain(std::iter::repeat(Affine3A::IDENTITY))),
        )
    }

    fn add_joints(&mut self, joints: impl Iterator<Item = (usize, Affine3A)>) -> Result<Range<usize>, String> {
        let first = self.joints.len();
        self.joints.extend(joints.take(MAX_NODES + 1));
        if self.joints.len() > MAX_NODES {
            return Err(format!("it has over the limit of {MAX_NODES} joints"));
        }
        Ok(first..self.joints.len())
    }
}

fn piece(
    node: usize,
    primitive: &Primitive<'_>,
    joints: Range<usize>,
    buffers: Buffers<'_>,
    [vertices_left, indices_left]: &mut [usize; 2],
) -> Result<Piece, String> {
    use Dimensions::{Scalar, Vec2, Vec3 as Three, Vec4 as Four};
    let (material, reader) = (primitive.material(), primitive.reader(|buffer| buffers.get(buffer)));
    let texture = material.pbr_metallic_roughness().base_color_texture();
    let uv_set = texture.as_ref().map_or(0, |texture| texture.tex_coord());
    let attributes: [(_, &[_], &[_], _); 6] = [
        (Semantic::Positions, &[Three], FLOAT, "positions"),
        (Semantic::Normals, &[Three], FLOAT, "normals"),
        (Semantic::TexCoords(uv_set), &[Vec2], UNSIGNED, "texture coordinates"),
        (Semantic::Colors(0), &[Three, Four], UNSIGNED, "colours"),
        (Semantic::Joints(0), &[Four], &[DataType::U8, DataType::U16], "joints"),
        (Semantic::Weights(0), &[Four], UNSIGNED, "weights"),
    ];
    for (semantic, shapes, types, what) in attributes {
        if let Some(accessor) = primitive.get(&semantic) {
            buffers.check(&accessor, shapes, types, what)?;
        }
    }
    let count = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
    spend(vertices_left, count, MAX_VERTICES, "vertices")?;
    let corners = match primitive.indices() {
        Some(indices) => {
            buffers.check(&indices, &[Scalar], &[DataType::U8, DataType::U16, DataType::U32], "triangles")?
        }
        None => count,
    };
    spend(
        indices_left,
        corners * if primitive.mode() == Mode::Triangles { 1 } else { 3 },
        MAX_INDICES,
        "corners of triangles",
    )?;

    let tint = Vec4::from(material.pbr_metallic_roughness().base_color_factor());
    // Alpha is scaled so that its cutoff is at a half. There is no blending, so what is nearly clear is left out.
    let alpha = match material.alpha_mode() {
        AlphaMode::Opaque => 1e6,
        _ => tint.w * 0.5 / material.alpha_cutoff().unwrap_or(0.5).max(1e-6),
    };
    let (colour, first) = (tint.with_w(alpha), joints.start as u16);
    let plain =
        SkinnedVertex { colour: colour.into(), joints: [first; 4], weights: Vec4::X.into(), ..Zeroable::zeroed() };
    let mut vertices: Vec<_> =
        reader.read_positions().into_iter().flatten().map(|position| SkinnedVertex { position, ..plain }).collect();
    for (vertex, normal) in vertices.iter_mut().zip(reader.read_normals().into_iter().flatten()) {
        vertex.normal = normal;
    }
    for (vertex, uv) in vertices.iter_mut().zip(reader.read_tex_coords(uv_set).into_iter().flat_map(|it| it.into_f32()))
    {
        vertex.uv = uv;
    }
    for (vertex, own) in vertices.iter_mut().zip(reader.read_colors(0).into_iter().flat_map(|it| it.into_rgba_f32())) {
        vertex.colour = (colour * Vec4::from(own)).into();
    }
    let skin = reader.read_joints(0).zip(reader.read_weights(0)).filter(|_| joints.len() > 1);
    for (vertex, (own, weights)) in
        vertices.iter_mut().zip(skin.into_iter().flat_map(|(a, b)| a.into_u16().zip(b.into_f32())))
    {
        if own.iter().any(|joint| usize::from(*joint) >= joints.len()) {
            return Err("a vertex follows a joint that its skin lacks".into());
        }
        vertex.joints = own.map(|joint| first + joint);
        vertex.weights = Some(Vec4::from(weights))
            .map(|it| it / it.element_sum())
            .filter(|it| it.is_finite())
            .unwrap_or(Vec4::X)
            .into();
    }

    let corners: Vec<u32> =
        reader.read_indices().map_or_else(|| (0..count as u32).collect(), |it| it.into_u32().collect());
    let indices: Vec<u32> = match primitive.mode() {
        Mode::TriangleStrip => corners
            .windows(3)
            .enumerate()
            .flat_map(|(number, it)| [it[number % 2], it[1 - number % 2], it[2]])
            .collect(),
        Mode::TriangleFan => corners.windows(2).skip(1).flat_map(|pair| [corners[0], pair[0], pair[1]]).collect(),
        _ => corners[..corners.len() / 3 * 3].into(),
    };
    let is_finite = vertices.iter().all(|vertex| Vec3::from(vertex.position).is_finite());
    if !is_finite || indices.iter().any(|index| *index as usize >= vertices.len()) {
        return Err("its triangles are damaged".into());
    }
    Ok(Piece { node, image: texture.map(|it| it.texture().source().index()), vertices, indices })
}
