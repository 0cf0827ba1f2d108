//! Asks the add-on's scripts about the ground, what is in a camera's way, and the sizes of actors.

use godot::prelude::*;
use intercut_present::{Axes, Hit, Probe, Stage, Subject, Subjects};

/// Each callable gives null for nothing.
pub(crate) struct Scenery {
    pub(crate) axes: Axes,
    pub(crate) ground: Callable,
    pub(crate) cast: Callable,
    pub(crate) actor_size: Callable,
}

impl Default for Scenery {
    fn default() -> Self {
        Self {
            axes: Axes::GODOT,
            ground: Callable::invalid(),
            cast: Callable::invalid(),
            actor_size: Callable::invalid(),
        }
    }
}

impl Scenery {
    fn point(&self, point: [f32; 3]) -> Variant {
        Vector3::from_array(self.axes.export_point(point)).to_variant()
    }

    fn length(&self, callable: &Callable, arguments: &[Variant]) -> Option<f32> {
        let length: f32 = callable.is_valid().then(|| callable.call(arguments))?.try_to_relaxed().ok()?;
        Some(length / self.axes.tile())
    }
}

impl Stage for Scenery {
    fn subjects(&self, _: &str, _: &mut Subjects) {}

    fn actor_of_kind(&self, kind: &str) -> Option<Subject> {
        let size: Vector2 =
            self.actor_size.is_valid().then(|| self.actor_size.call(&[kind.to_variant()]))?.try_to().ok()?;
        Some(Subject::new(0, [0.0; 3]).with_size(size.x / self.axes.tile(), size.y / self.axes.tile()))
    }

    fn actor_of_model(&self, model: &str) -> Option<Subject> {
        self.actor_of_kind(model)
    }

    fn ground(&self, [x, z]: [f32; 2]) -> f32 {
        self.length(&self.ground, &[self.point([x, 0.0, z])]).unwrap_or(0.0)
    }

    fn cast(&self, probe: &Probe) -> Option<Hit> {
        let radius = (probe.radius() * self.axes.tile()).to_variant();
        self.length(&self.cast, &[self.point(probe.from()), self.point(probe.to()), radius]).map(Hit::at)
    }
}
