//! The terrain's mesh. Its colours are made in the shader.

use glam::{IVec2, Vec2, Vec3};
use intercut_present::Stage;

use super::mesh::{Part, Vertex};

/// The side of a patch, in tiles. One that no hill touches is a single square.
pub const PATCH: i32 = 16;
/// How far the land goes on beyond the map.
const HORIZON: f32 = 1500.0;
/// Hills get coarser on a map that would need more squares than this.
const MOST_SQUARES: i32 = 300_000;
/// How much of another game's ground is looked at: along a side, and where it gives no bounds.
const MOST_PATCHES: i32 = 128;
const USUAL_BOUNDS: [[f32; 2]; 2] = [[-128.0; 2], [128.0; 2]];

pub struct Ground {
    pub(super) vertices: Vec<Vertex>,
    /// The map's north-west and south-east corners.
    pub(super) bounds: [[f32; 2]; 2],
}

impl Ground {
    /// The patches from one corner up to the other. Those that are not hilly are flat.
    pub fn new(
        patches: [IVec2; 2],
        bounds: [[f32; 2]; 2],
        height: impl Fn(Vec2) -> f32,
        is_hilly: impl Fn(Vec2) -> bool,
    ) -> Self {
        Self { vertices: mesh(patches, height, is_hilly), bounds }
    }

    pub fn of_stage(stage: &dyn Stage) -> Self {
        let patches = stage.bounds().unwrap_or(USUAL_BOUNDS).map(|corner| (Vec2::from(corner) / PATCH as f32).floor());
        let from = patches[0].as_ivec2().clamp(IVec2::splat(-1 << 16), IVec2::splat(1 << 16)) - 1;
        let to = patches[1].as_ivec2().clamp(from, from + MOST_PATCHES) + 2;
        let height = |at: Vec2| Some(stage.ground(at.into())).filter(|height| height.is_finite()).unwrap_or(0.0);
        let is_hilly = |corner: Vec2| {
            (0..81)
                .any(|it| height(corner + IVec2::new(it % 9, it / 9).as_vec2() * PATCH as f32 / 8.0) != height(corner))
        };
        Self::new([from, to], stage.bounds().unwrap_or([[-1e6; 2], [1e6; 2]]), height, is_hilly)
    }
}

/// The patches from one corner up to the other, and flat land from there to the horizon.
fn mesh([first, end]: [IVec2; 2], height: impl Fn(Vec2) -> f32, is_hilly: impl Fn(Vec2) -> bool) -> Vec<Vertex> {
    let vertex = |at: Vec2| {
        let slope = |step: Vec2| height(at - step * 0.5) - height(at + step * 0.5);
        let normal = Vec3::new(slope(Vec2::X), 1.0, slope(Vec2::Y)).normalize().into();
        Vertex {
            position: [at.x, height(at), at.y],
            normal,
            joint: [0.0; 4],
            colour: [255, 255, 255, 0],
            part: Part::Ground as u32,
        }
    };
    let mut vertices = Vec::new();
    let mut square = |from: Vec2, to: Vec2| {
        let [a, b, c, d] = [from, from.with_y(to.y), to, to.with_y(from.y)].map(vertex);
        vertices.extend([a, b, c, a, c, d]);
    };

    let corners = (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |column| IVec2::new(column, row) * PATCH));
    let patches: Vec<_> = corners.map(|corner| (corner.as_vec2(), is_hilly(corner.as_vec2()))).collect();
    let hilly = patches.iter().filter(|patch| patch.1).count() as i32;
    let fineness = [32, 16, 8].into_iter().find(|cuts| hilly * cuts * cuts <= MOST_SQUARES).unwrap_or(4);
    for (corner, is_hilly) in patches {
        let cuts = if is_hilly { fineness } else { 1 };
        let side = PATCH as f32 / cuts as f32;
        for index in 0..cuts * cuts {
            let from = corner + Vec2::new((index % cuts) as f32, (index / cuts) as f32) * side;
            square(from, from + side);
        }
    }
    let [from, to] = [first, end].map(|corner| (corner * PATCH).as_vec2());
    let (far_from, far_to) = (from - HORIZON, to + HORIZON);
    square(far_from, far_to.with_y(from.y));
    square(far_from.with_y(to.y), far_to);
    square(far_from.with_y(from.y), to.with_x(from.x));
    square(from.with_x(to.x), far_to.with_y(to.y));
    vertices
}
