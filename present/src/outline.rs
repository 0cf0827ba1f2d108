//! Plain shapes that stand in for a game's own models.

use crate::{Heading, Subject};

/// The answer to [`Stage::outline`](crate::Stage::outline). Colours are in sRGB.
#[derive(Clone, Debug, Default)]
pub struct Outline(Vec<Shape>);

/// One part of an [`Outline`]. Each stands upright.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A body and a head, which move between ticks as the subject does.
    #[non_exhaustive]
    Figure {
        /// Its place, heading and size.
        subject: Subject,
        /// Its colour.
        colour: [u8; 3],
    },
    /// A box.
    #[non_exhaustive]
    Block {
        /// The middle of its base.
        foot: [f32; 3],
        /// Its width, height and depth.
        size: [f32; 3],
        /// The way that its depth runs.
        heading: Heading,
        /// Its colour.
        colour: [u8; 3],
    },
    /// A cylinder.
    #[non_exhaustive]
    Cylinder {
        /// The middle of its base.
        foot: [f32; 3],
        /// Its radius.
        radius: f32,
        /// Its height.
        height: f32,
        /// Its colour.
        colour: [u8; 3],
    },
}

impl Outline {
    /// No shapes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a [`Shape::Figure`].
    pub fn figure(&mut self, subject: Subject, colour: [u8; 3]) {
        self.0.push(Shape::Figure { subject, colour });
    }

    /// Adds a [`Shape::Block`].
    pub fn block(&mut self, foot: [f32; 3], size: [f32; 3], heading: Heading, colour: [u8; 3]) {
        self.0.push(Shape::Block { foot, size, heading, colour });
    }

    /// Adds a [`Shape::Cylinder`].
    pub fn cylinder(&mut self, foot: [f32; 3], radius: f32, height: f32, colour: [u8; 3]) {
        self.0.push(Shape::Cylinder { foot, radius, height, colour });
    }

    /// The shapes, in the order in which they were added.
    pub fn as_slice(&self) -> &[Shape] {
        &self.0
    }
}
