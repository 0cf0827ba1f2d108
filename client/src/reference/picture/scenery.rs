//! What never moves: a map's props, the woods beyond its edge, and the grass near the camera.

use glam::{Vec2, Vec3};
use intercut_present::Heading;
use intercut_sim::skirmish::{Map, PropKind, Terrain};

use super::ground;
use super::models::Model;
use crate::reference::world::{fixed, float, floats};
use intercut_tools::picture::Instance;
use intercut_tools::picture::{rgb, scatter};

/// The woods keep this far from the map, out of the way of cameras.
const CLEARING: f32 = 16.0;
const GRASS_REACH: i32 = 18;

pub(super) struct Standing {
    pub(super) model: Model,
    pub(super) instance: Instance,
    /// Of a sphere round its foot that holds it.
    pub(super) radius: f32,
    /// The index of the prop that it is, or is a piece of.
    pub(super) prop: Option<usize>,
}

pub(super) struct Scenery {
    pub(super) standing: Vec<Standing>,
    hills: Terrain,
}

impl Scenery {
    pub(super) fn new(map: &Map) -> Self {
        let mut scenery = Self { standing: Vec::new(), hills: ground::hills(map) };
        for (prop, index) in map.props.iter().zip(0..) {
            let at = floats(prop.at);
            let size = float(prop.size);
            let heading = Heading::from(prop.heading);
            let (model, first) = (Model::of_prop(prop.kind), scenery.standing.len());
            match prop.kind {
                PropKind::Wall => {
                    let [x, _, z] = heading.turned(90.0).direction();
                    let pieces = size.ceil();
                    for piece in 0..pieces as u32 {
                        let middle = at + Vec2::new(x, z) * size * ((piece as f32 + 0.5) / pieces - 0.5);
                        scenery.place(model, middle, heading, Vec3::new(size / pieces, 1.0, 1.0));
                    }
                }
                PropKind::Rock | PropKind::Tree => {
                    scenery.place(model, at, heading.turned(360.0 * scatter(index, 0)), Vec3::splat(size))
                }
                _ => scenery.place(model, at, heading, Vec3::splat(size)),
            }
            for piece in &mut scenery.standing[first..] {
                piece.prop = Some(index as usize);
            }
        }
        let size = Vec2::from(map.size.map(f32::from));
        for tree in 0..(size.element_sum() as i32 * 2).min(1500) + 200 {
            let along = scatter(tree, 1) * 1.6 - 0.3;
            let out = CLEARING + 45.0 * scatter(tree, 2).powi(2);
            let spots = [
                (along * size.x, -out),
                (along * size.x, size.y + out),
                (-out, along * size.y),
                (size.x + out, along * size.y),
            ];
            let at = Vec2::from(spots[tree as usize % 4]);
            // They grow in stands.
            if scatter((at.x / 14.0).floor() as i32, (at.y / 14.0).floor() as i32) > 0.3 {
                scenery.place(
                    Model::Tree,
                    at,
                    Heading::from_degrees(360.0 * scatter(tree, 3)),
                    Vec3::splat(1.1 + scatter(tree, 4)),
                );
            }
        }
        scenery
    }

    /// Tufts and flowers round the eye, which shrink away with distance.
    pub(super) fn grass(&self, eye: Vec3) -> impl Iterator<Item = (Model, Instance)> {
        let reach = -GRASS_REACH..=GRASS_REACH;
        let tiles = reach.clone().flat_map(move |z| reach.clone().map(move |x| (x + eye.x as i32, z + eye.z as i32)));
        tiles.filter_map(move |(x, z)| {
            let luck = scatter(x, z);
            let at = Vec2::new(x as f32 + scatter(x + 999, z), z as f32 + scatter(x, z + 999));
            let feet = self.on_ground(at);
            let size = ((GRASS_REACH as f32 - eye.distance(feet)) / 5.0).min(1.0) * (0.7 + luck);
            let petals = rgb([0xfff4d8, 0xf6cf45, 0xc9a0e8][(x + z).rem_euclid(3) as usize]);
            let instance =
                Instance::new(feet, Heading::from_degrees(3600.0 * luck)).scaled(Vec3::splat(size)).dyed(petals);
            (size > 0.0 && luck < 0.75).then_some((if luck < 0.12 { Model::Flower } else { Model::Tuft }, instance))
        })
    }

    fn place(&mut self, model: Model, at: Vec2, heading: Heading, scale: Vec3) {
        let instance = Instance::new(self.on_ground(at), heading).scaled(scale);
        self.standing.push(Standing { model, instance, radius: 7.0 * scale.max_element(), prop: None });
    }

    pub(super) fn on_ground(&self, at: Vec2) -> Vec3 {
        Vec3::new(at.x, float(self.hills.ground(fixed(at))), at.y)
    }
}
