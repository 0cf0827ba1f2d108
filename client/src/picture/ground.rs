//! The terrain's mesh. Its colours are made in the shader.

use glam::{Vec2, Vec3};
use intercut_sim::skirmish::{Map, Terrain};

use super::mesh::{Part, Vertex};
use crate::world::{fixed, float, floats};

/// The side of a patch, in tiles. One that no hill touches is a single square.
const PATCH: i32 = 16;
/// How far the land goes on beyond the map.
const HORIZON: f32 = 1500.0;
/// Hills get coarser on a map that would need more squares than this.
const MOST_SQUARES: i32 = 300_000;

/// The hills of a map, without its ramps, which are models.
pub(super) fn hills(map: &Map) -> Terrain {
    Terrain::new(&Map { size: map.size, hills: map.hills.clone(), ..Map::default() })
}

pub(super) fn build(map: &Map) -> Vec<Vertex> {
    let terrain = hills(map);
    let height = |at: Vec2| float(terrain.ground(fixed(at)));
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

    // Hills may reach past the map's edge.
    let margin = map.hills.iter().map(|hill| hill.radius.floor().min(128) as i32 / PATCH + 1).max().unwrap_or(0);
    let [columns, rows] = map.size.map(|side| i32::from(side) / PATCH + 1 + margin);
    let corners: Vec<_> = (-margin..rows)
        .flat_map(|row| (-margin..columns).map(move |column| Vec2::new(column as f32, row as f32) * PATCH as f32))
        .collect();
    let is_hilly = |corner: Vec2| {
        map.hills.iter().any(|hill| {
            floats(hill.at).distance(floats(hill.at).clamp(corner, corner + PATCH as f32)) < float(hill.radius)
        })
    };
    let hilly = corners.iter().filter(|corner| is_hilly(**corner)).count() as i32;
    let fineness = [32, 16, 8].into_iter().find(|cuts| hilly * cuts * cuts <= MOST_SQUARES).unwrap_or(4);
    for corner in corners {
        let cuts = if is_hilly(corner) { fineness } else { 1 };
        let side = PATCH as f32 / cuts as f32;
        for index in 0..cuts * cuts {
            let from = corner + Vec2::new((index % cuts) as f32, (index / cuts) as f32) * side;
            square(from, from + side);
        }
    }
    let (from, to) = (Vec2::splat((-margin * PATCH) as f32), Vec2::new(columns as f32, rows as f32) * PATCH as f32);
    let (far_from, far_to) = (from - HORIZON, to + HORIZON);
    square(far_from, far_to.with_y(from.y));
    square(far_from.with_y(to.y), far_to);
    square(far_from.with_y(from.y), to.with_x(from.x));
    square(from.with_x(to.x), far_to.with_y(to.y));
    vertices
}
