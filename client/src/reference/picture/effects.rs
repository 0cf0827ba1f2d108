//! How signals look in the world: a `burst`, a `ping` and a `mark`.

use std::f32::consts::TAU;

use glam::Vec3;
use intercut_present::{Frame, Heading, Signal, Stage, Subjects};
use intercut_tools::picture::{Instance, Rgb, rgb, scatter};

use super::WorldDrawing;
use super::models::Model;
use crate::reference::moments::{Effect, Kind};
use crate::reference::world::World;

const SIGNAL: Rgb = rgb(0xffd24a);
const FLAMES: [Rgb; 3] = [rgb(0xfff2b0), rgb(0xffb030), rgb(0xf06018)];
const SPARKS: i32 = 48;

impl WorldDrawing {
    pub(super) fn effect(&mut self, effect: &Effect, progress: f32) {
        match effect.kind {
            Kind::Burst(size) => self.burst(effect, size, progress),
            Kind::Ping => self.ring(effect.at, 0.5 + 3.0 * (3.0 * progress).fract(), SIGNAL),
        }
    }

    /// Sparks fly out, fall, and burn down.
    fn burst(&mut self, effect: &Effect, size: f32, progress: f32) {
        let flown = 1.0 - (1.0 - progress).powi(3);
        for spark in 0..SPARKS {
            let chance = |which: i32| scatter(spark + effect.id.get() as i32 % 1000, which);
            let (sine, cosine) = (TAU * chance(0)).sin_cos();
            let way = Vec3::new(sine, 0.3 + 1.6 * chance(1), cosine).normalize() * (0.3 + 0.9 * chance(2));
            let at = effect.at + Vec3::Y * 0.3 + (way * flown - Vec3::Y * 0.35 * progress * progress) * size;
            let radius = size.sqrt() * (0.03 + 0.08 * chance(3)) * (1.0 - progress);
            let instance = Instance::new(at, Heading::default()).scaled(Vec3::splat(radius));
            self.drawing.add(Model::Spark, instance.dyed(FLAMES[spark as usize % FLAMES.len()]), radius);
        }
        if progress < 0.5 {
            self.ring(effect.at, 1.4 * size * flown, FLAMES[1]);
        }
    }

    /// A ring under each of those whom a span is on, or at its point.
    pub(super) fn mark(&mut self, span: &Signal, frame: &Frame<'_>, world: &World) {
        let pulse = 0.3 + 0.08 * (span.time().as_secs_f32() * 5.0).sin();
        let marked = subjects_of(span, frame, world);
        for subject in marked.as_slice() {
            self.ring(subject.between_ticks(frame.fraction()).feet().into(), subject.radius() + pulse, SIGNAL);
        }
        if let Some(place) = span.place().filter(|_| marked.as_slice().is_empty()) {
            self.ring(place.into(), 0.5 + pulse, SIGNAL);
        }
    }
}

pub(super) fn subjects_of(span: &Signal, frame: &Frame<'_>, world: &World) -> Subjects {
    let mut subjects = Subjects::new();
    if let Some(name) = span.subject() {
        frame.stage(world).subjects(name, &mut subjects);
    }
    subjects
}
