//! What stops a camera's probe: upright boxes and cylinders.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use intercut_present::{Heading, Outline, Probe};
use intercut_sim::skirmish::{Map, Prop, Terrain};

use super::{Figure, float, floats};

#[derive(Clone, Copy)]
pub(super) struct Solid {
    at: Vec2,
    /// Half its width and depth. For a cylinder, both are the radius.
    half: Vec2,
    /// Where a box faces.
    forward: Option<Vec2>,
    heights: [f32; 2],
    is_thin: bool,
}

/// The side of the squares by which solids are looked up, in tiles.
const SQUARE: f32 = 8.0;

/// A map's props, indexed by place.
pub(super) struct Solids {
    size: UVec2,
    squares: Vec<Vec<Solid>>,
}

impl Solids {
    pub(super) fn new(map: &Map, terrain: &Terrain) -> Self {
        let size = UVec2::from(map.size.map(u32::from)) / SQUARE as u32 + 1;
        let mut solids = Self { size, squares: vec![Vec::new(); size.element_product() as usize] };
        for solid in map.props.iter().flat_map(|prop| Solid::of_prop(prop, terrain)) {
            let reach =
                solid.forward.map_or(solid.half, |way| way.perp().abs() * solid.half.x + way.abs() * solid.half.y);
            for square in solids.covering(solid.at - reach, solid.at + reach) {
                solids.squares[square].push(solid);
            }
        }
        solids
    }

    /// Those that a probe could touch. One may come twice.
    pub(super) fn near(&self, probe: &Probe) -> impl Iterator<Item = Solid> {
        let [from, to] = [probe.from(), probe.to()].map(|[x, _, z]| Vec2::new(x, z));
        let reach = 1.5 * probe.radius();
        let solids = self.covering(from.min(to) - reach, from.max(to) + reach).flat_map(|square| &self.squares[square]);
        solids.copied().filter(|solid| probe.stops_at_thin() || !solid.is_thin)
    }

    fn covering(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = usize> + use<> {
        let [from, to] = [from, to].map(|at| (at / SQUARE).as_uvec2().min(self.size - 1));
        let width = self.size.x;
        (from.y..=to.y).flat_map(move |row| (from.x..=to.x).map(move |column| (row * width + column) as usize))
    }
}

impl Solid {
    pub(super) fn outline(&self, out: &mut Outline) {
        let ([bottom, top], colour) = (self.heights, [160, 152, 140]);
        let (foot, Vec2 { x: width, y: depth }) = ([self.at.x, bottom, self.at.y], 2.0 * self.half);
        match self.forward {
            Some(way) => out.block(foot, [width, top - bottom, depth], Heading::of([way.x, 0.0, way.y]), colour),
            None => out.cylinder(foot, self.half.x, top - bottom, colour),
        }
    }

    pub(super) fn of_prop(prop: &Prop, terrain: &Terrain) -> impl Iterator<Item = Self> + use<> {
        let ground = float(terrain.ground(prop.at));
        let forward = floats(prop.heading.direction());
        let is_thin = prop.kind.is_thin();
        prop.solids().map(move |solid| Self {
            is_thin,
            at: floats(solid.at),
            half: Vec2::new(float(solid.half_width), float(solid.half_depth.unwrap_or(solid.half_width))),
            forward: solid.half_depth.map(|_| forward),
            // What stands on a slope reaches down to it.
            heights: [
                ground + Some(float(solid.bottom)).filter(|bottom| *bottom > 0.0).unwrap_or(-1.0),
                ground + float(solid.top),
            ],
        })
    }

    /// A body, and a narrower head.
    pub(super) fn of_figure(figure: &Figure, feet: Vec3) -> [Self; 2] {
        let height = figure.height();
        let part = |radius, from, to| Self {
            at: feet.xz(),
            half: Vec2::splat(radius),
            forward: None,
            is_thin: false,
            heights: [feet.y + from, feet.y + to],
        };
        let head = figure.look.head[1] * height;
        let neck = height - 1.2 * head;
        [part(figure.radius(), 0.0, neck), part(0.6 * head, neck, height)]
    }

    /// The share of its way after which a probe touches this, grown by the probe's radius.
    pub(super) fn stops(&self, probe: &Probe) -> Option<f32> {
        let (from, radius) = (Vec3::from(probe.from()), probe.radius());
        let start = from.xz() - self.at;
        let way = Vec3::from(probe.to()) - from;
        let half = self.half + radius;
        let [low, high] = self.heights;
        let upright = slab(from.y - (low + high) / 2.0, way.y, (high - low) / 2.0 + radius);
        let [first, second] = match self.forward {
            Some(forward) => [(forward.perp(), half.x), (forward, half.y)]
                .map(|(axis, half)| slab(start.dot(axis), way.xz().dot(axis), half)),
            None => [disc(start, way.xz(), half.x), 0.0..1.0],
        };
        let inside = [upright, first, second]
            .into_iter()
            .fold(0.0..1.0, |a: Range<f32>, b| a.start.max(b.start)..a.end.min(b.end));
        (inside.start < inside.end).then_some(inside.start)
    }
}

/// The shares of a way for which one coordinate is within `half` of 0.
fn slab(start: f32, way: f32, half: f32) -> Range<f32> {
    if way.abs() < 1e-6 {
        return 0.0..f32::from(start.abs() < half);
    }
    let (a, b) = ((-half - start) / way, (half - start) / way);
    a.min(b)..a.max(b)
}

/// The same for being within `radius` of the origin.
fn disc(start: Vec2, way: Vec2, radius: f32) -> Range<f32> {
    let along = way.normalize_or(Vec2::X);
    slab(start.dot(along), way.length(), (radius * radius - start.perp_dot(along).powi(2)).max(0.0).sqrt())
}
