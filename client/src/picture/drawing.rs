//! What to draw on one frame: the instances of each mesh, and the camera. It needs no graphics device.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use intercut_present::{Frame, Heading};
use intercut_sim::skirmish::Map;
use intercut_sim::{PlayerId, Scenario, TICKS_PER_SECOND};

use super::acting::{self, Role};
use super::models::Model;
use super::scenery::Scenery;
use super::sun::{self, Cascade};
use super::{Rgb, rgb};
use crate::world::World;

/// A model gets its fine mesh once a tile at its distance covers this many pixels.
const FINE_PIXELS: f32 = 26.0;
/// Something this far outside the view can still throw a shadow into it.
const SHADOW_REACH: f32 = 3.0;

/// Seats named for a colour get it. The rest take these in order.
pub(super) const TEAM_COLOURS: [(&str, Rgb); 16] = [
    ("red", rgb(0xd23a32)),
    ("blue", rgb(0x3872dc)),
    ("violet", rgb(0x9050c8)),
    ("gold", rgb(0xeab92e)),
    ("teal", rgb(0x22b0a8)),
    ("orange", rgb(0xef7f24)),
    ("green", rgb(0x2e9e44)),
    ("grey", rgb(0x8c929a)),
    ("pink", rgb(0xf08cb8)),
    ("white", rgb(0xf0f0f0)),
    ("black", rgb(0x2c2c32)),
    ("brown", rgb(0x865432)),
    ("yellow", rgb(0xf4ea4a)),
    ("cyan", rgb(0x6cdcf4)),
    ("purple", rgb(0x5c2c84)),
    ("navy", rgb(0x20306c)),
];

/// One copy of a mesh, as `world.wgsl` reads it. Angles are in radians.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Instance {
    /// Its foot, and its turn about the upright.
    pub(super) place: [f32; 4],
    pub(super) scale_and_pitch: [f32; 4],
    /// The legs or wheels, the right arm, and the left.
    pub(super) limbs: [f32; 4],
    /// The head's turn and nod, how open the mouth is, and how shut the eyes.
    pub(super) head: [f32; 4],
    /// The fourth byte is the flash of a hit.
    pub(super) team: [u8; 4],
    pub(super) hair: [u8; 4],
}

impl Instance {
    pub(super) fn new(feet: Vec3, heading: Heading) -> Self {
        Self {
            place: feet.extend(PI - heading.degrees().to_radians()).into(),
            scale_and_pitch: [1.0, 1.0, 1.0, 0.0],
            ..Self::zeroed()
        }
    }

    pub(super) fn scaled(self, scale: Vec3) -> Self {
        Self { scale_and_pitch: scale.extend(self.scale_and_pitch[3]).into(), ..self }
    }

    pub(super) fn dyed(self, [red, green, blue]: Rgb) -> Self {
        Self { team: [red, green, blue, self.team[3]], ..self }
    }
}

/// What is the same on every frame of a match.
pub(crate) struct Set {
    scenery: Scenery,
    colours: Vec<Rgb>,
}

impl Set {
    pub(crate) fn new(scenario: &Scenario, map: &Map) -> Self {
        let named = |seat: &intercut_sim::Seat| {
            TEAM_COLOURS.iter().find(|(name, _)| name.eq_ignore_ascii_case(seat.name())).map(|it| it.1)
        };
        let taken: Vec<_> = scenario.seats().iter().map(named).collect();
        let mut spare = TEAM_COLOURS.iter().map(|it| it.1).filter(|colour| !taken.contains(&Some(*colour)));
        Self {
            scenery: Scenery::new(map),
            colours: taken.iter().filter_map(|colour| colour.or_else(|| spare.next())).collect(),
        }
    }

    pub(crate) fn colour(&self, player: PlayerId) -> Rgb {
        self.colours.get(player.index()).copied().unwrap_or_default()
    }
}

/// It is kept from frame to frame, so that its lists are reused.
pub(crate) struct Drawing {
    pub(super) instances: [Vec<Instance>; Model::MESHES],
    pub(super) view_projection: Mat4,
    pub(super) eye: Vec3,
    /// How far away the camera's target is.
    pub(super) focus: f32,
    pub(super) cascades: [Cascade; 2],
    /// The view's sides, facing inward.
    planes: [Vec4; 4],
    fine_within: f32,
    roles: Vec<Role>,
}

impl Drawing {
    pub(crate) fn new() -> Self {
        Self {
            instances: std::array::from_fn(|_| Vec::new()),
            view_projection: Mat4::IDENTITY,
            eye: Vec3::ZERO,
            focus: 1.0,
            cascades: Default::default(),
            planes: [Vec4::ZERO; 4],
            fine_within: 0.0,
            roles: Vec::new(),
        }
    }

    /// Starts afresh with the world as `frame` shows it.
    pub(crate) fn prepare(&mut self, set: &Set, world: &World, frame: &Frame<'_>) {
        let fraction = frame.fraction();
        self.begin(frame);
        for (model, instance, radius) in &set.scenery.standing {
            self.add(*model, *instance, *radius);
        }
        set.scenery.grass(self.eye).for_each(|(model, instance)| self.add(model, instance, 0.3));

        let per_second = TICKS_PER_SECOND as f32;
        let clock = ((world.tick().get() % 72_000) as f32 + fraction) / per_second;
        acting::cast(frame, world, &mut self.roles);
        for figure in world.figures() {
            // A camera inside a figure is looking through its eyes, or has been pressed against it by a wall.
            let from_feet = self.eye - figure.feet_at(fraction);
            let holds_the_eye = from_feet.with_y(0.0).length() < 0.42 && from_feet.y < figure.height() + 0.1;
            if self.sees(figure.feet, SHADOW_REACH) && !holds_the_eye {
                let role = self.roles.iter().find(|role| role.id == figure.id);
                self.push(
                    acting::model(figure),
                    acting::pose(figure, role, fraction, clock).dyed(set.colour(figure.owner)),
                );
            }
        }
        for (figure, ticks) in world.fallen() {
            let instance = acting::fallen(figure, (ticks.get() as f32 + fraction) / per_second);
            self.add(acting::model(figure), instance.dyed(set.colour(figure.owner)), SHADOW_REACH);
        }
        for (at, way) in world.arrows(fraction) {
            let mut instance = Instance::new(at, Heading::of(way.into()));
            instance.scale_and_pitch[3] = -way.normalize_or_zero().y.asin();
            self.add(Model::Arrow, instance, 1.0);
        }
    }

    /// How many units, living or fallen, it holds.
    #[cfg(feature = "test-hooks")]
    pub(crate) fn figures(&self) -> usize {
        self.instances[..=Model::Buggy.mesh(true)].iter().map(Vec::len).sum()
    }

    /// Adds a ring on the ground, round a selected unit or where an order points.
    pub(crate) fn ring(&mut self, at: Vec3, radius: f32, colour: Rgb) {
        self.add(
            Model::Ring,
            Instance::new(at, Heading::default()).scaled(Vec3::new(radius, 0.6, radius)).dyed(colour),
            radius,
        );
    }

    /// Takes the frame's camera, and empties the lists.
    pub(super) fn begin(&mut self, frame: &Frame<'_>) {
        self.instances.iter_mut().for_each(Vec::clear);
        let (camera, pose) = (frame.camera(), frame.pose());
        let projection = Mat4::from_cols_array_2d(&camera.projection_matrix());
        self.view_projection = projection * Mat4::from_cols_array_2d(&camera.view_matrix());
        (self.eye, self.cascades) = (pose.eye().into(), sun::cascades(&pose));
        self.focus = self.eye.distance(pose.target().into());
        self.fine_within = projection.y_axis.y * frame.picture().window()[1] as f32 / (2.0 * FINE_PIXELS);
        let [x, y, w] = [0, 1, 3].map(|row| self.view_projection.row(row));
        self.planes = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length());
    }

    fn sees(&self, at: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.dot(at.extend(1.0)) > -radius)
    }

    pub(super) fn add(&mut self, model: Model, instance: Instance, radius: f32) {
        if self.sees(Vec4::from(instance.place).truncate(), radius) {
            self.push(model, instance);
        }
    }

    fn push(&mut self, model: Model, instance: Instance) {
        let distance = self.eye.distance(Vec4::from(instance.place).truncate());
        let is_fine = distance < self.fine_within * if model as usize > Model::Buggy as usize { 4.0 } else { 1.0 };
        self.instances[model.mesh(is_fine)].push(instance);
    }
}
