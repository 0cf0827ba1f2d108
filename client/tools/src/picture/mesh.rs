//! Builds low-polygon models from turned shapes. A model stands on the origin and faces +Z.

use std::f32::consts::{FRAC_1_SQRT_2, PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Quat, Vec3};

use super::{Rgb, scatter};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// The joint that its part turns about, and the height about which an eye or a mouth closes.
    pub joint: [f32; 4],
    /// The fourth byte is a [`Dye`].
    pub colour: [u8; 4],
    pub part: u32,
}

/// How the shader moves and lights a vertex. The numbers are repeated in `world.wgsl`.
#[derive(Clone, Copy)]
pub enum Part {
    Body = 0,
    Head = 1,
    Jaw = 2,
    Eye = 3,
    Mouth = 4,
    RightArm = 5,
    LeftArm = 6,
    RightLeg = 7,
    LeftLeg = 8,
    Wheel = 9,
    Glow = 10,
    Ground = 11,
}

/// Which of an instance's colours multiplies a vertex's.
#[derive(Clone, Copy)]
pub enum Dye {
    None = 0,
    Team = 128,
    Hair = 255,
}

pub struct Builder {
    pub vertices: Vec<Vertex>,
    /// Whether this is the model for close by.
    pub is_fine: bool,
    pen: Vertex,
    frame: Affine3A,
    /// How far normals lean from each face's toward the round shape's.
    roundness: f32,
    /// How much corners and shades are shaken, for rock and foliage.
    roughness: f32,
}

impl Builder {
    pub fn new(is_fine: bool) -> Self {
        Self {
            vertices: Vec::new(),
            is_fine,
            pen: Vertex::zeroed(),
            frame: Affine3A::IDENTITY,
            roundness: 0.0,
            roughness: 0.0,
        }
    }

    pub fn part(&mut self, part: Part, joint: [f32; 3]) -> &mut Self {
        self.pen.part = part as u32;
        self.pen.joint = self.frame.transform_point3(joint.into()).extend(0.0).into();
        self
    }

    /// A part of the head that closes about a height.
    pub fn feature(&mut self, part: Part, height: f32) -> &mut Self {
        self.pen.part = part as u32;
        self.pen.joint[3] = self.frame.transform_point3(Vec3::Y * height).y;
        self
    }

    pub fn paint(&mut self, [red, green, blue]: Rgb) -> &mut Self {
        self.pen.colour = [red, green, blue, Dye::None as u8];
        self
    }

    /// An instance's own colour, at a brightness of up to 255.
    pub fn dye(&mut self, dye: Dye, brightness: u8) -> &mut Self {
        self.pen.colour = [brightness, brightness, brightness, dye as u8];
        self
    }

    pub fn finish(&mut self, roundness: f32, roughness: f32) -> &mut Self {
        self.roundness = roundness;
        self.roughness = roughness;
        self
    }

    pub fn within(&mut self, frame: Affine3A, build: impl FnOnce(&mut Self)) -> &mut Self {
        let outer = self.frame;
        self.frame = outer * frame;
        build(self);
        self.frame = outer;
        self
    }

    /// Builds at a place, turned about X, Y and Z by so many degrees.
    pub fn tilted(&mut self, at: [f32; 3], degrees: [f32; 3], build: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let [x, y, z] = degrees.map(f32::to_radians);
        self.within(
            Affine3A::from_rotation_translation(Quat::from_euler(glam::EulerRot::YXZ, y, x, z), at.into()),
            |it| _ = build(it),
        )
    }

    /// Builds on both sides. The argument is 1 for the model's left, and -1 for its right.
    pub fn pair(&mut self, build: impl Fn(&mut Self, f32) -> &mut Self) -> &mut Self {
        build(build(self, 1.0), -1.0)
    }

    /// Builds only in the model for close by.
    pub fn detail(&mut self, build: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        if self.is_fine { build(self) } else { self }
    }

    /// Turns an outline of `[radius, height]`, from the bottom up, about an upright axis through `at`.
    pub fn turned(&mut self, at: [f32; 3], scale: [f32; 3], sides: usize, outline: &[[f32; 2]]) -> &mut Self {
        let frame = self.frame * Affine3A::from_scale_rotation_translation(scale.into(), Quat::IDENTITY, at.into());
        let normals = frame.matrix3.inverse().transpose();
        let sides = if self.is_fine { sides } else { sides.min(5) };
        let (seed, roughness) = (self.vertices.len() as i32, self.roughness);
        let corner = |ring: usize, side: usize| {
            let (sine, cosine) = (TAU * (side as f32 + 0.5) / sides as f32).sin_cos();
            let [radius, height] = outline[ring];
            let radius = radius * (1.0 + roughness * (scatter(seed, (ring * sides + side % sides) as i32) - 0.5));
            let [r0, h0] = outline[ring.saturating_sub(1)];
            let [r1, h1] = outline[(ring + 1).min(outline.len() - 1)];
            let round = normals * Vec3::new(sine * (h1 - h0), r0 - r1, cosine * (h1 - h0));
            (frame.transform_point3(Vec3::new(sine * radius, height, cosine * radius)), round.normalize_or_zero())
        };
        for (ring, side) in (1..outline.len()).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
            let [a, b, c, d] =
                [corner(ring - 1, side), corner(ring - 1, side + 1), corner(ring, side + 1), corner(ring, side)];
            self.triangle([a, b, c]);
            self.triangle([a, c, d]);
        }
        self
    }

    pub fn ball(&mut self, at: [f32; 3], radii: [f32; 3]) -> &mut Self {
        let (sides, rings) = match radii.into_iter().fold(0.0, f32::max) {
            _ if !self.is_fine => (5, 3),
            ..0.1 => (8, 5),
            _ => (12, 8),
        };
        let outline: Vec<_> = (0..=rings)
            .map(|ring| (PI * ring as f32 / rings as f32).sin_cos())
            .map(|(r, h)| [r.max(0.0), -h])
            .collect();
        self.turned(at, radii, sides, &outline)
    }

    /// A closed cylinder or cone between two points.
    pub fn rod(&mut self, from: [f32; 3], to: [f32; 3], [start, end]: [f32; 2]) -> &mut Self {
        let way = Vec3::from(to) - Vec3::from(from);
        let sides = if self.is_fine { 8 } else { 4 };
        let frame = Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, way.normalize()), from.into());
        let outline = [[0.0, 0.0], [start, 0.0], [end, 1.0], [0.0, 1.0]];
        self.within(frame, |it| _ = it.turned([0.0; 3], [1.0, way.length(), 1.0], sides, &outline))
    }

    pub fn block(&mut self, middle: [f32; 3], size: [f32; 3]) -> &mut Self {
        self.tapered_block(middle, size, 1.0)
    }

    /// A block whose top is `top` times as wide and deep as its bottom.
    pub fn tapered_block(&mut self, middle: [f32; 3], size: [f32; 3], top: f32) -> &mut Self {
        let roundness = std::mem::take(&mut self.roundness);
        self.turned(middle, size, 4, &[[0.0, -0.5], [FRAC_1_SQRT_2, -0.5], [FRAC_1_SQRT_2 * top, 0.5], [0.0, 0.5]]);
        self.roundness = roundness;
        self
    }

    /// A flat, convex face, whose corners run anticlockwise as it is seen.
    pub fn face(&mut self, corners: &[[f32; 3]]) -> &mut Self {
        for pair in corners[1..].windows(2) {
            self.triangle(
                [corners[0], pair[0], pair[1]].map(|corner| (self.frame.transform_point3(corner.into()), Vec3::ZERO)),
            );
        }
        self
    }

    fn triangle(&mut self, corners: [(Vec3, Vec3); 3]) {
        let facing = (corners[1].0 - corners[0].0).cross(corners[2].0 - corners[0].0);
        if facing.length_squared() < 1e-16 {
            return;
        }
        let shade = 1.0 - 0.5 * self.roughness * scatter(self.vertices.len() as i32, 1);
        let [red, green, blue, dye] = self.pen.colour;
        let [red, green, blue] = [red, green, blue].map(|part| (f32::from(part) * shade) as u8);
        self.vertices.extend(corners.map(|(position, round)| Vertex {
            position: position.into(),
            normal: facing.normalize().lerp(round, self.roundness).normalize().into(),
            colour: [red, green, blue, dye],
            ..self.pen
        }));
    }
}
