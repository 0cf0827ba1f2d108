//! The land of a map.

use glam::{IVec2, Vec2};
use intercut_sim::skirmish::{Map, Terrain};
use intercut_tools::picture::{Ground, PATCH};

use crate::reference::world::{fixed, float, floats};

/// The hills of a map, without its ramps, which are models.
pub(super) fn hills(map: &Map) -> Terrain {
    Terrain::new(&Map { size: map.size, hills: map.hills.clone(), ..Map::default() })
}

pub(super) fn of_map(map: &Map) -> Ground {
    let terrain = hills(map);
    // Hills may reach past the map's edge.
    let margin = map.hills.iter().map(|hill| hill.radius.floor().min(128) as i32 / PATCH + 1).max().unwrap_or(0);
    let end = IVec2::from(map.size.map(|side| i32::from(side) / PATCH + 1 + margin));
    let is_hilly = |corner: Vec2| {
        map.hills.iter().any(|hill| {
            floats(hill.at).distance(floats(hill.at).clamp(corner, corner + PATCH as f32)) < float(hill.radius)
        })
    };
    let bounds = [[0.0; 2], map.size.map(f32::from)];
    Ground::new([IVec2::splat(-margin), end], bounds, |at| float(terrain.ground(fixed(at))), is_hilly)
}
