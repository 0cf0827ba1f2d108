//! The height of the ground.

use alloc::vec::Vec;

use super::{Hill, Map, PropKind, Region};
use crate::{Fx, FxVec2};

/// The side of the squares by which hills and ramps are looked up, as a power of two tiles.
const CHUNK_BITS: u32 = 4;
const RAMP_HALF_LENGTH: Fx = Fx::from_int(2);
const RAMP_HALF_WIDTH: Fx = Fx::ratio(3, 2);
const RAMP_HEIGHT: Fx = Fx::ratio(11, 10);
/// A ramp's sides and back fall to the ground over this distance, so that the ground has no steps.
const RAMP_SKIRT: Fx = Fx::ratio(3, 10);

/// A map's hills and ramps, indexed by place.
#[derive(Clone, Debug)]
pub struct Terrain {
    columns: i64,
    rows: i64,
    features: Vec<Feature>,
    chunks: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Debug)]
enum Feature {
    Hill(Hill),
    Ramp(Ramp),
}

#[derive(Clone, Copy, Debug)]
struct Ramp {
    at: FxVec2,
    forward: FxVec2,
    size: Fx,
}

impl Ramp {
    /// How far `at` lies along the ramp and to its side, for a ramp of size 1.
    fn local(&self, at: FxVec2) -> (Fx, Fx) {
        let offset = (at - self.at) / self.size;
        (offset.dot(self.forward), offset.dot(self.forward.turned_right()).abs())
    }

    fn height(&self, at: FxVec2) -> Fx {
        let (along, aside) = self.local(at);
        let unit = |value: Fx| value.clamp(Fx::ZERO, Fx::ONE);
        let rise = unit((along + RAMP_HALF_LENGTH) / (RAMP_HALF_LENGTH + RAMP_HALF_LENGTH));
        let beyond = (along - RAMP_HALF_LENGTH).max(aside - RAMP_HALF_WIDTH);
        RAMP_HEIGHT * self.size * rise * unit(Fx::ONE - beyond / RAMP_SKIRT)
    }
}

impl Terrain {
    /// The terrain of a map.
    pub fn new(map: &Map) -> Self {
        let [columns, rows] = map.size.map(|tiles| (i64::from(tiles) >> CHUNK_BITS) + 1);
        let ramps = map.props.iter().filter(|prop| prop.kind == PropKind::Ramp);
        let ramps = ramps.map(|prop| Ramp { at: prop.at, forward: prop.heading.direction(), size: prop.size });
        let features = map.hills.iter().copied().map(Feature::Hill).chain(ramps.map(Feature::Ramp)).collect();
        let mut terrain = Self { columns, rows, features, chunks: alloc::vec![Vec::new(); (columns * rows) as usize] };
        for (index, feature) in terrain.features.iter().enumerate() {
            let covered = match feature {
                Feature::Hill(hill) => Region::around(hill.at, hill.radius),
                Feature::Ramp(ramp) => Region::around(ramp.at, ramp.size * Fx::from_int(3)),
            };
            let (west, north) = terrain.chunk_of(covered.from);
            let (east, south) = terrain.chunk_of(covered.to);
            for row in north..=south {
                for column in west..=east {
                    terrain.chunks[(row * columns + column) as usize].push(index as u32);
                }
            }
        }
        terrain
    }

    /// The height of the ground, which is 0 away from hills and ramps.
    pub fn ground(&self, at: FxVec2) -> Fx {
        self.near(at).fold(Fx::ZERO, |sum, feature| match feature {
            Feature::Hill(hill) => sum + hill_height(hill, at),
            Feature::Ramp(ramp) => sum + ramp.height(at),
        })
    }

    /// If the step from `from` to `to` goes off the lip of a ramp, how much it would have climbed on it.
    pub(super) fn launch(&self, from: FxVec2, to: FxVec2) -> Option<Fx> {
        self.near(from).find_map(|feature| {
            let Feature::Ramp(ramp) = feature else { return None };
            let ((before, aside), (after, _)) = (ramp.local(from), ramp.local(to));
            let leaves = aside <= RAMP_HALF_WIDTH && before <= RAMP_HALF_LENGTH && after > RAMP_HALF_LENGTH;
            leaves.then(|| (after - before) * ramp.size * RAMP_HEIGHT / (RAMP_HALF_LENGTH + RAMP_HALF_LENGTH))
        })
    }

    fn near(&self, at: FxVec2) -> impl Iterator<Item = &Feature> {
        let (column, row) = self.chunk_of(at);
        self.chunks[(row * self.columns + column) as usize].iter().map(|&index| &self.features[index as usize])
    }

    fn chunk_of(&self, at: FxVec2) -> (i64, i64) {
        ((at.x.floor() >> CHUNK_BITS).clamp(0, self.columns - 1), (at.z.floor() >> CHUNK_BITS).clamp(0, self.rows - 1))
    }
}

fn hill_height(hill: &Hill, at: FxVec2) -> Fx {
    let down = ((at - hill.at).length() - hill.flat).max(Fx::ZERO) / (hill.radius - hill.flat);
    let inside = (Fx::ONE - down * down).max(Fx::ZERO);
    hill.height * inside * inside
}
