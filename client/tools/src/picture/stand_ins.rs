//! Another game's stage, in plain shapes.

use glam::Vec3;
use intercut_present::{Frame, Heading, Outline, Performance, Shape, Stage, Subject, Subjects};

use intercut_sim::Scenario;

use super::mesh::{Builder, Dye};
use super::{AnyStage, Drawing, Gpu, Ground, Instance, Model, Renderer, Rgb, StagePainter, TEAM_COLOURS, rgb};

/// Draws any stage's [outline](Stage::outline).
#[derive(Default)]
pub struct StandIns {
    /// The renderer, with the game's setup that its ground was made for.
    built: Option<(Vec<u8>, Renderer, Drawing)>,
}

impl StagePainter for StandIns {
    fn prepare(
        &mut self,
        gpu: &Gpu,
        scenario: &Scenario,
        stage: &dyn AnyStage,
        frame: &Frame<'_>,
    ) -> (&mut Renderer, &Drawing) {
        self.built.take_if(|(setup, ..)| setup != scenario.encoded_setup());
        let (_, renderer, drawing) = self.built.get_or_insert_with(|| {
            let renderer = Renderer::new::<Solid>(gpu.clone(), Ground::of_stage(stage));
            (scenario.encoded_setup().into(), renderer, Drawing::new::<Solid>())
        });
        drawing.prepare_stand_ins(stage, frame);
        (renderer, drawing)
    }
}

/// The shapes, at size 1 and in the instance's colour.
#[derive(Clone, Copy)]
enum Solid {
    Block,
    Cylinder,
    Body,
    Head,
}

impl Model for Solid {
    const ALL: &'static [Self] = &[Self::Block, Self::Cylinder, Self::Body, Self::Head];

    fn index(self) -> usize {
        self as usize
    }

    fn build(self, builder: &mut Builder) {
        match self {
            Self::Block => block(builder),
            Self::Cylinder => cylinder(builder),
            Self::Body => body(builder),
            Self::Head => head(builder),
        }
    }
}

impl Drawing {
    /// Starts afresh with the stage's outline, as `frame` shows it.
    fn prepare_stand_ins(&mut self, stage: &dyn Stage, frame: &Frame<'_>) {
        self.begin(frame);
        let mut outline = Outline::new();
        stage.outline(&mut outline);
        let scene = frame.scene().filter(|_| outline.as_slice().is_empty());
        for (name, (_, colour)) in scene.iter().flat_map(|scene| scene.subjects()).zip(TEAM_COLOURS.iter().cycle()) {
            let mut subjects = Subjects::new();
            stage.subjects(name, &mut subjects);
            for subject in subjects.as_slice() {
                outline.figure(*subject, *colour);
            }
        }
        for actor in frame.performances().filter(Performance::is_actor) {
            self.figure(actor.subject().with_heading(actor.heading()), rgb(0xf0f0f0));
        }
        let is_doubled = |id| frame.performances().any(|it| it.is_double() && it.subject().id() == id);
        for shape in outline.as_slice() {
            match *shape {
                Shape::Figure { subject, .. } if is_doubled(subject.id()) => {}
                Shape::Figure { subject, colour, .. } => self.figure(subject.between_ticks(frame.fraction()), colour),
                Shape::Block { foot, size, heading, colour, .. } => {
                    self.solid(Solid::Block, foot.into(), size.into(), heading, colour)
                }
                Shape::Cylinder { foot, radius, height, colour, .. } => self.solid(
                    Solid::Cylinder,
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
        let feet = Vec3::from(subject.feet());
        let radius = subject.radius();
        let [eyes, head] = subject.head().map(|share| share * subject.height());
        // A camera inside a figure is looking through its eyes.
        if self.eye.distance(feet + Vec3::Y * eyes) > head / 2.0 {
            self.solid(Solid::Body, feet, Vec3::new(radius, eyes - head * 0.4, radius), subject.heading(), colour);
            self.solid(Solid::Head, feet + Vec3::Y * eyes, Vec3::splat(head), subject.heading(), colour);
        }
    }

    fn solid(&mut self, model: Solid, at: Vec3, scale: Vec3, heading: Heading, colour: Rgb) {
        self.add(model, Instance::new(at, heading).scaled(scale).dyed(colour), 3.0 * scale.length());
    }
}

fn block(model: &mut Builder) {
    model.dye(Dye::Team, 255).finish(0.0, 0.0).block([0.0, 0.5, 0.0], [1.0; 3]);
}

fn cylinder(model: &mut Builder) {
    model.is_fine = true;
    model.dye(Dye::Team, 255).finish(0.0, 0.0).turned(
        [0.0; 3],
        [1.0; 3],
        20,
        &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
    );
}

fn body(model: &mut Builder) {
    let outline = [[0.0, 0.0], [0.85, 0.0], [0.75, 0.45], [1.0, 0.8], [0.85, 0.92], [0.35, 1.0], [0.0, 1.0]];
    model.dye(Dye::Team, 255).finish(1.0, 0.0).turned([0.0; 3], [1.0, 1.0, 0.75], 14, &outline);
}

/// Its eyes are level with its middle, and they and its nose show where it faces.
fn head(model: &mut Builder) {
    model
        .paint(rgb(0xe6dccb))
        .finish(1.0, 0.0)
        .ball([0.0; 3], [0.42, 0.5, 0.44])
        .ball([0.0, -0.1, 0.43], [0.06, 0.08, 0.09]);
    model.paint(rgb(0x26242c)).pair(|model, side| model.ball([0.16 * side, 0.02, 0.39], [0.05, 0.06, 0.04]));
}
