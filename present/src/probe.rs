//! Questions about what is in a camera's way.

use glam::Vec3;

/// A ray, or a sphere that moves along one. See [`Stage::cast`](crate::Stage::cast).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    from: Vec3,
    to: Vec3,
    radius: f32,
    /// The figures that it passes through. Without them, it passes through all.
    spares: Option<[u64; 2]>,
    passes_thin: bool,
    seconds_ahead: f32,
}

impl Probe {
    /// A ray that only scenery stops.
    pub fn new(from: [f32; 3], to: [f32; 3]) -> Self {
        Self { from: from.into(), to: to.into(), radius: 0.0, spares: None, passes_thin: false, seconds_ahead: 0.0 }
    }

    /// Makes it a sphere.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Makes figures stop it too, all but the subjects with these ids.
    #[must_use]
    pub fn with_figures_but(self, spared: [u64; 2]) -> Self {
        Self { spares: Some(spared), ..self }
    }

    /// Lets it pass thin things, such as posts and trees, which hide someone only for a moment.
    #[must_use]
    pub fn passing_thin(self) -> Self {
        Self { passes_thin: true, ..self }
    }

    pub(crate) fn ahead(self, seconds: f32) -> Self {
        Self { seconds_ahead: seconds.max(0.0), ..self }
    }

    pub(crate) fn starting_at(self, from: Vec3) -> Self {
        Self { from, ..self }
    }

    /// How far into the future it asks. Take each figure to be where it would be by then at its present velocity, and
    /// cameras choose angles that nobody is about to walk through. A game that passes over this gets a cut soon after
    /// a view is blocked.
    pub fn seconds_ahead(&self) -> f32 {
        self.seconds_ahead
    }

    /// Whether thin things stop it.
    pub fn stops_at_thin(&self) -> bool {
        !self.passes_thin
    }

    /// Whether any figure can stop it.
    pub fn stops_at_figures(&self) -> bool {
        self.spares.is_some()
    }

    /// Where it starts.
    pub fn from(&self) -> [f32; 3] {
        self.from.into()
    }

    /// Where it ends, which may be where it starts.
    pub fn to(&self) -> [f32; 3] {
        self.to.into()
    }

    /// Its radius, which is 0 for a ray.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether the figure with this id stops it.
    pub fn stops_at(&self, figure: u64) -> bool {
        self.spares.is_some_and(|spared| !spared.contains(&figure))
    }
}

/// What stopped a [`Probe`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    distance: f32,
}

impl Hit {
    /// Something that the probe touches after going this far. That is 0 if it starts inside.
    pub fn at(distance: f32) -> Self {
        Self { distance }
    }

    /// How far the probe went.
    pub fn distance(&self) -> f32 {
        self.distance
    }
}
