//! Another game's stage, in plain shapes.

use glam::Vec3;
use intercut_present::{Frame, Heading, Outline, Shape, Stage, Subject, Subjects};

use super::drawing::{Instance, TEAM_COLOURS};
use super::models::Model;
use super::{Drawing, Rgb};

impl Drawing {
    /// Starts afresh with the stage's outline, as `frame` shows it.
    pub(super) fn prepare_stand_ins(&mut self, stage: &dyn Stage, frame: &Frame<'_>) {
        self.begin(frame);
        let mut outline = Outline::new();
        stage.outline(&mut outline);
        let scene = frame.scene().filter(|_| outline.as_slice().is_empty());
        for (name, (_, colour)) in scene.iter().flat_map(|scene| scene.subjects()).zip(TEAM_COLOURS.iter().cycle()) {
            let mut subjects = Subjects::new();
            stage.subjects(name, &mut subjects);
            subjects.as_slice().iter().for_each(|subject| outline.figure(*subject, *colour));
        }
        for shape in outline.as_slice() {
            match *shape {
                Shape::Figure { subject, colour, .. } => self.figure(subject.between_ticks(frame.fraction()), colour),
                Shape::Block { foot, size, heading, colour, .. } => {
                    self.solid(Model::Block, foot.into(), size.into(), heading, colour)
                }
                Shape::Cylinder { foot, radius, height, colour, .. } => self.solid(
                    Model::Cylinder,
                    foot.into(),
                    Vec3::new(radius, height, radius),
                    Heading::default(),
                    colour,
                ),
                _ => {}
            }
        }
    }

    fn figure(&mut self, subject: Subject, colour: Rgb) {
        let (feet, radius, [eyes, head]) =
            (Vec3::from(subject.feet()), subject.radius(), subject.head().map(|share| share * subject.height()));
        // A camera inside a figure is looking through its eyes.
        if self.eye.distance(feet + Vec3::Y * eyes) > head / 2.0 {
            self.solid(Model::Body, feet, Vec3::new(radius, eyes - head * 0.4, radius), subject.heading(), colour);
            self.solid(Model::Head, feet + Vec3::Y * eyes, Vec3::splat(head), subject.heading(), colour);
        }
    }

    fn solid(&mut self, model: Model, at: Vec3, scale: Vec3, heading: Heading, colour: Rgb) {
        self.add(model, Instance::new(at, heading).scaled(scale).dyed(colour), 3.0 * scale.length());
    }
}
