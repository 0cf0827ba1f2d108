//! A camera that finds the fighting by itself.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_present::{Bearing, Comfort, Pose, Probe, Stage, Switch};
use intercut_sim::PlayerId;
use intercut_tools::game::ReplayCamera;

use crate::reference::world::{Figure, World};

/// Action is counted in squares of this side, and a shot is of all within this many tiles of its middle.
const SQUARE: f32 = 8.0;
const REACH: f32 = 9.0;
/// In ticks: how often it looks round, and the least and the most that a shot lasts.
const LOOK_EVERY: u32 = 10;
const SHORTEST: u32 = 60;
const LONGEST: u32 = 200;
/// Another place must have this many times the action to be cut to.
const TEMPTATION: f32 = 2.0;
/// Shots take turns at these: the elevation in degrees, and the distance for each tile of the action's radius.
const ANGLES: [[f32; 2]; 3] = [[38.0, 2.6], [20.0, 2.0], [52.0, 3.0]];
/// Degrees a tick, and the share of the way to the action that the camera goes in one.
const DRIFT: f32 = 0.12;
const PULL: f32 = 0.04;

pub(super) struct Director {
    cuts: u32,
    age: u32,
    /// Where it looked at the cut, on the tick before, and on the last.
    focus: [Vec2; 3],
    goal: Vec2,
    bearing: Bearing,
    radius: f32,
}

/// A fight outweighs any march, and a march any crowd that stands about.
fn interest(figure: &Figure, seat: Option<PlayerId>) -> f32 {
    let action = match figure {
        Figure { ticks_unhurt: 0..30, .. } => 400.0,
        Figure { has_target: true, .. } => 100.0,
        _ if figure.moved.length() > 0.02 => 1.0,
        _ => 0.01,
    };
    action * if seat == Some(figure.owner) { 3.0 } else { 1.0 }
}

/// How much is going on near a place, its middle, and its radius.
fn action_near(at: Vec2, world: &World, seat: Option<PlayerId>) -> (f32, Vec2, f32) {
    let near = world.figures().iter().filter(|figure| figure.feet.xz().distance(at) < REACH);
    let weighed = near.map(|figure| (interest(figure, seat), figure.feet.xz() - at));
    let (total, sum, squares) = weighed.fold((0.0, Vec2::ZERO, 0.0), |(total, sum, squares), (weight, offset)| {
        (total + weight, sum + offset * weight, squares + offset.length_squared() * weight)
    });
    let mean = sum / f32::max(total, 1e-6);
    (total, at + mean, (squares / total.max(1e-6) - mean.length_squared()).max(0.0).sqrt())
}

fn hottest(world: &World, seat: Option<PlayerId>) -> Option<Vec2> {
    let mut squares = BTreeMap::<[i32; 2], (f32, Vec2)>::new();
    for figure in world.figures() {
        let weight = interest(figure, seat);
        let square = squares.entry((figure.feet.xz() / SQUARE).as_ivec2().into()).or_default();
        *square = (square.0 + weight, square.1 + figure.feet.xz() * weight);
    }
    squares.into_values().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(weight, sum)| sum / weight)
}

impl Director {
    pub(super) fn new(world: &World, seat: Option<PlayerId>) -> Self {
        let middle = world.bounds().map_or(Vec2::ZERO, |[_, far]| Vec2::from(far) / 2.0);
        let mut director =
            Self { cuts: 0, age: 0, focus: [middle; 3], goal: middle, bearing: Bearing::default(), radius: 0.0 };
        director.cut_to(hottest(world, seat).unwrap_or(middle), world, seat);
        director
    }

    fn around(&self, focus: Vec2, bearing: Bearing, world: &World) -> Pose {
        let [elevation, stand_off] = ANGLES[self.cuts as usize % ANGLES.len()];
        let target = [focus.x, world.ground(focus.into()) + 0.8, focus.y];
        let [x, y, z] = Pose::around(target, bearing, elevation, stand_off * (self.radius + 3.5), 40.0).eye();
        Pose::new([x, y.max(world.ground([x, z]) + 1.5), z], target, 40.0)
    }

    fn cut_to(&mut self, place: Vec2, world: &World, seat: Option<PlayerId>) {
        let (_, goal, radius) = action_near(place, world, seat);
        self.cuts += 1;
        self.age = 0;
        self.focus = [goal; 3];
        self.goal = goal;
        self.radius = radius;
        // Each is far enough round to be no jump. The nearer ones keep to the same side of the action.
        let bearings = [45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0].map(|turn| self.bearing.turned(turn));
        let is_clear = |bearing: &Bearing| {
            [0.0, 0.5, 1.0].into_iter().all(|share| {
                let pose = self.around(goal, bearing.turned(share * DRIFT * LONGEST as f32), world);
                let from = Vec3::from(pose.target()) + Vec3::Y;
                world.cast(&Probe::new(from.into(), pose.eye()).with_radius(0.5)).is_none()
            })
        };
        self.bearing = bearings.into_iter().find(is_clear).unwrap_or(bearings[0]);
    }
}

impl ReplayCamera<World> for Director {
    fn watch(&mut self, world: &World, seat: Option<PlayerId>) {
        self.age += 1;
        if self.age.is_multiple_of(LOOK_EVERY) {
            let (here, goal, _) = action_near(self.goal, world, seat);
            let other = hottest(world, seat).unwrap_or(goal);
            let is_tempted = other.distance(goal) > REACH && action_near(other, world, seat).0 > TEMPTATION * here;
            self.goal = goal;
            if self.age >= LONGEST || (self.age >= SHORTEST && is_tempted) {
                return self.cut_to(other, world, seat);
            }
        }
        let [first, _, last] = self.focus;
        self.focus = [first, last, last.lerp(self.goal, PULL)];
    }

    /// With reduced motion it holds still between cuts.
    fn pose(&self, world: &World, fraction: f32, comfort: Comfort) -> (Pose, u32) {
        let (focus, turn) = if comfort.is_on(Switch::ReducedMotion) {
            (self.focus[0], 0.0)
        } else {
            (self.focus[1].lerp(self.focus[2], fraction), (self.age as f32 + fraction) * DRIFT)
        };
        (self.around(focus, self.bearing.turned(turn), world), self.cuts)
    }
}
